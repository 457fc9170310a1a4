"""Itemsets and rules beside pyfim, and raw text to rules beside spaCy with mlxtend."""

import hashlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from benchmarks.harness import Case, Data, Side, command


def sparse_rows(n_rows: int, n_items: int, mean_length: int) -> list[list[str]]:
    """Baskets after Agrawal and Srikant (1994): each is made of a few popular sets, with some items missing."""
    random = np.random.default_rng(n_rows)
    popular = [np.zeros(0, int)]
    for size in np.maximum(1, random.poisson(4, 2 * n_items)):
        inherited = random.permutation(popular[-1])[: min(size, int(random.exponential(0.5) * size))]
        popular.append(np.union1d(inherited, random.integers(n_items, size=size - len(inherited))))
    weights, kept = random.exponential(size=2 * n_items), random.normal(0.75, 0.1, 2 * n_items)
    picks = iter(random.choice(2 * n_items, 2 * n_rows * mean_length, p=weights / weights.sum()))
    rows = []
    for size in np.maximum(1, random.poisson(mean_length, n_rows)):
        row: set[int] = set()
        while len(row) < size:
            items = popular[(pick := next(picks)) + 1]
            row.update(items[random.random(len(items)) < kept[pick]].tolist())
        rows.append(list(map(str, sorted(row))))
    return rows


def dense_rows(n_rows: int, n_columns: int, n_kinds: int) -> list[list[str]]:
    """A table of categories, with an item for each cell. Each kind of row allows one to three values in a column."""
    random = np.random.default_rng(n_rows)
    kinds, columns = random.choice(n_kinds, n_rows, p=random.dirichlet(np.ones(n_kinds))), []
    for column in range(n_columns):
        shares = random.dirichlet(np.full(random.integers(2, 10), 0.5))
        allowed, n_allowed = random.choice(len(shares), (n_kinds, 3), p=shares), random.choice([1, 1, 2, 3], n_kinds)
        allowed[kinds[0]], allowed[kinds[kinds != kinds[0]][0]] = 0, 1  # pyfim does not list an item of every row
        columns.append(10 * column + allowed[kinds, random.integers(n_allowed[kinds])])
    return [list(map(str, row)) for row in np.column_stack(columns).tolist()]


GENERATED = {
    "20,000 sparse rows": partial(sparse_rows, 20_000, 1000, 10),
    "100,000 sparse rows": partial(sparse_rows, 100_000, 1000, 10),
    "400,000 sparse rows": partial(sparse_rows, 400_000, 3000, 12),
    "2,000 dense rows": partial(dense_rows, 2000, 22, 25),
    "8,000 dense rows": partial(dense_rows, 8000, 22, 25),
    "60,000 dense rows": partial(dense_rows, 60_000, 30, 60),
}


def baskets(data: Data, name: str) -> list[list[Any]]:
    def from_reuters() -> list[list[Any]]:
        import textmine as tm

        return tm.make_transactions(data.corpus()).to_lists()

    def from_fimi() -> list[list[Any]]:
        return [line.split() for line in Path(data.fimi or "", f"{name}.dat").read_text().splitlines()]

    return data.lists(f"baskets-{name}", GENERATED.get(name, from_reuters if name == "Reuters" else from_fimi))


def digest(rows: Iterable[tuple[Any, ...]]) -> tuple[int, str]:
    lines = sorted(map(repr, rows))
    return len(lines), hashlib.sha256("".join(lines).encode()).hexdigest()


def ours(name: str, function: str, **options: Any) -> Callable[[Data], Callable[[], Any]]:
    def prepare(data: Data) -> Callable[[], Any]:
        import textmine as tm

        lists = baskets(data, name)
        return lambda: getattr(tm, function)(lists, **options)

    return prepare


def pyfim(name: str, function: str, **options: Any) -> Callable[[Data], Callable[[], Any]]:
    def prepare(data: Data) -> Callable[[], Any]:
        import fim

        lists = baskets(data, name)
        return lambda: getattr(fim, function)(lists, **options)

    return prepare


def itemsets(name: str, kind: str, count: int, length: int | None = None) -> Case:
    def our_sets(frame: Any) -> Any:
        return digest(zip(frame["items"].tolist(), frame["count"].tolist(), strict=True))

    settings = {"target": {"all": "s", "closed": "c"}[kind], "supp": -count, "zmax": length or -1}
    return Case(
        f"{kind.title()} itemsets: {name}, count {count}" + (f", length {length}" if length else ""),
        Side("textmine", ours(name, "mine_itemsets", kind=kind, min_count=count, max_length=length), our_sets),
        [
            Side(f"pyfim {miner}", pyfim(name, miner, **settings), lambda sets: digest((sorted(s), n) for s, n in sets))
            for miner in ("fpgrowth", "eclat")
        ],
        needs=() if name in ("Reuters", *GENERATED) else ("fimi",),
    )


def our_rules(frame: Any) -> Any:
    return digest(zip(*(frame[column].tolist() for column in ("antecedent", "consequent", "count")), strict=True))


def pyfim_rules(rules: Any) -> Any:
    return digest((sorted(body), [head], count) for head, body, count, *_ in rules)


RULE_SETTINGS = {"supp": -10, "conf": 50, "zmin": 2, "zmax": 4, "mode": "o", "report": "acl"}


def half_of_reuters(data: Data) -> Path:
    lines = data.reuters.read_bytes().splitlines(keepends=True)
    (path := data.scratch / "half.jsonl").write_bytes(b"".join(lines[: len(lines) // 2]))
    return path


def raw_to_rules(data: Data) -> Callable[[], None]:
    return command(
        "-m", "textmine", "rules", half_of_reuters(data), "--min-count", 10, "-q", "-o", data.scratch / "rules.csv"
    )


def glued_to_rules(data: Data) -> Callable[[], None]:
    script = Path(__file__).with_name("spacy_mlxtend.py")
    return command(script, half_of_reuters(data), data.model, data.scratch / "peer.csv")


CASES = [
    Case(
        "Half of raw Reuters to a rules file, whole process",
        Side("textmine", raw_to_rules, repeats=3),
        [Side("spaCy + mlxtend", glued_to_rules, repeats=1)],
        agree=None,
    ),
    itemsets("Reuters", "all", 10, 4),
    itemsets("retail", "all", 9),
    itemsets("chess", "all", 1598),
    itemsets("Reuters", "closed", 10),
    itemsets("retail", "closed", 9),
    itemsets("chess", "closed", 1598),
    *(
        itemsets(name, kind, count)
        for kind in ("all", "closed")
        for name, count in zip(GENERATED, (10, 50, 100, 200, 1100, 7000), strict=True)
    ),
    Case(
        "Rules: Reuters, count 10, length 4",
        Side("textmine", ours("Reuters", "mine_rules", min_count=10), our_rules),
        [
            Side(f"pyfim {miner}", pyfim("Reuters", miner, target="r", **RULE_SETTINGS), pyfim_rules)
            for miner in ("fpgrowth", "eclat")
        ],
    ),
]

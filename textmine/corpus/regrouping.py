"""Shards that hold chosen documents of other shards, in a new order, without annotating them again."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from textmine.corpus.arrays import expand_ranges, offsets_of, run_starts
from textmine.corpus.shard import SCHEMAS, MemoryShard, Shard

HEADINGS = pa.schema(field for field in SCHEMAS["documents"] if field.name != "text")
_TOKENS = 2_000_000  # in a new shard


def headings_of(shards: Sequence[Shard]) -> pa.Table:
    """All that is stored about each document but its text. In format 1 the origin is null."""
    tables = (shard.table("documents", HEADINGS.names) for shard in shards)
    return pa.concat_tables([HEADINGS.empty_table(), *tables], promote_options="default")


def regrouped(shards: Sequence[Shard], order: np.ndarray, headings: pa.Table) -> Iterator[Shard]:
    """The documents with these numbers, under these headings. A shard that stays whole is not copied."""
    firsts = offsets_of(np.array([shard.sizes.documents for shard in shards]))
    owners = np.searchsorted(firsts, order, "right") - 1
    weights = np.array([shard.sizes.tokens / shard.sizes.documents for shard in shards])[owners]

    def gathered(start: int, end: int) -> Iterator[Shard]:
        for rows in np.split(np.arange(start, end), run_starts(np.cumsum(weights[start:end]) // _TOKENS)[1:]):
            if len(rows):
                yield _gather(shards, owners[rows], order[rows] - firsts[owners[rows]], headings.take(rows))

    done = 0
    for start in np.flatnonzero(order == firsts[owners]).tolist():
        shard = shards[owners[start]]
        end = start + shard.sizes.documents
        if np.array_equal(order[start:end], np.arange(shard.sizes.documents) + order[start]):
            yield from gathered(done, start)
            own, done = headings[start:end], end
            yield shard if own.equals(headings_of([shard])) else _Relabelled(shard, own)
    yield from gathered(done, len(order))


class _Relabelled(Shard):
    def __init__(self, base: Shard, headings: pa.Table) -> None:
        self._base, self._headings, self.sizes = base, headings, base.sizes

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        if name != "documents":
            return self._base.table(name, columns)
        table, columns = self._headings, columns or SCHEMAS[name].names
        if "text" in columns:
            table = table.append_column("text", self._base.table(name, ["text"])["text"])
        return table.select(columns)


def _gather(shards: Sequence[Shard], owners: np.ndarray, rows: np.ndarray, headings: pa.Table) -> Shard:
    """One shard from a row of each of these shards."""
    parts = [_take(shards[owner], rows[owners == owner]) for owner in np.unique(owners)]
    tables = {name: pa.concat_tables([part[name] for part in parts], promote_options="default") for name in SCHEMAS}
    for table, column, counted in (("tokens", "type", "types"), ("sentences", "document", "documents")):
        shifts = offsets_of(np.array([len(part[counted]) for part in parts]))[:-1]
        numbers = tables[table][column].to_numpy() + np.repeat(shifts, [len(part[table]) for part in parts])
        tables[table] = _with(tables[table], column, numbers)
    tables = _take(MemoryShard(tables), np.argsort(np.argsort(owners, kind="stable")))
    return MemoryShard(tables | {"documents": headings.append_column("text", tables["documents"]["text"])})


def _take(shard: Shard, documents: np.ndarray) -> dict[str, pa.Table]:
    """The tables of some documents, with only the types that those use, and of the documents only the text."""
    sentences, bounds = shard.table("sentences"), shard.sentence_bounds()
    firsts = offsets_of(np.bincount(sentences["document"].to_numpy()))
    sizes = np.diff(firsts)[documents]
    sentences = sentences.take(expand_ranges(firsts[documents], sizes))
    owners = np.repeat(np.arange(len(documents)), sizes)
    paragraphs = run_starts(owners << 32 | sentences["paragraph"].to_numpy())
    paragraphs = np.repeat(np.arange(len(paragraphs)), np.diff(paragraphs, append=len(owners)))
    tokens = shard.table("tokens").take(expand_ranges(bounds[firsts[documents]], np.diff(bounds[firsts])[documents]))
    is_used = np.bincount(tokens["type"].to_numpy()) > 0
    return {
        "types": shard.table("types").take(np.flatnonzero(is_used)),
        "tokens": _with(tokens, "type", (np.cumsum(is_used) - 1)[tokens["type"].to_numpy()]),
        "sentences": _with(_with(sentences, "document", owners), "paragraph", paragraphs),
        "documents": shard.table("documents", ["text"]).take(documents),
    }


def _with(table: pa.Table, column: str, numbers: np.ndarray) -> pa.Table:
    return table.set_column(table.schema.get_field_index(column), column, pa.array(numbers.astype(np.int32)))

"""The third stage: the fitted model, from a pair's features to its chance of being synonyms and of other relations.

A small forest makes a shortlist. A larger one judges that, and also sees how the first judged the pairs around each:
its rivals, the paths between its two names, and the other phrases with the same swap.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy import sparse
from scipy.special import expit

from textmine.errors import InputError
from textmine.synonyms.features import Features
from textmine.synonyms.forest import Forest
from textmine.synonyms.similarity import pair_products
from textmine.synonyms.table import PairTable

OTHER_RELATIONS = ("sibling", "opposite", "broader", "narrower")
SHIPPED = Path(__file__).with_name("ranker.npz")
SHORTLIST = 10  # partners of each candidate
_ALIKE_IN_USE = 3  # so many of its nearest by context stay too: they are its siblings and opposites
_FIRST = {"num_iterations": 80, "learning_rate": 0.2, "num_leaves": 40, "feature_fraction": 0.4, "lambda_l2": 20}
_SECOND = {"num_iterations": 360, "learning_rate": 0.05, "num_leaves": 40, "feature_fraction": 0.25, "lambda_l2": 50}
_OTHERS = {"num_iterations": 30, "learning_rate": 0.3, "num_leaves": 40, "feature_fraction": 0.4, "lambda_l2": 20}
_FITTED_ROWS = 250_000


@dataclass(frozen=True)
class Labelled:
    """A table to fit to. A weight of 0 leaves a pair out."""

    table: PairTable
    targets: np.ndarray  # how far each pair is one of synonyms, from 0 to 1
    weights: np.ndarray
    relations: np.ndarray  # places in OTHER_RELATIONS; one more for none of them, and -1 where it is not known


@dataclass(frozen=True)
class Prediction:
    rows: np.ndarray  # of the table: the shortlist
    features: Features  # of those rows
    chance: np.ndarray
    others: np.ndarray  # if they are no synonyms, the chance of each of OTHER_RELATIONS


@dataclass(frozen=True)
class Ranker:
    first: Forest
    second: Forest
    others: tuple[Forest, ...]

    @classmethod
    def fit(cls, runs: Sequence[Labelled], relations: bool = True) -> "Ranker":
        names = list(runs[0].table.features)
        examples = ((run.table.features, run.targets, run.weights, _closeness(run.table.features)) for run in runs)
        first = Forest.fit(names, *_drawn(list(examples)), **_FIRST)
        shortlists = [(run, *_shortlist(run.table, first, SHORTLIST, np.zeros(0, int), 1)) for run in runs]
        names = list(shortlists[0][2])
        close = [
            (found, run.targets[rows], run.weights[rows], expit(found["first"] + 2)) for run, rows, found in shortlists
        ]
        second, others = Forest.fit(names, *_drawn(close), **_SECOND), []
        for number in range(len(OTHER_RELATIONS) * relations):
            known = [(found, run.relations[rows]) for run, rows, found in shortlists]
            drawn = _drawn([(found, labels == number, labels >= 0, np.ones(len(labels))) for found, labels in known], 3)
            others.append(Forest.fit(names, *drawn, **_OTHERS))
        return cls(first, second, tuple(others))

    def predict(
        self, table: PairTable, depth: int = SHORTLIST, also: np.ndarray | None = None, workers: int | None = 1
    ) -> Prediction:
        """Judge each candidate's `depth` likeliest pairs, those that the text names, and the rows `also`."""
        rows, features = _shortlist(table, self.first, depth, np.zeros(0, int) if also is None else also, workers)
        chance, *others = (expit(forest.predict(features, workers)) for forest in (self.second, *self.others))
        return Prediction(rows, features, chance, np.array(others, np.float32).reshape(len(others), len(rows)).T)

    def save(self, path: Path, kind: str) -> None:
        """A file holds a ranker of each kind: "encoder", and "plain" for runs without one."""
        stored = {key: array for key, array in _read(path).items() if not key.startswith(kind)} if path.exists() else {}
        for number, forest in enumerate((self.first, self.second, *self.others)):
            stored |= {f"{kind}.{number}.{field.name}": getattr(forest, field.name) for field in fields(forest)}
        np.savez_compressed(path, **stored)  # type: ignore[arg-type]

    @classmethod
    def load(cls, path: Path, kind: str) -> "Ranker":
        stored = _read(path)
        if f"{kind}.1.names" not in stored:
            raise InputError(
                f"{path} holds no synonym ranker of the kind '{kind}'. Fit one with scripts/fit_ranker.py."
            )
        numbers = [number for number in range(2 + len(OTHER_RELATIONS)) if f"{kind}.{number}.names" in stored]
        first, second, *others = (
            Forest(*(stored[f"{kind}.{n}.{field.name}"] for field in fields(Forest))) for n in numbers
        )
        return cls(first, second, tuple(others))


def _read(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.load(path) as stored:
            return dict(stored)
    except (OSError, ValueError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"Cannot read {path} as a synonym ranker. Give a file from scripts/fit_ranker.py.") from error


def _shortlist(
    table: PairTable, first: Forest, depth: int, also: np.ndarray, workers: int | None
) -> tuple[np.ndarray, Features]:
    """The rows for the second forest, and its features."""
    pairs, known = table.pairs, table.features
    odds = first.predict(known, workers)
    chance = expit(odds)
    # Another spelling or ending of a name is no rival of its synonyms.
    is_form = (known["stem"] > 0) & (known["shared_parts"] == 0) | (known["edits"] == 0)
    standing = pairs.standing("first", np.where(is_form, odds.clip(max=-4), odds)) | {"first": odds}
    kept = np.minimum(standing["first_rank_x"], standing["first_rank_y"]) < depth
    kept |= np.minimum(known["context_rank_x"], known["context_rank_y"]) + known["context_rank_x"] < _ALIKE_IN_USE
    kept |= is_form & (odds > -4) | (known["edits"] == 0)
    for name in ("defined", "stated", "hinted", "listed_opposite", "x_is_kind", "y_is_kind"):
        kept |= known[name] > 0
    kept[also] = True
    rows = np.flatnonzero(kept)

    likely = np.flatnonzero(chance > 0.03)
    links = sparse.csr_array((chance[likely], (pairs.x[likely], pairs.y[likely])), (pairs.n_candidates,) * 2)
    links = (links + links.T).tocsr()
    x, y, own, totals = pairs.x[rows], pairs.y[rows], chance[rows], links.sum(axis=1)
    is_phrase = known["shared_parts"] > 0
    alike = is_phrase * (
        known["context"].astype(np.float32) - known["context"][is_phrase].sum(dtype=float) / max(1, is_phrase.sum())
    )
    repeats, by_swap, in_use = (
        np.bincount(table.swaps, values)[table.swaps[rows]] - values[rows]
        for values in (is_phrase, is_phrase * chance, alike)
    )
    swapped = table.swapped[rows]
    best, strength = np.zeros(pairs.n_candidates, np.int32), np.zeros(pairs.n_candidates, np.float32)
    for own_side, other_side, name in ((pairs.x, pairs.y, "first_rank_x"), (pairs.y, pairs.x, "first_rank_y")):
        top = np.flatnonzero(standing[name] == 0)
        best[own_side[top]], strength[own_side[top]] = other_side[top], chance[top]
    # An abbreviation says little itself, so it is also judged by what its best partner is to the other side.
    by_proxy = [
        np.where(best[one] == other, -1, strength[one] * np.append(chance, 0)[pairs.find(best[one], other)])
        for one, other in ((x, y), (y, x))
    ]
    around = {
        "by_proxy": np.maximum(*by_proxy),
        "by_both_proxies": (best[x] != y)
        * (best[y] != x)
        * strength[x]
        * strength[y]
        * np.where(best[x] == best[y], 1, np.append(chance, 0)[pairs.find(best[x], best[y])]),
        "paths": pair_products(links, links, x, y),
        "rivals_x": totals[x] - own,
        "rivals_y": totals[y] - own,
        "swap_chance": np.where(repeats > 0, by_swap / repeats.clip(1), -1),
        "swap_total": by_swap,
        "swap_context": in_use / (repeats + 2),
        "swapped_first": np.where(swapped >= 0, odds[swapped], -20),
        "swapped_opposite": np.where(swapped >= 0, known["listed_opposite"][swapped], -1),
        "swapped_context": np.where(swapped >= 0, known["context"][swapped], -1),
    }
    taken = {name: values[rows] for name, values in (known | standing).items()}
    return rows, taken | {name: values.astype(np.float32) for name, values in around.items()}


def _closeness(features: Features) -> np.ndarray:
    ranks = np.min([values for name, values in features.items() if "_rank_" in name], axis=0)
    return np.asarray(1 / (1 + ranks.astype(np.float32)))


def _drawn(
    runs: Iterable[tuple[Features, np.ndarray, np.ndarray, np.ndarray]], fewer: int = 1
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values, targets and weights of all synonyms, and of a sample of the rest in which hard cases are likelier."""
    runs, random, pieces = list(runs), np.random.default_rng(0), []
    scale = _FITTED_ROWS / fewer / sum((weights * hardness).sum() for _, _, weights, hardness in runs)
    for features, targets, weights, hardness in runs:
        shares = np.minimum(1, scale * weights * np.where(targets > 0, 30 / fewer**3, hardness))
        rows = np.flatnonzero(random.random(len(shares)) < shares)
        values = np.array([column[rows] for column in features.values()], np.float32).T
        pieces.append((values, targets[rows].astype(np.float32), weights[rows] / shares[rows]))
    values, targets, weights = map(np.concatenate, zip(*pieces, strict=True))
    return values, targets, weights

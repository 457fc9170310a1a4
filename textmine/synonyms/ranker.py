"""The third stage: the fitted model, from a pair's features to its chance of being synonyms and of other relations.

A small forest makes a shortlist. A larger one judges that, and also sees how the first judged the pairs around each:
its rivals, the paths between its two names, and the other phrases with the same swap.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy.special import expit

from textmine.errors import InputError
from textmine.synonyms.consensus import group_features, swap_features
from textmine.synonyms.features import Features
from textmine.synonyms.forest import Forest
from textmine.synonyms.table import PairTable

OTHER_RELATIONS = ("sibling", "opposite", "broader", "narrower")
SHIPPED = Path(__file__).with_name("ranker.npz")
SHORTLIST = 10  # partners of each candidate
_ALIKE_IN_USE = 3  # so many of its nearest by context stay too: they are its siblings and opposites
_FIRST = {"num_iterations": 80, "learning_rate": 0.2, "num_leaves": 40, "feature_fraction": 0.4, "lambda_l2": 20}
_SECOND = {"num_iterations": 360, "learning_rate": 0.05, "num_leaves": 40, "feature_fraction": 0.25, "lambda_l2": 50}
_OTHERS = {"num_iterations": 30, "learning_rate": 0.3, "num_leaves": 40, "feature_fraction": 0.4, "lambda_l2": 20}
_UNLIKELY = -4  # in log-odds
_FITTED_ROWS, _RELATION_ROWS = 250_000, 80_000
_SYNONYM_HARDNESS = 30  # a synonym is this much likelier to be drawn than the hardest other pair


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
    def fit(cls, runs: Sequence[Labelled]) -> "Ranker":
        names = list(runs[0].table.features)
        examples = ((run.table.features, run.targets, run.weights, _closeness(run.table.features)) for run in runs)
        first = Forest.fit(names, *_drawn(list(examples)), _FIRST)
        shortlists = [(run, *_shortlist(run.table, first, SHORTLIST, np.zeros(0, int), 1)) for run in runs]
        names = list(shortlists[0][2])
        close = [
            (found, run.targets[rows], run.weights[rows], expit(found["first"] + 2)) for run, rows, found in shortlists
        ]
        second, others = Forest.fit(names, *_drawn(close), _SECOND), []
        for number in range(len(OTHER_RELATIONS)):
            known = [(found, run.relations[rows]) for run, rows, found in shortlists]
            cases = [(found, labels == number, labels >= 0, np.ones(len(labels))) for found, labels in known]
            others.append(Forest.fit(names, *_drawn(cases, _RELATION_ROWS, 1), _OTHERS))
        return cls(first, second, tuple(others))

    def predict(
        self, table: PairTable, depth: int = SHORTLIST, also: np.ndarray | None = None, workers: int | None = 1
    ) -> Prediction:
        """Judge each candidate's `depth` likeliest pairs, those that the text names, and the rows `also`."""
        rows, features = _shortlist(table, self.first, depth, np.zeros(0, int) if also is None else also, workers)
        chance, *others = (expit(forest.predict(features, workers)) for forest in (self.second, *self.others))
        return Prediction(rows, features, chance, np.column_stack(others))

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
        numbers = range(2 + len(OTHER_RELATIONS))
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
    # Another spelling or ending of a name is no rival of its synonyms.
    is_form = (known["stem"] > 0) & (known["shared_parts"] == 0) | (known["edits"] == 0)
    standing = pairs.standing("first", np.where(is_form, odds.clip(max=_UNLIKELY), odds)) | {"first": odds}
    kept = np.minimum(standing["first_rank_x"], standing["first_rank_y"]) < depth
    kept |= np.minimum(known["context_rank_x"], known["context_rank_y"]) + known["context_rank_x"] < _ALIKE_IN_USE
    kept |= is_form & (odds > _UNLIKELY) | (known["edits"] == 0)
    for name in ("defined", "stated", "hinted", "listed_opposite", "x_is_kind", "y_is_kind"):
        kept |= known[name] > 0
    kept[also] = True
    rows = np.flatnonzero(kept)

    ranks = np.append(standing["first_rank_x"], standing["first_rank_y"])
    around = group_features(table, rows, odds, ranks) | swap_features(table, rows, odds)
    taken = {name: values[rows] for name, values in (known | standing).items()}
    return rows, taken | {name: values.astype(np.float32) for name, values in around.items()}


def _closeness(features: Features) -> np.ndarray:
    ranks = np.min([values for name, values in features.items() if "_rank_" in name], axis=0)
    return np.asarray(1 / (1 + ranks.astype(np.float32)))


def _drawn(
    runs: Iterable[tuple[Features, np.ndarray, np.ndarray, np.ndarray]],
    size: int = _FITTED_ROWS,
    favour: int = _SYNONYM_HARDNESS,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values, targets and weights of a sample. Each run gives features, targets, weights and hardness."""
    runs, random, pieces = list(runs), np.random.default_rng(0), []
    scale = size / sum((weights * hardness).sum() for _, _, weights, hardness in runs)
    for features, targets, weights, hardness in runs:
        shares = np.minimum(1, scale * weights * np.where(targets > 0, favour, hardness))
        rows = np.flatnonzero(random.random(len(shares)) < shares)
        values = np.array([column[rows] for column in features.values()], np.float32).T
        pieces.append((values, targets[rows].astype(np.float32), weights[rows] / shares[rows]))
    values, targets, weights = map(np.concatenate, zip(*pieces, strict=True))
    return values, targets, weights

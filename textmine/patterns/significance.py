"""Which sets are productive: however one is split in two, the parts occur together more often than by chance.

After Webb, "Discovering Significant Patterns" (2007) and "Self-Sufficient Itemsets" (2010). P-values are logarithms.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from textmine.measures.rules import log_fisher_p, log_table_chance
from textmine.patterns.levels import Lattice, Level
from textmine.patterns.search import Patterns
from textmine.patterns.units import GatheredUnits

LOG_ALPHA = math.log(0.05)
MARGIN = 1.5  # the odds ratio that a set must beat: words that share a topic are never quite independent
_CLASSES_PER_DOUBLING = 2  # of the units' lengths

Table = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # counts of both parts, of each, and of all units


@dataclass(frozen=True)
class TestedSets(Patterns):
    log_p: np.ndarray  # corrected for the size of the search
    log_tests: np.ndarray  # that size


class LengthEffect:
    """Long units hold more of everything, so any two parts meet more often than their counts suggest.

    Each word is taken to be scattered evenly over the text. The last items may be the values of a target, whose
    share in each class of length is taken as it is.
    """

    def __init__(self, units: GatheredUnits) -> None:
        rows, n_units, first_value = units.sets, len(units), units.first_value
        has_values = units.has_target
        lengths = rows.lengths - has_values
        classes = np.unique((_CLASSES_PER_DOUBLING * np.log2(lengths + 1)).astype(int), return_inverse=True)[1]
        sizes = np.bincount(classes)
        relative = np.bincount(classes, lengths) / sizes / max(lengths.mean(), 1 / n_units)
        self._weights = sizes / n_units
        self._chances = 1 - (1 - units.item_counts[:, None] / n_units) ** relative  # by item and class
        if has_values:
            self._chances[first_value:] = 0
            np.add.at(self._chances, (rows.items[rows.offsets[1:] - 1], classes), 1 / sizes[classes])

    def factor(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """How many times as often the sets in these rows meet, for the lengths alone; at least 1."""
        x, y = (math.prod(self._chances[column] for column in part.T) for part in (left, right))
        apart = (x @ self._weights) * (y @ self._weights)
        return np.maximum(1, np.divide((x * y) @ self._weights, apart, out=np.ones(len(apart)), where=apart > 0))


def productive_sets(frequent: Patterns, units: GatheredUnits, log_tests: dict[int, float]) -> TestedSets:
    """The frequent sets that pass. `log_tests` has the size of the search space for each length that is wanted."""
    lattice = Lattice(frequent, units)
    if not lattice.levels:
        return TestedSets.concatenate([])
    effect, found = LengthEffect(units), []
    has_values = units.has_target
    for size in sorted(log_tests.keys() & lattice.levels.keys()):
        level, bound = lattice.levels[size], LOG_ALPHA - log_tests[size]
        tests = list(_tests(size, has_values))
        rows = np.arange(lattice.n_mined[size])
        for test in tests:  # most sets fail by a wide margin, which is quick to see
            both, x, y, n = _table(lattice, size, rows, test, len(units))
            rows = rows[(both * n > x * y) & (log_table_chance(both, x, y, n) <= bound)]
        log_p = np.full(len(rows), -np.inf)
        for test in tests:
            both, x, y, n = _table(lattice, size, rows, test, len(units))
            # Where a value stands with words, the tests that are given those words allow for length.
            factor = (
                1
                if has_values and len(test[1]) > 1
                else effect.factor(*(level.sets[rows][:, part] for part in test[:2]))
            )
            either = x + y - both
            neither = np.floor(np.maximum(0, n / factor - either) / (1 if has_values else MARGIN) + 1e-9)
            log_p = np.maximum(log_p, log_fisher_p(both, x, y, either + neither))
            rows, log_p = rows[log_p <= bound], log_p[log_p <= bound]
        passed = Level(level.sets[rows], level.counts[rows])
        found.append(
            TestedSets(passed.as_rows(), passed.counts, log_p + log_tests[size], np.full(len(rows), log_tests[size]))
        )
    return TestedSets.concatenate(found)


Test = tuple[tuple[int, ...], ...]  # of columns: two parts, and the columns that all the compared units hold


def _tests(size: int, has_value: bool) -> Iterator[Test]:
    """Every split. With a target's value in the last column, also the other words against it, given some of them."""
    for width in range(1, size):
        for left in combinations(range(size - 1), width):
            right = tuple(column for column in range(size) if column not in left)
            yield left, right, ()
            if has_value and len(right) > 1:
                yield left, right[-1:], right[:-1]


def _table(lattice: Lattice, size: int, rows: np.ndarray, test: Test, n_units: int) -> Table:
    def counts(columns: tuple[int, ...]) -> np.ndarray:
        if not columns:
            return np.full(len(rows), n_units)
        others = tuple(column for column in range(size) if column not in columns)
        return lattice.levels[len(columns)].counts[lattice.without(size, rows, others)]

    left, right, given = test
    return lattice.levels[size].counts[rows], counts(left + given), counts(right + given), counts(given)

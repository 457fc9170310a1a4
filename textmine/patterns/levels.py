"""Itemsets of one size as a matrix, and the links from each set to its subsets."""

from dataclasses import dataclass

import numpy as np

from textmine.corpus.arrays import offsets_of
from textmine.corpus.bitmap_index import BitmapIndex
from textmine.corpus.transactions import Rows, Transactions
from textmine.patterns.search import NO_ITEMS, Patterns
from textmine.runtime.jit import kernel


@dataclass
class Level:
    sets: np.ndarray  # a set in each row, its items in rising order
    counts: np.ndarray

    def __len__(self) -> int:
        return len(self.counts)

    def as_rows(self) -> Rows:
        return Rows(np.arange(len(self) + 1) * self.sets.shape[1], self.sets.ravel())


def split_by_size(itemsets: Patterns) -> dict[int, Level]:
    """A level for each size from 1 to the largest."""
    rows, lengths = itemsets.rows, itemsets.rows.lengths
    levels = {}
    for size in range(1, lengths.max(initial=0) + 1):
        members = np.flatnonzero(lengths == size)
        levels[size] = Level(rows.items[rows.offsets[members, None] + np.arange(size)], itemsets.counts[members])
    return levels


class Lattice:
    """Mined sets with all their subsets. Under item constraints some subsets were not mined, and are counted here."""

    def __init__(self, itemsets: Patterns, transactions: Transactions) -> None:
        self.levels = split_by_size(itemsets)
        self.n_mined = {size: len(level) for size, level in self.levels.items()}
        self.subsets: dict[int, np.ndarray] = {}
        for size in range(len(self.levels), 1, -1):
            level, smaller = self.levels[size], self.levels[size - 1]
            self.subsets[size] = subsets = find_subsets(level.sets, smaller.sets)
            if subsets.min(initial=0) < 0:
                rows, columns = np.nonzero(subsets < 0)
                missing, places = np.unique(
                    _without_each_column(level.sets, rows, columns), axis=0, return_inverse=True
                )
                subsets[rows, columns] = len(smaller) + places.ravel()
                counts = np.append(smaller.counts, count_sets(transactions, missing))
                self.levels[size - 1] = Level(np.vstack([smaller.sets, missing]), counts)
        self.firsts = offsets_of(np.array([0, *map(len, self.levels.values())]))

    def without(self, size: int, rows: np.ndarray | slice, columns: tuple[int, ...]) -> np.ndarray:
        """The rows, on a lower level, of these sets without these columns."""
        for column in reversed(columns):
            rows = self.subsets[size][rows, column]
            size -= 1
        return np.asarray(rows)

    def sides(self) -> Patterns:
        """Every set that can be a side of a rule, numbered as in `firsts`."""
        below_top = list(self.levels.values())[:-1]
        return Patterns.concatenate([Patterns(level.as_rows(), level.counts) for level in below_top])


def count_sets(transactions: Transactions, sets: np.ndarray, required: np.ndarray = NO_ITEMS) -> np.ndarray:
    """How many transactions hold each row of a matrix, along with the required items."""
    totals = np.zeros(len(sets), np.int64)
    if len(sets):
        for counts in transactions.map(_count_in_shard, sets, required, len(transactions.items)):
            totals += counts
    return totals


def _count_in_shard(rows: Rows, sets: np.ndarray, required: np.ndarray, n_items: int) -> np.ndarray:
    return BitmapIndex(rows.holding(required), n_items).count(sets).astype(np.int32)


def find_subsets(sets: np.ndarray, smaller: np.ndarray) -> np.ndarray:
    """For each set and each of its columns, the row of `smaller` that is the set without that column, or -1."""
    return _find_subsets(np.ascontiguousarray(sets, np.int32), np.ascontiguousarray(smaller, np.int32))


def _without_each_column(sets: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The given rows, each without its given column."""
    kept = np.arange(sets.shape[1] - 1)
    return sets[rows[:, None], kept + (kept >= columns[:, None])]


@kernel
def _home(sets: np.ndarray, row: int, skipped: int, bits: int) -> int:
    mixed = np.uint64(0)
    for column in range(sets.shape[1]):
        if column != skipped:
            mixed = (mixed ^ (mixed >> np.uint64(32)) ^ np.uint64(sets[row, column])) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(mixed >> np.uint64(64 - bits))  # type: ignore[return-value]


@kernel
def _find_subsets(sets: np.ndarray, smaller: np.ndarray) -> np.ndarray:
    bits = 2
    while 1 << bits < 3 * len(smaller):
        bits += 1
    table = np.zeros(1 << bits, np.int32)  # open addressing; a slot holds a row + 1
    for row in range(len(smaller)):
        slot = _home(smaller, row, np.int64(-1), bits)
        while table[slot]:
            slot = (slot + 1) & (len(table) - 1)
        table[slot] = row + 1
    found = np.empty(sets.shape, np.int32)
    for row in range(len(sets)):
        for skipped in range(sets.shape[1]):
            slot = _home(sets, row, skipped, bits)
            while table[slot]:
                differs = False
                for column in range(smaller.shape[1]):
                    differs |= smaller[table[slot] - 1, column] != sets[row, column + (column >= skipped)]
                if not differs:
                    break
                slot = (slot + 1) & (len(table) - 1)
            found[row, skipped] = table[slot] - 1
    return found

"""Itemsets of one size as a matrix, and the links from each set to its subsets."""

from dataclasses import dataclass

import numpy as np

from textmine.corpus.transactions import Rows
from textmine.patterns.search import Patterns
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


def find_subsets(sets: np.ndarray, smaller: np.ndarray) -> np.ndarray:
    """For each set and each of its columns, the row of `smaller` that is the set without that column, or -1."""
    return _find_subsets(np.ascontiguousarray(sets, np.int32), np.ascontiguousarray(smaller, np.int32))


def without_each_column(sets: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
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

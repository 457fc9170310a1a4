"""Transactions: the set of items in each unit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from textmine.corpus.arrays import expand_ranges, offsets_of
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream, Units
from textmine.runtime.executors import map_threads
from textmine.runtime.jit import kernel

Result = TypeVar("Result")


@dataclass(frozen=True)
class Rows:
    """Rows of item numbers, of any length: row i is items[offsets[i]:offsets[i + 1]]."""

    offsets: np.ndarray
    items: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def take(self, numbers: np.ndarray) -> "Rows":
        lengths = self.offsets[numbers + 1] - self.offsets[numbers]
        return Rows(offsets_of(lengths), self.items[expand_ranges(self.offsets[numbers], lengths)])

    def holding(self, items: np.ndarray) -> "Rows":
        """The rows that have all of these items."""
        if not len(items):
            return self
        hits = offsets_of(np.isin(self.items, items))
        return self.take(np.flatnonzero(np.diff(hits[self.offsets]) == len(items)))

    def transposed(self, n_items: int) -> "Rows":
        """For each item, the rows that have it, in order."""
        return Rows(*_transpose(self.offsets, self.items, n_items))

    @staticmethod
    def concatenate(parts: Sequence["Rows"]) -> "Rows":
        if len(parts) == 1:
            return parts[0]
        lengths = np.concatenate([part.lengths for part in parts] or [np.zeros(0, np.int64)])
        return Rows(offsets_of(lengths), np.concatenate([part.items for part in parts] or [np.zeros(0, np.int32)]))


def item_sets(items: np.ndarray, units: Units, n_items: int) -> Rows:
    """The distinct items of each unit. Negative numbers are no items."""
    starts, ends = (np.array(edges, np.int64) for edges in (units.starts, units.ends))
    return Rows(*_distinct(np.require(items, np.int32, ["C", "W"]), starts, ends, n_items))


@kernel
def _distinct(items: np.ndarray, starts: np.ndarray, ends: np.ndarray, n_items: int) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.empty(len(starts) + 1, np.int64)
    found = np.empty(len(items), np.int32)
    last_unit = np.zeros(n_items, np.int32)  # counted from 1
    size = offsets[0] = 0
    for unit in range(len(starts)):
        for position in range(starts[unit], ends[unit]):
            item = items[position]
            if item >= 0 and last_unit[item] <= unit:
                last_unit[item] = unit + 1
                found[size] = item
                size += 1
        offsets[unit + 1] = size
    return offsets, found[:size]


@kernel
def _transpose(offsets: np.ndarray, items: np.ndarray, n_items: int) -> tuple[np.ndarray, np.ndarray]:
    # While rows are filled in, ends[item + 1] is where the item's next one goes.
    ends = np.zeros(n_items + 2, np.int64)
    for item in items:
        ends[item + 2] += 1
    for item in range(n_items):
        ends[item + 2] += ends[item + 1]
    rows = np.empty(len(items), np.int32)
    for row in range(len(offsets) - 1):
        for position in range(offsets[row], offsets[row + 1]):
            item = items[position]
            rows[ends[item + 1]] = row
            ends[item + 1] += 1
    return ends[:-1], rows


class Transactions:
    """Sets of items, in shards. Make them with `make_transactions`. Items are numbered in sorted order."""

    def __init__(self, items: pa.Array, source: Selection | Sequence[Rows], workers: int | None = None) -> None:
        self.items = items
        self.selection = source if isinstance(source, Selection) else None
        self.workers = self.selection.compute.workers if self.selection else workers
        self.on_cluster = self.selection is not None and self.selection.compute.scheduler is not None
        self._given = None if isinstance(source, Selection) else source

    @classmethod
    def of(cls, selection: Selection) -> "Transactions":
        return cls(selection.words.text, selection)

    @cached_property
    def shards(self) -> Sequence[Rows]:
        """Every transaction, on this machine."""
        if self.selection is None:
            return self._given or ()
        return list(self.selection.map(_rows_of, len(self.items)))

    def map(self, function: Callable[..., Result], *arguments: Any) -> Iterator[Result]:
        """Yield `function(rows, *arguments)` for each shard. On a cluster the rows stay with the workers."""
        if self.selection is not None and self.on_cluster:
            return self.selection.map(partial(_on_rows, function, len(self.items)), *arguments)
        if len(self.shards) == 1:  # starting a thread takes longer than counting a few thousand rows
            return iter([function(self.shards[0], *arguments)])
        return map_threads(lambda rows: function(rows, *arguments), self.shards, self.workers)

    def count_items(self, holding: np.ndarray) -> tuple[int, np.ndarray]:
        """Among the transactions that hold some items: how many there are, and how many have each item."""
        size, totals = 0, np.zeros(len(self.items), np.int64)
        for rows, items, counts in self.map(_count_items, holding):
            size += rows
            totals[items] += counts
        return size, totals

    @cached_property
    def _totals(self) -> tuple[int, np.ndarray]:
        return self.count_items(np.zeros(0, np.int32))

    @property
    def item_counts(self) -> np.ndarray:
        return self._totals[1]

    def __len__(self) -> int:
        return self._totals[0]

    def __repr__(self) -> str:
        return f"<{len(self):,} transactions of {np.count_nonzero(self.item_counts):,} items>"

    def to_lists(self) -> list[list[Any]]:
        rows = Rows.concatenate(self.shards)
        return list(pa.LargeListArray.from_arrays(rows.offsets, self.items.take(rows.items)).to_pylist())


def _rows_of(stream: Stream, n_items: int) -> Rows:
    rows = item_sets(stream.items, stream.units, n_items)
    return Rows(rows.offsets, rows.items.copy())  # lets go of the kernel's larger buffer


def _on_rows(function: Callable[..., Result], n_items: int, stream: Stream, *arguments: Any) -> Result:
    return function(_rows_of(stream, n_items), *arguments)


def _count_items(rows: Rows, holding: np.ndarray) -> tuple[int, np.ndarray, np.ndarray]:
    rows = rows.holding(holding)
    counts = np.bincount(rows.items)
    present = np.flatnonzero(counts)
    return len(rows), present, counts[present]

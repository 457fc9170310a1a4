"""Sequences from a corpus or from lists, and their form for the kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from textmine.corpus.arrays import expand_ranges, offsets_of, run_starts
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream, Units
from textmine.corpus.transactions import Rows, item_sets
from textmine.errors import InputError
from textmine.patterns.lists import encode_lists
from textmine.sequences.kernels import NO_GAP_LIMIT, REACH, link_entries

_MAX_ENTRIES = 2**31 - 2


@dataclass(frozen=True)
class Sequences:
    """Rows of items, by position and then by item. The items at one position of a row are an element."""

    rows: Rows
    positions: np.ndarray
    n_items: int
    of_sets: bool  # if not, every element is one item

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def item_sets(self) -> Rows:
        return item_sets(self.rows.items, Units(self.rows.offsets[:-1], self.rows.offsets[1:]), self.n_items)

    @cached_property
    def item_counts(self) -> np.ndarray:
        """The sequences that hold each item."""
        return np.bincount(self.item_sets.items, minlength=self.n_items)

    def take(self, numbers: np.ndarray) -> "Sequences":
        positions = Rows(self.rows.offsets, self.positions).take(numbers).items
        return Sequences(self.rows.take(numbers), positions, self.n_items, self.of_sets)


class Database:
    """Sequences with only some of their items, laid out as kernels.py describes."""

    def __init__(self, sequences: Sequences, wanted: np.ndarray, max_gap: int | None) -> None:
        rows = sequences.rows
        if (size := len(rows.items) + len(rows)) > _MAX_ENTRIES:
            raise InputError(f"Sequences can hold {_MAX_ENTRIES:,} words in all. Choose part of the corpus with where.")
        self.originals = np.flatnonzero(wanted).astype(np.int32)
        self.numbers = np.where(wanted, np.cumsum(wanted, dtype=np.int32) - 1, np.int32(-1))
        self.n_steps = 2 * len(self.originals) + 2
        gap = NO_GAP_LIMIT if max_gap is None else min(max_gap, NO_GAP_LIMIT)
        self.items, self.links, self.headers = link_entries(
            rows.offsets, rows.items, sequences.positions, self.numbers, size, gap
        )
        # Whatever can follow a later occurrence in a sequence can then follow the first.
        self.first_only = max_gap is None and not sequences.of_sets
        entries = np.arange(0, len(self.items), 1 + len(self.items) // 5000)
        self.mean_reach = int((self.links[REACH, entries] - entries).sum()) // max(1, len(entries)) + 1

    def local_steps(self, steps: np.ndarray) -> np.ndarray:
        return 2 * self.numbers.take(steps >> 1) + (steps & 1)

    def original_steps(self, steps: np.ndarray) -> np.ndarray:
        return 2 * self.originals.take(steps >> 1) + (steps & 1)


def from_selection(selection: Selection, of_sets: bool) -> Sequences:
    n_items = len(selection.words)
    parts = list(selection.map(_sentence_sequences, n_items) if of_sets else selection.map(_word_sequences))
    positions = np.concatenate([np.zeros(0, np.int32), *(positions for _, positions in parts)])
    return Sequences(Rows.concatenate([rows for rows, _ in parts]), positions, n_items, of_sets)


def _word_sequences(stream: Stream) -> tuple[Rows, np.ndarray]:
    positions = np.flatnonzero(stream.items >= 0)
    offsets = np.append(np.searchsorted(positions, stream.units.starts), len(positions))
    return Rows(offsets, stream.items.take(positions)), positions.astype(np.int32)


def _sentence_sequences(stream: Stream, n_items: int) -> tuple[Rows, np.ndarray]:
    bounds = stream.sentence_bounds
    firsts = np.append(np.searchsorted(bounds, stream.units.starts), len(bounds) - 1)
    return _of_sets(Rows(bounds, stream.items), firsts, n_items)


def _of_sets(elements: Rows, firsts: np.ndarray, n_items: int) -> tuple[Rows, np.ndarray]:
    """Sequences that begin at the elements `firsts`. An element's items are sorted and made distinct."""
    present = np.flatnonzero(elements.items >= 0)
    keys = np.repeat(np.arange(len(elements)) * n_items, elements.lengths)[present] + elements.items[present]
    keys.sort()
    positions, items = np.divmod(keys[run_starts(keys)], max(1, n_items))
    return Rows(np.searchsorted(positions, firsts), items.astype(np.int32)), positions.astype(np.int32)


def from_lists(lists: Any) -> tuple[Sequences, pa.Array]:
    """Lists of words, or lists of collections of words. Also returns the distinct words, sorted."""
    try:
        lists = lists if isinstance(lists, list) else list(lists)
        kinds = set(map(type, lists))
        if any(issubclass(kind, set | frozenset | dict | str | bytes) for kind in kinds):
            raise TypeError("not a sequence of words")
        lists = lists if kinds <= {list, tuple} else list(map(list, lists))
    except TypeError as error:
        raise InputError("Give a list of sequences, each an ordered list of words or of word sets.") from error
    if not isinstance(next(chain.from_iterable(lists), None), list | tuple | set | frozenset | np.ndarray):
        rows, names = encode_lists(lists)
        return Sequences(rows, np.arange(len(rows.items), dtype=np.int32), len(names), False), names
    elements, names = encode_lists(chain.from_iterable(lists))
    firsts = offsets_of(np.fromiter(map(len, lists), np.int64, len(lists)))
    return Sequences(*_of_sets(elements, firsts, len(names)), len(names), True), names


def from_patterns(patterns: Rows, of_sets: bool) -> Sequences:
    """Patterns, in steps, as sequences to search in."""
    items, positions = patterns.items >> 1, np.cumsum(patterns.items & 1, dtype=np.int32)
    return Sequences(Rows(patterns.offsets, items), positions, int(items.max(initial=0)) + 1, of_sets)


def holding_one_of_each(rows: Rows, groups: Sequence[np.ndarray]) -> np.ndarray:
    """Which rows have an item from every group."""
    holds = np.ones(len(rows), bool)
    for group in groups:
        holds &= np.diff(offsets_of(np.isin(rows.items, group))[rows.offsets]) > 0
    return holds


def cut(rows: Rows, starts: np.ndarray, ends: np.ndarray) -> Rows:
    """Stretches of the rows' items as rows of their own."""
    return Rows(offsets_of(ends - starts), rows.items[expand_ranges(starts, ends - starts)])

"""From Python lists of items to rows of numbers. On sparse data, this step can take longer than the mining."""

import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, pairwise
from operator import iadd
from typing import Any

import numpy as np
import pyarrow as pa

from textmine.corpus.arrays import encode_sorted, expand_ranges, offsets_of
from textmine.corpus.transactions import Rows
from textmine.errors import InputError
from textmine.patterns.tabulating import call_each, words_at_every_byte
from textmine.runtime.jit import helper, kernel

_LISTS_AT_ONCE = 200  # a few at a time stay in the processor's cache
_ITEMS_PER_PIECE = 300_000
_FIRST_SLOT_BITS = 16
_unsigned: Any = np.uint64


def encode_lists(lists: Any, workers: int | None = None) -> tuple[Rows, pa.Array]:
    """Number the items of some lists, keeping their order and repeats. Also returns the distinct items, sorted."""
    try:
        lists = lists if isinstance(lists, list) else list(lists)
        kinds = set(map(type, lists))
        if any(issubclass(kind, str | bytes) for kind in kinds):
            raise TypeError("a string is not a list of items")
        if not kinds <= {list, tuple, set, frozenset}:
            lists = [list(items) for items in lists]
        offsets = offsets_of(np.fromiter(map(len, lists), np.int64, len(lists)))
        numbers, items = _encode_strings(lists, offsets, workers) or encode_sorted(_values(lists))
    except (pa.ArrowException, TypeError, OverflowError, UnicodeError) as error:
        raise InputError("Give a list of lists of items: all strings, or all numbers.") from error
    return Rows(offsets, numbers), items


def _runs(lists: Sequence[Any]) -> Iterator[list[Any]]:
    """All the items, some lists at a time."""
    starts = range(0, len(lists), _LISTS_AT_ONCE)
    return filter(None, (reduce(iadd, lists[start : start + _LISTS_AT_ONCE], []) for start in starts))


def _values(lists: Sequence[Any]) -> pa.Array:
    if type(next(chain.from_iterable(lists), None)) is int:
        with suppress(struct.error):  # the quick way, if all are whole numbers
            packed = b"".join(struct.Struct(f"{len(run)}q").pack(*run) for run in _runs(lists))
            return pa.array(np.frombuffer(packed, np.int64))
    values = pa.array(list(chain.from_iterable(lists)), from_pandas=True)
    if values.null_count:
        raise InputError("An item is None or NaN. Drop the missing values from the lists.")
    return values if len(values) else pa.array([], pa.string())


def _encode_strings(
    lists: Sequence[Any], offsets: np.ndarray, workers: int | None
) -> tuple[np.ndarray, pa.Array] | None:
    """The quick way for strings: Python joins a piece of them, while other threads number the pieces before it."""
    n_pieces = 1 + offsets[-1] // _ITEMS_PER_PIECE
    cuts = [len(lists) * piece // n_pieces for piece in range(n_pieces + 1)]
    numbers = np.empty(offsets[-1], np.int32)
    pieces = np.split(numbers, offsets[cuts[1:-1]])
    joined = (
        b"\0".join([*("\0".join(run).encode() for run in _runs(lists[a:b])), bytes(8)]) for a, b in pairwise(cuts)
    )
    try:
        names = call_each(_number_piece, zip(joined, pieces, strict=True), workers if n_pieces > 1 else 1)
    except (TypeError, UnicodeError):
        return None
    if any(distinct is None for distinct in names):
        return None
    ranks, items = encode_sorted(pa.concat_arrays(names).cast(pa.string()))
    for piece, own in zip(pieces, np.split(ranks, np.cumsum(list(map(len, names)))), strict=False):
        _renumber(piece, own)
    return numbers, items


def _number_piece(joined: bytes, numbers: np.ndarray) -> pa.Array | None:
    """Fill `numbers` for strings that each end in a zero. Returns the distinct ones, or None if one holds a zero."""
    bits, n_distinct = _FIRST_SLOT_BITS - 2, -1
    while n_distinct < 0:
        bits += 2
        slots, distinct = np.zeros(1 << bits, np.int32), np.empty((1 << bits - 1, 3), np.uint64)
        n_distinct, end = _number_strings(words_at_every_byte(joined), numbers, bits, slots, distinct)
    _, starts, sizes = distinct[:n_distinct].T.astype(np.int64)
    text = np.frombuffer(joined, np.uint8)[expand_ranges(starts, sizes)]
    names = pa.LargeStringArray.from_buffers(n_distinct, pa.py_buffer(offsets_of(sizes)), pa.py_buffer(text))
    return names if end == len(joined) - 8 else None


@helper
def _before_zero(word: np.uint64) -> np.uint64:
    """A mask of the bytes before the first that is zero; all of them if none is."""
    zeros = ((word - _unsigned(0x0101010101010101)) & ~word & _unsigned(0x8080808080808080)) >> _unsigned(7)
    return (zeros - _unsigned(1)) & ~zeros


@kernel
def _number_strings(
    words: np.ndarray, numbers: np.ndarray, bits: int, slots: np.ndarray, distinct: np.ndarray
) -> tuple[int, int]:
    """Fill `numbers` from a hash table of 2^bits `slots`, each of which holds a row of `distinct` + 1.

    Such a row is a string's last word, its start and its size. Returns how many rows there are, or -1 if they do not
    fit; and the bytes that were read.
    """
    n_distinct, start = 0, _unsigned(0)
    for place in range(len(numbers)):
        size = mixed = _unsigned(0)
        mask = _before_zero(words[start])
        while mask == ~_unsigned(0):
            mixed = (mixed ^ (mixed >> _unsigned(32)) ^ words[start + size]) * _unsigned(0x9E3779B97F4A7C15)
            size += _unsigned(8)
            mask = _before_zero(words[start + size])
        last, whole_words = words[start + size] & mask, size
        size += (mask & _unsigned(0x0101010101010101)) * _unsigned(0x0101010101010101) >> _unsigned(56)
        slot = (mixed ^ last ^ (last >> _unsigned(29))) * _unsigned(0x9E3779B97F4A7C15) >> _unsigned(64 - bits)
        while slots[slot]:
            row = np.uint32(slots[slot] - 1)
            same = (distinct[row, 0] == last) & (distinct[row, 2] == size)
            for offset in range(_unsigned(0), whole_words * _unsigned(same), _unsigned(8)):
                same &= words[distinct[row, 1] + offset] == words[start + offset]
            if same:
                break
            slot = (slot + _unsigned(1)) & _unsigned(len(slots) - 1)
        if not slots[slot]:
            if n_distinct == len(distinct):
                return -1, 0
            distinct[n_distinct, 0], distinct[n_distinct, 1], distinct[n_distinct, 2] = last, start, size
            slots[slot] = n_distinct = n_distinct + 1
        numbers[place] = slots[slot] - 1
        start += size + _unsigned(1)
    return n_distinct, int(np.int64(start))


@kernel
def _renumber(numbers: np.ndarray, ranks: np.ndarray) -> None:
    for place in range(len(numbers)):
        numbers[place] = ranks[np.uint32(numbers[place])]

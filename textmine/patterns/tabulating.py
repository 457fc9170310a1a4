"""From rows of item numbers to ordered table columns."""

from collections.abc import Callable, Iterable
from itertools import pairwise, starmap
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import bytes_of
from textmine.corpus.transactions import Rows
from textmine.runtime.executors import core_count, map_threads
from textmine.runtime.jit import kernel

_LEAST_PIECE = 100_000  # items that are worth a thread
_ROWS_PER_PART = 60_000


def order_rows(rows: Rows, counts: np.ndarray, workers: int | None = None) -> np.ndarray:
    """The order of distinct rows by falling count, then rising length, then their items from left to right."""
    if len(rows) < 2:
        return np.arange(len(rows))
    lengths = rows.lengths
    item_bits, longest = int(rows.items.max(initial=1)).bit_length(), int(lengths.max())
    groups = (counts.max() - counts.astype(np.int64, copy=False)) * (longest + 1) + lengths
    if groups.max() > 8 * len(groups) or len(rows.items) < 2 * _LEAST_PIECE:
        return _order_part(rows, item_bits, longest, np.arange(len(rows)), groups)
    # Parts of whole groups are ordered apart: on several threads, and within the processor's cache.
    sizes = np.bincount(groups)
    n_parts = max(core_count(workers), len(rows) // _ROWS_PER_PART)
    part_of, numbers = ((np.cumsum(sizes) - sizes) * n_parts // len(rows)).astype(np.int32), np.cumsum(sizes > 0)
    parts = Rows(np.arange(len(rows) + 1), part_of[groups]).transposed(n_parts + 1)

    def order(members: np.ndarray) -> np.ndarray:
        local = numbers[groups[members]]  # numbered without gaps, groups leave more of a key for the items
        return _order_part(rows, item_bits, longest, members.astype(np.int64), local - local.min())

    return np.concatenate(list(map_threads(order, filter(len, np.split(parts.items, parts.offsets[1:-1])), workers)))


def _order_part(rows: Rows, item_bits: int, longest: int, members: np.ndarray, groups: np.ndarray) -> np.ndarray:
    order, tied, column = members, slice(None), 0
    while True:  # each round settles as many further columns as fit in a key beside the group of rows that tie
        # Sorting integers is many times faster than sorting indices, so if there is room a key ends in its place.
        place_bits, room = len(members).bit_length(), 63 - int(groups.max()).bit_length()
        place_bits *= room - place_bits >= item_bits
        width = min(longest - column, (room - place_bits) // item_bits)
        _pack(rows.offsets, rows.items, members, groups, column, width, item_bits, place_bits)
        keys = groups
        if place_bits:
            keys.sort()
            places = keys & ((1 << place_bits) - 1)
            keys >>= place_bits
        else:
            places = np.argsort(keys)
            keys = keys[places]
        order[tied] = members = members[places]
        column += width
        repeats = np.append(False, keys[1:] == keys[:-1])
        if column >= longest or not repeats.any():
            return order
        unsettled = np.flatnonzero(repeats | np.append(repeats[1:], False))
        tied = unsettled if isinstance(tied, slice) else tied[unsettled]  # type: ignore[assignment]
        members, groups = members[unsettled], np.cumsum(~repeats[unsettled])


def _pieces(n_rows: int, width: int, workers: int | None) -> list[tuple[int, int]]:
    """Ranges of rows, one for each core if they are worth it. None has more items than Arrow's offsets reach."""
    count = max(1, min(core_count(workers), n_rows * width // _LEAST_PIECE), n_rows * width // 2_000_000)
    return list(pairwise(n_rows * piece // count for piece in range(count + 1)))


@kernel
def _pack(
    offsets: np.ndarray,
    items: np.ndarray,
    members: np.ndarray,
    keys: np.ndarray,
    column: int,
    width: int,
    item_bits: int,
    place_bits: int,
) -> None:
    """Extend each key by some of its row's items, and by its place."""
    for place in range(len(members)):
        start, end = offsets[members[place]] + column, offsets[members[place] + 1]
        key = keys[place]
        for position in range(start, start + width):
            key = (key << item_bits) | (items[np.uint64(position)] if position < end else 0)
        keys[place] = (key << place_bits) | (place if place_bits else 0)


def list_column(
    rows: Rows, names: pa.Array, order: np.ndarray | None = None, workers: int | None = None
) -> pd.api.extensions.ExtensionArray:
    """An Arrow list column of the rows' items by name. `order` picks and orders the rows."""
    order = np.arange(len(rows)) if order is None else order
    name_bytes, name_offsets = bytes_of(names) if _is_text(names) else (None, np.zeros(len(names) + 1, np.int64))
    name_words = None if name_bytes is None else words_at_every_byte(name_bytes.tobytes() + bytes(8))

    def lists(start: int, end: int) -> pa.Array:
        offsets, items, n_bytes = _gathered(rows.offsets, rows.items, order[start:end], name_offsets)
        if name_words is None:
            return pa.ListArray.from_arrays(offsets, pc.take(names, items[:-1], boundscheck=False))
        text = np.empty(n_bytes + 8, np.uint8)
        _spell(items, name_offsets, name_words, words_at_every_byte(text))
        buffers = [None, pa.py_buffer(items), pa.py_buffer(text)]
        return pa.ListArray.from_arrays(offsets, pa.Array.from_buffers(pa.string(), offsets[-1], buffers))

    pieces = _pieces(len(order), -(-len(rows.items) // max(1, len(rows))), workers)
    return pd.arrays.ArrowExtensionArray(pa.chunked_array(call_each(lists, pieces, workers)))


def call_each(function: Callable[..., Any], calls: Iterable[tuple[Any, ...]], workers: int | None) -> list[Any]:
    """Call a quick function with each tuple of arguments: on threads, if there is more than one."""
    if workers == 1 or (isinstance(calls, list) and len(calls) == 1):
        return list(starmap(function, calls))
    return list(map_threads(lambda arguments: function(*arguments), calls, workers))


def _is_text(names: pa.Array) -> bool:
    return bool(pa.types.is_string(names.type) or pa.types.is_large_string(names.type))


def words_at_every_byte(data: Any) -> np.ndarray:
    """A view of some bytes whose n-th element is the eight from n on. Most words are then read in one step."""
    return np.ndarray((len(data) - 7,), np.uint64, data, strides=(1,))


@kernel
def _gathered(
    offsets: np.ndarray, items: np.ndarray, numbers: np.ndarray, name_offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """The offsets and the items of the rows with these numbers, and the bytes that their names take."""
    bounds = np.empty(len(numbers) + 1, np.int32)
    size = n_bytes = bounds[0] = 0
    for place in range(len(numbers)):
        size += offsets[numbers[place] + 1] - offsets[numbers[place]]
        bounds[place + 1] = size
    gathered = np.empty(size + 1, np.int32)
    for place in range(len(numbers)):
        source = offsets[numbers[place]] - bounds[place]
        for position in range(bounds[place], bounds[place + 1]):
            gathered[np.uint64(position)] = item = np.uint32(items[np.uint64(source + position)])
            n_bytes += name_offsets[item + np.uint32(1)] - name_offsets[item]
    return bounds, gathered, n_bytes


@kernel
def _spell(items: np.ndarray, name_offsets: np.ndarray, names: np.ndarray, text: np.ndarray) -> None:
    """Copy each item's name to `text`, and put its offset in the item's place. The last place takes the end."""
    end = 0
    for place in range(len(items) - 1):
        item, items[place] = np.uint32(items[place]), end
        start, size = name_offsets[item], name_offsets[item + np.uint32(1)] - name_offsets[item]
        text[np.uint64(end)], done = names[np.uint64(start)], 8
        while done < size:
            text[np.uint64(end + done)] = names[np.uint64(start + done)]
            done += 8
        end += size
    items[-1] = end

"""Small operations on ragged arrays and string columns that the whole package shares."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each run starts, and where the last one ends.

    >>> offsets_of(np.array([2, 0, 3])).tolist()
    [0, 2, 2, 5]
    """
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def expand_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """All positions of the given runs, one run after the other.

    >>> expand_ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def run_starts(values: np.ndarray) -> np.ndarray:
    """The positions at which a new value begins.

    >>> run_starts(np.array([7, 7, 2, 7])).tolist()
    [0, 2, 3]
    """
    begins = np.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return np.flatnonzero(begins)


def encode_sorted(values: pa.Array | pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """Number the distinct values in sorted order. Returns each value's number, and the distinct values."""
    encoded = pc.dictionary_encode(values)
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return ranks[encoded.indices.to_numpy()], encoded.dictionary.take(order)


def mask_of(condition: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """An Arrow condition as a numpy mask that may be written to."""
    return np.array(condition, bool)


def is_among(strings: pa.Array, choices: Iterable[str]) -> np.ndarray:
    """Which strings are in an iterable of strings."""
    listed = list(choices)
    return mask_of(pc.is_in(strings, pa.array(listed, strings.type))) if listed else np.zeros(len(strings), bool)


def text_column(strings: pa.Array | pa.ChunkedArray) -> pd.api.extensions.ExtensionArray:
    """Arrow strings as a DataFrame column of pandas' own string type."""
    return pd.array(strings, dtype="str")


def text_lists(text: pa.Array, lengths: np.ndarray) -> pd.api.extensions.ExtensionArray:
    """A table's column of lists, with so many of the strings in each."""
    return pd.arrays.ArrowExtensionArray(pa.ListArray.from_arrays(offsets_of(lengths), text))


def bytes_of(strings: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The UTF-8 bytes of some strings, and the position at which each starts, then the end."""
    _, offsets, data = strings.cast(pa.large_string()).buffers()
    bounds = np.frombuffer(offsets, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def matches(strings: pa.Array, pattern: str) -> np.ndarray:
    """Which strings hold a match of a regular expression, in RE2's syntax."""
    return mask_of(pc.match_substring_regex(strings, pattern))


def places_in(values: pa.Array | np.ndarray, among: pa.Array) -> np.ndarray:
    """Where each value first stands in another array, or -1."""
    return pc.index_in(values, among).fill_null(-1).to_numpy()


def row_keys(table: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each row of integers. That of a single number is the number itself."""
    keys = np.zeros(len(table), np.uint64)
    for column in table.T:
        keys = (keys ^ (keys >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15) + column.astype(np.uint64)
    return keys

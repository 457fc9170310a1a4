"""Transactions from a corpus, from lists or from a one-hot frame; and itemsets for mlxtend."""

import os
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, islice, pairwise
from operator import iadd
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import encode_sorted, offsets_of
from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Units
from textmine.corpus.transactions import Rows, Transactions, item_sets
from textmine.errors import InputError, OptionError, the_option
from textmine.formats.documents.document import Document
from textmine.options.base import ComputeOptions, takes
from textmine.options.corpus import SelectionOptions
from textmine.runtime.executors import map_threads

_ITEMS_PER_PIECE, _LISTS_PER_JOIN = 200_000, 200
_FOR_TEXT_ONLY = SelectionOptions.model_fields.keys() - ComputeOptions.model_fields.keys()


@takes(SelectionOptions)
def make_transactions(source: Any, options: SelectionOptions) -> Transactions:
    """The set of items in each unit of a corpus. Lists of items and one-hot DataFrames are taken as given.

    >>> make_transactions([["b", "a", "a"], ["a"]])
    <2 transactions of 2 items>
    """
    return as_transactions(source, options)


def tell_text(source: Any) -> tuple[Any, bool]:
    """The source, whole even if it is an iterator, and whether it is something for `load_corpus` rather than items."""
    if isinstance(source, pd.Series | pd.DataFrame):
        columns = (column for _, column in pd.DataFrame(source).items() if not pd.api.types.is_numeric_dtype(column))
        return source, any(isinstance(value, str) for column in columns for value in column.dropna().head(1))
    first = source[0] if isinstance(source, list | tuple) and source else source
    if isinstance(source, Iterator):
        head = list(islice(source, 1))
        source, first = chain(head, source), next(iter(head), None)
    return source, isinstance(first, Corpus | Document | str | os.PathLike)


def as_transactions(source: Any, options: SelectionOptions) -> Transactions:
    source, textual = tell_text(source)
    if textual:
        from textmine.ingest.loading import as_corpus

        return Transactions.of(Selection(as_corpus(source, options), options))
    made_with = getattr(source, "selection", None)
    settled = made_with.options if made_with else SelectionOptions()
    for name in sorted(_FOR_TEXT_ONLY & options.model_fields_set):
        if getattr(options, name) != getattr(settled, name):
            raise OptionError(f"{the_option(name)} applies to a corpus, and these are transactions already. Drop it.")
    if isinstance(source, Transactions):
        return source
    if hasattr(source, "tocsr") or (isinstance(source, np.ndarray) and source.dtype == bool):
        raise InputError("A one-hot matrix needs names for its items. Give a DataFrame with a column for each.")
    if isinstance(source, pd.DataFrame):
        rows, items = _from_one_hot(source)
    else:
        listed, items = encode_lists(source, options.workers)
        rows = item_sets(listed.items, Units(listed.offsets[:-1], listed.offsets[1:]), len(items))
    return Transactions(items, [rows], options.workers)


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
        numbers, items = _encode_strings(lists, offsets, workers) or _encode_values(lists)
    except (pa.ArrowException, TypeError, OverflowError, UnicodeError) as error:
        raise InputError("Give a list of lists of items: all strings, or all numbers.") from error
    return Rows(offsets, numbers), items


def _encode_values(lists: Sequence[Any]) -> tuple[np.ndarray, pa.Array]:
    values = pa.array(list(chain.from_iterable(lists)), from_pandas=True)
    if values.null_count:
        raise InputError("An item is None or NaN. Drop the missing values from the lists.")
    return encode_sorted(values if len(values) else pa.array([], pa.string()))


def _encode_strings(
    lists: Sequence[Any], offsets: np.ndarray, workers: int | None
) -> tuple[np.ndarray, pa.Array] | None:
    """The quick way for strings: Python joins a piece while other threads number the pieces before it."""
    cuts = np.unique(np.searchsorted(offsets, np.arange(0, offsets[-1], _ITEMS_PER_PIECE), "right") - 1).tolist()
    joined = (_joined(lists[start:end]) for start, end in pairwise([*cuts, None]))
    try:
        pieces = list(map_threads(_split_and_number, joined, workers))
    except TypeError:
        return None
    if not pieces or sum(map(len, pieces)) != offsets[-1]:  # an item holds the separator
        return None
    ranks, items = encode_sorted(pa.chunked_array([piece.dictionary for piece in pieces]))
    by_piece = np.split(ranks, np.cumsum([len(piece.dictionary) for piece in pieces]))
    numbers = [known.take(piece.indices.to_numpy()) for known, piece in zip(by_piece, pieces, strict=False)]
    return np.concatenate(numbers), pc.binary_slice(items, 0, -1).cast(pa.string())


def _joined(lists: Sequence[Any]) -> bytes:
    """Every item, with a separator after it. A few lists at a time stay in the processor's cache."""
    runs = (lists[start : start + _LISTS_PER_JOIN] for start in range(0, len(lists), _LISTS_PER_JOIN))
    return b"".join("\0".join(reduce(iadd, [*run, [""]], [])).encode() for run in runs)


def _split_and_number(joined: bytes) -> pa.DictionaryArray:
    """Each item keeps the separator after it, so that nothing is copied."""
    bounds = np.append(0, np.flatnonzero(np.frombuffer(joined, np.uint8) == 0) + 1)
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(joined)]
    return pa.Array.from_buffers(pa.large_binary(), len(bounds) - 1, buffers).dictionary_encode()


def _from_one_hot(frame: pd.DataFrame) -> tuple[Rows, pa.Array]:
    if not frame.columns.is_unique:
        raise InputError(
            f"The one-hot frame has two columns {frame.columns[frame.columns.duplicated()][0]!r}. Merge them."
        )
    occurrences = []
    for name, column in frame.items():
        values = column.to_numpy()
        if values.dtype != bool and (column.isna().any() or not np.isin(values, (0, 1)).all()):
            raise InputError(f"Column {name!r} of the one-hot frame holds values other than True, False, 1 and 0.")
        occurrences.append(np.flatnonzero(values).astype(np.int32))
    names, items = encode_lists([frame.columns.tolist()])
    columns = Rows.concatenate([Rows(np.array([0, len(rows)]), rows) for rows in occurrences])
    rows = columns.transposed(len(frame))
    return Rows(rows.offsets, names.items[rows.items]), items


def to_mlxtend(itemsets: pd.DataFrame) -> pd.DataFrame:
    """Itemsets as mlxtend's `association_rules` wants them. It needs every subset, so mine with kind="all"."""
    if not {"items", "support"} <= set(itemsets):
        raise InputError("to_mlxtend takes the result of mine_itemsets, with its columns items and support.")
    sets = list(map(frozenset, itemsets["items"].tolist()))
    known = {frozenset(), *sets}
    if not all(items - {item} in known for items in sets for item in items):
        raise InputError('mlxtend needs every subset of each itemset. Mine with kind="all" and no item constraints.')
    return pd.DataFrame({"support": itemsets["support"].to_numpy(), "itemsets": pd.Series(sets, dtype=object)})

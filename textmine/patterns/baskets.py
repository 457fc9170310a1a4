"""Transactions from a corpus, from lists or from a one-hot frame; and itemsets for mlxtend."""

import os
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Units
from textmine.corpus.transactions import Rows, Transactions, item_sets
from textmine.errors import InputError, OptionError, the_option
from textmine.formats.documents.document import Document
from textmine.options.base import ComputeOptions, takes
from textmine.options.corpus import SelectionOptions
from textmine.options.patterns import BasketOptions
from textmine.patterns.lists import encode_lists
from textmine.patterns.tabulating import call_each
from textmine.runtime.executors import core_count

_ITEMS_PER_SHARD = 500_000
_FOR_TEXT_ONLY = SelectionOptions.model_fields.keys() - ComputeOptions.model_fields.keys()


@takes(BasketOptions)
def make_transactions(source: Any, options: BasketOptions) -> Transactions:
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
    columns = options.model_dump(include={"basket_column", "item_column"}, exclude_none=True)
    if textual or (columns and isinstance(source, pd.DataFrame)):
        from textmine.ingest.loading import as_corpus, load_corpus

        source = load_corpus(source, **columns) if columns and not isinstance(source, Corpus) else source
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
        return Transactions(items, [rows], options.workers)
    listed, items = encode_lists(source, options.workers)
    n_shards = min(core_count(options.workers), 1 + len(listed.items) // _ITEMS_PER_SHARD)
    shards = []
    for start, end in pairwise(len(listed) * shard // n_shards for shard in range(n_shards + 1)):
        bounds = listed.offsets[start : end + 1] - listed.offsets[start]
        shards.append((listed.items[listed.offsets[start] :][: bounds[-1]], Units(bounds[:-1], bounds[1:]), len(items)))
    return Transactions(items, call_each(item_sets, shards, options.workers), options.workers)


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

"""How often each item occurs in each group of documents, and how evenly over the group's documents."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from textmine.corpus.arrays import is_among, text_column
from textmine.corpus.expressions import with_expressions
from textmine.corpus.grouping import Groups
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream

_SUMS = {"count": "sum", "documents": "sum", "most": "max", "squares": "sum"}
ONE_DOCUMENT = 0.75  # of an item's occurrences: a document with more carries it
_INSIDE_PHRASES = 0.9  # a word with this share of its uses in fixed phrases is listed as those only


class GroupCounts(NamedTuple):
    """`cells` has a row for each group and item that occurs in it.

    Its columns are group, item, kind, count, documents, most (the count in any one document), and squares (the sum
    of count² / length over the documents).
    """

    cells: pd.DataFrame
    sizes: np.ndarray  # of each group, in counted words
    documents: np.ndarray  # of each group, with a counted word
    ungrouped: int  # documents with words, and in no group


def tally_items(selection: Selection, groups: Groups, kinds: tuple[str, ...] = ("word", "phrase")) -> GroupCounts:
    """Words are counted wherever they stand, in phrases too. All items are set against the number of words."""
    tally = _tally(selection, groups)
    words = named(tally.cells, selection.words.text, "word")
    if "phrase" not in kinds or (joined := with_expressions(selection)) is selection:
        return tally._replace(cells=words if "word" in kinds else words[:0])
    cells = _tally(joined, groups)[0]
    is_word = is_among(joined.words.text, selection.words.text.filter(selection.item_counts > 0).to_pylist())
    alone = named(cells[is_word[cells["item"]]], joined.words.text, "word").groupby("item")["count"].sum()
    uses = words.groupby("item")["count"].transform("sum")
    words = words[alone.reindex(words["item"], fill_value=0).to_numpy() > (1 - _INSIDE_PHRASES) * uses]
    phrases = named(cells[~is_word[cells["item"]]], joined.words.text, "phrase")
    return tally._replace(cells=pd.concat([words, phrases] if "word" in kinds else [phrases], ignore_index=True))


def named(cells: pd.DataFrame, text: pa.Array, kind: str) -> pd.DataFrame:
    return cells.assign(item=text_column(text.take(cells["item"].to_numpy())), kind=kind)


def _tally(selection: Selection, groups: Groups) -> GroupCounts:
    cells, lengths = zip(*selection.map(_count_words, groups.codes), strict=True)
    by_group = pd.concat(lengths).groupby(level=0).agg(["sum", "size"])
    sizes, documents = by_group.reindex(range(-1, len(groups.labels)), fill_value=0).to_numpy().T
    return GroupCounts(added_up(cells), sizes[1:], documents[1:], int(documents[0]))


def _count_words(stream: Stream, codes: np.ndarray) -> tuple[pd.DataFrame, pd.Series]:
    counted = stream.items >= 0
    documents = np.repeat(stream.sentence_documents, np.diff(stream.sentence_bounds))[counted]
    lengths = np.bincount(documents, minlength=len(codes))
    present = lengths > 0
    return cells_of(documents, stream.items[counted], lengths, codes), pd.Series(lengths[present], codes[present])


def cells_of(documents: np.ndarray, items: np.ndarray, lengths: np.ndarray, codes: np.ndarray) -> pd.DataFrame:
    """From the document and the item of each occurrence. `lengths` and `codes` are by document."""
    shape = len(codes), items.max(initial=0) + 1
    counts = sparse.csr_array((np.ones(len(items), np.int64), (documents, items)), shape=shape).tocoo()
    cells = pd.DataFrame({"group": codes[counts.row], "item": counts.col, "count": counts.data, "documents": 1})
    cells = cells.assign(most=counts.data, squares=counts.data**2 / lengths[counts.row])
    return added_up([cells[cells["group"] >= 0]])


def added_up(cells: Iterable[pd.DataFrame]) -> pd.DataFrame:
    sums = pd.concat(cells).groupby(["group", "item"], as_index=False).agg(_SUMS)
    return sums.astype({"group": np.int64, "item": np.int64})

"""The units of a search on this machine, with their documents, the order of their words and a target's values."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import expand_ranges, is_among, offsets_of
from textmine.corpus.expressions import with_expressions
from textmine.corpus.grouping import Groups
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream, Units
from textmine.corpus.transactions import Rows, Transactions, item_sets

_FIGURES = 0.25  # a unit with this share of numbers among its tokens is a row of a table
_LONG_DOCUMENT = 8  # units
_REPEATS, _SAME_WORDING = (
    3,
    0.7,
)  # a line is a formula if so many units, and this share of those with its items, have it


class UnitWords(NamedTuple):
    """The items of each unit in the order of the text, with repeats."""

    offsets: np.ndarray
    items: np.ndarray
    positions: np.ndarray  # function words and commas count, but no other punctuation: "Exxon (XON)" is one name
    is_formula: np.ndarray  # by unit: whether it is a row of figures, or a line that longer documents repeat
    sizes: np.ndarray  # by item: the words that it stands for


class GatheredUnits(Transactions):
    """Transactions that were fetched from the shards. A target's values are the last items, from `first_value` on.

    With `joined`, the items of text are its expressions. `plain` is then the selection without them.
    """

    def __init__(self, source: Transactions, joined: bool, target: Groups | None = None) -> None:
        selection = source.selection
        self.is_text = selection is not None and not selection.corpus.annotation.verbatim
        self.plain = selection if joined and self.is_text else None
        if self.plain is not None:
            source = Transactions.of(selection := with_expressions(self.plain))
        self.first_value, self.has_target = len(source.items), target is not None
        if selection is None:
            words = Rows.concatenate(source.shards)
            positions, documents, is_tabular = words.items, np.arange(len(words)), np.zeros(len(words), bool)
        else:
            takes_place = ~np.isin(selection.vocabulary.pos, [TAG["PUNCT"], TAG["SYM"]])
            takes_place |= is_among(selection.vocabulary.form, ",;")
            takes_place &= ~is_among(selection.vocabulary.lower, selection.corpus.annotation.traits.clitics)
            rows, *columns = zip(*selection.map(_read_units, takes_place, target and target.codes >= 0), strict=True)
            words, (positions, documents, is_tabular) = Rows.concatenate(rows), map(np.concatenate, columns)
        self._words, self._positions, self._is_tabular, self.documents = words, positions, is_tabular, documents
        items = source.items
        self.sets = item_sets(words.items, Units(words.offsets[:-1], words.offsets[1:]), len(items))
        if target is not None:
            with_values = np.insert(self.sets.items, self.sets.offsets[1:], self.first_value + target.codes[documents])
            self.sets = Rows(self.sets.offsets + np.arange(len(words) + 1), with_values)
            names = [f"{target.key}={label}" for label in target.labels]
            items = pa.concat_arrays([items, pa.array(names, items.type)])
        super().__init__(items, [self.sets], source.workers)
        self.selection, self.shards = selection, [self.sets]

    @cached_property
    def document_sizes(self) -> np.ndarray:
        """In units."""
        return np.bincount(self.documents)

    @cached_property
    def words(self) -> UnitWords:
        # Equal short answers are each a witness, but equal lines inside longer documents are copies.
        codes, words, positions = (
            np.random.default_rng(0).integers(1 << 62, size=len(self.items)),
            self._words,
            self._positions,
        )
        in_long = np.flatnonzero(self.document_sizes[self.documents] >= _LONG_DOCUMENT)

        def repeats(offsets: np.ndarray, terms: np.ndarray) -> np.ndarray:
            """For each unit of a long document, how many have the same sum of terms."""
            _, kinds, counts = np.unique(
                np.diff(offsets_of(terms)[offsets])[in_long], return_inverse=True, return_counts=True
            )
            return counts[kinds]

        places = 1 + positions - positions[np.repeat(words.offsets[:-1], words.lengths)]
        same_items = repeats(self.sets.offsets, codes[self.sets.items])
        is_formula = self._is_tabular.copy()
        is_formula[in_long] |= repeats(words.offsets, codes[words.items] * places) >= np.maximum(
            _REPEATS, _SAME_WORDING * same_items
        )
        sizes = pc.count_substring(self.items, "_").to_numpy() + 1
        return UnitWords(words.offsets, words.items, positions, is_formula, sizes)


def _read_units(
    stream: Stream, takes_place: np.ndarray, has_value: np.ndarray | None
) -> tuple[Rows, np.ndarray, np.ndarray, np.ndarray]:
    starts, ends = stream.units.starts, stream.units.ends
    documents = stream.sentence_documents[stream.sentences_at(starts)]
    if has_value is not None:
        starts, ends, documents = (column[has_value[documents]] for column in (starts, ends, documents))
    at = np.flatnonzero(stream.items >= 0)
    firsts, lasts = np.searchsorted(at, starts), np.searchsorted(at, ends)
    at = at[expand_ranges(firsts, lasts - firsts)]
    positions = np.cumsum(stream.by_token(takes_place[stream.part.type_ids], False), dtype=np.int32)
    figures = np.flatnonzero(stream.pos == TAG["NUM"])
    n_figures = np.searchsorted(figures, ends) - np.searchsorted(figures, starts)
    is_tabular = n_figures >= np.maximum(2, _FIGURES * (positions[ends - 1] - positions[starts] + 1))
    return Rows(offsets_of(lasts - firsts), stream.items[at]), positions[at], documents, is_tabular

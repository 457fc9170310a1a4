"""The co-occurrence matrix, and the tables that can be read from it."""

from collections.abc import Iterable
from typing import Any, get_args

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from textmine.cooccurrence.cells import count_pairs, count_units, weigh_pairs
from textmine.cooccurrence.rows import cells_of_rows, keep_cells, rows_of_cells, with_values
from textmine.cooccurrence.thresholds import choose_words, listing_threshold
from textmine.corpus.arrays import places_in, text_column, text_lists
from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.errors import OptionError, option, suggest
from textmine.ingest.loading import as_corpus
from textmine.measures import association
from textmine.options.base import ComputeOptions, takes
from textmine.options.cooccurrence import CooccurrenceOptions, MatrixOptions, Measure
from textmine.runtime.progress import log, summarize
from textmine.search.examples import Passage, find_examples
from textmine.search.queries import Query

MEASURES = get_args(Measure)
_CELLS_AT_ONCE = 1_000_000


@takes(CooccurrenceOptions)
def count_cooccurrences(source: Any, options: CooccurrenceOptions) -> "Cooccurrences":
    """Count which words occur near which.

    >>> from textmine import Document
    >>> pairs = count_cooccurrences([Document("a b\\na b\\nb a", kind="tokens")], directed=True)
    >>> pairs.words, pairs.matrix.toarray().tolist()
    (['a', 'b'], [[0, 2], [1, 0]])
    """
    return Cooccurrences(as_corpus(source, options), options)


def as_cooccurrences(source: Any, options: MatrixOptions, most_words: int) -> "Cooccurrences":
    """What an analysis of a matrix was given, as a matrix. One that the options would change is counted again."""
    given = {name: getattr(options, name) for name in options.model_fields_set & MatrixOptions.model_fields.keys()}
    if not isinstance(source, Cooccurrences):
        unlimited = given.keys().isdisjoint(("max_words", "min_frequency", "min_count"))
        usual = most_words if unlimited else None
        return Cooccurrences(as_corpus(source, options), CooccurrenceOptions.parse(given), usual)
    changes = given.keys() - ComputeOptions.model_fields.keys()
    if all(given[name] == getattr(source.options, name) for name in changes):
        return source
    return Cooccurrences(source.corpus, CooccurrenceOptions.taken_from(source.options, **given))


class Cooccurrences:
    """A square sparse matrix with a row and a column for each of `words`. Make one with `count_cooccurrences`.

    `matrix` holds the cells, weighted and capped; `counts` holds the plain counts of the same pairs.
    `row_totals`, `column_totals` and `total` are what the measures use. `min_count` does not change them.
    """

    def __init__(
        self,
        corpus: Corpus,
        options: CooccurrenceOptions,
        most_words: int | None = None,
        chosen: np.ndarray | None = None,
    ) -> None:
        self.corpus, self.options = corpus, options
        self._selection = selection = Selection(corpus, options)
        self.workers = selection.compute.workers
        if chosen is None:
            chosen = choose_words(selection.item_counts, options, most_words)
        self._counted = chosen
        matrix = counts = count_pairs(selection, chosen, options)
        if options.weighting != "flat":
            matrix = weigh_pairs(selection, chosen, options)
        if options.cap:
            matrix = with_values(matrix, np.minimum(matrix.data, options.cap))
        if options.by_unit:
            total, rows = count_units(selection, chosen)
            columns = rows
            if total == 1:
                log.warning("There is only one %s, so all pairs count the same. Choose a smaller unit.", options.unit)
        else:
            rows = matrix.sum(axis=1)
            total, columns = rows.sum().item(), matrix.sum(axis=0) if options.directed else rows
        self._smoothing_base = columns
        left: Any = slice(None)
        if (options.min_count or 1) > 1:
            frequent, plain = counts.data >= options.min_count, matrix is counts
            counts = keep_cells(counts, frequent)
            left = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1))
            counts = counts[left][:, left]
            matrix = counts if plain else keep_cells(matrix, frequent)[left][:, left]

        self.matrix: sparse.csr_array = matrix
        self.counts: sparse.csr_array = counts
        self.total, self.row_totals, self.column_totals = total, rows[left], columns[left]
        self._left, self._chosen = left, chosen[left]
        self.frequencies = selection.item_counts[self._chosen]
        self.text = selection.words.text.take(self._chosen)  # the words, as an Arrow array
        self.words: list[str] = self.text.to_pylist()
        self.attrs: dict[str, Any] = {}
        self._listed = self.find(options.for_) if options.for_ else None
        candidates = counts.data[cells_of_rows(counts, self._listed)]
        self._least = options.min_count or listing_threshold(candidates)
        listing = {"min_count": self._least, "cells": matrix.nnz, "listed": int((candidates >= self._least).sum())}
        hint = f"No two words occur together. Try a larger window or unit, or a lower {option('min_count')}."
        summarize(self, hint=hint, **self.facts() | listing)

    def __len__(self) -> int:
        """The number of cells that are not zero."""
        return int(self.matrix.nnz)

    def __repr__(self) -> str:
        return f"<Co-occurrences of {len(self.words):,} words, in {len(self):,} cells>"

    def __getitem__(self, pair: tuple[str, str]) -> float:
        """The cell of a word and a context."""
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise OptionError("A cell takes two words, as in pairs['oil', 'price']. For one word, call associations.")
        return self.matrix[self.row_of(pair[0]), self.row_of(pair[1])].item()

    @property
    def tokens(self) -> int:
        """The occurrences of all words that pass the filters, with a row or without."""
        return int(self._selection.item_counts.sum())

    def frequencies_of(self, words: pa.Array) -> np.ndarray:
        """The occurrences of some words, spelled as in `words`, with a row or without."""
        rows = places_in(words, self._selection.words.text)
        return np.append(self._selection.item_counts, 0)[rows]

    def facts(self) -> dict[str, Any]:
        """How the matrix was counted, for the summary of a result that is built on it."""
        options = self.options
        return {
            "words": len(self.words),
            "unit": options.unit,
            "window": options.window or "none",
            "weighting": None if options.by_unit else options.weighting,
            "directed": options.directed or None,
            "cap": options.cap,
            "min_frequency": int(self.frequencies.min()) if self.words else options.min_frequency,
            "min_count": options.min_count,
            **self._selection.facts(),
        }

    @property
    def marginals(self) -> pd.DataFrame:
        """A row per word: its occurrences, and the totals of its row and column."""
        totals = {"frequency": self.frequencies, "row_total": self.row_totals, "column_total": self.column_totals}
        return pd.DataFrame({"word": text_column(self.text), **totals})

    def find(self, typed: Iterable[str]) -> np.ndarray:
        """The rows of some words as a user types them. Those that the matrix lacks are named in a warning."""
        found = {word: self._rows_of(word) for word in typed}
        for word in (word for word, rows in found.items() if not len(rows)):
            log.warning("%s", self._explain_absent(word))
        as_typed = [word for word, rows in found.items() if word.lower() in self.text.take(rows).to_pylist()]
        self._selection.warn_of_rare_readings(as_typed)
        return np.unique(np.concatenate([np.zeros(0, np.int64), *found.values()]))

    def including(self, typed: Iterable[str]) -> "Cooccurrences":
        """This matrix, or a new one that also has those of these words that were too rare for it."""
        absent = self._selection.find(word for word in typed if not len(self._rows_of(word)))
        rare = [row for rows in absent.values() for row in rows if self._selection.item_counts[row]]
        return Cooccurrences(self.corpus, self.options, chosen=np.union1d(self._counted, rare)) if rare else self

    def row_of(self, word: str) -> int:
        """The row of one word. An inflected or capitalised form finds its lemma."""
        rows = self._rows_of(word)
        if not len(rows):
            raise OptionError(self._explain_absent(word))
        return int(rows[self.frequencies[rows].argmax()])

    def _rows_of(self, word: str) -> np.ndarray:
        """The word as typed; if the matrix lacks that, what else the spelling stands for."""
        for any_reading in (False, True):
            rows = np.flatnonzero(np.isin(self._chosen, self._selection.find([word], any_reading=any_reading)[word]))
            if len(rows):
                break
        return rows

    def _explain_absent(self, word: str) -> str:
        rows = self._selection.find([word])[word]
        if not len(rows):
            return f"'{word}' is not a word of the corpus.{suggest(word.lower(), self.words)}"
        if not self._selection.item_counts[rows].any():
            cause = "pos, stopwords or where leaves out all its occurrences"
        elif np.isin(rows, self._counted).any():
            cause = f"none of its pairs reaches {option('min_count')}"
        else:
            frequency = self._selection.item_counts[rows].max()
            cause = (
                f"its frequency is only {frequency:,}. Raise {option('max_words')}, or lower {option('min_frequency')}"
            )
        return f"'{word}' is in the corpus, but was left out of the matrix: {cause}."

    def association(self, measure: Measure, *, smoothing: float | None = None) -> sparse.csr_array:
        """The matrix with a measure in place of each count. Pairs that never occur stay empty."""
        smoothing = CooccurrenceOptions.parse({"smoothing": smoothing or self.options.smoothing}).smoothing
        scores = self.matrix.astype(self.matrix.dtype if measure == "count" else np.float64)
        rows = rows_of_cells(scores)
        for start in range(0, scores.nnz + 1, _CELLS_AT_ONCE):  # at least once, so that the measure is checked
            cells = slice(start, start + _CELLS_AT_ONCE)
            scores.data[cells] = self._measure(measure, cells, rows[cells], smoothing)
        scores.eliminate_zeros()
        return scores

    def _measure(self, measure: str, cells: np.ndarray | slice, rows: np.ndarray, smoothing: float) -> np.ndarray:
        if measure not in MEASURES:
            raise OptionError(f"There is no measure '{measure}'. Choose among {', '.join(MEASURES)}.")
        if measure == "count":
            return self.matrix.data[cells]
        totals = self.column_totals.astype(float)
        if measure == "ppmi":
            totals = association.smoothed(self._smoothing_base.astype(float), smoothing)[self._left]
        table = self.matrix.data[cells].astype(float), self.row_totals.astype(float)[rows]
        contexts = totals[self.matrix.indices[cells]]
        if measure in association.INDEXES:
            return association.INDEXES[measure](*table, contexts)
        information = association.pmi(*table, contexts, self.total)
        return information if measure == "pmi" else np.maximum(information, 0)

    def to_frame(self) -> pd.DataFrame:
        """A row per pair, with every measure, best first. The summary gives the lowest count that is listed."""
        examples = self.options.examples if self.options.for_ else None
        frame = self._table(self._listed, self._least, self.options.measure, examples)
        frame.attrs = dict(self.attrs)
        return frame

    def associations(
        self, word: str, *, measure: Measure = "cosine", min_count: int = 1, examples: int = 2
    ) -> pd.DataFrame:
        """One word's contexts, strongest first, each with some sentences in which the pair occurs."""
        return self._table(np.array([self.row_of(word)]), min_count, measure, examples)

    def sentences(self, word: str, context: str) -> pd.DataFrame:
        """Every sentence in which the pair occurs: document, sentence, text."""
        [passages] = self._passages(np.array([self.row_of(word)]), np.array([self.row_of(context)]), None)
        frame = pd.DataFrame(passages, columns=Passage._fields).drop(columns="marks")
        return frame.astype({"document": "str", "sentence": "int64", "text": "str"})

    def _passages(self, rows: np.ndarray, contexts: np.ndarray, limit: int | None) -> list[list[Passage]]:
        options = self.options
        gap = None if options.by_unit else options.window - 1
        pairs = zip(self.text.take(rows).to_pylist(), self.text.take(contexts).to_pylist(), strict=True)
        # A unit is a set of words, so there none meets itself.
        entries = [() if options.by_unit and pair[0] == pair[1] else pair for pair in pairs]
        queries = [Query(pair, gap, either_order=not options.directed, items_only=True) for pair in entries]
        return find_examples(self._selection, queries, limit)

    def _table(self, listed: np.ndarray | None, least: int, measure: str, examples: int | None) -> pd.DataFrame:
        candidates = cells_of_rows(self.counts, listed)
        cells = np.flatnonzero(self.counts.data[candidates] >= least)
        cells = cells if isinstance(candidates, slice) else candidates[cells]
        rows = np.searchsorted(self.matrix.indptr, cells, "right") - 1
        # Cells are stored in the order of their words, and a stable sort keeps that among ties.
        order = np.lexsort((-self.counts.data[cells], -self._measure(measure, cells, rows, self.options.smoothing)))
        cells, rows = cells[order], rows[order]
        contexts = self.matrix.indices[cells]
        columns = {"word": text_column(self.text.take(rows)), "context": text_column(self.text.take(contexts))}
        columns |= {name: self._measure(name, cells, rows, self.options.smoothing) for name in MEASURES}
        if self.matrix is not self.counts:
            columns["occurrences"] = self.counts.data[cells]
        frame = pd.DataFrame(columns, copy=False)
        if examples:
            found = self._passages(rows, contexts, examples)
            texts = pa.array([passage.text for each in found for passage in each], pa.string())
            frame["sentences"] = text_lists(texts, np.array([*map(len, found)], np.int64))
        return frame

"""A finished analysis, kept ready for the page's questions."""

from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.errors import InputError
from textmine.languages.folding import Folding
from textmine.options.base import Options
from textmine.options.catalog import ANALYSES
from textmine.report.examples import examples_of
from textmine.report.sections import Section
from textmine.report.tables import words_by_row
from textmine.report.template import as_json
from textmine.review.ranking import Ranking, best_first
from textmine.runtime.progress import track

MOST_ROWS = 400_000  # a browser cannot scroll through a longer table
_RANKED_AHEAD = 2000  # rows whose order is sent after a decision
_WORD_ROWS = 10


class Result:
    def __init__(self, command: str, options: Options, corpus: Corpus) -> None:
        analysis = ANALYSES[command]
        self._corpus = corpus
        self._ranking: Ranking | None = None
        if analysis.layout.ranks:
            module, _, function = analysis.layout.ranks.rpartition(".")
            self._ranking = getattr(import_module(f"textmine.{module}"), function)(corpus, options)
            self._shown = np.flatnonzero(self._ranking.shown)[:MOST_ROWS]
            result = self._ranking.rows[self._ranking.shown].reset_index(drop=True)
        else:
            result = analysis.function(corpus, **{name: getattr(options, name) for name in options.model_fields_set})
        self._section = section = Section(command, command, result, options)
        self._title, (frame, layout) = next(iter(section.tables.items()))
        tables = [self._table(title) for title in track(section.tables, "Laying out the result")]
        self.json = as_json(section.data(tables, corpus)).encode(errors="replace")
        self._folding = Folding(corpus.annotation.traits)
        words = words_by_row(frame.head(MOST_ROWS), layout) if layout.word_option else pd.Series([], dtype="str")
        self._rows_by_word = pd.Series(words.index, self._folding.texts(words.str.replace("_", " "))).sort_index(
            kind="stable"
        )
        if len(frame):
            self.examples(self._title, 0)  # the first search of a corpus builds what all later ones use

    def _table(self, title: str) -> dict[str, Any]:
        cut = f"This page has the first {MOST_ROWS:,} rows. With -o, the command above writes them all."
        return self._section.table_data(title, slice(MOST_ROWS), self._corpus) | {"cut": cut}

    @property
    def learns(self) -> bool:
        return self._ranking is not None

    def examples(self, title: str, row: int) -> dict[str, Any]:
        frame, layout = self._section.tables.get(title, (pd.DataFrame(), self._section.layout))
        if not 0 <= row < len(frame):
            raise InputError(f"This result has no row {row} in a table '{title}'.")
        found = examples_of(layout, frame.iloc[[row]], self._section.options, self._corpus)
        if found is None:
            return {"groups": [], "sentences": []}
        return {"groups": [found["groups"][number] for number in found["rows"][0]], "sentences": found["sentences"]}

    def rows_with(self, word: str) -> dict[str, Any]:
        """The best rows that name a word, in any of its spellings."""
        key = self._folding.text(word.replace("_", " "))
        rows = self._rows_by_word.loc[key:key].unique()[:_WORD_ROWS]
        return self._section.table_data(self._title, rows, self._corpus)

    def order(self, decisions: pd.DataFrame) -> dict[str, list[int]]:
        """The decided rows, and the undecided ones that are now most worth reading."""
        if self._ranking is None or not (verdicts := self._ranking.verdicts(decisions)).any():
            return {"decided": [], "best": []}
        best, is_open = best_first(self._ranking.worth(verdicts)[self._shown]), verdicts[self._shown] == 0
        return {"decided": np.flatnonzero(~is_open).tolist(), "best": best[is_open[best]][:_RANKED_AHEAD].tolist()}

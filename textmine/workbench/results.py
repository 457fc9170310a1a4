"""A finished analysis, kept ready for the page's questions."""

from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.errors import InputError
from textmine.languages.folding import Folding
from textmine.options.base import Options, keywords
from textmine.options.catalog import ANALYSES
from textmine.report.examples import examples_of
from textmine.report.sections import Section
from textmine.report.tables import table_data, words_by_row
from textmine.report.template import as_json
from textmine.review.decisions import DECISION_COLUMNS
from textmine.review.ranking import Ranking, best_first
from textmine.runtime.progress import summarize, track

MOST_ROWS = 400_000  # a browser cannot scroll through a longer table
_RANKED_AHEAD = 2000  # rows whose order is sent after a decision
_WORD_ROWS = 10
_OWN_CUT = {"for_", "min_score", "relations"}  # with these the user says which rows to list, and nothing is learned


class Result:
    """The rows that the command gives. Those of a list that learns go on beyond the command's usual cut."""

    def __init__(self, command: str, options: Options, corpus: Corpus) -> None:
        analysis, self._corpus, self._listed = ANALYSES[command], corpus, None
        self._ranking: Ranking | None = None
        if analysis.layout.ranks and not options.model_fields_set & _OWN_CUT:
            result = self._ranked_rows(analysis.layout.ranks, options)
        else:
            result = analysis.function(corpus, **keywords(options))
        self._section = section = Section(command, command, result, options)
        self._title, (self._frame, layout) = next(iter(section.tables.items()))
        tables = [self._table(title) for title in track(section.tables, "Laying out the result")]
        self.json = as_json(section.data(tables, corpus)).encode(errors="replace")
        self._folding = Folding(corpus.annotation.traits)
        self._rows_by_word = self._index(self._frame.head(MOST_ROWS if layout.word_option else 0))
        if len(self._frame):
            for row in (0, len(self._frame) - 1):  # the first searches of a corpus build what all later ones use
                self.examples(self._title, row)

    def _ranked_rows(self, function: str, options: Options) -> pd.DataFrame:
        self._listed = listed = resolve_name(f"textmine.{function}")(self._corpus, options)
        self._ranking = ranking = listed if isinstance(listed, Ranking) else listed.ranking
        self._rows = np.argsort(~ranking.shown, kind="stable")
        ranking.verdicts(pd.DataFrame(columns=DECISION_COLUMNS, dtype="str"))  # makes its keys, which is slow
        facts = listed.facts() if hasattr(listed, "facts") else {}
        return summarize(ranking.rows.take(self._rows).reset_index(drop=True), **facts)

    def _table(self, title: str) -> dict[str, Any]:
        table = self._section.table_data(title, slice(MOST_ROWS), self._corpus)
        listed = table["total"] if self._ranking is None else int(self._ranking.shown.sum())
        if listed > MOST_ROWS:
            table["cut"] = f"This page has the first {MOST_ROWS:,} of {listed:,} rows. The command gives them all."
        elif listed < table["shown"]:
            table["cut"] = f"The command stops after {listed:,} rows. Here the less likely ones follow."
        return table | {"listed": listed}

    def _index(self, frame: pd.DataFrame) -> pd.Series:
        """Rows by their names, folded, and by the words within joined ones."""
        names = words_by_row(frame, self._section.layout)
        words = pd.concat([names.str.replace("_", " "), names[names.str.contains("_")].str.split("_").explode()])
        codes, distinct = pd.factorize(words)
        return pd.Series(words.index, pd.Index(self._folding.texts(distinct), "str")[codes]).sort_index()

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
        if lookup := getattr(self._listed, "lookup", None):
            rows = lookup(word, top=_WORD_ROWS)
        else:
            key = self._folding.text(word.replace("_", " "))
            rows = self._frame.iloc[np.unique(self._rows_by_word.loc[key:key])[:_WORD_ROWS]]
        return table_data(rows, self._section.layout, self._corpus.annotation.language)

    def order(self, decisions: pd.DataFrame) -> dict[str, list[int]]:
        """The decided rows, and the undecided ones that are now most worth reading."""
        if self._ranking is None or not (verdicts := self._ranking.verdicts(decisions)).any():
            return {"decided": [], "best": []}
        rows = self._rows[:MOST_ROWS]
        best, is_open = best_first(self._ranking.worth(verdicts)[rows]), verdicts[rows] == 0
        return {"decided": np.flatnonzero(~is_open).tolist(), "best": best[is_open[best]][:_RANKED_AHEAD].tolist()}

"""One analysis's part of a page, as plain data that a job can store and the page can read."""

import threading
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.options.base import ComputeOptions, Options, public_name
from textmine.options.catalog import ANALYSES
from textmine.options.layouts import Layout
from textmine.report.examples import examples_of, kept_examples
from textmine.report.forms import word_families
from textmine.report.meanings import meaning_of
from textmine.report.tables import facts_of, table_data, words_by_row

MAX_ROWS = 5000  # the best of one table
_PAGE_ROWS = 30_000  # shared among all sections, which keeps the page quick to open and fit to send
_FEWEST_ROWS = 20
_PER_WORD = 3  # further rows that a word is sure of, however far down they are
_FURTHER_ROWS = 4  # of those, at most so many for each of the best rows
_FORMAT = 2  # of a prepared section; a job prepares one of another format again
_UNSAID = (*ComputeOptions.model_fields, "write_back", "written_back")
_drawing = threading.Lock()  # matplotlib's settings are shared by all threads


@dataclass(frozen=True)
class Section:
    title: str
    command: str
    result: Any  # a DataFrame, or an object with `to_frame()` and `attrs`
    options: Options

    @property
    def layout(self) -> Layout:
        return ANALYSES[self.command].layout

    @cached_property
    def tables(self) -> dict[str, tuple[pd.DataFrame, Layout]]:
        """By title. The first is the table that a CSV output gets."""
        if not hasattr(self.result, "tables"):
            frame = self.result if isinstance(self.result, pd.DataFrame) else self.result.to_frame()
            return {"table": (frame, self.layout)}
        frames = self.result.tables().items()
        return {title: (_explained(frame), self.layout.tables.get(title, self.layout)) for title, frame in frames}

    def table_data(self, title: str, rows: Any, corpus: Corpus) -> dict[str, Any]:
        """The rows at these positions of a table."""
        frame, layout = self.tables[title]
        measure = getattr(self.options, "measure", None) or ""
        data = table_data(frame.iloc[rows], layout, corpus.annotation.language, measure)
        return data | {"title": title, "total": len(frame)}

    def data(self, tables: list[dict[str, Any]], corpus: Corpus) -> dict[str, Any]:
        """All that a page needs to show these tables."""
        summary, options = self.result.attrs.get("summary", {}), self.options
        chosen = {public_name(name): value for name, value in options if name in options.model_fields_set - {*summary}}
        return {
            "title": self.title,
            "labels": "",
            "command": self.command,
            "explanation": self.layout.explanation,
            "facts": facts_of({name: value for name, value in (summary | chosen).items() if name not in _UNSAID}),
            "tables": tables,
            "graph": self.layout.graph,
            "pictures": self._pictures(),
            "forms": word_families(corpus, tables),
        }

    def _pictures(self) -> list[tuple[str, str]]:
        if not self.layout.pictures:
            return []
        with _drawing:
            return list(resolve_name(f"textmine.plots.{self.layout.pictures}")(self.result).items())


def _explained(frame: pd.DataFrame) -> pd.DataFrame:
    """A table that names a measure in each row says what each one means."""
    return frame.assign(meaning=frame["measure"].map(meaning_of)) if "measure" in frame else frame


def rows_per_section(sections: int) -> int:
    return min(MAX_ROWS, max(_FEWEST_ROWS, _PAGE_ROWS // max(1, sections)))


def prepare(section: Section, corpus: Corpus, rows: int = MAX_ROWS) -> dict[str, Any]:
    """A section for the report: the best `rows` of each table and each word's best few, with their sentences."""
    tables = []
    for title, (frame, layout) in section.tables.items():
        ranks = _ranks(frame, layout)
        needs, covered_at = _needs(frame, layout, ranks)
        kept = np.flatnonzero(needs < rows)
        examples = examples_of(layout, frame.iloc[kept], section.options, corpus, is_brief=ranks[kept] >= MAX_ROWS)
        cut = {"needs": needs[kept].tolist(), "covered_at": covered_at, "examples": examples}
        tables.append(section.table_data(title, kept, corpus) | cut)
    return section.data(tables, corpus) | {"row_limit": rows, "format": _FORMAT}


def _ranks(frame: pd.DataFrame, layout: Layout) -> np.ndarray:
    """The order in which rows get on the page: as listed, or the best of each kind by turns, so that none is lost."""
    if layout.shared_by not in frame:
        return np.arange(len(frame))
    return np.argsort(np.argsort(frame.groupby(layout.shared_by).cumcount().to_numpy(), kind="stable"))


def _needs(frame: pd.DataFrame, layout: Layout, ranks: np.ndarray) -> tuple[np.ndarray, int]:
    """A row is on the page if the limit of rows is above its need. Also the need of the last that a word is sure of."""
    if not layout.ranked:
        return ranks, 0
    words = words_by_row(frame, layout)
    places = words.groupby(words.array, sort=False).cumcount()
    further = places[places < _PER_WORD].sort_values(kind="stable").index.unique().to_numpy()
    needs = ranks.copy()
    needs[further] = np.minimum(ranks[further], np.arange(len(further)) // _FURTHER_ROWS)
    return needs, int(needs[further].max(initial=0))


def shortened(prepared: dict[str, Any], rows: int) -> dict[str, Any]:
    """The tables that `prepare` would have given for fewer rows."""
    return prepared | {"tables": [_shortened(table, rows) for table in prepared["tables"]], "row_limit": rows}


def _shortened(table: dict[str, Any], rows: int) -> dict[str, Any]:
    kept = [place for place, need in enumerate(table["needs"]) if need < rows]

    def cut(values: Any) -> Any:
        return [values[place] for place in kept] if isinstance(values, list) else values

    return table | {
        "shown": len(kept),
        "columns": [column | {"values": cut(column["values"])} for column in table["columns"]],
        "keys": table["keys"] and {name: cut(values) for name, values in table["keys"].items()},
        "needs": cut(table["needs"]),
        "examples": kept_examples(table["examples"], kept),
    }


def has_rows_for(prepared: dict[str, Any], rows: int) -> bool:
    """Whether `shortened` can give what `prepare` would."""
    limit = prepared["row_limit"]
    is_enough = limit >= rows or all(table["total"] <= limit for table in prepared["tables"])
    return is_enough and prepared.get("format") == _FORMAT

"""Writing a glossary: anew from concepts, or as the original with new cells and rows."""

import codecs
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa

from textmine.formats.source import Source
from textmine.formats.tables.cells import guarded, join_items, quoted
from textmine.formats.tables.grid import delimited_rows, find_delimiter, usual_delimiter
from textmine.formats.terminologies.concepts import Concept, Label, primary_language
from textmine.formats.terminologies.glossary import HEADER_KEYS, Column, Glossary, first_separator, open_glossary

_HEADERS = {"preferred": "term", "synonym": "synonyms", "variant": "variants", "abbreviation": "abbreviations"} | {
    "hidden": "hidden labels",
    "broader": "broader",
    "related": "related",
}
_JOINERS = {"|": " | ", ";": "; ", "\n": "\n", ",": ", ", "": "; "}
_LISTS = tuple(header for role, header in _HEADERS.items() if role != "preferred")


def glossary_frame(concepts: list[Concept], language: str) -> pd.DataFrame:
    """A row for each concept, with a column for each kind of label and field in each language."""
    names = {concept.id: concept.name(language) for concept in concepts}
    rows = []
    for concept in concepts:
        lists = defaultdict(list)
        for tag, labels in concept.by_language(language).items():
            for label in labels:
                lists[f"{_HEADERS[label.kind]} ({tag})"].append(label.text)
                if label.note:
                    lists[f"term notes ({tag})"].append(f"{label.text}: {label.note}")
        for role in ("broader", "related"):
            for target in getattr(concept, role):
                lists[role].append(names.get(target, target))
        for field in concept.fields:
            lists[f"{field.name} ({field.language})" if field.language else field.name].append(field.text)
        rows.append({name: _cell(items, name.partition(" (")[0] in _LISTS) for name, items in lists.items()})
        rows[-1]["id"] = concept.id
    columns = dict.fromkeys(["id", f"term ({language})", *(name for row in rows for name in row)])
    return pd.DataFrame(rows, columns=list(columns), dtype="str").fillna("")


def _cell(items: list[str], is_read_as_list: bool) -> str:
    """A bar after a lone entry, such as 'Korea, South', keeps it from being read as several."""
    if len(items) > 1:
        return join_items(items)
    return f"{join_items(items)} |" if is_read_as_list and first_separator(items[0]) else items[0]


def extended_glossary(
    path: Path, additions: list[Concept], by_id: dict[str, Concept], language: str, suffix: str
) -> bytes:
    """The original with new entries in its own columns, or in new columns at the right where it has none."""
    glossary = open_glossary(path)
    editor = _Editor(glossary, by_id, language)
    last_row, last_column = editor.last_row, len(glossary.columns)
    edits = editor.edits(additions)
    source = Source.of(path)
    if suffix == ".xlsx":
        from textmine.formats.tables.workbook_editing import edited_workbook

        return edited_workbook(source, glossary.sheet, edits, last_row, last_column)
    return _edited_text(source, usual_delimiter(path), edits)


class _Editor:
    def __init__(self, glossary: Glossary, by_id: dict[str, Concept], language: str) -> None:
        self.glossary, self.by_id, self.language = glossary, by_id, language
        self.cells = {(number, place): cell for number, row in glossary.rows for place, cell in enumerate(row)}
        self.changed: dict[tuple[int, int], str] = {}
        self.last_row = max([glossary.header_row, *(number for number, _ in glossary.rows)])
        self.separators = {column.place: glossary.separator(column) for column in glossary.columns}
        ids = glossary.ids()
        self.row_of: dict[str, int] = {}
        for concept_id, (number, cells) in zip(ids, glossary.rows, strict=True):
            if Label("", glossary.language(cells)).is_in(language):
                self.row_of.setdefault(concept_id, number)
        is_grouped = len(set(ids)) < len(ids) or bool(glossary.having("concept") and glossary.having("preferred"))
        self.has_row_per_term = not glossary.header_row or (is_grouped and not glossary.having("synonym"))

    def edits(self, additions: list[Concept]) -> dict[tuple[int, int], str]:
        """The new text of each cell that changes, by row number and column place."""
        for concept in additions:
            for label in concept.labels:
                if concept.id not in self.row_of or self.has_row_per_term:
                    self._add_row(concept.id, label)
                else:
                    self._add_entry(self.row_of[concept.id], label.text, label.kind, "synonym")
            if concept.id in self.row_of and self.glossary.header_row:
                for role in ("broader", "related"):
                    for target in getattr(concept, role):
                        self._add_link(concept.id, role, target)
        return self.changed

    def _add_link(self, concept_id: str, role: str, target: str) -> None:
        if role == "broader" and self.glossary.having("narrower") and not self.glossary.having("broader"):
            concept_id, role, target = target, "narrower", concept_id
        if concept_id in self.row_of:
            self._add_entry(self.row_of[concept_id], self.by_id[target].name(self.language), role)

    def _add_row(self, concept_id: str, label: Label) -> None:
        self.last_row += 1
        first = self.row_of.setdefault(concept_id, self.last_row)
        model_row = next(iter(self.row_of.values()))  # shows how the file spells the language
        for column in self.glossary.having("id", "concept", "language"):
            new = {"id": concept_id, "concept": label.text, "language": self.cells.get((model_row, column.place), "")}
            self._set(self.last_row, column.place, self.cells.get((first, column.place)) or new[column.role])
        if self.glossary.having("preferred") or first != self.last_row:
            self._set(self.last_row, self._column(("preferred", "variant")).place, label.text)

    def _add_entry(self, row: int, text: str, *roles: str) -> None:
        mark = first_separator(text)
        place = self._column(roles, mark).place
        separator = self.separators[place] = self.separators.get(place) or ("|" if mark else "")
        if present := self.cells.get((row, place)):
            entry = join_items([text]) if separator == "|" else text
            self._set(row, place, present.removesuffix(" |") + _JOINERS[separator] + entry)
            self.separators[place] = separator or ";"
        else:
            self._set(row, place, _cell([text], separator == "|"))

    def _keeps_whole(self, column: Column, mark: str) -> bool:
        """Whether an entry with this mark in it, and the entries that are there, would be read as they are meant."""
        separator = self.separators.get(column.place, "")
        return not mark or separator in ("", "|") or (mark == "," and separator != ",")

    def _set(self, row: int, place: int, text: str) -> None:
        self.cells[row, place] = self.changed[row, place] = text

    def _column(self, roles: tuple[str, ...], mark: str = "") -> Column:
        """The first fit column in the corpus's language with one of these roles, or else a new one with the last."""
        wanted = ("", primary_language(self.language))
        for role in roles:
            for column in self.glossary.having(role):
                if primary_language(column.language) in wanted and self._keeps_whole(column, mark):
                    return column
        is_tagged = all(each.language for each in self.glossary.having("preferred", "concept"))
        name = _HEADERS.get(roles[-1], roles[-1])
        if alike := sum(primary_language(each.language) in wanted for each in self.glossary.having(roles[-1])):
            name = f"{name} {alike + 1}"
        name = name.capitalize() if "".join(self.glossary.header)[:1].isupper() else name
        column = Column(len(self.glossary.columns), roles[-1], name, "")
        self.glossary.columns.append(column)
        self._set(self.glossary.header_row, column.place, f"{name} ({self.language})" if is_tagged else name)
        return column


def _texts(cells: Iterable[str]) -> pa.Array:
    return pa.array(cells, pa.large_string())


def _edited_text(source: Source, usual: str, edits: dict[tuple[int, int], str]) -> bytes:
    delimiter = find_delimiter(source, usual, HEADER_KEYS)
    rows = {number: dict(enumerate(cells)) for number, cells in delimited_rows(source, usual, HEADER_KEYS)}
    # Only new text is guarded against spreadsheets: the owner's cells, such as -5, stay as they are.
    for (number, place), text in zip(edits, guarded(_texts(edits.values())).to_pylist(), strict=True):
        rows.setdefault(number, {})[place] = text
    width = 1 + max(place for cells in rows.values() for place in cells)
    columns = (_texts(rows[number].get(place, "") for number in sorted(rows)) for place in range(width))
    written = [quoted(column, delimiter).to_pylist() for column in columns]
    text = "".join(f"{delimiter.join(cells)}\n" for cells in zip(*written, strict=True))
    # Excel takes a CSV file for UTF-8 only if it starts with the mark.
    marks = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return text.encode("utf-8-sig" if next(source.chunks()).startswith(marks) else "utf-8")

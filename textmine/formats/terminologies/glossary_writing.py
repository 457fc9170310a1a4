"""Writing a glossary: anew from concepts, or as the original with new cells and rows."""

from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd

from textmine.formats.tables.cells import join_items
from textmine.formats.tables.editing import Edits, edited_table, fixed_cells
from textmine.formats.terminologies.concepts import Concept, Label
from textmine.formats.terminologies.glossary import Glossary, first_separator, open_glossary
from textmine.formats.terminologies.glossary_columns import HEADER_KEYS, GlossaryColumn
from textmine.formats.terminologies.language_tags import primary_language, well_formed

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
    uses = Counter(map(str.casefold, names.values()))
    names = {key: name for key, name in names.items() if uses[name.casefold()] == 1}  # homonyms are linked by id
    rows = []
    for concept in concepts:
        lists = defaultdict(list)
        for spoken, labels in concept.by_language(language).items():
            tag = well_formed(spoken)
            for label in labels:
                lists[f"{_HEADERS[label.kind]} ({tag})"].append(label.text)
                for note in label.notes:
                    lists[f"term notes ({tag})"].append(f"{label.text}: {note}")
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


def extended_glossary(path: Path, additions: list[Concept], by_id: dict[str, Concept], language: str) -> bytes:
    """The original with new entries in its own columns, or in new columns at the right where it has none."""
    glossary, _ = open_glossary(path)
    editor = _Editor(glossary, by_id, language, fixed_cells(path, glossary.sheet))
    return edited_table(path, {glossary.sheet: editor.edits(additions)}, HEADER_KEYS)


class _Editor:
    def __init__(
        self, glossary: Glossary, by_id: dict[str, Concept], language: str, fixed: set[tuple[int, int]]
    ) -> None:
        self.glossary, self.by_id, self.language, self.fixed = glossary, by_id, language, fixed
        self.cells = {(number, place): cell for number, row in glossary.rows for place, cell in enumerate(row)}
        self.changed = Edits(
            max([glossary.header_row, *(number for number, _ in glossary.rows)]), len(glossary.columns)
        )
        self.last_row = max(self.changed.last_row, glossary.totals_row)
        self.separators = {column.place: glossary.separator(column) for column in glossary.columns}
        ids = glossary.ids()
        self.row_of: dict[str, int] = {}
        for concept_id, (number, cells) in zip(ids, glossary.rows, strict=True):
            if Label("", glossary.language(cells)).is_in(language):
                self.row_of.setdefault(concept_id, number)
        is_grouped = len(set(ids)) < len(ids) or bool(glossary.having("concept") and glossary.having("preferred"))
        self.has_row_per_term = not glossary.header_row or (is_grouped and not glossary.having("synonym"))

    def edits(self, additions: list[Concept]) -> Edits:
        for concept in additions:
            for label in concept.labels:
                if concept.id not in self.row_of or (self.has_row_per_term and label.kind != "hidden"):
                    self._add_row(concept.id, label)
                else:
                    fallback = "hidden" if label.kind == "hidden" else "synonym"
                    self._add_entry(self.row_of[concept.id], label.text, label.kind, fallback)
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
        while any(
            (self.last_row, column.place) in self.fixed for column in self.glossary.having("preferred", "concept")
        ):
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
        place = self._column(roles, mark, row).place
        separator = self.separators[place] = self.separators.get(place) or ("|" if mark else "")
        if present := self.cells.get((row, place)):
            entry = join_items([text]) if separator == "|" else text
            self._set(row, place, present.removesuffix(" |") + _JOINERS[separator] + entry)
            self.separators[place] = separator or ";"
        else:
            self._set(row, place, _cell([text], separator == "|"))

    def _keeps_whole(self, column: GlossaryColumn, mark: str) -> bool:
        """Whether an entry with this mark in it, and the entries that are there, would be read as they are meant."""
        separator = self.separators.get(column.place, "")
        return not mark or separator in ("", "|") or (mark == "," and separator != ",")

    def _set(self, row: int, place: int, text: str) -> None:
        if (row, place) not in self.fixed:  # in a new row, a formula may be waiting to give the id
            self.cells[row, place] = self.changed.cells[row, place] = text

    def _column(self, roles: tuple[str, ...], mark: str = "", row: int = 0) -> GlossaryColumn:
        """The first fit column in the corpus's language with one of these roles, or else a new one with the last."""
        wanted = ("", primary_language(self.language))
        for role in roles:
            for column in self.glossary.having(role):
                is_free = (row, column.place) not in self.fixed
                if primary_language(column.language) in wanted and is_free and self._keeps_whole(column, mark):
                    return column
        is_tagged = all(each.language for each in self.glossary.having("preferred", "concept"))
        name = _HEADERS.get(roles[-1], roles[-1])
        if alike := sum(primary_language(each.language) in wanted for each in self.glossary.having(roles[-1])):
            name = f"{name} {alike + 1}"
        name = name.capitalize() if "".join(self.glossary.header)[:1].isupper() else name
        # A formula whose value is empty fills a column too.
        place = 1 + max(self.glossary.columns[-1].place, max((place for _, place in self.fixed), default=0))
        column = GlossaryColumn(place, roles[-1], name, "")
        self.glossary.columns.append(column)
        self._set(self.glossary.header_row, column.place, f"{name} ({self.language})" if is_tagged else name)
        return column

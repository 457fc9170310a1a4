"""Glossaries in CSV, TSV and xlsx: a row for each concept, or a row for each term with the concept's id or name."""

import re
from collections import defaultdict
from dataclasses import dataclass
from math import isclose
from pathlib import Path
from typing import NamedTuple, cast, get_args

from textmine.errors import first_few
from textmine.formats.omissions import Omission, warn_of
from textmine.formats.source import Source
from textmine.formats.tables.cells import ITEM_SEPARATOR, split_items
from textmine.formats.tables.grid import grids_and_hidden, sort_out
from textmine.formats.tables.headers import Row, column_key, header_position, split_header
from textmine.formats.terminologies.concepts import (
    Concept,
    Field,
    Label,
    LabelKind,
    kind_of_statuses,
    make_id,
    merged,
    universal_tag,
)
from textmine.formats.terminologies.glossary_columns import HEADER_KEYS, GlossaryColumn, describe_columns
from textmine.formats.terminologies.language_tags import language_tag, primary_language
from textmine.languages import language_of
from textmine.languages.folding import Fold, Folding
from textmine.runtime.progress import log

_TOTAL = re.compile(
    r"(grand |sub)?totals?|sum|count|summe|gesamt(ergebnis)?|ergebnis|somme|totaal|totale", re.IGNORECASE
)
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_NO_TERMS = "no column is named term, concept or after a language. Rename one."
_LINKS = ("broader", "narrower", "related")
_SEPARATORS = {"|": r"\s*\|\s*", ";": r"\s*;\s*", "\n": r"\s*\n\s*", ",": r"\s*(?:(?<!\d),|,(?!\d))\s*"}


def first_separator(text: str) -> str:
    """The mark at which text would be cut into entries. A comma does only where no other mark is used."""
    return next((mark for mark, pattern in _SEPARATORS.items() if re.search(pattern, text)), "")


@dataclass
class Glossary:
    sheet: str
    titles: list[Row]
    header_row: int  # 0 for a bare list of terms
    header: list[str]
    rows: list[Row]
    columns: list[GlossaryColumn]
    totals_row: int = 0

    def having(self, *roles: str) -> list[GlossaryColumn]:
        return [column for column in self.columns if column.role in roles]

    def cell(self, cells: list[str], role: str) -> str:
        return next((cells[column.place] for column in self.having(role)), "")

    def language(self, cells: list[str]) -> str:
        return language_tag(spoken := self.cell(cells, "language")) or spoken

    def separator(self, column: GlossaryColumn) -> str:
        """What stands between the entries of a cell, or nothing if no cell has several."""
        return first_separator(" ".join(cells[column.place] for _, cells in self.rows if column.place < len(cells)))

    def ids(self) -> list[str]:
        """Each row's concept: by its id, else by its name, else a concept of its own."""
        ids, seen = [], set()
        terms = self.having("preferred")
        for number, cells in self.rows:
            name = self.cell(cells, "concept")
            own = make_id(name or next(filter(None, (cells[column.place] for column in terms)), ""))
            if not name and own in seen:  # the same term in another sense
                own = f"{own}-{number}"
            seen.add(own)
            ids.append(self.cell(cells, "id") or own)
        return ids


def open_glossary(path: Path) -> tuple[Glossary, list[Omission]]:
    """The one sheet that holds terms, and the sheets that are left out."""
    source = Source.of(path)

    def interpret(sheet: str, rows: list[Row]) -> Glossary:
        glossary = _glossary(source, sheet, rows)
        if not glossary.having("preferred", "concept"):
            raise source.error(f"{_NO_TERMS} The columns are: {', '.join(glossary.header)}.")
        return glossary

    found, omissions = sort_out(source, grids_and_hidden(path, HEADER_KEYS), interpret)
    usable = [glossary for glossary in found if glossary.header_row] or found
    if not usable:
        raise source.error(f"{_NO_TERMS} The columns are: none.")
    if len(usable) > 1:
        names = ", ".join(glossary.sheet for glossary in usable)
        raise source.error(f"several sheets hold terms ({names}). Put them on one, or hide the others.")
    bare = [
        Omission("sheet", "no column of terms", source.label, each.sheet) for each in found if each is not usable[0]
    ]
    return usable[0], omissions + bare


def check_languages(source: Source, glossary: Glossary, language: str) -> None:
    """Beside a column German, a column Term is in some other language, and must not be taken for German."""
    terms = {primary_language(column.language): column.place for column in glossary.having("preferred")}
    if language and {"", primary_language(language)} <= terms.keys():
        plain, tagged = (glossary.header[terms[tag]].strip() for tag in ("", primary_language(language)))
        other = "de" if primary_language(language) == "en" else "en"
        raise source.error(
            f"the column '{tagged}' holds the terms in the language of this run, {language}, so what language is "
            f"'{plain}' in? Say so in its header, as in '{plain} ({other})', and likewise for its synonyms."
        )


def _glossary(source: Source, sheet: str, rows: list[Row]) -> Glossary:
    position = header_position(rows, HEADER_KEYS)
    header, body = split_header(source, rows, HEADER_KEYS)
    stripped = [(number, [cell.strip() for cell in cells]) for number, cells in body]
    if len(header) == 1 and column_key(header[0]) not in HEADER_KEYS:
        entries = [(number, [cells[0].strip()]) for number, cells in rows]
        return Glossary(sheet, [], 0, ["term"], entries, [GlossaryColumn(0, "preferred", "term", "")])
    totals_row = next((row[0] for place, row in enumerate(stripped) if _is_totals(row[1], stripped, place)), 0)
    stripped = [row for row in stripped if row[0] != totals_row]
    columns = describe_columns(header, [cells for _, cells in stripped])
    return Glossary(sheet, rows[:position], rows[position][0], rows[position][1], stripped, columns, totals_row)


def _is_totals(cells: list[str], rows: list[Row], place: int) -> bool:
    """Whether a row is named like totals, and else holds numbers, of which one sums or counts the cells above it."""
    name, *numbers = [(column, cell) for column, cell in enumerate(cells) if cell] or [(0, "")]
    if not _TOTAL.fullmatch(name[1].rstrip(":")) or not all(_NUMBER.fullmatch(cell) for _, cell in numbers):
        return False
    for column, cell in numbers:
        above = [row[column] for _, row in rows[:place] if row[column]]
        total = sum(float(each.replace(",", ".")) for each in above if _NUMBER.fullmatch(each))
        if len(above) > 1 and any(isclose(float(cell.replace(",", ".")), each) for each in (total, len(above))):
            return True
    return False


def glossary_concepts(source: Source, glossary: Glossary, language: str) -> list[Concept]:
    """A row without a term is no concept, and a link that names no entry is kept as a field. Both get a warning."""
    separators = {column.place: glossary.separator(column) for column in glossary.columns}
    rows = [
        _read_row(glossary, concept_id, cells, separators)
        for concept_id, (_, cells) in zip(glossary.ids(), glossary.rows, strict=True)
    ]
    # Of several terms that might be the preferred one, that which the glossary calls so comes first.
    ordered = sorted(rows, key=lambda row: not row.is_preferred)
    concepts = merged([*(Concept(row.concept.id) for row in rows), *(row.concept for row in ordered)])
    by_id = {concept.id: concept for concept in concepts if concept.labels}
    numbered = [(number, row) for (number, _), row in zip(glossary.rows, rows, strict=True)]
    warn_of(Omission("row", "no term", source.label, number) for number, row in numbered if row.concept.id not in by_id)
    links = [
        (number, by_id[row.concept.id], *link)
        for number, row in numbered
        if row.concept.id in by_id
        for link in row.links
    ]
    if lost := _resolve(links, list(by_id.values()), language):
        log.warning(
            "In %s, links that name no other entry are kept only as notes: %s. Correct them, or add those entries.",
            *(source.label, first_few(lost)),
        )
    return merged(by_id.values())


class _Row(NamedTuple):
    concept: Concept
    links: list[tuple[GlossaryColumn, str]]
    is_preferred: bool  # by its status


def _read_row(glossary: Glossary, concept_id: str, cells: list[str], separators: dict[int, str]) -> _Row:
    concept, links = Concept(concept_id), []
    row_language, pos = glossary.language(cells), universal_tag(glossary.cell(cells, "pos"))
    statuses = [(column, Field(column.name, cells[column.place])) for column in glossary.having("status")]
    term_role = "preferred" if glossary.having("preferred") else "concept"
    for column in sorted(glossary.columns, key=lambda column: column.role != "concept"):
        text, language = cells[column.place], column.language or row_language
        if not text or column.role in ("id", "language", "status"):
            continue
        if column.role in ("preferred", "concept"):
            said = tuple(
                status
                for where, status in statuses
                if status.text and column.role == term_role and where.language in ("", language)
            )
            concept.labels.append(
                Label(" ".join(text.split()), language, kind_of_statuses(said) or "preferred", pos, said)
            )
        elif column.role in get_args(LabelKind):
            kind = cast(LabelKind, column.role)
            concept.labels += [Label(each, language, kind, pos) for each in _entries(text, separators[column.place])]
        elif column.role in _LINKS:
            links += [(column, each) for each in _entries(text, separators[column.place])]
        else:
            concept.fields.append(Field(column.name, text, language))
    return _Row(concept, links, kind_of_statuses(status for _, status in statuses) == "preferred")


def _entries(cell: str, separator: str) -> list[str]:
    if separator == "|" and "\\" in cell and (ITEM_SEPARATOR in f"{cell} " or "\\|" in cell):
        return split_items(cell.removesuffix(" |"))
    marks = _SEPARATORS[separator or ";"] + ("|;" if separator == "\n" else "") + "|\n"
    return [" ".join(entry.split()) for entry in re.split(marks, cell) if entry.strip()]


def _resolve(
    links: list[tuple[int, Concept, GlossaryColumn, str]], concepts: list[Concept], language: str
) -> list[str]:
    """A link names an id, a preferred term or any label, maybe in another spelling. Gives those that name none."""
    if not links:
        return []
    labels = sorted(((label, concept) for concept in concepts for label in concept.labels), key=lambda own: own[0].rank)
    names = [*((concept.id, concept) for concept in concepts), *((label.text, concept) for label, concept in labels)]
    targets: list[Concept | None] = [None] * len(links)
    for levels in (Fold.CASE, Fold.TERM):
        if None not in targets:
            break
        folding, named = Folding(language_of(language or None)), defaultdict(list)
        for key, (_, concept) in zip(folding.texts((name for name, _ in names), levels), names, strict=True):
            named[key].append(concept)
        for place, key in enumerate(folding.texts((name for *_, name in links), levels)):
            targets[place] = targets[place] or next((each for each in named[key] if each is not links[place][1]), None)
    lost = []
    for (number, concept, column, name), other in zip(links, targets, strict=True):
        if other is None:
            concept.fields.append(Field(column.name, name, column.language))
            lost.append(f"{column.role} '{name}' in row {number}")
        elif column.role == "narrower":
            other.broader.append(concept.id)
        else:
            getattr(concept, column.role).append(other.id)
    return lost

"""Glossaries in CSV, TSV and xlsx: a row for each concept, or a row for each term with the concept's id or name."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast, get_args

from textmine.formats.source import Source
from textmine.formats.tables.cells import ITEM_SEPARATOR, split_items
from textmine.formats.tables.grid import Row, column_key, grids, header_position, split_header
from textmine.formats.terminologies.concepts import (
    Concept,
    Field,
    Label,
    LabelKind,
    make_id,
    merged,
    primary_language,
    universal_tag,
)

_LANGUAGES = dict(
    re.findall(
        r"(\w+):(\w+)",
        "arabic:ar bulgarian:bg catalan:ca chinese:zh croatian:hr czech:cs danish:da dutch:nl english:en estonian:et "
        "finnish:fi french:fr german:de greek:el hebrew:he hindi:hi hungarian:hu irish:ga italian:it japanese:ja "
        "korean:ko latin:la latvian:lv lithuanian:lt maltese:mt norwegian:nb persian:fa polish:pl portuguese:pt "
        "romanian:ro russian:ru serbian:sr slovak:sk slovenian:sl spanish:es swedish:sv thai:th turkish:tr "
        "ukrainian:uk vietnamese:vi deutsch:de englisch:en français:fr español:es italiano:it nederlands:nl",
    )
)
_ROLES = {
    "id": r"((concept|entry|term) ?)?(id|identifier|uri|iri)",
    "language": r"lang|language( code)?|locale",
    "pos": r"pos|part ?of ?speech|word class",
    "status": r"(term |usage |administrative ?)?status",
    "concept": r"concept( name)?",
    "preferred": r"((preferred|pref|main|source|head|glossary) ?)?(term|label|word|phrase)s?|preferred( name)?|keyword"
    r"|benennung|begriff|terme",
    "name": r"name|entry",
    "synonym": r"synonyms?|alias(es)?|alternatives?|(alt|alternative|alternate|other) ?(label|term|name)s?"
    r"|also known as|aka|used? for|synonyme?s?",
    "variant": r"(spelling )?variants?",
    "abbreviation": r"abbreviations?|acronyms?|abbr|short forms?|abkürzung(en)?|abréviations?",
    "hidden": r"(hidden|deprecated|forbidden) ?(label|term)s?",
    "broader": r"broader( (term|concept)s?)?|parent",
    "narrower": r"narrower( (term|concept)s?)?",
    "related": r"related( (term|concept)s?)?|see also",
}
# Headers that tell a glossary's first row from a title above it.
HEADER_KEYS = frozenset(
    {"id", "concept id", "concept", "term", "terms", "preferred term", "preflabel", "label", "phrase", "word"}
    | {"synonym", "synonyms", "variant", "variants", "definition", "english", "en", "benennung", "begriff", "terme"}
)
_LINKS = ("broader", "narrower", "related")
_SEPARATORS = {"|": r"\s*\|\s*", ";": r"\s*;\s*", "\n": r"\s*\n\s*", ",": r"\s*(?:(?<!\d),|,(?!\d))\s*"}


@dataclass(frozen=True)
class Column:
    place: int
    role: str  # a key of _ROLES, or "field"
    name: str  # without the language
    language: str


def language_tag(name: str) -> str:
    """The tag for a language's name or code, or an empty string.

    >>> [language_tag(name) for name in ("German", "EN_us", "notes")]
    ['de', 'en-US', '']
    """
    first, *rest = column_key(name).split() or [""]
    code = _LANGUAGES.get(first, first if first in _LANGUAGES.values() else "")
    if code and len(rest) == 1 and len(rest[0]) == 2:
        return f"{code}-{rest[0].upper()}"
    return "" if rest else code


def describe_column(place: int, header: str) -> Column:
    """A language may stand before or after the name, or alone for the terms in that language.

    >>> describe_column(0, "Synonyms (de)")
    Column(place=0, role='synonym', name='synonyms', language='de')
    """
    words = column_key(header.replace("(s)", "s")).split()
    if language := language_tag(header):
        return Column(place, "preferred", "term", language)
    cuts = [(words[:-size], words[-size:]) for size in (2, 1)] + [(words[size:], words[:size]) for size in (2, 1)]
    for rest, tail in cuts:
        name, language = " ".join(rest), language_tag(" ".join(tail))
        if language and (_role(name) != "field" or name in ("definition", "note", "notes", "example", "context")):
            return Column(place, _role(name), name, language)
    return Column(place, _role(" ".join(words)), header, "")


def _role(key: str) -> str:
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(rf"({pattern})( ?\d+)?", key)), "field")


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
    columns: list[Column]

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def cell(self, cells: list[str], role: str) -> str:
        return next((cells[column.place] for column in self.having(role)), "")

    def language(self, cells: list[str]) -> str:
        return language_tag(spoken := self.cell(cells, "language")) or spoken

    def separator(self, column: Column) -> str:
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


def open_glossary(path: Path) -> Glossary:
    source = Source.of(path)
    glossaries = [_glossary(source, sheet, rows) for sheet, rows in grids(path, HEADER_KEYS)]
    usable = [glossary for glossary in glossaries if glossary.having("preferred", "concept")]
    if not usable:
        found = ", ".join(glossaries[0].header) if glossaries else "none"
        raise source.error(
            f"no column is named term, concept or after a language. Rename one. The columns are: {found}."
        )
    usable = [glossary for glossary in usable if glossary.header_row] or usable
    if len(usable) > 1:
        names = ", ".join(glossary.sheet for glossary in usable)
        raise source.error(f"several sheets hold terms ({names}). Put them on one, or hide the others.")
    return usable[0]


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


def _with_languages(columns: list[Column]) -> list[Column]:
    """In English, Synonyms, German, Synonyms, each repeated column is in the language of the terms to its left."""
    uses = Counter(_unnumbered(column) for column in columns)
    found, language = [], ""
    for column in columns:
        language = column.language if column.role == "preferred" else language
        is_repeated = uses[_unnumbered(column)] > 1 and not column.language
        found.append(replace(column, name=_unnumbered(column), language=language) if is_repeated else column)
    return found


def _unnumbered(column: Column) -> str:
    """A column's name without the place that told it from an earlier one of that name."""
    return column.name.removesuffix(f" {column.place + 1}")


def _glossary(source: Source, sheet: str, rows: list[Row]) -> Glossary:
    position = header_position(rows, HEADER_KEYS)
    header, body = split_header(source, rows, HEADER_KEYS)
    stripped = [(number, [cell.strip() for cell in cells]) for number, cells in body]
    if len(header) == 1 and column_key(header[0]) not in HEADER_KEYS:
        entries = [(number, [cells[0].strip()]) for number, cells in rows]
        return Glossary(sheet, [], 0, ["term"], entries, [describe_column(0, "term")])
    columns = _with_languages([describe_column(place, name) for place, name in enumerate(header)])
    has_terms = any(column.role in ("preferred", "concept") for column in columns)
    columns = [
        replace(column, role="field" if has_terms else "preferred") if column.role == "name" else column
        for column in columns
    ]
    # A concept column of codes, such as C017, holds ids.
    for place in [column.place for column in columns if column.role == "concept"]:
        if any(column.role == "preferred" for column in columns) and all(
            re.fullmatch(r"[A-Za-z]*[-_:]?\d+|\w+://\S+|", cells[place]) for _, cells in stripped
        ):
            columns[place] = replace(columns[place], role="id")
    for extra in [column for column in columns if column.role == "id"][1:]:
        columns[extra.place] = replace(extra, role="field")
    return Glossary(sheet, rows[:position], rows[position][0], rows[position][1], stripped, columns)


def glossary_concepts(glossary: Glossary) -> list[Concept]:
    separators = {column.place: glossary.separator(column) for column in glossary.columns}
    concepts, links = [], []
    for concept_id, (_, cells) in zip(glossary.ids(), glossary.rows, strict=True):
        concept = Concept(concept_id)
        row_language = glossary.language(cells)
        pos = universal_tag(glossary.cell(cells, "pos"))
        for column in sorted(glossary.columns, key=lambda column: column.role != "concept"):
            text, language = cells[column.place], column.language or row_language
            if column.role in ("preferred", "concept"):
                kind = _kind_of_term(glossary.cell(cells, "status"))
                concept.labels += [Label(" ".join(text.split()), language, kind, pos)] if text else []
            elif column.role in get_args(LabelKind):
                kind = cast(LabelKind, column.role)
                concept.labels += [
                    Label(each, language, kind, pos) for each in _entries(text, separators[column.place])
                ]
            elif column.role in _LINKS:
                links += [(concept, column, each) for each in _entries(text, separators[column.place])]
            elif text and column.role not in ("id", "language"):
                concept.fields.append(Field(column.name, text, language))
        concepts.append(concept)
    _resolve(links, concepts)
    return merged(concepts)


def _kind_of_term(status: str) -> LabelKind:
    if re.match("deprecated|superseded|forbidden|obsolete", status, re.IGNORECASE):
        return "hidden"
    return "synonym" if re.match("admitted|synonym|alt", status, re.IGNORECASE) else "preferred"


def _entries(cell: str, separator: str) -> list[str]:
    if separator == "|" and "\\" in cell and (ITEM_SEPARATOR in f"{cell} " or "\\|" in cell):
        return split_items(cell.removesuffix(" |"))
    marks = _SEPARATORS[separator or ";"] + ("|;" if separator == "\n" else "") + "|\n"
    return [" ".join(entry.split()) for entry in re.split(marks, cell) if entry.strip()]


def _resolve(links: list[tuple[Concept, Column, str]], concepts: list[Concept]) -> None:
    """A link names an id or a term. One that names neither stays as a field."""
    named = defaultdict(list)
    for concept in concepts:
        for name in (concept.id, *(label.text for label in concept.labels)):
            named[name.casefold()].append(concept)
    for concept, column, name in links:
        other = next((each for each in named[name.casefold()] if each.id != concept.id), None)
        if other is None:
            concept.fields.append(Field(column.name, name, column.language))
        elif column.role == "narrower":
            other.broader.append(concept.id)
        else:
            getattr(concept, column.role).append(other.id)

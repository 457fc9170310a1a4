"""What the columns of a glossary mean, told from their names and values."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from textmine.formats.tables.headers import column_key
from textmine.formats.terminologies.concepts import FLAG_VALUES, STATUS_NAMES, kind_of_status
from textmine.formats.terminologies.language_tags import language_tag

_ROLES = {
    "id": r"((concept|entry|term) ?)?(id|identifier|uri|iri)",
    "language": r"lang|language( code)?|locale",
    "pos": r"pos|part ?of ?speech|word class",
    "status": STATUS_NAMES,
    "concept": r"concept( name)?",
    "preferred": r"((preferred|pref|main|source|head|glossary) ?)?(term|label|word|phrase)s?|preferred( name)?|keyword"
    r"|benennung|begriff|terme",
    "name": r"name|entry",
    "synonym": r"synonyms?|alias(es)?|alternatives?|(alt|alternative|alternate|other) ?(label|term|name)s?"
    r"|also known as|aka|used? for|synonyme?s?",
    "variant": r"(spelling )?variants?",
    "abbreviation": r"abbreviations?|acronyms?|abbr|short forms?|abkürzung(en)?|abréviations?",
    "hidden": r"hidden ?(label|term)s?|(deprecated|forbidden|obsolete)( ?(label|term|synonym)s?)?|do not use",
    "broader": r"broader( (term|concept)s?)?|parent",
    "narrower": r"narrower( (term|concept)s?)?",
    "related": r"related( (term|concept)s?)?|see also",
}
# Headers that tell a glossary's first row from a title above it.
HEADER_KEYS = frozenset(
    {"id", "concept id", "concept", "term", "terms", "preferred term", "preflabel", "label", "phrase", "word"}
    | {"synonym", "synonyms", "variant", "variants", "definition", "english", "en", "benennung", "begriff", "terme"}
)
_TRANSLATED = ("definition", "note", "notes", "example", "context", "source", "comment", "comments", "description")
_ANY_TAG = re.compile(r"(.+) \(([a-z]{2}(-\w+)*|([a-z]{3}|x)(-\w+)+)\)")  # in brackets, it need not be a known one
_CODE = re.compile(r"[A-Za-z]*[-_:]?\d+|\w+://\S+")


@dataclass(frozen=True)
class GlossaryColumn:
    place: int
    role: str  # a key of _ROLES, or "field"
    name: str  # without the language
    language: str


def describe_columns(header: list[str], rows: list[list[str]]) -> list[GlossaryColumn]:
    columns = _with_languages([_described(place, name) for place, name in enumerate(header)])
    named = {column.role for column in columns}
    for place, column in enumerate(columns):
        role, values = column.role, {cells[place] for cells in rows} - {""}
        if role == "name":
            role = "field" if named & {"preferred", "concept"} else "preferred"
        elif role == "concept" and "preferred" in named and all(map(_CODE.fullmatch, values)):
            role = "id"
        elif role in ("hidden", "preferred") and values and kind_of_status(column.name, "yes"):
            # A column such as Deprecated may hold terms, or yes and no, or dates.
            if {value.lower() for value in values} <= FLAG_VALUES:
                role = "status"
            elif role == "hidden" and not any(re.search(r"[^\W\d]{2}", value) for value in values):
                role = "field"
        is_second_id = role == "id" and any(earlier.role == "id" for earlier in columns[:place])
        columns[place] = replace(column, role="field" if is_second_id else role)
    return columns


def _described(place: int, header: str) -> GlossaryColumn:
    """A language may stand before or after the name, or alone for the terms in that language.

    >>> _described(0, "Synonyms (de)")
    GlossaryColumn(place=0, role='synonym', name='synonyms', language='de')
    """
    words = column_key(header.replace("(s)", "s")).split()
    if language := language_tag(header):
        return GlossaryColumn(place, "preferred", "term", language)
    sizes = range(len(words) - 1, 0, -1)
    cuts = [(words[:-size], words[-size:]) for size in sizes] + [(words[size:], words[:size]) for size in sizes]
    named = [(" ".join(rest), language_tag(" ".join(tail))) for rest, tail in cuts]
    if tagged := _ANY_TAG.fullmatch(header.strip()):
        named.append((column_key(tagged[1]), tagged[2]))
    for name, language in named:
        if language and (_role(name) != "field" or name in _TRANSLATED):
            return GlossaryColumn(place, _role(name), name, language)
    return GlossaryColumn(place, _role(" ".join(words)), header, "")


def _role(key: str) -> str:
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(rf"({pattern})( ?\d+)?", key)), "field")


def _with_languages(columns: list[GlossaryColumn]) -> list[GlossaryColumn]:
    """In English, Synonyms, German, Synonyms, each repeated column is in the language of the terms to its left."""
    uses = Counter(_unnumbered(column) for column in columns)
    found, language = [], ""
    for column in columns:
        language = column.language if column.role == "preferred" else language
        is_repeated = uses[_unnumbered(column)] > 1 and not column.language
        found.append(replace(column, name=_unnumbered(column), language=language) if is_repeated else column)
    return found


def _unnumbered(column: GlossaryColumn) -> str:
    """A column's name without the place that told it from an earlier one of that name."""
    return column.name.removesuffix(f" {column.place + 1}")

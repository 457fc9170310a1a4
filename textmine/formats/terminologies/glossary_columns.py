"""What the columns of a glossary mean, told from their names."""

import re
from dataclasses import dataclass

from textmine.formats.tables.grid import column_key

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

"""Language tags, from the names that glossaries give their languages."""

import re

from textmine.formats.tables.headers import column_key


def _table(entries: str) -> dict[str, str]:
    return {name.replace("_", " "): code for name, code in re.findall(r"(\w+):(\w+)", entries)}


_LANGUAGES = _table(
    "arabic:ar bulgarian:bg catalan:ca chinese:zh croatian:hr czech:cs danish:da dutch:nl english:en estonian:et "
    "finnish:fi french:fr german:de greek:el hebrew:he hindi:hi hungarian:hu irish:ga italian:it japanese:ja "
    "korean:ko latin:la latvian:lv lithuanian:lt maltese:mt norwegian:nb persian:fa polish:pl portuguese:pt "
    "romanian:ro russian:ru serbian:sr slovak:sk slovenian:sl spanish:es swedish:sv thai:th turkish:tr "
    "ukrainian:uk vietnamese:vi deutsch:de englisch:en français:fr español:es italiano:it nederlands:nl"
)
_VARIETIES = _table(
    "united_kingdom:GB great_britain:GB british:GB uk:GB united_states:US usa:US american:US canada:CA canadian:CA "
    "australia:AU ireland:IE india:IN new_zealand:NZ south_africa:ZA france:FR belgium:BE switzerland:CH swiss:CH "
    "germany:DE deutschland:DE austria:AT netherlands:NL spain:ES mexico:MX argentina:AR latin_america:419 "
    "portugal:PT brazil:BR brazilian:BR italy:IT china:CN prc:CN taiwan:TW hong_kong:HK "
    "japan:JP korea:KR russia:RU poland:PL sweden:SE denmark:DK norway:NO finland:FI czechia:CZ czech_republic:CZ "
    "hungary:HU romania:RO greece:GR turkey:TR ukraine:UA israel:IL egypt:EG saudi_arabia:SA thailand:TH vietnam:VN "
    "simplified:Hans hans:Hans traditional:Hant hant:Hant cyrillic:Cyrl cyrl:Cyrl latin:Latn latn:Latn"
)


def primary_language(tag: str) -> str:
    return re.split("[-_]", tag.lower())[0]


def language_tag(name: str) -> str:
    """The tag for a language's name or code, or an empty string.

    >>> [language_tag(name) for name in ("German", "EN_us", "English (United Kingdom)", "Swiss German", "notes")]
    ['de', 'en-US', 'en-GB', 'de-CH', '']
    """
    first, *rest = words = column_key(name).split() or [""]
    code, variety = _LANGUAGES.get(first, first if first in _LANGUAGES.values() else ""), " ".join(rest)
    if not code and words[-1] in _LANGUAGES:
        code, variety = _LANGUAGES[words[-1]], " ".join(words[:-1])
    subtag = _VARIETIES.get(variety, variety.upper() if re.fullmatch(r"[a-z]{2}|\d{3}", variety) else "")
    if code and subtag:
        return f"{code}-{subtag}"
    return "" if variety else code


def well_formed(language: str) -> str:
    """A tag that XML and RDF allow, for whatever a file calls a language. What no tag has is marked as private.

    >>> [well_formed(name) for name in ("en_GB", "Spanish (Peru)", "1031", "")]
    ['en-GB', 'es-x-peru', 'x-1031', '']
    """
    if re.fullmatch(r"([A-Za-z]{2,3}|x)(-[A-Za-z0-9]{1,8})*|", tag := language.replace("_", "-")):
        return tag
    first, *rest = words = re.findall("[a-z0-9]+", language.lower()) or ["unknown"]
    start, private = ([code], rest) if (code := language_tag(first)) else ([], words)
    return language_tag(language) or "-".join([*start, *["x"] * bool(private), *(word[:8] for word in private)])

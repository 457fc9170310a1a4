"""Articles in JATS, texts in TEI, and one language's side of TMX and XLIFF. The root element says which a file is."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from textmine.errors import option
from textmine.formats.documents.document import Part
from textmine.formats.documents.prose import without_markup
from textmine.formats.documents.xml_text import XmlDialect, attribute
from textmine.formats.omissions import Omission
from textmine.formats.safe_xml import local_name, parse_xml
from textmine.formats.source import Source
from textmine.languages import language_of
from textmine.options.corpus import LoadOptions

_CITED = "\ue000"  # where a citation stood
_SERIES = f"{_CITED}(?:[ ,;–−-]*{_CITED})*"
_CITATIONS = re.compile(rf" ?(?:[\[(] ?{_SERIES} ?[\])]|{_SERIES})")
_JATS = XmlDialect(
    blocks="p title article-title subtitle td th list-item term def kwd sec abstract verse-line attrib",
    left_out="ref-list label object-id tex-math math disp-formula code preformat alt-text permissions front-stub",
    asides="fig table-wrap fn boxed-text supplementary-material",
    characters={"break": "\n"},
    is_raised=lambda element: element.tag == "sup",
)
_TEI = XmlDialect(
    blocks="p head ab lg item cell div sp title trailer label",
    left_out="teiHeader listBibl fw del formula speaker figDesc rdg egXML eg code gap",
    asides="note figure",
    characters={"lb": " ", "l": "\n", "s": " "},
    is_raised=lambda element: local_name(element) == "hi" and "sup" in element.get("rend", ""),
    # Of alternative readings, the editor's.
    is_left_out=lambda element: (
        local_name(element) in ("sic", "orig", "abbr") and local_name(element.getparent()) == "choice"
    ),
)
_SEGMENT = XmlDialect(blocks="", left_out="bpt ept ph it ut")  # these hold the formatting codes of the original file


def read_xml(source: Source, options: LoadOptions) -> Iterator[Part | Omission]:
    root = parse_xml(source, html_entities=True)
    name = local_name(root)
    if name in ("tmx", "xliff"):
        yield from _one_side(source, root, options.language)
    elif name == "pmc-articleset" or (name == "article" and {"front", "body"} & set(map(local_name, root))):
        yield from _each(root, "article", _jats_text)
    elif name in ("TEI", "TEI.2", "teiCorpus"):
        yield from _each(root, "TEI", _tei_text)
    elif options.format in (None, "xml") and source.label.lower().removesuffix(".gz").endswith(".xml"):
        advice = "Of XML, textmine reads JATS, TEI, TMX and XLIFF."
        yield Omission("file", "unknown kind of XML", source.label, advice=advice)
    else:
        raise source.error(
            f"its root element is <{name}>, so it is not JATS, TEI, TMX or XLIFF. Save it as one of these."
        )


def _each(root: Any, name: str, text_of: Callable[[Any], str]) -> Iterator[Part]:
    """The one text, or each of a collection."""
    if local_name(root).startswith(name):
        yield Part(text_of(root))
    else:
        yield from (Part(text_of(one), number, "text") for number, one in enumerate(root.iter(f"{{*}}{name}"), 1))


def _jats_text(article: Any) -> str:
    _mark_citations(article.iter("{*}xref"), "ref-type")
    front = "{*}front/{*}article-meta/{*}"
    paths = (f"{front}title-group/{{*}}article-title", f"{front}abstract", "{*}body", "{*}floats-group")
    back = (f"{{*}}back/{{*}}{name}" for name in ("app-group", "sec", "glossary", "fn-group"))
    return _CITATIONS.sub("", _JATS.text_of(one for path in (*paths, *back) for one in article.iterfind(path)))


def _tei_text(root: Any) -> str:
    _mark_citations(root.iter("{*}ref"), "type")
    for line_break in root.iterfind(".//{*}lb[@break='no']"):
        line_break.tag = "inside-word"
    paths = ("{*}teiHeader//{*}abstract", "{*}text")
    return _CITATIONS.sub("", _TEI.text_of(one for path in paths for one in root.iterfind(path)))


def _mark_citations(references: Iterator[Any], key: str) -> None:
    """Numbers of sources and notes go. An author's name stays, since it may be the sentence's subject."""
    for reference in list(references):
        text = "".join(reference.itertext())
        if reference.get(key) in ("bibr", "fn", "table-fn", "foot") and sum(map(str.isalpha, text)) < 2:
            reference.clear(keep_tail=True)
            reference.text = _CITED


def _one_side(source: Source, root: Any, wanted: str | None) -> Iterator[Part | Omission]:
    """The segments in the language asked for, or else in the one that was translated from."""
    units = [dict(_sides(unit)) for unit in root.iter("{*}tu", "{*}trans-unit", "{*}segment")]
    languages = Counter(language for unit in units for language in unit)
    original = attribute(root, "header/srclang")
    language = _code(wanted or original)
    if language not in languages and wanted and languages:
        raise source.error(f"it has no text in {wanted}. Give {option('language')} one of {', '.join(languages)}.")
    language = language if language in languages else next(iter(languages), "")
    for number, unit in enumerate(units, 1):
        if language not in unit:
            yield Omission("segment", "without text in the language", source.label, number)
    for other in languages if wanted is None else ():
        if other != language:
            yield Omission("side", "translated", source.label, other, f"To read another, give {option('language')}.")
    yield Part("\n\n".join(unit[language] for unit in units if language in unit))


def _sides(unit: Any) -> Iterator[tuple[str, str]]:
    for side in unit:
        name, language = local_name(side), attribute(side, "lang")
        if name in ("source", "target"):
            keys = (f"{name}-language", "srcLang" if name == "source" else "trgLang")  # of XLIFF 1 and 2
            stated = (outer.get(key) for outer in unit.iterancestors() for key in keys)
            language = language or next(filter(None, stated), name)
        elif name != "tuv":
            continue
        if text := without_markup(_SEGMENT.text_of(side.findall("{*}seg") if name == "tuv" else [side])):
            yield _code(language), text


def _code(tag: str) -> str:
    return language_of(tag).code if tag else ""

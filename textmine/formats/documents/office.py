"""Documents of office programs: Word, PowerPoint, OpenDocument and RTF. Tracked changes count as accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from textmine.formats.archives import Package
from textmine.formats.documents.document import Part
from textmine.formats.documents.prose import LOWER, RAISE, tidied
from textmine.formats.documents.xml_text import XmlDialect, attribute
from textmine.formats.omissions import Omission
from textmine.formats.safe_xml import local_name, parse_xml
from textmine.formats.source import Source
from textmine.options.reading import FileOptions

_NOT_PROSE_STYLE = re.compile(r"TOC|Contents|Source_?(20_)?Code|Code(Block)?$|HTMLPreformatted", re.IGNORECASE)
_WORD = XmlDialect(
    blocks="p",
    left_out="del moveFrom pPr rPr rt oMath Fallback",  # the last holds a second copy of each text box
    asides="txbxContent",
    text_in="t",
    characters={"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"},
    is_raised=lambda run: run.tag.endswith("}r") and attribute(run, "rPr/vertAlign/val") == "superscript",
    is_left_out=lambda element: (
        element.tag.endswith("}p") and bool(_NOT_PROSE_STYLE.match(attribute(element, "pPr/pStyle/val")))
    ),
)
_POWERPOINT = XmlDialect(
    blocks="p",
    left_out="fld oMath Fallback",
    text_in="t",
    characters={"br": "\n"},
    is_raised=lambda run: run.tag.endswith("}r") and attribute(run, "rPr/baseline")[:1] not in ("", "0", "-"),
    is_left_out=lambda shape: attribute(shape, "nvSpPr/nvPr/ph/type") in ("ftr", "hdr", "dt", "sldNum"),
)
_OPENDOCUMENT = XmlDialect(
    blocks="p h",
    left_out="tracked-changes annotation note-citation table-of-content alphabetical-index binary-data ruby-text "
    "desc title",
    asides="note frame",
    characters={"s": " ", "tab": " ", "line-break": "\n"},
)
_RTF_RAISED = re.compile(r"\\super\b(?:\\[a-z]+-?\d*|\s)*([^\\{}]+)(?=\}|\\nosupersub|\\super0|\\plain)")


def read_docx(source: Source, options: FileOptions) -> Iterator[Part]:
    with source.parsing("docx"):
        package = Package(source)
        (body,) = package.related("", "officeDocument").values()
        notes = [name for kind in ("endnotes", "footnotes") for name in package.related(body, kind).values()]
        yield Part(_WORD.text_of(parse_xml(package[name]) for name in (body, *notes)))


def read_pptx(source: Source, options: FileOptions) -> Iterator[Part | Omission]:
    """Each slide is followed by its diagrams and the speaker's notes."""
    texts = []
    with source.parsing("pptx"):
        package = Package(source)
        (presentation,) = package.related("", "officeDocument").values()
        slides = package.related(presentation, "slide")
        for number, entry in enumerate(parse_xml(package[presentation]).iterfind("{*}sldIdLst/{*}sldId"), 1):
            slide = next(slides[value] for value in entry.values() if value in slides)
            others = [name for kind in ("diagramData", "notesSlide") for name in package.related(slide, kind).values()]
            texts.append(_POWERPOINT.text_of(parse_xml(package[name]) for name in (slide, *others)))
            if not texts[-1]:
                yield Omission("slide", "without text", source.label, number)
    yield Part(tidied("\n\n".join(texts)))


def read_odt(source: Source, options: FileOptions) -> Iterator[Part]:
    with source.parsing("odt"):
        package = Package(source)
        if b"encryption-data" in package["META-INF/manifest.xml"].load():
            raise source.error("it has a password. Save a copy without one.")
        root = parse_xml(package["content.xml"])
    positions = ((style, attribute(style, "text-properties/text-position")) for style in root.iter("{*}style"))
    raised = {attribute(style, "name") for style, position in positions if re.match("super|[1-9]", position)}

    def is_raised(span: Any) -> bool:
        return local_name(span) == "span" and attribute(span, "style-name") in raised

    yield Part(replace(_OPENDOCUMENT, is_raised=is_raised).text_of(root.iterfind("{*}body")))


def read_rtf(source: Source, options: FileOptions) -> Iterator[Part | Omission]:
    from striprtf.striprtf import rtf_to_text

    data = source.load().strip(b"\0 \t\r\n")
    with source.parsing("RTF"):
        if not (data.startswith(b"{\\rtf") and data.endswith(b"}")):
            raise ValueError("it must lie between {\\rtf and }")
        # Bytes beyond ASCII are in the file's code page, as its escapes are.
        rtf = (
            re.sub(rb"[\x80-\xff]", lambda byte: b"\\'%x" % byte[0][0], data).decode()
            if b"\\bin" not in data
            else data.decode("latin-1")
        )
        rtf = _RTF_RAISED.sub(rf"\\super {RAISE}\1{LOWER}", rtf)
        # The library would put | between cells, and a link's address after its text.
        rtf = re.sub(r"\\(par|cell)(?![a-z])|(?<!\\)\\\r?\n", r"\\par\\par ", rtf).replace("HYPERLINK", "")
        text = rtf_to_text(rtf).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    for number in range(1, len(re.findall(r"\\footnote\b", rtf)) + 1):
        yield Omission("footnote", "of an RTF file", source.label, number, "To read them, save the file as docx.")
    yield Part(tidied(text))

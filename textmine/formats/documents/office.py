"""The running text of a Word document: body, tables, text boxes and notes, with tracked changes accepted."""

import io
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml

from textmine.formats.archives import load_package
from textmine.formats.documents.document import Part
from textmine.formats.source import Source
from textmine.options.reading import FileOptions

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_WORD}tab": " ", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}
_LEFT_OUT = {
    f"{_WORD}del",
    f"{_WORD}moveFrom",
    f"{_WORD}pPr",
    f"{_WORD}rPr",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",  # a second copy of each text box
}


def read_docx(source: Source, options: FileOptions) -> Iterator[Part]:
    with source.parsing("docx"):
        document = docx.Document(io.BytesIO(load_package(source)))
        relations = sorted(document.part.rels.values(), key=lambda relation: relation.reltype)
        notes = [each.target_part.blob for each in relations if each.reltype.endswith(("/footnotes", "/endnotes"))]
        # python-docx's own paragraph text omits insertions, content controls and text boxes.
        paragraphs = [text.strip() for part in (document.element, *map(parse_xml, notes)) for text in _paragraphs(part)]
    yield Part("\n\n".join(filter(None, paragraphs)))


def _paragraphs(element: Any) -> Iterator[str]:
    if element.tag == f"{_WORD}p":
        style = element.find(f"{_WORD}pPr/{_WORD}pStyle")
        if style is None or not style.get(f"{_WORD}val", "").upper().startswith("TOC"):
            boxes: list[Any] = []
            yield "".join(_runs(element, boxes))
            for box in boxes:
                yield from _paragraphs(box)
    elif element.tag not in _LEFT_OUT:
        for child in element:
            yield from _paragraphs(child)


def _runs(element: Any, boxes: list[Any]) -> Iterator[str]:
    """The pieces of a paragraph. Text boxes are set aside, since they may be anchored in mid-sentence."""
    for child in element:
        if child.tag == f"{_WORD}t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag == f"{_WORD}txbxContent":
            boxes.append(child)
        elif child.tag not in _LEFT_OUT:
            yield from _runs(child, boxes)

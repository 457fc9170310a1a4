"""The text of a PDF file, line by line with its place on the page."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from statistics import median
from typing import Any

import pypdfium2 as pdfium

from textmine.formats.documents.document import Part
from textmine.formats.documents.pdf_layout import Line, running_text
from textmine.formats.omissions import Omission
from textmine.formats.source import Source
from textmine.options.reading import FileOptions

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe
# PDFium marks a hyphen at a line's end with one of these, and drops the line break after it.
_HYPHEN_MARKS = "\x02\ufffe"
_LINE = re.compile(f"[^\\s{_HYPHEN_MARKS}][^\r\n{_HYPHEN_MARKS}]*[{_HYPHEN_MARKS}]?")
_UNMAPPED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd-\uffff]")
_NOTE_MARK = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=\D[.,;:)”]))\d{1,3}\b")
_ILLEGIBLE = "in fonts that name no letters"
_OCR_ADVICE = "To read scanned pages, run the file through OCR."
_STAMP_LENGTH = 60  # characters that a scanner prints on a page
_CELL_GAP = 1.2  # in line heights: wider than the spaces of justified text


def read_pdf(source: Source, options: FileOptions) -> Iterator[Part | Omission]:
    pages, size, unread = [], 0, []
    with _PDFIUM_LOCK, source.parsing("PDF"), closing(_open(source)) as document:
        for number, page in enumerate(document, 1):
            with closing(page), closing(page.get_textpage()) as characters:
                lines = list(_lines(characters))
                text = "".join(line.text for line in lines)
                if len(_UNMAPPED.findall(text)) > len(text) / 4:
                    unread.append(Omission("page", _ILLEGIBLE, source.label, number, _OCR_ADVICE))
                elif not lines or (len(lines) <= 2 and len(text) < _STAMP_LENGTH and _is_picture(page)):
                    unread.append(Omission("page", "without text", source.label, number, _OCR_ADVICE))
                else:
                    pages.append(lines)
            size += len(text)
            source.check_size(size, advice="Split it.")
    if not pages and any(page.cause == _ILLEGIBLE for page in unread):
        raise source.error("its fonts do not say which letters they draw. Export it again, or run it through OCR.")
    if not pages:
        raise source.error("it has no text, so it is probably scanned. Run it through OCR first.")
    yield from unread
    yield Part(_UNMAPPED.sub("", running_text(pages)))


def _is_picture(page: Any) -> bool:
    """Whether pictures cover most of a page, as a scan does, and a logo does not."""
    bounds = (picture.get_bounds() for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > page.get_width() * page.get_height() / 3)


def _open(source: Source) -> Any:
    try:
        return pdfium.PdfDocument(source.load())
    except pdfium.PdfiumError as error:
        if "password" in str(error):
            raise source.error("it has a password. Save a copy without one.") from None
        raise


def _lines(characters: Any) -> Iterator[Line]:
    # PDFium counts in UTF-16, so a character outside the basic plane takes two places.
    text = characters.get_text_range(errors="replace")
    place = end = 0
    for match in _LINE.finditer(text):
        words = match[0].rstrip()
        place += _utf16_length(text[end : match.start()])
        end = match.start()
        first, last = (
            pdfium.raw.FPDFText_GetCharIndexFromTextIndex(characters, index)
            for index in (place, place + _utf16_length(words) - 1)
        )
        boxes = [characters.get_charbox(index, loose=True) for index in (first, (first + last) // 2, last)]
        height = median(top - bottom for _, bottom, _, top in boxes)
        if words[-1] in _HYPHEN_MARKS:
            words = f"{words[:-1]}-"
        if last - first + 1 == len(words):  # each letter has a box of its own
            words = _without_note_marks(characters, _with_cells_apart(characters, words, first, height), first)
        yield Line(
            text=words,
            left=boxes[0][0],
            right=boxes[-1][2],
            bottom=median(box[1] for box in boxes),
            height=height,
        )


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _with_cells_apart(characters: Any, words: str, first: int, height: float) -> str:
    """A table's row comes as one line. Put a tab for each space that is too wide to lie between two words."""
    if characters.count_rects(first, len(words)) < 2:
        return words
    gaps = {
        space.start(): characters.get_charbox(first + space.end())[0]
        - characters.get_charbox(first + space.start() - 1)[2]
        for space in re.finditer(" +", words)
    }
    # A narrow justified column stretches all of a line's spaces alike.
    narrowest = min(gaps.values()) if len(gaps) > 1 and words[0].islower() else 0
    least = max(_CELL_GAP * height, 1.5 * narrowest)
    return re.sub(" +", lambda space: "\t" * len(space[0]) if gaps[space.start()] > least else space[0], words)


def _without_note_marks(characters: Any, words: str, first: int) -> str:
    """A footnote's raised number would stick to the word before it, and hide the end of the sentence."""

    def unless_raised(mark: re.Match[str]) -> str:
        _, bottom, _, top = characters.get_charbox(first + mark.start() - 1, loose=True)
        return "" if characters.get_charbox(first + mark.start())[1] > bottom + 0.4 * (top - bottom) else mark[0]

    return _NOTE_MARK.sub(unless_raised, words)

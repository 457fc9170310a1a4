"""The text of a PDF file, line by line with its place on the page."""

import ctypes
import math
import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from statistics import median_high, median_low
from typing import Any, NamedTuple

import pypdfium2 as pdfium

from textmine.formats.documents.document import Part
from textmine.formats.documents.pdf_layout import Line, running_text
from textmine.formats.documents.prose import LOWER, RAISE, without_note_marks
from textmine.formats.omissions import Omission
from textmine.formats.source import Source
from textmine.options.reading import FileOptions

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe
# PDFium marks a hyphen at a line's end with one of these, and drops the line break after it.
_HYPHEN_MARKS = "\x02\ufffe"
_LINE = re.compile(f"[^\\s{_HYPHEN_MARKS}][^\r\n{_HYPHEN_MARKS}]*[{_HYPHEN_MARKS}]?")
_LETTER = re.compile(r"[^\W\d_]")
_UNMAPPED = re.compile("[\x00-\x08\x0b\x0c\x10-\x1f\ue000-\uf8ff\ufffd-\uffff]")
_MAY_BE_RAISED = re.compile(r"[\[(−–+-]?[\d*∗†‡§](?:, ?\d|[–−-]\d|[\d*∗†‡§+])*\]?")
_COMBINING = dict(zip("¨´`ˆ˜ˇ˘˚˝˙¸", "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u030a\u030b\u0307\u0327", strict=True))
# Acute and grave accents are also typed for apostrophes and quotation marks.
_LOOSE_ACCENT = re.compile(r"(?i:[cs]¸|[¨ˆ˜ˇ˘˚˝˙¸][a-zı]|´[aeiouyı]|(?<=[a-z])`[aeiouı](?!`))")
_MONOSPACED = re.compile(rb"courier|mono(?!type)|consol|menlo|typewriter|(cm|sf|lm|tx)\w?tt|nimbusmon", re.IGNORECASE)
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
    yield Part(_UNMAPPED.sub("", without_note_marks(running_text(pages))))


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


class _Piece(NamedTuple):
    """Text between two of PDFium's line breaks, which it also puts around superscripts."""

    text: str
    places: Sequence[int]  # of its characters on the page; a ligature or rare letter makes them fewer or more
    left: float
    right: float
    bottom: float
    height: float


def _lines(characters: Any) -> Iterator[Line]:
    row: list[_Piece] = []
    for piece in _pieces(characters):
        if row and not _continues(row, piece):
            yield _line(characters, row)
            row = []
        row.append(piece)
    if row:
        yield _line(characters, row)


def _pieces(characters: Any) -> Iterator[_Piece]:
    # PDFium counts in UTF-16, so a character outside the basic plane takes two places.
    text = characters.get_text_range(errors="replace").replace(RAISE, "\ufffd").replace(LOWER, "\ufffd")
    place = end = 0
    for match in _LINE.finditer(text):
        words = match[0].rstrip()
        place += _utf16_length(text[end : match.start()])
        end = match.start()
        first, last = (
            pdfium.raw.FPDFText_GetCharIndexFromTextIndex(characters, index)
            for index in (place, place + _utf16_length(words) - 1)
        )
        # Letters show the line's height better than spaces, symbols and numbers, which may be raised.
        letters = (_LETTER.search(words, len(words) * sixth // 6) for sixth in (1, 3, 5))
        samples = [min(first + letter.start(), last) for letter in letters if letter] or [first]
        start, *boxes, stop = (characters.get_charbox(index, loose=True) for index in (first, *samples, last))
        bottom, height = median_low(box[1] for box in boxes), median_high(box[3] - box[1] for box in boxes)
        words = f"{words[:-1]}-" if words[-1] in _HYPHEN_MARKS else words
        yield _Piece(words, range(first, last + 1), start[0], stop[2], bottom, height)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _continues(row: list[_Piece], piece: _Piece) -> bool:
    main = max(row, key=lambda each: len(each.text))
    height = max(main.height, piece.height)
    return abs(piece.bottom - main.bottom) < 0.7 * height and -height / 2 < piece.left - row[-1].right < 2 * height


def _line(characters: Any, row: list[_Piece]) -> Line:
    main = max(row, key=lambda piece: len(piece.text))
    text, places = row[0].text, list(row[0].places)
    for before, piece in pairwise(row):
        space = piece.left - before.right > main.height / 8
        text += " " * space + piece.text
        places += [*piece.places[:space], *piece.places]
    if len(places) == len(text):  # each letter has a box of its own
        text = _with_cells_apart(characters, text, places, main.height)
        text = _with_raised_marked(characters, text, places, main)
    is_code = all(_is_monospaced(characters, places[place]) for place in (0, len(places) // 2, -1)) if places else False
    is_turned = bool(places) and abs(math.sin(pdfium.raw.FPDFText_GetCharAngle(characters, places[0]))) > 0.7
    return Line(_with_accents_placed(text), row[0].left, row[-1].right, main.bottom, main.height, is_code, is_turned)


def _with_cells_apart(characters: Any, words: str, places: list[int], height: float) -> str:
    """A table's row comes as one line. Put a tab for each space that is too wide to lie between two words."""
    if characters.count_rects(places[0], places[-1] - places[0] + 1) < 2:
        return words
    gaps = {
        space.start(): characters.get_charbox(places[space.end()])[0]
        - characters.get_charbox(places[space.start() - 1])[2]
        for space in re.finditer(" +", words)
    }
    # A narrow justified column stretches all of a line's spaces alike.
    narrowest = min(gaps.values()) if len(gaps) > 1 and words[0].islower() else 0
    least = max(_CELL_GAP * height, 1.5 * narrowest)
    return re.sub(" +", lambda space: "\t" * len(space[0]) if gaps[space.start()] > least else space[0], words)


def _with_raised_marked(characters: Any, words: str, places: list[int], line: _Piece) -> str:
    """Mark the numbers and symbols that are set small and above the line."""

    def is_raised(place: int) -> bool:
        _, bottom, _, top = characters.get_charbox(places[place], loose=True)
        return bool(bottom > line.bottom + 0.2 * line.height and top - bottom < 0.9 * line.height)

    def marked(run: re.Match[str]) -> str:
        start = run.end()
        while start > run.start() and (words[start - 1] == " " or is_raised(start - 1)):
            start -= 1
        raised = words[start : run.end()].lstrip()
        return f"{run[0].removesuffix(raised)}{RAISE}{raised}{LOWER}" if raised else run[0]

    return _MAY_BE_RAISED.sub(marked, words)


def _is_monospaced(characters: Any, place: int) -> bool:
    name = ctypes.create_string_buffer(128)
    pdfium.raw.FPDFText_GetFontInfo(characters, place, name, len(name), None)
    return bool(_MONOSPACED.search(name.value))


def _with_accents_placed(text: str) -> str:
    """TeX draws an accent and its letter one after the other.

    >>> _with_accents_placed("Schr¨odinger, Poincar´e, Garc´ıa, Fran¸cois, Dvoˇr´ak, don´t, `a'")
    "Schrödinger, Poincaré, García, François, Dvořák, don´t, `a'"
    """

    def composed(pair: re.Match[str]) -> str:
        accent, letter = sorted(pair[0], key=lambda character: character not in _COMBINING)
        whole = unicodedata.normalize("NFC", letter.replace("ı", "i") + _COMBINING[accent])
        return whole if len(whole) == 1 else pair[0]

    return _LOOSE_ACCENT.sub(composed, text)

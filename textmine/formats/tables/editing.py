"""Changing some cells of a user's table, and nothing else in its file."""

import codecs
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from textmine.formats.source import Source
from textmine.formats.tables.cells import guarded, quoted
from textmine.formats.tables.grid import delimited_rows, find_delimiter, usual_delimiter
from textmine.formats.text import read_text

_ENCODING_OF_MARK = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass
class Edits:
    """New text by row number and column place. Cells beyond the table's last row or its width extend it."""

    last_row: int
    width: int
    cells: dict[tuple[int, int], str] = field(default_factory=dict)

    def by_row(self) -> dict[int, dict[int, str]]:
        rows: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for (number, place), text in sorted(self.cells.items()):
            rows[number][place] = text
        return rows


def edited_table(path: Path, edits: dict[str, Edits], expected: Collection[str]) -> bytes:
    """The content of a CSV, TSV or xlsx file after the edits of each sheet. `expected` is as when it was read."""
    if path.suffix.lower() == ".xlsx":
        from textmine.formats.tables.workbook_editing import edited_workbook

        return edited_workbook(Source.of(path), edits)
    text, old = _edited_text(path, edits[""], expected), Source.of(path).load()
    mark = next((mark for mark in _ENCODING_OF_MARK if old.startswith(mark)), b"")
    if old.isascii() and not text.isascii():
        mark = codecs.BOM_UTF8  # without it, Excel would garble the new text
    encoding = _ENCODING_OF_MARK.get(mark, "utf-8")
    return mark + (text.replace("\n", "\r\n") if "\r\n".encode(encoding) in old else text).encode(encoding)


def fixed_cells(path: Path, sheet: str) -> set[tuple[int, int]]:
    """The cells that cannot take text without a loss: those with a formula, and those that are merged into another."""
    if path.suffix.lower() != ".xlsx":
        return set()
    from textmine.formats.tables.workbook_editing import Workbook

    return Workbook(Source.of(path)).fixed_cells(sheet)


def _edited_text(path: Path, edits: Edits, expected: Collection[str]) -> str:
    """Other cells stay as they were typed. A row whose cells are all emptied is removed."""
    source, usual = Source.of(path), usual_delimiter(path)
    delimiter = find_delimiter(source, usual, expected)
    # Only new text is guarded against spreadsheets: the owner's cells, such as -5, stay as they are.
    texts = quoted(guarded(pa.array(edits.cells.values(), pa.large_string())), delimiter).to_pylist()
    changes = Edits(edits.last_row, edits.width, dict(zip(edits.cells, texts, strict=True))).by_row()
    width = max([edits.width, *(place + 1 for _, place in edits.cells)])

    def record(cells: list[str], number: int) -> str:
        cells = cells + [""] * (width - len(cells))
        for place, text in changes.pop(number, {}).items():
            cells[place] = text
        return delimiter.join(cells) + "\n" if any(cells) else ""

    lines = [f"{line}\n" for line in read_text(path).rstrip("\n").split("\n")]
    if width > edits.width or min(changes, default=edits.last_row + 1) <= edits.last_row:
        for number, cells in delimited_rows(source, usual, expected):
            if number in changes or width > edits.width:
                span = slice(number - 1, number + sum(cell.count("\n") for cell in cells))
                typed = _typed_cells("".join(lines[span]).removesuffix("\n"), delimiter, len(cells))
                lines[span] = [record(typed, number), *[""] * (len(lines[span]) - 1)]
    return "".join([*lines, *(record([], number) for number in list(changes))])


def _typed_cells(record: str, delimiter: str, count: int) -> list[str]:
    """A row's cells with their quotation marks and spaces."""
    plain, mark = record.split(delimiter), re.escape(delimiter)
    return plain if len(plain) == count else re.findall(rf'( *"(?:[^"]|"")*"|[^{mark}]*){mark}', record + delimiter)

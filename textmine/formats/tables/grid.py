"""Rows of cells from CSV, TSV and spreadsheets, as people save them: any delimiter, empty rows, several sheets."""

import csv
import io
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from textmine.errors import InputError
from textmine.formats.archives import load_package
from textmine.formats.omissions import Omission, warn_of
from textmine.formats.source import MAX_DOCUMENT_SIZE, ReadError, Source
from textmine.formats.tables.cells import unguarded
from textmine.formats.tables.headers import Row, column_key
from textmine.formats.text import text_lines
from textmine.runtime.progress import log

Content = TypeVar("Content")
Usable = TypeVar("Usable")
_SAMPLE_LINES = 200  # from which the delimiter is told
_DELIMITERS = ",;\t"
_FENCE = re.compile("```([ct]sv)?")  # left around a table that was copied from a chat
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
_CSV_LIMIT_LOCK = threading.Lock()


def cell_text(value: Any) -> str:
    """A value as a person would have typed it.

    >>> [cell_text(value) for value in (None, 2024.0, True, ["a", "b"], float("nan"))]
    ['', '2024', 'true', 'a | b', '']
    """
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return cell_text(value.tolist())
    if isinstance(value, list | tuple):
        return " | ".join(map(cell_text, value))
    return str(value)


def cell_value(value: Any) -> str:
    r"""A cell that is compared with others, spelled one way however it was typed or exported.

    >>> cell_value(" cafe\u0301\xa0noir ")
    'café noir'
    """
    text = cell_text(value)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\xa0", " ").encode(errors="replace").decode())
    return text.strip()


def find_delimiter(source: Source, usual: str, expected: Collection[str]) -> str:
    """`usual` is the delimiter that the file's extension promises. It wins unless another fits better."""
    head = list(islice(text_lines(source), _SAMPLE_LINES))
    if head and (declared := _EXCEL_HINT.fullmatch(head[0])):
        return declared[1]
    return max(usual + _DELIMITERS, key=lambda one: _fit(_csv_rows(source, head, delimiter=one), expected))


def delimited_rows(
    source: Source, usual: str, expected: Collection[str] = (), *, is_certain: bool = False
) -> Iterator[Row]:
    """The rows that hold anything."""
    delimiter = usual if is_certain else find_delimiter(source, usual, expected)
    # Spreadsheets quote the cells of a TSV file; most programs do not, and then a quotation mark is text.
    quoted = delimiter != "\t" or _is_well_quoted(source)
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    for line, cells in _csv_rows(source, text_lines(source), delimiter=delimiter, quoting=quoting, strict=True):
        if delimiter != "\t" and _swallows_rows(cells, delimiter):
            log.warning(
                "In %s, line %d, a quotation mark opens a cell whose next lines look like rows, and these are read as "
                "part of it. If they are rows, put the cell in quotation marks and double the one inside it.",
                *(source.label, line),
            )
        if len(cells) == 1 and _FENCE.fullmatch(cells[0]):
            continue
        if any(map(str.strip, cells)) and not (line == 1 and _EXCEL_HINT.fullmatch(delimiter.join(cells))):
            yield line, cells


def _csv_rows(source: Source, lines: Iterable[str], **dialect: Any) -> Iterator[Row]:
    """The csv module's limit on a cell is short and belongs to the whole process, so it is lifted a row at a time."""
    reader = csv.reader(lines, skipinitialspace=True, **dialect)
    while True:
        line = reader.line_num + 1
        with _CSV_LIMIT_LOCK:
            usual_limit = csv.field_size_limit(MAX_DOCUMENT_SIZE)
            try:
                cells = next(reader, None)
            except csv.Error as error:
                if "field limit" in str(error):
                    source.check_size(MAX_DOCUMENT_SIZE + 1, line)
                advice = "Close it, and double any quotation mark inside it."
                raise source.error(f"a quoted cell is not closed where it should be. {advice}", line) from None
            finally:
                csv.field_size_limit(usual_limit)
        if cells is None:
            return
        yield line, cells


def _fit(head: Iterable[Row], expected: Collection[str]) -> tuple[bool, float]:
    """Whether a delimiter lays bare a known header, and the share of rows that it cuts into equally many cells."""
    rows = [cells for _, cells in head if any(cells)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    header = next((cells for cells in rows if len(cells) > 1), [])
    known = any(column_key(cell) in expected for cell in header)
    share = max(widths.values(), default=0) / max(len(rows), 1)
    # One column of prose has the odd semicolon, which is no reason to leave the usual delimiter.
    return known, share if known or share >= 0.5 else 0


def _is_well_quoted(source: Source) -> bool:
    try:
        rows = _csv_rows(source, text_lines(source), delimiter="\t", strict=True)
        return not any(_swallows_rows(cells, "\t") for _, cells in rows)
    except InputError:
        return False


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Whether a quoted cell runs over lines that are each a whole row, from one stray quotation mark to the next."""
    if len(cells) < 2 or "\n" not in "".join(cells):
        return False
    rows = [line.split(delimiter) for line in delimiter.join(cells).split("\n") if line]
    if len(rows) < 2 or any(len(row) != len(cells) for row in rows):
        return False
    # Prose has commas enough for that, so there the lines must also start alike, with a number or a date.
    return delimiter == "\t" or (
        any(map(str.isdigit, cells[0])) and len({re.sub(r"\d+", "0", row[0]) for row in rows}) == 1
    )


def sheets(source: Source) -> Iterator[tuple[str, list[Row]] | Omission]:
    """The name and rows of each sheet that holds anything."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with source.parsing("xlsx"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(load_package(source)))
        for sheet in book.sheets_metadata:
            if sheet.typ != SheetTypeEnum.WorkSheet:
                continue
            values = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
            rows = [(number, list(map(cell_text, cells))) for number, cells in enumerate(values, 1)]
            if not (rows := [row for row in rows if any(map(str.strip, row[1]))]):
                continue
            if sheet.visible == SheetVisibleEnum.Visible:
                yield sheet.name, rows
            else:
                yield Omission("sheet", "hidden", source.label, sheet.name, "To read one, unhide it.")


def sort_out(
    source: Source,
    tables: Iterable[tuple[str, Content] | Omission],
    interpret: Callable[[str, Content], Usable | None],
    unit: str = "sheet",
) -> tuple[list[Usable], list[Omission]]:
    """What `interpret` makes of each of a file's tables, and an omission for each one that it refuses.

    It refuses a table by an `InputError`, and gives None for one without rows. If it refuses all, so does this.
    """
    usable, omissions, refusals = [], [], {}
    for table in tables:
        if isinstance(table, Omission):
            omissions.append(table)
            continue
        try:
            usable.append(interpret(*table))
        except InputError as refusal:
            refusals[table[0]] = refusal
    found = [each for each in usable if each is not None]
    causes = {name: one.problem if isinstance(one, ReadError) else one.message for name, one in refusals.items()}
    if not found and len(refusals) > 1:
        raise source.error(" ".join(f"In {unit} '{name}', {cause}" for name, cause in causes.items()))
    if not found and refusals:
        raise next(iter(refusals.values()))
    omissions += [Omission(unit, "not usable", source.label, name, f"There, {cause}") for name, cause in causes.items()]
    return found, omissions


def usable_sheets(
    path: Path, expected: Collection[str], interpret: Callable[[str, list[Row]], Usable | None]
) -> list[Usable]:
    """`sort_out` for the sheets of a workbook or the one table of a CSV file, with a warning for those left out."""
    found, omissions = sort_out(Source.of(path), grids_and_hidden(path, expected), interpret)
    warn_of(omissions)
    return found


def usual_delimiter(path: Path) -> str:
    return "\t" if path.suffix.lower() == ".tsv" else ","


def grids(path: Path, expected: Collection[str]) -> list[tuple[str, list[Row]]]:
    """The visible tables, for a first look. To read a file, use `usable_sheets`, which accounts for all of them."""
    return [table for table in grids_and_hidden(path, expected) if not isinstance(table, Omission)]


def grids_and_hidden(path: Path, expected: Collection[str]) -> list[tuple[str, list[Row]] | Omission]:
    """The named sheets of a workbook, or the one table of a CSV or TSV file, which textmine may have written."""
    if path.suffix.lower() == ".xlsx":
        return list(sheets(Source.of(path)))
    rows = delimited_rows(Source.of(path), usual_delimiter(path), expected)
    table = [(number, list(map(unguarded, cells))) for number, cells in rows]
    return [("", table)] if table else []

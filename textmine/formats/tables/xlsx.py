"""A table as an xlsx workbook, in which text is always text.

XlsxWriter makes the workbook with its header row. The other rows are made a column at a time and put into its sheet,
because a call for each cell would take many times as long.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from textmine.errors import OptionError
from textmine.formats.tables.cells import concatenate, is_number, readable, text_bytes

MAX_ROWS = 1_048_575  # below the header
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
_SHEET = "xl/worksheets/sheet1.xml"
_BATCH_ROWS = 16_384
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_NOT_IN_XML = [*map(chr, [*range(9), *range(11, 32)]), "\ufffe", "\uffff"]  # a parser would also change \r


def write_workbook(table: pa.Table, stream: IO[bytes], path: Path) -> None:
    _check_fits(path, table.num_rows, MAX_ROWS, "rows")
    _check_fits(path, table.num_columns, MAX_COLUMNS, "columns")
    columns = [column if is_number(column.type) else readable(column.combine_chunks()) for column in table.columns]
    lengths = [10 if is_number(column.type) else pc.max(pc.utf8_length(column)).as_py() or 0 for column in columns]
    _check_fits(path, max(lengths, default=0), MAX_CELL_LENGTH, "characters in a cell")
    table = pa.table(columns, names=table.column_names)
    with (
        _header_only(table, lengths) as start,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in start.namelist():
            is_huge = (
                name == _SHEET and 6 * table.nbytes + 80 * table.num_rows * table.num_columns > zipfile.ZIP64_LIMIT
            )
            with book.open(name, "w", force_zip64=is_huge) as member:
                for piece in _sheet(start.read(name), table) if name == _SHEET else [start.read(name)]:
                    member.write(piece)


def _header_only(table: pa.Table, lengths: list[int]) -> zipfile.ZipFile:
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same table gives the same bytes
        sheet = book.add_worksheet("textmine")
        bold = book.add_format({"bold": True})
        for place, (name, length) in enumerate(zip(table.column_names, lengths, strict=True)):
            sheet.set_column(place, place, min(max(length, len(name) + 2) + 2, 60))
            sheet.write_string(0, place, name, bold)
        if "decision" in table.column_names and table.num_rows:
            place = table.column_names.index("decision")
            sheet.data_validation(1, place, table.num_rows, place, {"validate": "list", "source": ["accept", "reject"]})
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, table.num_rows, max(table.num_columns - 1, 0))
    return zipfile.ZipFile(packed)


def _sheet(header_only: bytes, table: pa.Table) -> Iterator[bytes | memoryview]:
    head, closing, tail = header_only.partition(b"</sheetData>")
    last_cell = xl_rowcol_to_cell(table.num_rows, max(table.num_columns - 1, 0))
    yield re.sub(b'<dimension ref="[^"]*"', f'<dimension ref="A1:{last_cell}"'.encode(), head)
    for start in range(0, table.num_rows, _BATCH_ROWS):
        batch = table.slice(start, _BATCH_ROWS)
        numbers = readable(pa.array(range(start + 2, start + 2 + batch.num_rows)))
        cells = (
            _cells(column.combine_chunks(), concatenate(f'<c r="{xl_col_to_name(place)}', numbers))
            for place, column in enumerate(batch.columns)
        )
        yield text_bytes(concatenate('<row r="', numbers, '">', *cells, "</row>"))
    yield closing + tail


def _cells(column: pa.Array, openings: pa.Array) -> pa.Array:
    """The XML of a column's cells, and nothing for an empty one. A sheet has no infinity, so that is text."""
    texts = readable(column.cast(pa.int8()) if pa.types.is_boolean(column.type) else column)

    def as_text() -> pa.Array:
        return concatenate(openings, '" t="inlineStr"><is><t xml:space="preserve">', _escaped(texts), "</t></is></c>")

    if not is_number(column.type):
        return pc.if_else(pc.equal(texts, ""), texts, as_text())
    cells = concatenate(openings, '" t="b"><v>' if pa.types.is_boolean(column.type) else '"><v>', texts, "</v></c>")
    if pa.types.is_floating(column.type) and pc.any(pc.is_inf(column)).as_py():
        cells = pc.if_else(pc.is_inf(column), as_text(), cells)
    return pc.if_else(pc.is_null(column, nan_is_null=True), "", cells)


def _escaped(texts: pa.Array) -> pa.Array:
    """Besides XML's own escapes, a sheet writes a control character as _x0001_."""
    data = bytes(text_bytes(texts))
    if b"_x" in data:
        texts = pc.replace_substring_regex(texts, "_(x[[:xdigit:]]{4}_)", r"_x005F_\1")
    for character, escape in (_ENTITIES | {one: f"_x{ord(one):04X}_" for one in _NOT_IN_XML}).items():
        if character.encode() in data:
            texts = pc.replace_substring(texts, character, escape)
    return texts


def _check_fits(path: Path, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise OptionError(
            f"Cannot write {path}: a sheet holds at most {limit:,} {what}, and the table has {size:,}. "
            "Write csv or parquet, or ask for fewer results."
        )

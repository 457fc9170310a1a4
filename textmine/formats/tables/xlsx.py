"""A table as an xlsx workbook, in which text is always text."""

import io
import math
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from textmine.errors import OptionError
from textmine.formats.tables.cells import is_number, readable

MAX_ROWS = 1_048_575  # below the header
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767


def write_workbook(table: pa.Table, stream: IO[bytes], path: Path) -> None:
    _check_fits(path, table.num_rows, MAX_ROWS, "rows")
    _check_fits(path, table.num_columns, MAX_COLUMNS, "columns")
    columns = [column if is_number(column.type) else readable(column.combine_chunks()) for column in table.columns]
    lengths = [10 if is_number(column.type) else pc.max(pc.utf8_length(column)).as_py() or 0 for column in columns]
    _check_fits(path, max(lengths, default=0), MAX_CELL_LENGTH, "characters in a cell")
    packed = io.BytesIO()
    with TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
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
        batches = pa.table(columns, names=table.column_names).to_batches(10_000)
        rows = (row for batch in batches for row in zip(*(column.to_pylist() for column in batch.columns), strict=True))
        for number, row in enumerate(rows, 1):
            for place, value in enumerate(row):
                _write_cell(sheet, number, place, value)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError of a full disk
    stream.write(packed.getbuffer())


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    if isinstance(value, str):
        if value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would copy this into the sheet as XML
            sheet.write_rich_string(row, column, value[0], value[1], value[2:])
        elif value:
            sheet.write_string(row, column, value)
    elif isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif value is not None and math.isinf(value):
        sheet.write_string(row, column, str(value))
    elif value is not None and not math.isnan(value):
        sheet.write_number(row, column, value)


def _check_fits(path: Path, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise OptionError(
            f"Cannot write {path}: a sheet holds at most {limit:,} {what}, and the table has {size:,}. "
            "Write csv or parquet, or ask for fewer results."
        )

"""New cells in a user's workbook, which look like the cells beside them."""

import io
from copy import copy
from typing import Any

import openpyxl
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.table import TableColumn

from textmine.formats.archives import load_package
from textmine.formats.source import Source
from textmine.formats.terminologies.concepts import xml_safe

_NEW_COLUMN_WIDTH = 30


def edited_workbook(
    source: Source, sheet_name: str, edits: dict[tuple[int, int], str], last_row: int, last_column: int
) -> bytes:
    """`edits` go by row number and column place. Those beyond `last_row` or `last_column` extend the table."""
    with source.parsing("xlsx"):
        book = openpyxl.load_workbook(io.BytesIO(load_package(source)), rich_text=True)
    sheet = book[sheet_name]
    for (row, place), text in edits.items():
        cell = sheet.cell(row, place + 1)
        if isinstance(cell, openpyxl.cell.MergedCell):
            raise source.error(f"the cell {cell.coordinate} is merged, and cannot take an entry. Unmerge it.")
        cell.value = xml_safe(text)
        cell.data_type = "s"  # never a formula
        if row > last_row or cell.column > last_column:
            model = sheet.cell(min(row, last_row), min(cell.column, last_column))
            for part in ("font", "fill", "border", "alignment", "protection", "number_format"):
                setattr(cell, part, copy(getattr(model, part)))
        if cell.column > last_column:
            sheet.column_dimensions[cell.column_letter].width = _NEW_COLUMN_WIDTH
    down = max([last_row, *(row for row, _ in edits)])
    right = max([last_column, *(place + 1 for _, place in edits)])
    _extend_ranges(sheet, last_row, last_column, down, right)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _extend_ranges(sheet: Any, last_row: int, last_column: int, down: int, right: int) -> None:
    """Sorting by a filter that left the new columns out would part them from their rows."""
    tables = [table for table in sheet.tables.values() if not table.totalsRowCount]
    for holder in [sheet.auto_filter, *tables, *(table.autoFilter for table in tables)]:
        if holder is None or not holder.ref:
            continue
        cells = CellRange(holder.ref)
        if cells.max_row >= last_row and cells.max_col >= last_column:
            for column in range(cells.max_col + 1, right + 1) if hasattr(holder, "tableColumns") else ():
                number = 1 + max(each.id for each in holder.tableColumns)
                holder.tableColumns.append(TableColumn(id=number, name=sheet.cell(cells.min_row, column).value))
            cells.expand(right=max(right - cells.max_col, 0), down=max(down - cells.max_row, 0))
            holder.ref = cells.coord

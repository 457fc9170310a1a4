"""New text in a user's workbook.

Spreadsheet libraries write a workbook anew, and drop the values of formulas, text boxes and whatever else they do not
know. So the XML of the sheets is edited here, and all other parts are copied as they are.
"""

import io
import re
import zipfile
from bisect import bisect_left
from copy import deepcopy
from functools import cached_property
from typing import Any

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from textmine.formats.archives import Package
from textmine.formats.safe_xml import parse_xml, xml_bytes
from textmine.formats.source import Source
from textmine.formats.tables.editing import Edits
from textmine.formats.terminologies.concepts import xml_safe

_NEW_COLUMN_WIDTH = 30
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def edited_workbook(source: Source, edits: dict[str, Edits]) -> bytes:
    book = Workbook(source)
    with source.parsing("xlsx"):
        for sheet, changes in edits.items():
            book.edit(sheet, changes)
        return book.packed()


class Workbook:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._parsed: dict[str, Any] = {}
        self._changed: set[str] = set()
        with source.parsing("xlsx"):
            self._package = Package(source)
            (self._main,) = self._package.related("", "officeDocument").values()

    def _part(self, name: str, to_change: bool = False) -> Any:
        if name not in self._parsed:
            self._parsed[name] = parse_xml(self._package[name])
        if to_change:
            self._changed.add(name)
        return self._parsed[name]

    def _sheet_part(self, name: str) -> str:
        sheet = next(sheet for sheet in self._part(self._main).iter("{*}sheet") if sheet.get("name") == name)
        reference = next(value for key, value in sheet.items() if key.endswith("}id"))
        return self._package.related(self._main, "worksheet")[reference]

    def fixed_cells(self, name: str) -> set[tuple[int, int]]:
        with self._source.parsing("xlsx"):
            sheet = self._part(self._sheet_part(name))
            rows = {number: _cells(row) for number, row in _rows(sheet).items()}
            fixed = {
                (n, place) for n, cells in rows.items() for place in cells if cells[place].find("{*}f") is not None
            }
            for area in sheet.iter("{*}mergeCell", "{*}f"):  # a formula with a range fills all of it
                top, left, bottom, right = _bounds(area.get("ref", "A1"))
                covered = [(number, place) for number in range(top, bottom + 1) for place in range(left, right + 1)]
                fixed.update(covered[1:])
            return fixed

    def edit(self, name: str, edits: Edits) -> None:
        sheet = self._part(part := self._sheet_part(name), to_change=True)
        data, rows = sheet.find("{*}sheetData"), _rows(sheet)
        numbers, last = sorted(rows), _cells(rows[edits.last_row]) if edits.last_row in rows else {}
        for number, texts in edits.by_row().items():
            if number not in rows:
                rows[number] = _add(data, "row", r=str(number))
                if (later := bisect_left(numbers, number)) < len(numbers):
                    rows[numbers[later]].addprevious(rows[number])
            rows[number].attrib.pop("spans", None)
            cells = _cells(rows[number])
            for place, text in texts.items():
                if place not in cells:  # it looks like the cell above or beside it
                    model = (last if number > edits.last_row else cells).get(min(place, edits.width - 1))
                    style = {} if model is None or "s" not in model.attrib else {"s": model.get("s")}
                    cells[place] = _add(rows[number], "c", r=xl_rowcol_to_cell(number - 1, place), **style)
                    rows[number].insert(sorted(cells).index(place), cells[place])
                self._write(cells[place], text)
        bottom = max([edits.last_row, *(number for number, _ in edits.cells)])
        right = max([edits.width - 1, *(place for _, place in edits.cells)])
        _widen_columns(sheet, range(edits.width, right + 1))
        for extent in sheet.findall("{*}dimension"):
            _extend(extent, bottom, right)
        # Sorting by a filter that left the new cells out would part them from their rows.
        tables = [self._part(table, to_change=True) for table in self._package.related(part, "table").values()]
        for area in (*sheet.findall("{*}autoFilter"), *tables):
            top, _, old_bottom, old_right = _bounds(area.get("ref", "A1"))
            if old_bottom >= edits.last_row and old_right == edits.width - 1:
                headers = [edits.cells.get((top, place), f"Column{place}") for place in range(edits.width, right + 1)]
                _extend_table(area, bottom, right, headers)
        for settings in self._part(self._main, to_change=True).findall("{*}calcPr"):
            settings.set("fullCalcOnLoad", "1")  # a formula may depend on an edited cell

    def _write(self, cell: Any, text: str) -> None:
        """Always as text, never as a formula. Words that are there already keep their fonts."""
        runs = self._runs(cell)
        kept = "".join(run.findtext("{*}t", "") for run in runs)
        cell[:] = []
        cell.attrib.pop("t", None)
        if text:
            cell.set("t", "inlineStr")
            parent = _add(cell, "is")
            if runs and text.startswith(kept):
                parent.extend(map(deepcopy, runs))
                parent, text = _add(parent, "r"), text.removeprefix(kept)
            # In this format, _x0041_ would stand for A.
            _add(parent, "t", **{_XML_SPACE: "preserve"}).text = re.sub(
                "_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", xml_safe(text)
            )

    def _runs(self, cell: Any) -> list[Any]:
        if cell.get("t") != "s":
            return list(cell.findall("{*}is/{*}r"))
        return list(self._shared_strings[int(cell.findtext("{*}v"))].findall("{*}r"))

    @cached_property
    def _shared_strings(self) -> Any:
        (name,) = self._package.related(self._main, "sharedStrings").values()
        return self._part(name)

    def packed(self) -> bytes:
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
            for member in self._package.archive.infolist():
                name = member.filename
                content = xml_bytes(self._parsed[name]) if name in self._changed else self._package.archive.read(name)
                copy.writestr(zipfile.ZipInfo(name, member.date_time), content, zipfile.ZIP_DEFLATED)
        return stream.getvalue()


def _rows(sheet: Any) -> dict[int, Any]:
    """A row or a cell need not state its place. Here it does, so that others can be put between them."""
    rows, number = {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        row.set("r", str(number))
        rows[number] = row
    return rows


def _cells(row: Any) -> dict[int, Any]:
    cells, place = {}, -1
    for cell in row.iterfind("{*}c"):
        if "r" not in cell.attrib:
            cell.set("r", xl_rowcol_to_cell(int(row.get("r")) - 1, place + 1))
        place = xl_cell_to_rowcol(cell.get("r"))[1]
        cells[place] = cell
    return cells


def _bounds(area: str) -> tuple[int, int, int, int]:
    """The first row number and column place, and the last.

    >>> _bounds("B2:C7")
    (2, 1, 7, 2)
    """
    corners = area.split(":")
    (top, left), (bottom, right) = xl_cell_to_rowcol(corners[0]), xl_cell_to_rowcol(corners[-1])
    return top + 1, left, bottom + 1, right


def _extend(area: Any, bottom: int, right: int) -> None:
    top, left, old_bottom, old_right = _bounds(area.get("ref"))
    end = xl_rowcol_to_cell(max(bottom, old_bottom) - 1, max(right, old_right))
    area.set("ref", f"{xl_rowcol_to_cell(top - 1, left)}:{end}")


def _extend_table(table: Any, bottom: int, right: int, headers: list[str]) -> None:
    """A table or a filter takes in the new columns, and the new rows unless its totals stand above them."""
    for area in (table, *table.findall("{*}autoFilter")):
        _extend(area, bottom if table.get("totalsRowCount", "0") == "0" else 0, right)
    for columns in table.findall("{*}tableColumns"):
        for header in headers:
            _add(columns, "tableColumn", id=str(1 + max(int(column.get("id")) for column in columns)), name=header)
        columns.set("count", str(len(columns)))


def _widen_columns(sheet: Any, places: range) -> None:
    columns = sheet.find("{*}cols")
    for place in places:
        if columns is None:
            sheet.find("{*}sheetData").addprevious(columns := _add(sheet, "cols"))
        if all(int(column.get("max")) <= place for column in columns):
            _add(columns, "col", min=str(place + 1), max=str(place + 1), width=str(_NEW_COLUMN_WIDTH), customWidth="1")


def _add(parent: Any, tag: str, /, **attributes: str) -> Any:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)

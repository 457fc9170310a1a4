"""Ready-made transactions: a basket a row, or a table with a row for each item of a basket."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from textmine.errors import option, suggest
from textmine.formats.documents.document import SPACE_IN_TOKEN, Part
from textmine.formats.omissions import Omission
from textmine.formats.source import Source
from textmine.formats.tables.grid import cell_value, delimited_rows, sheets, sort_out
from textmine.formats.tables.headers import Row, column_key
from textmine.formats.tables.records import Record, Table
from textmine.formats.text import text_lines
from textmine.options.reading import FileOptions

_COLUMN_NAME = re.compile(r"item[ _(s)]*\d*|(product|column|v)[ _]?\d+|", re.IGNORECASE)


def read_baskets(source: Source, options: FileOptions) -> Iterator[Part | Omission]:
    """There is no header, and rows differ in length, so the commonest delimiter is the one."""
    tables: Iterable[tuple[str, Iterable[Row]] | Omission]
    if source.label.lower().endswith(".xlsx"):
        tables = sheets(source)
    else:
        head = "".join(islice(text_lines(source), 1000))
        tables = [("", delimited_rows(source, max(",;\t", key=head.count), is_certain=True))]
    for table in tables:
        if isinstance(table, Omission):
            yield table
            continue
        sheet, rows = table
        for number, cells in rows:
            if cells[0].startswith("# ") or (
                number == 1 and len(cells) > 1 and all(map(_COLUMN_NAME.fullmatch, cells))
            ):
                yield Omission("row", "with a comment or column names", source.label, number)
            else:
                yield basket_part(cells, number)._replace(table=sheet, metadata={"sheet": sheet} if sheet else {})


def grouped_baskets(
    source: Source, tables: Iterable[Table | Omission], options: FileOptions
) -> Iterator[Part | Omission]:
    """A basket's rows need not be adjacent. Its metadata is what all of them agree on."""
    wanted = str(options.basket_column), str(options.item_column)
    found, omissions = sort_out(source, tables, lambda name, records: _with_columns(source, name, records, wanted))
    yield from omissions
    for table, records, (basket_column, item_column) in found:
        baskets: dict[str, tuple[int, list[str], dict[str, str]]] = {}
        for number, record in records:
            cells = {key: cell_value(value) for key, value in record.items()}
            id, item = unicodedata.normalize("NFKC", cells.get(basket_column, "")), cells.pop(item_column, "")
            if not (id and item):
                yield Omission("row", "without a basket or an item", source.label, f"{table} {number}".lstrip())
                continue
            _, items, metadata = baskets.setdefault(id, (number, [], cells))
            items.append(item)
            for key in [key for key, value in metadata.items() if cells.get(key) != value]:
                del metadata[key]
        for id, (number, items, metadata) in baskets.items():
            yield basket_part(items, number)._replace(table=table, id=id, metadata=metadata)


def _with_columns(
    source: Source, table: str, records: Iterator[Record], wanted: tuple[str, str]
) -> tuple[str, Iterator[Record], list[str]] | None:
    if (first := next(records, None)) is None:
        return None
    columns = {column_key(column): column for column in first[1]}
    for name, key in zip(wanted, ("basket_column", "item_column"), strict=True):
        if column_key(name) not in columns:
            listing = f"Give {option(key)} one of {', '.join(first[1])}."
            raise source.error(f"it has no column '{name}'.{suggest(name, first[1])} {listing}")
    return table, chain([first], records), [columns[column_key(name)] for name in wanted]


def basket_part(items: list[str], row: int) -> Part:
    """One sentence, whose tokens are the items as given."""
    return Part(
        "\t".join(filter(None, (SPACE_IN_TOKEN.join(cell_value(item).split()) for item in items))), row, kind="tokens"
    )

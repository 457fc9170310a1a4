"""A table's rows as documents: one column is the text, one may be the name, and the rest are metadata."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from textmine.errors import option, suggest
from textmine.formats.documents.baskets import basket_part, grouped_baskets
from textmine.formats.documents.document import Part
from textmine.formats.documents.prose import without_markup
from textmine.formats.omissions import Omission
from textmine.formats.source import Source
from textmine.formats.tables.grid import cell_text, cell_value, sort_out
from textmine.formats.tables.headers import column_key, is_sentence
from textmine.formats.tables.records import TOP_LEVEL, Record, frame_records, tables_in
from textmine.options.reading import FileOptions

if TYPE_CHECKING:
    import pandas as pd

TEXT_KEYS = ("text", "body", "content", "contents", "full text", "fulltext", "review", "review text", "reviewtext")
ID_KEYS = ("id", "doc id", "docid", "document id")
NAME_KEYS = ("doc name", "name")  # good enough to cite a document by, but too often its author to identify it
SAMPLE_ROWS = 200  # rows from which the columns are told apart


@dataclass(eq=False)
class _Table:
    name: str
    sample: list[Record]
    rest: Iterator[Record]
    column: str  # of the text
    is_named: bool  # the column's name, not only its content, says that it holds the text
    extra_headers: list[int]  # the numbers of rows that continue the header


def _read_table(format: str, source: Source, options: FileOptions) -> Iterator[Part | Omission]:
    if options.basket_column:
        columns = {column_key(options.basket_column), column_key(options.item_column)}
        yield from grouped_baskets(source, tables_in(source, format, columns), options)
        return
    wanted = options.text_column
    expected = {column_key(wanted)} if wanted else {*TEXT_KEYS, *ID_KEYS, *NAME_KEYS}
    unit = "sheet" if format == "xlsx" else "list"
    tables, omissions = sort_out(source, tables_in(source, format, expected), partial(_table, source, wanted), unit)
    # The other sheets of a workbook hold notes and lookup lists.
    with_prose = [table for table in tables if _holds_prose(table.sample, table.column)]
    if any(len(table.sample) > 1 for table in with_prose):  # what stands beside such a list is a note on it
        with_prose = [table for table in with_prose if table.name != TOP_LEVEL]
    chosen = [table for table in tables if table.is_named] or with_prose or tables
    if not any(table.is_named for table in chosen) and len({column_key(table.column) for table in chosen}) > 1:
        choices = ", ".join(f"'{table.column}' in {unit} '{table.name}'" for table in chosen)
        raise source.error(f"the text could be {choices}. Choose with {option('text_column')}.")
    yield from omissions
    for table in tables:
        if table in chosen:
            yield from _parts(source, table, {"sheet": table.name} if len(chosen) > 1 else {})
        else:
            advice = f"If its column '{table.column[:40]}' holds documents, name it '{chosen[0].column}'."
            yield Omission(unit, "without the text column", source.label, table.name, advice)


read_csv, read_tsv, read_xlsx, read_json, read_jsonl, read_parquet = (
    partial(_read_table, format) for format in ("csv", "tsv", "xlsx", "json", "jsonl", "parquet")
)


def frame_parts(source: Source, frame: "pd.DataFrame", options: FileOptions) -> Iterator[Part | Omission]:
    if options.basket_column:
        yield from grouped_baskets(source, [("", frame_records(frame))], options)
    elif options.format == "baskets":
        yield from (basket_part(list(map(cell_text, record.values())), row) for row, record in frame_records(frame))
    elif table := _table(source, options.text_column, "", frame_records(frame)):
        for part in _parts(source, table, {}):
            if isinstance(part, Part) and not (part.id or part.name):
                part = part._replace(name=str(frame.index[part.row]))
            yield part


def _table(source: Source, wanted: str | None, name: str, records: Iterator[Record]) -> _Table | None:
    sample = list(islice(records, SAMPLE_ROWS))
    extra = _extra_header_rows(sample)
    if not sample[extra:]:
        return None
    column = _text_column(source, sample[extra:], wanted)
    is_named = wanted is not None or column_key(column) in TEXT_KEYS
    return _Table(name, sample[extra:], records, column, is_named, [number for number, _ in sample[:extra]])


def _extra_header_rows(sample: list[Record]) -> int:
    """Survey tools write up to three header rows. Above a column of dates or numbers, these restate its name."""

    def restates(record: dict[str, Any], below: list[Record]) -> bool:
        return "Open-Ended Response" in map(cell_text, record.values()) or any(
            (name := column_key(column).replace(" ", ""))
            and name in column_key(value).replace(" ", "")
            and not re.search(r"\d", value)
            and _holds_numbers(below, column)
            for column, value in record.items()
            if isinstance(value, str)
        )

    for count in (2, 1):
        if sample[count:] and all(restates(record, sample[count:]) for _, record in sample[:count]):
            return count
    return 0


def _parts(source: Source, table: _Table, shared: dict[str, str]) -> Iterator[Part | Omission]:
    column = table.column
    id_column, name_column = (_distinct_column(table, keys) for keys in (ID_KEYS, NAME_KEYS))
    yield from (Omission("row", "of the header", source.label, number) for number in table.extra_headers)
    for key in _lists_of_prose(table.sample, column):
        advice = "It is kept as metadata. To mine its texts, give each a record of its own."
        yield Omission("list", "inside the records", source.label, key, advice)
    for number, record in chain(table.sample, table.rest):
        if column not in record:
            problem = f"the record has no '{column}' (its keys: {', '.join(record) or 'none'})."
            raise source.error(f"{problem} Give every record that key; null will do.", number)
        if isinstance(record[column], list) and dict in map(type, record[column]):
            raise source.error(f"'{column}' holds objects, not text. Give each of them a record of its own.", number)
        try:
            text = _as_prose(record[column])
        except UnicodeDecodeError:
            raise source.error(f"row {number}: '{column}' holds bytes that are not UTF-8. Store it as text.") from None
        if text == column and len(record) > 1 and all(key == value for key, value in record.items()):
            yield Omission("row", "of the header", source.label, number)  # as in files that were joined end to end
            continue
        metadata = shared | {_storable(key): cell_value(value) for key, value in record.items() if key != column}
        id = metadata.get(id_column, "") if id_column else ""
        id = id.removesuffix(".0") if id[:-2].isdigit() else id  # a program took the column for fractions
        name = metadata.get(name_column, "") if name_column and not id else ""
        yield Part(text, number, "row", table.name, id, name, metadata)


def _distinct_column(table: _Table, keys: Iterable[str]) -> str | None:
    """The first of these columns that tells the sample's rows apart."""
    columns = {column_key(column): column for column in table.sample[0][1] if column != table.column}
    for column in (columns[key] for key in keys if key in columns):
        texts_of: dict[str, set[str]] = {}
        for _, record in table.sample:
            texts_of.setdefault(cell_text(record.get(column)), set()).add(cell_text(record.get(table.column)))
        if all(len(texts) == 1 for value, texts in texts_of.items() if value):
            return column
    return None


def _lists_of_prose(sample: list[Record], text_column: str) -> list[str]:
    """Keys such as 'comments', whose objects hold sentences."""
    lists = ((key, value) for _, record in sample for key, value in record.items() if isinstance(value, list))
    objects = ((key, item) for key, items in lists if key != text_column for item in items if isinstance(item, dict))
    return sorted(
        {key for key, item in objects if any(is_sentence(one) for one in item.values() if isinstance(one, str))}
    )


def _as_prose(value: Any) -> str:
    if isinstance(value, bytes):
        value = value.decode()
    text = "\n\n".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value)
    return _storable(without_markup(text))


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, as in a message cut off inside an emoji. No file can store that."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _text_column(source: Source, sample: list[Record], wanted: str | None) -> str:
    """The column asked for, or else the only one with a text column's name, or the only one that holds prose."""
    columns = list(dict.fromkeys(key for _, record in sample for key in record))
    listing = f"The columns are: {', '.join(column[:40] for column in columns)}."
    if wanted in columns:
        return str(wanted)
    if wanted is not None:
        matches = [column for column in columns if column_key(column) == column_key(wanted)]
        if len(matches) == 1:
            return matches[0]
        raise source.error(f"it has no column '{wanted}'.{suggest(wanted, columns)} {listing}")
    for matches in (
        [column for column in columns if column_key(column) == "text"],
        [column for column in columns if column_key(column) in TEXT_KEYS and not _holds_numbers(sample, column)],
        [column for column in columns if _holds_prose(sample, column)],
        columns,
    ):
        if len(matches) == 1 and not is_sentence(matches[0]):
            return matches[0]
        if matches:
            break
    choice = f"with {option('text_column')}. {listing}"
    if any(map(is_sentence, columns)):
        raise source.error(
            "its first row looks like text, not like column names. Add a header row, "
            f"use {option('format')} lines if each line is a document, or choose {choice}"
        )
    raise source.error(f"it is not clear which column holds the text. Choose {choice}")


def _holds_numbers(sample: list[Record], column: str) -> bool:
    """A column named review may hold the stars."""
    return re.fullmatch(r"[\d\s.,:/-]+", "".join(cell_text(record.get(column)) for _, record in sample)) is not None


def _holds_prose(sample: list[Record], column: str) -> bool:
    values = [record.get(column) for _, record in sample]
    words = [len(value.split(maxsplit=50)) for value in values if isinstance(value, str) and value]
    return bool(words) and sum(words) >= 3 * len(words)

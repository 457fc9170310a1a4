"""A table's rows as documents: one column is the text, one may be the name, and the rest are metadata."""

import html
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from textmine.errors import InputError, option, suggest
from textmine.formats.documents.document import Document
from textmine.formats.source import Source
from textmine.formats.tables.grid import cell_text, column_key, is_sentence
from textmine.formats.tables.records import Record, frame_records, tables_in

if TYPE_CHECKING:
    import pandas as pd

TEXT_KEYS = ("text", "body", "content", "contents", "full text", "fulltext", "review", "review text", "reviewtext")
ID_KEYS = ("id", "doc id", "docid", "document id", "doc name", "name")
SAMPLE_ROWS = 200  # rows from which the text column is told
_BLOCK_TAGS = "p|div|li|ul|ol|h[1-6]|blockquote|table|tbody|tr|td|th"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|sub|sup|img"
_LOOKS_LIKE_HTML = re.compile(rf"<br ?/?>|</({_BLOCK_TAGS}|{_INLINE_TAGS})>", re.IGNORECASE)
_FORMATTING = re.compile(rf"</?(?:(br)|({_BLOCK_TAGS})|{_INLINE_TAGS})(?:\s[^<>=]*=[^<>]*)?\s?/?>", re.IGNORECASE)


def table_documents(source: Source, format: str, name: str, text_column: str | None) -> Iterator[Document]:
    expected = {column_key(text_column)} if text_column else {*TEXT_KEYS, *ID_KEYS}
    # A workbook's other sheets hold notes and lookup lists, unless they have the same text column.
    found, problems = [], []
    for sheet, rest in tables_in(source, format, expected):
        try:
            if sample := list(islice(rest, SAMPLE_ROWS)):
                found.append((sheet, _text_column(source, sample, text_column), sample, rest))
        except InputError as problem:
            problems.append(problem)
    named = [table for table in found if column_key(table[1]) in expected]
    if problems and not named:
        raise problems[0]
    if not named and len({column_key(column) for _, column, _, _ in found}) > 1:
        choices = ", ".join(f"'{column}' in sheet '{sheet}'" for sheet, column, _, _ in found)
        raise source.error(f"the text could be {choices}. Choose with {option('text_column')}.")
    for sheet, column, sample, rest in named or found:
        prefix, shared = (f"{name}:{sheet}", {"sheet": sheet}) if len(named or found) > 1 else (name, {})
        yield from _record_documents(source, chain(sample, rest), column, f"{prefix}:", shared)


def frame_documents(frame: "pd.DataFrame", text_column: str | None = None) -> Iterator[Document]:
    """A document for each row that has text, named by its id column or else its index label."""
    source, records = Source("the DataFrame", io.BytesIO), frame_records(frame)
    if sample := list(islice(records, SAMPLE_ROWS)):
        yield from _record_documents(source, chain(sample, records), _text_column(source, sample, text_column), "", {})


def _record_documents(
    source: Source, records: Iterator[Record], column: str, prefix: str, shared: dict[str, str]
) -> Iterator[Document]:
    first = next(records)
    keys = {column_key(key): key for key in first[1] if key != column}
    id_column = next((keys[key] for key in ID_KEYS if key in keys), "")
    for number, record in chain([first], records):
        if column not in record:
            problem = f"the record has no '{column}' (its keys: {', '.join(record) or 'none'})."
            raise source.error(f"{problem} Give every record that key; null will do.", number)
        if isinstance(record[column], list) and dict in map(type, record[column]):
            raise source.error(f"'{column}' holds objects, not text. Give each of them a record of its own.", number)
        try:
            text = _as_prose(record[column])
        except UnicodeDecodeError:
            raise source.error(f"row {number}: '{column}' holds bytes that are not UTF-8. Store it as text.") from None
        if text:
            cells = ((key, cell_text(value).strip()) for key, value in record.items() if key != column)
            metadata = shared | {_storable(key): _storable(cell) for key, cell in cells}
            yield Document(text, metadata.get(id_column) or f"{prefix}{number}", metadata)


def _as_prose(value: Any) -> str:
    if isinstance(value, bytes):
        value = value.decode()
    text = "\n\n".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value)
    if "<" in text and _LOOKS_LIKE_HTML.search(text):
        text = _without_formatting(text)
    return "" if text.isspace() else _storable(text)


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, as in a message cut off inside an emoji. No file can store that."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _without_formatting(text: str) -> str:
    """Exported reviews and tickets keep their HTML. A parser would also swallow <name@host> and <TICKER>."""
    return html.unescape(_FORMATTING.sub(lambda tag: "\n" if tag[1] else "\n\n" if tag[2] else "", text)).strip()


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
    return re.fullmatch(r"[\d\s.,/-]+", "".join(cell_text(record.get(column)) for _, record in sample)) is not None


def _holds_prose(sample: list[Record], column: str) -> bool:
    values = [record.get(column) for _, record in sample]
    words = [len(value.split(maxsplit=50)) for value in values if isinstance(value, str) and value]
    return bool(words) and sum(words) >= 3 * len(words)

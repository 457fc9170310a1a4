"""Records, which map column names to values, from every format that holds a table."""

import io
import json
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

from textmine.formats.omissions import Omission
from textmine.formats.source import Source
from textmine.formats.tables.grid import delimited_rows, sheets
from textmine.formats.tables.headers import Row, is_sentence, split_header
from textmine.formats.text import text_lines, whole_text

if TYPE_CHECKING:
    import pandas as pd

Record = tuple[int, dict[str, Any]]  # the line or row number, and the values
Table = tuple[str, Iterator[Record]]
TOP_LEVEL = "top level"


def grid_records(source: Source, rows: Iterator[Row] | list[Row], expected: Collection[str]) -> Iterator[Record]:
    names, body = split_header(source, rows, expected)
    unnamed = [name for place, name in enumerate(names, 1) if name == f"column {place}"]
    for line, cells in body:
        record = dict(zip(names, cells, strict=True))
        for name in unnamed:
            if not record[name]:
                del record[name]
        yield line, record


def tables_in(source: Source, format: str, expected: Collection[str]) -> Iterator[Table | Omission]:
    """Each table of a file, with its sheet's name if it has one. `expected` column keys help to find the header."""
    if format == "xlsx":
        for sheet in sheets(source):
            yield sheet if isinstance(sheet, Omission) else (sheet[0], grid_records(source, sheet[1], expected))
    elif format in ("csv", "tsv"):
        yield "", grid_records(source, delimited_rows(source, "," if format == "csv" else "\t", expected), expected)
    elif format == "json":
        yield from _json_tables(source)
    else:
        yield "", (json_lines_records if format == "jsonl" else parquet_records)(source)


def json_lines_records(source: Source) -> Iterator[Record]:
    for number, line in enumerate(text_lines(source), 1):
        if number == 1 and line.startswith(("[", "{\n")):
            raise source.error("it is JSON, but not JSON Lines with an object a line. Rename it to .json.", number)
        if not line.isspace():
            yield number, _as_record(source, _parse_json(source, line, number), number)


def _json_tables(source: Source) -> Iterator[Table]:
    """The lists of records in a JSON file, which may be JSON Lines under another name."""
    lines = (line.strip() for line in text_lines(source) if not line.isspace())
    if (first := next(lines, "")).startswith("{") and first.endswith("}") and next(lines, "").startswith("{"):
        yield "", json_lines_records(source)
        return
    text = whole_text(source, advice="Save it as JSON Lines, which can be of any size.")
    for name, values in _record_lists(_parse_json(source, text) if text.strip() else []).items():
        yield name, enumerate((_as_record(source, value, None) for value in values), 1)


def _record_lists(content: Any) -> dict[str, list[Any]]:
    """The records of a JSON value, however it is laid out, by the key that holds them.

    >>> _record_lists({"id": {"0": 7, "1": 8}, "text": {"0": "a", "1": "b"}})  # as pandas writes a table
    {'': [{'id': 7, 'text': 'a'}, {'id': 8, 'text': 'b'}]}
    >>> _record_lists({"status": "ok", "data": {"posts": [{"text": "It jams."}], "users": [{"id": 1}]}})
    {'data.posts': [{'text': 'It jams.'}], 'data.users': [{'id': 1}]}
    """
    if not isinstance(content, dict):
        return {"": content if isinstance(content, list) else [content]}
    values = list(content.values())
    if _are_columns(values):
        columns = (column.values() if isinstance(column, dict) else column for column in values)
        return {"": [dict(zip(content, row, strict=True)) for row in zip(*columns, strict=True)]}
    if _are_alike(values):
        return {"": [{"id": name} | record for name, record in content.items()]}
    flat, size = flattened(content), len(str(content))
    # Beside an article's body, a list of tags is no list of documents, and its list of authors is metadata.
    lists = {key: value for key, value in flat.items() if value and isinstance(value, list)}
    large = {key for key, value in lists.items() if 2 * len(str(value)) > size and "text" not in flat}
    lists = {key: value for key, value in lists.items() if key in large or isinstance(value[0], dict)}
    if not large and not any(_has_sentence(record) for records in lists.values() for record in records):
        return {"": [content]}
    rest = {key: value for key, value in flat.items() if key not in lists}
    return lists | ({TOP_LEVEL: [rest]} if _has_sentence(rest) or "text" in rest else {})


def _has_sentence(record: Any) -> bool:
    values = flattened(record).values() if isinstance(record, dict) else ()
    return any(isinstance(value, str) and is_sentence(value) for value in values)


def _are_columns(values: list[Any]) -> bool:
    """Lists of equally many plain values, or objects under the same row numbers."""
    if values and all(isinstance(value, dict) and list(value) == list(values[0]) for value in values):
        return bool(values[0]) and all(map(str.isdigit, values[0]))
    return len(values) > 1 and all(
        isinstance(value, list) and len(value) == len(values[0]) and dict not in map(type, value) for value in values
    )


def _are_alike(values: list[Any]) -> bool:
    """Several objects with the same keys are records, each under its name."""
    return len(values) > 1 and all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values)


def _parse_json(source: Source, text: str, line: int | None = None) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise source.error(
            f"it is not valid JSON ({getattr(error, 'msg', 'too deep or too long')}). Mend or remove that line.",
            line or getattr(error, "lineno", None),
        ) from None


def _as_record(source: Source, value: Any, line: int | None) -> dict[str, Any]:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        raise source.error('each record must be a string or an object, such as {"text": "..."}.', line)
    return flattened(value)


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """Nested objects as dotted keys.

    >>> flattened({"text": "a", "meta": {"year": 1987}})
    {'text': 'a', 'meta.year': 1987}
    """
    if dict not in map(type, record.values()):
        return record
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": each for inner, each in flattened(value).items()}
        else:
            flat[key] = value
    return flat


def parquet_records(source: Source) -> Iterator[Record]:
    import pyarrow.parquet as pq

    with source.parsing("Parquet"), source.open() as stream:
        # Parquet is read out of order, which a compressed stream can only do by starting again.
        seekable = stream if isinstance(stream, io.BufferedReader) else io.BytesIO(source.load())
        batches = pq.ParquetFile(seekable, buffer_size=1 << 20, pre_buffer=False).iter_batches(1024, use_threads=False)
        yield from enumerate((flattened(record) for batch in batches for record in batch.to_pylist()), 1)


def frame_records(frame: "pd.DataFrame") -> Iterator[Record]:
    """Rows are numbered from 0, as `iloc` has them."""
    names = [str(name) for name in frame.columns]
    for start in range(0, len(frame), 10_000):
        part = frame.iloc[start : start + 10_000].astype(object)
        for place, values in enumerate(part.where(part.notna(), None).itertuples(index=False, name=None), start):
            yield place, dict(zip(names, values, strict=True))

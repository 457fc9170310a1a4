"""Tables of results: CSV, TSV, JSON Lines, Parquet and xlsx."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa

from textmine.errors import OptionError
from textmine.formats.omissions import Omission, warn_of
from textmine.formats.source import Source
from textmine.formats.tables import cells
from textmine.formats.tables.grid import cell_text, grids_and_hidden, sort_out
from textmine.formats.tables.headers import Row, column_key, split_header
from textmine.formats.tables.records import Record, tables_in
from textmine.runtime.files import atomic_file

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx")
_BATCH_ROWS = 16_384


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    """Write every row, in the format that the extension names. The file appears whole or not at all."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        raise OptionError(f"Cannot tell a format from the name {path}. End it in {', '.join(TABLE_SUFFIXES)}.")
    with atomic_file(path) as draft, draft.open("wb") as stream:
        if suffix == ".parquet":
            import pyarrow.parquet as pq

            pq.write_table(_to_arrow(frame), stream, compression="zstd")
        elif suffix == ".xlsx":
            from textmine.formats.tables.xlsx import write_workbook

            write_workbook(_to_arrow(frame), stream, path)
        elif suffix == ".jsonl":
            _write_json_lines(frame, stream)
        else:
            write_csv(frame, stream, "," if suffix == ".csv" else "\t")


def write_csv(frame: pd.DataFrame, stream: IO[bytes], delimiter: str = ",") -> None:
    header = cells.delimited(pa.array(map(str, frame.columns), pa.string()), delimiter)
    stream.write(f"{delimiter.join(header.to_pylist())}\n".encode())
    for batch in _batches(frame):
        rows = cells.concatenate(*(cells.delimited(column, delimiter) for column in batch), separator=delimiter)
        stream.write(cells.text_bytes(cells.concatenate(rows, "\n")))


def _write_json_lines(frame: pd.DataFrame, stream: IO[bytes]) -> None:
    keys = [
        f"{', ' if place else '{'}{json.dumps(str(name), ensure_ascii=False)}: " for place, name in enumerate(frame)
    ]
    for batch in _batches(frame):
        parts = [part for key, column in zip(keys, batch, strict=True) for part in (key, cells.json_values(column))]
        stream.write(cells.text_bytes(cells.concatenate(*parts, "}\n")))


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """A result with each list as one string, as in a CSV file. pandas can group, merge, sort and save by those.

    >>> items = pd.Series([["crude", "oil"]], dtype=pd.ArrowDtype(pa.list_(pa.string())))
    >>> as_text(pd.DataFrame({"items": items}))["items"].tolist()
    ['crude | oil']
    """
    readable = frame.copy(deep=False)
    for place, kind in enumerate(frame.dtypes):
        if isinstance(kind, pd.ArrowDtype) and cells.is_list(kind.pyarrow_dtype):
            lists = _to_arrow(frame.iloc[:, [place]])[0].combine_chunks()
            readable.isetitem(place, pd.array(cells.readable(lists), dtype="str"))
    return readable


def _to_arrow(frame: pd.DataFrame) -> pa.Table:
    # Without pandas' own metadata, which names list types in a way that pandas cannot read back.
    return pa.Table.from_pandas(frame, preserve_index=False, nthreads=1).replace_schema_metadata()


def _batches(frame: pd.DataFrame) -> Iterator[list[pa.Array]]:
    return (batch.columns for batch in _to_arrow(frame).to_batches(_BATCH_ROWS) if batch.num_rows)


def read_table(path: str | Path, *, expected: Collection[str] = (), required: Sequence[str] = ()) -> pd.DataFrame:
    """A table with every cell as a string, indexed by the row number that an editor shows.

    Columns that are `expected` or `required` mark the header among title rows, and get those names however the file
    spells them. Sheets with the same first expected column are read as one table, and a warning names the others.
    """
    frame, omissions = table_and_omissions(Path(path), expected, required)
    warn_of(omissions)
    return frame


def table_and_omissions(
    path: Path, expected: Collection[str], required: Sequence[str] = ()
) -> tuple[pd.DataFrame, list[Omission]]:
    source, format = Source.of(path), path.suffix.lower()[1:]
    names = {column_key(name): name for name in (*expected, *required)}
    tables: Iterable[tuple[str, Any] | Omission]
    to_frame: Callable[[Any], pd.DataFrame]
    if format in ("jsonl", "json", "parquet"):
        tables, to_frame = tables_in(source, format, ()), partial(_records_frame, required)
    else:
        tables, to_frame = grids_and_hidden(path, names) or [("", [])], partial(_grid_frame, source, names)
    found, omissions = sort_out(
        source, tables, lambda name, rows: (name, _named(source, to_frame(rows), names, required))
    )
    if not found:
        raise source.error("all its sheets are hidden. Unhide the one to read.")
    fullest = max((frame for _, frame in found), key=lambda frame: sum(name in frame for name in names.values()))
    key = next((name for name in names.values() if name in fullest), None)
    alike = {name: frame for name, frame in found if key in frame or frame is fullest}
    cause = f"without the column '{key}'" if key else "after the first"
    omissions += [Omission("sheet", cause, source.label, name) for name, _ in found if name not in alike]
    if len(alike) == 1:
        return fullest, omissions
    placed = [frame.set_axis([f"{row} of sheet '{name}'" for row in frame.index]) for name, frame in alike.items()]
    return pd.concat(placed).fillna(""), omissions


def _records_frame(columns_if_empty: Sequence[str], table: Iterator[Record]) -> pd.DataFrame:
    records = dict(table)
    rows = [{key: _as_cell(value) for key, value in record.items()} for record in records.values()]
    columns = None if rows else list(columns_if_empty)
    return pd.DataFrame(rows, index=list(records), columns=columns, dtype="str").fillna("")


def _grid_frame(source: Source, expected: Collection[str], table: list[Row]) -> pd.DataFrame:
    header, body = split_header(source, table, expected)
    rows = {number: [cell.strip() for cell in row] for number, row in body}
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=header, dtype="str")


def _named(source: Source, frame: pd.DataFrame, names: dict[str, str], required: Sequence[str]) -> pd.DataFrame:
    renamed = {column: names[column_key(column)] for column in frame if column_key(column) in names}
    if len(set(renamed.values())) < len(renamed):
        raise source.error(f"two of the columns {', '.join(renamed)} have the same name. Rename one.")
    frame = frame.rename(columns=renamed)
    if missing := [name for name in required if name not in frame]:
        raise source.error(
            f"it has no column '{missing[0]}'. Add one, with that name in the header row. "
            f"Its columns are: {', '.join(frame.columns) or 'none'}."
        )
    return frame


def _as_cell(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return cells.join_items(value)
    return cell_text(value)

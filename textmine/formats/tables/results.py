"""Tables of results: CSV, TSV, JSON Lines, Parquet and xlsx."""

import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa

from textmine.errors import OptionError
from textmine.formats.source import Source
from textmine.formats.tables import cells
from textmine.formats.tables.grid import cell_text, column_key, grids, split_header
from textmine.formats.tables.records import tables_in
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
    """The same table with each list as one string, for people to read."""
    readable = frame.copy(deep=False)
    for name, column in zip(frame.columns, _to_arrow(frame).columns, strict=True):
        if cells.is_list(column.type):
            readable[name] = pd.array(cells.readable(column.combine_chunks()), dtype="str")
    return readable


def _to_arrow(frame: pd.DataFrame) -> pa.Table:
    # Without pandas' own metadata, which names list types in a way that pandas cannot read back.
    return pa.Table.from_pandas(frame, preserve_index=False, nthreads=1).replace_schema_metadata()


def _batches(frame: pd.DataFrame) -> Iterator[list[pa.Array]]:
    return (batch.columns for batch in _to_arrow(frame).to_batches(_BATCH_ROWS) if batch.num_rows)


def read_table(path: str | Path, *, expected: Collection[str] = (), required: Sequence[str] = ()) -> pd.DataFrame:
    """A table with every cell as a string, indexed by the row number that an editor shows.

    Columns that are `expected` or `required` mark the header among title rows, and the right sheet among
    several. They get those names however the file spells them.
    """
    source = Source.of(path)
    names = {column_key(name): name for name in (*expected, *required)}
    suffix = Path(path).suffix.lower()
    if suffix in (".jsonl", ".json", ".parquet"):
        records = {number: record for _, table in tables_in(source, suffix[1:], ()) for number, record in table}
        rows = [{key: _as_cell(value) for key, value in record.items()} for record in records.values()]
        frame = pd.DataFrame(rows, index=list(records), columns=None if rows else list(required), dtype="str")
        frame = frame.fillna("")
    else:
        tables = [split_header(source, rows, names) for _, rows in grids(Path(path), names)] or [([], iter([]))]
        header, body = max(tables, key=lambda table: sum(column_key(name) in names for name in table[0]))
        stripped = {number: [cell.strip() for cell in row] for number, row in body}
        frame = pd.DataFrame(list(stripped.values()), index=list(stripped), columns=header, dtype="str")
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

"""A table of results as plain data for a page: column by column, each with what it means."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.errors import first_few
from textmine.formats.tables.cells import is_list
from textmine.options.layouts import Layout
from textmine.report.meanings import meaning_of
from textmine.report.review import keys_of

_DECIDED = ("decision", "accepted_as")  # a page shows decisions as they stand now
_MORE_WORDS = ("words", "variants", "neighbours")  # columns of words that do not name their row


def table_data(frame: pd.DataFrame, layout: Layout, language: str | None, measure: str = "") -> dict[str, Any]:
    """These rows, and how to show them. The column `measure`, by which the user ordered them, is always shown."""
    periods = [name for name in frame if layout.series and re.fullmatch(layout.series, name)]
    if periods:
        frame = frame.drop(columns=periods).assign(series=frame[periods].to_numpy(float).tolist())
    names = [str(name) for name in frame if name not in _DECIDED and not re.fullmatch(layout.left_out, str(name))]
    subject = [name for name in layout.subject if name in names] or names[:1]
    wanted = [*layout.leading, *subject, *([measure] if measure not in layout.main else []), *layout.main]
    worded = (*_MORE_WORDS, *(layout.subject if layout.evidence else ()))
    columns = [
        _column(frame[name]) | {"name": name, "meaning": meaning_of(name, layout), "words": name in worded}
        for name in names
    ]
    if periods:
        columns[-1] |= {"periods": periods, "meaning": f"{columns[-1]['meaning']} From {periods[0]} to {periods[-1]}."}
    return {
        "total": len(frame),
        "shown": len(frame),
        "columns": columns,
        "subject": subject,
        "main": [name for name in dict.fromkeys(wanted) if name in names] if layout.main else names,
        "joint": layout.joint,
        "ordered": layout.evidence == "sequence",
        "ranked": layout.ranked,
        "plot": layout.plot,
        "keys": keys_of(frame, language) if layout.reviewed else None,
    }


def words_by_row(frame: pd.DataFrame, layout: Layout) -> pd.Series:
    """The words and phrases that name each row, indexed by its position. A lone phrase is taken word by word."""
    columns = [pa.chunked_array(pa.array(frame[name])) for name in layout.subject if name in frame and len(frame)]
    parts = [pd.Series([], index=pd.Index([], np.int64), dtype="str")]
    for column in columns:
        values, rows = column.combine_chunks(), np.arange(len(frame))
        if len(columns) == 1 and not is_list(values.type):
            values = pc.utf8_split_whitespace(values)
        while is_list(values.type):
            values, rows = pc.list_flatten(values), rows[pc.list_parent_indices(values).to_numpy()]
        parts.append(pd.Series(pd.array(values.cast(pa.large_string()), dtype="str"), rows))
    words = pd.concat(parts).sort_index(kind="stable")
    return words[words.fillna("") != ""]


def _column(values: pd.Series) -> dict[str, Any]:
    if pd.api.types.is_float_dtype(values):
        return {"kind": "number", "values": list(map(_rounded, values.to_numpy(np.float64, na_value=np.nan).tolist()))}
    cells = pa.array(values.map(_as_cell, na_action="ignore") if values.dtype == object else values, from_pandas=True)
    if pa.types.is_integer(cells.type):
        return {"kind": "integer", "values": cells.to_pylist()}
    if not is_list(cells.type):
        return {"kind": "text", "values": cells.cast(pa.large_string()).to_pylist()}
    if pa.types.is_floating(cells.type.value_type) or pa.types.is_integer(cells.type.value_type):
        return {"kind": "series", "values": [list(map(_rounded, series or ())) for series in cells.to_pylist()]}
    return {"kind": "list", "values": cells.to_pylist()}


def _as_cell(value: Any) -> Any:
    return value if isinstance(value, list | tuple | np.ndarray) else _as_text(value)


def _rounded(number: float | None) -> float | str | None:
    """JSON has no infinity, and further digits would only make the page larger."""
    if number is None or number != number:
        return None
    return float(f"{number:.6g}") if abs(number) != np.inf else "Infinity" if number > 0 else "-Infinity"


def facts_of(summary: dict[str, Any]) -> list[tuple[str, str]]:
    return [(name.replace("_", " "), text) for name, value in summary.items() if (text := _as_text(value))]


def _as_text(value: Any) -> str:
    if isinstance(value, Path):
        return value.name  # a report is passed on, and its author's folders are nobody's business
    if isinstance(value, dict | list | tuple):
        parts = [f"{key}: {_as_text(one)}" for key, one in value.items()] if isinstance(value, dict) else value
        return first_few(map(_as_text, parts), 8)
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    return f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)

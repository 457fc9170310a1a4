"""One analysis's part of the report, as plain data that a job can store and the page can read."""

from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.corpus.corpus import Corpus
from textmine.formats.tables.cells import is_list
from textmine.options.base import ComputeOptions, Options, public_name
from textmine.options.catalog import ANALYSES
from textmine.report.examples import examples_of, first_examples
from textmine.report.review import subjects_of

MAX_ROWS = 5000  # of one table
_PAGE_ROWS = 30_000  # shared among all sections, which keeps the page quick to open and fit to send
_FEWEST_ROWS = 20
_UNSAID = (*ComputeOptions.model_fields, "write_back", "written_back")


@dataclass(frozen=True)
class Section:
    title: str
    command: str
    result: Any  # a DataFrame, or an object with `to_frame()` and `attrs`
    options: Options


def rows_per_section(sections: int) -> int:
    return min(MAX_ROWS, max(_FEWEST_ROWS, _PAGE_ROWS // max(1, sections)))


def prepare(section: Section, corpus: Corpus, rows: int = MAX_ROWS) -> dict[str, Any]:
    """The first rows of each table, column by column. Examples and subjects of review go with the first table."""
    frames, layout = _frames_of(section.result), ANALYSES[section.command].layout
    if layout.left_out:
        frames = {title: frame.filter(regex=f"^(?!{layout.left_out}$)") for title, frame in frames.items()}
    if layout.shared_by:
        frames = {title: _by_turns(frame, layout.shared_by) for title, frame in frames.items()}
    tables = [_table(title, frame, rows) for title, frame in frames.items()]
    shown = next(iter(frames.values())).head(rows)
    return {
        "title": section.title,
        "labels": "",
        "command": section.command,
        "layout": asdict(layout),
        "facts": facts_of(_settings(section)),
        "tables": tables,
        "places": shown.index.tolist() if layout.shared_by else None,
        "examples": examples_of(layout, shown, section.options, corpus),
        "subjects": subjects_of(shown) if layout.reviewed else None,
        "pictures": _pictures_of(section.result, layout.pictures) if layout.pictures else [],
        "row_limit": rows,
    }


def shortened(prepared: dict[str, Any], rows: int) -> dict[str, Any]:
    """What `prepare` would have given for fewer rows."""
    tables = [
        table
        | {
            "shown": min(rows, table["shown"]),
            "columns": [column | {"values": column["values"][:rows]} for column in table["columns"]],
        }
        for table in prepared["tables"]
    ]
    return prepared | {
        "tables": tables,
        "places": prepared["places"] and prepared["places"][:rows],
        "examples": first_examples(prepared["examples"], rows),
        "subjects": prepared["subjects"] and prepared["subjects"][:rows],
        "row_limit": rows,
    }


def has_rows_for(prepared: dict[str, Any], rows: int) -> bool:
    """Whether `shortened` can give what `prepare` would."""
    limit = prepared["row_limit"]
    return limit >= rows or all(table["total"] <= limit for table in prepared["tables"])


def _frames_of(result: Any) -> dict[str, pd.DataFrame]:
    if isinstance(result, pd.DataFrame):
        return {"table": result}
    return result.tables() if hasattr(result, "tables") else {"table": result.to_frame()}


def _by_turns(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """The best row of each value, then the next, so that a cut loses no value whole. The index has the order."""
    frame = frame.reset_index(drop=True)
    return frame.iloc[np.argsort(frame.groupby(column).cumcount(), kind="stable")]


def _pictures_of(result: Any, function: str) -> list[tuple[str, str]]:
    module, _, name = function.partition(".")
    return list(getattr(import_module(f"textmine.plots.{module}"), name)(result).items())


def _table(title: str, frame: pd.DataFrame, rows: int) -> dict[str, Any]:
    shown = frame.head(rows)
    # The page shows decisions as they stand now, in a column of its own.
    columns = [_column(str(name), values) for name, values in shown.items() if name != "decision"]
    return {"title": title, "total": len(frame), "shown": len(shown), "columns": columns}


def _column(name: str, values: pd.Series) -> dict[str, Any]:
    if pd.api.types.is_float_dtype(values):
        numbers = values.to_numpy(np.float64, na_value=np.nan).tolist()
        return {"name": name, "kind": "number", "values": list(map(_as_json, numbers))}
    cells = pa.array(values.map(_as_text, na_action="ignore") if values.dtype == object else values, from_pandas=True)
    if pa.types.is_integer(cells.type):
        return {"name": name, "kind": "integer", "values": cells.to_pylist()}
    if is_list(cells.type):
        return {"name": name, "kind": "list", "values": cells.to_pylist()}
    return {"name": name, "kind": "text", "values": cells.cast(pa.large_string()).to_pylist()}


def _as_json(number: float) -> float | str | None:
    """JSON has no infinity, and further digits would only make the page larger."""
    if number != number:
        return None
    return float(f"{number:.6g}") if abs(number) != np.inf else "Infinity" if number > 0 else "-Infinity"


def _settings(section: Section) -> dict[str, Any]:
    """The result's summary, then the other options that the user set."""
    summary, options = section.result.attrs.get("summary", {}), section.options
    chosen = {public_name(name): value for name, value in options if name in options.model_fields_set - {*summary}}
    return {name: value for name, value in (summary | chosen).items() if name not in _UNSAID}


def facts_of(summary: dict[str, Any]) -> list[tuple[str, str]]:
    return [(name.replace("_", " "), text) for name, value in summary.items() if (text := _as_text(value))]


def _as_text(value: Any) -> str:
    if isinstance(value, Path):
        return value.name  # a report is passed on, and its author's folders are nobody's business
    if isinstance(value, dict | list | tuple):
        parts = [f"{key}: {_as_text(one)}" for key, one in value.items()] if isinstance(value, dict) else value
        return ", ".join(map(_as_text, parts[:8])) + (f" and {len(parts) - 8:,} more" if len(parts) > 8 else "")
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    return f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)

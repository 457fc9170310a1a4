"""Decisions that were typed into a result file, carried into the result that replaces it."""

import re
import zipfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import pandas as pd

from textmine.errors import InputError
from textmine.formats.source import Source
from textmine.formats.tables.cells import is_list, split_items
from textmine.formats.tables.results import TABLE_SUFFIXES, read_table, write_table
from textmine.formats.text import text_lines
from textmine.review.decisions import RESULT_COLUMNS, decision_keys, text_columns
from textmine.runtime.files import atomic_file, edited_copy_name
from textmine.runtime.progress import log

_LAYOUT = {"term", "synonym", "concept", "candidate", "score"}  # these columns tell the kinds of table apart
_VERDICT = ("decision", "relation", "accepted_as")
_HEAD = 60  # lines among which the header stands
# Parts of a workbook that hold someone's work and are no cells of its first sheet.
_OTHER_WORK = ("xl/worksheets/sheet2", "xl/comments", "xl/threadedComments", "xl/drawings/")
_MARKED = re.compile(rb'patternType="solid"|<strike|<color rgb="(?!..000000)')  # in a workbook's styles

IsComputed = Callable[[str], object]


def write_keeping_decisions(
    frame: pd.DataFrame, output: Path, earlier: Path, language: str | None, is_computed: IsComputed = bool
) -> None:
    """Write a result with what a reviewer typed into the `earlier` file, which is usually the output itself.

    If that holds work that the new table has no place for, it is copied before it is replaced. `is_computed` tells
    the name of a column that some analysis writes from one that the reviewer added.
    """
    try:
        old = _reviewed_table(earlier, is_computed)
        is_alike = old is not None and _LAYOUT.intersection(old) == _LAYOUT.intersection(frame)
        is_carried = is_alike or old is None or not _is_typed(old).any()
    except InputError:
        old, is_alike, is_carried = None, False, False
    if old is not None and is_alike:
        frame = _merged(frame, old, language, is_computed)
    if earlier == output and (not is_carried or _has_other_work(earlier)):
        with atomic_file(copy := edited_copy_name(output)) as draft:
            draft.write_bytes(output.read_bytes())
        log.warning("%s may hold work that the new result has no place for. That version is now %s.", output, copy.name)
    write_table(frame, output)


def holds_decisions(path: Path) -> bool:
    """Whether a file is a result with decisions that were typed into it."""
    try:
        return (table := _reviewed_table(path)) is not None and bool(_is_typed(table).any())
    except InputError:
        return False


def _reviewed_table(path: Path, is_computed: IsComputed = bool) -> pd.DataFrame | None:
    suffix = path.suffix.lower()
    if not path.is_file() or not path.stat().st_size or suffix not in TABLE_SUFFIXES:
        return None
    if suffix not in (".xlsx", ".parquet"):
        head = list(islice(text_lines(Source.of(path)), _HEAD))
        names = [name.strip('"\r\n') for name in re.split("[,;\t]", "".join(head[:1]))]
        if "decision" not in "".join(head).lower() and ("score" not in names or all(map(is_computed, names))):
            return None
    table = read_table(path, expected=RESULT_COLUMNS).reset_index(drop=True)
    if "decision" in table:
        return table
    return table.assign(decision="") if "score" in table and not all(map(is_computed, table)) else None


def _is_typed(table: pd.DataFrame) -> pd.Series:
    """The rows with a decision, but for those that still are as `with_decisions` marked them."""
    decision, relation, marked = (text_columns(table, [name])[name] for name in _VERDICT)
    return (decision != "") & ~((decision == "accept") & (marked != "") & ((relation == "") | (relation == marked)))


def _has_other_work(path: Path) -> bool:
    if path.suffix.lower() != ".xlsx" or not path.is_file() or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as book:
        return any(
            name.startswith(_OTHER_WORK) or (name == "xl/styles.xml" and _MARKED.search(book.read(name)))
            for name in book.namelist()
        )


def _merged(frame: pd.DataFrame, old: pd.DataFrame, language: str | None, is_computed: IsComputed) -> pd.DataFrame:
    """Each row gets what was typed into it. Rows that the new result lacks follow at its end."""
    # If this run has a decisions file, that says better what an earlier run took from one.
    is_decided = _is_typed(old) if "accepted_as" in frame else old["decision"] != ""
    added = [column for column in old if column not in frame and column not in _VERDICT]
    remarks = [column for column in added if not is_computed(column)]  # the others came with other options
    is_kept = is_decided | (old[remarks] != "").any(axis="columns")
    if not is_kept.any():
        return frame
    old, is_decided = old[is_kept], is_decided[is_kept]
    log.info("Kept the decisions that were typed into the earlier result: %s.", f"{is_decided.sum():,}")
    old = old.assign(
        **{column: old[column].where(is_decided, "") for column in ("decision", "accepted_as") if column in old}
    )
    frame = frame.reset_index(drop=True)
    new_names, old_names = _row_names(frame, language), _row_names(old, language)
    places = old_names.map(pd.Series(frame.index, new_names)).dropna().astype(int)
    for column in [name for name in (*_VERDICT, *added) if name in old or name in frame]:
        rows = places[is_decided[places.index]] if column in _VERDICT else places
        if column in old or column != "relation":
            cells = text_columns(frame, [column])[column]
            cells.iloc[rows.to_numpy()] = text_columns(old, [column])[column][rows.index].to_numpy()
            frame[column] = cells
    gone = text_columns(old.drop(places.index), list(frame))
    return pd.concat([frame, pd.DataFrame({name: _like(frame[name], gone[name]) for name in frame})], ignore_index=True)


def _row_names(frame: pd.DataFrame, language: str | None) -> pd.Series:
    keys = decision_keys(frame, language)
    names = keys["spelling"] + "\t" + keys["pos"] + "\t" + keys["turned"].astype("str")
    return names + "\t" + names.groupby(names).cumcount().astype("str")


def _like(model: pd.Series, cells: pd.Series) -> pd.Series:
    """Cells that were read as text, in the type of the column that they join."""
    if pd.api.types.is_bool_dtype(model):
        return cells.str.lower().map({"true": True, "false": False}).astype("boolean")
    if pd.api.types.is_numeric_dtype(model):
        numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
        return numbers.astype(float) if pd.api.types.is_float_dtype(model) else numbers.convert_dtypes()
    if isinstance(model.dtype, pd.ArrowDtype) and is_list(model.dtype.pyarrow_dtype):
        return pd.Series(list(map(split_items, cells)), cells.index, model.dtype)
    return cells

"""A decisions file that is changed while its owner may have it open too."""

import codecs
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import pandas as pd
from filelock import FileLock

from textmine.errors import InputError, OptionError
from textmine.formats.source import Source
from textmine.formats.tables.editing import Edits, edited_table
from textmine.formats.tables.grid import grids
from textmine.formats.tables.headers import Row, column_key, header_position, split_header
from textmine.formats.tables.results import write_table
from textmine.options.export import EQUIVALENTS
from textmine.review.decisions import (
    DECISION_COLUMNS,
    RESULT_COLUMNS,
    Decision,
    KeyedDecision,
    as_decisions,
    as_pairs,
    deciding,
    decision_keys,
    keyed,
    ranks_synonyms,
    text_columns,
)
from textmine.runtime.files import atomic_file, writing_to

Rows: TypeAlias = Iterable[Decision] | pd.DataFrame
_SUFFIXES = (".csv", ".tsv", ".xlsx")
_HEADERS = {column_key(name): name for name in RESULT_COLUMNS}


class _Sheet:
    """One table of decisions, and the edits that are due in it."""

    def __init__(self, source: Source, name: str, rows: list[Row]) -> None:
        header, body = split_header(source, rows, _HEADERS)
        cells = {number: [cell.strip() for cell in row] for number, row in body}
        self.name, self.header_row = name, rows[header_position(rows, _HEADERS)][0]
        self.columns = [_HEADERS.get(column_key(column), column) for column in header]
        if len(set(self.columns)) < len(header):
            raise source.error("two of its columns have the same name. Rename one.")
        self.table = pd.DataFrame(list(cells.values()), index=list(cells), columns=self.columns, dtype="str")
        self.edits = Edits(rows[-1][0], len(header))
        self.source, self.last_row = source, rows[-1][0]

    @property
    def rows(self) -> pd.DataFrame:
        """Every row in the columns of a decision, decided or not."""
        decided = as_decisions(self.table, self.source)
        undecided = _as_table(self.table.drop(decided.index)).assign(decision="")
        return pd.concat([decided, undecided]).sort_index()

    def write(self, row: int, **cells: str) -> None:
        for column, text in cells.items():
            if text and column not in self.columns:
                self.edits.cells[self.header_row, len(self.columns)] = column
                self.columns.append(column)
            if column in self.columns:
                self.edits.cells[row, self.columns.index(column)] = text

    def decide(self, row: int, new: Decision) -> None:
        if ranks_synonyms(self.table) and new.relation not in EQUIVALENTS:  # its relation column states no decision
            self.write(
                row, decision=(new.relation or "accept") if new.decision == "accept" else "reject", accepted_as=""
            )
        else:
            self.write(row, decision=new.decision, relation=new.relation, accepted_as="")

    def append(self, new: Decision) -> None:
        self.last_row += 1
        if "candidate" in self.columns:
            self.write(self.last_row, concept=new.synonym and new.term, candidate=new.synonym or new.term, pos=new.pos)
        else:
            self.write(self.last_row, term=new.term, synonym=new.synonym, pos=new.pos)
        self.decide(self.last_row, new)

    def clear(self, row: int) -> None:
        """A row that holds more than its decision, such as a comment, stays."""
        is_bare = not any(cell for column, cell in self.table.loc[row].items() if column not in DECISION_COLUMNS)
        self.write(row, **dict.fromkeys(DECISION_COLUMNS if is_bare else ["decision", "accepted_as"], ""))


class DecisionFile:
    """Reads, records and withdraws decisions in a CSV, TSV or xlsx file, which may also be a table of results.

    A change rereads the file, alters only the cells that it must, and replaces the file in one step.
    """

    def __init__(self, path: str | Path, language: str | None = None) -> None:
        self.path, self.language = Path(path).expanduser(), language
        if self.path.suffix.lower() not in _SUFFIXES:
            raise OptionError(f"Cannot keep decisions in {path}. Name a file that ends in {', '.join(_SUFFIXES)}.")
        self._decisions: tuple[bytes, pd.DataFrame] | None = None
        self._tables: tuple[bytes, list[tuple[str, list[Row]]]] = b"", []
        self._keys: dict[tuple[str, str], tuple[str, str]] = {}  # folding all rows again would take most of the time

    def read(self) -> pd.DataFrame:
        """The decisions as the file has them now. It is the same object for as long as the file stays the same."""
        content, cached = self._content(), self._decisions
        if cached is None or cached[0] != content:
            found = [as_decisions(sheet.table, Source.of(self.path)) for sheet in self._sheets(content)]
            cached = self._decisions = content, pd.concat(found or [_as_table([])], ignore_index=True)
        return cached[1]

    def record(self, rows: Rows) -> None:
        """Accept or reject each pair in its relation, in place of what was decided about that before."""
        table = _as_table(rows)
        if (table["decision"] == "").any():
            raise InputError("A decision is either accept or reject. To undo one, withdraw it.")
        self._change(as_decisions(table, Source.of("the decisions")))

    def withdraw(self, rows: Rows) -> None:
        """Leave each pair undecided in its relation. Rejections of its other relations stay."""
        self._change(_as_table(rows).assign(decision=""))

    def _content(self) -> bytes:
        return Source.of(self.path).load() if self.path.exists() else b""

    def _sheets(self, content: bytes) -> list[_Sheet]:
        if not content.removeprefix(codecs.BOM_UTF8).strip():
            return []
        source = Source.of(self.path)
        if (cached := self._tables)[0] != content:
            cached = self._tables = content, grids(self.path, _HEADERS)
        tables = (_Sheet(source, *grid) for grid in cached[1])
        if not (sheets := [sheet for sheet in tables if "decision" in sheet.columns]):
            raise source.error("it has no column 'decision'. Add one, with that name in the header row.")
        return sheets

    def _change(self, changes: pd.DataFrame) -> None:
        target = self.path.resolve()
        with writing_to(self.path), FileLock(target.with_name(f".{target.name}.lock")):
            while not changes.empty:
                with suppress(_SavedMeanwhileError):
                    self._try_change(changes)
                    break

    def _try_change(self, changes: pd.DataFrame) -> None:
        before = self._content()
        if not (sheets := self._sheets(before)):
            write_table(_as_table([]), self.path)
            raise _SavedMeanwhileError
        _plan(sheets, self._rows_about(changes, sheets), changes, self.language)
        if edits := {sheet.name: sheet.edits for sheet in sheets if sheet.edits.cells}:
            with atomic_file(self.path) as draft:
                draft.write_bytes(edited_table(self.path, edits, _HEADERS))
                if self._content() != before:  # by an editor, which takes no lock
                    raise _SavedMeanwhileError

    def _rows_about(self, changes: pd.DataFrame, sheets: list[_Sheet]) -> pd.DataFrame:
        """The rows with the pairs that change, under their sheet's place and their own number."""
        rows = pd.concat({place: sheet.rows for place, sheet in enumerate(sheets)})
        changing, pairs = (
            [*zip(each["term"].tolist(), each["synonym"].tolist(), strict=True)] for each in (changes, rows)
        )
        if unknown := list({*changing, *pairs} - self._keys.keys()):
            keys = decision_keys(pd.DataFrame(unknown, columns=["term", "synonym"]), self.language)
            self._keys.update(
                zip(unknown, zip(keys["pair"].tolist(), keys["spelling"].tolist(), strict=True), strict=True)
            )
        touched = {key for pair in changing for key in self._keys[pair]}
        return rows.loc[[not touched.isdisjoint(self._keys[pair]) for pair in pairs]]


class _SavedMeanwhileError(Exception):
    pass


def _as_table(rows: Rows) -> pd.DataFrame:
    table = as_pairs(rows) if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows), columns=DECISION_COLUMNS)
    return text_columns(table, DECISION_COLUMNS)


def _plan(sheets: list[_Sheet], table: pd.DataFrame, changes: pd.DataFrame, language: str | None) -> None:
    """A new decision goes into the row that has its pair, unless a later row would overrule it there."""
    homes = [(sheets[place], number) for place, number in table.index]
    rows, news = keyed(table.reset_index(drop=True), language), keyed(changes, language)
    # Of several changes to one decision, the last counts.
    last = {
        (new.spelling, new.pos, new.kind): (new, Decision(*cells))
        for new, cells in zip(news, changes.to_numpy(), strict=True)
    }
    cleared: set[int] = set()
    taken: set[int] = set()
    for new, decision in sorted(last.values(), key=lambda change: change[0].place):
        own = [row for row in rows if (row.pair == new.pair or row.spelling == new.spelling) and row.fits(new.pos)]
        cleared.update(row.place for row in _outdated(new, [row for row in own if row.decision]))
        if not new.decision:
            continue
        latest = max(
            (row.place for row in own if row.place in taken or (row.decision and row.place not in cleared)), default=-1
        )
        free = [
            row.place
            for row in own
            if row.place > latest and row[:2] == new[:2] and (row.pos, row.turned) == (new.pos, new.turned)
        ]
        if free:
            taken.add(free[-1])
            sheet, number = homes[free[-1]]
            sheet.decide(number, decision)
        else:
            sheets[-1].append(decision)
    for sheet, number in map(homes.__getitem__, cleared - taken):
        sheet.clear(number)


def _outdated(new: KeyedDecision, earlier: list[KeyedDecision]) -> list[KeyedDecision]:
    """The decisions on a pair that a new one replaces, or that a withdrawal removes."""
    kind = new.kind or "same"
    if not new.decision:
        current = deciding(earlier, kind)
        is_accepted = bool(current and current.decision == "accept")
        return [
            old
            for old in earlier
            if (old.is_about(kind) if old.decision == "reject" else is_accepted or (old.kind or "same") == kind)
        ]
    return [
        old
        for old in earlier
        if new.pos in ("", old.pos)  # one for every word class still holds for the others
        and (
            not new.kind
            or old.decision == new.decision == "accept"
            or kind == (old.kind or "same" * (old.decision == "accept"))
        )
    ]

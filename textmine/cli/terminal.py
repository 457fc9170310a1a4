"""What a command prints: tables on standard output; progress, notes and the summary on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from textmine.errors import Spelling, spell
from textmine.runtime.files import writing_to
from textmine.runtime.progress import log, show_progress

SHOWN_ROWS = 25
STANDARD_OUTPUT = Path("standard output")  # as messages name it
_LONGEST_CELL = 60
_CONTROL_CHARACTERS = dict.fromkeys([*range(32), *range(127, 160)], " ")


class _Notes(logging.Handler):
    def __init__(self, spelling: Spelling) -> None:
        super().__init__()
        self._spelling = spelling

    def emit(self, record: logging.LogRecord) -> None:
        # The stream is looked up each time, because progress bars redirect it while they show.
        print(spell(vars(record)["unspelled"], self._spelling).translate(_CONTROL_CHARACTERS), file=sys.stderr)


@contextmanager
def reporting(quiet: bool, spelling: Spelling) -> Iterator[None]:
    with ExitStack() as stack:
        log.addHandler(notes := _Notes(spelling))
        stack.callback(log.removeHandler, notes)
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.WARNING if quiet else logging.INFO)
        if sys.stderr.isatty() and not quiet:
            stack.enter_context(show_progress())
        yield


def print_summary(outcome: str, *results: Any) -> None:
    """One line: the outcome, the thresholds in force, and what was read."""
    described = (", ".join(_fact(*fact) for fact in result.attrs.get("summary", {}).items()) for result in results)
    log.info("%s", " | ".join(filter(None, [outcome, *described])))


def _fact(name: str, value: Any) -> str:
    if isinstance(value, dict):
        value = "(" + "; ".join(f"{key}: {count}" for key, count in value.items()) + ")"
    elif isinstance(value, list | tuple):
        value = "+".join(map(str, value))
    return f"{name.replace('_', '-')} {f'{value:.4g}' if isinstance(value, float) else value}"


def show_table(frame: Any) -> None:
    """The best rows for a person at a terminal; every row, as CSV, for a pipe."""
    from textmine.formats.tables.results import as_text, write_csv

    if not sys.stdout.isatty():
        with writing_to(STANDARD_OUTPUT):
            write_csv(frame, sys.stdout.buffer)
            sys.stdout.flush()
        return

    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console()
    table = Table(box=None, header_style="bold", pad_edge=False)
    room = console.width + 2
    columns: list[Iterator[Text]] = []
    for name, values in as_text(frame.head(SHOWN_ROWS)).items():
        is_context = name in ("left", "right")
        longest = max(15, (console.width - 45) // 2) if is_context else _LONGEST_CELL
        cells = [_cell(value, longest, keep_end=name == "left") for value in values]
        room -= 2 + max(map(cell_len, [name, *cells]))
        if room < 0 and len(columns) >= 3:
            break
        table.add_column(Text(name), justify="right" if name == "left" or values.dtype.kind in "iuf" else "left")
        columns.append(map(Text, cells))
    for row in zip(*columns, strict=True):
        table.add_row(*row)
    console.print(table)
    if len(frame) > SHOWN_ROWS or len(columns) < frame.shape[1]:
        shown = f"{min(SHOWN_ROWS, len(frame))} of {len(frame):,} rows, {len(columns)} of {frame.shape[1]} columns"
        console.print(f"Showing {shown}. -o FILE writes them all.", style="dim", highlight=False)


def _cell(value: Any, longest: int, keep_end: bool) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    text = "" if str(value) == "<NA>" else str(value).translate(_CONTROL_CHARACTERS)
    if len(text) <= longest:
        return text
    return "…" + text[1 - longest :] if keep_end else text[: longest - 1] + "…"

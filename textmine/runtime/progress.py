"""What a run tells its user: notes through the `textmine` logger, progress bars, and a result's summary."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from textmine.errors import spell


def _spell_options(record: logging.LogRecord) -> bool:
    """Handlers get options as Python names them. `unspelled` serves an interface that has other names."""
    vars(record)["unspelled"] = message = record.getMessage()
    record.msg, record.args = spell(message), ()
    if record.levelno == logging.WARNING and (watcher := _watcher.get()):
        watcher.warnings.append(message)
    return True


log = logging.getLogger("textmine")
log.addFilter(_spell_options)

Item = TypeVar("Item")
_bars: ContextVar[Any] = ContextVar("bars", default=None)
_watcher: ContextVar["Watcher | None"] = ContextVar("watcher", default=None)


@contextmanager
def show_progress() -> Iterator[None]:
    """Draw bars on standard error for the loops that `track` wraps."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        token = _bars.set(bars)
        try:
            yield
        finally:
            _bars.reset(token)


class CancelledError(BaseException):
    """Like an interruption, it passes the handlers of ordinary errors."""


@dataclass
class Watcher:
    """Lets another thread follow a run, and stop it."""

    loops: list[list[Any]] = field(default_factory=list)  # each that is under way: description, items done, total
    warnings: list[str] = field(default_factory=list)  # with their options not yet spelt
    cancelled: bool = False


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint() -> None:
    """Stop here if the run has been cancelled."""
    if (watcher := _watcher.get()) and watcher.cancelled:
        raise CancelledError


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Pass items through, and tell the bars and the watcher, if there are any, how far the loop has come."""
    bars, watcher = _bars.get(), _watcher.get() or Watcher()
    task = bars.add_task(description, total=total) if bars else None
    loop: list[Any] = [description, 0, total]
    watcher.loops.append(loop)
    try:
        for item in items:
            checkpoint()
            yield item
            loop[1] += 1
            if bars:
                bars.advance(task)
    finally:
        watcher.loops = [other for other in watcher.loops if other is not loop]
        if bars:
            bars.remove_task(task)


def summarize(result: Item, *, hint: str = "", **facts: Any) -> Item:
    """Record the counts and thresholds behind a result in `result.attrs["summary"]`.

    `hint` says what to try next. It is logged when the result is empty.
    """
    table: Any = result
    table.attrs["summary"] = {name: value for name, value in facts.items() if value is not None}
    if hint and not len(table):
        log.warning("Nothing found. %s", hint)
    return result

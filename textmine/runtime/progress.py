"""What a run tells its user: notes through the `textmine` logger, progress bars, and a result's summary."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from textmine.errors import spell


def _spell_options(record: logging.LogRecord) -> bool:
    """Handlers get options as Python names them. `unspelled` serves an interface that has other names."""
    vars(record)["unspelled"] = message = record.getMessage()
    record.msg, record.args = spell(message), ()
    return True


log = logging.getLogger("textmine")
log.addFilter(_spell_options)

Item = TypeVar("Item")
_bars: ContextVar[Any] = ContextVar("bars", default=None)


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


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Pass items through, advancing a bar if bars are shown."""
    bars = _bars.get()
    if bars is None:
        yield from items
        return
    task = bars.add_task(description, total=total)
    try:
        for item in items:
            yield item
            bars.advance(task)
    finally:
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

"""Long work on a thread of its own, which shows its progress and can be cancelled."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Generic, TypeVar

from textmine.errors import InputError, TextmineError, spell
from textmine.options.flags import flag_name
from textmine.runtime.progress import CancelledError, Watcher, checkpoint, log, watched_by

Result = TypeVar("Result")


def describe(error: BaseException) -> str:
    """What the page says about a failure. Options are spelt as in the command that it shows."""
    if isinstance(error, TextmineError):
        return spell(error.message, flag_name)
    if isinstance(error, MemoryError):
        return "Out of memory. Raise the thresholds."
    return f"This is a fault in textmine: {error!r}. The terminal has the details."


def notes_of(watcher: Watcher) -> list[str]:
    return [spell(message, flag_name) for message in dict.fromkeys(watcher.warnings)]


class Task(Generic[Result]):
    """Starts `work` as soon as it can enter `turn`."""

    def __init__(self, work: Callable[[], Result], turn: AbstractContextManager[Any] | None = None) -> None:
        self.error: BaseException | None = None
        self.finished = threading.Event()
        self._watcher, self._started, self._is_waiting = Watcher(), time.monotonic(), True
        self._results: list[Result] = []
        threading.Thread(target=self._run, args=(work, turn or nullcontext()), daemon=True).start()

    def _run(self, work: Callable[[], Result], turn: AbstractContextManager[Any]) -> None:
        try:
            with turn, watched_by(self._watcher):
                self._is_waiting = False
                checkpoint()
                self._results.append(work())
        except CancelledError:
            pass
        except Exception as error:
            self.error = error
            if not isinstance(error, TextmineError | MemoryError):
                log.exception("The workbench met an unexpected error.")
        finally:
            self.finished.set()

    def cancel(self) -> None:
        """It counts as cancelled at once, and the work stops at its next step."""
        if not self.finished.is_set():
            self._watcher.cancelled = True

    @property
    def state(self) -> str:
        if self._watcher.cancelled:
            return "cancelled"
        return "running" if not self.finished.is_set() else "failed" if self.error else "done"

    @property
    def result(self) -> Result:
        if self.state != "done":
            raise InputError(describe(self.error) if self.error else "That is not ready yet. Wait until it is done.")
        return self._results[0]

    def status(self) -> dict[str, Any]:
        step, done, total = next(iter(self._watcher.loops[::-1]), ("", 0, None))
        return {
            "state": self.state,
            "step": "Waiting for other analyses" if self._is_waiting else step,
            "done": done,
            "total": total,
            "seconds": time.monotonic() - self._started,
            "notes": notes_of(self._watcher),
            "error": self.error and describe(self.error),
        }

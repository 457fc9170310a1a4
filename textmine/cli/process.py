"""The process of a command: its streams, its signals and its exit. Little is imported before Ctrl-C is looked after."""

import gc
import logging
import os
import signal
import sys
import threading
from pathlib import Path
from typing import Any, NoReturn

INTERRUPTED = "Interrupted. Files from earlier runs are unchanged."
_SECONDS_TO_EXIT = 1
_SETTINGS = {
    "PYDANTIC_DISABLE_PLUGINS": "1",  # looking for them reads every installed package's metadata
    "OPENBLAS_NUM_THREADS": "1",  # textmine's own threads use the cores, and idle ones of BLAS would spin
}


class _Interruption:
    """Libraries turn Ctrl-C into errors of their own, or swallow it, if it comes during an import or a kernel."""

    def __init__(self) -> None:
        self.came = False
        signal.signal(signal.SIGTERM, self._handle)
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is for a job that a script put in the background
            signal.signal(signal.SIGINT, self._handle)
        sys.unraisablehook = self._repeat_if_swallowed

    def _handle(self, *_: Any) -> None:
        self.came = True
        raise KeyboardInterrupt

    def _repeat_if_swallowed(self, swallowed: Any) -> None:
        if swallowed.exc_type is KeyboardInterrupt:
            _soon(0.01, signal.raise_signal, signal.SIGTERM)
        else:
            sys.__unraisablehook__(swallowed)

    def ignore(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)


def _soon(seconds: float, function: Any, argument: int) -> None:
    timer = threading.Timer(seconds, function, [argument])
    timer.daemon = True
    timer.start()


def _prepare_streams() -> None:
    """Neither a stream that the caller closed nor a word that its encoding lacks is a reason to fail."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or Path(os.devnull).open("w")  # noqa: SIM115
        stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)


def main() -> NoReturn:
    _prepare_streams()
    os.environ.update(_SETTINGS | dict(os.environ))
    interruption = _Interruption()
    for name in ("client", "batched", "core"):  # when the scheduler dies, these log tracebacks beside our message
        logging.getLogger(f"distributed.{name}").addFilter(lambda record: not record.exc_info)
    try:
        from textmine.runtime.executors import collect_garbage_seldom

        collect_garbage_seldom()
        from textmine.cli.entry import run

        status = run(sys.argv[1:])
    except BaseException:
        if not interruption.came:
            raise
        print(f"textmine: {INTERRUPTED}", file=sys.stderr)
        status = 130
    interruption.ignore()
    sys.stderr.flush()
    if status:  # a kernel may still be running on another thread, and the exit would wait for it
        _soon(_SECONDS_TO_EXIT, os._exit, status)
    gc.freeze()  # spares the exit a last collection of every library's objects
    sys.exit(status)

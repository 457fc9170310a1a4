"""Runs each side of a benchmark in a process of its own, one after the other, and compares them."""

import gc
import json
import operator
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil


@dataclass(frozen=True)
class Data:
    """Where the inputs are. `scratch` is an empty folder that all sides of a run share."""

    reuters: Path
    fimi: Path | None
    acter: Path | None
    jate: Path | None
    model: str
    scratch: Path

    def corpus(self) -> Any:
        """Reuters, annotated and in memory."""
        import textmine as tm

        return tm.load_corpus(self.reuters)

    def lists(self, name: str, make: Callable[[], list[list[Any]]]) -> list[list[Any]]:
        """Lists that are made once and then read back, so that a peer's process need not load textmine."""
        path = self.scratch / f"{name}.json"
        if not path.exists():
            path.write_text(json.dumps(make()), "utf-8")
        with path.open(encoding="utf-8") as file:
            # Equal words are one object, as they would be in a user's own lists.
            return [[sys.intern(item) if isinstance(item, str) else item for item in row] for row in json.load(file)]


@dataclass(frozen=True)
class Timed:
    """What a job returns if it keeps its own time, as a peer in another language must."""

    seconds: float
    result: Any


@dataclass(frozen=True)
class Side:
    name: str
    prepare: Callable[[Data], Callable[[], Any]]  # not timed; returns the job that is
    canonical: Callable[[Any], Any] = lambda result: None  # the result in a form to compare, as JSON values
    repeats: int = 7  # the best counts; with more than one, a warm-up goes first


@dataclass(frozen=True)
class Case:
    name: str
    ours: Side
    peers: list[Side]
    agree: Callable[[Any, Any], bool] | None = operator.eq  # None where the two are not meant to be equal
    needs: tuple[str, ...] = ()  # optional fields of Data


def afresh(corpus: Any) -> Any:
    """A loaded corpus that remembers no earlier analysis, so that a repeat does all the work again."""
    fresh = type(corpus)(corpus.shards, corpus.annotation)
    fresh.vocabulary = corpus.vocabulary
    return fresh


def command(*arguments: object) -> Callable[[], None]:
    """A job that is a whole Python process."""

    def run() -> None:
        subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)

    return run


def time_side(side: Side, data: Data) -> None:
    """Runs in the side's own process, and reports through standard output."""
    job = side.prepare(data)
    times, result = [], None
    for _ in range(side.repeats + (side.repeats > 1)):
        result = None
        gc.collect()
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
        if isinstance(result, Timed):
            times[-1], result = result.seconds, result.result
    (data.scratch / "timed").touch()  # memory from here on is the check's, not the job's
    (data.scratch / "result.json").write_text(json.dumps([min(times), side.canonical(result)]), "utf-8")


def run_watched(arguments: list[str], until: Path | None = None) -> float:
    """Run a process, and return the peak of its own and its children's resident memory, in MB."""
    process = psutil.Popen(arguments, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        if until is None or not until.exists():
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
        time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return peak / 2**20


def measure(arguments: list[str], scratch: Path) -> tuple[float, float, Any]:
    """Seconds, peak MB and canonical result of the side that these arguments run."""
    (scratch / "timed").unlink(missing_ok=True)
    peak = run_watched(arguments, until=scratch / "timed")
    seconds, result = json.loads((scratch / "result.json").read_text("utf-8"))
    return seconds, peak, result

"""Ordered maps over threads, processes or a Dask cluster. The mapped code is the same on each."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from textmine.errors import ResourceError
from textmine.options.base import ComputeOptions
from textmine.runtime.progress import checkpoint

Task = TypeVar("Task")
Result = TypeVar("Result")

# Each process has a core to itself, so its libraries must not start threads of their own.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def core_count(workers: int | None) -> int:
    """The cores to use: as asked, or all that this process may have."""
    return workers or _all_cores()


def collect_garbage_seldom() -> None:
    """For processes of our own: the collector's usual pace takes a fifth of the time that imports need."""
    gc.set_threshold(100_000)


@cache
def _all_cores() -> int:
    import loky  # it knows of containers' limits

    return int(loky.cpu_count())


def in_order(submit: Callable[[Task], Any], tasks: Iterable[Task], ahead: int) -> Iterator[Any]:
    """Yield results in the order of the tasks, with at most `ahead` of them under way, to bound memory."""
    pending: deque[Any] = deque()
    try:
        for task in tasks:
            checkpoint()
            pending.append(submit(task))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            checkpoint()
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def map_threads(function: Callable[[Task], Result], tasks: Iterable[Task], workers: int | None) -> Iterator[Result]:
    """Map on this machine's threads, for work that releases the GIL."""
    cores = core_count(workers)
    pool = ThreadPoolExecutor(cores)
    try:
        yield from in_order(lambda task: pool.submit(function, task), tasks, 4 * cores)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for a running kernel


def map_processes(function: Callable[[Task], Result], tasks: Iterable[Task], workers: int | None) -> Iterator[Result]:
    """Map on this machine's processes, for work in Python. A lone task runs here, which saves their start-up."""
    import loky  # unlike multiprocessing, it needs no `if __name__ == "__main__"` in the user's script

    cores = core_count(workers)
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    if cores == 1 or len(first) < 2:
        yield from map(function, chain(first, tasks))
        return
    pool = loky.ProcessPoolExecutor(cores, env=_ONE_THREAD, initializer=_serve_parent)

    def submit(task: Task) -> Any:
        with _holding_back_ctrl_c():  # a submission may start processes, which inherit that
            return pool.submit(function, task)

    try:
        yield from in_order(submit, chain(first, tasks), cores + 1)
    except BrokenExecutor as error:
        raise ResourceError(
            "A worker process was killed, most often for lack of memory. Run again, with fewer workers if it recurs."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """Or a worker that is still starting would end with a traceback. Windows has no such mask."""
    mask = getattr(signal, "pthread_sigmask", None)
    before = mask and mask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        if mask:
            mask(signal.SIG_SETMASK, before)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent process, and do not outlive it."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, args=(os.getppid(),), daemon=True).start()


def map_shards(
    function: Callable[[Task], Result], tasks: Iterable[Task], options: ComputeOptions, *, processes: bool = False
) -> Iterator[Result]:
    """Map on the cluster if there is one, and on this machine otherwise. Function and tasks must pickle."""
    if options.scheduler is not None:
        from textmine.runtime.cluster import map_cluster

        return map_cluster(function, tasks, options.scheduler)
    return (map_processes if processes else map_threads)(function, tasks, options.workers)

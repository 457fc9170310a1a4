"""Writing files so that a reader sees the old one or the whole new one, never a part."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from textmine.errors import ResourceError

if TYPE_CHECKING:
    from filelock import BaseFileLock


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Report a failure of the disk with the path and a remedy."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise ResourceError(
            f"Cannot write {path}: {cause}. What was there before is unchanged. "
            "Free some space or choose another place, and run again."
        ) from error


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write. It replaces `path` only if the block succeeds."""
    if path.is_char_device() or path.is_fifo():  # a stream has nothing to replace
        with writing_to(path):
            yield path
        return
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}.part{target.suffix}")
    with writing_to(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def edited_copy_name(path: Path) -> Path:
    """A free name beside a file, for a version that someone has worked on: terms.edited-1.csv."""
    names = (path.with_name(f"{path.stem}.edited-{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def take_lock(path: Path, refusal: Exception) -> "BaseFileLock":
    """Lock a file at once, or raise `refusal`. The system releases the lock when the process ends, however it ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise refusal from None
    return lock

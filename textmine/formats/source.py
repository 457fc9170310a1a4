"""Bytes to read, wherever they lie: in a file, behind gzip or in an archive. Also the limits on their size."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from textmine.errors import InputError, TextmineError, option

MAX_DOCUMENT_SIZE = 100_000_000  # characters of text in one document
MAX_LOADED_SIZE = 1_000_000_000  # bytes of a file that has to be held in memory whole
CHUNK_SIZE = 1 << 20
SPLIT_ADVICE = f"Split it, or use {option('format')} lines if each line is a document."


class ReadError(InputError):
    """A fault in one file."""

    problem: str  # the message without the name of the file


@dataclass(frozen=True)
class Source:
    label: str  # how messages name it
    open: Callable[[], IO[bytes]]
    encoding: str | None = None  # of a document; a glossary, list or config is UTF-8 and has no option

    @classmethod
    def of(cls, path: str | Path, encoding: str | None = None) -> "Source":
        return cls(str(path), lambda: Path(path).expanduser().open("rb"), encoding)

    @classmethod
    def in_memory(cls, label: str, data: bytes = b"", encoding: str | None = None) -> "Source":
        return cls(label, lambda: io.BytesIO(data), encoding)

    def chunks(self) -> Iterator[bytes]:
        with self.parsing("compressed"), self.open() as stream:
            while chunk := stream.read(CHUNK_SIZE):
                yield chunk

    def load(self) -> bytes:
        chunks = []
        for chunk in self.chunks():
            chunks.append(chunk)
            if len(chunks) * CHUNK_SIZE > MAX_LOADED_SIZE:
                raise self.error(f"it is over the limit of {MAX_LOADED_SIZE // 10**6:,} MB. Split it.")
        return b"".join(chunks)

    def error(self, problem: str, line: int | str | None = None) -> ReadError:
        error = ReadError(f"Cannot read {self.label}{f', line {line}' if line else ''}: {problem}")
        error.problem = f"line {line}: {problem}" if line else problem
        return error

    def check_size(self, size: int, line: int | None = None, advice: str = SPLIT_ADVICE) -> None:
        if size > MAX_DOCUMENT_SIZE:
            limit = f"{MAX_DOCUMENT_SIZE // 10**6} MB of text"
            raise self.error(f"it is over the limit of {limit} for one document. {advice}", line)

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Name the file in whatever a parser raises: damaged files provoke errors of every class."""
        try:
            yield
        except (TextmineError, MemoryError, ImportError):
            raise
        except Exception as error:
            if isinstance(error, OSError) and error.errno:
                raise self.error(f"{os.strerror(error.errno)}. Check the path and its permissions.") from error
            raise self.error(
                f"it is damaged, or is no {kind} file ({str(error).strip().rstrip('.')[:200]}). Save or copy it again."
            ) from error

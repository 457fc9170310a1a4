"""Hashes of everything that a result depends on. They cover contents, never times or where a file lies."""

import hashlib
import json
import platform
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import textmine
from textmine.corpus.cache import code_hash
from textmine.corpus.storage import MANIFEST, read_index
from textmine.formats.documents.input_files import InputFile, find_files, is_index
from textmine.formats.overwriting import WRITTEN
from textmine.formats.source import Source
from textmine.jobs.settings import NAME_OR_FOLDER
from textmine.options.base import ComputeOptions, Options, public_name
from textmine.options.reading import FileOptions

_LIBRARIES = (
    "numba",
    "numpy",
    "onnxruntime",
    "pandas",
    "py3langid",
    "pyarrow",
    "scipy",
    "simplemma",
    "spacy",
    "wordfreq",
)


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def sha256(path: Path) -> str:
    with Source.of(path).parsing("readable"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def versions() -> dict[str, str]:
    """The software in use. The hash of the package tells apart checkouts that bear one version number."""
    return {
        "textmine": textmine.__version__,
        "textmine_sha256": code_hash(),
        "python": platform.python_version(),
        **{name: metadata.version(name) for name in _LIBRARIES},
    }


def _folder_hash(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return fingerprint([(path.relative_to(folder).as_posix(), sha256(path)) for path in files])


def settings_of(options: Options) -> dict[str, Any]:
    """Every option that can change a result, defaults included, as JSON values."""
    names = [name for name in type(options).model_fields if name not in (*ComputeOptions.model_fields, *WRITTEN)]
    return json.loads(json.dumps({public_name(name): getattr(options, name) for name in names}, default=str))


class Inputs:
    """The files that a job reads. Each is hashed once."""

    def __init__(self) -> None:
        self.hashes: dict[Path, str] = {}

    def hash(self, path: Path) -> str:
        if path not in self.hashes:
            self.hashes[path] = _folder_hash(path) if path.is_dir() else sha256(path)
        return self.hashes[path]

    def documents(self, files: list[InputFile]) -> list[str]:
        """A hash for each file of documents. Its name and folder count, since they become metadata."""
        return [fingerprint(file.name, file.path.resolve().parent.name, self.hash(file.path)) for file in files]

    def index(self, folder: Path) -> str:
        read_index(folder)
        return self.hash(folder / MANIFEST)  # it holds the checksums of all the other files

    def options(self, options: Options) -> str:
        """A hash of the settings, with the contents of files and the versions of models in place of their names."""
        return fingerprint(settings_of(options) | dict(self._contents(options)))

    def _contents(self, options: Options) -> Iterator[tuple[str, Any]]:
        for name, value in options:
            paths = [one for one in (value if isinstance(value, tuple) else [value]) if isinstance(one, Path)]
            if paths and name not in WRITTEN:
                yield name, [self._path(path) for path in paths]
            elif name in NAME_OR_FOLDER and value and Path(value).is_absolute():
                yield name, self.hash(Path(value))
            elif name == "model" and value:
                with suppress(metadata.PackageNotFoundError):  # annotating will say how to install it
                    yield name, (value, metadata.version(value))

    def _path(self, path: Path) -> Any:
        if path.is_file():
            return path.suffix.lower(), self.hash(path)
        return self.index(path) if is_index(path) else self.documents(find_files([path], FileOptions.parse({})).files)

    def listing(self) -> list[dict[str, Any]]:
        return [{"path": str(path), "sha256": digest} for path, digest in self.hashes.items()]

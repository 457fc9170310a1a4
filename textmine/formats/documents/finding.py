"""From the paths, globs and folders that a user names to the files that will be read."""

import glob
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path, PurePosixPath

from textmine.errors import InputError, option, suggest
from textmine.formats.archives import zip_members
from textmine.formats.source import Source
from textmine.options.reading import FORMATS, FileOptions

_FORMAT_OF_SUFFIX = {f".{format}": format for format in FORMATS if format != "lines"} | {
    ".text": "txt",
    ".markdown": "md",
    ".htm": "html",
    ".xhtml": "html",
    ".ndjson": "jsonl",
    ".dat": "tokens",
}
INDEX_MARKERS = ("textmine-index.json", ".textmine-index.lock")
_OWN_FOLDERS = dict.fromkeys(INDEX_MARKERS, "saved index") | {".textmine-job.lock": "job output folder"}


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str  # relative to the input folder, with forward slashes


@dataclass
class FoundFiles:
    files: list[InputFile] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)


def format_of(name: str, options: FileOptions) -> str | None:
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    if suffix == ".zip":
        return "zip"
    return options.format or _FORMAT_OF_SUFFIX.get(suffix)


def reason_to_pass_over(name: str, options: FileOptions, *, in_archive: bool = False) -> str | None:
    parts = name.split("/")
    if any(part.startswith(".") or part == "__MACOSX" for part in parts):
        return "hidden"
    if parts[-1].startswith("~$"):
        return "Office lock file"
    format = format_of(name, options)
    if format is None:
        return f"unknown extension {PurePosixPath(name.lower().removesuffix('.gz')).suffix or '(none)'}"
    return "archive inside an archive" if in_archive and format == "zip" else None


def find_files(inputs: Sequence[str | Path], options: FileOptions) -> FoundFiles:
    """The files to read, each once, in the order of the inputs and by name within each."""
    found = FoundFiles()
    seen: set[str] = set()
    bases = []
    for given in inputs:
        base, paths = _expand(Path(given).expanduser())
        bases.append(base)
        for path in paths:
            if reason := _reason_in_parents(path, base):
                found.passed_over[reason] += 1
                continue
            for file in _walk(path, options, found.passed_over, seen, is_named=True):
                found.files.append(InputFile(file, _relative_name(file, base)))
    if not found.files:
        passed = ", ".join(f"{count} {reason}" for reason, count in sorted(found.passed_over.items()))
        raise InputError(
            f"Found nothing to read in {', '.join(map(str, inputs)) or 'an empty list of inputs'}"
            f"{f' (passed over: {passed})' if passed else ''}. The formats are {', '.join(FORMATS)}, "
            f"also in gzip or zip; {option('format')} reads files whatever their extension."
        )
    if len({file.name for file in found.files}) < len(found.files):
        common = Path(os.path.commonpath([os.path.abspath(base) for base in bases]))  # noqa: PTH100
        found.files = [replace(file, name=_relative_name(file.path, common)) for file in found.files]
    return found


def _reason_in_parents(path: Path, base: Path) -> str | None:
    """A glob reaches into folders that a walk would not enter."""
    parents = path.parents[: max(len(path.parts) - len(base.parts) - 1, 0)]
    return next(
        (reason for parent in parents for name, reason in _OWN_FOLDERS.items() if (parent / name).exists()), None
    )


def _relative_name(path: Path, base: Path) -> str:
    name = os.path.relpath(path, base).replace(os.sep, "/")
    return os.fsencode(name).decode(errors="backslashreplace")  # a file's name need not be valid text


def _expand(path: Path) -> tuple[Path, list[Path]]:
    """The folder that names are relative to, and the paths that an input stands for."""
    if os.path.exists(path):  # noqa: PTH110  Path.exists raises on text too long to be a path
        return path if path.is_dir() else path.parent, [path]
    matches = sorted(map(Path, glob.glob(str(path), recursive=True)), key=lambda match: match.parts)  # noqa: PTH207
    if matches:
        return Path(*takewhile(lambda part: glob.escape(part) == part, path.parts)), matches
    neighbours = []
    with suppress(OSError, ValueError):
        neighbours = [each.name for each in path.parent.iterdir()]
    raise InputError(
        f"No file or folder matches {str(path)[:300]}.{suggest(path.name, neighbours) or ' Check the path.'}"
    )


def _walk(path: Path, options: FileOptions, passed: Counter[str], seen: set[str], is_named: bool) -> Iterator[Path]:
    if not is_named and (path.name.startswith(".") or path.name == "__MACOSX"):
        passed["hidden"] += 1
        return
    real = os.path.realpath(path)
    if real in seen:  # also ends a loop of links
        return
    seen.add(real)
    if path.is_dir():
        with Source.of(path).parsing("folder"):
            names = sorted(each.name for each in path.iterdir())
        if own := [reason for marker, reason in _OWN_FOLDERS.items() if marker in names]:
            passed[own[0]] += 1
            return
        for name in names:
            yield from _walk(path / name, options, passed, seen, is_named=False)
    elif reason := reason_to_pass_over(f"_{path.name}" if path.name[0] == "." else path.name, options):
        passed[reason] += 1
    elif path.exists() and not path.is_file():
        passed["pipe or device"] += 1
    else:
        if path.suffix.lower() == ".zip":
            with suppress(InputError):  # reading it will say what is wrong, or skip it
                names = [name for name, _ in zip_members(Source.of(path))]
                passed.update(filter(None, (reason_to_pass_over(name, options, in_archive=True) for name in names)))
        yield path

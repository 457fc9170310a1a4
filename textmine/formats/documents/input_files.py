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
from textmine.formats.documents.own_results import is_own_result, recorded_results
from textmine.formats.omissions import Omission
from textmine.formats.source import Source
from textmine.options.reading import FORMATS, FileOptions

_FORMAT_OF_SUFFIX = {f".{format}": format for format in FORMATS if format not in ("lines", "baskets")} | {
    ".text": "txt",
    ".markdown": "md",
    ".htm": "html",
    ".xhtml": "html",
    ".ndjson": "jsonl",
    ".dat": "tokens",
    ".nxml": "jats",
    ".xlf": "xliff",
    ".sdlxliff": "xliff",
    ".mqxliff": "xliff",
}
INDEX_MARKERS = ("textmine-index.json", ".textmine-index.unfinished", ".textmine-index.lock")
JOB_LOCK = ".textmine-job.lock"
_OWN_FOLDERS = dict.fromkeys(INDEX_MARKERS, "saved index") | {JOB_LOCK: "job output folder"}


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str  # relative to the input folder, with forward slashes


@dataclass
class FoundFiles:
    files: list[InputFile] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)


def is_index(path: Path) -> bool:
    """Whether a folder is an index, finished or not."""
    return any((path / name).is_file() for name in INDEX_MARKERS)


def format_of(name: str, options: FileOptions) -> str | None:
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    if suffix == ".zip":
        return "zip"
    if options.format == "baskets" and options.basket_column:
        return _FORMAT_OF_SUFFIX.get(suffix, "csv")
    return options.format or _FORMAT_OF_SUFFIX.get(suffix)


def omission_by_name(name: str, label: str, options: FileOptions, *, in_archive: bool = False) -> Omission | None:
    """Why a file is not read, if its path below the input says so. Messages call it `label`."""
    *folders, last = name.split("/")
    format = format_of(name, options)
    if last.startswith(".") or any(map(_is_hidden, folders)):
        is_document = _FORMAT_OF_SUFFIX.get(PurePosixPath(last).suffix.lower()) and not last.startswith("._")
        is_routine = not is_document or last.startswith(".textmine") or any(map(_is_hidden, folders))
        return Omission("file", "hidden", label, advice="To read one, name it as an input.", is_routine=is_routine)
    if last.startswith("~$"):
        return Omission("file", "Office lock file", label, is_routine=True)
    if format is None:
        suffix = PurePosixPath(last.lower().removesuffix(".gz")).suffix or "(none)"
        advice = f"To read such files, set {option('format')}, or convert them to a known format."
        return Omission("file", f"unknown extension {suffix}", label, advice=advice)
    if in_archive and format == "zip":
        return Omission("file", "archive inside an archive", label, advice="Unpack the outer one.")
    return None


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def find_files(inputs: Sequence[str | Path], options: FileOptions) -> FoundFiles:
    """The files to read, each once, in the order of the inputs and by name within each."""
    found = FoundFiles()
    seen: set[str] = set()
    bases = []
    for given in inputs:
        base, paths = _expand(Path(given).expanduser())
        bases.append(base)
        # A result is read only on its own: among several files, it has come in by a shell's wildcard.
        is_alone = len(inputs) == 1 and paths == [Path(given).expanduser()]
        for path in paths:
            if reason := _reason_in_parents(path, base):
                found.omissions.append(Omission("file", reason, str(path), is_routine=True))
                continue
            for file in _walk(path, options, seen, is_named=True):
                if isinstance(file, Omission):
                    found.omissions.append(file)
                elif not (is_alone and file == path) and is_own_result(file):
                    found.omissions.append(_own_result(file))
                else:
                    found.files.append(InputFile(file, _relative_name(file, base)))
    if not found.files:
        causes = Counter(omission.cause for omission in found.omissions)
        passed = ", ".join(f"{count} {cause}" for cause, count in sorted(causes.items()))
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


def _own_result(path: Path) -> Omission:
    return Omission("file", "result of textmine", str(path), advice="To mine a result, name it as the only input.")


def _walk(path: Path, options: FileOptions, seen: set[str], is_named: bool) -> Iterator[Path | Omission]:
    real = os.path.realpath(path)
    if real in seen:  # also ends a loop of links
        return
    if path.is_dir() and not is_named and _is_hidden(path.name):
        yield Omission("file", "hidden", str(path), is_routine=True)
    elif path.is_dir():
        seen.add(real)
        with Source.of(path).parsing("folder"):
            names = sorted(each.name for each in path.iterdir())
        if own := [reason for marker, reason in _OWN_FOLDERS.items() if marker in names]:
            yield Omission("file", own[0], str(path), is_routine=True)
            return
        results = recorded_results(path)
        for name in names:
            yield from [_own_result(path / name)] if name in results else _walk(path / name, options, seen, False)
    elif omission := omission_by_name(
        f"_{path.name}" if is_named and path.name[0] == "." else path.name, str(path), options
    ):
        yield omission
    elif path.exists() and not path.is_file():
        yield Omission("file", "pipe or device", str(path), advice="Save its text to a file.")
    else:
        seen.add(real)
        yield path

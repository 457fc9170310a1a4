"""Keeping outputs and inputs apart."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from textmine.errors import InputError, OptionError
from textmine.formats.documents.input_files import find_files, is_index, omission_by_name
from textmine.options.reading import FileOptions

# Options whose paths are written to, and need not exist.
WRITTEN = ("output", "write_back", "scratch")


def refuse_to_overwrite(output: Path, files: Iterable[Path]) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in files):
        raise OptionError(f"{output} is an input of this run, and would be overwritten. Name another output.")


def files_behind(sources: Iterable[str | Path], reading: FileOptions | None = None) -> Iterator[Path]:
    """The files that paths, globs, folders and indexes stand for."""
    for path in (Path(source).expanduser() for source in sources):
        if path.is_file():
            yield path
        elif is_index(path):
            yield from path.rglob("*")
        else:
            with suppress(InputError):  # reading it will say what is wrong
                yield from (file.path for file in find_files([path], reading or FileOptions.parse({})).files)


def files_named_in(options: Iterable[tuple[str, object]]) -> Iterator[Path]:
    """The files that options read: word lists, decisions, a terminology, a reference corpus."""
    values = (value if isinstance(value, tuple) else [value] for name, value in options if name not in WRITTEN)
    return files_behind(one for value in values for one in value if isinstance(one, Path))


def would_be_read(output: Path, sources: Iterable[str], reading: FileOptions) -> bool:
    """Whether the next scan of these folders would take a terminology that is written there for documents."""
    target = output.resolve()
    return any(
        folder in target.parents
        and not is_index(folder)
        and not omission_by_name(target.relative_to(folder).as_posix(), "", reading)
        for folder in (Path(source).expanduser().resolve() for source in sources)
    )

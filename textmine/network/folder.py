"""Writing a set of files into a folder that may hold the user's own."""

import json
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from textmine.errors import OptionError
from textmine.formats.documents.own_results import NETWORK_RECORD
from textmine.runtime.files import atomic_file, writing_to

Writers = Mapping[str, Callable[[Path], None]]


def write_folder(folder: Path, writers: Writers) -> None:
    """Write each file by its name. Only files that an earlier run recorded here are replaced or removed."""
    if folder.exists() and not folder.is_dir():
        raise OptionError(f"{folder} is a file. Name a folder, or a file that ends in .graphml, .png or .csv.")
    earlier = _recorded(folder)
    for name in writers:
        if name not in earlier and ((folder / name).exists() or (folder / name).is_symlink()):
            raise OptionError(
                f"{folder / name} was not written by a network analysis. Move it, or name another folder."
            )
    with ExitStack() as drafts:  # none replaces its file until all are written
        for name, write in writers.items():
            write(drafts.enter_context(atomic_file(folder / name)))
        _record(folder, {*earlier, *writers})
    with writing_to(folder):
        for name in earlier - writers.keys():
            (folder / name).unlink(missing_ok=True)
    _record(folder, set(writers))


def _recorded(folder: Path) -> set[str]:
    record = folder / NETWORK_RECORD
    if not record.exists():
        return set()
    try:
        stored = json.loads(record.read_bytes())
        if stored["version"] == 1:
            return {path.name for path in folder.iterdir() if path.name in list(stored["files"])}
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise OptionError(f"{record} is damaged or from a newer textmine. Name another folder, or empty this one.")


def _record(folder: Path, names: set[str]) -> None:
    with atomic_file(folder / NETWORK_RECORD) as draft:
        draft.write_text(json.dumps({"version": 1, "files": sorted(names)}) + "\n")

"""From settings to checked options. Every complaint starts with the place of the setting at fault."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from textmine.errors import BudgetError, InputError, OptionError, suggest
from textmine.formats.overwriting import WRITTEN
from textmine.jobs.config import Setting
from textmine.options.base import Options, public_name

Declared = TypeVar("Declared", bound=Options)

# Options that hold either the name of a model or its folder.
NAME_OR_FOLDER = ("model", "encoder")


def keys_of(*declared: type[Options]) -> list[str]:
    return list(dict.fromkeys(public_name(name) for options in declared for name in options.model_fields))


def takes_list(declared: type[Options], key: str) -> bool:
    def is_list(annotation: Any) -> bool:
        return annotation is Any or get_origin(annotation) in (tuple, list) or any(map(is_list, get_args(annotation)))

    return any(is_list(field.annotation) for name, field in declared.model_fields.items() if public_name(name) == key)


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except (BudgetError, InputError, OptionError) as error:
        raise error.at(place) from None


def refuse_unknown(settings: Mapping[str, Setting], known: Iterable[str]) -> None:
    keys = set(known)
    for key, setting in settings.items():
        if key not in keys:
            advice = suggest(key.lower(), sorted(keys)) or f" The keys here are: {', '.join(sorted(keys))}."
            raise OptionError(f"{setting.place}: Unknown key '{key}'.{advice}")


def check(declared: type[Declared], settings: Mapping[str, Setting], place: str) -> Declared:
    """The options of one class, from those settings that belong to it, with absolute paths that exist."""
    own = {key: one for key, one in settings.items() if key in keys_of(declared) and one.value is not None}
    for name, field in declared.model_fields.items():
        if field.is_required() and public_name(name) not in own:
            raise OptionError(f"{place}: The key '{public_name(name)}' is missing. {field.description}")
    try:
        options = declared.parse({key: setting.value for key, setting in own.items()})
    except OptionError as error:
        raise error.at(own[error.option].place if error.option in own else place) from None
    located = {}
    for name in (name for name in options.model_fields_set if public_name(name) in own):
        setting = own[public_name(name)]
        with blaming(setting.place):
            located[name] = _located(name, getattr(options, name), setting.base)
    return options.model_copy(update=located)


def _located(name: str, value: Any, base: Path) -> Any:
    if isinstance(value, tuple):
        return tuple(_located(name, member, base) for member in value)
    if name in NAME_OR_FOLDER and isinstance(value, str) and value not in ("auto", "none"):
        folder = _absolute(Path(value), base)
        return str(folder) if folder.is_dir() else value
    if not isinstance(value, Path):
        return value
    path = _absolute(value, base)
    if os.path.exists(path):  # noqa: PTH110  Path.exists raises on a name that is too long
        return path
    if os.sep == "/" and "\\" in str(value):
        raise InputError(f"{value} has backslashes, as Windows paths do. Write forward slashes, which work everywhere.")
    if name in WRITTEN:
        return path
    pattern = _absolute(value, Path(glob.escape(str(base))))
    if next(glob.iglob(str(pattern), recursive=True), None):  # noqa: PTH207
        return pattern
    neighbours = [each.name for each in path.parent.glob("*")] if os.path.isdir(path.parent) else []  # noqa: PTH112
    advice = suggest(path.name, neighbours) or ("" if value.is_absolute() else f" Paths here are relative to {base}.")
    raise InputError(f"No file or folder matches {path}.{advice or ' Check the path.'}")


def _absolute(path: Path, base: Path) -> Path:
    return Path(os.path.normpath(base / os.path.expanduser(path)))  # noqa: PTH111  Path's raises on "~typo"

"""An analysis's main options as controls for the page, and as the command that gives the same result."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from textmine.errors import OptionError
from textmine.options.base import public_name
from textmine.options.catalog import Analysis
from textmine.options.flags import flag_name, placeholder, shown_default


def controls_of(analysis: Analysis) -> list[dict[str, Any]]:
    fields = {public_name(name): field for name, field in analysis.options.model_fields.items()}
    return [
        {
            "name": name,
            "flag": flag_name(name),
            "takes": placeholder(name, fields[name]),
            "usual": shown_default(fields[name]),
            "required": fields[name].is_required(),
            "meaning": fields[name].description,
        }
        for name in analysis.layout.controls
    ]


def chosen_options(analysis: Analysis, typed: Mapping[str, str]) -> dict[str, Any]:
    """What was typed into the controls. A request can set nothing else, so it can name no file and no address."""
    if unknown := [name for name in typed if name not in analysis.layout.controls]:
        raise OptionError(f"'{unknown[0]}' cannot be set here. These can: {', '.join(analysis.layout.controls)}.")
    chosen: dict[str, Any] = {name: text.strip() for name, text in sorted(typed.items()) if text.strip()}
    if "where" in chosen:
        chosen["where"] = [condition.strip() for condition in chosen["where"].split(";") if condition.strip()]
    return chosen


def command_line(words: Iterable[Any], options: Mapping[str, Any]) -> str:
    """A command, quoted for this computer's shell."""
    arguments = ["textmine", *map(str, words), *_flags(options)]
    return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        if isinstance(value, bool):
            yield from [flag_name(name)] * value
        else:
            for one in value if isinstance(value, tuple) and name == "where" else [value]:
                yield from (flag_name(name), ",".join(map(str, one)) if isinstance(one, tuple) else str(one))

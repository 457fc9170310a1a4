"""How an option is written as a flag. The command line takes it so, and the workbench shows it so."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from textmine.options.base import public_name

# Values of these may hold commas, so each needs a flag of its own.
NEVER_SPLIT = ("where", "set")


def _alternatives(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) in (None, Literal, tuple, dict):
        yield annotation
    else:
        for member in get_args(annotation):
            yield from _alternatives(member)


def placeholder(name: str, field: FieldInfo) -> str:
    """What a flag takes, as help shows it; nothing for a switch. A field's title overrides it."""
    if field.title:
        return field.title
    kinds = list(_alternatives(field.annotation))
    if name in NEVER_SPLIT:
        return "KEY=VALUE"
    if bool in kinds:
        return ""
    names = [str(value) for kind in kinds if get_origin(kind) is Literal for value in get_args(kind)]
    for kind, word in ((Path, "FILE"), (tuple, "A,B"), (float, "X"), (int, "N"), (str, "TEXT")):
        if any((get_origin(one) or one) is kind for one in kinds):
            return "|".join([*names, word])
    return "|".join(names) or "TEXT"


def flag_name(name: str) -> str:
    return "--" + public_name(name).replace("_", "-")


def shown_default(field: FieldInfo) -> str:
    if field.is_required() or field.default is None or field.default is False or field.default == ():
        return ""
    return ",".join(map(str, field.default)) if isinstance(field.default, tuple) else str(field.default)

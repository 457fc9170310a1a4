"""Flags made from option declarations. Values stay strings: the declaration checks and converts them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from textmine.options.base import Options, public_name

# Values of these may hold commas, so each needs a flag of its own.
_NEVER_SPLIT = ("where", "set")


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
    if name in _NEVER_SPLIT:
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


def own_fields_first(declared: type[Options]) -> dict[str, FieldInfo]:
    names = (name for parent in declared.__mro__ for name in vars(parent).get("__annotations__", ()))
    return {name: declared.model_fields[name] for name in names if name in declared.model_fields}


def flags_for(*declared: type[Options]) -> list[click.Parameter]:
    fields: dict[str, FieldInfo] = {}
    for options in declared:
        fields |= {name: field for name, field in own_fields_first(options).items() if name not in fields}
    return [_flag(name, field) for name, field in fields.items()]


def _flag(name: str, field: FieldInfo) -> click.Option:
    flag, takes, default = flag_name(name), placeholder(name, field), shown_default(field)
    described = f"{field.description}{f'  [default: {default}]' if default else ''}"
    if not takes:
        switch = flag if field.default is False else f"{flag}/--no-{flag[2:]}"
        return click.Option([name, switch], is_flag=True, default=None, help=described)
    repeats = takes in ("A,B", "KEY=VALUE")
    names = [name, "-o", flag] if name == "output" else [name, flag]
    return click.Option(names, metavar=takes, multiple=repeats, required=field.is_required(), help=described)


def given(values: Mapping[str, Any], declared: type[Options]) -> dict[str, Any]:
    """The flags that were given and belong to these options, checked, as keywords."""
    chosen = {
        name: ",".join(value) if isinstance(value, tuple) and name not in _NEVER_SPLIT else value
        for name, value in values.items()
        if name in declared.model_fields and value is not None and value != ()
    }
    options = declared.parse(chosen)
    return {name: getattr(options, name) for name in chosen}

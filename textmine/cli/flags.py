"""Flags made from option declarations. Values stay strings: the declaration checks and converts them."""

from collections.abc import Mapping
from typing import Any

import click
from pydantic.fields import FieldInfo

from textmine.options.base import Options
from textmine.options.flags import NEVER_SPLIT, flag_name, placeholder, shown_default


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
        name: ",".join(value) if isinstance(value, tuple) and name not in NEVER_SPLIT else value
        for name, value in values.items()
        if name in declared.model_fields and value is not None and value != ()
    }
    options = declared.parse(chosen)
    return {name: getattr(options, name) for name in chosen}

"""Write textmine/__init__.pyi, which shows editors and type checkers the keywords of each public function.

The options stay declared once, in textmine/options/. A test checks that the stub is current.
"""

import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import textmine
from textmine.options.base import DECLARED

STUB = Path(__file__).parents[1] / "textmine" / "__init__.pyi"
HEAD = """\
# Written by scripts/write_stub.py. Edit the declarations in textmine/options/ instead.
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

import pandas as pd

{imports}

__version__: str
_Path = str | PathLike[str]
_List = str | float | Iterable[Any]
"""
# A declaration holds what an option becomes, and callers may give more: a string for a path, a list for a tuple.
GIVEN_AS = {Path: "_Path", tuple: "_List", dict: "Mapping[Any, Any]", NoneType: "None", Any: "Any"}


def accepted(annotation: Any) -> Iterator[str]:
    origin, members = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType, Annotated):
        for member in members[:1] if origin is Annotated else members:
            yield from accepted(member)
    elif origin is Literal:
        yield f"Literal[{', '.join(map(repr, members))}]"
    else:
        yield GIVEN_AS.get(origin or annotation) or annotation.__name__


def signature_of(function: Callable[..., Any], result: str) -> str:
    fields, (source, *options) = DECLARED[function].model_fields, inspect.signature(function).parameters.values()
    parts = [f"{source.name}: Any"]
    for parameter in options:
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        field = fields[parameter.name]
        kinds = [*accepted(field.annotation), *["_Path"] * ("FOLDER" in str(field.title))]
        kinds, default = (kinds, "") if field.is_required() else ([*kinds, "None"], " = ...")
        parts.append(f"{parameter.name}: {' | '.join(dict.fromkeys(kinds))}{default}")
    keywords = "".join(f"    {part},\n" for part in parts)
    purpose = str(inspect.getdoc(function)).partition("\n")[0]
    return f'def {function.__name__}(\n{keywords}) -> {result}:\n    """{purpose}"""\n'


def stub() -> str:
    imports, functions = set(), []
    for name in sorted(textmine.__all__):
        public = getattr(textmine, name)
        if public not in DECLARED:
            imports.add(f"from {public.__module__} import {name} as {name}")
            continue
        result = inspect.get_annotations(public.__wrapped__, eval_str=True)["return"] or NoneType
        if not (from_pandas := result.__module__.startswith("pandas")) and result.__name__ not in textmine.__all__:
            imports.add(f"from {result.__module__} import {result.__name__}")
        functions.append(signature_of(public, "pd." * from_pandas + result.__name__))
    imports = {line for line in imports if not line.startswith("from builtins")}
    return "\n".join([HEAD.format(imports="\n".join(sorted(imports))), *functions]).replace("NoneType", "None")


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8")

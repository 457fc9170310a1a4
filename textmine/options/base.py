"""How options are declared and checked, and how they become a function's keywords."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from numbers import Real
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from textmine.errors import OptionError, suggest, the_option


def _as_words(value: Any) -> Any:
    if isinstance(value, str):
        return tuple(word.strip() for word in value.split(",") if word.strip())
    if isinstance(value, Real):  # the items of lists may be numbers, numpy's included
        return (str(value),)
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return tuple(str(word) if isinstance(word, Real) else word for word in value)
    return value


# Python callers give a list; a flag or a config may give "a, b".
WordList = Annotated[tuple[str, ...], BeforeValidator(_as_words)]


def chosen_among(names: Iterable[str], known: Sequence[str]) -> tuple[str, ...]:
    """For a validator: the names in lower case, if all of them are known."""
    chosen = tuple(name.lower() for name in names)
    for name in chosen:
        if name not in known:
            raise ValueError(f"choose among {', '.join(known)}.{suggest(name, known)}".rstrip("?"))
    return chosen


def public_name(field: str) -> str:
    """A field named after a Python keyword (`for_`) loses its underscore in flags and configs."""
    return field.rstrip("_")


class Options(BaseModel):
    """A frozen set of options. A field's description is its help text."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Check values from a caller, a command line or a config. None stands for the default."""
        fields = {public_name(name): name for name in cls.model_fields}
        for key in values:
            if public_name(key) not in fields:
                advice = suggest(key, fields) or f" The options are: {', '.join(fields)}."
                raise OptionError(f"Unknown option '{key}'.{advice}")
        try:
            return cls(**{fields[public_name(key)]: value for key, value in values.items() if value is not None})
        except ValidationError as error:
            raise OptionError(_explain(error)) from None

    @classmethod
    def taken_from(cls, other: "Options", **changes: Any) -> Self:
        """These options, with the values that were set on `other` for the fields that both have."""
        shared = other.model_fields_set & cls.model_fields.keys()
        return cls.parse({name: getattr(other, name) for name in shared} | changes)


def keywords(options: Options) -> dict[str, Any]:
    """What was set, to pass on to a public function."""
    return {name: getattr(options, name) for name in sorted(options.model_fields_set)}


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    if not problem["loc"]:
        return f"{cause}."
    name = public_name(str(problem["loc"][0]))
    if problem["type"] in ("missing", "too_short"):
        return f"{the_option(name)} needs a value."
    return f"{the_option(name)} cannot be {problem['input']!r}: {cause}."


class ComputeOptions(Options):
    """Where the work runs. These never change a result."""

    workers: int | None = Field(None, ge=1, description="Cores to use. Default: all.")
    scheduler: Any = Field(
        None, title="ADDRESS", description="Address of a Dask scheduler to work on; in Python, also a Client."
    )


Result = TypeVar("Result")
DECLARED: dict[Callable[..., Any], type[Options]] = {}  # the options of each public function


def takes(model: type[Options]) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Turn `function(source, options)` into `function(source, **keywords)`, signature and help included.

    A function may also be `function(source, second, options)`, where `second` names a field: that
    option can then be given by position too. The undecorated function stays at `__wrapped__`.
    """

    def decorate(function: Callable[..., Result]) -> Any:
        source, *positional, _ = inspect.signature(function).parameters.values()
        by_position = [parameter.name for parameter in positional]
        signature = inspect.signature(function).replace(parameters=[source, *_parameters(model, by_position)])

        @wraps(function)
        def with_keywords(*arguments: Any, **keywords: Any) -> Result:
            names = [source.name, *by_position]
            if len(arguments) > len(names) or not (arguments or source.name in keywords):
                raise TypeError(f"{function.__name__}() takes {', '.join(names)}, then options by keyword")
            values = dict(zip(names, arguments, strict=False)) | keywords
            first = values.pop(source.name)
            options = model.parse(values)
            return function(first, *(getattr(options, name) for name in by_position), options)

        with_keywords.__signature__ = signature  # type: ignore[attr-defined]
        described = "\n".join(f"    {name}: {field.description}" for name, field in model.model_fields.items())
        with_keywords.__doc__ = f"{inspect.getdoc(function)}\n\nOptions:\n{described}"
        DECLARED[with_keywords] = model
        return with_keywords

    return decorate


def _parameters(model: type[Options], by_position: list[str]) -> Iterable[inspect.Parameter]:
    for name in dict.fromkeys([*by_position, *model.model_fields]):
        field = model.model_fields[name]
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD if name in by_position else inspect.Parameter.KEYWORD_ONLY
        default = inspect.Parameter.empty if field.is_required() else field.default
        yield inspect.Parameter(name, kind, default=default, annotation=field.annotation)

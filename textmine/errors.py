"""Errors that a user can act on. Each message gives the cause and the remedy.

An option is `min_count` in Python and `--min-count` on the command line. So a message names one through `option`,
and the interface that shows the message spells it.
"""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Self

# Noncharacters, which Unicode keeps for a program's own use.
_BORDER, _DIVIDER = "\ufdd0", "\ufdd1"

Spelling = Callable[[str], str | None]  # an option's name in some interface, if it has one there


def option(name: str) -> str:
    """The name of an option, for use inside an error or a logged message."""
    return f"{_BORDER}{name}{_DIVIDER}{name}{_BORDER}"


def the_option(name: str) -> str:
    """The same at the start of a sentence, where Python's users read "Option 'top'"."""
    return f"{_BORDER}{name}{_DIVIDER}Option '{name}'{_BORDER}"


def spell(message: str, spelling: Spelling = lambda _: None) -> str:
    """A message as its reader sees it.

    >>> message = f"{the_option('top')} is odd. Lower {option('min_count')}, or rename min_count.txt."
    >>> spell(message)
    "Option 'top' is odd. Lower min_count, or rename min_count.txt."
    >>> spell(message, {"top": "--top", "min_count": "--min-count"}.get)
    '--top is odd. Lower --min-count, or rename min_count.txt.'
    """
    parts = (part.partition(_DIVIDER) for part in message.split(_BORDER))
    return "".join(spelling(text) or plain if is_option else text for text, is_option, plain in parts)


class TextmineError(Exception):
    """The command line prints these without a traceback, and exits with status 2.

    `options` are the options that the message names. To quote one error in another, use its `message`.
    """

    def __init__(self, message: str) -> None:
        super().__init__(spell(message))
        self.message = message
        self.options = [part.partition(_DIVIDER)[0] for part in message.split(_BORDER) if _DIVIDER in part]

    def __str__(self) -> str:
        return spell(self.message)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def at(self, place: str) -> Self:
        """The same error, starting with the place of the fault."""
        return type(self)(f"{place}: {self.message}")


class InputError(TextmineError, ValueError):
    """A file or a value cannot be used as it is."""


class OptionError(TextmineError, ValueError):
    """An option is unknown, out of range or at odds with another. `option` is the one at fault, if one is."""

    @property
    def option(self) -> str | None:
        return self.options[0] if self.options else None


class BudgetError(TextmineError):
    """The thresholds admit more patterns than the budget allows."""

    def __init__(self, message: str, min_count: int = 0) -> None:
        super().__init__(message)
        self.min_count = min_count


class ResourceError(TextmineError):
    """A disk, a worker or a cluster failed."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or nothing if none is near.

    >>> suggest("min_cont", ["min_count", "top"])
    " Did you mean 'min_count'?"
    """
    nearest = get_close_matches(word, list(known), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


def first_few(names: Iterable[str], most: int = 10) -> str:
    """A list for a message, with the number of those that it leaves out.

    >>> first_few("abcd", 2), first_few("ab", 2)
    ('a, b and 2 more', 'a, b')
    """
    listed = list(names)
    return ", ".join(listed[:most]) + f" and {len(listed) - most:,} more" * (len(listed) > most)

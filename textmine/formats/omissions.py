"""The account of what the readers met and did not read."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from textmine.runtime.progress import log

_NAMED = 10  # files that a warning names, and places that it names in each


class Omission(NamedTuple):
    """A file, or a part of one, that was left out."""

    unit: str  # file, sheet, page, row and so on
    cause: str
    file: str
    place: str | int = ""  # the unit's name or number in the file
    advice: str = ""
    is_routine: bool = False  # nobody takes it for a document, so it is counted without a warning


@dataclass
class _Warning:
    causes: Counter[str] = field(default_factory=Counter)
    places: dict[str, list[str]] = field(default_factory=dict)  # the first few, by file


class Omissions:
    """Counts omissions for a run's summary, and gathers those of one kind into one warning."""

    def __init__(self, counts: Counter[str] | None = None) -> None:
        self.counts: Counter[str] = Counter() if counts is None else counts
        self._warnings: defaultdict[tuple[str, str, str], _Warning] = defaultdict(_Warning)

    def add(self, omission: Omission) -> None:
        unit, cause, file, place, advice, is_routine = omission
        self.counts[cause if unit == "file" else f"{unit}s {cause}"] += 1
        if is_routine:
            return
        warning = self._warnings[unit, advice or cause, advice]
        warning.causes[cause] += 1
        if file in warning.places or len(warning.places) < _NAMED:
            places = warning.places.setdefault(file, [])
            places += [str(place)][: _NAMED - len(places)]

    def warn(self) -> None:
        for (unit, _, advice), warning in self._warnings.items():
            count = warning.causes.total()
            named = [f"{file} ({', '.join(some)})" if any(some) else file for file, some in warning.places.items()]
            rest = count - sum(map(len, warning.places.values()))
            what = f"{count:,} {unit}{'s' * (count > 1)} ({', '.join(list(warning.causes)[:_NAMED])})"
            log.warning(
                "%s", f"Left out {what}: {', '.join(named)}{f' and {rest:,} more' * (rest > 0)}. {advice}".strip()
            )
        self._warnings.clear()


def warn_of(omissions: Iterable[Omission]) -> None:
    account = Omissions()
    for omission in omissions:
        account.add(omission)
    account.warn()

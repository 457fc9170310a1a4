"""The documents' metadata, which is stored as text, read as categories, numbers and dates."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import encode_sorted, mask_of
from textmine.errors import OptionError, option, suggest
from textmine.languages.months import month_number
from textmine.runtime.progress import log

_BLANK = ("", "-", "?", "na", "n/a", "nan", "nat", "none", "null", "unknown")  # among numbers or dates
_DAY_AND_MONTH = r"^(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(?:\d{4}|\d\d)\b"
_HAS_YEAR = r"\d{4}|^\d\d?[-/.] ?\d\d?[-/.] ?\d\d\b|\d[-/ ][A-Za-z]{3}[-/ ]\d\d\b"
_TIME_ZONE = r"(:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?) ?(?:Z|[A-Z]{1,3}T|UTC)? ?(?:[-+][\d:]{2,5})?(?: \(\w+\))?( \d{4})?$"
_NUMBER_AND_UNIT = r"^([-+]?\d[\d.,]*) ?((?:/ ?(?:5|10|20|100)\b|out of \d+)?[^\d/:-]*)$"
_OTHER_DATES = [  # spellings that pandas does not read
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:(?:\w+\W+)??(?P<day>\d\d?)(?:er|\W)?[ -](?:de )?)?(?P<name>[^\W\d]+)\.?[ -](?:de )?(?P<year>\d{4})\b",
        r"(?P<name>[^\W\d]+)\.?-(?P<year>\d\d)$",  # as Excel shows a month
        r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?)?",
        r"(?P<year>\d{4})-?W(?P<week>\d\d?)$",
        r"Q(?P<quarter>[1-4])\W?(?P<year>\d{4})$",
        r"(?P<year>\d{4})\W?Q(?P<quarter>[1-4])$",
    )
]


@dataclass(frozen=True)
class Column:
    """One key. Whatever depends on a value alone is done once for each distinct value."""

    key: str
    values: pd.Series  # distinct, sorted, and none of them empty
    codes: np.ndarray  # each document's value, or -1

    def by_document(self, by_value: np.ndarray, missing: object) -> np.ndarray:
        return np.append(by_value, np.array(missing, by_value.dtype))[self.codes]

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """Each value as a number or NaN, if most are numbers."""
        numbers = read_numbers(_without_unit(self.values))
        return numbers if self._mostly(~np.isnan(numbers)) else None

    def dates(self, order: str | None) -> pd.DatetimeIndex | None:
        """Each value as a time or NaT, if most are dates. `order` says whether the day comes first in 01/02/2024."""
        order = order or self._date_order()
        if order not in self._dates:
            self._dates[order] = read_dates(self.values, day_first=order == "day-first")
        return self._dates[order] if self._mostly(self._dates[order].notna()) else None

    @cached_property
    def _dates(self) -> dict[str, pd.DatetimeIndex]:
        return {}

    def _date_order(self) -> str:
        parts = self.values.str.extract(_DAY_AND_MONTH).dropna()
        first, second = parts[0].astype(int), parts[2].astype(int)
        day_first, month_first = (first > 12).any(), (second > 12).any()
        if day_first != month_first:
            return "day-first" if day_first else "month-first"
        if (first == second).all() or (not day_first and (parts[1] == ".").all()):  # nobody writes 12.31.2024
            return "day-first"
        example = self.values[(first != second).idxmax()]
        raise OptionError(
            f"In '{self.key}', it is not clear whether {example} has the day or the month first. "
            f"Set {option('date_order')} to day-first or month-first."
        )

    def _mostly(self, is_read: np.ndarray) -> bool:
        return bool(2 * self.by_document(is_read, False).sum() > self.by_document(~self._is_blank, False).sum())

    @cached_property
    def _is_blank(self) -> np.ndarray:
        return np.asarray(self.values.str.lower().isin(_BLANK))

    def warn_of_unread(self, is_read: np.ndarray, kind: str) -> None:
        if (unread := ~is_read & ~self._is_blank).any():
            count, example = self.by_document(unread, False).sum(), self.values[unread.argmax()]
            log.warning("Left out %d documents whose %s is not a %s, such as '%s'.", count, self.key, kind, example)

    def commonest(self) -> list[str]:
        counts = np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]
        return list(self.values.take(np.argsort(-counts, kind="stable")[:20_000]))


def _without_unit(texts: pd.Series) -> pd.Series:
    """Drop what follows the numbers, if it is the same for all but for a plural: 1 star, 4 stars; 3/5, 4/5."""
    parts = texts.str.extract(_NUMBER_AND_UNIT)
    units = parts[1].dropna().str.lower().str.replace(" ", "")
    units = units[units != ""]
    if units.empty or not units.str.startswith(stem := min(units, key=len)).all():
        return texts
    return parts[0].fillna(texts) if units.str.len().max() <= len(stem) + 2 else texts


def read_numbers(texts: pd.Series) -> np.ndarray:
    """Numbers as spreadsheets write them. A comma is a decimal point if any of them shows that it is one.

    >>> [read_numbers(pd.Series(texts)).tolist() for texts in (["$1,200", "3.5", "7 %"], ["1.200", "3,5"])]
    [[1200.0, 3.5, 7.0], [1200.0, 3.5]]
    """
    texts = texts.str.replace("[\\s\xa0\u202f$€£¥%']", "", regex=True).str.replace("\u2212", "-")
    if texts.str.fullmatch(r"[-+]?([\d.]*,(\d\d?|\d{4,})|(0|.*\.\d{3}),\d{3})").any():
        texts = texts.where(~texts.str.fullmatch(r"[-+]?\d{1,3}(\.\d{3})+(,\d+)?"), texts.str.replace(".", ""))
        texts = texts.str.replace(",", ".")
    texts = texts.str.replace(r",(\d{3})", r"\1", regex=True)
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def read_dates(texts: pd.Series, *, day_first: bool) -> pd.DatetimeIndex:
    """Dates in their usual spellings, or seconds since 1970. A time is taken as written, whatever its zone.

    >>> texts = pd.Series(["2024-03-01T23:30-05:00", "1/3/24", "March 1, 2024", "1709290000", "soon"])
    >>> read_dates(texts, day_first=True).strftime("%F").tolist()
    ['2024-03-01', '2024-03-01', '2024-03-01', '2024-03-01', nan]
    """
    dates = pd.Series(pd.NaT, texts.index, "datetime64[us]")
    is_stamp = texts.str.fullmatch(r"\d{9,10}(\d{3}|\.\d+)?")
    stamps = texts[is_stamp].astype(float)
    dates[is_stamp] = pd.to_datetime((stamps / np.where(stamps > 1e11, 1000, 1)).astype("int64"), unit="s")
    left = texts[~is_stamp & texts.str.contains(_HAS_YEAR)].str.replace(_TIME_ZONE, r"\1\2", regex=True)
    for year_first, some in left.groupby(left.str.match(r"\d{4}")):
        with warnings.catch_warnings(action="ignore"):  # pandas remarks on each format that it tries
            # One format for all is fifty times faster than parsing each on its own, so that comes first.
            for form in ("ISO8601" if year_first else None, "mixed"):
                first = day_first and not year_first
                read = pd.to_datetime(some, format=form, dayfirst=first, errors="coerce", utc=True).dropna()
                if form is None and not _is_in_order(some.iloc[0], day_first):
                    continue
                dates[read.index], some = read.dt.tz_localize(None).dt.as_unit("us"), some.drop(read.index)
    for place, text in texts[dates.isna() & texts.str.contains(r"\d\d")].items():
        if day := _other_date(text):
            dates[place] = pd.Timestamp(day)
    return pd.DatetimeIndex(dates)


def _other_date(text: str) -> date | None:
    """The first day of what the text names."""
    found = next(filter(None, (pattern.match(text) for pattern in _OTHER_DATES)), None)
    with suppress(ValueError):
        if found:
            parts = found.groupdict()
            year = int(parts["year"])
            year += 0 if year >= 100 else 2000 if year < 69 else 1900  # as strptime reads %y
            if "week" in parts:
                return date.fromisocalendar(year, int(parts["week"]), 1)
            if "quarter" in parts:
                return date(year, 3 * int(parts["quarter"]) - 2, 1)
            month = month_number(parts["name"]) if "name" in parts else int(parts["month"])
            return date(year, month, int(parts.get("day") or 1)) if month else None
    return None


def _is_in_order(text: str, day_first: bool) -> bool:
    """Whether the format that pandas takes from this date is safe for the others."""
    form = pd.tseries.api.guess_datetime_format(text, day_first) or ""
    return "%m" not in form or form.startswith("%d" if day_first else "%m")


class Metadata:
    """The columns by key. Keys are in lower case, as files spell one header in several ways."""

    def __init__(self, documents: pa.Table) -> None:
        self._pairs = pairs = documents["metadata"].combine_chunks()
        self._names = documents["name"].combine_chunks()
        self._owners = np.repeat(np.arange(len(pairs)), np.diff(pairs.offsets.to_numpy()))
        keys = pc.utf8_lower(pairs.keys).dictionary_encode()
        self._keys, self._items = keys.indices.to_numpy(), pairs.items
        self.keys: list[str] = keys.dictionary.to_pylist()
        self._columns: dict[str, Column] = {}

    def __getitem__(self, key: str) -> Column:
        """The key `document` is the document's name, unless the metadata has such a key."""
        key = key.strip().lower()
        if key not in self._columns:
            if key in self.keys:
                rows = np.flatnonzero(self._keys == self.keys.index(key))
                owners, texts = self._owners[rows], self._items.take(rows)
            elif key == "document":
                owners, texts = np.arange(len(self._names)), self._names
            else:
                raise OptionError(
                    f"No document has the metadata key '{key}'.{suggest(key, self.keys)} {self.choices()}"
                )
            is_filled = mask_of(pc.not_equal(texts, ""))
            numbers, values = encode_sorted(texts.filter(is_filled))
            if len(values) and pc.any(pc.ends_with(values, ".0")).as_py():  # one file says 4 where another says 4.0
                whole = pc.replace_substring_regex(values, r"^(-?\d+)\.0$", r"\1")
                places, values = encode_sorted(pc.if_else(pc.is_in(whole, values), whole, values))
                numbers = places[numbers]
            codes = np.full(len(self._names), -1, np.int32)
            codes[owners[is_filled]] = numbers
            self._columns[key] = Column(key, pd.Series(values, dtype="str"), codes)
        return self._columns[key]

    def of(self, documents: np.ndarray) -> tuple[list[str], list[dict[str, str]]]:
        """The names and the metadata of some documents, as they were read."""
        return self._names.take(documents).to_pylist(), list(map(dict, self._pairs.take(documents).to_pylist()))

    def usable_keys(self) -> list[str]:
        """Those that tell some documents from others."""
        return [key for key in self.keys if len(self[key].values) > 1]

    def choices(self) -> str:
        keys = self.usable_keys()
        return f"The keys with several values: {some_of(keys, 30)}." if keys else "No key has several values."


def some_of(names: Iterable[str], most: int = 12) -> str:
    listed = list(names)
    return ", ".join(listed[:most]) + (", ..." if len(listed) > most else "")

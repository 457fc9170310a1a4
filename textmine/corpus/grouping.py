"""Documents by their metadata: those that meet some conditions, and their groups, bins and periods."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.metadata import Column, read_dates, read_numbers, some_of
from textmine.errors import OptionError, option, suggest
from textmine.options.corpus import CONDITION, ScopeOptions

Scoped = TypeVar("Scoped", bound=ScopeOptions)
PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_PERIOD = re.compile(r"\d{4}(-?Q[1-4]|-W\d\d|-\d\d?(-\d\d?([ T][\d:]+)?)?)?", re.IGNORECASE)
_MOST_PERIODS = 60  # when the period is not given
_MOST_NUMBERS, _USUAL_BINS = 12, 4  # when the bins are not given


class Groups(NamedTuple):
    """A value for each document. The condition KEY=LABEL selects that group again."""

    key: str
    codes: np.ndarray  # each document's label, or -1
    labels: list[str]  # numbers and periods in their own order, anything else by the alphabet; none is unused
    every: str | None = None
    steps: np.ndarray | None = None  # how many periods each comes after the first


def document_values(
    corpus: Corpus,
    key: str,
    options: ScopeOptions,
    *,
    every: str | None = None,
    bins: int | Sequence[float] | Literal["auto"] | None = None,
    least: int = 2,
) -> Groups:
    """The groups that a key makes among the documents that `options.where` keeps. There must be `least` of them.

    `every` is one of PERIODS, or auto. `bins` is a number of bins of about equal size, or the values at which new
    bins start. With auto, many different numbers are binned, many dates go by periods, and any other key is left.
    """
    column = corpus.metadata[key]
    is_chosen = chosen_documents(corpus, options)
    if bins == "auto":
        has_many = len(column.values) > _MOST_NUMBERS
        bins = _USUAL_BINS if has_many and column.numbers is not None else None
        is_version = column.values.str.fullmatch(r"[\d.]{1,8}").all()  # 1.2.10 reads as a date too
        if has_many and not (bins or every or is_version) and column.dates(options.date_order) is not None:
            every = "auto"
    if every:
        groups = _periods(corpus, column, is_chosen, every, options.date_order)
    elif bins is not None:
        groups = _bins(column, is_chosen, bins)
    else:
        order = np.arange(len(column.values)) if column.numbers is None else np.argsort(column.numbers, kind="stable")
        codes, ranks = _numbered(column.by_document(np.argsort(order), -1), is_chosen & (column.codes >= 0))
        groups = Groups(column.key, codes, column.values.take(order[ranks]).tolist())
    if len(groups.labels) < least:
        found = f"only the value '{groups.labels[0]}'" if groups.labels else "no value"
        among = f" among the documents that {option('where')} keeps" if options.where else ""
        advice = f"Choose a shorter period with {option('every')}." if every else corpus.metadata.choices()
        raise OptionError(f"The key '{column.key}' has {found}{among}. {advice}")
    return groups


def _numbered(values: np.ndarray, has_value: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    codes = np.full(len(values), -1, np.int32)
    distinct, codes[has_value] = np.unique(values[has_value], return_inverse=True)
    return codes, distinct


def _periods(corpus: Corpus, column: Column, is_chosen: np.ndarray, every: str, order: str | None) -> Groups:
    if (dates := column.dates(order)) is None:
        advice = f"Write dates as 2024-03-01, or choose another key. {corpus.metadata.choices()}"
        raise OptionError(f"'{column.key}' holds {some_of(column.commonest(), 3)}, which are not dates. {advice}")
    column.warn_of_unread(dates.notna(), "date")
    has_date = is_chosen & column.by_document(dates.notna(), False)
    # Bare years, quarters, months or weeks are all on their first day, which must not pass for a daily series.
    known = dates.dropna()
    inside = [(known.day > 1) & (known.day_of_week > 0), known.day > 1, known.month % 3 != 1, known.month > 1]
    shortest = next((place for place, is_inside in enumerate(inside) if is_inside.any()), len(inside))
    for name in list(PERIODS)[shortest:] if every == "auto" else [every]:
        ordinals = column.by_document(dates.to_period(PERIODS[name]).asi8, 0)
        if not has_date.any() or np.ptp(ordinals[has_date]) < _MOST_PERIODS:
            break
    codes, distinct = _numbered(ordinals, has_date)
    periods = pd.PeriodIndex.from_ordinals(distinct, freq=PERIODS[name])
    labels = periods.start_time.strftime("%G-W%V") if name == "week" else periods.astype(str)
    return Groups(column.key, codes, labels.tolist(), name, distinct - distinct[:1])


def _bins(column: Column, is_chosen: np.ndarray, bins: int | Sequence[float]) -> Groups:
    if column.numbers is None:
        raise OptionError(f"'{column.key}' holds {some_of(column.commonest(), 3)}, so it cannot be cut into bins.")
    column.warn_of_unread(~np.isnan(column.numbers), "number")
    numbers = column.by_document(column.numbers, np.nan)
    has_number = is_chosen & ~np.isnan(numbers)
    if isinstance(bins, int):
        # Equal numbers stay together, so each cut goes to the nearest border between two values.
        values, counts = np.unique(numbers[has_number], return_counts=True)
        below, wanted = np.cumsum(counts)[:-1], np.arange(1, min(bins, 1000)) * counts.sum() / bins
        bins = [values[1 + np.abs(below - size).argmin()] for size in wanted if len(below)]
        bins = list(values[1:]) if len(values) <= len(wanted) + 1 else bins
    codes, _ = _numbered(np.searchsorted(np.sort(bins), numbers, "right"), has_number)
    spans = pd.Series(numbers[has_number]).groupby(codes[has_number]).agg(["min", "max"]).to_numpy()
    labels = ["..".join(np.format_float_positional(end, trim="-") for end in dict.fromkeys(span)) for span in spans]
    return Groups(column.key, codes, labels)


def conditions_of(where: Sequence[str]) -> list[tuple[str, str, str]]:
    """Each as its key in lower case, its operator and its value."""
    parts = (CONDITION.split(condition, maxsplit=1) for condition in where)
    return [(key.strip().lower(), operator, value.strip()) for key, operator, value in parts]


def narrowed_to(options: Scoped, *equalities: str) -> Scoped:
    """Options that keep only the documents with KEY=VALUE. Equalities on one key are alternatives, so others go."""
    replaced = {condition[:2] for condition in conditions_of(equalities)}
    pairs = zip(options.where, conditions_of(options.where), strict=True)
    others = (typed for typed, condition in pairs if condition[:2] not in replaced)
    return options.model_copy(update={"where": (*others, *equalities)})


def chosen_documents(corpus: Corpus, options: ScopeOptions) -> np.ndarray:
    """The documents that meet `where`. Equalities on one key are alternatives; all else must hold together."""
    is_chosen = np.ones(len(corpus), bool)
    alternatives = defaultdict(list)
    for key, operator, value in conditions_of(options.where):
        if operator == "=":
            alternatives[key].append(value)
        elif operator == "!=":
            is_chosen &= ~_equal(corpus.metadata[key], value, options.date_order)
        else:
            column = corpus.metadata[key]
            is_below, is_above = _compared(column, value, value, options.date_order)
            meets = {"<": is_below & ~is_above, "<=": ~is_above, ">": is_above & ~is_below, ">=": ~is_below}[operator]
            is_chosen &= column.by_document(meets, False)
    for key, values in alternatives.items():
        column = corpus.metadata[key]
        if not (meets := np.any([_equal(column, value, options.date_order) for value in values], axis=0)).any():
            present = column.commonest()
            advice = f"{suggest(values[0], present)} The values: {some_of(present)}."
            raise OptionError(f"No document has {key}={values[0]}.{advice}")
        is_chosen &= meets
    if not is_chosen.any():
        raise OptionError(f"No document meets {option('where')} {' and '.join(options.where)}. Loosen it.")
    return is_chosen


def _equal(column: Column, value: str, order: str | None) -> np.ndarray:
    """The value as it is written; or else the same number, a time within that period, or the range LOW..HIGH."""
    meets = np.asarray(column.values == value)
    low, _, high = value.partition("..")
    if _PERIOD.fullmatch(low) and column.numbers is None and not meets.any():
        column.dates(order)  # an unclear order of day and month is worth its message
    if not meets.any() or (_PERIOD.fullmatch(value) and column.numbers is None):
        with suppress(OptionError):
            meets = meets | ~np.any(_compared(column, low, high or low, order), axis=0)
    return column.by_document(meets, value == "")


def _compared(column: Column, low: str, high: str, order: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Which values lie below one bound, and which above another. One that cannot be read does both."""
    bounds = read_numbers(pd.Series([low, high], dtype="str"))
    is_stamp = _PERIOD.fullmatch(low) and column.values.str.fullmatch(r"\d{8,13}").all()
    is_stamp = is_stamp and column.dates(order) is not None  # 20240301 is a number too
    if column.numbers is not None and not np.isnan(bounds).any() and not is_stamp:
        column.warn_of_unread(~np.isnan(column.numbers), "number")
        return ~(column.numbers >= bounds[0]), ~(column.numbers <= bounds[1])
    first, last = _period(low), _period(high)
    if first and last and (dates := column.dates(order)) is not None:
        column.warn_of_unread(dates.notna(), "date")
        return ~(dates >= first.start_time), ~(dates <= last.end_time)
    raise OptionError(
        f"{option('where')} cannot compare '{column.key}' with '{low}': its values are "
        f"{some_of(column.commonest(), 3)}. Compare numbers with a number, or dates with one like 2024-03."
    )


def _period(text: str) -> pd.Period | None:
    """A bound stands for its whole year, quarter, month, week or day."""
    with suppress(ValueError):
        if "W" in text.upper() and _PERIOD.fullmatch(text):
            return pd.Period(pd.to_datetime(f"{text.upper()}-1", format="%G-W%V-%u"), "W")
        if _PERIOD.fullmatch(text):
            return pd.Period(text)
        readings = {read_dates(pd.Series([text], dtype="str"), day_first=first)[0] for first in (True, False)}
        if len(readings) == 1 and pd.NaT not in readings:
            return pd.Period(text, None) if re.search("[A-Za-z]", text) else pd.Period(readings.pop(), "D")
    return None

"""The count that makes a pattern frequent, as given or as found, and the budget against explosion."""

import itertools
import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np

from textmine.errors import BudgetError, option
from textmine.options.patterns import FLOOD, USUAL_ROWS, PatternOptions, ThresholdOptions
from textmine.patterns.search import Kind, Patterns
from textmine.runtime.progress import log

_TRIAL_BUDGET = 1_000_000
_SMALLER_UNIT = f"Choose a smaller {option('unit')}, such as window, or set {option('min_count')} to get them all."
ITEMS_PER_PATTERN = 20  # a budget of patterns also allows this many items for each, on average


def over_budget(budget: int, min_count: int) -> BudgetError:
    return BudgetError(
        f"At a count of {min_count}, the search passes the budget of {budget:,} patterns. Raise {option('min_count')}, "
        f"set a lower {option('max_length')}, or ask for closed or maximal patterns; "
        f"if memory allows, raise {option('max_patterns')}.",
        min_count,
    )


def given_count(options: ThresholdOptions, n_units: int) -> int | None:
    """The least count that meets both `min_count` and `min_support`, if either is given.

    >>> given_count(ThresholdOptions(min_support=0.28), 25)
    7
    """
    if options.min_support is None:
        return options.min_count
    # The product may round up past a whole number, but the quotient that users see as `support` is exact.
    count = max(1, math.ceil(options.min_support * n_units) - 1)
    while n_units and count / n_units < options.min_support:
        count += 1
    return max(count, options.min_count or 1)


class Counted(Protocol):
    @property
    def counts(self) -> np.ndarray: ...


Found = TypeVar("Found", bound=Counted)
Mined = TypeVar("Mined", bound=Patterns)


def mine_at_threshold(
    mine: Callable[[int, int], Found],
    options: ThresholdOptions,
    n_units: int,
    item_counts: np.ndarray,
    top: int | None,
    usual_rows: int = USUAL_ROWS,
    least: int = 2,
) -> tuple[Found, int]:
    """Run `mine(min_count, budget)`, which raises BudgetError past its budget, at the threshold in force.

    With `top`, or with no threshold given, lower and lower counts are tried until there are enough rows; without
    `top`, down to `least`. Returns the patterns and the threshold. The caller drops those below it, and cuts to `top`.
    """
    given = given_count(options, n_units)
    if given is not None and top is None:
        return mine(given, options.max_patterns), given
    floor, wanted = given or (1 if top else least), top or usual_rows
    budget = min(options.max_patterns, max(_TRIAL_BUDGET, 10 * wanted))
    ranked = np.sort(item_counts)[::-1]
    count = max(floor, int(ranked[min(len(ranked) - 1, wanted // 30)]) if len(ranked) else 0)
    # Counts up to `explodes` pass the budget, and `sparse` gives too few rows.
    explodes, sparse, too_few = floor - 1, max(count, int(ranked[0]) if len(ranked) else 0) + 1, None
    while sparse - explodes > 1:
        if top is None and too_few is not None and explodes >= floor and sparse < 1.2 * explodes:
            break  # trials this near the budget are slow, and add few rows
        try:
            found = mine(count, budget)
        except BudgetError:
            explodes, count = count, min(2 * count, (count + sparse + 1) // 2)
            continue
        if len(found.counts) >= wanted:
            return found, _count_for(found.counts, wanted, exactly=top is not None)
        sparse, too_few = count, found
        # Rows grow roughly with the inverse square of the count.
        shrink = min(0.8, max(0.3, math.sqrt(len(found.counts) / (1.5 * wanted))))
        count = max(int(count * shrink), (explodes + sparse) // 2 if explodes >= floor else floor)
    if too_few is not None and (explodes < floor or (top is None and len(too_few.counts))):
        return too_few, sparse
    return mine(explodes, options.max_patterns), explodes


def mine_rows(
    mine: Callable[[int | None, int, int], Found],
    max_length: int | None,
    options: PatternOptions,
    n_units: int,
    item_counts: np.ndarray,
    top: int | None,
) -> tuple[Found, int]:
    """The same for `mine(max_length, min_count, budget)`. If no count gives a readable table, a lower length does."""
    if top is not None or given_count(options, n_units):
        return mine_at_threshold(partial(mine, max_length), options, n_units, item_counts, top)
    modest = options.model_copy(update={"max_patterns": min(options.max_patterns, _TRIAL_BUDGET)})
    try:
        return mine_at_threshold(partial(mine, max_length), modest, n_units, item_counts, None)
    except BudgetError as error:
        for length in range(1, max_length + 1) if max_length else itertools.count(1):
            found = mine(length, error.min_count, options.max_patterns)
            if len(found.counts) >= USUAL_ROWS or length == np.count_nonzero(item_counts >= error.min_count):
                break
        log.warning(
            f"Countless patterns share the highest count, so none has more than {length} items. {_SMALLER_UNIT}"
        )
        return found, error.min_count


def first_rows(order: np.ndarray, options: PatternOptions, columns: Mapping[str, Any]) -> np.ndarray:
    """The rows to list, of those in their usual order. `columns` has the measure, if one is asked for, in any order."""
    if options.measure is not None:
        values = columns[options.measure][order]
        order = order[np.argsort(values if options.measure in ("p_value", "fisher_p") else -values, kind="stable")]
    if options.top or options.min_count or options.min_support or len(order) <= FLOOD:
        return order[: options.top]
    log.warning(
        f"{len(order):,} patterns share the highest counts, and the first {USUAL_ROWS:,} are listed. {_SMALLER_UNIT}"
    )
    return order[:USUAL_ROWS]


def mine_kind(
    mine: Callable[[Kind, int | None, int, int], Mined],
    kind: Kind,
    max_length: int | None,
    options: PatternOptions,
    n_units: int,
    item_counts: np.ndarray,
) -> tuple[Mined, int]:
    """Run `mine(kind, max_length, min_count, budget)` at the threshold in force, which is returned too."""

    def at_threshold(kind: Kind, top: int | None) -> tuple[Mined, int]:
        found, least = mine_rows(partial(mine, kind), max_length, options, n_units, item_counts, top)
        return found.where(found.counts >= least), least

    if kind == "maximal":  # what is maximal depends on the threshold, so that is settled first
        min_count = given_count(options, n_units) or at_threshold("closed", None)[1]
        return mine("maximal", max_length, min_count, options.max_patterns), min_count
    try:
        return at_threshold(kind, options.top_by_count)
    except BudgetError as error:
        if options.top_by_count is None:
            raise
        # Too many patterns tie for the last places. Shorter ones win ties, so the longer ones need not be found.
        ahead = mine(kind, max_length, error.min_count + 1, options.max_patterns)
        for length in range(1, max_length + 1) if max_length else itertools.count(1):
            tied = mine(kind, length, error.min_count, options.max_patterns)
            found = ahead.concatenate([ahead, tied.where(tied.counts == error.min_count)])
            if len(found.counts) >= options.top_by_count:
                return found, error.min_count
        raise


def _count_for(counts: np.ndarray, wanted: int, exactly: bool) -> int:
    """The highest threshold that leaves the wanted rows. It does not depend on the trials that led here."""
    count = int(np.partition(counts, -wanted)[-wanted])
    flooded = np.count_nonzero(counts >= count) > 7 * wanted and np.count_nonzero(counts > count) >= wanted / 10
    return count + 1 if flooded and not exactly else count

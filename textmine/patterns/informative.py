"""Informative patterns: those that pass the tests of chance, have independent witnesses, and say something new."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from textmine.corpus.grouping import Groups
from textmine.corpus.stream import Stream
from textmine.corpus.transactions import Transactions
from textmine.errors import BudgetError, OptionError, option
from textmine.options.patterns import USUAL_LENGTH, USUAL_ROWS, PatternOptions
from textmine.patterns import witnesses
from textmine.patterns.levels import find_subsets, split_by_size
from textmine.patterns.miners import constrained_search, miner_for
from textmine.patterns.search import NO_ITEMS, Patterns, Search
from textmine.patterns.significance import LOG_ALPHA, TestedSets, productive_sets
from textmine.patterns.stock import StockPhrasing
from textmine.patterns.tabulating import order_rows
from textmine.patterns.thresholds import given_count, mine_at_threshold
from textmine.patterns.units import GatheredUnits
from textmine.runtime.progress import log

NOTHING = f"No pattern stands out from chance. Set {option('keep')} to all for every frequent pattern."
_FEWEST_UNITS = 30  # among fewer, no pattern can pass the tests
_LONG_UNIT = 300  # tokens
_LEAST_COUNT = 3
_SEARCHED_PAIRS, _SEARCHED_SETS = 300_000, 100_000  # what an automatic threshold aims at
_EXAMINED = 10  # times the rows that are wanted: the strongest sets whose units are looked at
_PART_OF_LONGER = 0.7  # of a set's units: if so many hold one more item, the longer set is the finding


@dataclass(frozen=True)
class Findings(Patterns):
    log_p: np.ndarray
    documents: np.ndarray

    @property
    def columns(self) -> dict[str, np.ndarray]:
        return {"p_value": np.exp(self.log_p), "documents": self.documents}


def prepared(
    transactions: Transactions, options: PatternOptions, is_text: bool, target: Groups | None = None
) -> tuple[Transactions, GatheredUnits | None]:
    """The units to mine; and the same again if only informative patterns are wanted, or else None."""
    informative = _keeps_informative(transactions, options) if is_text else options.keep == "informative"
    if options.measure in ("p_value", "documents") and not informative:
        raise OptionError(
            f"Only informative patterns have the column {options.measure}. Set {option('keep')} to informative."
        )
    units = GatheredUnits(transactions, informative, target) if informative or target else None
    return transactions if units is None else units, units if informative else None


def _keeps_informative(transactions: Transactions, options: PatternOptions) -> bool:
    """Also gives advice if sentences are far too long."""
    selection = transactions.selection
    if selection is None or selection.corpus.annotation.verbatim:
        return options.keep == "informative"
    corpus = selection.corpus
    if selection.options.unit == "sentence" and corpus.n_tokens > _LONG_UNIT * max(1, corpus.n_sentences):
        log.warning(
            f"A sentence has {corpus.n_tokens // corpus.n_sentences:,} tokens here, on average, so most words occur "
            f"together. If the text lacks punctuation, set {option('unit')} to window."
        )
    if options.keep is not None or options.asks_for_all:
        return options.keep == "informative"
    if (n_units := sum(selection.map(_count_units))) < _FEWEST_UNITS:
        log.info("%d units are too few to tell a pattern from chance, so every frequent one is listed.", n_units)
    return n_units >= _FEWEST_UNITS


def _count_units(stream: Stream) -> int:
    return len(stream.units)


def find_informative(
    units: GatheredUnits,
    options: PatternOptions,
    also_required: tuple[str, ...] = (),
    retest: Callable[[TestedSets, Patterns], TestedSets] = lambda sets, _: sets,
) -> tuple[Findings, dict[str, Any]]:
    """The informative sets, strongest first, and facts for the summary.

    `retest` gets the productive sets and all the frequent ones, and may ask more of the former.
    """
    is_phrasing = units.plain is not None and not units.has_target  # "bad" is stock, but it does predict a rating
    stock = StockPhrasing(units) if is_phrasing else None
    search = constrained_search(units, options, also_required, stock.empty_items() if stock else NO_ITEMS)
    frequent, facts = _frequent_sets(search, options)
    sets = retest(productive_sets(frequent, units, _log_tests(units, search, options, facts)), frequent)
    if not units.has_target:
        sets = sets.where(~_is_part_of_longer(sets))
    wanted = len(sets.counts) if given_count(options, len(units)) else max(USUAL_ROWS, options.top or 0)
    sets = sets.take(order_rows(sets.rows, sets.counts))
    examined = sets.take(_strongest_first(sets.log_p)[: _EXAMINED * wanted])

    seen = witnesses.examine(examined, units)
    log_p = examined.log_tests + (examined.log_p - examined.log_tests) * witnesses.worth(examined, seen, units)
    is_sound = (log_p <= LOG_ALPHA) & witnesses.are_independent(examined, seen, units)
    if stock and is_sound.any():
        is_sound &= ~stock.includes(examined, seen, search.required)
    order = np.flatnonzero(is_sound)[_strongest_first(log_p[is_sound])]
    found = Findings(examined.rows, examined.counts, log_p, seen.documents.astype(np.int64)).take(order)
    found = found.where(witnesses.are_new(found, seen.sample[order], units))
    if stock:
        found = found.where(stock.are_worded_anew(found.rows))
    facts["strongest_only"] = len(sets.counts) > len(examined.counts) or len(found.counts) > wanted or None
    return found.take(np.arange(min(wanted, len(found.counts)))), facts


def _strongest_first(log_p: np.ndarray) -> np.ndarray:
    return np.argsort(log_p.round(6), kind="stable")  # equal tables may differ in their last bits


def _frequent_sets(search: Search, options: PatternOptions) -> tuple[Patterns, dict[str, Any]]:
    mine = partial(miner_for(search, getattr(options, "algorithm", None)), "all")
    longest = options.max_length or max(USUAL_LENGTH, options.min_length)
    if min_count := given_count(options, len(search.transactions)):
        return mine(longest, min_count, options.max_patterns), {"min_count": min_count, "max_length": longest}

    floor = max(_LEAST_COUNT, search.least_affordable_count)

    def affordable(length: int, wanted: int) -> tuple[Patterns, int]:
        modest = options.model_copy(update={"max_patterns": min(options.max_patterns, 10 * wanted)})
        try:
            found, least = mine_at_threshold(partial(mine, length), modest, 0, search.item_counts, None, wanted, floor)
        except BudgetError as error:  # so many sets share the highest count that their units are copies
            return Patterns.concatenate([]), error.min_count + 1
        return found.where(found.counts >= least), least

    # Pairs are few beside longer sets, so they can be searched down to a lower count.
    pairs, min_count = affordable(2, _SEARCHED_PAIRS)
    longer, higher = affordable(longest, _SEARCHED_SETS) if longest > 2 else (pairs, min_count)
    facts = {
        "min_count": min_count,
        "min_count_beyond_pairs": higher if higher > min_count else None,
        "max_length": longest,
    }
    return Patterns.concatenate([pairs, longer.where((longer.rows.lengths > 2) & (longer.counts >= min_count))]), facts


def _log_tests(
    units: GatheredUnits, search: Search, options: PatternOptions, facts: dict[str, Any]
) -> dict[int, float]:
    """For each length: every set that could have been frequent is a test, and the lengths share the error evenly."""
    n_words = int(np.count_nonzero(units.item_counts[: units.first_value] >= facts["min_count"]))
    n_fixed = int(np.count_nonzero(search.required < units.first_value)) + units.has_target
    n_values, lengths = (
        max(1, len(units.items) - units.first_value),
        range(max(2, options.min_length), facts["max_length"] + 1),
    )
    return {n: math.log(len(lengths) * n_values * max(1, math.comb(n_words, max(0, n - n_fixed)))) for n in lengths}


def _is_part_of_longer(sets: TestedSets) -> np.ndarray:
    levels, lengths = split_by_size(sets), sets.rows.lengths
    is_part = np.zeros(len(lengths), bool)
    for size in range(3, len(levels) + 1):
        subsets, smaller = find_subsets(levels[size].sets, levels[size - 1].sets), levels[size - 1].counts
        covers = (subsets >= 0) & (levels[size].counts[:, None] >= _PART_OF_LONGER * np.append(smaller, 0)[subsets])
        is_part[np.flatnonzero(lengths == size - 1)[subsets[covers]]] = True
    return is_part

"""Association rules, derived from all frequent itemsets a whole level at a time."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.arrays import run_starts
from textmine.corpus.grouping import chosen_documents, document_values
from textmine.corpus.transactions import Rows, Transactions
from textmine.errors import OptionError, option, the_option
from textmine.measures import rules as measures
from textmine.options.base import takes
from textmine.options.patterns import RuleOptions
from textmine.patterns.baskets import as_transactions, tell_text
from textmine.patterns.informative import NOTHING, Findings, find_informative, prepared
from textmine.patterns.levels import Lattice
from textmine.patterns.miners import constrained_search, miner_for
from textmine.patterns.search import (
    NO_ITEMS,
    Patterns,
    UnknownItemError,
    concept_items,
    find_items,
    search_facts,
    target_values,
)
from textmine.patterns.tabulating import list_column, order_rows
from textmine.patterns.thresholds import first_rows, given_count, mine_rows, over_budget
from textmine.patterns.units import GatheredUnits
from textmine.runtime.progress import summarize

_USUAL_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Rules:
    """Each side of a rule is a row of `sides`."""

    sides: Patterns
    antecedents: np.ndarray
    consequents: np.ndarray
    counts: np.ndarray
    sets: np.ndarray  # the number of each rule's itemset, among the mined ones from the shortest to the longest
    further: dict[str, np.ndarray]  # columns


@takes(RuleOptions)
def mine_rules(source: Any, options: RuleOptions) -> pd.DataFrame:
    """Association rules with their measures.

    For text, the default is the informative rules, strongest first. With a threshold, or with ready-made transactions,
    it is all rules, by falling count and then falling confidence.

    The source is a corpus, transactions, lists of items or a one-hot DataFrame.

    >>> rules = mine_rules([["a", "b"], ["a", "b"], ["b"], ["c"]], min_count=2, min_confidence=0.9)
    >>> rules.iloc[0, :5].tolist()
    [['a'], ['b'], np.int64(2), np.float64(0.5), np.float64(1.0)]
    """
    source, is_text = tell_text(source)
    if options.target and not (is_text or options.basket_column):
        raise OptionError(
            f"{the_option('target')} names metadata, and ready-made transactions have none. "
            f"Give the corpus; or put each value into its list, and name one as the {option('consequent')}."
        )
    transactions, target, facts = as_transactions(source, options), None, {}
    if options.target and transactions.selection:
        corpus = transactions.selection.source
        target = document_values(corpus, options.target, options, **options.grouping)
        facts["documents_without_value"] = int((chosen_documents(corpus, options) & (target.codes < 0)).sum()) or None
    transactions, gathered = prepared(transactions, options, is_text, target)
    informative, hint = gathered is not None, NOTHING
    if not informative:
        hint = f"Lower {option('min_count')}, {option('min_support')} or {option('min_confidence')}."
        if options.min_confidence is None:
            options = options.model_copy(update={"min_confidence": _USUAL_CONFIDENCE})
    try:
        rules, order, found = (
            _all_rules(transactions, options) if gathered is None else _informative_rules(gathered, options)
        )
    except UnknownItemError as error:
        nothing = Findings.concatenate([])
        rules = Rules(nothing, NO_ITEMS, NO_ITEMS, nothing.counts, NO_ITEMS, nothing.columns if informative else {})
        order, found, hint = NO_ITEMS, {"min_count": given_count(options, len(transactions)) or 1}, error.message
    return summarize(
        _tabulate(rules, order, transactions, options),
        hint=hint,
        **options.model_dump(include={"target", "min_confidence", "min_lift", "max_consequent"}),
        **{name: getattr(options, name) or None for name in ("antecedent", "consequent", "drop_redundant")},
        **search_facts(transactions, options, informative, found | facts),
    )


def _all_rules(transactions: Transactions, options: RuleOptions) -> tuple[Rules, np.ndarray, dict[str, Any]]:
    """The rules, the order of those that count, and facts for the summary."""
    search = constrained_search(transactions, options, options.antecedent + options.consequent)

    def mine(max_length: int | None, min_count: int, budget: int) -> Rules:
        itemsets = miner_for(search, options.algorithm)("all", max_length, min_count, budget)
        return _rules_of(itemsets, transactions, options, budget, min_count)

    rules, least = mine_rows(
        mine, options.max_length, options, len(transactions), search.item_counts, options.top_by_count
    )
    return (
        rules,
        _commonest_first(rules, transactions.workers)[: np.count_nonzero(rules.counts >= least)],
        {"min_count": least},
    )


def _informative_rules(units: GatheredUnits, options: RuleOptions) -> tuple[Rules, np.ndarray, dict[str, Any]]:
    """The same, with the most confident rule of each informative set."""
    found, facts = find_informative(units, options, options.antecedent + options.consequent)
    rules = _rules_of(found, units, options)
    ranks = np.argsort(found.rows.lengths, kind="stable")[rules.sets]
    order = np.lexsort((rules.sides.counts[rules.antecedents], ranks))
    return replace(rules, further=found.take(ranks).columns), order[run_starts(ranks[order])], facts


def _rules_of(
    itemsets: Patterns, transactions: Transactions, options: RuleOptions, budget: float = math.inf, min_count: int = 0
) -> Rules:
    lattice = Lattice(itemsets, transactions)
    parts = [np.zeros((4, 0), np.int64)]
    for part in _splits(lattice, transactions, options):
        parts.append(part)
        if sum(one.shape[1] for one in parts) > budget:
            raise over_budget(int(budget), min_count)
    antecedents, consequents, counts, sets = np.concatenate(parts, axis=1)
    return Rules(lattice.sides(), antecedents, consequents, counts, sets, {})


def _splits(lattice: Lattice, transactions: Transactions, options: RuleOptions) -> Iterator[np.ndarray]:
    """For each size of set and each choice of columns as consequent: the columns of `Rules`."""
    on_left, on_right = (find_items(transactions, side) for side in (options.antecedent, options.consequent))
    levels, has_target = lattice.levels, len(target_values(transactions)) > 0
    concepts = concept_items(transactions, options) if has_target else None  # otherwise the search has seen to them
    # For each split of each set: the best confidence of that rule and of those with smaller antecedents.
    best: dict[tuple[int, tuple[int, ...]], np.ndarray] = {}
    for size in range(2, len(levels) + 1):
        level, first_set = levels[size], sum(lattice.n_mined[shorter] for shorter in range(1, size))
        for width in range(1, min(options.max_consequent, size - 1) + 1):
            for right in [(size - 1,)] if has_target else combinations(range(size), width):
                left = tuple(column for column in range(size) if column not in right)
                antecedents = lattice.without(size, slice(None), right)
                confidence = level.counts / levels[len(left)].counts[antecedents]
                wanted = confidence >= (options.min_confidence or 0)
                wanted[lattice.n_mined[size] if size >= options.min_length else 0 :] = False
                if concepts is not None:
                    wanted &= np.isin(level.sets, concepts).any(axis=1)
                if options.drop_redundant:
                    rival = np.zeros(len(level))
                    for column in left if len(left) > 1 else ():
                        shifted = tuple(other - (other > column) for other in right)
                        rival = np.maximum(rival, best[size - 1, shifted][lattice.subsets[size][:, column]])
                    best[size, right] = np.maximum(rival, confidence)
                    wanted &= confidence > rival
                for items, columns in ((on_left, left), (on_right, right)):
                    if len(items):
                        wanted &= np.isin(level.sets[:, columns], items).sum(axis=1) == len(np.unique(items))
                rows = np.flatnonzero(wanted)
                antecedents, consequents, counts = (
                    antecedents[rows],
                    lattice.without(size, rows, left),
                    level.counts[rows],
                )
                found = np.stack(
                    [
                        antecedents + lattice.firsts[len(left)],
                        consequents + lattice.firsts[width],
                        counts,
                        first_set + rows,
                    ]
                )
                if options.min_lift is not None:
                    x, y = levels[len(left)].counts[antecedents], levels[width].counts[consequents]
                    found = found[
                        :, measures.lift(counts * 1.0, x * 1.0, y * 1.0, len(transactions)) >= options.min_lift
                    ]
                yield found


def _commonest_first(rules: Rules, workers: int | None) -> np.ndarray:
    """At one count, the rarer antecedent is the more confident. Sides then go by length, then by their items."""
    places = np.empty(len(rules.sides.counts), np.int32)
    places[order_rows(rules.sides.rows, -rules.sides.counts, workers)] = np.arange(len(places))
    keys = np.column_stack([places[rules.antecedents], places[rules.consequents]])
    return order_rows(Rows(np.arange(len(keys) + 1) * 2, keys.ravel()), rules.counts, workers)


def _tabulate(rules: Rules, order: np.ndarray, transactions: Transactions, options: RuleOptions) -> pd.DataFrame:
    sides, further, n_units = rules.sides, rules.further, max(1, len(transactions))
    chosen = {measure.__name__: measure for measure in measures.MEASURES}
    if options.target or options.measure == "coverage":
        chosen = dict(list(chosen.items())[:2]) | {"coverage": measures.coverage} | chosen
    if options.fisher or options.measure == "fisher_p":
        chosen["fisher_p"] = measures.fisher_p

    def measured(rows: np.ndarray | slice, names: Iterable[str]) -> dict[str, np.ndarray]:
        both, x, y = rules.counts[rows], sides.counts[rules.antecedents[rows]], sides.counts[rules.consequents[rows]]
        table = both.astype(float), x.astype(float), y.astype(float), float(n_units)
        with np.errstate(divide="ignore", invalid="ignore"):
            columns = {"count": both, "support": both / n_units} | {name: chosen[name](*table) for name in names}
        return (
            columns | {"antecedent_count": x, "consequent_count": y} | {name: further[name][rows] for name in further}
        )

    order = first_rows(
        order, options, measured(slice(None), chosen.keys() & {options.measure}) if options.measure else {}
    )
    columns = {
        "antecedent": list_column(sides.rows, transactions.items, rules.antecedents[order], transactions.workers),
        "consequent": list_column(sides.rows, transactions.items, rules.consequents[order], transactions.workers),
    }
    return pd.DataFrame(columns | measured(order, chosen), copy=False)

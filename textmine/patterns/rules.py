"""Association rules, derived from all frequent itemsets a whole level at a time."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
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
from textmine.patterns.baskets import as_transactions
from textmine.patterns.informative import NOTHING, Findings, prepared
from textmine.patterns.itemsets import constrained_search, find_informative, miner_for
from textmine.patterns.levels import Lattice
from textmine.patterns.search import (
    NO_ITEMS,
    Patterns,
    Search,
    UnknownItemError,
    concept_items,
    find_items,
    search_facts,
    target_values,
)
from textmine.patterns.tabulating import list_column, order_rows
from textmine.patterns.thresholds import first_rows, given_count, mine_rows, over_budget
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
    transactions, target = as_transactions(source, options), None
    if options.target is not None:
        if transactions.selection is None:
            raise OptionError(
                f"{the_option('target')} names metadata, and lists of items have none. "
                f"Put each value into its list, and name one as the {option('consequent')}."
            )
        target = document_values(transactions.selection.source, options.target, options, **options.grouping)
    transactions, informative = prepared(transactions, options, not isinstance(source, Transactions), target)
    if options.min_confidence is None:
        options = options.model_copy(update={"min_confidence": 0 if informative else _USUAL_CONFIDENCE})
    hint = (
        NOTHING
        if informative
        else f"Lower {option('min_count')}, {option('min_support')} or {option('min_confidence')}."
    )
    facts: dict[str, Any] = {"min_count": given_count(options, len(transactions)) or 1}
    sides = options.antecedent + options.consequent
    found = Findings.concatenate([])
    rules, order = Rules(found, *np.zeros((4, 0), np.int64)), NO_ITEMS
    try:
        if informative:
            found, facts = find_informative(transactions, options, sides)
            rules = _rules_of(found, transactions, options)
            by_length = np.argsort(found.rows.lengths, kind="stable")
            order = _most_confident(rules, by_length[rules.sets])
            found = found.take(by_length[rules.sets])
        else:
            search = constrained_search(transactions, options, sides)
            rules, facts["min_count"] = mine_rows(
                partial(_mine, search, options),
                options.max_length,
                options,
                len(transactions),
                search.item_counts,
                options.top_by_count,
            )
            order = _commonest_first(rules, transactions.workers)[
                : np.count_nonzero(rules.counts >= facts["min_count"])
            ]
    except UnknownItemError as error:
        hint = error.message
    return summarize(
        _tabulate(rules, order, transactions, options, found.columns if informative else {}),
        hint=hint,
        **options.model_dump(include={"target", "min_lift", "max_consequent"}),
        **{
            name: getattr(options, name) or None
            for name in ("min_confidence", "antecedent", "consequent", "drop_redundant")
        },
        documents_without_value=int(
            (chosen_documents(transactions.selection.source, options) & (target.codes < 0)).sum()
        )
        or None
        if target and transactions.selection
        else None,
        **search_facts(transactions, options, informative, facts),
    )


def _mine(search: Search, options: RuleOptions, max_length: int | None, min_count: int, budget: int) -> Rules:
    itemsets = miner_for(search, options.algorithm)("all", max_length, min_count, budget)
    return _rules_of(itemsets, search.transactions, options, budget, min_count)


def _rules_of(
    itemsets: Patterns, transactions: Transactions, options: RuleOptions, budget: float = math.inf, min_count: int = 0
) -> Rules:
    lattice = Lattice(itemsets, transactions)
    parts = [np.zeros((4, 0), np.int64)]
    for part in _splits(lattice, transactions, options):
        parts.append(part)
        if sum(one.shape[1] for one in parts) > budget:
            raise over_budget(int(budget), min_count)
    return Rules(lattice.sides(), *np.concatenate(parts, axis=1))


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
                wanted = confidence >= options.min_confidence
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


def _most_confident(rules: Rules, ranks: np.ndarray) -> np.ndarray:
    """One rule for each rank, in the order of the ranks."""
    order = np.lexsort((rules.sides.counts[rules.antecedents], ranks))
    return order[run_starts(ranks[order])]


def _tabulate(
    rules: Rules, order: np.ndarray, transactions: Transactions, options: RuleOptions, further: dict[str, np.ndarray]
) -> pd.DataFrame:
    """`further` has more columns, in the rules' own order."""
    sides, n_units = rules.sides, max(1, len(transactions))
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

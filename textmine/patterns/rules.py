"""Association rules, derived from all frequent itemsets a whole level at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.arrays import offsets_of
from textmine.corpus.transactions import Rows, Transactions
from textmine.errors import option
from textmine.measures import rules as measures
from textmine.options.base import takes
from textmine.options.patterns import RuleOptions
from textmine.patterns.apriori import count_sets
from textmine.patterns.baskets import as_transactions
from textmine.patterns.itemsets import constrained_search, miner_for
from textmine.patterns.levels import Level, find_subsets, split_by_size, without_each_column
from textmine.patterns.search import NO_ITEMS, Patterns, Search, UnknownItemError, find_items, search_facts
from textmine.patterns.tabulating import list_column, order_rows
from textmine.patterns.thresholds import given_count, mine_at_threshold, over_budget
from textmine.runtime.progress import summarize


@dataclass(frozen=True)
class Rules:
    """Each side of a rule is a row of `sides`."""

    sides: Patterns
    antecedents: np.ndarray
    consequents: np.ndarray
    counts: np.ndarray


@takes(RuleOptions)
def mine_rules(source: Any, options: RuleOptions) -> pd.DataFrame:
    """Association rules with their measures, by falling count, then falling confidence.

    The source is a corpus, transactions, lists of items or a one-hot DataFrame.

    >>> rules = mine_rules([["a", "b"], ["a", "b"], ["b"], ["c"]], min_count=2, min_confidence=0.9)
    >>> rules.iloc[0, :5].tolist()
    [['a'], ['b'], np.int64(2), np.float64(0.5), np.float64(1.0)]
    """
    transactions = as_transactions(source, options)
    hint = f"Lower {option('min_count')}, {option('min_support')} or {option('min_confidence')}."
    try:
        search = constrained_search(transactions, options, options.antecedent + options.consequent)
        mine = partial(_mine, search, options)
        rules, min_count = mine_at_threshold(mine, options, len(transactions), search.item_counts, options.top)
    except UnknownItemError as error:
        rules = Rules(Patterns.concatenate([]), NO_ITEMS, NO_ITEMS, np.zeros(0, np.int64))
        min_count, hint = given_count(options, len(transactions)) or 1, error.message
    return summarize(
        _tabulate(rules, transactions, min_count, options),
        hint=hint,
        **options.model_dump(include={"min_confidence", "min_lift", "max_consequent"}),
        **{name: getattr(options, name) or None for name in ("antecedent", "consequent", "drop_redundant")},
        **search_facts(transactions, options, min_count),
    )


def _mine(search: Search, options: RuleOptions, min_count: int, budget: int) -> Rules:
    itemsets = miner_for(search, options.algorithm)("all", options.max_length, min_count, budget)
    lattice = Lattice(itemsets, search.transactions)
    parts = [np.zeros((3, 0), np.int64)]
    for part in _splits(lattice, search.transactions, options):
        parts.append(part)
        if sum(one.shape[1] for one in parts) > budget:
            raise over_budget(budget, min_count)
    antecedents, consequents, counts = np.concatenate(parts, axis=1)
    return Rules(lattice.sides(), antecedents, consequents, counts)


def _splits(lattice: Lattice, transactions: Transactions, options: RuleOptions) -> Iterator[np.ndarray]:
    """For each size of set and each choice of columns as consequent: the antecedents, consequents and counts."""
    on_left, on_right = (find_items(transactions, side) for side in (options.antecedent, options.consequent))
    levels = lattice.levels
    # For each split of each set: the best confidence of that rule and of those with smaller antecedents.
    best: dict[tuple[int, tuple[int, ...]], np.ndarray] = {}
    for size in range(2, len(levels) + 1):
        level = levels[size]
        for width in range(1, min(options.max_consequent, size - 1) + 1):
            for right in combinations(range(size), width):
                left = tuple(column for column in range(size) if column not in right)
                antecedents = lattice.without(size, slice(None), right)
                confidence = level.counts / levels[len(left)].counts[antecedents]
                wanted = confidence >= options.min_confidence
                wanted[lattice.n_mined[size] :] = False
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
                found = np.stack([antecedents + lattice.firsts[len(left)], consequents + lattice.firsts[width], counts])
                if options.min_lift is not None:
                    x, y = levels[len(left)].counts[antecedents], levels[width].counts[consequents]
                    found = found[
                        :, measures.lift(counts * 1.0, x * 1.0, y * 1.0, len(transactions)) >= options.min_lift
                    ]
                yield found


def _tabulate(rules: Rules, transactions: Transactions, min_count: int, options: RuleOptions) -> pd.DataFrame:
    sides = rules.sides
    # At one count, the rarer antecedent is the more confident. Sides then go by length, then by their items.
    places = np.empty(len(sides.counts), np.int32)
    places[order_rows(sides.rows, -sides.counts, transactions.workers)] = np.arange(len(places))
    keys = np.column_stack([places[rules.antecedents], places[rules.consequents]])
    order = order_rows(Rows(np.arange(len(keys) + 1) * 2, keys.ravel()), rules.counts, transactions.workers)
    order = order[: np.count_nonzero(rules.counts >= min_count)][: options.top]

    antecedents, consequents, counts = rules.antecedents[order], rules.consequents[order], rules.counts[order]
    columns = {
        "antecedent": list_column(sides.rows, transactions.items, antecedents, transactions.workers),
        "consequent": list_column(sides.rows, transactions.items, consequents, transactions.workers),
        "count": counts,
        "support": counts / max(1, len(transactions)),
    }
    x, y = sides.counts[antecedents], sides.counts[consequents]
    table = (counts.astype(float), x.astype(float), y.astype(float), float(len(transactions)))
    with np.errstate(divide="ignore", invalid="ignore"):
        chosen = (*measures.MEASURES, *([measures.fisher_p] if options.fisher else []))
        columns |= {measure.__name__: measure(*table) for measure in chosen}
    return pd.DataFrame(columns | {"antecedent_count": x, "consequent_count": y}, copy=False)

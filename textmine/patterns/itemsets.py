"""Frequent itemsets."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.transactions import Transactions
from textmine.errors import option
from textmine.measures.rules import SET_MEASURES
from textmine.options.base import takes
from textmine.options.patterns import ItemsetOptions, PatternOptions
from textmine.patterns import apriori, eclat
from textmine.patterns.baskets import as_transactions
from textmine.patterns.informative import NOTHING, Findings, InformativeSearch, Miner, prepared
from textmine.patterns.search import (
    NO_ITEMS,
    Kind,
    Patterns,
    Search,
    UnknownItemError,
    concept_items,
    named_items,
    search_facts,
    target_values,
)
from textmine.patterns.significance import TestedSets
from textmine.patterns.stock import empty_items
from textmine.patterns.tabulating import list_column, order_rows
from textmine.patterns.thresholds import first_rows, given_count, mine_kind
from textmine.runtime.progress import summarize


@takes(ItemsetOptions)
def mine_itemsets(source: Any, options: ItemsetOptions) -> pd.DataFrame:
    """Sets of items that occur together, with their count and support.

    For text, the default is the informative sets, strongest first. With a threshold, or with ready-made transactions,
    it is all closed sets, commonest first.

    The source is a corpus, transactions, lists of items or a one-hot DataFrame.

    >>> mine_itemsets([["a", "b"], ["a", "b"], ["a"]], min_count=2)["items"].tolist()
    [['a'], ['a', 'b']]
    """
    transactions, informative = prepared(
        as_transactions(source, options), options, not isinstance(source, Transactions)
    )
    hint, n_units = f"Lower {option('min_count')} or {option('min_support')}.", len(transactions)
    found, facts = Patterns.concatenate([]), {"min_count": given_count(options, n_units) or 1}
    try:
        if informative:
            hint, found = NOTHING, Findings.concatenate([])
            found, facts = find_informative(transactions, options)
        else:
            found, facts["min_count"] = _mine_all(transactions, options)
    except UnknownItemError as error:
        hint = error.message
    order = np.arange(len(found.counts)) if informative else order_rows(found.rows, found.counts, transactions.workers)
    further = found.columns if isinstance(found, Findings) else {}
    if options.measure in SET_MEASURES:
        further[options.measure] = SET_MEASURES[options.measure](
            found.counts, transactions.item_counts[found.rows.items], found.rows.offsets[:-1], n_units
        )
    order = first_rows(order, options, further | {"count": found.counts, "support": found.counts})
    counts = found.counts[order]
    columns = {
        "items": list_column(found.rows, transactions.items, order, transactions.workers),
        "count": counts,
        "support": counts / max(1, n_units),
        **{name: values[order] for name, values in further.items()},
    }
    facts = search_facts(transactions, options, informative, facts)
    return summarize(pd.DataFrame(columns, copy=False), hint=hint, kind=None if informative else options.kind, **facts)


def _mine_all(transactions: Transactions, options: ItemsetOptions) -> tuple[Patterns, int]:
    search = constrained_search(transactions, options)

    def mine(kind: Kind, max_length: int | None, min_count: int, budget: int) -> Patterns:
        found = miner_for(search, options.algorithm)(kind, max_length, min_count, budget)
        return found.where(found.rows.lengths >= options.min_length) if options.min_length > 1 else found

    return mine_kind(mine, options.kind, options.max_length, options, len(transactions), search.item_counts)


def find_informative(
    units: Any,
    options: PatternOptions,
    also_required: tuple[str, ...] = (),
    retest: Callable[[TestedSets, dict[int, float]], TestedSets] = lambda sets, _: sets,
) -> tuple[Findings, dict[str, Any]]:
    """The informative sets among `prepared` units, and facts for the summary. `retest` may ask more of each set."""
    search = constrained_search(
        units, options, also_required, NO_ITEMS if options.model_dump().get("target") else empty_items(units)
    )
    stages = InformativeSearch(units, search, options)
    productive, log_sizes = stages.productive(
        miner_for(search, getattr(options, "algorithm", None)), options.max_length
    )
    return stages.findings(retest(productive, log_sizes)), stages.facts


def constrained_search(
    transactions: Transactions,
    options: PatternOptions,
    also_required: tuple[str, ...] = (),
    unwanted: np.ndarray = NO_ITEMS,
) -> Search:
    """`unwanted` items are left out unless the options ask for them."""
    required, excluded = named_items(transactions, options.containing + also_required, options.excluding)
    values = target_values(transactions)
    one_of = values if len(values) else concept_items(transactions, options)
    return Search(transactions, required, np.append(excluded, np.setdiff1d(unwanted, required)), one_of)


def miner_for(search: Search, algorithm: str | None = None) -> Miner:
    level_wise = algorithm == "apriori" or (algorithm is None and search.transactions.on_cluster)
    return partial(apriori.mine if level_wise else eclat.mine, search)

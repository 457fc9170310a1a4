"""Frequent itemsets."""

from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.transactions import Transactions
from textmine.errors import option
from textmine.measures.rules import SET_MEASURES
from textmine.options.base import takes
from textmine.options.patterns import ItemsetOptions
from textmine.patterns.baskets import as_transactions, tell_text
from textmine.patterns.informative import NOTHING, Findings, find_informative, prepared
from textmine.patterns.miners import constrained_search, miner_for
from textmine.patterns.search import (
    Kind,
    Patterns,
    UnknownItemError,
    search_facts,
)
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
    source, is_text = tell_text(source)
    transactions, gathered = prepared(as_transactions(source, options), options, is_text)
    informative = gathered is not None
    hint, n_units = f"Lower {option('min_count')} or {option('min_support')}.", len(transactions)
    found, facts = Patterns.concatenate([]), {"min_count": given_count(options, n_units) or 1}
    try:
        if gathered is not None:
            hint, found = NOTHING, Findings.concatenate([])
            found, facts = find_informative(gathered, options)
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

"""Frequent itemsets."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from textmine.corpus.transactions import Transactions
from textmine.errors import option
from textmine.options.base import takes
from textmine.options.patterns import ItemsetOptions, SetOptions
from textmine.patterns import apriori, eclat
from textmine.patterns.baskets import as_transactions
from textmine.patterns.search import Kind, Patterns, Search, UnknownItemError, concept_items, named_items, search_facts
from textmine.patterns.tabulating import list_column, order_rows
from textmine.patterns.thresholds import given_count, mine_kind
from textmine.runtime.progress import summarize

Miner = Callable[[Kind, int | None, int, int], Patterns]  # of kind, max_length, min_count and budget


@takes(ItemsetOptions)
def mine_itemsets(source: Any, options: ItemsetOptions) -> pd.DataFrame:
    """Sets of items that occur together, commonest first: items, count, support.

    The source is a corpus, transactions, lists of items or a one-hot DataFrame.

    >>> mine_itemsets([["a", "b"], ["a", "b"], ["a"]], min_count=2)["items"].tolist()
    [['a'], ['a', 'b']]
    """
    transactions = as_transactions(source, options)
    hint = f"Lower {option('min_count')} or {option('min_support')}."
    try:
        search = constrained_search(transactions, options)
        mine, n_units = miner_for(search, options.algorithm), len(transactions)
        found, min_count = mine_kind(mine, options.kind, options.max_length, options, n_units, search.item_counts)
    except UnknownItemError as error:
        found, min_count, hint = Patterns.concatenate([]), given_count(options, len(transactions)) or 1, error.message
    order = order_rows(found.rows, found.counts, transactions.workers)[: options.top]
    counts = found.counts[order]
    items = list_column(found.rows, transactions.items, order, transactions.workers)
    frame = pd.DataFrame({"items": items, "count": counts, "support": counts / max(1, len(transactions))}, copy=False)
    return summarize(frame, hint=hint, kind=options.kind, **search_facts(transactions, options, min_count))


def constrained_search(transactions: Transactions, options: SetOptions, also_required: tuple[str, ...] = ()) -> Search:
    concepts = concept_items(transactions, options)
    return Search(
        transactions, *named_items(transactions, options.containing + also_required, options.excluding), concepts
    )


def miner_for(search: Search, algorithm: str | None = None) -> Miner:
    level_wise = algorithm == "apriori" or (algorithm is None and search.transactions.on_cluster)
    return partial(apriori.mine if level_wise else eclat.mine, search)

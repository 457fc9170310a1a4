"""From the options to a search for sets, and to the algorithm that runs it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from textmine.corpus.transactions import Transactions
from textmine.options.patterns import PatternOptions
from textmine.patterns import apriori, eclat
from textmine.patterns.search import NO_ITEMS, Kind, Patterns, Search, concept_items, named_items, target_values

Miner = Callable[[Kind, int | None, int, int], Patterns]  # of kind, max_length, min_count and budget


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

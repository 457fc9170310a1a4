"""The features of a pair that come from a first verdict on the pairs around it."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from textmine.synonyms.features import Features
from textmine.synonyms.similarity import pair_products
from textmine.synonyms.table import PairTable

_LEAST_LINK = 0.03  # a pair with a lower chance is no path between others
_NO_ODDS = -20


def group_features(table: PairTable, rows: np.ndarray, odds: np.ndarray, ranks: np.ndarray) -> Features:
    """How these rows fit with the other pairs of their names. `ranks` goes by the entries of `pairs.owners`."""
    pairs, chance = table.pairs, np.append(expit(odds), np.float32(0))  # the last is for a pair that is not there
    x, y, likely = pairs.x[rows], pairs.y[rows], np.flatnonzero(chance > _LEAST_LINK)
    links = sparse.csr_array((chance[likely], (pairs.x[likely], pairs.y[likely])), (pairs.n_candidates,) * 2)
    links = (links + links.T).tocsr()

    # An abbreviation says little itself, so it is also judged by what its best partner is to the other side.
    top = np.flatnonzero(ranks == 0)
    best, strength = np.zeros(pairs.n_candidates, np.int32), np.zeros(pairs.n_candidates, np.float32)
    best[pairs.owners[top]], strength[pairs.owners[top]] = np.append(pairs.y, pairs.x)[top], chance[top % len(odds)]
    by_x, by_y = (np.where(best[a] == b, -1, strength[a] * chance[pairs.find(best[a], b)]) for a, b in ((x, y), (y, x)))
    between_best = np.where(best[x] == best[y], 1, chance[pairs.find(best[x], best[y])])
    return {
        "by_proxy": np.maximum(by_x, by_y),
        "by_both_proxies": (best[x] != y) * (best[y] != x) * strength[x] * strength[y] * between_best,
        "paths": pair_products(links, links, x, y),
        "rivals_x": links.sum(axis=1)[x] - chance[rows],
        "rivals_y": links.sum(axis=1)[y] - chance[rows],
    }


def swap_features(table: PairTable, rows: np.ndarray, odds: np.ndarray) -> Features:
    """How the other phrases with the same swap fare, and how the swapped words do by themselves."""
    context, is_phrase, swapped = table.features["context"], table.features["shared_parts"] > 0, table.swapped[rows]
    alike = context.astype(np.float32) - context[is_phrase].sum(dtype=float) / max(1, is_phrase.sum())
    repeats, chances, in_use = (
        np.bincount(table.swaps, values)[table.swaps[rows]] - values[rows]
        for values in (is_phrase, is_phrase * expit(odds), is_phrase * alike)
    )
    return {
        "swap_chance": np.where(repeats > 0, chances / repeats.clip(1), -1),
        "swap_total": chances,
        "swap_context": in_use / (repeats + 2),
        "swapped_first": np.where(swapped >= 0, odds[swapped], _NO_ODDS),
        "swapped_opposite": np.where(swapped >= 0, table.features["listed_opposite"][swapped], -1),
        "swapped_context": np.where(swapped >= 0, context[swapped], -1),
    }

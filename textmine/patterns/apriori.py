"""The level-wise miner. Candidates go to the shards and only counts come back, so it also runs on a cluster."""

from collections.abc import Iterator
from math import comb
from typing import Any

import numpy as np

from textmine.corpus.arrays import expand_ranges, offsets_of
from textmine.corpus.transactions import Rows
from textmine.patterns.levels import Level, count_sets, find_subsets
from textmine.patterns.search import ItemOrder, Kind, Patterns, Search
from textmine.patterns.thresholds import over_budget

_CANDIDATES_AT_ONCE = 1_000_000


def mine(search: Search, kind: Kind, max_length: int | None, min_count: int, budget: int) -> Patterns:
    """Every frequent set counts against the budget, even if only closed or maximal ones are asked for."""
    ranking = search.ranking(min_count, max_length)
    if not ranking.n_roots:
        return Patterns.concatenate([])
    roots = np.arange(ranking.n_roots, dtype=np.int32)
    level = Level(roots[:, None], search.item_counts[ranking.items[roots]])
    left = budget - len(level)
    results = []
    for size in range(1, ranking.max_length + 1):
        larger = Level(np.zeros((0, size + 1), np.int32), np.zeros(0, np.int64))
        if kind != "all" or size < ranking.max_length:  # whether a set is closed shows only on the next level
            parts = [larger]
            for part in _next_level(search, ranking, level, min_count):
                parts.append(part)
                if (left := left - len(part)) < 0:
                    break
            larger = Level(
                np.concatenate([part.sets for part in parts]), np.concatenate([part.counts for part in parts])
            )
        if left < 0:
            raise over_budget(budget, min_count)
        wanted = _of_kind(kind, level, larger)
        items = np.hstack([ranking.items[level.sets[wanted]], np.tile(search.extra, (wanted.sum(), 1))])
        found = Level(np.sort(items, axis=1).astype(np.int32), level.counts[wanted])
        results.append(Patterns(found.as_rows(), found.counts))
        level = larger
        if not len(level):
            break
        if _is_doomed(search, ranking, level, min_count, budget, kind):
            raise over_budget(budget, min_count)
    return Patterns.concatenate(results)


def _next_level(search: Search, ranking: ItemOrder, level: Level, min_count: int) -> Iterator[Level]:
    if level.sets.shape[1] == 1:
        yield _frequent_pairs(search, ranking, min_count)
        return
    for candidates in _candidates(level.sets, ranking.n_roots):
        counts = count_sets(search.transactions, ranking.items[candidates], search.required)
        yield Level(candidates[counts >= min_count], counts[counts >= min_count])


def _frequent_pairs(search: Search, ranking: ItemOrder, min_count: int) -> Level:
    """Nearly all candidate pairs never occur, so one sparse product is far cheaper than a bitmap for each."""
    shared = (search.required, len(search.item_counts), ranking)
    counted = search.transactions.map(_count_pairs, *shared)
    total = sum(counted, start=next(counted)).sorted_indices().tocoo()
    frequent = total.data >= min_count
    return Level(np.column_stack(total.coords)[frequent].astype(np.int32), total.data[frequent].astype(np.int64))


def _count_pairs(rows: Rows, required: np.ndarray, n_items: int, ranking: ItemOrder) -> Any:
    from scipy import sparse

    rows = rows.holding(required)
    ones = np.ones(len(rows.items), np.int32)
    held = sparse.csr_array((ones, rows.items, rows.offsets), shape=(len(rows), n_items))[:, ranking.items]
    return sparse.triu(held[:, : ranking.n_roots].T @ held, k=1, format="csr")


def _candidates(sets: np.ndarray, n_roots: int) -> Iterator[np.ndarray]:
    """Join sets that differ in their last item, and drop the joins that have an infrequent subset. Sets are sorted."""
    partners = _later_siblings(sets)
    before = offsets_of(partners)
    cuts = np.unique(np.searchsorted(before, np.arange(0, before[-1], _CANDIDATES_AT_ONCE), "right") - 1)
    for firsts in np.split(np.arange(len(sets)), cuts[1:]):
        seconds = expand_ranges(firsts + 1, partners[firsts])
        joined = np.column_stack([np.repeat(sets[firsts], partners[firsts], axis=0), sets[seconds, -1]])
        is_known = find_subsets(joined, sets) >= 0
        is_known[:, 0] |= joined[:, 1] >= n_roots  # a subset without a root was never counted
        yield joined[is_known.all(axis=1)]


def _later_siblings(sets: np.ndarray) -> np.ndarray:
    """For each set, how many after it differ only in the last item."""
    ends = np.append(np.flatnonzero((sets[1:, :-1] != sets[:-1, :-1]).any(axis=1)) + 1, len(sets))
    return np.repeat(ends, np.diff(ends, prepend=0)) - np.arange(len(sets)) - 1


def _is_doomed(search: Search, ranking: ItemOrder, level: Level, min_count: int, budget: int, kind: Kind) -> bool:
    """Look for one long frequent set whose subsets alone pass the budget. Level by level, that would take minutes."""
    siblings = _later_siblings(level.sets)
    first = int(siblings.argmax())
    size, longest = level.sets.shape[1], ranking.max_length + (kind != "all")
    # Siblings with the commonest count are the likeliest to occur all together.
    family = slice(first, first + siblings[first] + 1)
    values, repeats = np.unique(level.counts[family], return_counts=True)
    alike = level.sets[family, -1][level.counts[family] == values[repeats.argmax()]][:200]
    whole = np.concatenate([level.sets[first, : size - 1], alike])
    free = len(whole) - int((whole < ranking.n_roots).sum())
    if sum(comb(len(whole), k) - comb(free, k) for k in range(1, min(longest, len(whole)) + 1)) <= budget:
        return False
    return bool(count_sets(search.transactions, ranking.items[whole][None], search.required)[0] >= min_count)


def _of_kind(kind: Kind, level: Level, larger: Level) -> np.ndarray:
    wanted = np.ones(len(level) + 1, bool)  # the last place takes the subsets that were never counted
    if kind != "all":
        subsets = find_subsets(larger.sets, level.sets)
        wanted[subsets if kind == "maximal" else subsets[level.counts[subsets] == larger.counts[:, None]]] = False
    return wanted[:-1]

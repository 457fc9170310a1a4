"""The depth-first miner: prepares its input, and hands bounded pieces of the search to threads."""

import threading
from functools import partial

import numpy as np

from textmine.corpus.arrays import offsets_of
from textmine.corpus.transactions import Rows
from textmine.patterns import eclat_kernels as kernels
from textmine.patterns.search import Kind, Patterns, Ranking, Search
from textmine.patterns.thresholds import ITEMS_PER_PATTERN, over_budget
from textmine.runtime.executors import core_count, map_threads

_STEPS_PER_PATTERN = 4  # closed and maximal sets take more than one step each
_SMALLEST_LIMIT = 1_000_000
_FIRST_CAPACITY = 1 << 20
_CACHED_WORDS = 1 << 17
_TRIAL_ITEMS, _FREEST_SHARE = 40, 0.75


class _Allowance:
    """What all threads have found. A search fails if its totals pass a limit, whichever thread sees it."""

    def __init__(self, budget: int, min_count: int) -> None:
        self._error = over_budget(budget, min_count)
        roomy = max(budget, _SMALLEST_LIMIT)
        self._left = np.array([budget, ITEMS_PER_PATTERN * roomy, _STEPS_PER_PATTERN * roomy])
        self._lock = threading.Lock()

    def spend(self, patterns: int, items: int, steps: int) -> None:
        with self._lock:
            self._left -= (patterns, items, steps)
            if (self._left < 0).any():
                raise self._error


def mine(search: Search, kind: Kind, max_length: int | None, min_count: int, budget: int) -> Patterns:
    ranking = search.ranking(min_count, max_length)
    if not ranking.n_roots:
        return Patterns.concatenate([])
    transactions = search.transactions
    has_long_rows = search.item_counts[ranking.items].sum() > 2 * _TRIAL_ITEMS * search.n_transactions
    if kind == "closed" and max_length is None and has_long_rows:
        _logs(search, _explosive_part(search, ranking), kind, min_count, budget)
    replay = partial(_replay, ranking, search.extra.astype(np.int32))
    logs = _logs(search, ranking, kind, min_count, budget)
    return Patterns.concatenate(list(map_threads(replay, logs, transactions.workers)))


def _explosive_part(search: Search, ranking: Ranking) -> Ranking:
    """The few items that combine most freely.

    Among long rows each closed set is slow to check, and the budget would take minutes to pass.
    A part of the items never has more closed sets than the whole, so it can prove an explosion in seconds.
    """
    distance = np.abs(search.item_counts[ranking.items] - _FREEST_SHARE * search.n_transactions)
    ranks = np.union1d(np.argsort(distance, kind="stable")[:_TRIAL_ITEMS], [ranking.n_roots - 1])
    return Ranking(ranking.items[ranks], int((ranks < ranking.n_roots).sum()), len(ranks))


def _logs(search: Search, ranking: Ranking, kind: Kind, min_count: int, budget: int) -> list[np.ndarray]:
    data, workers = _ranked_rows(search, ranking, kind), search.transactions.workers
    goal = kernels.Goal(min_count, ranking.max_length, kind == "maximal")
    # Neighbouring roots cost about the same, so dealing them out in turn balances the pieces.
    n_pieces = min(ranking.n_roots, max(8 * core_count(workers), len(data.rows) // 500_000))
    pieces = [np.arange(first, ranking.n_roots, n_pieces) for first in range(n_pieces)]
    # Room for the runs that are kept, and for any 64 rows more.
    block_size = kernels.KEPT_ITEMS + 2 * min(64 * np.diff(data.row_offsets).max(), len(data.rows)) + 2 * kernels.STRIDE
    explore = partial(_explore, data, goal, kind, block_size, _Allowance(budget, min_count))
    return list(map_threads(explore, pieces, workers))


def _ranked_rows(search: Search, ranking: Ranking, kind: Kind) -> kernels.RankedRows:
    rank_of = np.full(len(search.item_counts), -1, np.int32)
    rank_of[ranking.items] = np.arange(len(ranking.items))

    def ranked(rows: Rows) -> Rows:
        rows = rows.holding(search.required)
        return Rows(*kernels.rank_items(rows.offsets, rows.items, rank_of))

    rows = Rows.concatenate(list(map_threads(ranked, search.transactions.shards, search.transactions.workers)))
    columns, size, signed = rows.transposed(len(ranking.items)), len(rows.items), kind != "all"
    items, places = np.zeros(size + kernels.STRIDE, np.int32), np.empty(size, np.int32)
    signatures = np.empty(size * signed, np.uint64)
    data = kernels.RankedRows(rows.offsets, items, columns.offsets, columns.items, places, signatures)
    kernels.sort_rows(data, np.zeros(len(rows), np.int32), np.zeros(len(rows) * signed, np.uint64))
    return data


def _explore(
    data: kernels.RankedRows, goal: kernels.Goal, kind: Kind, block_size: int, budget: _Allowance, roots: np.ndarray
) -> np.ndarray:
    """Search below some roots. The kernel allocates nothing; when it runs out of room, it gets more and goes on."""
    n_items, n_rows = len(data.item_offsets), len(data.row_offsets)
    by_item, one = partial(np.zeros, n_items + 1, np.int64), partial(np.zeros, 1, np.int64)
    stack = kernels.Stack(*np.empty((2, 4 * n_items), np.int32), np.empty(_FIRST_CAPACITY, np.uint64))
    frames = kernels.Frames(by_item(), by_item(), by_item(), one())
    scan = kernels.Scan(by_item(), one(), by_item().view(np.uint64), np.empty(block_size, np.uint32))
    earlier = None
    if kind != "all":
        cache = np.empty(n_rows + _CACHED_WORDS, np.uint64)  # for 64 bitmaps at least
        earlier = kernels.Earlier(cache, by_item(), np.zeros(n_rows, np.int32), by_item(), one())
    pages = []
    while len(roots):
        page = np.empty((_FIRST_CAPACITY + n_items, 3), np.int32)
        done, steps, shortage = kernels.search(data, roots, goal, stack, frames, scan, earlier, page)
        lengths = _results(page[:steps])[0]
        budget.spend(len(lengths), lengths.sum(), steps)
        pages.append(page[:steps])
        roots = roots[done:]
        if shortage == kernels.NEEDS_STACK:
            stack = kernels.Stack(*(np.concatenate([part, part]) for part in stack))
    return np.concatenate(pages)


def _results(log: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lengths and counts of the results in a log."""
    is_result = log[:, 2] > 0
    return log[:, 0][is_result] + 1, log[:, 2][is_result]


def _replay(ranking: Ranking, extra: np.ndarray, log: np.ndarray) -> Patterns:
    lengths, counts = _results(log)
    offsets, path = offsets_of(lengths + len(extra)), np.empty_like(ranking.items)
    items = np.empty(offsets[-1], np.int32)
    kernels.replay_log(log, ranking.items, path, np.concatenate([extra, path]), len(extra), items)
    return Patterns(Rows(offsets, items), counts.astype(np.int64))

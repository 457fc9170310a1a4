"""The depth-first miner: prepares its input, and hands bounded pieces of the search to threads."""

import threading
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from textmine.corpus.arrays import offsets_of
from textmine.corpus.transactions import Rows
from textmine.patterns import eclat_kernels as kernels
from textmine.patterns.search import ItemOrder, Kind, Patterns, Search
from textmine.patterns.tabulating import call_each
from textmine.patterns.thresholds import ITEMS_PER_PATTERN, over_budget
from textmine.runtime.executors import core_count, map_threads

_STEPS_PER_PATTERN = 4  # closed and maximal sets take more than one step each
_SMALLEST_LIMIT = 1_000_000
_FIRST_CAPACITY = 1 << 16
_ITEMS_PER_PIECE = 150_000  # so many are sorted within the processor's cache
_CACHED_WORDS = 1 << 17
_TRIAL_ITEMS, _FREEST_SHARE = 40, 0.75


class _Log(NamedTuple):
    steps: np.ndarray
    n_patterns: int
    n_items: int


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
    has_long_rows = search.item_counts[ranking.items].sum() > 2 * _TRIAL_ITEMS * search.n_transactions
    if kind == "closed" and max_length is None and has_long_rows:
        _logs(search, _explosive_part(search, ranking), kind, min_count, budget)
    return _replay(_logs(search, ranking, kind, min_count, budget), ranking, search)


def _explosive_part(search: Search, ranking: ItemOrder) -> ItemOrder:
    """The few items that combine most freely.

    Among long rows each closed set is slow to check, and the budget would take minutes to pass.
    A part of the items never has more closed sets than the whole, so it can prove an explosion in seconds.
    """
    distance = np.abs(search.item_counts[ranking.items] - _FREEST_SHARE * search.n_transactions)
    ranks = np.union1d(np.argsort(distance, kind="stable")[:_TRIAL_ITEMS], [ranking.n_roots - 1])
    return ItemOrder(ranking.items[ranks], int((ranks < ranking.n_roots).sum()), len(ranks))


def _logs(search: Search, ranking: ItemOrder, kind: Kind, min_count: int, budget: int) -> list[_Log]:
    data, workers = _ranked_rows(search, ranking, kind), search.transactions.workers
    goal = kernels.Goal(min_count, ranking.max_length, kind == "maximal")
    # Neighbouring roots cost about the same, so dealing them out in turn balances the pieces.
    n_pieces = min(ranking.n_roots, max(6 * core_count(workers), len(data.rows) // 500_000))
    pieces = [np.arange(first, ranking.n_roots, n_pieces) for first in range(n_pieces)]
    explorer = _Explorer(data, goal, kind, int(np.diff(data.row_offsets).max()), _Allowance(budget, min_count))
    return list(map_threads(explorer.explore, pieces, workers))


def _ranked_rows(search: Search, ranking: ItemOrder, kind: Kind) -> kernels.RankedRows:
    n_ranks, workers = len(ranking.items), search.transactions.workers
    rank_of = np.full(len(search.item_counts), n_ranks, np.int32)
    rank_of[ranking.items] = np.arange(n_ranks)
    pieces = []  # of offsets and items; each has a tally for every rank, so there cannot be many more
    for shard in search.transactions.shards:
        rows = shard.holding(search.required)
        n_pieces = 1 + len(rows.items) // max(_ITEMS_PER_PIECE, 8 * n_ranks)
        cuts = (len(rows) * piece // n_pieces for piece in range(n_pieces + 1))
        pieces += [(rows.offsets[start : end + 1], rows.items) for start, end in pairwise(cuts)]
    first_rows = offsets_of(np.array([len(offsets) - 1 for offsets, _ in pieces]))
    sizes, tallies = np.empty(first_rows[-1], np.int64), np.zeros((len(pieces), n_ranks + 1), np.int64)
    counting = zip(pieces, np.split(sizes, first_rows[1:-1]), tallies, strict=True)
    call_each(kernels.count_ranks, [(*piece, rank_of, *out) for piece, *out in counting], workers)

    tallies[:, -1] = 1  # a spare occurrence, to which a piece writes its infrequent items
    starts = offsets_of(tallies.T.ravel())[:-1].reshape(n_ranks + 1, -1).T.copy()
    size, small = starts[0, -1], np.uint16 if n_ranks < 1 << 16 else np.int32
    data = kernels.RankedRows(
        row_offsets=offsets_of(sizes),
        items=np.zeros(size + kernels.STRIDE, small),
        item_offsets=starts[0],
        rows=np.empty(size + len(pieces), np.int32),
        places=np.empty(size, small),
        signatures=np.empty(0 if kind == "all" else size, np.uint32),
    )
    sorting = zip(pieces, first_rows, starts, strict=False)
    call_each(kernels.sort_rows, [(*piece, rank_of, *where, data) for piece, *where in sorting], workers)
    return data


class _Explorer(threading.local):
    """Each thread's room for searching. The kernel allocates nothing: when it runs short, it gets more and goes on."""

    def __init__(
        self, data: kernels.RankedRows, goal: kernels.Goal, kind: Kind, longest: int, allowance: _Allowance
    ) -> None:
        self._data, self._goal, self._allowance = data, goal, allowance
        n_items, n_rows = len(data.item_offsets), len(data.row_offsets)
        by_item, one = partial(np.zeros, n_items + 1, np.int64), partial(np.zeros, 1, np.int64)
        by_entry = partial(np.empty, 4 * n_items, np.int32)
        block_size = kernels.KEPT_ITEMS + 2 * min(64 * longest, len(data.rows)) + 2 * kernels.STRIDE
        self._stack = kernels.Stack(by_entry(), by_entry(), np.empty(_FIRST_CAPACITY, np.uint64))
        self._frames = kernels.Frames(by_item(), by_item(), by_item(), one())
        self._scan = kernels.Scan(by_item(), one(), by_item().view(np.uint64), np.empty(block_size, np.uint32))
        self._page = np.empty((_FIRST_CAPACITY + n_items, 3), np.int32)
        self._earlier = None
        if kind != "all":
            cache = np.empty(n_rows + _CACHED_WORDS, np.uint64)  # for 64 bitmaps at least
            self._earlier = kernels.Earlier(cache, by_item(), np.zeros(n_rows, np.int32), by_item(), one())

    def explore(self, roots: np.ndarray) -> _Log:
        pages, totals = [], np.zeros(2, np.int64)
        while len(roots):
            room = self._stack, self._frames, self._scan, self._earlier, self._page
            done, steps, shortage = kernels.search(self._data, roots, self._goal, *room)
            pages.append(self._page[:steps].copy())
            patterns, items = kernels.measure_log(pages[-1])
            totals += patterns, items
            self._allowance.spend(patterns, items, steps)
            roots = roots[done:]
            if shortage == kernels.NEEDS_STACK:
                self._stack = kernels.Stack(*(np.concatenate([part, part]) for part in self._stack))
        return _Log(pages[0] if len(pages) == 1 else np.concatenate(pages), *totals)


def _replay(logs: list[_Log], ranking: ItemOrder, search: Search) -> Patterns:
    extra = search.extra.astype(np.int32)
    firsts = offsets_of(np.array([log.n_patterns for log in logs]))
    starts = offsets_of(np.array([log.n_items + log.n_patterns * len(extra) for log in logs]))
    offsets, items, counts = (
        np.zeros(firsts[-1] + 1, np.int64),
        np.empty(starts[-1], np.int32),
        np.empty(firsts[-1], np.int64),
    )
    calls = [
        (log.steps, ranking.items, extra, start, offsets[first + 1 :], items, counts[first:])
        for log, first, start in zip(logs, firsts, starts, strict=False)
    ]
    call_each(kernels.replay_log, calls, search.transactions.workers if len(items) > _ITEMS_PER_PIECE else 1)
    return Patterns(Rows(offsets, items), counts)

"""SM1, SM2 and SM3: synonyms have the same contexts in frequent termsets, but seldom appear together.

The contexts form a sparse matrix of words by contexts. SM1 is its product with its transpose, and the two
sums of SM3 are the same product with min and max in place of multiplication. One kernel makes all three,
a row at a time, so nothing of the size of words × words is ever held.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.corpus.arrays import expand_ranges, offsets_of, run_starts, text_column
from textmine.corpus.selection import Selection
from textmine.corpus.transactions import Rows, Transactions
from textmine.errors import BudgetError, option
from textmine.options.corpus import TAGS
from textmine.options.patterns import ThresholdOptions
from textmine.patterns.levels import Level, find_subsets, split_by_size
from textmine.patterns.miners import miner_for
from textmine.patterns.search import Patterns, Search
from textmine.patterns.tabulating import order_rows
from textmine.patterns.thresholds import mine_at_threshold
from textmine.runtime.executors import map_threads
from textmine.runtime.jit import kernel

DEFAULT_LENGTH = 3
USUAL_TERMSETS = 20_000
_WORK_PER_PIECE = 2_000_000


class TermsetContexts:
    """The contexts of every frequent word. The selection keeps parts of speech apart.

    With no threshold given, the count is the one that yields about `usual_termsets` termsets.
    """

    def __init__(self, selection: Selection, options: ThresholdOptions, usual_termsets: int = USUAL_TERMSETS) -> None:
        self._selection, self._budget = selection, options.max_patterns
        transactions = Transactions.of(selection)
        self.max_length = options.max_length or DEFAULT_LENGTH
        self.n_transactions = len(transactions)
        mine = partial(miner_for(Search(transactions)), "all", self.max_length)
        termsets, self.min_count = mine_at_threshold(
            mine, options, len(transactions), transactions.item_counts, None, usual_termsets
        )
        # In a fixed order, so that the sums of SM3 round alike whichever miner ran, on however many threads.
        order = order_rows(termsets.rows, termsets.counts)[: np.count_nonzero(termsets.counts >= self.min_count)]
        self._build(Patterns(termsets.rows.take(order), termsets.counts[order]), transactions.item_counts)

    def _build(self, termsets: Patterns, word_counts: np.ndarray) -> None:
        """An entry is a word x with a context C. Its confidences are those of C − {b} + x → b, for each b in C."""
        levels = split_by_size(termsets)
        firsts = offsets_of(np.array([0, *map(len, levels.values())]))
        words, contexts, widths = ([np.zeros(0, np.int64)] for _ in range(3))
        confidences = [np.zeros(0)]
        for size in range(2, len(levels) + 1):
            level, smaller = levels[size], levels[size - 1]
            subsets = find_subsets(level.sets, smaller.sets)
            predicting = level.counts[:, None] / smaller.counts[subsets]  # the rest of the set predicts this column
            for column in range(size):
                words.append(level.sets[:, column])
                contexts.append(firsts[size - 1] + subsets[:, column])
                widths.append(np.full(len(level), size - 1))
                confidences.append(np.delete(predicting, column, axis=1).ravel())
        word, context, width = map(np.concatenate, (words, contexts, widths))

        order = np.lexsort((word, context))
        self._words = word[order]
        self._confidence_bounds = offsets_of(width[order])
        self._confidences = np.concatenate(confidences)[expand_ranges(offsets_of(width)[order], width[order])]
        starts = run_starts(context[order])
        sizes = np.diff(starts, append=len(order))
        self._context_ends = np.repeat(starts + sizes, sizes)  # the entries of one context stand together
        n_words = len(word_counts)
        self._entries = Rows(np.arange(len(order) + 1), self._words.astype(np.int32)).transposed(n_words)
        self._sizes = self._entries.lengths
        self._is_frequent = word_counts >= self.min_count
        pairs = levels.get(2, Level(np.zeros((0, 2), np.int32), np.zeros(0))).sets
        self._frequent_pairs = np.sort(pairs[:, 0].astype(np.int64) * n_words + pairs[:, 1])

    def _overlaps(self, words: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """In sorted pieces: the keys x × words + y of the later words y that share a context with x; SM1; SM3."""
        later = self._context_ends - np.arange(len(self._words)) - 1
        work = np.bincount(self._words, later, len(self._sizes)).astype(np.int64)[words]
        pieces = np.split(np.arange(len(words)), run_starts(np.cumsum(work) // _WORK_PER_PIECE)[1:])
        matrix = (self._words, self._context_ends, self._confidence_bounds, self._confidences)

        def overlaps(piece: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            room = int(np.minimum(work[piece], len(self._sizes)).sum())
            keys, sm1, sm3 = _overlap_rows(words[piece], self._entries.offsets, self._entries.items, *matrix, room)
            order = np.argsort(keys)
            return keys[order], sm1[order], sm3[order]

        return map_threads(overlaps, pieces, self._selection.compute.workers)

    def measure(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """SM1, SM2 and SM3 for any pairs of words: NaN if a word is not frequent, and where they are 0/0."""
        first, second = np.minimum(x, y).astype(np.int64), np.maximum(x, y)
        order = np.argsort(wanted := first * len(self._sizes) + second)
        wanted = wanted[order]
        sm1, sm3 = np.where(self._is_frequent[x] & self._is_frequent[y], 0, np.nan), np.full(len(x), np.nan)
        for keys, shared, agreement in self._overlaps(np.unique(first)):
            if len(keys):
                within = np.arange(np.searchsorted(wanted, keys[0]), np.searchsorted(wanted, keys[-1], "right"))
                places = np.searchsorted(keys, wanted[within])
                found = keys[places] == wanted[within]
                sm1[order[within[found]]], sm3[order[within[found]]] = shared[places[found]], agreement[places[found]]
        with np.errstate(invalid="ignore"):
            return sm1, sm1 / np.maximum(self._sizes[x], self._sizes[y]), sm3

    def table(self, min_sm1: int) -> pd.DataFrame:
        """Each pair with one part of speech that shares enough contexts and is not itself frequent, best first."""
        words = self._selection.words
        parts, size = [], 0
        for keys, sm1, sm3 in self._overlaps(np.flatnonzero(self._sizes >= min_sm1)):
            x, y = np.divmod(keys, len(words))
            wanted = np.flatnonzero((sm1 >= min_sm1) & (words.pos[x] == words.pos[y]))
            wanted = wanted[~np.isin(keys[wanted], self._frequent_pairs)]
            parts.append((x[wanted], y[wanted], sm1[wanted], sm3[wanted]))
            if (size := size + len(wanted)) > self._budget:
                raise BudgetError(
                    f"There are more than {self._budget:,} pairs. Raise {option('min_count')} or {option('min_sm1')}."
                )
        x, y, sm1, sm3 = map(np.concatenate, zip(*parts, strict=True))
        sm2 = sm1 / np.maximum(self._sizes[x], self._sizes[y])
        order = np.lexsort((-sm1, -(sm2 * sm3)))
        return pd.DataFrame(
            {
                "term": text_column(words.text.take(x[order])),
                "synonym": text_column(words.text.take(y[order])),
                "pos": text_column(pa.array(TAGS).take(words.pos[x[order]])),
                "score": (sm2 * sm3)[order],
                "relation": text_column(pa.repeat("related", len(order))),
                "sm1": sm1[order],
                "sm2": sm2[order],
                "sm3": sm3[order],
            }
        )


@kernel
def _overlap_rows(
    rows: np.ndarray,
    entry_bounds: np.ndarray,
    entries: np.ndarray,
    words: np.ndarray,
    context_ends: np.ndarray,
    confidence_bounds: np.ndarray,
    confidences: np.ndarray,
    room: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n_words = len(entry_bounds) - 1
    shared, lower, upper = np.zeros(n_words, np.int64), np.zeros(n_words), np.zeros(n_words)  # zero between rows
    keys, sm1, sm3 = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room)
    size = 0
    for x in rows:
        first = size
        for entry in entries[entry_bounds[x] : entry_bounds[x + 1]]:
            own = confidence_bounds[entry]
            for other in range(entry + 1, context_ends[entry]):
                y = words[other]
                if not shared[y]:
                    keys[size] = y
                    size += 1
                shared[y] += 1
                for place in range(confidence_bounds[entry + 1] - own):
                    p, q = confidences[own + place], confidences[confidence_bounds[other] + place]
                    lower[y] += min(p, q)
                    upper[y] += max(p, q)
        for found in range(first, size):
            y = keys[found]
            keys[found], sm1[found], sm3[found] = x * n_words + y, shared[y], lower[y] / upper[y]
            shared[y] = lower[y] = upper[y] = 0
    return keys[:size], sm1[:size], sm3[:size]

"""Counting which columns stand at which offsets from which rows.

Weights are integers, so sums are exact: they do not depend on shards, workers or the order of addition.
"""

from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np
from scipy import sparse

from textmine.corpus.arrays import offsets_of
from textmine.corpus.stream import Units
from textmine.errors import BudgetError, option
from textmine.runtime.executors import map_threads
from textmine.runtime.jit import kernel

MAX_CELLS = 100_000_000  # with its transpose added, such a matrix fits in 8 GB
_PAIRS_PER_CALL = 1_000_000


def count_windows(
    rows: np.ndarray,
    columns: np.ndarray,
    units: Units,
    weights: Mapping[int, int],
    shape: tuple[int, int],
    workers: int | None = 1,
) -> sparse.csr_array:
    """Add weights[d] to M[rows[p], columns[p + d]] wherever tokens p and p + d lie in one unit.

    `rows` and `columns` give each token a number within `shape`, or -1 for none. Weights are not negative.
    The result holds int64, with sorted indices.

    >>> words = np.array([0, 1, -1, 1])
    >>> count_windows(words, words, Units(np.array([0]), np.array([4])), {1: 2, 2: 1}, (2, 2)).toarray().tolist()
    [[0, 2], [0, 1]]
    """
    # The kernel leaves each line unsorted. So it counts the transpose, and turning that over sorts it.
    lowest, highest = -max(weights), -min(weights)
    by_offset = np.array([weights.get(-offset, 0) for offset in range(lowest, highest + 1)], np.int64)
    rows, columns, starts, ends = (
        np.require(ids, np.int32, ["C", "W"]) for ids in (rows, columns, units.starts, units.ends)
    )
    bounds, windows, pairs = _windows_by_word(columns, starts, ends, shape[1], lowest, highest)
    room, work = offsets_of(np.minimum(pairs, shape[0])), offsets_of(pairs)

    def count(block: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        first, end = block
        size = int(room[end] - room[first]) + 1
        found, sums = np.empty(size, np.int32), np.empty(size, np.int64)
        lengths = _sum_windows(bounds[first : end + 1], windows, rows, by_offset, shape[0], found, sums)
        return lengths, found[: lengths.sum()], sums[: lengths.sum()]

    cuts = np.searchsorted(work, np.arange(0, work[-1], _PAIRS_PER_CALL))
    blocks = list(pairwise(np.unique(np.append(cuts, shape[1])).tolist()))
    if not blocks:
        return sparse.csr_array(shape, dtype=np.int64)
    counted, cells = [], 0
    for block in map(count, blocks) if workers == 1 or len(blocks) == 1 else map_threads(count, blocks, workers):
        counted.append(block)
        _check_size(cells := cells + len(block[1]))
    lengths, found, sums = map(np.concatenate, zip(*counted, strict=True))
    del counted
    pointers = offsets_of(lengths).astype(sparse.get_index_dtype(maxval=len(found)))
    return sparse.csc_array((sums, found, pointers), shape=shape).tocsr()


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise BudgetError(
            f"More than {MAX_CELLS:,} different pairs of words occur together. "
            f"Count fewer words ({option('max_words')}), or choose a smaller window or unit."
        )


@kernel
def _windows_by_word(
    words: np.ndarray, starts: np.ndarray, ends: np.ndarray, n_words: int, lowest: int, highest: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each occurrence's window, grouped by word: where it would start, and its start and end within the unit.

    Returns the bounds of the groups, the windows, and the total length of each word's windows.
    """
    # While windows are filled in, bounds[word + 1] is where the word's next one goes.
    bounds = np.zeros(n_words + 2, np.int64)
    for unit in range(len(starts)):
        for position in range(starts[unit], ends[unit]):
            bounds[words[position] + 2] += 1
    bounds[1] = 0  # the tokens that have no word
    for word in range(n_words):
        bounds[word + 2] += bounds[word + 1]
    windows = np.empty((bounds[-1], 3), np.int32)
    pairs = np.zeros(n_words, np.int64)
    for unit in range(len(starts)):
        for position in range(starts[unit], ends[unit]):
            word = words[position]
            if word >= 0:
                place = bounds[word + 1]
                bounds[word + 1] += 1
                windows[place, 0] = position + lowest
                windows[place, 1] = max(position + lowest, starts[unit])
                windows[place, 2] = min(position + highest + 1, ends[unit])
                pairs[word] += max(0, windows[place, 2] - windows[place, 1])
    return bounds[:-1], windows, pairs


@kernel
def _sum_windows(
    bounds: np.ndarray,
    windows: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    n_neighbours: int,
    found: np.ndarray,
    sums: np.ndarray,
) -> np.ndarray:
    """Write each word's distinct neighbours and their summed weights. Returns how many each word has."""
    lengths = np.empty(len(bounds) - 1, np.int64)
    totals = np.zeros(n_neighbours + 1, np.int64)  # shifted by one, so that -1 has a place
    totals[0] = 1  # never zero, so never taken for a new neighbour
    size = 0
    for word in range(len(lengths)):
        first = size
        for place in range(bounds[word], bounds[word + 1]):
            origin = windows[place, 0]
            for position in range(windows[place, 1], windows[place, 2]):
                # No branch: every neighbour is written down, but only a new one moves the end.
                slot, weight = np.uint64(neighbours[np.uint64(position)] + 1), weights[np.uint64(position - origin)]
                found[np.uint64(size)] = np.int64(slot) - 1
                size += (totals[slot] == 0) & (weight != 0)
                totals[slot] += weight
        for place in range(first, size):
            sums[place] = totals[found[place] + 1]
            totals[found[place] + 1] = 0
        lengths[word] = size - first
        totals[0] = 1
    return lengths


def sum_matrices(matrices: Iterable[sparse.csr_array], shape: tuple[int, int]) -> sparse.csr_array:
    """Add matrices as they arrive. Those of like size are added first, so a cell is copied only a few times."""
    pending: list[sparse.csr_array] = []  # each is more than twice the size of the next
    for matrix in matrices:
        while pending and pending[-1].nnz <= 2 * matrix.nnz:
            matrix = pending.pop() + matrix
        _check_size(matrix.nnz)
        pending.append(matrix)
    while len(pending) > 1:
        pending.append(pending.pop() + pending.pop())
        _check_size(pending[-1].nnz)
    return pending[0] if pending else sparse.csr_array(shape, dtype=np.int64)

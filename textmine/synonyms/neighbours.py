"""Each row's nearest rows, approximately. A row meets a bounded number of others, so time grows with the rows."""

from functools import partial

import numpy as np
from scipy import sparse

from textmine.corpus.arrays import offsets_of
from textmine.runtime.jit import helper, kernel
from textmine.synonyms.similarity import arrays_of, strongest_cells, unit_vectors

Found = tuple[np.ndarray, np.ndarray]  # rows, and a neighbour of each
_CLUSTER_SIZE, _MOST_CLUSTERS = 64, 1024
_ROWS_PER_BLOCK = 4096


def nearest_by_cells(matrix: sparse.csr_array, depth: int, cells: int, rows_per_column: int) -> Found:
    """Through an inverted index. A row asks with its strongest cells, and a column answers with its strongest rows."""
    index = strongest_cells(matrix.T.tocsr(), rows_per_column)
    shared = matrix.copy()
    shared.data *= np.diff(index.indptr)[shared.indices] > 1
    shared.eliminate_zeros()
    return _listed(_search_index(*arrays_of(strongest_cells(shared, cells)), *arrays_of(index), depth))


def nearest_by_vectors(vectors: np.ndarray, depth: int, probes: int) -> Found:
    """The rows are clustered by k-means, and each is compared with those of its `probes` nearest clusters."""
    centres = vectors[:: max(_CLUSTER_SIZE, len(vectors) // _MOST_CLUSTERS)]
    blocks = np.split(vectors, range(_ROWS_PER_BLOCK, len(vectors), _ROWS_PER_BLOCK))
    if len(centres) <= probes:
        probed, size = np.zeros((len(vectors), 1), np.int32), 1
    else:
        homes, size = np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks]), len(centres)
        members = sparse.csr_array(
            (np.ones(len(homes), np.float32), (homes, np.arange(len(homes)))), (size, len(homes))
        )
        centres = unit_vectors(members @ vectors)
        probed = np.concatenate([_best_columns(block @ centres.T, probes) for block in blocks])
    order = np.argsort(probed[:, 0], kind="stable")
    bounds = offsets_of(np.bincount(probed[:, 0], minlength=size))
    rows, neighbours = _listed(_search_clusters(np.ascontiguousarray(vectors[order]), probed[order], bounds, depth))
    return order[rows], order[neighbours]


def _listed(nearest: np.ndarray) -> Found:
    rows, places = np.nonzero(nearest[:, :-1] >= 0)
    return rows, nearest[rows, places]


def _best_columns(scores: np.ndarray, most: int) -> np.ndarray:
    return np.asarray(_top_of_rows(scores, most)[:, :-1].clip(0))


@helper
def _offer(best: np.ndarray, scores: np.ndarray, row: int, item: int, score: float) -> None:
    """Put an item on a row's sorted list. The last place takes what falls off."""
    place = len(scores) - 1
    while place > 0 and score > scores[place - 1]:
        scores[place], best[row, place] = scores[place - 1], best[row, place - 1]
        place -= 1
    scores[place], best[row, place] = score, item


@kernel
def _top_of_rows(values: np.ndarray, depth: int) -> np.ndarray:
    best, scores = np.full((len(values), depth + 1), -1, np.int32), np.zeros(depth + 1, np.float32)
    for row in range(len(values)):
        scores[:] = -2
        for column in range(values.shape[1]):
            if values[row, column] > scores[depth - 1]:
                _offer(best, scores, row, column, values[row, column])
    return best


@kernel
def _search_index(
    bounds: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    column_bounds: np.ndarray,
    rows: np.ndarray,
    row_weights: np.ndarray,
    depth: int,
) -> np.ndarray:
    size = len(bounds) - 1
    best, scores = np.full((size, depth + 1), -1, np.int32), np.zeros(depth + 1, np.float32)
    sums, met = np.zeros(size, np.float32), np.empty(size + 1, np.uint32)
    for row in range(size):
        n_met = 0
        for cell in range(bounds[row], bounds[row + 1]):
            column, weight = columns[cell], weights[cell]
            for place in range(np.uint64(column_bounds[column]), np.uint64(column_bounds[column + 1])):
                met[np.uint32(n_met)] = other = np.uint32(rows[place])
                n_met += sums[other] == 0
                sums[other] += weight * row_weights[place] + np.float32(1e-12)
        scores[:] = 0
        for place in range(n_met):
            other = met[place]
            if sums[other] > scores[depth - 1] and other != row:
                _offer(best, scores, row, other, sums[other])
            sums[other] = 0
    return best


@partial(kernel, fastmath={"reassoc", "contract"})
def _search_clusters(vectors: np.ndarray, probed: np.ndarray, bounds: np.ndarray, depth: int) -> np.ndarray:
    """The vectors are sorted by cluster, and `bounds` says where each cluster begins."""
    best, scores = np.full((len(vectors), depth + 1), -1, np.int32), np.zeros(depth + 1, np.float32)
    for row in range(len(vectors)):
        scores[:] = 0
        for probe in range(probed.shape[1]):
            for other in range(np.uint64(bounds[probed[row, probe]]), np.uint64(bounds[probed[row, probe] + 1])):
                total = np.float32(0)
                for place in range(vectors.shape[1]):
                    total += vectors[row, place] * vectors[other, place]
                if total > scores[depth - 1] and other != np.uint64(row):
                    _offer(best, scores, row, other, total)
    return best

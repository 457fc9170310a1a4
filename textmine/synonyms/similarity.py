"""Products of rows, sparse and dense, for chosen pairs."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np
from scipy import sparse

from textmine.corpus.arrays import expand_ranges, offsets_of
from textmine.runtime.jit import kernel
from textmine.synonyms.ranks import ranks_within


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """Other values in the same cells."""
    return sparse.csr_array((np.asarray(values, np.float32), matrix.indices, matrix.indptr), matrix.shape)


def by_cell(matrix: sparse.csr_array, by_row: np.ndarray) -> np.ndarray:
    return np.repeat(by_row.astype(np.float32), np.diff(matrix.indptr))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    squares = with_values(matrix, np.square(matrix.data)).sum(axis=1)
    return with_values(matrix, matrix.data / by_cell(matrix, np.sqrt(squares)))


def unit_vectors(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 0)


def strongest_cells(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """Keep the `most` largest cells of each row, which bounds the work on a large corpus."""
    lengths = np.diff(matrix.indptr)
    long = np.flatnonzero(lengths > most)
    cells = expand_ranges(matrix.indptr[long], lengths[long])
    kept = np.ones(matrix.nnz, bool)
    kept[cells] = ranks_within(np.repeat(np.arange(len(long)), lengths[long]), matrix.data[cells]) < most
    pointers = offsets_of(np.minimum(lengths, most)).astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], pointers), matrix.shape)


def principal_axes(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    """The directions in which some vectors vary most, as columns."""
    drawn = vectors[:: max(1, len(vectors) // 4000)]
    return np.linalg.eigh((drawn.T @ drawn).astype(np.float64))[1][:, -dimensions:].astype(np.float32)


def membership(groups: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    """A row for each group, with 1 for each member."""
    members, bounds = np.fromiter(chain(*groups), np.int32), offsets_of(np.array([*map(len, groups)], np.int64))
    return sparse.csr_array((np.ones(len(members), np.float32), members, bounds), (len(groups), width))


def pair_products(left: sparse.csr_array, right: sparse.csr_array, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The dot product of left[x] and right[y] for each pair. It is quickest where x is sorted and has the long rows."""
    return _pair_products(*arrays_of(left), *arrays_of(right), x.astype(np.int32), y.astype(np.int32), left.shape[1])


def strongest_shared(matrix: sparse.csr_array, x: np.ndarray, y: np.ndarray, most: int) -> np.ndarray:
    """For each pair of rows, the columns with the largest products, then -1."""
    matrix.sort_indices()
    return _strongest_shared(*arrays_of(matrix), x.astype(np.int32), y.astype(np.int32), most)


def vector_products(left: np.ndarray, right: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    sides = (np.ascontiguousarray(side, np.float32) for side in (left, right))
    return _vector_products(*sides, x.astype(np.int32), y.astype(np.int32))


def arrays_of(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In fixed types, so that each kernel is compiled once."""
    return matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32), np.asarray(matrix.data, np.float32)


@kernel
def _pair_products(
    bounds: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    y_bounds: np.ndarray,
    y_columns: np.ndarray,
    y_values: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    width: int,
) -> np.ndarray:
    products = np.zeros(len(x), np.float32)
    spread = np.zeros(width, np.float32)  # holds the row x of the pair at hand, and is zero elsewhere
    for pair in range(len(x)):
        if pair == 0 or x[pair] != x[pair - 1]:
            for cell in range(bounds[x[pair]], bounds[x[pair] + 1]):
                spread[columns[cell]] = values[cell]
        total = np.float32(0)
        for other in range(np.uint64(y_bounds[y[pair]]), np.uint64(y_bounds[y[pair] + 1])):
            total += y_values[other] * spread[np.uint32(y_columns[other])]
        products[pair] = total
        if pair + 1 == len(x) or x[pair] != x[pair + 1]:
            for cell in range(bounds[x[pair]], bounds[x[pair] + 1]):
                spread[columns[cell]] = 0
    return products


@partial(kernel, fastmath={"reassoc", "contract"})
def _vector_products(left: np.ndarray, right: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    products = np.zeros(len(x), np.float32)
    for pair in range(len(x)):
        one, other, total = left[x[pair]], right[y[pair]], np.float32(0)
        for place in range(len(one)):
            total += one[place] * other[place]
        products[pair] = total
    return products


@kernel
def _strongest_shared(
    bounds: np.ndarray, columns: np.ndarray, values: np.ndarray, x: np.ndarray, y: np.ndarray, most: int
) -> np.ndarray:
    best = np.full((len(x), most + 1), -1, np.int32)  # the last place takes what falls off the list
    products = np.zeros(most + 1, np.float32)
    for pair in range(len(x)):
        products[:] = 0
        cell, end = bounds[x[pair]], bounds[x[pair] + 1]
        for other in range(bounds[y[pair]], bounds[y[pair] + 1]):
            while cell < end and columns[cell] < columns[other]:
                cell += 1
            if cell < end and columns[cell] == columns[other]:
                product, place = values[cell] * values[other], most
                while place > 0 and product > products[place - 1]:
                    products[place], best[pair, place] = products[place - 1], best[pair, place - 1]
                    place -= 1
                products[place], best[pair, place] = product, columns[cell]
    return best[:, :most]

"""Words as points: the rows of the matrix at unit length, their distances and their main dimensions."""

from functools import cached_property

import numpy as np
from scipy import sparse

from textmine.cooccurrence.decomposition import truncated_svd
from textmine.cooccurrence.rows import rows_of_cells, with_values
from textmine.runtime.executors import map_threads
from textmine.runtime.progress import track

EXACT_WORDS = 8_000  # the distances between so many words take 0.5 GB
DIMENSIONS = 10
BLOCK = 64


class WordPoints:
    def __init__(self, matrix: sparse.csr_array, workers: int | None) -> None:
        owners, values = rows_of_cells(matrix), matrix.data.astype(np.float64)
        lengths = np.sqrt(np.bincount(owners, values * values, matrix.shape[0]))
        self.rows = with_values(matrix, values / lengths[owners])
        self.squares = (lengths > 0).astype(np.float64)  # an empty row stays at the origin
        self.workers = workers
        self.exact = len(self) <= EXACT_WORDS

    def __len__(self) -> int:
        return len(self.squares)

    @property
    def variation(self) -> float:
        """The sum of the squared distances from the centre."""
        return float(self.squares.sum() - np.square(self.rows.sum(axis=0)).sum() / max(len(self), 1))

    @cached_property
    def coordinates(self) -> np.ndarray:
        """The rows, centred, in their first SVD dimensions. Those that a tiny matrix lacks are zero."""
        directions, values = truncated_svd(self.rows, DIMENSIONS, centred=True)
        # Rounding gives equal rows equal coordinates.
        return np.pad(directions * values, ((0, 0), (0, DIMENSIONS - len(values)))).round(12) + 0.0

    @cached_property
    def distances(self) -> np.ndarray:
        """Between all words. Only for profiles that are `exact`."""
        return self.distances_among(np.arange(len(self)))

    def distances_among(self, words: np.ndarray) -> np.ndarray:
        square = np.empty((len(words), len(words)))

        def fill(start: int) -> None:
            block = self.distances_between(words[start:], words[start : start + BLOCK])
            square[start:, start : start + BLOCK], square[start : start + BLOCK, start:] = block, block.T

        starts = range(0, len(words), BLOCK)
        list(track(map_threads(fill, starts, self.workers), "Comparing words", len(starts)))
        return square

    def distances_between(self, many: np.ndarray, few: np.ndarray) -> np.ndarray:
        products = self.rows[many] @ self.rows[few].T.toarray(order="C")
        squared = self.squares[many, None] + self.squares[few] - 2 * products
        squared[squared < 1e-13] = 0  # all that rounding leaves between equal rows
        return np.sqrt(squared, out=squared)

    def sums_by(self, labels: np.ndarray, words: np.ndarray) -> sparse.csr_array:
        """The sum of the rows of some words, for each of their labels."""
        shape = int(labels.max()) + 1, len(self)
        return sparse.csr_array((np.ones(len(words)), (labels, words)), shape=shape) @ self.rows


def entropy(matrix: sparse.csr_array) -> np.ndarray:
    """Of each row, in bits. An empty row has none."""
    owners, totals = rows_of_cells(matrix), matrix.sum(axis=1)
    shares = matrix.data / totals[owners]
    return np.where(totals > 0, np.bincount(owners, shares * np.log2(1 / shares), len(totals)), np.nan)

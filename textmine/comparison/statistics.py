"""Keyness and trend: pure functions of counts."""

import numpy as np
from scipy.special import chdtrc

from textmine.measures.contingency import Contingency, log_likelihood

_SLOPES_AT_ONCE = 4_000_000


def keyness(count: np.ndarray, other: np.ndarray, size: np.ndarray | int, other_size: np.ndarray | int) -> np.ndarray:
    """G² of an item's occurrences and all other items', in two texts (Dunning 1993). Negative if the first has fewer.

    >>> keyness(np.array([20, 5]), np.array([10, 10]), 1000, 1000).round(3).tolist()
    [3.449, -1.712]
    """
    table = Contingency(np.array(np.broadcast_arrays(size + other_size, count + other, size, count), np.float64))
    return np.sign(table.observed - table.expected) * log_likelihood(table)


def log_ratio(count: np.ndarray, other: np.ndarray, size: np.ndarray, other_size: np.ndarray) -> np.ndarray:
    """log₂ of the ratio of the relative frequencies, with 0.5 for a count of 0 (Hardie 2014)."""
    return np.log2(np.maximum(count, 0.5) / size / (np.maximum(other, 0.5) / other_size))


def unevenness(count: np.ndarray, squares: np.ndarray, size: np.ndarray | int) -> np.ndarray:
    """Pearson's chi-square of an item's counts in some documents, against an even spread over their words.

    `squares` is the sum of count² / length over those documents, and `size` the sum of their lengths.
    """
    return squares * size / count - count


def corrected_p(chi_square: np.ndarray, dispersion: np.ndarray, n_tests: int) -> np.ndarray:
    """P-values for one degree of freedom, corrected for the number of tests (Benjamini and Hochberg 1995).

    A document that uses a word once tends to use it again, so occurrences are not independent witnesses. As in a
    quasi-Poisson model, the statistic is divided by how much more the documents vary than chance would have them.
    """
    p = chdtrc(1, chi_square / np.maximum(dispersion, 1))
    order = np.argsort(-p, kind="stable")
    p[order] = np.minimum.accumulate(p[order] * n_tests / np.arange(len(p), 0, -1))
    return np.minimum(p, 1)


def trend_tests(series: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the Theil-Sen slope and the two-sided p-value of the Mann-Kendall test. Times must rise.

    >>> slope, p = trend_tests(np.array([[1.0, 2, 3, 40, 5, 6]]), np.arange(6))
    >>> slope.item(), p.round(4).item()
    (1.0, 0.0603)
    """
    n = len(times)
    earlier, later = np.triu_indices(n, 1)
    slopes, p = np.zeros((2, len(series)))
    for rows in np.array_split(np.arange(len(series)), 1 + len(series) * len(later) // _SLOPES_AT_ONCE):
        block = series[rows]
        changes = block[:, later] - block[:, earlier]
        slopes[rows] = np.median(changes / (times[later] - times[earlier]), axis=1)
        # Each of t equal values adds its part of the t(t - 1)(2t + 5) that their tie takes from the variance.
        ties = (block[:, :, None] == block[:, None, :]).sum(axis=2)
        variance = (n * (n - 1) * (2 * n + 5) - ((ties - 1) * (2 * ties + 5)).sum(axis=1)) / 18
        excess = np.maximum(np.abs(np.sign(changes).sum(axis=1)) - 1, 0)
        p[rows] = chdtrc(1, excess**2 / np.maximum(variance, 1e-9))
    return slopes, p


def steps_up(series: np.ndarray) -> np.ndarray:
    """Which rows are higher in every period after some point than in any before it.

    With few periods, or a late step, that is too little for Mann-Kendall, however large the step is.

    >>> steps_up(np.array([[1, 0, 1, 0, 9, 8], [0, 0, 0, 0, 9, 0]])).tolist()
    [True, False]
    """
    highest_so_far = np.maximum.accumulate(series, axis=1)[:, :-1]
    lowest_from_next = np.minimum.accumulate(series[:, ::-1], axis=1)[:, -2::-1]
    return np.asarray((highest_so_far < lowest_from_next).any(axis=1))

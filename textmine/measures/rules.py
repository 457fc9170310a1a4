"""Measures of a rule X → Y. Each takes the counts of XY, X and Y and the number of transactions, as floats.

Each ends in a single division of exact products, so equal fractions give equal floats. 0/0 is NaN.
"""

from collections.abc import Callable

import numpy as np

Counts = np.ndarray


def confidence(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    return both / x


def lift(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    return both * n / (x * y)


def coverage(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    """As in arules, the share of all transactions to which the rule applies."""
    return x / n


def conviction(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    return (n - y) * x / (n * (x - both))


def pmi(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    return np.log2(lift(both, x, y, n))


def leverage(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    return (both * n - x * y) / (n * n)


def jaccard(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    return both / (x + y - both)


def certainty(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    """As in mlxtend, 0 where Y is in every transaction."""
    return np.where(y == n, 0, (both * n - x * y) / (x * (n - y)))


def kulczynski(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    return both * (x + y) / (2 * x * y)


def zhangs_metric(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    """As in mlxtend, 0 where the denominator is."""
    scale = np.maximum(both * (n - x), x * (y - both))
    return np.where(scale == 0, 0, (both * n - x * y) / scale)


def least_contradiction(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    return (2 * both - x) / y


def fisher_p(both: Counts, x: Counts, y: Counts, n: float) -> np.ndarray:
    """The chance of so many joint occurrences, or more, if X and Y were independent."""
    return np.exp(log_fisher_p(both, x, y, n))


def log_table_chance(both: Counts, x: Counts, y: Counts, n: Counts | float) -> np.ndarray:
    """The logarithm of the chance of exactly so many joint occurrences. It is a quick lower bound of the p-value."""
    from scipy.special import gammaln

    both, x, y, n = (np.asarray(counts).astype(np.int64, copy=False) for counts in (both, x, y, n))
    largest = int(n.max(initial=0))
    table = gammaln(np.arange(1, largest + 2)) if largest < 9 * both.size else None

    def log_factorials(*counts: np.ndarray) -> np.ndarray:
        return sum(gammaln(one + 1) if table is None else table[one] for one in counts)  # type: ignore[return-value]

    return log_factorials(x, n - x, y, n - y) - log_factorials(n, both, x - both, y - both, n - x - y + both)


def log_fisher_p(both: Counts, x: Counts, y: Counts, n: Counts | float) -> np.ndarray:
    """The logarithm of `fisher_p`, which still orders tables whose p-values are too small for a float.

    >>> log_fisher_p(np.array([2.0, 900]), np.array([2.0, 900]), np.array([2.0, 900]), np.array([4, 1800])).round(2)
    array([   -1.79, -1243.69])
    """
    both, x, y, n = (np.asarray(counts, float) for counts in np.broadcast_arrays(both, x, y, n))
    # The chances of the more extreme tables are summed on the side where they fall.
    is_low = (both * n <= x * y) & (both > np.maximum(0, x + y - n))
    is_certain = both <= np.maximum(0, x + y - n)
    both, y = np.where(is_low, x - both + 1, both), np.where(is_low, n - y, y)
    a, b, c, d = both, x - both, y - both, n - x - y + both
    total, rows = np.ones(len(a)), np.flatnonzero(~is_certain)
    terms, step = total[rows], 0
    while len(rows):
        terms = terms * (b[rows] - step) * (c[rows] - step) / ((a[rows] + step + 1) * (d[rows] + step + 1))
        total[rows] += terms
        rows, terms, step = rows[terms > 1e-16], terms[terms > 1e-16], step + 1
    tails = np.minimum(0, log_table_chance(both, x, y, n) + np.log(total))
    tails[is_low] = np.log1p(-np.exp(tails[is_low]))
    return np.where(is_certain, 0, tails)


def log_sign_p(wins: Counts, losses: Counts) -> np.ndarray:
    """The logarithm of the chance of so many wins, or more, in tosses of a fair coin.

    >>> np.exp(log_sign_p(np.array([3, 1]), np.array([0, 1]))).round(6).tolist()
    [0.125, 0.75]
    """
    from scipy.special import bdtrc, gammaln

    tosses = wins + losses
    # Where the chance is too small for a float, the terms after the first fall about geometrically.
    first = gammaln(tosses + 1) - gammaln(wins + 1) - gammaln(losses + 1) - tosses * np.log(2)
    with np.errstate(divide="ignore", invalid="ignore"):
        exact = np.log(bdtrc(wins - 1, tosses, 0.5))
        return np.where(exact > -700, exact, first - np.log1p(-losses / (wins + 1)))


MEASURES: tuple[Callable[[Counts, Counts, Counts, float], np.ndarray], ...] = (
    *(confidence, lift, conviction, pmi, leverage, jaccard),
    *(certainty, kulczynski, zhangs_metric, least_contradiction),
)


def set_lift(counts: Counts, item_counts: Counts, starts: np.ndarray, n: float) -> np.ndarray:
    """A set's support over the product of its items'. The counts of each set's items begin at `starts`."""
    return counts / n / np.multiply.reduceat(item_counts / n, starts)


def all_confidence(counts: Counts, item_counts: Counts, starts: np.ndarray, n: float) -> np.ndarray:
    """The lowest confidence of any rule that can be made of a set (Omiecinski, 2003)."""
    return counts / np.maximum.reduceat(item_counts, starts)


SET_MEASURES = {"lift": set_lift, "all_confidence": all_confidence}

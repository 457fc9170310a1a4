"""Which words a matrix has, and which of its pairs a table lists."""

import numpy as np

from textmine.options.cooccurrence import ColumnOptions

# Without min_count, a table lists every pair if there are few, and otherwise the commonest.
_FEW_PAIRS, _LISTED_PAIRS = 1_000, 10_000
_SAMPLE_STEP = 32
# Unless told otherwise, vectors and networks take the words that are seen this often, and at least so many words.
_USUAL_FREQUENCY, _FEWEST_WORDS = 5, 300


def choose_words(frequencies: np.ndarray, options: ColumnOptions, most_words: int | None = None) -> np.ndarray:
    """The words that the options allow; with `most_words`, the usual number of them up to that limit."""
    chosen = np.flatnonzero(frequencies >= (options.min_frequency or 1))
    limit = options.max_words or len(chosen)
    if most_words:
        limit = min(max(int((frequencies >= _USUAL_FREQUENCY).sum()), _FEWEST_WORDS), most_words)
    if limit >= len(chosen):
        return chosen
    return np.sort(chosen[np.argsort(-frequencies[chosen], kind="stable")[:limit]])


def listing_threshold(counts: np.ndarray) -> int:
    """The lowest count to list.

    >>> listing_threshold(np.arange(1, 1_001)), listing_threshold(np.arange(1, 1_000_001))
    (1, 990001)
    """
    if len(counts) <= _FEW_PAIRS:
        return 1
    # A sample cannot set a higher threshold than all counts do, so it tells which of them need no sorting.
    least = _first_unlisted(counts[::_SAMPLE_STEP])
    return int(min(_first_unlisted(counts[counts > least], least) + 1, counts.max()))


def _first_unlisted(counts: np.ndarray, otherwise: int = 1) -> int:
    place = -_LISTED_PAIRS - 1
    return int(np.partition(counts, place)[place]) if len(counts) > _LISTED_PAIRS else otherwise

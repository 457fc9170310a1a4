"""Places on many lists at once."""

import numpy as np

from textmine.corpus.arrays import offsets_of


def ranks_within(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each value's place in its group, from 0 for the highest. Values that are all but equal keep their order.

    >>> ranks_within(np.array([1, 0, 1, 1]), np.array([0.2, 0.1, 0.9, 0.2])).tolist()
    [1, 0, 0, 2]
    """
    # Sorting plain integers is much faster than sorting indices, so one key holds group, value and position.
    sizes = np.bincount(groups)
    position_bits = len(values).bit_length()
    value_bits = min(23, 62 - position_bits - len(sizes).bit_length())
    top, span = values.max(initial=0), max(float(values.max(initial=0) - values.min(initial=0)), 1e-9)
    levels = ((top - values) * (((1 << value_bits) - 2) / span)).astype(np.int64)
    keys = (groups.astype(np.int64) << value_bits | levels) << position_bits | np.arange(len(values))
    keys.sort()
    ranks = np.empty(len(keys), np.int32)
    ranks[keys & (1 << position_bits) - 1] = np.arange(len(keys)) - np.repeat(offsets_of(sizes)[:-1], sizes)
    return ranks

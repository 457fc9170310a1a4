"""From an item to the transactions that hold it, as compressed bitmaps."""

from array import array

import numpy as np
from pyroaring import BitMap

from textmine.corpus.arrays import run_starts
from textmine.corpus.transactions import Rows


class BitmapIndex:
    """An item's bitmap is built when it is first asked for."""

    def __init__(self, rows: Rows, n_items: int) -> None:
        self._columns = rows.transposed(n_items)
        self._bitmaps = np.full(n_items, None, object)
        self._built = np.zeros(n_items, bool)

    def __getitem__(self, items: np.ndarray) -> np.ndarray:
        """An array of bitmaps, one for each item."""
        offsets, transactions = self._columns.offsets, self._columns.items
        for item in np.unique(items[~self._built[items]]).tolist():
            self._bitmaps[item] = BitMap(array("I", transactions[offsets[item] : offsets[item + 1]].tobytes()))
            self._built[item] = True
        return self._bitmaps[items]

    def count(self, itemsets: np.ndarray) -> np.ndarray:
        """The transactions that hold each row of a matrix. Neighbouring rows share the work on a common prefix."""
        if itemsets.shape[1] == 1:
            return self._columns.lengths[itemsets[:, 0]]
        counts = np.empty(len(itemsets), np.int64)
        for start in range(0, len(itemsets), _BLOCK):
            block = itemsets[start : start + _BLOCK]
            prefixes, groups = self[block[:, 0]], block[:, 0]
            for column in block.T[1:-1]:
                firsts = run_starts(groups.astype(np.int64) * len(self._bitmaps) + column)
                groups = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(block)))
                prefixes = _intersect(prefixes[firsts], self[column[firsts]])[groups]
            counts[start : start + _BLOCK] = _count_common(prefixes, self[block[:, -1]])
        return counts


_BLOCK = 50_000  # bounds the prefix bitmaps that are alive at once
_intersect = np.frompyfunc(BitMap.__and__, 2, 1)
_count_common = np.frompyfunc(BitMap.intersection_cardinality, 2, 1)

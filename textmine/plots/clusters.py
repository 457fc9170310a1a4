"""Which words a picture of clusters shows, and the legend that names the clusters."""

import numpy as np
from matplotlib.axes import Axes

from textmine.network.measures import Measures, count_of
from textmine.plots.canvas import PALETTE, colours_of, extents, label_of, write

METHOD_NAMES = {"louvain": "Louvain", "ward": "Ward", "kmeans": "k-means"}
_LINE, _SIZE = 19.0, 9.5


def representatives(measures: Measures, labels: int) -> np.ndarray:
    """The leading words of each coloured cluster, then the commonest of the rest. The result is commonest first."""
    frequencies, clusters = measures.pairs.frequencies, measures.labels
    coloured = max(1, min(count_of(clusters), len(PALETTE)))
    sizeable = np.bincount(clusters)[clusters] > 1
    leads = (measures.ranks < 3 * labels // (4 * coloured)) & (clusters < coloured) & sizeable
    # A word that is far down its cluster's list would have no link to those that are shown.
    fits = (measures.ranks < 3 * labels // coloured) & sizeable
    chosen = np.lexsort((-frequencies, ~fits, ~leads))[:labels]
    return chosen[np.argsort(-frequencies[chosen], kind="stable")]


def listed(measures: Measures, words: np.ndarray, order: np.ndarray, most: int) -> str:
    """Those of some words that have the lowest values in `order`."""
    first = words[np.argsort(order[words], kind="stable")[:most]]
    return ", ".join(label_of(measures.pairs.words[word]) for word in first)


class Legend:
    """The clusters of some words, each with its number and leading words, in a column."""

    def __init__(self, measures: Measures, words: np.ndarray) -> None:
        self._clusters = np.unique(np.minimum(measures.labels[words], len(PALETTE)))
        self._lines = [
            f"{cluster + 1}  {listed(measures, np.flatnonzero(measures.labels == cluster), measures.ranks, 3)}"
            if cluster < len(PALETTE)
            else "smaller clusters"
            for cluster in self._clusters
        ]
        self.width = 40 + extents(self._lines, _SIZE)[:, 0].max(initial=0)

    def draw(self, axes: Axes, left: float, top: float) -> None:
        heights = top - _LINE * (np.arange(len(self._lines)) + 0.5)
        axes.scatter(np.full(len(heights), left + 26), heights, s=90, c=colours_of(self._clusters), linewidths=0)
        for height, line in zip(heights, self._lines, strict=True):
            write(axes, (left + 37, height), line, _SIZE, ha="left")

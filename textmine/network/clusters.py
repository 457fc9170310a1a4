"""k-means and Ward's hierarchy. Each gives labels from 0, the largest cluster first."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy, vq
from scipy.spatial.distance import squareform

from textmine.network.profiles import EXACT_WORDS, WordPoints

_KMEANS_STARTS, _KMEANS_STEPS = 10, 50


def by_size(labels: np.ndarray) -> np.ndarray:
    """Renumber clusters by falling size, then by their first word.

    >>> by_size(np.array([7, 3, 3, 5])).tolist()
    [1, 0, 0, 2]
    """
    _, firsts, numbers, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((firsts, -sizes)))[numbers]


def kmeans(points: np.ndarray, clusters: int, seed: int) -> np.ndarray:
    """The best of several starts. There are no more clusters than distinct points."""
    distinct, labels = np.unique(points, axis=0, return_inverse=True)
    if len(distinct) <= clusters:
        return by_size(labels.ravel())
    random = np.random.default_rng(seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a start that empties a cluster just loses
        starts = [vq.kmeans2(points, clusters, _KMEANS_STEPS, minit="++", rng=random) for _ in range(_KMEANS_STARTS)]
    return by_size(min(starts, key=lambda start: np.square(points - start[0][start[1]]).sum())[1])


@dataclass(frozen=True)
class Tree:
    """Ward's hierarchy. Of a matrix with too many words it holds the commonest, as `leaves`."""

    profiles: WordPoints
    leaves: np.ndarray
    linkage: np.ndarray  # in scipy's format

    @classmethod
    def grow(cls, profiles: WordPoints, frequencies: np.ndarray) -> "Tree":
        leaves = np.sort(np.argsort(-frequencies, kind="stable")[:EXACT_WORDS])
        if len(leaves) < 2:
            return cls(profiles, leaves, np.zeros((0, 4)))
        distances = squareform(profiles.distances if profiles.exact else profiles.distances_among(leaves), checks=False)
        return cls(profiles, leaves, hierarchy.ward(distances))

    def tops(self, clusters: int) -> np.ndarray:
        """For each leaf, the node that it lies under when the last merges are undone to leave so many clusters."""
        size = len(self.leaves)
        merges = self.linkage[: max(size - clusters, 0), :2].astype(np.int64)
        parents = np.arange(size + len(merges))
        parents[merges] = size + np.arange(len(merges))[:, None]
        while not np.array_equal(parents, above := parents[parents]):
            parents = above
        return parents[:size]

    def cut(self, clusters: int) -> np.ndarray:
        """Labels for all words. One that is not in the tree joins the cluster whose centre is nearest."""
        labels = by_size(self.tops(clusters))
        if self.profiles.exact:
            return labels
        centres = sparse.diags_array(1 / np.bincount(labels)) @ self.profiles.sums_by(labels, self.leaves)
        nearness, nearest = np.full(len(self.profiles), -np.inf), np.zeros(len(self.profiles), np.int64)
        for label in range(centres.shape[0]):
            centre = centres[[label]].toarray().ravel()
            score = 2 * (self.profiles.rows @ centre) - np.square(centre).sum()
            nearest[score > nearness], nearness = label, np.maximum(score, nearness)
        nearest[self.leaves] = labels
        return by_size(nearest)

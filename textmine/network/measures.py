"""Everything that can be measured on one matrix and its graph. Each part is computed when it is first needed."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from textmine.cooccurrence.matrix import Cooccurrences, as_cooccurrences
from textmine.corpus.arrays import offsets_of
from textmine.network import centrality, clusters, graph, paths, profiles, quality, topics
from textmine.network.louvain import communities
from textmine.options.network import METHODS, NetworkOptions

_MOST_WORDS = 1_000
_USUAL_CLUSTERS = 10
_JUDGED_CUTS = range(3, 21)


class Measures:
    """Arrays by word follow the order of `pairs.words`. Clusters and topics are numbered from 0."""

    def __init__(self, pairs: Cooccurrences, options: NetworkOptions) -> None:
        self.pairs, self.options = pairs, options
        self.size = len(pairs.words)
        self.directed = pairs.options.directed
        self.workers = options.workers or pairs.workers
        self.clusters = options.clusters or max(1, min(_USUAL_CLUSTERS, self.size // 2))
        self.methods = [name for name in METHODS if name in options.parts or name == options.main_method]

    @cached_property
    def cosines(self) -> sparse.csr_array:
        """The edges, weighted by cosine, which chooses them and finds their clusters."""
        return graph.make_graph(self.pairs.association("cosine"), self.options.links)

    @cached_property
    def graph(self) -> sparse.csr_array:
        """The same edges, weighted as the options ask. Under PPMI, those without any weight are gone."""
        return self.pairs.association(self.options.measure).multiply(graph.unweighted(self.cosines)).tocsr()

    @cached_property
    def profiles(self) -> profiles.WordPoints:
        return profiles.WordPoints(self.pairs.matrix, self.workers)

    @cached_property
    def tree(self) -> clusters.Tree:
        return clusters.Tree.grow(self.profiles, self.pairs.frequencies)

    @cached_property
    def louvain(self) -> np.ndarray:
        return clusters.by_size(communities(self.cosines, self.options.resolution, self.options.seed))

    @cached_property
    def ward(self) -> np.ndarray:
        return self.tree.cut(self.clusters)

    @cached_property
    def kmeans(self) -> np.ndarray:
        return clusters.kmeans(self.profiles.coordinates, self.clusters, self.options.seed)

    @property
    def labels(self) -> np.ndarray:
        """The clusters of the main method."""
        return getattr(self, self.options.main_method)

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each word's place in its cluster, from 0, by how often it occurs with its neighbours there.

        By frequency alone, common words that belong nowhere would lead every cluster.
        """
        labels, counts = self.labels, self.pairs.counts.multiply(graph.unweighted(self.cosines)).tocsr()
        order = np.lexsort((-self.pairs.frequencies, -graph.strength_inside(counts, labels), labels))
        return np.argsort(order) - offsets_of(np.bincount(labels))[labels]

    @cached_property
    def qualities(self) -> dict[tuple[str, int], quality.Quality]:
        """By method and number of clusters: the partitions in use, and other cuts of Ward's tree."""
        partitions = [(method, getattr(self, method)) for method in self.methods]
        if "ward" in self.methods:
            partitions += [("ward", self.tree.cut(cut)) for cut in _JUDGED_CUTS if cut < self.size]
        named = {(method, count_of(labels)): labels for method, labels in partitions}
        judged = quality.judge(self.profiles, list(named.values()), self.options.seed)
        return dict(zip(named, judged, strict=True))

    @property
    def quality(self) -> quality.Quality:
        return self.qualities[self.options.main_method, count_of(self.labels)]

    @cached_property
    def entropy(self) -> np.ndarray:
        return profiles.entropy(self.pairs.matrix)

    @cached_property
    def topics(self) -> topics.Topics:
        return topics.find_topics(self.pairs.counts, self.options.topics, self.options.seed)

    @cached_property
    def paths(self) -> paths.Paths:
        sources = paths.choose_sources(self.graph, self.options.sources, self.options.seed)
        return paths.measure_paths(self.graph, sources, self.options.paths == "weighted", self.workers)

    @cached_property
    def _eigenvector(self) -> tuple[np.ndarray, float]:
        return centrality.leading_eigenvector(self.graph)

    @property
    def katz_attenuation(self) -> float:
        return centrality.katz_attenuation(self.graph, self._eigenvector[1])

    def centrality(self, name: str) -> np.ndarray:
        """One of the five, divided by its maximum."""
        match name:
            case "eigenvector":
                return self._eigenvector[0]
            case "katz":
                return centrality.scaled(centrality.katz(self.graph, self.katz_attenuation))
            case "pagerank":
                return centrality.scaled(centrality.pagerank(self.graph))
        return centrality.scaled(getattr(self.paths, name))

    @cached_property
    def clustering(self) -> tuple[np.ndarray, float]:
        return graph.clustering(self.graph)


def measures_of(source: Any, options: NetworkOptions) -> Measures:
    return Measures(as_cooccurrences(source, options, _MOST_WORDS), options)


def count_of(labels: np.ndarray) -> int:
    return int(labels.max(initial=-1)) + 1

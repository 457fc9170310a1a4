"""The Louvain method (Blondel et al. 2008), with the modularity of directed graphs (Dugué and Perez 2015)."""

import numpy as np
from scipy import sparse

from textmine.runtime.jit import kernel

_SETTLED = 1e-5  # a gain in modularity that is not worth another round


def communities(graph: sparse.csr_array, resolution: float, seed: int) -> np.ndarray:
    """A label for each word. Words move between communities, each community becomes a node, and that repeats."""
    order = np.random.RandomState(seed).permutation(graph.shape[0])
    labels = np.argsort(order)
    if not graph.nnz:
        return labels
    graph = graph[order][:, order] / graph.sum()
    while True:
        links = (graph + graph.T).tocsr()
        starts, neighbours = links.indptr.astype(np.int64), links.indices.astype(np.int64)
        moved, gain = _move_nodes(starts, neighbours, links.data, graph.sum(axis=1), graph.sum(axis=0), resolution)
        merged = np.unique(moved, return_inverse=True)[1]
        labels = merged[labels]
        if gain <= _SETTLED:
            return labels
        members = sparse.csr_array((np.ones(len(merged)), (np.arange(len(merged)), merged)))
        graph = members.T @ graph @ members


@kernel
def _move_nodes(
    starts: np.ndarray,  # where each node's links begin in the next two arrays
    neighbours: np.ndarray,
    weights: np.ndarray,  # of both directions together, as a share of all weight
    leaving: np.ndarray,  # each node's share of the weight, by direction
    arriving: np.ndarray,
    resolution: float,
) -> tuple[np.ndarray, float]:
    """The paper's first phase: each node in turn joins the neighbouring community that raises modularity most."""
    labels, linked = np.arange(len(leaving)), np.zeros(len(leaving))
    all_leaving, all_arriving = leaving.copy(), arriving.copy()
    gain, before = 0.0, -1.0
    while gain - before > _SETTLED:
        before = gain
        for node in range(len(labels)):
            own, links = labels[node], range(starts[node], starts[node + 1])
            all_leaving[own] -= leaving[node]
            all_arriving[own] -= arriving[node]
            for link in links:
                linked[labels[neighbours[link]]] += weights[link] * (neighbours[link] != node)
            out, into = resolution * leaving[node], resolution * arriving[node]
            best, most = own, linked[own] - out * all_arriving[own] - into * all_leaving[own]
            gain -= most
            for link in links:
                label = labels[neighbours[link]]
                worth = linked[label] - out * all_arriving[label] - into * all_leaving[label]
                if worth > most or (worth == most and best != own and label < best):
                    best, most = label, worth
            for link in links:
                linked[labels[neighbours[link]]] = 0
            gain += most
            labels[node] = best
            all_leaving[best] += leaving[node]
            all_arriving[best] += arriving[node]
    return labels, gain

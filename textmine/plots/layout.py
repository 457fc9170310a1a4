"""Where the words of a network go: each cluster on an island of its own, and linked islands side by side."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from textmine.plots.canvas import place_boxes

_AIR = 1.75  # an island's area, as a multiple of its boxes'
_SHAPE = np.array([1.2, 1 / 1.2])  # islands are wider than high, as words are
_CHANNEL = 16.0


def lay_out(edges: sparse.csr_array, clusters: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The centre of each box. No two boxes overlap, and neither do two clusters."""
    if not len(clusters):
        return np.zeros((0, 2))
    sketch, islands = _sketch(edges, clusters), np.unique(clusters, return_inverse=True)[1]
    places, (centres, radii) = np.empty_like(sketch), (np.empty((islands.max() + 1, 2)), np.empty(islands.max() + 1))
    for island in range(len(radii)):
        own = islands == island
        centres[island] = sketch[own].mean(axis=0)
        places[own] = _fill_island(sketch[own] - centres[island], boxes[own])
        radii[island] = np.hypot(*((np.abs(places[own]) + boxes[own] / 2) / _SHAPE).T).max()
    return places + _pack(centres, radii + _CHANNEL / 2)[islands] * _SHAPE


def _sketch(edges: sparse.csr_array, clusters: np.ndarray) -> np.ndarray:
    """Stress majorization: distances in the plane follow those in the graph, where a cluster's words are close."""
    size = len(clusters)
    if size < 3:
        return np.arange(size)[:, None] * np.array([1.0, 0.0])
    together, linked = clusters[:, None] == clusters, (edges + edges.T).toarray() > 0
    distances = shortest_path(np.where(together, np.where(linked, 1, 3.5), np.where(linked, 5, 0)))
    distances = np.minimum(distances, distances.max(initial=4, where=np.isfinite(distances)) + 1)
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    squared = distances**2
    _, directions = np.linalg.eigh(squared.mean(axis=0) + squared.mean(axis=1)[:, None] - squared - squared.mean())
    # Classical scaling gives the start. The noise parts words that it puts in one place.
    places = directions[:, -2:] + np.random.default_rng(0).normal(0, 0.01, (size, 2))
    for _ in range(150):
        pulls = weights * distances / (np.linalg.norm(places[:, None] - places, axis=2) + np.eye(size))
        places = solver @ (pulls.sum(axis=1)[:, None] * places - pulls @ places)
    return places @ np.linalg.svd(places, full_matrices=False)[2].T  # the longer side lies across


def _fill_island(sketch: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Spread one cluster evenly over an ellipse around the origin, each word in the direction that it has."""
    if len(sketch) == 1:
        return np.zeros((1, 2))
    axes = _SHAPE * np.sqrt(_AIR * boxes.prod(axis=1).sum() / np.pi)
    sketch = sketch / np.maximum(sketch.std(axis=0), 1e-6)
    angles, ranks = np.arctan2(sketch[:, 1], sketch[:, 0]), np.argsort(np.argsort(np.hypot(*sketch.T)))
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    places = directions * np.sqrt((ranks[:, None] + 0.5) / len(ranks)) * axes
    apart = (boxes[:, None] + boxes) * 0.6
    for _ in range(80):  # boxes that overlap push each other away, and the shore pushes back
        offsets = (places[:, None] - places) / apart
        overlaps = np.maximum(1 - np.abs(offsets).max(axis=2, keepdims=True), 0)
        places += 0.3 * (overlaps * offsets * apart).sum(axis=1)
        places /= np.maximum(np.hypot(*((np.abs(places) + boxes / 4) / axes).T), 1)[:, None] ** 0.5
    reach = 2 * axes[0]
    room = 2 * (np.abs(places) + boxes).max(axis=0) + 2 * reach
    places = place_boxes(places + room / 2, boxes, room, reach)
    return places - ((places + boxes / 2).max(axis=0) + (places - boxes / 2).min(axis=0)) / 2


def _pack(centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Draw circles together until they touch."""
    if len(radii) == 1:
        return np.zeros((1, 2))
    centres = centres - centres.mean(axis=0) + np.random.default_rng(0).normal(0, 1e-3, centres.shape)
    centres *= np.sqrt(np.square(radii).sum()) / centres.std()
    touching, itself = radii[:, None] + radii, np.eye(len(radii), dtype=bool)
    for pull in np.linspace(0.04, 0, 400):
        offsets = centres[:, None] - centres
        nearness = np.where(itself, 0, touching / (np.linalg.norm(offsets, axis=2) + itself))
        centres += 0.4 * (np.maximum(nearness - 1, 0)[:, :, None] * offsets).sum(axis=1) - pull * centres * [0.8, 1]
    return centres * nearness.max()

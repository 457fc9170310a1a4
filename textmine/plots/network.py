"""The network coloured by cluster, and one word's neighbourhood."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection, PolyCollection
from matplotlib.patches import Circle, FancyBboxPatch
from scipy import sparse
from scipy.spatial import ConvexHull

from textmine.cooccurrence.rows import keep_cells, rows_of_cells
from textmine.network.graph import make_graph
from textmine.network.measures import Measures
from textmine.plots.canvas import (
    PALETTE,
    Picture,
    colours_of,
    extents,
    label_of,
    new_picture,
    place_boxes,
    write,
)
from textmine.plots.clusters import METHOD_NAMES, Legend, representatives
from textmine.plots.layout import lay_out

_PADDING, _GAP = np.array([8.0, 3.0]), np.array([7.0, 7.0])
_SMALLEST_ROOM = np.array([600.0, 440.0])
_BETWEEN_CLUSTERS = (0.5, 0.54, 0.6, 0.45)
_SHORE, _BADGE = 9.0, 7.6
_FEW_EDGES = 80


def draw_network(measures: Measures, labels: int, title: str | None) -> Picture:
    words = representatives(measures, labels)
    clusters = measures.labels[words]
    edges = _edges_to_draw(measures, words)
    texts, sizes, boxes = word_boxes([measures.pairs.words[row] for row in words], measures.pairs.frequencies[words])
    places = lay_out(edges, clusters, boxes + _GAP)
    low, high = (places - boxes / 2).min(axis=0, initial=0), (places + boxes / 2).max(axis=0, initial=0)
    room = np.maximum(high - low + 2 * _SHORE, [_SMALLEST_ROOM[0], 120])
    places += (room - high - low) / 2
    subtitle = (
        f"{len(words):,} of {measures.size:,} words and their strongest links. "
        f"Colour and number: {METHOD_NAMES[measures.options.main_method]} cluster. Size: frequency."
    )
    picture, axes = new_picture(room[0], room[1], title or "Word network", subtitle)
    for cluster in np.unique(clusters):
        _draw_island(axes, places[clusters == cluster], boxes[clusters == cluster], cluster)
    draw_edges(axes, edges, places, boxes, clusters, measures.directed)
    draw_words(axes, texts, sizes, places, boxes, clusters)
    return picture


def _edges_to_draw(measures: Measures, words: np.ndarray) -> sparse.csr_array:
    """Each word's strongest edges. They may all lead elsewhere, so it also gets its best link within its island."""
    clusters, pairs = measures.labels[words], measures.pairs.association("cosine")[words][:, words]
    inside = keep_cells(pairs, clusters[rows_of_cells(pairs)] == clusters[pairs.indices])
    edges = measures.cosines[words][:, words]
    if edges.nnz > _FEW_EDGES:
        edges = make_graph(edges, links=2)
        # Edges between islands cross other words, so only the strongest are drawn.
        across = clusters[rows_of_cells(edges)] != clusters[edges.indices]
        strongest = np.sort(edges.data[across])[-(len(words) // (3 if measures.directed else 2) + 1) :]
        edges = keep_cells(edges, ~across | (edges.data >= strongest.min(initial=np.inf)))
    return edges.maximum(make_graph(inside, links=1))


def _draw_island(axes: Axes, places: np.ndarray, boxes: np.ndarray, cluster: int) -> None:
    """A rounded outline around some boxes, with the cluster's number on its upper left."""
    corners = (places[:, None] + boxes[:, None] / 2 * [(1, 1), (1, -1), (-1, 1), (-1, -1)]).reshape(-1, 2)
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    points = (corners[:, None] + _SHORE * np.column_stack([np.cos(turn), np.sin(turn)])).reshape(-1, 2)
    shore, colour = points[ConvexHull(points).vertices], np.array([cluster])
    axes.add_collection(PolyCollection([shore], facecolors=colours_of(colour, 0.1), linewidths=0, zorder=0))
    corner = shore[(shore[:, 1] - shore[:, 0]).argmax()]
    axes.add_patch(Circle(corner, _BADGE, facecolor="white", edgecolor=colours_of(colour)[0], linewidth=1.1, zorder=4))
    write(axes, corner, str(cluster + 1), 9, weight="bold")


def draw_neighbourhood(measures: Measures, labels: int, title: str | None, word: str) -> Picture:
    pairs = measures.pairs.including([word])
    centre, cosines = pairs.row_of(word), pairs.association("cosine")
    strengths = np.maximum(cosines[[centre]].toarray().ravel(), cosines[:, [centre]].toarray().ravel())
    strengths[centre] = 0
    around = np.argsort(-strengths, kind="stable")[: min(labels, np.count_nonzero(strengths))]
    words = np.append(centre, around)
    rows = pd.Index(measures.pairs.words).get_indexer([pairs.words[row] for row in words])
    clusters = np.append(measures.labels, len(PALETTE))[rows]  # a word that is too rare for the network is grey
    weights = np.append(2 * strengths.max() or 1, strengths[around])
    texts, sizes, boxes = word_boxes([pairs.words[row] for row in words], weights)
    room = _SMALLEST_ROOM * max(1, np.sqrt(8 * (boxes + _GAP).prod(axis=1).sum() / _SMALLEST_ROOM.prod()))

    # Words of one cluster are neighbours on the circle, and a stronger link is shorter.
    angles, ranks = np.empty(len(around)), np.arange(len(around))
    angles[np.lexsort((ranks, clusters[1:]))] = np.linspace(0, 2 * np.pi, len(around), endpoint=False) + 0.6
    radii = np.linspace(0.3, 1, len(around)) ** 0.5
    circle = np.vstack([[0, 0], radii[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])])
    legend = Legend(measures, rows[rows >= 0])
    subtitle = (
        f"Its {len(around)} strongest associations by cosine: the nearer and larger, the stronger. Colour: cluster."
    )
    picture, axes = new_picture(room[0] + legend.width, room[1], title or f"Neighbourhood of “{texts[0]}”", subtitle)
    places = place_boxes(room / 2 + circle * (room / 2 - [30, 10]), boxes + _GAP, room, reach=room.max() / 2)
    among = cosines[words][:, words].toarray()
    among[1:, 1:] = among[0, 0] = 0
    spokes = sparse.csr_array(among)
    draw_edges(axes, spokes, places, boxes, clusters, measures.directed, colour_by=np.maximum)
    draw_words(axes, texts, sizes, places, boxes, clusters)
    legend.draw(axes, room[0], room[1])
    return picture


def word_boxes(words: list[str], weights: np.ndarray, largest: float = 18) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each word's text, its font size by the logarithm of its weight, and the box around it."""
    texts, logs = list(map(label_of, words)), np.log(weights)
    span = np.ptp(logs) if len(logs) else 0
    sizes = 10 + (largest - 10) * ((logs - logs.min()) / span) ** 1.5 if span else np.full(len(logs), 13.0)
    return texts, sizes, extents(texts, sizes) + _PADDING


def draw_edges(
    axes: Axes,
    edges: sparse.csr_array,
    places: np.ndarray,
    boxes: np.ndarray,
    clusters: np.ndarray,
    directed: bool,
    colour_by: np.ufunc | None = None,
) -> None:
    """An edge inside a cluster has its colour. `colour_by` instead picks the end that colours every edge."""
    sources, targets = rows_of_cells(edges), edges.indices
    drawn = ((sources < targets) | directed) & ~np.isnan(places[sources, 0] + places[targets, 0])
    sources, targets, strengths = sources[drawn], targets[drawn], edges.data[drawn]
    colours = colours_of(clusters[colour_by(sources, targets) if colour_by else sources])
    colours[:, 3] = 0.7
    if colour_by is None:
        colours[clusters[sources] != clusters[targets]] = _BETWEEN_CLUSTERS
    widths = 0.6 + 2.6 * strengths / strengths.max(initial=0)
    lines = list(np.stack([places[sources], places[targets]], axis=1))
    axes.add_collection(LineCollection(lines, colors=colours, linewidths=widths, zorder=1))
    if directed:
        back = places[sources] - places[targets]
        back /= np.hypot(*back.T)[:, None]
        to_border = (np.abs(back) / (boxes[targets] / 2)).max(axis=1)
        tips = places[targets] + back / to_border[:, None]
        wings = back[:, ::-1] * [3.2, -3.2]
        heads = list(np.stack([tips, tips + 8 * back + wings, tips + 8 * back - wings], axis=1))
        axes.add_collection(PolyCollection(heads, facecolors=colours[:, :3], linewidths=0, zorder=2))


def draw_words(
    axes: Axes, texts: list[str], sizes: np.ndarray, places: np.ndarray, boxes: np.ndarray, clusters: np.ndarray
) -> None:
    shown = np.flatnonzero(~np.isnan(places[:, 0]))
    frames = [
        FancyBboxPatch(place - box / 2, box[0], box[1], boxstyle="round,pad=0,rounding_size=5")
        for place, box in zip(places[shown], boxes[shown], strict=True)
    ]
    fills, borders = colours_of(clusters[shown], 0.28), colours_of(clusters[shown])
    axes.add_collection(PatchCollection(frames, facecolors=fills, edgecolors=borders, linewidths=1.1, zorder=3))
    for word in shown:
        write(axes, places[word], texts[word], sizes[word])

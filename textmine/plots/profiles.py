"""Pictures of the words' profiles: the SVD map and Ward's dendrogram."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from textmine.network.measures import Measures, count_of
from textmine.plots.canvas import (
    FAINT,
    Picture,
    colours_of,
    extents,
    label_of,
    new_picture,
    place_boxes,
    write,
)
from textmine.plots.clusters import METHOD_NAMES, Legend, listed

_MAP_ROOM = np.array([820.0, 620.0])
_PATCH = np.array([70.0, 45.0])
_MOST_POINTS = 1_500
_DOT, _SIZE, _LINE = 7.0, 10.0, 16.0
_TREE_WIDTH = 340.0


def draw_map(measures: Measures, labels: int, title: str | None) -> Picture:
    coordinates, room = measures.profiles.coordinates[:, :2], _MAP_ROOM * max(1, labels / 110) ** 0.5
    dots = np.argsort(-measures.pairs.frequencies, kind="stable")[:_MOST_POINTS]
    low, high = coordinates[dots].min(axis=0, initial=0), coordinates[dots].max(axis=0, initial=0)
    scale = (room - [90, 50]) / np.where(high > low, high - low, 1)
    origin = room / 2 - (high + low) / 2 * scale
    points = origin + coordinates * scale
    # The commonest words are named, and then the commonest of each patch of the map, so that no region is blank.
    leads = np.arange(len(dots)) < labels // 3
    leads[np.unique(points[dots] // _PATCH, axis=0, return_index=True)[1]] = True
    words = dots[np.argsort(~leads, kind="stable")[:labels]]

    legend = Legend(measures, dots)
    method = METHOD_NAMES[measures.options.main_method]
    share = f"{len(dots):,} of {measures.size:,}" if len(dots) < measures.size else f"{len(dots):,}"
    subtitle = f"{share} words; close ones have similar contexts. Colour: {method} cluster."
    picture, axes = new_picture(room[0] + legend.width, room[1], title or "SVD map", subtitle)
    cross = [[(0, origin[1]), (room[0], origin[1])], [(origin[0], 0), (origin[0], room[1])]]
    axes.add_collection(LineCollection(cross, colors="#d5d9de", linewidths=0.8, zorder=0))
    shares = np.square(coordinates).sum(axis=0) / (measures.profiles.variation or 1)
    captions = [f"Dimension {number}: {share:.1%} of the variance" for number, share in enumerate(shares, 1)]
    write(axes, (room[0] / 2, -8), captions[0], 9, color=FAINT)
    write(axes, (-8, room[1] / 2), captions[1], 9, color=FAINT, rotation=90, va="center")
    axes.scatter(
        points[dots, 0], points[dots, 1], s=14, c=colours_of(measures.labels[dots], 0.42), linewidths=0, zorder=1
    )

    texts = [label_of(measures.pairs.words[word]) for word in words]
    boxes = extents(texts, _SIZE) + np.array([5, 1])
    taken = np.column_stack([points[words], np.full((len(words), 2), _DOT)])
    places = place_boxes(points[words] + [0, 10], boxes, room, reach=36, taken=taken)
    shown = np.flatnonzero(~np.isnan(places[:, 0]))
    own, colours = points[words[shown]], colours_of(measures.labels[words[shown]])
    ends = np.clip(own, places[shown] - boxes[shown] / 2 + 2, places[shown] + boxes[shown] / 2 - 2)
    axes.add_collection(LineCollection(list(np.stack([own, ends], axis=1)), colors=FAINT, linewidths=0.6, zorder=2))
    axes.scatter(own[:, 0], own[:, 1], s=_DOT**2, c=colours, edgecolors="white", linewidths=0.6, zorder=3)
    for word in shown:
        write(axes, places[word], texts[word], _SIZE, bbox={"fc": "white", "ec": "none", "alpha": 0.7, "pad": 0.5})
    legend.draw(axes, room[0], room[1])
    return picture


def draw_dendrogram(measures: Measures, labels: int, title: str | None) -> Picture:
    """The top of the tree. A branch that is not followed to its words is named by the commonest of them."""
    tree, size = measures.tree, len(measures.tree.leaves)
    tops = tree.tops(size if size <= 1.5 * labels else labels)
    branches = _in_drawing_order(tree.linkage, size, set(tops.tolist()))
    members = [tree.leaves[tops == branch] for branch in branches]
    lines = [
        listed(measures, words, -measures.pairs.frequencies, 7) + (f", … ({len(words):,})" if len(words) > 7 else "")
        for words in members
    ]
    height = _LINE * len(branches) + 34
    width = max(_TREE_WIDTH + 32 + extents(lines, _SIZE)[:, 0].max(initial=0), 640)
    subtitle = (
        f"Ward's hierarchy of {size:,} words, in {len(branches)} branches. "
        f"Colour and number: cluster, at the cut into {count_of(measures.ward)}."
    )
    picture, axes = new_picture(width, height, title or "Dendrogram", subtitle)

    highest = tree.linkage[:, 2].max(initial=0) or 1
    # By node: where it is drawn, and its cluster, or -1 if it spans several.
    places = {branch: (_TREE_WIDTH, height - _LINE * (row + 0.5)) for row, branch in enumerate(branches)}
    clusters = {branch: _shared(measures.ward[words]) for branch, words in zip(branches, members, strict=True)}
    for branch, line in zip(branches, lines, strict=True):
        write(axes, (_TREE_WIDTH + 28, places[branch][1]), line, _SIZE, ha="left")
        if clusters[branch] >= 0:
            write(axes, (_TREE_WIDTH + 13, places[branch][1]), str(clusters[branch] + 1), 9, color=FAINT)
    strokes, owners = [], []
    for merge in range(size - len(branches), size - 1):
        children = tree.linkage[merge, :2].astype(int).tolist()
        across = _TREE_WIDTH * (1 - tree.linkage[merge, 2] / highest)
        middle = (places[children[0]][1] + places[children[1]][1]) / 2
        places[size + merge] = across, middle
        clusters[size + merge] = _shared(np.array([clusters[child] for child in children]))
        strokes += [[places[child], (across, places[child][1]), (across, middle)] for child in children]
        owners += [clusters[child] for child in children]
    colours = [FAINT if owner < 0 else colours_of(np.array([owner]))[0] for owner in owners]
    axes.add_collection(LineCollection(strokes, colors=colours, linewidths=1.6))

    ticks = [tick for tick in MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, highest) if 0 <= tick <= highest]
    for tick in ticks:
        across = _TREE_WIDTH * (1 - tick / highest)
        axes.plot([across, across], [26, height], color="#e6e9ec", linewidth=0.7, zorder=0)
        write(axes, (across, 17), f"{tick:g}", 9, color=FAINT)
    write(axes, (_TREE_WIDTH / 2, 2), "Ward distance", 9, color=FAINT)
    return picture


def _shared(clusters: np.ndarray) -> int:
    return int(clusters[0]) if (clusters == clusters[0]).all() else -1


def _in_drawing_order(linkage: np.ndarray, size: int, branches: set[int]) -> list[int]:
    ordered, pending = [], [2 * size - 2] if size else []
    while pending:
        node = pending.pop()
        if node in branches:
            ordered.append(node)
        else:
            pending += linkage[node - size, :2].astype(int).tolist()
    return ordered

"""The graph of some rules."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from textmine.network.clusters import by_size
from textmine.network.louvain import communities
from textmine.network.rule_graph import JOINT, rule_graph, save_graphml
from textmine.plots.canvas import PALETTE, Picture, checked_count, new_picture
from textmine.plots.layout import lay_out
from textmine.plots.network import draw_edges, draw_words, word_boxes

_ROOM_FOR_ARROWS = np.array([26.0, 22.0])


def plot_rules(rules: pd.DataFrame, *, top: int = 60, title: str | None = None) -> Picture:
    """The first rules of a table as arrows between their sides. Rules that share words lie together."""
    edges = rule_graph(rules.head(checked_count("top", top)) if isinstance(rules, pd.DataFrame) else rules)
    ends, nodes = pd.factorize(edges[["source", "target"]].to_numpy().ravel())
    sources, targets, size = ends[0::2], ends[1::2], len(nodes)
    strengths = edges["confidence"].to_numpy() if "confidence" in edges else np.ones(len(edges))
    arrows = sparse.csr_array((strengths, (sources, targets)), shape=(size, size))
    words = [set(node.split(JOINT)) for node in nodes]
    sharing = np.array([[a is not b and not a.isdisjoint(b) for b in words] for a in words]).reshape(size, size)
    links = sparse.csr_array(arrows + arrows.T + 0.2 * sharing)
    groups = by_size(communities(links, 1.0, 0))

    counts = np.ones(size)
    np.maximum.at(counts, ends, np.repeat(edges.get("count", np.ones(len(edges))), 2))
    texts, sizes, boxes = word_boxes(list(nodes), counts, largest=14)
    places = lay_out(sparse.csr_array(arrows), groups, boxes + _ROOM_FOR_ARROWS)
    low, high = (places - boxes / 2).min(axis=0, initial=0), (places + boxes / 2).max(axis=0, initial=0)
    room = np.maximum(high - low, [600, 120])
    places += (room - high - low) / 2
    subtitle = (
        f"The first {len(edges):,} of {len(rules):,} rules. Width of an arrow: confidence. Size of a word: count."
    )
    picture, axes = new_picture(room[0], room[1], title or "Rules", subtitle)
    draw_edges(axes, arrows, places, boxes, groups % len(PALETTE), directed=True)
    draw_words(axes, texts, sizes, places, boxes, groups % len(PALETTE))
    return picture


def pictures_of(rules: pd.DataFrame) -> dict[str, str]:
    return {"Graph of the first rules": plot_rules(rules).render("svg").decode()} if len(rules) else {}


def save_rules(rules: pd.DataFrame, output: Path) -> None:
    """Write GraphML with every rule, or a picture of the first ones."""
    if output.suffix.lower() == ".graphml":
        save_graphml(rules, output)
    else:
        plot_rules(rules).save(output)

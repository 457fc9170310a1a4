"""Association rules as a graph."""

from pathlib import Path

import pandas as pd

from textmine.errors import InputError
from textmine.network.graphml import write_graphml
from textmine.runtime.files import atomic_file

JOINT = " + "


def rule_graph(rules: pd.DataFrame) -> pd.DataFrame:
    """An edge for each rule: source, target, and the rule's measures. A side of several words is one node.

    >>> from textmine import mine_rules
    >>> rule_graph(mine_rules([["a", "b"], ["a", "b"], ["b"]], min_count=2, min_confidence=1)).iloc[0, :3].tolist()
    ['a', 'b', np.int64(2)]
    """
    sides = {"source": "antecedent", "target": "consequent"}
    if not isinstance(rules, pd.DataFrame) or not set(sides.values()) <= set(rules.columns):
        raise InputError("A graph of rules needs the table that mine_rules returns, with antecedent and consequent.")
    ends = pd.DataFrame({end: list(map(_node, rules[side].tolist())) for end, side in sides.items()}, dtype="str")
    return ends.join(rules.drop(columns=list(sides.values())).select_dtypes("number").reset_index(drop=True))


def _node(side: object) -> str:
    return JOINT.join(map(str, side)) if pd.api.types.is_list_like(side) else str(side)  # type: ignore[call-overload]


def save_graphml(rules: pd.DataFrame, path: Path) -> None:
    edges = rule_graph(rules)
    with atomic_file(path) as draft:
        write_graphml(
            pd.DataFrame({"word": pd.unique(edges[["source", "target"]].to_numpy().ravel())}), edges, True, draft
        )

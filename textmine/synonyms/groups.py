"""Synonym groups in which every member is close to every other, so that no chain joins unrelated words."""

from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

JOINING_SCORE = 0.5  # one pair between two groups must reach this
LINKING_SCORE = 0.25  # and every pair between them this
SPELLING_SCORE = 0.9  # variants this sure count as one member


def synonym_groups(judged: pd.DataFrame, n_candidates: int) -> np.ndarray:
    """A group's number for each candidate, by complete linkage. The spellings of a word count as one member."""
    x, y, score = (judged[name].to_numpy() for name in ("x", "y", "score"))
    spelled = (judged["relation"] == "variant").to_numpy() & (score >= SPELLING_SCORE)
    graph = sparse.coo_array((score[spelled], (x[spelled], y[spelled])), (n_candidates, n_candidates))
    n_members, member_of = connected_components(graph, directed=False)

    fit = judged["relation"].isin(["synonym", "abbreviation", "variant", "related"]).to_numpy()
    close = np.flatnonzero(fit & (score >= LINKING_SCORE))
    close = close[np.argsort(-score[close], kind="stable")]
    pairs = list(zip(member_of[x[close]].tolist(), member_of[y[close]].tolist(), strict=True))
    linked = {*pairs, *((y, x) for x, y in pairs)}
    group_of = np.arange(n_members)
    members: dict[int, list[int]] = {}
    for first, second in pairs[: np.count_nonzero(score[close] >= JOINING_SCORE)]:
        one, other = members.get(first, [first]), members.get(second, [second])
        if group_of[first] != group_of[second] and linked.issuperset(product(one, other)):
            members |= dict.fromkeys(one + other, one + other)
            group_of[other] = group_of[first]
    return group_of[member_of]

"""Gradient-boosted trees. LightGBM fits them; a kernel evaluates them, so that only fitting needs that package."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textmine.runtime.executors import map_threads
from textmine.runtime.jit import kernel

LEVELS = 6
_PAIRS_PER_CALL, _PAIRS_PER_BLOCK = 16_384, 64
_SETTINGS = {"objective": "cross_entropy", "max_depth": LEVELS, "max_bin": 63, "deterministic": True, "verbose": -1}


@dataclass(frozen=True)
class Forest:
    """Complete trees, a row for each. Node n leads to node 2n, or to 2n + 1 if its feature is over its threshold."""

    names: np.ndarray  # of the features
    features: np.ndarray  # by node, from 1
    thresholds: np.ndarray
    leaves: np.ndarray  # log-odds

    @classmethod
    def fit(
        cls,
        names: Sequence[str],
        values: np.ndarray,
        targets: np.ndarray,
        weights: np.ndarray,
        settings: Mapping[str, float],
    ) -> "Forest":
        """`values` has a row for each pair. The targets lie between 0 and 1, and the settings are LightGBM's."""
        import lightgbm

        booster = lightgbm.train({**_SETTINGS, **settings}, lightgbm.Dataset(values, targets, weight=weights))
        trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
        shape = len(trees), 1 << LEVELS
        features, thresholds, leaves = (
            np.zeros(shape, np.int32),
            np.full(shape, np.inf, np.float32),
            np.zeros(shape, np.float32),
        )
        pending = [(row, 1, tree) for row, tree in enumerate(trees)]
        while pending:
            row, place, node = pending.pop()
            if "leaf_value" in node:  # below an early leaf, every threshold sends a pair to the left
                leaves[row, (place << LEVELS + 1 - place.bit_length()) - shape[1]] = node["leaf_value"]
            else:
                features[row, place], thresholds[row, place] = node["split_feature"], node["threshold"]
                pending += [(row, 2 * place, node["left_child"]), (row, 2 * place + 1, node["right_child"])]
        used, renumbered = np.unique(features, return_inverse=True)
        return cls(np.array(names)[used], renumbered.reshape(shape).astype(np.uint8), thresholds, leaves)

    def predict(self, features: Mapping[str, np.ndarray], workers: int | None = 1) -> np.ndarray:
        """The log-odds for each pair."""
        columns = [features[name] for name in self.names]

        def predict_from(first: int) -> np.ndarray:
            values = np.array([column[first : first + _PAIRS_PER_CALL] for column in columns], np.float32)
            return np.asarray(_sum_leaves(values, self.features, self.thresholds, self.leaves))

        pieces = map_threads(predict_from, range(0, len(columns[0]), _PAIRS_PER_CALL), workers)
        return np.concatenate([np.zeros(0, np.float32), *pieces])

    def most_used(self, number: int) -> list[str]:
        uses = np.bincount(self.features[np.isfinite(self.thresholds)], minlength=len(self.names))
        return list(self.names[np.argsort(-uses, kind="stable")[:number]].tolist())


@kernel
def _sum_leaves(values: np.ndarray, features: np.ndarray, thresholds: np.ndarray, leaves: np.ndarray) -> np.ndarray:
    """`values` has a row for each feature. Many pairs go down a tree together, so no step waits for another."""
    size = values.shape[1]
    sums, nodes = np.zeros(size + _PAIRS_PER_BLOCK, np.float32), np.zeros(_PAIRS_PER_BLOCK, np.uint32)
    block = np.zeros(len(values) * _PAIRS_PER_BLOCK, np.float32)
    for first in range(0, size, _PAIRS_PER_BLOCK):
        for feature in range(len(values)):
            for pair in range(min(_PAIRS_PER_BLOCK, size - first)):
                block[feature * _PAIRS_PER_BLOCK + pair] = values[feature, first + pair]
        for tree in range(len(leaves)):
            root = features[tree, 1] * _PAIRS_PER_BLOCK
            for pair in range(_PAIRS_PER_BLOCK):
                nodes[pair] = 2 + (block[np.uint64(root + pair)] > thresholds[tree, 1])
            for _ in range(LEVELS - 1):
                for pair in range(_PAIRS_PER_BLOCK):
                    node = nodes[pair]
                    value = block[np.uint64(features[tree, node] * _PAIRS_PER_BLOCK + pair)]
                    nodes[pair] = 2 * node + (value > thresholds[tree, node])
            for pair in range(_PAIRS_PER_BLOCK):
                sums[np.uint64(first + pair)] += leaves[tree, np.uint64(nodes[pair] - (1 << LEVELS))]
    return sums[:size]

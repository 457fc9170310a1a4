"""The model: a small network from a pair's features to its chance of being synonyms, and of other relations."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

OTHER_RELATIONS = ("related", "sibling", "opposite", "broader", "narrower")
SHIPPED = Path(__file__).with_name("ranker.json")
_PAIRS_PER_PIECE = 16_384
_MEMBERS, _UNITS, _EPOCHS, _BATCH, _RATE, _DECAY = 3, 24, 8, 512, 0.01, 0.1
_NOISE = 0.25  # added to each standardised feature, so that no pair can be learnt by heart


@dataclass(frozen=True)
class Ranker:
    """One hidden layer. Each feature is first mapped from the range that it had in fitting to [-1, 1]."""

    names: list[str]
    ranges: np.ndarray  # a row for each feature: lowest and highest
    hidden: np.ndarray  # a row for each feature, then the biases
    output: np.ndarray  # a row for each hidden unit, then the biases; a column for synonym, then OTHER_RELATIONS

    @classmethod
    def fit(cls, features: Mapping[str, np.ndarray], targets: np.ndarray, weights: np.ndarray) -> "Ranker":
        """`targets` and `weights` have a row for each pair, and a column for each output."""
        ranges = np.float32([np.quantile(np.float32(one[::5]), [0.0002, 0.9998]).round(2) for one in features.values()])
        ranges[ranges[:, 0] == ranges[:, 1], 1] += 1
        unfitted = cls(list(features), ranges, np.zeros(0), np.zeros(0))
        inputs = unfitted._inputs(features, slice(None))
        mean, spread = inputs[::5].mean(axis=0), inputs[::5].std(axis=0).clip(0.15)
        # Small networks overfit in different ways. The mean of their logits is one wider network.
        members = [_descend((inputs - mean) / spread, targets, weights, seed) for seed in range(_MEMBERS)]
        hidden = np.hstack([hidden for hidden, _ in members])
        output = np.vstack([*(output[:-1] for _, output in members), sum(output[-1] for _, output in members)])
        hidden[:-1] /= spread[:, None]
        hidden[-1] -= mean @ hidden[:-1]
        return replace(unfitted, hidden=hidden, output=output / _MEMBERS)

    def predict(self, features: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The chance that each pair is one of synonyms; and if it is not, the chance of each other relation."""
        logits = np.zeros((len(features[self.names[0]]), self.output.shape[1]), np.float32)
        for first in range(0, len(logits), _PAIRS_PER_PIECE):
            piece = slice(first, first + _PAIRS_PER_PIECE)
            units = np.maximum(self._inputs(features, piece) @ self.hidden[:-1] + self.hidden[-1], 0)
            logits[piece] = units @ self.output[:-1] + self.output[-1]
        return expit(logits[:, 0]), softmax(logits[:, 1:], axis=1)

    def save(self, groups: Iterable[str], path: Path = SHIPPED) -> None:
        """The file holds a ranker for each combination of groups of features."""
        stored = json.loads(path.read_bytes())
        rows, outputs = np.hstack([self.ranges, self.hidden[:-1]]).round(3).tolist(), self.output.T.round(3).tolist()
        stored["networks"]["+".join(groups)] = {
            "features": dict(zip(self.names, rows, strict=True)),
            "bias": self.hidden[-1].round(3).tolist(),
            "outputs": dict(zip(("synonym", *OTHER_RELATIONS), outputs, strict=True)),
        }
        path.write_text(json.dumps(stored), "utf-8")

    @classmethod
    def load(cls, groups: Iterable[str], path: Path = SHIPPED) -> "Ranker":
        stored = json.loads(path.read_bytes())["networks"]["+".join(groups)]
        rows = np.array(list(stored["features"].values()), np.float32)
        output = np.array([stored["outputs"][name] for name in ("synonym", *OTHER_RELATIONS)], np.float32).T
        return cls(list(stored["features"]), rows[:, :2], np.vstack([rows[:, 2:], np.float32(stored["bias"])]), output)

    def _inputs(self, features: Mapping[str, np.ndarray], rows: slice) -> np.ndarray:
        values = np.array([features[name][rows] for name in self.names], np.float32).T
        low, high = self.ranges.T
        return np.clip((values - low) * (2 / (high - low)) - 1, -1, 1)


def _descend(inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray, seed: int) -> list[np.ndarray]:
    """AdamW on two losses that share the hidden layer: synonym or not, and which other relation."""
    rng, steps = np.random.default_rng([0, seed]), _EPOCHS * len(inputs) // _BATCH
    shapes = (inputs.shape[1] + 1, _UNITS), (_UNITS + 1, targets.shape[1])
    hidden, output = layers = [rng.normal(0, 0.5 / rows**0.5, (rows, size)) for rows, size in shapes]
    moments = [np.zeros((2, *shape)) for shape in shapes]
    for step in range(1, steps + 1):
        rows = rng.integers(len(inputs), size=_BATCH)
        batch = inputs[rows] + _NOISE * rng.standard_normal((_BATCH, inputs.shape[1]))
        units = np.maximum(batch @ hidden[:-1] + hidden[-1], 0)
        logits = units @ output[:-1] + output[-1]
        errors = (np.column_stack([expit(logits[:, 0]), softmax(logits[:, 1:], axis=1)]) - targets[rows]) * weights[
            rows
        ]
        rate, flows = _RATE * min(step / 100, 1 - step / steps), (errors @ output[:-1].T * (units > 0), errors)
        for layer, (first, second), below, above in zip(layers, moments, (batch, units), flows, strict=True):
            gradient = np.vstack([below.T @ above, above.sum(axis=0)]) / _BATCH
            first += 0.1 * (gradient - first)
            second += max(0.002, 1 / step) * (gradient**2 - second)
            layer -= rate * first / (np.sqrt(second) + 1e-6)
            layer[:-1] *= 1 - rate * _DECAY
    return layers

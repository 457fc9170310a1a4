"""Learning from decisions: a ridge logistic regression that corrects the shipped order of a list.

The shipped worth is the model's offset, so without decisions nothing changes, and a few change little.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, logit

ACCEPTED, REJECTED = 1, -1
_CERTAINTY = 1e-4  # a prior this near to 0 or 1 could never be overturned
_READ_ROWS = 2000  # features are scaled on the best rows, among which a reviewer chooses
_WAVES, _WAVE_NUMBER = 512, 1.5
_FIRST_DECISIONS = 10  # with so many, features and subjects get half of their weight: a few rows show no taste yet
_OUTLIER = 3  # in standard deviations


@dataclass(frozen=True)
class Spread:
    """How far each kind of weight may stray from 0: the standard deviation of its prior, in log-odds."""

    intercept: float = 2.0
    features: float = 3.0  # of all features together
    vectors: float = 1.8
    names: float = 1.5
    swaps: float = 2.0
    linked: float = 1.5  # not fitted: what a pair gains when accepted pairs join its two names already


@dataclass(frozen=True)
class Evidence:
    """What is known of each row of a list before anyone has reviewed it."""

    prior: np.ndarray  # the shipped worth, from 0 to 1
    features: np.ndarray  # a column for each, on any scale; NaN where unknown
    sides: np.ndarray  # the numbers of the row's two names; -1 where it has only one
    vectors: np.ndarray | None = None  # by name: the encoder's unit vector, or zeros
    swaps: np.ndarray | None = None  # one number for all pairs that differ in the same parts; -1 for none
    is_same: np.ndarray | None = None  # the rows that claim one meaning for their names. Default: every pair
    is_minor: np.ndarray | None = None  # rows that are no news even if right, which decisions may only lower
    spread: Spread = Spread()

    @cached_property
    def _leading(self) -> np.ndarray:
        return np.argsort(-self.prior, kind="stable")[:_READ_ROWS]

    @cached_property
    def _offset(self) -> np.ndarray:
        return logit(np.clip(np.nan_to_num(self.prior), _CERTAINTY, 1 - _CERTAINTY))

    @cached_property
    def _dense(self) -> np.ndarray:
        """The intercept and the features, scaled so that every weight has a standard normal prior."""
        table = np.ones((len(self.prior), 1 + self.features.shape[1]), np.float32)
        values = table[:, 1:]
        values[:] = self.features
        leading = np.ma.masked_invalid(values[self._leading])
        deviation = leading.std(axis=0).filled(0)
        values -= leading.mean(axis=0).filled(0)
        values /= np.where(deviation > 0, deviation, np.inf)
        np.clip(np.nan_to_num(values, copy=False), -_OUTLIER, _OUTLIER, out=values)
        values *= self.spread.features / np.sqrt(np.count_nonzero(deviation) or 1)
        table[:, 0] = self.spread.intercept
        return table

    @cached_property
    def _names(self) -> sparse.csr_array:
        return _indicators(self.sides, None if self.vectors is None else len(self.vectors))

    @cached_property
    def _identities(self) -> sparse.csr_array:
        """A column for each name and each swap: a decision says most about the rows that share those."""
        swaps = np.full(len(self.prior), -1) if self.swaps is None else self.swaps
        blocks = [self.spread.names * self._names, self.spread.swaps * _indicators(swaps[:, None])]
        return sparse.hstack(blocks, format="csr")

    @cached_property
    def _topics(self) -> np.ndarray:
        """By name: its vector and waves of it, less what the names of the best rows have in common.

        The waves are random Fourier features (Rahimi and Recht, 2007). With them, several subjects can be wanted.
        """
        if self.vectors is None:
            return np.zeros((self._names.shape[1], 0), np.float32)
        chance, vectors = np.random.default_rng(0), self.vectors.astype(np.float32, copy=False)
        directions = _WAVE_NUMBER * chance.standard_normal((vectors.shape[1], _WAVES), np.float32)
        waves = np.cos(vectors @ directions + 2 * np.pi * chance.random(_WAVES, np.float32))
        topics, known = np.hstack([vectors, waves * (2 / _WAVES) ** 0.5]), np.asarray(vectors.any(axis=1))
        uses = self._names[self._leading].sum(axis=0) * known
        topics -= uses @ topics / max(1, uses.sum())
        topics *= self.spread.vectors / max(1, self._names.nnz / len(self.prior)) * known[:, None]
        return topics


def learned_worth(evidence: Evidence, verdicts: np.ndarray) -> np.ndarray:
    """Each row's worth, from 0 to 1, given the rows that are ACCEPTED or REJECTED. The other verdicts are 0."""
    decided = np.flatnonzero(verdicts)
    if not len(decided):
        return evidence.prior
    names, identities = evidence._names[decided], evidence._identities[decided]
    used = np.unique(identities.indices)
    design = np.hstack([evidence._dense[decided], names @ evidence._topics]).astype(np.float64)
    offset = evidence._offset[decided]
    dense, by_identity = _fit(design, identities[:, used], offset, verdicts[decided] == ACCEPTED)

    by_feature, by_topic = np.split(dense.astype(np.float32), [evidence._dense.shape[1]])
    by_feature[0] = 0  # how much a reviewer accepts does not change the order, and should not move a cut
    weights = np.zeros(identities.shape[1])
    weights[used] = by_identity
    change = evidence._dense @ by_feature + evidence._names @ (evidence._topics @ by_topic)
    change *= len(decided) / (len(decided) + _FIRST_DECISIONS)
    change += evidence._identities @ weights + evidence.spread.linked * _linked(evidence, verdicts)
    if evidence.is_minor is not None:
        change[evidence.is_minor] = change[evidence.is_minor].clip(max=0)
    # Rounded, because the last digits of a sum depend on the processor.
    return np.where(np.isnan(evidence.prior), np.nan, expit(evidence._offset + change.round(3)))


def _fit(
    dense: np.ndarray, identities: sparse.csr_array, offset: np.ndarray, accepted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest weights of both kinds of column."""
    from scipy.optimize import minimize

    width, transposed = dense.shape[1], identities.T.tocsr()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = offset + dense @ weights[:width] + identities @ weights[width:]
        errors = expit(odds) - accepted
        value = np.logaddexp(0, odds).sum() - odds[accepted].sum() + weights @ weights / 2
        return value, np.concatenate([errors @ dense, transposed @ errors]) + weights

    weights = minimize(loss, np.zeros(width + identities.shape[1]), jac=True, method="L-BFGS-B").x
    return weights[:width], weights[width:]


def _linked(evidence: Evidence, verdicts: np.ndarray) -> np.ndarray:
    """1 for a pair within one accepted group, and -1 for a pair across two groups that a rejection keeps apart."""
    is_pair = (evidence.sides >= 0).all(axis=1) & (evidence.sides[:, 0] != evidence.sides[:, 1])
    if evidence.is_same is not None:
        is_pair &= evidence.is_same
    size, joined = evidence._names.shape[1], evidence.sides[is_pair & (verdicts == ACCEPTED)]
    if not len(joined):
        return np.zeros(len(verdicts))
    _, groups = connected_components(sparse.coo_array((np.ones(len(joined)), joined.T), (size, size)), directed=False)
    one, other = groups[evidence.sides].T.astype(np.int64)
    keys = np.minimum(one, other) * size + np.maximum(one, other)
    return is_pair * np.where(one == other, 1, -1 * np.isin(keys, keys[is_pair & (verdicts == REJECTED)]))


def _indicators(numbers: np.ndarray, size: int | None = None) -> sparse.csr_array:
    """A 1 in the column of each of a row's numbers that is not negative."""
    rows, places = np.nonzero(numbers >= 0)
    shape = len(numbers), numbers.max(initial=0) + 1 if size is None else size
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, numbers[rows, places])), shape)

"""How well clusters separate the words' profiles. All partitions are judged in one pass over the distances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textmine.corpus.arrays import run_starts
from textmine.network.graph import ratio
from textmine.network.profiles import BLOCK, WordPoints
from textmine.runtime.executors import map_threads
from textmine.runtime.progress import track

SAMPLED_WORDS = 3_000


@dataclass(frozen=True)
class Quality:
    silhouettes: np.ndarray  # by word
    calinski_harabasz: float
    dunn: float
    icc_rho: float

    def indexes(self) -> dict[str, float]:
        known = self.silhouettes[~np.isnan(self.silhouettes)]
        mean = float(ratio(known.sum(), len(known)))
        return {
            "silhouette": mean,
            "calinski_harabasz": self.calinski_harabasz,
            "dunn": self.dunn,
            "icc_rho": self.icc_rho,
        }


def judge(profiles: WordPoints, partitions: Sequence[np.ndarray], seed: int) -> list[Quality]:
    """Where there are too many words, silhouettes and Dunn's index use the distances to a sample of them.

    A word with an empty row is not judged. At the origin it would seem nearer to all words than they are to each other.
    """
    judged = np.flatnonzero(profiles.squares)
    if len(judged) < 2:
        return [Quality(np.full(len(profiles), np.nan), np.nan, np.nan, np.nan) for _ in partitions]
    labels = np.stack(partitions)
    sample = judged if profiles.exact else np.random.default_rng(seed).permutation(judged)[:SAMPLED_WORDS]
    # Words that every partition keeps together form a group. Distances are reduced by group once, for all of them.
    groups = np.unique(labels[:, sample], axis=1, return_inverse=True)[1].ravel()
    sample, starts = sample[np.argsort(groups, kind="stable")], run_starts(np.sort(groups))
    sizes, sampled = np.diff(starts, append=len(sample)), np.isin(np.arange(len(profiles)), sample)

    def measure(start: int) -> np.ndarray:
        words = judged[start : start + BLOCK]
        if profiles.exact:
            distances = profiles.distances[words].take(sample, axis=1)
        else:
            distances = profiles.distances_between(sample, words).T
        reduced = [how.reduceat(distances, starts, axis=1) for how in (np.add, np.minimum, np.maximum)]
        return np.stack([_by_word(reduced, sizes, own[sample[starts]], own[words], sampled[words]) for own in labels])

    if profiles.exact:
        _ = profiles.distances  # before the threads ask for them
    blocks = range(0, len(judged), BLOCK)
    measured = track(map_threads(measure, blocks, profiles.workers), "Judging clusters", len(blocks))
    by_word = np.concatenate(list(measured), axis=2)
    return [_quality(profiles, judged, own[judged], found) for own, found in zip(labels, by_word, strict=True)]


def _by_word(
    reduced: list[np.ndarray], sizes: np.ndarray, of_groups: np.ndarray, of_words: np.ndarray, sampled: np.ndarray
) -> np.ndarray:
    """For some words: the silhouette, the nearest word of another cluster, and the farthest of their own."""
    sums, nearest, farthest = reduced
    inside = of_words[:, None] == of_groups
    order = np.argsort(of_groups, kind="stable")
    starts = run_starts(of_groups[order])
    means = np.add.reduceat(sums[:, order], starts, axis=1) / np.add.reduceat(sizes[order], starts)
    between = means.min(axis=1, where=~inside[:, order[starts]], initial=np.inf)
    within = ratio(sums.sum(axis=1, where=inside), (inside * sizes).sum(axis=1) - sampled)
    return np.stack(
        [
            ratio(between - within, np.maximum(between, within)),
            nearest.min(axis=1, where=~inside, initial=np.inf),
            farthest.max(axis=1, where=inside, initial=0),
        ]
    )


def _quality(profiles: WordPoints, words: np.ndarray, labels: np.ndarray, by_word: np.ndarray) -> Quality:
    scores, nearest, farthest = by_word
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    size, silhouettes = len(words), np.full(len(profiles), np.nan)
    sums = profiles.sums_by(labels, words)
    centre = np.square(sums.sum(axis=0)).sum() / size
    explained = (sums.multiply(sums).sum(axis=1) / sizes).sum()
    between, within = np.round([explained - centre, size - explained], 11) + 0.0
    share = float(ratio(between, between + within))
    if not 1 < len(sizes) < size:
        return Quality(silhouettes, np.nan, np.nan, share)
    # By convention a word alone in its cluster scores 0, and so does one at no distance from either cluster.
    silhouettes[words] = np.nan_to_num(scores) if profiles.exact else np.where(sizes[labels] > 1, scores, 0)
    variance_ratio = float(ratio(between * (size - len(sizes)), within * (len(sizes) - 1)))
    return Quality(silhouettes, variance_ratio, float(ratio(nearest.min(), farthest.max())), share)

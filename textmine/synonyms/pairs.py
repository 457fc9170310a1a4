"""The pairs that are worth judging, and how one of them stands among the others of its two words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from textmine.corpus.arrays import run_starts
from textmine.synonyms.ranks import ranks_within

CROWD = 10


@dataclass(frozen=True)
class Pairs:
    """Distinct pairs of candidates, sorted. In each, x is the more frequent, so that no feature depends on an order."""

    x: np.ndarray
    y: np.ndarray
    n_candidates: int

    @classmethod
    def among(cls, found: Iterable[tuple[np.ndarray, np.ndarray]], counts: np.ndarray) -> "Pairs":
        keys = [np.zeros(0, np.int64)]
        for one, other in found:
            leads = (counts[one] > counts[other]) | ((counts[one] == counts[other]) & (one < other))
            x, y = np.where(leads, one, other), np.where(leads, other, one)
            keys.append((x.astype(np.int64) * len(counts) + y)[x != y])
        ordered = np.sort(np.concatenate(keys))
        x, y = np.divmod(ordered[run_starts(ordered)], max(1, len(counts)))
        return cls(x.astype(np.int32), y.astype(np.int32), len(counts))

    def __len__(self) -> int:
        return len(self.x)

    def find(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Where these pairs stand, in either order; -1 for one that is not here."""
        wanted = np.minimum(one, other).astype(np.int64) * self.n_candidates + np.maximum(one, other)
        return np.asarray(self._index.get_indexer(wanted))

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(np.minimum(self.x, self.y).astype(np.int64) * self.n_candidates + np.maximum(self.x, self.y))

    def sides(self, name: str, by_candidate: np.ndarray) -> dict[str, np.ndarray]:
        return {f"{name}_x": by_candidate[self.x], f"{name}_y": by_candidate[self.y]}

    @cached_property
    def owners(self) -> np.ndarray:
        """Each pair is on two lists: first come the entries on the list of x, then those on the list of y."""
        return np.concatenate([self.x, self.y])

    def take(self, rows: np.ndarray) -> "Pairs":
        return Pairs(self.x[rows], self.y[rows], self.n_candidates)

    def ranks(self, values: np.ndarray) -> np.ndarray:
        """For each entry, its place on its list, from 0 for the highest value."""
        return ranks_within(self.owners, np.tile(values, 2))

    def spread(self, x: np.ndarray, y: np.ndarray, values: np.ndarray | float = 1, missing: float = 0) -> np.ndarray:
        """A value for each pair, from values for some pairs in either order."""
        found = np.full(len(self) + 1, missing, np.float32)
        found[self.find(x, y)] = values
        return found[:-1]

    def standing(self, name: str, values: np.ndarray) -> dict[str, np.ndarray]:
        """A similarity, and for each word: the pair's rank, its lead over the best rival, and its lead over the crowd.

        The crowd is the word's ten nearest, which corrects for words that are close to everything.
        """
        ranks, both = self.ranks(values), np.tile(values, 2)
        best, second, crowd = (
            np.bincount(self.owners, both * chosen, self.n_candidates)[self.owners]
            for chosen in (ranks == 0, ranks == 1, ranks < CROWD)
        )
        by_entry = {
            "rank": ranks,
            "lead": both - np.where(ranks == 0, second, best),
            "crowd": both - crowd / CROWD,
        }
        features = {name: values}
        for measure, entries in by_entry.items():
            features[f"{name}_{measure}_x"], features[f"{name}_{measure}_y"] = np.split(entries.astype(np.float32), 2)
        return features

    def neighbours(self, values: np.ndarray, most: int) -> sparse.csr_array:
        """A row for each candidate, with its best partners, weighted by their ranks."""
        ranks = self.ranks(values)
        kept = ranks < most
        cells = self.owners[kept], np.concatenate([self.y, self.x])[kept]
        return sparse.csr_array(
            (np.float32(1) / np.sqrt(1 + ranks[kept], dtype=np.float32), cells), (self.n_candidates,) * 2
        )

"""The budget of a sequence search. A sample of its patterns tells early if it cannot be kept."""

import threading
from itertools import count

import numpy as np

from textmine.patterns.thresholds import ITEMS_PER_PATTERN
from textmine.sequences.database import Database
from textmine.sequences.growth import COUNT, PARENT, Batch

# In long sequences a pattern costs far more to find than to hold, so scanned entries have a budget too.
_WORK_PER_PATTERN, _LEAST_WORK = 2000, 2 * 10**9
_SAMPLE_ENTRIES = 4_000_000
_FORECAST_AFTER = 20  # a search that has done the work of so many samples is worth a forecast
_FORECASTS, _MARGIN = 3, 2


class Budget:
    """Patterns, their items, and scanned entries. Totals only grow, so the order of the threads decides nothing."""

    def __init__(self, patterns: int, database: Database, min_count: int, depth: int | None, prunes: bool) -> None:
        self._database, self._min_count, self._depth, self._prunes = database, min_count, depth, prunes
        work = max(_LEAST_WORK, _WORK_PER_PATTERN * patterns) * max(1, len(database.items) / 2e6)
        self._limits, self._spent = np.array([patterns, ITEMS_PER_PATTERN * patterns, work]), np.zeros(3)
        self._sample_entries = max(_SAMPLE_ENTRIES, len(database.items))  # with room for the commonest item
        self._lock = threading.Lock()

    def allows(self, patterns: int, length: int, work: int) -> bool:
        """Spend on some patterns of one length, and say whether the search may go on."""
        with self._lock:
            turns_long = self._spent[-1] < _FORECAST_AFTER * self._sample_entries <= self._spent[-1] + work
            self._spent += (patterns, patterns * length, work)
            if (self._spent > self._limits).any():
                return False
        return not turns_long or not all(self._overshoots(self.forecast(seed)) for seed in range(_FORECASTS))

    def forecast(self, seed: int) -> np.ndarray:
        """An unbiased estimate of the whole search's totals, cut short once it overshoots.

        A pattern's weight is the number of patterns that it stands for: one over its chance of being followed.
        """
        random, reach = np.random.default_rng(seed), self._database.mean_reach
        batch, weights, totals = Batch.of_empty_pattern(self._database), np.ones(1), np.zeros(3)
        for length in count(1):
            if self._overshoots(totals):
                break
            totals[-1] += (weights * np.diff(batch.offsets)).sum() * reach
            extensions = batch.extensions(self._min_count)
            weights, counts = weights[extensions[:, PARENT]], extensions[:, COUNT].astype(float)
            if length == self._depth or not len(weights):
                totals += (weights.sum(), weights.sum() * length, 0)
                break
            promise = weights * counts  # more grows from a commoner pattern
            chances = np.minimum(1, promise * self._sample_entries / (promise * counts * reach).sum())
            sampled = np.flatnonzero(random.random(len(chances)) < chances)
            batch, kept = batch.grown(extensions[sampled], self._prunes)
            weights = (weights / chances)[sampled][kept]
            totals += (weights.sum(), weights.sum() * length, 0)
        return totals

    def _overshoots(self, totals: np.ndarray) -> bool:
        return bool((totals > _MARGIN * self._limits).any())

"""Informative sequences: informative sets whose words keep one order, more often than any other by chance."""

import itertools
import math
from typing import Any

import numpy as np

from textmine.corpus.transactions import Rows
from textmine.measures.rules import log_sign_p
from textmine.options.sequences import SequenceOptions
from textmine.patterns.informative import find_informative
from textmine.patterns.levels import split_by_size
from textmine.patterns.search import Patterns
from textmine.patterns.significance import LOG_ALPHA, TestedSets
from textmine.patterns.thresholds import given_count
from textmine.patterns.units import GatheredUnits
from textmine.sequences.database import Sequences, cut
from textmine.sequences.growth import count_patterns
from textmine.sequences.search import SequencePatterns


def informative_sequences(
    sequences: Sequences, units: GatheredUnits, options: SequenceOptions
) -> tuple[SequencePatterns, dict[str, np.ndarray], dict[str, Any]]:
    """The patterns, strongest first; their columns p_value and documents; and facts for the summary."""
    least = given_count(options, len(units)) or 1

    def retest(sets: TestedSets, frequent: Patterns) -> TestedSets:
        testable, log_tests = _testable_orders(frequent)
        sets = sets.where(sets.counts >= testable)
        best, rivals = _best_orders(sequences, sets, options.max_gap)
        of_order = log_sign_p(best.counts, rivals) + log_tests
        log_p = np.maximum(sets.log_p, of_order)
        retested = TestedSets(sets.rows, sets.counts, log_p, np.where(of_order > sets.log_p, log_tests, sets.log_tests))
        return retested.where((log_p <= LOG_ALPHA) & (best.counts >= least))

    found, facts = find_informative(units, options, retest=retest)
    best, _ = _best_orders(sequences, found, options.max_gap)
    steps = best.rows
    prefix_counts = count_patterns(sequences, cut(steps, steps.offsets[:-1], steps.offsets[1:] - 1), options.max_gap)
    documents = count_patterns(sequences, steps, options.max_gap, groups=units.documents)
    return SequencePatterns(steps, best.counts, prefix_counts), found.columns | {"documents": documents}, facts


def _testable_orders(frequent: Patterns) -> tuple[int, float]:
    """The least count at which an order can pass its test, and the logarithm of the number of such orders.

    Each unit at best halves the p-value, so rarer sets cannot pass and need no correction (Tarone, 1990).
    """
    lengths = frequent.rows.lengths
    orders = np.cumprod(np.arange(lengths.max(initial=0) + 1.0).clip(1))[lengths] * (lengths > 1)
    for count in itertools.count(1):
        log_tests = math.log(max(1, orders[frequent.counts >= count].sum()))
        if log_tests - count * math.log(2) <= LOG_ALPHA:
            break
    return count, log_tests


def _best_orders(sequences: Sequences, sets: Patterns, max_gap: int | None) -> tuple[Patterns, np.ndarray]:
    """The commonest order of each set, as steps; and the count of the next commonest."""
    steps, lengths = np.empty_like(sets.rows.items), sets.rows.lengths
    counts, rivals = np.zeros((2, len(lengths)), np.int64)
    for size, level in split_by_size(sets).items():
        if len(level):
            orders = 2 * level.sets[:, list(itertools.permutations(range(size)))] + 1  # by set, order and place
            rows = Rows(np.arange(0, orders.size + 1, size), orders.ravel())
            held = count_patterns(sequences, rows, max_gap).reshape(len(level), -1)
            members = np.flatnonzero(lengths == size)
            rivals[members], counts[members] = np.sort(held, axis=1)[:, -2:].T
            steps[sets.rows.offsets[members, None] + np.arange(size)] = orders[
                np.arange(len(level)), held.argmax(axis=1)
            ]
    return Patterns(Rows(sets.rows.offsets, steps), counts), rivals

"""Informative sequences: informative sets whose words keep one order, more often than any other by chance."""

import math
from itertools import permutations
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
    from scipy.special import gammaln

    least = given_count(options, len(units)) or 1

    def retest(sets: TestedSets) -> TestedSets:
        # A set gets a test for each of its orders. At best, each of its units halves the p-value.
        sets = sets.where(sets.log_tests - sets.counts * math.log(2) <= LOG_ALPHA)
        best, rivals = _best_orders(sequences, sets, options.max_gap)
        orders = gammaln(sets.rows.lengths + 1)
        log_p = np.maximum(sets.log_p, log_sign_p(best.counts, rivals) + sets.log_tests) + orders
        retested = TestedSets(sets.rows, sets.counts, log_p, sets.log_tests + orders)
        return retested.where((log_p <= LOG_ALPHA) & (best.counts >= least))

    found, facts = find_informative(units, options, retest=retest)
    best, _ = _best_orders(sequences, found, options.max_gap)
    steps = best.rows
    prefix_counts = count_patterns(sequences, cut(steps, steps.offsets[:-1], steps.offsets[1:] - 1), options.max_gap)
    documents = count_patterns(sequences, steps, options.max_gap, groups=units.documents)
    return SequencePatterns(steps, best.counts, prefix_counts), found.columns | {"documents": documents}, facts


def _best_orders(sequences: Sequences, sets: Patterns, max_gap: int | None) -> tuple[Patterns, np.ndarray]:
    """The commonest order of each set, as steps; and the count of the next commonest."""
    steps, lengths = np.empty_like(sets.rows.items), sets.rows.lengths
    counts, rivals = np.zeros((2, len(lengths)), np.int64)
    for size, level in split_by_size(sets).items():
        if len(level):
            orders = 2 * level.sets[:, list(permutations(range(size)))] + 1  # by set, order and place
            rows = Rows(np.arange(0, orders.size + 1, size), orders.ravel())
            held = count_patterns(sequences, rows, max_gap).reshape(len(level), -1)
            members = np.flatnonzero(lengths == size)
            rivals[members], counts[members] = np.sort(held, axis=1)[:, -2:].T
            steps[sets.rows.offsets[members, None] + np.arange(size)] = orders[
                np.arange(len(level)), held.argmax(axis=1)
            ]
    return Patterns(Rows(sets.rows.offsets, steps), counts), rivals

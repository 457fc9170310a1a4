"""Exact n-gram counts over all shards, in bounded memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

import numpy as np

from textmine.corpus.arrays import expand_ranges
from textmine.corpus.selection import Selection
from textmine.errors import BudgetError, option
from textmine.measures.contingency import Contingency
from textmine.options.patterns import USUAL_ROWS
from textmine.phrases.ngrams import NgramSearch, count_agreeing, count_passing, count_spellings
from textmine.phrases.spellings import usual_spellings
from textmine.phrases.tallies import Tally, group_rows
from textmine.runtime.executors import core_count
from textmine.runtime.progress import track

OCCURRENCES_AT_ONCE = 20_000_000
CELLS_AT_ONCE = 16_000_000


@dataclass(frozen=True)
class FrequentNgrams:
    phrases: Tally  # a column of words for each slot, then as many of vocabulary rows that spell them
    min_count: int
    slot_counts: np.ndarray  # by word and slot, among all n-grams

    @property
    def total(self) -> int:
        return int(self.slot_counts[:, 0].sum())


def count_frequent(selection: Selection, search: NgramSearch, min_count: int | None, budget: int) -> FrequentNgrams:
    """The n-grams with `min_count` occurrences, or else with a count of 2 or more that leaves some thousands.

    Most n-grams occur once, and that is known only when all shards are in. So a large corpus is read several
    times, each time for a share of the n-grams that is small enough to hold.
    """
    shares = 1
    if selection.corpus.n_tokens * comb(search.length - 1 + search.skip, search.skip) > OCCURRENCES_AT_ONCE:
        shares += sum(selection.map(count_passing, search)) // OCCURRENCES_AT_ONCE
    floor, workers = min_count or 2, max(1, core_count(selection.compute.workers) // len(selection.parts))
    slot_counts = np.zeros((len(selection.words), search.length), np.int64)
    found = Tally([np.zeros(0, np.int32)] * 2 * search.length, np.zeros(0, np.int64))
    for share in track(range(shares), "Counting n-grams", shares):
        parts = []
        for spellings, slots in selection.map(count_spellings, search, share, shares, workers):
            parts.append(spellings)
            if slots is not None:
                for slot in range(search.length):
                    np.add.at(slot_counts[:, slot], slots.columns[0], slots.counts[:, slot])
        if not any(map(len, parts)):
            continue
        spellings = Tally.concatenate(parts)
        parts.clear()
        words = [selection.word_of_type.take(types) for types in spellings.columns[:-1]]
        order, starts = group_rows(words)
        counts = np.add.reduceat(spellings.counts[order], starts)
        if min_count is None:
            floor = _usual_floor(np.concatenate([found.counts, counts[counts >= floor]]), floor)
            found = found.take(found.counts >= floor)
        frequent = np.flatnonzero(counts >= floor)
        if len(found) + len(frequent) > budget:
            raise BudgetError(
                f"At a count of {floor}, there are more than {budget:,} phrases. "
                f"Raise {option('min_count')} or, if memory allows, {option('max_patterns')}."
            )
        sizes = np.diff(starts, append=len(order))[frequent]
        spellings = spellings.take(order[expand_ranges(starts[frequent], sizes)])
        usual = usual_spellings(selection, spellings, np.repeat(np.arange(len(sizes)), sizes))
        firsts = order[starts[frequent]]
        found = Tally.concatenate([found, Tally([*(column[firsts] for column in words), *usual], counts[frequent])])
    if shares > 1:
        found = found.take(group_rows(found.columns[: search.length])[0])
    return FrequentNgrams(found, floor, slot_counts)


def _usual_floor(counts: np.ndarray, floor: int) -> int:
    """The highest count that leaves the usual number of rows. More counts can only raise it."""
    return floor if len(counts) < USUAL_ROWS else int(np.partition(counts, -USUAL_ROWS)[-USUAL_ROWS])


def contingency_tables(selection: Selection, search: NgramSearch, frequent: FrequentNgrams) -> Iterator[Contingency]:
    """The tables of the frequent n-grams, a batch at a time."""
    step = CELLS_AT_ONCE >> search.length
    starts = range(0, len(frequent.phrases), step)
    for start in track(starts, "Filling tables", len(starts)):
        batch = frequent.phrases.take(slice(start, start + step))
        words = batch.columns[: search.length]
        margins = np.zeros((1 << search.length, len(batch)))
        margins[0], margins[-1] = frequent.total, batch.counts
        for slot, column in enumerate(words):
            margins[1 << slot] = frequent.slot_counts[column, slot]
        if search.length > 2:
            for agreeing in selection.map(count_agreeing, search, words):
                for slots, counts in agreeing.items():
                    margins[slots] += counts
        yield Contingency(margins)

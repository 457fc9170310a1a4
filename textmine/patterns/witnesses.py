"""Kernels that look at the units behind each set: which documents they are in, and what else they share."""

from typing import NamedTuple

import numpy as np

from textmine.patterns.units import UnitWords
from textmine.runtime.jit import kernel

SAMPLE = 31  # units that are read for each set; one bit each
_SHARED = 0.3  # of the sampled units: a word that so many hold, and far fewer other units, is shared
_PASSAGE_WORDS, _COPIED = 5, 0.65  # a copy has at least so many shared words, and so large a share of them


class Witnesses(NamedTuple):
    """By set."""

    sample: np.ndarray  # a row of evenly spaced units
    documents: np.ndarray
    top_document: np.ndarray  # the one with the most units
    top_units: np.ndarray  # how many it has
    copies: np.ndarray  # sampled units that are formulas, or whose words are mostly shared
    spans: np.ndarray  # for each sampled unit: the fewest positions that hold the whole set
    wordings: np.ndarray  # that span × the set's size + which item ends it; negative if other items stand in it


@kernel
def find_witnesses(
    offsets: np.ndarray,
    items: np.ndarray,
    counts: np.ndarray,
    item_offsets: np.ndarray,
    units: np.ndarray,
    documents: np.ndarray,
    found: Witnesses,
) -> None:
    """Fill in the sample and the documents of some sets, whose rarest item comes first.

    `units` lists the units of each item in order, from its place in `item_offsets`.
    """
    cursors = np.empty(len(items), np.int64)
    for row in range(len(counts)):
        first, end = offsets[row], offsets[row + 1]
        for place in range(first, end):
            cursors[place] = item_offsets[items[place]]
        seen, document, run = 0, -1, 0
        for occurrence in range(cursors[first], item_offsets[items[first] + 1]):
            unit, place = units[occurrence], first + 1
            while place < end:
                at, last, step = cursors[place], item_offsets[items[place] + 1] - 1, 1
                while units[min(at + step, last)] <= unit and at < last:  # longer and longer steps, then shorter
                    at, step = min(at + step, last), 2 * step
                while step > 1:
                    step >>= 1
                    at += step * (units[min(at + step, last)] <= unit and at < last)
                cursors[place] = at
                place += 1 if units[at] == unit else end
            if place == end:
                found.sample[row, seen * SAMPLE // max(SAMPLE, counts[row])] = unit
                seen, run, document = seen + 1, run * (documents[unit] == document) + 1, documents[unit]
                found.documents[row] += run == 1
                if run > found.top_units[row]:
                    found.top_units[row], found.top_document[row] = run, document


@kernel
def read_witnesses(
    offsets: np.ndarray, items: np.ndarray, counts: np.ndarray, text: UnitWords, shares: np.ndarray, found: Witnesses
) -> None:
    """Fill in the copies, spans and wordings. `shares` has each item's share of all units."""
    tallies, last_unit = np.zeros(len(shares), np.int32), np.zeros(len(shares), np.int32)
    latest = np.zeros(len(shares), np.int64)  # only for the set's own items: 1 + the word at which each last stood
    for row in range(len(counts)):
        own, sample = items[offsets[row] : offsets[row + 1]], found.sample[row, : min(SAMPLE, counts[row])]
        for number, unit in enumerate(sample):
            for item in own:
                latest[item] = -1
            for word in range(text.offsets[unit], text.offsets[unit + 1]):
                item = text.items[word]
                tallies[item] += last_unit[item] != unit + 1
                last_unit[item] = unit + 1
                if latest[item]:
                    latest[item], first, closing = word + 1, word, 0
                    for place, other in enumerate(own):
                        first, closing = min(first, latest[other] - 1), place if other == item else closing
                    span = text.positions[word] - text.positions[max(0, first)] + 1
                    if first >= 0 and not 0 < found.spans[row, number] <= span:
                        found.spans[row, number] = span
                        found.wordings[row, number] = (span * len(own) + closing) * (
                            1 if word - first < len(own) else -1
                        )
        for unit in sample:
            n_words = n_shared = 0
            for item in text.items[text.offsets[unit] : text.offsets[unit + 1]]:
                is_shared = tallies[item] >= max(2, len(sample) * max(_SHARED, 3 * shares[item]))
                n_words += text.sizes[item]
                n_shared += text.sizes[item] * (is_shared or latest[item] != 0)
            found.copies[row] += text.is_formula[unit] or n_shared >= max(_PASSAGE_WORDS, _COPIED * n_words)
        for unit in sample:
            for item in text.items[text.offsets[unit] : text.offsets[unit + 1]]:
                tallies[item] = last_unit[item] = latest[item] = 0


@kernel
def choose_new(
    offsets: np.ndarray,
    items: np.ndarray,
    counts: np.ndarray,
    limits: np.ndarray,
    samples: np.ndarray,
    unit_offsets: np.ndarray,
    unit_items: np.ndarray,
    parts_restate: bool,
    start: int,
    end: int,
    last_listed: np.ndarray,
    listed_before: np.ndarray,
    is_new: np.ndarray,
) -> None:
    """Go through the sets from `start` to `end`, strongest first, and mark those that restate no marked one.

    A set restates another that holds for a share of its sampled units, which `limits` gives for that other. Its own
    parts hold for all, but count only if `parts_restate`.
    The marked sets form a chain for each rarest item: `last_listed` by item, and `listed_before` by set.
    """
    bits, is_own = np.zeros(len(last_listed), np.int64), np.zeros(len(last_listed), np.bool_)
    present = np.empty(len(last_listed) + 1, np.int32)
    for row in range(start, end):
        sampled, n_present, restates = min(SAMPLE, counts[row]), 0, False
        for number in range(sampled):
            for place in range(unit_offsets[samples[row, number]], unit_offsets[samples[row, number] + 1]):
                present[n_present] = item = unit_items[place]
                n_present += not bits[item]
                bits[item] |= 1 << number
        for place in range(offsets[row], offsets[row + 1]):
            is_own[items[place]] = True
        for place in range(n_present):
            other = last_listed[present[place]]
            while other >= 0 and not restates:
                shared, is_part = -1, not parts_restate
                for position in range(offsets[other], offsets[other + 1]):
                    shared &= bits[items[position]]
                    is_part &= is_own[items[position]]
                n_shared = 0
                while shared:
                    shared, n_shared = shared & (shared - 1), n_shared + 1
                restates, other = not is_part and n_shared >= limits[other] * sampled, listed_before[other]
        for place in range(n_present):
            bits[present[place]], is_own[present[place]] = 0, False
        if not restates:
            is_new[row], rarest = True, items[offsets[row]]
            listed_before[row], last_listed[rarest] = last_listed[rarest], row

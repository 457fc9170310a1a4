"""Kernels that look at the units behind each set: which documents they are in, and what else they share."""

from typing import NamedTuple

import numpy as np

from textmine.runtime.jit import kernel

SAMPLE = 31  # units that are read for each set; one bit each


class UnitWords(NamedTuple):
    """The items of each unit in the order of the text, with repeats."""

    offsets: np.ndarray
    items: np.ndarray
    positions: np.ndarray  # among all tokens, function words included
    documents: np.ndarray  # by unit


class Witnesses(NamedTuple):
    """By set."""

    sample: np.ndarray  # a row of evenly spaced units
    documents: np.ndarray
    top_document: np.ndarray  # the one with the most units
    top_units: np.ndarray  # how many it has
    copies: np.ndarray  # sampled units whose other words are mostly those of other sampled units
    spans: np.ndarray  # for each sampled unit: the fewest positions that hold the whole set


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
    """Fill in the copies and the spans. `shares` has each item's share of all units."""
    tallies, last_unit = np.zeros(len(shares), np.int32), np.zeros(len(shares), np.int32)
    latest = np.zeros(len(shares), np.int64)  # above 0 only for the set's own items: 1 + where each last stood
    for row in range(len(counts)):
        own, sample = items[offsets[row] : offsets[row + 1]], found.sample[row, : min(SAMPLE, counts[row])]
        for number, unit in enumerate(sample):
            for item in own:
                latest[item] = -1 << 40
            span = 1 << 30
            for word in range(text.offsets[unit], text.offsets[unit + 1]):
                item = text.items[word]
                tallies[item] += last_unit[item] != unit + 1
                last_unit[item] = unit + 1
                if latest[item]:
                    latest[item] = text.positions[word] + 1
                    widest = 0
                    for other in own:
                        widest = max(widest, latest[item] - latest[other] + 1)
                    span = min(span, widest)
            found.spans[row, number] = span
        for unit in sample:
            others = shared = 0
            for item in text.items[text.offsets[unit] : text.offsets[unit + 1]]:
                others += not latest[item]
                shared += not latest[item] and tallies[item] >= max(2, len(sample) * max(0.3, 3 * shares[item]))
            found.copies[row] += shared >= max(2, others / 2)
        for unit in sample:
            for item in text.items[text.offsets[unit] : text.offsets[unit + 1]]:
                tallies[item] = last_unit[item] = latest[item] = 0

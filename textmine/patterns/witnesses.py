"""The witnesses of a set, the units that hold it: which documents they are in, and what else they share."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from textmine.patterns.search import Patterns
from textmine.patterns.tabulating import call_each
from textmine.patterns.units import GatheredUnits, UnitWords
from textmine.runtime.jit import kernel

SAMPLE = 31  # units that are read for each set; one bit each
_SHARED = 0.3  # of the sampled units: a word that so many hold, and far fewer other units, is shared
_PASSAGE_WORDS, _COPIED = 5, 0.65  # a copy has at least so many shared words, and so large a share of them
_MOST_COPIES = 0.4  # of a set's units
_OVERLAP, _OVERLAP_FOR_TARGET = 0.5, 0.75  # of a set's units, beyond chance: a listed set that has so many says it all
_SETS_AT_ONCE = 2000


class _Sets(NamedTuple):
    offsets: np.ndarray
    items: np.ndarray  # each set's rarest first
    counts: np.ndarray


class Witnesses(NamedTuple):
    """By set."""

    sample: np.ndarray  # a row of evenly spaced units
    documents: np.ndarray
    top_document: np.ndarray  # the one with the most units
    top_units: np.ndarray  # how many it has
    copies: np.ndarray  # sampled units that are formulas, or whose words are mostly shared
    spans: np.ndarray  # for each sampled unit: the fewest positions that hold the whole set
    wordings: np.ndarray  # that span × the set's size + which item ends it; negative if other items stand in it


class _Listed(NamedTuple):
    """The sets that were kept so far, in a chain for each rarest item."""

    last: np.ndarray  # by item; -1 ends a chain
    before: np.ndarray  # by set
    is_listed: np.ndarray


def examine(sets: Patterns, units: GatheredUnits) -> Witnesses:
    size, rows, by_item = len(sets.counts), _rarest_first(sets, units), units.sets.transposed(len(units.items))
    sample, *shapes = np.zeros((3, size, SAMPLE), np.int32)
    seen = Witnesses(sample, *np.zeros((4, size), np.int32), *shapes)
    call_each(
        _find,
        [(rows, *batch, by_item.offsets, by_item.items, units.documents, seen) for batch in _batches(size)],
        units.workers,
    )
    if units.is_text:
        shares = units.item_counts / max(1, len(units))
        call_each(_read, [(rows, *batch, units.words, shares, seen) for batch in _batches(size)], units.workers)
    return seen


def are_independent(sets: Patterns, seen: Witnesses, units: GatheredUnits) -> np.ndarray:
    """Which sets rest neither on one document nor on copies of one passage."""
    # Were its units spread evenly, so many would lie outside its main document.
    elsewhere = sets.counts * (1 - units.document_sizes[seen.top_document] / max(1, len(units)))
    is_spread = (elsewhere < 1.5) | (sets.counts - seen.top_units >= elsewhere / 3)
    return is_spread & (seen.copies <= _MOST_COPIES * np.minimum(sets.counts, SAMPLE))


def worth(sets: Patterns, seen: Witnesses, units: GatheredUnits) -> np.ndarray:
    """What the evidence for each set is worth, up to 1, given that the units of one document are not independent.

    It is the root of the set's documents over those that so many units would lie in by chance: halfway, on a
    logarithmic scale, between counting every unit and counting a document once.
    """
    sizes, repeats = np.unique(units.document_sizes, return_counts=True)
    distinct, places = np.unique(sets.counts, return_inverse=True)
    expected = (1 - (1 - sizes / max(1, len(units))) ** distinct[:, None]) @ repeats
    return np.sqrt(np.minimum(1, seen.documents / expected[places]))


def are_new(sets: Patterns, samples: np.ndarray, units: GatheredUnits) -> np.ndarray:
    """Which sets, going from the strongest, do not restate one that was kept: most of their units are not its units.

    A rule about a target was tested against its own parts, so those do not count.
    """
    size, rows = len(sets.counts), _rarest_first(sets, units)
    shares = sets.counts / (
        units.item_counts[sets.rows.items[sets.rows.offsets[1:] - 1]] if units.has_target else len(units)
    )
    limits = shares + (1 - shares) * (_OVERLAP_FOR_TARGET if units.has_target else _OVERLAP)
    listed = _Listed(np.full(len(units.items), -1), np.full(size, -1), np.zeros(size, bool))
    for batch in _batches(size):
        _choose(rows, *batch, limits, samples, units.sets.offsets, units.sets.items, units.has_target, listed)
    return listed.is_listed


def _rarest_first(sets: Patterns, units: GatheredUnits) -> _Sets:
    owners = np.repeat(np.arange(len(sets.counts)), sets.rows.lengths)
    return _Sets(
        sets.rows.offsets, sets.rows.items[np.lexsort((units.item_counts[sets.rows.items], owners))], sets.counts
    )


def _batches(size: int) -> list[tuple[int, int]]:
    return list(pairwise([*range(0, size, _SETS_AT_ONCE), size]))


@kernel
def _find(
    sets: _Sets,
    start: int,
    stop: int,
    item_offsets: np.ndarray,
    units: np.ndarray,
    documents: np.ndarray,
    found: Witnesses,
) -> None:
    """Fill in the sample and the documents of the sets from `start` to `stop`.

    `units` lists the units of each item in order, from its place in `item_offsets`.
    """
    offsets, items, counts = sets
    cursors = np.empty(len(items), np.int64)
    for row in range(start, stop):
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
def _read(sets: _Sets, start: int, stop: int, text: UnitWords, shares: np.ndarray, found: Witnesses) -> None:
    """Fill in the copies, spans and wordings. `shares` has each item's share of all units."""
    tallies, last_unit = np.zeros(len(shares), np.int32), np.zeros(len(shares), np.int32)
    latest = np.zeros(len(shares), np.int64)  # only for the set's own items: 1 + the word at which each last stood
    offsets, items, counts = sets
    for row in range(start, stop):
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
def _choose(
    sets: _Sets,
    start: int,
    stop: int,
    limits: np.ndarray,
    samples: np.ndarray,
    unit_offsets: np.ndarray,
    unit_items: np.ndarray,
    ignores_parts: bool,
    listed: _Listed,
) -> None:
    """List each set unless a listed one holds for so large a share of its sampled units as `limits` gives that one."""
    (offsets, items, counts), (last_listed, listed_before, is_new) = sets, listed
    bits, is_own = np.zeros(len(last_listed), np.int64), np.zeros(len(last_listed), np.bool_)
    present = np.empty(len(last_listed) + 1, np.int32)
    for row in range(start, stop):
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
                shared, is_part = -1, ignores_parts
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

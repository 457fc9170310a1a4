"""The n-grams of one shard. The counting functions here run where the shard is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from operator import call

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import places_in
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.phrases.pos_patterns import PosPattern
from textmine.phrases.tallies import Tally, tally
from textmine.runtime.executors import map_threads


@dataclass(frozen=True)
class NgramSearch:
    """Which n-grams there are, and which of their occurrences pass the filters."""

    length: int
    skip: int
    pattern: PosPattern | None
    nodes: np.ndarray  # words that may begin or end a phrase whatever the word filter says
    required: Sequence[np.ndarray]  # a phrase holds a word from each of these


def _shapes(stream: Stream, search: NgramSearch) -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
    """Each way to place the slots, as offsets from the first, with a mask of the tokens at which it can start."""
    is_word = (stream.pos >= 0) & (stream.pos != TAG["PUNCT"])
    continues = is_word.copy()
    continues[stream.units.starts] = False
    fits = is_word
    for span in range(1, min(search.length + search.skip, len(is_word))):
        fits = fits[:-1] & continues[span:]
        for inner in combinations(range(1, span), search.length - 2):
            yield (0, *inner, span), fits


def _passing(stream: Stream, search: NgramSearch) -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
    """Each shape with the positions at which an occurrence that passes the filters starts."""
    part = stream.part
    is_edge = stream.by_token(part.kept | np.isin(part.word_ids, search.nodes), missing=0)
    held = [stream.by_token(np.isin(part.word_ids, words), missing=0) for words in search.required]
    for offsets, fits in _shapes(stream, search):
        passes = fits & is_edge[: len(fits)] & is_edge[offsets[-1] :]
        for holds in held:
            passes &= np.logical_or.reduce([holds[offset : offset + len(fits)] for offset in offsets])
        starts = np.flatnonzero(passes)
        if search.pattern is not None:
            starts = starts[search.pattern.accepts(stream.pos[offset:].take(starts) for offset in offsets)]
        yield offsets, starts


def count_passing(stream: Stream, search: NgramSearch) -> int:
    return sum(len(starts) for _, starts in _passing(stream, search))


def count_spellings(
    stream: Stream, search: NgramSearch, share: int, shares: int, workers: int
) -> tuple[Tally, Tally | None]:
    """Tally one share of the passing n-grams: their types, then whether they open a sentence.

    All spellings of an n-gram fall in the same share, and a row may come once from each of the `workers`.
    The first share also brings the shard's `_count_slots`.
    """
    opens = np.zeros(len(stream.pos) + 1, np.int8)
    firsts = stream.sentence_bounds[:-1]
    opens[firsts + (stream.pos[firsts] == TAG["PUNCT"])] = 1  # an opening quote may come first
    pieces: list[list[np.ndarray]] = [[np.zeros(0, np.int32)] for _ in range(search.length + 1)]
    for offsets, starts in _passing(stream, search):
        if shares > 1:
            sums = sum(stream.words[offset:].take(starts).astype(np.int64) for offset in offsets)
            starts = starts[sums % shares == share]
        for piece, offset in zip(pieces, offsets, strict=False):
            piece.append(stream.local_types[offset:].take(starts))
        pieces[-1].append(opens.take(starts))
    rows = [np.concatenate(piece) for piece in pieces]

    def tally_run(run: int) -> Tally:
        local = tally([np.array_split(column, workers)[run] for column in rows])
        *types, opening = local.columns
        return Tally([*map(stream.part.type_ids.take, types), opening.astype(np.int8)], local.counts)

    jobs = [partial(tally_run, run) for run in range(workers)] + [partial(_count_slots, stream, search)] * (share == 0)
    done = list(map_threads(call, jobs, workers))
    return Tally.concatenate(done[:workers]), None if share else done[-1]


def _count_slots(stream: Stream, search: NgramSearch) -> Tally:
    """The word of each of the shard's types, with how often the type fills each slot among all n-grams."""
    types = stream.local_types + np.int64(1)
    everywhere = np.bincount(types, minlength=len(stream.part.type_ids) + 1)
    counts = np.zeros((search.length, len(everywhere)), np.int64)
    for offsets, fits in _shapes(stream, search):
        misses = np.flatnonzero(~fits)  # mostly far fewer than the fits
        for slot, offset in enumerate(offsets):
            outside = (types[:offset], types[offset:].take(misses), types[offset + len(fits) :])
            counts[slot] += everywhere - np.bincount(np.concatenate(outside), minlength=len(everywhere))
    return Tally([stream.part.word_ids], counts[:, 1:].T)


def count_agreeing(stream: Stream, search: NgramSearch, phrases: Sequence[np.ndarray]) -> dict[int, np.ndarray]:
    """For each set of two or more slots, short of all: how many n-grams agree there with each phrase.

    A set is a bit mask. Sets grow a slot at a time, and only the n-grams that still agree with a phrase go on.
    """
    words, n_words = stream.words, 1 + max(int(column.max()) for column in (stream.words, *phrases))
    steps: dict[int, tuple[pa.Array, np.ndarray]] = {}  # by set: the distinct keys, and each phrase's place among them
    for slots in range(1, (1 << search.length) - 1):
        last = slots.bit_length() - 1
        before = steps[slots ^ (1 << last)][1].astype(np.int64) if slots.bit_count() > 1 else 0
        keys = pc.dictionary_encode(before * n_words + phrases[last].astype(np.int64))
        steps[slots] = keys.dictionary, keys.indices.to_numpy()
    totals = {slots: np.zeros(len(keys), np.int64) for slots, (keys, _) in steps.items() if slots.bit_count() > 1}
    in_slot = [stream.by_token(_places(stream.part.word_ids, steps[1 << slot][0])) for slot in range(search.length)]

    def extend(slots: int, offsets: tuple[int, ...], starts: np.ndarray, places: np.ndarray) -> None:
        for slot in range(slots.bit_length(), search.length):
            if (larger := slots | 1 << slot) in totals:
                hopeful = np.flatnonzero(in_slot[slot][offsets[slot] :].take(starts) >= 0)
                keys = places[hopeful].astype(np.int64) * n_words + words[offsets[slot] :].take(starts[hopeful])
                found = _places(keys, steps[larger][0])
                agree = np.flatnonzero(found >= 0)
                totals[larger] += np.bincount(found[agree], minlength=len(totals[larger]))
                extend(larger, offsets, starts[hopeful[agree]], found[agree])

    for offsets, fits in _shapes(stream, search):
        for slot, offset in enumerate(offsets[:-1]):
            places = in_slot[slot][offset : offset + len(fits)]
            starts = np.flatnonzero(fits & (places >= 0))
            extend(1 << slot, offsets, starts, places[starts])
    return {slots: counts[steps[slots][1]] for slots, counts in totals.items()}


def _places(keys: np.ndarray, among: pa.Array) -> np.ndarray:
    return places_in(keys.astype(np.int64, copy=False), among)

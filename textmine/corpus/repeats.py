"""Passages that repeat an earlier one, exactly or nearly: footers, syndicated stories, retweets.

First the sentences are put into classes of near-copies. MinHash (Broder 1997) proposes pairs, and their words decide.
Then a run of sentences is a copy if it is long enough, and the same classes stood in that order before.
A document that is only a form filled in, such as a templated ticket, is no copy: what differs is all that it says.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from textmine.corpus.arrays import expand_ranges, matches, offsets_of, run_starts
from textmine.corpus.cache import cached_in_index
from textmine.corpus.corpus import Corpus
from textmine.corpus.shard import Shard
from textmine.options.base import ComputeOptions
from textmine.runtime.executors import map_shards

PASSAGE_WORDS = 12  # anything shorter recurs by chance
_WITHIN_A_DOCUMENT = 10  # copies; a speaker may repeat a sentence, but not so often
_CHANGED_SHARE = 0.2  # of a near-copy's words, names and numbers included
_WORDS_A_CHANGE, _WORDS_WITHOUT = 10, 6  # one ordinary word may differ among 16, two among 26, and so on
_SHINGLE, _HASHES, _AGREEING = 4, 6, 2
_LEAST_FRAME = 3  # ordinary words of a short sentence, for it to be recognised with other names
_WORDS_AT_ONCE = 2_000_000
_NO_WORD = r"^[^\pL\pN]*$|^@|^https?:|^www\.|^RT$"
_NAME, _NUMBER = 1, 2  # the last two bits of a word's code
_MOSTLY = 0.8
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Copies(NamedTuple):
    is_copy: np.ndarray  # by sentence of the corpus
    commonest: int  # the first sentence of the class that lost the most words, or -1
    times: int  # how often that stands in the text


def find_copies(corpus: Corpus, is_chosen: np.ndarray, compute: ComputeOptions) -> Copies:
    """Among the chosen sentences, those that repeat an earlier passage."""
    numbers = np.flatnonzero(is_chosen)
    classes, frames, words, fillings = (column[numbers] for column in sentence_classes(corpus, compute))
    documents = np.repeat(np.arange(len(corpus)), np.diff(corpus.document_bounds))[numbers]
    firsts = _firsts(classes)
    is_frequent = (np.bincount(firsts)[firsts] >= _WITHIN_A_DOCUMENT) & (words >= PASSAGE_WORDS)
    is_repeated = (firsts < np.arange(len(firsts))) & ((documents[firsts] < documents) | is_frequent)
    # Two sentences are of one passage if they stood together in an earlier document, and the longer mostly does.
    # So "Great product." is no part of the footer that follows it.
    follows = np.flatnonzero(documents[1:] == documents[:-1]) + 1
    pairs = _firsts(frames[follows - 1].astype(np.int64) << 32 | frames[follows])
    longer = frames[follows - (words[follows - 1] > words[follows])]
    is_usual = np.bincount(pairs)[pairs] >= _MOSTLY * np.bincount(frames)[longer]
    opens = np.ones(len(numbers), bool)
    opens[follows] = (documents[follows[pairs]] == documents[follows]) | ~is_usual
    passages = np.cumsum(opens) - 1
    is_later = np.bincount(passages, words * is_repeated)[passages] >= PASSAGE_WORDS
    is_later &= ~_in_forms(is_later, documents, firsts, words, fillings)
    is_copy = np.zeros(corpus.n_sentences, bool)
    is_copy[numbers] = is_later
    if not is_later.any():
        return Copies(is_copy, -1, 0)
    worst = np.bincount(firsts, words * is_later).argmax()
    return Copies(is_copy, int(numbers[worst]), int((firsts == worst).sum()))


def _in_forms(
    is_later: np.ndarray, documents: np.ndarray, firsts: np.ndarray, words: np.ndarray, fillings: np.ndarray
) -> np.ndarray:
    """The sentences whose class is filled in with various words, and whose documents say little else."""
    sizes = np.bincount(firsts, minlength=len(firsts))
    variants = _firsts(firsts.astype(np.int64) << 32 | fillings)
    commonest = np.zeros_like(sizes)
    np.maximum.at(commonest, firsts, np.bincount(variants)[variants])
    varies = (commonest < _MOSTLY * sizes)[firsts]
    total, copied, varying = (np.bincount(documents, words * some)[documents] for some in (1, is_later, varies))
    is_filled_in = varies & (copied == total) & (2 * varying >= total)
    # A footer under an empty message is no form: most of its copies follow text of their own.
    return varies & (np.bincount(firsts, is_filled_in) >= _MOSTLY * np.bincount(firsts, is_later))[firsts]


def sentence_classes(corpus: Corpus, compute: ComputeOptions) -> list[np.ndarray]:
    """For each sentence: its class; a wider one, which ignores all names in a short sentence; its number of words;
    and the first sentence of its class that has the same words in the middle, numbers aside.
    """
    find = partial(cached_in_index, corpus, "repeats", lambda: {"classes": _classify(corpus, compute)})
    return list(corpus.remembered(("repeats",), find)["classes"])


def _classify(corpus: Corpus, compute: ComputeOptions) -> np.ndarray:
    vocabulary = corpus.vocabulary
    # A word's code is its number whatever its case, and then its kind. 0 is no word.
    kinds = np.select([matches(vocabulary.form, r"\d"), matches(vocabulary.form, r"^\p{Lu}|@")], [_NUMBER, _NAME])
    codes = (vocabulary.alphabetical[:-1] + 1) << 2 | kinds
    codes = np.where(matches(vocabulary.form, _NO_WORD), 0, codes).astype(np.int32)
    tasks = [(shard, codes[types]) for shard, types in zip(corpus.shards, vocabulary.shard_types, strict=True)]
    words, exact, frames, sketches = map(np.concatenate, zip(*map_shards(_sketch, tasks, compute), strict=True))
    classes = _firsts(exact)
    is_long = words >= PASSAGE_WORDS
    pairs = _proposed_pairs(
        np.flatnonzero(is_long & (classes == np.arange(len(words))) & (sketches[:, 0] > 0)), sketches
    )
    needed, rows = np.unique(pairs, return_inverse=True)
    by_shard = np.split(needed, np.searchsorted(needed, corpus.first_sentences[1:-1]))
    wanted = [(*task, some - first) for task, some, first in zip(tasks, by_shard, corpus.first_sentences, strict=False)]
    text = np.concatenate(list(map_shards(_words_of, wanted, compute)))
    cuts = run_starts(np.cumsum(words[pairs[1]]) // _WORDS_AT_ONCE)[1:]
    bounds = offsets_of(words[needed])
    are_near, differ_inside = np.hstack([_compared(text, bounds, *some) for some in np.split(rows, cuts, axis=1)])
    classes, fillings = (_roots(pairs[:, some], len(words))[classes] for some in (are_near, are_near & ~differ_inside))
    frames = np.where(is_long | (frames == 0), classes, _firsts(frames))[classes]
    return np.stack([classes, frames, words, fillings]).astype(np.int32)


def _roots(pairs: np.ndarray, size: int) -> np.ndarray:
    """The sentence that each one reaches by following the pairs back."""
    roots = np.arange(size)
    np.minimum.at(roots, pairs[1], pairs[0])
    while (roots != (roots := roots[roots])).any():
        pass
    return roots


def _firsts(values: np.ndarray) -> np.ndarray:
    """The position at which each value first stands."""
    numbers = pd.factorize(values)[0]
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))[numbers]


def _coded(shard: Shard, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A shard's words, and the borders of its sentences among them."""
    return _words_in(codes[shard.column("tokens", "type")], shard.sentence_bounds())


def _words_in(tokens: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In a long sentence with nothing but capitals, as disclaimers often are, a capital marks no name."""
    words, bounds = _only(tokens, bounds, tokens > 0)
    sizes = np.diff(bounds)
    in_capitals = (np.diff(offsets_of(words & 3 == 0)[bounds]) == 0) & (sizes >= PASSAGE_WORDS)
    words[expand_ranges(bounds[:-1][in_capitals], sizes[in_capitals])] &= ~_NAME
    return words, bounds


def _only(tokens: np.ndarray, bounds: np.ndarray, is_kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places = np.flatnonzero(is_kept)
    return tokens[places], np.searchsorted(places, bounds)


def _sketch(task: tuple[Shard, np.ndarray]) -> tuple[np.ndarray, ...]:
    """By sentence: its size, a hash of its words, one without names, and MinHashes of its ordinary words, or 0."""
    words, bounds = _coded(*task)
    plain, plain_bounds = _only(words, bounds, words & 3 == 0)
    frames = np.where(np.diff(plain_bounds) >= _LEAST_FRAME, _hashes(*_only(words, bounds, words & 3 != _NAME)), 0)
    starts, counts = plain_bounds[:-1], (np.diff(plain_bounds) - _SHINGLE + 1).clip(0)
    shingles = np.zeros(max(0, len(plain) - _SHINGLE + 1), np.uint32)
    for offset in range(_SHINGLE):
        shingles = _mixed(shingles + plain[offset : offset + len(shingles)].view(np.uint32))
    sketches = np.zeros((len(starts), _HASHES), np.uint32)
    edges = np.column_stack([starts, starts + counts])[counts > 0].ravel()
    shingles = np.append(shingles, np.uint32(0))
    for column in sketches.T:
        shingles = _mixed(shingles)
        column[counts > 0] = np.minimum.reduceat(shingles, edges)[::2]
    return np.diff(bounds), _hashes(words >> 2, bounds), frames, sketches


def _mixed(values: np.ndarray) -> np.ndarray:
    values = values * np.uint32(0x9E3779B1)
    return values ^ (values >> np.uint32(15))


def _hashes(words: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each sentence's words in order."""
    places = np.arange(len(words)) - np.repeat(bounds[:-1], np.diff(bounds))
    mixed = (places << 32 | words).view(np.uint64) * _ODD
    mixed = (mixed ^ (mixed >> np.uint64(29))) * _ODD
    return np.diff(np.append(np.uint64(0), np.cumsum(mixed ^ (mixed >> np.uint64(32))))[bounds])


def _proposed_pairs(sentences: np.ndarray, sketches: np.ndarray) -> np.ndarray:
    """Rows of earlier and of later sentences. For each hash, a sentence meets only the last one that shares it."""
    found = []
    for column in sketches[sentences].T:
        keys = np.sort(column.astype(np.uint64) << np.uint64(32) | sentences.astype(np.uint64))
        same = np.flatnonzero(np.diff(keys >> np.uint64(32)) == 0)
        earlier, later = (keys[same + step].astype(np.uint32).astype(np.int64) for step in (0, 1))
        found.append((later << 32 | earlier)[(sketches[earlier] == sketches[later]).sum(axis=1) >= _AGREEING])
    pairs = np.unique(np.concatenate(found))
    return np.stack([pairs & 0xFFFFFFFF, pairs >> 32])


def _words_of(task: tuple[Shard, np.ndarray, np.ndarray]) -> np.ndarray:
    shard, codes, sentences = task
    bounds = shard.sentence_bounds()
    sizes = np.diff(bounds)[sentences]
    tokens = codes[shard.column("tokens", "type")[expand_ranges(bounds[sentences], sizes)]]
    return _words_in(tokens, offsets_of(sizes))[0]


def _compared(text: np.ndarray, bounds: np.ndarray, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Two rows: whether each later sentence adds next to nothing, and whether it has a new word between old ones.

    A word is new unless it has a neighbour as in the earlier sentence.
    """

    def bigrams(sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        sizes = bounds[sentences + 1] - bounds[sentences]
        words, pairs = text[expand_ranges(bounds[sentences], sizes)], np.repeat(np.arange(len(sizes)), sizes)
        numbers = (words >> 2).astype(np.int64)
        following = np.where(pairs == np.roll(pairs, -1), np.roll(numbers, -1), 0)
        return words, pairs, (numbers << 32 | following).view(np.uint64) * _ODD + pairs.view(np.uint64)

    words, pairs, keys = bigrams(later)
    is_known = pd.Index(keys).isin(bigrams(earlier)[2])
    is_new = ~is_known & ~(np.roll(is_known, 1) & (pairs == np.roll(pairs, 1)))
    sizes, new, plain = (np.bincount(pairs, some, len(later)) for some in (None, is_new, is_new & (words & 3 == 0)))
    are_near = (new <= _CHANGED_SHARE * sizes) & (plain * _WORDS_A_CHANGE <= sizes - _WORDS_WITHOUT)
    old_before, totals = np.cumsum(~is_new), offsets_of((sizes - new).astype(np.int64))
    is_inside = is_new & (words & 3 != _NUMBER) & (totals[pairs] < old_before) & (old_before < totals[pairs + 1])
    return np.stack([are_near, np.bincount(pairs, is_inside, len(later)) > 0])

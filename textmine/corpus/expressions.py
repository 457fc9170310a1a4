"""Expressions: the names, fixed phrases and negated words that a corpus itself shows to be single items."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, row_keys, run_starts
from textmine.corpus.corpus import Corpus
from textmine.corpus.joining import JoinedShard
from textmine.corpus.matcher import Matches, PhraseMatcher, phrase_of
from textmine.corpus.selection import Selection
from textmine.corpus.shard import Shard
from textmine.corpus.stream import Stream
from textmine.corpus.word_filter import has_tag, word_list

NEGATED = "not_"
_LONGEST_PHRASE = 5
_NEGATION_REACH = 4  # not | be | really | that | good
_LEAST_COUNT = 3
_LEAST_LIFT = 10
_LEAST_EVIDENCE = 12  # count × log lift, in nats: about one chance in 100,000

# A type's part in a phrase, from the most closely bound to the least.
_NAME, _NOUN, _MODIFIER, _PREPOSITION, _CONJUNCTION, _NO_PART = range(6)
# By a phrase's least closely bound word: the share of the uses of its rarer half that the phrase must have.
_LEAST_SHARES = np.array([0.05, 0.1, 0.25, 0.4, 0.8, np.inf])


class _Ngrams(NamedTuple):
    words: np.ndarray  # a row each
    counts: np.ndarray
    loosest: np.ndarray  # the sum, over its occurrences, of the least closely bound part


def with_expressions(selection: Selection) -> Selection:
    """The same selection, in which new_south_wales, blood_pressure and not_work are items.

    They are found in the whole corpus, so that every part of it has the same items. Tokens that are counted as
    given stay as they are.
    """
    corpus, options = selection.corpus, selection.options
    if corpus.annotation.verbatim:
        return selection
    stop_list = options.stopwords if isinstance(options.stopwords, str) else tuple(word_list(options.stopwords))
    key = ("expressions", options.form, options.pos, stop_list, options.boilerplate)
    whole = options.model_copy(update={"where": (), "lexicon": None, "phrases": None})
    return selection.over(corpus.remembered(key, lambda: _view(Selection(corpus, whole))), key)


def _view(selection: Selection) -> Corpus:
    corpus, text, parts = selection.corpus, selection.words.text, _parts_of(selection)
    phrases = _fixed_phrases(selection, parts)
    used = np.flatnonzero(np.isin(selection.word_of_type, list(chain.from_iterable(phrases))) & (parts != _NO_PART))
    used = used[np.argsort(selection.word_of_type[used], kind="stable")].astype(np.int32)
    words, firsts = np.unique(selection.word_of_type[used], return_index=True)
    types = dict(zip(words.tolist(), np.split(used, firsts[1:]), strict=False))
    matcher = PhraseMatcher([phrase_of([types[word] for word in phrase]) for phrase in phrases])
    spelled = dict(zip(types, text.take(pa.array(types, pa.int32())).to_pylist(), strict=True))
    names = pa.array(["_".join(spelled[word] for word in phrase) for phrase in phrases], pa.string())
    negation = _Negation.of(selection)
    negatable, places = np.unique(selection.word_of_type[negation.negatable], return_inverse=True)
    negated = pc.binary_join_element_wise(NEGATED, text.take(negatable).cast(pa.string()), "")
    label_of = np.zeros(len(parts), np.int32)
    label_of[negation.negatable] = len(names) + places
    labels = pa.concat_arrays([names, negated]).dictionary_encode()
    shards = [
        _ExpressionShard(shard, type_ids, matcher, labels, _Negation(*(mask[type_ids] for mask in negation)), label_of)
        for shard, type_ids in zip(corpus.shards, selection.vocabulary.shard_types, strict=True)
    ]
    return Corpus(shards, corpus.annotation, corpus.compute)


def _parts_of(selection: Selection) -> np.ndarray:
    """The part that each type can have in a phrase. A user's own concepts have none, so that they stay whole."""
    vocabulary, language = selection.vocabulary, selection.corpus.annotation.traits
    is_free = selection.kept_types & ~vocabulary.concept & ~vocabulary.stop
    links = [language.genitive] if language.genitive else language.prepositions[:1]
    by_part = [
        is_free & has_tag(vocabulary, "PROPN"),
        is_free & has_tag(vocabulary, "NOUN"),
        is_free & has_tag(vocabulary, "ADJ", "X"),
        is_among(vocabulary.lower, links),
        is_among(vocabulary.lower, ["&", *language.conjunctions[:1]]),
    ]
    return np.select(by_part, range(_NO_PART), _NO_PART).astype(np.int8)


def _fixed_phrases(selection: Selection, parts: np.ndarray) -> list[list[int]]:
    """The n-grams whose halves belong together, wherever they are cut: far more often than by chance, and usually."""
    word_counts = np.bincount(selection.word_of_type, selection.type_counts, len(selection.words))
    is_link = (
        np.bincount(selection.word_of_type[np.isin(parts, (_PREPOSITION, _CONJUNCTION))], minlength=len(word_counts))
        > 0
    )
    known = {1: (np.arange(len(word_counts), dtype=np.uint64), word_counts)}  # by length: sorted keys, and counts

    def count_of(words: np.ndarray) -> np.ndarray:
        keys, counts = known[words.shape[1]]
        return counts[np.searchsorted(keys, row_keys(words))]

    phrases: list[list[int]] = []
    for length, by_shard in enumerate(zip(*selection.map(_count_ngrams, parts), strict=True), 2):
        keys, ngrams = _added_up(*map(np.concatenate, zip(*by_shard, strict=True)))
        known[length] = keys, ngrams.counts
        wanted = (ngrams.counts >= _LEAST_COUNT) & ~is_link[ngrams.words[:, 0]] & ~is_link[ngrams.words[:, -1]]
        words, counts, loosest = (column[wanted] for column in ngrams)
        is_fixed, least_share = np.ones(len(words), bool), _LEAST_SHARES[(2 * loosest + counts) // (2 * counts)]
        for cut in range(1, length):
            left, right = count_of(words[:, :cut]), count_of(words[:, cut:])
            is_fixed &= counts >= least_share * np.minimum(left, right)
            lift = counts * word_counts.sum() / (left * right)
            is_fixed &= (lift >= _LEAST_LIFT) & (counts * (np.log(lift) - 1) >= _LEAST_EVIDENCE)
        phrases += words[is_fixed].tolist()
    return phrases


def _count_ngrams(stream: Stream, parts: np.ndarray) -> list[_Ngrams]:
    """For each length from 2: the runs of words that can be part of a phrase."""
    part = np.append(stream.by_token(parts[stream.part.type_ids], _NO_PART), np.int8(_NO_PART))
    following = part.copy()
    following[stream.sentence_bounds] = _NO_PART
    starts, found = np.flatnonzero(part != _NO_PART), []
    held = np.uint8(1) << part[starts].astype(np.uint8)  # a bit for each part in the run
    loosest = np.array([max(0, bits.bit_length() - 1) for bits in range(1 << _NO_PART)], np.int32)
    # "And" binds only names: two nouns that are always coordinated are a finding.
    loosest[(loosest == _CONJUNCTION) & (np.arange(len(loosest)) & (1 << _NOUN | 1 << _MODIFIER) > 0)] = _NO_PART
    for length in range(2, _LONGEST_PHRASE + 1):
        held |= np.uint8(1) << following[starts + length - 1].astype(np.uint8)
        starts, held = starts[held < len(loosest)], held[held < len(loosest)]
        words = stream.words[starts[:, None] + np.arange(length)]
        found.append(_added_up(words, np.ones(len(starts), np.int32), loosest[held])[1])
    return found


def _added_up(words: np.ndarray, *counts: np.ndarray) -> tuple[np.ndarray, _Ngrams]:
    keys = row_keys(words)
    order = np.argsort(keys)
    firsts = run_starts(keys[order])
    sums = (np.add.reduceat(column[order], firsts) if len(keys) else column for column in counts)
    return keys[order[firsts]], _Ngrams(words[order[firsts]], *sums)


class _Negation(NamedTuple):
    """Masks over types."""

    negates_next: np.ndarray
    negates_previous: np.ndarray
    negatable: np.ndarray
    passable: np.ndarray  # may stand between the two: not *very* good
    cancels: np.ndarray  # not *only* good

    @classmethod
    def of(cls, selection: Selection) -> "_Negation":
        vocabulary, language = selection.vocabulary, selection.corpus.annotation.traits
        before, after = (is_among(vocabulary.lower, words) for words in (language.negators, language.negators_after))
        is_free = selection.kept_types & ~vocabulary.concept & ~before & ~after
        negatable = is_free & has_tag(vocabulary, "VERB", "ADJ", "X")
        is_light = ~selection.kept_types & has_tag(vocabulary, "X", "VERB", "ADJ", "PRON", "DET", "PART")
        is_light &= ~(has_tag(vocabulary, "X") & is_among(vocabulary.lower, language.articles))  # a noun follows
        passable = (is_light | has_tag(vocabulary, "ADV", "AUX")) & ~before
        return cls(before, after, negatable, passable, is_among(vocabulary.lower, language.not_negated))

    def positions(self, tokens: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """Where the negated words stand. A negator looks ahead first, and back only if it finds nothing there."""
        negators = np.flatnonzero((self.negates_next | self.negates_previous)[tokens])
        sentences = np.searchsorted(bounds, negators, "right")
        found = np.full(len(negators), -1)
        for step, negates in ((1, self.negates_next), (-1, self.negates_previous)):
            looking = negates[tokens[negators]] & (found < 0) & ~self.cancels[tokens.take(negators + 1, mode="clip")]
            for distance in range(1, _NEGATION_REACH + 1):
                at = negators + step * distance
                looking &= (bounds[sentences - 1] <= at) & (at < bounds[sentences])
                there = tokens.take(at, mode="clip")
                found = np.where(looking & self.negatable[there], at, found)
                looking &= self.passable[there] & (found < 0)
        return found[found >= 0]


class _ExpressionShard(JoinedShard):
    """`label_of` gives the label of each negatable row of the vocabulary."""

    def __init__(
        self,
        base: Shard,
        type_ids: np.ndarray,
        matcher: PhraseMatcher,
        labels: pa.DictionaryArray,
        negation: _Negation,
        label_of: np.ndarray,
    ) -> None:
        super().__init__(base, type_ids, matcher, labels)
        self._negation, self._label_of = negation, label_of[type_ids]

    @cached_property
    def _matches(self) -> Matches:
        tokens, bounds = self._base.column("tokens", "type"), self._base.sentence_bounds()
        starts = np.flatnonzero(self._matcher.first_types(self._type_ids)[tokens])
        phrases = self._matcher.find_at(starts, tokens, self._type_ids, bounds)
        negated = self._negation.positions(tokens, bounds)
        columns = zip(vars(phrases).values(), (negated, negated + 1, self._label_of[tokens[negated]]), strict=True)
        return Matches(*map(np.concatenate, columns)).longest()

    def _join(self, name: str) -> pa.Table:
        table = super()._join(name)
        if name != "types":
            return table
        base = self._base.table("types")  # expressions are no concepts: `with_concept` is about the user's own
        concepts = np.zeros(len(table), bool)
        concepts[: len(base)] = base["concept"] if "concept" in base.column_names else False
        return table.set_column(table.column_names.index("concept"), "concept", pa.array(concepts))

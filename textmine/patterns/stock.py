"""Stock phrasing: words that go together in any text, such as play and role, or January and February.

A word's *keyness* is how many times as common it is in the corpus as in general text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, pairwise, permutations, starmap
from string import ascii_letters

import numpy as np
import pyarrow.compute as pc

from textmine.corpus.arrays import encode_sorted, is_among, mask_of
from textmine.corpus.expressions import NEGATED
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.corpus.transactions import Rows
from textmine.corpus.word_filter import has_tag
from textmine.languages.frequencies import general_shares
from textmine.languages.language import Language
from textmine.patterns.search import Patterns
from textmine.patterns.units import GatheredUnits
from textmine.patterns.witnesses import SAMPLE, Witnesses

_RARE = 1e-7  # the share of a text that every word has on top of its own
_TOPICAL = 20  # the keyness at which a generic word, such as "case" in reviews of phones, has a meaning of its own
# The keyness that a set needs if one of its words is generic. If they keep close together, it needs that of the
# corpus's average word, within these bounds; if they only keep one order, half of that.
_LEAST_IF_GENERIC, _LEAST_IF_CLOSE = 5, (4, 10)
_AVERAGED_WORDS = 1000
_SHORT_UNIT = 4  # items; in such units any two words are likely to be neighbours
_CLOSE = 3  # positions between a set's items, in all
_FIXED = 0.7  # of a set's units: if so many word it alike, that is its wording
_MEASURING, _HEADING = 0.85, 0.5  # of a word's occurrences: so many follow a number, or stand before a colon


def words_of(item: str) -> list[str]:
    """The words of an item, which may be joined or negated."""
    return item.lower().removeprefix(NEGATED).split("_")


class StockPhrasing:
    """Tells what is particular to a text from its stock phrasing and its names."""

    def __init__(self, units: GatheredUnits) -> None:
        assert units.plain is not None
        assert units.selection is not None
        self._plain, self._joined, self._language = units.plain, units.selection, units.plain.corpus.annotation.traits
        listed = self._language.generic_words
        generic, counts = {word for words in listed.values() for word in words}, self._plain.item_counts
        commonest = np.argsort(-counts, kind="stable")[:_AVERAGED_WORDS]
        spelled = pc.utf8_lower(self._plain.words.text.take(commonest)).to_pylist()
        keyness = _keyness(self._plain, {*generic, *spelled})
        average = np.exp(
            np.log([keyness[word] for word in spelled]) @ counts[commonest] / max(1, counts[commonest].sum())
        )
        self._least_if_close = np.clip(average, *_LEAST_IF_CLOSE)
        self._has_short_units = len(units.sets.items) <= _SHORT_UNIT * len(units)
        self._generic = {word for word in generic if keyness.get(word, 0) < _TOPICAL}
        self._empty = self._generic - set(listed.get("ADJ", ()))

    def empty_items(self) -> np.ndarray:
        """Generic nouns and verbs, function words with a wrong tag, letters, units of measure, and labels: "Note:"."""
        selection, language = self._joined, self._language
        listed = [*self._empty, *language.articles, *language.prepositions, *language.conjunctions, *ascii_letters]
        is_empty = is_among(pc.utf8_lower(selection.words.text), listed)
        is_colon = is_among(selection.vocabulary.form, ":")
        beside = zip(*selection.map(_beside_numbers_and_colons, is_colon), strict=True)
        for items, share in zip(beside, (_MEASURING, _HEADING), strict=False):
            is_empty |= np.bincount(np.concatenate(items), minlength=len(is_empty)) > share * selection.item_counts
        return np.flatnonzero(is_empty & ~selection.words.concept)

    def includes(self, sets: Patterns, seen: Witnesses, named: np.ndarray) -> np.ndarray:
        """Which sets are stock phrasing, one name, or a list of full names. The user asked for the `named` items."""
        selection, rows, lengths = self._joined, sets.rows, sets.rows.lengths
        distinct, places = np.unique(rows.items, return_inverse=True)
        spelled = selection.words.text.take(distinct)
        names = pc.utf8_lower(spelled).to_pylist()

        def in_any(by_item: np.ndarray) -> np.ndarray:
            return np.logical_or.reduceat(by_item[places], rows.offsets[:-1])

        sampled = np.minimum(sets.counts, SAMPLE)
        is_close = 2 * ((seen.spans > 0) & (seen.spans <= lengths[:, None] + _CLOSE)).sum(axis=1) > sampled
        wording, is_fixed = _usual(seen.wordings, sampled)
        is_ordered = _usual(np.abs(seen.wordings) % lengths[:, None], sampled)[1]

        is_named = np.isin(distinct, named) | selection.words.concept[distinct]
        is_name, is_predicate = (self._is_mostly(*tags)[distinct] for tags in (["PROPN"], ["VERB", "ADJ"]))
        is_joined = ~mask_of(pc.or_(pc.is_in(spelled, self._plain.words.text), pc.starts_with(spelled, NEGATED)))
        has_only_names, has_phrase = ~in_any(~is_name), in_any(is_joined)
        is_one_name = (
            is_fixed & is_close & (wording > 0) & ((wording // lengths == lengths) | has_only_names | has_phrase)
        )
        if self._has_short_units:  # "fuel cap missing" is a finding
            is_one_name &= ~in_any(is_predicate)
        else:  # in either order: p50/p65
            is_one_name |= (seen.spans == lengths[:, None]).sum(axis=1) >= _FIXED * sampled
        is_known = (has_only_names & has_phrase) | _has_known_pair(Rows(rows.offsets, places), names, self._language)

        logs, is_generic = self._keyness_of(names)
        logs[is_named] = np.maximum(logs[is_named], np.log(_TOPICAL))
        # A month only dates a sentence, and so does an hour unless it is close: "on hold for an hour".
        series = {word for members in self._language.series for word in re.split("[ /]", members)}
        is_date = (np.array([name in series for name in names]) & ~is_named)[places]
        is_date &= is_name[places] | ~np.repeat(is_close, lengths)
        keyness = np.exp(np.add.reduceat(np.where(is_date, 0, logs[places]), rows.offsets[:-1]) / lengths)
        has_generic = in_any(is_generic & ~is_named) | np.logical_or.reduceat(is_date, rows.offsets[:-1])
        least = np.select(
            [is_close, has_generic, is_ordered], [self._least_if_close, _LEAST_IF_GENERIC, self._least_if_close / 2], 0
        )
        return is_one_name | (keyness < least) | (is_known & ~in_any(is_named))

    def are_worded_anew(self, sets: Rows) -> np.ndarray:
        """False for a set that repeats a word, and for an earlier set in related words or longer or shorter names.

        So pax6_gene + aniridia does not follow pax6 + aniridia, nor approval + board follow approve + board.
        """
        ending = re.compile(rf"(?<=\w{{4}})(at)?(e|{'|'.join(self._language.deriving_endings)})$")
        names = self._joined.words.text.take(sets.items).to_pylist()
        stems = [
            frozenset(NEGATED * name.startswith(NEGATED) + ending.sub("", word) for word in words_of(name))
            for name in names
        ]
        by_stems: defaultdict[tuple[str, ...], list[list[frozenset[str]]]] = defaultdict(list)
        is_new = np.zeros(len(sets), bool)
        for row, (start, end) in enumerate(pairwise(sets.offsets.tolist())):
            own = stems[start:end]
            pairs = list(combinations(sorted(frozenset().union(*own)), 2))
            earlier = (other for pair in pairs for other in by_stems.get(pair, ()) if len(other) == len(own))
            is_restated = any(all(map(_are_nested, own, order)) for other in earlier for order in permutations(other))
            is_new[row] = not is_restated and not any(starmap(_are_nested, combinations(own, 2)))
            for pair in pairs if is_new[row] else ():
                by_stems[pair].append(own)
        return is_new

    def _is_mostly(self, *tags: str) -> np.ndarray:
        selection = self._joined
        tagged = np.bincount(selection.word_of_type, selection.type_counts * has_tag(selection.vocabulary, *tags))
        return 2 * tagged > selection.item_counts

    def _keyness_of(self, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The logarithm of the keyness of each item's most particular word, and whether all its words are generic."""
        keyness = _keyness(self._plain, {word for name in names for word in (name, *words_of(name))})
        keyness |= dict.fromkeys(self._generic, 1)
        wordings = [[name] if name in keyness else words_of(name) for name in names]
        logs = np.log([max(keyness.get(word, 1) for word in words) for words in wordings])
        return logs, np.array([self._generic.issuperset(words) for words in wordings])


def _are_nested(one: frozenset[str], other: frozenset[str]) -> bool:
    return one <= other or other <= one


def _beside_numbers_and_colons(stream: Stream, is_colon: np.ndarray) -> list[np.ndarray]:
    before_colon = stream.by_token(is_colon[stream.part.type_ids], False)[1:]
    return [
        items[items >= 0]
        for items in (stream.items[1:][stream.pos[:-1] == TAG["NUM"]], stream.items[:-1][before_colon])
    ]


def _usual(values: np.ndarray, sampled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median of the first `sampled` values in each row, and whether most of them have it."""
    is_sampled = np.arange(values.shape[1]) < sampled[:, None]
    ordered = np.sort(np.where(is_sampled, values, np.iinfo(np.int32).max), axis=1)
    medians = ordered[np.arange(len(values)), sampled // 2]
    return medians, (is_sampled & (values == medians[:, None])).sum(axis=1) >= _FIXED * sampled


def _keyness(selection: Selection, wanted: Iterable[str]) -> dict[str, float]:
    """A word's share of general text is that of all the spellings that it has here."""
    lower = pc.utf8_lower(selection.words.text)
    words = np.flatnonzero(is_among(lower, wanted))
    types = selection.types_of(words)
    numbers, spellings = encode_sorted(selection.vocabulary.lower.take(types))
    shares = general_shares(spellings, selection.corpus.annotation.traits)
    owners, numbers = np.unique([selection.word_of_type[types], numbers], axis=1)
    size, counts = len(selection.words), selection.type_counts
    here = np.bincount(selection.word_of_type, counts, size) / max(
        1, counts[selection.vocabulary.pos != TAG["PUNCT"]].sum()
    )
    ratios = (here + _RARE) / (np.bincount(owners, shares[numbers], size) + _RARE)
    return dict(zip(lower.take(words).to_pylist(), ratios[words].tolist(), strict=True))


def _has_known_pair(sets: Rows, names: list[str], language: Language) -> np.ndarray:
    """Which sets hold two opposites, two members of a series such as the months, or a phrase and its initials."""
    groups = [re.split("[ /]", members) for members in (*language.series, *language.converses)]
    groups += language.dictionary.opposites() if language.dictionary else []
    groups += [[name, "".join(word[:1] for word in re.split("[-_]", name))] for name in names if "_" in name]
    place_of = {name: place for place, name in enumerate(names)}
    partners = defaultdict(set)
    for members in groups:
        for one, other in combinations(sorted(place_of[word] for word in members if word in place_of), 2):
            partners[one].add(other)
    listed = sets.items.tolist()
    rows = (listed[start:end] for start, end in pairwise(sets.offsets.tolist()))
    return np.array([any(one in partners and not partners[one].isdisjoint(row) for one in row) for row in rows], bool)

"""Stock phrasing: words that go together in any text, such as play and role, or January and February.

A word's *keyness* is how many times as common it is in the corpus as in general text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, pairwise
from string import ascii_letters

import numpy as np
import pyarrow.compute as pc

from textmine.corpus.arrays import encode_sorted, is_among, mask_of
from textmine.corpus.expressions import NEGATED
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.corpus.transactions import Rows
from textmine.languages.language import Language
from textmine.patterns.units import GatheredUnits
from textmine.terms.specificity import general_shares

_RARE = 1e-7  # the share of a text that every word has on top of its own
_TOPICAL = 20  # the keyness at which a generic word, such as "case" in reviews of phones, has a meaning of its own
# The keyness that a set needs if its words keep close together, if one is generic, or if they keep one order.
_LEAST_IF_CLOSE, _LEAST_IF_GENERIC, _LEAST_IF_ORDERED = 10, 5, 3
_MEASURING = 0.85  # of a word's occurrences: if so many follow a number, it is a unit of measure


def words_of(item: str) -> list[str]:
    """The words of an item, which may be joined or negated."""
    return item.lower().removeprefix(NEGATED).split("_")


def empty_items(units: GatheredUnits) -> np.ndarray:
    """The items that say nothing of a subject: generic nouns and verbs, units of measure, letters, function words."""
    if units.plain is None or (selection := units.selection) is None:
        return np.zeros(0, np.int64)
    language = selection.corpus.annotation.traits
    generic = {*language.generic_words.get("NOUN", ()), *language.generic_words.get("VERB", ())}
    generic = {word for word, keyness in _keyness(units.plain, generic).items() if keyness < _TOPICAL}
    listed = [*generic, *language.articles, *language.prepositions, *language.conjunctions, *ascii_letters]
    after_numbers = np.zeros(len(selection.words))
    for words in selection.map(_after_numbers):
        after_numbers += np.bincount(words, minlength=len(after_numbers))
    is_empty = is_among(pc.utf8_lower(selection.words.text), listed) | (
        after_numbers > _MEASURING * selection.item_counts
    )
    return np.flatnonzero(is_empty & ~selection.words.concept)


def _after_numbers(stream: Stream) -> np.ndarray:
    items = stream.items[1:][stream.pos[:-1] == TAG["NUM"]]
    return items[items >= 0]


def _kinds(sets: Rows, units: GatheredUnits) -> tuple[np.ndarray, np.ndarray]:
    """Which sets have only proper nouns, and which have a joined phrase."""
    selection, firsts = units.selection, sets.offsets[:-1]
    assert selection is not None
    as_name = np.bincount(selection.word_of_type, selection.type_counts * (selection.vocabulary.pos == TAG["PROPN"]))
    is_name = ((2 * as_name > selection.item_counts) & ~selection.words.concept)[sets.items]
    assert units.plain is not None
    names = units.items.take(sets.items)
    is_joined = ~mask_of(pc.or_(pc.is_in(names, units.plain.words.text), pc.starts_with(names, NEGATED)))
    return np.logical_and.reduceat(is_name, firsts), np.logical_or.reduceat(is_joined, firsts)


def may_be_one_name(sets: Rows, units: GatheredUnits) -> np.ndarray:
    return np.logical_or(*_kinds(sets, units))


def is_stock(
    sets: Rows, is_close: np.ndarray, is_ordered: np.ndarray, units: GatheredUnits, named: np.ndarray
) -> np.ndarray:
    """Which sets are stock phrasing, or lists of full names. `named` are the items that the user asked for, and so are of interest.

    An item has the keyness of its most particular word, and a set the geometric mean of its items'.
    """
    assert units.plain is not None and units.selection is not None
    language = units.plain.corpus.annotation.traits
    distinct, places = np.unique(sets.items, return_inverse=True)
    names = [name.lower() for name in units.items.take(distinct).to_pylist()]
    keyness = _keyness(units.plain, {word for name in names for word in (name, *words_of(name))})
    wordings = [[name] if name in keyness else words_of(name) for name in names]
    generic = {word for words in language.generic_words.values() for word in words}
    keyness |= {word: 1 for word in generic if keyness.get(word, 0) < _TOPICAL}
    logs = np.log([max(keyness.get(word, 1) for word in words) for words in wordings])
    is_generic = np.array([generic.issuperset(words) for words in wordings])
    series = {word for members in language.series for word in re.split("[ /]", members)}
    in_series = np.array([name in series for name in names])
    is_named = np.isin(distinct, named) | units.selection.words.concept[distinct]
    logs[is_named] = np.maximum(logs[is_named], np.log(_TOPICAL))
    # A month or an hour means something close to another word, but from afar it only dates the sentence.
    is_date = (in_series & ~is_named)[places] & ~np.repeat(is_close, sets.lengths)

    firsts = sets.offsets[:-1]
    means = np.exp(np.add.reduceat(np.where(is_date, 0, logs[places]), firsts) / sets.lengths)
    has_generic = np.logical_or.reduceat((is_generic & ~is_named)[places] | is_date, firsts)
    least = np.select([is_close, has_generic, is_ordered], [_LEAST_IF_CLOSE, _LEAST_IF_GENERIC, _LEAST_IF_ORDERED], 0)
    is_known = np.logical_and(*_kinds(sets, units)) | _has_known_pair(Rows(sets.offsets, places), names, language)
    return (means < least) | (is_known & ~np.logical_or.reduceat(is_named[places], firsts))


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
    """Which sets hold two opposites, or two members of a series such as the months."""
    groups = [re.split("[ /]", members) for members in (*language.series, *language.converses)]
    groups += language.dictionary.opposites() if language.dictionary else []
    place_of = {name: place for place, name in enumerate(names)}
    partners = defaultdict(set)
    for members in groups:
        for one, other in combinations(sorted(place_of[word] for word in members if word in place_of), 2):
            partners[one].add(other)
    listed = sets.items.tolist()
    rows = (listed[start:end] for start, end in pairwise(sets.offsets.tolist()))
    return np.array([any(one in partners and not partners[one].isdisjoint(row) for one in row) for row in rows], bool)

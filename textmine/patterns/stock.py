"""Stock phrasing: sets of words that go together in any text, such as play and role, or January and February."""

import re
from collections import defaultdict
from itertools import combinations, pairwise
from string import ascii_letters

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import encode_sorted, is_among
from textmine.corpus.expressions import NEGATED
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.transactions import Rows
from textmine.languages.language import Language
from textmine.terms.specificity import general_shares

_RARE = 1e-7  # the share of general text that a word is given on top of its own
# The least keyness of a set whose words keep close to each other, and of any other that has a generic word.
_LEAST_IF_CLOSE, _LEAST_IF_GENERIC = 10, 3


def words_of(item: str) -> list[str]:
    """The words of an item, which may be joined or negated."""
    return item.lower().removeprefix(NEGATED).split("_")


def empty_words(selection: Selection) -> np.ndarray:
    """The items that say nothing alone: single letters, and function words that were tagged as something else."""
    language, text = selection.corpus.annotation.traits, selection.words.text
    listed = is_among(text, [*language.articles, *language.prepositions, *language.conjunctions, *ascii_letters])
    return np.flatnonzero(listed & ~selection.words.concept)


def is_stock(sets: Rows, is_close: np.ndarray, plain: Selection, items: pa.Array, named: np.ndarray) -> np.ndarray:
    """Which sets are stock phrasing. `plain` is the selection before any expressions were joined.

    A word's keyness is how many times as common it is here as in general text, and at most 1 for a generic word.
    An item has that of its most particular word, and a set the geometric mean of its items'.
    `named` are items that the user asked for, and which are therefore of interest.
    """
    language = plain.corpus.annotation.traits
    distinct, places = np.unique(sets.items, return_inverse=True)
    names = items.take(distinct).to_pylist()
    keyness = _keyness(plain, {word for name in names for word in (name.lower(), *words_of(name))})
    generic = {word for words in language.generic_words.values() for word in words}
    keyness |= {word: min(1, keyness.get(word, 1)) for word in generic}
    wordings = [[name.lower()] if name.lower() in keyness else words_of(name) for name in names]
    logs = np.log([max(keyness.get(word, 1) for word in words) for words in wordings])
    is_generic = np.array([generic.issuperset(words) for words in wordings])
    is_named = np.isin(distinct, named)
    logs[is_named], is_generic[is_named] = np.maximum(logs[is_named], np.log(_LEAST_IF_CLOSE)), False

    firsts = sets.offsets[:-1]
    means = np.exp(np.add.reduceat(logs[places], firsts) / sets.lengths)
    least = np.where(is_close, _LEAST_IF_CLOSE, _LEAST_IF_GENERIC * np.logical_or.reduceat(is_generic[places], firsts))
    return (means < least) | _has_known_pair(sets.offsets, places, names, language)


def _keyness(selection: Selection, wanted: set[str]) -> dict[str, float]:
    """A word's share of general text is that of all the spellings that it has here."""
    words = np.flatnonzero(is_among(pc.utf8_lower(selection.words.text), wanted))
    types = selection.types_of(words)
    numbers, spellings = encode_sorted(selection.vocabulary.lower.take(types))
    shares = general_shares(spellings, selection.corpus.annotation.traits)
    owners, numbers = np.unique([selection.word_of_type[types], numbers], axis=1)
    size, counts = len(selection.words), selection.type_counts
    here = np.bincount(selection.word_of_type, counts, size) / counts[selection.vocabulary.pos != TAG["PUNCT"]].sum()
    ratios = (here + _RARE) / (np.bincount(owners, shares[numbers], size) + _RARE)
    return dict(zip(pc.utf8_lower(selection.words.text.take(words)).to_pylist(), ratios[words].tolist(), strict=True))


def _has_known_pair(offsets: np.ndarray, places: np.ndarray, names: list[str], language: Language) -> np.ndarray:
    """Which sets hold two opposites, or two members of a series such as the months."""
    groups = [re.split("[ /]", members) for members in (*language.series, *language.converses)]
    groups += language.dictionary.opposites() if language.dictionary else []
    place_of = {name: place for place, name in enumerate(names)}
    partners = defaultdict(set)
    for members in groups:
        for one, other in combinations(sorted(place_of[word] for word in members if word in place_of), 2):
            partners[one].add(other)
    listed = places.tolist()
    rows = (listed[start:end] for start, end in pairwise(offsets.tolist()))
    return np.array([any(one in partners and not partners[one].isdisjoint(row) for one in row) for row in rows], bool)

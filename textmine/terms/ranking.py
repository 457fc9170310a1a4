"""The default ranking: a weighted sum of a candidate's features. docs/terms.md explains each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, mask_of, matches
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.encoder.model import Encoder
from textmine.terms.candidates import is_nominal
from textmine.terms.capitals import telling_forms
from textmine.terms.specificity import counts_in, word_count, word_specificity
from textmine.terms.table import TermTable

WEIGHTS = {
    "word_frequency": 0.5,
    "phrase_frequency": 1.5,
    "repeated": 1.0,
    "specificity": 0.75,
    "cohesion": 0.5,
    "clustered": 0.25,
    "productive": 0.5,
    "abbreviated": 0.5,
    "nested_word": -1.0,
    "nested_phrase": -2.0,
    "fragment": -1.0,
    "governing": -1.5,
    "numbered": -1.5,
    "listed": 0.5,
    "aside": -4.0,
    "no_noun": -1.0,
    "adjectives": -0.5,
    "linked": -3.0,
    "name": 2.0,
    "passing_name": -2.0,
    "name_and_word": -0.5,
    "epithet": -1.5,
    "headline": -1.5,
    "address": -5.0,
    "generic_words": -1.5,
    "concept": 2.0,
    "in_reference": -6.0,
    "topic": 0.5,
}

_SHORT_TEXT_WORDS = 50_000
_SHORTEST_PART, _LONGEST_PART = 4, 20  # letters before the head of a closed compound
_NAME_DISCOUNT = 0.75
_TERMS_PER_NAME = 2
_ENCODED = 2500  # only so many of the best candidates are encoded, which is where most of the time goes
_LEADING = 300
_OFF_TOPIC = -2.0  # in standard deviations: the least that a candidate gets, and what those not encoded get


@dataclass(frozen=True)
class TermScores:
    """Arrays go by term."""

    score: np.ndarray  # between 0 and 1
    features: dict[str, np.ndarray]
    encoded: Sequence[int] | np.ndarray = ()  # the terms that have vectors
    vectors: np.ndarray | None = None


def score_terms(table: TermTable, reference: Selection | None = None, encoder: Encoder | None = None) -> TermScores:
    features = _usage(table) | _make_up(table) | _specificity(table, reference)
    # Any name is rare in general language, and one that is often in the news is no more of a term for that.
    trust = 1 - _NAME_DISCOUNT * np.maximum(features["name"], features["headline"])
    for name in ("word_frequency", "phrase_frequency", "repeated", "specificity"):
        features[name] *= trust
    encoded, vectors = np.zeros(0, np.int64), None
    if encoder is not None and len(table) > 1:
        odds = log_odds(features)
        encoded = table.best_first(odds)[:_ENCODED]
        generic = table.selection.corpus.annotation.traits.generic_words
        texts = [
            *pc.utf8_lower(table.text.take(encoded)).to_pylist(),
            *generic.get("ADJ", ()),
            *generic.get("NOUN", ()),
        ]
        vectors, general = np.split(encoder.encode(texts), [len(encoded)])
        topic = np.full(len(table), _OFF_TOPIC)
        topic[encoded] = _topic(vectors, general, (odds + np.log10(table.count) * trust)[encoded])
        features["topic"] = np.where(topic > 0, topic * trust, topic)
    return TermScores(1 / (1 + np.exp(-log_odds(features))), features, encoded, vectors)


def log_odds(features: dict[str, np.ndarray], weights: dict[str, float] = WEIGHTS) -> np.ndarray:
    total = np.sum([weight * features[name] for name, weight in weights.items() if name in features], axis=0)
    return _thin_out(features["name"] + features["symbol"] > 0.5, total)


def _thin_out(is_name: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """Lower the names where they would crowd the list: the nth best gets no more than the 2nth best other term."""
    names, others = np.sort(-evidence[is_name]), np.sort(-evidence[~is_name])
    if not len(others):
        return evidence
    ahead = np.searchsorted(names, -evidence[is_name])
    thinned = evidence.copy()
    thinned[is_name] = np.minimum(evidence[is_name], -others.take(_TERMS_PER_NAME * ahead, mode="clip"))
    return thinned


def _usage(table: TermTable) -> dict[str, np.ndarray]:
    """How often a term occurs, and beside what. One occurrence is weak evidence, so shares are smoothed."""
    spellings, count, nesting = table.spellings, table.count, table.nesting
    is_phrase = table.lengths > 1
    is_compound = is_phrase | _closed_compounds(table)
    nested = (count - table.total(spellings.alone) + 0.5) / (count + 1)
    in_one_longer = np.zeros(len(table))
    # Any phrase may stand once beside "of", but "mass destruction" always does.
    by_chance = _has_link(table.tags[table.shown])[nesting.outer]
    np.maximum.at(in_one_longer, nesting.inner, nesting.count - by_chance)

    word_counts = table.word_counts
    fragment = np.minimum(in_one_longer / count, 1) * is_phrase
    # "ventricular ejection" gets no credit for the occurrences, and the extensions, of "ventricular ejection fraction".
    own = 1 - fragment**2
    frequency = np.log10(np.maximum(own * (count - table.total(spellings.numbered)), 1))
    # In a short text every rare word looks specific, and would bury the phrases that recur.
    shortness = np.log10(np.clip(_SHORT_TEXT_WORDS / word_count(table.selection), 1, 10))
    outer_words = word_counts[table.types[:, 0]] + word_counts[table.types[np.arange(len(table)), table.lengths - 1]]
    return {
        "word_frequency": frequency * ~is_compound,
        "phrase_frequency": frequency * is_compound,
        "repeated": shortness * np.minimum(frequency / np.log10(2), 1) * is_phrase,
        "cohesion": np.log10(np.minimum(2 * count / outer_words, 1)) * is_phrase,
        "clustered": np.log10(count / table.total(spellings.documents)),
        "productive": np.log10(1 + np.bincount(nesting.inner, minlength=len(table)) * own) * is_phrase,
        "nested_word": nested * ~is_phrase,
        "nested_phrase": nested * is_phrase,
        "fragment": fragment,
        # Real terms stand in brackets too, as a gloss, but not time after time.
        "aside": (np.maximum(table.total(spellings.bracketed) - 2, 0) / count) ** 2,
        **{name: table.total(getattr(spellings, name)) / (count + 1) for name in ("governing", "numbered", "listed")},
    }


def _closed_compounds(table: TermTable) -> np.ndarray:
    """The words that end in a noun of the corpus. Staatssteun is as much a term as the phrase "state aid"."""
    selection, found = table.selection, np.zeros(len(table), bool)
    if selection.corpus.annotation.traits.closed_compounds and (bases := selection.folding.bases) is not None:
        is_noun = table.finder.tags == TAG["NOUN"]
        nouns, words = bases.filter(is_noun & matches(bases, r"^\pL{4}")), bases.take(table.types[:, 0])
        for start in range(_SHORTEST_PART, _LONGEST_PART):
            found |= mask_of(pc.is_in(pc.utf8_slice_codeunits(words, start), nouns))
        found &= is_noun[table.types[:, 0]]
    return found


def _make_up(table: TermTable) -> dict[str, np.ndarray]:
    """What kinds of word a term has."""
    vocabulary, tags, types = table.selection.vocabulary, table.tags, table.spellings.types
    language = table.selection.corpus.annotation.traits
    forms = telling_forms(table.selection)
    names = (tags == TAG["PROPN"]).any(axis=1)
    nouns = ((tags == TAG["NOUN"]) | (tags == TAG["X"])).any(axis=1)
    adjectives = ((tags == TAG["ADJ"]) | (tags == TAG["VERB"])).sum(axis=1)
    is_name = names & ~nouns & (adjectives == 0)
    is_symbol = matches(forms, r"^[^.]+[\p{Lu}\d]")[types[:, 0]] & (table.spellings.lengths == 1)
    capitals = np.append(matches(forms, r"^\P{Ll}*\p{Lu}\P{Ll}*$"), True)[types].all(axis=1)
    is_lower = matches(forms, r"^\P{Lu}*$")
    is_titled = np.append(matches(forms, r"^\p{Lu}\p{Ll}+$"), True)
    by_spelling = {
        "headline": capitals & (table.spellings.lengths > 1),
        "no_noun": ~names & ~nouns,
        # Where the head comes first, adjectives and links do the work of English compounds: énergie solaire.
        "adjectives": adjectives * (names | nouns) * (not language.head_first),
        "linked": _has_link(tags) / (1 + np.log10(table.count))[table.spellings.term] / (1 + language.head_first),
        "name": is_name & ~is_symbol,
        "passing_name": (is_name & ~is_symbol) / (table.count + 1)[table.spellings.term],
        "symbol": is_name & is_symbol,
        "name_and_word": names & ~is_name,
        "epithet": names & ~nouns & (adjectives > 0) & is_lower[types[:, 0]] & is_titled[types[:, 1:]].all(axis=1),
        "address": is_among(vocabulary.form, language.forms_of_address)[types[:, 0]] & (table.spellings.lengths > 1),
        "concept": vocabulary.concept[types[:, 0]] & (table.spellings.lengths == 1),
    }
    if generic := language.generic_words:
        is_generic = is_among(table.selection.folding.bases, generic["ADJ"]) | matches(
            vocabulary.lower, language.ordinal or "^$"
        )
        modified = np.append(is_generic, False)[types].any(axis=1) & ~is_name
        heads = types[np.arange(len(types)), 0 if language.head_first else table.spellings.lengths - 1]
        generic_verb = (tags[:, 0] == TAG["VERB"]) & is_among(vocabulary.lemma, generic["VERB"])[heads]
        by_spelling["generic_words"] = 1 * modified + is_among(vocabulary.lemma, generic["NOUN"])[heads] + generic_verb
    is_short = is_among(vocabulary.form, [one.short for one in table.definitions])[types[:, 0]]
    abbreviated = table.total(is_short & (table.spellings.lengths == 1))
    return {name: table.mean(values) for name, values in by_spelling.items()} | {"abbreviated": abbreviated * 1.0}


def _has_link(tags: np.ndarray) -> np.ndarray:
    return ((tags >= 0) & ~is_nominal(tags) & (tags != TAG["VERB"])).any(axis=1)


def _specificity(table: TermTable, reference: Selection | None) -> dict[str, np.ndarray]:
    types, is_content = table.spellings.types, is_nominal(table.tags) | (table.tags == TAG["VERB"])
    by_word = word_specificity(table.selection, reference, table.word_counts)[types] * is_content
    features = {"specificity": table.mean(by_word.sum(axis=1) / is_content.sum(axis=1).clip(1))}
    if reference is not None:
        there = counts_in(reference, table) / word_count(reference)
        features["in_reference"] = there / (there + table.count / word_count(table.selection))
    return features


def _topic(vectors: np.ndarray, general: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Similarity to the weightiest candidates less similarity to generic words, in standard deviations."""
    vectors = vectors.astype(np.float64)
    leading = vectors[np.argsort(-weights, kind="stable")[: min(_LEADING, len(vectors) // 5 + 1)]]
    direction = _unit(leading.sum(axis=0)) - _unit(general.sum(axis=0, dtype=np.float64))
    similarity = (vectors * direction).sum(axis=1)  # not a BLAS product, whose sums depend on its threads
    return np.maximum((similarity - similarity.mean()) / (similarity.std() or 1), _OFF_TOPIC)


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)

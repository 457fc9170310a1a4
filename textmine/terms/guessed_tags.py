"""A part of speech for each word of a corpus without tags, from its forms in the dictionary and its neighbours."""

import re

import numpy as np
import pyarrow.compute as pc

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import is_among, mask_of, matches
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.languages.language import WordClasses
from textmine.languages.word_lists import Lemmas, lemmas_for

_OTHER, _CONTENT, _DETERMINER, _PREPOSITION, _BEFORE_VERB = range(5)
_NOUN_SHARE = 0.2  # of its occurrences that head a noun phrase, for what looks like a verb or adjective to be a noun


def can_guess_tags(annotation: Annotation) -> bool:
    return annotation.annotator == "dictionary" and annotation.traits.word_classes is not None


def guessed_tags(selection: Selection) -> np.ndarray | None:
    """A tag for each type; or None for a language whose classes of words we cannot tell."""
    vocabulary, annotation = selection.vocabulary, selection.corpus.annotation
    language, classes = annotation.traits, annotation.traits.word_classes
    if not can_guess_tags(annotation) or classes is None or (lemmas := lemmas_for(language.code)) is None:
        return None
    is_content = ~vocabulary.stop & matches(vocabulary.form, r"\pL\pL|\p{Lu}")
    roles = np.select(
        [
            is_among(vocabulary.lower, listed)
            for listed in (classes.determiners, classes.before_verbs, language.prepositions)
        ],
        [_DETERMINER, _BEFORE_VERB, _PREPOSITION],
        is_content * _CONTENT,
    ).astype(np.int8)
    by_type = np.zeros((len(vocabulary), 5))
    for types, counts in selection.map(_count_contexts, roles, language.head_first):
        np.add.at(by_type, types, counts)
    by_word = vocabulary.total_in_any_case
    total = by_word(selection.type_counts)
    heads, after_preposition, as_verb, as_modifier, inside = map(by_word, by_type.T)
    tags = np.full(len(vocabulary), TAG["PART"], np.int8)
    tags[is_content] = _by_lemma(vocabulary.lemma.filter(is_content).to_pylist(), classes, lemmas)
    is_open = tags == TAG["NOUN"]
    tags[is_open & (heads + after_preposition == 0) & (as_modifier > np.maximum(1, 0.7 * total))] = TAG["ADJ"]
    tags[is_open & (heads == 0) & (2 * as_verb > total)] = TAG["VERB"]
    tags[(tags == TAG["VERB"]) & matches(vocabulary.lower, classes.participle) & (2 * as_modifier > total)] = TAG["ADJ"]
    tags[is_content & (heads > np.maximum(_NOUN_SHARE * total, as_verb))] = TAG["NOUN"]
    # Verbs are listed under their infinitive alone.
    tags[(tags == TAG["VERB"]) & mask_of(pc.not_equal(vocabulary.lower, vocabulary.lemma))] = TAG["AUX"]

    has_capital = matches(vocabulary.form, r"\p{Lu}")
    capitals_inside = by_word(by_type[:, -1] * has_capital)
    if classes.capitalized_nouns:
        tags[is_content & (2 * capitals_inside > inside)] = TAG["NOUN"]
        tags[(tags == TAG["NOUN"]) & ~has_capital & (by_word(selection.type_counts * has_capital) < total)] = TAG["ADJ"]
    elif selection.type_counts[is_content & ~has_capital].sum() > selection.type_counts[is_content].sum() / 2:
        tags[is_content & has_capital & (capitals_inside > 0.8 * inside)] = TAG["PROPN"]
    tags[is_among(vocabulary.lower, classes.links)] = TAG["ADP"]
    tags[vocabulary.pos == TAG["PUNCT"]] = TAG["PUNCT"]
    return tags


def _by_lemma(listed: list[str], classes: WordClasses, lemmas: Lemmas) -> list[int]:
    def has_form(lemma: str, endings: dict[str, str]) -> bool:
        forms = (re.sub(old, new, lemma, count=1) for old, new in endings.items() if re.search(old, lemma))
        return any(lemmas.knows(form) and lemmas.of(form, ())[0] in (lemma, form) for form in forms)

    def tag_of(lemma: str) -> str:
        if re.search(classes.adverb, lemma):
            return "ADV"
        if has_form(lemma, classes.verb_forms):
            return "VERB"
        return "ADJ" if re.search(classes.adjective, lemma) or has_form(lemma, classes.adjective_forms) else "NOUN"

    tags = {lemma: TAG[tag_of(lemma)] for lemma in set(listed)}
    return [tags[lemma] for lemma in listed]


def _count_contexts(stream: Stream, roles: np.ndarray, head_first: bool) -> tuple[np.ndarray, np.ndarray]:
    """How often each type heads a noun phrase, follows a preposition, is a verb or a modifier, and is not first."""
    role = stream.by_token(roles[stream.part.type_ids], _OTHER)
    before, after, is_inside = np.roll(role, 1), np.roll(role, -1), np.ones(len(role), bool)
    firsts = stream.sentence_bounds[:-1]
    before[firsts], after[firsts - 1], is_inside[firsts] = _OTHER, _OTHER, False
    opens = np.isin(before, [_DETERMINER, _PREPOSITION])
    if head_first:
        heads, modifies = before == _DETERMINER, before == _CONTENT
    else:
        heads, modifies = (before == _DETERMINER) & (after != _CONTENT), opens & (after == _CONTENT)
    contexts = (heads, (before == _PREPOSITION) & ~modifies, before == _BEFORE_VERB, modifies, is_inside)
    size = len(stream.part.type_ids) + 1
    counts = [np.bincount(stream.local_types[context] + 1, minlength=size)[1:] for context in contexts]
    return stream.part.type_ids, np.column_stack(counts)

"""What a corpus adds to the folding of spellings: the base form of each of its words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import mask_of, matches
from textmine.corpus.vocabulary import Vocabulary
from textmine.corpus.word_filter import has_tag
from textmine.languages.folding import Folding

STRAY_SHARE = 0.1  # a word in capitals, or an acronym in lower case, this seldom is no word of its own


def corpus_folding(vocabulary: Vocabulary, counts: np.ndarray, annotation: Annotation) -> Folding:
    """`counts` has the frequency of each type. The folding's `bases` go by the rows of the vocabulary."""
    language = annotation.traits
    if language.dictionary:
        return Folding(language, vocabulary.form, _singulars(vocabulary, counts))
    return Folding(language, vocabulary.form, _agreed_lemmas(vocabulary, counts, language.compound_endings))


def folded_types(vocabulary: Vocabulary, folding: Folding, form: str) -> pa.Array:
    """What is compared of each type, under the option `form`. Types that are not folded end in a space.

    That keeps a word apart from the next when the keys of a phrase are joined. Without it, T cell is T-cell.
    """
    exact = pc.binary_join_element_wise(vocabulary.lower if form == "lower" else vocabulary.form, "", " ")
    return (
        pc.if_else(pa.array(vocabulary.concept), exact, folding.column(vocabulary.form)) if form == "lemma" else exact
    )


def share_in_capitals(vocabulary: Vocabulary, counts: np.ndarray) -> np.ndarray:
    """For each type, the share of the occurrences of its letters that have capitals after the first."""
    words = vocabulary.lower.dictionary_encode().indices.to_numpy()
    in_capitals = np.bincount(words, counts * matches(vocabulary.form, r".\p{Lu}"))
    return (in_capitals / np.bincount(words, counts).clip(1))[words]


def _singulars(vocabulary: Vocabulary, counts: np.ndarray) -> pa.Array:
    """Only nouns lose their inflection: "lower back" is not low."""
    # A plural that was read as a noun anywhere is one everywhere ("Member States"), but AIDS is no plural.
    inflected = has_tag(vocabulary, "NOUN") & mask_of(pc.not_equal(vocabulary.lower, vocabulary.lemma))
    plural = pc.index_in(vocabulary.lower, vocabulary.lower.filter(inflected))
    singular = pc.coalesce(vocabulary.lemma.filter(inflected).take(plural), vocabulary.lower)
    is_acronym = has_tag(vocabulary, "PROPN") & mask_of(pc.utf8_is_upper(vocabulary.form))
    is_acronym &= share_in_capitals(vocabulary, counts) > STRAY_SHARE
    is_acronym = mask_of(pc.is_in(vocabulary.form, vocabulary.form.filter(is_acronym)))
    plural_acronym = pa.array(matches(vocabulary.form, r"\p{Lu}\p{Lu}\d*s$"))
    singular = pc.if_else(plural_acronym, pc.utf8_slice_codeunits(vocabulary.lower, 0, -1), singular)
    return pc.if_else(pa.array(is_acronym), vocabulary.lower, singular)


def _agreed_lemmas(vocabulary: Vocabulary, counts: np.ndarray, compound_endings: tuple[str, ...]) -> pa.Array:
    """One lemma for each spelling, its commonest. Pipelines waver, and would list the same spelling twice."""
    order = np.argsort(-counts, kind="stable")
    spellings, lemmas = vocabulary.lower.take(order), vocabulary.lemma.take(order)

    def lemmas_of(words: pa.Array) -> pa.Array:
        return lemmas.take(pc.index_in(words, spellings))

    agreed = lemmas_of(vocabulary.lower)
    for ending in compound_endings:
        stems = pc.struct_field(pc.extract_regex(agreed, rf"^(?P<stem>.{{9,}}){ending}$"), 0)
        agreed = pc.coalesce(lemmas_of(stems), agreed)
    return pc.coalesce(lemmas_of(agreed), agreed)

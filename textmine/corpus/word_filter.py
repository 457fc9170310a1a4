"""Which words are items."""

from pathlib import Path

import numpy as np

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import is_among
from textmine.corpus.shard import is_tag
from textmine.corpus.vocabulary import Vocabulary
from textmine.languages.typography import plain_spelling
from textmine.options.corpus import SelectionOptions
from textmine.runtime.progress import log

CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")


def has_tag(vocabulary: Vocabulary, *tags: str) -> np.ndarray:
    return is_tag(vocabulary.pos, *tags)


def function_words(vocabulary: Vocabulary, annotation: Annotation) -> np.ndarray:
    """The types that are function words although their tag does not say so."""
    found = vocabulary.stop.copy()
    if annotation.tagged:
        for tag, lemmas in annotation.traits.function_lemmas.items():
            found |= has_tag(vocabulary, tag) & is_among(vocabulary.lemma, lemmas)
    return found


def kept_types(vocabulary: Vocabulary, annotation: Annotation, options: SelectionOptions) -> np.ndarray:
    """A mask over the vocabulary. Concepts pass every filter but the user's own stop list."""
    tags = options.pos
    everything = "ALL" in (tags or ())
    if tags and not everything and not annotation.tagged:
        log.warning("This corpus has no part-of-speech tags, so the filter by tag does not apply. A model gives tags.")
        tags = None
    if everything:
        kept = ~has_tag(vocabulary, "PUNCT") | has_tag(vocabulary, *set(tags or ()) - {"ALL"})
    elif tags:
        kept = has_tag(vocabulary, *tags)
    elif options.stopwords == "none" or not annotation.tagged:
        kept = ~has_tag(vocabulary, "PUNCT", "NUM", "SYM")
    else:
        kept = has_tag(vocabulary, *CONTENT_TAGS)
    if options.stopwords != "none" and not everything:
        kept &= ~(function_words(vocabulary, annotation) & has_tag(vocabulary, "X", *CONTENT_TAGS))
    kept |= vocabulary.concept
    if not isinstance(options.stopwords, str):
        listed = {plain_spelling(word).lower() for word in word_list(options.stopwords)}
        listed |= _halves(listed, vocabulary, annotation)
        kept &= ~(is_among(vocabulary.lower, listed) | is_among(vocabulary.lemma, listed))
    return kept


def _halves(words: set[str], vocabulary: Vocabulary, annotation: Annotation) -> set[str]:
    """The tokens of words such as "can't", which no text has whole. Content words stay, like John of "John's"."""
    language = annotation.traits
    split = [language.tokens_of(word) for word in words if not annotation.verbatim]
    halves = {token for tokens in split if len(tokens) > 1 for token in tokens}
    is_function = ~has_tag(vocabulary, "X", *CONTENT_TAGS) | function_words(vocabulary, annotation)
    return set(vocabulary.lower.filter(is_among(vocabulary.lower, halves) & is_function).to_pylist())


def word_list(source: Path | tuple[str, ...]) -> list[str]:
    """Words given as a file or in place."""
    if isinstance(source, Path):
        from textmine.formats.tables.wordlists import read_word_list

        return read_word_list(source)
    return list(source)

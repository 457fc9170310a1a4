"""Which words are items."""

from pathlib import Path

import numpy as np

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import is_among
from textmine.corpus.shard import TAG
from textmine.corpus.vocabulary import Vocabulary
from textmine.languages.typography import plain_spelling
from textmine.options.corpus import SelectionOptions
from textmine.runtime.progress import log

CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")

# English function words that bear a content tag. A list of bare spellings would also catch "back", "third" and "US".
_FUNCTION_LEMMAS = {
    "VERB": "be have do",
    "ADJ": "other such own same many much more most few several less least",
    "ADV": """
        about again ago almost already also always anyway anywhere around as else elsewhere enough even ever
        everywhere furthermore hence here how however indeed instead just least less maybe meanwhile more moreover
        most much never nevertheless no not now often once only otherwise perhaps quite rather really so sometimes
        somewhat somewhere still then there thereby therefore though thus too very when where why yet all both
        either any etc etc. e.g. i.e. that this the but up down out off over in on
    """,
}


def has_tag(vocabulary: Vocabulary, *tags: str) -> np.ndarray:
    return np.isin(vocabulary.pos, [TAG[tag] for tag in tags])


def function_words(vocabulary: Vocabulary, annotation: Annotation) -> np.ndarray:
    """The types that are function words although their tag does not say so."""
    found = vocabulary.stop.copy()
    if annotation.tagged and annotation.language in ("en", None):
        for tag, lemmas in _FUNCTION_LEMMAS.items():
            found |= has_tag(vocabulary, tag) & is_among(vocabulary.lemma, lemmas.split())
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
        kept &= ~(is_among(vocabulary.lower, listed) | is_among(vocabulary.lemma, listed))
    return kept


def word_list(source: Path | tuple[str, ...]) -> list[str]:
    """Words given as a file or in place."""
    if isinstance(source, Path):
        from textmine.formats.tables.wordlists import read_word_list

        return read_word_list(source)
    return list(source)

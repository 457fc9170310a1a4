"""Features from outside the corpus: English word lists, and a pretrained encoder as far as it knows a word."""

import re
from collections import Counter
from functools import cache

import numpy as np
from scipy import sparse

from textmine.corpus.shard import TAG
from textmine.languages.english_words import known_words
from textmine.languages.language import Dictionary
from textmine.options.corpus import TAGS
from textmine.synonyms.candidates import Candidates
from textmine.synonyms.features import Features, Profiles
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.similarity import pair_products, unit_rows, unit_vectors, vector_products
from textmine.synonyms.spelling import Spelling
from textmine.synonyms.vectors import Encoded

_WORD_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
_KINDRED_CLASSES = {"NOUN": ("VERB", "ADJ"), "VERB": ("NOUN",), "ADJ": ("ADV", "NOUN"), "ADV": ("ADJ",)}
_DERIVING = re.compile("(ation|ion|ment|ing|ance|ence|ness|ity|ly|er|al)$")


def listed_opposites(candidates: Candidates, dictionary: Dictionary | None) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of candidates that the table of English opposites holds."""
    tags = candidates.pos.tolist()
    rows = {(text.lower(), tags[row]): row for row, text in enumerate(candidates.text)}
    found = [
        (rows[one, tag], rows[other, tag])
        for tag in sorted(set(tags))
        for one, other in (dictionary.opposites() if dictionary else ())
        if (one, tag) in rows and (other, tag) in rows
    ]
    one, other = np.array(found, np.int64).reshape(-1, 2).T
    return one, other


def _as_matrix(opposites: tuple[np.ndarray, np.ndarray], size: int) -> sparse.csr_array:
    table = sparse.csr_array((np.ones(len(opposites[0]), np.float32), opposites), (size, size))
    return (table + table.T).tocsr()


def english_features(candidates: Candidates, pairs: Pairs, corpus: Features) -> Features:
    """How usual and how versatile each word is in general English, and which class the pair belongs to."""
    from wordfreq import get_frequency_dict

    general = get_frequency_dict("en")
    frequency, in_dictionary, compounds, classes = np.zeros((4, len(candidates)))
    for row, (text, tag) in enumerate(zip(candidates.text, candidates.pos.tolist(), strict=True)):
        parts = text.lower().replace("-", " ").replace("_", " ").split() or [text]
        # A compound counts as a rarer word than its rarest part.
        frequency[row] = min(general.get(part, 0) for part in parts) / 10 ** (len(parts) - 1)
        in_dictionary[row] = TAGS[tag] in _WORD_CLASSES and parts[-1] in known_words(TAGS[tag].lower())
        compounds[row] = _compounds()[text]
        classes[row] = sum(text in known_words(name.lower()) for name in _WORD_CLASSES)
    zipf = np.log10(np.maximum(frequency, 1e-8)) + 9
    return {
        **pairs.sides("compounds", np.log1p(compounds)),
        **pairs.sides("classes", classes),
        **pairs.sides("letters", np.log([len(text) for text in candidates.text])),
        "other_class": _in_other_class(candidates, pairs, corpus),
        **pairs.sides("general", zipf),
        **pairs.sides("in_dictionary", in_dictionary),
        **{f"is_{name.lower()}": candidates.pos[pairs.x] == TAG[name] for name in _WORD_CLASSES[1:]},
    }


@cache
def _compounds() -> Counter[str]:
    """In how many entries of the dictionary each word stands. One that is in many has many senses."""
    entries = (entry for name in _WORD_CLASSES for entry in known_words(name.lower()))
    return Counter(" ".join(entries).replace("_", " ").replace("-", " ").split())


def _in_other_class(candidates: Candidates, pairs: Pairs, corpus: Features) -> np.ndarray:
    """How close the pair is in another part of speech, if it has one: the verbs reduce and cut speak for the nouns."""
    words = list(zip(candidates.text, candidates.pos.tolist(), strict=True))
    rows = {word: row for row, word in enumerate(words)}

    def counterpart(text: str, tag: int) -> int:
        stem = _DERIVING.sub("", text)
        spellings = (text + "ly", text) if tag == TAG["ADJ"] else (text, stem, stem + "e", stem + "ate")
        tried = ((spelling, TAG[other]) for other in _KINDRED_CLASSES.get(TAGS[tag], ()) for spelling in spellings)
        return next((rows[word] for word in tried if word in rows), -1)

    others = np.array([counterpart(*word) for word in words], np.int64)
    x, y = others[pairs.x], others[pairs.y]
    closeness = 1 / (1 + np.minimum(corpus["context_rank_x"], corpus["context_rank_y"]))
    return np.where((x >= 0) & (y >= 0), np.append(closeness, 0)[pairs.find(x, y)], -0.3)


def opposite_features(opposites: tuple[np.ndarray, np.ndarray], pairs: Pairs, profiles: Profiles) -> Features:
    """How close each word is to the listed opposites of the other: "decline" is nearer to "fall" than to "rise"."""
    table = _as_matrix(opposites, pairs.n_candidates)
    opposed = unit_rows(table @ profiles.whole)
    return {
        **pairs.sides("has_opposite", np.diff(table.indptr) > 0),
        "same_opposite": pair_products(table, table, pairs.x, pairs.y) > 0,
        "opposites_alike": np.sqrt(pair_products(opposed, opposed, pairs.x, pairs.y)),
        "listed_opposite": np.isin(np.arange(len(pairs)), pairs.find(*opposites)),
        "context_of_opposite_x": np.sqrt(pair_products(opposed, profiles.whole, pairs.x, pairs.y)),
        "context_of_opposite_y": np.sqrt(pair_products(profiles.whole, opposed, pairs.x, pairs.y)),
    }


def encoder_features(
    encoded: Encoded, pairs: Pairs, spelling: Spelling, corpus: Features, opposites: tuple[np.ndarray, np.ndarray]
) -> Features:
    """The encoder's similarity, and signs of how far to trust it.

    A word's corpus neighbours give it a second vector. Where the two disagree, the corpus uses the word in its own way.
    """
    x, y, vectors = pairs.x, pairs.y, encoded.vectors
    similarity = spelling.discounted(vector_products(vectors, vectors, x, y))
    context = corpus["context_crowd_x"].astype(np.float32) + corpus["context_crowd_y"]
    features = pairs.standing("encoder", similarity)
    together = features["encoder_crowd_x"] + features["encoder_crowd_y"] + 3 * context
    features |= pairs.standing("together", together)
    inferred = unit_vectors(pairs.neighbours(context, 10) @ vectors)
    neighbours = unit_rows(pairs.neighbours(together, 10))
    opposed = unit_vectors(_as_matrix(opposites, pairs.n_candidates) @ vectors)
    return {
        **features,
        "encoder_opposites_alike": vector_products(opposed, opposed, x, y),
        "encoder_of_opposite_x": vector_products(opposed, vectors, x, y),
        "encoder_of_opposite_y": vector_products(vectors, opposed, x, y),
        **pairs.sides("pieces", np.log(np.maximum(encoded.pieces, 1))),
        **pairs.sides("agreement", np.einsum("ij,ij->i", vectors, inferred)),
        "inferred_x": vector_products(inferred, vectors, x, y),
        "inferred_y": vector_products(vectors, inferred, x, y),
        "inferred": vector_products(inferred, inferred, x, y),
        "shared_partners": pair_products(neighbours, neighbours, x, y),
    }

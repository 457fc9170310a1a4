"""Vectors for the candidates and their parts, from a pretrained encoder.

For an English word, the encoder's own table of piece vectors tells synonyms from mere associates better than its output
does, and takes no time. Other languages are cut into too many pieces for that, so there the encoder is run.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from textmine.encoder.model import Encoder
from textmine.languages.language import Dictionary
from textmine.options.corpus import TAGS
from textmine.synonyms.candidates import Candidates
from textmine.synonyms.parts import Parts
from textmine.synonyms.similarity import membership, principal_axes, unit_vectors

_CENTRING_PRIOR = 20  # the mean of a few vectors is mostly those vectors, so it is shrunk
_BRIEF_DIMENSIONS = 96


def family_vectors(encoder: Encoder, families: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the sum over those of its forms that are one piece, or else over its pieces; and their number."""
    cut = iter(encoder.pieces([*chain(*families)]))
    forms = [[next(cut) for _ in family] for family in families]
    table = encoder.piece_table
    pieces = membership([[form[0] for form in family if len(form) == 1] or family[0] for family in forms], len(table))
    used = np.flatnonzero(np.bincount(pieces.indices))
    vectors = pieces[:, used] @ unit_vectors(table[used] - table.mean(axis=0, dtype=np.float32))
    return unit_vectors(vectors), np.array([len(family[0]) for family in forms], np.float32)


@dataclass(frozen=True)
class Encoded:
    """The vectors of the candidates have length 1, about the mean of their part of speech."""

    vectors: np.ndarray
    pieces: np.ndarray  # for each part of a candidate, on average
    # In fewer dimensions, for the search and the lesser features:
    brief: np.ndarray
    glosses: np.ndarray
    parts: np.ndarray

    @classmethod
    def of(cls, candidates: Candidates, parts: Parts, encoder: Encoder, dictionary: Dictionary | None) -> "Encoded":
        families = [dictionary.inflections(text, "NOUN") if dictionary else [text] for text in parts.text]
        by_part, pieces = family_vectors(encoder, families)
        members, glossed = (membership(lists, len(by_part)) for lists in (parts.of_name, parts.glosses))
        if dictionary:
            vectors = unit_vectors(members @ by_part)
            tags = [TAGS[tag] for tag in candidates.pos.tolist()]
            rows = [row for row, tag in enumerate(tags) if tag in ("VERB", "ADJ") and len(parts.of_name[row]) == 1]
            families = [dictionary.word_family(parts.spelled[row], tags[row]) for row in rows]
            vectors[rows] = family_vectors(encoder, families)[0]
        else:
            vectors = encoder.encode([text.replace("_", " ") for text in candidates.text])
        for tag in np.unique(candidates.pos):
            alike = candidates.pos == tag
            vectors[alike] -= vectors[alike].sum(axis=0) / np.float32(alike.sum() + _CENTRING_PRIOR)
        vectors = unit_vectors(vectors)
        by_part -= by_part.sum(axis=0) / np.float32(len(by_part) + _CENTRING_PRIOR)
        by_part = unit_vectors(by_part @ principal_axes(by_part, 2 * _BRIEF_DIMENSIONS))
        brief = unit_vectors(vectors @ principal_axes(vectors, 2 * _BRIEF_DIMENSIONS))
        return cls(vectors, members @ pieces / np.diff(members.indptr), brief, unit_vectors(glossed @ by_part), by_part)

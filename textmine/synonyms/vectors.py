"""A vector for each candidate, from a pretrained encoder.

For an English word, the encoder's own table of piece vectors tells synonyms from mere associates better than its output
does, and takes no time. Other languages are cut into too many pieces for that, so there the encoder is run.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from textmine.corpus.arrays import offsets_of
from textmine.encoder.model import Encoder
from textmine.languages.english_words import word_family
from textmine.options.corpus import TAGS
from textmine.synonyms.candidates import Candidates
from textmine.synonyms.similarity import unit_vectors

_CENTRING_PRIOR = 20  # the mean of a few vectors is mostly those vectors, so it is shrunk


def _membership(groups: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    members, bounds = np.fromiter(chain(*groups), np.int64), offsets_of(np.array([*map(len, groups)], np.int64))
    return sparse.csr_array((np.ones(len(members), np.float32), members, bounds), (len(groups), width))


def family_vectors(encoder: Encoder, texts: Sequence[str], tags: np.ndarray) -> np.ndarray:
    """For each word, the sum over those of its forms that are one piece. Without any, the sum of its own pieces."""
    families = [word_family(text, TAGS[tag]) for text, tag in zip(texts, tags.tolist(), strict=True)]
    cut = iter(encoder.pieces([*chain(*families)]))
    forms = ([next(cut) for _ in family] for family in families)
    pieces = [[form[0] for form in family if len(form) == 1] or family[0] for family in forms]
    table = encoder.piece_table
    membership = _membership(pieces, len(table))
    used = np.unique(membership.indices)
    return unit_vectors(membership[:, used] @ unit_vectors(table[used] - table.mean(axis=0, dtype=np.float32)))


@dataclass(frozen=True)
class Encoded:
    vectors: np.ndarray  # of length 1, about the mean of their part of speech
    pieces: np.ndarray  # for each word of a candidate, on average

    @classmethod
    def of(cls, candidates: Candidates, encoder: Encoder, english: bool) -> "Encoded":
        texts = [text.replace("_", " ") for text in candidates.text]
        vectors = family_vectors(encoder, texts, candidates.pos) if english else encoder.encode(texts)
        for tag in np.unique(candidates.pos):
            rows = candidates.pos == tag
            vectors[rows] -= vectors[rows].sum(axis=0) / np.float32(rows.sum() + _CENTRING_PRIOR)
        pieces = np.array([*map(len, encoder.pieces(texts))]) / [text.count(" ") + 1 for text in texts]
        return cls(unit_vectors(vectors), pieces)

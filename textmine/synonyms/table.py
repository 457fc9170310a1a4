"""The table of pairs and their features, which can be kept and scored again."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from textmine.corpus.selection import Selection
from textmine.encoder.model import Encoder
from textmine.synonyms.candidates import Candidates
from textmine.synonyms.contexts import count_contexts
from textmine.synonyms.features import Features, Profiles, corpus_features, grammar_features, similar_pairs
from textmine.synonyms.knowledge import (
    encoder_features,
    english_features,
    listed_opposites,
    opposite_features,
)
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.spelling import Spelling
from textmine.synonyms.vectors import Encoded

DEPTH = 36  # neighbours that each candidate proposes; half as many again where only its contexts can tell


class PairTable:
    """`groups` holds the features by what they need: "corpus" nothing, "english" English tags, "encoder" an encoder."""

    def __init__(
        self,
        selection: Selection,
        candidates: Candidates,
        encoder: Encoder | None,
        proposed: Sequence[tuple[np.ndarray, np.ndarray]] = (),
        depth: int = DEPTH,
        use_english: bool = True,
    ) -> None:
        annotation = selection.corpus.annotation
        english = use_english and annotation.tagged and annotation.traits.has_tagger
        self.candidates = candidates
        self.contexts = contexts = count_contexts(selection, candidates)
        self.profiles = profiles = Profiles.of(contexts)
        encoded = Encoded.of(candidates, encoder, english) if encoder else None
        self.opposites = listed_opposites(candidates, annotation.traits.dictionary)

        cued = (contexts.tables[cue].nonzero() for cue in ("kinds", "alias"))
        kinds = np.where(candidates.ranked, candidates.pos, np.nan)
        alike = [(x[same], y[same]) for x, y in (*cued, self.opposites) for same in [kinds[x] == kinds[y]]]
        vectors = encoded.vectors if encoded else None
        nearest = similar_pairs(
            candidates, profiles, vectors, depth if encoded else 3 * depth // 2, selection.compute.workers
        )
        self.pairs = pairs = Pairs.among(chain(nearest, alike, proposed), contexts.counts)

        self.spelling = spelling = Spelling.of(candidates, pairs)
        corpus = corpus_features(selection, candidates.finder, contexts, profiles, pairs, spelling)
        phrases = pairs.sides("is_phrase", candidates.words < 0)
        self.groups: dict[str, Features] = {"corpus": _compact(corpus | spelling.features() | phrases)}
        corpus = self.groups["corpus"]
        if english:
            self.groups["english"] = {
                **_compact(grammar_features(contexts, pairs)),
                **_compact(english_features(candidates, pairs, corpus)),
                **_compact(opposite_features(self.opposites, pairs, profiles)),
            }
        if encoded:
            self.groups["encoder"] = _compact(encoder_features(encoded, pairs, spelling, corpus, self.opposites))

    @property
    def features(self) -> Features:
        return {name: values for group in self.groups.values() for name, values in group.items()}


def _compact(features: Features) -> Features:
    """Three digits are plenty, and the features of all pairs are most of a large run's memory."""
    return {name: values.astype(np.float16) for name, values in features.items()}

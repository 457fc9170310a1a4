"""The second stage: the pairs that are worth judging, with their features. The table can be kept and scored again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse

from textmine.corpus.arrays import encode_sorted
from textmine.corpus.selection import Selection
from textmine.encoder.model import Encoder
from textmine.languages.folding import Fold
from textmine.runtime.executors import map_threads
from textmine.runtime.progress import track
from textmine.synonyms import features as corpus
from textmine.synonyms import wording
from textmine.synonyms.candidates import Candidates
from textmine.synonyms.contexts import Contexts, count_contexts
from textmine.synonyms.features import Features, Profiles
from textmine.synonyms.neighbours import Found, nearest_by_cells, nearest_by_vectors
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.parts import Differences, Parts
from textmine.synonyms.similarity import membership, pair_products, unit_vectors
from textmine.synonyms.spelling import Letters, compare_letters, letter_keys, likely_long_forms, share_a_stem
from textmine.synonyms.vectors import Encoded

DEPTH = 6  # neighbours that a candidate proposes in each kind of search
_FREQUENT = 10  # words with this count are also searched among themselves, where rare names cannot crowd them
_USUAL_WORD = 5  # on the Zipf scale; a commoner word is no abbreviation, unless it is in capitals
_MOST_INHERITED = 60  # a name with more neighbours does not pass them on to its abbreviation
_PROBES = 8  # clusters that a search by vectors looks into


@dataclass(frozen=True)
class PairTable:
    """What the model sees. Every array has a value for each pair."""

    pairs: Pairs
    features: Features
    swaps: np.ndarray  # one number for all pairs that differ in the same parts
    rests: np.ndarray  # two rows: the candidates that are just those parts, such as renal and kidney, or -1

    @cached_property
    def swapped(self) -> np.ndarray:
        """For two phrases, the row of the pair of the parts in which they differ, or -1."""
        return np.where(
            (self.features["shared_parts"] > 0) & (self.rests >= 0).all(axis=0), self.pairs.find(*self.rests), -1
        )


@dataclass(frozen=True)
class Description:
    """What is known of each candidate by itself."""

    candidates: Candidates
    contexts: Contexts
    profiles: Profiles
    parts: Parts
    letters: Letters
    opposites: sparse.csr_array
    encoded: Encoded | None
    spellings: np.ndarray  # a number that its other spellings share

    @classmethod
    def of(cls, selection: Selection, candidates: Candidates, encoder: Encoder | None) -> "Description":
        dictionary = selection.corpus.annotation.traits.dictionary

        def by_name() -> tuple[Parts, Letters, sparse.csr_array, Encoded | None]:
            parts = Parts.of(selection, candidates)
            encoded = Encoded.of(candidates, parts, encoder, dictionary) if encoder else None
            return parts, Letters.of(parts.spelled), wording.listed_opposites(candidates, dictionary), encoded

        contexts = count_contexts(selection, candidates)
        tasks: list[Callable[[], Any]] = [partial(Profiles.of, contexts), by_name]
        profiles, (parts, letters, opposites, encoded) = map_threads(
            lambda task: task(), tasks, selection.compute.workers
        )
        levels = None if selection.corpus.annotation.verbatim else Fold.LABEL
        spellings = selection.folding.column(candidates.column, levels) if levels else candidates.column
        return cls(candidates, contexts, profiles, parts, letters, opposites, encoded, encode_sorted(spellings)[0])


def propose_pairs(known: Description, depth: int, workers: int | None) -> Iterator[Found]:
    """Each candidate with its neighbours by use, by letters and by the encoder, and with those that the text names."""
    candidates, profiles, counts, encoded = known.candidates, known.profiles, known.contexts.counts, known.encoded
    is_word = candidates.words >= 0

    def among(rows: np.ndarray, search: Callable[..., Found], data: np.ndarray, *settings: int) -> Found:
        x, y = search(data[rows], *settings)
        return rows[x], rows[y]

    stems = known.parts.gloss_stems()
    shorts = np.flatnonzero(
        is_word & ((wording.general_zipf(known.parts) < _USUAL_WORD) | (known.contexts.share_of("capitals") > 0.5))
    )
    # After a search's depth come the cells that a row asks with, and the rows that a column answers with.
    searches: list[Callable[[], Found]] = [
        partial(nearest_by_cells, profiles.whole, depth if encoded else 2 * depth, 40, 70),
        partial(nearest_by_cells, stems, depth + 2, 8, 300),
        partial(nearest_by_cells, profiles.documents, depth // 2, 12, 200),
        partial(among, np.flatnonzero(is_word), nearest_by_cells, letter_keys(known.letters), depth // 2 + 1, 30, 60),
        partial(likely_long_forms, known.letters, shorts, counts, profiles.latent, depth),
        known.parts.nested_pairs,
        partial(among, np.flatnonzero(is_word), nearest_by_cells, stems, depth, 8, 30),
    ]
    spaces = [profiles.latent]
    if encoded:
        spaces = [
            unit_vectors(np.hstack([encoded.brief[:, -profiles.latent.shape[1] :], profiles.latent])),
            encoded.brief,
        ]
        searches.append(partial(nearest_by_vectors, encoded.glosses, depth + 2, _PROBES))
    searches.append(partial(nearest_by_vectors, spaces[0], depth, _PROBES))
    for tag in np.unique(candidates.pos):
        if len(rows := np.flatnonzero(is_word & (candidates.pos == tag) & (counts >= _FREQUENT))):
            searches += [partial(among, rows, nearest_by_vectors, space, 2 * depth, 2 * _PROBES) for space in spaces]
            searches.append(partial(among, rows, nearest_by_cells, profiles.whole, 2 * depth, 150, 60))
    yield from track(map_threads(lambda search: search(), searches, workers), "Finding neighbours", len(searches))

    spelled = membership(known.spellings[:, None].tolist(), len(candidates))
    for table in (known.contexts.cues["kinds"], known.contexts.cues["alias"], known.opposites, spelled @ spelled.T):
        yield table.nonzero()
    for declared in candidates.declared.values():
        yield declared.x, declared.y


def _through_equals(candidates: Candidates, pairs: Pairs) -> Found:
    """An abbreviation or a stated name meets the neighbours of the name that it stands for."""
    x, y = (
        np.concatenate([getattr(candidates.declared[kind], side) for kind in ("defined", "stated")]) for side in "xy"
    )
    shape = (len(candidates),) * 2
    equals = sparse.csr_array((np.ones(len(x), np.float32), (y, x)), shape)
    near = sparse.csr_array((np.ones(2 * len(pairs), np.float32), (pairs.owners, np.append(pairs.y, pairs.x))), shape)
    equals_few = equals.multiply(np.diff(near.indptr) < _MOST_INHERITED)
    return (equals_few @ near + equals @ equals.T).nonzero()


def tabulate_pairs(
    selection: Selection, known: Description, also: Sequence[Found] = (), depth: int = DEPTH
) -> PairTable:
    """The proposed pairs, and those of `also`."""
    candidates, contexts, parts, workers = known.candidates, known.contexts, known.parts, selection.compute.workers
    pairs = Pairs.among(propose_pairs(known, depth, workers), contexts.counts)
    pairs = Pairs.among([(pairs.x, pairs.y), _through_equals(candidates, pairs), *also], contexts.counts)
    names = np.unique(candidates.text, return_inverse=True)[1]
    pairs = pairs.take(np.flatnonzero(names[pairs.x] != names[pairs.y]))

    members = membership(parts.of_name, len(parts.text))
    overlaps = pair_products(members, members, pairs.x, pairs.y) > 0
    differences = Differences.of(parts.table(), pairs, overlaps, contexts.counts)
    measures = compare_letters(known.letters, pairs.x, pairs.y)
    discount = np.where(overlaps | share_a_stem(measures), np.float32(0.5), np.float32(1))

    def by_use() -> Features:
        found = corpus.usage_features(known.profiles, pairs, discount)
        if known.encoded:
            found |= wording.encoder_features(known.encoded, pairs, differences, discount, found, known.opposites)
        return found

    groups: list[Callable[[], Features]] = [
        by_use,
        partial(corpus.prediction_features, contexts, pairs, discount),
        partial(corpus.meeting_features, contexts, pairs),
        partial(corpus.grammar_features, candidates, contexts, pairs),
        partial(corpus.cue_features, candidates, contexts, pairs),
        partial(wording.letter_features, measures),
        partial(wording.part_features, candidates, parts, differences, pairs, known.profiles.latent, measures["start"]),
        partial(wording.dictionary_features, candidates, parts, pairs, selection.corpus.annotation.traits.dictionary),
        partial(wording.opposite_features, known.opposites, pairs, known.profiles),
    ]

    def compute(group: Callable[[], Features]) -> Features:
        return {name: values.astype(np.float32, copy=False) for name, values in group().items()}

    computed = track(map_threads(compute, groups, workers), "Comparing pairs", len(groups))
    features = {name: values for group in computed for name, values in group.items()}
    return PairTable(
        pairs, features, differences.swaps, differences.names[np.stack([differences.x, differences.y])].astype(np.int32)
    )

"""What the ranker sees of a pair: some scalars, and never which words they are."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.measures.association import ppmi
from textmine.runtime.executors import map_threads
from textmine.synonyms.candidates import CandidateMatcher, Candidates
from textmine.synonyms.contexts import FORMS, ContextCounts, tally
from textmine.synonyms.cues import CUES
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.similarity import (
    by_cell,
    nearest_pairs,
    pair_products,
    strongest_cells,
    unit_rows,
    unit_vectors,
    vector_products,
    with_values,
)
from textmine.synonyms.spelling import Spelling

Features = dict[str, np.ndarray]

VIEWS = {"left": 1.2, "right": 1.2, "second": 1.0, "frame": 1.0, "grammar": 1.0, "nearby": 0.9}
_SMOOTHING = 0.75
_CELLS_PER_VIEW = 600
_RANKED = ("context", "slot", "nearby", "prediction", "latent")
_LATENT_DIMENSIONS = 128


@dataclass(frozen=True)
class Profiles:
    """Each candidate's telling contexts: by view, and all views side by side. Rows have length 1."""

    views: dict[str, sparse.csr_array]
    whole: sparse.csr_array

    @classmethod
    def of(cls, contexts: ContextCounts) -> "Profiles":
        weighted = {name: _weigh(contexts.tables[name]) * np.float32(weight) for name, weight in VIEWS.items()}
        whole = unit_rows(sparse.hstack(list(weighted.values()), format="csr"))
        return cls({name: unit_rows(view) for name, view in weighted.items()}, whole)


def _weigh(counts: sparse.csr_array) -> sparse.csr_array:
    """PPMI, which overrates a context seen once, times a slowly growing function of the count."""
    weights = ppmi(counts, _SMOOTHING).astype(np.float32).multiply(with_values(counts, np.sqrt(np.log1p(counts.data))))
    return strongest_cells(weights.tocsr(), _CELLS_PER_VIEW)


def similar_pairs(
    candidates: Candidates, profiles: Profiles, vectors: np.ndarray | None, depth: int, workers: int | None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each candidate with its nearest of the same part of speech."""
    for tag in np.unique(candidates.pos[candidates.ranked]):
        rows = np.flatnonzero((candidates.pos == tag) & candidates.ranked)
        for x, y in nearest_pairs(profiles.whole[rows], None if vectors is None else vectors[rows], depth, workers):
            yield rows[x], rows[y]


def corpus_features(
    selection: Selection,
    finder: CandidateMatcher,
    contexts: ContextCounts,
    profiles: Profiles,
    pairs: Pairs,
    spelling: Spelling,
) -> Features:
    """The features that need no tags, no language and no encoder."""
    x, y = pairs.x, pairs.y
    views, workers = profiles.views, selection.compute.workers
    similarities = dict(
        zip(
            ["context", *views],
            map_threads(lambda rows: pair_products(rows, rows, x, y), [profiles.whole, *views.values()], workers),
            strict=True,
        )
    )
    counts = np.log(np.maximum(contexts.counts, 1))
    features = {"count_x": counts[x], "count_y": counts[y], "size": np.full(len(x), np.log1p(contexts.counts.sum()))}
    # Roots spread out the many small cosines of rare words.
    features |= {name: np.sqrt(values) for name, values in similarities.items()}
    features["slot"] = np.sqrt((similarities["left"] + similarities["right"] + similarities["frame"]) / 3)
    features |= _prediction(contexts.tables, pairs, workers)
    latent = _latent_vectors(profiles.whole)
    features["latent"] = vector_products(latent, latent, x, y)
    ranked = [(name, spelling.discounted(features[name])) for name in _RANKED]
    for standing in map_threads(lambda named: pairs.standing(*named), ranked, workers):
        features |= standing
    neighbours = unit_rows(pairs.neighbours(features["context_crowd_x"] + features["context_crowd_y"], 15))
    features["shared_neighbours"] = pair_products(neighbours, neighbours, x, y)
    return features | _meetings(selection, finder, pairs)


def _latent_vectors(profiles: sparse.csr_array) -> np.ndarray:
    """Roughly the leading singular vectors, in which two words can be close without sharing a context."""
    shared = profiles[:, np.flatnonzero(np.bincount(profiles.indices) > 2)]
    basis = np.random.default_rng(0).standard_normal((shared.shape[0], _LATENT_DIMENSIONS), np.float32)
    for _ in range(2):
        basis = shared @ (shared.T @ basis)
        variances, axes = np.linalg.eigh((basis.T @ basis).astype(np.float64))
        kept = variances > 1e-6 * variances.max(initial=0)
        basis = basis @ (axes[:, kept] / np.sqrt(variances[kept])).astype(np.float32)
    return unit_vectors(basis)


def _prediction(tables: Mapping[str, sparse.csr_array], pairs: Pairs, workers: int | None) -> Features:
    """How well each word's contexts predict the other's, and its own: the two are alike for a perfect synonym."""

    def predict(counts: sparse.csr_array) -> np.ndarray:
        totals, usual = by_cell(counts, counts.sum(axis=1)), counts.sum(axis=0)
        expected = totals * (usual / max(1, usual.sum())).astype(np.float32)[counts.indices]
        seen = counts.data.astype(np.float32)
        shares, gains = with_values(counts, seen / totals), with_values(counts, np.log1p(seen / expected))
        own = with_values(counts, shares.data * np.log1p((seen - 1) / expected)).sum(axis=1)  # leaving one out
        products = (pair_products(*sides, pairs.x, pairs.y) for sides in ((gains, shares), (shares, gains)))
        return np.stack([*products, own[pairs.x], own[pairs.y]])

    predicted = map_threads(predict, [tables[name] for name in VIEWS], workers)
    by_x, by_y, own_x, own_y = np.log(np.float32(0.05) + sum(predicted, np.float32(0)) / len(VIEWS))
    return {
        "predicted_by_x": by_x - own_x,
        "predicted_by_y": by_y - own_y,
        "predictable_x": own_x,
        "predictable_y": own_y,
        "prediction": 1 + (by_x + by_y - (own_x + own_y) / 2) / 2,
    }


def _meetings(selection: Selection, finder: CandidateMatcher, pairs: Pairs) -> Features:
    """How often the two words share a sentence or a document, against chance."""
    shared, held, units = np.zeros((2, len(pairs))), np.zeros((2, finder.size)), np.zeros(2)
    for counted in selection.map(_count_meetings, finder, pairs.x, pairs.y):
        for total, part in zip((shared, held, units), counted, strict=True):
            total += part
    features = {}
    for level, name in enumerate(("sentences", "documents")):
        expected = held[level, pairs.x] * held[level, pairs.y] / max(1, units[level])
        features[f"{name}_lift"] = np.log((shared[level] + 0.5) / (expected + 0.5))
        features[f"{name}_shared"] = np.sqrt(shared[level] / held[level, pairs.y].clip(1))
    spread = np.log(held[1].clip(1) / held[0].clip(1))
    return features | pairs.sides("spread", spread)


def _count_meetings(stream: Stream, finder: CandidateMatcher, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, ...]:
    mentions = finder.mentions(stream)
    documents = stream.shard.column("sentences", "document")
    counted = []
    for unit_of_sentence in (np.arange(len(documents)), documents):
        table = tally(mentions.rows, unit_of_sentence[mentions.sentences], (finder.size, unit_of_sentence[-1] + 1))
        table = with_values(table, np.ones(table.nnz))
        size = len(np.unique(unit_of_sentence[stream.part.in_scope]))
        counted.append((pair_products(table, table, x, y), np.diff(table.indptr), size))
    return tuple(map(np.array, zip(*counted, strict=True)))


def grammar_features(contexts: ContextCounts, pairs: Pairs) -> Features:
    """The features that come from tags, and from English constructions."""
    x, y = pairs.x, pairs.y
    tags, forms = (unit_rows(contexts.tables[name].sqrt()) for name in ("tags", "forms"))
    shares = forms.toarray()
    features = {
        "tag_distance": np.sqrt(np.maximum(0, 1 - pair_products(tags, tags, x, y))),
        "form_distance": np.sqrt(np.maximum(0, 1 - vector_products(shares, shares, x, y))),
    }
    for form in ("name", "-s"):
        features |= pairs.sides(form.replace("-s", "plural"), shares[:, FORMS.index(form)] ** 2)
    for cue in CUES:
        forward, backward = (cue_counts(contexts, cue, *sides) for sides in ((x, y), (y, x)))
        if cue == "kinds":
            features |= {"cue_y_is_kind": np.log1p(forward), "cue_x_is_kind": np.log1p(backward)}
        else:
            features[f"cue_{cue}"] = np.log1p(forward + backward)
    listed = contexts.tables["and"] + contexts.tables["or"] + contexts.tables["list"]
    listed = (listed + listed.T).tocsr()
    companions, habit = unit_rows(listed.sqrt()), np.sqrt(listed.sum(axis=1) / contexts.counts.clip(1))
    return features | {
        "same_lists": np.sqrt(pair_products(companions, companions, x, y)),
        **pairs.sides("listed", habit),
    }


def cue_counts(contexts: ContextCounts, cue: str, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return contexts.tables[cue][x, y] if len(x) else np.zeros(0, np.int32)

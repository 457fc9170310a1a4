"""What the corpus says of a pair: how alike the two are in use, and how they meet. Never which words they are."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textmine.corpus.shard import TAG
from textmine.measures.association import ppmi
from textmine.synonyms.candidates import Candidates
from textmine.synonyms.contexts import BORDER, Contexts
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.similarity import (
    by_cell,
    pair_products,
    strongest_cells,
    unit_rows,
    unit_vectors,
    vector_products,
    with_values,
)

Features = dict[str, np.ndarray]

VIEWS = {"left": 1.2, "right": 1.2, "second": 1.0, "frame": 1.0, "grammar": 1.0, "nearby": 0.9}
_SMOOTHING = 0.75
_CELLS_PER_VIEW = 600
_LATENT_DIMENSIONS = 96
_NOMINAL = [TAG["NOUN"], TAG["PROPN"]]


@dataclass(frozen=True)
class Profiles:
    """Each candidate's telling contexts: by view, and all views side by side. Rows have length 1."""

    views: dict[str, sparse.csr_array]
    whole: sparse.csr_array
    latent: np.ndarray
    documents: sparse.csr_array

    @classmethod
    def of(cls, contexts: Contexts) -> "Profiles":
        weighted = {name: _weigh(contexts.tables[name]) * np.float32(weight) for name, weight in VIEWS.items()}
        whole = unit_rows(sparse.hstack(list(weighted.values()), format="csr"))
        views = {name: unit_rows(view) for name, view in weighted.items()}
        return cls(views, whole, _latent_vectors(whole), unit_rows(contexts.units["documents"]))


def _weigh(counts: sparse.csr_array) -> sparse.csr_array:
    """PPMI, which overrates a context seen once, times a slowly growing function of the count."""
    weights = ppmi(counts, _SMOOTHING).astype(np.float32).multiply(with_values(counts, np.sqrt(np.log1p(counts.data))))
    return strongest_cells(weights.tocsr(), _CELLS_PER_VIEW)


def _latent_vectors(profiles: sparse.csr_array) -> np.ndarray:
    """Roughly the leading singular vectors, in which two words can be close without sharing a context."""
    shared = profiles[:, np.flatnonzero(np.bincount(profiles.indices) > 2)]
    basis = np.random.default_rng(0).standard_normal((shared.shape[0], _LATENT_DIMENSIONS), np.float32)
    for _ in range(2):
        basis = shared @ (shared.T @ basis)
        variances, axes = np.linalg.eigh((basis.T @ basis).astype(np.float64))
        kept = variances > 1e-6 * variances.max(initial=0)
        basis = basis @ (axes[:, kept] / np.sqrt(variances[kept])).astype(np.float32)
    return np.ascontiguousarray(unit_vectors(basis))


def usage_features(profiles: Profiles, pairs: Pairs, discount: np.ndarray) -> Features:
    """The similarity of the contexts. `discount` keeps pairs that share letters from crowding the rest."""
    x, y = pairs.x, pairs.y
    views = {"context": profiles.whole, **profiles.views}
    features = {name: np.sqrt(pair_products(rows, rows, x, y)) for name, rows in views.items()}
    features["slot"] = np.sqrt((features["left"] ** 2 + features["right"] ** 2 + features["frame"] ** 2) / 3)
    features["latent"] = vector_products(profiles.latent, profiles.latent, x, y)
    for name in ("context", "slot", "nearby", "latent"):
        features |= pairs.standing(name, features[name] * discount)
    neighbours = unit_rows(pairs.neighbours(features["context_crowd_x"] + features["context_crowd_y"], 15))
    return features | {"shared_neighbours": pair_products(neighbours, neighbours, x, y)}


def prediction_features(contexts: Contexts, pairs: Pairs, discount: np.ndarray) -> Features:
    """How well each word's contexts predict the other's, and its own: the two are alike for a perfect synonym."""

    def predict(counts: sparse.csr_array) -> np.ndarray:
        totals, usual = by_cell(counts, counts.sum(axis=1)), counts.sum(axis=0)
        expected = totals * (usual / max(1, usual.sum())).astype(np.float32)[counts.indices]
        seen = counts.data.astype(np.float32)
        shares, gains = with_values(counts, seen / totals), with_values(counts, np.log1p(seen / expected))
        own = with_values(counts, shares.data * np.log1p((seen - 1) / expected)).sum(axis=1)  # leaving one out
        products = (pair_products(*sides, pairs.x, pairs.y) for sides in ((gains, shares), (shares, gains)))
        return np.stack([*products, own[pairs.x], own[pairs.y]])

    predicted = (predict(contexts.tables[name]) for name in VIEWS)
    by_x, by_y, own_x, own_y = np.log(np.float32(0.05) + sum(predicted, np.float32(0)) / len(VIEWS))
    return {
        "predicted_by_x": by_x - own_x,
        "predicted_by_y": by_y - own_y,
        "predictable_x": own_x,
        "predictable_y": own_y,
        **pairs.standing("prediction", (1 + (by_x + by_y - (own_x + own_y) / 2) / 2) + (discount - 1) / 2),
    }


def meeting_features(contexts: Contexts, pairs: Pairs) -> Features:
    """How often the two occur, and how often they share a sentence or a document, against chance."""
    x, y, counts = pairs.x, pairs.y, np.log(contexts.counts.clip(1))
    features, held = {**pairs.sides("count", counts), "count_ratio": counts[x] - counts[y]}, {}
    for name, table in contexts.units.items():
        share, held[name] = contexts.shares[name], np.diff(table.indptr) / contexts.shares[name]
        drawn = np.minimum(share[x], share[y])
        shared = pair_products(table, table, x, y)
        expected = held[name][x] * held[name][y] * drawn / max(1, np.count_nonzero(np.bincount(table.indices)))
        features[f"{name}_lift"] = np.log((shared + 0.5) / (expected + 0.5))
        features[f"{name}_shared_x"] = shared / drawn / held[name][x].clip(1)
        features[f"{name}_shared_y"] = shared / drawn / held[name][y].clip(1)
    return features | pairs.sides("spread", np.log(held["documents"].clip(1) / held["sentences"].clip(1)))


def grammar_features(candidates: Candidates, contexts: Contexts, pairs: Pairs) -> Features:
    """From the candidates' tags and forms, and from the tags beside them."""
    x, y = pairs.x, pairs.y
    tags, forms = (unit_rows(contexts.tables[name].sqrt()) for name in ("tags", "forms"))
    before, after = np.divmod(np.arange((BORDER + 1) ** 2), BORDER + 1)
    places = {
        "modified": np.isin(before, [*_NOMINAL, TAG["ADJ"]]),
        "modifying": np.isin(after, _NOMINAL),
        "determined": before == TAG["DET"],
        "numbered": (before == TAG["NUM"]) | (after == TAG["NUM"]),
    }
    features = {"tags": pair_products(tags, tags, x, y), "forms": pair_products(forms, forms, x, y)}
    totals = contexts.tables["tags"].sum(axis=1).clip(1)
    for name, columns in places.items():
        features |= pairs.sides(name, contexts.tables["tags"] @ columns.astype(np.float32) / totals)
    capitals, weights = contexts.share_of("capitals"), np.sqrt(contexts.counts + 1)
    classes = np.select([candidates.pos == TAG[tag] for tag in ("NOUN", "ADJ", "VERB", "ADV")], [0, 1, 2, 3], -1)
    return features | {
        **pairs.sides("capitals", capitals - capitals @ weights / max(1, weights.sum()) > 0.5),
        **pairs.sides("name", contexts.share_of("name")),
        **pairs.sides("plural", contexts.share_of("-s")),
        **pairs.sides("class", classes),
        "same_class": classes[x] == classes[y],
    }


def cue_features(candidates: Candidates, contexts: Contexts, pairs: Pairs) -> Features:
    """What the text says: in definitions, in brackets, in lists and in contrasts."""
    features = {kind: pairs.spread(one.x, one.y, one.times) for kind, one in candidates.declared.items()}
    for kind, table in contexts.cues.items():
        if kind == "kinds":
            features |= {"y_is_kind": cells_of(table, pairs.x, pairs.y), "x_is_kind": cells_of(table, pairs.y, pairs.x)}
        else:
            both = (table + table.T).tocoo()
            features[f"cue_{kind}"] = pairs.spread(both.row, both.col, both.data)
    listed = contexts.cues["and"] + contexts.cues["or"] + contexts.cues["list"]
    listed = (listed + listed.T).tocsr()
    companions = unit_rows(listed.sqrt())
    defined = np.bincount(candidates.declared["defined"].y, minlength=len(candidates)) > 0
    return features | {
        "same_lists": pair_products(companions, companions, pairs.x, pairs.y),
        **pairs.sides("listed", listed.sum(axis=1) / contexts.counts.clip(1)),
        **pairs.sides("is_defined", defined),
    }


def cells_of(table: sparse.csr_array, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.asarray(table[x, y]) if len(x) else np.zeros(0, np.int32)

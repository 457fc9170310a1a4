"""All that a corpus may add to a terminology: labels, and narrower, related and new terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textmine.encoder.model import Encoder
from textmine.formats.terminologies.concepts import in_one_hierarchy
from textmine.options.terminology import EnrichOptions
from textmine.synonyms.verdicts import JudgedPairs
from textmine.terminology.equivalents import judge_labels, label_pairs, new_labels, other_spellings, queries_of
from textmine.terminology.hierarchy import Hierarchy
from textmine.terminology.labels import Labels
from textmine.terminology.related import related_terms
from textmine.terms.extraction import FoundTerms

_ASKED_TERMS = 5000  # the best terms meet the labels even if they are too rare for a list of synonyms
_LEAST_TERM_SCORE = 0.02  # below it are chance phrases, such as "lowest unemployment"
_LEAST_PARENT_CHANCE = 0.2
_NAME_WEIGHT = 0.75  # few glossaries want people and places
# The columns of a proposal, each with what it holds where a kind of row has no use for it.
_COLUMNS = {
    "place": -1,  # of the concept
    "label": "",  # by which the concept is meant
    "text": "",
    "key": "",
    "surface": "",  # only for a label's other spelling, which has the label's key
    "relation": "",
    "score": np.nan,
    "count": 0,
    "evidence": "",
    "pos": "",
    "pair": -1,  # the row of the judged pairs
}


@dataclass(frozen=True)
class Proposals:
    rows: pd.DataFrame  # with `name`, the row of the judged names, or -1
    judged: JudgedPairs
    concept_names: np.ndarray  # the same for each concept's first label
    encoder: Encoder | None


def propose(labels: Labels, found: FoundTerms, decisions: pd.DataFrame | None, options: EnrichOptions) -> Proposals:
    hierarchy = Hierarchy(labels)
    usable = labels.table[~hierarchy.is_foreign]
    spellings, terms = _terms(labels, found.ranking.rows)
    queries, unknown = queries_of(labels, usable, decisions), terms[~terms["is_known"]]
    kinds = terms[terms["pos"].isin(["NOUN", "X"]) & (terms["score"] >= _LEAST_TERM_SCORE)]
    asked = [
        *spellings["text"][spellings["term"] < _ASKED_TERMS],
        *hierarchy.with_known_heads(kinds["text"].tolist())[:_ASKED_TERMS],
    ]
    judged = judge_labels(labels, queries, asked, found.encoder, options)
    commonest = judged.names.sort_values("count", ascending=False, kind="stable").drop_duplicates("key")["key"]

    def names_of(rows: pd.DataFrame) -> np.ndarray:
        return np.append(commonest.index, -1)[pd.Index(commonest).get_indexer(rows["key"])]

    pairs, label_names = label_pairs(queries, judged), names_of(labels.table)
    parts = [
        other_spellings(labels, spellings).assign(pos="NOUN"),
        new_labels(labels, pairs, found.table.definitions),
        _narrower(hierarchy, kinds.assign(name=names_of(kinds)), judged.vectors, label_names),
        _stated_kinds(pairs),
        *([related_terms(labels, usable, unknown, options.min_count)] if "related" in options.relations else []),
        _new(unknown),
        _unused(labels, usable, spellings),
    ]
    empty = pd.DataFrame([_COLUMNS]).head(0)
    parts = [part.assign(**{n: v for n, v in _COLUMNS.items() if n not in part})[list(_COLUMNS)] for part in parts]
    rows = pd.concat([part.astype(empty.dtypes) for part in parts], ignore_index=True)
    rows = rows[_is_news(labels, rows)]
    return Proposals(rows.assign(name=names_of(rows)), judged, label_names[labels.table["is_preferred"]], found.encoder)


def _terms(labels: Labels, rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every spelling of every term; and the terms, each in a label's spelling if it has one, or else spelled out."""
    texts = pd.concat([rows["term"], rows["variants"].list.flatten().astype("str")]).sort_index(kind="stable")
    spellings = pd.DataFrame({"term": texts.index, "text": texts.array, "key": pd.array(labels.keys(texts), "str")})
    merits = {
        "is_known": spellings["key"].isin(list(labels.owners)),
        "letters": spellings["key"].str.len(),
    }
    best = spellings.assign(**merits).sort_values(list(merits), ascending=False, kind="stable").drop_duplicates("term")
    terms = rows[["score", "count", "pos"]].join(best.set_index("term"))
    return spellings, terms.assign(is_name=terms["pos"] == "PROPN", pos=terms["pos"].replace("PROPN", "NOUN"))


def _narrower(
    hierarchy: Hierarchy, terms: pd.DataFrame, vectors: np.ndarray | None, label_names: np.ndarray
) -> pd.DataFrame:
    parents = hierarchy.place(terms["text"].tolist(), vectors, terms["name"].to_numpy(), label_names)
    rows = [(term, *one) for term, found in zip(terms.index, parents, strict=True) for one in found]
    frame = pd.DataFrame(rows, columns=["term", "place", "chance", "evidence"]).astype({"term": int, "chance": float})
    frame = frame[frame["chance"] >= _LEAST_PARENT_CHANCE].join(terms, on="term")
    return frame.assign(relation="narrower", score=frame["score"] * frame["chance"])


def _stated_kinds(pairs: pd.DataFrame) -> pd.DataFrame:
    """As in "grains such as wheat"."""
    pairs = pairs[pairs["relation"].isin(["narrower", "instance"]) & (pairs["reason"] == "given as an example")]
    evidence = [f"given as an example of '{label}'" for label in pairs["label"]]
    return pairs.assign(relation="narrower", score=pairs["confidence"] * pairs["trust"], evidence=evidence, pair=-1)


def _new(terms: pd.DataFrame) -> pd.DataFrame:
    terms = terms[terms["text"].str.len() > 1]
    evidence = np.where(terms["is_name"], "a name that fits no concept", "a term that fits no concept")
    score = terms["score"] * np.where(terms["is_name"], _NAME_WEIGHT, 1)
    return terms.assign(relation="new", score=score, evidence=evidence)


def _unused(labels: Labels, usable: pd.DataFrame, spellings: pd.DataFrame) -> pd.DataFrame:
    used = usable["place"][
        (usable["count"] > 0) | usable["key"].isin(spellings["key"][spellings["key"].isin(usable["key"])])
    ]
    places = np.setdiff1d(np.arange(len(labels.concepts)), used)
    has_homonym = np.isin(places, labels.table["place"][labels.table["count"] > 0])
    evidence = np.where(has_homonym, "only a shortened label occurs, in another sense", "no label occurs")
    return pd.DataFrame({"place": places, "relation": "unused", "evidence": evidence})


def _is_news(labels: Labels, rows: pd.DataFrame) -> np.ndarray:
    """A link between two concepts must neither repeat nor contradict the terminology."""
    is_news = np.ones(len(rows), bool)
    links = np.flatnonzero(rows["relation"].isin(["narrower", "related"]) & rows["key"].isin(list(labels.owners)))
    for number, row in zip(links, rows.take(links).itertuples(), strict=True):
        concept, others = labels.concepts[row.place], [labels.concepts[other] for other in labels.owners[row.key]]
        is_news[number] = not any(
            (row.relation == "narrower" and other.broader)
            or in_one_hierarchy(concept.id, other.id, labels.by_id)
            or other.id in concept.related
            or concept.id in other.related
            for other in others
        )
    return is_news

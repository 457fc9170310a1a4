"""From all proposals to the table that a reviewer reads: each pair once, the best of each kind, with examples."""

from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np
import pandas as pd

from textmine.corpus.selection import Selection
from textmine.formats.terminologies.concepts import in_one_hierarchy
from textmine.options.export import EQUIVALENTS
from textmine.options.terminology import EnrichOptions
from textmine.review.decisions import decisions_for, pair_keys
from textmine.search.examples import find_examples
from textmine.search.queries import Query
from textmine.terminology.label_keys import without_qualifier
from textmine.terminology.matching import Matching, Proposal

COLUMNS = ["concept", "candidate", "relation", "score", "decision", "count", "evidence", "example", "pos", "concept_id"]
_SECTION = {**dict.fromkeys(EQUIVALENTS, 0), "narrower": 1, "related": 2, "new": 3, "unused": 4}
_FITS_A_CONCEPT = 0.5  # a term that is proposed with a lower score may be new after all
_NAME_WEIGHT = 0.75  # few glossaries want people and places


def listing(
    matching: Matching, proposals: Iterable[Proposal], decisions: pd.DataFrame | None, options: EnrichOptions
) -> pd.DataFrame:
    best = _best_of_each_pair(matching, proposals)
    frame = _as_frame(matching, best, decisions)
    others = [*_new_terms(matching, compress(best, frame["decision"] != "reject")), *_unused(matching)]
    frame = pd.concat([frame, _as_frame(matching, others, decisions)], ignore_index=True)
    frame = _shown(frame[frame["relation"].isin(options.relations) & (frame["decision"] != "reject")], options)
    frame["count"] = _counts(frame, matching)
    is_rare = (frame["count"] < options.min_count) & (frame["section"] == 0) & (frame["decision"] != "accept")
    frame = frame[~is_rare].reset_index(drop=True)
    return frame.assign(example=_examples(frame, matching))[COLUMNS]


def _best_of_each_pair(matching: Matching, proposals: Iterable[Proposal]) -> list[Proposal]:
    """One proposal for a concept and a candidate, and none for what the terminology already says or denies."""
    by_id = {concept.id: concept for concept in matching.concepts}

    def is_news(proposal: Proposal) -> bool:
        concept = matching.concepts[proposal.concept]
        owners = matching.owners(without_qualifier(proposal.candidate))
        if proposal.relation in EQUIVALENTS:
            is_another_concept = bool(owners) and proposal.concept not in owners
            is_label = any(matching.has_label(owner, proposal.candidate) for owner in {proposal.concept, *owners})
            return not is_another_concept and not is_label
        return not any(
            in_one_hierarchy(concept.id, other.id, by_id) or other.id in concept.related or concept.id in other.related
            for other in map(matching.concepts.__getitem__, owners)
        )

    def precedence(proposal: Proposal) -> tuple[bool, bool, float]:
        # A term's score says nothing about the relation, so it yields to good evidence of the same meaning.
        is_same = proposal.relation in EQUIVALENTS and proposal.score >= _FITS_A_CONCEPT
        return proposal.relation == "related", not is_same, -proposal.score

    best: dict[tuple[int, str], Proposal] = {}
    for proposal in sorted(filter(is_news, proposals), key=precedence):
        best.setdefault((proposal.concept, matching.wording.surface(proposal.candidate)), proposal)
    return [proposal._replace(candidate=_as_written(proposal, matching)) for proposal in best.values()]


def _as_written(proposal: Proposal, matching: Matching) -> str:
    """A link to another concept must bear its name, or writing it back would make a second one."""
    owners = {} if proposal.relation in EQUIVALENTS else matching.owners(without_qualifier(proposal.candidate))
    if names := [matching.names[other] for other in owners]:
        return proposal.candidate if proposal.candidate in names else names[0]
    return matching.wording.with_ending_of(proposal.candidate, matching.labels[proposal.concept])


def _new_terms(matching: Matching, proposals: Iterable[Proposal]) -> Iterator[Proposal]:
    placed = {
        matching.wording.key(proposal.candidate)
        for proposal in proposals
        if proposal.relation != "related" and proposal.score >= _FITS_A_CONCEPT
    }
    for term in matching.unknown_terms:
        if placed.isdisjoint(term.keys) and len(term.text) > 1:
            kind, weight = ("name", _NAME_WEIGHT) if term.is_name else ("term", 1)
            yield Proposal(-1, term.text, "new", weight * term.score, f"a {kind} that fits no concept", term.pos)


def _unused(matching: Matching) -> Iterator[Proposal]:
    for concept in sorted(set(range(len(matching.concepts))) - matching.used):
        yield Proposal(concept, "", "unused", np.nan, "no label occurs", "")


def _as_frame(matching: Matching, proposals: list[Proposal], decisions: pd.DataFrame | None) -> pd.DataFrame:
    frame = pd.DataFrame(proposals, columns=Proposal._fields).rename(columns={"concept": "place"})
    texts = dict.fromkeys(["candidate", "relation", "evidence", "pos"], "str")
    frame = frame.astype({"place": "int64", "score": float, **texts})
    ids = [concept.id for concept in matching.concepts]
    frame = frame.assign(
        concept=pd.array([*matching.names, ""], dtype="str").take(frame["place"]),
        concept_id=pd.array([*ids, ""], dtype="str").take(frame["place"]),
        section=frame["relation"].map(_SECTION).astype("int64"),
        score=frame["score"].round(4),
    )
    verdicts = "" if decisions is None else decisions_for(frame, decisions).where(frame["candidate"] != "", "")
    return frame.assign(decision=verdicts)


def _shown(frame: pd.DataFrame, options: EnrichOptions) -> pd.DataFrame:
    """An accepted row is listed whatever its rank, so that it can be written back."""
    order = ["section", "score", "concept", "candidate", "place"]
    frame = frame.sort_values(order, ascending=[True, False, True, True, True])
    limit = np.where(frame["relation"] == "new", options.new_terms, options.per_concept)
    is_accepted = frame["decision"] == "accept"
    rank = frame[~is_accepted].groupby(["place", "relation"]).cumcount().reindex(frame.index, fill_value=0)
    frame = frame[is_accepted | ((rank < limit) & ~(frame["score"] < (options.min_score or 0)))]
    # A decision holds for a pair in either order, so two concepts are listed together once.
    return frame[~pair_keys(frame["concept"], frame["candidate"]).duplicated() | (frame["relation"] == "unused")]


def _counts(frame: pd.DataFrame, matching: Matching) -> np.ndarray:
    """A new label counts as it is spelled, and any other term in all its spellings."""
    texts = list(map(without_qualifier, frame["candidate"]))
    spelled = matching.count(filter(None, texts))
    in_all = {matching.wording.key(term.text): term.count for term in matching.terms}
    counts = [
        max(spelled.get(text, 0), 0 if relation in EQUIVALENTS else in_all.get(matching.wording.key(text), 0))
        for text, relation in zip(texts, frame["relation"], strict=True)
    ]
    return np.array(counts, np.int64)


def _examples(frame: pd.DataFrame, matching: Matching) -> pd.Series:
    """A sentence with the candidate. For a related term, one that has the concept too, where its first label does."""
    label_of = {concept: label for label, concepts in reversed(matching.concepts_of.items()) for concept in concepts}
    examples = pd.Series("", index=frame.index, dtype="str")

    def fill(wanted: pd.Series, selection: Selection, with_concept: bool = False) -> None:
        rows = frame[wanted & (examples == "")]
        queries = [
            Query((without_qualifier(row.candidate), *([label_of[row.place]] if with_concept else [])))
            for row in rows.itertuples()
        ]
        examples[rows.index] = [found[0].text if found else "" for found in find_examples(selection, queries, limit=1)]

    is_acronym = frame["candidate"].isin(list(matching.wording.acronyms))
    if is_acronym.any():
        fill(is_acronym, matching.reselected(form="text"))
    fill(frame["relation"] == "related", matching.selection, with_concept=True)
    fill(frame["candidate"] != "", matching.selection)
    return examples

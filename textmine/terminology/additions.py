"""From chosen rows to concepts: new groups of synonyms, or additions to the concepts of a terminology."""

from collections import defaultdict
from typing import Any

import pandas as pd

from textmine.formats.terminologies.concepts import (
    Concept,
    Label,
    LabelKind,
    ancestors,
    distinct_names,
    in_one_hierarchy,
    make_id,
    merged,
)
from textmine.languages import language_of
from textmine.languages.folding import Fold, Folding
from textmine.options.export import EQUIVALENTS
from textmine.runtime.progress import log


def synonym_groups(links: pd.DataFrame) -> list[Concept]:
    """Groups in which every two words are a chosen pair, and which together hold all the pairs.

    So bank-shore and bank-lender stay two groups, and shore never becomes a synonym of lender.
    """
    pairs = [row for row in links.itertuples() if row.synonym and row.term != row.synonym]
    partners: defaultdict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for row in pairs:
        partners[row.term, row.pos][row.synonym] = partners[row.synonym, row.pos][row.term] = row
    concepts, heads = [], set()
    covered: set[tuple[str, str, str]] = set()
    for row in pairs:
        if (row.term, row.synonym, row.pos) in covered:
            continue
        group = [row.term, row.synonym]
        for word in min((partners[member, row.pos] for member in group), key=len):
            if all(word in partners[member, row.pos] for member in group):
                group.append(word)
        covered.update((one, other, row.pos) for one in group for other in group)
        if row.relation == "abbreviation":
            group[:2] = sorted(group[:2], key=len, reverse=True)
        head = next((word for word in group if word not in heads), group[0])  # two concepts should not share a name
        heads.add(head)
        others = [_label(partners[head, row.pos][word], word, "", head) for word in group if word != head]
        concepts.append(Concept(make_id(*sorted(group), row.pos), [Label(head, "", "preferred", row.pos), *others]))
    grouped = {word for word, _ in partners}
    lone = [row for row in links.itertuples() if not row.synonym and row.term not in grouped]
    return merged([*concepts, *(_new_concept(row.term, row.pos, "") for row in lone)])


def _label(row: Any, text: str, language: str, head: str) -> Label:
    kind: LabelKind = "synonym" if row.relation == "abbreviation" and len(text) > len(head) else row.relation
    return Label(text, language, kind, row.pos, "" if pd.isna(row.score) else f"textmine score {row.score:.2f}")


def _new_concept(text: str, pos: str, language: str, concept_id: str = "") -> Concept:
    return Concept(concept_id or make_id(text), [Label(text, language, "preferred", pos)])


def additions_to(concepts: list[Concept], links: pd.DataFrame, language: str) -> tuple[list[Concept], pd.DataFrame]:
    """What the rows add to these concepts, and the rows that do add something."""
    growing = _GrowingTerminology(concepts, language, [*links["term"], *links["synonym"]])
    # Labels first, so that a synonym does not become a concept too; then the hierarchy, which `related` may not repeat.
    order = {"new": 1, "narrower": 2, "related": 3}
    ordered = links.sort_values("relation", key=lambda relations: relations.map(order).fillna(0), kind="stable")
    used = [row.Index for row in ordered.itertuples() if growing.add(row)]
    if lost := growing.unplaced:
        log.warning("Rows about no concept of the terminology, such as '%s', are not written: %d.", lost[0], len(lost))
    return merged(growing.additions), links[links.index.isin(used)]


def concepts_named_in(links: pd.DataFrame) -> list[Concept]:
    """Stand-ins for the concepts of an enrichment whose terminology is not at hand."""
    rows = (row for row in links.itertuples() if row.synonym)
    return merged(_new_concept(row.term.removesuffix(f" ({row.concept_id})"), "", "", row.concept_id) for row in rows)


class _GrowingTerminology:
    def __init__(self, concepts: list[Concept], language: str, texts: list[str]) -> None:
        self.language = language
        self.by_id = {concept.id: concept for concept in merged(concepts)}
        whole = list(self.by_id.values())
        named = [*zip(distinct_names(whole, language), whole, strict=True)]
        named += [(label.text, concept) for concept in whole for label in concept.labels_in(language)]
        texts = [*texts, *(name for name, _ in named)]
        self.key = dict(zip(texts, Folding(language_of(language)).texts(texts, Fold.CASE | Fold.REGIONAL), strict=True))
        self.by_label = {self.key[name]: concept for name, concept in reversed(named)}
        # New labels are tagged as the terminology tags that language: en, en-GB or not at all.
        tags = (label.language for concept in concepts for label in concept.labels_in(language))
        self.tag = next(tags, "")
        self.additions: list[Concept] = []
        self.unplaced: list[str] = []
        self.partners: defaultdict[str, set[str]] = defaultdict(set)  # `related` holds both ways
        for concept in whole:
            for other in concept.related:
                self._relate(concept.id, other)

    def _relate(self, one: str, other: str) -> None:
        self.partners[one].add(other)
        self.partners[other].add(one)

    def add(self, row: Any) -> bool:
        if row.relation == "new":
            return self.key[row.term] not in self.by_label and bool(self._concept_for(row.term, row.pos))
        concept, candidate = self.by_id.get(row.concept_id) or self.by_label.get(self.key[row.term]), row.synonym
        if concept is None and row.relation in EQUIVALENTS:
            concept, candidate = self.by_label.get(self.key[row.synonym]), row.term
        if concept is None:
            self.unplaced.append(row.term)
            return False
        if row.relation in EQUIVALENTS:
            return self._add_label(concept, candidate, row)
        return row.relation in ("narrower", "related") and self._link(
            concept, self._concept_for(candidate, row.pos), row
        )

    def _add_label(self, concept: Concept, text: str, row: Any) -> bool:
        present = concept.labels_in(self.language)
        if any(label.text == text for label in present):
            return False
        label = _label(row, text, present[0].language if present else self.tag, concept.name(self.language))
        concept.labels.append(label)
        self.by_label.setdefault(self.key[text], concept)
        self.additions.append(Concept(concept.id, [label]))
        return True

    def _link(self, concept: Concept, other: Concept, row: Any) -> bool:
        if in_one_hierarchy(concept.id, other.id, self.by_id) or other.id in self.partners[concept.id]:
            return False
        if row.relation == "related":
            self._relate(concept.id, other.id)
            self.additions.append(Concept(concept.id, related=[other.id]))
        elif self._would_rank_related(concept, other):
            log.warning("'%s' is not put under '%s': that would join two related concepts.", row.synonym, row.term)
            return False
        else:
            other.broader.append(concept.id)
            self.additions.append(Concept(other.id, broader=[concept.id]))
        return True

    def _would_rank_related(self, parent: Concept, child: Concept) -> bool:
        """Whether the link would put one of two related concepts above the other, which SKOS forbids."""
        above = ancestors(parent.id, self.by_id) | {parent.id}
        partners = {each for one in above for each in self.partners[one]}
        return any(child.id == each or child.id in ancestors(each, self.by_id) for each in partners)

    def _concept_for(self, text: str, pos: str) -> Concept:
        if self.key[text] not in self.by_label:
            concept = _new_concept(text, pos, self.tag)
            self.by_id[concept.id] = self.by_label[self.key[text]] = concept
            self.additions.append(_new_concept(text, pos, self.tag))
        return self.by_label[self.key[text]]

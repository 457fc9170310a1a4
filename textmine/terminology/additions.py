"""From chosen rows to concepts: new groups of synonyms, or additions to the concepts of a terminology."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd

from textmine.formats.terminologies.concepts import (
    Concept,
    Field,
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
from textmine.review.groups import synonym_groups
from textmine.runtime.progress import log

HIERARCHY = ("narrower", "instance", "broader")
# Labels first, so that a synonym does not become a concept too; then the hierarchy, which `related` may not repeat.
_ORDER = dict.fromkeys(EQUIVALENTS, 0) | {"new": 1} | dict.fromkeys(HIERARCHY, 2) | {"related": 3}


def grouped_concepts(links: pd.DataFrame, language: str) -> list[Concept]:
    """A concept for each group of synonyms among these rows."""
    pairs = links[links["relation"].isin(EQUIVALENTS)]
    row_of = {}
    for row in pairs.itertuples():
        row_of[row.term, row.synonym] = row_of[row.synonym, row.term] = row
    concepts, heads = [], set()
    for words, pos in synonym_groups(pairs, language):
        rows = {word: [row_of[word, other] for other in words if (word, other) in row_of] for word in words}
        short = {word for word in words if any(_kind(row, word) == "abbreviation" for row in rows[word])}
        head = min(words, key=lambda word: (word in short, word in heads))  # two concepts should not share a name
        heads.add(head)
        labels = [Label(head, "", "preferred", pos)]
        for word in words:
            if word != head:
                row = row_of.get((head, word)) or (rows[word] or rows[head])[0]
                labels.append(_label(row, word, "", "abbreviation" if word in short else _kind(row, word)))
        concepts.append(Concept(make_id(*sorted(words), pos), labels))
    return concepts


def _kind(row: Any, text: str) -> LabelKind:
    """Of a pair that is an abbreviation, only the shorter word is one."""
    is_long_form = row.relation == "abbreviation" and len(text) > min(len(row.term), len(row.synonym))
    return "synonym" if is_long_form else row.relation


def _label(row: Any, text: str, language: str, kind: LabelKind) -> Label:
    notes = () if pd.isna(row.score) else (Field("note", f"textmine score {row.score:.2f}"),)
    return Label(text, language, kind, row.pos, notes)


def _new_concept(text: str, pos: str, language: str, concept_id: str = "") -> Concept:
    return Concept(concept_id or make_id(text), [Label(text, language, "preferred", pos)])


def concepts_named_in(links: pd.DataFrame) -> list[Concept]:
    """Stand-ins for the concepts of an enrichment whose terminology is not at hand."""
    rows = (row for row in links.itertuples() if row.synonym)
    return merged(_new_concept(row.term.removesuffix(f" ({row.concept_id})"), "", "", row.concept_id) for row in rows)


def additions_to(
    concepts: list[Concept], links: pd.DataFrame, language: str, *, is_open: bool = False
) -> tuple[list[Concept], pd.DataFrame, pd.DataFrame]:
    """What the rows add to these concepts, the rows that do add something, and those that are about none of them.

    If the concepts are an open set, a link between two unknown terms adds both.
    """
    growing = _GrowingTerminology(concepts, language, [*links["term"], *links["synonym"]], is_open)
    ordered = links.sort_values("relation", key=lambda relations: relations.map(_ORDER), kind="stable")
    used = [row.Index for row in ordered.itertuples() if growing.add(row)]
    return merged(growing.additions), links[links.index.isin(used)], links[links.index.isin(growing.unplaced)]


class _GrowingTerminology:
    def __init__(self, concepts: list[Concept], language: str, texts: list[str], is_open: bool) -> None:
        self.language, self.is_open = language, is_open
        whole = merged(concepts)
        self.by_id = {concept.id: concept for concept in whole}
        labels = [(label, concept) for concept in whole for label in concept.labels_in(language)]
        named = [*zip(distinct_names(whole, language), whole, strict=True)]
        named.sort(key=lambda entry: entry[1].is_obsolete)  # a current entry may have taken over its name
        named += [(label.text, concept) for label, concept in labels]
        texts = list({*texts, *(name for name, _ in named)})
        folding = Folding(language_of(language))
        self.spelling, self.lemma, self.key = (
            dict(zip(texts, folding.texts(texts, levels), strict=True))
            for levels in (Fold.CASE, Fold.CASE | Fold.INFLECTION, Fold.TERM)
        )
        self.by_spelling: dict[str, Concept] = {}
        self.by_key: dict[str, Concept] = {}
        self._index(named)
        # New labels are tagged as the terminology tags that language: en, en-GB or not at all.
        self.tag = next((label.language for label, _ in labels), "")
        self.additions: list[Concept] = []
        self.unplaced: list[Any] = []
        self.partners: defaultdict[str, set[str]] = defaultdict(set)  # `related` holds both ways
        for concept in whole:
            for other in concept.related:
                self._relate(concept.id, other)

    def _index(self, named: Iterable[tuple[str, Concept]]) -> None:
        for text, concept in named:
            self.by_spelling.setdefault(self.spelling[text], concept)
            self.by_key.setdefault(self.key[text], concept)

    def _find(self, text: str) -> Concept | None:
        return self.by_spelling.get(self.spelling[text]) or self.by_key.get(self.key[text])

    def _relate(self, one: str, other: str) -> None:
        self.partners[one].add(other)
        self.partners[other].add(one)

    def add(self, row: Any) -> bool:
        if row.relation == "new":
            return not self._find(row.term) and bool(self._concept_for(row.term, row.pos))
        concept, candidate = self.by_id.get(row.concept_id) or self._find(row.term), self._find(row.synonym)
        if not (concept or candidate or self.is_open):
            self.unplaced.append(row.Index)
            return False
        if row.relation in EQUIVALENTS:
            owner, text = (concept, row.synonym) if concept else (self._concept_for(row.synonym, row.pos), row.term)
            return self._add_label(owner, text, row)
        ends = [concept or self._concept_for(row.term, row.pos), self._concept_for(row.synonym, row.pos)]
        return self._link(
            *(reversed(ends) if row.relation == "broader" else ends), is_related=row.relation == "related"
        )

    def _add_label(self, concept: Concept, text: str, row: Any) -> bool:
        """Another case or inflection of a label is no new label, unless the row pairs just those two."""
        present = concept.labels_in(self.language)
        known = {label.text for label in present}
        is_inflection = self.lemma[row.term] == self.lemma[row.synonym]
        if text in known or (not is_inflection and self.lemma[text] in map(self.lemma.get, known)):
            return False
        alike = {label.kind for label in present if self.key[label.text] == self.key[text]}
        kind = "hidden" if alike == {"hidden"} else _kind(row, text)  # a forbidden term is so in any spelling
        label = _label(row, text, present[0].language if present else self.tag, kind)
        concept.labels.append(label)
        self._index([(text, concept)])
        self.additions.append(Concept(concept.id, [label]))
        return True

    def _link(self, parent: Concept, child: Concept, *, is_related: bool) -> bool:
        if in_one_hierarchy(parent.id, child.id, self.by_id) or child.id in self.partners[parent.id]:
            if not is_related and parent.id not in ancestors(child.id, self.by_id):
                self._refuse(parent, child, "the terminology relates them in another way")
            return False
        if is_related:
            self._relate(parent.id, child.id)
            self.additions.append(Concept(parent.id, related=[child.id]))
        elif self._would_rank_related(parent, child):
            self._refuse(parent, child, "that would join two related concepts")
            return False
        else:
            child.broader.append(parent.id)
            self.additions.append(Concept(child.id, broader=[parent.id]))
        return True

    def _refuse(self, parent: Concept, child: Concept, cause: str) -> None:
        log.warning("'%s' is not put under '%s': %s.", child.name(self.language), parent.name(self.language), cause)

    def _would_rank_related(self, parent: Concept, child: Concept) -> bool:
        """Whether the link would put one of two related concepts above the other, which SKOS forbids."""
        above = ancestors(parent.id, self.by_id) | {parent.id}
        partners = {each for one in above for each in self.partners[one]}
        return any(child.id == each or child.id in ancestors(each, self.by_id) for each in partners)

    def _concept_for(self, text: str, pos: str) -> Concept:
        if concept := self._find(text):
            return concept
        concept = _new_concept(text, pos, self.tag)
        self.by_id[concept.id] = concept
        self._index([(text, concept)])
        self.additions.append(_new_concept(text, pos, self.tag))
        return concept

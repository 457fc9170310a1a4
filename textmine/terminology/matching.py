"""A terminology laid beside a corpus: which of the corpus's terms are which concepts, and how often labels occur."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd

from textmine.corpus.selection import Selection
from textmine.formats.terminologies.concepts import Concept, distinct_names
from textmine.options.corpus import SelectionOptions
from textmine.search.queries import count_matches, resolve
from textmine.terminology.label_keys import LabelKeys, Words, count_forms, out_of_headline, without_qualifier

_LONGEST_ACRONYM = 6


class Proposal(NamedTuple):
    concept: int  # a position among the concepts, or -1
    candidate: str
    relation: str
    score: float
    evidence: str
    pos: str = "NOUN"


@dataclass(frozen=True)
class Term:
    spellings: list[str]  # the distinct ones, each in its base form if the corpus has that; the commonest first
    keys: list[str]
    score: float
    count: int  # in all its spellings
    pos: str
    is_name: bool

    @property
    def text(self) -> str:
        return self.spellings[0]


class Matching:
    def __init__(
        self,
        selection: Selection,
        concepts: list[Concept],
        language: str,
        terms: pd.DataFrame,
        definitions: pd.DataFrame,
    ) -> None:
        """`terms` are the corpus's, best first, and `definitions` its abbreviations."""
        self.definitions, self.names = definitions, distinct_names(concepts, language)
        self.selection, self.concepts, self.language = selection, concepts, language
        self.labels = [[without_qualifier(label.text) for label in each.labels_in(language)] for each in concepts]
        long = [label for labels in self.labels for label in labels if len(label) > _LONGEST_ACRONYM]
        if 2 * sum(map(str.isupper, long)) > len(long):  # typed in capitals throughout
            self.labels = [list(map(str.lower, labels)) for labels in self.labels]
        spellings = [[term, *others] for term, others in zip(terms["term"], terms["variants"].tolist(), strict=True)]
        named = {*chain.from_iterable(self.labels), *definitions["short"]}
        if dictionary := selection.corpus.annotation.traits.dictionary:
            spellings = [
                [text if text in named else out_of_headline(text, dictionary) for text in texts] for texts in spellings
            ]
        headwords = [*named, *(texts[0] for texts in spellings)]
        self.wording = LabelKeys(selection, [*chain.from_iterable(spellings), *definitions["long"]], headwords)
        facts = terms["score"], terms["count"], terms["pos"].replace("PROPN", "NOUN"), terms["pos"] == "PROPN"
        self.terms = [
            Term(texts, list(map(self.wording.key, texts)), *rest)
            for texts, *rest in zip(map(self._distinct, spellings), *facts, strict=True)
        ]
        self._owners: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for concept, labels in enumerate(self.labels):
            for label in labels:
                self._owners[self.wording.key(label)].setdefault(concept, label)
        self.known_terms: list[tuple[Term, dict[int, str]]] = []
        self.unknown_terms: list[Term] = []
        for term in self.terms:
            if owners := {concept: label for key in term.keys for concept, label in self.owners_of_key(key).items()}:
                self.known_terms.append((term, owners))
            else:
                self.unknown_terms.append(term)
        in_use = self._labels_in_use()
        self.used = {concept for concepts in in_use.values() for concept in concepts}
        # Contexts are gathered without regard to case, so those of WHO would be those of who.
        self.concepts_of = {label: owners for label, owners in in_use.items() if label not in self.wording.acronyms}

    def owners(self, text: str) -> dict[int, str]:
        """The concepts that have this text, or a variant of it, as a label; each with that label."""
        return self.owners_of_key(self.wording.key(text))

    def owners_of_key(self, key: str) -> dict[int, str]:
        return self._owners.get(key, {})

    def has_label(self, concept: int, text: str) -> bool:
        """Whatever its case and inflection."""
        labels = map(str.lower, self.labels[concept])
        return self.wording.surface(text.lower()) in map(self.wording.surface, labels)

    def entries_to_compare(self) -> list[str]:
        """The labels in use, and those words of longer labels whose replacement could give a term of the corpus."""
        frames = {frame for term in self.unknown_terms for frame, _ in _frames(self.wording.words(term.text))}
        labels = map(self.wording.words, chain.from_iterable(self.labels))
        return sorted(
            {*self.concepts_of, *(word for words in labels for frame, word in _frames(words) if frame in frames)}
        )

    def reselected(self, **changes: Any) -> Selection:
        """The same sentences under other options. The user's lexicon and phrases are joined already."""
        options = SelectionOptions.taken_from(self.selection.options, **{"lexicon": None, "phrases": None} | changes)
        return Selection(self.selection.corpus, options)

    def count(self, texts: Iterable[str]) -> dict[str, int]:
        """How often each text occurs, also inside longer phrases. Absent ones are left out."""
        wanted, selection = set(texts), self.selection
        acronyms = {text: self.wording.acronyms[text] for text in wanted & self.wording.acronyms.keys()}
        forms = count_forms(selection, {short + end for short in acronyms.values() for end in ("", "s")})
        counts = _count_phrases(selection, wanted - acronyms.keys()) | {
            text: forms[short] + forms[f"{short}s"] for text, short in acronyms.items()
        }
        return {text: count for text, count in counts.items() if count}

    def _labels_in_use(self) -> dict[str, list[int]]:
        """The labels that occur, as typed or else as the corpus spells them, each with its concepts."""
        counts = self.count(chain.from_iterable(self.labels))
        concepts_of = defaultdict(set)
        for concept, labels in enumerate(self.labels):
            for label in filter(counts.__contains__, labels):
                concepts_of[label].add(concept)
        found = {concept for concepts in concepts_of.values() for concept in concepts}
        for term, owners in self.known_terms:
            for concept in owners.keys() - found:
                concepts_of[term.text].add(concept)
        return {label: sorted(concepts) for label, concepts in concepts_of.items()}

    def _distinct(self, spellings: list[str]) -> list[str]:
        if len(spellings) == 1:
            return spellings
        alike = defaultdict(list)
        for text in spellings:
            alike[self.wording.surface(text)].append(text)
        return [next(filter(self.wording.is_base_form, texts), texts[0]) for texts in alike.values()]


def _frames(words: Words) -> Iterator[tuple[Words, str]]:
    """A phrase with a gap, and the word from the gap, for each of its words."""
    for place, word in enumerate(words if len(words) > 1 else ()):
        yield (*words[:place], "", *words[place + 1 :]), word


def _count_phrases(selection: Selection, texts: Iterable[str]) -> dict[str, int]:
    """In any case and inflection."""
    phrases = resolve(selection, sorted(set(texts)))
    return dict(zip(phrases, count_matches(selection, list(phrases.values())).tolist(), strict=True))

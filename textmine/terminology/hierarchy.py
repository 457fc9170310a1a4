"""Where a term belongs in a terminology: under a label that is its head, or beside the concepts most like it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import log
from typing import NamedTuple

import numpy as np
import pandas as pd

from textmine.formats.terminologies.concepts import ancestors
from textmine.terminology.labels import Labels, Words
from textmine.terminology.related import count_together

_LEAST_TRUST = 0.5  # in a label as a head: about the share of the concepts with that head which are below its concept
_ACCOMPANIED = 0.25  # of a shortened label's documents must have the words that it leaves out
_IN_PASSING = 0.5  # French unemployment and higher tariffs are no kinds, but Jurkat cells and higher education are
_NEIGHBOURS, _TEMPERATURE = 30, 0.08  # the nearest labels vote for their parents, the nearer ones far more
_ALIKE, _ALIKE_BY_HEAD = 0.6, 0.3  # the least similarity to a neighbour, and to one with the same head word
_BY_SOME_WORDS = 0.8
_CHUNK = 256
# The log-odds of being the direct parent, by a logistic regression on leaves of the Cell Ontology.
_BY_SIMILARITY, _BY_VOTES, _BY_LONGEST, _BY_COVER, _BY_LEAF = 3.0, 1.1, 2.0, 1.0, -0.5
_NO_VOTES = 0.02


class Parent(NamedTuple):
    place: int
    chance: float  # that the phrase names a kind of this concept, if it is a term at all
    evidence: str


class Hierarchy:
    def __init__(self, labels: Labels) -> None:
        self._labels, self._language, table = labels, labels.language, labels.table
        places = {concept.id: place for place, concept in enumerate(labels.concepts)}
        self.parents = [[places[one] for one in concept.broader if one in places] for concept in labels.concepts]
        self._with_children = {parent for parents in self.parents for parent in parents}
        self._words, self._texts = labels.words(table["text"]), table["text"].tolist()
        self._places, self._rows = table["place"].tolist(), defaultdict(list)
        self._by_words: defaultdict[str, list[int]] = defaultdict(list)
        for row, words in enumerate(self._words):
            self._rows[self._places[row]].append(row)
            self._by_words["".join(words)].append(row)
        below, elsewhere = self._placed_by_head()
        self.is_foreign = self._mean_something_else(below)  # by label
        self._trust = np.where(self.is_foreign, 0, (below + 0.5) / (below + elsewhere + 0.5))

    def _placed_by_head(self) -> np.ndarray:
        """For each label: how many concepts with it as their head are below its concept, and how many elsewhere."""
        counts, concepts = np.zeros((2, len(self._words))), self._labels.concepts
        for place in (place for place, parents in enumerate(self.parents) if parents):
            above = ancestors(concepts[place].id, self._labels.by_id)
            for head in self._heads(self._words[self._rows[place][0]]):
                for row in self._by_words.get(head, ()):
                    if self._places[row] != place:
                        counts[int(concepts[self._places[row]].id not in above), row] += 1
        return counts

    def _mean_something_else(self, below: np.ndarray) -> np.ndarray:
        """Clouds stands for Earth's clouds only in a corpus whose clouds come with the Earth."""
        counts, shortened = self._labels.table["count"].to_numpy(), {}
        for row, words in enumerate(self._words):
            full = self._rows[self._places[row]][0]
            if counts[row] > counts[full] and not below[row] and "".join(words) in self._heads(self._words[full]):
                dropped = zip(self._texts[full].split(), self._words[full], strict=True)
                shortened[row] = max((text for text, key in dropped if key not in words), key=len, default="")
        is_foreign = np.zeros(len(self._words), bool)
        if shortened:
            texts = [*(self._texts[row] for row in shortened), *(text.split("'")[0] for text in shortened.values())]
            items, distinct = pd.factorize(pd.Series(self._labels.keys(texts)))
            _, documents, together = count_together(self._labels, texts, items, len(distinct), "document")
            short, dropped = items.reshape(2, -1)
            is_foreign[list(shortened)] = together[short, dropped] < _ACCOMPANIED * documents[short]
        return is_foreign

    def with_known_heads(self, texts: list[str]) -> list[str]:
        """The texts that end as some label does. They need vectors, if the terminology has a hierarchy to vote in."""
        known = set(map(self._head_word, self._words)) if self._with_children else set()
        all_words = self._labels.words(texts) if known else []
        return [text for text, words in zip(texts, all_words, strict=False) if self._head_word(words) in known]

    def place(
        self, texts: list[str], vectors: np.ndarray | None, names: np.ndarray, label_names: np.ndarray
    ) -> Iterator[list[Parent]]:
        """The best parent of each text, with its homonyms; or none. The names are rows of `vectors`, or -1."""
        all_words, similarities = self._labels.words(texts), iter(())
        is_compared = (names >= 0) & (vectors is not None and bool(self._with_children))
        if vectors is not None and is_compared.any():
            labels = vectors[label_names].astype(np.float32).T * ((label_names >= 0) & ~self.is_foreign)
            chunks = np.array_split(names[is_compared], 1 + len(names) // _CHUNK)
            similarities = (row for chunk in chunks for row in (vectors[chunk].astype(np.float32) @ labels).round(3))
        for text, words, compared in zip(texts, all_words, is_compared, strict=True):
            yield self._parents_of(text, words, next(similarities) if compared else None)

    def _parents_of(self, text: str, words: Words, similarity: np.ndarray | None) -> list[Parent]:
        if text.lower().replace("-", " ").partition(" ")[0] in self._language.not_a_kind:
            return []
        found = next((self._by_words[head] for head in self._heads(words) if head in self._by_words), [])
        weight = _IN_PASSING if found and self._starts_in_passing(text) else 1
        heads = self._by_labels(found, weight, "its head is")
        if similarity is None or (found and not heads):
            return sorted(heads.values())
        # Labels with the same head and some of the other words: a peripheral lymphocyte, for one of peripheral blood.
        parts = (part for size in range(1, len(words)) for part in combinations(words, size))
        inside = [
            row
            for part in parts
            if self._head_word(part) == self._head_word(words)
            for row in self._by_words.get("".join(part), ())
        ]
        offers = self._by_labels(inside, _BY_SOME_WORDS, "it has the words of") | heads
        cover = {self._places[row]: len(self._words[row]) / len(words) for row in inside if self._places[row] in offers}
        votes, by_neighbours = self._votes(words, similarity)

        def merit(place: int) -> float:
            return float(
                _BY_SIMILARITY * similarity[self._rows[place]].max()
                + _BY_VOTES * log(votes[place] + _NO_VOTES)
                + _BY_LONGEST * (cover.get(place) == max(cover.values(), default=1))
                + _BY_COVER * cover.get(place, 0)
                + _BY_LEAF * (place not in self._with_children)
            )

        offers = by_neighbours | offers
        best = max(sorted(offers), key=merit, default=None)
        return sorted(heads.values()) if best is None or best in heads else [offers[best]]

    def _by_labels(self, rows: list[int], weight: float, evidence: str) -> dict[int, Parent]:
        return {
            self._places[row]: Parent(self._places[row], weight * self._trust[row], f"{evidence} '{self._texts[row]}'")
            for row in rows
            if self._trust[row] >= _LEAST_TRUST
        }

    def _votes(self, words: Words, similarity: np.ndarray) -> tuple[Counter[int], dict[int, Parent]]:
        """Each concept's share of the votes that the phrase's neighbours give their parents, and what speaks for it."""
        close = np.flatnonzero(similarity >= _ALIKE_BY_HEAD)
        head, neighbours = self._head_word(words), dict[int, int]()
        for row in close[np.argsort(-similarity[close], kind="stable")[:_NEIGHBOURS]].tolist():
            # T cell activation is much like a T cell, and is none.
            is_alike = similarity[row] >= _ALIKE and set(words).isdisjoint(self._words[row])
            if self._words[row] != words and (is_alike or self._head_word(self._words[row]) == head):
                neighbours.setdefault(self._places[row], row)
        weights = np.exp(similarity[list(neighbours.values())] / _TEMPERATURE)
        votes: Counter[int] = Counter()
        for place, share in zip(neighbours, weights / weights.sum(), strict=True):
            votes.update(dict.fromkeys(self.parents[place], share))
        return votes, {
            parent: Parent(
                parent, similarity[row] * votes[parent] ** 0.5, f"it is like '{self._texts[row]}', a kind of it"
            )
            for place, row in reversed(neighbours.items())
            for parent in self.parents[place]
        }

    def _starts_in_passing(self, text: str) -> bool:
        """With a name or a comparison, in a language where those show."""
        first, endings, dictionary = text.split()[0], self._language.comparative_endings, self._language.dictionary
        is_compared = (
            dictionary
            and first.endswith(endings)
            and dictionary.lemmatize(first, "ADJ", True) in dictionary.known_words("adj")
            and first not in dictionary.known_words("noun")
        )
        return bool(endings and (is_compared or (len(first) > 1 and first.istitle())))

    def _main_part(self, words: Words) -> int:
        """How many words come before a preposition or a conjunction."""
        links = (*self._language.prepositions, *self._language.conjunctions)
        return next((place for place, word in enumerate(words) if place and word in links), len(words))

    def _head_word(self, words: Words) -> str:
        return words[0 if self._language.head_first else self._main_part(words) - 1]

    def _heads(self, words: Words) -> Iterator[str]:
        """The keys of the shorter phrases that a phrase may be a kind of, longest first."""
        if self._language.head_first:
            yield from ("".join(words[:size]) for size in range(len(words) - 1, 0, -1))
            return
        end = self._main_part(words)
        for start in range(end):
            if start:
                yield "".join(words[start:])
            if end < len(words) and words[end] not in self._language.conjunctions:
                yield "".join(words[start:end])
        if self._language.closed_compounds:
            yield from (words[-1][start:] for start in range(3, len(words[-1]) - 3))
        elif self._language.unspaced and not words[-1].isascii():
            yield from (words[-1][start:] for start in range(1, len(words[-1]) - 1))

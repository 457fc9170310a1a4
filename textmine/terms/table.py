"""Candidates grouped into terms, with their counts, spellings and nesting."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import encode_sorted, offsets_of, places_in, run_starts
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.search.examples import NO_EXAMPLE
from textmine.terms.abbreviations import Definition, find_definitions, spelled_out
from textmine.terms.candidates import CandidateFinder
from textmine.terms.counting import Spellings, count_spellings, frequent_keys
from textmine.terms.keys import written


@dataclass(frozen=True)
class Nesting:
    """Pairs of terms. `count` is how often the outer one is written so that it holds the inner one."""

    inner: np.ndarray
    outer: np.ndarray
    count: np.ndarray


class TermTable:
    """The candidates that reach the floor. Arrays go by term, in the order of `keys`."""

    def __init__(
        self,
        selection: Selection,
        *,
        min_count: int | None,
        max_length: int,
        pos_pattern: str | None = None,
        join_abbreviations: bool = True,
    ) -> None:
        self.selection = selection
        folded = selection.folded_types
        self.definitions: list[Definition] = []
        if join_abbreviations and selection.folds:
            self.definitions = [one for one in find_definitions(selection, folded) if one.decisive]
            folded = spelled_out(selection, folded, self.definitions)
        self.folded = folded
        self.finder = CandidateFinder.of(selection, folded, pos_pattern, max_length)
        self.keys, self.min_count = frequent_keys(selection, self.finder, min_count)
        self.spellings: Spellings = count_spellings(selection, self.finder, self.keys)
        self.count = self.total(self.spellings.count)

        types = self.spellings.types
        phrases = pa.ListArray.from_arrays(offsets_of(self.spellings.lengths).astype(np.int32), types[types >= 0])
        self._text_ids, self._texts = encode_sorted(written(selection, phrases))
        self._order = self._commonest_first()
        self.shown = self._order[run_starts(self.spellings.term[self._order])]  # rows of the spellings
        self.types = types[self.shown]
        self.lengths = self.spellings.lengths[self.shown]
        self.text = self._texts.take(self._text_ids[self.shown])

    def __len__(self) -> int:
        return len(self.keys)

    def total(self, by_spelling: np.ndarray) -> np.ndarray:
        """Sum over each term's spellings."""
        return np.bincount(self.spellings.term, by_spelling, len(self)).astype(by_spelling.dtype)

    def mean(self, by_spelling: np.ndarray) -> np.ndarray:
        """Average over each term's occurrences."""
        return self.total(by_spelling * self.spellings.count) / self.count

    @cached_property
    def tags(self) -> np.ndarray:
        """The tags of each spelling's words, then -1."""
        # A barred word is in a term only where its context made it an adjective.
        tags = np.where(self.finder.tags < 0, np.int8(TAG["ADJ"]), self.finder.tags)
        tags = np.append(tags, np.int8(-1))[self.spellings.types]
        if self.finder.is_selective:  # and a verb ends a phrase only where its context made it a noun
            phrases = np.flatnonzero(self.spellings.lengths > 1)
            heads = phrases, self.spellings.lengths[phrases] - 1
            tags[heads] = np.where(tags[heads] == TAG["VERB"], TAG["NOUN"], tags[heads])
        return tags

    @cached_property
    def word_counts(self) -> np.ndarray:
        """For each type, the occurrences of its word in any spelling and with any tag."""
        words, _ = pd.factorize(self.finder.keys.value)
        return np.bincount(words, self.selection.type_counts)[words]

    def parts_of_speech(self) -> np.ndarray:
        """NOUN for a noun phrase, PROPN for a name, and otherwise the tag of the first word."""
        tags = self.tags[self.shown]
        is_name = (tags == TAG["PROPN"]).any(axis=1)
        is_common = (tags == TAG["NOUN"]).any(axis=1) | (is_name & (tags == TAG["ADJ"]).any(axis=1))
        return np.select([is_common, is_name], [TAG["NOUN"], TAG["PROPN"]], tags[:, 0])

    def best_first(self, scores: np.ndarray) -> np.ndarray:
        """The terms by score, then by count, then by spelling."""
        return np.lexsort([self._text_ids[self.shown], -self.count, -scores])

    def variants(self) -> pa.ListArray:
        """Each term's other spellings, commonest first; then what an abbreviation or a concept stands for."""
        sources = [(self._order, self._texts.take(self._text_ids[self._order])), self._long_forms(), self._wordings()]
        terms = self.spellings.term[np.concatenate([rows for rows, _ in sources])]
        texts = pa.concat_arrays([strings for _, strings in sources])
        pairs = terms * len(texts) + texts.dictionary_encode().indices.to_numpy()
        rows = np.flatnonzero(~pd.Index(pairs).duplicated())
        rows = rows[np.argsort(terms[rows], kind="stable")]
        rows = np.delete(rows, run_starts(terms[rows]))
        offsets = offsets_of(np.bincount(terms[rows], minlength=len(self))).astype(np.int32)
        return pa.ListArray.from_arrays(offsets, texts.take(rows))

    def example_ranks(self) -> np.ndarray:
        """The best example of each term as it is shown."""
        ranks = np.full(len(self), NO_EXAMPLE)
        as_shown = self._text_ids == self._text_ids[self.shown][self.spellings.term]
        np.minimum.at(ranks, self.spellings.term[as_shown], self.spellings.example[as_shown])
        return ranks

    @cached_property
    def nesting(self) -> Nesting:
        spellings, index, lengths = self.spellings, pd.Index(self.keys), self.spellings.lengths
        pairs = [np.zeros(0, np.int64)]
        for first in range(self.finder.max_length):
            rows = np.flatnonzero(lengths > max(first, 1))
            keys = np.zeros(len(rows), np.uint64)
            for last in range(first, self.finder.max_length):
                long_enough = lengths[rows] > last
                rows = rows[long_enough]
                keys = self.finder.keys.extend(keys[long_enough], spellings.types[rows, last])
                inner = index.get_indexer(keys)
                nested = (inner >= 0) & (inner != spellings.term[rows])
                pairs.append(rows[nested] * len(self) + inner[nested])
        rows, inner = np.divmod(pd.unique(np.concatenate(pairs)), len(self))
        groups, distinct = pd.factorize(spellings.term[rows] * len(self) + inner)
        outer, inner = np.divmod(distinct, len(self))
        return Nesting(inner, outer, np.bincount(groups, spellings.count[rows], len(distinct)))

    @cached_property
    def c_value(self) -> np.ndarray:
        """log2(words + 1) × (count − the mean count of the longer candidates that hold the term)."""
        containing = np.bincount(self.nesting.inner, minlength=len(self))
        held = np.bincount(self.nesting.inner, self.nesting.count, len(self))
        return np.log2(self.lengths + 1) * (self.count - held / np.maximum(containing, 1))

    def _long_forms(self) -> tuple[np.ndarray, pa.Array]:
        """The spellings that are abbreviations, and their definitions, which need not be candidates."""
        longs = pa.array([one.long for one in self.definitions], pa.list_(pa.int32()))
        shorts = pa.array([one.short for one in self.definitions], pa.string())
        meanings = places_in(self._texts, shorts)[self._text_ids]
        return np.flatnonzero(meanings >= 0), written(self.selection, longs).take(meanings[meanings >= 0])

    def _wordings(self) -> tuple[np.ndarray, pa.Array]:
        """The spellings that are concepts, once for each way in which the text words them."""
        types, texts = _concept_wordings(self.selection)
        words = np.flatnonzero(self.spellings.lengths == 1)
        places = pd.Index(self.spellings.types[words, 0]).get_indexer(types)
        return words[places[places >= 0]], texts.filter(places >= 0)

    def _commonest_first(self) -> np.ndarray:
        """The spellings of each term in turn. Case is settled last, and by the occurrences inside sentences."""
        spellings, text_ids = self.spellings, self._text_ids
        lower_ids = encode_sorted(pc.utf8_lower(self._texts))[0][text_ids]

        def shared(ids: np.ndarray, counts: np.ndarray) -> np.ndarray:
            groups, _ = pd.factorize(spellings.term * len(ids) + ids)
            return np.bincount(groups, counts)[groups]

        return np.lexsort(
            [
                -spellings.count,
                -text_ids,  # lower case sorts after upper case
                -shared(text_ids, spellings.count),
                -shared(text_ids, spellings.count - spellings.initial),
                lower_ids,
                -spellings.lengths,
                -shared(lower_ids, spellings.count),
                spellings.term,
            ]
        )


def _concept_wordings(selection: Selection) -> tuple[np.ndarray, pa.Array]:
    """Pairs of a concept's type and a text that it replaced, commonest first."""
    counts: Counter[tuple[int, str]] = Counter()
    if selection.vocabulary.concept.any():
        for found in selection.map(_count_wordings, selection.vocabulary.concept):
            counts.update(found)
    pairs = sorted(counts, key=lambda pair: (-counts[pair], pair))
    return np.array([row for row, _ in pairs], np.int64), pa.array([text for _, text in pairs], pa.string())


def _count_wordings(stream: Stream, is_concept: np.ndarray) -> dict[tuple[int, str], int]:
    at = np.flatnonzero(stream.by_token(is_concept[stream.part.type_ids], False))
    found = pa.table({"type": stream.types[at], "text": stream.text.lines(at, at)})
    counted = found.group_by(["type", "text"]).aggregate([([], "count_all")])
    return {(row["type"], row["text"]): row["count_all"] for row in counted.to_pylist()}

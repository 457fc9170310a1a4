"""A terminology's labels beside a corpus: which texts are the same label, and where they occur."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.corpus.arrays import is_among, matches, places_in
from textmine.corpus.matcher import Phrase, PhraseMatcher, phrase_of
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.formats.terminologies.concepts import Concept, distinct_names
from textmine.languages.folding import Fold
from textmine.languages.typography import plain_spelling
from textmine.search.examples import example_ranks
from textmine.search.queries import resolve

Words = tuple[str, ...]
_QUALIFIER = re.compile(r"\s+\([^()]*\)$")
_ACRONYM = r"^\p{Lu}{2,10}$"
_LONGEST_ACRONYM = 6  # longer labels in capitals are more often typed so than abbreviated
_PLAIN_WORD = 5  # a dictionary's shorter nouns are often acronyms themselves: dna, nato
_SLIP_SHARE = 0.2  # gnp among many GNPs
_SHOUTING = 0.3  # of a corpus's words: with more in capitals, those say nothing of a word


class Labels:
    """Case counts only for `acronyms`: those that are also ordinary words, such as WHO, AIDS and APOGEE."""

    def __init__(self, selection: Selection, concepts: list[Concept]) -> None:
        self.selection, self.concepts, self.language = selection, concepts, selection.corpus.annotation.traits
        self.names = distinct_names(concepts, self.language.code)
        self.by_id = {concept.id: concept for concept in concepts}
        rows = [
            (place, without_qualifier(label.text), label.pos, not number)
            for place, concept in enumerate(concepts)
            for number, label in enumerate(concept.labels_in(self.language.code))
        ]
        table = pd.DataFrame(rows, columns=["place", "text", "pos", "is_preferred"])
        long = table["text"][table["text"].str.len() > _LONGEST_ACRONYM]
        self.in_capitals = bool(2 * long.str.isupper().sum() > len(long))
        counts, is_short = selection.type_counts, matches(selection.vocabulary.form, _ACRONYM)
        self.is_shouted = counts[is_short].sum() > _SHOUTING * counts[selection.kept_types].sum() + _LONGEST_ACRONYM
        self.acronyms, self.usual_acronyms = self._ambiguous_acronyms(table["text"], is_short)
        self.table = table.assign(key=self.keys(table["text"]))
        self.spellings = self.spellings_of(table["text"].tolist())
        self.table["count"] = np.bincount(self.spellings["query"], self.spellings["count"], len(table)).astype(int)
        self.owners: dict[str, dict[int, str]] = defaultdict(dict)  # by key: the concepts, each with that label
        for key, place, text in zip(self.table["key"], table["place"], table["text"], strict=True):
            self.owners[key].setdefault(place, text)
        self.owners = dict(self.owners)

    def keys(self, texts: Iterable[str], levels: Fold = Fold.LABEL) -> list[str]:
        texts = list(texts)
        folded = self.selection.folding.texts(texts, levels)
        return [self.acronyms.get(text, key) for text, key in zip(texts, folded, strict=True)]

    def words(self, texts: Iterable[str]) -> list[Words]:
        """The key of each word of each text."""
        split = [text.split() for text in texts]
        distinct = list({word for words in split for word in words})
        keys = dict(zip(distinct, self.keys(distinct), strict=True))
        return [tuple(map(keys.__getitem__, words)) for words in split]

    def phrases(self, texts: Sequence[str]) -> list[Phrase]:
        """For the matcher: each text in any spelling, but an acronym apart from the ordinary word."""
        found, acronym_of = resolve(self.selection, sorted(set(texts))), self._acronym_of_type
        for text, wordings in found.items():
            if text in self.acronyms:
                found[text] = phrase_of([np.flatnonzero(acronym_of == self._acronym_numbers[self.acronyms[text]])])
            else:
                found[text] = [one if len(one) > 1 else (one[0][acronym_of[one[0]] < 0],) for one in wordings]
        return [found[text] for text in texts]

    def spellings_of(self, texts: Sequence[str]) -> pd.DataFrame:
        """How the corpus writes each text: query (its place), spelling, count, initial (in a sentence) and example."""
        parts = [_NO_SPELLINGS, *self.selection.map(_count_spellings, PhraseMatcher(self.phrases(texts)))]
        totals = pd.concat(parts).groupby(["query", "spelling"], as_index=False)
        return totals.agg({"count": "sum", "initial": "sum", "example": "min"})

    @cached_property
    def _acronym_numbers(self) -> dict[str, int]:
        return {short: number for number, short in enumerate(sorted(set(self.acronyms.values())))}

    @cached_property
    def _acronym_of_type(self) -> np.ndarray:
        numbers = np.array([*map(self._acronym_numbers.get, self.acronyms.values()), -1])
        return numbers[places_in(self.selection.vocabulary.form, pa.array(list(self.acronyms), pa.string()))]

    def _ambiguous_acronyms(self, texts: pd.Series, is_short: np.ndarray) -> tuple[dict[str, str], set[str]]:
        """Those of the terminology and of the corpus, each with its singular; and those commoner than the word."""
        vocabulary, kept = self.selection.vocabulary, self.selection.kept_types
        if self.is_shouted:
            return {}, set()
        counts = np.zeros(len(vocabulary))
        for types, more in self.selection.map(_count_outside_headlines):
            np.add.at(counts, types, more)
        typed = set() if self.in_capitals else set(texts[matches(pa.array(texts), _ACRONYM)])
        short, written, as_content = (vocabulary.total_in_any_case(counts * of) for of in (is_short, 1, kept))
        is_ordinary = vocabulary.total_in_any_case(~kept | vocabulary.stop) > 0
        is_used = is_short & (vocabulary.total_in_any_case(counts * (is_short & kept)) > as_content / 2)
        rows = np.flatnonzero(is_used | is_among(vocabulary.lower, map(str.lower, typed)))
        found = set()
        for word, row in zip(vocabulary.lower.take(rows).to_pylist(), rows, strict=True):
            is_lower = written[row] - short[row] > _SLIP_SHARE * short[row]
            # A list in lower case throughout, as for a search engine, means the corpus's DNA by its dna.
            is_word = self.language.knows(word) and (is_lower or bool(typed) or len(word) >= _PLAIN_WORD)
            if is_ordinary[row] or (is_word and is_short.any()):
                found.add(word.upper())
        usual = found.intersection(vocabulary.form.filter(is_used).to_pylist())
        return {short + ending: short for short in sorted(found) for ending in ("", "s")}, usual


def without_qualifier(label: str) -> str:
    """A label as a text would have it.

    >>> without_qualifier("bank (finance)")
    'bank'
    """
    return _QUALIFIER.sub("", plain_spelling(label)).strip() or label


_NO_SPELLINGS = pd.DataFrame(columns=["query", "count", "initial", "example"], dtype="int64").assign(
    spelling=pd.array([], dtype="str")
)


def _count_outside_headlines(stream: Stream) -> tuple[np.ndarray, np.ndarray]:
    types = stream.local_types[np.repeat(stream.is_running_text, np.diff(stream.sentence_bounds))]
    return stream.part.type_ids, np.bincount(types + 1, minlength=len(stream.part.type_ids) + 1)[1:]


def _count_spellings(stream: Stream, matcher: PhraseMatcher) -> pd.DataFrame:
    found = matcher.find(stream)
    groups, _ = pd.factorize(found.spelling_keys(stream))
    is_initial = stream.sentence_bounds[stream.sentences_at(found.starts)] == found.starts
    columns = {"row": np.arange(len(found)), "initial": is_initial, "example": example_ranks(stream, found.starts)}
    table = pd.DataFrame(columns).assign(count=1).groupby(groups)
    totals = table.agg({"row": "first", "count": "sum", "initial": "sum", "example": "min"})
    samples = found.take(totals.pop("row").to_numpy())
    spellings = pd.array(stream.text.lines(samples.starts, samples.ends - 1), dtype="str")
    return totals.assign(query=samples.phrases, spelling=spellings)

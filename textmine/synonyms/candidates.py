"""The words and phrases that may be paired, and where they occur."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textmine.corpus.arrays import matches
from textmine.corpus.matcher import PhraseMatcher, phrases_of, split_phrases
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream

USUAL_WORDS, MOST_WORDS = 3000, 30_000
LOWEST_COUNT, USUAL_COUNT = 3, 10

Entry = int | str  # a row of the selection's words, or a phrase


@dataclass(frozen=True)
class Mentions:
    """Occurrences in one shard: the candidate, its first and last token, and its sentence. Phrases may overlap."""

    rows: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    sentences: np.ndarray


@dataclass(frozen=True)
class CandidateMatcher:
    """Finds the candidates in a shard, nested ones too."""

    row_of_word: np.ndarray
    phrases: PhraseMatcher  # of the last rows
    size: int

    def mentions(self, stream: Stream) -> Mentions:
        """Words come first, then ever longer phrases."""
        by_token = np.append(self.row_of_word, np.int32(-1))[stream.items]
        places = np.flatnonzero(by_token >= 0)
        phrases = self.phrases.find(stream)
        phrases = phrases.take(np.lexsort((phrases.starts, phrases.ends - phrases.starts)))
        first_row = self.size - self.phrases.n_phrases
        found = [(by_token[places], places, places)]
        found.append(((phrases.phrases + first_row).astype(np.int32), phrases.starts, phrases.ends - 1))
        rows, firsts, lasts = map(np.concatenate, zip(*found, strict=True))
        lengths = np.diff(stream.sentence_bounds)
        return Mentions(rows, firsts, lasts, np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[firsts])


@dataclass(frozen=True)
class Candidates:
    """Words, then phrases."""

    text: list[str]
    pos: np.ndarray
    words: np.ndarray  # rows of the selection's words; -1 for a phrase
    ranked: np.ndarray  # the others are here only as a spelling or an abbreviation of something
    finder: CandidateMatcher

    def __len__(self) -> int:
        return len(self.text)

    @cached_property
    def _rows(self) -> dict[Entry, int]:
        entries = zip(self.words.tolist(), self.text, strict=True)
        return {word if word >= 0 else text: row for row, (word, text) in enumerate(entries)}

    def rows_of(self, entries: Iterable[Entry]) -> np.ndarray:
        return np.array([self._rows[entry] for entry in entries], np.int64)


def usual_count(word_counts: np.ndarray) -> int:
    """The default threshold: 10, but lower where that leaves few words, and higher where it leaves very many."""
    ranked = np.sort(word_counts)[::-1]
    usual, most = (int(ranked[rank]) if rank < len(ranked) else 0 for rank in (USUAL_WORDS, MOST_WORDS))
    return max(LOWEST_COUNT, min(usual, USUAL_COUNT), most + 1)


def base_words(selection: Selection) -> np.ndarray:
    """For each word, the word that it counts as: a plural that was taken for a name ("Prices") joins its singular."""
    words, annotation = selection.words, selection.corpus.annotation
    bases = np.arange(len(words))
    if selection.options.form != "lemma" or not (dictionary := annotation.traits.dictionary) or not annotation.tagged:
        return bases
    nouns = np.flatnonzero((words.pos == TAG["NOUN"]) & (selection.item_counts > 0) & ~words.concept)
    rows = dict(zip(words.text.take(nouns).to_pylist(), nouns.tolist(), strict=True))
    for text, row in rows.items():
        if len(text) > 3 and text.endswith("s") and text not in dictionary.known_words("noun"):
            singular = rows.get(dictionary.lemmatize(text, "NOUN", True), row)
            if 5 * selection.item_counts[singular] >= selection.item_counts[row]:
                bases[row] = singular
    return bases


def frequent_words(selection: Selection, counts: np.ndarray, min_count: int) -> np.ndarray:
    """Stray letters and marks have no synonyms worth listing, except where words are counted as given."""
    frequent = counts >= min_count
    if not selection.corpus.annotation.verbatim:
        frequent &= matches(selection.words.text, r"\pL.*[\pL\pN+]|\pN.*\pL|\p{Lo}")
        frequent &= ~matches(selection.words.text, "^-|-$")
    return np.flatnonzero(frequent)


def gather_candidates(selection: Selection, bases: np.ndarray, ranked: set[Entry], others: set[Entry]) -> Candidates:
    entries = ranked | others
    words = np.array(sorted(entry for entry in entries if isinstance(entry, int)), np.int64)
    phrases = sorted(entry for entry in entries if isinstance(entry, str))
    rows = np.full(len(selection.words), -1, np.int32)
    rows[words] = np.arange(len(words))
    matcher = PhraseMatcher(phrases_of(selection.vocabulary, [*split_phrases(phrases, selection.vocabulary).values()]))
    phrase_tag = TAG["NOUN" if selection.corpus.annotation.tagged else "X"]
    return Candidates(
        selection.words.text.take(words).to_pylist() + phrases,
        np.append(selection.words.pos[words], np.full(len(phrases), phrase_tag, np.uint8)),
        np.append(words, np.full(len(phrases), -1)),
        np.array([entry in ranked for entry in (*words.tolist(), *phrases)], bool),
        CandidateMatcher(rows[bases], matcher, len(entries)),
    )

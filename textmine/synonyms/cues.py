"""Constructions that show how two words relate: lists, contrasts, "such as", and brackets."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.synonyms.candidates import Mentions

KINDS = ("and", "or", "list", "contrast", "alias", "kinds")
_LIST_ITEMS = 4
_PHRASE_REACH = 4


class Cues:
    """The patterns of a corpus's language, and the place of each type among the spellings that they use."""

    def __init__(self, selection: Selection) -> None:
        self.language = language = selection.corpus.annotation.traits
        joined = {kind: [f"X {word} Y"] for kind, word in zip(("and", "or"), language.conjunctions, strict=False)}
        self.patterns = language.cues or joined | {"list": ["X , Y ,"], "alias": ["X ( Y )"]}
        used = {word for patterns in self.patterns.values() for pattern in patterns for word in pattern.split()}
        spellings = sorted(used.union(language.articles, language.conjunctions, ",") - {"X", "Y", "..."})
        self.numbers = {spelling: number for number, spelling in enumerate(spellings)}
        self.of_type = (
            pc.index_in(selection.vocabulary.lower, pa.array(spellings)).fill_null(-1).to_numpy().astype(np.int8)
        )

    def find(self, stream: Stream, mentions: Mentions) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each kind of cue, the candidates X and Y of every match. Either may be -1."""
        text, found = _Text(stream, mentions, self), {}
        for kind in KINDS:
            matched = (text.match(pattern, whole=kind in ("alias", "kinds")) for pattern in self.patterns.get(kind, ()))
            x, y = np.hstack([np.zeros((2, 0), np.int32), *(pair for pairs in matched for pair in pairs)])
            found[kind] = x, y
        return found


class _Text:
    """A shard's tokens, padded so that a match can run off the end."""

    def __init__(self, stream: Stream, mentions: Mentions, cues: Cues) -> None:
        self._language, self._numbers = cues.language, cues.numbers
        padding = (0, (_LIST_ITEMS + 1) * (_PHRASE_REACH + 4))
        self._connectors = np.pad(stream.by_token(cues.of_type[stream.part.type_ids]), padding, constant_values=-1)
        self._pos = np.pad(stream.pos, padding, constant_values=-1)
        lengths = np.diff(stream.sentence_bounds)
        self._sentences = np.pad(
            np.repeat(np.arange(len(lengths), dtype=np.int32), lengths), padding, constant_values=-1
        )
        self._places = np.flatnonzero(self._connectors >= 0)
        self._placed = self._connectors[self._places]
        # At each token: the word there, and the longest candidate that ends there with its first token.
        self._word, self._longest, self._first = np.full((3, len(self._pos)), -1, np.int32)
        is_word = mentions.firsts == mentions.lasts
        self._word[mentions.lasts[is_word]] = mentions.rows[is_word]
        self._longest[mentions.lasts], self._first[mentions.lasts] = mentions.rows, mentions.firsts

    def match(self, pattern: str, whole: bool) -> list[tuple[np.ndarray, np.ndarray]]:
        """With `whole`, the second side is a whole noun phrase; otherwise its first word counts too."""
        lead, between, tail = (part.split() for part in pattern.removesuffix("...").replace("Y", "X").split("X"))
        ends = self._places[self._placed == self._numbers[between[0]]] - 1
        ends = ends[self._reads(ends + 1, between) & (self._longest[ends] >= 0)]
        leads = self._first[ends] - len(lead)
        ends = ends[self._reads(leads, lead) & (self._sentence(leads) == self._sentence(ends))]
        starts = ends + 1 + len(between)
        pairs = []
        for _ in range(_LIST_ITEMS if pattern.endswith("...") else 1):
            starts = starts + self._is(starts, *self._language.articles)
            heads = self._heads(starts)
            kept = self._reads(heads + 1, tail) & (self._sentence(ends) == self._sentence(heads + len(tail)))
            ends, starts, heads = ends[kept], starts[kept], heads[kept]
            seconds = np.where(self._first[heads] >= starts, self._longest[heads], self._word[heads])
            pairs.append((self._longest[ends], seconds))
            if pattern.endswith("..."):  # "cereal crops such as wheat" makes wheat a crop too
                pairs.append((np.where(self._first[ends] < ends, self._word[ends], -1), seconds))
            elif not whole:
                pairs.append((self._word[ends], np.where(starts < heads, self._word[starts], -1)))
            commas = self._is(heads + 1, ",")
            skipped = commas + self._is(heads + 1 + commas, *self._language.conjunctions).astype(int)
            ends, starts = ends[skipped > 0], (heads + 1 + skipped)[skipped > 0]
        return pairs if pattern.index("X") < pattern.index("Y") else [(second, first) for first, second in pairs]

    def _is(self, places: np.ndarray, *spellings: str) -> np.ndarray:
        return np.isin(self._connectors[places], [self._numbers[spelling] for spelling in spellings])

    def _reads(self, places: np.ndarray, spellings: list[str]) -> np.ndarray:
        agrees = np.ones(len(places), bool)
        for offset, spelling in enumerate(spellings):
            agrees &= self._connectors[places + offset] == self._numbers[spelling]
        return agrees

    def _heads(self, starts: np.ndarray) -> np.ndarray:
        """The last noun of the run of adjectives and nouns from each start; the start itself if there is none."""
        heads, running = starts, np.ones(len(starts), bool)
        for offset in range(_PHRASE_REACH):
            tags = self._pos[starts + offset]
            running &= self._sentence(starts + offset) == self._sentence(starts)
            nouns = (tags == TAG["NOUN"]) | (tags == TAG["PROPN"])
            running &= nouns | (tags == TAG["ADJ"])
            heads = np.where(running & nouns, starts + offset, heads)
        return heads

    def _sentence(self, places: np.ndarray) -> np.ndarray:
        return self._sentences[places]

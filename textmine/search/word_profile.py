"""What a corpus says about one word or phrase: its variants, its collocates, its neighbours and where it is used."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from textmine.corpus.arrays import expand_ranges, run_starts
from textmine.corpus.grouping import Groups, document_values
from textmine.corpus.matcher import Matches, PhraseMatcher
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.errors import OptionError
from textmine.measures.association import dice
from textmine.options.corpus import TAGS
from textmine.search.queries import resolve

_SAMPLE = 20_000  # of a commoner word's occurrences, only about so many are read for its collocates and neighbours
_PATTERN_REACH, _NEIGHBOUR_REACH = 5, 20  # tokens
_COLLOCATES, _NEIGHBOURS, _VARIANTS, _KEYS, _VALUES = 8, 20, 12, 6, 12  # the most that are listed
_NOUNS, _BEFORE_NOUN, _BEFORE_VERB = "NOUN PROPN", "DET ADJ NUM PRON", "AUX ADV PART"


class _Pattern(NamedTuple):
    """A walk from the word to its collocate, by tags."""

    name: str
    of: str  # the word's own tags
    step: int  # to the left or to the right
    wanted: str
    passed: str = ""  # what may stand between the two
    through: str = ""  # what must stand between them, once


_PATTERNS = (
    _Pattern("adjectives before it", _NOUNS, -1, "ADJ"),
    _Pattern("adjectives after it", f"{_NOUNS} ADV", 1, "ADJ", _BEFORE_VERB),
    _Pattern("nouns before it", f"{_NOUNS} ADJ", -1, _NOUNS),
    _Pattern("nouns after it", f"{_NOUNS} ADJ", 1, _NOUNS),
    _Pattern("verbs before it", f"{_NOUNS} ADV", -1, "VERB", _BEFORE_NOUN),
    _Pattern("verbs after it", f"{_NOUNS} ADV", 1, "VERB", _BEFORE_VERB),
    _Pattern("nouns before the verb", "VERB", -1, _NOUNS, _BEFORE_VERB),
    _Pattern("nouns after the verb", "VERB", 1, _NOUNS, _BEFORE_NOUN),
    _Pattern("adverbs before it", "VERB ADJ ADV", -1, "ADV", "AUX"),
    _Pattern("adverbs after it", "VERB", 1, "ADV"),
    _Pattern("word + preposition + it", _NOUNS, -1, f"{_NOUNS} VERB ADJ", _BEFORE_NOUN, "ADP"),
    _Pattern("it + preposition + noun", f"{_NOUNS} VERB ADJ", 1, _NOUNS, _BEFORE_NOUN, "ADP"),
    *(
        _Pattern("joined by and / or", tags, step, tags, "DET", "CCONJ")
        for tags in (_NOUNS, "VERB", "ADJ", "ADV")
        for step in (-1, 1)
    ),
    _Pattern("words before it", "X DET PRON ADP AUX NUM PART SCONJ CCONJ", -1, f"X {_NOUNS} VERB ADJ ADV"),
    _Pattern("words after it", "X DET PRON ADP AUX NUM PART SCONJ CCONJ", 1, f"X {_NOUNS} VERB ADJ ADV"),
)


class WordProfile(NamedTuple):
    lemma: str  # the item that results have for it
    occurrences: int
    documents: int
    per_million: float  # tokens
    tags: list[str]  # the word classes of a tenth of its uses or more
    variants: list[tuple[str, int]]  # spellings with their counts
    collocates: pd.DataFrame  # pattern, word, count, log_dice; the commonest pattern first, then by log_dice
    neighbours: pd.DataFrame  # word, count, log_dice: the words that share its sentences
    spread: pd.DataFrame  # key, value, count, per_million
    is_sampled: bool  # whether the counts of collocates and neighbours are estimates


class WordProfiles:
    """Keep one of these: it prepares what all words have in common."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self._tokens = np.zeros(selection.corpus.n_documents)
        for stream in selection.streams():
            np.add.at(self._tokens, stream.sentence_documents, np.diff(stream.sentence_bounds) * stream.part.in_scope)
        groups = map(self._groups_by, selection.source.metadata.usable_keys() or ["document"])
        self._groups = sorted(groups, key=lambda one: len(one.labels))[:_KEYS]

    def _groups_by(self, key: str) -> Groups:
        corpus, options = self.selection.source, self.selection.options
        with suppress(OptionError):  # then the values are no dates, or ambiguous ones
            if corpus.metadata[key].numbers is None and corpus.metadata[key].values[:20].str.match(r"\d").all():
                return document_values(corpus, key, options, every="auto")
        return document_values(corpus, key, options, bins="auto", least=0)

    def of(self, entry: str) -> WordProfile:
        selection = self.selection
        matcher = PhraseMatcher(list(resolve(selection, [entry], wildcards=True).values()))
        found = [(stream, matcher.find(stream)) for stream in selection.streams()]
        total = sum(len(matches) for _, matches in found)
        stride = max(1, total // _SAMPLE)
        by_document, tags = np.zeros(len(self._tokens), np.int64), np.zeros(len(TAGS), np.int64)
        variants: Counter[str] = Counter()
        collocates: dict[str, list[np.ndarray]] = {}
        neighbours = [np.zeros(0, np.int32)]
        for stream, matches in ((stream, matches) for stream, matches in found if len(matches)):
            documents = stream.sentence_documents[stream.sentences_at(matches.starts)]
            by_document += np.bincount(documents, minlength=len(by_document))
            variants.update(_spellings(stream, matches))
            sample = matches.take(slice(None, None, stride))
            heads = stream.pos[sample.starts if selection.corpus.annotation.traits.head_first else sample.ends - 1]
            tags += np.bincount(heads, minlength=len(TAGS))
            for pattern in _PATTERNS:
                if len(own := sample.take(_among(pattern.of)[heads])):
                    collocates.setdefault(pattern.name, []).append(_collocates(stream, own, pattern))
            neighbours.append(_neighbours(stream, sample))
        patterns = sorted(collocates, key=lambda name: -sum(map(len, collocates[name])))
        tables = [self._best(collocates[name], stride, total, _COLLOCATES).assign(pattern=name) for name in patterns]
        words = selection.find([entry])[entry]
        return WordProfile(
            selection.words.text[int(words[selection.item_counts[words].argmax()])].as_py() if len(words) else entry,
            total,
            int(np.count_nonzero(by_document)),
            1e6 * total / max(1, self._tokens.sum()),
            [TAGS[tag] for tag in np.argsort(-tags) if tag != TAG["X"] and 10 * tags[tag] > tags.sum()],
            _by_lower_case(variants)[:_VARIANTS],
            pd.concat(tables) if tables else pd.DataFrame(columns=["word", "count", "log_dice", "pattern"]),
            self._best(neighbours, stride, total, _NEIGHBOURS),
            pd.DataFrame(self._spread(by_document), columns=["key", "value", "count", "per_million"]),
            stride > 1,
        )

    def _best(self, found: list[np.ndarray], stride: int, total: int, most: int) -> pd.DataFrame:
        """The most typical of these words by logDice (Rychlý, 2008). One meeting counts only for a rare word."""
        words, counts = np.unique(np.concatenate(found), return_counts=True)
        is_enough = counts >= (2 if total >= 20 else 1)
        words, frequencies = words[is_enough], self.selection.item_counts[words[is_enough]]
        counts = np.minimum(stride * counts[is_enough], frequencies)
        scores = 14 + np.log2(dice(counts, frequencies, np.array(total)))
        best = np.argsort(-scores, kind="stable")[:most]
        texts = self.selection.words.text.take(words[best]).to_pylist()
        return pd.DataFrame({"word": texts, "count": counts[best], "log_dice": scores[best]})

    def _spread(self, by_document: np.ndarray) -> Iterator[tuple[str, str, int, float]]:
        """Every value of a key that has few, or else the values with the most occurrences. Periods keep their order."""
        for groups in self._groups:
            size = len(groups.labels) + 1
            counts, tokens = (np.bincount(groups.codes + 1, one, size)[1:] for one in (by_document, self._tokens))
            rates = 1e6 * counts / np.maximum(tokens, 1)
            shown = np.arange(len(counts))
            if len(counts) > _VALUES and not groups.every:
                shown = np.argsort(-counts, kind="stable")[: min(_VALUES, np.count_nonzero(counts))]
                shown = shown[np.argsort(-rates[shown], kind="stable")]
            if len(counts) > 1:
                yield from ((groups.key, groups.labels[code], int(counts[code]), rates[code]) for code in shown)


@cache
def _among(tags: str) -> np.ndarray:
    """Whether each tag is one of these."""
    return np.array([tag in tags.split() for tag in TAGS])


def _spellings(stream: Stream, matches: Matches) -> Counter[str]:
    _, firsts, counts = np.unique(matches.spelling_keys(stream), return_index=True, return_counts=True)
    texts = stream.text.lines(matches.starts[firsts], matches.ends[firsts] - 1).to_pylist()
    spellings: Counter[str] = Counter()
    for text, count in zip(texts, counts.tolist(), strict=True):
        spellings[text] += count  # one spelling may have several tags
    return spellings


def _by_lower_case(spellings: Counter[str]) -> list[tuple[str, int]]:
    """Spellings that differ only in case count as the commonest of them."""
    usual: dict[str, str] = {}
    merged: Counter[str] = Counter()
    for spelling, count in spellings.most_common():
        merged[usual.setdefault(spelling.lower(), spelling)] += count
    return merged.most_common()


def _collocates(stream: Stream, matches: Matches, pattern: _Pattern) -> np.ndarray:
    """The word at which the walk from each match ends, where there is one."""
    sentences = stream.sentences_at(matches.starts)
    at = matches.starts if pattern.step < 0 else matches.ends - 1
    room = (
        at - stream.sentence_bounds[sentences] if pattern.step < 0 else stream.sentence_bounds[sentences + 1] - 1 - at
    )
    is_wanted, is_passed, is_link = map(_among, (pattern.wanted, pattern.passed, pattern.through))
    is_linked, found = np.full(len(at), not pattern.through), []
    for distance in range(1, _PATTERN_REACH + 1):
        at, room, is_linked = (column[room >= distance] for column in (at, room, is_linked))
        tags = stream.pos[at + distance * pattern.step]
        arrives, links = is_linked & is_wanted[tags], ~is_linked & is_link[tags]
        found.append(stream.items[at[arrives] + distance * pattern.step])
        goes_on = ~arrives & (links | is_passed[tags])
        at, room, is_linked = at[goes_on], room[goes_on], (is_linked | links)[goes_on]
    words = np.concatenate(found)
    return words[words >= 0]


def _neighbours(stream: Stream, matches: Matches) -> np.ndarray:
    """The other words of each sentence that has a match, once for the sentence."""
    sentences = stream.sentences_at(matches.starts)
    firsts = run_starts(sentences)
    own = stream.items[expand_ranges(matches.starts, matches.ends - matches.starts)]
    starts = np.maximum(stream.sentence_bounds[sentences], matches.starts - _NEIGHBOUR_REACH)[firsts]
    ends = np.minimum(stream.sentence_bounds[sentences + 1], matches.ends + _NEIGHBOUR_REACH)[firsts]
    words = stream.items[expand_ranges(starts, ends - starts)]
    is_other = (words >= 0) & ~np.isin(words, own, kind="table")
    keys = np.sort((np.repeat(np.arange(len(starts)), ends - starts) << 32 | words)[is_other])
    return keys[run_starts(keys)].astype(np.int32)

"""Where the text says that two names mean the same: "a sprocket (also called a cogwheel)". Once is enough."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from textmine.corpus.arrays import is_among
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.languages.language import Language
from textmine.search.examples import example_ranks
from textmine.synonyms.phrases import Roles

_REACH = 16  # tokens on each side of a cue
_MOST_TOKENS = 4
_QUOTES = frozenset("\"'`“”‘’«»„")
_BORDER = "|"
_CLOSERS = frozenset(",.;:()—–-|")
_CONJUNCTION = TAG["CCONJ"]


class Statement(NamedTuple):
    """Each name is given as types. The first may begin with words that only describe it."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    is_sure: bool  # "also called", as against "(or ...)", which may be an alternative
    example: int


def find_statements(selection: Selection, roles: Roles) -> list[Statement]:
    language = selection.corpus.annotation.traits
    if not (aliases := language.aliases) or selection.corpus.annotation.verbatim:
        return []
    lower, found = selection.vocabulary.lower, []
    sure, doubtful = (re.compile(rf"(?<= )(?:{pattern})(?= )") for pattern in (aliases.sure, aliases.doubtful))
    for windows, examples in selection.map(_windows, is_among(lower, aliases.keywords.split()), is_among(lower, "(,")):
        spelled = np.array(lower.take(windows.clip(0).ravel()), object).reshape(windows.shape)
        spelled[windows < 0] = _BORDER
        for types, words, example in zip(windows.tolist(), spelled.tolist(), examples.tolist(), strict=True):
            if cue := (sure_cue := _cue_at_centre(words, sure)) or _cue_at_centre(words, doubtful):
                start, end = _name_before(types, words, cue[0], roles)
                is_aside, before = not words[cue[0]].isalpha(), words[max(0, start - 2) : start]
                # What a sentence says of "the column", or of a noun after a preposition, is seldom about that word.
                describes = not {*aliases.pointers.split()}.isdisjoint(before) or (
                    (not is_aside or end - start == 1)
                    and not {*language.prepositions}.isdisjoint(before)
                    and cue[1] - cue[0] > 2
                )
                describes |= not is_aside and end - start == 1 and before[-1:] == list(language.articles[-1:])
                for second in (
                    _names_after(types, words, cue[1], types[end - 1], roles, language) if start < end else ()
                ):
                    found.append(Statement(tuple(types[start:end]), second, bool(sure_cue) and not describes, example))
    return list(dict.fromkeys(found))


def _windows(stream: Stream, is_keyword: np.ndarray, is_mark: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The types around each keyword, or -1 beyond its sentence; and its rank as an example."""
    at = np.flatnonzero(stream.by_token(is_keyword[stream.part.type_ids], False))
    is_conjunction = stream.pos[at] == _CONJUNCTION
    at = at[~is_conjunction | is_mark[stream.types[at - 1]]]  # "or" is a cue only after a mark
    sentences = stream.sentences_at(at)
    places = at[:, None] + np.arange(-_REACH, _REACH + 1)
    first, end = (stream.sentence_bounds[sentences + side, None] for side in (0, 1))
    types = np.where((places >= first) & (places < end), stream.types.take(places, mode="clip"), -1)
    return types, example_ranks(stream, at)


def _cue_at_centre(words: list[str], pattern: re.Pattern[str]) -> tuple[int, int] | None:
    """The first and the end token of the cue that holds the middle word."""
    line = f" {' '.join(word.replace(' ', '_') for word in words)} "
    for match in pattern.finditer(line):
        start = line.count(" ", 0, match.start()) - 1
        if start <= _REACH < (end := start + match[0].count(" ") + 1):
            return start, end
    return None


def _name_before(types: list[int], words: list[str], end: int, roles: Roles) -> tuple[int, int]:
    """Where the name before a cue starts and ends. Of `the "WAL" option`, it is the quoted part."""
    is_quoted = end > 2 and _QUOTES.intersection(words[end - 2 : end])
    end -= (1 if words[end - 1] in _QUOTES else 2) if is_quoted else 0
    start = end - (end > 1 and bool(roles.index[types[end - 1]]))
    if not start or not (roles.head[types[start - 1]] or (is_quoted and roles.modifier[types[start - 1]])):
        return end, end
    while start and end - start < _MOST_TOKENS and roles.modifier[types[start - 1]]:
        start -= 1
    if start > 1 and roles.link[types[start - 1]] and roles.head[types[start - 2]] and end - start < _MOST_TOKENS:
        start -= 2  # heads of development (a.k.a. branches)
    while end - start > 1 and (
        roles.generic[types[start]] or (roles.participle[types[start]] and not roles.opener[types[start - 1]])
    ):
        start += 1
    return start, end


def _names_after(
    types: list[int], words: list[str], at: int, head: int, roles: Roles, language: Language
) -> Iterator[tuple[int, ...]]:
    """The name after a cue, and those that "or" adds. A name must end its clause, or stand in quotation marks."""
    types, words = [*types, -1, -1, -1], [*words, *[_BORDER] * 3]
    while True:
        while words[at] in language.articles or words[at] in _QUOTES:
            at += 1
        start = at
        while roles.modifier[types[at]] or (at > start and (roles.index[types[at]] or roles.link[types[at]])):
            at += 1
        name, is_quoted = tuple(types[start:at]), words[at] in _QUOTES
        if not 0 < len(name) <= _MOST_TOKENS + 1 or roles.link[name[-1]]:
            return
        at += is_quoted
        if types[at] == head:  # syntax diagrams (a.k.a. "railroad" diagrams)
            name, at = (*name, head), at + 1
        goes_on = words[at] in language.conjunctions[1:]
        is_closed = goes_on or words[at] in _CLOSERS or (is_quoted and not roles.modifier[types[at]])
        is_closed |= words[start - 1] not in _QUOTES and words[at] in language.prepositions[1:]
        if is_closed and (is_quoted or roles.head[name[-1]] or roles.index[name[-1]]):
            yield name
        if not goes_on:
            return
        at += 1

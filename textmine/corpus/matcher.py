"""The phrase matcher: any number of phrases in one pass over a shard's tokens."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textmine.corpus.arrays import expand_ranges, row_keys, run_starts
from textmine.corpus.stream import Stream
from textmine.corpus.vocabulary import Vocabulary
from textmine.languages.typography import plain_spelling

Wording = tuple[np.ndarray, ...]  # for each token, the rows of the vocabulary that may stand there
Phrase = list[Wording]  # its ways of being cut into tokens; none if the corpus cannot hold it

_TOKEN = re.compile(r"'s\b|\w+(?:(?:[-.&]|'(?!s\b))\w+)*|\S", re.IGNORECASE)


def split_phrases(phrases: Iterable[str], vocabulary: Vocabulary, *, lower: bool = True) -> dict[str, tuple[str, ...]]:
    """Cut typed phrases into tokens, as the corpus has them: "Crohn's disease" has three."""
    pieces = {phrase: plain_spelling(phrase.lower() if lower else phrase).split() for phrase in phrases}
    typed = {piece for words in pieces.values() for piece in words if not piece.isalpha()}
    whole = vocabulary.types_of(piece.lower() for piece in typed)
    tokens = {piece: _TOKEN.findall(piece) for piece in typed if not len(whole[piece.lower()])}
    cuts = {token: _cuts(token) for some in tokens.values() for token in some if "'" in token[1:]}
    present = vocabulary.types_of(half.lower() for ways in cuts.values() for way in ways for half in way)
    cut = {
        token: next((way for way in ways if all(len(present[half.lower()]) for half in way)), (token,))
        for token, ways in cuts.items()
    }
    tokens = {piece: [half for token in some for half in cut.get(token, (token,))] for piece, some in tokens.items()}
    return {
        phrase: tuple(token for piece in words for token in tokens.get(piece, [piece]))
        for phrase, words in pieces.items()
    }


def _cuts(word: str) -> list[tuple[str, ...]]:
    """The ways in which a word with an apostrophe may be tokens: O'Neil, l' état, we 're, ca n't."""
    place = word.index("'")
    return [(word,), *((word[:at], word[at:]) for at in (place + 1, place, place - 1))]


def phrases_of(vocabulary: Vocabulary, phrases: Sequence[Sequence[str]], *, lemmas: bool = True) -> list[Phrase]:
    """Phrases from their lower-case tokens. Each token stands for that spelling, and for the forms of that lemma."""
    types = vocabulary.types_of({token for tokens in phrases for token in tokens}, lemmas=lemmas)
    return [phrase_of([types[token] for token in tokens]) for tokens in phrases]


def phrase_of(places: Sequence[np.ndarray]) -> Phrase:
    return [tuple(places)] if places and all(map(len, places)) else []


@dataclass(frozen=True)
class Matches:
    """Runs of a shard's tokens, each with the number of its phrase. An end is the token after the run."""

    starts: np.ndarray
    ends: np.ndarray
    phrases: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: np.ndarray | slice) -> "Matches":
        return Matches(self.starts[rows], self.ends[rows], self.phrases[rows])

    def by_phrase(self, n_phrases: int) -> list["Matches"]:
        bounds = np.searchsorted(self.phrases, np.arange(n_phrases + 1)).tolist()
        return [self.take(slice(start, end)) for start, end in pairwise(bounds)]

    def spelling_keys(self, stream: Stream) -> np.ndarray:
        """Equal for the matches of one phrase that have the same types."""
        places = self.starts[:, None] + np.arange((self.ends - self.starts).max(initial=0))
        types = np.where(places < self.ends[:, None], stream.local_types.take(places, mode="clip"), -1)
        return row_keys(np.column_stack([self.phrases, types]))

    def longest(self) -> "Matches":
        """From left to right without overlap. The longest match wins, and then the phrase that was given first."""
        order = np.lexsort((self.phrases, -self.ends, self.starts))
        best = self.take(order[run_starts(self.starts[order])])
        taken = np.append(np.zeros(len(best), bool), True)
        successors = np.searchsorted(best.starts, best.ends)
        # A match that no earlier one reaches is taken; so is the first match after each one taken.
        frontier = np.flatnonzero(best.starts >= np.maximum.accumulate(np.append(0, best.ends))[:-1])
        while len(frontier):
            taken[frontier] = True
            frontier = successors[frontier]
            frontier = frontier[~taken[frontier]]
        return best.take(taken[:-1])


class PhraseMatcher:
    """A trie whose symbols are sets of types. All partial matches take each step together."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        symbols: dict[bytes, int] = {}
        edges: dict[tuple[int, int], int] = {}
        ends = []
        for number, phrase in enumerate(phrases):
            for wording in phrase:
                node = 0
                for types in wording:
                    symbol = symbols.setdefault(np.asarray(types, np.int32).tobytes(), len(symbols))
                    node = edges.setdefault((node, symbol), len(edges) + 1)
                ends.append((node, number))
        self.n_phrases, self._n_symbols = len(phrases), max(1, len(symbols))
        sizes = np.array([len(types) // 4 for types in symbols], np.int64)
        rows = np.frombuffer(b"".join(symbols), np.int32)
        self._is_used = np.append(np.bincount(rows) > 0, False)  # by row of the vocabulary
        self._symbols = _Multimap(rows, np.repeat(np.arange(len(sizes)), sizes))
        keys = np.array(list(edges), np.int64).reshape(-1, 2) @ [self._n_symbols, 1]
        self._children = _Multimap(keys, np.arange(len(edges)) + 1)
        self._ends = _Multimap(*np.array(ends, np.int64).reshape(-1, 2).T)

    def find(self, stream: Stream) -> Matches:
        """Every match in scope, nested and overlapping ones too, by phrase and then by position."""
        starts = stream.positions_of(self.first_types(stream.part.type_ids))
        return self.find_at(starts, stream.local_types, stream.part.type_ids, stream.sentence_bounds)

    def _symbols_of(self, type_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        used = np.flatnonzero(self._is_used.take(type_ids, mode="clip"))
        types, symbols = self._symbols.get(type_ids[used])
        return used[types], symbols

    def first_types(self, type_ids: np.ndarray) -> np.ndarray:
        """Which of a shard's types begin a phrase."""
        types, symbols = self._symbols_of(type_ids)
        return np.bincount(types[self._children.get(symbols)[0]], minlength=len(type_ids)) > 0

    def find_at(self, starts: np.ndarray, tokens: np.ndarray, type_ids: np.ndarray, bounds: np.ndarray) -> Matches:
        """The matches from these positions. `tokens` are rows of `type_ids`, and `bounds` the sentences' borders."""
        types, symbols = self._symbols_of(type_ids)
        n_symbols = np.bincount(types, minlength=len(type_ids))
        first_symbols = np.cumsum(n_symbols) - n_symbols
        room = bounds[np.searchsorted(bounds, starts, "right")] - starts
        nodes, depth, found = np.zeros(len(starts), np.int64), 0, [np.zeros((3, 0), np.int64)]
        while len(starts):
            here = tokens[starts + depth]
            alive = np.repeat(np.arange(len(starts)), n_symbols[here])
            steps = symbols[expand_ranges(first_symbols[here], n_symbols[here])]
            went, nodes = self._children.get(nodes[alive] * self._n_symbols + steps)
            starts, room, depth = starts[alive[went]], room[alive[went]], depth + 1
            whole, phrases = self._ends.get(nodes)
            found.append(np.stack([starts[whole], starts[whole] + depth, phrases]))
            starts, room, nodes = (column[room > depth] for column in (starts, room, nodes))
        matches = Matches(*np.concatenate(found[::-1], axis=1))  # of a phrase's wordings, the longest comes first
        return matches.take(np.unique(matches.phrases << 32 | matches.starts, return_index=True)[1])


class _Multimap:
    """From integers to any number of integers each."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        order = np.argsort(keys, kind="stable")
        firsts = run_starts(keys[order])
        self._keys = np.append(keys[order][firsts], np.iinfo(np.int64).max)
        self._offsets, self._values = np.append(firsts, len(keys)), values[order]

    def get(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each value that is found: the place of its key among those asked for, and the value."""
        rows = np.searchsorted(self._keys, keys)
        asked = np.flatnonzero(self._keys[rows] == keys)
        firsts = self._offsets[rows[asked]]
        sizes = self._offsets[rows[asked] + 1] - firsts
        return np.repeat(asked, sizes), self._values[expand_ranges(firsts, sizes)]

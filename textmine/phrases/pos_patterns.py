"""Part-of-speech patterns as users write them, compiled to a table of states.

    ADJ|NOUN NOUN          a slot for each word; | gives a slot several tags
    NOUN ANY NOUN          ANY (or a lone * or _) is any word; !DET|PRON is any word but those
    ADJ* NOUN+ (ADP NOUN)? ? * + repeat a slot or a group
    ADJ NOUN, VERB NOUN    a comma separates whole patterns

No pattern matches punctuation, or a token whose tag is -1.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from textmine.errors import OptionError, suggest, the_option
from textmine.options.corpus import TAGS

_WORD_TAGS = frozenset(TAGS) - {"PUNCT"}
_WILDCARDS = ("ANY", "*", "_")
_SYMBOLS = re.compile(r"(?<![^\s(,;])\*[?*+]?|[(),;][?*+]?|[^\s(),;]+")
_MAX_SYMBOLS = 200
_MAX_STATES = 5000
_DEAD, _START = 0, 1


@dataclass(frozen=True)
class PosPattern:
    """A deterministic automaton over positions in TAGS. It pickles, so it can go to `Selection.map`."""

    moves: np.ndarray  # by state and tag; the last column serves the tag -1
    final: np.ndarray  # by state

    def accepts(self, slots: Iterable[np.ndarray]) -> np.ndarray:
        """Which phrases match as a whole, given one array of tags for each of their words.

        >>> adjective, noun = TAGS.index("ADJ"), TAGS.index("NOUN")
        >>> parse_pattern("ADJ* NOUN").accepts([np.array([adjective, noun]), np.array([noun, noun])]).tolist()
        [True, False]
        """
        states: np.ndarray | int = _START
        for tags in slots:
            states = self.moves[states, tags]
        return self.final[states]

    def find(self, tags: np.ndarray, bounds: np.ndarray, max_length: int) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each length from 1 with the starts of its matches, nested and overlapping ones included.

        No match crosses one of `bounds`, such as `stream.sentence_bounds`.
        """
        following = np.append(tags, np.int8(-1))
        following[bounds] = -1
        states = self.moves[_START].take(tags)
        starts = np.arange(len(tags))
        for length in range(1, max_length + 1):
            alive = np.flatnonzero(states)
            starts, states = starts[alive], states[alive]
            yield length, starts[self.final[states]]
            states = self.moves[states, following[starts + length]]

    def allows_length(self, length: int) -> bool:
        """Whether any phrase of so many words can match."""
        states = np.array([_START])
        for _ in range(length):
            states = np.unique(self.moves[states])
        return bool(self.final[states].any())


@lru_cache(maxsize=32)
def parse_pattern(text: str) -> PosPattern:
    """Compile a pattern, in any letter case. "none" is no filter: it matches every run of words."""
    parser = _Parser("ANY+" if text.strip().lower() == "none" else text)
    whole = parser.choice()
    if parser.symbols:
        raise parser.error("a ')' has no '('.")
    parser.follow[0] = set(whole.first)
    states: list[frozenset[int]] = [frozenset(), frozenset({0})]  # each is the set of slots just matched
    numbers = {state: number for number, state in enumerate(states)}
    moves = []
    for state in states:
        reachable = set().union(*(parser.follow[slot] for slot in state))
        targets = [frozenset(slot for slot in reachable if tag in parser.slots[slot]) for tag in TAGS]
        for target in targets:
            if numbers.setdefault(target, len(states)) == len(states):
                states.append(target)
        if len(states) > _MAX_STATES:
            raise parser.error("it is too intricate; use fewer repeats.")
        moves.append([*(numbers[target] for target in targets), _DEAD])
    return PosPattern(np.array(moves, np.int16), np.array([bool(state & whole.last) for state in states]))


@dataclass(frozen=True)
class _Piece:
    """Part of a pattern: the slots that can begin and end it, and whether it can match no word at all."""

    first: frozenset[int]
    last: frozenset[int]
    optional: bool


class _Parser:
    """Glushkov's construction: numbers the slots, and records which may follow which. Slot 0 is the start."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.symbols = _SYMBOLS.findall(re.sub(r" ?\| ?", "|", " ".join(text.upper().split())))[::-1]
        self.slots: list[frozenset[str]] = [frozenset()]
        self.follow: defaultdict[int, set[int]] = defaultdict(set)
        if len(self.symbols) > _MAX_SYMBOLS:
            raise self.error(f"it has more than {_MAX_SYMBOLS} parts.")

    def error(self, cause: str) -> OptionError:
        return OptionError(
            f"{the_option('pos_pattern')} cannot be {self.text!r}: {cause} "
            "Write a slot for each word, as in 'ADJ|NOUN NOUN' or 'ADJ* NOUN+, VERB ANY NOUN', or none."
        )

    def choice(self) -> _Piece:
        piece = self._sequence()
        while self.symbols and self.symbols[-1] in (",", ";"):
            self.symbols.pop()
            other = self._sequence()
            piece = _Piece(piece.first | other.first, piece.last | other.last, piece.optional or other.optional)
        return piece

    def _sequence(self) -> _Piece:
        piece = self._repeat()
        while self.symbols and self.symbols[-1][0] not in ",;)":
            after = self._repeat()
            self._link(piece, after)
            piece = _Piece(
                piece.first | after.first if piece.optional else piece.first,
                piece.last | after.last if after.optional else after.last,
                piece.optional and after.optional,
            )
        return piece

    def _repeat(self) -> _Piece:
        if not self.symbols or self.symbols[-1][0] in ",;)":
            raise self.error("a tag is missing.")
        symbol = self.symbols.pop()
        if symbol == "(":
            piece = self.choice()
            if not self.symbols or self.symbols[-1][0] != ")":
                raise self.error("a '(' has no ')'.")
            repeat = self.symbols.pop()[1:]
        else:
            repeat = symbol[-1] if len(symbol) > 1 and symbol[-1] in "?*+" else ""
            piece = self._slot(symbol.removesuffix(repeat))
        if repeat in ("*", "+"):
            self._link(piece, piece)
        return _Piece(piece.first, piece.last, piece.optional or repeat in ("?", "*"))

    def _slot(self, symbol: str) -> _Piece:
        names = frozenset(symbol.removeprefix("!").split("|"))
        for name in sorted(names - _WORD_TAGS - set(_WILDCARDS)):
            advice = suggest(name, _WORD_TAGS) or f" The tags are {', '.join(sorted(_WORD_TAGS))}."
            raise self.error(f"'{name}' is not a tag of words.{advice}")
        tags = names if names.isdisjoint(_WILDCARDS) else _WORD_TAGS
        self.slots.append(_WORD_TAGS - tags if symbol.startswith("!") else tags)
        slot = frozenset({len(self.slots) - 1})
        return _Piece(slot, slot, False)

    def _link(self, before: _Piece, after: _Piece) -> None:
        for slot in before.last:
            self.follow[slot] |= after.first

"""One shard as an analysis sees it: a number for each token, and the borders of its units."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textmine.corpus.arrays import expand_ranges, matches, offsets_of, run_starts
from textmine.corpus.shard import Shard, ShardText


@dataclass(frozen=True)
class ShardPart:
    """What a worker needs to make a `Stream`. It holds nothing that grows with the shard's tokens."""

    shard: Shard
    first_document: int
    first_sentence: int
    in_scope: np.ndarray  # by sentence
    # By the shard's own types: the row in the vocabulary, the word, whether it passes the filter, and the tag.
    type_ids: np.ndarray
    word_ids: np.ndarray
    kept: np.ndarray
    pos: np.ndarray
    unit: str
    window: int


@dataclass(frozen=True)
class Units:
    """Token ranges, in order. Tokens between two units are out of scope."""

    starts: np.ndarray
    ends: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)


class Stream:
    """Arrays by token, computed on first use. Every token keeps its position, and is -1 if it is out of scope.

    Later queries get the same stream, so never write to its arrays.
    """

    def __init__(self, part: ShardPart, read_text: Callable[[], ShardText] | None = None) -> None:
        self.part = part
        self.shard = part.shard
        self._read_text, self._searches = read_text, 0

    @cached_property
    def text(self) -> ShardText:
        return self._read_text() if self._read_text else ShardText(self.shard)

    @cached_property
    def fingerprints(self) -> np.ndarray:
        return self.shard.column("sentences", "fingerprint")

    @cached_property
    def is_running_text(self) -> np.ndarray:
        """By sentence: whether half its tokens or more are words that are not in capitals."""
        is_word = self.by_token(matches(self.shard.table("types")["form"], r"[\p{Ll}\p{Lo}]"), False)
        return 2 * np.diff(offsets_of(is_word)[self.sentence_bounds]) >= np.diff(self.sentence_bounds)

    @cached_property
    def sentence_bounds(self) -> np.ndarray:
        return self.shard.sentence_bounds()

    @cached_property
    def sentence_documents(self) -> np.ndarray:
        """Each sentence's document, numbered through the whole corpus."""
        return self.shard.column("sentences", "document") + np.int64(self.part.first_document)

    @cached_property
    def local_types(self) -> np.ndarray:
        """Each token's row in the shard's own types."""
        types = self.shard.column("tokens", "type")
        if self.part.in_scope.all():
            return types
        return np.where(np.repeat(self.part.in_scope, np.diff(self.sentence_bounds)), types, np.int32(-1))

    def by_token(self, by_local_type: np.ndarray, missing: int = -1) -> np.ndarray:
        """Spread values over the tokens. For values by vocabulary row, pass `values[stream.part.type_ids]`."""
        return np.append(by_local_type, by_local_type.dtype.type(missing)).take(self.local_types)

    @cached_property
    def types(self) -> np.ndarray:
        """Rows of the selection's vocabulary."""
        return self.by_token(self.part.type_ids)

    @cached_property
    def words(self) -> np.ndarray:
        """Rows of the selection's words, function words and punctuation included."""
        return self.by_token(self.part.word_ids)

    @cached_property
    def items(self) -> np.ndarray:
        """The same, but -1 where the word filter leaves a token out."""
        return self.by_token(np.where(self.part.kept, self.part.word_ids, np.int32(-1)))

    @cached_property
    def pos(self) -> np.ndarray:
        """Positions in TAGS."""
        return self.by_token(self.part.pos.astype(np.int8))

    @cached_property
    def units(self) -> Units:
        """The units that the options ask for."""
        return self.units_of(self.part.unit)

    def units_of(self, unit: str) -> Units:
        """The sentences, paragraphs, documents or windows that have a sentence in scope."""
        bounds, in_scope = self.sentence_bounds, self.part.in_scope
        if unit == "sentence":
            return Units(bounds[:-1][in_scope], bounds[1:][in_scope])
        firsts = run_starts(self.shard.column("sentences", "paragraph" if unit == "paragraph" else "document"))
        starts, ends = bounds[firsts], np.append(bounds[firsts[1:]], bounds[-1])
        if unit == "window":
            runs = -(-(ends - starts) // self.part.window)
            starts = np.repeat(starts, runs) + expand_ranges(np.zeros_like(runs), runs) * self.part.window
            ends = np.append(starts[1:], bounds[-1])
        present = np.logical_or.reduceat(self.local_types >= 0, starts)
        return Units(starts[present], ends[present])

    def positions_of(self, is_wanted: np.ndarray) -> np.ndarray:
        """Where the wanted ones among the shard's own types stand. One search is a scan; more use the postings."""
        self._searches += 1
        if self._searches == 1 or is_wanted.mean() > 0.01:
            return np.flatnonzero(self.by_token(is_wanted, False))
        (offsets, positions), types = self._postings, np.flatnonzero(is_wanted)
        return np.sort(positions[expand_ranges(offsets[types], offsets[types + 1] - offsets[types])]).astype(np.int64)

    @cached_property
    def _postings(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each type's positions begin, and the positions of all tokens by type."""
        keys = np.sort(self.local_types.astype(np.int64) << 32 | np.arange(len(self.local_types)))
        return np.searchsorted(keys, np.arange(len(self.part.type_ids) + 1) << 32), keys.astype(np.int32)

    def units_at(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.units.starts, positions, "right") - 1

    def sentences_at(self, positions: np.ndarray) -> np.ndarray:
        """The sentences that hold these tokens, numbered within the shard; add `part.first_sentence` for the corpus."""
        return np.searchsorted(self.sentence_bounds, positions, "right") - 1

"""Word vectors: the truncated SVD of a PPMI matrix."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from threadpoolctl import threadpool_limits

from textmine.cooccurrence.decomposition import truncated_svd
from textmine.cooccurrence.matrix import Cooccurrences, as_cooccurrences
from textmine.corpus.arrays import text_column, text_lists
from textmine.errors import OptionError, the_option
from textmine.formats.tables import cells
from textmine.options.base import takes
from textmine.options.cooccurrence import VectorOptions
from textmine.runtime.executors import map_threads
from textmine.runtime.files import atomic_file
from textmine.runtime.progress import summarize, track

_MOST_WORDS = 50_000
_MOST_WORDS_IN_LONG_UNITS = 10_000  # there, almost any two words meet
_BLOCK = 256
_NOISE = 1e-6  # relative to the largest: what the decomposition leaves where a length is really zero


@takes(VectorOptions)
def embed_words(source: Any, options: VectorOptions) -> "WordVectors":
    """Make a vector for each word of a co-occurrence matrix, or of a corpus.

    >>> from textmine import Document
    >>> vectors = embed_words([Document("brew tea\\nbrew coffee\\nsell cars", kind="tokens")])
    >>> vectors.neighbours("tea", 1)["neighbour"].tolist()
    ['coffee']
    """
    long_units = options.by_unit and options.unit in ("paragraph", "document")
    pairs = as_cooccurrences(source, options, _MOST_WORDS_IN_LONG_UNITS if long_units else _MOST_WORDS).including(
        options.for_
    )
    scores = pairs.association("ppmi", smoothing=options.smoothing)
    directions, values = truncated_svd(scores, options.dimensions)
    directions[:, values <= _NOISE * values.max(initial=0)] = 0
    vectors = directions * values**options.power + 0.0  # no negative zeros
    lengths = np.linalg.norm(vectors, axis=1)
    vectors[lengths <= _NOISE * lengths.max(initial=0)] = 0
    return summarize(
        WordVectors(pairs, vectors.astype(np.float32), options),
        **pairs.facts(),
        dimensions=len(values),
        smoothing=options.smoothing,
        power=options.power,
    )


class WordVectors:
    """`vectors` has a row for each of `words`. A word without any telling context has zeros, and no neighbours."""

    def __init__(self, pairs: Cooccurrences, vectors: np.ndarray, options: VectorOptions) -> None:
        self.words, self.vectors, self.options = pairs.words, vectors, options
        self.attrs: dict[str, Any] = {}
        self._pairs = pairs
        self._commonest_first = np.argsort(-pairs.frequencies, kind="stable")
        self._listed = pairs.find(options.for_)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        self._directions = np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 0)
        self._empty = lengths.ravel() == 0

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Vectors of {len(self):,} words, in {self.vectors.shape[1]} dimensions>"

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors[self._pairs.row_of(word)]

    def similarity(self, word: str, other: str) -> float:
        """The cosine of two words' vectors."""
        first, second = self._directions[[self._pairs.row_of(word), self._pairs.row_of(other)]]
        return float(np.clip(first @ second, -1, 1))

    def neighbours(self, word: str, top: int = 10) -> pd.DataFrame:
        """The words nearest to one by cosine: word, neighbour, similarity, and the neighbour's frequency."""
        if top < 0:
            raise OptionError(f"{the_option('top')} cannot be {top}: it should be 0 or more.")
        return self._neighbour_table(np.array([self._pairs.row_of(word)]), top)

    def to_frame(self) -> pd.DataFrame:
        """A row per word, commonest first: its neighbours and its vector. With `for_`, a row per neighbour."""
        if self.options.for_:
            frame = self._neighbour_table(self._listed, self.options.neighbours)
        else:
            rows, text = self._commonest_first, self._pairs.text
            lengths, found, _ = self._nearest(rows, self.options.neighbours)
            frame = pd.DataFrame(
                {
                    "word": text_column(text.take(rows)),
                    "frequency": self._pairs.frequencies[rows],
                    "neighbours": text_lists(text.take(found), lengths),
                    **{f"d{number}": values for number, values in enumerate(self.vectors[rows].T, 1)},
                }
            )
        frame.attrs = dict(self.attrs)
        return frame

    def _neighbour_table(self, rows: np.ndarray, top: int) -> pd.DataFrame:
        lengths, found, similarities = self._nearest(rows, top)
        return pd.DataFrame(
            {
                "word": text_column(self._pairs.text.take(np.repeat(rows, lengths))),
                "neighbour": text_column(self._pairs.text.take(found)),
                "similarity": np.clip(similarities, -1, 1),
                "frequency": self._pairs.frequencies[found],
            }
        )

    def _nearest(self, rows: np.ndarray, top: int) -> tuple[np.ndarray, ...]:
        """How many neighbours each row has; then all of them, nearest first, and their cosines."""
        top = min(top, int((~self._empty).sum()) - 1)
        if top < 1 or not len(rows):
            return np.zeros(len(rows), np.int64), np.zeros(0, np.int64), np.zeros(0, np.float32)

        def search(block: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            cosines = self._directions[block] @ self._directions.T
            cosines[:, self._empty] = cosines[np.arange(len(block)), block] = -np.inf
            least = np.where(self._empty[block], np.inf, np.partition(cosines, -top)[:, -top])
            owners, found = np.divmod(np.flatnonzero(cosines >= least[:, None]), len(self))
            order = np.lexsort((-cosines[owners, found], owners))
            order = order[np.arange(len(order)) - np.searchsorted(owners, owners) < top]  # ties go by the alphabet
            return np.where(self._empty[block], 0, top), found[order], cosines[owners[order], found[order]]

        blocks = np.split(rows, range(_BLOCK, len(rows), _BLOCK))
        with threadpool_limits(1, "blas"):
            searched = map_threads(search, blocks, self.options.workers or self._pairs.workers)
            return tuple(map(np.concatenate, zip(*track(searched, "Finding neighbours", len(blocks)), strict=True)))

    def save(self, path: str | Path) -> None:
        """Write word2vec's text format, commonest word first. A space inside a word becomes an underscore."""
        names = pa.array(_without_spaces(self.words), pa.large_string())
        with atomic_file(Path(path)) as draft, draft.open("wb") as file:
            file.write(f"{len(self)} {self.vectors.shape[1]}\n".encode())
            for start in range(0, len(self), 16 * _BLOCK):
                rows = self._commonest_first[start : start + 16 * _BLOCK]
                numbers = (cells.readable(pa.array(values)) for values in self.vectors[rows].T)
                lines = cells.concatenate(names.take(rows), *numbers, separator=" ")
                file.write(cells.text_bytes(cells.concatenate(lines, "\n")))


def _without_spaces(words: list[str]) -> Iterator[str]:
    taken = set(words)
    for word in words:
        name = re.sub(r"\s", "_", word)
        while name != word and name in taken:
            name += "_"
        taken.add(name)
        yield name

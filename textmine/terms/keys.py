"""A phrase's key is a hash of its folded letters, so all spellings of a term have one key."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import bytes_of
from textmine.corpus.selection import Selection
from textmine.languages.folding import replaced
from textmine.languages.typography import CLOSED_UP

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Keys:
    """Polynomial hashes of strings. A phrase's key follows from its words' keys, wherever the cuts between them fall.

    >>> keys = Keys.of(pa.array(["leg", "yield", "legyield"]))
    >>> bool(keys.extend(keys.value[[0]], np.array([1])) == keys.value[2])
    True
    """

    value: np.ndarray
    shift: np.ndarray  # the multiplier to the power of the string's length

    @classmethod
    def of(cls, strings: pa.Array) -> "Keys":
        data, bounds = bytes_of(strings)
        lengths = np.diff(bounds)
        powers = np.append(np.uint64(1), np.cumprod(np.full(lengths.max(initial=0), _MULTIPLIER)))
        to_end = np.repeat(bounds[1:], lengths) - np.arange(len(data))
        sums = np.append(np.uint64(0), np.cumsum(powers[to_end] * (data + np.uint64(1))))
        return cls(np.diff(sums[bounds]), powers[lengths])

    def extend(self, keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The keys of some phrases after one more word each."""
        return keys * self.shift[rows] + self.value[rows]

    def take(self, rows: np.ndarray) -> "Keys":
        return Keys(self.value[rows], self.shift[rows])

    def of_spans(self, tokens: np.ndarray, starts: np.ndarray, length: int) -> np.ndarray:
        keys = self.value[tokens[starts]]
        for offset in range(1, length):
            keys = self.extend(keys, tokens[starts + offset])
        return keys


def joined(words: pa.Array, phrases: pa.ListArray, separator: str) -> pa.Array:
    """A string for each list of rows of `words`."""
    return pc.binary_join(pa.ListArray.from_arrays(phrases.offsets, words.take(phrases.values)), separator)


def written(selection: Selection, phrases: pa.ListArray) -> pa.Array:
    """Phrases of types, spelled out as a text would have them."""
    spaced = joined(selection.vocabulary.form, phrases, " ")
    return spaced if selection.corpus.annotation.verbatim else replaced(spaced, CLOSED_UP)

"""What the letters of two candidates say: one family, shared words, or one slip of the pen apart."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from textmine.languages.english import ENGLISH
from textmine.synonyms.candidates import Candidates
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.similarity import pair_products

_LETTERS = 24  # compared from each end
_STEM_LETTERS = 5


@dataclass(frozen=True)
class Spelling:
    """Each array has a value for each pair."""

    start: np.ndarray  # letters in common at the start
    end: np.ndarray
    shorter: np.ndarray  # letters in all
    longer: np.ndarray
    share_a_word: np.ndarray

    @classmethod
    def of(cls, candidates: Candidates, pairs: Pairs) -> "Spelling":
        texts = pa.array(candidates.text, pa.string())
        lengths = pc.utf8_length(texts).to_numpy()
        shorter, longer = (pick(lengths[pairs.x], lengths[pairs.y]) for pick in (np.minimum, np.maximum))
        words = pc.split_pattern(texts, " ")
        ids = words.values.dictionary_encode().indices.to_numpy()
        holding = sparse.csr_array((np.ones(len(ids)), ids, words.offsets.to_numpy()), (len(texts), len(ids) + 1))
        start, end = (np.minimum(_common_start(side, pairs), shorter) for side in (texts, pc.utf8_reverse(texts)))
        return cls(start, end, shorter, longer, pair_products(holding, holding, pairs.x, pairs.y) > 0)

    @property
    def same_stem(self) -> np.ndarray:
        """Like test and testing, or choose and chosen."""
        return (self.start >= _STEM_LETTERS) | ((self.start >= 3) & (self.start == self.shorter))

    @property
    def one_family(self) -> np.ndarray:
        """The same, or with the last letter changed before an ending: share and sharing."""
        return self.same_stem | ((self.start >= np.maximum(3, self.shorter - 1)) & (self.longer >= self.shorter + 2))

    @property
    def one_letter_apart(self) -> np.ndarray:
        """By a letter more, less or different, after the first."""
        return (self.start > 0) & (self.longer - self.shorter <= 1) & (self.start + self.end >= self.longer - 1)

    def features(self) -> dict[str, np.ndarray]:
        return {
            "same_stem": self.same_stem,
            "same_start": np.minimum(self.start, _STEM_LETTERS),
            "same_end": np.minimum(self.end, _STEM_LETTERS + 1),
            "prefixed": self.end == self.shorter,
        }

    def discounted(self, similarity: np.ndarray) -> np.ndarray:
        """Such pairs are alike for their letters alone, and must not crowd a word's other partners."""
        return np.where(self.same_stem | self.share_a_word, similarity / 2, similarity)


def sound_alike(texts: list[str], x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Whether English words differ only where spellers waver.

    >>> sound_alike(["gray", "grey", "lens", "lense", "rise", "raise"], np.array([0, 2, 4]), np.array([1, 3, 5]))
    array([ True,  True, False])
    """
    sounds = pa.array(texts, pa.string())
    for letters, sound in ENGLISH.wavering_spellings.items():
        sounds = pc.replace_substring_regex(sounds, letters, sound)
    keys = sounds.dictionary_encode().indices.to_numpy()
    return keys[x] == keys[y]


def _common_start(texts: pa.Array, pairs: Pairs) -> np.ndarray:
    letters = np.array(texts.to_pylist(), f"U{_LETTERS}").view(np.uint32).reshape(-1, _LETTERS)
    common, rows = np.zeros(len(pairs), np.int32), np.arange(len(pairs))
    for column in letters.T:
        rows = rows[column[pairs.x[rows]] == column[pairs.y[rows]]]
        common[rows] += 1
    return common

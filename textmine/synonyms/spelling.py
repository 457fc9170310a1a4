"""What the letters of two names say: an abbreviation, a clipping, a typing error or one stem."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textmine.corpus.arrays import offsets_of
from textmine.runtime.jit import helper, kernel
from textmine.synonyms.neighbours import Found
from textmine.synonyms.similarity import unit_rows, with_values

MEASURES = (
    "shorter",  # letters in all
    "longer",
    "start",  # letters in common at the start
    "end",
    "lost",  # letters of the shorter that the longer does not have in that order
    "foreign",  # those that it does not have in any order
    "initials",  # those that can stand for the start of a word, if none is lost
    "unlettered",  # words of the longer for which none does
    "skipped",  # consonants of the longer that are passed over before the last letter is placed
    "vowels",  # in the shorter, after its first letter
)
_LETTERS = 60
_LONGEST_ABBREVIATION = 8
_MOST_LONG_FORMS = 2000  # of one first letter, the commonest are tried
_KEY_BITS, _CODES = 20, 1 << 16
_IS_VOWEL = np.isin(np.arange(_CODES), list(b"aeiouy"))


class Letters(NamedTuple):
    """Some names without their spaces and marks, a code for each letter."""

    codes: np.ndarray
    lengths: np.ndarray
    starts: np.ndarray  # a bit for each letter that begins a word

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Letters":
        """From names in lower case, with one space between their words."""
        points = np.array([*texts], f"U{_LETTERS}").view(np.uint32).reshape(-1, _LETTERS)
        is_letter = points > ord(" ")
        rows, columns = np.nonzero(is_letter)
        lengths = is_letter.sum(axis=1, dtype=np.int32)
        places = np.arange(len(rows)) - offsets_of(lengths)[rows]
        codes, starts, found = np.zeros(points.shape, np.uint16), np.zeros(len(points), np.int64), points[rows, columns]
        codes[rows, places] = (found - 1) % (_CODES - 1) + 1
        opens = (columns == 0) | ~is_letter[rows, columns - 1]
        np.add.at(starts, rows[opens], 1 << places[opens])
        return cls(codes, lengths, starts)


def compare_letters(letters: Letters, x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    found = _compare(*letters, x.astype(np.int32), y.astype(np.int32), _IS_VOWEL)
    return dict(zip(MEASURES, np.ascontiguousarray(found.T), strict=True))


def share_a_stem(measures: dict[str, np.ndarray]) -> np.ndarray:
    """Like test and testing, or choose and chosen."""
    return np.asarray(
        (measures["start"] >= 5) | ((measures["start"] >= 3) & (measures["start"] == measures["shorter"]))
    )


def letter_keys(letters: Letters) -> sparse.csr_array:
    """A unit row for each name, with its runs of three letters, and its letters in any order less any one."""
    codes = np.pad(letters.codes, ((0, 0), (1, 1))).astype(np.int64)
    rows, places = np.nonzero(letters.codes)
    trigrams = codes[rows, places] << 32 | codes[rows, places + 1] << 16 | codes[rows, places + 2]
    marks = np.append(0, np.random.default_rng(0).integers(1 << 32, size=_CODES - 1))[letters.codes]
    bags, short = marks.sum(axis=1), np.flatnonzero(letters.lengths[rows] <= 14)
    keys = np.concatenate([trigrams, bags, bags[rows[short]] - marks[rows[short], places[short]]])
    owners = np.concatenate([rows, np.arange(len(bags)), rows[short]])
    columns = keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _KEY_BITS)
    table = sparse.csr_array((np.ones(len(keys), np.float32), (owners, columns)), (len(bags), 1 << _KEY_BITS))
    return unit_rows(with_values(table, np.log1p(len(bags) / np.bincount(table.indices)[table.indices])))


def likely_long_forms(letters: Letters, shorts: np.ndarray, counts: np.ndarray, usage: np.ndarray, depth: int) -> Found:
    """For each short name, those that begin alike and hold its letters in order; the best by letters and by use."""
    order = np.lexsort((-counts, letters.codes[:, 0])).astype(np.int32)
    bounds = offsets_of(np.bincount(letters.codes[:, 0], minlength=_CODES))
    masks = np.bitwise_or.reduce(np.where(letters.codes > 0, 1 << (letters.codes % 61).astype(np.int64), 0), axis=1)
    shorts = shorts[(letters.lengths[shorts] > 1) & (letters.lengths[shorts] <= _LONGEST_ABBREVIATION)]
    priors = (0.03 * np.log1p(counts)).astype(np.float32)
    best = _long_forms(
        *letters, shorts.astype(np.int32), order, bounds, masks[order], masks, priors, usage, _IS_VOWEL, depth
    )
    rows, places = np.nonzero(best >= 0)
    return shorts[rows], best[rows, places]


@helper
def _align(
    codes: np.ndarray, lengths: np.ndarray, starts: np.ndarray, short: int, long: int, is_vowel: np.ndarray
) -> tuple[int, int]:
    """The initials and the skipped consonants of the best way to find a short name's letters in order, or -1."""
    # A letter goes to the start of a later word if the rest still fits after that, and otherwise to its first place.
    at, initials, skipped = 0, 0, 0
    for letter in range(lengths[short]):
        first, chosen = -1, -1
        for place in range(at, lengths[long]):
            if codes[long, place] == codes[short, letter]:
                first = place if first < 0 else first
                if starts[long] >> place & 1:
                    rest = letter + 1
                    for later in range(place + 1, lengths[long]):
                        rest += rest < lengths[short] and codes[long, later] == codes[short, rest]
                    chosen = place if rest == lengths[short] else -1
                    break
        if first < 0:
            return -1, -1
        if chosen >= 0:
            initials += 1
        else:
            chosen = first
            for place in range(at, chosen):
                skipped += not is_vowel[codes[long, place]]
        at = chosen + 1
    return initials, skipped


@helper
def _bits(number: int) -> int:
    total = 0
    while number:
        number, total = number & (number - 1), total + 1
    return total


@kernel
def _compare(
    codes: np.ndarray, lengths: np.ndarray, starts: np.ndarray, x: np.ndarray, y: np.ndarray, is_vowel: np.ndarray
) -> np.ndarray:
    found = np.zeros((len(x), len(MEASURES)), np.int8)
    places = np.zeros(_CODES, np.int64)  # for each letter, a bit for each of its places in the longer name
    for pair in range(len(x)):
        short, long = (x[pair], y[pair]) if lengths[x[pair]] < lengths[y[pair]] else (y[pair], x[pair])
        few, many = lengths[short], lengths[long]
        start, end, foreign, vowels = 0, 0, 0, 0
        while start < few and codes[short, start] == codes[long, start]:
            start += 1
        while end < few and codes[short, few - 1 - end] == codes[long, many - 1 - end]:
            end += 1
        for place in range(many):
            places[codes[long, place]] |= 1 << place
        # The longest common subsequence, a row of its table in one integer (Hyyrö, 2004).
        row = everything = (1 << many) - 1
        for place in range(few):
            matched = row & places[codes[short, place]]
            row = ((row + matched) | (row - matched)) & everything
            vowels += place > 0 and is_vowel[codes[short, place]]
        for place in range(few):
            foreign += places[codes[short, place]] == 0
            places[codes[short, place]] &= places[codes[short, place]] - 1
        for place in range(many):
            places[codes[long, place]] = 0
        lost = few - _bits(everything & ~row)
        initials, skipped = (-1, -1) if lost else _align(codes, lengths, starts, short, long, is_vowel)
        unlettered = -1 if lost else _bits(starts[long]) - initials
        for column, value in enumerate(
            (few + 0, many + 0, start, end, lost, foreign, initials, unlettered, skipped, vowels)
        ):
            found[pair, column] = value
    return found


@partial(kernel, fastmath={"reassoc", "contract"})
def _long_forms(
    codes: np.ndarray,
    lengths: np.ndarray,
    starts: np.ndarray,
    shorts: np.ndarray,
    by_first_letter: np.ndarray,
    bounds: np.ndarray,
    sorted_masks: np.ndarray,
    masks: np.ndarray,
    priors: np.ndarray,
    usage: np.ndarray,
    is_vowel: np.ndarray,
    depth: int,
) -> np.ndarray:
    """A mask has a bit for each letter that a name holds, which rules out most long forms at once."""
    best, scores = np.full((len(shorts), depth), -1, np.int32), np.zeros(depth, np.float32)
    for row, short in enumerate(shorts):
        scores[:] = -9
        first, weakest = bounds[codes[short, 0]], 0
        for place in range(first, min(bounds[codes[short, 0] + 1], first + _MOST_LONG_FORMS)):
            long = by_first_letter[place]
            if masks[short] & ~sorted_masks[place] or lengths[long] <= lengths[short]:
                continue
            initials, skipped = _align(codes, lengths, starts, short, long, is_vowel)
            if initials > 0:
                score = priors[long] + 0.1 * initials - 0.3 * (_bits(starts[long]) - initials) - 0.06 * min(skipped, 5)
                for column in range(usage.shape[1]):
                    score += usage[short, column] * usage[long, column]
                if score > scores[weakest]:
                    scores[weakest], best[row, weakest] = score, long
                    weakest = int(scores.argmin())
    return best

"""Names as lists of parts: what two names share, where they differ, and what their roots mean in plain words."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from textmine.corpus.selection import Selection
from textmine.languages.folding import Fold
from textmine.languages.language import Language
from textmine.synonyms.candidates import Candidates
from textmine.synonyms.neighbours import Found
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.similarity import membership, unit_rows, with_values
from textmine.terms.specificity import general_shares

MOST_PARTS = 8
_PART = re.compile(r"\d+|[\u3400-\u9fff]|[^\W\d_][^\u3400-\u9fff\s\d!-/:-@\[-`{-~–—’′]*")
_SILENT = re.compile(r"'s\b|(?<=\b[^\W\d])\.(?=[^\W\d]\.|$| )")  # and the full stops of U.N.
_PLAIN_WORD = 4.3  # a word this common, on the Zipf scale, is not taken apart into roots
_ROOT_SHARE = 0.4  # of a word's letters, which its roots must cover
_LEAST_STEM, _LONGEST_ENDING = 3, 10
_MARK = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Parts:
    """A part is a run of letters or digits, or a Chinese character. Function words are left out; spellings fold."""

    text: list[str]  # distinct
    zipf: np.ndarray  # of each in general language: log10 of its occurrences in a billion words
    of_name: list[list[int]]
    glosses: list[list[int]]  # the same, with abbreviations spelled out and Greek and Latin roots translated
    cuts: np.ndarray  # for each part, a bit for each place at which the rest of it is an ending, or nothing
    spelled: list[str]  # each name in lower case, with a space between its parts

    @classmethod
    def of(cls, selection: Selection, candidates: Candidates) -> "Parts":
        language = selection.corpus.annotation.traits
        minor = {*language.articles, *language.conjunctions, *language.prepositions} - {"a"}
        lower = [_SILENT.sub("", text.lower()) for text in candidates.text]
        cut = [_PART.findall(" ".join(word for word in text.split() if word not in minor)) for text in lower]
        cut = [parts[:MOST_PARTS] or [text] for parts, text in zip(cut, lower, strict=True)]
        written = sorted({part for parts in cut for part in parts})
        folded = dict(zip(written, selection.folding.texts(written, Fold.INFLECTION | Fold.REGIONAL), strict=True))
        numbers: dict[str, int] = {}
        of_name = [[numbers.setdefault(folded[part], len(numbers)) for part in parts] for parts in cut]
        zipf = _zipf(list(numbers), language)
        meanings = _meanings(list(numbers), zipf, language)
        plain = [[numbers.setdefault(word, len(numbers)) for word in words] for words in meanings]
        glosses = [[word for part in parts for word in plain[part]] for parts in of_name]

        defined = candidates.declared["defined"]
        long_forms = {
            lower[y]: glosses[x] for x, y in zip(defined.x[::-1].tolist(), defined.y[::-1].tolist(), strict=True)
        }
        for row, text in enumerate(lower):
            if not long_forms.keys().isdisjoint(words := text.split()):
                glosses[row] = [
                    found
                    for word in words
                    for found in long_forms.get(word)
                    or [one for part in _PART.findall(word) if part in folded for one in plain[numbers[folded[part]]]]
                ]
        cuts = _cuts(list(numbers), language.deriving_endings)
        return cls(
            list(numbers), np.pad(zipf, (0, len(numbers) - len(zipf))), of_name, glosses, cuts, [*map(" ".join, cut)]
        )

    def table(self) -> np.ndarray:
        """A row of parts for each name, then -1."""
        lengths = np.array([*map(len, self.of_name)], np.int64)
        table = np.full((len(lengths), MOST_PARTS), -1, np.int32)
        table[np.arange(MOST_PARTS) < lengths[:, None]] = [part for parts in self.of_name for part in parts]
        return table

    def gloss_stems(self) -> sparse.csr_array:
        """A unit row for each name, with the stems of its gloss. Rare stems weigh more."""
        lengths = np.log2(self.cuts & -self.cuts).astype(int).tolist()
        stems, distinct = pd.factorize(np.array([text[:n] for text, n in zip(self.text, lengths, strict=True)], object))
        table = membership(self.glosses, len(self.text)) @ membership(stems[:, None].tolist(), len(distinct))
        return unit_rows(with_values(table, np.log1p(table.shape[0] / np.bincount(table.indices)[table.indices])))

    def stem_lengths(self, x: np.ndarray, y: np.ndarray, start: np.ndarray) -> np.ndarray:
        """For pairs of parts with so many first letters in common: the letters of a stem that both have, or 0."""
        shared = self.cuts[x] & self.cuts[y] & (2 << start.astype(np.int64)) - 1
        return np.asarray(np.log2(shared.clip(1)).astype(np.int8))

    def nested_pairs(self) -> Found:
        """Each name with those that have the same parts, or one less, or just its first two or its last two."""
        rows: dict[frozenset[int], list[int]] = {}
        for row, parts in enumerate(self.of_name):
            rows.setdefault(frozenset(parts), []).append(row)
        found = [
            (row, other)
            for bag, names in rows.items()
            if len(bag) > 1
            for row in names[:4]
            for smaller in (
                bag,
                *(bag - {part} for part in bag),
                frozenset(self.of_name[row][:2]),
                frozenset(self.of_name[row][-2:]),
            )
            for other in rows.get(smaller, ())[:4]
        ]
        x, y = np.array(found, np.int64).reshape(-1, 2).T
        return x, y


def _zipf(words: list[str], language: Language) -> np.ndarray:
    return np.log10(np.maximum(general_shares(pa.array(words, pa.string()), language), 1e-8)) + 9


def _cuts(words: list[str], endings: tuple[str, ...]) -> np.ndarray:
    """A word may have two endings in a row. Where a language's are not known, any two letters are one."""
    known = {first.removesuffix("e") + second for first in endings for second in endings if len(first) > 1} | {
        "",
        *endings,
    }

    def cuts(word: str) -> int:
        places = range(max(_LEAST_STEM, len(word) - _LONGEST_ENDING), len(word))
        found = (at for at in places if word[at:] in known or (not endings and at >= max(4, len(word) - 2)))
        return sum(1 << at for at in found) | 1 << len(word)

    return np.array([cuts(word[:50]) for word in words], np.int64)


def _meanings(words: list[str], zipf: np.ndarray, language: Language) -> list[list[str]]:
    """The plain words for each: liver and poison for hepatotoxicity. Most words stand for themselves."""
    roots = language.word_roots
    pattern = re.compile("|".join(sorted(roots, key=len, reverse=True)) or "$^")
    bare = {root.strip("^$"): meaning for root, meaning in roots.items()}

    def meaning(word: str, is_plain: bool) -> list[str]:
        if word in language.other_writings:
            return [language.other_writings[word]]
        found = [] if is_plain else pattern.findall(word)
        if sum(map(len, found)) < _ROOT_SHARE * len(word) or not found:
            return [word]
        return [
            *(plain for root in found for plain in bare[root].split()),
            *(rest for rest in pattern.split(word) if len(rest) > 4),
        ]

    return [*map(meaning, words, (zipf > _PLAIN_WORD).tolist())]


@dataclass(frozen=True)
class Differences:
    """What is left of each side of a pair without the parts that both have. A remainder is a list of parts."""

    shared: np.ndarray  # the number of those parts
    x: np.ndarray  # the number of each side's remainder. The names themselves come first, under their own numbers
    y: np.ndarray
    remainders: np.ndarray  # a row of parts for each, with -1 in the gaps
    names: np.ndarray  # the commonest candidate that each remainder is, or -1
    swaps: np.ndarray  # one number for all pairs that have the same two remainders

    @classmethod
    def of(cls, table: np.ndarray, pairs: Pairs, overlaps: np.ndarray, counts: np.ndarray) -> "Differences":
        rows = np.flatnonzero(overlaps)
        one, other = table[pairs.x[rows]], table[pairs.y[rows]]
        in_other, in_one = np.zeros((2, *one.shape), bool)
        for column in range(int((table >= 0).sum(axis=1).max(initial=0))):
            in_other |= one == other[:, column, None]
            in_one |= other == one[:, column, None]
        shared = np.zeros(len(pairs), np.int8)
        shared[rows] = (in_other & (one >= 0)).sum(axis=1)
        every = np.concatenate([table, np.where(in_other, -1, one), np.where(in_one, -1, other)])
        marks = (np.arange(1, table.max(initial=0) + 3, dtype=np.uint64) * _MARK) ** np.uint64(3) >> np.uint64(7)
        marks[-1] = 0
        bags = pd.factorize(marks[every].sum(axis=1))[0]
        size, n_known = len(table), int(bags[: len(table)].max(initial=-1)) + 1
        commonest = np.zeros(n_known, np.int64)
        order = np.argsort(counts, kind="stable")
        commonest[bags[order]] = order
        sample = np.zeros(int(bags.max(initial=-1)) + 1, np.int64)
        sample[bags] = np.arange(len(bags))
        numbers = np.append(commonest, size + np.arange(len(sample) - n_known))
        x, y = pairs.x.copy(), pairs.y.copy()
        x[rows], y[rows] = np.split(numbers[bags[size:]], 2)
        bag_of = np.append(bags[:size], np.arange(n_known, len(sample)))
        swaps = pd.factorize(np.minimum(bag_of[x], bag_of[y]) << 32 | np.maximum(bag_of[x], bag_of[y]))[0]
        names = np.append(np.arange(size), np.full(len(sample) - n_known, -1))
        return cls(shared, x, y, np.concatenate([table, every[sample[n_known:]]]), names, swaps.astype(np.int32))

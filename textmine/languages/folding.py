"""When two spellings are one word or term. Folded text is a key to compare, and is never shown."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Flag, auto

import pyarrow as pa
import pyarrow.compute as pc

from textmine.languages.language import Language
from textmine.languages.typography import plain_spelling

# The words inside a stretch without spaces: "Crohn's" has two, and so have "l'état" and "T-cells".
_PIECE = re.compile(r"'s\b|[^\W_]+(?:\.[^\W_]+)*(?:'(?!s\b)(?=\w))?")
_SEPARATOR = r"[-\s]"
_LONGEST_ACRONYM = 4
_PLURAL_ACRONYM = re.compile(r"[A-Z]{2}\d*s$")


class Fold(Flag):
    """The differences to ignore. Levels combine with |."""

    CASE = auto()  # also typography, the amount of space, and _ for a space
    INFLECTION = auto()  # oil prices, oil price
    HYPHENS = auto()  # also spaces and the full stops of abbreviations: data base, data-base, database; U.S., US
    REGIONAL = auto()  # labour, labor; also accents, where the language takes or leaves them
    POSSESSIVE = auto()  # Crohn's disease, Crohn disease
    TERM = CASE | INFLECTION | HYPHENS | REGIONAL
    LABEL = TERM | POSSESSIVE


@dataclass(frozen=True)
class Folding:
    """Folds words and phrases. A corpus supplies `forms` and their `bases`; other words are inflected by rule.

    With HYPHENS, a phrase's key is its words' keys in a row, except that a space stays between two numbers.

    >>> from textmine.languages import language_of
    >>> Folding(language_of("en")).texts(["Labour Markets", "labor-market", "1-2"])
    ['labormarket', 'labormarket', '1 2']
    >>> Folding(language_of("en")).text("Labour  Markets", Fold.CASE | Fold.REGIONAL)
    'labor markets'
    """

    language: Language
    forms: pa.Array | None = None
    bases: pa.Array | None = None  # in lower case

    def text(self, text: str, levels: Fold = Fold.TERM) -> str:
        """A call takes about a millisecond, however few its texts, so fold many at once where you can."""
        return self.texts([text], levels)[0]

    def texts(self, texts: Iterable[str], levels: Fold = Fold.TERM) -> list[str]:
        return list(self.column(pa.array(list(texts), pa.string()), levels).to_pylist())

    def column(self, texts: pa.Array | pa.ChunkedArray, levels: Fold = Fold.TERM) -> pa.Array:
        """Every level but HYPHENS includes CASE, since its rules are for lower case. A null gives an empty key."""
        texts = (texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts).cast(pa.string())
        texts = _where(texts.fill_null(""), r"[^\0-~]", lambda some: _each(plain_spelling, some))
        if Fold.INFLECTION in levels:
            texts = self._uninflected(texts)
        if levels & ~Fold.HYPHENS:
            texts = pc.utf8_trim_whitespace(replaced(pc.utf8_lower(texts), {r"[\s_]{2,}|[_\t\n\r]": " "}))
        if Fold.POSSESSIVE in levels and self.language.possessive:
            texts = replaced(texts, {self.language.possessive: r"\1"})
        if Fold.REGIONAL in levels:
            if self.language.optional_accents:
                texts = _where(
                    texts, r"[^\0-~]", lambda some: replaced(pc.utf8_normalize(some, "NFD"), {r"\p{Mn}": ""})
                )
            texts = replaced(texts, self.language.regional_spellings)
        if Fold.HYPHENS in levels:
            between_numbers = {rf"(\d){_SEPARATOR}+(\d)": "\\1\x1f\\2"}  # twice, since matches overlap in 1-2-3
            texts = replaced(replaced(texts, between_numbers), between_numbers)
            texts = replaced(texts, {rf"(\pL)\.({_SEPARATOR}|$)|\b(\pL)\.|{_SEPARATOR}": r"\1\3", "\x1f": " "})
        return texts

    def _uninflected(self, texts: pa.Array) -> pa.Array:
        split = pc.utf8_split_whitespace(texts)
        stretches = split.values.dictionary_encode()
        bases = self._from_corpus(stretches.dictionary)
        unknown = stretches.dictionary.filter(bases.is_null()).to_pylist()
        pieces = sorted({piece for stretch in unknown for piece in _PIECE.findall(stretch)})
        base_of = dict(zip(pieces, self._from_corpus(pa.array(pieces, pa.string())).to_pylist(), strict=True))
        guessed = [_PIECE.sub(lambda piece: base_of[piece[0]] or self._guess(piece[0]), one) for one in unknown]
        bases = pc.replace_with_mask(bases, bases.is_null(), pa.array(guessed, pa.string()))
        return pc.binary_join(pa.ListArray.from_arrays(split.offsets, bases.take(stretches.indices)), " ")

    def _from_corpus(self, words: pa.Array) -> pa.Array:
        """The base of each word as spelled, or else in lower case, or else in any case; null if there is none."""
        if self.forms is None or self.bases is None or not len(words):
            return pa.nulls(len(words), pa.string())
        rows = pc.index_in(words, self.forms)
        if rows.null_count:
            lower = pc.utf8_lower(words)
            rows = pc.coalesce(rows, pc.index_in(lower, self.forms), pc.index_in(lower, pc.utf8_lower(self.forms)))
        return self.bases.take(rows)

    def _guess(self, word: str) -> str:
        if self.language.dictionary is None or (word.isupper() and len(word) <= _LONGEST_ACRONYM):
            return word  # AIDS is no plural
        return word[:-1] if _PLURAL_ACRONYM.search(word) else self.language.dictionary.singular(word.lower())


def replaced(texts: pa.Array, replacements: Mapping[str, str]) -> pa.Array:
    """Texts after each replacement in turn. The patterns are in RE2's syntax."""

    def replace(some: pa.Array) -> pa.Array:
        for pattern, replacement in replacements.items():
            some = pc.replace_substring_regex(some, pattern, replacement)
        return some

    return _where(texts, "|".join(replacements), replace) if replacements else texts


def _where(texts: pa.Array, pattern: str, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Finding is many times faster than replacing, so only the texts that match are changed."""
    affected = pc.match_substring_regex(texts, pattern)
    return pc.replace_with_mask(texts, affected, change(texts.filter(affected))) if affected.true_count else texts


def _each(change: Callable[[str], str], texts: pa.Array) -> pa.Array:
    return pa.array(map(change, texts.to_pylist()), pa.string())

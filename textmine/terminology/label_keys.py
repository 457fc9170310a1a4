"""When a terminology's label and a corpus's phrase are the same words."""

import re
from collections import Counter

from textmine.corpus.arrays import is_among
from textmine.corpus.selection import Selection
from textmine.corpus.word_filter import has_tag
from textmine.languages.folding import Fold
from textmine.languages.language import Dictionary
from textmine.languages.typography import plain_spelling

Words = tuple[str, ...]
_QUALIFIER = re.compile(r"\s+\([^()]*\)$")
_ACRONYM = re.compile(r"([A-ZÄÖÜ]{2,6})s?")
_SLIP_SHARE = 0.2
_SHOUTED = re.compile(r"\b[A-Z]{5,}\b")


def count_forms(selection: Selection, forms: set[str]) -> Counter[str]:
    """How often each word occurs in just this spelling."""
    present = is_among(selection.vocabulary.form, forms)
    found = selection.vocabulary.form.filter(present).to_pylist()
    counts: Counter[str] = Counter()
    for form, count in zip(found, selection.type_counts[present].tolist(), strict=True):
        counts[form] += count
    return counts


def out_of_headline(text: str, dictionary: Dictionary) -> str:
    """A phrase in capitals as running text would have it: U.S. OIL EXPORTERS becomes U.S. oil exporters."""
    if not text.isupper() or not any(_is_word(word, dictionary) for word in _SHOUTED.findall(text)):
        return text
    return re.sub("[A-Z]{2,}", lambda word: word[0].lower() if _is_word(word[0], dictionary) else word[0], text)


def _is_word(word: str, dictionary: Dictionary) -> bool:
    kinds = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ"}
    return any(
        dictionary.lemmatize(word.lower(), tag, True) in dictionary.known_words(kind) for kind, tag in kinds.items()
    )


def without_qualifier(label: str) -> str:
    """A label as a text would have it.

    >>> without_qualifier("bank (finance)")
    'bank'
    """
    return _QUALIFIER.sub("", plain_spelling(label)).strip() or label


class LabelKeys:
    """Folds the words of some texts, each distinct word once.

    Case counts only for `acronyms`: those that the corpus also has as ordinary words, such as WHO, IT and AIDS.
    """

    def __init__(self, selection: Selection, texts: list[str], headwords: list[str]) -> None:
        """Only `headwords` can be acronyms: among the other texts are the words of headlines."""
        self.language = selection.corpus.annotation.traits
        folding = selection.folding
        pieces = sorted({piece for text in (*texts, *headwords) for piece in _pieces(text)})
        self._base = dict(zip(pieces, folding.texts(pieces, Fold.INFLECTION), strict=True))
        self._folded = dict(zip(pieces, folding.texts(pieces, Fold.LABEL), strict=True))
        self._words: dict[str, Words] = {}
        self.acronyms = self._ambiguous_acronyms(selection, headwords)

    def _ambiguous_acronyms(self, selection: Selection, texts: list[str]) -> dict[str, str]:
        """Each with its singular."""
        vocabulary = selection.vocabulary
        singular = {text: found[1] for text in texts if (found := _ACRONYM.fullmatch(text))}
        present = is_among(vocabulary.form, {short.lower() for short in singular.values()})
        is_function = vocabulary.stop | ~has_tag(vocabulary, "NOUN", "PROPN", "X", "ADJ", "VERB")
        ordinary = set(vocabulary.form.filter(present & is_function).to_pylist())
        # A tagger takes AM for a form of "be", even where the corpus never has "am".
        ordinary |= set(vocabulary.lower.filter(is_among(vocabulary.form, singular) & vocabulary.stop).to_pylist())
        counts = count_forms(selection, {text for short in singular.values() for text in (short, short.lower())})
        for form, lemma in zip(
            *(side.filter(present).to_pylist() for side in (vocabulary.form, vocabulary.lemma)), strict=True
        ):
            is_slip = form == lemma and counts[form] < _SLIP_SHARE * counts[form.upper()]  # gnp among many GNPs
            if self.language.dictionary and _is_word(lemma, self.language.dictionary) and not is_slip:
                ordinary.add(form)
        return {text: short for text, short in singular.items() if short.lower() in ordinary}

    def surface(self, text: str) -> str:
        """Without case and inflection: texts that agree here are one label."""
        return self.acronyms.get(text) or re.sub(
            r"[^\s_-]+", lambda piece: self._base.get(piece[0], piece[0]), _lower(text)
        )

    def is_base_form(self, text: str) -> bool:
        return self.surface(text).lower() == _lower(text)

    def with_ending_of(self, text: str, labels: list[str]) -> str:
        """The phrase with its last word as a label has it, so that war expenditures becomes war expenditure."""
        start, _, last = text.rpartition(" ")
        if self.language.dictionary and start and last.islower():
            for ending in (label.rpartition(" ")[2].rpartition("-")[2].lower() for label in labels):
                if ending == self.surface(last):
                    return f"{start} {ending}"
        return text

    def words(self, text: str) -> Words:
        """Also without hyphens, accents and British spellings."""
        if text not in self._words:
            self._words[text] = tuple(self._folded.get(piece, piece) for piece in _pieces(text))
        return self._words[text]

    def key(self, text: str) -> str:
        """Also without spaces: texts that agree here are variants of one label."""
        return self.acronyms.get(text) or key_of(self.words(text))


def _lower(text: str) -> str:
    return " ".join(text.lower().replace("_", " ").split())


def _pieces(text: str) -> list[str]:
    return _lower(text).replace("-", " ").split()


def key_of(words: Words) -> str:
    # Numbers stay apart: 1-2 is not 12.
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))

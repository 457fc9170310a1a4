"""When a terminology's label and a corpus's phrase are the same words."""

import re
import unicodedata
from collections import Counter

import pyarrow as pa

from textmine.corpus.arrays import is_among
from textmine.corpus.selection import Selection
from textmine.corpus.word_filter import has_tag
from textmine.ingest.lemmas import known_words, lemmatize
from textmine.languages.typography import plain_spelling
from textmine.terms.variants import american_spelling, base_forms, is_english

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


def out_of_headline(text: str) -> str:
    """An English phrase in capitals as running text would have it. Acronyms stay.

    >>> [out_of_headline(text) for text in ("U.S. OIL EXPORTERS", "BUDGET", "AIDS", "HBsAG")]
    ['U.S. oil exporters', 'budget', 'AIDS', 'HBsAG']
    """
    if not text.isupper() or not any(map(_is_english_word, _SHOUTED.findall(text))):
        return text
    return re.sub("[A-Z]{2,}", lambda word: word[0].lower() if _is_english_word(word[0]) else word[0], text)


def _is_english_word(word: str) -> bool:
    kinds = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ"}
    return any(lemmatize(word.lower(), tag, True) in known_words(kind) for kind, tag in kinds.items())


def without_qualifier(label: str) -> str:
    """A label as a text would have it.

    >>> without_qualifier("bank (finance)")
    'bank'
    """
    return _QUALIFIER.sub("", plain_spelling(label)).strip() or label


class Wording:
    """Folds the words of some texts, each distinct word once.

    Case counts only for `acronyms`: those that the corpus also has as ordinary words, such as WHO, IT and AIDS.
    """

    def __init__(self, selection: Selection, texts: list[str], headwords: list[str]) -> None:
        """Only `headwords` can be acronyms: among the other texts are the words of headlines."""
        annotation, vocabulary = selection.corpus.annotation, selection.vocabulary
        self.is_english = is_english(annotation)
        pieces = sorted({piece for text in (*texts, *headwords) for piece in _pieces(text)})
        present = is_among(vocabulary.lower, pieces)
        bases = base_forms(selection).filter(present).to_pylist()
        in_corpus: dict[str, str] = {}
        for spelling, base in zip(vocabulary.lower.filter(present).to_pylist(), bases, strict=True):
            in_corpus[spelling] = min(base.lower(), in_corpus.get(spelling, base.lower()), key=len)
        self._base = {piece: in_corpus.get(piece) or self._guess_base(piece) for piece in pieces}
        folded = list(self._base.values())
        if self.is_english:
            plain = [re.sub("[\u0300-\u036f.']", "", unicodedata.normalize("NFD", base)) for base in folded]
            folded = american_spelling(pa.array(plain, pa.string())).to_pylist()
        self._folded = dict(zip(pieces, folded, strict=True))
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
            if self.is_english and _is_english_word(lemma) and not is_slip:
                ordinary.add(form)
        return {text: short for text, short in singular.items() if short.lower() in ordinary}

    def _guess_base(self, piece: str) -> str:
        return lemmatize(piece, "NOUN", True) if self.is_english and len(piece) > 3 and piece[-1] == "s" else piece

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
        if self.is_english and start and last.islower():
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

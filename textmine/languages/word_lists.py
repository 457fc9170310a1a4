"""Word lists of many languages: spaCy's stop words and abbreviations, and simplemma's lemmas."""

import gzip
import json
from functools import cache
from importlib.resources import files
from typing import Any

# simplemma has one dictionary for these.
_LEMMA_CODES = dict.fromkeys(("bs", "hr", "sr"), "hbs")
_LONGEST_ACRONYM = 3
_SHORTEST_PART, _LONGEST_PART = 5, 20  # of a compound


@cache
def spacy_lists() -> dict[str, dict[str, list[str]]]:
    """For each language's code, its "stop_words" and "abbreviations"."""
    return dict(json.loads(gzip.decompress((files("textmine.languages") / "data/spacy_lists.json.gz").read_bytes())))


class Lemmas:
    """simplemma's lemmas for one language. It looks at one word at a time, and knows no parts of speech."""

    def __init__(self, code: str) -> None:
        import simplemma

        self._code = _LEMMA_CODES.get(code, code)
        self._library: Any = simplemma
        simplemma.is_known("a", self._code)  # raises ValueError for a language that it lacks

    def of(self, word: str, plural_endings: tuple[str, ...]) -> tuple[str, str | None]:
        """The lemma in lower case; and for a word that the dictionary lacks, what may be its singular."""
        lower = word.replace("İ", "i").lower()  # lower() leaves the dot behind as an accent
        if not word[0].isalpha() or word.endswith(".") or (word.isupper() and len(word) <= _LONGEST_ACRONYM):
            return lower, None
        lemma = str(self._library.lemmatize(word, self._code)).replace("İ", "i").lower()
        lemma = lemma.replace("ß", "ss") if "ss" in lower else lemma  # its German is partly in the old spelling
        if lemma == lower and lower.endswith(plural_endings) and len(word) > _LONGEST_ACRONYM and not self.knows(word):
            stems = [lower.removesuffix(ending) for ending in plural_endings if lower.endswith(ending)]
            return lemma, self._by_last_part(lower, stems) if len(stems) > 1 else stems[0]
        return lemma, None

    def _by_last_part(self, compound: str, stems: list[str]) -> str:
        """The stem that the compound's last word has: Paketlisten loses n, as Listen does, and Quelldateien en."""
        for start in range(max(1, len(compound) - _LONGEST_PART), len(compound) - _SHORTEST_PART + 1):
            for part in (compound[start:].capitalize(), compound[start:]):
                if self.knows(part) and (stem := compound[:start] + self.of(part, ())[0]) in stems:
                    return stem
        return stems[0]

    def knows(self, word: str) -> bool:
        return bool(self._library.is_known(word, self._code))


@cache
def lemmas_for(code: str) -> Lemmas | None:
    try:
        return Lemmas(code)
    except ValueError:
        return None

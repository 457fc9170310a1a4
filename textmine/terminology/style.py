"""New labels written as the terminology writes its own: with the same capitals, and in the same number."""

import re

import numpy as np
import pandas as pd

from textmine.languages.folding import Fold
from textmine.search.examples import NO_EXAMPLE
from textmine.terminology.labels import Labels

_USUAL = 0.7  # of the labels, for their capitals to be a convention
_PLURALS = 0.3  # a thesaurus in the plural still has its mass nouns in the singular
_SYMBOL = r".[-\d]"  # β-actin and p53 keep their case, as mRNA does
_PLURAL_ONLY = 10
_SHORT_WORD = 4  # in capitals, such a word is more likely an acronym than shouted


class Style:
    def __init__(self, labels: Labels) -> None:
        self._labels, self._language = labels, labels.language
        self._head = 0 if self._language.head_first else -1
        self._minor = {*self._language.articles, *self._language.prepositions, *self._language.conjunctions}
        table, spellings = labels.table, labels.spellings
        self._preferred = table["text"][table["is_preferred"]].to_numpy()
        self._is_plural = self._are_plural(list(self._preferred))
        # Only what running text has in lower case shows a convention: the capitals of a name are its own.
        inside = spellings["count"] - spellings["initial"]
        is_name = (
            np.bincount(spellings["query"], inside * (1 - 2 * spellings["spelling"].str.islower()), len(table)) > 0
        )
        common = table["text"][table["is_preferred"] & ~is_name & ~table["text"].str.isupper()]
        later = [word for text in common for word in text.split()[1:] if word not in self._minor]
        self._starts_upper = bool(common.str[0].str.isupper().sum() > _USUAL * len(common))
        self._all_titled = self._starts_upper and sum(word[0].isupper() for word in later) > _USUAL * len(later)

    def written(self, rows: pd.DataFrame, spellings: pd.DataFrame) -> pd.DataFrame:
        """The candidate and example of each row, from the corpus's spellings of its text."""
        labels, places = self._labels, rows["place"].to_numpy()
        wants_plural = np.append(self._is_plural, self._is_plural.mean() > _PLURALS)[places]
        texts, queries = spellings["spelling"].tolist(), spellings["query"].to_numpy()
        merits = {
            "is_same": np.array(labels.keys(texts), object) == rows["key"].to_numpy()[queries],
            "in_number": self._are_plural(texts) == wants_plural[queries],
            "is_calm": ~spellings["spelling"].str.isupper()
            | (2 * spellings["count"] > rows["count"].to_numpy()[queries]),
            "inside": spellings["count"] - spellings["initial"],
        }
        best = spellings.assign(**merits).sort_values([*merits, "spelling"], ascending=False).drop_duplicates("query")
        best = best.astype({"example": "Int64"}).set_index("query").reindex(range(len(rows)))
        if self._language.dictionary:  # elsewhere a noun may have its capital anyway
            opens = (best["inside"] == 0) & best["spelling"].str.match("[A-Z][a-z]+( [^A-Z]*)?$")
            opens &= best["spelling"].fillna("").str.lower().str.partition(" ")[0].map(self._language.knows)
            best["spelling"] = best["spelling"].mask(opens, best["spelling"].str.lower())
        chosen = best["spelling"].where(best["is_same"].eq(True), rows["text"].to_numpy()).tolist()
        # A word that is in the plural time after time, and never in the singular, may have none: armed forces.
        has_plural_only = (rows["count"].to_numpy() >= _PLURAL_ONLY) | wants_plural
        heads = [(text.split() or [""])[self._head] for text in chosen]
        own = labels.selection.folding.texts(heads, Fold.INFLECTION)
        # Under a label with the same head, a candidate ends as the label does: spiral galaxies under galaxies.
        models = [(text.lower().split() or [""])[self._head] for text in np.append(self._preferred, "")[places]]
        is_shared = np.array(labels.selection.folding.texts(models, Fold.INFLECTION), object) == np.array(own, object)
        endings = np.where(is_shared, models, np.where(has_plural_only, heads, own)).tolist()
        styled = list(map(self._styled, chosen, endings))
        return rows.assign(candidate=styled, example=best["example"].fillna(NO_EXAMPLE).astype("int64").array)

    def _are_plural(self, texts: list[str]) -> np.ndarray:
        heads, folding = [(text.split() or [""])[self._head] for text in texts], self._labels.selection.folding
        return np.array(folding.texts(heads, Fold.INFLECTION), object) != np.array(
            folding.texts(heads, Fold.CASE), object
        )

    def _styled(self, text: str, ending: str) -> str:
        words = text.split()
        if text.isupper() and text not in self._labels.acronyms:
            words = self._out_of_headline(words)
        if self._language.dictionary and words and words[self._head].islower() and self._minor.isdisjoint(words):
            words[self._head] = ending.lower()
        if self._labels.in_capitals:
            return " ".join(words).upper()
        for place, word in enumerate(words):
            is_raised = self._all_titled and word not in self._minor if place else self._starts_upper
            if is_raised and word.islower() and not re.match(_SYMBOL, word):
                words[place] = word[0].upper() + word[1:]
        return " ".join(words)

    def _out_of_headline(self, words: list[str]) -> list[str]:
        """U.S. OIL EXPORTERS becomes U.S. oil exporters."""
        is_known = [self._language.knows(word.lower()) for word in words]
        if not any(known and len(word) > _SHORT_WORD for known, word in zip(is_known, words, strict=True)):
            return words
        return [word.lower() if known and word.isalpha() else word for known, word in zip(is_known, words, strict=True)]

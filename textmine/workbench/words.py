"""Looking words up, and reading the text around them."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.expressions import with_expressions
from textmine.corpus.selection import Selection, suggest_word
from textmine.errors import InputError
from textmine.options.corpus import SelectionOptions
from textmine.runtime.progress import track
from textmine.search.concordance import find_lines, text_around
from textmine.search.word_profile import WordProfiles

_COMMONEST = 24


class WordLookup:
    def __init__(self, corpus: Corpus) -> None:
        self._selection = selection = Selection(corpus, SelectionOptions.parse({}))
        self._profiles = WordProfiles(selection)
        commonest = np.argsort(-selection.item_counts, kind="stable")[:_COMMONEST]
        self.commonest = selection.words.text.take(commonest[selection.item_counts[commonest] > 0]).to_pylist()
        # The first lookups build the tables that make all later ones quick.
        for word in track(
            self.commonest[:1] + [" ".join(self.commonest[:2])] * bool(self.commonest), "Preparing lookups"
        ):
            self.profile(word)
            self.concordance(word, "left", 0, 1)
        with suppress(InputError):
            self.document(0, 0, 0)

    @cached_property
    def _joined(self) -> WordProfiles:
        return WordProfiles(with_expressions(self._selection))

    def _profiles_for(self, word: str) -> WordProfiles:
        """Rules have items such as blood_pressure and not_work, which the plain text lacks."""
        return (
            self._joined
            if "_" in word and "*" not in word and not len(self._selection.find([word])[word])
            else self._profiles
        )

    def profile(self, word: str) -> dict[str, Any]:
        profiles = self._profiles_for(word)
        profile, selection = profiles.of(word), profiles.selection
        advice = "" if profile.occurrences else suggest_word(word, selection.words.text, selection.item_counts)
        parts = profile._asdict().items()
        plain = {name: part.to_dict("records") if isinstance(part, pd.DataFrame) else part for name, part in parts}
        return plain | {"advice": advice}

    def concordance(self, word: str, sort: str, offset: int, limit: int) -> dict[str, Any]:
        total, lines = find_lines(
            self._profiles_for(word).selection, [word], every_match=True, sort=sort, offset=offset, limit=limit
        )
        return {"total": total, "lines": lines.to_dict("records")}

    def document(self, sentence: int, before: int, after: int) -> dict[str, Any]:
        corpus = self._selection.source
        if sentence >= corpus.n_sentences:
            raise InputError(f"There is no sentence {sentence:,}: the corpus has {corpus.n_sentences:,}.")
        [excerpt] = text_around(corpus, [sentence], before, after)
        sentences = [dict(zip(("sentence", "paragraph", "text"), one, strict=True)) for one in excerpt.sentences]
        return excerpt._asdict() | {"sentences": sentences}

"""Ranked synonyms beside word2vec, tuned for synonyms. scripts/score_synonyms.py compares their lists."""

import os
from collections.abc import Callable
from typing import Any

from benchmarks.harness import Case, Data, Side, afresh


def tagged_sentences(corpus: Any) -> list[list[str]]:
    """Each sentence as lemma/TAG, so that word2vec gets the same annotation. A name is a noun."""
    frame = corpus.to_frame()
    words = frame["lemma"].astype(str) + "/" + frame["pos"].astype(str).replace("PROPN", "NOUN")
    return words.astype(object).groupby(frame["sentence"]).agg(list).tolist()


def train_word2vec(sentences: list[list[str]], min_count: int = 5) -> Any:
    """A narrow window favours words that can replace each other over words of one topic."""
    from gensim.models import Word2Vec

    return Word2Vec(sentences, sg=1, window=2, epochs=15, min_count=min_count, workers=os.cpu_count()).wv


def our_synonyms(data: Data) -> Callable[[], Any]:
    import textmine as tm

    corpus = data.corpus()

    def find() -> Any:
        pairs = tm.find_synonyms(afresh(corpus))
        if pairs.attrs["summary"]["encoder"] == "none":
            raise RuntimeError("The default encoder could not be loaded, so this would not be the default's time.")
        return pairs

    return find


def word2vec(data: Data) -> Callable[[], Any]:
    """Only its training is timed, not the search for neighbours."""
    sentences = data.lists("tagged", lambda: tagged_sentences(data.corpus()))
    return lambda: train_word2vec(sentences)


CASES = [
    Case(
        "Ranked synonyms from a loaded Reuters",
        Side("textmine", our_synonyms, repeats=3),
        [Side("word2vec, tuned", word2vec, repeats=1)],
        agree=None,
    )
]

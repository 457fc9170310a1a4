"""The built-in English tagger: a small network over spelling features, fitted by scripts/fit_tagger.py.

A word's vector is the sum of its features' vectors. The hidden layer reads five words, and the output
reads three hidden layers, so a tag depends on three words to each side. What a word adds to the hidden
layer is computed once per distinct word. Every number is an integer below 2^24, which float32 holds
exactly, so the tags are the same on every machine and in every batch.
"""

from functools import cache
from importlib.resources import files

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from textmine.languages.english_words import known_words
from textmine.options.corpus import TAGS

# A class is a tag, and whether the word needs lemmatising.
CLASSES = [(tag, False) for tag in TAGS] + [(tag, True) for tag in ("NOUN", "VERB", "ADJ", "ADV")]
HIDDEN_REACH, OUTPUT_REACH = 2, 1
REACH = HIDDEN_REACH + OUTPUT_REACH
HIDDEN_LIMIT = 1023
_BLOCK = 1024  # tokens whose hidden layers fit in the processor's cache


def spelling_features(forms: pa.Array) -> dict[str, pa.Array]:
    """The value of each feature for each form."""
    word = pc.replace_substring_regex(pc.utf8_lower(forms), r"\d", "0")
    shape = forms
    for pattern, mark in ((r"\p{Ll}+", "x"), (r"\p{Lu}\p{Lu}+", "ZZ"), (r"[^\P{Lu}Z]", "Z"), (r"\d+", "d")):
        shape = pc.replace_substring_regex(shape, pattern, mark)
    last_part = pc.replace_substring_regex(word, r"^.+-(.+)$", r"\1")
    classes = np.zeros(len(forms), np.int64)
    for spelling in (last_part, pc.replace_substring_regex(last_part, r"s$", "")):
        for known in _dictionary():
            classes = 2 * classes + np.array(pc.is_in(spelling, known))
    return {
        "word": word,
        "shape": shape,
        "classes": pa.array(classes).cast(pa.string()),
        "last_part": pc.if_else(pc.equal(last_part, word), "", last_part),
        **{f"prefix{size}": pc.utf8_slice_codeunits(word, 0, size) for size in (1, 3)},
        **{f"suffix{size}": pc.utf8_slice_codeunits(word, -size) for size in (1, 2, 3, 4)},
    }


@cache
def _dictionary() -> list[pa.Array]:
    return [pa.array(known_words(word_class), pa.string()) for word_class in ("noun", "verb", "adj", "adv")]


def feature_rows(forms: pa.Array, known: dict[str, pa.Array]) -> np.ndarray:
    """For each form, the rows of its features' vectors. Row 0, all zeros, stands for an unknown value."""
    columns, first = [], 1
    for name, values in spelling_features(forms).items():
        columns.append(pc.add(pc.index_in(values, known[name]), first).fill_null(0).to_numpy())
        first += len(known[name])
    return np.stack(columns, axis=1)


def pad_sentences(tokens: np.ndarray, starts_sentence: np.ndarray, padding: int) -> tuple[np.ndarray, np.ndarray]:
    """Put padding round each sentence, so that no tag sees another sentence. Also returns the tokens' places."""
    places = np.arange(len(tokens)) + REACH * np.cumsum(starts_sentence)
    padded = np.full(places[-1] + 1 + REACH, padding, np.int32)
    padded[places] = tokens
    return padded, places


class Tagger:
    def __init__(self) -> None:
        with (files("textmine.ingest") / "tagger.npz").open("rb") as file, np.load(file) as stored:
            self._weights = dict(stored)
        self._known = {
            name.removeprefix("values_"): pa.array(values.tobytes().decode().split("\n"))
            for name, values in self._weights.items()
            if name.startswith("values_")
        }

    def __call__(self, forms: pa.Array, tokens: np.ndarray, starts_sentence: np.ndarray) -> np.ndarray:
        """Each token's position in CLASSES."""
        # The products are too small to share out: on a busy machine, BLAS's threads would only spin and wait.
        with threadpool_limits(1, "blas"):
            return self._classes(forms, tokens, starts_sentence)

    def _classes(self, forms: pa.Array, tokens: np.ndarray, starts_sentence: np.ndarray) -> np.ndarray:
        additions = self._hidden_additions(forms)
        padded, places = pad_sentences(tokens, starts_sentence, len(forms))
        slots, _, width = self._weights["output"].shape
        output = np.hstack(self._weights["output"]).astype(np.float32)  # one product for all slots is the fastest
        classes = np.zeros(len(padded), np.uint8)
        for start in range(REACH, len(padded) - REACH, _BLOCK):
            words = padded[start - REACH : start + _BLOCK + REACH]
            size = len(words) - 2 * HIDDEN_REACH
            hidden = additions[0].take(words[:size], axis=0)
            for slot in range(1, len(additions)):
                hidden += additions[slot].take(words[slot : slot + size], axis=0)
            products = hidden.clip(0, HIDDEN_LIMIT, out=hidden).astype(np.float32) @ output
            size -= 2 * OUTPUT_REACH
            scores = sum(
                (products[slot : slot + size, slot * width : (slot + 1) * width] for slot in range(slots)),
                start=self._weights["output_bias"],
            )
            classes[start : start + size] = scores.argmax(axis=1)
        return classes[places]

    def _hidden_additions(self, forms: pa.Array) -> np.ndarray:
        """What each form, and after them the padding, adds to the hidden layer from each slot."""
        weights = self._weights
        vectors = np.zeros((len(forms) + 1, weights["vectors"].shape[1]), np.int16)
        for rows in feature_rows(forms, self._known).T:
            vectors[:-1] += weights["vectors"].take(rows, axis=0)
        vectors[-1] = weights["vectors"][-1]
        additions = np.empty((len(weights["hidden"]), len(vectors), weights["hidden"].shape[2]), np.int16)
        for start in range(0, len(vectors), _BLOCK):
            exact = vectors[start : start + _BLOCK].astype(np.float32) @ weights["hidden"].astype(np.float32)
            additions[:, start : start + _BLOCK] = np.rint(exact * weights["hidden_scale"])
        additions[HIDDEN_REACH] += weights["hidden_bias"]
        return additions

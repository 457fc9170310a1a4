"""Notice documents that are plainly not English."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from runpy import run_path

import numpy as np
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, matches
from textmine.ingest.segments import HAS_LETTER, Gap, Segments

_ENGLISH = "the and of to that with for it this are you have not be by from at they which would were has but"
_LANGUAGES = "de fr es it pt nl sv da fi pl cs ro hu tr id ru el ar"


@dataclass(frozen=True)
class Foreign:
    documents: np.ndarray  # a mask
    tokens: int
    language: str | None  # the likeliest, where stop words tell


def find_foreign(segments: Segments) -> Foreign:
    """A lack of English function words is not enough: tables and word lists lack them too."""
    lower = pc.utf8_lower(segments.forms)
    firsts = np.flatnonzero(segments.gaps == Gap.DOCUMENT)
    sizes = np.diff(firsts, append=len(segments.tokens))

    def per_document(form_mask: np.ndarray) -> np.ndarray:
        return np.add.reduceat(form_mask[segments.tokens], firsts, dtype=np.int64)

    is_word = matches(lower, HAS_LETTER)
    words, english = per_document(is_word), per_document(is_among(lower, _ENGLISH.split()))
    suspects = english < 0.05 * words
    other_script = is_word & ~matches(lower, r"\p{Latin}")
    foreign = suspects & (per_document(other_script) > words / 2)
    language = None
    if suspects.any():
        in_suspects = np.bincount(segments.tokens[np.repeat(suspects, sizes)], minlength=len(lower))
        telling = matches(lower, r"^\pL\pL+$") & ~is_among(lower, _stop_words("en"))
        markers = {code: telling & is_among(lower, _stop_words(code)) for code in _LANGUAGES.split()}
        likeliest = max(markers, key=lambda code: in_suspects[markers[code]].sum())
        hits = per_document(markers[likeliest])
        if (in_suspects[markers[likeliest]] > 0).sum() >= 3:
            # Short documents are judged together; a long one can stand out alone among English ones.
            least = 1 if hits[suspects].sum() >= 0.15 * words[suspects].sum() else 8
            spoken = suspects & (hits >= np.maximum(least, 0.12 * words))
            foreign |= spoken
            language = likeliest if spoken.any() else None
    return Foreign(foreign, int(sizes[foreign].sum()), language)


@cache
def _stop_words(language: str) -> set[str]:
    # An import would load the language's package too, which takes long to compile its tokenizer's patterns.
    return set(run_path(str(files("spacy.lang") / language / "stop_words.py"))["STOP_WORDS"])

"""PMI-IR (Turney 2001): of some choices, the best is the one whose documents most often hold it near the word."""

from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.options.corpus import TAGS
from textmine.options.synonyms import SynonymOptions
from textmine.synonyms.termsets import TermsetContexts

NEAR = 10


def score_choices(corpus: Corpus, options: SynonymOptions) -> tuple[pd.DataFrame, dict[str, Any], list[str]]:
    """A row for each word of `for_` and each choice of `among`; the summary; and those that do not occur."""
    typed = list(dict.fromkeys(options.for_ + options.among))
    phrases = [entry for entry in typed if " " in entry]
    selection = Selection(corpus.join_phrases(phrases) if phrases else corpus, options, by_pos=True)
    readings = selection.find(typed)
    counts = np.bincount(selection.word_of_type, selection.type_counts, len(selection.words))
    commonest = {entry: words[counts[words].argmax()] for entry, words in readings.items() if counts[words].any()}
    absent = [entry for entry in typed if entry not in commonest]

    terms = [term for term in dict.fromkeys(options.for_) if term in commonest]
    pairs = [(term, choice) for term in terms for choice in dict.fromkeys(options.among) if choice != term]
    frame = pd.DataFrame(pairs, columns=["term", "synonym"], dtype="str")
    unit = options.unit if "unit" in options.model_fields_set else "document"
    near, documents = sum(selection.map(_count_units, unit, readings, pairs), np.zeros((2, len(pairs)), np.int64))
    x, y = (np.array([commonest.get(pair[side], -1) for pair in pairs], np.int64) for side in (0, 1))
    termsets = TermsetContexts(selection, options)
    measures = np.full((3, len(pairs)), np.nan)
    measures[:, y >= 0] = termsets.measure(x[y >= 0], y[y >= 0])
    frame = frame.assign(
        pos=pd.array(np.array(TAGS)[selection.words.pos[x]], dtype="str"),
        score=near / np.where(documents > 0, documents, np.nan),
        relation=pd.array(["related"] * len(pairs), dtype="str"),
        sm1=pd.array(measures[0], dtype="Int64"),
        sm2=measures[1],
        sm3=measures[2],
        near_documents=near,
        synonym_documents=documents,
    ).sort_values(["score", "term", "synonym"], ascending=[False, True, True], ignore_index=True)
    return frame, {"unit": unit, "within": NEAR, "min_count": termsets.min_count, **selection.facts()}, absent


def _count_units(
    stream: Stream, unit: str, readings: dict[str, np.ndarray], pairs: list[tuple[str, str]]
) -> np.ndarray:
    """For each pair: the units with the choice near the word, and those with the choice."""
    places = {entry: np.flatnonzero(np.isin(stream.words, words)) for entry, words in readings.items()}
    starts = stream.units_of(unit).starts
    units = {entry: np.searchsorted(starts, found, "right") for entry, found in places.items()}
    # Units are moved apart, so that no window reaches into the next one.
    spaced = {entry: found + NEAR * units[entry] for entry, found in places.items()}
    counts = np.zeros((2, len(pairs)), np.int64)
    for column, (term, choice) in enumerate(pairs):
        low, own, past, high = (
            np.searchsorted(spaced[term], spaced[choice] + step) for step in (-NEAR, 0, 1, NEAR + 1)
        )
        is_near = high - low > past - own  # a token that is both the word and the choice is not near itself
        counts[:, column] = len(np.unique(units[choice][is_near])), len(np.unique(units[choice]))
    return counts

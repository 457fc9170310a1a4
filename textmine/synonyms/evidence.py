"""What a reader needs to judge a pair: its most telling shared contexts, a sentence for each side, and SM1-SM3."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from textmine.corpus.arrays import matches
from textmine.corpus.selection import Selection
from textmine.errors import BudgetError
from textmine.options.patterns import ThresholdOptions
from textmine.runtime.progress import log
from textmine.search.examples import NO_EXAMPLE
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.similarity import strongest_shared
from textmine.synonyms.table import Description
from textmine.synonyms.termsets import TermsetContexts

SHOWN_CONTEXTS = 4
_FUNCTION_WORD_WEIGHT = 0.05  # "the _" tells a reader little, so it only fills a place that is left
_TERMSETS = 100_000


def shared_contexts(selection: Selection, known: Description, pairs: Pairs) -> tuple[pa.Array, np.ndarray]:
    """The wording of each context; and for each pair the numbers of those that tell most, then -1."""
    columns = known.contexts.columns
    words = (
        selection.words.text.take(columns.words.clip(0)) if len(selection.words) else pa.repeat("", len(columns.words))
    )
    is_word = (columns.words >= 0) & matches(words, r"\pL")
    labels = pa.concat_arrays([pc.binary_join_element_wise(*parts, " ") for parts in ((words, "_"), ("_", words))])
    adjacent = sparse.hstack([known.profiles.views[side] for side in ("left", "right")], format="csr")
    is_content = np.isin(np.arange(len(words)), columns.nearby_of_type)
    adjacent.data *= np.tile(is_word * np.where(is_content, 1, _FUNCTION_WORD_WEIGHT), 2)[adjacent.indices]
    return labels, strongest_shared(adjacent, pairs.x, pairs.y, SHOWN_CONTEXTS)


def best_examples(known: Description, pairs: Pairs, contexts: np.ndarray) -> dict[str, np.ndarray]:
    """The rank of a sentence for each side: one that equates the two, or else one that shows the given context."""
    mentions, width = known.contexts.mentions, len(known.contexts.columns.words)
    places, wanted = pd.factorize(pairs.owners.astype(np.int64) * (2 * width + 1) + np.tile(contexts, 2) + 1)
    index, best = pd.Index(wanted), np.full(len(wanted) + 1, NO_EXAMPLE)
    for context in (0, 1 + mentions["left"], 1 + width + mentions["right"]):
        np.minimum.at(
            best, index.get_indexer(mentions["row"].astype(np.int64) * (2 * width + 1) + context), mentions["example"]
        )
    of_x, of_y = (np.append(side, 0) for side in np.split(best[places], 2))
    for kind in ("hinted", "stated"):
        declared = known.candidates.declared[kind]
        rows = pairs.find(declared.x, declared.y)
        of_x[rows] = of_y[rows] = declared.examples
    return {"x_example": of_x[:-1], "y_example": of_y[:-1]}


def termset_measures(
    selection: Selection, options: ThresholdOptions, words: np.ndarray, pairs: Pairs
) -> tuple[dict[str, np.ndarray], int]:
    """SM1, SM2 and SM3, and the count that makes a termset frequent. `words` has each candidate's word, or -1."""
    try:
        termsets = TermsetContexts(selection, options, _TERMSETS)
    except BudgetError:
        log.warning("There are too many termsets at this threshold, so SM1-SM3 use a higher one.")
        termsets = TermsetContexts(selection, ThresholdOptions(max_length=options.max_length), _TERMSETS)
    x, y, measures = words[pairs.x], words[pairs.y], np.full((3, len(pairs)), np.nan)
    are_words = (x >= 0) & (y >= 0)
    measures[:, are_words] = termsets.measure(x[are_words], y[are_words])
    return dict(zip(("sm1", "sm2", "sm3"), measures, strict=True)), termsets.min_count

"""What a reader needs to judge a pair: its most telling shared contexts, and a sentence for each side."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from textmine.corpus.arrays import matches, offsets_of
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.search.examples import NO_EXAMPLE, example_ranks, example_texts
from textmine.synonyms.candidates import CandidateMatcher
from textmine.synonyms.contexts import BORDER, Surroundings
from textmine.synonyms.similarity import strongest_shared
from textmine.synonyms.table import PairTable

SHOWN_CONTEXTS = 4
_FUNCTION_WORD_WEIGHT = 0.05  # "the _" tells a reader little, so it only fills a place that is left


def gather_evidence(selection: Selection, table: PairTable, x: np.ndarray, y: np.ndarray) -> dict[str, pa.Array]:
    """The columns contexts, term_example and synonym_example. The examples show the first context if there is one."""
    words = selection.words.text.take(table.contexts.columns.words.clip(0))
    is_word = (table.contexts.columns.words >= 0) & matches(words, r"\pL")
    labels = pa.concat_arrays([pc.binary_join_element_wise(*parts, " ") for parts in ((words, "_"), ("_", words))])
    adjacent = sparse.hstack([table.profiles.views[side] for side in ("left", "right")], format="csr")
    is_content = np.isin(np.arange(len(words)), table.contexts.columns.nearby_of_type)
    adjacent.data *= np.tile(is_word * np.where(is_content, 1, _FUNCTION_WORD_WEIGHT), 2)[adjacent.indices]
    shared = strongest_shared(adjacent, x, y, SHOWN_CONTEXTS)
    bounds = offsets_of((shared >= 0).sum(axis=1)).astype(np.int32)
    examples = _examples(selection, table, np.append(x, y), np.tile(shared[:, 0], 2))
    return {
        "contexts": pa.ListArray.from_arrays(bounds, labels.take(shared[shared >= 0])),
        "term_example": examples[: len(x)],
        "synonym_example": examples[len(x) :],
    }


def _examples(selection: Selection, table: PairTable, rows: np.ndarray, contexts: np.ndarray) -> pa.Array:
    columns = table.contexts.columns
    shape = len(table.candidates), 2 * len(columns.words) + 1
    wanted, places = np.unique(rows.astype(np.int64) * shape[1] + contexts + 1, return_inverse=True)
    best = np.full(len(wanted), NO_EXAMPLE)
    for found in selection.map(_best_mentions, table.candidates.finder, columns.of_type, shape[1], wanted):
        np.minimum(best, found, out=best)
    return example_texts(selection, best).take(places)


def _best_mentions(
    stream: Stream, finder: CandidateMatcher, column_of_type: np.ndarray, width: int, wanted: np.ndarray
) -> np.ndarray:
    """The best mention of each wanted candidate and context, by its rank as an example."""
    mentions = finder.mentions(stream)
    beside, ranks = Surroundings(stream, mentions), example_ranks(stream, mentions.firsts)
    words = stream.by_token(column_of_type[stream.part.type_ids])
    index, best = pa.array(wanted), np.full(len(wanted) + 1, NO_EXAMPLE)
    for context in (0, 1 + beside.at(words, -1, BORDER), 1 + width // 2 + beside.at(words, 1, BORDER)):
        keys = mentions.rows.astype(np.int64) * width + context
        np.minimum.at(best, pc.index_in(keys, index).fill_null(-1).to_numpy(), ranks)
    return best[:-1]

"""What a reader needs to judge a pair: its most telling shared contexts, and a sentence for each side."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from textmine.corpus.arrays import matches, offsets_of
from textmine.corpus.selection import Selection
from textmine.corpus.shard import ShardText
from textmine.corpus.stream import Stream
from textmine.synonyms.candidates import CandidateMatcher
from textmine.synonyms.contexts import BORDER, Surroundings
from textmine.synonyms.similarity import strongest_shared
from textmine.synonyms.table import PairTable

SHOWN_CONTEXTS = 4
_FUNCTION_WORD_WEIGHT = 0.05  # "the _" tells a reader little, so it only fills a place that is left
_IDEAL_TOKENS = 16
_REACH = 30  # tokens shown on each side of the word, in a long sentence
_PLACE_BITS, _SENTENCE_BITS = 24, 32
_NO_EXAMPLE = np.iinfo(np.int64).max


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
    best = np.full(len(wanted), _NO_EXAMPLE)
    for found in selection.map(_best_mentions, table.candidates.finder, columns.of_type, shape[1], wanted):
        np.minimum(best, found, out=best)
    spots, order = np.unique(best % (1 << _PLACE_BITS + _SENTENCE_BITS), return_inverse=True)
    texts = pa.chunked_array(selection.map(_passages, spots), pa.large_string())
    return texts.combine_chunks().take(order[places])


def _best_mentions(
    stream: Stream, finder: CandidateMatcher, column_of_type: np.ndarray, width: int, wanted: np.ndarray
) -> np.ndarray:
    """The best mention of each wanted candidate and context, as a number: its flaws, sentence and place."""
    mentions = finder.mentions(stream)
    bounds, beside = stream.sentence_bounds, Surroundings(stream, mentions)
    capitals = stream.by_token(matches(stream.shard.table("types")["form"], r"^\P{Ll}*$").astype(np.int8), 0)
    lengths = np.diff(bounds)
    # Headlines and rows of figures make poor examples.
    flaws = np.abs(lengths - _IDEAL_TOKENS) + 40 * np.diff(offsets_of(capitals)[bounds]) // lengths.clip(1)
    by_sentence = flaws.clip(0, 100) << _SENTENCE_BITS | np.arange(len(lengths)) + stream.part.first_sentence
    places = np.minimum(mentions.firsts - bounds[mentions.sentences], (1 << _PLACE_BITS) - 1)
    ranks = by_sentence[mentions.sentences] << _PLACE_BITS | places
    words = stream.by_token(column_of_type[stream.part.type_ids])
    index, best = pa.array(wanted), np.full(len(wanted) + 1, _NO_EXAMPLE)
    for context in (0, 1 + beside.at(words, -1, BORDER), 1 + width // 2 + beside.at(words, 1, BORDER)):
        keys = mentions.rows.astype(np.int64) * width + context
        np.minimum.at(best, pc.index_in(keys, index).fill_null(-1).to_numpy(), ranks)
    return best[:-1]


def _passages(stream: Stream, spots: np.ndarray) -> pa.Array:
    bounds = stream.sentence_bounds
    sentences = (spots >> _PLACE_BITS) - stream.part.first_sentence
    here = (sentences >= 0) & (sentences < len(bounds) - 1)
    starts, ends = bounds[sentences[here]], bounds[sentences[here] + 1] - 1
    mentions = starts + spots[here] % (1 << _PLACE_BITS)
    texts = ShardText(stream.shard).tokens(np.maximum(starts, mentions - _REACH), np.minimum(ends, mentions + _REACH))
    return pc.binary_join(pc.utf8_split_whitespace(texts), pa.scalar(" ", pa.large_string()))

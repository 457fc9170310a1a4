"""Each document's keywords."""

import numpy as np
import pandas as pd

from textmine.corpus.arrays import expand_ranges, run_starts
from textmine.corpus.stream import Stream
from textmine.search.examples import NO_EXAMPLE, example_ranks
from textmine.terms.candidates import CandidateFinder, joined_to_previous
from textmine.terms.counting import Columns, known_occurrences
from textmine.terms.table import TermTable

_NESTED_WEIGHT = 0.25  # so that "heart failure" does not bring "heart" and "failure" along


def document_keywords(table: TermTable, terms: np.ndarray, weights: np.ndarray, top: int) -> Columns:
    """The document, term (a place in `terms`), score, count and example of each document's best terms.

    The score is the term's weight × log2(1 + count in the document) × log2(1 + documents / documents with the term).
    """
    selection = table.selection
    rarity = np.log2(1 + sum(selection.map(_count_documents)) / table.total(table.spellings.documents))
    found = list(selection.map(_keywords, table.finder, table.keys[terms], weights * rarity[terms], top))
    return {name: np.concatenate([shard[name] for shard in found]) for name in found[0]}


def _count_documents(stream: Stream) -> int:
    return len(run_starts(stream.sentence_documents[stream.part.in_scope]))


def _keywords(stream: Stream, finder: CandidateFinder, keys: np.ndarray, weights: np.ndarray, top: int) -> Columns:
    tags = finder.tags_of(stream)
    starts, lengths, terms = known_occurrences(stream, finder, tags, keys)
    joined, sentences = joined_to_previous(stream, tags), stream.sentences_at(starts)
    alone = ~joined[starts] & ~joined[starts + lengths]
    pairs, distinct = pd.factorize(stream.sentence_documents[sentences] * len(keys) + terms)
    documents, terms = np.divmod(distinct, max(len(keys), 1))
    counts, free = np.bincount(pairs), np.bincount(pairs, alone)
    scores = weights[terms] * np.log2(1 + free + _NESTED_WEIGHT * (counts - free))
    examples = np.full(len(distinct), NO_EXAMPLE)
    np.minimum.at(examples, pairs, example_ranks(stream, starts, ~alone))

    order = np.lexsort([terms, -scores, documents])
    firsts = run_starts(documents[order])
    best = order[expand_ranges(firsts, np.minimum(np.diff(firsts, append=len(order)), min(top, len(order))))]
    columns = {"document": documents, "term": terms, "score": scores, "count": counts, "example": examples}
    return {name: values[best] for name, values in columns.items()}

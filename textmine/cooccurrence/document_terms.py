"""The document-term matrix, for scikit-learn and the like."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from textmine.cooccurrence.thresholds import choose_words
from textmine.corpus.grouping import chosen_documents
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.ingest.loading import as_corpus
from textmine.options.base import takes
from textmine.options.cooccurrence import DocumentTermOptions
from textmine.options.corpus import SelectionOptions


class DocumentTerms(NamedTuple):
    matrix: sparse.csr_array  # occurrences, with a row for each of `documents` and a column for each of `words`
    words: list[str]
    documents: pd.DataFrame  # each one's name and metadata


@takes(DocumentTermOptions)
def document_term_matrix(source: Any, options: DocumentTermOptions) -> DocumentTerms:
    """How often each word occurs in each document.

    >>> from textmine import Document
    >>> matrix, words, documents = document_term_matrix([Document("Prices rose. Prices fell."), Document("It fell.")])
    >>> words, matrix.toarray().tolist()
    (['fall', 'price', 'rise'], [[1, 2, 1], [1, 0, 0]])
    """
    selection = Selection(
        as_corpus(source, options), SelectionOptions.taken_from(options, boilerplate=options.boilerplate)
    )
    if options.words is None:
        chosen = choose_words(selection.item_counts, options)
        words = selection.words.text.take(chosen).to_pylist()
    else:
        words = list(dict.fromkeys(options.words))
    columns = pd.Index(words, dtype="str").get_indexer(pd.array(selection.words.text, dtype="str")).astype(np.int32)
    shape = len(selection.corpus), len(words)
    found = [part.tocoo() for part in selection.map(_count, columns, shape)]
    cells = [np.concatenate([getattr(part, name) for part in found]) for name in ("data", "row", "col")]
    rows = np.flatnonzero(chosen_documents(selection.source, options))
    matrix = sparse.csr_array((cells[0], (cells[1], cells[2])), shape)[rows]
    return DocumentTerms(matrix, words, selection.source.documents().take(rows).reset_index(drop=True))


def _count(stream: Stream, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    words = stream.by_token(np.where(stream.part.kept, columns[stream.part.word_ids], np.int32(-1)))
    documents = np.repeat(stream.sentence_documents.astype(np.int32), np.diff(stream.sentence_bounds))[words >= 0]
    return sparse.csr_array((np.ones(len(documents), np.int32), (documents, words[words >= 0])), shape)

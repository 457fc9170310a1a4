"""The frequent multi-word terms of a selection, for the analyses that treat them as words."""

import pandas as pd

from textmine.corpus.arrays import text_column
from textmine.corpus.selection import Selection
from textmine.terms.ranking import score_terms
from textmine.terms.table import TermTable


def frequent_phrases(selection: Selection, min_count: int, max_length: int = 4) -> pd.DataFrame:
    """The terms of several words, best first, ranked without an encoder. An abbreviation is no variant here.

    The columns are term, score, count, alone (occurrences that no longer noun phrase holds) and variants.
    """
    table = TermTable(selection, min_count=min_count, max_length=max_length, join_abbreviations=False)
    scores = score_terms(table).score
    rows = table.best_first(scores)
    rows = rows[table.lengths[rows] > 1]
    return pd.DataFrame(
        {
            "term": text_column(table.text.take(rows)),
            "score": scores[rows],
            "count": table.count[rows],
            "alone": table.total(table.spellings.alone)[rows],
            "variants": pd.arrays.ArrowExtensionArray(table.variants().take(rows)),
        }
    )

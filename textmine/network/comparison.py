"""Two networks side by side, word by word."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from textmine.comparison.statistics import keyness
from textmine.cooccurrence.rows import rows_of_cells
from textmine.corpus.arrays import text_column, text_lists
from textmine.network.graph import ratio, strongest, unweighted
from textmine.network.measures import Measures

_LISTED_NEIGHBOURS = 6


def compare_words(first: Measures, second: Measures, names: tuple[str, str]) -> pd.DataFrame:
    """The words whose frequencies differ most surely come first."""
    words = pd.Index(sorted({*first.pairs.words, *second.pairs.words}), dtype="str")
    text = pa.array(words.tolist(), pa.string())
    sides = first, second
    places = [words.get_indexer(side.pairs.words) for side in sides]
    frequencies = [side.pairs.frequencies_of(text) for side in sides]
    links = [_links(side, place, len(words)) for side, place in zip(sides, places, strict=True)]
    shared = unweighted(links[0].multiply(links[1]).tocsr())
    in_both, in_either = np.diff(shared.indptr), np.diff((links[0] + links[1]).indptr)

    table = pd.DataFrame({"word": text_column(text)})
    table["keyness"] = keyness(frequencies[0], frequencies[1], first.pairs.tokens, second.pairs.tokens)
    table["overlap"] = np.where(np.isin(table.index, np.intersect1d(*places)), ratio(in_both, in_either), np.nan)
    for name, counts in zip(names, frequencies, strict=True):
        table[f"frequency_{name}"] = counts
    for name, side, place in zip(names, sides, places, strict=True):
        table[f"cluster_{name}"] = pd.Series(side.labels + 1, place, "Int64").reindex(table.index)
    for name, own in zip(names, links, strict=True):
        table[f"only_{name}"] = _strongest_words(own - own.multiply(shared), text)
    return table.sort_values("keyness", key=abs, ascending=False, kind="stable", ignore_index=True)


def _links(measures: Measures, places: np.ndarray, size: int) -> sparse.csr_array:
    """The cosines of the edges, whatever their direction, with each word at its new place."""
    edges = measures.cosines.maximum(measures.cosines.T).tocoo()
    return sparse.csr_array((edges.data, (places[edges.row], places[edges.col])), shape=(size, size))


def _strongest_words(links: sparse.csr_array, text: pa.Array) -> pd.api.extensions.ExtensionArray:
    kept = strongest(links, _LISTED_NEIGHBOURS)
    neighbours = kept.indices[np.lexsort((kept.indices, -kept.data, rows_of_cells(kept)))]
    return text_lists(text.take(neighbours), np.diff(kept.indptr))

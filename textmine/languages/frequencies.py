"""How common words are in general text, by the lists of the wordfreq package."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.languages.folding import replaced
from textmine.languages.language import Language


@cache
def frequency_list(code: str) -> tuple[pa.Array, np.ndarray]:
    """A language's words and their shares of its text; none if there is no list."""
    import wordfreq

    listed = wordfreq.get_frequency_list(code) if code in wordfreq.available_languages() else []
    bands = pa.array(listed, pa.list_(pa.string()))  # band n is n centibels below 1
    return bands.flatten(), 10 ** (pc.list_parent_indices(bands).to_numpy() / -100)


def general_shares(words: pa.Array, language: Language) -> np.ndarray:
    """Each lower-case word's share of general text, or 0."""
    known, shares = frequency_list(language.code)
    folded = pa.array([word.casefold() for word in words.to_pylist()], pa.string())
    # The English lists are mostly of American text, where "organisation" is rare.
    spellings = pa.concat_arrays([folded, replaced(folded, language.regional_spellings)])
    rows = np.flatnonzero(pc.is_in(known, spellings))  # a table of the few is quicker to build than one of all
    found = pc.index_in(spellings, known.take(rows)).fill_null(-1).to_numpy()
    return np.append(shares[rows], 0)[found].reshape(2, -1).max(axis=0)

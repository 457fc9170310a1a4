"""Readings that the whole corpus decides on, since one sentence cannot.

An annotator may leave an `alternative` beside a type's lemma. Shards keep it undecided, so that the result is the
same however the documents were cut into shards or appended.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import mask_of
from textmine.corpus.shard import TAG


def decided(types: pa.Table) -> pa.Table:
    """The same rows, with each alternative taken or dropped.

    An alternative lemma is taken if it occurs as a word and the lemma does not: "bases" is basis in a text without
    "base". An alternative that is the form itself, in capitals, is taken if the text defines that acronym somewhere.
    There the annotator has made it a name already.
    """
    if "alternative" not in types.column_names or types["alternative"].null_count == len(types):
        return types
    form, lemma, alternative = (types[name].combine_chunks() for name in ("form", "lemma", "alternative"))
    pos, stop = types["pos"].to_numpy().copy(), mask_of(types["stop"])
    is_bare = mask_of(pc.equal(pc.utf8_lower(form), lemma))
    is_acronym = mask_of(pc.and_kleene(pc.equal(alternative, form), pc.utf8_is_upper(form)).fill_null(False))
    is_open = mask_of(alternative.is_valid()) & ~is_acronym

    def occurs(words: pa.Array, rows: np.ndarray, among: np.ndarray) -> np.ndarray:
        return mask_of(pc.is_in(words.filter(rows), lemma.filter(among & is_bare & ~is_open)))

    taken = np.zeros(len(types), bool)
    for word_class in (pos == TAG["VERB"], pos != TAG["VERB"]):
        rows = is_open & word_class
        taken[rows] = occurs(alternative, rows, word_class) & ~occurs(lemma, rows, word_class)
    name = TAG["PROPN" if (pos == TAG["PROPN"]).any() else "X"]
    rows = is_acronym & mask_of(pc.is_in(form, form.filter(is_acronym & is_bare & ~stop & (pos == name))))
    pos[rows], stop[rows] = name, False
    lemma = pc.if_else(pa.array(taken | rows), pc.utf8_lower(alternative), lemma)
    for field, column in {"lemma": lemma, "pos": pa.array(pos), "stop": pa.array(stop)}.items():
        types = types.set_column(types.schema.get_field_index(field), field, column)
    return types

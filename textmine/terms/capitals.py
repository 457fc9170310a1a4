"""The capitals that words would have, in a corpus that is typed all in capitals or all in lower case."""

import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import mask_of, matches
from textmine.corpus.selection import Selection
from textmine.corpus.word_filter import has_tag

_FEWEST_CAPITALS = 0.005  # of the words of ordinary text have one
_MOST_IN_CAPITALS = 0.5


def telling_forms(selection: Selection) -> pa.Array:
    """Each type as spelled; or, where the corpus's own case says nothing, as ordinary text would have it."""
    vocabulary, counts, annotation = selection.vocabulary, selection.type_counts, selection.corpus.annotation
    form, lower = vocabulary.form, vocabulary.lower
    in_all = counts[matches(form, r"[\p{Lu}\p{Ll}]")].sum()
    in_capitals, in_lower_case = mask_of(pc.utf8_is_upper(form)), mask_of(pc.utf8_is_lower(form))
    if counts[in_capitals].sum() > _MOST_IN_CAPITALS * in_all:
        is_untold = in_capitals
    elif counts[in_lower_case].sum() > (1 - _FEWEST_CAPITALS) * in_all and not annotation.verbatim:
        is_untold = in_lower_case
    else:
        return form
    is_acronym = matches(lower, r"^\pL{2,5}$")
    is_acronym[is_acronym] = [not annotation.traits.knows(word) for word in lower.filter(is_acronym).to_pylist()]
    is_acronym |= matches(lower, r"^\pL[\pL-]{0,5}\d[\pL\d]*$") | matches(lower, r"^\pL{2,3}$") & has_tag(
        vocabulary, "PROPN"
    )
    usual = pc.if_else(pa.array(has_tag(vocabulary, "PROPN")), pc.utf8_capitalize(lower), lower)
    usual = pc.if_else(pa.array(is_acronym), pc.utf8_upper(form), usual)
    return pc.if_else(pa.array(is_untold & ~vocabulary.concept), usual, form)

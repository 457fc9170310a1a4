"""Sentence borders, from punctuation and capitals."""

import numpy as np
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, matches
from textmine.ingest.segments import Gap, Segments
from textmine.languages.language import Language

_MOST_CLOSERS = 4


def mark_sentences(segments: Segments, language: Language) -> None:
    """Raise `segments.gaps` where a sentence starts."""
    forms, tokens, gaps = segments.forms, segments.tokens, segments.gaps
    lower = pc.utf8_lower(forms)
    is_stop = matches(forms, r"^[.!?。！？؟।]+$")
    # The tokenizer keeps the full stop of an abbreviation on its word. A title never ends a sentence.
    is_abbreviation = matches(forms, r"\pL\.$") & ~matches(forms, r"^\pL\.$") & ~is_among(lower, language.titles)
    is_closer = matches(forms, r"""^["')\]»«」』）]+$""") | is_stop

    stops = np.flatnonzero((is_stop | is_abbreviation)[tokens])
    nexts = stops + 1
    last = len(tokens) - 1
    for _ in range(_MOST_CLOSERS):
        at = np.minimum(nexts, last)
        nexts += is_closer[tokens[at]] & (gaps[at] == Gap.NONE)
    stops, nexts = stops[nexts <= last], nexts[nexts <= last]
    stop, following, before = tokens[stops], tokens[nexts], tokens[stops - 1]

    goes_on = matches(forms, r"^[,;:.!?)\]]")[following]
    in_lower_case = matches(forms, r"^\p{Ll}")[following]
    with_digit = matches(forms, r"^\pN")[following]
    after_short_word = (pc.utf8_length(forms).to_numpy() <= 3)[before] & (gaps[stops] == Gap.NONE)
    is_full_stop = is_among(forms, ["."])[stop]
    # '"Why?" he asked', 'well... maybe', 'etc. and' and 'No. 5' go on; but some people never use capitals.
    trails_off = (nexts > stops + 1) | matches(forms, r"^\.\.")[stop]
    is_clipped = is_among(lower, language.clipped_words)[before]
    goes_on |= in_lower_case & (trails_off | (is_full_stop & after_short_word & is_clipped))
    goes_on |= with_digit & is_full_stop & after_short_word & (is_clipped | matches(forms, r"^\p{Lu}\p{Ll}*$")[before])
    # The number of a list item or a heading.
    goes_on |= (gaps[stops - 1] >= Gap.PARAGRAPH) & matches(forms, r"^(\d{1,2}(\.\d+)*|[IVX]+)$")[before]

    ends = np.where(is_stop[stop], ~goes_on, is_among(forms, language.sentence_openers)[following])
    gaps[nexts[ends]] = np.maximum(gaps[nexts[ends]], Gap.SENTENCE)

"""Sentence borders, from punctuation and capitals; and with them, which full stops belong to abbreviations."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, matches
from textmine.ingest.notation import NOTE_MARK
from textmine.ingest.segments import Gap, Segments
from textmine.languages.language import Language

IS_MARK = "^(" + NOTE_MARK.replace(r"\s", "\xa0") + "|[⁰¹²³⁴-⁹][^\\pL]*|[†‡]+)$"
_STOP = r"^[.!?。！？؟।։]+$"
_CLOSER = r"""^["')\]»«」』）*_]+$"""
_MOST_CLOSERS = 12  # quotes, brackets and marks of notes
_LONGEST_UNLISTED = 5  # letters of an abbreviation that no list has
_SHORTEST_NO_NAME = 6  # shorter words of the dictionary are often surnames too


def mark_sentences(segments: Segments, language: Language) -> Segments:
    """Raise the gaps where sentences start, and join the full stops of abbreviations to their words."""
    forms, tokens, gaps = segments.forms, segments.tokens, segments.gaps
    is_stop = matches(forms, _STOP)
    stops = np.flatnonzero((is_stop | matches(forms, r"\pL\.$"))[tokens])
    nexts = _after_closers(segments, stops, is_stop)
    stop, before, following, second = (
        _Words(forms, tokens.take(places, mode="clip"), language) for places in (stops, stops - 1, nexts, nexts + 1)
    )
    is_last = np.append(gaps, Gap.DOCUMENT)[nexts] >= Gap.PARAGRAPH
    in_lower_case, with_digit = following.like(r"^\p{Ll}") & ~is_last, following.like(r"^\pN") & ~is_last
    opens = following.among(language.openers) | is_last

    # A full stop that touches a word may be that word's own.
    touches = stop.among(["."]) & (gaps[stops] == Gap.NONE)
    is_listed = touches & before.among(short[:-1] for short in language.all_abbreviations)
    is_title = touches & before.among((title[:-1] for title in language.titles), any_case=True)
    is_title &= ~before.like(r"^\p{Lu}{2}") | ~second.like(r"\p{Ll}") & ~following.like(r"\p{Ll}")  # MS. is a disease
    is_letter = touches & before.like(r"^[\p{Lu}\p{Ll}]$")
    is_clipped = touches & before.among(language.clipped_words, any_case=True) | is_letter
    is_short = touches & before.like(rf"^\p{{Lu}}?\p{{Ll}}{{1,{_LONGEST_UNLISTED}}}$") & ~is_listed
    in_capitals = _paragraph_has_capital(segments, stops)
    is_unknown = is_short & ~before.known(is_short & (in_lower_case | with_digit)) & in_capitals

    clipped_here = is_clipped & (in_lower_case | with_digit) & (in_capitals | ~is_letter | with_digit)
    clipped_here |= with_digit & touches & before.like(r"^\p{Lu}\p{Ll}{1,2}$")  # No. 5
    clipped_here |= (
        is_short
        & before.like(r"^\p{Lu}")
        & following.among(language.labels, any_case=True)
        & (is_among(forms, "([;,")[tokens.take(stops - 2, mode="clip")])
    )  # (Supp. Table 2)
    is_initial = is_letter & before.like(r"^\p{Lu}") & ~opens & following.like(r"^\p{Lu}")
    is_initial &= ~_names_a_thing(segments, stops, is_initial, following, second)
    is_initial |= is_letter & second.among(["."]) & following.like(r"^\pL$") & ~is_last  # J. A. Smith, z. B.
    is_initial |= is_letter & (gaps[stops - 1] >= Gap.PARAGRAPH) & ~is_last
    is_own = is_listed | is_title | clipped_here | is_initial

    goes_on = following.like(r"^[,;:.!?)\]]") | is_title | clipped_here | is_initial
    is_tight = np.append(gaps, Gap.DOCUMENT)[nexts] == Gap.NONE
    goes_on |= is_tight & stop.among(["."]) & ~following.like(r"^[\p{Lu}\p{Lo}]")  # branch.<name>.merge
    goes_on |= is_unknown & (in_lower_case | with_digit)
    # '"Why?" he asked' and 'well... maybe' go on; but some people never use capitals.
    trails_off = (nexts > stops + 1) & ~matches(forms, IS_MARK)[tokens[nexts - 1]] | stop.like(r"^\.\.")
    goes_on |= in_lower_case & trails_off
    # The number of a list item or a heading, and an ordinal.
    is_number = before.like(r"^(\d{1,2}(\.\d+)*|[IVX]+)$")
    goes_on |= is_number & ((gaps[stops - 1] >= Gap.PARAGRAPH) | language.dotted_ordinals & touches & ~opens)
    ends_list = before.among(language.list_endings) & following.like(r"^\p{Lu}\p{Ll}")
    is_abbreviation = is_listed | ~is_stop[tokens[stops]]
    is_title |= stop.among(language.titles, any_case=True)
    ends = np.where(is_abbreviation, (opens | ends_list) & ~is_title, ~goes_on) & ~is_last
    gaps[nexts[ends]] = np.maximum(gaps[nexts[ends]], Gap.SENTENCE)
    return _with_full_stops_joined(segments, stops[is_own])


class _Words:
    """The tokens at some places. A question about them is answered once for each distinct form."""

    def __init__(self, forms: pa.Array, tokens: np.ndarray, language: Language) -> None:
        distinct, self._rows = np.unique(tokens, return_inverse=True)
        self._forms, self.language = forms.take(distinct), language

    def like(self, pattern: str) -> np.ndarray:
        return matches(self._forms, pattern)[self._rows]

    def among(self, words: Iterable[str], any_case: bool = False) -> np.ndarray:
        return is_among(pc.utf8_lower(self._forms) if any_case else self._forms, words)[self._rows]

    def known(self, asked: np.ndarray) -> np.ndarray:
        """Which are words of the language. Looking one up takes time, so the answer is true for those not asked."""
        known = np.ones(len(self._forms), bool)
        rows = np.unique(self._rows[asked])
        known[rows] = [self.language.knows(word.lower()) for word in self._forms.take(rows).to_pylist()]
        return known[self._rows] | ~asked


def _after_closers(segments: Segments, stops: np.ndarray, is_stop: np.ndarray) -> np.ndarray:
    """The first token after each stop that may open a sentence."""
    forms, tokens, gaps = segments.forms, segments.tokens, np.append(segments.gaps, [Gap.DOCUMENT] * 2)
    is_mark = matches(forms, IS_MARK)
    is_closer = matches(forms, _CLOSER) | is_stop | is_mark
    is_number = matches(forms, r"^\d{1,3}([,-]\d{1,3})*$")  # a raised number that was copied as a plain one: tests.2
    nexts = stops + 1
    for _ in range(_MOST_CLOSERS):
        token = tokens.take(nexts, mode="clip")
        is_note = is_number[token] & (nexts == stops + 1) & (gaps[nexts + 1] > Gap.NONE)
        closes = (is_closer[token] | is_note) & (gaps[nexts] == Gap.NONE) | is_mark[token] & (gaps[nexts] == Gap.SPACE)
        if not closes.any():
            break
        nexts += closes
    return nexts


def _paragraph_has_capital(segments: Segments, places: np.ndarray) -> np.ndarray:
    """Whether the paragraph of each place opens otherwise than in lower case."""
    firsts = np.flatnonzero(segments.gaps >= Gap.PARAGRAPH)
    return ~matches(segments.forms, r"^\p{Ll}")[segments.tokens[firsts]][np.searchsorted(firsts, places, "right") - 1]


def _names_a_thing(
    segments: Segments, stops: np.ndarray, asked: np.ndarray, following: _Words, second: _Words
) -> np.ndarray:
    """Tell the letter in "vitamin D. Treatment began" from the initial in "chairman J. Smith said"."""
    language = following.language
    label = _Words(segments.forms, segments.tokens.take(stops - 2, mode="clip"), language)
    asked = asked & label.like(r"^\p{Ll}+$") & following.like(rf"^\p{{Lu}}\p{{Ll}}{{{_SHORTEST_NO_NAME - 1},}}$")
    asked &= second.like(r"^\p{Ll}") & ~label.among(language.stop_words)
    return label.among(language.labels, any_case=True) | asked & following.known(asked) & label.known(asked)


def _with_full_stops_joined(segments: Segments, stops: np.ndarray) -> Segments:
    words, rows = np.unique(segments.tokens[stops - 1], return_inverse=True)
    joined = pc.binary_join_element_wise(segments.forms.take(words), ".", "")
    encoded = pa.concat_arrays([segments.forms, joined]).dictionary_encode()
    tokens = segments.tokens.copy()
    tokens[stops - 1] = encoded.indices.to_numpy()[len(segments.forms) + rows]
    stays = np.ones(len(tokens), bool)
    stays[stops] = False
    return Segments(segments.texts, encoded.dictionary, tokens[stays], segments.starts[stays], segments.gaps[stays])

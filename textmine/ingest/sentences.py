"""Sentence borders, from punctuation and capitals; and with them, which full stops belong to abbreviations."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, matches
from textmine.ingest.notation import NOTE_MARK, OPTIONAL_PLURAL, ROUND_MARK
from textmine.ingest.segments import HAS_LETTER_OR_DIGIT, Gap, Segments
from textmine.languages.language import Language

IS_MARK = "^(" + NOTE_MARK.replace(r"\s", "\xa0") + f"|{ROUND_MARK}|{OPTIONAL_PLURAL}|[⁰¹²³⁴-⁹][^\\pL]*|[†‡]+)$"
_STOP = r"^[.!?。！？．｡؟۔।॥։።။។]+$"
_CLOSER = r"""^["')\]»«」』）*_]+$"""
_MOST_CLOSERS = 12  # quotes, brackets and marks of notes
_SHORT_WORD = r"^\p{Lu}?\p{Ll}{1,5}$"
_SHORTEST_NO_NAME = 6  # shorter words of the dictionary are often surnames too


class Paragraphs:
    """The paragraphs of some places. No rule may look beyond them, or it would depend on the next document."""

    def __init__(self, segments: Segments, tokens: np.ndarray, places: np.ndarray) -> None:
        bounds = np.append(np.flatnonzero(segments.gaps >= Gap.PARAGRAPH), len(tokens))
        numbers = np.searchsorted(bounds, places, "right")
        self.firsts, self._ends, self._tokens = bounds[numbers - 1], bounds[numbers], tokens

    def tokens_at(self, places: np.ndarray) -> np.ndarray:
        """One token for each paragraph, or -1 for a place outside it."""
        return np.where((self.firsts <= places) & (places < self._ends), self._tokens.take(places, mode="clip"), -1)


class _Words:
    """The tokens at some places. A question about them is answered once for each distinct form."""

    def __init__(self, forms: pa.Array, tokens: np.ndarray, language: Language) -> None:
        distinct, self._rows = np.unique(tokens, return_inverse=True)
        self._forms, self._language = forms.take(pa.array(distinct, mask=distinct < 0)).fill_null(""), language

    def like(self, pattern: str) -> np.ndarray:
        return matches(self._forms, pattern)[self._rows]

    def among(self, words: Iterable[str], any_case: bool = False) -> np.ndarray:
        return is_among(pc.utf8_lower(self._forms) if any_case else self._forms, words)[self._rows]

    def known(self, asked: np.ndarray) -> np.ndarray:
        """Which are words of the language. Looking one up takes time, so the answer is true for those not asked."""
        known = np.ones(len(self._forms), bool)
        rows = np.unique(self._rows[asked])
        known[rows] = [self._language.knows(word.lower()) for word in self._forms.take(rows).to_pylist()]
        return known[self._rows] | ~asked


class _Stops:
    """The tokens that may end a sentence, and what stands round each in its paragraph."""

    def __init__(self, segments: Segments, language: Language) -> None:
        forms, tokens, gaps = segments.forms, segments.tokens, np.append(segments.gaps, Gap.DOCUMENT)
        is_stop = matches(forms, _STOP)
        self.places = places = np.flatnonzero((is_stop | matches(forms, r"\pL\.$"))[tokens])
        self.nexts = nexts = _after_closers(segments, places, is_stop)
        paragraphs = Paragraphs(segments, tokens, places)
        self.label, self.before, self.stop, self.closer, self.following, self.second = (
            _Words(forms, paragraphs.tokens_at(at), language)
            for at in (places - 2, places - 1, places, nexts - 1, nexts, nexts + 1)
        )
        self.is_last, self.is_tight = gaps[nexts] >= Gap.PARAGRAPH, gaps[nexts] == Gap.NONE
        self.is_second = places == paragraphs.firsts + 1
        self.touches = self.stop.among(["."]) & (gaps[places] == Gap.NONE)  # so it may be the word's own
        self.uses_capitals = ~matches(forms, r"^\p{Ll}")[tokens[paragraphs.firsts]]
        self.opens = self.following.among(language.openers) | self.is_last


def mark_sentences(segments: Segments, language: Language) -> Segments:
    """Raise the gaps where sentences start, and join the full stops of abbreviations to their words."""
    stops = _Stops(segments, language)
    stop, before, following, touches = stops.stop, stops.before, stops.following, stops.touches
    is_listed = touches & before.among(short[:-1] for short in language.all_abbreviations)
    leads_on = _leads_on(stops, language)

    goes_on = following.like(r"^[,;:.!?)\]]")
    goes_on |= stops.is_tight & stop.among("．") & following.like(r"^\d")  # a decimal point in full width
    goes_on |= stops.is_tight & stop.among(["."]) & ~following.like(r"^[\p{Lu}\p{Lo}]")  # branch.<name>.merge
    is_short = touches & before.like(_SHORT_WORD) & following.like(r"^[\p{Ll}\pN]") & stops.uses_capitals & ~is_listed
    goes_on |= is_short & ~before.known(is_short)  # an abbreviation that no list has
    # '"Why?" he asked' and 'well... maybe' go on; but some people never use capitals.
    trails_off = (stops.nexts > stops.places + 1) & ~stops.closer.like(IS_MARK) | stop.like(r"^\.\.")
    goes_on |= following.like(r"^\p{Ll}") & trails_off
    # The number of a list item or a heading, and an ordinal.
    is_number = before.like(r"^(\d{1,2}(\.\d+)*|[IVX]+)$")
    goes_on |= is_number & (stops.is_second | language.dotted_ordinals & touches & ~stops.opens)

    ends_list = before.among(language.list_endings) & following.like(r"^\p{Lu}\p{Ll}")
    ends = np.where(is_listed | ~stop.like(_STOP), stops.opens | ends_list, ~goes_on)
    firsts = stops.nexts[ends & ~leads_on & ~stop.among(language.titles, any_case=True) & ~stops.is_last]
    segments.gaps[firsts] = Gap.SENTENCE
    return _with_full_stops_joined(segments, stops.places[is_listed | leads_on])


def _leads_on(stops: _Stops, language: Language) -> np.ndarray:
    """The full stops of abbreviations that cannot end the sentence, given what follows them."""
    label, before, following, second = stops.label, stops.before, stops.following, stops.second
    is_title = before.among((title[:-1] for title in language.titles), any_case=True)
    is_title &= ~before.like(r"^\p{Lu}{2}") | ~second.like(r"\p{Ll}") & ~following.like(r"\p{Ll}")  # MS. is a disease
    is_letter, is_clipped = before.like(r"^[\p{Lu}\p{Ll}]$"), before.among(language.clipped_words, any_case=True)
    by_case = following.like(r"^\p{Ll}") & (is_clipped | is_letter & stops.uses_capitals)  # sp. in, E. coli
    by_number = following.like(r"^\pN") & (is_clipped | is_letter | before.like(r"^\p{Lu}\p{Ll}{1,2}$"))  # No. 5
    by_label = label.among("([;,") & before.like(_SHORT_WORD) & before.like(r"^\p{Lu}")  # (Supp. Table 2)
    by_label &= following.among(language.labels, any_case=True)

    is_initial = is_letter & before.like(r"^\p{Lu}") & following.like(r"^\p{Lu}") & ~stops.opens
    # "Chairman J. Smith said" has an initial, but "vitamin D. Treatment began" has not.
    asked = is_initial & label.like(r"^\p{Ll}+$") & ~label.among(language.stop_words) & second.like(r"^\p{Ll}")
    asked &= following.like(rf"^\p{{Lu}}\p{{Ll}}{{{_SHORTEST_NO_NAME - 1},}}$")
    is_initial &= ~label.among(language.labels, any_case=True) & ~(asked & following.known(asked) & label.known(asked))
    is_initial |= is_letter & following.like(r"^\pL$") & second.among(["."])  # J. A. Smith, z. B.
    is_initial |= is_letter & stops.is_second & ~stops.is_last  # a list item
    return stops.touches & (is_title | by_case | by_number | by_label | is_initial)


def _after_closers(segments: Segments, stops: np.ndarray, is_stop: np.ndarray) -> np.ndarray:
    """The first token after each stop that may open a sentence."""
    forms, tokens, gaps = segments.forms, segments.tokens, np.append(segments.gaps, [Gap.DOCUMENT] * 2)
    is_mark = matches(forms, IS_MARK)
    is_closer = matches(forms, _CLOSER) | is_stop | is_mark
    is_number = matches(forms, r"^\d{1,3}([,-]\d{1,3})*$")  # a raised number that was copied as a plain one: tests.2
    is_guillemet, is_word = is_among(forms, "»"), matches(forms, HAS_LETTER_OR_DIGIT)
    nexts = stops + 1
    for _ in range(_MOST_CLOSERS):
        token = tokens.take(nexts, mode="clip")
        is_note = is_number[token] & (nexts == stops + 1) & (gaps[nexts + 1] > Gap.NONE)
        closes = (is_closer[token] | is_note) & (gaps[nexts] == Gap.NONE) | is_mark[token] & (gaps[nexts] == Gap.SPACE)
        opens = is_word[tokens.take(nexts + 1, mode="clip")] & (gaps[nexts + 1] == Gap.NONE)  # »Halt« in German
        closes |= is_guillemet[token] & (gaps[nexts] == Gap.SPACE) & ~opens  # « Oui. » in French
        if not closes.any():
            break
        nexts += closes
    return nexts


def _with_full_stops_joined(segments: Segments, stops: np.ndarray) -> Segments:
    words, rows = np.unique(segments.tokens[stops - 1], return_inverse=True)
    joined = pc.binary_join_element_wise(segments.forms.take(words), ".", "")
    encoded = pa.concat_arrays([segments.forms, joined]).dictionary_encode()
    tokens = segments.tokens.copy()
    tokens[stops - 1] = encoded.indices.to_numpy()[len(segments.forms) + rows]
    stays = np.ones(len(tokens), bool)
    stays[stops] = False
    return Segments(segments.texts, encoded.dictionary, tokens[stays], segments.starts[stays], segments.gaps[stays])

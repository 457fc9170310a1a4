"""From typed words and phrases to their matches, and to the units that hold several of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, product

import numpy as np
import pyarrow.compute as pc

from textmine.corpus.arrays import mask_of
from textmine.corpus.matcher import Matches, Phrase, PhraseMatcher, phrase_of, split_phrases
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.corpus.word_filter import has_tag
from textmine.languages.typography import plain_spelling

_WILDCARD = re.compile(r"\*|\w\?|\?\w")
_MOST_WORDINGS = 1000


@dataclass(frozen=True)
class Query:
    """Words or phrases that one unit must hold."""

    entries: tuple[str, ...]
    max_gap: float | None = None  # if given, they stand in this order with at most so many tokens between neighbours
    pos: str | None = None  # a single word is taken as this part of speech, if it is ever that
    either_order: bool = False  # with `max_gap`: the reverse order will do too
    items_only: bool = False  # only what the miners count as this item: "rose" is then not the past of "rise"
    variants: bool = True  # also other hyphens and regional spellings; never with `items_only`


def resolve(
    selection: Selection,
    entries: Iterable[str],
    *,
    pos: str | None = None,
    items_only: bool = False,
    variants: bool = True,
    wildcards: bool = False,
) -> dict[str, Phrase]:
    """Each entry as one item if it is one, and otherwise as a run of words in any reading. See `Query`."""
    vocabulary = selection.vocabulary
    whole = selection.find(entries)
    patterns = [entry for entry, words in whole.items() if wildcards and not len(words) and _WILDCARD.search(entry)]
    types = {entry: selection.types_of(words) for entry, words in whole.items()}
    for entry, _, others in () if items_only else selection.other_readings(whole):
        types[entry] = np.union1d(types[entry], others)
    split = split_phrases([entry for entry, words in whole.items() if not len(words)], vocabulary)
    readings = selection.find({word for words in split.values() for word in words}, any_reading=True)
    parts = {word: selection.types_of(words) for word, words in readings.items()}
    places = {entry: [parts[word] for word in split.get(entry, ())] or [types[entry]] for entry in whole}
    if items_only:
        places = {entry: [rows[selection.kept_types[rows]] for rows in each] for entry, each in places.items()}
    phrases = {entry: phrase_of(each) for entry, each in places.items()}
    if variants and selection.folds and not items_only:
        phrases = {entry: phrases[entry] + more for entry, more in selection.corpus.variants.phrases(whole).items()}
    if pos in TAG:
        is_tagged = has_tag(vocabulary, *(("NOUN", "PROPN") if pos in ("NOUN", "PROPN") else (pos,)))
        for entry in whole.keys() - split.keys():
            words = [wording[0][is_tagged[wording[0]]] for wording in phrases[entry] if len(wording) == 1]
            phrases[entry] = [(rows,) for rows in words if len(rows)] or phrases[entry]
    for entry in patterns:
        plain = resolve(
            selection, [piece for piece in entry.split() if not _WILDCARD.search(piece)], items_only=items_only
        )
        pieces = [
            plain[piece] if piece in plain else _matching(selection, piece, items_only) for piece in entry.split()
        ]
        phrases[entry] = [sum(wordings, ()) for wordings in islice(product(*pieces), _MOST_WORDINGS)]
    return phrases


def _matching(selection: Selection, pattern: str, items_only: bool) -> Phrase:
    """The words whose spelling fits a pattern, in which * is any characters and ? is one."""
    like = re.sub(r"([%_\\])", r"\\\1", plain_spelling(pattern)).replace("*", "%").replace("?", "_")
    vocabulary, is_exact = selection.vocabulary, selection.options.form == "text"
    fits = mask_of(pc.match_like(vocabulary.form if is_exact else vocabulary.lower, like if is_exact else like.lower()))
    return phrase_of([np.flatnonzero(fits & (selection.kept_types if items_only else ~has_tag(vocabulary, "PUNCT")))])


def resolve_queries(selection: Selection, queries: Sequence[Query]) -> tuple[PhraseMatcher, list[list[int]]]:
    """One matcher for all the entries, and the numbers that each query's entries have in it."""
    numbers: dict[tuple[str | None, bool, bool], dict[str, int]] = {}
    tables = [numbers.setdefault((query.pos, query.items_only, query.variants), {}) for query in queries]
    for query, table in zip(queries, tables, strict=True):
        table.update(dict.fromkeys(query.entries, 0))
    phrases: list[Phrase] = []
    for (pos, items_only, variants), table in numbers.items():
        for entry, phrase in resolve(selection, table, pos=pos, items_only=items_only, variants=variants).items():
            table[entry] = len(phrases)
            phrases.append(phrase)
    pairs = zip(queries, tables, strict=True)
    return PhraseMatcher(phrases), [[table[entry] for entry in query.entries] for query, table in pairs]


def count_matches(selection: Selection, phrases: Sequence[Phrase]) -> np.ndarray:
    """How often each phrase occurs, also inside longer ones."""
    return sum(selection.map(_count, PhraseMatcher(phrases)), np.zeros(len(phrases), np.int64))


def _count(stream: Stream, matcher: PhraseMatcher) -> np.ndarray:
    return np.bincount(matcher.find(stream).phrases, minlength=matcher.n_phrases)


def meetings(stream: Stream, entries: Sequence[Matches], query: Query) -> tuple[np.ndarray, np.ndarray]:
    """Where one unit holds the whole query: starts and ends, with a row for each entry and a column for each time."""
    if not entries or not all(map(len, entries)):
        return np.zeros((2, len(entries), 0), np.int64)  # type: ignore[return-value]
    if query.max_gap is None:
        rarest = min(entries, key=len)
        rows = [np.arange(len(one)) if one is rarest else _nearest(stream, one, rarest.starts) for one in entries]
    else:
        rows = _in_order(entries, query.max_gap)
        if query.either_order:
            rows = list(map(np.append, rows, _in_order(entries[::-1], query.max_gap)[::-1]))
    starts = np.stack([one.starts[taken] for one, taken in zip(entries, rows, strict=True)])
    ends = np.stack([one.ends[taken] for one, taken in zip(entries, rows, strict=True)])
    together = np.flatnonzero(stream.units_at(starts.min(axis=0)) == stream.units_at(ends.max(axis=0) - 1))
    together = together[np.argsort(starts.min(axis=0)[together], kind="stable")]
    return starts[:, together], ends[:, together]


def _nearest(stream: Stream, matches: Matches, anchors: np.ndarray) -> np.ndarray:
    """The match before or after each anchor: the one in its unit, then in its sentence, then the nearer."""
    sides = (np.searchsorted(matches.starts, anchors) - [[1], [0]]).clip(0, len(matches) - 1)
    at = matches.starts[sides]
    apart = 2 * (stream.units_at(at) != stream.units_at(anchors))
    apart += stream.sentences_at(at) != stream.sentences_at(anchors)
    return sides[(apart << 32 | np.abs(at - anchors)).argmin(axis=0), np.arange(len(anchors))]


def _in_order(entries: Sequence[Matches], max_gap: float) -> list[np.ndarray]:
    """Chains of matches: each is joined to the last chain that ends before it, if that is near enough."""
    rows = [np.arange(len(entries[0]))]
    for before, matches in pairwise(entries):
        ends = before.ends[rows[-1]]
        chains = np.searchsorted(ends, matches.starts, "right") - 1
        near = np.flatnonzero(chains >= 0)
        near = near[matches.starts[near] - ends[chains[near]] <= max_gap]
        rows = [*(taken[chains[near]] for taken in rows), near]
    return rows

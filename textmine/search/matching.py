"""The sentences behind words, phrases and sets of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from pyroaring import BitMap

from textmine.corpus.arrays import expand_ranges, offsets_of, run_starts, text_column
from textmine.corpus.bitmap_index import BitmapIndex, members
from textmine.corpus.matcher import split_phrases
from textmine.corpus.selection import Selection
from textmine.corpus.shard import ShardText
from textmine.corpus.stream import Stream
from textmine.corpus.transactions import item_sets

Phrase = list[np.ndarray]  # for each of its places, the words that may stand there


@dataclass(frozen=True)
class Matches:
    """Runs of tokens, each with the number of the query's phrase that it matches."""

    starts: np.ndarray
    ends: np.ndarray
    phrases: np.ndarray

    def take(self, rows: np.ndarray) -> "Matches":
        return Matches(self.starts[rows], self.ends[rows], self.phrases[rows])

    @staticmethod
    def concatenate(parts: list["Matches"]) -> "Matches":
        columns = [np.stack([part.starts, part.ends, part.phrases]) for part in parts] or [np.zeros((3, 0), np.int64)]
        return Matches(*np.concatenate(columns, axis=1))


def resolve(selection: Selection, entries: Sequence[str]) -> dict[str, Phrase]:
    """Each entry as one item if it is one, and otherwise as a run of words in any reading."""
    whole = selection.find(entries)
    split = split_phrases([entry for entry, words in whole.items() if not len(words)], selection.vocabulary)
    parts = selection.find({word for words in split.values() for word in words}, any_reading=True)
    return {entry: [parts[word] for word in split.get(entry, ())] or [words] for entry, words in whole.items()}


class Finder:
    """Looks queries up in one shard: the bitmap index narrows the units, and their tokens give the places."""

    def __init__(self, stream: Stream, n_words: int, *, filtered: bool = False) -> None:
        self.stream = stream
        self._words = stream.items if filtered else stream.words
        self._index = BitmapIndex(item_sets(self._words, stream.units, n_words), n_words)

    def find(self, query: list[Phrase], limit: int | None = None, max_gap: float | None = None) -> Matches:
        """All matches in the units that hold every phrase; in order, if there is a `max_gap`. `limit` counts units."""
        holders = [BitMap.union(BitMap(), *self._index[words]) for phrase in query for words in phrase]
        candidates = BitMap.intersection(*holders) if holders else BitMap()
        parts, start, size = [], 0, limit or len(candidates)
        while start < len(candidates) and limit != 0:
            matches, n_units = self._verify(query, members(candidates[start : start + size]), limit, max_gap)
            parts.append(matches)
            start, size, limit = start + size, 8 * size, limit and limit - n_units
        return Matches.concatenate(parts)

    def _verify(
        self, query: list[Phrase], candidates: np.ndarray, limit: int | None, max_gap: float | None
    ) -> tuple[Matches, int]:
        units = self.stream.units
        lengths = units.ends[candidates] - units.starts[candidates]
        positions, owners = (
            expand_ranges(units.starts[candidates], lengths),
            np.repeat(np.arange(len(lengths)), lengths),
        )
        words = self._words[positions]
        holds_all = np.ones(len(candidates), bool)
        found: list[np.ndarray] = []
        for number, phrase in enumerate(query):
            at = np.flatnonzero(_is_one_of(words[: max(0, len(words) - len(phrase) + 1)], phrase[0]))
            for place, choices in enumerate(phrase[1:], 1):
                at = at[_is_one_of(words[at + place], choices) & (owners[at + place] == owners[at])]
            if len(phrase) > 1:
                first, last = self.stream.sentences_at(positions[np.stack([at, at + len(phrase) - 1])])
                at = at[first == last]
            if max_gap is not None and found and len(found[-1]):
                lasts = found[-1] + len(query[number - 1]) - 1
                previous = lasts[np.searchsorted(lasts, at) - 1]
                at = at[(previous < at) & (at - previous - 1 <= max_gap) & (owners[previous] == owners[at])]
            holds_all &= np.bincount(owners[at], minlength=len(candidates)) > 0
            found.append(at)
        holds_all[np.flatnonzero(holds_all)[limit or len(candidates) :]] = False
        phrases = np.repeat(np.arange(len(query)), [len(at) for at in found])
        at = np.concatenate(found)
        matches = Matches(positions[at], positions[at] + np.array(list(map(len, query)))[phrases], phrases)
        order = np.argsort(at, kind="stable")
        return matches.take(order[holds_all[owners[at[order]]]]), int(holds_all.sum())


def _is_one_of(words: np.ndarray, choices: np.ndarray) -> np.ndarray:
    return np.asarray((words[:, None] == choices).any(axis=1))


def find_passages(
    selection: Selection, queries: Sequence[Sequence[str]], limit: int = 3, *, max_gap: float | None = None
) -> pd.DataFrame:
    """The first `limit` sentences from units that hold all of a query's words or phrases.

    With `max_gap`, which may be infinite, they must stand in order. The columns are query (its position),
    document, sentence, text, and marks: the start and end of each match, in bytes of the UTF-8 text.
    """
    phrases = resolve(selection, list({entry for query in queries for entry in query}))
    wanted = dict.fromkeys(range(len(queries)), limit)
    tables = [_PASSAGES.empty_table()]
    for part in selection.parts:
        if wanted and part.in_scope.any():
            finder = Finder(Stream(part), len(selection.words))
            tables += _passages_in(finder, [[phrases[entry] for entry in query] for query in queries], wanted, max_gap)
    table = pa.concat_tables(tables).sort_by("query")
    frame = table.drop_columns("marks").to_pandas()
    return frame.assign(document=text_column(table["document"]), marks=pd.arrays.ArrowExtensionArray(table["marks"]))


_PASSAGES = pa.schema(
    {
        "query": pa.int64(),
        "document": pa.string(),
        "sentence": pa.int64(),
        "text": pa.large_string(),
        "marks": pa.list_(pa.list_(pa.int64(), 2)),
    }
)


def _passages_in(
    finder: Finder, queries: list[list[Phrase]], wanted: dict[int, int], max_gap: float | None
) -> Iterator[pa.Table]:
    """One shard's passages. `wanted` has the number that each query still lacks, and is brought up to date."""
    stream = finder.stream
    found, owners = [], []
    for number, limit in list(wanted.items()):
        matches = finder.find(queries[number], limit, max_gap)
        if len(matches.starts):
            # In a long unit, show the first sentence of each phrase rather than many of one.
            sentences = stream.sentences_at(matches.starts)
            units = np.searchsorted(stream.units.starts, matches.starts, "right")
            firsts = np.unique(units * len(queries[number]) + matches.phrases, return_index=True)[1]
            shown = np.unique(sentences[firsts])[:limit]
            found.append(matches.take(np.flatnonzero(_is_one_of(sentences, shown))))
            owners.append(np.full(len(found[-1].starts), number))
            wanted[number] -= len(shown)
            if not wanted[number]:
                del wanted[number]
    if not found:
        return
    text, matches, query = ShardText(stream.shard), Matches.concatenate(found), np.concatenate(owners)
    sentences = stream.sentences_at(matches.starts)
    firsts = run_starts(query * len(stream.sentence_bounds) + sentences)
    spans = np.column_stack([text.starts(matches.starts), text.ends(matches.ends - 1)])
    spans -= text.starts(stream.sentence_bounds[sentences])[:, None]
    bounds = offsets_of(np.diff(firsts, append=len(query))).astype(np.int32)
    shown = sentences[firsts]
    columns = [
        query[firsts],
        text.names.take(text.sentence_documents[shown]),
        shown + stream.part.first_sentence,
        text.sentences(shown),
        pa.ListArray.from_arrays(bounds, pa.FixedSizeListArray.from_arrays(spans.ravel(), 2)),
    ]
    yield pa.table(columns, schema=_PASSAGES)

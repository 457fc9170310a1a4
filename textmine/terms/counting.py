"""Counting candidates in two passes: first bare keys, to fix the floor; then the spellings of the keys above it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textmine.corpus.arrays import is_among, row_keys, run_starts
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG, is_tag
from textmine.corpus.stream import Stream
from textmine.errors import BudgetError, option
from textmine.runtime.progress import track
from textmine.search.examples import example_ranks
from textmine.terms.candidates import CandidateFinder, joined_to_previous

DEFAULT_MOST_TERMS = 200_000
MOST_TERMS = 2_000_000
_OCCURRENCES_PER_ROUND = 60_000_000

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Spellings:
    """A row for each run of types that was a candidate, ordered by term."""

    term: np.ndarray  # rows of the frequent keys
    types: np.ndarray  # a column for each word, then -1
    count: np.ndarray
    alone: np.ndarray  # occurrences that no longer noun phrase holds
    governing: np.ndarray  # occurrences before a preposition: "in accordance with", "the scope of"
    numbered: np.ndarray  # occurrences beside a number: "Article 3", "20 mln"
    listed: np.ndarray  # punctuation marks and conjunctions beside the occurrences
    bracketed: np.ndarray  # occurrences between an opening bracket and a mark: "(Applause.)", "(Smith, 1990)"
    initial: np.ndarray  # occurrences at the start of a sentence
    documents: np.ndarray  # documents in which the term is first spelled so; summed, the term's documents
    example: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return (self.types >= 0).sum(axis=1)


def frequent_keys(selection: Selection, finder: CandidateFinder, min_count: int | None) -> tuple[np.ndarray, int]:
    """The sorted keys that reach the floor, and the floor. Without `min_count`, it rises until few enough are left.

    A large corpus is counted in rounds, each for its share of the keys, so the counts are exact in bounded memory.
    """
    per_token = 1 if finder.is_selective else finder.max_length
    rounds = -(-selection.corpus.n_tokens * per_token // _OCCURRENCES_PER_ROUND)
    keys, counts, floor = np.zeros(0, np.uint64), np.zeros(0, np.int64), min_count or 1
    for share in range(rounds):
        shards = track(selection.map(_count_keys, finder, share, rounds), "Counting candidates", len(selection.parts))
        found = _merged(shards, _sum_by_key)
        keys, counts = np.append(keys, found["key"]), np.append(counts, found["count"])
        most = MOST_TERMS if min_count else DEFAULT_MOST_TERMS
        if np.count_nonzero(counts >= floor) > most:
            floor = int(np.partition(counts, -most - 1)[-most - 1]) + 1
            if min_count:
                raise BudgetError(
                    f"More than {most:,} candidate terms occur {min_count} times or more. "
                    f"Raise {option('min_count')} to {floor} at least, leave it out, or lower {option('max_length')}."
                )
        keys, counts = keys[counts >= floor], counts[counts >= floor]
    return np.sort(keys), floor


def count_spellings(selection: Selection, finder: CandidateFinder, keys: np.ndarray) -> Spellings:
    shards = selection.map(_count_spellings, finder, keys, is_among(selection.vocabulary.form, "(["))
    columns = _merged(track(shards, "Counting spellings", len(selection.parts)), _sum_by_spelling)
    del columns["key"]
    order = np.lexsort([*columns["types"].T[::-1], columns["term"]])
    return Spellings(**{name: values[order] for name, values in columns.items()})


def known_occurrences(
    stream: Stream, finder: CandidateFinder, tags: np.ndarray, keys: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, length and row in `keys` of each candidate that has one of the keys, the shortest first."""
    index, starts, rows = pd.Index(keys), [], []
    for found_starts, found_keys in finder.find(stream, tags):
        places = index.get_indexer(found_keys)
        starts.append(found_starts[places >= 0])
        rows.append(places[places >= 0])
    lengths = np.repeat(np.arange(1, len(rows) + 1), list(map(len, rows)))
    return np.concatenate(starts), lengths, np.concatenate(rows)


def _count_keys(stream: Stream, finder: CandidateFinder, share: int, shares: int) -> Columns:
    keys = np.concatenate([keys for _, keys in finder.find(stream, finder.tags_of(stream))])
    keys = np.sort(keys if shares == 1 else keys[(keys >> np.uint64(32)) % np.uint64(shares) == share])
    starts = run_starts(keys)
    return {"key": keys[starts], "count": np.diff(starts, append=len(keys))}


def _count_spellings(stream: Stream, finder: CandidateFinder, keys: np.ndarray, is_bracket: np.ndarray) -> Columns:
    tags = finder.tags_of(stream)
    starts, lengths, terms = known_occurrences(stream, finder, tags, keys)
    types = np.full((len(starts), finder.max_length), -1, np.int32, order="F")
    for offset in range(finder.max_length):
        first = np.searchsorted(lengths, offset, "right")
        types[first:, offset] = stream.types[starts[first:] + offset]

    ends, bounds = starts + lengths, stream.sentence_bounds
    joined = joined_to_previous(stream, tags)
    alone = ~joined[starts] & ~joined[ends]
    sentences = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))[starts]
    initial, final = bounds[sentences] == starts, bounds[sentences + 1] == ends
    neighbours = np.where(tags >= 0, tags, stream.pos)
    before = np.where(initial, TAG["PUNCT"], neighbours[starts - 1])
    after = np.where(final, TAG["PUNCT"], neighbours.take(ends, mode="clip"))
    separates = is_tag(np.arange(len(TAG)), "PUNCT", "CCONJ").astype(np.int8)
    return _sum_by_spelling(
        {
            "key": row_keys(types),
            "term": terms,
            "types": types,
            "example": example_ranks(stream, starts, ~alone),
            "count": np.ones(len(starts), bool),
            "alone": alone,
            "governing": after == TAG["ADP"],
            "numbered": (before == TAG["NUM"]) | (after == TAG["NUM"]),
            "listed": separates[before] + separates[after],
            "bracketed": is_bracket[stream.types[starts - 1]] & ~initial & (after == TAG["PUNCT"]),
            "initial": initial,
            "documents": ~pd.Index(stream.sentence_documents[sentences] * len(keys) + terms).duplicated(),
        }
    )


def _sum_by_key(columns: Columns) -> Columns:
    order = np.argsort(columns["key"], kind="stable")  # quick on runs that are sorted already
    keys = columns["key"][order]
    starts = run_starts(keys)
    return {"key": keys[starts], "count": np.add.reduceat(columns["count"][order], starts)}


def _sum_by_spelling(columns: Columns) -> Columns:
    groups, distinct = pd.factorize(columns["key"])
    sample = np.empty(len(distinct), np.int64)
    sample[groups] = np.arange(len(groups))
    summed = {name: columns[name][sample] for name in ("key", "term", "types", "example")}
    np.minimum.at(summed["example"], groups, columns["example"])
    for name in columns.keys() - summed.keys():
        summed[name] = np.bincount(groups, columns[name], len(distinct)).astype(np.int64)
    return summed


def _merged(parts: Iterable[Columns], reduce: Callable[[Columns], Columns]) -> Columns:
    """Reduce whenever the new rows outnumber the reduced ones, which keeps both time and memory linear."""

    def together(tables: list[Columns]) -> Columns:
        if len(tables) == 1:
            return tables[0]
        return reduce({name: np.concatenate([table.pop(name) for table in tables]) for name in list(tables[0])})

    held: list[Columns] = []
    for part in parts:
        held.append(part)
        if sum(len(table["key"]) for table in held[1:]) >= len(held[0]["key"]):
            held = [together(held)]
    return together(held)

"""Example sentences. The best is running text of a readable length, and among those the first in the corpus.

An analysis that sees every occurrence as it counts keeps the least of `example_ranks`, and gets its text from
`example_texts`. Anything else asks `find_examples`.
"""

import math
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from textmine.corpus.arrays import run_starts
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.search.queries import Query, meetings, resolve_queries

NO_EXAMPLE = np.iinfo(np.int64).max  # above every rank; its text is empty
_READABLE_TOKENS = (8, 45)
_REACH = 50  # a sentence of more than twice as many tokens is cut this far from the match
_SENTENCE_BITS, _OFFSET_BITS = 32, 26
_GRADES = 4  # of awkwardness
_SPACES = re.compile(r"\s+")

Spans = Sequence[Sequence[int]]  # the start and end of some runs of a shard's tokens


class Passage(NamedTuple):
    document: str
    sentence: int  # the first one, numbered through the corpus
    text: str  # on one line; sentences are joined, and cuts are shown, by "…"
    marks: list[tuple[int, int]]  # the start and end of each match, in characters


def awkwardness(stream: Stream, sentences: np.ndarray) -> np.ndarray:
    """0 for a readable sentence; 1 more if it is very short or long, and 2 more for a headline or a row of figures."""
    sizes = stream.sentence_bounds[sentences + 1] - stream.sentence_bounds[sentences]
    return 2 * ~stream.is_running_text[sentences] + ((sizes < _READABLE_TOKENS[0]) | (sizes > _READABLE_TOKENS[1]))


def example_ranks(stream: Stream, starts: np.ndarray, flaws: np.ndarray | int = 0) -> np.ndarray:
    """A number for each occurrence that says where it is, and is least for the best example.

    `flaws` are the caller's own reasons against an occurrence, from 0 to 6. They weigh more than readability.
    """
    sentences = stream.sentences_at(starts)
    grades = _GRADES * flaws + awkwardness(stream, sentences)
    places = (grades << _SENTENCE_BITS) + sentences + stream.part.first_sentence
    return (places << _OFFSET_BITS) + np.minimum(starts - stream.sentence_bounds[sentences], (1 << _OFFSET_BITS) - 1)


def example_texts(selection: Selection, ranks: np.ndarray) -> pa.Array:
    """The sentence of each of these ranks, on one line."""
    places, rows = np.unique(ranks & ((1 << _SENTENCE_BITS + _OFFSET_BITS) - 1), return_inverse=True)
    texts = selection.map(_texts, places >> _OFFSET_BITS, places & ((1 << _OFFSET_BITS) - 1))
    return pa.concat_arrays([*texts, pa.array([""], pa.large_string())]).take(rows)


def _texts(stream: Stream, sentences: np.ndarray, offsets: np.ndarray) -> pa.Array:
    first = stream.part.first_sentence
    here = slice(*np.searchsorted(sentences, [first, first + len(stream.part.in_scope)]))
    at = stream.sentence_bounds[sentences[here] - first] + offsets[here]
    starts, ends = _shown(stream, at, at + 1)
    _, distinct, rows = np.unique(starts << 32 | ends, return_index=True, return_inverse=True)
    return stream.text.lines(starts[distinct], ends[distinct] - 1).take(rows)


def _shown(stream: Stream, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tokens to show for each match: its sentence, or a part of a very long one."""
    sentences = stream.sentences_at(starts)
    first, end = stream.sentence_bounds[sentences], stream.sentence_bounds[sentences + 1]
    reach = np.where(end - first > 2 * _REACH, _REACH, 2 * _REACH)
    return np.maximum(first, starts - reach), np.minimum(end, ends - 1 + reach)


def find_examples(selection: Selection, queries: Sequence[Query], limit: int | None = 3) -> list[list[Passage]]:
    """The best passages for each query, best first. Each is from one unit of the selection, and holds every entry.

    Passages of one sentence come before longer ones, then readable ones, then one from each document. None repeats.
    Without a limit, every passage is given, in the order of the corpus.
    """
    matcher, numbers = resolve_queries(selection, queries)
    best: list[dict[int, tuple[int, Passage]]] = [{} for _ in queries]  # by fingerprint, each with its grade
    wanted = list(range(len(queries)))
    for stream in selection.streams():
        wanted = [n for n in wanted if sum(grade == 0 for grade, _ in best[n].values()) < (limit or math.inf)]
        if not wanted:
            break
        matches = matcher.find(stream).by_phrase(matcher.n_phrases)
        found = [
            (number, *choice)
            for number in wanted
            if all(entries := [matches[entry] for entry in numbers[number]])
            for choice in _choose(stream, *meetings(stream, entries, queries[number]), limit)
        ]
        passages = cut_passages(stream, [spans for *_, spans in found])
        for (number, fingerprint, grade, _), passage in zip(found, passages, strict=True):
            best[number][fingerprint] = min(best[number].get(fingerprint, (grade, passage)), (grade, passage), key=_key)
    return [[passage for _, passage in sorted(each.values(), key=_key)[:limit]] for each in best]


def _key(graded: tuple[int, Passage]) -> tuple[int, int]:
    return graded[0], graded[1].sentence


def _choose(stream: Stream, starts: np.ndarray, ends: np.ndarray, limit: int | None) -> list[tuple[int, int, Spans]]:
    """The fingerprint, grade and matches of the best few meetings in a shard."""
    if not starts.size:
        return []
    sentences = np.sort(stream.sentences_at(starts), axis=0)
    grades = _GRADES * (np.diff(sentences, axis=0) > 0).sum(axis=0) + awkwardness(stream, sentences).max(axis=0)
    order = np.argsort(grades, kind="stable")
    grades = 2 * grades + 1
    grades[order[run_starts(grades[order] << 32 | stream.sentence_documents[sentences[0, order]])]] -= 1
    chosen: dict[int, tuple[int, int, Spans]] = {}
    if limit is None:
        grades[:], identities = 0, sentences + stream.part.first_sentence
    else:
        identities = stream.fingerprints[sentences]
    for place in np.argsort(grades, kind="stable"):
        fingerprint = hash(frozenset(identities[:, place].tolist()))
        spans = sorted(zip(starts[:, place].tolist(), ends[:, place].tolist(), strict=True))
        chosen.setdefault(fingerprint, (fingerprint, int(grades[place]), spans))
        if len(chosen) == limit:
            break
    return list(chosen.values())


def cut_passages(stream: Stream, passages: Sequence[Spans]) -> list[Passage]:
    """The text around each group of matches. A group is in the order of the text."""
    if not passages:
        return []
    text = stream.text
    starts, ends = np.array([span for spans in passages for span in spans]).T
    firsts, lasts = _shown(stream, starts, ends)
    edges = text.starts(firsts), text.starts(starts), text.ends(ends - 1), text.ends(lasts - 1)
    is_cut = [stream.sentence_bounds[stream.sentences_at(edge)] != edge for edge in (firsts, lasts)]
    rows = map(_Match._make, np.column_stack([firsts, lasts, *edges, *is_cut]).tolist())
    sentences = stream.sentences_at(np.array([spans[0][0] for spans in passages]))
    names = text.names.take(text.sentence_documents[sentences]).to_pylist()
    numbers = (sentences + stream.part.first_sentence).tolist()
    cut = (_marked(text.data, list(islice(rows, len(spans)))) for spans in passages)
    return [Passage(name, number, *marked) for name, number, marked in zip(names, numbers, cut, strict=True)]


class _Match(NamedTuple):
    first_token: int  # of its surroundings
    end_token: int
    opening: int  # in bytes: where the surroundings start, where the match starts and ends, and where they end
    start: int
    end: int
    closing: int
    is_cut_before: int
    is_cut_after: int


def _marked(data: np.ndarray, matches: list[_Match]) -> tuple[str, list[tuple[int, int]]]:
    def words(start: int, end: int) -> str:
        return _SPACES.sub(" ", data[start:end].tobytes().decode())

    last = matches[0]
    line, marks, done = "… " if last.is_cut_before else "", [], last.opening
    for match in matches:
        if match.first_token >= last.end_token:
            line, done = f"{line}{words(done, last.closing)} … ", match.opening
        if match.end > done:
            line += words(done, match.start)
            marks.append((len(line), len(line := line + words(max(match.start, done), match.end))))
            last, done = match, match.end
    return line + words(done, last.closing) + (" …" if last.is_cut_after else ""), marks

"""The sentences behind each row of a result, with the words to mark."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.options.corpus import SelectionOptions
from textmine.options.export import EQUIVALENTS
from textmine.options.layouts import Layout
from textmine.report.parallels import Passage, find_parallels
from textmine.search.matching import Phrase, find_passages, resolve

SENTENCES = 3  # for each word or pattern
_CHOICE = 10  # sentences from which they are chosen
_READABLE = range(30, 220)  # characters
_LONGEST, _LEAD = 700, 200  # bytes of a sentence, and of what precedes the first mark in one that is cut


@dataclass(frozen=True)
class Query:
    entries: tuple[str, ...]  # words or phrases
    max_gap: float | None = None  # if given, they stand in this order
    pos: str | None = None


@dataclass(frozen=True)
class Group:
    """Sentences under one heading. Any of the queries may supply them."""

    heading: str
    queries: tuple[Query, ...]


class _TagSelection(Selection):
    """Finds a word as the part of speech `tag`, if it is ever that: "rise" as a noun needs other examples."""

    tag: str | None = None

    def find(self, typed: Iterable[str], *, any_reading: bool = False) -> dict[str, np.ndarray]:
        found = super().find(typed, any_reading=any_reading)
        if any_reading or self.tag not in TAG:
            return found
        tagged = {text: words[self.words.pos[words] == TAG[self.tag]] for text, words in found.items()}
        return {text: words if len(words) else found[text] for text, words in tagged.items()}


def _together(words: list[str], joint: str, max_gap: float | None = None) -> list[Group]:
    return [Group(joint.join(words), (Query(tuple(words), max_gap),))]


def _apart(row: dict[str, Any], *columns: str) -> list[Group]:
    pos = row.get("pos") if isinstance(row.get("pos"), str) else None
    words = [row[name] for name in columns if isinstance(row[name], str) and row[name]]
    return [Group(word, (Query((word,), pos=pos),)) for word in words]


def _proposal(row: dict[str, Any], _: Any) -> list[Group]:
    if row["relation"] == "related":
        return _together([row["concept"], row["candidate"]], " + ")
    return _apart(row, "candidate", "concept") if row["relation"] in EQUIVALENTS else _apart(row, "candidate")


def _term(row: dict[str, Any], options: Any) -> list[Group]:
    if options.per_document:  # the row brings an example from its own document
        return []
    return [Group(row["term"], tuple(Query((one,)) for one in dict.fromkeys([row["term"], *row["variants"][:2]])))]


def _collocation(row: dict[str, Any], options: Any) -> list[Group]:
    return _together(list(row["words"]), " ", options.skip)


def _sequence(row: dict[str, Any], options: Any) -> list[Group]:
    if options.step == "sentence":
        return [group for element in row["pattern"] for group in _together(list(element), " + ")]
    return _together(list(row["pattern"]), " … ", math.inf if options.max_gap is None else options.max_gap)


def _neighbours(row: dict[str, Any], options: Any) -> list[Group]:
    pair = (row["word"], row["context"])
    if options.by_unit:
        return _together(list(pair), " + ")
    orders = [pair] if options.directed else [pair, pair[::-1]]
    return [Group(" + ".join(pair), tuple(Query(order, options.window - 1) for order in orders))]


def _groups_of(row: dict[str, Any], layout: Layout, options: Any) -> list[Group]:
    match layout.evidence:
        case "apart":
            return _apart(row, *(name for name in layout.subject if name in row))
        case "together":
            return _together([word for name in layout.subject for word in row[name]], " + ")
    finders = {"proposal": _proposal, "term": _term, "phrase": _collocation, "sequence": _sequence, "near": _neighbours}
    return finders[str(layout.evidence)](row, options)


def examples_of(layout: Layout, frame: pd.DataFrame, options: Any, corpus: Corpus) -> dict[str, Any] | None:
    """Three lists. A row holds numbers of groups; a group is a heading with sentences' numbers and their marks.

    A sentence is its document and text. Marks are starts and ends in bytes. All are numbered by first use.
    The group without a heading holds a pair's parallel sentences, two by two.
    """
    if layout.evidence is None or frame.empty:
        return None
    wanted = [_groups_of(row, layout, options) for row in frame.to_dict("records")]
    selection = _TagSelection(corpus, _scope(layout, options), by_pos="pos" in frame and len(layout.subject) > 1)
    passages = _find(selection, list(dict.fromkeys(query for row in wanted for one in row for query in one.queries)))
    parallels = _parallels(selection, wanted) if layout.reviewed else {}
    sentences: dict[tuple[str, str], int] = {}
    groups: list[Any] = []
    numbers: dict[Group, int] = {}

    def add(heading: str | None, shown: list[Passage]) -> int:
        excerpts = [(name, *_excerpt(text, marks)) for name, text, marks in shown]
        hits = [[sentences.setdefault((name, text), len(sentences)), marks] for name, text, marks in excerpts]
        groups.append([heading, hits])
        return len(groups) - 1

    rows = []
    for place, row in enumerate(wanted):
        own = [add(None, parallels[place])] if parallels.get(place) else []
        for group in row:
            if group not in numbers:
                found = {number: one for query in reversed(group.queries) for number, one in passages[query].items()}
                numbers[group] = add(group.heading, _most_readable([found[number] for number in sorted(found)]))
        rows.append(own + [numbers[group] for group in row])
    return {"rows": rows, "groups": groups, "sentences": list(sentences)}


def _most_readable(passages: list[Passage]) -> list[Passage]:
    """No sentence twice. Running text of moderate length comes first, and then one sentence from each document."""
    ranked, seen = [], Counter[str]()
    for place, passage in enumerate({text: (name, text, marks) for name, text, marks in passages}.values()):
        name, text, _ = passage
        is_awkward = len(text) not in _READABLE or text.isupper()
        ranked.append((is_awkward, seen[name], place, passage))
        seen[name] += not is_awkward
    return [passage for *_, passage in sorted(sorted(ranked)[:SENTENCES], key=itemgetter(2))]


def first_examples(examples: dict[str, Any] | None, count: int) -> dict[str, Any] | None:
    if examples is None:
        return None
    rows = examples["rows"][:count]
    groups = examples["groups"][: 1 + max((group for row in rows for group in row), default=-1)]
    last = max((sentence for _, hits in groups for sentence, _ in hits), default=-1)
    return {"rows": rows, "groups": groups, "sentences": examples["sentences"][: last + 1]}


def _scope(layout: Layout, options: Any) -> SelectionOptions:
    """The analysis's own selection. Where words need not share a unit, any sentence that holds them is an example."""
    shares_unit = layout.evidence in ("together", "near") or getattr(options, "step", None) == "word"
    changes = {} if shares_unit else {"unit": None}
    return SelectionOptions.taken_from(options, window=getattr(options, "window", None) or None, **changes)


def _find(selection: _TagSelection, queries: list[Query]) -> dict[Query, dict[int, Passage]]:
    passages: dict[Query, dict[int, Passage]] = {query: {} for query in queries}
    for batch in _batches(selection, queries):
        found = find_passages(selection, [query.entries for query in batch], _CHOICE, max_gap=batch[0].max_gap)
        columns = (found[name].tolist() for name in ("query", "sentence", "document", "text", "marks"))
        for number, sentence, document, text, marks in zip(*columns, strict=True):
            passages[batch[number]][sentence] = (document, text, marks)
    return passages


def _parallels(selection: _TagSelection, rows: list[list[Group]]) -> dict[int, list[Passage]]:
    pairs = {place: [group.queries[0] for group in row] for place, row in enumerate(rows) if len(row) == 2}
    phrases: dict[Query, Phrase] = {}
    for batch in _batches(selection, dict.fromkeys(query for pair in pairs.values() for query in pair)):
        resolved = resolve(selection, [query.entries[0] for query in batch])
        phrases |= {query: resolved[query.entries[0]] for query in batch}
    numbers = {query: number for number, query in enumerate(phrases)}
    numbered = np.array([[numbers[query] for query in pair] for pair in pairs.values()], np.int64)
    return dict(zip(pairs, find_parallels(selection, list(phrases.values()), numbered), strict=True))


def _batches(selection: _TagSelection, queries: Iterable[Query]) -> Iterator[list[Query]]:
    """Queries that can be looked up together. The selection is set to each batch's part of speech in turn."""
    alike = defaultdict(list)
    for query in queries:
        alike[query.max_gap, query.pos].append(query)
    for batch in alike.values():
        selection.tag = batch[0].pos
        yield batch


def _excerpt(text: str, marks: list[list[int]]) -> tuple[str, list[int]]:
    """A sentence, cut to the stretch around its first mark if it is very long, and its marks end to end."""
    data, shift, end = text.encode(), 0, math.inf
    if len(data) > _LONGEST:
        first = marks[0][0]
        start, end = max(0, first - _LEAD), first + _LONGEST - _LEAD
        before = ("… " if start else "") + data[start:first].decode(errors="ignore")
        text = before + data[first:end].decode(errors="ignore") + (" …" if end < len(data) else "")
        shift = len(before.encode()) - first
    return text, [place + shift for mark in marks if mark[1] <= end for place in mark]

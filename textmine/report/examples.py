"""Which sentences to show for each row of a result. `search` finds them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.expressions import with_expressions
from textmine.corpus.grouping import narrowed_to
from textmine.corpus.selection import Selection
from textmine.options.corpus import SelectionOptions
from textmine.options.export import EQUIVALENTS
from textmine.options.layouts import Layout
from textmine.search.concordance import neighbouring_text
from textmine.search.examples import Passage, find_examples
from textmine.search.parallels import find_parallels
from textmine.search.queries import Query

_WHERE = attrgetter("where")
_CONTEXT = 400  # characters of the sentences around a line of a concordance

Shown = tuple[str | None, tuple[Passage, ...]]  # a heading and its passages


class ExampleGroup(NamedTuple):
    """Sentences under one heading."""

    title: str
    query: Query
    where: str = ""  # a further condition on the documents


def _groups_of(row: dict[str, Any], layout: Layout, options: Any) -> list[ExampleGroup]:
    names = [row[column] for column in layout.subject if column in row]
    match layout.evidence:
        case "proposal" if row["relation"] == "related":
            return [ExampleGroup(" + ".join(names), Query(tuple(names)))]
        case "proposal":
            return _apart(names[::-1] if row["relation"] in EQUIVALENTS else names[1:], row)
        case "term" if options.per_document:  # the row brings an example from its own document
            return []
        case "phrase":
            return [ExampleGroup(names[0], Query(tuple(row["words"]), options.skip))]
        case "together":
            where = names.pop()[0] if getattr(options, "target", None) else ""
            words = tuple(word for side in names for word in side)
            return [ExampleGroup(" + ".join(words), Query(words, items_only=True), where)]
        case "grouped":
            where = f"{options.by}={row['group']}" if "group" in row else ""
            return [ExampleGroup(names[0], Query(tuple(names[0].split(" + ")), items_only=True), where)]
        case "sequence" if options.step == "sentence":
            words = tuple(word for element in names[0] for word in element)
            return [ExampleGroup("", Query(words, math.inf if len(words) == len(names[0]) else None, items_only=True))]
        case "sequence":
            gap = math.inf if options.max_gap is None else options.max_gap
            return [ExampleGroup(" … ".join(names[0]), Query(tuple(names[0]), gap, items_only=True))]
        case "near":
            gap = None if options.by_unit else options.window - 1
            return [
                ExampleGroup(" + ".join(names), Query(tuple(names), gap, None, not options.directed, items_only=True))
            ]
    return _apart(names, row)


def _apart(words: Sequence[Any], row: dict[str, Any]) -> list[ExampleGroup]:
    pos = row.get("pos") if isinstance(row.get("pos"), str) else None
    return [ExampleGroup(word, Query((word,), pos=pos)) for word in words if isinstance(word, str) and word]


def examples_of(
    layout: Layout, frame: pd.DataFrame, options: Any, corpus: Corpus, is_brief: np.ndarray | None = None
) -> dict[str, Any] | None:
    """Three lists. A row holds numbers of groups; a group is a heading with sentences' numbers and their marks.

    A sentence is its document, text and number in the corpus. Marks are starts and ends in characters. The group
    without a heading holds a pair's parallel sentences, two by two. A brief row has one sentence to a group,
    or only the example that it brings.
    """
    if layout.evidence is None or frame.empty:
        return None
    if layout.evidence == "around":
        return _packed([[("", (passage,))] for passage in _in_context(frame, corpus)])
    brief = [False] * len(frame) if is_brief is None else is_brief.tolist()
    records = zip(frame.to_dict("records"), brief, strict=True)
    wanted = [[] if is_short and row.get("example") else _groups_of(row, layout, options) for row, is_short in records]
    scope = _scope(layout, options)
    is_joined = "p_value" in frame  # tested patterns have items such as blood_pressure and not_work
    passages: dict[ExampleGroup, list[Passage]] = {}
    for where, alike in groupby(sorted(dict.fromkeys(chain(*wanted)), key=_WHERE), _WHERE):
        groups = list(alike)
        found = find_examples(_selection(corpus, scope, where, is_joined), [group.query for group in groups])
        passages.update(zip(groups, found, strict=True))
    rows: list[list[Shown]] = [
        [(group.title, tuple(passages[group][: 1 if is_short else None])) for group in row]
        for row, is_short in zip(wanted, brief, strict=True)
    ]
    places = [place for place, row in enumerate(wanted) if layout.reviewed and len(row) == 2 and not brief[place]]
    pairs = [(wanted[place][0].query, wanted[place][1].query) for place in places]
    for place, parallels in zip(places, find_parallels(Selection(corpus, scope), pairs) if pairs else (), strict=True):
        if parallels:
            rows[place].insert(0, (None, sum(parallels, ())))
    if {"term_example", "synonym_example"} <= set(frame):
        for row, pair in zip(rows, frame.itertuples(), strict=True):
            row[:0] = _statement(pair)
    return _packed(rows)


def _statement(pair: Any) -> list[Shown]:
    """The sentence that defines a pair or states that it is one. It is then the example of both its names."""
    text = pair.term_example
    if not (isinstance(text, str) and text and text == pair.synonym_example):
        return []
    names = "|".join(re.escape(name).replace(r"\ ", r"\W") for name in sorted((pair.term, pair.synonym), key=len)[::-1])
    return [
        ("", (Passage("", 0, text, [found.span() for found in re.finditer(rf"\b(?:{names})", text, re.IGNORECASE)]),))
    ]


def _selection(corpus: Corpus, scope: SelectionOptions, where: str, is_joined: bool) -> Selection:
    selection = Selection(corpus, narrowed_to(scope, where) if where else scope)
    return with_expressions(selection) if is_joined else selection


def _in_context(lines: pd.DataFrame, corpus: Corpus) -> Iterator[Passage]:
    """Each line of a concordance between the sentences before and after it in its document."""
    before, after = neighbouring_text(corpus, lines["sentence"].to_numpy(), 1)
    for line, earlier, later in zip(lines.itertuples(), before, after, strict=True):
        left = " ".join(f"{earlier[-_CONTEXT:]} {line.left}".split()) + " "
        right = " ".join(f"{line.right} {later[:_CONTEXT]}".split())
        text = f"{left}{line.match}{'' if right.startswith(tuple('.,;:!?)')) else ' '}{right}"
        yield Passage(line.document, line.sentence, text, [(len(left), len(left) + len(line.match))])


def _packed(rows: Iterable[Iterable[Shown]]) -> dict[str, Any]:
    """Each sentence and each group once, numbered by first use."""
    sentences: dict[tuple[str, str, int], int] = {}
    groups: dict[tuple[str | None, tuple[Any, ...]], int] = {}

    def hit(one: Passage) -> tuple[int, tuple[int, ...]]:
        return sentences.setdefault((one.document, one.text, one.sentence), len(sentences)), sum(one.marks, ())

    numbers = [
        [groups.setdefault((title, tuple(map(hit, shown))), len(groups)) for title, shown in row] for row in rows
    ]
    return {"rows": numbers, "groups": list(groups), "sentences": list(sentences)}


def kept_examples(examples: dict[str, Any] | None, rows: Sequence[int]) -> dict[str, Any] | None:
    """The examples of only these rows."""
    if examples is None or len(rows) == len(examples["rows"]):
        return examples

    def unpacked(title: str | None, hits: list[Any]) -> Shown:
        found = ((examples["sentences"][sentence], marks) for sentence, marks in hits)
        return title, tuple(Passage(name, number, text, [tuple(marks)]) for (name, text, number), marks in found)

    return _packed([unpacked(*examples["groups"][group]) for group in examples["rows"][row]] for row in rows)


def _scope(layout: Layout, options: Any) -> SelectionOptions:
    """The analysis's own selection. Where words need not share a unit, any sentence that holds them is an example."""
    changes: dict[str, Any] = {}
    if layout.evidence == "grouped" or getattr(options, "step", None) == "sentence":
        changes["unit"] = "document"
    elif layout.evidence not in ("together", "near", "sequence"):
        changes["unit"] = None
    return SelectionOptions.taken_from(options, window=getattr(options, "window", None) or None, **changes)

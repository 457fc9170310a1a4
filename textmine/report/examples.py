"""Which sentences to show for each row of a result. `search` finds them."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.options.corpus import SelectionOptions
from textmine.options.export import EQUIVALENTS
from textmine.options.layouts import Layout
from textmine.search.examples import Passage, find_examples
from textmine.search.parallels import find_parallels
from textmine.search.queries import Query


class Group(NamedTuple):
    """Sentences under one heading."""

    heading: str
    query: Query


def _groups_of(row: dict[str, Any], layout: Layout, options: Any) -> list[Group]:
    names = [row[column] for column in layout.subject if column in row]
    match layout.evidence:
        case "proposal" if row["relation"] == "related":
            return [Group(" + ".join(names), Query(tuple(names)))]
        case "proposal":
            return _apart(names[::-1] if row["relation"] in EQUIVALENTS else names[1:], row)
        case "term" if options.per_document:  # the row brings an example from its own document
            return []
        case "phrase":
            return [Group(names[0], Query(tuple(row["words"]), options.skip))]
        case "together":
            words = tuple(word for side in names for word in side)
            return [Group(" + ".join(words), Query(words, items_only=True))]
        case "sequence" if options.step == "sentence":
            return [Group(" + ".join(words), Query(tuple(words), items_only=True)) for words in names[0]]
        case "sequence":
            gap = math.inf if options.max_gap is None else options.max_gap
            return [Group(" … ".join(names[0]), Query(tuple(names[0]), gap, items_only=True))]
        case "near":
            gap = None if options.by_unit else options.window - 1
            return [Group(" + ".join(names), Query(tuple(names), gap, None, not options.directed, items_only=True))]
    return _apart(names, row)


def _apart(words: Sequence[Any], row: dict[str, Any]) -> list[Group]:
    pos = row.get("pos") if isinstance(row.get("pos"), str) else None
    return [Group(word, Query((word,), pos=pos)) for word in words if isinstance(word, str) and word]


def examples_of(layout: Layout, frame: pd.DataFrame, options: Any, corpus: Corpus) -> dict[str, Any] | None:
    """Three lists. A row holds numbers of groups; a group is a heading with sentences' numbers and their marks.

    A sentence is its document, text and number in the corpus. Marks are starts and ends in characters. All are
    numbered by first use. The group without a heading holds a pair's parallel sentences, two by two.
    """
    if layout.evidence is None or frame.empty:
        return None
    wanted = [_groups_of(row, layout, options) for row in frame.to_dict("records")]
    selection = Selection(corpus, _scope(layout, options))
    distinct = list(dict.fromkeys(group for row in wanted for group in row))
    passages = dict(zip(distinct, find_examples(selection, [group.query for group in distinct]), strict=True))
    pairs = {at: (row[0].query, row[1].query) for at, row in enumerate(wanted) if layout.reviewed and len(row) == 2}
    parallels = dict(zip(pairs, find_parallels(selection, list(pairs.values())), strict=True)) if pairs else {}
    sentences: dict[tuple[str, str, int], int] = {}
    groups: list[Any] = []
    numbers: dict[Group, int] = {}

    def add(heading: str | None, shown: list[Passage]) -> int:
        places = [sentences.setdefault((one.document, one.text, one.sentence), len(sentences)) for one in shown]
        groups.append([heading, [[at, sum(one.marks, ())] for at, one in zip(places, shown, strict=True)]])
        return len(groups) - 1

    rows = []
    for place, row in enumerate(wanted):
        own = [add(None, [one for two in parallels[place] for one in two])] if parallels.get(place) else []
        for group in row:
            if group not in numbers:
                numbers[group] = add(group.heading, passages[group])
        rows.append(own + [numbers[group] for group in row])
    return {"rows": rows, "groups": groups, "sentences": list(sentences)}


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

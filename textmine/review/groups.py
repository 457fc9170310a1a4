"""Pairs of synonyms as groups, in which every two words are a pair."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from textmine.languages import language_of
from textmine.languages.folding import Folding
from textmine.options.export import EQUIVALENTS
from textmine.review.decisions import standing


class Group(NamedTuple):
    words: tuple[str, ...]
    pos: str  # empty if none of its pairs has one


def accepted_groups(decisions: pd.DataFrame, language: str | None = None) -> list[Group]:
    """The groups that an export of these decisions writes."""
    rows = standing(decisions, language)
    return synonym_groups(rows[(rows["decision"] == "accept") & rows["relation"].isin(["", *EQUIVALENTS])], language)


def synonym_groups(pairs: pd.DataFrame, language: str | None = None) -> list[Group]:
    """Groups that together hold all the pairs, each starting with the pair that founded it.

    So bank-shore and bank-lender stay two groups, and shore never becomes a synonym of lender. A pair holds for every
    spelling of its words, so e-mail-message and e-mail-email make one group.
    """
    rows = [
        row for row in zip(pairs["term"], pairs["synonym"], pairs["pos"], strict=True) if row[1] not in ("", row[0])
    ]
    graph = _Graph(rows, language)
    groups = []
    holding: defaultdict[str, list[Group]] = defaultdict(list)
    # Pairs with a word class go first, since one without may belong to any of their groups.
    for number, (term, synonym, pos) in sorted(enumerate(rows), key=lambda row: not row[1][2]):
        fewest = min(holding[term], holding[synonym], key=len)
        if not any(term in group.words and synonym in group.words and pos in ("", group.pos) for group in fewest):
            group = Group(graph.grown([term, synonym], pos), pos)
            groups.append((number, group))
            for word in group.words:
                holding[word].append(group)
    return [group for _, group in sorted(groups)]


class _Graph:
    def __init__(self, rows: list[tuple[str, str, str]], language: str | None) -> None:
        words = list({word for row in rows for word in row[:2]})
        self.key = dict(zip(words, Folding(language_of(language)).texts(words), strict=True))
        self.links = set()
        # By a word's key, with the word class of each pair: other spellings of it, and other words.
        self.spellings: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        self.partners: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for term, synonym, pos in rows:
            for one, other in ((self.key[term], synonym), (self.key[synonym], term)):
                (self.spellings if one == self.key[other] else self.partners)[one].append((other, pos))
                self.links.add((one, self.key[other], pos))

    def grown(self, group: list[str], pos: str) -> tuple[str, ...]:
        """The pair, with each further word that is paired with all the words before it."""

        def is_paired(one: str, other: str) -> bool:
            return one == other or (one, other, pos) in self.links or (one, other, "") in self.links

        for member in group:  # it grows meanwhile
            for word, tag in (*self.spellings[self.key[member]], *self.partners[self.key[member]]):
                if (
                    word not in group
                    and tag in ("", pos)
                    and all(is_paired(self.key[word], self.key[m]) for m in group)
                ):
                    group.append(word)
        return tuple(group)

"""Names that people linked to concepts in a corpus. NAME.jsonl is the corpus; NAME.tsv has concept, name, mentions."""

import re
from functools import cache
from pathlib import Path

import pandas as pd

LEAST_MENTIONS = 3


@cache
def plain(name: str) -> str:
    """Without case, marks, spaces and plurals. This is kept apart from textmine's own folding on purpose."""
    words = re.split(r"[\W_]+", name.lower().replace("'s", ""))
    return "".join(
        re.sub(r"(?<=...)(ies|y)$", "i", word) if re.search("(ies|y)$", word) else _stem(word) for word in words
    )


def _stem(word: str) -> str:
    return re.sub(r"(?<=..)e?s$|(?<=...)e$", "", word)


def are_one_word(one: str, other: str) -> bool:
    """Whether two plain names are equal but for an ending, and so no find."""
    shorter, longer = sorted(map(len, (one, other)))
    stem = max(5, shorter - 2)
    return one == other or (shorter >= 5 and longer - shorter <= 4 and one[:stem] == other[:stem])


class ConceptNames:
    def __init__(self, corpus: Path) -> None:
        lines = corpus.with_suffix(".tsv").read_text("utf-8").splitlines()
        table = pd.DataFrame([line.split("\t") for line in lines], columns=["concept", "name", "mentions"])
        self.table = table.assign(mentions=table["mentions"].astype(int), plain=table["name"].map(plain))
        self._concept_of = dict(zip(self.table["plain"], self.table["concept"], strict=True))

    def agree(self, one: str, other: str) -> bool:
        concept = self._concept_of.get(plain(one))
        return concept is not None and concept == self._concept_of.get(plain(other))

    def finds(self, pairs: list[tuple[str, str]]) -> set[frozenset[str]]:
        """The distinct right pairs that differ by more than an ending."""
        right = ((plain(one), plain(other)) for one, other in pairs if self.agree(one, other))
        return {frozenset(pair) for pair in right if not are_one_word(*pair)}

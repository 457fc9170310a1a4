"""What a search for sets or sequences looks for and finds, whichever algorithm runs it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

import numpy as np

from textmine.corpus.selection import NO_CONCEPTS, suggest_word
from textmine.corpus.transactions import Rows, Transactions
from textmine.errors import OptionError, option
from textmine.options.patterns import PatternOptions

Kind = Literal["all", "closed", "maximal"]
_MOST_BITS = 1 << 30
NO_ITEMS = np.zeros(0, np.int32)


@dataclass(frozen=True)
class Patterns:
    """Patterns in no particular order. A subclass adds more counts for each."""

    rows: Rows  # a set's items in rising order, or a sequence's steps
    counts: np.ndarray

    def take(self, numbers: np.ndarray) -> Self:
        rows, *counts = vars(self).values()
        return type(self)(rows.take(numbers), *(one[numbers] for one in counts))

    def where(self, mask: np.ndarray) -> Self:
        return self if mask.all() else self.take(np.flatnonzero(mask))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        rows, *counts = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(Rows.concatenate(rows), *(np.concatenate([np.zeros(0, np.int64), *one]) for one in counts))


@dataclass(frozen=True)
class ItemOrder:
    """The frequent items, in the order of the search. Every wanted set starts with one of the first `n_roots`."""

    items: np.ndarray
    n_roots: int
    max_length: int  # without the items that `Search.extra` adds


class Search:
    """Transactions with item constraints, which narrow the search rather than filter its results.

    Only transactions that hold all required items take part. Those items are left out of the search
    and added to each result, except for one that serves as the only root.
    """

    def __init__(
        self,
        transactions: Transactions,
        required: np.ndarray = NO_ITEMS,
        excluded: np.ndarray = NO_ITEMS,
        one_of: np.ndarray | None = None,
    ) -> None:
        self.transactions = transactions
        self.required = np.unique(required)
        self.n_transactions, counts = (
            transactions.count_items(self.required)
            if len(required)
            else (len(transactions), transactions.item_counts.copy())
        )
        counts[excluded] = 0
        if np.isin(required, excluded).any():
            counts[:] = 0
        self.extra, self._roots = self.required, one_of
        if len(required) and (one_of is None or np.isin(required, one_of).any()):
            self.extra, self._roots = self.required[1:], self.required[:1]
        counts[self.extra] = 0
        self.item_counts = counts

    @property
    def least_affordable_count(self) -> int:
        """Below a root, eclat keeps a bit for each of its transactions and each frequent item.

        Rare roots keep that small, but a required word or a target's value may be in most transactions.
        """
        rows = 0 if self._roots is None else self.item_counts[self._roots].max(initial=0)
        too_many = np.sort(self.item_counts)[::-1][_MOST_BITS // max(1, int(rows)) :]
        return int(too_many[0]) + 1 if len(too_many) else 1

    def ranking(self, min_count: int, max_length: int | None) -> ItemOrder:
        """Rare items come first, so that their few transactions bound the work below them."""
        items = np.flatnonzero(self.item_counts >= min_count)
        is_root = np.ones(len(items), bool) if self._roots is None else np.isin(items, self._roots)
        items = items[np.lexsort((self.item_counts[items], ~is_root))].astype(np.int32)
        length = len(items) if max_length is None else min(len(items), max_length - len(self.extra))
        return ItemOrder(items, int(is_root.sum()) if length > 0 else 0, length)


def find_items(transactions: Transactions, words: tuple[str, ...], *, must_exist: bool = True) -> np.ndarray:
    """The numbers of the items that a user names. Raises UnknownItemError if one that must exist does not."""
    if not words:
        return NO_ITEMS
    if transactions.selection is not None:
        found, values = transactions.selection.find(words), target_values(transactions)
        names = np.array([name.lower() for name in transactions.items.take(values).to_pylist()], object)
        found |= {word: values[names == word.lower()] for word in words if word.lower() in names}
    else:
        names = np.array(list(map(str, transactions.items.to_pylist())), object)  # options hold numbers as strings
        found = {word: np.flatnonzero(names == word) for word in words}
    counts = transactions.item_counts
    numbers = []
    for word, candidates in found.items():
        if counts[candidates].any():
            numbers += [candidates[counts[candidates].argmax()]] if must_exist else list(candidates)
        elif must_exist:
            raise UnknownItemError(f"'{word}' is in no transaction.{_advice(transactions, word, candidates)}")
    return np.array(numbers, np.int32)


def _advice(transactions: Transactions, word: str, candidates: np.ndarray) -> str:
    if transactions.selection is not None and len(candidates):
        causes = f"{option('pos')}, {option('stopwords')}, {option('where')} or a joined phrase"
        return f" It is in the corpus, but {causes} leaves it out."
    if transactions.selection is not None and " " in word:
        return f" Name its words one by one, or make it one item with {option('phrases')}."
    return suggest_word(word, transactions.items, transactions.item_counts)


class UnknownItemError(OptionError):
    """A constraint names an item that does not occur. The miners answer with an empty table and this hint."""


def target_values(transactions: Transactions) -> np.ndarray:
    """The items that are no words, but values of a target. They come last."""
    selection = transactions.selection
    return np.arange(len(selection.words), len(transactions.items)) if selection else NO_ITEMS


def concept_items(transactions: Transactions, options: PatternOptions) -> np.ndarray | None:
    """The items of which a pattern must hold one, if the options ask for a concept."""
    if not options.with_concept:
        return None
    if transactions.selection is None:
        raise OptionError(NO_CONCEPTS)
    return transactions.selection.concepts()


def named_items(
    transactions: Transactions, required: tuple[str, ...], excluded: tuple[str, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The items that a pattern must hold, and those that it must not."""
    if transactions.selection is not None and required + excluded:
        transactions.selection.warn_of_rare_readings(required + excluded)
    return find_items(transactions, required), find_items(transactions, excluded, must_exist=False)


def search_facts(
    transactions: Transactions, options: PatternOptions, informative: bool, found: dict[str, Any]
) -> dict[str, Any]:
    """What the summary says of a search. `found` has the thresholds that were in force."""
    selection = transactions.selection
    return {
        "keep": "informative" if informative else "all",
        "min_count": None,
        **options.model_dump(include={"min_support", "max_length", "top", "measure"}),
        "min_length": options.min_length if options.min_length > 1 else None,
        **{name: getattr(options, name) or None for name in ("containing", "excluding", "with_concept")},
        **found,
        "unit": selection.options.unit if selection else None,
        "transactions": len(transactions),
        **(selection.facts() if selection else {}),
    }

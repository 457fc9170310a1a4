"""Related terms: association rules from a concept, under any of its labels, to a term or another concept."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from textmine.corpus.matcher import PhraseMatcher
from textmine.corpus.stream import Stream
from textmine.measures.rules import confidence, fisher_p, lift
from textmine.terminology.labels import Labels

_RULE_TERMS = 2000  # the best terms, which rules may link to a concept
_LEAST_RULE_COUNT = 3
_LEAST_LIFT = 2
_LEAST_COSINE = 0.1
_HIGHEST_P = 0.001


def related_terms(labels: Labels, usable: pd.DataFrame, terms: pd.DataFrame, min_count: int) -> pd.DataFrame:
    """`usable` are the labels to look for. The score is the cosine of the two sides."""
    used = usable[usable["count"] > 0].sort_values("count", ascending=False, kind="stable")
    # Homonyms are one item, since a match cannot be told to be of the one or the other.
    item_of_label, firsts = pd.factorize(used.groupby("key")["place"].transform("min"))
    terms = terms[terms["pos"].isin(["NOUN", "X"]) & (terms["text"].str.len() > 2)].head(_RULE_TERMS)
    items = np.append(item_of_label, len(firsts) + np.arange(len(terms)))
    both_kinds = pd.concat([used[["text", "key", "count"]], terms[["text", "key", "count"]]])
    shown = both_kinds.groupby(items).agg({"text": "first", "key": "first", "count": "sum"})
    total, counts, together = count_together(labels, both_kinds["text"].tolist(), items, len(firsts))

    cells = together.tocoo()
    rules = pd.DataFrame({"item": cells.row, "other": cells.col, "both": cells.data})
    rules = rules[(cells.row != cells.col) & (cells.data >= max(min_count, _LEAST_RULE_COUNT))]
    sizes = rules["both"].to_numpy(), counts[rules["item"]], counts[rules["other"]], total
    rules = rules.assign(
        confidence=confidence(*sizes), lift=lift(*sizes), score=sizes[0] / np.sqrt(sizes[1] * sizes[2])
    )
    rules = rules[(rules["lift"] >= _LEAST_LIFT) & (rules["score"] >= _LEAST_COSINE)]
    rules = rules[
        fisher_p(rules["both"].to_numpy(), counts[rules["item"]], counts[rules["other"]], total) <= _HIGHEST_P
    ]
    units = f"{labels.selection.options.unit}s"
    rules["evidence"] = [
        f"together in {rule.both:,.0f} {units}; confidence {rule.confidence:.2f}, lift {rule.lift:.1f}"
        for rule in rules.itertuples()
    ]
    concepts = pd.DataFrame({"item": item_of_label, "place": used["place"], "label": used["text"]})
    rules = rules.merge(concepts.drop_duplicates(["item", "place"])).join(shown, on="other")
    return rules.assign(relation="related", pos="NOUN")


def count_together(
    labels: Labels, texts: Sequence[str], items: np.ndarray, n_first: int, unit: str | None = None
) -> tuple[int, np.ndarray, sparse.csr_array]:
    """The number of units, those that hold each item, and those that hold one of the first items with each other.

    `items` has the item of each text. Of overlapping texts the longest counts.
    """
    size, matcher = items.max(initial=-1) + 1, PhraseMatcher(labels.phrases(texts))
    total, counts, together = 0, np.zeros(size), sparse.csr_array((n_first, size))
    for n_units, more, meetings in labels.selection.map(_count, matcher, items, n_first, unit):
        total, counts, together = total + n_units, counts + more, together + meetings
    return total, counts, together


def _count(
    stream: Stream, matcher: PhraseMatcher, items: np.ndarray, n_first: int, unit: str | None
) -> tuple[int, np.ndarray, sparse.csr_array]:
    found, units = matcher.find(stream).longest(), stream.units_of(unit) if unit else stream.units
    cells = np.searchsorted(units.starts, found.starts, "right") - 1, items[found.phrases]
    holds = sparse.csr_array((np.ones(len(found)), cells), (len(units), items.max(initial=-1) + 1)).sign()
    return len(units), holds.sum(axis=0), (holds[:, :n_first].T @ holds).tocsr()

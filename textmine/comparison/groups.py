"""What sets each group of documents apart from the others."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from textmine.comparison.cells import ONE_DOCUMENT, GroupCounts, added_up, cells_of, named, tally_items
from textmine.comparison.statistics import corrected_p, keyness, log_ratio, unevenness
from textmine.corpus.expressions import with_expressions
from textmine.corpus.grouping import Groups, document_values
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.corpus.transactions import Transactions, item_sets
from textmine.errors import option
from textmine.ingest.loading import as_corpus
from textmine.options.base import takes
from textmine.options.comparison import CompareOptions
from textmine.options.patterns import RuleOptions
from textmine.patterns.informative import find_informative
from textmine.patterns.units import GatheredUnits
from textmine.runtime.progress import summarize

_MOST_GROUPS_FOR_SETS = 100


@takes(CompareOptions)
def compare_groups(source: Any, by: str, options: CompareOptions) -> pd.DataFrame:
    """The words, phrases and word sets that each value of a metadata key uses more than the others do.

    The groups take turns, each with its strongest item first.
    """
    corpus = as_corpus(source, options)
    groups = document_values(corpus, by, options, **options.grouping)
    selection = Selection(corpus, options)
    tally = tally_items(selection, groups, options.kinds)
    if "set" in options.kinds and len(groups.labels) <= _MOST_GROUPS_FOR_SETS:
        tally = tally._replace(cells=pd.concat([tally.cells, _tally_sets(selection, groups, options)]))
    table = _key_items(tally, options).sort_values(["log_likelihood", "item"], ascending=[False, True])
    table["turn"] = table.groupby("group").cumcount()
    table = table[table["turn"] < (options.top or len(table))].sort_values(["turn", "group"], ignore_index=True)
    table["group"] = pd.array(groups.labels, dtype="str").take(table["group"].to_numpy())
    return summarize(
        table[["group", "item", "count", "other_count", "log_likelihood", "log_ratio", "p_value", "documents", "kind"]],
        hint=f"No difference between the groups is beyond chance. Raise {option('max_p')}, or give more documents.",
        by=groups.key,
        every=groups.every,
        groups=len(groups.labels),
        kinds=[kind for kind in options.kinds if kind != "set" or len(groups.labels) <= _MOST_GROUPS_FOR_SETS],
        min_count=options.min_count,
        max_p=options.max_p,
        words_counted=int(tally.sizes.sum()),
        documents_without_value=tally.ungrouped or None,
        **selection.facts(),
    )


def _key_items(tally: GroupCounts, options: CompareOptions) -> pd.DataFrame:
    cells = tally.cells.reset_index(drop=True)
    totals = cells.groupby(["kind", "item"])["count"].transform("sum")
    n_tests = len(cells[totals >= options.min_count].drop_duplicates(["kind", "item"])) * len(tally.sizes)
    cells = cells.assign(other_count=totals - cells["count"], size=tally.sizes[cells["group"]])
    cells["other_size"] = tally.sizes.sum() - cells["size"]
    is_more = cells["count"] * cells["other_size"] > cells["other_count"] * cells["size"]
    is_spread = (cells["most"] <= ONE_DOCUMENT * cells["count"]) | (tally.documents[cells["group"]] == 1)
    cells = cells[is_more & is_spread & (cells["count"] >= options.min_count)]
    counts = [cells[name].to_numpy() for name in ("count", "other_count", "size", "other_size")]
    cells = cells.assign(log_likelihood=keyness(*counts), log_ratio=log_ratio(*counts))
    dispersion = unevenness(counts[0], cells["squares"].to_numpy(), counts[2])
    dispersion /= np.maximum(tally.documents[cells["group"]] - 1, 1)
    cells["p_value"] = corrected_p(cells["log_likelihood"].to_numpy(), dispersion, n_tests)
    return cells[cells["p_value"] <= options.max_p]


def _tally_sets(selection: Selection, groups: Groups, options: CompareOptions) -> pd.DataFrame:
    """The sets that predict a group better than their parts do, counted by the sentences that hold them."""
    search = RuleOptions(target=groups.key, unit="sentence", min_length=3, workers=options.workers)
    units = GatheredUnits(Transactions.of(selection), joined=True, target=groups)
    found = find_informative(units, search)[0].rows
    sets = sorted({tuple(found.items[start : end - 1].tolist()) for start, end in pairwise(found.offsets)})
    words = np.array([word for one in sets for word in one], np.int64)
    owners = np.repeat(np.arange(len(sets)), np.fromiter(map(len, sets), np.int64))
    members = sparse.csr_array((np.ones(len(words), np.int8), (words, owners)), shape=(units.first_value, len(sets)))
    cells = added_up(with_expressions(selection).map(_count_sets, members, groups.codes))
    names = (" + ".join(units.items.take(list(one)).to_pylist()) for one in sets)
    return named(cells, pa.array(names, pa.string()), "set")


def _count_sets(stream: Stream, members: sparse.csr_array, codes: np.ndarray) -> pd.DataFrame:
    rows, shape = item_sets(stream.items, stream.units, members.shape[0]), (len(stream.units), members.shape[0])
    held = (sparse.csr_array((np.ones(len(rows.items), np.int8), rows.items, rows.offsets), shape) @ members).tocoo()
    is_whole = held.data == members.sum(axis=0)[held.col]
    documents = stream.sentence_documents[stream.sentences_at(stream.units.starts)]
    lengths = np.bincount(documents, rows.lengths, len(codes))
    return cells_of(documents[held.row[is_whole]], held.col[is_whole], lengths, codes)

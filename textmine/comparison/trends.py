"""What rises and falls over time."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textmine.comparison.cells import ONE_DOCUMENT, GroupCounts, tally_items
from textmine.comparison.statistics import corrected_p, steps_up, trend_tests, unevenness
from textmine.corpus.corpus import Corpus
from textmine.corpus.grouping import Groups, document_values
from textmine.corpus.selection import Selection
from textmine.errors import OptionError, option
from textmine.ingest.loading import as_corpus
from textmine.options.base import takes
from textmine.options.comparison import TrendOptions
from textmine.runtime.progress import log, summarize

_FEWEST_PERIODS, _MOST_PERIODS = 3, 2000
_TESTABLE_PERIODS = 5  # with fewer, the Mann-Kendall test cannot reach 0.05


@takes(TrendOptions)
def find_trends(source: Any, by: str, options: TrendOptions) -> pd.DataFrame:
    """The words and phrases whose relative frequency rises or falls, with a column for each period."""
    corpus = as_corpus(source, options)
    periods, times = _periods(corpus, by, options)
    selection = Selection(corpus, options)
    tally = tally_items(selection, periods)
    items, counts = _changing_items(tally, times, options)
    has_text = tally.sizes > 0
    series = counts / np.where(has_text, tally.sizes, np.nan)
    items["trend"], items["p_value"] = trend_tests(series[:, has_text], times[has_text]) if len(items) else (0.0, 1.0)
    # The median slope of an item that most periods lack is 0, however clearly it came or went.
    is_listed = (items["trend"] * items["z"] >= 0) | (options.max_p == 1)
    if has_text.sum() >= _TESTABLE_PERIODS:
        is_listed &= (items["p_value"] <= options.max_p) | steps_up(series[:, has_text] * items[["z"]].to_numpy())
    else:
        log.warning("%d periods are too few for a low p_value, so the counts alone choose the rows.", has_text.sum())
    table = items[["item", "trend", "p_value", "change", "count", "documents"]]
    table = pd.concat([table, pd.DataFrame(series, columns=periods.labels)], axis=1)
    order = items[is_listed].sort_values("z", key=abs, ascending=False, kind="stable").index[: options.top]
    return summarize(
        table.loc[order].reset_index(drop=True),
        hint=f"No change is beyond chance. Raise {option('max_p')}, or choose another period with {option('every')}.",
        by=periods.key,
        every=periods.every,
        periods=len(times),
        min_count=options.min_count,
        max_p=options.max_p,
        words_counted=int(tally.sizes.sum()),
        documents_without_value=tally.ungrouped or None,
        **selection.facts(),
    )


def _periods(corpus: Corpus, key: str, options: TrendOptions) -> tuple[Groups, np.ndarray]:
    """The periods that have documents, and the time of each. A key of plain numbers, such as chapters, serves too."""
    column = corpus.metadata[key]
    if not options.every and column.numbers is not None and column.dates(options.date_order) is None:
        periods = document_values(corpus, key, options, bins=np.unique(column.numbers).tolist(), least=_FEWEST_PERIODS)
        times = np.array(periods.labels, float)
    else:
        periods = document_values(corpus, key, options, every=options.every or "auto", least=_FEWEST_PERIODS)
        times = np.asarray(periods.steps, float)
    if len(times) > _MOST_PERIODS:
        raise OptionError(
            f"'{periods.key}' makes {len(times):,} periods, and the limit is {_MOST_PERIODS:,}. "
            f"Choose a longer one with {option('every')}, or fewer documents with {option('where')}."
        )
    return periods, times


def _changing_items(tally: GroupCounts, times: np.ndarray, options: TrendOptions) -> tuple[pd.DataFrame, np.ndarray]:
    """The items whose counts lean to early or late periods beyond chance (Cochran-Armitage), and those counts.

    Mann-Kendall sees only the order of the periods, so one item in twenty would pass it by chance.
    """
    cells, size = tally.cells, max(1, tally.sizes.sum())
    centred = times - times @ tally.sizes / size
    by_item = cells.assign(lean=cells["count"] * centred[cells["group"]]).groupby("item")
    items = by_item[["count", "documents", "squares", "lean"]].sum().join(by_item["most"].max()).reset_index()
    counts = sparse.csr_array((cells["count"], (by_item.ngroup(), cells["group"])), shape=(len(items), len(times)))
    items = items[(items["count"] >= options.min_count) & (np.count_nonzero(tally.sizes) >= _FEWEST_PERIODS)]
    count = items["count"].to_numpy()
    lean, variance = items["lean"].to_numpy(), centred**2 @ tally.sizes / size
    squared = lean**2 / (count * variance)
    dispersion = (unevenness(count, items["squares"].to_numpy(), size) - squared) / max(1, tally.documents.sum() - 2)
    z = np.sign(lean) * np.sqrt(squared / np.maximum(dispersion, 1)).round(9)
    items = items.assign(z=z, change=lean / (count * variance) * np.ptp(times))
    is_beyond_chance = corrected_p(squared, dispersion, len(items)) <= options.max_p
    items = items[is_beyond_chance & (items["most"] <= ONE_DOCUMENT * count)]
    return items.reset_index(drop=True), counts[items.index.to_numpy()].toarray()

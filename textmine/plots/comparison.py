"""Pictures of a comparison: the key items of each group, and the items that rise and fall."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from textmine.errors import InputError
from textmine.plots.canvas import FAINT, PALETTE, Picture, checked_count, extents, label_of, new_picture, write

_MOST_GROUPS = 24
_ACROSS, _LINE, _HEADING, _GUTTER, _BAR = 4, 17.0, 30.0, 26.0, 120.0
_CHART = np.array([170.0, 62.0])
_RISING, _FALLING = PALETTE[0], PALETTE[3]
_PER = 10_000


def plot_comparison(comparison: pd.DataFrame, *, top: int = 15, title: str | None = None) -> Picture:
    """A bar for each of a group's first `top` items, as long as its log-likelihood."""
    _require(comparison, "compare_groups", "group", "item", "log_likelihood")
    rows = comparison.groupby("group", sort=False).head(checked_count("top", top))
    groups = list(rows.groupby("group", sort=False))
    shown, names = groups[:_MOST_GROUPS], extents(list(map(label_of, rows["item"])), 10)[:, 0].max(initial=0)
    panel = np.array([names + _BAR + 44, _HEADING + _LINE * max((len(own) for _, own in shown), default=0)])
    subtitle = "What each group uses more than the others do. A bar shows the log-likelihood, on its group's own scale."
    subtitle += f" {len(shown)} of {len(groups)} groups." if len(shown) < len(groups) else ""
    picture, axes = _with_panels(panel, len(shown), title or "Key items of each group", subtitle)
    for number, ((group, own), (left, high)) in enumerate(zip(shown, _corners(panel, len(shown)), strict=True)):
        write(axes, (left + names + 6, high - 14), label_of(str(group)), 12, ha="left", weight="bold")
        heights = high - _HEADING - _LINE * (np.arange(len(own)) + 0.5)
        lengths = _BAR * own["log_likelihood"].to_numpy() / (own["log_likelihood"].max() or 1)
        axes.barh(heights, lengths, _LINE - 5, left + names + 6, color=PALETTE[number % len(PALETTE)], alpha=0.75)
        for item, value, height, length in zip(own["item"], own["log_likelihood"], heights, lengths, strict=True):
            write(axes, (left + names, height), label_of(item), 10, ha="right")
            write(axes, (left + names + length + 10, height), f"{value:,.0f}", 9, ha="left", color=FAINT)
    return picture


def plot_trends(trends: pd.DataFrame, *, top: int = 12, title: str | None = None) -> Picture:
    """The series of the first `top` items that rise, and of as many that fall."""
    _require(trends, "find_trends", "item", "change", "documents")
    periods = list(trends.columns[trends.columns.get_loc("documents") + 1 :])
    most = checked_count("top", top)
    rows = pd.concat([trends[trends["change"] > 0].head(most), trends[trends["change"] < 0].head(most)])
    panel = _CHART + np.array([0, _HEADING + 12])
    subtitle = f"Occurrences in {_PER:,} counted words, each on its own scale. Blue rises, red falls."
    picture, axes = _with_panels(panel, len(rows), title or "What rises and falls", subtitle)
    for (_, row), corner in zip(rows.iterrows(), _corners(panel, len(rows)), strict=True):
        _draw_series(axes, corner, row["item"], row[periods].to_numpy(float) * _PER, periods, row["change"] > 0)
    return picture


def _draw_series(
    axes: Axes, corner: tuple[float, float], item: str, series: np.ndarray, periods: Sequence[str], rises: bool
) -> None:
    left, right, floor = corner[0], corner[0] + _CHART[0], corner[1] - _HEADING - _CHART[1]
    known, colour = ~np.isnan(series), _RISING if rises else _FALLING
    across = np.linspace(left, right, len(series))[known]
    up = floor + _CHART[1] * series[known] / (peak := series[known].max())
    axes.fill_between(across, floor, up, color=colour, alpha=0.14, linewidth=0)
    axes.plot(across, up, color=colour, linewidth=1.4)
    axes.plot([left, right], [floor, floor], color=FAINT, linewidth=0.6)
    write(axes, (left, corner[1] - 16), label_of(item), 11, ha="left", weight="bold")
    write(axes, (right, floor + _CHART[1] + 7), f"peak {peak:,.{0 if peak >= 10 else 1}f}", 9, ha="right", color=FAINT)
    write(axes, (left, floor - 9), str(periods[0]), 9, ha="left", color=FAINT)
    write(axes, (right, floor - 9), str(periods[-1]), 9, ha="right", color=FAINT)


def _with_panels(panel: np.ndarray, count: int, title: str, subtitle: str) -> tuple[Picture, Axes]:
    width, height = (panel + _GUTTER) * [min(count, _ACROSS), -(-count // _ACROSS)] - _GUTTER
    subtitle = subtitle if count else "Nothing was found."
    return new_picture(max(width, extents([subtitle], 10)[0, 0], 300), max(height, 0), title, subtitle)


def _corners(panel: np.ndarray, count: int) -> Iterator[tuple[float, float]]:
    """The upper left of each panel, in reading order."""
    step = panel + _GUTTER
    height = step[1] * -(-count // _ACROSS) - _GUTTER
    return ((step[0] * (number % _ACROSS), height - step[1] * (number // _ACROSS)) for number in range(count))


def _require(table: pd.DataFrame, source: str, *columns: str) -> None:
    if not isinstance(table, pd.DataFrame) or not set(columns) <= set(table.columns):
        raise InputError(f"This picture needs the table that {source} returns, with {', '.join(columns)}.")


def comparison_pictures(comparison: pd.DataFrame) -> dict[str, str]:
    return {"Key items of each group": plot_comparison(comparison).render("svg").decode()} if len(comparison) else {}


def trend_pictures(trends: pd.DataFrame) -> dict[str, str]:
    return {"What rises and falls": plot_trends(trends).render("svg").decode()} if len(trends) else {}


def save_comparison(comparison: pd.DataFrame, output: Path) -> None:
    plot_comparison(comparison).save(output)


def save_trends(trends: pd.DataFrame, output: Path) -> None:
    plot_trends(trends).save(output)

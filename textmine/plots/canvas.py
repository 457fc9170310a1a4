"""What all pictures share: a figure that saves and shows itself, colours, and labels that keep apart."""

import io
import string
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.textpath import text_to_path

from textmine.errors import OptionError, the_option
from textmine.network.graphml import printable
from textmine.runtime.files import atomic_file
from textmine.runtime.progress import log

INK, FAINT = "#1d232b", "#6b7480"
HEADER, MARGIN = 54.0, 18.0  # in points, like every length in a picture
PALETTE = (
    *("#3b78c3", "#ee8a1d", "#36a04a", "#d83a3a", "#8d5fc4", "#17b0bd", "#d9bd00", "#e667b5", "#94603c", "#8fc92e"),
    *("#1f3a93", "#ff9d8a", "#0a6b5a", "#93164f", "#b9a4ff", "#7fd1ff", "#77770f", "#c41fe0", "#57e0a8", "#44505c"),
)
_OTHER_CLUSTERS = "#9aa1aa"
_LONGEST_LABEL = 32
_USUAL_FONT = "DejaVu Sans"  # matplotlib brings it
_MOST_LABELS = 400
# No dates and no random ids, so that the same picture gives the same bytes. Words stay text that can be searched.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_SETTINGS: Any = {"svg.fonttype": "none", "svg.hashsalt": "textmine", "pdf.fonttype": 42, "savefig.bbox": None}
_STEP = 3.0


class Picture(Figure):
    """A matplotlib figure that shows in a notebook without pyplot. `save` writes PNG, SVG or PDF."""

    def render(self, kind: str) -> bytes:
        output = io.BytesIO()
        with rc_context(_SETTINGS), _missing_letters() as missing:
            self.savefig(output, format=kind, dpi=130, facecolor="white", metadata=_METADATA[kind])
        if missing and kind != "svg":
            log.warning(
                "No installed font has some of the picture's letters. Save it as SVG, or install a Noto font for them."
            )
        return output.getvalue()

    def save(self, path: str | Path) -> None:
        kind = Path(path).suffix.lower()[1:]
        if kind not in _METADATA:
            raise OptionError(f"Cannot tell a picture's format from the name {path}. End it in .png, .svg or .pdf.")
        with atomic_file(Path(path)) as draft:
            draft.write_bytes(self.render(kind))

    def _repr_png_(self) -> bytes:
        return self.render("png")


@contextmanager
def _missing_letters() -> Iterator[list[warnings.WarningMessage]]:
    """matplotlib warns once for each letter that no font has."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.filterwarnings("always", "Glyph")
        yield caught


def _families(texts: Iterable[str]) -> list[str]:
    """The usual font, and then installed ones that have the letters that it lacks."""
    families = [_USUAL_FONT]
    for letter in sorted(set("".join(texts)) - set(string.printable)):
        if not any(_has_letter(_font_files()[family], letter) for family in families):
            families += filter(None, [_family_with(letter)])
    return [*families, "sans-serif"]


@cache
def _font_files() -> dict[str, str]:
    """A file for each installed family, upright sans-serif ones first."""
    fonts = [font for font in font_manager.fontManager.ttflist if not font.name.startswith("Last Resort")]
    fonts.sort(key=lambda font: (font.style != "normal", font.weight != 400, "Sans" not in font.name, font.name))
    files: dict[str, str] = {}
    for font in fonts:
        files.setdefault(font.name, font.fname)
    return files


@cache
def _family_with(letter: str) -> str | None:
    return next((family for family, file in _font_files().items() if _has_letter(file, letter)), None)


def _has_letter(file: str, letter: str) -> bool:
    with suppress(OSError, RuntimeError):  # matplotlib's list may name a font that is gone, or that it cannot draw
        return bool(font_manager.get_font(file).get_char_index(ord(letter)))
    return False


def checked_count(name: str, count: int) -> int:
    """How many things a picture may be asked to show."""
    if not isinstance(count, Integral) or not 1 <= count <= _MOST_LABELS:
        raise OptionError(f"{the_option(name)} cannot be {count!r}: it should be from 1 to {_MOST_LABELS}.")
    return count


def new_picture(width: float, height: float, title: str, subtitle: str) -> tuple[Picture, Axes]:
    """A picture with room of this size under its title. The axes measure it in points from the lower left."""
    picture = Picture(figsize=((width + 2 * MARGIN) / 72, (height + MARGIN + HEADER) / 72), facecolor="white")
    axes = picture.add_axes((0, 0, 1, 1), xlim=(-MARGIN, width + MARGIN), ylim=(-MARGIN, height + HEADER))
    axes.set_axis_off()
    write(axes, (0, height + HEADER - 18), title, 15, ha="left", weight="bold")
    write(axes, (0, height + HEADER - 37), subtitle, 10, ha="left", color=FAINT)
    return picture, axes


def write(axes: Axes, place: Any, text: str, size: float, **style: Any) -> None:
    """Draw text as it is: a dollar sign or a backslash starts no formula."""
    usual: dict[str, Any] = {"ha": "center", "va": "center_baseline", "color": INK, "zorder": 5}
    axes.text(
        place[0], place[1], text, size=size, family=_families([text]), parse_math=False, usetex=False, **usual | style
    )


def label_of(word: str) -> str:
    word = printable(word)
    return word if len(word) <= _LONGEST_LABEL else word[: _LONGEST_LABEL - 1] + "…"


def extents(texts: Sequence[str], sizes: np.ndarray | float) -> np.ndarray:
    """The width and height that each text takes."""
    font = font_manager.FontProperties(family=_families(texts), size=10)
    with _missing_letters():
        widths = [text_to_path.get_text_width_height_descent(text, font, False)[0] / 10 for text in texts]
    return np.column_stack([widths, np.full(len(texts), 1.2)]) * np.reshape(sizes, (-1, 1))


def colours_of(clusters: np.ndarray, strength: float = 1.0) -> np.ndarray:
    """A colour for each cluster number, mixed with white. Clusters beyond the palette are grey."""
    colours = to_rgba_array([*PALETTE, _OTHER_CLUSTERS])[np.minimum(clusters, len(PALETTE))]
    return 1 - strength * (1 - colours)


def place_boxes(
    wishes: np.ndarray, boxes: np.ndarray, room: np.ndarray, reach: float, taken: np.ndarray | None = None
) -> np.ndarray:
    """Centre each box, in order, at the free place nearest to its wish. One with no such place in reach gets NaN.

    `taken` has a row for each box that is there already: the centre, then the width and height.
    """
    steps = np.arange(-(reach // _STEP), reach // _STEP + 1) * _STEP
    moves = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    moves = moves[np.argsort(np.hypot(*moves.T), kind="stable")]
    rings = np.split(moves, [100, 500, 2000, *range(6000, len(moves), 6000)])
    filled = np.zeros((0, 4)) if taken is None else taken
    places = np.full_like(wishes, np.nan)
    for number, (wish, box) in enumerate(zip(wishes, boxes, strict=True)):
        apart = (filled[:, 2:] + box) / 2
        for ring in rings:
            tried = np.clip(wish + ring, box / 2, room - box / 2)
            across, along = (np.abs(tried[:, [axis]] - filled[:, axis]) < apart[:, axis] for axis in (0, 1))
            if len(free := np.flatnonzero(~(across & along).any(axis=1))):
                places[number] = tried[free[0]]
                filled = np.vstack([filled, [*places[number], *box]])
                break
    return places

"""Finding a table's header among title rows, and comparing the names of columns."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from textmine.errors import option
from textmine.formats.source import Source

Row = tuple[int, list[str]]  # the line or row number that an editor shows, and the cells
_HEAD = 50  # rows from which the layout is told


def column_key(name: object) -> str:
    """A header without regard to case, spacing and punctuation.

    >>> column_key(" Preferred_Term ")
    'preferred term'
    """
    return " ".join(re.findall(r"[^\W_]+", str(name).casefold()))


def split_header(source: Source, rows: Iterable[Row], expected: Collection[str]) -> tuple[list[str], Iterator[Row]]:
    """The column names, and the rows below them, each with a cell for every column."""
    rows = iter(rows)
    head = list(islice(rows, _HEAD))
    if not head:
        return [], rows
    position = header_position(head, expected)
    names = column_names(head[position][1])
    return names, _fitted(source, chain(head[position + 1 :], rows), len(names))


def header_position(rows: list[Row], expected: Collection[str]) -> int:
    """Title rows fill few cells. The header is the first row that fills most, or has an `expected` column key."""
    head = [cells for _, cells in rows[:_HEAD]]
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in head]
    usual = max(Counter(filled).items(), key=lambda entry: entry[::-1])[0]
    known = [
        position
        for position, cells in enumerate(head[:10])
        if any(len(cell) < 100 and column_key(cell) in expected for cell in cells)
    ]
    wide = [position for position, count in enumerate(filled) if 2 * count > usual]
    # Below a row that is as full, "review" or "label" may be just a value.
    known = [position for position in known if position <= wide[0] or not _is_data(head, position, filled)]
    return next((position for position in known if position in wide), (known or wide)[0])


def _is_data(head: list[list[str]], position: int, filled: list[int]) -> bool:
    """Whether a row has one as full above it, and holds what no header does: a number, prose or a repeated value."""
    cells = head[position]
    if filled[position] == 1:  # in a bare list, what stands above is an entry if it is not capitalized like a title
        return max(filled) == 1 and any("".join(row).islower() for row in head[:position])
    elsewhere = {entry for row in head if row != cells for entry in enumerate(row)}
    return max(filled[:position]) >= filled[position] and any(
        cell.strip().isdigit() or is_sentence(cell) or (place, cell) in elsewhere
        for place, cell in enumerate(cells)
        if cell.strip()
    )


def is_sentence(cell: str) -> bool:
    return len(cell.split(maxsplit=6)) > 5 or (" " in cell and cell.endswith((".", "!")))


def column_names(header: list[str]) -> list[str]:
    """A distinct name for every column, also for those that have none."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        names[f"{name} {number}" if name in names else name] = None
    return list(names)


def _fitted(source: Source, rows: Iterable[Row], width: int) -> Iterator[Row]:
    for line, cells in rows:
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                raise source.error(
                    f"the row has {len(cells)} cells but the header has {width}. "
                    "Put quotation marks around cells that hold the delimiter. "
                    f"If each row is a basket of items, set {option('format')} to baskets.",
                    line,
                )
            cells = cells[:width] + [""] * (width - len(cells))
        yield line, cells

"""English words that name places in one series. They have the same contexts, and never mean the same."""

import re

import numpy as np

from textmine.languages.english import ENGLISH

CONVERSES = len(ENGLISH.series)  # the series from this number on are such pairs
_PLACES = {
    name: (series, place)
    for series, listed in enumerate(ENGLISH.series + ENGLISH.converses)
    for place, names in enumerate(listed.split(), 1)
    for name in names.split("/")
}


def places_in_series(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The series of each text, or -1, and its place there.

    >>> [column.tolist() for column in places_in_series(["fourth", "4th", "21st", "price"])]
    [[0, 0, 0, -1], [4, 4, 21, 0]]
    """

    def place_of(text: str) -> tuple[int, int]:
        numbered = re.fullmatch(r"([0-9]{1,4})(st|nd|rd|th)", text)
        return (0, int(numbered[1])) if numbered else _PLACES.get(text.lower(), (-1, 0))

    series, places = np.array([*map(place_of, texts)], np.int64).reshape(-1, 2).T
    return series, places

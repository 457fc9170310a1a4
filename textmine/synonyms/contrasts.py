"""Names that have the same contexts and never mean the same: places in one series, and listed opposites."""

import re

import numpy as np
from scipy import sparse

from textmine.languages.language import Language
from textmine.synonyms.features import cells_of

NEITHER, SIBLINGS, OPPOSITES, ONE_PLACE = range(4)


class Contrasts:
    """What a language's lists say of some candidates."""

    def __init__(self, texts: list[str], language: Language, opposites: sparse.csr_array) -> None:
        self._opposites, self._n_series = opposites, len(language.series)
        known: dict[str, list[tuple[int, int]]] = {}
        for series, listed in enumerate(language.series + language.converses):
            for place, names in enumerate(listed.split(), 1):
                for name in names.split("/"):
                    known.setdefault(name, []).append((series, place))
        by_ends: dict[str, list[str]] = {}
        for name in known:
            by_ends.setdefault(name[0] + name[-1], []).append(name)
        ordinal = re.compile(rf"(\d{{1,4}})(?:{'|'.join(language.ordinal_endings) or '$^'})")

        def places(text: str) -> list[tuple[int, int]]:
            if numbered := ordinal.fullmatch(text):
                return [(0, int(numbered[1]))]
            if text in known or not re.fullmatch("[a-z][^aeiou]{2,4}", text):
                return known.get(text, [])
            contracted = re.compile(".*".join(map(re.escape, text)))  # lft for left
            return [
                one for name in by_ends.get(text[0] + text[-1], ()) if contracted.match(name) for one in known[name]
            ]

        self._places = [dict(places(text.lower())) for text in texts]
        self._has_place = np.array([*map(bool, self._places)], bool)

    def between(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """NEITHER, SIBLINGS, OPPOSITES, or ONE_PLACE for two names of it, such as fourth and 4th."""
        found = np.where(cells_of(self._opposites, x, y) > 0, OPPOSITES, NEITHER)
        for row in np.flatnonzero(self._has_place[x] & self._has_place[y]).tolist():
            one, other = self._places[x[row]], self._places[y[row]]
            for series in sorted(one.keys() & other.keys())[-1:]:
                if one[series] != other[series]:
                    found[row] = SIBLINGS if series < self._n_series else OPPOSITES
                elif series == 0:
                    found[row] = ONE_PLACE
        return found

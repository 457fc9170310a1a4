"""The judged pairs, as plain tables. They are what an index keeps, and all that a list is made from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.options.synonyms import RELATIONS

SYNONYM_SCORE = 0.3  # from this chance up, a pair is labelled as one of the same meaning
RELATION = {name: number for number, name in enumerate(RELATIONS)}
REASONS = (
    *("used alike", "close in meaning", "same in plain words", "same when spelled out", "one part swapped"),
    *("a word more or less", "stated in the text", "glossed in the text", "short for", "short for, by definition"),
    *("another spelling", "another ending", "hyphen or space", "same words", "given as an example"),
    *("different numbers", "fields of one form", "in one series", "known opposites"),
)
_CONVERSES = {"broader": "narrower", "narrower": "broader", "instance": "broader"}
_SIDES = {"x": "y", "y": "x", "x_example": "y_example", "y_example": "x_example"}


@dataclass(frozen=True)
class JudgedPairs:
    """A pair stands once, as two rows of `names`. Its relation says what y is to x."""

    names: pd.DataFrame  # text, pos, count, word, is_name, general (on the Zipf scale), spelling and group (numbers)
    pairs: pd.DataFrame  # x, y, score, relation, confidence, reason, swap, is_form
    features: np.ndarray  # by pair: those that the model uses most
    vectors: np.ndarray | None  # by name
    asked: Mapping[str, np.ndarray]  # the rows of each query's readings, commonest first
    min_count: int

    def turned(self, rows: np.ndarray, which: np.ndarray) -> pd.DataFrame:
        """These pairs, some with their sides exchanged. A narrower term that is a name is an instance."""
        pairs, is_name = self.pairs.take(rows), self.names["is_name"].to_numpy()
        sides = {one: np.where(which, pairs[other], pairs[one]) for one, other in _SIDES.items() if one in pairs}
        converse = np.array([RELATION[_CONVERSES.get(name, name)] for name in RELATIONS])
        relation = pairs["relation"].cat.codes.to_numpy()
        relation = np.where(which, converse[relation], relation)
        relation[(relation == RELATION["narrower"]) & is_name[sides["y"]] & ~is_name[sides["x"]]] = RELATION["instance"]
        return pairs.assign(**sides, relation=pd.Categorical.from_codes(relation, RELATIONS))

    def turned_to(self, names: np.ndarray) -> pd.DataFrame:
        """The pairs that hold one of these names, with it as x. The index is the row of `pairs`."""
        as_x, as_y = (np.flatnonzero(np.isin(self.pairs[side], names)) for side in "xy")
        return self.turned(np.append(as_x, as_y), np.arange(len(as_x) + len(as_y)) >= len(as_x))

    def to_arrays(self) -> dict[str, Any]:
        tables = {name: pa.Table.from_pandas(getattr(self, name), preserve_index=False) for name in ("names", "pairs")}
        asked = pa.table({"typed": [*self.asked], "rows": pa.array([*self.asked.values()], pa.list_(pa.int64()))})
        vectors = {} if self.vectors is None else {"vectors": self.vectors}
        return tables | vectors | {"features": self.features, "asked": asked, "min_count": np.array(self.min_count)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "JudgedPairs":
        asked = {row["typed"]: np.array(row["rows"], np.int64) for row in arrays["asked"].to_pylist()}
        names, pairs = (arrays[name].to_pandas() for name in ("names", "pairs"))
        return cls(names, pairs, arrays["features"], arrays.get("vectors"), asked, int(arrays["min_count"]))

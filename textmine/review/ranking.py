"""A list that is kept with its evidence, so that it can be put in order again after each decision."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from textmine.review.decisions import decision_keys, decisions_for
from textmine.review.learning import ACCEPTED, REJECTED, Evidence, learned_worth


@dataclass(frozen=True)
class Ranking:
    rows: pd.DataFrame  # with a command's columns, in the order that it has without decisions
    evidence: Evidence
    language: str | None = None
    cut: np.ndarray | None = None  # the rows that the command leaves out while there are no decisions

    @property
    def shown(self) -> np.ndarray:
        return np.ones(len(self.rows), bool) if self.cut is None else ~self.cut

    def verdicts(self, decisions: pd.DataFrame) -> np.ndarray:
        """ACCEPTED, REJECTED or 0 for each row."""
        verdicts = _as_numbers(decisions_for(self.rows, decisions, self.language, self._keys))
        if self._variants is not None:
            # A decision on a variant holds for its term, since another spelling may be the commonest in the next run.
            variants, keys = self._variants
            found = _as_numbers(decisions_for(variants, decisions, self.language, keys))
            places = np.flatnonzero((found != 0) & (verdicts[variants.index] == 0))[::-1]
            verdicts[variants.index[places]] = found[places]
        return verdicts

    def worth(self, verdicts: np.ndarray) -> np.ndarray:
        return learned_worth(self.evidence, verdicts)

    def order(self, decisions: pd.DataFrame) -> np.ndarray:
        """The positions of all rows, best first."""
        return best_first(self.worth(self.verdicts(decisions)))

    @cached_property
    def _keys(self) -> pd.DataFrame:
        return decision_keys(self.rows, self.language)

    @cached_property
    def _variants(self) -> tuple[pd.DataFrame, pd.DataFrame] | None:
        if "variants" not in self.rows:
            return None
        rows = self.rows.reset_index(drop=True)
        texts = rows["variants"].list.flatten()
        variants = rows.loc[texts.index, ["pos"]].assign(term=texts.array)
        return variants, decision_keys(variants, self.language)


def best_first(worth: np.ndarray) -> np.ndarray:
    """Equal rows keep their order, and those without a worth come last."""
    return np.argsort(-worth, kind="stable")


def _as_numbers(decisions: pd.Series) -> np.ndarray:
    return np.select([decisions == "accept", decisions == "reject"], [ACCEPTED, REJECTED]).astype(np.int8)

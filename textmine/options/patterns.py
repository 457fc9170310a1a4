"""Options of the pattern miners."""

from typing import Literal, Self

from pydantic import Field, model_validator

from textmine.errors import option
from textmine.options.base import WordList
from textmine.options.corpus import SelectionOptions

USUAL_ROWS = 3000  # what an automatic threshold aims at


class ThresholdOptions(SelectionOptions):
    """What makes a pattern frequent, and how many patterns are too many."""

    min_count: int | None = Field(
        None, ge=1, description="Units that must hold a pattern. Default: a count that gives some thousands of rows."
    )
    min_support: float | None = Field(None, gt=0, le=1, description="The same as a share of all units.")
    max_length: int | None = Field(None, ge=1, description="Leave out patterns with more items.")
    max_patterns: int = Field(10_000_000, ge=1, description="Refuse a search that finds more patterns than this.")


class PatternOptions(ThresholdOptions):
    top: int | None = Field(None, ge=1, description="Only this many rows: those with the highest counts.")
    containing: WordList = Field((), description="Only patterns that hold all of these words.")
    excluding: WordList = Field((), description="Leave these words out, as if they were stop words.")
    with_concept: bool = Field(
        False, description="Only patterns that hold a concept of the lexicon or a joined phrase."
    )


class SetOptions(PatternOptions):
    algorithm: Literal["eclat", "apriori"] | None = Field(
        None, description="Depth first or level by level; same answers. Default: eclat, but apriori on a cluster."
    )


class ItemsetOptions(SetOptions):
    kind: Literal["closed", "all", "maximal"] = Field(
        "closed", description="closed: no superset has the same count. maximal: no superset is frequent."
    )


class RuleOptions(SetOptions):
    max_length: int = Field(4, ge=2, description="Items in a rule, both sides together.")
    min_confidence: float = Field(0.5, ge=0, le=1, description="Lowest confidence.")
    min_lift: float | None = Field(None, ge=0, description="Lowest lift.")
    max_consequent: int = Field(1, ge=1, description="Items in a consequent.")
    antecedent: WordList = Field((), description="Only rules with all of these words on the left.")
    consequent: WordList = Field((), description="Only rules with all of these words on the right.")
    drop_redundant: bool = Field(False, description="Drop a rule if one with a smaller antecedent is as confident.")
    fisher: bool = Field(False, description="Add the one-sided p-value of Fisher's exact test.")

    @model_validator(mode="after")
    def _consequent_fits(self) -> Self:
        if len(self.consequent) > self.max_consequent:
            raise ValueError(
                f"The consequent names {len(self.consequent)} words: raise {option('max_consequent')} to match"
            )
        return self

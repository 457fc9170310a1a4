"""Options of the pattern miners."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from textmine.errors import option
from textmine.options.base import Options, WordList
from textmine.options.corpus import SelectionOptions
from textmine.options.reading import FileOptions

USUAL_ROWS = 3000  # what an automatic threshold aims at
FLOOD = 7 * USUAL_ROWS  # and more than it ever gives
USUAL_LENGTH = 4
MEASURE_HELP = "The column to order by. Default: p_value if informative, and count otherwise."

RuleMeasure = Literal[
    "count", "support", "confidence", "lift", "conviction", "pmi", "leverage", "jaccard", "certainty", "kulczynski",
    "zhangs_metric", "least_contradiction", "fisher_p", "coverage", "p_value", "documents",
]  # fmt: skip


class ThresholdOptions(SelectionOptions):
    """What makes a pattern frequent, and how many patterns are too many."""

    min_count: int | None = Field(
        None, ge=1, description="Units that must hold a pattern. Default: a count that gives some thousands of rows."
    )
    min_support: float | None = Field(None, gt=0, le=1, description="The same as a share of all units.")
    max_length: int | None = Field(None, ge=1, description="Leave out patterns with more items.")
    max_patterns: int = Field(10_000_000, ge=1, description="Refuse a search that finds more patterns than this.")


class PatternOptions(ThresholdOptions):
    keep: Literal["informative", "all"] | None = Field(
        None,
        description="informative: findings that stand out from chance, each once. all: every frequent pattern. "
        "Default: informative for text, unless a count, support, top or kind is given.",
    )
    measure: str | None = Field(None, description=MEASURE_HELP)
    top: int | None = Field(None, ge=1, description="Only this many rows: the first in the table's order.")
    min_length: int = Field(1, ge=1, description="Leave out patterns with fewer items.")
    containing: WordList = Field((), description="Only patterns that hold all of these words.")
    excluding: WordList = Field((), description="Leave these words out, as if they were stop words.")
    with_concept: bool = Field(
        False, description="Only patterns that hold a concept of the lexicon or a joined phrase."
    )

    @property
    def asks_for_all(self) -> bool:
        """Whether an option is set that only makes sense of the complete list, or has always meant it."""
        return bool({"min_count", "min_support", "top", "kind"} & self.model_fields_set) or self.max_length == 1

    @property
    def top_by_count(self) -> int | None:
        """`top`, if it settles the threshold. The best by another measure are chosen among the frequent patterns."""
        return self.top if self.measure in (None, "count", "support") else None

    @field_validator("measure", mode="before")
    @classmethod
    def _as_column_name(cls, measure: Any) -> Any:
        return measure.lower().replace("-", "_") if isinstance(measure, str) else measure

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.max_length is not None and self.min_length > self.max_length:
            raise ValueError(
                f"{option('min_length')} is above {option('max_length')}: lower the one or raise the other"
            )
        if self.keep == "informative" and "kind" in self.model_fields_set:
            raise ValueError(
                f"{option('kind')} chooses among all frequent patterns: drop it, or set {option('keep')} to all"
            )
        if self.keep == "informative" and self.max_length == 1:
            raise ValueError(f"An informative pattern has two items or more: raise {option('max_length')}")
        return self


class BasketOptions(SelectionOptions):
    """So that a DataFrame of orders can be mined without `load_corpus`."""

    basket_column: str | None = FileOptions.model_fields["basket_column"]  # type: ignore[assignment]
    item_column: str | None = FileOptions.model_fields["item_column"]  # type: ignore[assignment]


class SetOptions(BasketOptions, PatternOptions):
    algorithm: Literal["eclat", "apriori"] | None = Field(
        None, description="Depth first or level by level; same answers. Default: eclat, but apriori on a cluster."
    )


class ItemsetOptions(SetOptions):
    measure: Literal["count", "support", "lift", "all_confidence", "p_value", "documents"] | None = Field(
        None, description=MEASURE_HELP
    )
    kind: Literal["closed", "all", "maximal"] = Field(
        "closed", description="closed: no superset has the same count. maximal: no superset is frequent."
    )


def _as_bins(value: Any) -> Any:
    """Without a comma it is a number of bins, and with one the values at which they start."""
    return [part for part in value.split(",") if part.strip()] if isinstance(value, str) and "," in value else value


class GroupingOptions(Options):
    """How the values of a metadata key become groups. `document_values` takes both."""

    every: Literal["day", "week", "month", "quarter", "year"] | None = Field(
        None, description="Group the key's dates by this period."
    )
    bins: Annotated[Annotated[int, Field(ge=2)] | tuple[float, ...] | None, BeforeValidator(_as_bins)] = Field(
        None,
        title="N|STARTS",
        description="Group the key's numbers into N bins of about equal size, or start new bins at values such as 3,4. "
        "Default: 4 bins if there are more than 12 different numbers.",
    )

    @property
    def grouping(self) -> dict[str, Any]:
        """As keywords for `document_values`."""
        return {"every": self.every, "bins": self.bins or (None if self.every else "auto")}

    @model_validator(mode="after")
    def _dates_or_numbers(self) -> Self:
        if self.every and self.bins:
            raise ValueError(f"Dates go by {option('every')} and numbers by {option('bins')}: drop one of them")
        return self


class RuleOptions(GroupingOptions, SetOptions):
    max_length: int = Field(4, ge=2, description="Items in a rule, both sides together.")
    measure: RuleMeasure | None = Field(None, description=MEASURE_HELP)
    target: str | None = Field(
        None,
        title="KEY",
        description="Only rules that predict a value of this metadata. The unit is then the document.",
    )
    min_confidence: float | None = Field(
        None, ge=0, le=1, description="Lowest confidence. Default: 0.5, but none for informative rules."
    )
    min_lift: float | None = Field(None, ge=0, description="Lowest lift.")
    max_consequent: int = Field(1, ge=1, description="Items in a consequent.")
    antecedent: WordList = Field((), description="Only rules with all of these words on the left.")
    consequent: WordList = Field((), description="Only rules with all of these words on the right.")
    drop_redundant: bool = Field(False, description="Drop a rule if one with a smaller antecedent is as confident.")
    fisher: bool = Field(False, description="Add the one-sided p-value of Fisher's exact test.")

    @model_validator(mode="before")
    @classmethod
    def _documents_witness_a_target(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"unit": "document"} | values if values.get("target") else values

    @model_validator(mode="after")
    def _consequent_fits(self) -> Self:
        if (self.every or self.bins) and not self.target:
            raise ValueError(
                f"{option('every' if self.every else 'bins')} groups the values of a key: give {option('target')}"
            )
        if self.target and self.max_consequent > 1:
            raise ValueError(f"The consequent is one value of the target: drop {option('max_consequent')}")
        if len(self.consequent) > self.max_consequent:
            raise ValueError(
                f"The consequent names {len(self.consequent)} words: raise {option('max_consequent')} to match"
            )
        return self

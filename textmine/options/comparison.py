"""Options of comparisons between groups and over time."""

from typing import Literal

from pydantic import Field, field_validator

from textmine.options.base import WordList, chosen_among
from textmine.options.corpus import WordOptions
from textmine.options.patterns import GroupingOptions

KINDS = ("word", "phrase", "set")


class ContrastOptions(WordOptions):
    min_count: int = Field(3, ge=1, description="Times that an item must occur.")
    max_p: float = Field(
        0.05, gt=0, le=1, description="Highest p-value. With 1, chance is no reason to leave a row out."
    )


class CompareOptions(GroupingOptions, ContrastOptions):
    by: str = Field(title="KEY", description="The metadata key whose values are the groups.")
    kinds: WordList = Field(KINDS, min_length=1, description="The kinds of item to list.")
    top: int | None = Field(None, ge=1, description="Rows for each group. Default: all.")

    @field_validator("kinds")
    @classmethod
    def _known_kinds(cls, kinds: tuple[str, ...]) -> tuple[str, ...]:
        return chosen_among(kinds, KINDS)


class TrendOptions(ContrastOptions):
    by: str = Field(title="KEY", description="The metadata key that holds each document's date, or a number.")
    every: Literal["day", "week", "month", "quarter", "year"] | None = Field(
        None, description="The period. Default: the shortest of which there are at most 60."
    )
    top: int | None = Field(None, ge=1, description="Only this many rows.")

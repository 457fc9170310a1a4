"""Options of the sequence miner."""

from typing import Literal, Self

from pydantic import Field, model_validator

from textmine.options.patterns import MEASURE_HELP, USUAL_LENGTH, PatternOptions


class SequenceOptions(PatternOptions):
    step: Literal["word", "sentence"] = Field(
        "word", description="word: words in order within a unit. sentence: word sets in order within a document."
    )
    max_gap: int | None = Field(
        None, ge=0, description="Positions that may be skipped between neighbours; 0 is adjacent. Default: any number."
    )
    kind: Literal["all", "closed", "maximal"] = Field(
        "all", description="closed: no longer pattern that holds it has the same count. maximal: none is frequent."
    )
    measure: Literal["count", "support", "confidence", "lift", "p_value", "documents"] | None = Field(
        None, description=MEASURE_HELP
    )
    max_length: int | None = Field(
        None, ge=1, description="Leave out patterns with more words. Default: 4, but no limit if closed or maximal."
    )
    min_confidence: float | None = Field(
        None, ge=0, le=1, description="Only rules: patterns whose last element follows the rest with this confidence."
    )
    min_lift: float | None = Field(None, ge=0, description="Only rules with this lift.")

    @property
    def longest(self) -> int | None:
        """The length limit in force."""
        if self.max_length is None and self.kind == "all":
            return max(USUAL_LENGTH, self.min_length)
        return self.max_length

    @model_validator(mode="after")
    def _unit_has_sentences(self) -> Self:
        if self.step == "sentence" and self.unit == "window":
            raise ValueError("Steps of a sentence need whole sentences: make the unit a document or a paragraph")
        return self

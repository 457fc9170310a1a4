"""Options of collocations."""

from math import comb
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from textmine.options.base import WordList
from textmine.options.corpus import SelectionOptions, as_file_or_words

MAX_SHAPES = 130  # ways to spread the skips over an n-gram; each is a pass over the text

Measure = Literal["log_likelihood", "pmi", "npmi", "t", "chi_square", "log_dice", "local_mi", "count"]


class CollocationOptions(SelectionOptions):
    length: int = Field(2, ge=2, le=5, description="Words in a phrase.")
    skip: int = Field(0, ge=0, description="Words that a phrase may skip, in all.")
    min_count: int | None = Field(
        None, ge=1, description="Occurrences that a phrase needs. Default: a count that gives some thousands of rows."
    )
    measure: Measure | None = Field(
        None, description="The column to rank by. Default: log_likelihood for two words, local_mi for more."
    )
    pos_pattern: str | None = Field(
        None,
        description="Tags that a phrase must have, such as 'VERB ADP' or 'ADJ* NOUN+', or none. "
        "Default: an adjective or noun at each end; in a bigram the second is a noun.",
    )
    for_: WordList = Field((), description="Only the collocates of these words.")
    with_concept: bool = Field(False, description="Only phrases that hold a concept of the lexicon or a joined phrase.")
    above_chance: bool = Field(False, description="Only phrases that occur more often than expected.")
    top: int | None = Field(None, ge=1, description="Only this many rows: the best by the measure.")
    max_patterns: int = Field(10_000_000, ge=1, description="Refuse to list more phrases than this.")
    stopwords: Annotated[Literal["auto", "none"] | Path | tuple[str, ...] | None, BeforeValidator(as_file_or_words)] = (
        Field(  # type: ignore[assignment]
            None,
            description="What may not begin or end a phrase: auto for function words, none, or the words in a file. "
            "Default: auto, but none if pos_pattern is given.",
        )
    )

    @field_validator("measure", mode="before")
    @classmethod
    def _as_column_name(cls, measure: Any) -> Any:
        return measure.lower().replace("-", "_") if isinstance(measure, str) else measure

    @model_validator(mode="after")
    def _skips_are_few_enough(self) -> Self:
        most = max(skip for skip in range(MAX_SHAPES) if comb(self.length - 1 + skip, skip) <= MAX_SHAPES)
        if self.skip > most:
            raise ValueError(f"Phrases of {self.length} words can skip at most {most}: lower skip")
        return self

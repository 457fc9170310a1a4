"""Options of synonym discovery."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from textmine.options.base import WordList, chosen_among
from textmine.options.encoder import RankerOptions
from textmine.options.patterns import ThresholdOptions
from textmine.options.terms import ReferenceOptions

# What the second word of a pair is to the first.
RELATIONS = ("synonym", "variant", "abbreviation", "broader", "narrower", "instance", "related", "sibling", "opposite")
CONTRASTS = ("sibling", "opposite")


class SynonymOptions(ReferenceOptions, RankerOptions, ThresholdOptions):
    method: Literal["ranked", "termsets", "pmi-ir"] = Field(
        "ranked", description="ranked weighs all evidence; termsets uses SM1-SM3 alone; pmi-ir picks among given words."
    )
    focus: Literal["domain", "general"] = Field(
        "domain",
        description="With method ranked: domain puts this corpus's own pairs first; general orders by score.",
    )
    for_: WordList = Field((), description="List the candidates for these words or phrases only.")
    among: WordList = Field((), description="With for: the choices to compare.")
    min_count: int | None = Field(
        None, ge=1, description="Units that must hold a word or termset. Default: set by the size of the corpus."
    )
    max_length: int = Field(3, ge=2, description="Items in the termsets behind SM1-SM3.")
    min_sm1: int | None = Field(
        None, ge=0, description="Contexts that a pair must share. Default: 3 with method termsets, otherwise none."
    )
    min_score: float | None = Field(
        None,
        ge=0,
        le=1,
        description="Lowest score. Default: 0.3 with method ranked, unless words or relations are asked for.",
    )
    per_word: int = Field(10, ge=1, le=100, description="With method ranked: the candidates kept for each word.")
    relations: WordList = Field(
        (),
        description="With method ranked: relations to show, such as opposite, or all. Default: no sibling or opposite.",
    )
    decisions: Path | None = Field(
        None, description="A reviewer's decisions: rejected pairs are left out, and the rest are ranked again."
    )

    @field_validator("relations")
    @classmethod
    def _known_relations(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return chosen_among(names, (*RELATIONS, "all"))

    @model_validator(mode="after")
    def _fits_method(self) -> Self:
        if self.method == "pmi-ir" and not (self.for_ and self.among):
            raise ValueError(
                "Method pmi-ir compares choices for a word: give the word as for, and the choices as among"
            )
        if self.among and not self.for_:
            raise ValueError("Option among holds the choices for a word: give that word as for")
        if self.relations and self.method != "ranked":
            raise ValueError(
                f"Method {self.method} does not tell relations apart: drop relations, or use method ranked"
            )
        if self.reference is not None and self.method != "ranked":
            raise ValueError(f"Method {self.method} uses no reference: drop it, or use method ranked")
        return self

    @property
    def shown_relations(self) -> tuple[str, ...]:
        if "all" in self.relations:
            return RELATIONS
        return self.relations or tuple(name for name in RELATIONS if name not in CONTRASTS)

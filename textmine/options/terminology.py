"""Options of terminology enrichment."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from textmine.errors import option, the_option
from textmine.options.base import WordList
from textmine.options.corpus import SelectionOptions
from textmine.options.encoder import RankerOptions
from textmine.options.export import ENRICH_RELATIONS, WritingOptions


class EnrichOptions(WritingOptions, RankerOptions, SelectionOptions):
    terminology: Path = Field(description="A glossary (csv, tsv, xlsx), word list, SKOS, TBX or Solr synonyms file.")
    min_count: int = Field(2, ge=1, description="Times that a candidate must occur.")
    per_concept: int = Field(5, ge=1, le=100, description="Candidates of each relation kept for a concept.")
    new_terms: int = Field(200, ge=0, description="How many terms that fit no concept to list.")
    relations: WordList = Field(
        ENRICH_RELATIONS, description="The kinds of row to list. Given, variant includes mere hyphens and possessives."
    )
    decisions: Path | None = Field(
        None,
        description="Review decisions: they hide rejected rows, reorder the rest, and say what to write back.",
    )
    min_score: float | None = Field(
        None, ge=0, le=1, description="Lowest score. Without decisions, the rows that reach it are written back."
    )
    write_back: Path | None = Field(
        None, description="Write the enriched terminology here, in the format that the extension names."
    )

    @model_validator(mode="after")
    def _knows_what_to_write(self) -> Self:
        if self.write_back and self.decisions is None and self.min_score is None:
            raise ValueError(
                f"{the_option('write_back')} needs to know which rows to trust: "
                f"give {option('decisions')} or {option('min_score')}"
            )
        return self

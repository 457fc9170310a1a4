"""Options of terminology enrichment and export."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from textmine.errors import option, the_option
from textmine.options.base import Options, WordList, chosen_among
from textmine.options.corpus import SelectionOptions
from textmine.options.encoder import EncoderOptions

EQUIVALENTS = ("synonym", "variant", "abbreviation")
ENRICH_RELATIONS = (*EQUIVALENTS, "narrower", "related", "new", "unused")


class WritingOptions(Options):
    """What export and write-back have in common."""

    decisions: Path | None = Field(None, description="A reviewer's decisions: only accepted rows are written.")
    min_score: float | None = Field(None, description="Without decisions: write the rows that score at least this.")
    base_uri: str = Field(
        "urn:textmine:",
        pattern=r"^[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"{}|\\^`]*$",
        description="In SKOS: what the URIs of new concepts start with.",
    )
    relations: WordList = Field(ENRICH_RELATIONS, description="Without decisions: the kinds of row to write.")

    @field_validator("relations")
    @classmethod
    def _known_relations(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        names = chosen_among(names, (*ENRICH_RELATIONS, "all"))
        return ENRICH_RELATIONS if "all" in names or not names else names


class ExportOptions(WritingOptions):
    output: Path = Field(description="The file to write.")
    to: Literal["solr", "skos", "tbx"] | None = Field(
        None, description="solr also serves Elasticsearch. Default: by extension (.txt, .ttl or .rdf, .tbx)."
    )
    terminology: Path | None = Field(None, description="Write this terminology, with the chosen rows added to it.")
    language: str = Field(
        "en", pattern=r"^[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*$", description="Language tag of the words, such as de."
    )


class EnrichOptions(WritingOptions, EncoderOptions, SelectionOptions):
    terminology: Path = Field(description="A glossary (csv, tsv, xlsx), word list, SKOS, TBX or Solr synonyms file.")
    min_count: int = Field(2, ge=1, description="Times that a candidate must occur.")
    per_concept: int = Field(5, ge=1, le=100, description="Candidates of each relation kept for a concept.")
    new_terms: int = Field(200, ge=0, description="How many terms that fit no concept to list.")
    relations: WordList = Field(ENRICH_RELATIONS, description="The kinds of row to list.")
    decisions: Path | None = Field(
        None, description="A reviewer's decisions: rejected rows are left out, and only accepted ones are written back."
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

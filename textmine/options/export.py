"""Options of export, and of writing an enriched terminology back."""

from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from textmine.options.base import Options, WordList, chosen_among

FORMATS = {
    "solr": ("Solr or Elasticsearch synonyms", ".txt"),
    "skos": ("SKOS", ".ttl"),
    "tbx": ("TBX 3", ".tbx"),
    "tbx2": ("TBX 2", ".tbx"),
    "csv": ("Glossary as CSV", ".csv"),
    "xlsx": ("Glossary for Excel", ".xlsx"),
}
EQUIVALENTS = ("synonym", "variant", "abbreviation")
ENRICH_RELATIONS = (*EQUIVALENTS, "narrower", "broader", "related", "new", "unused")
_URI = r"^[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"{}|\\^`]*$"


class WritingOptions(Options):
    """What export and write-back have in common."""

    decisions: Path | None = Field(None, description="A reviewer's decisions: only accepted rows are written.")
    min_score: float | None = Field(None, description="Without decisions: write the rows that score at least this.")
    base_uri: str = Field(
        "urn:textmine:", pattern=_URI, description="In SKOS: what the URIs of new concepts start with."
    )
    scheme_title: str | None = Field(None, description="In new SKOS: its title. Default: the terminology's file name.")
    scheme_license: str | None = Field(None, pattern=_URI, description="In new SKOS: the URI of its licence.")
    relations: WordList = Field(ENRICH_RELATIONS, description="Without decisions: the kinds of row to write.")

    @field_validator("relations")
    @classmethod
    def _known_relations(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        names = chosen_among(names, (*ENRICH_RELATIONS, "all"))
        return ENRICH_RELATIONS if "all" in names or not names else names


class ExportOptions(WritingOptions):
    output: Path = Field(description="The file to write.")
    to: Literal["solr", "skos", "tbx", "tbx2", "csv", "xlsx"] | None = Field(
        None, description="solr also serves Elasticsearch; tbx2 is TBX version 2. Default: by the output's extension."
    )
    terminology: Path | None = Field(None, description="Write this terminology, with the chosen rows added to it.")
    language: str | None = Field(
        None,
        pattern=r"^[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*$",
        description="Language tag of the words, such as de. Default: that of a result's example sentences, or else en.",
    )

"""Options of term extraction."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from textmine.options.base import Options
from textmine.options.corpus import WordOptions
from textmine.options.encoder import EncoderOptions


def _as_paths(reference: Any) -> Any:
    if isinstance(reference, list | tuple) and reference and all(isinstance(path, str | Path) for path in reference):
        return tuple(map(Path, reference))
    return Path(reference) if isinstance(reference, str) else reference


class ReferenceOptions(Options):
    reference: Annotated[Path | Any, BeforeValidator(_as_paths)] = Field(
        None, description="Files or an index to compare with; in Python, also a Corpus. Default: general language."
    )


class TermOptions(ReferenceOptions, EncoderOptions, WordOptions):
    method: Literal["ranked", "c-value"] = Field(
        "ranked", description="ranked weighs frequency, specificity, independence and topic; c-value is the classic."
    )
    min_count: int | None = Field(
        None, ge=1, description="Fewest occurrences of a term. Default: the lowest that leaves 200,000 terms at most."
    )
    max_length: int = Field(5, ge=1, le=10, description="Most words in a term.")
    top: int | None = Field(None, ge=1, description="Terms to list. Default: all, or 10 for each document.")
    per_document: bool = Field(False, description="List each document's keywords.")
    pos_pattern: str | None = Field(
        None, description="The tags of a term, such as 'ADJ* NOUN+', or none. Default: the language's noun phrases."
    )
    with_concept: bool = Field(False, description="Only terms that hold a concept of the lexicon or a joined phrase.")
    decisions: Path | None = Field(None, description="Review decisions: they hide rejected terms and reorder the rest.")

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.method == "c-value" and (self.reference is not None or self.encoder not in ("auto", "none")):
            raise ValueError("The method c-value uses no reference and no encoder. Leave them out, or use ranked")
        return self

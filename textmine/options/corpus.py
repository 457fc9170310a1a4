"""Options that say how a corpus is made, and which part of it an analysis counts."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator

from textmine.errors import OptionError, the_option
from textmine.options.base import ComputeOptions, WordList
from textmine.options.reading import FileOptions

# Universal Dependencies tags. An index stores their positions, so the order is fixed.
TAGS = (
    *("X", "NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP", "AUX", "CCONJ"),
    *("DET", "INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM"),
)
CONDITION = re.compile(r"(!=|<=|>=|=|<|>)")


class LoadOptions(ComputeOptions, FileOptions):
    language: str | None = Field(
        None, title="CODE", description="The language to analyse, such as de; xx for all. Default: that of most text."
    )
    model: str | None = Field(
        None, title="NAME|FOLDER", description="Annotate with this spaCy pipeline: a package name or a folder."
    )
    shard_size: int | None = Field(
        None, ge=1, le=500_000_000, description="Characters in a shard. Default: 10 million, or 250,000 with a model."
    )
    scratch: Path | None = Field(
        None,
        title="FOLDER",
        description="With a scheduler and raw files: a folder that all workers share. Default: the current one.",
    )

    @field_validator("model", mode="before")
    @classmethod
    def _accept_path(cls, model: Any) -> Any:
        return str(model) if isinstance(model, Path) else model


class IndexOptions(LoadOptions):
    output: Path = Field(title="FOLDER", description="The folder to write.")
    append: bool = Field(False, description="Add new documents to the index, and replace those that have changed.")


def _as_conditions(value: Any) -> Any:
    if isinstance(value, Mapping):
        choices = {key: wanted if isinstance(wanted, list | tuple | set) else [wanted] for key, wanted in value.items()}
        return tuple(f"{key}={one}" for key, wanted in choices.items() for one in wanted)
    conditions = (value,) if isinstance(value, str) else value
    if isinstance(conditions, list | tuple) and not all(CONDITION.search(str(condition)) for condition in conditions):
        raise ValueError("write it as KEY=VALUE, or with one of !=, <, <=, > and >=")
    return conditions


def as_file_or_words(value: Any) -> Any:
    return Path(value) if isinstance(value, str) and value not in ("auto", "none") else value


def as_phrases(value: Any) -> Any:
    """A table of collocations or terms stands for its phrases, not for the names of its columns."""
    if hasattr(value, "columns"):
        column = next((name for name in ("phrase", "term") if name in value.columns), None)
        if column is None:
            raise OptionError("A table of phrases needs a column named phrase or term.")
        return tuple(value[column])
    return value


class ScopeOptions(ComputeOptions):
    """Which sentences count, and which phrases are single items."""

    where: Annotated[tuple[str, ...], BeforeValidator(_as_conditions)] = Field(
        (),
        description="Keep documents whose metadata has KEY=VALUE; also !=, and <, <=, >, >= for numbers and dates. "
        "Repeat KEY=VALUE to allow several values.",
    )
    date_order: Literal["day-first", "month-first"] | None = Field(
        None, description="How to read a date like 01/02/2024 in the metadata. Default: as the other dates show."
    )
    boilerplate: Literal["once", "keep"] = Field(
        "once", description="Count copies and near-copies of a passage of 12+ words once, or keep every copy."
    )
    lexicon: Path | dict[str, str] | None = Field(
        None, description="File of phrases and variants, each mapped to a concept; the concepts become items."
    )
    phrases: Annotated[Path | tuple[str, ...] | None, BeforeValidator(as_phrases)] = Field(
        None, description="File of phrases to join into single items, such as social_media."
    )

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        if misplaced := sorted(values.keys() & LoadOptions.model_fields.keys() - cls.model_fields.keys()):
            raise OptionError(
                f"{the_option(misplaced[0])} says how text is read. Give it to load_corpus, and pass the corpus."
            )
        return super().parse(values)

    @field_validator("lexicon", mode="before")
    @classmethod
    def _names_concepts(cls, lexicon: Any) -> Any:
        if isinstance(lexicon, Mapping) and not all(isinstance(name, str) and name for name in lexicon.values()):
            raise ValueError("map each phrase to the name of its concept, as in {'crude oil': 'fuel'}")
        return lexicon


class WordOptions(ScopeOptions):
    """Which words count, and in which form."""

    form: Literal["lemma", "lower", "text"] = Field(
        "lemma", description="Count lemmas, lower-cased words or spellings."
    )
    pos: WordList | None = Field(
        None, description="Tags to keep, such as NOUN,ADJ, or all. Default: nouns, names, verbs, adjectives, adverbs."
    )
    stopwords: Annotated[Literal["auto", "none"] | Path | tuple[str, ...], BeforeValidator(as_file_or_words)] = Field(
        "auto", description="auto leaves function words out; none keeps them; a file lists more words to leave out."
    )

    @field_validator("pos")
    @classmethod
    def _known_tags(cls, tags: tuple[str, ...] | None) -> tuple[str, ...] | None:
        upper = tuple(tag.upper() for tag in tags or ())
        if not set(upper) <= {*TAGS, "ALL"}:
            raise ValueError(f"choose among {', '.join(sorted(TAGS))}, or all")
        return upper or None


class SelectionOptions(WordOptions):
    """The same, with the borders within which words count as together."""

    unit: Literal["sentence", "paragraph", "document", "window"] = Field(
        "sentence", description="The stretch of text in which words count as together."
    )
    window: int = Field(20, ge=1, description="With unit window: the tokens in each run.")

    @property
    def ignores_window(self) -> bool:
        return "window" in self.model_fields_set and self.unit != "window"

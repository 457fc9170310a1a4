"""Options that say how files are read."""

import codecs
from typing import Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from textmine.errors import option
from textmine.options.base import Options

Format = Literal[
    "txt", "md", "html", "pdf", "docx", "pptx", "odt", "rtf", "epub", "eml", "mbox", "xml", "jats", "tei", "tmx",
    "xliff", "csv", "tsv", "xlsx", "parquet", "json", "jsonl", "lines", "conllu", "tokens", "baskets",
]  # fmt: skip
FORMATS: tuple[str, ...] = get_args(Format)


class FileOptions(Options):
    format: Format | None = Field(
        None,
        description="Read every file as this format; 'lines' is a document a line, 'baskets' a basket a row. "
        "Default: by extension.",
    )
    text_column: str | None = Field(
        None, description="The column or key that holds the text. Default: the only one that can be meant."
    )
    basket_column: str | None = Field(
        None, description="In a table with a row for each item of a basket: the column that says which basket."
    )
    item_column: str | None = Field(None, description="In such a table: the column that holds the item.")
    encoding: str | None = Field(
        None, description="Encoding of text files that have no byte-order mark, such as cp1252. Default: UTF-8."
    )
    skip_broken: bool = Field(False, description="Pass over files that cannot be read, and name them.")

    @model_validator(mode="after")
    def _has_both_columns(self) -> Self:
        if bool(self.basket_column) != bool(self.item_column):
            raise ValueError(f"give {option('basket_column')} and {option('item_column')} together")
        return self

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str | None) -> str | None:
        if encoding is None:
            return None
        try:
            "text".encode(encoding)
        except LookupError:
            raise ValueError("no such encoding is known; try utf-8, utf-16 or cp1252") from None
        return codecs.lookup(encoding).name

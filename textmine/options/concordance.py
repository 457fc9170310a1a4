"""Options of the concordance."""

from typing import Literal

from pydantic import Field

from textmine.options.base import WordList
from textmine.options.corpus import SelectionOptions


class ConcordanceOptions(SelectionOptions):
    for_: WordList = Field(min_length=1, description="Words or phrases that one unit must hold. * is any letters.")
    every_match: bool = Field(False, description="A row for each match, rather than one for each sentence.")
    joined: bool = Field(
        False,
        description="Find the items of informative patterns, with phrases joined and negation kept. "
        "Default: only if a word such as not_work or blood_pressure asks for it.",
    )
    sort: Literal["corpus", "left", "right"] = Field(
        "corpus", description="Keep the order of the corpus, or sort by the words on one side of the match."
    )
    context: int = Field(0, ge=0, le=1000, description="Add so many sentences before and after each line.")
    metadata: WordList = Field((), title="KEYS", description="Metadata keys to add as columns, or all.")

"""Options of co-occurrence matrices and word vectors."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from textmine.options.base import WordList
from textmine.options.corpus import SelectionOptions, WordOptions

Measure = Literal["count", "cosine", "dice", "jaccard", "equivalence", "inclusion", "pmi", "ppmi"]


class ColumnOptions(WordOptions):
    """Which words a matrix has."""

    min_frequency: int | None = Field(None, ge=1, description="Leave out words that occur less often.")
    max_words: int | None = Field(None, ge=1, description="Keep only this many words, the commonest.")


class DocumentTermOptions(ColumnOptions):
    boilerplate: Literal["once", "keep"] = Field(
        "keep", description="Keep every copy of a passage, so that each row is whole, or count only the first."
    )
    words: WordList | None = Field(None, description="The columns to have, such as the words of an earlier matrix.")


class MatrixOptions(ColumnOptions, SelectionOptions):
    """What the cells of a matrix count."""

    window: int = Field(
        5, ge=0, le=10_000, description="How far apart two words may be. 0: count the units that hold both words."
    )
    directed: bool = Field(False, description="Count a context only where it follows the word.")
    weighting: Literal["flat", "ramp", "harmonic"] = Field(
        "flat", description="What a pair at distance d adds: 1, (window - d + 1) / window, or 1 / d."
    )
    cap: int | None = Field(None, ge=1, description="Cut cells down to this value, so that function words weigh less.")
    min_count: int | None = Field(None, ge=1, description="Drop pairs that occur less often.")

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Whoever writes `window=None` means no window, not the default one."""
        return super().parse({**values, "window": 0} if values.get("window", 0) in (None, "none") else values)

    @property
    def ignores_window(self) -> bool:
        return False

    @property
    def by_unit(self) -> bool:
        """Whether cells count the units that hold both words. With unit window, those are runs of `window` tokens."""
        return self.window == 0 or self.unit == "window"

    @model_validator(mode="after")
    def _window_fits(self) -> Self:
        if self.window == 0 and self.unit == "window":
            raise ValueError("With unit window, the window is the length of each run: make it 1 or more")
        if self.by_unit and (self.directed or self.weighting != "flat"):
            raise ValueError(
                "Counting the units that hold both words ignores order and distance. "
                "For directed or weighting, give a window of 1 or more and the unit sentence, paragraph or document"
            )
        return self


class CooccurrenceOptions(MatrixOptions):
    min_count: int | None = Field(
        None, ge=1, description="Drop pairs that occur less often. Default: keep all, but list some thousands of them."
    )
    measure: Measure = Field("count", description="The column that orders the pairs.")
    smoothing: float = Field(1.0, gt=0, le=1, description="Power to which PPMI raises the contexts' totals.")
    for_: WordList = Field((), description="List only the associations of these words, with example sentences.")
    examples: int = Field(2, ge=0, description="With for: the most sentences to give for each pair.")


class VectorOptions(MatrixOptions):
    max_words: int | None = Field(
        None,
        ge=1,
        description="Keep only the commonest words. Default: those seen 5 times, from 300 to 50,000 words; "
        "to 10,000 where whole paragraphs or documents are counted.",
    )
    dimensions: int = Field(100, ge=1, le=2000, description="Numbers in a vector; at most as many as there are words.")
    smoothing: float = Field(0.75, gt=0, le=1, description="Power to which PPMI raises the contexts' totals.")
    power: float = Field(0.5, ge=0, le=1, description="Power of the singular values that scale the dimensions.")
    neighbours: int = Field(10, ge=0, description="Nearest words to list for each word.")
    for_: WordList = Field((), description="List only the nearest neighbours of these words, a row for each.")

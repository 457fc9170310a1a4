"""How a corpus was annotated."""

from dataclasses import dataclass

from textmine.languages import language_of
from textmine.languages.language import Language


@dataclass(frozen=True)
class Annotation:
    annotator: str  # built-in, tokenizer, conllu, tokens, or a spaCy pipeline's name and version
    language: str | None
    tagged: bool  # if not, every word has the tag X
    version: int = 1  # of textmine's own rules for tokens, sentences and lemmas

    @property
    def traits(self) -> Language:
        """What is known about the language."""
        return language_of(self.language)

    @property
    def verbatim(self) -> bool:
        """The tokens format is counted as given: nothing is folded, filtered or set aside."""
        return self.annotator == "tokens"

    @property
    def is_given(self) -> bool:
        """Whether the input came annotated."""
        return self.annotator in ("tokens", "conllu")

    @property
    def is_by_model(self) -> bool:
        """Only the name of a spaCy pipeline has a version."""
        return any(map(str.isdigit, self.annotator))

    def __str__(self) -> str:
        return self.annotator + (f" ({self.language})" if self.language else "")

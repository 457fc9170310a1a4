"""What every document reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Document:
    """One text, with a name to cite it by and metadata to select it by.

    In running text an empty line always ends a paragraph, and a single line break may be a hard wrap.
    The other kinds are annotated already, and `text` holds their lines as they stand in the file.
    """

    text: str
    name: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    kind: Literal["text", "tokens", "conllu"] = "text"

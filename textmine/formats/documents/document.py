"""A document, where it came from, and the parts of a file from which documents are made."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

Kind = Literal["text", "tokens", "conllu"]
SPACE_IN_TOKEN = "\x7f"  # in text of the kind tokens, where a real space would end the token


class Origin(NamedTuple):
    """Where a document was read. It is the same whichever folder the file was reached from."""

    path: str  # resolved, with the member's name after that of a zip archive; empty for a DataFrame
    part: str = ""  # the sheet, or the list in a JSON file
    row: int | None = None  # the number of the row, line or message; None if the document is the whole file
    id: str = ""  # what the file itself identifies it by: never a made-up name, nor a column that repeats


@dataclass(frozen=True)
class Document:
    """One text, with a name to cite it by and metadata to select it by.

    In running text an empty line always ends a paragraph, and a single line break may be a hard wrap.
    The other kinds are annotated already, and `text` holds their lines as they stand in the file.
    """

    text: str
    name: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    kind: Kind = "text"
    origin: Origin | None = field(default=None, compare=False, repr=False)


class Part(NamedTuple):
    """What a reader yields for each file, row or message that it meets, even one without text."""

    text: str
    row: int | None = None
    unit: str = "row"  # what `row` counts
    table: str = ""  # the sheet or list
    id: str = ""
    name: str = ""  # if it has a better one than its id or place
    metadata: Mapping[str, str] = MappingProxyType({})
    kind: Kind = "text"


def unique_names(documents: Iterable[Document], taken: Iterable[str] = ()) -> Iterator[Document]:
    """The first document of a name keeps it, and later ones are numbered, so that results can be joined by name.

    >>> [one.name for one in unique_names([Document("", "a"), Document("", "b"), Document("", "a")], taken=["b"])]
    ['a', 'b (2)', 'a (2)']
    """
    uses = dict.fromkeys(taken, 1)
    for document in documents:
        name = document.name
        while name in uses:
            uses[document.name] += 1
            name = f"{document.name} ({uses[document.name]})"
        uses[name] = 1
        yield document if name == document.name else replace(document, name=name)

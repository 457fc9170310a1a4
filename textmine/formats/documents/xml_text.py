"""The running text of an XML tree, given what its dialect's elements mean."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from textmine.formats.documents.prose import LOWER, RAISE, tidied
from textmine.formats.safe_xml import local_name


def _names(names: str = "") -> frozenset[str]:
    return frozenset(names.split())


@dataclass(frozen=True)
class XmlDialect:
    """Elements go by their local names, with spaces between them."""

    blocks: str  # each starts and ends a paragraph
    left_out: str = ""
    asides: str = ""  # notes and figures may stand in mid-sentence, so they move to the end of the paragraph
    text_in: str = ""  # if only these hold text
    characters: dict[str, str] = field(default_factory=dict)  # empty elements that stand for one
    is_raised: Callable[[Any], bool] = lambda element: False
    is_left_out: Callable[[Any], bool] = lambda element: False

    def text_of(self, roots: Iterable[Any]) -> str:
        blocks, left_out, asides, text_in = map(_names, (self.blocks, self.left_out, self.asides, self.text_in))
        pieces: list[str] = []

        def visit(element: Any, name: str, waiting: list[Any]) -> None:
            if name in blocks:
                waiting = []
            opening, closing = (
                ("\n\n", "\n\n") if name in blocks else (RAISE, LOWER) * self.is_raised(element) or ("", "")
            )
            has_text = not text_in or name in text_in
            pieces.append(opening + self.characters.get(name, "") + _one_line(element.text if has_text else None))
            for child in element:
                inner = local_name(child)
                if inner in asides and not self.is_left_out(child):
                    waiting.append(child)
                elif inner and inner not in left_out and not self.is_left_out(child):
                    visit(child, inner, waiting)
                pieces.append(_one_line(child.tail if has_text else None))
            pieces.append(closing)
            if name in blocks:
                visit_all(waiting)

        def visit_all(elements: list[Any]) -> None:
            for element in elements:
                waiting: list[Any] = []
                visit(element, local_name(element), waiting)
                pieces.append("\n\n")
                visit_all(waiting)

        visit_all(list(roots))
        return tidied("".join(pieces))


def _one_line(text: str | None) -> str:
    return text.replace("\n", " ") if text else ""


def attribute(element: Any, name: str) -> str:
    """The value of an attribute in any namespace, or of the first descendant's if `name` is a path such as a/b/name."""
    path, _, name = name.rpartition("/")
    if path:
        element = element.find("{*}" + path.replace("/", "/{*}"))
    values = () if element is None else element.items()
    return next((str(value) for key, value in values if key.rpartition("}")[2] == name), "")

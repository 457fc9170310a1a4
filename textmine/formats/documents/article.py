"""Telling a web page's article from the menus, teasers and banners around it.

An element is left out for its name, or for lying beside the element that holds most of the prose. Either way its
content has the last word, since sites use the same names for the article's wrappers and for boxes of real text.
"""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple


class _Suspicion(IntEnum):
    NONE = 0
    FRAME = 1  # usually lies around the article, but may be a box of text inside it
    MENU = 2  # holds no text of the article, unless it wraps all of it
    OTHER_TEXT = 3  # has prose of its own, perhaps more than the article


_WORDS = {
    _Suspicion.FRAME: r"aside|side-?bar|complementary|footer|header|banner|masthead|widget|rail|meta|byline"
    r"|author-?(bio|box)",
    _Suspicion.MENU: r"\w*nav(bar|igation|header|footer|box|links?)?|(main|sub|top)?menu(bar)?|breadcrumbs?|toolbar|toc"
    r"|pagination|pager|contentinfo|search|tags|catlinks|share|sharing|social|ads?|advert\w*|sponsor\w*|tagline|printfooter",
    _Suspicion.OTHER_TEXT: r"comments?|disqus|cookies?|consent|gdpr|related|recommended|popular|trending|teasers?"
    r"|promos?|outbrain|taboola|newsletter|subscribe|signup|cta|modal|popup|dialog|references|reflist|bibliography",
}
_IN_CLASS = {level: re.compile(rf"(?<![a-z])({words})(?![a-z])") for level, words in _WORDS.items()}
# An id is often made from a heading, as in "syntax-comments", so the whole of it must be a telling name.
_IN_ID = {
    level: re.compile(
        rf"((main|top|site|page|left|right|primary)[-_]?)?({words})([-_]?(banner|notice|bar|box|area|thread))?"
    )
    for level, words in _WORDS.items()
}
_TOPIC_OR_STATE = re.compile(r"(?<!\S)(tag|category|has|no|with|is)[-_]\S*")  # classes that name no part of the page
_SECTION = re.compile(r"sect|chapter|refentry|admonition")
_RUNNING_TEXT = {"p", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "dl", "table", "blockquote", "pre"}
_WRAPPERS = {"body", "main", "article", "section", "div", "form", "center"}
_SENTENCE = 60  # characters
_LONG_PARAGRAPH = 160
_MOSTLY_LINKS = 0.4


@dataclass(eq=False, slots=True)
class Box:
    """A block element. Its sizes, in characters, include all the elements inside it."""

    tag: str
    attributes: dict[str, str]
    parent: "Box | None"
    children: list["Box"] = field(default_factory=list)
    size: int = 0
    linked: int = 0
    longest: int = 0  # unlinked text of one paragraph
    own_longest: int = 0  # of those that lie directly in it
    tags: frozenset[str] = frozenset()  # those inside it that matter below
    is_left_out: bool = False

    @property
    def classes(self) -> str:
        return self.attributes.get("class", "")

    @property
    def prose(self) -> int:
        return self.size - self.linked

    @property
    def is_main(self) -> bool:
        return self.tag == "main" or self.attributes.get("role") == "main"

    @property
    def is_note(self) -> bool:
        return "footnote" in self.classes or "footnote" in self.attributes.get("id", "")

    def has_text(self, length: int) -> bool:
        return self.longest >= length and self.linked < _MOSTLY_LINKS * self.size


class Paragraph(NamedTuple):
    text: str
    box: Box
    size: int
    linked: int


def article_of(boxes: list[Box], paragraphs: list[Paragraph]) -> list[Paragraph]:
    """The article's paragraphs. `boxes` are in the order of the page, from its root on."""
    for box in boxes[1:]:
        box.parent.children.append(box)  # type: ignore[union-attr]
    _measure(boxes, paragraphs)
    page = boxes[0]
    suspects = {box: level for box in boxes if box.size and (level := _suspicion(box))}
    whole = page.prose
    for box, level in suspects.items():
        box.is_left_out = level == _Suspicion.OTHER_TEXT and not box.tags & {"main", "h1"}
    _measure(boxes, paragraphs)
    if page.longest < _SENTENCE and 10 * page.prose < whole:  # as in a forum, where all the text is comments
        suspects = {box: level for box, level in suspects.items() if level < _Suspicion.OTHER_TEXT}
        for box in boxes:
            box.is_left_out = False
        _measure(boxes, paragraphs)
    around = _leave_out_surroundings(page, suspects)
    for box, level in suspects.items():
        if box not in around and "main" not in box.tags and 2 * box.prose <= page.prose:
            is_text = (
                box.has_text(_SENTENCE) or "h1" in box.tags or (box.longest > box.linked / 2 and _is_inside_text(box))
            )
            box.is_left_out |= level > _Suspicion.FRAME or not is_text
    _measure(boxes, paragraphs)
    return [one for one in paragraphs if not one.box.is_left_out] or [one for one in paragraphs if not one.linked]


def long_text(paragraphs: list[Paragraph]) -> int:
    """The size of the paragraphs that are too long to be labels or teasers."""
    return sum(size - linked for _, _, size, linked in paragraphs if size - linked >= _LONG_PARAGRAPH)


def _measure(boxes: list[Box], paragraphs: list[Paragraph]) -> None:
    for box in boxes:
        box.is_left_out |= box.parent is not None and box.parent.is_left_out
        box.size = box.linked = box.longest = box.own_longest = 0
    for _, box, size, linked in paragraphs:
        if not box.is_left_out:
            box.size += size
            box.linked += min(linked, size)
            box.longest = box.own_longest = max(box.longest, size - linked)
    for box in reversed(boxes):
        if box.size and (parent := box.parent):
            if box.is_main or box.tag in ("h1", "h2", "table", "dl"):
                box.tags |= {"main" if box.is_main else box.tag}
            parent.size += box.size
            parent.linked += box.linked
            parent.longest = max(parent.longest, box.longest)
            parent.tags |= box.tags


def _suspicion(box: Box) -> _Suspicion:
    if (
        box.is_main
        or box.tag in ("html", "body", "article", "td", "th", "tr", "dt", "dd")
        or box.tag[1:].isdigit()
        or box.is_note
    ):
        return _Suspicion.NONE
    level = _suspicion_of_names(f"{box.tag} {box.attributes.get('role', '')} {box.classes}")
    if (id := box.attributes.get("id")) and box.tag != "section" and not _SECTION.search(box.classes):
        return max([level, *(each for each, pattern in _IN_ID.items() if pattern.fullmatch(id.lower()))])
    return level


@lru_cache(maxsize=4096)
def _suspicion_of_names(names: str) -> _Suspicion:
    words = _TOPIC_OR_STATE.sub("", re.sub("(?<=[a-z])(?=[A-Z])", "-", names).lower())
    return max((level for level, pattern in _IN_CLASS.items() if pattern.search(words)), default=_Suspicion.NONE)


def _leave_out_surroundings(page: Box, suspects: dict[Box, _Suspicion]) -> set[Box]:
    """Follow most of the prose inwards, as far as the running text. Gives the elements on that path."""
    path = [page]
    while (box := path[-1]).children:
        inner = next(
            (child for child in box.children if "main" in child.tags and 4 * child.prose >= box.prose > 0), None
        )
        is_declared = inner is not None
        if inner is None:
            inner = max(box.children, key=lambda child: child.prose)
            if inner.tag not in _WRAPPERS or 3 * inner.prose <= 2 * box.prose or _has_text_beside(box, inner):
                break
        is_before = True
        for child in box.children:
            is_before &= child is not inner
            is_title = is_before and "h1" in child.tags and "h1" not in inner.tags
            if child is not inner and not is_title and (is_declared or inner not in suspects):
                child.is_left_out |= is_declared or child in suspects or not _is_content(child, is_before)
        path.append(inner)
    return set(path)


def _has_text_beside(box: Box, inner: Box) -> bool:
    """Whether an element holds the running text itself, or several sections of it."""
    others = (
        child
        for child in box.children
        if child is not inner and child.longest > child.linked / 3 and not _suspicion(child)
    )
    return box.own_longest >= _SENTENCE or any(
        child.tag in _RUNNING_TEXT
        or child.own_longest >= _LONG_PARAGRAPH
        or ((child.tag, child.classes) == (inner.tag, inner.classes) and child.longest >= _SENTENCE // 2)
        or child.tag == inner.tag == "section"
        or bool(_SECTION.search(inner.classes))
        for child in others
    )


def _is_content(box: Box, is_before: bool) -> bool:
    is_telling = box.is_note or bool(box.tags & {"table", "dl"}) or (is_before and "h2" in box.tags)
    return box.has_text(1 if is_telling else _LONG_PARAGRAPH)


def _is_inside_text(box: Box) -> bool:
    """In a section of a manual, an aside or a sidebar is a note or a box of the text."""
    return box.parent is not None and (box.parent.tag == "section" or bool(_SECTION.search(box.parent.classes)))

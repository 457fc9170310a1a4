"""The paragraphs of an HTML page, each with the elements around it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from textmine.errors import InputError
from textmine.formats.documents.article import Box, Paragraph, article_of, long_text
from textmine.formats.documents.document import Part
from textmine.formats.documents.prose import LOWER, RAISE, is_prose, tidied
from textmine.formats.omissions import Omission
from textmine.formats.source import Source
from textmine.formats.text import whole_text
from textmine.options.reading import FileOptions

_NOT_TEXT = {"head", "title", "script", "style", "noscript", "template", "svg", "math", "iframe", "object", "canvas"}
_NOT_PROSE = {"button", "select", "textarea", "dialog", "video", "audio", "rt", "rp"}
_NOT_READ_NAME = re.compile(
    r"(?<!\S)(headerlink|hash-link|anchorjs-link|mw-editsection|mw-cite-backlink|viewcode-link|skip[-_](to[-_])?\w+"
    r"|footnote[-_]?(ref|reference|back|backref)|fn-backref|doc-noteref|doc-backlink|noteref|pagebreak|pagenum"
    r"|sr-only|visually-?hidden|screen-reader-text|off-?screen)(?!\S)",
    re.IGNORECASE,
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_RAISING_STYLE = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_CODE_NAME = re.compile(r"highlight|lang|code|source|listing|screen|synopsis|prettyprint|brush", re.IGNORECASE)
_FOOTER_SIZE = 1000  # characters of small print that any page may have
BLOCKS = set(
    re.findall(
        r"\w+",
        "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer "
        "form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre section summary table td th tr ul",
    )
)


def read_html(source: Source, options: FileOptions) -> Iterator[Part | Omission]:
    boxes, paragraphs = _parsed(source, declared_text(source))
    article = article_of(boxes, paragraphs)
    yield Part(_joined(article))
    if long_text(paragraphs) > 2 * long_text(article) + _FOOTER_SIZE:
        advice = "It has more text than the article. To read it too, save the page as text."
        yield Omission("section", "beside a page's article, such as comments", source.label, advice=advice)


def declared_text(source: Source) -> str:
    """A page's markup, in the encoding that it declares."""
    declared = html_body_declared_encoding(next(source.chunks(), b""))
    try:
        return whole_text(replace(source, encoding=declared or source.encoding))
    except InputError:  # an editor may have saved it in another encoding, and left the declaration
        return whole_text(source)


def html_text(source: Source, html: str) -> str:
    """All the text of markup that has no menus around it: a message, a chapter, rendered Markdown."""
    return _joined(_parsed(source, html)[1])


def _joined(paragraphs: list[Paragraph]) -> str:
    return tidied("\n\n".join(paragraph.text for paragraph in paragraphs))


def _parsed(source: Source, html: str) -> tuple[list[Box], list[Paragraph]]:
    collector = _ParagraphCollector()
    if html.strip():
        with source.parsing("HTML"):
            # A parser target sees a stream of events, so no depth of unclosed tags is too great.
            etree.fromstring(html.encode(), etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True))
    return collector.boxes, collector.paragraphs


class _ParagraphCollector:
    """Gathers the visible text, without code blocks and footnote marks."""

    def __init__(self) -> None:
        self.boxes = [Box("html", {}, None)]
        self.paragraphs: list[Paragraph] = []
        self._box = self.boxes[0]
        self._pieces: list[str] = []
        self._linked = 0  # characters of the pieces that lie in links
        self._open: list[str] = []  # what each open element counts as
        self._skipped_depth = self._open_links = self._open_preformatted = 0
        self._is_code = self._follows_link = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("body", "main"):  # an unclosed element must not swallow the page
            self._open += [""] * self._skipped_depth
            self._skipped_depth = 0
        elif (
            self._skipped_depth or tag in _NOT_TEXT or tag in _NOT_PROSE or (attributes and _is_unseen(tag, attributes))
        ):
            if tag in BLOCKS and not self._skipped_depth:
                self._end_paragraph()
            self._skipped_depth += 1
            return
        kind = ""
        if self._open_preformatted and tag != "br":
            self._is_code |= tag in ("code", "samp", "kbd")
        elif tag in BLOCKS:
            self._end_paragraph()
            self._box = Box(tag, attributes, self._box)
            self.boxes.append(self._box)
            kind = "block"
            if tag == "pre":
                self._open_preformatted = 1
                around = self._box.parent.classes if self._box.parent else ""
                self._is_code = bool(_CODE_NAME.search(f"{self._box.classes} {around}"))
        elif tag == "br":
            self._pieces.append("\n")
        elif tag == "a" and "href" in attributes:
            self._pieces.append(" " * self._follows_link)  # only their style keeps such links apart
            self._open_links += 1
            kind = "link"
        elif tag == "sup" or ("style" in attributes and _RAISING_STYLE.search(attributes["style"])):
            self._pieces.append(RAISE)
            kind = "raised"
        self._open.append(kind)

    def end(self, tag: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= 1
            return
        kind = self._open.pop() if self._open else ""
        if kind == "block":
            self._end_paragraph()
            self._box = self._box.parent or self._box
        elif kind == "link":
            self._open_links -= 1
            self._follows_link = True
        elif kind == "raised":
            self._pieces.append(LOWER)

    def data(self, text: str) -> None:
        if not self._skipped_depth:
            self._pieces.append(text if self._open_preformatted else text.replace("\n", " "))
            self._follows_link = False
            if self._open_links:
                self._linked += len(" ".join(text.split()))

    def close(self) -> None:
        self._end_paragraph()

    def _end_paragraph(self) -> None:
        text = "".join(self._pieces)
        if text.strip() and not (self._open_preformatted and (self._is_code or not is_prose(text))):
            self.paragraphs.append(Paragraph(text, self._box, len(" ".join(text.split())), self._linked))
        self._pieces, self._linked, self._open_preformatted = [], 0, 0


def _is_unseen(tag: str, attributes: dict[str, str]) -> bool:
    """A tab that is not in front is hidden too, but is part of the text."""
    get = attributes.get
    if tag == "html" or get("role") == "tabpanel":
        return False
    return get("hidden", "until-found") != "until-found" or _hides(
        get("style"), get("class"), get("role"), get("epub:type")
    )


@lru_cache(maxsize=4096)
def _hides(style: str | None, *names: str | None) -> bool:
    return bool(_HIDING_STYLE.search(style or "") or _NOT_READ_NAME.search(" ".join(filter(None, names))))

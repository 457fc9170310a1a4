"""The running text of HTML and Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from textmine.errors import InputError
from textmine.formats.documents.document import Part
from textmine.formats.source import Source
from textmine.formats.text import whole_text
from textmine.options.reading import FileOptions

_NOT_TEXT = {"script", "style", "noscript", "template", "svg", "math", "iframe", "object", "canvas", "head", "rt", "rp"}
_CONTROLS = {"nav", "menu", "button", "select", "textarea", "dialog"}
_PAGE_FRAME = {"header", "footer", "aside"}  # of the page, unless inside its article
_FRAME_ROLES = {"navigation", "menu", "menubar", "banner", "contentinfo", "search", "complementary", "dialog"}
_FRAME_NAME = re.compile(
    r"((main|top|site|page|side|primary)[-_]?)?(nav|navbar|navigation|menu|menubar|sidebar|footer|breadcrumbs?)"
    r"|cookies?[-_]?(banner|notice|consent|bar)|skip[-_]link|headerlink|mw-editsection",
    re.IGNORECASE,
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCKS = set(
    re.findall(
        r"\w+",
        "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer "
        "form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr ul",
    )
)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+\s*[:=]).*?\n(\1|\.\.\.)[ \t]*(\n|\Z)", re.DOTALL)


def read_html(source: Source, options: FileOptions) -> Iterator[Part]:
    yield Part(html_text(source))


def read_markdown(source: Source, options: FileOptions) -> Iterator[Part]:
    yield Part(markdown_text(source))


def html_text(source: Source) -> str:
    declared = html_body_declared_encoding(next(source.chunks(), b""))
    try:
        html = whole_text(replace(source, encoding=declared or source.encoding))
    except InputError:  # an editor may have saved it in another encoding, and left the declaration
        html = whole_text(source)
    # A name such as "sidebar" can also mean that the page has one, and then stands on a wrapper of everything.
    return _visible_text(source, html) or _visible_text(source, html, by_name=False)


def markdown_text(source: Source) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = parser.parse(_FRONT_MATTER.sub("", whole_text(source)))
    prose = [block for block in blocks if block.type not in ("fence", "code_block")]
    for block in prose:
        _keep_lone_tags(block.children or [], block.content.lower())
    return _visible_text(source, parser.renderer.render(prose, parser.options, {}))


def _keep_lone_tags(pieces: list[Any], paragraph: str) -> None:
    """A <script> or <name> that its paragraph never closes is a word. As markup it could swallow the rest."""
    markup = {*_BLOCKS, "br", "wbr", *re.findall(r"</(\w+)", paragraph)}
    for piece in pieces:
        tag = re.fullmatch(r"<(\w+)>", piece.content.lower()) if piece.type == "html_inline" else None
        if tag and tag[1] not in markup:
            piece.type = "text"


def _visible_text(source: Source, html: str, *, by_name: bool = True) -> str:
    if not html.strip():
        return ""
    with source.parsing("HTML"):
        # A parser target sees a stream of events, so no depth of unclosed tags is too great.
        parser = etree.HTMLParser(target=_TextCollector(by_name), encoding="utf-8", huge_tree=True)
        return str(etree.fromstring(html.encode(), parser))


class _TextCollector:
    """Gathers paragraphs, leaving out whatever lies inside an element that is no part of the text."""

    def __init__(self, by_name: bool) -> None:
        self.by_name = by_name  # whether ids and classes mark menus too
        self.pieces: list[str] = []
        self.skipped_depth = 0
        self.open_articles = 0
        self.open_preformatted = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _BLOCKS and not self.skipped_depth:
            self.pieces.append("\n\n")
        if tag in ("body", "main"):  # an unclosed menu must not swallow the page
            self.skipped_depth = 0
        elif self.skipped_depth or self._is_left_out(tag, attributes):
            self.skipped_depth += 1
            return
        self.open_articles += tag in ("article", "main", "section")
        self.open_preformatted += tag == "pre"
        if tag == "br":
            self.pieces.append("\n")

    def end(self, tag: str) -> None:
        if self.skipped_depth:
            self.skipped_depth -= 1
            return
        self.open_articles -= tag in ("article", "main", "section")
        self.open_preformatted -= tag == "pre"
        if tag in _BLOCKS:
            self.pieces.append("\n\n")

    def data(self, text: str) -> None:
        if not self.skipped_depth:
            self.pieces.append(text if self.open_preformatted else text.replace("\n", " "))

    def close(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self.pieces).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()

    def _is_left_out(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag in _NOT_TEXT or tag in _CONTROLS or (tag in _PAGE_FRAME and not self.open_articles):
            return True
        if not attributes or tag == "html":
            return False
        names = f"{attributes.get('id', '')} {attributes.get('class', '')}".split()
        return (
            "hidden" in attributes
            or attributes.get("role") in _FRAME_ROLES
            or bool(_HIDING_STYLE.search(attributes.get("style", "")))
            or (self.by_name and tag != "section" and any(map(_FRAME_NAME.fullmatch, names)))
        )

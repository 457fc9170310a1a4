"""The prose of Markdown, with the extensions that documentation sites add to it."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt

from textmine.formats.documents.document import Part
from textmine.formats.documents.html import BLOCKS, html_text
from textmine.formats.documents.prose import is_prose
from textmine.formats.source import Source
from textmine.formats.text import whole_text
from textmine.options.reading import FileOptions

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+\s*[:=]).*?\n(\1|\.\.\.)[ \t]*(\n|\Z)", re.DOTALL)
# The first line of a note or tab, and the start of a footnote or definition. CommonMark takes their bodies for code.
_OPENS_BODY = re.compile(
    r"""(?:!!!|\?\?\?\+?) *\w[\w -]*(?:"(.*)")? *|===[+!]* +"(.*)" *""",
)
_BODY_MARK = re.compile(r"( *)(?:\[\^[^\]]+\]: *|: +)")
_NOTE_FENCE = re.compile(r"(?::{3,}|/{3}) *(?:\{[^}]*\}|[\w-]+)?(?:\[(.*)\]|[ |]*(.*))|\*\[(.+\]:.*)")
_CODE_FENCE = re.compile(r"(`{3,}(?=[^`]*$)|~{3,}|\$\$(?=\s*$)) *(?:\{([\w-]+)\}(.*))?")
_NOTES = {"note", "warning", "tip", "hint", "important", "caution", "attention", "danger", "admonition", "seealso"}
_INLINE_MARKUP = re.compile(
    r"\[\^[^\]\s]+\]|^\[![A-Z]+\]|^\[[ xX]\] "  # footnote marks, alerts, task lists
    r"""|\{:? *(?:(?:[#.][\w:-]+|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s}]+)) *)+\}"""  # attributes
    r"|\{%[^{}]*%\}|\{\{[<%][^{}]*[>%]\}\}|(?<![\w:]):[a-z][a-z0-9]+(?:[-_][a-z0-9]+)*:(?![\w:])"  # templates, icons
)
_UNDEFINED_LINK = re.compile(r"!?\[([^\[\]]+)\]\[[^\[\]]*\]")


def read_markdown(source: Source, options: FileOptions) -> Iterator[Part]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = parser.parse("\n".join(_as_commonmark(_FRONT_MATTER.sub("", whole_text(source)))))
    for block in blocks:
        if block.type == "code_block" and is_prose(block.content):  # indented for some other reason
            block.type, block.content = (
                "html_block",
                parser.render("\n".join(map(str.strip, block.content.split("\n")))),
            )
        _clean_inline(block.children or [], block.content.lower())
    prose = [block for block in blocks if block.type not in ("fence", "code_block")]
    yield Part(html_text(source, parser.renderer.render(prose, parser.options, {})))


def _as_commonmark(text: str) -> Iterator[str]:
    """The lines, with the title and body of each note or tab as plain paragraphs."""
    bodies: list[int] = []  # the indentation of the open bodies
    note_fences: list[str] = []
    code_fence, fence_indent = "", 0
    for line in text.expandtabs(4).split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        while line.strip() and bodies and indent <= bodies[-1] and not code_fence:
            bodies.pop()
            yield ""
        if not code_fence and (mark := _BODY_MARK.match(line)):
            bodies.append(indent)
            indent += 4
            line = " " * indent + line[mark.end() :]
            yield ""
        content = line.strip()
        line = line[min(indent, 4 * len(bodies)) :]
        margin = line[: len(line) - len(line.lstrip(" "))]
        if code_fence:
            if content.startswith(code_fence) and not content.strip(code_fence[0]) and indent < fence_indent + 4:
                code_fence = ""
        elif note_fences and content == note_fences[-1]:
            note_fences.pop()
            yield ""
        elif fence := _CODE_FENCE.match(content):
            if fence[2] in _NOTES:  # MyST
                note_fences.append(fence[1])
            else:
                code_fence, fence_indent = fence[1], indent
            yield from ("", margin + fence[3].strip() if fence[2] in _NOTES else "", "")
        elif opening := _OPENS_BODY.fullmatch(content) or _NOTE_FENCE.fullmatch(content):
            bodies += [indent] * (opening.re is _OPENS_BODY)
            title = next(filter(None, opening.groups()), "")
            yield from ("", margin + (title.replace("]:", ":", 1) if content[0] == "*" else title), "")
        else:
            yield line


def _clean_inline(pieces: list[Any], paragraph: str) -> None:
    """A <script> or <name> that its paragraph never closes is a word. As markup it could swallow the rest."""
    markup = {*BLOCKS, "br", "wbr", *re.findall(r"</(\w+)", paragraph)} if "<" in paragraph else ()
    for piece in pieces:
        if piece.type == "text":
            piece.content = _UNDEFINED_LINK.sub(r"\1", _INLINE_MARKUP.sub("", piece.content))
        elif piece.type == "html_inline" and (tag := re.fullmatch(r"<(\w+)>", piece.content.lower())):
            piece.type = piece.type if tag[1] in markup else "text"

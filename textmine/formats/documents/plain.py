"""Plain text, and the files that are cut into documents at line ends: one document a line, tokens, and CoNLL-U."""

import re
from collections.abc import Iterator
from itertools import groupby

from textmine.formats.documents.document import Document
from textmine.formats.source import Source
from textmine.formats.text import text_lines, whole_text
from textmine.runtime.progress import log

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")
_GUTENBERG_MARK = re.compile(r"\*\*\* ?(START|END) OF TH(?:IS|E) PROJECT GUTENBERG EBOOK[^*]{0,300}\*\*\*")
_GUTENBERG_CLOSE = re.compile(r"\nEnd of (?:the )?Project Gutenberg(?=.{0,300}\Z)", re.DOTALL)


def plain_text(source: Source) -> str:
    """The whole file; of a download from Project Gutenberg, the book without its licence."""
    text = whole_text(source)
    marks = list(_GUTENBERG_MARK.finditer(text))
    if [mark[1] for mark in marks] != ["START", "END"] * max(len(marks) // 2, 1):
        return text
    log.info("Leaving out Project Gutenberg's header and licence in %s.", source.label)
    books = (text[start.end() : end.start()] for start, end in zip(marks[::2], marks[1::2], strict=True))
    return "\n\n".join(_GUTENBERG_CLOSE.split(book)[0] for book in books)


def line_documents(source: Source, name: str) -> Iterator[Document]:
    for number, line in enumerate(text_lines(source), 1):
        if text := line.strip():
            yield Document(text, f"{name}:{number}")


def token_documents(source: Source, name: str) -> Iterator[Document]:
    """A sentence a line; an empty line ends a document. Later documents are named by their first line."""
    runs = groupby(enumerate(text_lines(source), 1), lambda numbered: numbered[1].isspace())
    for place, run in enumerate(run for is_empty, run in runs if not is_empty):
        lines, size = [], 0
        for number, line in run:
            lines.append(line)
            size += len(line)
            source.check_size(size, number, "An empty line ends a document: add some.")
        yield Document("".join(lines), f"{name}:{number - len(lines) + 1}" if place else name, kind="tokens")


def conllu_documents(source: Source, name: str) -> Iterator[Document]:
    lines: list[str] = []
    title, size, has_words = name, 0, False
    for number, line in enumerate(text_lines(source), 1):
        if line[0] == "#":
            if start := _NEW_DOCUMENT.match(line):
                if has_words:
                    yield Document("".join(lines), title, kind="conllu")
                lines, size, has_words = [], 0, False
                title = (start[1] or "").strip() or f"{name}:{number}"
        elif line.count("\t") == 9:
            has_words = True
        elif not line.isspace():
            raise source.error("a CoNLL-U word line has ten fields with tabs between them. Mend that line.", number)
        lines.append(line)
        size += len(line)
        source.check_size(size, number, "A '# newdoc' line starts a document: add some.")
    if has_words:
        yield Document("".join(lines), title, kind="conllu")

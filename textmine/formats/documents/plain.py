"""Plain text, and the files that are cut into documents at line ends: one document a line, tokens, and CoNLL-U."""

import re
from collections.abc import Iterator
from itertools import groupby

from textmine.errors import InputError, option
from textmine.formats.documents.document import Part
from textmine.formats.documents.prose import without_code, without_markup
from textmine.formats.documents.rows import read_tsv
from textmine.formats.omissions import Omission
from textmine.formats.source import Source
from textmine.formats.tables.headers import is_sentence
from textmine.formats.text import text_lines, whole_text
from textmine.options.reading import FileOptions
from textmine.runtime.progress import log

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")
_GUTENBERG_MARK = re.compile(r"\*\*\* ?(START|END) OF TH(?:IS|E) PROJECT GUTENBERG EBOOK[^*]{0,300}\*\*\*")
_GUTENBERG_CLOSE = re.compile(r"\nEnd of (?:the )?Project Gutenberg(?=.{0,300}\Z)", re.DOTALL)


def read_plain(source: Source, options: FileOptions) -> Iterator[Part | Omission]:
    text = whole_text(source)
    if options.format is None and _is_table(text):
        try:
            yield from list(read_tsv(source, options))
        except InputError as error:
            advice = f"Its lines are the rows of a table; to read it as one document, give {option('format')} txt."
            raise InputError(f"{error.message} {advice}") from None
    else:
        yield Part(without_code(without_licence(source, text)))


def _is_table(text: str) -> bool:
    """Excel's "Unicode Text" and many databases' exports: short names, then rows of as many cells, some of prose."""
    if "\t" not in text[:5000].strip():
        return False
    header, *rows = (line.split("\t") for line in text[:1_000_000].strip("\n").split("\n", 51)[:51] if line.strip())
    width = len(header) - (header[-1] == "")
    rows = rows[:-1] if len(text) > 1_000_000 and len(rows) > 1 else rows
    return (
        width > 1
        and all(name.strip() and not is_sentence(name) and not name.strip().isdigit() for name in header[:width])
        and all(width <= len(cells) <= width + 1 for cells in rows)
        and any(is_sentence(cell) for cells in rows for cell in cells)
    )


def without_licence(source: Source, text: str) -> str:
    """Of a download from Project Gutenberg, only the book."""
    marks = list(_GUTENBERG_MARK.finditer(text))
    if [mark[1] for mark in marks] != ["START", "END"] * max(len(marks) // 2, 1):
        return text
    log.info("Leaving out Project Gutenberg's header and licence in %s.", source.label)
    books = (text[start.end() : end.start()] for start, end in zip(marks[::2], marks[1::2], strict=True))
    return "\n\n".join(_GUTENBERG_CLOSE.split(book)[0] for book in books)


def read_lines(source: Source, options: FileOptions) -> Iterator[Part]:
    for number, line in enumerate(text_lines(source), 1):
        if text := line.strip():
            yield Part(without_markup(text), number)


def read_tokens(source: Source, options: FileOptions) -> Iterator[Part]:
    """A sentence a line; an empty line ends a document. Later documents are named by their first line."""
    runs = groupby(enumerate(text_lines(source), 1), lambda numbered: numbered[1].isspace())
    for place, run in enumerate(run for is_empty, run in runs if not is_empty):
        lines, size = [], 0
        for number, line in run:
            lines.append(line)
            size += len(line)
            source.check_size(size, number, "An empty line ends a document: add some.")
        yield Part("".join(lines), number - len(lines) + 1 if place else None, kind="tokens")


def read_conllu(source: Source, options: FileOptions) -> Iterator[Part]:
    lines: list[str] = []
    part, size, has_words = Part("", kind="conllu"), 0, False
    for number, line in enumerate(text_lines(source), 1):
        if line[0] == "#":
            if start := _NEW_DOCUMENT.match(line):
                if has_words:
                    yield part._replace(text="".join(lines))
                lines, size, has_words = [], 0, False
                part = part._replace(row=number, id=(start[1] or "").strip())
        elif line.count("\t") == 9:
            has_words = True
        elif not line.isspace():
            raise source.error("a CoNLL-U word line has ten fields with tabs between them. Mend that line.", number)
        lines.append(line)
        size += len(line)
        source.check_size(size, number, "A '# newdoc' line starts a document: add some.")
    if has_words:
        yield part._replace(text="".join(lines))

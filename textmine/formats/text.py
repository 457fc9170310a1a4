"""Bytes as text: by the byte-order mark if there is one, else in the stated encoding or UTF-8. Nothing is guessed."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import webencodings

from textmine.errors import option
from textmine.formats.source import SPLIT_ADVICE, Source


def read_text(path: str | Path) -> str:
    """A whole text file, with every line ending in a plain line feed."""
    return whole_text(Source.of(path))


def whole_text(source: Source, advice: str = SPLIT_ADVICE) -> str:
    pieces, size = [], 0
    for piece in text_pieces(source):
        pieces.append(piece)
        size += len(piece)
        source.check_size(size, advice=advice)
    return "".join(pieces)


def text_lines(source: Source) -> Iterator[str]:
    """Each line with its line feed, in memory that does not grow with the file."""
    unfinished: list[str] = []
    size = 0
    for piece in text_pieces(source):
        finished, line_feed, rest = piece.rpartition("\n")
        if line_feed:
            yield from io.StringIO("".join([*unfinished, finished, line_feed]), newline="\n")
            unfinished, size = [], 0
        unfinished.append(rest)
        size += len(rest)
        source.check_size(size)
    if size:
        yield "".join(unfinished)


def text_pieces(source: Source) -> Iterator[str]:
    codec = codecs.lookup(source.encoding or "utf-8")
    decoder = webencodings.IncrementalDecoder(webencodings.Encoding(codec.name, codec), errors="strict")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1

    def remedy(encoding: str) -> str:
        advice = f", or name the encoding, as in {option('encoding')} {encoding}" if source.encoding else ""
        return f"Save it as UTF-8 (in Excel, 'CSV UTF-8'){advice}."

    for chunk in chain(source.chunks(), [b""]):
        try:
            piece = line_ends.decode(decoder.decode(chunk, final=not chunk), final=not chunk)
        except UnicodeError as error:
            raise source.error(
                f"it is not {(decoder.encoding or codec).name.upper()} text; Excel and Notepad often save as "
                f"Windows-1252. {remedy('cp1252')}",
                line + chunk.count(b"\n", 0, getattr(error, "start", 0)),
            ) from None
        if "\0" in piece:
            raise source.error(
                "it holds NUL bytes, as binary files and UTF-16 without a byte-order mark do. "
                f"Remove them if they are padding. {remedy('utf-16-le')}",
                line + piece.count("\n", 0, piece.index("\0")),
            )
        line += piece.count("\n")
        yield piece

"""E-mail: what each message's sender wrote, without the messages that it quotes and without the signature."""

import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from typing import Any

import webencodings

from textmine.formats.documents.document import Part
from textmine.formats.documents.html import html_text
from textmine.formats.omissions import Omission
from textmine.formats.source import Source
from textmine.formats.text import whole_text
from textmine.options.reading import FileOptions

# These go by layout, not by words, so they hold in any language.
_QUOTATION = re.compile(r"(?:^[ \t]*>.*\n)+", re.MULTILINE)
_FIELD = r"\*?\w[\w -]{0,12}[:：].*\n"
# The header of an earlier message: two fields below a rule, or four with a time among them.
_COPIED_HEADER = re.compile(
    rf"^(?:[ \t]*(?:-{{2,}}[^-\n]+-{{2,}}|_{{8,}})\s*\n(?:{_FIELD}){{2,}}"
    rf"|(?=.*(?:@|\n.*\b20\d\d\b))(?=(?:.*\n){{0,3}}.*\d:\d\d)(?:{_FIELD}){{4,}})",
    re.MULTILINE,
)
_SIGNATURE = re.compile(r"^-- ?$", re.MULTILINE)
_IS_REPLY = re.compile(r"\s*(re|aw|sv|antw|fwd?|wg|tr)\s*:", re.IGNORECASE)
_IS_FORWARDED = re.compile(r"\s*(fwd?|wg|tr)\s*:", re.IGNORECASE)
_HTML_QUOTE = re.compile(
    r"""<(?:blockquote[^<>]*type=["']?cite|div[^<>]*(?:gmail_quote|moz-cite-prefix|divRplyFwdMsg|yahoo_quoted))"""
)


def read_eml(source: Source, options: FileOptions) -> Iterator[Part | Omission]:
    yield from _read_message(source, source.load(), None)


def read_mbox(source: Source, options: FileOptions) -> Iterator[Part | Omission]:
    lines: list[bytes] = []
    number = size = 0
    with source.parsing("mbox"), source.open() as stream:
        for line in stream:
            if line.startswith(b"From ") and not (lines and lines[-1].strip()) and re.search(rb"\d:\d\d", line):
                yield from _read_message(source, b"".join(lines), number) if number else ()
                lines, number, size = [], number + 1, 0
            elif not number and line.strip():
                raise ValueError("it must start with a line 'From ...'")
            else:
                lines.append(re.sub(rb"^>(>*From )", rb"\1", line) if line[:1] == b">" else line)
                size += len(line)
                source.check_size(size // 10, advice="Remove its largest attachments.")
    yield from _read_message(source, b"".join(lines), number) if number else ()


def _read_message(source: Source, data: bytes, number: int | None) -> Iterator[Part | Omission]:
    with source.parsing("e-mail"):
        message: Any = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
        headers = {key: _header(message, key) for key in ("from", "to", "subject", "message-id")}
        if not any(headers.values()):
            raise ValueError("it has no From, To or Subject line")
        is_forwarded = bool(_IS_FORWARDED.match(headers["subject"]))  # then the earlier message is what is sent
        body = message.get_body(("plain", "html"))
        text = "" if body is None else _decoded(body, source, number)
        if body is not None and body.get_content_subtype() == "html":
            text = html_text(source, text if is_forwarded else _HTML_QUOTE.split(text)[0])
        attachments = [
            part for part in message.walk() if part.is_attachment() and part.get_content_maintype() != "image"
        ]
        sent = getattr(message["date"], "datetime", None)
    for part in attachments:
        name = part.get_filename() or part.get_content_type()
        yield Omission("attachment", "of e-mail", source.label, name, "To read one, save it as a file.")
    text = text.replace("\r\n", "\n")
    text = own_words(_COPIED_HEADER.sub("\n", text, count=1) if is_forwarded else text)
    id = headers.pop("message-id").strip("<>")
    subject = "" if _IS_REPLY.match(headers["subject"]) else headers["subject"]  # a reply only repeats it
    metadata = headers | ({"date": sent.date().isoformat()} if sent else {})
    yield Part(f"{subject}\n\n{text}".strip(), number, "message", id=id, metadata=metadata)


def _header(message: EmailMessage, key: str) -> str:
    try:
        value = str(message.get(key, ""))
    except (ValueError, IndexError, AttributeError):  # the parser of addresses fails on some malformed ones
        value = next(str(raw) for name, raw in message.raw_items() if name.lower() == key)
    return " ".join(value.encode(errors="surrogateescape").decode(errors="replace").split())


def _decoded(body: Any, source: Source, number: int | None) -> str:
    """A message that states no encoding is in the one of the run."""
    stated = body.get_content_charset()
    data = body.get_payload(decode=True)
    codec = None if stated in (None, "us-ascii") else webencodings.lookup(stated)
    if codec:
        return str(codec.codec_info.decode(data, "replace")[0])
    return whole_text(Source.in_memory(f"{source.label}, message {number or 1}", data, source.encoding))


def own_words(text: str) -> str:
    r"""A message's text without quotations, the lines that introduce them, and the signature.

    >>> own_words("Yes.\n\nOn 1 May, Ann <a@b.org> wrote:\n> Is it oiled?\n\nIt is new.\n-- \nBob")
    'Yes.\n\nIt is new.'
    """
    *before, last = _QUOTATION.split(_COPIED_HEADER.split(text + "\n", maxsplit=1)[0])
    text = "\n\n".join(filter(None, [*map(_without_attribution, before), last.strip()]))
    return _SIGNATURE.split(text, maxsplit=1)[0].strip()


def _without_attribution(text: str) -> str:
    """The lines before a quotation may say who wrote it and when: one line, or two if it was wrapped."""
    lines = text.strip().split("\n")
    if lines[-1].rstrip().endswith((":", "：")) and (len(lines[-1].split()) <= 4 or re.search(r"[@\d]", lines[-1])):
        is_wrapped = not re.search(r"\d{4}|\d:\d\d", lines[-1]) and re.search(r"\d{4}.*\d:\d\d", "".join(lines[-2:-1]))
        del lines[-2 if is_wrapped else -1 :]
    return "\n".join(lines).strip()

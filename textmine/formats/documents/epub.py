"""An e-book's chapters, in reading order."""

import re
from collections.abc import Iterator
from dataclasses import replace

from textmine.formats.archives import Package
from textmine.formats.documents.document import Part
from textmine.formats.documents.html import declared_text, html_text
from textmine.formats.documents.plain import without_licence
from textmine.formats.safe_xml import parse_xml
from textmine.formats.source import Source
from textmine.options.reading import FileOptions

# HTML's parser does not know that XHTML's <title/> or <script/> is closed, and would take the rest for its content.
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea)\b[^<>]*/>")


def read_epub(source: Source, options: FileOptions) -> Iterator[Part]:
    with source.parsing("epub"):
        package = Package(replace(source, encoding="utf-8"))
        listing = parse_xml(package["META-INF/container.xml"]).find(".//{*}rootfile").get("full-path")
        book = parse_xml(package[listing])
        items = {item.get("id"): item for item in book.iterfind("{*}manifest/{*}item")}
        spine = (items[entry.get("idref")] for entry in book.iterfind("{*}spine/{*}itemref"))
        names = [
            package.resolve(item.get("href"), listing) for item in spine if "nav" not in item.get("properties", "")
        ]
        if "META-INF/encryption.xml" in package:  # which may list only fonts
            locked = parse_xml(package["META-INF/encryption.xml"]).iter("{*}CipherReference")
            if {package.resolve(entry.get("URI"), "") for entry in locked} & set(names):
                raise source.error("it is locked against copying. Use an edition that is not.")
        chapters = [html_text(source, _SELF_CLOSED.sub("", declared_text(package[name]))) for name in names]
    yield Part(without_licence(source, "\n\n".join(filter(None, chapters))))

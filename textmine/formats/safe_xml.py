"""XML that cannot make the parser read other files, use the network or exhaust memory."""

import re
from html.entities import html5
from typing import Any

from lxml import etree

from textmine.formats.source import Source

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def parse_xml(source: Source, *, html_entities: bool = False) -> Any:
    """The root element. Only entities that the file itself defines are expanded, within libxml2's limits.

    `html_entities` stand in for those of a DTD that is not loaded, such as &ndash;.
    """
    data = source.load()
    if html_entities and b"<!DOCTYPE" in data[:4096] and b"<!ENTITY" not in data:
        data = re.sub(rb"&(\w+;)", _as_number, data)
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, load_dtd=False)
    with source.parsing("XML"):
        return etree.fromstring(data, parser)


def _as_number(entity: re.Match[bytes]) -> bytes:
    return b"".join(b"&#%d;" % ord(character) for character in html5.get(entity[1].decode(), "")) or entity[0]


def xml_bytes(root: Any) -> bytes:
    return bytes(etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True)) + b"\n"


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2] if isinstance(element.tag, str) else ""

"""Reading and writing a terminology in any of its formats."""

import re
from dataclasses import dataclass
from pathlib import Path

from textmine.errors import OptionError
from textmine.formats.source import Source
from textmine.formats.terminologies import solr
from textmine.formats.terminologies.concepts import Concept, Label, make_id, merged
from textmine.formats.terminologies.glossary import check_languages, glossary_concepts, open_glossary
from textmine.formats.text import read_text
from textmine.runtime.files import atomic_file

_FORMAT_OF_SUFFIX = {
    **dict.fromkeys([".csv", ".tsv", ".xlsx"], "glossary"),
    **dict.fromkeys([".ttl", ".nt", ".rdf", ".owl", ".skos"], "skos"),
    **dict.fromkeys([".txt", ".solr"], "solr"),
    ".tbx": "tbx",
}


@dataclass(frozen=True)
class Terminology:
    concepts: list[Concept]
    format: str = ""  # glossary, list, skos, solr or tbx; empty if it came from no file
    path: Path = Path()


def read_terminology(path: str | Path, language: str = "") -> Terminology:
    """`language` is the one that labels without a language will be taken for."""
    path = Path(path).expanduser()
    source, suffix = Source.of(path), path.suffix.lower()
    format = _FORMAT_OF_SUFFIX.get(suffix, "solr")
    if suffix in (".xls", ".ods", ".docx", ".pdf", ".json", ".jsonl", ".jsonld", ".parquet"):
        raise source.error(
            f"a terminology cannot be a {suffix} file. Save it as xlsx, csv, txt, TBX, Turtle or RDF/XML."
        )
    if suffix == ".xml":
        from textmine.formats.safe_xml import local_name, parse_xml

        format = "skos" if local_name(parse_xml(source)) == "RDF" else "tbx"
    if format == "glossary":
        glossary = open_glossary(path)
        check_languages(source, glossary, language)
        concepts = glossary_concepts(glossary)
    elif format == "skos":
        from textmine.formats.terminologies.skos import read_skos

        concepts = read_skos(path)
    elif format == "tbx":
        from textmine.formats.terminologies.tbx import read_tbx

        concepts = read_tbx(path)
    elif solr.looks_like_solr(text := read_list_text(path)) or suffix == ".solr":
        concepts = solr.read_solr(source, text)
    else:
        format = "list"
        concepts = merged(Concept(make_id(entry), [Label(entry, kind="preferred")]) for entry in list_entries(text))
    return Terminology(concepts, format, path)


def read_list_text(path: Path) -> str:
    """Excel saves a table as "Unicode Text" in a .txt file. A Solr file has tabs only beside its own marks."""
    text = read_text(path)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if 2 * sum(bool(re.search(r"[^\s,>] *\t\s*[^\s,=]", line)) for line in lines) >= len(lines) > 0:
        raise Source.of(path).error("its lines hold tabs, as a table's do. If it is one, rename it to .tsv.")
    return text


def list_entries(text: str) -> list[str]:
    """An entry a line. A comment starts with '# ', so that a hashtag can be an entry."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return [line for line in lines if line and not line.startswith("# ")]


def output_format(path: Path, original: Terminology) -> str:
    """The format that a file's name asks for."""
    suffix = path.suffix.lower()
    if original.format and suffix == original.path.suffix.lower():
        return original.format
    if suffix not in _FORMAT_OF_SUFFIX:
        raise OptionError(
            f"Cannot tell a terminology format from the name {path}. End it in .txt for Solr, .ttl or .rdf for SKOS, "
            ".tbx for TBX, or .csv or .xlsx for a glossary."
        )
    return _FORMAT_OF_SUFFIX[suffix]


def write_terminology(
    original: Terminology, additions: list[Concept], path: Path, *, format: str, language: str, base_uri: str
) -> None:
    """Write a terminology with additions. In its own format the original is extended, so that all of it stays."""
    by_id = {concept.id: concept for concept in merged([*original.concepts, *additions])}
    suffix = path.suffix.lower()
    extended = original.path if format == original.format else None
    additions = additions if extended else list(by_id.values())
    if format == "glossary":
        from textmine.formats.tables.results import write_table
        from textmine.formats.terminologies.glossary_writing import extended_glossary, glossary_frame

        if suffix != original.path.suffix.lower():
            write_table(glossary_frame(list(by_id.values()), language), path)
            return
        content = extended_glossary(original.path, additions, by_id, language, suffix)
    elif format == "skos":
        from textmine.formats.terminologies.skos import skos_bytes

        content = skos_bytes(extended, additions, by_id, suffix, language, base_uri)
    elif format == "tbx":
        from textmine.formats.terminologies.tbx import tbx_bytes

        content = tbx_bytes(extended, additions, by_id, language)
    elif format == "solr":
        content = solr.solr_text(extended, additions, language).encode()
    else:
        entries = dict.fromkeys(label.text for concept in additions for label in concept.labels)
        content = "".join(f"{line}\n" for line in [read_text(original.path).rstrip("\n"), *entries]).encode()
    with atomic_file(path) as draft:
        draft.write_bytes(content)

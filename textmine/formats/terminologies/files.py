"""Reading and writing a terminology in any of its formats."""

import re
from dataclasses import dataclass
from pathlib import Path

from textmine.errors import InputError, OptionError, option
from textmine.formats.omissions import warn_of
from textmine.formats.source import Source
from textmine.formats.terminologies import obo, solr
from textmine.formats.terminologies.concepts import Concept, Label, make_id, merged
from textmine.formats.terminologies.glossary import check_languages, glossary_concepts, open_glossary
from textmine.formats.text import read_text
from textmine.options.export import WritingOptions
from textmine.runtime.files import atomic_file
from textmine.runtime.progress import log

_FORMAT_OF_SUFFIX = {
    **dict.fromkeys([".csv", ".tsv", ".xlsx"], "glossary"),
    **dict.fromkeys([".ttl", ".nt", ".rdf", ".owl", ".skos"], "skos"),
    **dict.fromkeys([".txt", ".solr"], "solr"),
    ".tbx": "tbx",
}
_UNREAD = (".xls", ".ods", ".docx", ".pdf", ".json", ".jsonl", ".jsonld", ".parquet", ".owx", ".ofn", ".omn")


class NoEntriesError(InputError):
    """There is nothing to write, and the format allows no file without entries."""


@dataclass(frozen=True)
class Terminology:
    concepts: list[Concept]
    format: str = ""  # glossary, list, obo, owl, skos, solr or tbx; empty if it came from no file
    path: Path = Path()


def read_terminology(path: str | Path, language: str = "") -> Terminology:
    """`language` is the one that labels without a language will be taken for."""
    path = Path(path).expanduser()
    source, suffix = Source.of(path), path.suffix.lower()
    format = "obo" if suffix == ".obo" else _FORMAT_OF_SUFFIX.get(suffix, "solr")
    if suffix in _UNREAD:
        raise source.error(
            f"a terminology cannot be a {suffix} file. Save it as xlsx, csv, txt, TBX, OBO, Turtle or RDF/XML."
        )
    if suffix == ".xml":
        from textmine.formats.safe_xml import local_name, parse_xml

        format = "skos" if local_name(parse_xml(source)) in ("RDF", "Ontology") else "tbx"
    if format == "glossary":
        glossary, omissions = open_glossary(path)
        check_languages(source, glossary, language)
        warn_of(omissions)
        concepts = glossary_concepts(source, glossary, language)
    elif format == "skos":
        from textmine.formats.terminologies.rdf import read_rdf

        format, concepts = read_rdf(path)
    elif format == "tbx":
        from textmine.formats.terminologies.tbx import read_tbx

        concepts = read_tbx(path)
    elif format == "obo" or re.search(r"^\[Term\]\s*\nid:", text := read_list_text(path), re.MULTILINE):
        format, concepts = "obo", obo.read_obo(path)
    elif suffix == ".solr" or solr.looks_like_solr(text):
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


def output_format(path: Path, original: Terminology, asked: str | None = None) -> str:
    """The format that is asked for by name, or else by the file's extension."""
    suffix = path.suffix.lower()
    if asked in ("csv", "xlsx") and suffix != f".{asked}":
        raise OptionError(f"With {option('to')} {asked}, the name {path} must end in .{asked}.")
    if asked and asked not in ("csv", "xlsx"):
        return asked
    if original.format and suffix == original.path.suffix.lower():
        return original.format
    if suffix not in _FORMAT_OF_SUFFIX:
        raise OptionError(
            f"Cannot tell a terminology format from the name {path}. End it in .txt for Solr, .ttl or .rdf for SKOS, "
            ".tbx for TBX, or .csv or .xlsx for a glossary."
        )
    return _FORMAT_OF_SUFFIX[suffix]


def write_terminology(
    original: Terminology, additions: list[Concept], path: Path, format: str, language: str, options: WritingOptions
) -> None:
    """Write a terminology with additions. In its own format the original is extended, so that all of it stays."""
    by_id = {concept.id: concept for concept in merged([*original.concepts, *additions])}
    if _is_extended(original, format, path):
        content = _extended(original, additions, by_id, path, language, options)
    else:
        if unnamed := [key for key, concept in by_id.items() if not concept.labels]:
            log.warning("Entries without a term, such as %s, are not written: %d.", unnamed[0], len(unnamed))
        concepts = [concept for concept in by_id.values() if concept.labels]
        if format == "glossary":
            from textmine.formats.tables.results import write_table
            from textmine.formats.terminologies.glossary_writing import glossary_frame

            write_table(glossary_frame(concepts, language), path)
            return
        content = _new(concepts, format, path, language, options, original.path.stem)
    with atomic_file(path) as draft:
        draft.write_bytes(content)


def _is_extended(original: Terminology, format: str, path: Path) -> bool:
    if (original.format, format) == ("tbx", "tbx2"):
        from textmine.formats.terminologies.tbx import tbx_version

        return tbx_version(original.path) == 2
    return format == original.format and (format != "glossary" or path.suffix.lower() == original.path.suffix.lower())


def _new(concepts: list[Concept], format: str, path: Path, language: str, options: WritingOptions, name: str) -> bytes:
    by_id = {concept.id: concept for concept in concepts}
    if format == "solr":
        return solr.solr_text(None, concepts, by_id, language).encode()
    if all(format == "skos" and concept.is_obsolete for concept in concepts):
        raise NoEntriesError(
            f"There is no entry to write, and {format.upper()} allows no file without one, so {path} is not written. "
            f"Accept some rows, or lower {option('min_score')}."
        )
    if format == "skos":
        from textmine.formats.terminologies.skos import SkosWriter

        writer = SkosWriter(by_id, options.base_uri, path.suffix.lower())
        return writer.new_scheme(language, options.scheme_title or name or "Terminology", options.scheme_license)
    from textmine.formats.terminologies.tbx import tbx_bytes

    return tbx_bytes(None, concepts, by_id, language, 2 if format == "tbx2" else 3)


def _extended(
    original: Terminology,
    additions: list[Concept],
    by_id: dict[str, Concept],
    path: Path,
    language: str,
    options: WritingOptions,
) -> bytes:
    if original.format == "glossary":
        from textmine.formats.terminologies.glossary_writing import extended_glossary

        return extended_glossary(original.path, additions, by_id, language)
    if original.format == "tbx":
        from textmine.formats.terminologies.tbx import tbx_bytes

        return tbx_bytes(original.path, additions, by_id, language)
    if original.format in ("skos", "owl"):
        from textmine.formats.terminologies.skos import SkosWriter

        writer = SkosWriter(by_id, options.base_uri, path.suffix.lower())
        extend = writer.extended_ontology if original.format == "owl" else writer.extended_thesaurus
        return extend(original.path, additions)
    if original.format == "list":
        entries = dict.fromkeys(label.text for concept in additions for label in concept.labels)
        return "".join(f"{line}\n" for line in [read_text(original.path).rstrip("\n"), *entries]).encode()
    write = obo.obo_text if original.format == "obo" else solr.solr_text
    return write(original.path, additions, by_id, language).encode()

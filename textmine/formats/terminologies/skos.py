"""SKOS, in Turtle, N-Triples or RDF/XML."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lxml import etree
from rdflib import RDF, SKOS, Graph, Literal, Namespace, URIRef

from textmine.formats.safe_xml import XML_LANG, parse_xml, xml_bytes
from textmine.formats.source import Source
from textmine.formats.tables.grid import column_key
from textmine.formats.terminologies.concepts import Concept, Field, Label, LabelKind, in_one_hierarchy, xml_safe
from textmine.formats.text import text_pieces, whole_text

_SYNTAX_OF_SUFFIX = {".rdf": "xml", ".xml": "xml", ".owl": "xml", ".nt": "nt"}
_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_LABEL_KINDS: dict[str, LabelKind] = {"prefLabel": "preferred", "altLabel": "synonym", "hiddenLabel": "hidden"}
_FIELD_PROPERTIES = {
    "definition": SKOS.definition,
    "example": SKOS.example,
    "context": SKOS.example,
    "notation": SKOS.notation,
    "note": SKOS.note,
    "notes": SKOS.note,
    "scope note": SKOS.scopeNote,
    "scopenote": SKOS.scopeNote,
}
_STRUCTURE = {RDF.type, SKOS.broader, SKOS.narrower, SKOS.related, SKOS.inScheme, SKOS.topConceptOf}
_URI = re.compile(r"(https?|urn|file|tag):[^\s<>\"{}|\\^`]+")
_RDF_ROOT = f"{{{RDF}}}RDF"


def read_skos(path: Path) -> list[Concept]:
    graph = _parse(path)
    labelled = {
        *graph.subjects(SKOS.prefLabel),
        *graph.subjects(_XL.prefLabel),
        *graph.subjects(RDF.type, SKOS.Concept),
    }
    containers = (SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection)
    nodes = labelled - {node for kind in containers for node in graph.subjects(RDF.type, kind)}
    return [_concept(graph, node) for node in sorted(node for node in nodes if isinstance(node, URIRef))]


def _is_xml(path: Path) -> bool:
    if path.suffix.lower() in (".skos", ".owl"):  # both syntaxes go by these names
        return bool(re.match(r"\s*(<[?!]|<[\w:]+\s)", next(text_pieces(Source.of(path)))))
    return _SYNTAX_OF_SUFFIX.get(path.suffix.lower()) == "xml"


def _parse(path: Path) -> Graph:
    source = Source.of(path)
    # rdflib gets the XML only after a parser with limits has been through it.
    data, syntax = (etree.tostring(parse_xml(source)), "xml") if _is_xml(path) else (whole_text(source), "turtle")
    with source.parsing("RDF/XML" if syntax == "xml" else "Turtle"):
        return Graph().parse(data=data, format=syntax, publicID=path.resolve().as_uri())


def _concept(graph: Graph, node: URIRef) -> Concept:
    concept = Concept(str(node))
    for name, kind in _LABEL_KINDS.items():
        reified = [form for label in graph.objects(node, _XL[name]) for form in graph.objects(label, _XL.literalForm)]
        literals = [each for each in (*graph.objects(node, SKOS[name]), *reified) if isinstance(each, Literal)]
        for text, language in sorted({(each.strip(), each.language or "") for each in literals if each.strip()}):
            concept.labels.append(Label(text, language, kind))
    for predicate, value in sorted(graph.predicate_objects(node), key=str):
        name = re.split("[#/]", str(predicate))[-1]
        if predicate not in _STRUCTURE and name not in _LABEL_KINDS and isinstance(value, Literal | URIRef):
            concept.fields.append(Field(name, str(value), getattr(value, "language", None) or ""))
    concept.broader = sorted(map(str, {*graph.objects(node, SKOS.broader), *graph.subjects(SKOS.narrower, node)}))
    concept.related = sorted(map(str, graph.objects(node, SKOS.related)))
    return concept


def skos_bytes(
    path: Path | None, additions: list[Concept], by_id: dict[str, Concept], suffix: str, language: str, base_uri: str
) -> bytes:
    """The original, if any, with new statements after it. In the same syntax, its order and comments stay too."""
    original, added = _parse(path) if path else Graph(), _new_graph()
    if not path:
        added.add((URIRef(f"{base_uri}scheme"), RDF.type, SKOS.ConceptScheme))
    schemes = list((original if path else added).subjects(RDF.type, SKOS.ConceptScheme))
    for concept in additions:
        node = _node(concept.id, base_uri)
        if (node, None, None) not in original:
            added.add((node, RDF.type, SKOS.Concept))
            added += [(node, SKOS.inScheme, scheme) for scheme in schemes if len(schemes) == 1]
        added += _statements(concept, by_id, "" if path else language, base_uri)
    syntax = _SYNTAX_OF_SUFFIX.get(suffix, "turtle")
    if not path:
        return _serialized(added, syntax)
    source, is_xml = Source.of(path), _is_xml(path)
    if is_xml and (syntax == "xml" or suffix == path.suffix.lower()) and (root := parse_xml(source)).tag == _RDF_ROOT:
        for description in list(etree.parse(io.BytesIO(_relative(_serialized(added, "xml"), path))).getroot()):
            if XML_LANG in root.attrib:
                description.set(XML_LANG, "")
            root.append(description)
        return xml_bytes(root)
    if not is_xml and (syntax == "turtle" or suffix == path.suffix.lower() == ".nt"):
        return f"{whole_text(source).rstrip()}\n\n".encode() + _relative(_serialized(added, syntax), path)
    whole = _new_graph()
    whole += sorted([*original, *added], key=str)
    return _serialized(whole, syntax)


def _relative(statements: bytes, original: Path) -> bytes:
    """Reading made URIs such as <#oil> absolute. In a file of another name, only the relative ones still match."""
    uri = original.resolve().as_uri().encode()
    base = b"%s(?=#)|%s/" % (re.escape(uri), re.escape(uri.rpartition(b"/")[0]))
    return re.sub(b'(?<=[<"])(?:%s)' % base, b"", statements)


def _new_graph() -> Graph:
    graph = Graph(store="SimpleMemory", bind_namespaces="core")  # this store keeps the order, so output is repeatable
    graph.bind("skos", SKOS)
    return graph


def _serialized(graph: Graph, syntax: str) -> bytes:
    return graph.serialize(format=syntax, encoding="utf-8")


def _node(concept_id: str, base_uri: str) -> URIRef:
    return URIRef(concept_id if _URI.fullmatch(concept_id) else base_uri + quote(concept_id, safe=""))


def _statements(concept: Concept, by_id: dict[str, Concept], language: str, base_uri: str) -> Iterator[Any]:
    node = _node(concept.id, base_uri)
    for tag, labels in concept.by_language(language).items():
        for label in labels:
            predicate = {"preferred": SKOS.prefLabel, "hidden": SKOS.hiddenLabel}.get(label.kind, SKOS.altLabel)
            yield node, predicate, _literal(label.text, tag)
            if label.note:
                yield node, SKOS.editorialNote, _literal(f"{label.text}: {label.note}", "")
    for field in concept.fields:
        known = _FIELD_PROPERTIES.get(column_key(field.name))
        yield node, known or SKOS.note, _literal(field.text if known else f"{field.name}: {field.text}", field.language)
    for parent in concept.broader:
        yield node, SKOS.broader, _node(parent, base_uri)
        yield _node(parent, base_uri), SKOS.narrower, node
    for other in concept.related:
        if not in_one_hierarchy(concept.id, other, by_id):
            yield node, SKOS.related, _node(other, base_uri)
            yield _node(other, base_uri), SKOS.related, node


def _literal(text: str, language: str) -> Literal:
    tag = "-".join(re.findall("[A-Za-z0-9]+", language))
    is_valid = not tag or tag.partition("-")[0].isalpha()  # a code such as 1031 must be marked as private
    return Literal(xml_safe(text), lang=(tag if is_valid else f"x-{tag}") or None)

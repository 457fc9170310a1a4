"""Writing SKOS that SkoHub's shapes accept, and adding to a thesaurus or an OWL ontology."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lxml import etree
from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, VANN, Graph, Literal, URIRef

from textmine.formats.safe_xml import XML_LANG, parse_xml, xml_bytes
from textmine.formats.source import Source
from textmine.formats.tables.headers import column_key
from textmine.formats.terminologies.concepts import Concept, Label, ancestors, in_one_hierarchy, xml_safe
from textmine.formats.terminologies.language_tags import well_formed
from textmine.formats.terminologies.rdf import OBO_IN_OWL, SYNTAX_OF_SUFFIX, is_xml, parse_rdf
from textmine.formats.text import whole_text

_FIELD_PROPERTIES = {
    "definition": SKOS.definition,
    "example": SKOS.example,
    "context": SKOS.example,
    "notation": SKOS.notation,
    "scope note": SKOS.scopeNote,
    "scopenote": SKOS.scopeNote,
}
_LABEL_PROPERTIES = {"preferred": SKOS.prefLabel, "hidden": SKOS.hiddenLabel}
_URI = re.compile(r"(https?|urn|file|tag):[^\s<>\"{}|\\^`]+")
_RDF_ROOT = f"{{{RDF}}}RDF"
Triple = tuple[Any, Any, Any]


@dataclass(frozen=True)
class SkosWriter:
    by_id: dict[str, Concept]  # all concepts, with what is added to them
    base_uri: str
    suffix: str

    def new_scheme(self, language: str, title: str, license: str | None) -> bytes:
        """A concept whose labels are all hidden can have no preferred one, so it is written as deprecated instead."""
        graph, scheme = _new_graph(), URIRef(f"{self.base_uri}scheme")
        graph += [
            (scheme, RDF.type, SKOS.ConceptScheme),
            (scheme, DCTERMS.title, _literal(title, language)),
            (scheme, DCTERMS.description, _literal("Written by textmine", "en")),
            (scheme, VANN.preferredNamespaceUri, Literal(self.base_uri)),
            *([(scheme, DCTERMS.license, URIRef(license))] if license else []),
        ]
        current = {key: concept for key, concept in self.by_id.items() if not concept.is_obsolete}
        for concept in self.by_id.values():
            node = self._node(concept.id)
            if concept.id in current:
                # In a cycle of parents, each is at the top.
                above = ancestors(concept.id, current) & current.keys()
                is_top = not above or (concept.id in above and all(concept.id in ancestors(a, current) for a in above))
                graph += _membership(node, scheme, is_top)
            else:
                graph.add((node, OWL.deprecated, Literal(True)))
            graph += self._labels(node, concept.by_language(language), needs_preferred=True)
            graph += self._fields(node, concept, language)
            graph += self._links(concept, current, language)
        return self._serialized(graph)

    def extended_thesaurus(self, path: Path, additions: list[Concept]) -> bytes:
        original, added = parse_rdf(path), _new_graph()
        schemes = list(original.subjects(RDF.type, SKOS.ConceptScheme))
        has_tops = (None, SKOS.hasTopConcept, None) in original or (None, SKOS.topConceptOf, None) in original
        for concept in additions:
            node = self._node(concept.id)
            if (node, None, None) not in original:
                added.add((node, RDF.type, SKOS.Concept))
                if len(schemes) == 1:
                    added += _membership(node, schemes[0], is_top=has_tops and not concept.broader)
            added += self._labels(node, concept.by_language(""), needs_preferred=False)
            added += self._links(concept, self.by_id, "")
        return self._appended(path, original, added)

    def extended_ontology(self, path: Path, additions: list[Concept]) -> bytes:
        original, added = parse_rdf(path), _new_graph()
        is_obo = (None, OBO_IN_OWL.hasExactSynonym, None) in original
        synonym = OBO_IN_OWL.hasExactSynonym if is_obo else SKOS.altLabel
        for concept in additions:
            node = self._node(concept.id)
            if (node, None, None) not in original:
                added.add((node, RDF.type, OWL.Class))
            for label in concept.labels:
                predicate = {"preferred": RDFS.label, "hidden": SKOS.hiddenLabel}.get(label.kind, synonym)
                added.add((node, predicate, _literal(label.text, label.language)))
            added += [(node, RDFS.subClassOf, self._node(parent)) for parent in concept.broader]
            added += [(node, SKOS.related, self._node(other)) for other in concept.related]
        for used in (SKOS.altLabel, SKOS.hiddenLabel, SKOS.related):
            if (None, used, None) in added:
                added.add((used, RDF.type, OWL.AnnotationProperty))  # OWL 2 DL wants each one declared
        return self._appended(path, original, added)

    def _appended(self, path: Path, original: Graph, added: Graph) -> bytes:
        """The original with new statements after it. In the same syntax, its order and comments stay too."""
        source, is_same = Source.of(path), self.suffix == path.suffix.lower()
        syntax = SYNTAX_OF_SUFFIX.get(self.suffix, "turtle")
        if is_xml(path) and (syntax == "xml" or is_same) and (root := parse_xml(source)).tag == _RDF_ROOT:
            for description in list(etree.parse(io.BytesIO(_relative(self._serialized(added, "xml"), path))).getroot()):
                if XML_LANG in root.attrib:
                    description.set(XML_LANG, "")
                root.append(description)
            return xml_bytes(root)
        if not is_xml(path) and (syntax == "turtle" or is_same):
            statements = self._serialized(added, "nt" if syntax == "nt" else "turtle")
            return f"{whole_text(source).rstrip()}\n\n".encode() + _relative(statements, path)
        whole = _new_graph()
        whole += sorted([*original, *added], key=str)
        return self._serialized(whole)

    def _serialized(self, graph: Graph, syntax: str = "") -> bytes:
        return graph.serialize(format=syntax or SYNTAX_OF_SUFFIX.get(self.suffix, "turtle"), encoding="utf-8")

    def _node(self, concept_id: str) -> URIRef:
        return URIRef(concept_id if _URI.fullmatch(concept_id) else self.base_uri + quote(concept_id, safe=""))

    @staticmethod
    def _labels(node: URIRef, by_language: dict[str, list[Label]], needs_preferred: bool) -> Iterator[Triple]:
        for tag, (first, *others) in by_language.items():
            if needs_preferred and first.kind != "hidden":
                first = replace(first, kind="preferred")
            for label in (first, *others):
                yield node, _LABEL_PROPERTIES.get(label.kind, SKOS.altLabel), _literal(label.text, tag)
                for note in label.notes:
                    yield node, SKOS.editorialNote, _literal(f"{label.text}: {note}", tag)

    @staticmethod
    def _fields(node: URIRef, concept: Concept, language: str) -> Iterator[Triple]:
        defined = set()
        for field in concept.fields:
            predicate, tag = _FIELD_PROPERTIES.get(column_key(field.name)), field.language or language
            if predicate == SKOS.definition:  # a language has one, and any further one is a note
                predicate = None if tag.lower() in defined else predicate
                defined.add(tag.lower())
            text = field.text if predicate else str(field)
            yield node, predicate or SKOS.note, _literal(text, "" if predicate == SKOS.notation else tag)

    def _links(self, concept: Concept, members: dict[str, Concept], language: str) -> Iterator[Triple]:
        """Only members of the scheme can be linked. A link to anything else is a mapping or a note."""
        node = self._node(concept.id)
        related = [other for other in concept.related if not in_one_hierarchy(concept.id, other, self.by_id)]
        for targets, predicate, inverse, mapping in (
            (concept.broader, SKOS.broader, SKOS.narrower, SKOS.broadMatch),
            (related, SKOS.related, SKOS.related, SKOS.relatedMatch),
        ):
            for target in targets:
                if concept.id in members and target in members:
                    yield from ((node, predicate, self._node(target)), (self._node(target), inverse, node))
                elif _URI.fullmatch(target) or target in self.by_id:
                    yield node, mapping, self._node(target)
                else:
                    yield node, SKOS.note, _literal(f"{predicate.fragment}: {target}", language)


def _membership(node: URIRef, scheme: Any, is_top: bool) -> list[Triple]:
    top = [(node, SKOS.topConceptOf, scheme), (scheme, SKOS.hasTopConcept, node)]
    return [(node, RDF.type, SKOS.Concept), (node, SKOS.inScheme, scheme), *top * is_top]


def _relative(statements: bytes, original: Path) -> bytes:
    """Reading made URIs such as <#oil> absolute. In a file of another name, only the relative ones still match."""
    uri = original.resolve().as_uri().encode()
    base = b"%s(?=#)|%s/" % (re.escape(uri), re.escape(uri.rpartition(b"/")[0]))
    return re.sub(b'(?<=[<"])(?:%s)' % base, b"", statements)


def _new_graph() -> Graph:
    graph = Graph(store="SimpleMemory", bind_namespaces="core")  # this store keeps the order, so output is repeatable
    for prefix, namespace in (("skos", SKOS), ("dct", DCTERMS), ("vann", VANN), ("oboInOwl", OBO_IN_OWL)):
        graph.bind(prefix, namespace)
    return graph


def _literal(text: str, language: str) -> Literal:
    return Literal(xml_safe(text), lang=well_formed(language) or None)

"""Reading SKOS thesauri and OWL ontologies, in Turtle, N-Triples or RDF/XML."""

import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from lxml import etree
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef

from textmine.formats.omissions import Omission, warn_of
from textmine.formats.safe_xml import local_name, parse_xml
from textmine.formats.source import Source
from textmine.formats.terminologies.concepts import Concept, Field, Label, LabelKind, kind_of_statuses, merged
from textmine.formats.terminologies.obo import add_synonym
from textmine.formats.text import text_pieces, whole_text

SYNTAX_OF_SUFFIX = {".rdf": "xml", ".xml": "xml", ".owl": "xml", ".nt": "nt"}
OBO_IN_OWL = Namespace("http://www.geneontology.org/formats/oboInOwl#")
_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_LABEL_KINDS: dict[str, LabelKind] = {"prefLabel": "preferred", "altLabel": "synonym", "hiddenLabel": "hidden"}
# By their local names. IAO_0000118 is "alternative label" in the OBO Foundry's ontologies.
_SYNONYM_SCOPES = {f"has{scope.title()}Synonym": scope for scope in ("exact", "related", "broad", "narrow")} | {
    "hasSynonym": "exact",
    "IAO_0000118": "exact",
}
_FIELD_NAMES = {"IAO_0000115": "definition", "comment": "note"}
_STRUCTURE = {RDF.type, RDFS.subClassOf, SKOS.broader, SKOS.narrower, SKOS.related, SKOS.inScheme, SKOS.topConceptOf}


def read_rdf(path: Path) -> tuple[str, list[Concept]]:
    """The concepts, and whether most of them are in "skos" or in "owl"."""
    graph = parse_rdf(path)

    def typed(*kinds: URIRef) -> set[URIRef]:
        return {node for kind in kinds for node in graph.subjects(RDF.type, kind) if isinstance(node, URIRef)}

    labelled = {node for name in (SKOS.prefLabel, _XL.prefLabel, SKOS.hiddenLabel) for node in graph.subjects(name)}
    nodes = typed(SKOS.Concept) | {node for node in labelled if isinstance(node, URIRef)}
    nodes -= typed(SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection)
    # The classes in a thesaurus are the types of its concepts.
    classes = set() if typed(SKOS.Concept) else typed(OWL.Class, RDFS.Class, OWL.NamedIndividual) - {OWL.Thing}
    nameless = [node for node in graph.subjects(RDF.type, SKOS.Concept) if not isinstance(node, URIRef)]
    names = sorted(str(graph.value(node, SKOS.prefLabel) or "") for node in nameless)
    warn_of(Omission("concept", "no URI", str(path), name, "Give each one a URI.") for name in names)
    concepts = [_concept(graph, node, node in classes) for node in sorted(nodes | classes)]
    return "owl" if len(classes - nodes) > len(nodes) else "skos", merged(
        concept for concept in concepts if concept.labels or URIRef(concept.id) in nodes
    )


def is_xml(path: Path) -> bool:
    if path.suffix.lower() in (".skos", ".owl"):  # both syntaxes go by these names
        return bool(re.match(r"\s*(<[?!]|<[\w:]+\s)", next(text_pieces(Source.of(path)))))
    return SYNTAX_OF_SUFFIX.get(path.suffix.lower()) == "xml"


def parse_rdf(path: Path) -> Graph:
    source = Source.of(path)
    if is_xml(path):  # rdflib gets the XML only after a parser with limits has been through it
        root = parse_xml(source)
        data, syntax, is_rdf = etree.tostring(root), "xml", local_name(root) != "Ontology"
    else:
        data, syntax = whole_text(source), "turtle"
        is_rdf = not re.match(r"\s*(Prefix|Ontology)[(:]", data)
    if not is_rdf:
        raise source.error("it is OWL in a syntax that is not RDF. Save it as RDF/XML or Turtle, as Protégé can.")
    with source.parsing("RDF/XML" if syntax == "xml" else "Turtle"):
        return Graph().parse(data=data, format=syntax, publicID=path.resolve().as_uri())


def _concept(graph: Graph, node: URIRef, is_class: bool) -> Concept:
    concept = Concept(str(node))
    for name, kind in _LABEL_KINDS.items():
        reified = [form for label in graph.objects(node, _XL[name]) for form in graph.objects(label, _XL.literalForm)]
        literals = [each for each in (*graph.objects(node, SKOS[name]), *reified) if isinstance(each, Literal)]
        for text, language in sorted({(each.strip(), each.language or "") for each in literals if each.strip()}):
            concept.labels.append(Label(text, language, kind))
    has_preferred = any(label.kind == "preferred" for label in concept.labels)
    for predicate, value in sorted(graph.predicate_objects(node), key=str):
        name, language = _last_part(predicate), getattr(value, "language", None) or ""
        if (
            predicate in _STRUCTURE
            or name in _LABEL_KINDS
            or not isinstance(value, Literal | URIRef)
            or not value.strip()
        ):
            continue
        if predicate == RDFS.label and not has_preferred:
            concept.labels.append(Label(" ".join(value.split()), language, "preferred"))
        elif name in _SYNONYM_SCOPES and isinstance(value, Literal):
            add_synonym(concept, Label(" ".join(value.split()), language), _SYNONYM_SCOPES[name])
        else:
            concept.fields.append(Field(_FIELD_NAMES.get(name, name), str(value), language))
    if is_class and not any(label.kind == "preferred" for label in concept.labels) and (text := _name_in_uri(node)):
        concept.labels.insert(0, Label(text, kind="preferred"))
    if kind_of_statuses(concept.fields) == "hidden":
        concept.labels = [replace(label, kind="hidden") for label in concept.labels]
    parents = {*graph.objects(node, SKOS.broader), *graph.subjects(SKOS.narrower, node)}
    if is_class:
        types = (each for each in graph.objects(node, RDF.type) if (node, RDF.type, OWL.NamedIndividual) in graph)
        parents |= {*graph.objects(node, RDFS.subClassOf), *types} - {OWL.Thing, OWL.NamedIndividual, node}
    concept.broader = sorted(str(parent) for parent in parents if isinstance(parent, URIRef))
    concept.related = sorted(map(str, graph.objects(node, SKOS.related)))
    return concept


def _last_part(uri: object) -> str:
    return re.split("[#/]", str(uri))[-1]


def _name_in_uri(node: URIRef) -> str:
    """A class without a label is often named in its URI, unless that is a code.

    >>> _name_in_uri(URIRef("http://example.org/#BlackHole")), _name_in_uri(URIRef("http://example.org/GO_0005623"))
    ('Black Hole', '')
    """
    name = unquote(_last_part(node))
    return "" if re.search(r"\d{3}|:", name) else " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).split())

"""What receiving tools demand of a file, restated from their published schemas for the parts that textmine writes."""

import io

import pyshacl
from lxml import etree
from rdflib import Graph

# After skohub.shacl.ttl in github.com/skohub-io/skohub-shapes, with its warnings as violations.
_SKOHUB = """
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix dct: <http://purl.org/dc/terms/> . @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix vann: <http://purl.org/vocab/vann/> .
[] a sh:NodeShape ; sh:targetClass skos:ConceptScheme ; sh:property
  [ sh:path dct:title ; sh:minCount 1 ; sh:datatype rdf:langString ],
  [ sh:path dct:description ; sh:minCount 1 ; sh:datatype rdf:langString ],
  [ sh:path dct:license ; sh:minCount 1 ; sh:nodeKind sh:IRI ],
  [ sh:path vann:preferredNamespaceUri ; sh:minCount 1 ; sh:datatype xsd:string ],
  [ sh:path skos:hasTopConcept ; sh:minCount 1 ; sh:class skos:Concept ] .
[] a sh:NodeShape ; sh:targetClass skos:Concept ; sh:property
  [ sh:path skos:prefLabel ; sh:minCount 1 ; sh:uniqueLang true ; sh:datatype rdf:langString ],
  [ sh:path skos:definition ; sh:uniqueLang true ; sh:datatype rdf:langString ],
  [ sh:path [ sh:alternativePath (skos:altLabel skos:hiddenLabel skos:note skos:scopeNote skos:example) ] ;
    sh:datatype rdf:langString ],
  [ sh:path skos:notation ; sh:datatype xsd:string ],
  [ sh:path [ sh:alternativePath (skos:broader skos:narrower skos:related) ] ; sh:class skos:Concept ],
  [ sh:path [ sh:alternativePath (skos:broadMatch skos:relatedMatch) ] ; sh:nodeKind sh:IRI ],
  [ sh:path [ sh:alternativePath (skos:inScheme skos:topConceptOf) ] ; sh:class skos:ConceptScheme ] .
"""
# After the core structure of ISO 30042, and the dialects' schemas in github.com/LTAC-Global.
_TBX = """
<!ELEMENT {root} ({root}Header, text)> <!ELEMENT {root}Header (fileDesc, encodingDesc?)>
<!ATTLIST {root} type CDATA #REQUIRED xml:lang NMTOKEN #REQUIRED {attributes}>
<!ELEMENT fileDesc (sourceDesc+)> <!ELEMENT sourceDesc (p+)> <!ELEMENT encodingDesc (p+)>
<!ELEMENT p (#PCDATA)> <!ATTLIST p type (XCSURI) #IMPLIED>
<!ELEMENT text (body)> <!ELEMENT body ({entry}+)>
<!ELEMENT {entry} ((descrip | admin | note)*, {language}+)> <!ATTLIST {entry} id ID #REQUIRED>
<!ELEMENT {language} ((descrip | admin | note)*, {term}+)> <!ATTLIST {language} xml:lang NMTOKEN #REQUIRED>
<!ELEMENT {term} (term, termNote*, (descrip | admin | note)*)> <!ELEMENT term (#PCDATA)>
<!ELEMENT termNote (#PCDATA)> <!ATTLIST termNote type (administrativeStatus | partOfSpeech {more_notes}) #REQUIRED>
<!ELEMENT descrip (#PCDATA)> <!ATTLIST descrip type (subjectField {more_descrips}) #REQUIRED xml:lang NMTOKEN #IMPLIED>
<!ELEMENT admin (#PCDATA)> <!ATTLIST admin type (source) #REQUIRED xml:lang NMTOKEN #IMPLIED>
<!ELEMENT note (#PCDATA)> <!ATTLIST note xml:lang NMTOKEN #IMPLIED>
"""
_VERSIONS = {
    "martif": {"entry": "termEntry", "language": "langSet", "term": "tig", "attributes": ""},
    "tbx": {"entry": "conceptEntry", "language": "langSec", "term": "termSec"}
    | {"attributes": 'style (dca) #REQUIRED xmlns CDATA #FIXED "urn:iso:std:iso:30042:ed-2"'},
}


def check_skohub(path):
    conforms, _, report = pyshacl.validate(Graph().parse(path), shacl_graph=Graph().parse(data=_SKOHUB))
    assert conforms, report


def check_tbx(path):
    root = etree.parse(path).getroot()
    name, is_basic = etree.QName(root).localname, root.get("type") == "TBX-Basic"
    categories = {"more_notes": "| termType" * is_basic, "more_descrips": "| definition | context" * is_basic}
    etree.DTD(io.StringIO(_TBX.format(root=name, **_VERSIONS[name], **categories))).assertValid(root)

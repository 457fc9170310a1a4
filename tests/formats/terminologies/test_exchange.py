"""Statuses, ontologies, and files as other tools take them."""

import pandas as pd
import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Graph, URIRef
from translate.storage.tbx import tbxfile

import textmine as tm
from tests.formats.terminologies.receivers import check_skohub, check_tbx
from textmine.errors import InputError
from textmine.formats.terminologies.files import read_terminology

GLOSSARY = """id,term,English (United Kingdom),Synonyms (de),definition,Definition (en),notation,broader,related,status
1,pump,,Pumpe,Moves fluids,A machine,P1,,valve,
2,valve,tap,,,,,machine,,
3,ram,,,,,,pump,,Obsolete
4,jet pump,,,,,,ram,,
5,loop,,,,,,ring,,
6,ring,,,,,,loop,,
"""
OBO = r"""format-version: 1.2

[Term]
id: X:1
name: black hole ! a comment
def: "A \"dark\" body." [PMID:1]
synonym: "BH" EXACT ABBREVIATION []
synonym: "collapsar" RELATED []
synonym: "object" BROAD []
is_a: X:2 {source="x"} ! star

[Term]
id: X:2
name: star

[Term]
id: X:3
name: frozen star
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
ONTOLOGY = """@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix o: <http://www.geneontology.org/formats/oboInOwl#> . @prefix : <http://example.org/> .
:X_001 a owl:Class ; rdfs:label "black hole" ; o:hasExactSynonym "BH" ; o:hasRelatedSynonym "collapsar" ;
  o:hasBroadSynonym "object" ; <http://purl.obolibrary.org/obo/IAO_0000115> 'A "dark" body.' ;
  rdfs:subClassOf :star, [ a owl:Restriction ; owl:onProperty :part_of ; owl:someValuesFrom :X_004 ] .
:star a owl:Class ; rdfs:subClassOf owl:Thing .
:X_003 a owl:Class ; rdfs:label "frozen star" ; owl:deprecated true .
:X_004 a owl:Class .
:part_of a owl:ObjectProperty ; rdfs:label "part of" .
"""
ONTOLOGIES = {"a.obo": OBO, "a.ttl": ONTOLOGY, "a.owl": Graph().parse(data=ONTOLOGY).serialize(format="xml")}


def tbx(*terms, dialect="TBX-Basic"):
    sections = "".join(f"<termSec><term>{term}</term>{rest}</termSec>" for term, rest in terms)
    return (
        f'<tbx type="{dialect}" style="dca" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2"><tbxHeader><fileDesc>'
        '<sourceDesc><p>x</p></sourceDesc></fileDesc></tbxHeader><text><body><conceptEntry id="c1">'
        f'<langSec xml:lang="en">{sections}</langSec></conceptEntry></body></text></tbx>'
    )


def note(category, value):
    return f'<termNote type="{category}">{value}</termNote>'


@pytest.fixture
def export(tmp_path):
    def write(name, text, output, *rows, **options):
        (tmp_path / name).write_text(text, "utf-8")
        accepted = pd.DataFrame(rows, columns=["term", "synonym", "relation"]).assign(decision="accept", pos="NOUN")
        tm.export_synonyms(accepted, tmp_path / output, terminology=tmp_path / name, **options)
        return tmp_path / output

    return write


def named(path):
    return {concept.name("en"): concept for concept in read_terminology(path).concepts}


FORBIDDING = {
    "weblate.tbx": tbx(("slave", note("administrativeStatus", "forbidden")), ("replica", "")),
    "capital.tbx": tbx(("slave", note("usageStatus", "Obsolete")), ("replica", "")),
    "flags.tbx": tbx(
        ("slave", note("forbidden", "true") + note("preferred", "true")), ("replica", note("forbidden", "false"))
    ),
    "rows.csv": "id,term,status\n1,slave,Do not use\n1,replica,\n",
    "ranked.csv": "id,term,status\n1,slave,not recommended\n1,copy,\n1,replica,Preferred\n",
    "flags.csv": "concept,term,forbidden\nreplica,slave,TRUE\nreplica,replica,FALSE\n",
    "wide.csv": "term,synonyms,status\nslave,replica,Superseded\n",
}


@pytest.mark.parametrize("output", ["b.tbx", "b.ttl", "b.csv"])
@pytest.mark.parametrize("name", FORBIDDING)
def test_a_forbidden_term_never_becomes_the_preferred_one(export, name, output):
    (concept,) = read_terminology(export(name, FORBIDDING[name], output, ("replica", "sla-ve", "variant"))).concepts
    assert concept.name("en") == "replica"
    assert {label.text for label in concept.labels if label.kind == "hidden"} == {"slave", "sla-ve"}


@pytest.mark.parametrize(("output", "to"), [("b.ttl", None), ("b.csv", None), ("b.tbx", "tbx2")])
def test_every_note_and_context_of_a_term_is_kept(export, output, to):
    said = [f'<descrip type="context">{place} context</descrip><note>{place} note</note>' for place in ("one", "two")]
    text = export("a.tbx", tbx(("pump", "".join(said))), output, to=to).read_text("utf-8")
    assert all(f"{place} {kind}" in text for place in ("one", "two") for kind in ("context", "note"))


def test_tbx_min_gets_only_its_own_categories(export):
    output = export("a.tbx", tbx(("pump", ""), dialect="TBX-Min"), "b.tbx", ("pump", "pmp", "abbreviation"))
    check_tbx(output)
    assert "<note>termType: abbreviation</note>" in output.read_text()


@pytest.mark.parametrize("to", ["tbx", "tbx2"])
def test_new_tbx_is_valid(export, to):
    check_tbx(output := export("a.csv", GLOSSARY.replace(",term,", ",French,"), "b.tbx", to=to))
    assert [(label.text, label.language) for label in named(output)["tap"].labels] == [
        ("tap", "en-GB"),
        ("valve", "fr"),
    ]
    text = "id,term,language\n1,pump,English (United Kingdom)\n1,Pumpe,1031\n1,bomba,Spanish (Peru)\n"
    check_tbx(output := export("a.csv", text, "b.tbx", to=to))
    assert [label.language for label in named(output)["pump"].labels] == ["en-GB", "x-1031", "es-x-peru"]


def test_the_translate_toolkit_reads_tbx_2(export):
    text = "German,English,Definition,Status\nPumpe,pump,Moves fluids,\nWidder,ram,,obsolete\n"
    pump, ram = tbxfile.parsefile(str(export("a.csv", text, "b.tbx", ("pump", "pmp", "variant"), to="tbx2"))).units
    assert (pump.source, pump.target, pump.getnotes("definition")) == ("pump", "Pumpe", "Moves fluids")
    assert (pump.isobsolete(), ram.isobsolete()) == (False, True)


@pytest.mark.parametrize("output", ["a.tbx", "a.ttl"])
def test_a_format_that_allows_no_empty_file_is_refused(tmp_path, output):
    with pytest.raises(InputError, match="no entry to write"):
        tm.export_synonyms(pd.DataFrame({"term": ["pump"], "decision": ["reject"]}), tmp_path / output)
    assert not (tmp_path / output).exists()


@pytest.mark.parametrize(
    ("name", "text"), [("a.csv", GLOSSARY.replace("English (United Kingdom)", "French")), ("a.obo", OBO)]
)
def test_new_skos_passes_skohubs_shapes(export, name, text):
    check_skohub(output := export(name, text, "b.ttl", scheme_license="https://example.org/licence"))
    graph = Graph().parse(output)
    assert not {"ram", "frozen star"} & set(map(str, graph.objects(None, SKOS.prefLabel)))
    assert {"ram", "frozen star"} & set(map(str, graph.objects(None, SKOS.hiddenLabel)))
    reached = {
        one for top in graph.objects(None, SKOS.hasTopConcept) for one in graph.transitive_objects(top, SKOS.narrower)
    }
    assert reached == set(graph.subjects(RDF.type, SKOS.Concept))


@pytest.mark.parametrize("name", ONTOLOGIES)
def test_an_ontology_is_read_and_extended(export, tmp_path, name):
    rows = [("black hole", 'dark "star"!', "synonym"), ("star", "red dwarf", "narrower"), ("star", "body", "broader")]
    output = export(name, ONTOLOGIES[name], f"b{name[1:]}", *rows, ("black hole", "quasar", "related"))
    before, after = named(tmp_path / name), named(output)
    hole = before["black hole"]
    assert sorted(before) == ["black hole", "frozen star", "star"] and before["frozen star"].is_obsolete
    assert [label.text for label in hole.labels_in("en")] == ["black hole", "BH", "collapsar"]
    assert hole.broader == [before["star"].id]
    assert {'definition: A "dark" body.', "broad synonym: object"} <= set(map(str, hole.fields))
    assert 'dark "star"!' in [label.text for label in after["black hole"].labels]
    assert (after["red dwarf"].broader, after["star"].broader) == ([after["star"].id], [after["body"].id])
    assert after["black hole"].related == [after["quasar"].id]
    if name == "a.obo":
        lines = iter(output.read_text().splitlines())
        assert all(line in lines for line in OBO.splitlines())  # each, and in their order
    else:
        graph, dwarf = Graph().parse(output, format="xml" if name == "a.owl" else "ttl"), URIRef(after["red dwarf"].id)
        assert (dwarf, RDF.type, OWL.Class) in graph and (dwarf, RDFS.subClassOf, None) in graph
    assert export(name, ONTOLOGIES[name], "b.txt").read_text() == "black hole, BH\n"


def test_owl_in_another_syntax_is_refused_with_a_remedy(tmp_path):
    (tmp_path / "a.owl").write_text('<?xml version="1.0"?><Ontology xmlns="http://www.w3.org/2002/07/owl#"/>')
    with pytest.raises(InputError, match="Save it as RDF/XML or Turtle"):
        read_terminology(tmp_path / "a.owl")


def test_a_concept_without_a_uri_is_named(tmp_path, caplog):
    (tmp_path / "a.ttl").write_text(f'[] a <{SKOS.Concept}> ; <{SKOS.prefLabel}> "pump" .')
    assert not read_terminology(tmp_path / "a.ttl").concepts and "a.ttl (pump)" in caplog.text

from itertools import combinations
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import RDF, SKOS, Graph

import textmine as tm
from textmine.errors import InputError, OptionError
from textmine.formats.tables.results import TABLE_SUFFIXES, write_table
from textmine.formats.terminologies.files import read_terminology
from textmine.review.groups import synonym_groups

PAIRS = pd.DataFrame(
    [
        ("car", "automobile", "NOUN", 0.9, "synonym"),
        ("rise", "fall", "VERB", 0.9, "opposite"),
        ("copper", "zinc", "NOUN", 0.9, "sibling"),
        ("oil", "barrel", "NOUN", 0.9, "related"),
        ("grain", "wheat", "NOUN", 0.9, "narrower"),
        ("EC", "European Community", "PROPN", 0.8, "abbreviation"),
        ("null", "=nil", "NOUN", 0.6, "synonym"),
        ("buy", "purchase", "VERB", 0.2, "synonym"),
    ],
    columns=["term", "synonym", "pos", "score", "relation"],
)
TBX = {"": "urn:iso:std:iso:30042:ed-2"}


def pairs_of(*pairs):
    return pd.DataFrame(list(pairs), columns=["term", "synonym"]).assign(score=1.0)


def groups_in(path):
    return sorted(sorted(label.text for label in concept.labels) for concept in read_terminology(path).concepts)


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_a_threshold_writes_only_words_that_mean_the_same(tmp_path, suffix):
    write_table(PAIRS, tmp_path / f"pairs{suffix}")
    written = tm.export_synonyms(tmp_path / f"pairs{suffix}", tmp_path / "out.txt", to="solr", min_score=0.6)
    assert (tmp_path / "out.txt").read_text() == "car, automobile\nEuropean Community, EC\nnull, =nil\n"
    assert written["term"].tolist() == ["car", "EC", "null"]


def test_without_decisions_a_threshold_is_needed(tmp_path, cli):
    write_table(PAIRS, tmp_path / "pairs.csv")
    outcome = cli("export", tmp_path / "pairs.csv", "--to", "solr", "-o", tmp_path / "out.txt")
    assert outcome.status == 2 and "--min-score" in outcome.err and not (tmp_path / "out.txt").exists()
    assert cli("export", tmp_path / "pairs.csv", "-o", tmp_path / "out.txt", "--min-score", 0.85).status == 0
    assert (tmp_path / "out.txt").read_text() == "car, automobile\n"


def test_given_decisions_only_accepted_pairs_are_written(tmp_path):
    decisions = tmp_path / "decisions.csv"
    rows = ["purchase,buy,VERB,accept", "car,automobile,NOUN,accept", "automobile,car,NOUN,reject"]
    decisions.write_text("\n".join(["term,synonym,pos,decision", *rows, "firm,company,NOUN,accept", "tariff,,,accept"]))
    for source, options in ((PAIRS, {"decisions": decisions}), (decisions, {})):
        tm.export_synonyms(source, tmp_path / "out.txt", **options)
        assert groups_in(tmp_path / "out.txt") == [["buy", "purchase"], ["company", "firm"]]
        tm.export_synonyms(source, tmp_path / "out.tbx", **options)
        assert groups_in(tmp_path / "out.tbx") == [["buy", "purchase"], ["company", "firm"], ["tariff"]]
    with pytest.raises(OptionError, match="would be overwritten"):
        tm.export_synonyms(PAIRS, decisions, to="solr", decisions=decisions)


def test_a_result_can_be_reviewed_in_a_spreadsheet(tmp_path):
    reviewed = PAIRS.assign(decision=["", "no", *[""] * 5, "Yes"])
    reviewed.to_csv(tmp_path / "pairs.csv", sep=";", decimal=",", index=False)
    assert tm.export_synonyms(tmp_path / "pairs.csv", tmp_path / "out.txt")["score"].tolist() == [0.2]


@given(st.sets(st.sampled_from(list(combinations("abcdef", 2)))))
def test_groups_hold_every_pair_and_no_other(pairs):
    groups = synonym_groups(pairs_of(*sorted(pairs)).assign(pos=""))
    assert {pair for group in groups for pair in combinations(sorted(group.words), 2)} == pairs


@pytest.mark.parametrize("suffix", [".txt", ".ttl", ".rdf", ".nt", ".tbx"])
def test_hostile_terms_stay_text_and_output_is_repeatable(tmp_path, suffix):
    pairs = [("#tagged1", "a,b"), ("xq => yq", "back\\slash"), ("<blink>", '"&q1]]>'), ("日本", "é")]
    paths = [tmp_path / f"{name}{suffix}" for name in "ab"]
    for path in paths:
        tm.export_synonyms(pairs_of(*pairs), path, min_score=0)
    assert groups_in(paths[0]) == sorted(map(sorted, pairs))
    assert paths[0].read_bytes() == paths[1].read_bytes()
    if suffix == ".txt":
        assert paths[0].read_text("utf-8").splitlines()[:2] == [r"\#tagged1, a\,b", r"xq \=> yq, back\\slash"]


def test_skos_keeps_its_integrity_rules(tmp_path):
    rows = [
        ("grain", "cereal", "synonym"),
        ("grain", "cereal", "related"),
        ("grain", "durum", "related"),
        ("grain", "wheat", "narrower"),
        ("wheat", "durum", "narrower"),
        ("wheat", "grain", "narrower"),
        ("wheat", "harvest", "related"),
    ]
    enriched = pd.DataFrame(rows, columns=["concept", "candidate", "relation"]).assign(score=1.0)
    tm.export_synonyms(enriched, tmp_path / "out.ttl", min_score=0.5, language="en-GB", base_uri="http://example.org/")
    graph = Graph().parse(tmp_path / "out.ttl")
    names = {}
    for concept in graph.subjects(RDF.type, SKOS.Concept):
        (names[concept],) = graph.objects(concept, SKOS.prefLabel)
        assert concept.startswith("http://example.org/") and names[concept].language == "en-GB"

    def links(predicate):
        return {(str(names[one]), str(names.get(other, other))) for one, other in graph.subject_objects(predicate)}

    assert links(SKOS.altLabel) == {("grain", "cereal")}
    assert links(SKOS.broader) == {("wheat", "grain"), ("durum", "wheat")}
    assert links(SKOS.related) == {("wheat", "harvest"), ("harvest", "wheat")}
    tm.export_synonyms(enriched, tmp_path / "out.txt", min_score=0.5)
    assert (tmp_path / "out.txt").read_text() == "grain, cereal\n"


def test_tbx_is_basic_version_3(tmp_path):
    tm.export_synonyms(PAIRS, tmp_path / "out.xml", to="tbx", min_score=0.8)
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (root.tag, root.get("type"), root.get("style")) == (f"{{{TBX['']}}}tbx", "TBX-Basic", "dca")
    terms = root.findall("text/body/conceptEntry/langSec/termSec", TBX)
    assert [[child.text for child in term] for term in terms[2:]] == [
        ["European Community", "noun", "preferredTerm-admn-sts"],
        ["EC", "noun", "abbreviation", "admittedTerm-admn-sts", "textmine score 0.80"],
    ]


@pytest.mark.parametrize(("row", "message"), [("a,b,n/a", "the score 'n/a'"), (",b,0.9", "the row has no term")])
def test_a_spoilt_row_is_named(tmp_path, row, message):
    (tmp_path / "pairs.csv").write_text(f"term,synonym,score\ncar,auto,1\n{row}\n")
    with pytest.raises(InputError, match=f"pairs.csv, line 3: {message}"):
        tm.export_synonyms(tmp_path / "pairs.csv", tmp_path / "out.txt", min_score=0.5)


def test_another_table_is_refused_with_its_columns(tmp_path):
    with pytest.raises(InputError, match="items, count"):
        tm.export_synonyms(pd.DataFrame(columns=["items", "count"]), tmp_path / "out.txt", min_score=0)


def test_a_mistyped_relation_is_named_and_not_passed_over(tmp_path):
    (tmp_path / "pairs.csv").write_text("term,synonym,score,relation\ncar,auto,1,Synonym.\nbuy,get,1,synonim\n")
    with pytest.raises(InputError, match="line 3: the relation 'synonim'"):
        tm.export_synonyms(tmp_path / "pairs.csv", tmp_path / "out.txt", min_score=0.5)


@pytest.mark.parametrize("suffix", [".csv", ".tbx"])
def test_a_narrower_row_does_not_merge_two_groups(tmp_path, suffix):
    rows = [("keep", "stay", ""), ("keep", "maintain", ""), ("grain", "wheat", "narrower"), ("up", "down", "opposite")]
    accepted = pd.DataFrame(rows, columns=["term", "synonym", "relation"]).assign(decision="accept")
    written = tm.export_synonyms(accepted, tmp_path / f"a{suffix}")
    assert groups_in(tmp_path / f"a{suffix}") == [["grain"], ["keep", "maintain"], ["keep", "stay"], ["wheat"]]
    assert written.attrs["summary"]["not_in_this_format"] == {"opposite": 1}


def test_german_terms_are_not_tagged_as_english_in_silence(tmp_path, caplog):
    listed = "Steuer:Abgabe Gesetz:Vorschrift Haushalt:Ausgaben Behörde:Verwaltung Gebühr:Entgelt Zuschuss:Förderung"
    pairs = pairs_of(*(pair.split(":") for pair in listed.split()))
    tm.export_synonyms(pairs, tmp_path / "a.ttl", min_score=0)
    assert "give language de" in caplog.text
    tm.export_synonyms(pairs.assign(term_example="Die Steuer wird nicht erhöht."), tmp_path / "a.ttl", min_score=0)
    assert '"Abgabe"@de' in (tmp_path / "a.ttl").read_text("utf-8")

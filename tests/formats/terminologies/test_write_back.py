import csv
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table
from rdflib import Graph

import textmine as tm
from textmine.errors import InputError, OptionError
from textmine.formats.terminologies.files import read_terminology

PROPOSALS = pd.DataFrame(
    [
        ("oil", "=petroleum", "synonym"),
        ("oil", "heavy oil", "narrower"),
        ("oil", "gas", "related"),
        ("", "tariff", "new"),
    ],
    columns=["concept", "candidate", "relation"],
).assign(score=0.9)
TURTLE = """# Our thesaurus
@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:all a s:ConceptScheme ; s:prefLabel "Fuels"@en .
:T1 a s:Concept ; s:prefLabel "oil"@en, "Öl"@de ; s:altLabel "crude"@en ; s:definition "A fuel"@en ; :owner "Sales" .
:T2 a s:Concept ; s:prefLabel "gas"@en .
"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" type="TBX-Basic" style="dca" xml:lang="en"><text><body>
<conceptEntry id="T1"><admin type="owner">Sales</admin><!-- checked -->
<langSec xml:lang="de"><termSec><term>Öl</term></termSec></langSec>
<langSec xml:lang="en"><descripGrp><descrip type="definition">A fuel</descrip></descripGrp>
<termSec><term>oil</term></termSec><termSec><term>crude</term></termSec></langSec></conceptEntry>
<conceptEntry id="T2"><langSec xml:lang="en"><termSec><term>gas</term></termSec></langSec></conceptEntry>
</body></text></tbx>"""
TBX_2 = '<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">' + TBX_3.replace(' xmlns="urn:iso:std:iso:30042:ed-2"', "")
for new, old in {"tbx": "martif", "conceptEntry": "termEntry", "langSec": "langSet", "termSec": "tig"}.items():
    TBX_2 = TBX_2.replace(new, old)
WIDE = [
    ["ID", "Term", "Synonyms", "German", "Definition", "Owner"],
    ["T1", "oil", "crude", "Öl", "A fuel", "Sales"],
    ["T2", "gas"],
]
ORIGINALS = {
    "wide.csv": "Fuels;;\n\n" + "\n".join(map(";".join, WIDE)),
    "languages.tsv": "id\tterm_en\tsynonym 1 (EN)\tde\tdefinition_en\towner\n" + "\n".join(map("\t".join, WIDE[1:])),
    "long.csv": "Concept ID,Language,Term,Definition,Owner\nT1,de,Öl,,\n"
    "T1,English,oil,A fuel,Sales\nT1,en,crude,,\nT2,en,gas,,",
    "book.xlsx": None,
    "thesaurus.ttl": TURTLE,
    "thesaurus.rdf": Graph().parse(data=TURTLE).serialize(format="pretty-xml"),
    "thesaurus.nt": Graph().parse(data=TURTLE).serialize(format="nt"),
    "three.tbx": TBX_3,
    "two.xml": TBX_2,
}


def save(folder, name):
    if name != "book.xlsx":
        (folder / name).write_text(ORIGINALS[name], "utf-8")
        return folder / name
    book = openpyxl.Workbook()
    book.active["A1"] = "=1+1"
    sheet = book.create_sheet("Terms")
    for row in [[None, "Fuels"], [], *([None, *row] for row in WIDE)]:
        sheet.append(row)
    sheet["C3"].font = Font(bold=True)
    book.save(folder / name)
    return folder / name


def write_back(original, suffix=None):
    output = original.with_name(f"enriched{suffix or original.suffix}")
    tm.export_synonyms(PROPOSALS, output, terminology=original, min_score=0.5)
    return output


@pytest.mark.parametrize("suffix", [None, ".tbx", ".ttl", ".csv"])
@pytest.mark.parametrize("name", ORIGINALS)
def test_every_identifier_language_and_field_is_kept(tmp_path, name, suffix):
    output = write_back(save(tmp_path, name), suffix)
    concepts = {concept.name("en"): concept for concept in read_terminology(output).concepts}
    assert sorted(concepts) == ["gas", "heavy oil", "oil", "tariff"]
    oil = concepts["oil"]
    said = " ".join([oil.id, *(field.text for field in oil.fields)])
    assert all(text in said for text in ("T1", "A fuel", "Sales"))
    assert sorted(label.text for label in oil.labels_in("en")) == ["=petroleum", "crude", "oil"]
    assert [label.text for label in oil.labels if label.language == "de"] == ["Öl"]
    assert (concepts["heavy oil"].broader, oil.related) == ([oil.id], [concepts["gas"].id])
    assert tm.export_synonyms(PROPOSALS, tmp_path / "again.ttl", terminology=output, min_score=0.5).empty


def test_a_glossary_keeps_its_layout(tmp_path):
    with write_back(save(tmp_path, "wide.csv")).open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter=";"))
    assert rows[0][0] == "Fuels"
    assert rows[2:4] == [[*WIDE[0], "Related", "Broader"], ["T1", "oil", "crude; =petroleum", *WIDE[1][3:], "gas", ""]]
    book = openpyxl.load_workbook(write_back(save(tmp_path, "book.xlsx")))
    assert (book.active["A1"].value, book["Terms"]["C3"].font.bold) == ("=1+1", True)
    assert book["Terms"]["D4"].value == "crude; =petroleum"


@pytest.mark.parametrize("name", ["thesaurus.ttl", "thesaurus.rdf", "thesaurus.nt"])
def test_skos_keeps_every_statement(tmp_path, name):
    original = save(tmp_path, name)
    assert set(Graph().parse(original)) < set(Graph().parse(write_back(original)))


def test_tbx_keeps_its_version_and_comments(tmp_path):
    output = write_back(save(tmp_path, "two.xml"))
    assert len(ElementTree.parse(output).findall("text/body/termEntry/langSet/tig/term")) == 7
    assert "<!-- checked -->" in output.read_text("utf-8") and "<!DOCTYPE martif" in output.read_text("utf-8")


def test_solr_rules_and_word_lists_grow_in_place(tmp_path):
    (tmp_path / "a.txt").write_text("# fuels\ncrude => oil\ngas,  methane\n")
    assert (
        write_back(tmp_path / "a.txt").read_text()
        == "# fuels\ncrude => oil, =petroleum\ngas,  methane\noil, =petroleum\n"
    )
    (tmp_path / "a.txt").write_text("oil\ngas\n1,2-diol")
    assert write_back(tmp_path / "a.txt").read_text() == "oil\ngas\n1,2-diol\n=petroleum\ntariff\nheavy oil\n"


@pytest.mark.parametrize("name", ["a.tbx", "a.rdf"])
def test_xml_reads_no_other_file_and_does_not_blow_up(tmp_path, name):
    (tmp_path / "secret.txt").write_text("secret")
    laughs = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    for entities in (f'<!ENTITY e9 SYSTEM "{(tmp_path / "secret.txt").as_uri()}">', f'<!ENTITY e0 "ha">{laughs}'):
        body = ORIGINALS["three.tbx" if name == "a.tbx" else "thesaurus.rdf"].split("?>")[-1].replace(">gas<", ">&e9;<")
        (tmp_path / name).write_text(f"<!DOCTYPE root [{entities}]>{body}", "utf-8")
        with pytest.raises(InputError, match=r"(?i)entity"):
            read_terminology(tmp_path / name)


def test_an_excel_table_grows_with_its_glossary(tmp_path):
    book = openpyxl.Workbook()
    for row in WIDE:
        book.active.append(row)
    book.active["F1"].font = Font(bold=True)
    book.active.add_table(Table(displayName="Terms", ref="A1:F3"))
    book.save(tmp_path / "book.xlsx")
    sheet = openpyxl.load_workbook(write_back(tmp_path / "book.xlsx")).active
    table = sheet.tables["Terms"]
    assert (table.ref, table.autoFilter.ref, sheet["H1"].font.bold) == ("A1:H5", "A1:H5", True)
    assert table.column_names == [cell.value for cell in sheet[1]]


def test_the_language_of_a_column_is_never_mistaken(tmp_path):
    (tmp_path / "a.csv").write_text("English,Synonyms,German,Synonyms\noil,crude,Öl,Erdöl\n", "utf-8")
    (oil,) = read_terminology(tmp_path / "a.csv").concepts
    assert [[label.text for label in oil.labels_in(tag)] for tag in ("en", "de")] == [["oil", "crude"], ["Öl", "Erdöl"]]
    with pytest.raises(InputError, match=r"what language is 'Term' in.*'Term \(en\)'"):
        tm.export_synonyms(
            PROPOSALS, tmp_path / "a.tbx", terminology=save(tmp_path, "wide.csv"), min_score=0, language="de"
        )


def test_the_relation_that_a_reviewer_states_is_the_one_written(tmp_path):
    rows = ["oil,heavy oil,,accept,Synonym", "oil,=petroleum,,accept,narrower", "gas,oil,,accept,narrower"]
    (tmp_path / "decisions.csv").write_text("\n".join(["term,synonym,pos,decision,relation", *rows]))
    options = {"terminology": save(tmp_path, "wide.csv"), "decisions": tmp_path / "decisions.csv"}
    tm.export_synonyms(PROPOSALS, tmp_path / "out.ttl", **options)
    concepts = {concept.name("en"): concept for concept in read_terminology(tmp_path / "out.ttl").concepts}
    assert sorted(label.text for label in concepts["oil"].labels_in("en")) == ["crude", "heavy oil", "oil"]
    assert (concepts["=petroleum"].broader, concepts["oil"].broader) == (["urn:textmine:T1"], ["urn:textmine:T2"])


def test_a_table_without_terms_lists_its_columns(tmp_path):
    (tmp_path / "a.csv").write_text("Wort,Quelle\nÖl,Duden\n", "utf-8")
    with pytest.raises(InputError, match="Wort, Quelle"):
        read_terminology(tmp_path / "a.csv")


def test_a_table_saved_as_text_is_not_taken_for_a_word_list(tmp_path):
    (tmp_path / "a.txt").write_text("term\tsynonyms\noil\tcrude, petroleum\n", "utf-16")
    with pytest.raises(InputError, match=r"rename it to \.tsv"):
        read_terminology(tmp_path / "a.txt")
    (tmp_path / "a.txt").write_text("crude,\tpetroleum\t=>\toil\n")
    assert read_terminology(tmp_path / "a.txt").concepts[0].name("en") == "oil"


def test_german_rows_do_not_go_into_the_english_column(tmp_path):
    (tmp_path / "a.csv").write_text("English,German\ntax,Steuer\n")
    rows = pd.DataFrame({"concept": ["Steuer"], "candidate": "Abgabe", "relation": "synonym", "score": 1.0})
    with pytest.raises(OptionError, match="Give language de"):
        tm.export_synonyms(rows, tmp_path / "b.csv", terminology=tmp_path / "a.csv", min_score=0)
    tm.export_synonyms(rows, tmp_path / "b.csv", terminology=tmp_path / "a.csv", min_score=0, language="de")
    (tax,) = read_terminology(tmp_path / "b.csv").concepts
    assert [[label.text for label in tax.labels_in(tag)] for tag in ("en", "de")] == [["tax"], ["Steuer", "Abgabe"]]


def accepted(*rows):
    return pd.DataFrame(rows, columns=["term", "synonym", "relation"]).assign(decision="accept")


@pytest.mark.parametrize("present", ["", "crude", "crude, petrol", "crude; petrol", "crude | petrol", "crude\npetrol"])
@pytest.mark.parametrize("new", [["oil, crude"], ["a; b", "c"], ["c", "a|b", "d, e"], ["a\\b, c"]])
def test_an_entry_that_holds_a_separator_stays_one_entry(tmp_path, present, new):
    def labels(name):
        return [{label.text for label in concept.labels} for concept in read_terminology(tmp_path / name).concepts]

    original = tmp_path / "original.csv"
    original.write_text(f'term,synonyms\noil,"{present}"\ngas,"{present}"\n')
    oil, gas = labels("original.csv")
    for name in ("extended.csv", "converted.tsv"):
        tm.export_synonyms(accepted(*(("oil", text, "synonym") for text in new)), tmp_path / name, terminology=original)
        assert labels(name) == [oil | {*new}, gas]


def test_only_new_cells_of_a_csv_glossary_get_an_apostrophe(tmp_path):
    original, output = tmp_path / "original.csv", tmp_path / "enriched.csv"
    original.write_text("term,synonyms,weight,note\noil,,-5,- a bullet\n'=gas,,+1,\n")
    tm.export_synonyms(accepted(("oil", "=crude", "synonym")), output, terminology=original)
    assert output.read_text() == original.read_text().replace("oil,", "oil,'=crude")


@pytest.mark.parametrize(
    "related", ["animal,,puppy\ndog,animal,\npuppy,,", "animal,,\ndog,animal,\npuppy,,\npup,puppy,animal"]
)
def test_a_new_link_never_puts_related_concepts_in_one_hierarchy(tmp_path, caplog, related):
    original = tmp_path / "original.csv"
    original.write_text(f"term,broader,related\n{related}\n")
    assert tm.export_synonyms(accepted(("dog", "puppy", "narrower")), tmp_path / "a.ttl", terminology=original).empty
    assert "'puppy' is not put under 'dog'" in caplog.text


@pytest.mark.parametrize("uri", ["#T1", "T1"])
@pytest.mark.parametrize("suffix", [".ttl", ".rdf"])
def test_additions_stay_with_a_concept_whose_uri_is_relative(tmp_path, suffix, uri):
    original = tmp_path / f"thesaurus{suffix}"
    text = Graph().parse(data=TURTLE).serialize(format="nt" if suffix == ".ttl" else "xml")
    original.write_text(text.replace("http://example.org/T1", uri), "utf-8")
    output = write_back(original)
    (oil,) = [concept for concept in read_terminology(output).concepts if concept.name("en") == "oil"]
    assert "=petroleum" in [label.text for label in oil.labels]
    assert "file:" not in output.read_text("utf-8")


def test_odd_files_that_can_be_read_can_be_written(tmp_path):
    (tmp_path / "codes.csv").write_text("id,term,language\n1,oil,en\n1,Öl,1031\n", "utf-8")
    assert '"Öl"@x-1031' in write_back(tmp_path / "codes.csv", ".ttl").read_text("utf-8")
    (tmp_path / "bare.tbx").write_text(TBX_3.replace("<text>", "").replace("</text>", ""), "utf-8")
    assert len(read_terminology(write_back(tmp_path / "bare.tbx")).concepts) == 4

import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import textmine as tm
from textmine.formats.terminologies.files import read_terminology

ROWS = [("oil", "rock oil", "synonym"), ("wheat", "corn", "synonym"), ("wheat", "durum", "narrower")]
ACCEPTED = pd.DataFrame(ROWS, columns=["term", "synonym", "relation"]).assign(decision="accept")


def labels_in(path):
    return {concept.id: [label.text for label in concept.labels] for concept in read_terminology(path).concepts}


def test_a_workbook_loses_nothing(tmp_path):
    with xlsxwriter.Workbook(original := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "term", "synonyms"])
        for row, term in enumerate(["oil", "wheat"], 1):
            sheet.write_formula(row, 0, "=ROW()+99", None, row + 100)
            sheet.write_formula(row, 1, f'=LOWER("{term.upper()}")', None, term)
        sheet.write_rich_string(1, 2, book.add_format({"italic": True}), "petro", "leum")
        sheet.write_formula(2, 2, '=LOWER("GRAIN")', None, "grain")
        sheet.insert_textbox("G2", "Ask Ann")
        sheet.write_comment("B2", "checked")
    tm.export_synonyms(ACCEPTED, output := tmp_path / "b.xlsx", terminology=original)
    assert list(labels_in(output).items())[:2] == [
        ("101", ["oil", "petroleum", "rock oil"]),
        ("102", ["wheat", "grain", "corn"]),
    ]
    sheet = openpyxl.load_workbook(output, rich_text=True).active
    assert (sheet["A2"].value, sheet["C3"].value, sheet["C2"].value[0].font.i) == ("=ROW()+99", '=LOWER("GRAIN")', True)
    with zipfile.ZipFile(original) as before, zipfile.ZipFile(output) as after:
        changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet1.xml", "xl/workbook.xml"]


def test_a_csv_glossary_keeps_its_lines_as_they_were_typed(tmp_path):
    text = 'sep=;\r\n"term";synonyms;broader;note\r\n\r\n"oil"; crude;;"a\r\nb"\r\nwheat\r\n'
    (tmp_path / "a.csv").write_bytes(text.encode())
    tm.export_synonyms(ACCEPTED, tmp_path / "b.csv", terminology=tmp_path / "a.csv")
    expected = text.replace(" crude", '"crude; rock oil"').replace("wheat", "wheat;corn;;") + "durum;;wheat;\r\n"
    assert (tmp_path / "b.csv").read_bytes().decode() == expected


@pytest.mark.parametrize(
    "text",
    [
        "id,term,uses\nA,oil,2\nB,wheat,3\nTotal,,5\n",
        "term,uses\noil,2\nwheat,3\nTotal:,5\n",
        "term,uses\noil,2\nwheat,3\n,5",
    ],
)
def test_a_totals_row_is_no_concept(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert list(labels_in(tmp_path / "a.csv").values()) == [["oil"], ["wheat"]]
    tm.export_synonyms(ACCEPTED, tmp_path / "b.csv", terminology=tmp_path / "a.csv")
    assert [labels[0] for labels in labels_in(tmp_path / "b.csv").values()] == ["oil", "wheat", "durum"]


def test_a_term_may_be_total(tmp_path):
    (tmp_path / "a.csv").write_text("term,uses\noil,2\nwheat,3\ntotal,7\n")
    assert len(labels_in(tmp_path / "a.csv")) == 3


def test_a_row_without_a_term_and_a_link_to_no_entry_get_warnings(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("term,broader,note\ngrain,,\nwheat,Grains,\ndurum,weat,\n,,forgotten\n")
    grain, wheat, durum = read_terminology(tmp_path / "a.csv").concepts
    assert (wheat.broader, durum.broader, list(map(str, durum.fields))) == ([grain.id], [], ["broader: weat"])
    assert "broader 'weat' in row 4" in caplog.text and "a.csv (5)" in caplog.text


def test_a_sheet_that_is_not_read_is_named_once(tmp_path, caplog):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"term": ["oil", "wheat"]}).to_excel(book, sheet_name="Terms", index=False)
        pd.DataFrame({"Wort": ["Öl"], "Quelle": ["Duden"]}).to_excel(book, sheet_name="German", index=False)
    tm.export_synonyms(ACCEPTED, tmp_path / "b.xlsx", terminology=tmp_path / "a.xlsx")
    assert caplog.text.count("(German)") == 1


def test_homonyms_keep_their_own_children(tmp_path):
    (tmp_path / "a.csv").write_text("id,term,broader\nB1,bank,\nB2,bank,\nL,levee,B2\n")
    tm.export_synonyms(ACCEPTED[:0], tmp_path / "b.tsv", terminology=tmp_path / "a.csv")
    assert read_terminology(tmp_path / "b.tsv").concepts[2].broader == ["B2"]


def test_columns_that_only_resemble_terms_or_statuses_stay_fields(tmp_path):
    (tmp_path / "a.csv").write_text(
        "term,German (Gender),Deprecated,Usage\noil,neuter,2031-05-01,Do not use as a verb\n"
    )
    (oil,) = read_terminology(tmp_path / "a.csv").concepts
    assert ([(label.text, label.kind) for label in oil.labels], len(oil.fields)) == ([("oil", "preferred")], 3)

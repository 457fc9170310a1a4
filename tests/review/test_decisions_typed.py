"""Decisions that are typed into a result survive the next run."""

import openpyxl
import pandas as pd
import pytest

import textmine as tm
from textmine.formats.tables.results import read_table, write_table
from textmine.review.decisions import read_decisions, with_decisions
from textmine.review.typed_decisions import write_keeping_decisions

TEXT = "\n".join(f"The {kind} weapon is costly." for kind in ["nuclear", "chemical", "modern"] * 3)
RESULT = pd.DataFrame({"term": ["car", "oil", "bank"], "synonym": ["auto", "fuel", "shore"], "pos": "NOUN"}).assign(
    score=0.5, relation="synonym", count=[1, 2, 3]
)


def type_into(path, candidate, **cells):
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.rows
    places = {cell.value: place for place, cell in enumerate(header)}
    (row,) = [row for row in rows if row[places["candidate"]].value == candidate]
    for column, text in cells.items():
        book.active.cell(1, place := places.get(column, len(header)) + 1, column)
        book.active.cell(row[0].row, place, text)
    book.save(path)


def typed_in(path):
    rows = read_table(path).query("decision != ''")
    return sorted(rows[["candidate", "relation", "decision"]].values.tolist())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text(TEXT)
    (tmp_path / "glossary.csv").write_text("term\nweapon\n")
    return tmp_path


def test_from_the_command_line(folder, cli):
    command = ["enrich", "text.txt", "--terminology", "glossary.csv", "--encoder", "none", "-o", "a.xlsx"]
    assert cli(*command, "--relations", "narrower").status == 0
    type_into("a.xlsx", "nuclear weapon", decision="accept", relation="related", why="not a kind")
    type_into("a.xlsx", "chemical weapon", decision="maybe")
    for relations in ("narrower", "unused"):  # the second lists neither row
        assert cli(*command, "--relations", relations).status == 0
        assert typed_in("a.xlsx") == [["chemical weapon", "narrower", "maybe"], ["nuclear weapon", "related", "accept"]]
        assert set(read_table("a.xlsx")["why"]) == {"", "not a kind"}


@pytest.mark.parametrize("column", ["keep", "note"])
def test_a_column_of_ones_own_survives_without_any_decision(folder, cli, column):
    command = ["terms", "text.txt", "--encoder", "none", "-o", "a.csv"]
    cli(*command)
    typed = read_table(folder / "a.csv").assign(**{column: lambda rows: rows["term"].str.upper()})
    write_table(typed, folder / "a.csv")
    cli(*command, "--top", "1")
    assert read_table(folder / "a.csv")[column].tolist() == typed[column].tolist() != []


def test_the_columns_of_another_method_are_nobodys_work(folder, cli):
    for method in (["pmi-ir", "--for", "weapon", "--among", "nuclear,modern"], ["termsets"]):
        assert cli("synonyms", "text.txt", "-o", "a.csv", "--method", *method).status == 0
    assert not {"decision", "near_documents"} & set(read_table(folder / "a.csv"))


def test_a_workbook_with_coloured_cells_is_copied(tmp_path):
    write_table(RESULT, path := tmp_path / "a.xlsx")
    for fill, copies in ((None, 0), ("solid", 1)):
        book = openpyxl.load_workbook(path)
        book.active["A2"].fill = openpyxl.styles.PatternFill(fill, "FFFF00")
        book.save(path)
        write_keeping_decisions(RESULT, path, path, None)
        assert len(list(tmp_path.glob("a.edited-*"))) == copies


def test_in_a_job(folder):
    start = 'inputs = "text.txt"\noutput = "out"\n'
    step = '[enrich]\nterminology = "glossary.csv"\nencoder = "none"\nrelations = "narrower"\noutput = "a.xlsx"\n'
    (folder / "job.toml").write_text(f'{start}{step}[export]\noutput = "a.tbx"\nmin_score = 2\n')
    tm.run_job("job.toml")
    assert not (folder / "out" / "a.tbx").exists()  # it would be empty, which is no reason to fail
    type_into("out/a.xlsx", "nuclear weapon", decision="reject")
    for changes in ({"export.min_score": 0}, {"export.min_score": 0, "enrich.per_concept": 4}):
        tm.run_job("job.toml", changes)
        assert typed_in("out/a.xlsx") == [["nuclear weapon", "narrower", "reject"]]
        assert "chemical" in (exported := (folder / "out" / "a.tbx").read_text()) and "nuclear" not in exported
    (folder / "job.toml").write_text(f"{start}[collocations]\n")
    tm.run_job("job.toml")
    assert typed_in("out/a.xlsx")


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_what_came_from_a_decisions_file_follows_that_file(tmp_path, suffix):
    path, file = tmp_path / f"a{suffix}", tmp_path / "decisions.csv"
    file.write_text("term,synonym,decision\ncar,auto,accept\noil,fuel,accept\n")
    edited = with_decisions(RESULT, read_decisions(file))
    edited.loc[1, "relation"], edited.loc[2, "decision"] = "broader", "reject"
    write_table(edited, path)
    file.write_text("term,synonym,decision\n")
    write_keeping_decisions(with_decisions(RESULT[:2], read_decisions(file)), path, path, None)
    assert read_decisions(path)[["term", "decision", "relation"]].values.tolist() == [
        ["oil", "accept", "broader"],
        ["bank", "reject", "synonym"],
    ]
    assert read_table(path)["count"].tolist() == ["1", "2", "3"]


@pytest.mark.parametrize("content", [b"term,decision\ncaf\xe9,accept\n", b"term,decision\ntariff,accept\n"])
def test_work_that_cannot_be_carried_over_is_copied(tmp_path, caplog, content):
    (path := tmp_path / "a.csv").write_bytes(content)
    write_keeping_decisions(RESULT, path, path, None)
    assert ((tmp_path / "a.edited-1.csv").read_bytes(), len(read_table(path))) == (content, 3)
    assert "a.edited-1.csv" in caplog.text

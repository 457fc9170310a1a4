from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textmine.errors import InputError
from textmine.formats.tables.results import read_table, write_table
from textmine.review import decision_file
from textmine.review.decision_file import DecisionFile
from textmine.review.decisions import Decision, decisions_for, read_decisions, with_decisions

NARROWER = Decision("weapon", "nuclear weapon", "NOUN", "accept", "narrower")
NO_SYNONYM = NARROWER._replace(decision="reject", relation="synonym")


def rows_in(path):
    return [Decision(*row) for row in read_decisions(path).to_numpy()]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_a_decision_is_recorded_changed_and_undone(tmp_path, suffix):
    file = DecisionFile(tmp_path / f"decisions{suffix}")
    assert file.read().empty
    hostile = Decision("=café", 'a,"b"\t_x0041_', "", "accept", "related")
    file.record([NARROWER, NO_SYNONYM, hostile])
    assert rows_in(file.path) == [NARROWER, NO_SYNONYM, hostile]
    file.record([NARROWER._replace(relation="related")])
    assert set(rows_in(file.path)) == {NARROWER._replace(relation="related"), NO_SYNONYM, hostile}
    file.withdraw([NO_SYNONYM._replace(synonym="nuclear weapons"), hostile])
    assert file.read().values.tolist() == [list(NARROWER._replace(relation="related"))]
    assert file.read() is file.read()


def test_only_the_cells_of_the_decision_change(tmp_path):
    lines = ["Our review;;;", "", "Term;Synonym;Decision;Why", 'car; auto;yes;"two\r\nlines"', "bank;shore;no;-5"]
    (path := tmp_path / "decisions.csv").write_bytes("\r\n".join(lines).encode("utf-16"))
    file = DecisionFile(path)
    file.record([Decision("car", "auto", "", "reject", "synonym"), Decision("tariff", decision="accept")])
    file.withdraw([Decision("shore", "bank")])
    assert path.read_bytes().decode("utf-16").split("\r\n") == [
        *("Our review;;;;", "", "Term;Synonym;Decision;Why;relation"),
        *('car; auto;reject;"two', 'lines";synonym', "bank;shore;;-5;", "tariff;;accept;;", ""),
    ]


def test_decisions_go_into_the_rows_of_a_result(tmp_path):
    result = pd.DataFrame({"concept": ["weapon", ""], "candidate": ["nuclear weapon", "tariff"], "pos": "NOUN"})
    write_table(result.assign(relation=["synonym", "new"], score=0.5, decision=""), path := tmp_path / "a.xlsx")
    DecisionFile(path).record([NARROWER, Decision("tariff", "", "NOUN", "reject", "new")])
    assert list(openpyxl.load_workbook(path).active.values)[1:] == [
        ("weapon", "nuclear weapon", "NOUN", "narrower", 0.5, "accept"),
        (None, "tariff", "NOUN", "new", 0.5, "reject"),
    ]
    DecisionFile(path).withdraw([NARROWER])
    assert read_table(path)["decision"].tolist() == ["", "reject"]


def test_an_edit_that_is_saved_meanwhile_is_kept(tmp_path, monkeypatch):
    file, edited_table = DecisionFile(tmp_path / "decisions.csv"), decision_file.edited_table
    file.record([NARROWER])

    def while_an_editor_saves(*arguments):
        content = edited_table(*arguments)
        if "car" not in (text := file.path.read_text()):
            file.path.write_text(f"{text}car,auto,,accept,\n")
        return content

    monkeypatch.setattr(decision_file, "edited_table", while_an_editor_saves)
    file.record([NO_SYNONYM])
    assert rows_in(file.path) == [NARROWER, Decision("car", "auto", "", "accept"), NO_SYNONYM]


def test_two_writers_lose_nothing(tmp_path):
    rows = [Decision(f"term {number}", decision="accept") for number in range(6)]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda row: DecisionFile(tmp_path / "decisions.csv").record([row]), rows))
    assert sorted(rows_in(tmp_path / "decisions.csv")) == rows


@pytest.mark.parametrize("text", ["term,decision\ncar,maybe\n", "term,count\ncar,5\n"])
def test_a_file_that_cannot_be_read_is_left_alone(tmp_path, text):
    (path := tmp_path / "decisions.csv").write_text(text)
    with pytest.raises(InputError, match="decision"):
        DecisionFile(path).record([NARROWER])
    assert path.read_text() == text


CHOICES = st.builds(
    lambda sides, *rest: Decision(*sides, *rest),
    st.sampled_from([("labour", "work"), ("work", "labor"), ("work", "labour")]),
    st.sampled_from(["", "NOUN"]),
    st.sampled_from(["accept", "reject"]),
    st.sampled_from(["", "synonym", "narrower", "broader"]),
)


@settings(max_examples=10)
@given(st.lists(CHOICES, max_size=4), CHOICES.filter(lambda row: row.relation))
def test_whatever_the_file_held_the_latest_decision_holds(tmp_path, earlier, new):
    write_table(pd.DataFrame(earlier, columns=Decision._fields, dtype="str"), path := tmp_path / "decisions.csv")
    file, row = DecisionFile(path), pd.DataFrame([new])
    file.record([new])
    assert with_decisions(row, file.read())[list(Decision._fields)].values.tolist() == [list(new)]
    file.withdraw([new])
    assert decisions_for(row, file.read())[0] != new.decision

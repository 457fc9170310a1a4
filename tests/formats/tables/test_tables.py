import csv
import io
import json

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import textmine
from tests.formats.reading import workbook
from textmine.errors import InputError, OptionError
from textmine.formats.tables import results as tables
from textmine.formats.tables import xlsx
from textmine.formats.tables.cells import split_items, unguarded
from textmine.formats.tables.results import TABLE_SUFFIXES, as_text, read_table, write_csv, write_table
from textmine.formats.tables.wordlists import read_lexicon, read_word_list
from textmine.review.decisions import decisions_for, read_decisions

AWKWARD = [
    "null",
    "nan",
    "NA",
    "None",
    "true",
    "=1+1",
    "'=1",
    "-x",
    "@a",
    "<script>",
    "a,b;c",
    'a"b',
    "<r>x</r>",
    "007",
]
WORDS = st.text(st.sampled_from([*"ab|\\ ,;'=\"\t\n\r\x01é\u2028"]), min_size=1, max_size=5)


def lists(values, depth=1):
    kind = pa.list_(pa.string()) if depth == 1 else pa.list_(pa.list_(pa.string()))
    return pd.array(pa.array(values, kind), dtype=pd.ArrowDtype(kind))


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_awkward_words_stay_words(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    write_table(pd.DataFrame({"term": AWKWARD, "items": lists([[word, "a|b"] for word in AWKWARD])}), path)
    table = read_table(path)
    assert table["term"].tolist() == read_word_list(path) == AWKWARD
    assert [split_items(cell) for cell in table["items"]] == [[word, "a|b"] for word in AWKWARD]


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_an_empty_table_keeps_its_columns(tmp_path, suffix):
    write_table(pd.DataFrame({"items": lists([]), "count": []}), tmp_path / f"a{suffix}")
    assert read_table(tmp_path / f"a{suffix}", required=["items", "count"]).shape == (0, 2)


@given(st.lists(st.lists(st.lists(WORDS, min_size=1, max_size=3), min_size=1, max_size=3), min_size=2, max_size=5))
def test_the_standard_parsers_get_back_every_list(tmp_path, monkeypatch, patterns):
    monkeypatch.setattr(tables, "_BATCH_ROWS", 2)
    frame = pd.DataFrame({"pattern": lists(patterns, 2), "word": [pattern[0][0] for pattern in patterns]})[1:]
    expected = [{"pattern": pattern, "word": pattern[0][0]} for pattern in patterns[1:]]
    write_table(frame, tmp_path / "a.jsonl")
    assert [json.loads(line) for line in (tmp_path / "a.jsonl").read_text("utf-8").splitlines()] == expected
    write_csv(frame, stream := io.BytesIO())
    rows = list(csv.reader(io.StringIO(stream.getvalue().decode(), newline="")))[1:]
    assert not any(cell.startswith("=") and len(cell) > 1 for row in rows for cell in row)
    assert [
        {"pattern": [split_items(step) for step in unguarded(pattern).split(" || ")], "word": unguarded(word)}
        for pattern, word in rows
    ] == expected


def test_numbers_are_exact_and_json_has_no_infinity(tmp_path):
    frame = pd.DataFrame({"conviction": [1 / 3, -1e-300, float("inf"), float("nan")], "count": [1, 2, 3, 2**60]})
    write_table(frame, tmp_path / "a.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    assert [row["conviction"] for row in rows] == [1 / 3, -1e-300, None, None]
    write_table(frame, tmp_path / "a.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "a.csv"), frame)


def test_pandas_reads_lists_back_from_parquet(tmp_path):
    frame = pd.DataFrame({"items": lists([["a", "b"]])})
    write_table(frame, tmp_path / "a.parquet")
    assert list(pd.read_parquet(tmp_path / "a.parquet")["items"][0]) == ["a", "b"]
    assert as_text(frame)["items"].tolist() == ["a | b"]


def test_a_spreadsheet_gets_text_and_numbers_but_no_formula(tmp_path):
    write_table(pd.DataFrame({"term": ["=1+1"], "count": [3], "conviction": [float("inf")]}), tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), (3, "n"), ("inf", "s")]


def test_too_many_rows_for_a_sheet_leave_the_earlier_file_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 1)
    write_table(pd.DataFrame({"term": ["a"]}), tmp_path / "a.xlsx")
    with pytest.raises(OptionError, match="at most 1 rows"):
        write_table(pd.DataFrame({"term": ["b", "c"]}), tmp_path / "a.xlsx")
    assert [read_word_list(path) for path in tmp_path.iterdir()] == [["a"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# my list\r\nsaid \r\n\r\ncrude  oil\r\nsaid".encode("utf-16")),
        ("a.csv", b"said\ncrude oil\n"),
        ("a.csv", b"said, crude oil"),
        ("a.txt", b"said, crude oil,\r\nsaid;said\r\n"),
        ("a.csv", b"\xef\xbb\xbfMy list;\n\nWord;Why\nsaid;common\ncrude oil;\n"),
    ],
)
def test_word_lists_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_word_list(tmp_path / name) == ["said", "crude oil"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "Concept;Variant\noil;crude\n;gas\n", {"crude": "oil", "gas": "gas"}),
        ("a.csv", "term,score,variants\noil,1,oils | Oil\n", {"oil": "oil", "oils": "oil", "Oil": "oil"}),
        (
            "a.csv",
            "ID,Preferred term,Synonyms\n1,oil,crude; petroleum\n",
            dict.fromkeys(["oil", "crude", "petroleum"], "oil"),
        ),
        ("a.txt", "crude oil\n", {"crude oil": "crude oil"}),
        (
            "a.txt",
            "oil, crude\npetrol => gasoline\n",
            {"oil": "oil", "crude": "oil", "gasoline": "gasoline", "petrol": "gasoline"},
        ),
    ],
)
def test_lexicons(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    assert read_lexicon(tmp_path / name) == expected


def test_decisions_after_a_trip_through_excel(tmp_path):
    path = tmp_path / "decisions.csv"
    path.write_text("Review;;;\n\nTerm;Synonym;POS;Decision\nnull;'=x;noun; Accept\nb;c;;\nd;;;REJECTED\n", "utf-16")
    assert read_decisions(path).values[:, :4].tolist() == [["null", "=x", "NOUN", "accept"], ["d", "", "", "reject"]]
    path.write_text("term,synonym,pos,decision\na,b,NOUN,acept\n")
    with pytest.raises(InputError, match="line 2: the decision 'acept'"):
        read_decisions(path)
    path.write_text("term,synonym\na,b\n")
    with pytest.raises(InputError, match="no column 'decision'"):
        read_decisions(path)


def test_decisions_typed_by_hand(tmp_path):
    path = tmp_path / "decisions.csv"
    path.write_text("term,synonym,pos,decision\nfarmer’s\xa0market,,Noun.,No\nbig,large,adjective,approved\n", "utf-8")
    pairs = pd.DataFrame({"term": ["farmer's market", "big"], "synonym": ["", "large"], "pos": ["NOUN", "ADJ"]})
    assert list(decisions_for(pairs, read_decisions(path))) == ["reject", "accept"]
    path.write_text("term,synonym,pos,decision\n\nbig,large,adjectif,accept\n")
    with pytest.raises(InputError, match="line 3: the pos 'adjectif'"):
        read_decisions(path)


@pytest.mark.parametrize("read", [read_decisions, read_lexicon, read_word_list])
def test_a_list_in_windows_1252_gets_a_remedy_that_works_for_lists(tmp_path, read):
    (tmp_path / "a.csv").write_text("term,decision\ncafé,accept\n", "cp1252")
    with pytest.raises(InputError, match=r"a\.csv, line 2: it is not UTF-8.*Windows-1252.*'CSV UTF-8'\)\.$"):
        read(tmp_path / "a.csv")


def test_decisions_apply_in_either_order_and_the_last_one_counts(tmp_path):
    path = tmp_path / "decisions.csv"
    rows = [
        "Rise,gain,NOUN,reject",
        "fall,drop,,reject",
        "drop,fall,VERB,accept",
        "crude oil,,,reject",
        "oil,,NOUN,accept",
    ]
    path.write_text("\n".join(["term,synonym,pos,decision", *rows]))
    pairs = pd.DataFrame(
        [[*pair, pos] for pair in (["gain", "rise"], ["fall", "drop"]) for pos in ("NOUN", "VERB")],
        columns=["term", "synonym", "pos"],
    )
    decisions = read_decisions(path)
    assert list(decisions_for(pairs, decisions)) == ["reject", "", "reject", "accept"]
    terms = pd.DataFrame({"term": ["crude_oil", "oil", "rise"]})
    assert list(decisions_for(terms, decisions)) == ["reject", "accept", ""]
    assert decisions_for(terms[:0], decisions).empty
    path.write_text("term,synonym,pos,decision")
    assert list(decisions_for(terms, read_decisions(path))) == ["", "", ""]


def test_a_concept_is_one_however_its_accents_and_spaces_are_stored(tmp_path):
    (tmp_path / "a.csv").write_text("phrase,concept\noil,pe\u0301trole\xa0brut\ncrude,pétrole brut\n", "utf-8")
    assert read_lexicon(tmp_path / "a.csv") == {"oil": "pétrole brut", "crude": "pétrole brut"}


@pytest.mark.parametrize("read", [read_lexicon, read_word_list])
def test_an_entry_of_a_bare_list_is_not_taken_for_its_header(tmp_path, read):
    (tmp_path / "a.csv").write_text("said\nword\ngold\n")
    assert list(read(tmp_path / "a.csv")) == ["said", "word", "gold"]
    (tmp_path / "a.csv").write_text("Our list\nword\ngold\n")
    assert list(read(tmp_path / "a.csv")) == ["gold"]


def test_a_table_saved_as_unicode_text_is_not_read_as_phrases(tmp_path):
    (tmp_path / "a.txt").write_text("word\tcount\ngold\t5\n", "utf-16")
    with pytest.raises(InputError, match=r"rename it to \.tsv"):
        read_word_list(tmp_path / "a.txt")


def test_a_spreadsheet_gets_every_kind_of_cell_back(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "_BATCH_ROWS", 2)
    words = [" a & <b> ", "", "_x0041_", "bell\x07\rend", "é\n😀"]
    frame = pd.DataFrame(
        {"term": words, "score": [0.1, float("nan"), -1e-300, 2, 1e21], "kept": [True, False] * 2 + [True]}
    )
    write_table(frame, tmp_path / "a.xlsx")
    rows = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows == [list(frame), *frame.astype(object).fillna("").values.tolist()]
    assert openpyxl.load_workbook(tmp_path / "a.xlsx", read_only=True).active.max_row == 6
    write_table(frame, tmp_path / "b.xlsx")
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()


def test_results_as_text_can_be_grouped_merged_and_saved():
    rules = pd.DataFrame({"items": lists([["a", "b"], ["c"], ["a", "b"]]), "count": [1, 2, 3], "note": [1, "x", None]})
    flat = textmine.as_text(rules)
    assert flat.groupby("items")["count"].sum().to_dict() == {"a | b": 4, "c": 2}
    assert len(flat.merge(flat, on="items")) == 5
    assert flat.to_csv(index=False).splitlines()[1] == "a | b,1,1"
    assert rules["items"][1] == ["c"]


def test_every_fitting_sheet_is_read_and_the_others_are_named(save, caplog):
    header = ["term", "synonym", "decision"]
    book = workbook(
        Notes=[["Read me"], ["Ask Ann"]], Ann=[header, ["a", "b", "accept"]], Bob=[header[::2], ["c", "no"]]
    )
    table = read_table(save("a.xlsx", book), expected=header, required=["decision"])
    assert table.values.tolist() == [["a", "b", "accept"], ["c", "", "no"]]
    assert table.index[1] == "2 of sheet 'Bob'"
    assert "a.xlsx (Notes)" in caplog.text and "no column 'decision'" in caplog.text

    book = workbook(
        A=[["phrase", "concept"], ["crude", "OIL"]],
        B=[["phrase", "concept"], ["wheat", "CEREAL"]],
        C=[["x", "y"], [1, 2]],
    )
    for read, expected in ((read_lexicon, {"crude": "OIL", "wheat": "CEREAL"}), (read_word_list, ["crude", "wheat"])):
        caplog.clear()
        assert read(save("b.xlsx", book)) == expected
        assert caplog.text.count("b.xlsx (C)") == 1

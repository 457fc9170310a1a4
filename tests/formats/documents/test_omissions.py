"""Every sheet, list, row and file is read, or is named in a warning, or stops the run."""

import io
import json

import openpyxl
import pandas as pd
import pytest

import textmine as tm
from tests.formats.reading import frame_documents, read, texts, workbook, zipped
from textmine.errors import InputError
from textmine.formats.documents.document import Origin


def test_sheets_that_are_not_read_are_named_with_the_cause(save, caplog):
    sheets = {
        name: [["id", column], [1, f"It broke in {name}."]]
        for name, column in zip("ABCD", ["review", "reviews", "review", "review"], strict=True)
    }
    book = openpyxl.load_workbook(io.BytesIO(workbook(**sheets, E=[["code", "size"], [1, 2]])))
    book["D"].sheet_state = "hidden"
    book.save(path := save("a.xlsx", ""))
    assert texts(path) == ["It broke in A.", "It broke in C."]
    for told in ("(B). If its column 'reviews'", "(hidden): ", "a.xlsx (D)", "(E). There, it is not clear"):
        assert told in caplog.text


def test_an_api_response_gives_its_records_and_names_its_other_lists(save, caplog):
    tickets = [{"id": 1, "text": "It jams."}, {"id": 2, "text": "It hums."}]
    content = {"message": "Fetched 2 of 2 tickets", "tickets": tickets, "users": [{"id": 7, "name": "Ann"}]}
    assert texts(save("a.json", json.dumps(content))) == ["It jams.", "It hums."]
    assert "a.json (users)" in caplog.text
    content = {"status": "The request was handled without a problem.", "items": [{"note": "It jams a lot."}] * 2}
    assert texts(save("c.json", json.dumps(content))) == ["It jams a lot."] * 2
    with pytest.raises(InputError, match="'question' in list 'asked', 'reply' in list 'answered'"):
        read(
            save(
                "b.json",
                json.dumps(
                    {
                        "asked": [{"question": "Why does it jam so much at night?"}],
                        "answered": [{"reply": "It is worn."}, {"reply": "It is old."}],
                    }
                ),
            )
        )


def test_a_posts_comments_are_read_or_named(save, caplog):
    post = {"text": "My pump leaks.", "authors": [{"name": "Ann"}], "comments": [{"text": "Change the seal."}]}
    assert sorted(texts(save("a.json", json.dumps(post)))) == ["Change the seal.", "My pump leaks."]
    assert texts(save("a.jsonl", json.dumps(post))) == ["My pump leaks."]
    assert "a.jsonl (comments)" in caplog.text


def test_stray_quotation_marks_swallow_no_rows_in_silence(save, caplog):
    rows = [("id", "text"), ("1", '"Best kettle ever'), ("2", "It broke."), ("3", 'Screen is 15"'), ("4", "Fine.")]
    assert texts(save("a.tsv", "\n".join(map("\t".join, rows)))) == [text for _, text in rows[1:]]
    assert texts(save("b.tsv", 'id\ttext\n1\t"Two\nlines"\n')) == ["Two\nlines"]
    assert texts(save("b.csv", 'id,text\n1,"Dear Ann\nIt broke, again"\n')) == ["Dear Ann\nIt broke, again"]
    assert not caplog.text
    read(save("a.csv", "\n".join(map(",".join, rows))))
    assert "a.csv, line 2, a quotation mark" in caplog.text


@pytest.mark.parametrize(
    "header",
    [
        'Start Date,What did you think of it?\n"{""ImportId"":""startDate""}","{""ImportId"":""QID1_TEXT""}"\n',
        "Start Date,What did you think of it?\n",
        ",Open-Ended Response\n",
        "StartDate,Q1\n",
    ],
)
def test_further_header_rows_are_not_answers(save, caplog, header):
    path = save(
        "a.csv", f"StartDate,Q1\n{header}2024-03-01 09:00,It came very late.\n2024-03-02 09:05,It was all wet.\n"
    )
    assert texts(path) == ["It came very late.", "It was all wet."]


def test_a_table_in_a_text_file_is_not_one_document(save):
    path = save("a.txt", "PT\tTI\tAB\nJ\tWear of pump seals\tWe measure it.\t\nJ\tNoise of valves\tWe model it.\t\n")
    with pytest.raises(InputError, match=r"text_column.*PT, TI, AB.*format txt"):
        read(path)
    assert texts(path, text_column="AB") == ["We measure it.", "We model it."]
    assert len(read(path, format="txt")) == len(read(save("b.txt", "1\tIt broke.\n2\tIt hums.\n"))) == 1


def test_rows_and_files_without_text_are_named(save, caplog, tmp_path):
    save("a.csv", "id,text\n1,It broke.\n2,\n3, \n"), save("b.txt", " \n")
    corpus = tm.load_corpus(tmp_path, language="en")
    assert corpus.attrs["summary"]["passed_over"] == {"rows without text": 2, "without text": 1}
    assert "a.csv (3, 4)" in caplog.text and "b.txt" in caplog.text


def test_unknown_files_are_named_even_when_quiet(save, cli, tmp_path):
    save("a.txt", "The pump broke."), save("b.doc", "words"), save(".DS_Store", "x"), save(".c.txt", "words")
    save("d.zip", zipped({"e.pages": "words"}))
    told = cli("kwic", tmp_path, "--for", "pump", "-q").err
    assert all(name in told for name in ("b.doc", ".c.txt", "d.zip/e.pages")) and "DS_Store" not in told


def test_names_are_unique(save, tmp_path):
    save("a.csv", "name,text\nAnn,It broke.\nAnn,It hums.\n"), save("b.csv", "id,text\n1,Good.\n")
    save("c.csv", "id,text\n1,Bad.\n")
    names = tm.load_corpus(tmp_path, language="en").document_names().to_pylist()
    assert names[:2] == ["a.csv:2", "a.csv:3"] and len(set(names)) == 4


def test_a_document_knows_its_origin_from_whichever_folder(save, tmp_path):
    path = save("sub/a.xlsx", workbook(Data=[["id", "name", "text"], [7, "Ann", "It broke."]]))
    assert read(path)[0].origin == read(tmp_path)[0].origin == Origin(path.resolve().as_posix(), "Data", 2, "7")
    (named,) = frame_documents(pd.DataFrame({"name": ["Ann"], "text": ["It broke."]}))
    assert (named.name, named.origin.id) == ("Ann", "")


@pytest.mark.parametrize(
    "command",
    [
        *[f"kwic --for pump -o r.{suffix}" for suffix in ("csv", "tsv", "jsonl", "xlsx", "parquet", "html")],
        *[f"{name} -o r.csv" for name in ("terms", "rules", "collocations")],
    ],
)
def test_results_are_not_documents(save, cli, tmp_path, monkeypatch, command):
    save("a.txt", "The oil pump has a worn seal. The oil pump leaks. A new seal stops the leak.\n" * 3)
    monkeypatch.chdir(tmp_path)
    name, *options = command.split()
    assert cli(name, ".", *options).status == 0
    assert (
        [document.name for document in read(".")]
        == [document.name for document in read(*tmp_path.iterdir())]
        == ["a.txt"]
    )


def test_a_result_is_read_on_its_own_and_a_similar_table_always(save, tmp_path):
    lines = save("lines.csv", "document,left,match,right\na.txt,The old oil,pump,leaks\n")
    assert texts(lines, text_column="left") == ["The old oil"]
    save("reviews.csv", "term,score,text\nspring,4,A good course.\n")
    assert texts(tmp_path) == ["A good course."]

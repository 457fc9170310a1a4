import csv
import gzip
import json
import pickle
from collections import Counter

import docx
import pandas as pd
import pytest
from docx.oxml import parse_xml

from tests.formats.reading import frame_documents, read, texts, workbook, zipped
from textmine.errors import InputError, OptionError
from textmine.formats import archives, source
from textmine.formats.documents.input_files import find_files
from textmine.formats.documents.readers import read_files
from textmine.options.corpus import LoadOptions
from textmine.options.reading import FileOptions

TEXTS = ["Café prices rose, said the “trader”.", "null", "Crude oil fell; nobody was surprised."]
FRAME = pd.DataFrame({"id": ["a", "b", "c"], "year": [2020, 2021, 2021], "text": TEXTS})
CSV = FRAME.to_csv(index=False, lineterminator="\n")


TABLES = {
    "clean.csv": CSV,
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf16.csv": CSV.encode("utf-16"),
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "semicolons.csv": FRAME.to_csv(index=False, sep=";"),
    "hint.csv": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "titles.csv": "Survey of 2021\nExported by:,someone,\n,,\n" + CSV.replace("\nb", "\n\n,,\nb"),
    "capitals.CSV": CSV.replace("id,year,text", "ID,year, Text "),
    "trailing.csv": CSV.replace("\n", ",\n"),
    "tabs.tsv": FRAME.to_csv(index=False, sep="\t"),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True) + "\n",
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "list.json": FRAME.to_json(orient="records", indent=2),
    "wrapped.json": json.dumps({"version": 1, "data": FRAME.to_dict("records")}),
    "table.parquet": FRAME.to_parquet(),
    "table.parquet.gz": gzip.compress(FRAME.to_parquet()),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "packed.zip": zipped({"a/table.csv": CSV, "__MACOSX/a/._table.csv": "\0", "logo.png": "\0"}),
    "book.xlsx": workbook(
        Notes=[["Read me"], ["Not data"]], Data=[["Survey"], [], list(FRAME), *FRAME.values.tolist()]
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_way_to_save_a_table_gives_the_same_documents(save, name):
    documents = read(save(name, TABLES[name]))
    found = [(document.name, document.metadata["year"], document.text) for document in documents]
    assert found == list(zip("abc", ["2020", "2021", "2021"], TEXTS, strict=True))


def test_a_frame_gives_the_same_documents_and_missing_text_gives_none():
    frame = pd.concat([FRAME, pd.DataFrame({"id": ["d"], "text": [None]})])
    documents = list(frame_documents(frame))
    assert [(document.name, document.text) for document in documents] == list(zip("abc", TEXTS, strict=True))
    assert documents[0].metadata == {"id": "a", "year": "2020"}


def test_another_encoding_is_named_and_never_guessed(save):
    path = save("legacy.csv", CSV.encode("cp1252"))
    with pytest.raises(InputError, match=r"legacy\.csv, line 2: it is not UTF-8.*encoding cp1252"):
        read(path)
    assert texts(path, encoding="windows-1252") == TEXTS
    assert texts(save("marked.csv", CSV.encode("utf-8-sig")), encoding="cp1252") == TEXTS
    with pytest.raises(OptionError, match="no such encoding"):
        read(path, encoding="ansi-9")


def test_characters_and_line_ends_survive_the_border_between_chunks(save, monkeypatch):
    monkeypatch.setattr(source, "CHUNK_SIZE", 3)
    assert texts(save("a.txt", "é€😀\r\nb\u2028c\r\n\r\nd".encode("utf-16")), format="lines") == [
        "é€😀",
        "b\u2028c",
        "d",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "text".encode("utf-16-le"), "NUL bytes"),
        ("a.csv", 'id,text\n1,"never closed\n2,more\n', "line 2: a quoted cell"),
        ("a.csv", "id,text\n1,fine\n2,fine\n3,one, two\n", "line 4: the row has 3 cells"),
        ("a.csv", "title,summary\nOil is up today,It rose a lot\n", "text_column.*title, summary"),
        ("a.csv", "The first of the documents is here.\nAnd this is the second.\n", "format lines"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: it is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"txet": "b"}\n', "line 2: the record has no 'text'"),
        ("a.jsonl", '[{"text": "a"}]', r"Rename it to \.json"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.conllu", "1 word word\n", "line 1: a CoNLL-U word line has ten fields"),
        ("a.txt.gz", gzip.compress(b"some words" * 100)[:-12], "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0 old", "password"),
        *[(f"a.{suffix}", "plain words", "damaged") for suffix in ("pdf", "docx", "xlsx", "parquet", "zip", "txt.gz")],
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_is_named_with_the_cause(save, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(save(name, content))


def test_the_text_column_is_the_only_one_with_prose_or_the_one_asked_for(save):
    path = save("a.csv", "Stars,Review\n5,A fine little machine\n")
    assert [(document.name, document.text) for document in read(path)] == [("a.csv:2", "A fine little machine")]
    assert texts(path, text_column="stars") == ["5"]
    with pytest.raises(InputError, match="Did you mean 'Review'"):
        read(path, text_column="Reveiw")


def test_quotation_marks_in_an_unquoted_tsv_file_are_text(save):
    assert texts(save("a.tsv", 'id\ttext\n1\t"Never, he said\n2\t"Yes" she said\n')) == [
        '"Never, he said',
        '"Yes" she said',
    ]


def test_nested_json_becomes_dotted_metadata_and_half_an_emoji_is_replaced(save):
    (document,) = read(save("a.jsonl", '{"text": "cut \\ud83d", "meta": {"year": 1987, "tags": ["a", "b"]}}'))
    assert document.text == "cut ?"
    assert (document.metadata["meta.year"], document.metadata["meta.tags"]) == ("1987", "a | b")


def test_annotated_files_are_cut_into_documents(save):
    assert texts(save("a.dat", "1 2\n3\n\n\n4\n")) == ["1 2\n3\n", "4\n"]
    word = "1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\t_\n\n"
    documents = read(save("a.conllu", f"# global.columns = ID\n# newdoc id = one\n{word}{word}# newdoc\n{word}"))
    assert [(each.name, each.kind, each.text.count("Hi")) for each in documents] == [
        ("one", "conllu", 2),
        ("a.conllu:7", "conllu", 1),
    ]


def test_a_book_from_project_gutenberg_loses_its_licence(save):
    start, end = (f"*** {mark} OF THIS PROJECT GUTENBERG EBOOK\nA TALE ***\n" for mark in ("START", "END"))
    book = f"Title: A Tale\n{start}Once upon a time.\n\nEnd of the Project Gutenberg EBook of A Tale\n{end}Licence."
    assert [text.strip() for text in texts(save("a.txt", book))] == ["Once upon a time."]
    assert texts(save("b.txt", f"Quoted: {start}")) == [f"Quoted: {start}"]


def test_word_gives_the_body_in_order_with_changes_accepted(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running header"
    document.add_heading("Head")
    document.add_table(1, 2).rows[0].cells[0].text = "cell"
    paragraph = document.add_paragraph("Oil ")._p
    names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph.append(parse_xml(f"<w:del {names}><w:r><w:delText>fell</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:txbxContent {names}><w:p><w:r><w:t>box</w:t></w:r></w:p></w:txbxContent>"))
    paragraph.append(parse_xml(f"<w:ins {names}><w:r><w:t>rose.</w:t></w:r></w:ins>"))
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["Head\n\ncell\n\nOil rose.\n\nbox"]


def test_folders_are_read_in_order_and_what_is_passed_over_is_counted(save, tmp_path):
    own = ["index/textmine-index.json", "out/.textmine-job.lock", "out/r.csv"]
    for name in ["b.txt", "a/z.md", "a.txt", ".git/x.txt", "~$a.docx", "logo.png", *own]:
        save(name, "words")
    save("c.zip", zipped({"x.txt": "words", "y.png": "", "z.zip": ""}))
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    found = find_files([tmp_path, tmp_path / "b.txt"], FileOptions())
    assert [file.name for file in pickle.loads(pickle.dumps(found.files))] == ["a/z.md", "a.txt", "b.txt", "c.zip"]
    list(read_files([tmp_path], LoadOptions(), passed_over := Counter()))
    assert passed_over == {
        "hidden": 1,
        "Office lock file": 1,
        "unknown extension .png": 2,
        "saved index": 1,
        "job output folder": 1,
        "archive inside an archive": 1,
    }
    (tmp_path / "a" / "loop").unlink()
    save("tables/t.csv", CSV)
    assert [file.name for file in find_files([tmp_path / "**" / "*.csv"], FileOptions()).files] == ["tables/t.csv"]


def test_names_are_distinct_across_inputs_and_folders_are_metadata(save, tmp_path):
    save("pos/1.txt", "good"), save("neg/1.txt", "bad"), save("neg/[2].txt", "worse")
    both = read(tmp_path / "pos", tmp_path / "neg")
    assert [(each.name, each.metadata["folder"]) for each in both][:2] == [("pos/1.txt", "pos"), ("neg/1.txt", "neg")]
    assert [each.name for each in read(tmp_path / "**" / "1.txt")] == ["neg/1.txt", "pos/1.txt"]
    assert read(tmp_path / "neg" / "[2].txt")[0].metadata == {"file": "[2].txt", "folder": "neg"}


def test_finding_nothing_is_an_error(save, tmp_path):
    save("notes.doc", "words")
    with pytest.raises(InputError, match=r"nothing to read.*1 unknown extension \.doc"):
        read(tmp_path)
    with pytest.raises(InputError, match=r"Did you mean 'notes\.doc'"):
        read(tmp_path / "note.doc")
    assert texts(tmp_path, format="txt") == ["words"]


def test_skipping_a_broken_file_in_an_archive_keeps_the_files_after_it(save, caplog):
    (document,) = read(save("a.zip", zipped({"1.pdf": "no", "2.txt": "words"})), skip_broken=True)
    assert document.name == "a.zip/2.txt"
    assert "a.zip/1.pdf" in caplog.text


def test_limits_on_expansion_and_document_size(save, monkeypatch):
    monkeypatch.setattr(archives, "FREE_EXPANSION", 10_000)
    for name, content in {
        "a.txt.gz": gzip.compress(b"a" * 2_000_000),
        "a.zip": zipped({"a.txt": "a" * 2_000_000}),
        "a.docx": zipped({"word/document.xml": "a" * 2_000_000}),
    }.items():
        with pytest.raises(InputError, match="times its size"):
            read(save(name, content))
    monkeypatch.setattr(source, "MAX_DOCUMENT_SIZE", 100)
    path = save("long.txt", "a line\n" * 100)
    with pytest.raises(InputError, match="over the limit"):
        read(path)
    assert len(read(path, format="lines")) == 100


def test_html_left_in_a_cell_goes_and_other_angle_brackets_stay(save):
    cells = ['<p class="x">Fish &amp; <b>chips</b></p>Mail <jo@host><br />if a <b or c> d', "Use <b> &amp; <IBM>"]
    path = save("a.csv", pd.DataFrame({"text": cells}).to_csv(index=False))
    assert texts(path) == ["Fish &amp; chips\n\nMail <jo@host>\nif a <b or c> d", cells[1]]


@pytest.mark.parametrize(
    "rows",
    [
        ["bug,It jams daily", "review,It is a good printer.", "bug,The fan hums"],
        ["bug,It jams daily", "review,A good printer", "review,The fan hums"],
    ],
)
def test_a_value_that_is_also_a_column_name_does_not_become_the_header(save, rows):
    assert texts(save("a.csv", "\n".join(["kind,description", *rows]))) == [row.split(",")[1] for row in rows]


def test_a_title_row_may_be_as_full_as_the_header(save):
    assert texts(save("a.csv", "Exported,2024\nid,text\n1,Oil rose.\n")) == ["Oil rose."]


def test_a_review_column_of_stars_is_not_the_text(save):
    assert texts(save("a.csv", "Review,Summary\n4.5,It jams every day\n")) == ["It jams every day"]


@pytest.mark.parametrize(
    "content",
    [
        FRAME.to_json(),
        json.dumps(FRAME.to_dict("list")),
        FRAME.set_index("id").to_json(orient="index"),
        json.dumps({"response": {"found": 3, "docs": FRAME.to_dict("records")}}),
    ],
)
def test_json_by_column_by_name_or_deeply_wrapped_gives_a_document_for_each_row(save, content):
    documents = read(save("a.json", content))
    assert [(one.name, one.text) for one in documents] == list(zip("abc", TEXTS, strict=True))


def test_objects_are_not_taken_for_text(save):
    with pytest.raises(InputError, match="line 1: 'text' holds objects"):
        read(save("a.jsonl", '{"text": [{"part": "Oil rose."}]}'))


def test_half_an_emoji_is_replaced_in_metadata_too(save):
    (document,) = read(save("a.jsonl", r'{"text": "Oil rose.", "id": "a\ud83d", "\ud83d": "b"}'))
    assert (document.name, document.metadata["?"]) == ("a?", "b")


def test_a_column_of_bytes_must_be_utf_8():
    with pytest.raises(InputError, match="row 1: 'text' holds bytes that are not UTF-8"):
        list(frame_documents(pd.DataFrame({"text": ["Café".encode(), "Café".encode("cp1252")]})))


def test_a_long_cell_is_read_and_the_limit_of_the_csv_module_stays(save):
    limit = csv.field_size_limit()
    assert texts(save("a.csv", f"text\n{'a' * (limit + 1)}\n")) == ["a" * (limit + 1)]
    assert csv.field_size_limit() == limit

import random
import shutil
from collections import Counter
from unittest.mock import Mock

import pandas as pd
import pytest

import textmine as tm
from textmine.corpus.regrouping import headings_of
from textmine.corpus.storage import LOCK, IndexWriter
from textmine.ingest import merging, resuming
from textmine.ingest.identity import Matching
from textmine.ingest.reading import read_source
from textmine.options.corpus import LoadOptions

CHANGES = ("added", "replaced", "unchanged")


@pytest.fixture
def append(tmp_path):
    """Write a file and append it. Returns what was added, replaced and unchanged."""

    def run(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
        summary = tm.index_corpus(tmp_path / name, tmp_path / "index", append=True).attrs["summary"]
        return tuple(summary.get(change) for change in CHANGES)

    return run


@pytest.mark.parametrize(
    ("first", "name", "second", "expected"),
    [
        ("text\nGood.\nBad.", "b.csv", "text\nGood.\nBad.\nSlow.", (1, 0, 2)),
        ("text\nGood.\nBad.", "b.csv", "text\nSlow.\nGood.\nBad.", (1, 0, 2)),
        ("text\nGood.\nBad.", "b.csv", "text\nGood.\nSlow.", (2, 0, 0)),
        ("text\nGood.\nBad.", "a.csv", "text\nGood.\nBad.\nGood.", (1, 0, 2)),
        ("text\nGood.\nBad.\nSlow.", "a.csv", "text\nGood.\nAwful.\nSlow.", (0, 1, 2)),
        ("text\nGood.\nBad.\nSlow.", "a.csv", "text\nBad.\nSlow.\nFine.", (1, 0, 2)),
        ("text\nGood.\nBad.", "a.csv", "text\nSlow.\nFine.", (2, 0, 0)),
        ("id,item,text\n1,kettle,Great product.", "b.csv", "id,item,text\n1,toaster,Great product.", (1, 0, 0)),
        ("id,status,text\n1,open,It leaks.", "a.csv", "id,status,text\n1,shut,It leaks.", (0, 1, 0)),
        (
            "id,status,text\n1,open,The new pump leaks.",
            "b.csv",
            "id,status,text\n1,shut,The new pump leaks.",
            (0, 1, 0),
        ),
        (
            "status,text\nopen,It leaks.\nopen,Hot.",
            "b.csv",
            "status,text\nshut,It leaks.\nopen,Hot.\nopen,No.",
            (1, 1, 1),
        ),
        (
            "id,item,text\n1,kettle,Good and very cheap.\n2,kettle,It leaks.",
            "b.csv",
            "id,item,text\n1,toaster,Good and very cheap.\n2,toaster,It burns.",
            (2, 0, 0),
        ),
        ("text\nGood\nFine\nBad\nThe room was cold.", "b.csv", "text\nBad\nA very fine view.\nGood\nFine", (4, 0, 0)),
        ("id,text\n1,Jams.\n2,Mute.\n3,Slow.", "b.csv", "id,team,text\n1,x,Jams.\n2,x,Mute.\n3,y,Slow.", (0, 3, 0)),
        ("week,text\n1,No.\n1,It leaks.\n1,No.", "a.csv", "week,text\n2,No.\n2,Too loud.\n2,No.", (3, 0, 0)),
        ("week,text\n1,Reset the password of Ann.", "a.csv", "week,text\n2,Reset the password of Bo.", (1, 0, 0)),
        ("week,text\n1,Reset the pasword of Ann.", "a.csv", "week,text\n1,Reset the password of Ann.", (0, 1, 0)),
    ],
)
def test_a_second_table(append, first, name, second, expected):
    append("a.csv", first)
    assert append(name, second) == expected


@pytest.mark.parametrize(("column", "second"), [("name", "a.csv"), ("name", "b.csv"), ("id", "a.csv")])
def test_format_1_knows_the_rows_that_it_named_by_their_author(tmp_path, column, second):
    rows = [("Ann", "Good."), ("Ann", "It leaks."), ("Bo", "Good.")]
    tm.index_corpus(
        [tm.Document(text, name, {"file": "a.csv", column: name}) for name, text in rows], tmp_path / "index"
    )
    old = tm.load_corpus(tmp_path / "index")
    headings = [
        one | {"origin": None, "name": name}
        for one, (name, _) in zip(headings_of(old.shards).to_pylist(), rows, strict=True)
    ]
    (tmp_path / second).write_text("\n".join(map(",".join, [(column, "text"), *rows])))
    with (tmp_path / "spool").open("w+b") as file:
        spool = merging.Spool(read_source(tmp_path / second, LoadOptions(), Counter()), file)
        sides = ([*map(merging._entry, side)] for side in (headings, spool.headings))
        assert Matching(*sides, *2 * [lambda n: rows[n][1]]).earlier == [0, 1, 2]


def test_another_survey_under_the_old_name_keeps_its_equal_answers_apart(append):
    first = ["Good", "The room was cold.", "No", "Our bed was too hard.", "Good", "We liked the fine view."]
    append("a.csv", "\n".join(["text", *first]))
    assert append("a.csv", "\n".join(["text", *(text.replace(".", "!") for text in first)])) == (0, 3, 3)
    assert append("a.csv", "text\nGood\nNo\nThe lift was out of order.\nGood") == (4, 0, 0)


def test_rows_that_left_their_file_stay_with_a_warning(append, caplog, tmp_path):
    append("a.csv", "id,text\n1,Good.\n2,Bad.")
    append("a.csv", "id,text\n2,Bad.\n3,Slow.")
    assert "1 indexed documents, such as 1, are no longer in their file" in caplog.text
    assert tm.load_corpus(tmp_path / "index").documents().document.tolist() == ["1", "2", "3"]


def test_files_in_a_moved_folder_and_namesakes_in_another(append, tmp_path):
    for name in "abc":
        append(f"one/{name}.txt", f"Fine {name}.")
    assert append("two/a.txt", "Fine a.") == (1, 0, 0)
    shutil.move(tmp_path / "one", tmp_path / "three")
    (tmp_path / "three/c.txt").write_text("Other words.")
    summary = tm.index_corpus(tmp_path / "three", tmp_path / "index", append=True).attrs["summary"]
    assert [summary[change] for change in CHANGES] == [0, 1, 2]


class History:
    """A folder of notes and of two exported tables, which people keep changing."""

    def __init__(self, folder, seed):
        self.folder, self.chance, self.serial = folder, random.Random(seed), 0
        (folder / "sub").mkdir(parents=True)
        self.tables = {}
        for columns in (["id", "status", "text"], ["status", "text"]):
            path = folder / f"table{len(columns)}.csv"
            self.tables[path] = pd.DataFrame([self.row(self.text(long=True)) for _ in range(6)])[columns]
            self.tables[path].to_csv(path, index=False)
        self.add_note()

    def text(self, long=False):
        self.serial += 1
        words = " ".join(self.chance.choices("abcdefgh", k=11))
        return f"w{self.serial} {words}\nz" if long or self.chance.random() < 0.6 else self.chance.choice(["ok", "no"])

    def row(self, text):
        return {"id": str(self.serial), "status": "open", "text": text}

    def note(self):
        return self.chance.choice(sorted(self.folder.rglob("*.txt")))

    def add_note(self):
        text = self.text()
        (self.folder / self.chance.choice(["", "sub"]) / f"{self.chance.randrange(99)}-{self.serial}.txt").write_text(
            text
        )

    def edit_note(self):
        (path := self.note()).write_text(self.text())
        return path.parent

    def rename_note(self):
        self.serial += 1
        self.note().rename(self.folder / f"renamed{self.serial}.txt")

    def change_table(self):
        path = self.chance.choice(sorted(self.tables))
        table, row = self.tables.pop(path), self.chance.randrange(6)
        table.loc[len(table)] = self.row(self.text())
        column, value = self.chance.choice([("status", f"s{self.serial}"), ("text", self.text(long=True))])
        table.loc[row, column] = value
        if self.chance.random() < 0.5:  # the next cumulative export
            path.unlink()
            path = self.folder / f"export{self.serial}.csv"
        self.tables[path] = table
        table.to_csv(path, index=False)


def read(folder):
    """As tokens, which is quick, but through the readers."""
    return [
        tm.Document(d.text, d.name, d.metadata, "tokens", d.origin)
        for d in read_source(folder, LoadOptions(), Counter())
    ]


@pytest.mark.parametrize("seed", range(5))
def test_any_history_of_appends_equals_indexing_at_once(tmp_path, seed):
    history, index = History(tmp_path / "texts", seed), tmp_path / "index"
    tm.index_corpus(read(history.folder), index, shard_size=150, workers=1)
    for _ in range(5):
        change = history.chance.choice(["add_note", "edit_note", "rename_note", "change_table", "change_table"])
        place = getattr(history, change)() or history.folder
        appended = tm.index_corpus(read(place), index, append=True, shard_size=150, workers=1)
        at_once = tm.load_corpus(read(history.folder))
        pd.testing.assert_frame_equal(appended.documents(), at_once.documents())
        pd.testing.assert_frame_equal(appended.to_frame(), at_once.to_frame())
        assert appended.vocabulary.form == at_once.vocabulary.form
        assert appended.sentences(range(at_once.n_sentences)).equals(at_once.sentences(range(at_once.n_sentences)))
        assert len(tm.make_transactions(appended, unit="paragraph")) == len(
            tm.make_transactions(at_once, unit="paragraph")
        )


def test_two_indexes_count_a_shared_document_once(tmp_path):
    documents = [tm.Document(f"w{n} x", f"d{n}", kind="tokens") for n in range(4)]
    tm.index_corpus(documents[:3], tmp_path / "a")
    tm.index_corpus([tm.Document("other", "d0", kind="tokens"), *documents[2:]], tmp_path / "b")
    corpus = tm.load_corpus([tmp_path / "a", tmp_path / "b"])
    assert sorted(corpus.sentences(range(corpus.n_sentences)).text) == ["other", "w0 x", "w1 x", "w2 x", "w3 x"]
    assert corpus.documents().document.is_unique
    assert corpus.attrs["summary"]["passed_over"] == {"in several indexes": 1}


def test_an_interrupted_first_index_resumes_without_its_lock_file(tmp_path, monkeypatch):
    documents = [tm.Document(word, kind="tokens") for word in "abc"]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(IndexWriter, "commit", Mock(side_effect=KeyboardInterrupt))
        tm.index_corpus(documents, tmp_path / "index")
    (tmp_path / "index" / LOCK).unlink(missing_ok=True)  # as filelock does on Windows
    monkeypatch.setattr(resuming, "annotate", None)
    assert len(tm.index_corpus(documents, tmp_path / "index")) == 3


@pytest.mark.parametrize("texts", [["Oil rose.", "Gold fell."], ["great product", "bad"], "word " * 100])
def test_a_list_of_texts_gets_advice(texts):
    with pytest.raises(tm.TextmineError, match=r"Series\(texts\)"):
        tm.mine_rules(texts)

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import textmine as tm
from tests.conftest import SAMPLE
from textmine.corpus.storage import MANIFEST, IndexWriter
from textmine.errors import InputError, ResourceError
from textmine.ingest.annotators import ANNOTATOR_VERSION

FORMAT_1 = Path(__file__).with_name("index_v1")
SPEECHES = sorted(SAMPLE.glob("196*.txt"))


@pytest.fixture
def index(tmp_path):
    return Path(shutil.copytree(FORMAT_1, tmp_path / "index"))


def test_an_index_of_format_1_opens_whole():
    """Never regenerate the fixture: it stands for the indexes that users hold."""
    corpus = tm.load_corpus(FORMAT_1)
    assert corpus.documents().to_dict("list") == {"document": ["monday.txt", "tuesday.txt"], "year": ["1987", "1988"]}
    assert corpus.sentences(range(4)).text.tolist() == [
        *("Crude oil prices rose.", "Traders cheered.", "The café stayed open.", "Crude oil prices fell.")
    ]
    assert corpus.to_frame().iloc[3].tolist() == ["monday.txt", 0, "rose", "rise", "VERB"]
    assert len(tm.make_transactions(corpus, unit="paragraph")) == 3
    assert tm.mine_itemsets(corpus, min_count=2)["items"].tolist() == [["crude", "oil", "price"]]


def test_an_index_of_format_1_takes_more_documents(index):
    known = tm.Document("Crude oil prices fell.", "tuesday.txt", {"year": 1988})
    corpus = tm.index_corpus([known, tm.Document("Gold rose.", "friday.txt")], index, append=True)
    assert corpus.documents().document.tolist() == ["monday.txt", "tuesday.txt", "friday.txt"]
    assert [corpus.attrs["summary"][name] for name in ("added", "replaced", "unchanged")] == [1, 0, 1]
    assert corpus.annotation.version == ANNOTATOR_VERSION and len(tm.make_transactions(corpus, unit="paragraph")) == 4
    assert len(tm.index_corpus([tm.Document("Crude oil prices fell.", "tuesday.txt")], index, append=True)) == 3


def test_a_saved_corpus_is_the_same_corpus(tmp_path):
    corpus = tm.load_corpus(SPEECHES[:2], shard_size=20_000, workers=1)
    corpus.save(tmp_path / "index")
    pd.testing.assert_frame_equal(tm.load_corpus(tmp_path / "index").to_frame(), corpus.to_frame())


def test_appending_equals_indexing_at_once(tmp_path, cli):
    assert cli("index", *SPEECHES[:3], "-o", tmp_path / "parts").status == 0
    old_files = {path: path.stat().st_mtime_ns for path in (tmp_path / "parts").glob("shard-*/*")}
    outcome = cli("index", *SPEECHES, "-o", tmp_path / "parts", "--append")
    assert "unchanged 3" in outcome.err
    assert {path: path.stat().st_mtime_ns for path in old_files} == old_files
    cli("index", *SPEECHES, "-o", tmp_path / "whole")
    for command in ("rules", "sequences", "collocations", "cooccur"):
        assert cli(command, tmp_path / "parts").out == cli(command, tmp_path / "whole").out != ""


def test_appending_another_annotation_is_refused_and_changes_nothing(index):
    before = sorted(index.glob("shard-*")), (index / MANIFEST).read_bytes()
    with pytest.raises(InputError, match="would not match"):
        tm.index_corpus([tm.Document("Der Preis steigt.")], index, append=True, language="de")
    assert (sorted(index.glob("shard-*")), (index / MANIFEST).read_bytes()) == before


def test_indexing_again_replaces_the_shards_and_spares_other_files(index):
    (index / "notes.txt").write_text("mine")
    assert tm.index_corpus([tm.Document("Gold rose.")], index).n_tokens == 3
    assert len(list(index.glob("shard-*"))) == 1
    assert (index / "notes.txt").read_text() == "mine"


def test_a_folder_of_other_files_is_not_made_an_index(tmp_path):
    (tmp_path / "thesis.txt").write_text("Gold rose.")
    with pytest.raises(InputError, match="is not an index"):
        tm.index_corpus(tmp_path, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_one_writer_at_a_time(index):
    with IndexWriter(index), pytest.raises(ResourceError, match="Another run"):
        tm.index_corpus([tm.Document("Gold rose.")], index)


@pytest.mark.parametrize("name", [MANIFEST, "tokens.parquet", "types.parquet", "sentences.parquet"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"\xff" + data[1:]])
def test_a_damaged_file_is_named(index, cli, name, damage):
    path = next(index.rglob(name))
    path.write_bytes(damage(path.read_bytes()))
    outcome = cli("itemsets", index)
    assert (outcome.status, outcome.out) == (2, "")
    assert name in outcome.err
    assert "textmine index" in outcome.err


def test_a_later_format_asks_for_an_upgrade(index):
    manifest = json.loads((index / MANIFEST).read_text())
    (index / MANIFEST).write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        tm.load_corpus(index)

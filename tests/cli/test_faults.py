"""Real processes that are killed, interrupted, cut off from their reader or left without disk space."""

import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pyarrow.parquet as pq
import pytest

import textmine as tm
from tests.conftest import SAMPLE

SLOWLY = ("--shard-size", 1000, "--workers", 2)


@contextmanager
def started(*arguments, **settings):
    command = [sys.executable, "-m", "textmine", *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **settings) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def index(tmp_path):
    tm.index_corpus([tm.Document("Gold rose.")], tmp_path / "index")
    return tmp_path / "index"


@contextmanager
def halfway_through(index, **settings):
    with started("index", SAMPLE, "-o", index, *SLOWLY, **settings) as process:
        wait_until(lambda: len(list(index.glob("shard-*"))) > 2)
        yield process


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_kill_during_indexing_leaves_the_earlier_index_and_no_workers(index):
    with halfway_through(index) as process:
        workers = process.children()
        process.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    assert tm.load_corpus(index).n_tokens == 3
    tm.index_corpus([tm.Document("Tin fell again.")], index)
    assert len(list(index.glob("shard-*"))) == 1


def test_a_first_index_that_was_killed_does_not_pass_as_whole(tmp_path, cli):
    with halfway_through(tmp_path / "new") as process:
        process.kill()
    outcome = cli("itemsets", tmp_path / "new")
    assert outcome.status == 2
    assert "not a finished index" in outcome.err


def test_a_killed_worker_ends_the_run_with_advice(index):
    with halfway_through(index) as process:
        max(process.children(), key=lambda child: child.memory_info().rss).kill()
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 1
    assert "worker process was killed" in errors
    assert "Traceback" not in errors
    assert tm.load_corpus(index).n_tokens == 3


def test_ctrl_c(index):
    with halfway_through(index, start_new_session=True) as process:
        os.killpg(process.pid, signal.SIGINT)  # a terminal signals the whole group
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, "textmine: Interrupted. Files from earlier runs are unchanged.\n")
    assert tm.load_corpus(index).n_tokens == 3


@pytest.mark.parametrize("library", ["click", "pandas"])
def test_ctrl_c_during_an_import_that_makes_it_an_error_of_its_own(tmp_path, library):
    source = "import signal\ntry:\n    signal.raise_signal(15)\nexcept BaseException:\n    raise ImportError"
    (tmp_path / f"{library}.py").write_text(source)
    places = os.pathsep.join([str(tmp_path), *sys.path])
    with started("terms", SAMPLE, env=os.environ | {"PYTHONPATH": places}) as process:
        assert process.communicate(timeout=60)[1] == "textmine: Interrupted. Files from earlier runs are unchanged.\n"
    assert process.returncode == 130


def test_ctrl_c_as_a_kernel_passes_it_on(cli, monkeypatch):
    def interrupted_kernel(*_):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

    monkeypatch.setattr("textmine.patterns.eclat_kernels.sort_rows", interrupted_kernel)
    assert cli("itemsets", SAMPLE / "1946-Truman.txt").status == 130


def test_an_interrupted_run_resumes_with_the_shards_that_are_still_right(tmp_path, monkeypatch):
    for name in ("_DECIDING", "_BATCH"):  # or so little text is all read before any is annotated
        monkeypatch.setattr(f"textmine.ingest.identifying.{name}", 1)
    texts = ["Gold rose.", "Tin fell.", "Zinc held.", "Lead slid."]

    def until_interrupted():
        yield from map(tm.Document, texts)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tm.index_corpus(until_interrupted(), tmp_path / "index", shard_size=1, workers=1)
    finished = set(tmp_path.glob("index/shard-*"))
    damaged, *_ = (shard for shard in finished if "Tin" in str(pq.read_table(shard / "documents.parquet")["text"]))
    (damaged / "tokens.parquet").write_bytes(b"")

    documents = list(map(tm.Document, ["Gold rose.", "Tin fell.", "Zinc was edited.", "Lead slid.", "Oil is new."]))
    corpus = tm.index_corpus(documents, tmp_path / "index", shard_size=1, workers=1)
    assert [shard.folder in finished for shard in corpus.shards] == [True, False, False, True, False]
    assert corpus.to_frame().equals(tm.load_corpus(documents).to_frame())
    assert set(tmp_path.glob("index/shard-*")) == {shard.folder for shard in corpus.shards}
    assert not list(tmp_path.glob("index/.receipt*"))


def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    (tmp_path / "baskets.dat").write_text(" ".join("abcdefghijklmnop"))
    with started("itemsets", tmp_path / "baskets.dat", "--min-count", 1, "--kind", "all") as process:
        assert process.stdout.readline() == "items,count,support\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


@contextmanager
def room_for(size):
    """Writes past this size fail in the operating system, as they do on a full disk."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("name", ["sets.csv", "sets.jsonl", "sets.parquet", "sets.xlsx", "sets.html"])
def test_a_full_disk_leaves_the_earlier_result(tmp_path, cli, name):
    arguments = ("itemsets", SAMPLE / "1946-Truman.txt", "--keep", "all", "-o", tmp_path / name)
    assert cli(*arguments).status == 0
    before = (tmp_path / name).read_bytes()
    with room_for(10_000):
        outcome = cli(*arguments)
    assert outcome.status == 1
    assert f"Cannot write {tmp_path / name}" in outcome.err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {name: before}


def test_a_full_disk_leaves_the_earlier_index(index, cli):
    with room_for(10_000):
        outcome = cli("index", SAMPLE / "1946-Truman.txt", "-o", index)
    assert outcome.status == 1
    assert "Free some space" in outcome.err
    assert tm.load_corpus(index).n_tokens == 3
    assert len(list(index.glob("shard-*"))) == 1


def test_a_failing_document_among_two_workers_is_named(tmp_path, cli):
    for number in range(4):
        (tmp_path / f"{number}.conllu").write_text("1\tGold\tgold\tNOUN\t_\t_\t0\troot\t_\t_\n\n")
    (tmp_path / "2.conllu").write_text("1\tGold\tgold\tNOUN\t_\t_\t0\troot\t_\t_\n2\trose\n\n")
    outcome = cli("itemsets", tmp_path, "--shard-size", 1, "--workers", 2)
    assert outcome.status == 2
    assert "2.conllu" in outcome.err

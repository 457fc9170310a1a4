"""A real scheduler and worker processes, on the loopback interface."""

import os
import signal
import socket
import threading
import time

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import textmine as tm
from tests.conftest import SAMPLE
from textmine.corpus.storage import StoredShard
from textmine.runtime import cluster as cluster_module

SPEECHES = sorted(SAMPLE.glob("197*.txt"))
SHARD_SIZE = 60_000


@pytest.fixture(scope="module")
def client():
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **settings) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client
        for by_address in cluster_module._clients.values():
            by_address.close()


@pytest.fixture(scope="module")
def index(client, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster") / "index"
    tm.index_corpus(SPEECHES, folder, scheduler=client, shard_size=SHARD_SIZE)
    return folder


@pytest.fixture(scope="module")
def local():
    return tm.load_corpus(SPEECHES)


def test_workers_write_the_same_corpus(index, local):
    assert len(tm.load_corpus(index).shards) > 2
    pd.testing.assert_frame_equal(tm.load_corpus(index).to_frame(), local.to_frame())


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("mine_itemsets", {"min_count": 8, "kind": "all"}),
        ("mine_itemsets", {"min_count": 8, "kind": "closed"}),
        ("mine_itemsets", {"min_count": 8, "kind": "maximal", "containing": ["year"]}),
        ("mine_rules", {"min_count": 6}),
        ("mine_rules", {"containing": ["world"]}),
        ("find_synonyms", {"method": "termsets", "min_count": 6}),
        ("find_collocations", {}),
        ("count_cooccurrences", {}),
        ("compare_groups", {"by": "file"}),
    ],
)
def test_counting_runs_where_the_shards_are(client, index, local, monkeypatch, function, options):
    read_here, read = [], StoredShard.table
    monkeypatch.setattr(StoredShard, "table", lambda *given: read_here.append(given[1]) or read(*given))
    results = [getattr(tm, function)(index, scheduler=client, **options), getattr(tm, function)(local, **options)]
    frames = [result if isinstance(result, pd.DataFrame) else result.to_frame() for result in results]
    assert len(frames[0])
    pd.testing.assert_frame_equal(*frames)
    assert "tokens" not in read_here


def test_a_command_takes_raw_files_and_an_address(client, cli, tmp_path):
    arguments = ("rules", *SPEECHES, "--min-count", 6, "--shard-size", SHARD_SIZE, "--workers", 1)
    outcome = cli(*arguments, "--scheduler", client.scheduler.address, "--scratch", tmp_path)
    assert outcome.out == cli(*arguments).out != ""
    assert list(tmp_path.glob("*/shard-*"))


def test_a_worker_that_is_killed_mid_run_changes_nothing(client, local, tmp_path):
    victim = min(client.run(os.getpid).values())
    finished_first = []

    def kill_after_two_shards():
        while len(list(tmp_path.glob("index/shard-*"))) < 2:
            time.sleep(0.002)
        os.kill(victim, signal.SIGKILL)
        finished_first.append((tmp_path / "index" / "textmine-index.json").exists())

    threading.Thread(target=kill_after_two_shards, daemon=True).start()
    corpus = tm.index_corpus(SPEECHES, tmp_path / "index", scheduler=client, shard_size=1000)
    assert finished_first == [False]
    assert len(list(tmp_path.glob("index/shard-*"))) == len(corpus.shards)
    pd.testing.assert_frame_equal(tm.mine_rules(corpus, min_count=6), tm.mine_rules(local, min_count=6))


def test_no_scheduler_at_the_address(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(cluster_module, "WAIT_SECONDS", 0.5)
    with socket.socket() as deaf:  # bound, so that the port is ours, but not listening
        deaf.bind(("127.0.0.1", 0))
        outcome = cli(
            "index", SPEECHES[0], "-o", tmp_path / "index", "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}"
        )
    assert outcome.status == 1
    assert "No Dask scheduler answers" in outcome.err

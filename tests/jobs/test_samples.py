"""The jobs in configs/, on the sample corpus. No encoder is downloaded."""

from pathlib import Path

import pandas as pd
import pytest

import textmine as tm
from textmine.jobs.config import read_config
from textmine.jobs.plan import make_plan

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def index(sample, tmp_path_factory):
    sample.save(folder := tmp_path_factory.mktemp("sample") / "sample.index")
    return folder


@pytest.mark.parametrize("config", sorted((ROOT / "configs").iterdir()), ids=lambda path: path.name)
def test_a_sample_job_reads_the_sample_and_writes_under_results(config):
    job = make_plan(read_config(config)).job
    sample = "sqlite" if config.stem == "synonyms" else "state_union"
    assert (job.inputs, job.output) == ((ROOT / "data" / sample,), ROOT / "results" / config.stem)


def test_the_synonyms_job_shows_its_best_pairs_and_ends_with_the_report(cli, index, tmp_path):
    overrides = (f"inputs={index}", f"output={tmp_path}", "synonyms.encoder=none")
    outcome = cli("run", ROOT / "configs" / "synonyms.toml", *(part for one in overrides for part in ("--set", one)))
    lines, pairs = outcome.out.splitlines(), pd.read_csv(tmp_path / "synonyms.csv")
    assert (outcome.status, lines[-1]) == (0, f"Report: {tmp_path / 'report.html'}")
    assert lines[0].split() == ["term", "synonym", "pos", "score", "relation"]
    for line, pair in zip(lines[1:11], pairs.itertuples(), strict=False):
        assert " ".join(line.split()).startswith(f"{pair.term} {pair.synonym} {pair.pos} ")
    assert ", " in (tmp_path / "solr-synonyms.txt").read_text("utf-8")


def test_the_enrichment_job_adds_what_was_accepted_and_keeps_the_glossary(index, tmp_path):
    decisions = tmp_path / "decisions.csv"
    decisions.write_text(
        "term,synonym,pos,decision,relation\nfreedom,liberty,,accept,synonym\nbudget,balanced budget,,reject,narrower\n"
    )
    overrides = {"inputs": index, "output": tmp_path / "out", "encoder": "none", "decisions": decisions}
    job = tm.run_job(ROOT / "configs" / "enrichment.toml", overrides)
    proposals = pd.read_csv(job.results["enrich"])
    assert "balanced budget" not in set(proposals["candidate"][proposals["concept"] == "budget"])
    assert {"narrower", "related", "new", "unused"} <= set(proposals["relation"])
    expected = pd.read_csv(ROOT / "data" / "policy_glossary.csv")
    expected.loc[expected["term"] == "freedom", "synonyms"] = "liberty"
    pd.testing.assert_frame_equal(pd.read_csv(job.results["export"]), expected)
    assert str(job).split()[:4] == ["concept", "candidate", "relation", "score"]


def test_the_batch_job_sweeps_and_splits(index, tmp_path):
    job = tm.run_job(ROOT / "configs" / "batch.toml", {"inputs": index, "output": tmp_path})
    rows = {result["name"]: result["rows"] for result in job.manifest["results"]}
    assert rows["rules, min_count=10"] > rows["rules, min_count=25"]
    assert "noun_sets, folder=state_union" in rows
    assert min(rows.values()) > 90
    assert (job.results["network"] / "network.png").is_file()

import hashlib
import shutil

import distributed
import pandas as pd
import pytest

import textmine as tm
from textmine.encoder import model as encoder
from textmine.formats.tables.results import write_table
from textmine.runtime.cluster import _clients

TWO = "[itemsets]\nmin_count = 2\n[rules]\nmin_count = 2"


def as_csv(frame, folder):
    write_table(frame, folder / "direct.csv")
    return (folder / "direct.csv").read_bytes()


def test_results_equal_those_of_the_functions_and_the_manifest_records_them(job):
    result = job.run(TWO)
    rules = tm.mine_rules(job.folder / "texts", min_count=2)
    assert result.results["rules"].read_bytes() == as_csv(rules, job.folder)
    assert str(result).endswith(str(job.out / "report.html"))
    manifest = result.manifest
    assert manifest == job.manifest()
    assert manifest["versions"]["textmine"] == tm.__version__
    assert (manifest["models"]["annotator"], manifest["corpus"]["counts"]["tokens"]) == ("tokens", 21)
    entry = manifest["results"][1]
    assert (entry["rows"], entry["settings"]["max_length"], entry["seconds"] > 0) == (len(rules), 4, True)
    text = job.folder / "texts/news/a.dat"
    assert {"path": str(text), "sha256": hashlib.sha256(text.read_bytes()).hexdigest()} in manifest["inputs"]
    written = {name: hashlib.sha256(data).hexdigest() for name, data in job.visible().items()}
    assert manifest["files"] | {"manifest.json": written["manifest.json"]} == written


def test_lists_sweep_but_a_list_of_words_needs_a_list_of_lists(job):
    body = '[itemsets]\nmin_count = [1, 2]\nexcluding = ["gold", "cup"]\ncontaining = [["oil"], ["team", "win"]]'
    results = job.run(body).results
    assert [path.name for path in results.values()] == [
        f"itemsets-min_count={count}-containing={words}.csv" for count in (1, 2) for words in ("oil", "team+win")
    ]
    direct = tm.mine_itemsets(job.folder / "texts", min_count=1, excluding=["gold", "cup"], containing=["team", "win"])
    assert results["itemsets, min_count=1, containing=team+win"].read_bytes() == as_csv(direct, job.folder)


def test_formats_and_second_tables_of_one_command(job):
    results = job.run('table_format = "parquet"\n[rules]\n[phrases]\ncommand = "rules"\noutput = "b.xlsx"').results
    assert len(pd.read_parquet(results["rules"])) == len(pd.read_excel(job.out / "b.xlsx", engine="calamine")) > 0


def test_a_metadata_key_splits_the_job_within_where(job):
    job.add("texts/travel/c.dat", "plane land\nplane land\n")
    body = 'split_by = "folder"\nwhere = { folder = ["news", "sport"] }\n[itemsets]\n[rules]\nsplit_by = ""'
    results = job.run(body).results
    assert list(results) == ["itemsets, folder=news", "itemsets, folder=sport", "rules"]
    direct = tm.mine_itemsets(job.folder / "texts", where="folder=sport")
    assert results["itemsets, folder=sport"].read_bytes() == as_csv(direct, job.folder)
    with pytest.raises(tm.TextmineError, match="mean 'folder'"):
        job.run('split_by = "foldr"\n[itemsets]')


def test_any_metadata_value_gets_a_file_of_its_own_inside_the_folder(job, caplog):
    values = ["News", "news", "../../up", "a/b", "a:b", "ü" * 300, "x=1,y", None]
    pd.DataFrame({"text": "Oil prices rose.", "desk": values}).to_csv(job.folder / "table.csv", index=False)
    result = job.run('split_by = "desk"\n[itemsets]', {"inputs": job.folder / "table.csv"})
    assert {path.parent for path in result.results.values()} == {job.out}
    assert len({path.name.lower() for path in result.results.values() if path.is_file()}) == 7
    assert {entry["summary"]["transactions"] for entry in result.manifest["results"]} == {1}
    assert "1 documents have no desk" in caplog.text


def test_a_rerun_does_only_what_changed(job, tmp_path):
    stop = job.add("stop.txt", "gold")
    job.run(f'{TWO}\nstopwords = "stop.txt"')
    assert job.computed() == ["corpus", "itemsets", "rules"]
    written = (job.out / "itemsets.csv").stat().st_mtime_ns
    (job.folder / "texts/news/a.dat").touch()
    job.run(overrides=["workers=1"])
    assert job.computed() == []
    stop.write_text("oil")
    job.run()
    assert job.computed() == ["rules"]
    assert (job.out / "itemsets.csv").stat().st_mtime_ns == written
    job.run(overrides=["itemsets.min_count=[2, 3]"])
    assert job.computed() == ["itemsets, min_count=3"]
    (job.out / "rules.csv").unlink()
    job.run()
    assert job.computed() == ["rules"]
    moved = shutil.copytree(job.folder, tmp_path / "moved")
    assert all(result["reused"] for result in tm.run_job(moved / "job.toml").manifest["results"])


@pytest.mark.parametrize(
    ("name", "appended"), [("texts/news/a.dat", False), ("texts/art/c.dat", False), ("texts/travel/b.dat", True)]
)
def test_changed_documents_give_the_results_of_a_fresh_run(job, name, appended):
    job.run(TWO)
    shards = set(job.out.glob("corpus.index/shard-*"))
    job.add(name, "team win game\nteam lose game\nteam win cup\n")
    counts = job.run().manifest["corpus"]["counts"]
    assert job.computed() == ["corpus", "itemsets", "rules"]
    assert (shards < set(job.out.glob("corpus.index/shard-*"))) == appended
    again = job.visible()
    shutil.rmtree(job.out)
    assert job.run().manifest["corpus"]["counts"] == counts
    assert job.visible() | {"manifest.json": b""} == again | {"manifest.json": b""}


def test_the_encoder_that_auto_finds_counts_as_a_setting(job, monkeypatch):
    assert job.run('[rules]\n[synonyms]\nmethod = "termsets"').manifest["models"]["encoders"] == []
    monkeypatch.setattr(encoder, "encoder_in_use", lambda *_: "some/model@1")
    assert job.run().manifest["models"]["encoders"] == ["some/model@1"]
    assert job.computed() == ["synonyms"]


def test_a_saved_index_is_read_where_it_is(job):
    tm.load_corpus(job.folder / "texts").save(index := job.folder / "saved.index")
    job.run(TWO, {"inputs": index})
    assert not (job.out / "corpus.index").exists()
    tm.load_corpus(job.folder / "texts/news").save(index)
    job.run(TWO, {"inputs": index})
    assert job.computed() == ["itemsets", "rules"]


@pytest.mark.parametrize("inputs", ["texts", "texts/**/*.*"])
def test_an_output_folder_among_the_documents_is_not_read(job, inputs, monkeypatch):
    monkeypatch.chdir(job.folder)
    overrides = {"inputs": inputs, "output": "texts/out"}
    first, second = job.run(TWO, overrides).manifest, job.run(TWO, overrides).manifest
    assert second["corpus"]["reused"]
    assert second["files"] == first["files"]


def test_decisions_shape_the_results_and_the_exports(job):
    frames = ("price rise", "price fall", "tanker sail", "barrel cost")
    job.add(
        "texts/news/c.dat", "".join(f"{word} {frame}\n" * 2 for word in ("petrol", "fuel", "gas") for frame in frames)
    )
    decisions = job.add("decisions.csv", "term,synonym,pos,decision\npetrol,gas,,accept\nfuel,gas,,reject\n")
    body = 'decisions = "decisions.csv"\n[export]\nto = ["solr", "skos", "tbx", "tbx2", "csv"]\n'
    body += '[synonyms]\nmethod = "termsets"'
    result = job.run(body)
    pairs = pd.read_csv(result.results["synonyms"]).fillna("")
    decided = {frozenset(pair): decision for *pair, decision in pairs[["term", "synonym", "decision"]].to_numpy()}
    assert decided[frozenset(["petrol", "gas"])] == "accept"
    assert frozenset(["fuel", "gas"]) not in decided
    assert "petrol" in str(result)
    for name in (
        "export-to=solr.txt",
        "export-to=skos.ttl",
        "export-to=tbx.tbx",
        "export-to=tbx2.tbx",
        "export-to=csv.csv",
    ):
        assert (b"petrol" in job.visible()[name], b"fuel" in job.visible()[name]) == (True, False)
    decisions.write_text("term,synonym,pos,decision\npetrol,fuel,,accept\n")
    job.run()
    assert b"fuel" in job.visible()["export-to=solr.txt"]


def test_a_scheduler_does_the_work_and_changes_no_result(job):
    local = job.run(TWO).manifest["files"]
    shutil.rmtree(job.out)
    with distributed.LocalCluster(
        n_workers=1, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address=None
    ) as cluster:
        assert job.run(f'scheduler = "{cluster.scheduler_address}"\n{TWO}').manifest["files"] == local
        assert cluster.scheduler.n_tasks > 2
        _clients.pop(cluster.scheduler_address).close()


def test_a_glossary_is_written_back_into_the_output_folder(job):
    job.add("prose/a.txt", "The oil price rose. Crude oil fell. Crude oil is scarce. We sell crude oil.")
    original = job.add("glossary.csv", "term,synonyms\noil,\n")
    body = '[enrich]\nterminology = "glossary.csv"\nencoder = "none"\nmin_score = 0\nwrite_back = "glossary.csv"'
    job.run(body, {"inputs": job.folder / "prose"})
    assert ("crude oil" in (job.out / "glossary.csv").read_text().lower(), "crude" in original.read_text()) == (
        True,
        False,
    )
    assert not [name for name, data in job.visible().items() if b".textmine-job" in data]


def test_files_that_were_passed_over_are_counted(job, cli):
    job.add("texts/news/photo.jpg", "no text")
    assert "Passed over" in cli("run", job.write(TWO)).err
    assert sum(job.manifest()["corpus"]["counts"]["passed_over"].values()) == 1

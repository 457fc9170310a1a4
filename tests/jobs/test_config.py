import pytest

import textmine as tm


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("[itemsets]\n[rules]\nmin_cont = 2", ["job.toml, line 5, in [rules]", "'min_cont'", "mean 'min_count'"]),
        ('langauge = "en"\n[rules]', ["line 3", "mean 'language'"]),
        ("[rule]", ["line 3", "mean 'rules'"]),
        ('[mine]\ncommand = "itemset"', ["line 4", "mean 'itemsets'"]),
        ('[preprocessing]\nlanguage = "en"', ["Unknown command", "above the first table"]),
        ('[rules]\nlanguage = "en"', ["line 4", "above the first table"]),
        ("[rules]\nMin-Count = 2", ["mean 'min_count'"]),
        ("[rules]\nmin_count = 2\nmin_confidence = [0.5, 7]", ["line 5", "cannot be 7"]),
        ("[rules]\nmin_count = []", ["line 4", "empty"]),
        ('language = ["en", "de"]\n[rules]', ["line 3", "one value"]),
        ("[[rules]]\n[[rules]]", ["line 3", 'command = "rules"']),
        ("[rules]\n[rules]", ["line 4", "only once"]),
        ("[kwic]", ["in [kwic]", "'for' is missing"]),
        ("", ["nothing to do"]),
        ('[rules]\nstopwords = "text"', ["line 4", "No file", "mean 'texts'"]),
        ('[rules]\noutput = "../rules.csv"', ["line 4", "plain file name"]),
        ('[rules]\noutput = "rules.doc"', ["in [rules]", ".xlsx"]),
        ('[rules]\noutput = "Report.html"', ["already"]),
        ('[rules]\n[itemsets]\noutput = "rules.csv"', ["in [itemsets]", "already"]),
        ("[rules]\n[export]\nmin_score = 0.5", ["nothing to export"]),
        ("[synonyms]\n[export]", ["decisions or min_score"]),
        ('[synonyms]\n[b]\ncommand = "synonyms"\n[export]\nmin_score = 0.5', ['from = "synonyms" or from = "b"']),
        ('[synonyms]\n[export]\nmin_score = 0.5\noutput = "a.doc"', ["in [export]", ".tbx"]),
        ('[synonyms]\ndecisions = "texts/news/a.dat"', ["in [synonyms]", "no column"]),
        ('[synonyms]\nencoder = "no such model"', ["in [synonyms]", "Cannot load the encoder"]),
        (f"[rules]\nmin_count = {list(range(1, 60))}\ntop = {list(range(1, 60))}", ["3,481 runs", "limit"]),
        ('[rules]\nstopwords = "C:\\Users\\me\\stop.txt"', ["line 4", "backslash", "forward slashes"]),
        ('[rules]\nstopwords = "lists\\new.txt"', ["line 4", "backslash"]),
        ("[rules]\nunit = “document”", ["line 4", "curled"]),
        ("[rules]\ntop =\xa05", ["line 4", "no-break"]),
        ("[rules]\nunit = document", ["line 4", '"text"']),
    ],
)
def test_a_fault_is_named_with_its_place_before_any_work(job, cli, body, expected):
    outcome = cli("run", job.write(body))
    assert outcome.status == 2
    assert [part for part in expected if part not in outcome.err] == []
    assert not job.out.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_from_notepad_gives_the_same_results(job, encoding):
    job.run('title = "Größe"\n[itemsets]\nmin_count = 2')
    clean = job.visible()
    job.config.write_bytes(job.config.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    job.run()
    assert job.computed() == []
    assert job.visible()["report.html"] == clean["report.html"]


def test_a_config_in_another_encoding_names_the_cause(job):
    job.write('title = "Größe"\n[itemsets]')
    job.config.write_bytes(job.config.read_text("utf-8").encode("cp1252"))
    with pytest.raises(tm.TextmineError, match=r"line 3.*Save it as UTF-8"):
        job.run()


def test_paths_start_at_the_config_but_those_of_overrides_at_the_current_folder(job, cli, tmp_path, monkeypatch):
    job.add("stop.txt", "oil")
    job.config.write_text('inputs = ["texts/*/a.dat"]\noutput = "out"\n[itemsets]\nstopwords = "stop.txt"')
    monkeypatch.chdir(tmp_path)
    outcome = cli("run", job.config.relative_to(tmp_path), "--set", "output=2024")
    assert outcome.out.splitlines()[-1].endswith(str(tmp_path / "2024" / "report.html"))
    found = (tmp_path / "2024" / "itemsets.csv").read_text()
    assert ("price" in found, "oil" in found, "team" in found) == (True, False, False)


@pytest.mark.parametrize(
    "overrides",
    [
        ["rules.min_count=[2, 3]", "rules.top=", "itemsets.kind=all", "excluding=gold,cup"],
        {"rules.min_count": [2, 3], "rules.top": None, "itemsets": {"kind": "all"}, "excluding": ["gold", "cup"]},
    ],
)
def test_overrides_change_unset_and_add_keys(job, overrides):
    results = job.run("[rules]\nmin_count = 1\ntop = 1", overrides).manifest["results"]
    assert [result["name"] for result in results] == ["rules, min_count=2", "rules, min_count=3", "itemsets"]
    assert [result["settings"]["excluding"] for result in results] == [["gold", "cup"]] * 3
    assert (results[0]["settings"]["top"], results[2]["settings"]["kind"]) == (None, "all")


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("rules.min_cont=2", "--set rules.min_cont: Unknown key 'min_cont'. Did you mean 'min_count'"),
        ("rule.top=2", "--set rule.top: Unknown command 'rule'. Did you mean 'rules'"),
        ("rules.top=many", "--set rules.top: Option 'top' cannot be 'many'"),
        ("rules.top", "KEY=VALUE"),
        ("rules.pos=[NOUN]", "not TOML"),
    ],
)
def test_a_bad_override_is_named(job, cli, override, expected):
    outcome = cli("run", job.write("[rules]"), "--set", override)
    assert outcome.status == 2
    assert expected in outcome.err


def test_an_override_that_a_table_shadows_says_so(job, cli):
    assert "--set rules.min_count=" in cli("run", job.write("[rules]\nmin_count = 1"), "--set", "min_count=2").err


def test_an_override_without_a_value_removes_a_table(job):
    assert list(job.run("[rules]\n[itemsets]", ["rules="]).results) == ["itemsets"]


def test_a_misspelt_metadata_value_stops_the_job_before_its_first_analysis(job, cli):
    outcome = cli("run", job.write('[itemsets]\n[rules]\nwhere = "folder=sprot"'))
    assert "in [rules]: No document has folder=sprot. Did you mean 'sport'" in outcome.err
    assert "itemsets.csv" not in outcome.err


def test_advice_about_the_corpus_names_keys_and_not_flags(job):
    table = job.add("table.csv", "one,other\nOil prices rose today.,The team won the cup.\n")
    with pytest.raises(tm.TextmineError, match="with text_column"):
        job.run("[rules]", {"inputs": table})

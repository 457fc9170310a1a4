import itertools
import shlex
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

import textmine as tm
from textmine.errors import ResourceError
from textmine.options.catalog import ANALYSES
from textmine.options.flags import placeholder
from textmine.review.decisions import read_decisions
from textmine.runtime.progress import track
from textmine.workbench import session

NEEDED = {"kwic": {"for": "oil"}, "compare": {"by": "desk"}, "trends": {"by": "date"}}


def test_only_a_request_with_the_key_from_the_own_page_gets_through(serve):
    client = serve()
    for path in ("/", "/api/corpus", "/api/decisions", "/anything"):
        assert client.request("GET", path, Authorization="")[0] == 403
        assert client.request("GET", f"{path}?token=wr%C3%B6ng", Authorization="")[0] == 403
    change = {"changes": [{"term": "oil", "decision": "accept"}]}
    for headers in ({"Host": f"example.test:{client.port}"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}):
        assert client.request("POST", "/api/decisions", change, **headers)[0] == 403
    assert client.get("decisions")["entries"] == []
    assert client.request("GET", f"/?token={client.key}", Authorization="", Host=f"localhost:{client.port}")[0] == 200
    launch = f"/?{urlsplit(client.launch_address).query}"
    assert [client.request("GET", launch, Authorization="")[0] for _ in range(2)] == [307, 403]


def test_no_request_can_name_a_file(serve, tmp_path):
    client, target = serve(), str(tmp_path / "elsewhere.csv")
    for name in ("decisions", "lexicon", "stopwords", "encoder", "scheduler", "reference", "write_back"):
        status, answer = client.request("POST", "/api/runs", {"command": "terms", "options": {name: target}})
        assert (status, "cannot be set here" in answer["error"]) == (400, True)
    assert client.request("GET", f"/api/export?to=csv&output={target}")[0] == 400
    assert client.request("GET", "/../pyproject.toml")[0] == 404
    for analysis in ANALYSES.values():
        fields = {name.rstrip("_"): field for name, field in analysis.options.model_fields.items()}
        takes = [placeholder(name, fields[name]) for name in analysis.layout.controls]
        assert not any(word in " ".join(takes) for word in ("FILE", "FOLDER", "ADDRESS"))


def test_bad_parameters_get_a_message_and_the_server_goes_on(serve):
    client = serve()
    for path, body, expected in [
        ("runs", {"command": "rules", "options": {"min_count": "many"}}, "--min-count cannot be 'many'"),
        ("runs", {"command": "enrich", "options": {}}, "no analysis 'enrich' here"),
        ("runs", "[1", "JSON object"),
        ("decisions", {"changes": [{"term": "a", "decision": "maybe"}]}, "changes.0.decision"),
        (
            "decisions",
            {"changes": [{"term": "a", "synonym": "b", "decision": "accept", "relation": "x"}]},
            "'x' is unknown",
        ),
        ("groups/split", {"words": ["a", "b"], "leaving": []}, "Tick some"),
        ("document?sentence=999999", None, "no sentence 999,999"),
        ("concordance?word=oil&limit=-1", None, "'limit'"),
        ("word?word=", None, "'word'"),
        ("runs/gone/section", None, "no longer has"),
        ("export?to=solr", None, "Nothing has been accepted"),
    ]:
        status, answer = client.request("POST" if body else "GET", f"/api/{path}", body)
        assert (status, expected in answer["error"]) == (400, True), answer
    assert "No document has the metadata key" in client.run("rules", where="colour=red")["error"]
    assert client.get("word", word="oil")["occurrences"] == 16


@pytest.mark.parametrize("command", ANALYSES)
def test_every_analysis_is_explained_has_sentences_and_shows_the_command_that_gives_it(serve, news, cli, command):
    client = serve(terminology=news.with_name("glossary.csv"))
    run = client.run(command, where="date!=2024-01-01", **NEEDED.get(command, {}))
    assert run["state"] == "done", run
    tables = client.get(f"runs/{run['id']}/section")["tables"]
    assert [column["name"] for table in tables for column in table["columns"] if not column["meaning"]] == []
    rows = cli(*shlex.split(run["command"])[1:]).rows
    assert len(rows) == tables[0]["listed"]
    for column in (column for column in tables[0]["columns"] if column["kind"] == "text" and rows):
        assert [row[column["name"]] for row in rows] == [value or "" for value in column["values"][: len(rows)]]
    if rows:
        assert client.get(f"runs/{run['id']}/examples", table=tables[0]["title"], row=0)["sentences"]


def test_long_work_shows_progress_blocks_nothing_and_can_be_cancelled(serve, monkeypatch):
    begun, stopped = threading.Event(), threading.Event()

    def endless(*_):
        try:
            for _ in track(itertools.count(), "Mining"):
                begun.set()
                stopped.wait(0.01)
        finally:
            stopped.set()

    client = serve()
    with monkeypatch.context() as patch:
        patch.setattr(session, "Result", endless)
        path = f"runs/{client.post('runs', command='rules', options={})['id']}"
        assert begun.wait(30)
    assert client.get("concordance", word="oil")["total"] == 16
    assert client.get(path)["step"] == "Mining"
    assert client.post(f"{path}/cancel")["state"] == "cancelled"
    assert stopped.wait(30)
    assert client.run("rules")["state"] == "done"


def test_decisions_from_two_tabs_and_an_editor_are_all_kept(serve, tmp_path):
    client, file = serve(), tmp_path / "decisions.csv"
    file.write_text("term,synonym,decision,comment\nship,boat,accept,ask Legal\n")
    with ThreadPoolExecutor(2) as tabs:
        list(tabs.map(lambda number: client.decide(f"word{number}", "other"), range(6)))
    version = client.get("decisions")["version"]
    assert client.get("decisions", known=version) == {"version": version}
    file.write_text(file.read_text("utf-8") + "late,early,reject\n", "utf-8")
    assert len(client.get("decisions", known=version)["entries"]) == 8
    client.decide("word0", "other", "")
    assert (len(read_decisions(file)), "ask Legal" in file.read_text("utf-8")) == (7, True)


def test_a_group_can_be_split_and_the_export_follows(serve):
    client = serve()
    for pair in itertools.combinations(["oil", "petroleum", "fuel"], 2):
        client.decide(*pair)
    [group] = client.get("groups")
    client.post("groups/split", **group, leaving=["fuel"])
    assert [group["words"] for group in client.get("groups")] == [["oil", "petroleum"]]
    for name in (one["name"] for one in client.corpus["formats"]):
        assert client.get("export", to=name)
    solr = client.get("export", to="solr").decode()
    assert ("petroleum" in solr, "fuel" in solr) == (True, False)


def test_decisions_rank_the_other_rows_again(serve):
    client = serve()
    run = client.run("terms")
    terms = client.get(f"runs/{run['id']}/section")["tables"][0]["columns"][0]["values"]
    assert client.get(f"runs/{run['id']}/ranking") == {"decided": [], "best": []}
    client.decide(terms[0], "", "reject", "")
    client.decide(terms[-1], "", "accept", "")
    ranking = client.get(f"runs/{run['id']}/ranking")
    assert ranking["decided"] == [0, len(terms) - 1]
    assert ranking["best"] != sorted(ranking["best"]) == list(range(1, len(terms) - 1))


def test_the_command_refuses_what_it_cannot_serve(serve, news, cli, tmp_path):
    def refusal(*arguments):
        outcome = cli("serve", *arguments, "--no-browser")
        assert outcome.status
        return outcome.err

    serve()
    assert "Another workbench" in refusal(news, "--decisions", tmp_path / "decisions.csv")
    other = ("--decisions", tmp_path / "other.csv")
    assert "missing.txt" in refusal(tmp_path / "missing.txt", *other)
    assert "missing.tbx" in refusal(news, "--terminology", tmp_path / "missing.tbx", *other)
    assert "would be overwritten" in refusal(news.with_name("news.csv"), "--decisions", news.with_name("news.csv"))
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ResourceError, match="in use"):
        tm.serve(news, decisions=other[1], port=taken.getsockname()[1])

"""Time what each view of the workbench asks of its server.

    python scripts/benchmark_workbench.py INDEX [--terminology FILE] [--analyses synonyms,terms]

It starts `textmine serve` with a decisions file of its own, and prints a Markdown table.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

DECISIONS = 50
OPENER = build_opener(ProxyHandler({}))


class Server:
    def __init__(self, address: str) -> None:
        self.root, self.key = address.split("/?token=")

    def ask(self, path: str, body: Any = None, **query: Any) -> Any:
        content = None if body is None else json.dumps(body).encode()
        request = Request(
            f"{self.root}/api/{path}?{urlencode(query)}", content, {"Authorization": f"Bearer {self.key}"}
        )
        with OPENER.open(request) as response:
            return json.load(response)

    def wait_for(self, path: str) -> Any:
        while (status := self.ask(path))["state"] == "running":
            time.sleep(0.05)
        return status if status["state"] == "done" else sys.exit(status["error"])


def timed(name: str, work: Callable[[Any], Any], cases: Iterable[Any] = (None,)) -> Any:
    seconds, outcome = [], None
    for case in cases:
        started = time.perf_counter()
        outcome = work(case)
        seconds.append(time.perf_counter() - started)
    if seconds:
        print(f"| {name} | {len(seconds)} | {statistics.median(seconds):.3f} s | {max(seconds):.3f} s |", flush=True)
    return outcome


def time_lookups(server: Server, commonest: list[str]) -> list[str]:
    """The commonest words, which are the slowest, then their rarer collocates, and phrases of the two."""
    collocates = [row["word"] for word in commonest[:5] for row in server.ask("word", word=word)["collocates"][::9]]
    phrases = [
        f"{line['match']} {line['right'].split(' ')[0]}"
        for line in server.ask("concordance", word=commonest[0], limit=10)["lines"]
    ]
    words = [*commonest[5:], *collocates, *phrases]
    timed("A word's page", lambda word: server.ask("word", word=word), words)
    for sort in ("corpus", "left"):
        timed(
            f"A concordance, by {sort}", lambda word, sort=sort: server.ask("concordance", word=word, sort=sort), words
        )
    lines = server.ask("concordance", word=commonest[0], sort="left", limit=20)["lines"]
    timed("A document", lambda line: server.ask("document", sentence=line["sentence"], before=60, after=60), lines)
    return words


def time_analysis(server: Server, command: str, words: list[str]) -> None:
    path = f"runs/{server.ask('runs', {'command': command, 'options': {}})['id']}"
    run = timed(f"`{command}`: the analysis", lambda _: server.wait_for(path))
    table = timed(f"`{command}`: all rows", lambda _: server.ask(f"{path}/section"))["tables"][0]
    rows = range(min(DECISIONS, table["shown"]))
    timed(
        f"`{command}`: a row's sentences",
        lambda row: server.ask(f"{path}/examples", table=table["title"], row=row),
        rows,
    )
    timed(f"`{command}`: a word's rows", lambda word: server.ask(f"{path}/word", word=word), words)
    if not table["keys"]:
        return
    names = [column["values"] for column in table["columns"] if column["name"] in table["subject"]]

    def decide(row: int) -> None:
        change = dict(zip(("term", "synonym"), filter(None, (values[row] for values in names)), strict=False))
        server.ask("decisions", {"changes": [change | {"decision": "reject" if row % 3 else "accept"}]})

    timed(f"`{command}`: a decision", decide, rows)
    if run["learns"]:
        timed(f"`{command}`: ranking again", lambda _: server.ask(f"{path}/ranking"), range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index")
    parser.add_argument("--terminology")
    parser.add_argument(
        "--analyses", default="synonyms,terms,collocations,itemsets,rules,sequences,cooccur,vectors,network"
    )
    arguments = parser.parse_args()
    terminology = ["--terminology", arguments.terminology] if arguments.terminology else []
    print("| Request | Times asked | Median | Slowest |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-browser", "--quiet", "--decisions", str(Path(folder, "decisions.csv")), *terminology]
        command = [sys.executable, "-m", "textmine", "serve", arguments.index, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                server = Server(process.stdout.readline().strip())
                words = time_lookups(server, timed("Loading", lambda _: server.wait_for("corpus"))["words"])
                for name in [*filter(None, arguments.analyses.split(",")), *["enrich"] * bool(terminology)]:
                    time_analysis(server, name, words)
            finally:
                process.terminate()


if __name__ == "__main__":
    main()

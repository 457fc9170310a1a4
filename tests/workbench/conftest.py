import http.client
import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

import textmine as tm
from tests.browsing import browser, read  # noqa: F401
from textmine.options.workbench import ServeOptions
from textmine.workbench.server import running

USES = (
    "The crude {} price rose sharply on Monday.",
    "Traders sold crude {} to the new refinery.",
    "The {} market was calm and quiet.",
    "Ships carry {} and wheat to the port.",
)


class Client:
    """Asks the server that a test has started, on this computer."""

    def __init__(self, address):
        self.address, parts = address, urlsplit(address)
        self.port, [self.key] = parts.port, parse_qs(parts.query)["token"]

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        content = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, content, {"Authorization": f"Bearer {self.key}"} | headers)
        with connection.getresponse() as response:
            is_json = response.getheader("content-type") == "application/json"
            answer = response.status, json.load(response) if is_json else response.read()
        connection.close()
        return answer

    def get(self, path, **query):
        status, answer = self.request("GET", f"/api/{path}?{urlencode(query)}")
        assert status == 200, answer
        return answer

    def post(self, path, **body):
        status, answer = self.request("POST", f"/api/{path}", body)
        assert status == 200, answer
        return answer

    def wait_for(self, path):
        while (status := self.get(path))["state"] == "running":
            time.sleep(0.02)
        return status

    def run(self, command, **options):
        return self.wait_for(f"runs/{self.post('runs', command=command, options=options)['id']}")

    def decide(self, term, synonym, decision="accept", relation="synonym"):
        change = {"term": term, "synonym": synonym, "decision": decision, "relation": relation}
        return self.post("decisions", changes=[change])


@pytest.fixture(scope="session")
def news(tmp_path_factory):
    """An index of short reports with metadata."""
    folder = tmp_path_factory.mktemp("news")
    goods = ["oil", "petroleum", "fuel", "diesel", "oil", "petroleum"] * 2
    rows = [
        f"{use.format(word)} <q>Hm</q>,{'ab'[word == 'oil']},2024-{month:02}-01"
        for month, word in enumerate(goods, 1)
        for use in USES
    ]
    (folder / "news.csv").write_text("\n".join(["text,desk,date", *rows]))
    (folder / "glossary.csv").write_text("term\noil\n")
    tm.index_corpus(folder / "news.csv", folder / "index", language="en")
    return folder / "index"


@pytest.fixture
def serve(news, tmp_path):
    """Start a server in this process, and return its client."""
    with ExitStack() as stack:

        def start(source=news, **options):
            options = {"decisions": tmp_path / "decisions.csv", "encoder": "none"} | options
            _, keys = stack.enter_context(running(source, ServeOptions.parse(options)))
            client = Client(keys.address)
            client.launch_address, client.corpus = keys.launch_address, client.wait_for("corpus")
            return client

        yield start


@pytest.fixture(scope="session")
def server_process():
    """Run `textmine serve` as a user does. The block gets the process and its client."""

    @contextmanager
    def start(*arguments):
        command = [sys.executable, "-m", "textmine", "serve", "--no-browser", "--encoder", "none", *map(str, arguments)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process, Client(process.stdout.readline().strip())
            finally:
                process.kill()

    return start

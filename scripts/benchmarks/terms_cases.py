"""Terms from raw text, as a whole process, against JATE's default method. The two lists are not meant to be equal."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import Case, Data, Side, command

_LARGE_WORDS = 500_000


def dressage(data: Data) -> Path:
    assert data.acter
    return data.acter / "equi" / "texts"


def news(data: Data) -> Path:
    """The first 500,000 words of Reuters, as a folder with a file for each story."""
    folder = data.scratch / "news"
    if not folder.exists():
        folder.mkdir()
        words = 0
        for number, line in enumerate(data.reuters.read_text("utf-8").splitlines()):
            text = json.loads(line)["text"]
            (folder / f"{number:05}.txt").write_text(text, "utf-8")
            if (words := words + len(text.split())) >= _LARGE_WORDS:
                break
    return folder


def terms(name: str, texts: Callable[[Data], Path], needs: tuple[str, ...]) -> Case:
    def ours(data: Data) -> Callable[[], None]:
        return command("-m", "textmine", "terms", texts(data), "-q", "-o", data.scratch / "terms.jsonl")

    def jate(data: Data) -> Callable[[], object]:
        script = Path(__file__).with_name("run_jate.py")
        arguments = [data.jate, script, texts(data), data.model, data.scratch / "jate.json"]
        return lambda: subprocess.run(list(map(str, arguments)), check=True, capture_output=True)

    sides = Side("textmine", ours, repeats=3), [Side("JATE", jate, repeats=1)]
    return Case(f"Terms from {name}, whole process", *sides, agree=None, needs=needs)


CASES = [
    terms("50,000 words of raw text", dressage, ("acter", "jate")),
    terms("500,000 words of raw text", news, ("jate",)),
]

import os
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import textmine as tm
from textmine.formats.terminologies.files import read_terminology

RISKY = [
    ("percent", "%", "synonym"),
    ("times", "×", "synonym"),
    ("half", "½", "synonym"),
    ("C sharp", "C#", "synonym"),
    ("as", "ankylosing spondylitis", "abbreviation"),
    ("odds ratio", "OR", "synonym"),
    ("hyperbaric oxygen therapy", "hot", ""),
    ("television", "TV", "abbreviation"),
    ("application", "app", "abbreviation"),
    ("hot", "warm", "synonym"),
    ("#covid19", "a,b => cq\\", "synonym"),
]
RULES = "# ours\npic => picture\ncar, auto|0.9\nodds ratio => odds ratio, OR\nlab, laboratory\n"
NEW = [("picture", "photo", ""), ("car", "ride", ""), ("odds ratio", "cross ratio", ""), ("laboratory", "AS", "")]


def export(folder, name, rows, original=None):
    accepted = pd.DataFrame(rows, columns=["term", "synonym", "relation"]).assign(decision="accept")
    if original:
        (folder / "original.txt").write_text(original)
    written = tm.export_synonyms(accepted, folder / name, terminology=original and folder / "original.txt")
    return written, (folder / name).read_text("utf-8").splitlines()


def test_terms_that_would_do_harm_are_left_out_or_made_one_way(tmp_path, caplog):
    written, lines = export(tmp_path, "a.txt", RISKY)
    assert lines == [
        "C sharp => C sharp, C#",
        "ankylosing spondylitis => ankylosing spondylitis, as",
        "odds ratio => odds ratio, OR",
        "hyperbaric oxygen therapy => hyperbaric oxygen therapy, hot",
        "television, TV",
        "application, app",
        "hot, warm",
        r"\#covid19, a\,b \=> cq\\",
    ]
    assert len(written) == len(lines)
    assert "left out: '%', '×', '½'." in caplog.text and "not expanded: 'C#', 'as', 'OR', 'hot'." in caplog.text


def test_a_new_term_is_never_replaced(tmp_path):
    assert export(tmp_path, "a.txt", [*NEW, ("big", "large", "")], RULES)[1] == [
        "# ours",
        "pic => picture, photo",
        "car, auto|0.9, ride",
        "odds ratio => odds ratio, OR, cross ratio",
        "lab, laboratory",
        "picture, photo",
        "cross ratio => cross ratio, odds ratio, OR",
        "lab, laboratory => lab, laboratory, AS",
        "big, large",
    ]
    assert len(read_terminology(tmp_path / "a.txt").concepts) == 5
    assert export(tmp_path, "b.txt", NEW, (tmp_path / "a.txt").read_text())[0].empty


@pytest.mark.parametrize(
    ("text", "labels"),
    [("leopard, big cat|0.8, panther|.9\n", ["leopard", "big cat", "panther"]), ("#---\n#ours\n", [])],
)
def test_boosts_and_comments_are_no_terms(tmp_path, text, labels):
    (tmp_path / "a.txt").write_text(text)
    terminology = read_terminology(tmp_path / "a.txt")
    assert (terminology.format, [label.text for one in terminology.concepts for label in one.labels]) == (
        "solr",
        labels,
    )


def test_lucene_loads_the_files_and_each_word_finds_itself(tmp_path, needs):
    jars = [
        jar for name in ("core", "analyzers-common") for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")
    ]
    needs(len(jars) > 1 and shutil.which("javac"), "Java with Lucene 8")
    export(tmp_path, "new.txt", RISKY)
    export(tmp_path, "extended.txt", NEW, RULES)
    expected = {
        ("new.txt", "this or that, as in c"): "this or that as in c",
        ("new.txt", "odds ratio"): "odds ratio or",
        ("new.txt", "hot"): "hot warm",
        ("new.txt", "tv"): "tv television",
        ("extended.txt", "photo"): "photo picture",
        ("extended.txt", "picture"): "photo picture",
        ("extended.txt", "pic"): "photo picture",
        ("extended.txt", "as or"): "as or",
        ("extended.txt", "lab"): "lab laboratory as",
        ("extended.txt", "cross ratio"): "cross odds ratio or",
    }
    command = ["java", "-cp", os.pathsep.join(map(str, jars)), Path(__file__).with_name("Expand.java"), tmp_path]
    found = subprocess.run(command, input="\n".join(map("\t".join, expected)), capture_output=True, text=True)
    assert [set(line.split()) for line in found.stdout.splitlines()] == [
        set(words.split()) for words in expected.values()
    ], found.stderr

"""What a program that imports textmine can rely on."""

import logging
import pickle
import subprocess
import sys

import pytest

import textmine as tm
from scripts.write_stub import STUB, stub


def test_the_stub_is_current():
    assert STUB.read_text("utf-8") == stub(), "Run scripts/write_stub.py"


def test_mypy_accepts_what_callers_give_and_rejects_a_misspelt_keyword(tmp_path):
    program = [
        "import textmine as tm",
        "tm.mine_rules('texts', min_count=3, consequent=['oil'], where={'year': 1987}, lexicon='lexicon.csv')",
        "tm.mine_rules('texts', min_cont=3)",
        "tm.extract_terms('texts', method='best')",
    ]
    (tmp_path / "textmine.pyi").write_bytes(STUB.read_bytes())
    (tmp_path / "program.py").write_text("\n".join(program))
    command = [sys.executable, "-m", "mypy", "--no-site-packages", "--ignore-missing-imports", "program.py"]
    printed = subprocess.run(command, cwd=tmp_path, env={}, capture_output=True, text=True).stdout
    errors = [line for line in printed.splitlines() if ": error:" in line]
    assert [line.split(":")[1] for line in errors] == ["3", "4"]
    assert 'did you mean "min_count"' in errors[0]


def test_an_error_carries_its_option(cli):
    with pytest.raises(tm.TextmineError, match="Option 'min_count' cannot be 0") as raised:
        tm.mine_rules([["a"]], min_count=0)
    assert raised.value.option == pickle.loads(pickle.dumps(raised.value)).option == "min_count"
    assert cli("rules", "texts", "--min-count", 0).err.startswith("textmine: --min-count cannot be")
    assert "--max-length" not in cli("rules", "max_length").err  # a file's name is no option


def test_notes_name_options_as_python_does(caplog):
    with caplog.at_level(logging.WARNING, "textmine"):
        tm.mine_itemsets([["a"]], min_count=5)
    assert caplog.messages == ["Nothing found. Lower min_count or min_support."]


def test_the_library_leaves_its_host_alone(tmp_path):
    (tmp_path / "notes.csv").write_text("text\n" + "Crude oil prices rose today. " * 6000 + "\nCrude oil fell.\n")
    (tmp_path / "glossary.csv").write_text("term\ncrude oil\n")
    program = """
import csv, gc, logging, os, textmine as tm
log = logging.getLogger("textmine")
state = lambda: (csv.field_size_limit(), dict(os.environ), gc.get_threshold(), log.level, logging.root.handlers[:])
before = state()
tm.enrich_terminology("notes.csv", "glossary.csv")
assert state() == before, set(os.environ.items()) - set(before[1].items())
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

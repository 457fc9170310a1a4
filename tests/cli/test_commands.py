"""What all commands have in common."""

import json
import os
import re
import subprocess
import sys

import pandas as pd
import pytest

import textmine as tm
from tests.conftest import SAMPLE
from textmine.cli.commands import PURPOSES
from textmine.options.catalog import ANALYSES

SPEECHES = sorted(SAMPLE.glob("199*.txt"))
DISCLAIMER = (
    "Zorblax Holdings hereby disclaims whatsoever warranties, indemnities, covenants and liabilities arising from "
    "unauthorised dissemination, duplication or disclosure of this confidential transmission, and the unintended "
    "addressee shall promptly notify the sender, purge the attachments, refrain from forwarding excerpts, and "
    "acknowledge that the aforementioned correspondence constitutes neither solicitation nor endorsement nor binding "
    "contractual undertaking under applicable statutes or bylaws."
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    documents = [
        tm.Document(f"{path.read_text('utf-8')}\n\n{DISCLAIMER}", path.name, {"year": path.name[:4]})
        for path in SPEECHES
    ]
    tm.index_corpus(documents, folder / "whole")
    tm.index_corpus(documents, folder / "sharded", shard_size=100_000, workers=1)
    (folder / "glossary.csv").write_text("term\nhealth care\ntax\n")
    return folder


def needed_by(command, folder):
    """The options without which a command cannot run, or would download the encoder."""
    needed = {"kwic": ["--for", "tax"], "enrich": ["--terminology", folder / "glossary.csv"]}.get(command, [])
    needed += ["--keep", "all"] * (command == "sequences")  # in so few speeches, no order stands out from chance
    fields = ANALYSES[command].options.model_fields
    return needed + ["--encoder", "none"] * ("encoder" in fields) + ["--by", "year"] * ("by" in fields)


def findings(outcome):
    """The rows, without those in which `enrich` lists a concept that the text lacks."""
    return [row for row in outcome.rows if row.get("relation") != "unused"]


@pytest.mark.parametrize("command", ANALYSES)
def test_neither_a_disclaimer_nor_shards_nor_workers_show_in_the_result(cli, folder, command):
    one = cli(command, folder / "whole", *needed_by(command, folder), "--workers", 1)
    assert one.status == 0, one.err
    assert one.rows
    from_disclaimer = [row for row in one.rows[:100] if re.search("(?i)zorblax|indemnit|addressee|bylaw", str(row))]
    assert len(from_disclaimer) <= 5
    assert cli(command, folder / "sharded", *needed_by(command, folder), "--workers", 3).out == one.out


@pytest.mark.parametrize("command", ANALYSES)
def test_a_tiny_input_gives_a_table_about_its_own_words(cli, folder, tmp_path, command):
    (tmp_path / "page.csv").write_text("text,year\nTaxes rose.,2001\nTaxes rose.,2002\nTaxes rose.,2003\n")
    outcome = cli(command, tmp_path / "page.csv", *needed_by(command, folder))
    assert outcome.status == 0, outcome.err
    assert "," in outcome.out.partition("\n")[0]
    assert all(re.search("(?i)tax|rise|rose", str(row)) for row in findings(outcome))
    assert outcome.rows or "Nothing found." in outcome.err


@pytest.mark.parametrize("command", ANALYSES)
def test_an_input_without_words_gives_no_rows_and_says_so(cli, folder, tmp_path, command):
    (tmp_path / "page.csv").write_text("text,year\n... !,2001\n... !,2002\n... !,2003\n")
    outcome = cli(command, tmp_path / "page.csv", *needed_by(command, folder))
    assert (outcome.status, findings(outcome)) == (0, []), outcome.err
    assert outcome.rows or "Nothing found." in outcome.err


@pytest.mark.parametrize("command", PURPOSES)
def test_help(cli, command):
    outcome = cli(command, "--help")
    assert outcome.status == 0
    assert PURPOSES[command] in outcome.out


def test_help_loads_nothing_heavy():
    program = "import sys; from textmine.cli.entry import run; run(['rules', '--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pandas", "pyarrow", "numba", "spacy"} & set(loaded)


def test_a_second_process_runs_from_the_kernel_cache(cli, folder):
    expected = cli("rules", folder / "whole").out
    command, environment = [sys.executable, "-m", "textmine", "rules", folder / "whole"], os.environ
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == expected
    traced = subprocess.run(command, capture_output=True, text=True, env=environment | {"NUMBA_DEBUG_CACHE": "1"})
    assert "data saved" not in traced.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--min-count", "0"], "--min-count cannot be '0'"),
        (["--min-cont", "2"], "--min-count"),
        (["--unit", "page"], "'sentence', 'paragraph', 'document' or 'window'"),
        (["--where", "year"], "KEY=VALUE"),
        (["-o", "rules.doc"], "End it in .csv"),
        (["--stopwords", "missing.txt"], "missing.txt"),
        (["missing.txt"], "missing.txt"),
    ],
)
def test_bad_usage(cli, folder, arguments, message):
    outcome = cli("rules", folder / "whole", *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_an_empty_result_has_its_columns_and_a_hint(cli, folder):
    outcome = cli("itemsets", folder / "whole", "--min-support", 0.9)
    assert (outcome.status, outcome.out) == (0, "items,count,support\n")
    assert "Lower --min-count" in outcome.err


def test_every_format_gets_every_row(cli, tmp_path):
    (tmp_path / "baskets.dat").write_text("a b\na b\nb\nc\n")
    for suffix in ("csv", "tsv", "jsonl", "parquet", "xlsx"):
        outcome = cli("rules", tmp_path / "baskets.dat", "--min-count", 1, "-o", tmp_path / f"rules.{suffix}")
        assert outcome.err.startswith("2 rows in")
    first = json.loads((tmp_path / "rules.jsonl").read_text().splitlines()[0])
    assert (first["antecedent"], first["consequent"], first["conviction"]) == (["a"], ["b"], None)
    assert pd.read_parquet(tmp_path / "rules.parquet").antecedent.map(list).tolist() == [["a"], ["b"]]
    for frame in (pd.read_csv(tmp_path / "rules.tsv", sep="\t"), pd.read_excel(tmp_path / "rules.xlsx")):
        assert frame.antecedent.tolist() == ["a", "b"]


def test_output_never_overwrites_an_input(cli, tmp_path):
    reviews, stop_list = tmp_path / "reviews.csv", tmp_path / "stop.csv"
    reviews.write_text("text\nGold rose.\n")
    stop_list.write_text("tin\n")
    (tmp_path / "link.csv").symlink_to(reviews)
    for source, output in (
        (reviews, reviews),
        (tmp_path, reviews),
        (reviews, tmp_path / "link.csv"),
        (reviews, stop_list),
    ):
        outcome = cli("itemsets", source, "--stopwords", stop_list, "-o", output)
        assert outcome.status == 2
        assert "is an input" in outcome.err
    assert (reviews.read_text(), stop_list.read_text()) == ("text\nGold rose.\n", "tin\n")


def test_a_terminal_shows_the_best_rows(cli, folder, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = cli("itemsets", folder / "whole", "--top", 100).out.splitlines()
    assert "support" in lines[0]
    assert len(lines) == 27
    assert "25 of 100 rows" in lines[-1]


def test_no_other_output_overwrites_an_input_either(cli, tmp_path):
    (tmp_path / "general").mkdir()
    reviews, general, glossary = tmp_path / "reviews.csv", tmp_path / "general" / "news.csv", tmp_path / "terms.txt"
    for path in (reviews, general):
        path.write_text("text\nGold rose.\n")
    glossary.write_text("gold\n")
    enrich = ["enrich", reviews, "--terminology", glossary, "--min-score", 0.5, "--encoder", "none", "--write-back"]
    assert "is an input" in cli(*enrich, reviews).err
    assert "both name" in cli(*enrich, tmp_path / "new.csv", "-o", tmp_path / "new.csv").err
    assert "is an input" in cli("terms", reviews, "--reference", general.parent, "-o", general).err
    with pytest.raises(tm.TextmineError, match="is an input"):
        tm.enrich_terminology(reviews, glossary, min_score=0.5, encoder="none", write_back=reviews)
    assert reviews.read_text() == general.read_text() == "text\nGold rose.\n"


def test_a_result_in_the_input_folder_can_be_written_again(cli, tmp_path):
    (texts := tmp_path / "texts").mkdir()
    (texts / "a.dat").write_text("a b\na b\n")
    for _ in range(2):
        assert cli("itemsets", texts, "-o", texts / "sets.csv").status == 0


@pytest.mark.skipif(os.name != "posix", reason="closes a stream through the shell")
def test_a_closed_stream_or_a_narrow_encoding_does_not_fail_a_job(tmp_path):
    (tmp_path / "a.dat").write_text("a b\na b\n")
    (tmp_path / "job.toml").write_text('inputs = "a.dat"\noutput = "東京"\n[itemsets]', "utf-8")
    command = ["sh", "-c", '"$0" -m textmine run job.toml 2>&-', sys.executable]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert (done.returncode, b"\\u6771\\u4eac/report.html" in done.stdout) == (0, True)

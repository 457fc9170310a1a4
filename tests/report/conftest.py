import pandas as pd
import pytest

from tests.browsing import browser, read  # noqa: F401
from textmine.options.catalog import ANALYSES
from textmine.report.page import Section, write_report


@pytest.fixture
def pairs():
    return pd.DataFrame(
        {
            "term": ["oil", "price", "rise", "rise"],
            "synonym": ["crude", "cost", "gain", "gain"],
            "pos": ["NOUN", "NOUN", "NOUN", "VERB"],
            "score": [0.9, 0.8, None, 0.6],
            "relation": "synonym",
        }
    )


@pytest.fixture
def report(tmp_path, tokens, pairs):
    """Write a report of a table that is given, rather than mined."""

    def write(frame=pairs, command="synonyms", text="crude oil price rise\ncost gain", name="report.html", **options):
        options |= {"terminology": "glossary.csv"} if command == "enrich" else {}
        section = Section(command, command, frame, ANALYSES[command].options.parse(options))
        write_report([section], tokens(text) if isinstance(text, str) else text, tmp_path / name)
        return tmp_path / name

    return write

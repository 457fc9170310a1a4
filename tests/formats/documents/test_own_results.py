import pandas as pd
import pytest

import textmine as tm
from textmine.formats.documents.own_results import is_own_result
from textmine.formats.tables.results import write_table

REMARK = "The course was far too fast for me."


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet"])
def test_a_table_of_documents_is_no_result_whatever_its_columns_are_called(tmp_path, tokens, suffix):
    path = tmp_path / f"table{suffix}"
    write_table(pd.DataFrame({"term": ["spring"], "score": [4], "comment": [REMARK]}), path)
    assert not is_own_result(path)
    write_table(pd.DataFrame({"term": ["course"], "score": [4], "example": [REMARK]}), path)
    assert is_own_result(path)
    write_table(tm.concordance(tokens(f"{REMARK} x {REMARK}"), "x"), path)
    assert is_own_result(path)


@pytest.mark.parametrize(
    ("text", "expected"), [("2024 12\nJanuary 1 2 were holidays.\n", False), ("2 2\noil 0.5 -1e-3\ngas 1 0\n", True)]
)
def test_word_vectors_are_told_from_text_that_starts_with_numbers(tmp_path, text, expected):
    (tmp_path / "a.txt").write_text(text)
    assert is_own_result(tmp_path / "a.txt") == expected

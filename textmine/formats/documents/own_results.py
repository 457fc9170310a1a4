"""Telling the files that textmine writes from documents, by their content."""

import csv
import json
import re
import zipfile
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from textmine.formats.tables.headers import is_sentence
from textmine.options.catalog import ANALYSES

NETWORK_RECORD = ".textmine-network.json"  # lists the files that a network analysis wrote into its folder
_MEASURES = {"count", "score", "frequency", "similarity", "p_value", "left", "decision"}
_NAMES_OF_TEXT = {"text", "body", "content", "review"}
_QUOTING = re.compile(r"\w*(example|sentence|context|variant)s?|evidence|reason|left|match|right")
_REPORT = b'<meta name="generator" content="textmine'
_WORD_VECTORS = re.compile(rb"\d+ \d+\r?\n\S+( -?\d[\d.e+-]*){2,}( ?-?$|\r?\n)")
_HEAD_SIZE, _HEAD_ROWS = 4096, 20


def is_own_result(path: Path) -> bool:
    suffix = path.suffix.lower()
    with suppress(OSError, ValueError, KeyError, csv.Error, zipfile.BadZipFile):  # its reader will say what is wrong
        if suffix == ".xlsx":
            with zipfile.ZipFile(path) as book, book.open("xl/workbook.xml") as sheets:
                return b'<sheet name="textmine"' in sheets.read(4 * _HEAD_SIZE)
        if suffix == ".parquet":
            import pyarrow.parquet as pq

            with pq.ParquetFile(path) as table:
                names = table.schema_arrow.names
                return _is_result_header(names) and not any(
                    _holds_documents(batch.to_pylist()) for batch in islice(table.iter_batches(_HEAD_ROWS), 1)
                )
        if suffix in (".csv", ".tsv", ".jsonl", ".html", ".txt"):
            with path.open("rb") as stream:
                head = stream.read(_HEAD_SIZE)
            if suffix in (".html", ".txt"):
                return _REPORT in head or bool(_WORD_VECTORS.match(head))
            lines = head.decode("utf-8-sig", "replace").split("\n")[:_HEAD_ROWS]
            if suffix == ".jsonl":  # the head may end inside a record, so it is not parsed
                names = re.findall(r'"([^"]+)": ?', lines[0])
                rows = [dict(re.findall(r'"(\w+)": ?"((?:[^"\\]|\\.)*)', line)) for line in lines if line]
            else:
                reader = csv.DictReader(lines, delimiter=max(",;\t", key=lines[0].count))
                names, rows = list(reader.fieldnames or ()), list(reader)
            return _is_result_header(names) and not _holds_documents(rows)
    return False


def _is_result_header(names: list[str]) -> bool:
    """A result has what some analysis lists, beside a measure of it, and no column of documents."""
    columns = set(names)
    subjects = [{"word", "frequency"}, *(set(analysis.layout.subject) for analysis in ANALYSES.values())]
    return (
        all(re.fullmatch("[a-z0-9_]+", name) for name in names[:6])
        and any(subject <= set(names[:6]) for subject in subjects)
        and bool(columns & _MEASURES)
        and not columns & _NAMES_OF_TEXT
    )


def _holds_documents(rows: list[dict[str, Any]]) -> bool:
    """Whether a column has sentences where no result quotes any. Beside decisions, they are a reviewer's remarks."""
    found = Counter(
        name
        for row in rows
        for name, cell in row.items()
        if isinstance(cell, str) and " | " not in cell and is_sentence(cell) and "decision" not in row
    )
    return any(2 * count > len(rows) and not _QUOTING.fullmatch(name) for name, count in found.items())


def recorded_results(folder: Path) -> list[str]:
    """The names of the files that a network analysis wrote into a folder."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return list(json.loads((folder / NETWORK_RECORD).read_bytes())["files"])
    return []

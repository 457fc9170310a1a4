"""Telling the files that textmine writes from documents, by their content."""

import json
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from textmine.options.catalog import ANALYSES

_MEASURES = {"count", "score", "frequency", "similarity", "p_value", "left", "decision"}
_NAMES_OF_TEXT = {"text", "body", "content", "review"}
_REPORT = b'<meta name="generator" content="textmine'
_WORD_VECTORS = re.compile(rb"\d+ \d+\n\S+( -?\d[\d.e+-]*){2}")
_HEAD_SIZE = 4096


def is_own_result(path: Path) -> bool:
    suffix = path.suffix.lower()
    with suppress(OSError, ValueError, KeyError, zipfile.BadZipFile):  # its reader will say what is wrong
        if suffix == ".xlsx":
            with zipfile.ZipFile(path) as book, book.open("xl/workbook.xml") as sheets:
                return b'<sheet name="textmine"' in sheets.read(4 * _HEAD_SIZE)
        if suffix == ".parquet":
            import pyarrow.parquet as pq

            return _is_result_header(pq.read_schema(path).names)
        if suffix in (".csv", ".tsv", ".jsonl", ".html", ".txt"):
            with path.open("rb") as stream:
                head = stream.read(_HEAD_SIZE)
            if suffix in (".html", ".txt"):
                return _REPORT in head or bool(_WORD_VECTORS.match(head))
            line = head.decode("utf-8-sig", "replace").partition("\n")[0].strip()
            return _is_result_header(
                re.findall(r'"([^"]+)": ', line) if suffix == ".jsonl" else re.split("[,;\t]", line)
            )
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


def recorded_results(folder: Path) -> list[str]:
    """The names of the files that a network analysis wrote into a folder."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return list(json.loads((folder / ".textmine-network.json").read_bytes())["files"])
    return []

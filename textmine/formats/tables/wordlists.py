"""Stop lists, phrase lists and lexicons."""

import re
from functools import partial
from itertools import chain
from pathlib import Path

import pandas as pd

from textmine.formats.omissions import warn_of
from textmine.formats.source import Source
from textmine.formats.tables.cells import split_items
from textmine.formats.tables.grid import usable_sheets
from textmine.formats.tables.headers import Row, column_key, split_header
from textmine.formats.tables.results import TABLE_SUFFIXES, read_table, table_and_omissions
from textmine.formats.terminologies.files import list_entries, read_list_text, read_terminology
from textmine.languages import language_of
from textmine.languages.typography import plain_spelling

_LIST_MARK = re.compile(r" ?(?:;|(?<!\d),|,(?!\d)) ?")
_LONGEST_PHRASE = 6  # words
_ENTRY_KEYS = ("phrase", "variant", "term", "word", "stopword", "stop word", "phrases", "terms", "words", "stopwords")
_COLUMNS = (*_ENTRY_KEYS, "concept", "variants")
_NO_ENTRY_COLUMN = "it needs a column named phrase, variant, term or word. Its columns are: {}."


def read_word_list(path: str | Path) -> list[str]:
    """The distinct entries of a file: one a line, or those in a table's phrase, term or word column."""
    path = Path(path)
    if path.suffix.lower() not in TABLE_SUFFIXES:
        entries = _text_entries(read_list_text(path))
    elif path.suffix.lower() in (".jsonl", ".parquet"):
        entries = [entry for entry, _ in _table_entries(path, read_table(path, expected=_COLUMNS))]
    else:
        entries = list(chain(*usable_sheets(path, _ENTRY_KEYS, partial(_sheet_entries, Source.of(path)))))
    return list(dict.fromkeys(filter(None, entries)))


def _text_entries(text: str) -> list[str]:
    """An entry a line, unless most lines are lists themselves or the whole list is one line of words."""
    lines = list_entries(text)
    listed = [_LIST_MARK.split(line) for line in lines]
    if 2 * sum(len(entries) > 1 for entries in listed) >= len(lines):
        return [entry for entries in listed for entry in entries]
    return lines[0].split() if len(lines) == 1 and lines[0].count(" ") >= _LONGEST_PHRASE else lines


def read_lexicon(path: str | Path, language: str = "") -> dict[str, str]:
    """Each label of a terminology with its concept's name; the first concept wins. No `language` means all."""
    path = Path(path)
    table, omissions = (
        table_and_omissions(path, _COLUMNS) if path.suffix.lower() in TABLE_SUFFIXES else (pd.DataFrame(), [])
    )
    # Beside a column of phrases, a concept may be a category, and so is not itself a phrase.
    is_mapping = "concept" in table and not set(table).isdisjoint(_ENTRY_KEYS)
    groups = []
    if is_mapping or path.suffix.lower() in (".jsonl", ".parquet"):
        warn_of(omissions)
        groups = [(concept or entry, [entry]) for entry, concept in _table_entries(path, table, with_variants=True)]
    else:
        for concept in read_terminology(path, language).concepts:
            labels = concept.labels_in(language) if language else concept.labels
            groups.append((concept.name(language or language_of(None).code), [label.text for label in labels]))
    lexicon: dict[str, str] = {}
    for name, variants in groups:
        for variant in filter(None, variants):
            lexicon.setdefault(variant, " ".join(plain_spelling(name).split()))  # or it is two items
    return lexicon


def _table_entries(path: Path, table: pd.DataFrame, with_variants: bool = False) -> list[tuple[str, str]]:
    column = next((name for name in _ENTRY_KEYS if name in table), None)
    if column is None and len(table):
        raise Source.of(path).error(_NO_ENTRY_COLUMN.format(", ".join(table.columns)))
    return [
        (entry, row.get("concept") or row[column])
        for row in table.to_dict("records")
        for entry in [row[column], *split_items(row.get("variants", "") if with_variants else "")]
    ]


def _sheet_entries(source: Source, sheet: str, rows: list[Row]) -> list[str]:
    """The column of entries, or else all the cells of a table with one column or one row and no header."""
    header, body = split_header(source, rows, _ENTRY_KEYS)
    keys = [column_key(name) for name in header]
    if column := next((key for key in _ENTRY_KEYS if key in keys), None):
        return [cells[keys.index(column)].strip() for _, cells in body]
    filled = [[cell.strip() for cell in cells if cell.strip()] for _, cells in rows]
    if len(filled) > 1 and any(len(cells) > 1 for cells in filled):
        raise source.error(_NO_ENTRY_COLUMN.format(", ".join(header)))
    return list(chain(*filled))

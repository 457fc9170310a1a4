"""From whatever a user hands in to batches of documents."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain, groupby, tee
from pathlib import Path
from typing import Any

import pandas as pd

from textmine.errors import InputError
from textmine.formats.documents.document import Document, Origin, unique_names
from textmine.formats.documents.readers import read_files, read_frame
from textmine.ingest.identity import NAMED, NUMBERED
from textmine.options.corpus import LoadOptions

_PROSE = re.compile(r"\n|[^/\\]{256}|\w[.!。]$|^(?!.*(?:[/\\*]|\.\w{1,8}$)).*\w \w")  # and not like a path


def as_paths(source: Any) -> list[Path] | None:
    """The source as paths, if that is what it is."""
    several = source if isinstance(source, list | tuple) else [source]
    if not several or not all(isinstance(one, str | os.PathLike) for one in several):
        return None
    for one in several:
        if isinstance(one, str) and _PROSE.search(one) and not os.path.exists(one):  # noqa: PTH110
            raise InputError(
                f"There is no file {one[:60]!r}, and a string is read as a path. To mine texts that are in memory, "
                "pass pandas.Series(texts), a DataFrame, or [Document(text) for text in texts]."
            )
    return list(map(Path, several))


def read_source(source: Any, options: LoadOptions, passed_over: Counter[str]) -> Iterator[Document]:
    """Yield the documents, and count in `passed_over` the files, sheets, pages and rows that were left out."""
    if isinstance(source, pd.Series):
        source = source.to_frame("text")
    if isinstance(source, pd.DataFrame):
        return unique_names(read_frame(source, options, passed_over))
    if isinstance(source, Iterator) and (first := next(source, None)) is not None:
        source = chain([first], source) if isinstance(first, Document) else [first, *source]
    if paths := as_paths(source):
        return unique_names(read_files(paths, options, passed_over))
    return unique_names(
        _named([source] if isinstance(source, Document) or not isinstance(source, Iterable) else source)
    )


def _named(documents: Iterable[Any]) -> Iterator[Document]:
    for number, document in enumerate(documents, 1):
        if not isinstance(document, Document):
            raise InputError(
                f"Cannot read text from this {type(document).__name__}. Give paths, a DataFrame or Documents."
            )
        name = str(number if document.name in ("", None) else document.name)
        if not isinstance(document.text, str):
            raise InputError(f"The text of document {name} is {document.text!r:.40}. Give a string, or leave it out.")
        if document.kind not in ("text", "tokens", "conllu"):
            raise InputError(f"Document {name} is of kind {document.kind!r}. Choose text, tokens or conllu.")
        origin = Origin("", NUMBERED, number) if document.name in ("", None) else Origin(NAMED + name)
        yield replace(document, name=name, origin=document.origin or origin)


def look_ahead(documents: Iterable[Document], characters: float) -> tuple[Iterator[Document], bool]:
    """The same documents, and whether they have fewer characters than this in all."""
    documents, scout = tee(documents)
    return documents, all(size < characters for size in accumulate(len(document.text) for document in scout))


def in_batches(documents: Iterable[Document], characters: int, overhead: int = 0) -> Iterator[list[Document]]:
    """Batches of one kind of document. They depend on the input alone, not on the number of workers."""
    for _, alike in groupby(documents, lambda document: document.kind):
        batch: list[Document] = []
        size = 0
        for document in alike:
            batch.append(document)
            size += len(document.text) + overhead
            if size >= characters:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

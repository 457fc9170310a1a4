"""From whatever a user hands in to batches of documents."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, groupby, tee
from pathlib import Path
from typing import Any

import pandas as pd

from textmine.errors import InputError
from textmine.formats.documents.document import Document
from textmine.formats.documents.finding import InputFile, find_files
from textmine.formats.documents.readers import read_documents
from textmine.formats.documents.rows import frame_documents
from textmine.options.corpus import LoadOptions
from textmine.runtime.executors import map_processes
from textmine.runtime.progress import log

_SLOW_TO_PARSE = (".pdf", ".docx", ".html", ".htm")
_BYTES_WORTH_PROCESSES = 4_000_000


def as_paths(source: Any) -> list[Path] | None:
    """The source as paths, if that is what it is."""
    several = source if isinstance(source, list | tuple) else [source]
    return (
        [Path(one) for one in several]
        if several and all(isinstance(one, str | os.PathLike) for one in several)
        else None
    )


def read_source(source: Any, options: LoadOptions, passed_over: Counter[str]) -> Iterator[Document]:
    """Yield the documents, and count in `passed_over` the files that give none."""
    if isinstance(source, pd.Series):
        source = source.to_frame("text")
    if isinstance(source, pd.DataFrame):
        return frame_documents(source, options.text_column)
    if isinstance(source, Iterator) and (first := next(source, None)) is not None:
        source = chain([first], source) if isinstance(first, Document) else [first, *source]
    if paths := as_paths(source):
        if any("\n" in str(path) or len(path.name) > 255 for path in paths):
            raise InputError("A string is read as a path. To mine text that is in memory, wrap it: Document(text).")
        found = find_files(paths, options)
        passed_over += found.passed_over
        return _read_files(found.files, options, passed_over)
    return _named([source] if isinstance(source, Document) or not isinstance(source, Iterable) else source)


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
        yield replace(document, name=name)


def _read_files(files: list[InputFile], options: LoadOptions, passed_over: Counter[str]) -> Iterator[Document]:
    reading = LoadOptions.taken_from(options, scheduler=None)
    for slow, group in groupby(files, lambda file: file.path.suffix.lower() in _SLOW_TO_PARSE):
        run = list(group)
        results: Iterable[Iterable[Document | InputError]]
        if slow and sum(file.path.stat().st_size for file in run) > _BYTES_WORTH_PROCESSES:
            results = map_processes(partial(_read_whole, reading), run, options.workers)
        else:
            results = (_read_file(reading, file) for file in run)
        for result in results:
            found = None
            for found in result:
                if isinstance(found, Document):
                    yield found
                elif options.skip_broken:
                    log.warning("Skipped: %s", found)
                    passed_over["broken"] += 1
                else:
                    raise found
            if found is None:
                passed_over["without text"] += 1


def _read_file(options: LoadOptions, file: InputFile) -> Iterator[Document | InputError]:
    try:
        yield from read_documents(file, options)
    except InputError as error:
        yield error


def _read_whole(options: LoadOptions, file: InputFile) -> list[Document | InputError]:
    return list(_read_file(options, file))


def look_ahead(documents: Iterable[Document], characters: float) -> tuple[Iterator[Document], bool]:
    """The same documents, and whether they have fewer characters than this in all."""
    documents, scout = tee(documents)
    return documents, all(size < characters for size in accumulate(len(document.text) for document in scout))


def in_batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    """Batches of one kind of document. They depend on the input alone, not on the number of workers."""
    for _, alike in groupby(documents, lambda document: document.kind):
        batch: list[Document] = []
        size = 0
        for document in alike:
            batch.append(document)
            size += len(document.text)
            if size >= characters:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

"""From files to documents, by the reader of each format.

A reader yields a `Part` for each piece of a file that could be a document, and an `Omission` for each piece that it
passes over. It never drops one itself: parts without text, and files that yield nothing, are accounted for here.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path, PurePosixPath
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from textmine.errors import InputError
from textmine.formats.archives import gunzipped, zip_members
from textmine.formats.documents.document import Document, Origin, Part
from textmine.formats.documents.input_files import InputFile, find_files, format_of, omission_by_name
from textmine.formats.documents.rows import frame_parts
from textmine.formats.omissions import Omission, Omissions
from textmine.formats.source import Source
from textmine.options.corpus import LoadOptions
from textmine.runtime.executors import map_processes
from textmine.runtime.progress import log

if TYPE_CHECKING:
    import pandas as pd

# The module and function that read each format. Each module is imported when first needed.
_READERS = {
    "txt": "plain:read_plain",
    "lines": "plain:read_lines",
    "tokens": "plain:read_tokens",
    "conllu": "plain:read_conllu",
    "md": "markdown:read_markdown",
    "html": "html:read_html",
    "pdf": "pdf:read_pdf",
    "epub": "epub:read_epub",
    "baskets": "baskets:read_baskets",
    **{format: f"office:read_{format}" for format in ("docx", "pptx", "odt", "rtf")},
    **{format: f"mail:read_{format}" for format in ("eml", "mbox")},
    **dict.fromkeys(("xml", "jats", "tei", "tmx", "xliff"), "xml_formats:read_xml"),
    **{format: f"rows:read_{format}" for format in ("csv", "tsv", "xlsx", "json", "jsonl", "parquet")},
}
_SLOW_TO_PARSE = ("pdf", "docx", "html", "md", "pptx", "odt", "rtf", "epub", "eml", "jats", "tei")
_BYTES_WORTH_PROCESSES = 4_000_000

Outcome = Document | Omission | InputError


def read_files(inputs: Sequence[str | Path], options: LoadOptions, passed_over: Counter[str]) -> Iterator[Document]:
    """The documents of paths, globs and folders. What is left out is counted in `passed_over`, with a warning."""
    found = find_files(inputs, options)
    return _accounted(_outcomes(found.files, options), found.omissions, options, passed_over)


def read_frame(frame: "pd.DataFrame", options: LoadOptions, passed_over: Counter[str]) -> Iterator[Document]:
    """A document for each row that has text, named by its id column or else its index label."""
    source = Source.in_memory("the DataFrame")
    return _accounted(_documents(frame_parts(source, frame, options), source, "", "", {}), [], options, passed_over)


def _accounted(
    outcomes: Iterable[Outcome], known: list[Omission], options: LoadOptions, passed_over: Counter[str]
) -> Iterator[Document]:
    omissions = Omissions(passed_over)
    for omission in known:
        omissions.add(omission)
    for outcome in outcomes:
        if isinstance(outcome, Document):
            yield outcome
        elif isinstance(outcome, Omission):
            omissions.add(outcome)
        elif options.skip_broken:
            log.warning("Skipped: %s", outcome.message)
            passed_over["broken"] += 1
        else:
            raise outcome
    omissions.warn()


def _outcomes(files: list[InputFile], options: LoadOptions) -> Iterator[Outcome]:
    reading = LoadOptions.taken_from(options, scheduler=None)
    for slow, group in groupby(files, lambda file: format_of(file.name, options) in _SLOW_TO_PARSE):
        run = list(group)
        if slow and sum(file.path.stat().st_size for file in run if file.path.exists()) > _BYTES_WORTH_PROCESSES:
            for outcomes in map_processes(partial(_read_whole, reading), run, options.workers):
                yield from outcomes
        else:
            for file in run:
                yield from _read_file(reading, file)


def _read_whole(options: LoadOptions, file: InputFile) -> list[Outcome]:
    return list(_read_file(options, file))


def _read_file(options: LoadOptions, file: InputFile) -> Iterator[Outcome]:
    source, path = Source.of(file.path, options.encoding or "utf-8"), file.path.resolve()
    if format_of(file.name, options) != "zip":
        yield from _read(source, file.name, path, options)
        return
    try:
        for name, member in zip_members(source):
            if omission := omission_by_name(name, member.label, options, in_archive=True):
                yield omission
            else:
                yield from _read(member, f"{file.name}/{name}", path / name, options)
    except InputError as error:
        yield error


def _read(source: Source, name: str, path: Path, options: LoadOptions) -> Iterator[Outcome]:
    reader = resolve_name("textmine.formats.documents." + _READERS[format_of(name, options) or "txt"])
    if name.lower().endswith(".gz"):
        source = gunzipped(source)
    place = {"file": name, "folder": str(PurePosixPath(name).parent) if "/" in name else path.parent.name}
    try:
        yield from _documents(reader(source, options), source, name, path.as_posix(), place)
    except InputError as error:  # the files after a broken one may still be wanted
        yield error


def _documents(
    parts: Iterable[Part | Omission], source: Source, file: str, path: str, place: dict[str, str]
) -> Iterator[Document | Omission]:
    part = None
    for part in parts:
        if isinstance(part, Omission):
            yield part
        elif part.text and not part.text.isspace():
            source.check_size(len(part.text))
            name = part.name or (part.id if part.unit == "row" else "") or _name_by_place(file, part)
            origin = Origin(path, part.table, part.row, part.id)
            yield Document(part.text, name, {**place, **part.metadata}, part.kind, origin)
        elif part.row is None:
            yield Omission("file", "without text", source.label)
        else:
            yield Omission(part.unit, "without text", source.label, f"{part.table} {part.row}".lstrip())
    if part is None:
        yield Omission("file", "without text", source.label)


def _name_by_place(file: str, part: Part) -> str:
    """Only a file with several tables says which one in its names and metadata."""
    if part.row is None:
        return file
    table = part.table if part.metadata.get("sheet") == part.table else ""
    return ":".join(filter(None, (file, table, str(part.row))))

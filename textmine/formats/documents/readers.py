"""From a file to its documents, by the reader of its format."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePosixPath

from textmine.errors import InputError
from textmine.formats.archives import gunzipped, zip_members
from textmine.formats.documents.document import Document
from textmine.formats.documents.finding import InputFile, format_of, reason_to_pass_over
from textmine.formats.documents.plain import conllu_documents, line_documents, token_documents
from textmine.formats.documents.rows import table_documents
from textmine.formats.source import Source
from textmine.options.reading import FileOptions

# Formats that hold one document, with the module and function that give its text. Each is imported when first met.
_WHOLE_FILE = {
    "txt": ("plain", "plain_text"),
    "md": ("markup", "markdown_text"),
    "html": ("markup", "html_text"),
    "docx": ("office", "docx_text"),
    "pdf": ("pdf", "pdf_text"),
}
_CUT_AT_LINES = {"lines": line_documents, "tokens": token_documents, "conllu": conllu_documents}


def read_documents(file: InputFile, options: FileOptions) -> Iterator[Document]:
    """The documents of one file, as a stream. Those without any text are left out."""
    source = Source.of(file.path, options.encoding or "utf-8")
    top_folder = file.path.resolve().parent.name if "/" not in file.name else ""
    if format_of(file.name, options) != "zip":
        yield from _read(source, file.name, top_folder, options)
        return
    problems = []
    for name, member in zip_members(source):
        if not reason_to_pass_over(name, options, in_archive=True):
            try:
                yield from _read(member, f"{file.name}/{name}", top_folder, options)
            except InputError as problem:
                if not options.skip_broken:
                    raise
                problems.append(str(problem))  # the files after a broken one are still wanted
    if problems:
        raise InputError("\n".join(problems))


def _read(source: Source, name: str, top_folder: str, options: FileOptions) -> Iterator[Document]:
    format = format_of(name, options) or "txt"
    if name.lower().endswith(".gz"):
        source = gunzipped(source)
    place = {"file": name, "folder": str(PurePosixPath(name).parent) if "/" in name else top_folder}
    documents: Iterator[Document]
    if format in _WHOLE_FILE:
        module, function = _WHOLE_FILE[format]
        text = getattr(import_module(f"textmine.formats.documents.{module}"), function)(source)
        documents = iter([Document(text, name)] if text.strip() else [])
    elif format in _CUT_AT_LINES:
        documents = _CUT_AT_LINES[format](source, name)
    else:
        documents = table_documents(source, format, name, options.text_column)
    for document in documents:
        source.check_size(len(document.text))
        yield Document(document.text, document.name, {**place, **document.metadata}, document.kind)

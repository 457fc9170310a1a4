"""Making small files, and reading them as a run does."""

import io
import zipfile
from collections import Counter

import openpyxl

from textmine.formats.documents.readers import read_files, read_frame
from textmine.options.corpus import LoadOptions


def read(*inputs, **options):
    return list(read_files(inputs, LoadOptions.parse(options), Counter()))


def frame_documents(frame):
    return read_frame(frame, LoadOptions(), Counter())


def texts(*inputs, **options):
    return [document.text for document in read(*inputs, **options)]


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()

"""gzip and zip, and the limit on how far they may expand."""

import gzip
import io
import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import IO, Any
from urllib.parse import unquote

from textmine.formats.source import MAX_LOADED_SIZE, Source

# Prose shrinks about 4 times and very repetitive tables 50 times; an archive built to exhaust memory, 1,000 times.
MAX_EXPANSION = 200
FREE_EXPANSION = 100_000_000  # bytes that any archive may hold, however small it is


def _check_expansion(source: Source, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed):
        raise source.error(
            f"it expands to over {FREE_EXPANSION // 10**6} MB and over {MAX_EXPANSION} times its size, "
            "which is the limit for compressed files. If you trust it, unpack it first."
        )


class _LimitedGzip(gzip.GzipFile):
    """gzip does not state its full size, so the limit is checked as it is read."""

    def __init__(self, source: Source) -> None:
        self._source, self._packed = source, source.open()
        super().__init__(fileobj=self._packed, mode="rb")

    def read(self, size: Any = -1) -> bytes:
        data = super().read(size)
        _check_expansion(self._source, self._packed.tell(), self.tell())
        return data

    def close(self) -> None:
        super().close()
        self._packed.close()


def gunzipped(source: Source) -> Source:
    return replace(source, open=partial(_LimitedGzip, source))  # type: ignore[arg-type]


def zip_members(source: Source) -> Iterator[tuple[str, Source]]:
    """The name and content of each file in an archive, sorted by name. Nothing is unpacked to disk."""
    with source.parsing("zip"), source.open() as stream, _checked_zip(source, stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/")):
            if not member.is_dir():
                name = member.filename.replace("\\", "/").lstrip("/").removeprefix("./")
                yield name, replace(source, label=f"{source.label}/{name}", open=partial(archive.open, member))


def load_package(source: Source) -> bytes:
    """A docx or xlsx file, which is a zip archive that its parser unpacks in memory."""
    data = source.load()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise source.error("it has a password, or is in the format of Office 2003. Save it again without either.")
    with _checked_zip(source, io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_LOADED_SIZE:
            raise source.error(f"it expands to over the limit of {MAX_LOADED_SIZE // 10**6:,} MB. Split it.")
    return data


class Package:
    """A document that is a zip archive of XML files, such as docx or epub."""

    def __init__(self, source: Source) -> None:
        self._source, self.archive = source, zipfile.ZipFile(io.BytesIO(load_package(source)))
        self._names = set(self.archive.namelist())

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Source:
        return Source.in_memory(self._source.label, self.archive.read(name), self._source.encoding)

    def resolve(self, link: str, start: str) -> str:
        """The name of the file that a link in the file `start` leads to."""
        name = posixpath.normpath(posixpath.join("/", posixpath.dirname(start), link))[1:]
        return name if name in self else unquote(name)

    def related(self, name: str, kind: str) -> dict[str, str]:
        """In an Office package, the files of one kind that a file refers to, by the reference's id."""
        from textmine.formats.safe_xml import parse_xml  # plain text should not wait for lxml

        folder, slash, base = name.rpartition("/")
        listing = f"{folder}{slash}_rels/{base}.rels"
        references = parse_xml(self[listing]).iterfind("{*}Relationship") if listing in self else ()
        return {
            reference.get("Id"): self.resolve(reference.get("Target"), name)
            for reference in references
            if reference.get("Type", "").endswith(f"/{kind}")
        }


def _checked_zip(source: Source, stream: IO[bytes]) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(stream)
    members = archive.infolist()
    # zipfile never yields more than the stated size of a member, so the statement can be trusted.
    _check_expansion(source, stream.seek(0, io.SEEK_END), sum(member.file_size for member in members))
    if any(member.flag_bits & 1 for member in members):
        raise source.error("it has a password. Unpack it first.")
    return archive

"""The saved index: a manifest, and four Parquet files for each shard.

Shards are written under new names and never changed. Replacing the manifest is the one step that
makes them count, so a run that is killed at any moment leaves the earlier index whole.
"""

import json
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from textmine.corpus.annotation import Annotation
from textmine.corpus.shard import SCHEMAS, Shard, Sizes
from textmine.errors import InputError, ResourceError
from textmine.formats.documents.input_files import INDEX_MARKERS, is_index
from textmine.runtime.files import atomic_file, take_lock, writing_to

FORMAT_VERSION = 2  # 1 lacks the documents' origins and the annotation's version
MANIFEST, UNFINISHED, LOCK = INDEX_MARKERS  # the lock cannot mark an index: on Windows it goes when it is released
CACHE = "cache"
RECEIPT = ".receipt-{}.json"  # for a shard that is whole, in a run that is not
_SHARD_NAME = re.compile(r"shard-[0-9a-f]{16}")
_REBUILD = "Restore it from a copy, or build it again with `textmine index`."


@dataclass(frozen=True)
class StoredShard(Shard):
    folder: Path
    sizes: Sizes
    files: dict[str, tuple[int, int]]  # each table's size in bytes and CRC-32

    @classmethod
    def from_entry(cls, index: Path, entry: dict[str, Any]) -> Self:
        files = {name: (entry["files"][name][0], entry["files"][name][1]) for name in SCHEMAS}
        return cls(index.resolve() / Path(entry["name"]).name, Sizes(**entry["sizes"]), files)

    def entry(self) -> dict[str, Any]:
        """What a manifest says about the shard."""
        return {"name": self.folder.name, "sizes": asdict(self.sizes), "files": self.files}

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.parquet"

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        self.check(name)
        with pq.ParquetFile(self.path(name)) as file:
            return file.read(columns, use_threads=False)

    def check(self, name: str) -> None:
        """Kernels do not check their indices, so a damaged number must never reach one."""
        path = self.path(name)
        try:
            status = path.stat()
            checksum = _checksum(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        except OSError as error:
            raise InputError(
                f"Cannot read {path}: {error.strerror}. The index must stay in place while it is in use, "
                "and on a cluster every worker must see it under this path."
            ) from error
        if (status.st_size, checksum) != self.files[name]:
            raise InputError(f"{path} is damaged: its checksum is wrong. {_REBUILD}")


@lru_cache(100_000)
def _checksum(path: Path, *_status: int) -> int:
    """A file is read for this once, and again only if its size or times change."""
    return zlib.crc32(path.read_bytes())


def store_shard(index: Path, shard: Shard) -> StoredShard:
    """Write a shard into an index folder. It does not count until a manifest names it."""
    stored = StoredShard(index.resolve() / f"shard-{secrets.token_hex(8)}", shard.sizes, {})
    with writing_to(index):
        stored.folder.mkdir()
        for name in SCHEMAS:
            sink = pa.BufferOutputStream()
            encoding = {"start": "DELTA_BINARY_PACKED"} if name == "tokens" else None
            pq.write_table(shard.table(name), sink, compression="zstd", use_dictionary=False, column_encoding=encoding)
            content = sink.getvalue()
            with stored.path(name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            stored.files[name] = (len(content), zlib.crc32(content))
    return stored


def read_index(folder: Path) -> tuple[list[StoredShard], Annotation]:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder} is not a finished index: it has no {MANIFEST}. Run `textmine index` again.")
    try:
        manifest = json.loads(path.read_bytes())
        if (version := manifest["format_version"]) > FORMAT_VERSION:
            raise InputError(f"{folder} has index format {version}, from a later textmine. Upgrade to open it.")
        annotation = Annotation(**manifest["annotation"])
        shards = [StoredShard.from_entry(folder, entry) for entry in manifest["shards"]]
    except InputError:
        raise
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is damaged. {_REBUILD}") from error
    for shard in shards:
        for name, (size, _) in shard.files.items():
            if not shard.path(name).is_file() or shard.path(name).stat().st_size != size:
                raise InputError(f"The index is damaged: {shard.path(name)} is missing or cut short. {_REBUILD}")
    return shards, annotation


class IndexWriter:
    """Holds an index folder for one writer, and clears away the shards that its manifest does not name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __enter__(self) -> Self:
        folder = self.folder
        with writing_to(folder):
            if folder.exists() and not is_index(folder) and (folder.is_file() or any(folder.iterdir())):
                raise InputError(f"{folder} exists and is not an index. Name a new or empty folder.")
            self._is_new = not folder.exists()
            folder.mkdir(parents=True, exist_ok=True)
            advice = "Wait for it, or name another folder."
            self._lock = take_lock(folder / LOCK, ResourceError(f"Another run is writing {folder}. {advice}"))
            if not (folder / MANIFEST).exists():
                (folder / UNFINISHED).touch()
        # Whatever is here now may belong to the earlier index, so it stays until a commit.
        self._kept = set(self._shard_folders())
        return self

    def store(self, shard: Shard) -> StoredShard:
        if isinstance(shard, StoredShard) and shard.folder.parent == self.folder.resolve():
            return shard
        if "concept" in shard.table("types").column_names:
            raise InputError("A view with joined phrases cannot be saved. Save the corpus, and join them on use.")
        return store_shard(self.folder, shard)

    def commit(self, shards: Sequence[StoredShard], annotation: Annotation) -> None:
        entries = [shard.entry() for shard in shards]
        manifest = {"format_version": FORMAT_VERSION, "annotation": asdict(annotation), "shards": entries}
        named = {shard.folder for shard in shards}
        self._kept |= named  # an interruption from here on may find either manifest in place
        with atomic_file(self.folder / MANIFEST) as draft:
            draft.write_text(json.dumps(manifest, indent=1), "utf-8")
        self._kept = named

        outdated = (UNFINISHED, RECEIPT.format("*"), f"{CACHE}/{'[0-9a-f]' * 32}.npz")
        for path in [path for pattern in outdated for path in self.folder.glob(pattern)]:
            path.unlink(missing_ok=True)

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        resumable = failure is KeyboardInterrupt and any(self.folder.glob(RECEIPT.format("*")))
        if not resumable:
            for folder in set(self._shard_folders()) - self._kept:
                shutil.rmtree(folder, ignore_errors=True)
        self._lock.release()
        if self._is_new and not resumable and not (self.folder / MANIFEST).exists():
            shutil.rmtree(self.folder, ignore_errors=True)

    def _shard_folders(self) -> list[Path]:
        return [path for path in self.folder.resolve().iterdir() if _SHARD_NAME.fullmatch(path.name)]

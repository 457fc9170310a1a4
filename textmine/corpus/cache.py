"""Costly intermediate results, kept inside the index that they were computed from.

An entry is named by a hash of all that it depends on, so it is never stale, and the folder may be deleted at any time.
It lies in the index because it tells of the documents, and should be guarded and removed with them.
"""

import hashlib
import os
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa

from textmine.corpus.storage import CACHE, StoredShard
from textmine.errors import ResourceError
from textmine.runtime.files import atomic_file

if TYPE_CHECKING:
    from textmine.corpus.corpus import Corpus
    from textmine.corpus.selection import Selection

Arrays = Mapping[str, Any]  # numpy arrays of numbers, Arrow arrays and Arrow tables
MOST_BYTES = 1_000_000_000  # beyond this, the entries that were used least lately go


def cached(selection: "Selection", key: object, compute: Callable[[], Arrays]) -> Arrays:
    """What `compute` gives. Only a saved index keeps it, and only if its folder can be written.

    The text, the selection's options and textmine's own code and models are accounted for. `key` must have a `repr`
    that tells everything else: the kind of result, other options, and a hash of any file or model that it reads.
    """
    return cached_in_index(selection.source, (selection.key, key), compute, least_tokens=0)


def cached_in_index(
    corpus: "Corpus", key: object, compute: Callable[[], Arrays], least_tokens: int = 200_000
) -> Arrays:
    """The same for what depends on the whole text. For a small one, computing is as quick as reading."""
    shards = [shard for shard in corpus.shards if isinstance(shard, StoredShard)]
    if len(shards) < len(corpus.shards) or corpus.n_tokens < least_tokens:
        return compute()
    contents = [sorted(shard.files.items()) for shard in shards], corpus.annotation
    name = hashlib.sha256(repr((code_hash(), contents, key)).encode(errors="backslashreplace")).hexdigest()[:32]
    path = shards[0].folder.parent / CACHE / f"{name}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile):  # absent or damaged: the archive has checksums
        return _read(path)
    arrays = compute()
    with suppress(OSError, ResourceError):
        _write(path, arrays)
    return arrays


@cache
def code_hash() -> str:
    """Tells apart any two states of the package, even under one version number."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256(f"{sys.version_info[:2]} {np.__version__} {pa.__version__}".encode())
    for folder, inner, files in os.walk(package):
        inner[:] = sorted(set(inner) - {"__pycache__"})
        for name in sorted(files):
            digest.update(f"{name} {zlib.crc32(Path(folder, name).read_bytes())}".encode())
    return digest.hexdigest()


def _read(path: Path) -> Arrays:
    arrays = {}
    with np.load(path) as archive:
        for entry, value in archive.items():
            kind, _, name = entry.partition(" ")
            if kind != "numpy":
                value = pa.ipc.open_stream(pa.py_buffer(value)).read_all()
            arrays[name] = value.column(0).combine_chunks() if kind == "array" else value
    with suppress(OSError):
        path.touch()
    return arrays


def _write(path: Path, arrays: Arrays) -> None:
    entries: dict[str, Any] = {}
    for name, value in arrays.items():
        if isinstance(value, np.ndarray):
            entries[f"numpy {name}"] = value
            continue
        kind, table = ("table", value) if isinstance(value, pa.Table) else ("array", pa.table({name: value}))
        with pa.ipc.new_stream(sink := pa.BufferOutputStream(), table.schema) as writer:
            writer.write_table(table)
        entries[f"{kind} {name}"] = np.frombuffer(sink.getvalue(), np.uint8)
    with atomic_file(path) as draft:
        np.savez(draft, **entries)
    size = 0
    for entry in sorted(path.parent.glob("*.npz"), key=lambda entry: -entry.stat().st_mtime_ns):
        if (size := size + entry.stat().st_size) > MOST_BYTES and entry != path:
            entry.unlink()

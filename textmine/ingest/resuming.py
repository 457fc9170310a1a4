"""Annotate into an index folder, leaving a receipt for each shard, so that an interrupted run need not start over."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from hashlib import blake2b
from importlib import metadata
from pathlib import Path

from textmine.corpus.annotation import Annotation
from textmine.corpus.shard import SCHEMAS
from textmine.corpus.storage import FORMAT_VERSION, RECEIPT, StoredShard, store_shard
from textmine.errors import InputError
from textmine.formats.documents.document import Document
from textmine.ingest.annotating import Annotated, annotate
from textmine.ingest.annotators import ANNOTATOR_VERSION
from textmine.runtime.files import atomic_file


def annotate_into(index: Path, documents: list[Document], language: str | None, model: str | None) -> Annotated:
    """The shard is written to the index, and only its handle comes back."""
    receipt = index / RECEIPT.format(_identity(documents, language, model))
    with suppress(OSError, InputError):  # no run got this far, or its shard has gone
        return _redeem(receipt)
    result = annotate(documents, language, model)
    shard = store_shard(index, result.shard)
    facts = vars(result) | {"shard": shard.entry(), "annotation": asdict(result.annotation)}
    with atomic_file(receipt) as draft:
        draft.write_text(json.dumps(facts), "utf-8")
    return replace(result, shard=shard)


def _redeem(receipt: Path) -> Annotated:
    facts = json.loads(receipt.read_bytes())
    shard = StoredShard.from_entry(receipt.parent, facts["shard"])
    for name in SCHEMAS:
        shard.check(name)
    return Annotated(**facts | {"shard": shard, "annotation": Annotation(**facts["annotation"])})


def _identity(documents: list[Document], language: str | None, model: str | None) -> str:
    method: list[object] = [language, model, ANNOTATOR_VERSION, FORMAT_VERSION]
    for package in filter(None, ("textmine", "spacy", model)):
        with suppress(metadata.PackageNotFoundError):
            method.append(metadata.version(package))
    if model:  # a pipeline in a folder can be trained again under the same version
        method += sorted(path.stat().st_mtime_ns for path in Path(model).rglob("*"))
    digest = blake2b(repr(method).encode(), digest_size=16)
    for document in documents:
        heading = (document.name, document.kind, dict(document.metadata), document.origin, len(document.text))
        digest.update(f"{heading}{document.text}".encode(errors="replace"))
    return digest.hexdigest()

"""The corpus of a job: annotated once, into an index in the output folder, and again only when its inputs change."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textmine.corpus.corpus import Corpus
from textmine.corpus.storage import MANIFEST, read_index
from textmine.errors import InputError, OptionError
from textmine.formats.documents.input_files import find_files, is_index
from textmine.ingest.loading import index_corpus, load_corpus
from textmine.jobs.fingerprints import Inputs, fingerprint, sha256, versions
from textmine.jobs.folder import OutputFolder
from textmine.jobs.plan import Plan
from textmine.options.base import ComputeOptions, keywords
from textmine.runtime.progress import log

INDEX = "corpus.index"


@dataclass(frozen=True)
class Sources:
    """What a corpus is made from, as hashes."""

    method: str
    files: list[str]
    are_indexes: bool

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.method, self.files)


def survey(plan: Plan, inputs: Inputs) -> Sources:
    method = fingerprint(versions(), inputs.options(plan.loading))
    paths, output = plan.job.inputs, plan.job.output.resolve()
    if any(is_index(folder) for folder in (output, *output.parents)):
        raise OptionError(f"The output {output} lies in a saved index. Name a folder of its own.")
    if indexes := [path for path in paths if is_index(path)]:
        load_corpus(paths)  # refuses a mix of indexes and documents
        return Sources(method, [inputs.index(path) for path in indexes], are_indexes=True)
    # Scans pass over an output folder, so documents in there would be lost to every later run.
    _refuse_inside(output, list(paths))
    files = find_files(paths, plan.loading).files
    _refuse_inside(output, [file.path for file in files])
    return Sources(method, inputs.documents(files), are_indexes=False)


def _refuse_inside(output: Path, paths: list[Path]) -> None:
    for path in paths:
        if path.resolve().is_relative_to(output):
            raise OptionError(f"The output folder {output} holds the input {path}. Name a folder of its own.")


def corpus_of(plan: Plan, sources: Sources, folder: OutputFolder) -> tuple[Corpus, dict[str, Any]]:
    """The corpus, and what the manifest says about it."""
    record = folder.recall(INDEX)
    if sources.are_indexes:
        corpus = load_corpus(plan.job.inputs, **keywords(plan.loading))
        return corpus, {"counts": corpus.attrs["summary"], "reused": True, "seconds": 0}
    index = folder.path / INDEX
    if index.exists() and not (record or folder.manifest().get("corpus", {}).get("index")):
        raise OptionError(f"{index} is in the way, and no job wrote it. Move it, or name another output folder.")
    indexed = record["files"] if record.get("method") == sources.method and _is_intact(index, record) else None
    if indexed == sources.files:
        log.info("The documents are unchanged.")
        corpus = Corpus.open(index, ComputeOptions.taken_from(plan.loading))
        corpus.attrs["summary"] = record["counts"]
        return corpus, {"index": INDEX, "counts": record["counts"], "seconds": record["seconds"], "reused": True}

    # Only files that follow the indexed ones can be appended: documents must keep the order of a fresh run.
    append = bool(indexed) and indexed == sources.files[: len(indexed or ())]
    folder.refuse_input(index / MANIFEST)
    folder.remember(INDEX, record or {"claimed": True})
    started = time.perf_counter()
    corpus = index_corpus(plan.job.inputs, index, append=append, **keywords(plan.loading))
    changes = ("added", "replaced", "unchanged")  # a job's counts are those of a fresh run
    corpus.attrs["summary"] = counts = {name: n for name, n in corpus.attrs["summary"].items() if name not in changes}
    facts = {"index": INDEX, "counts": counts, "seconds": round(time.perf_counter() - started, 3)}
    log.info("Annotated %s documents, %s tokens.", f"{corpus.n_documents:,}", f"{corpus.n_tokens:,}")
    if passed_over := counts.get("passed_over"):
        log.info("Passed over: %s.", "; ".join(f"{cause}: {count:,}" for cause, count in passed_over.items()))
    identity = {"method": sources.method, "files": sources.files, "manifest": sha256(index / MANIFEST)}
    folder.remember(INDEX, facts | identity)
    return corpus, facts | {"reused": False}


def _is_intact(index: Path, record: dict[str, Any]) -> bool:
    try:
        read_index(index)
    except InputError:
        return False
    return bool(sha256(index / MANIFEST) == record["manifest"])

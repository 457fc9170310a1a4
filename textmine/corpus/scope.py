"""Which sentences count: those of the chosen documents, less the copies of boilerplate."""

import numpy as np

from textmine.corpus.arrays import offsets_of, run_starts
from textmine.corpus.corpus import Corpus
from textmine.corpus.grouping import chosen_documents
from textmine.corpus.shard import Shard
from textmine.options.base import ComputeOptions
from textmine.options.corpus import ScopeOptions
from textmine.runtime.executors import map_shards

BOILERPLATE_WORDS = 20
BOILERPLATE_DOCUMENTS = 10


def sentences_in_scope(corpus: Corpus, options: ScopeOptions, compute: ComputeOptions) -> tuple[list[np.ndarray], int]:
    """A mask over each shard's sentences, and the number of boilerplate copies that were set aside."""
    chosen = np.split(chosen_documents(corpus, options), corpus.first_documents[1:-1])
    surveys = list(map_shards(_survey, zip(chosen, corpus.shards, strict=True), compute))
    masks = [mask for mask, *_ in surveys]
    if options.boilerplate == "keep" or corpus.annotation.verbatim:
        return masks, 0

    firsts = zip(surveys, corpus.first_documents, strict=False)
    copies = _later_copies(
        np.concatenate([fingerprints for _, _, fingerprints, _ in surveys]),
        np.concatenate([documents + first for (*_, documents), first in firsts]),
    )
    bounds = offsets_of(np.array([len(long) for _, long, *_ in surveys]))
    for (mask, long, *_), start, end in zip(surveys, bounds, bounds[1:], strict=False):
        mask[long[copies[start:end]]] = False
    return masks, int(copies.sum())


def _survey(task: tuple[np.ndarray, Shard]) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The chosen sentences of a shard; then the numbers, fingerprints and documents of the long ones among them."""
    chosen, shard = task
    sentences = shard.table("sentences")
    document = sentences["document"].to_numpy()
    mask = chosen[document]
    long = np.flatnonzero(mask & (sentences["words"].to_numpy() >= BOILERPLATE_WORDS))
    return mask, long, sentences["fingerprint"].to_numpy()[long], document[long]


def _later_copies(fingerprints: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Which sentences repeat an earlier one that stands in enough documents to be boilerplate."""
    copies = np.zeros(len(fingerprints), bool)
    if not len(fingerprints):
        return copies
    order = np.argsort(fingerprints, kind="stable")
    starts = run_starts(fingerprints[order])
    new_document = np.zeros(len(order), np.int64)
    new_document[run_starts(documents[order])] = new_document[starts] = 1
    spread = np.add.reduceat(new_document, starts)
    copies[order] = np.repeat(spread >= BOILERPLATE_DOCUMENTS, np.diff(starts, append=len(order)))
    copies[order[starts]] = False
    return copies

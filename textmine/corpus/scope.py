"""Which sentences count: those of the chosen documents, less the copies of boilerplate."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, offsets_of, run_starts
from textmine.corpus.corpus import Corpus
from textmine.corpus.shard import Shard
from textmine.errors import OptionError, option, suggest
from textmine.options.base import ComputeOptions
from textmine.options.corpus import ScopeOptions
from textmine.runtime.executors import map_shards

BOILERPLATE_WORDS = 20
BOILERPLATE_DOCUMENTS = 10


def wanted_values(where: Sequence[str]) -> dict[str, set[str]]:
    """The values that each key may have. Keys are in lower case, as files spell one header in several ways."""
    wanted = defaultdict(set)
    for condition in where:
        key, _, value = condition.partition("=")
        wanted[key.strip().lower()].add(value.strip())
    return dict(wanted)


def metadata_by_key(corpus: Corpus) -> pd.DataFrame:
    """A column for each key that `where` can name."""
    documents = corpus.documents().rename(columns=str.lower)
    return documents.loc[:, ~documents.columns.duplicated(keep="last")]


def sentences_in_scope(corpus: Corpus, options: ScopeOptions, compute: ComputeOptions) -> tuple[list[np.ndarray], int]:
    """A mask over each shard's sentences, and the number of boilerplate copies that were set aside."""
    wanted = wanted_values(options.where)
    surveys = list(map_shards(partial(_survey, wanted), corpus.shards, compute))
    masks = [mask for mask, *_ in surveys]
    if wanted and not any(mask.any() for mask in masks):
        raise OptionError(_explain_no_match(corpus, wanted))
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


def _survey(wanted: dict[str, set[str]], shard: Shard) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The chosen sentences of a shard; then the numbers, fingerprints and documents of the long ones among them."""
    chosen = np.ones(shard.sizes.documents, bool)
    if wanted:
        documents = shard.table("documents", ["name", "metadata"]).combine_chunks()
        pairs = documents["metadata"].combine_chunks()
        metadata = pa.MapArray.from_arrays(pairs.offsets, pc.utf8_lower(pairs.keys), pairs.items)
        for key, values in wanted.items():
            held = pc.map_lookup(metadata, key, "last")
            chosen &= is_among(pc.coalesce(held, documents["name"]) if key == "document" else held, values)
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


def _explain_no_match(corpus: Corpus, wanted: dict[str, set[str]]) -> str:
    documents = metadata_by_key(corpus)
    for key, values in wanted.items():
        if key not in documents:
            return f"No document has the metadata key '{key}'.{suggest(key, documents)} The keys: {_some(documents)}."
        present = documents[key].value_counts().index
        if values.isdisjoint(present):
            return f"No document has {key}={min(values)}.{suggest(min(values), present)} The values: {_some(present)}."
    return f"No document meets all the conditions of {option('where')} at once. Drop one of them."


def _some(names: Sequence[str], most: int = 12) -> str:
    listed = list(names)
    return ", ".join(listed[:most]) + (", ..." if len(listed) > most else "")

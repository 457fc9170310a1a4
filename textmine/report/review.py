"""What a page needs for a review. Pairs get their keys here, so that the page matches them as later runs will."""

import hashlib
from pathlib import Path
from typing import Any

import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.review.decisions import DECISION_COLUMNS, decision_keys, ranks_synonyms, read_decisions


def keys_of(frame: pd.DataFrame, language: str | None) -> dict[str, Any]:
    """The keys of each row of a result, column by column. A row that proposes nothing has no pair."""
    keys = decision_keys(frame, language)
    pairs = keys["pair"].astype(object).where(keys["kind"] != "unused", None)
    return {
        "pair": pairs.tolist(),
        "spelling": keys["spelling"].tolist(),
        "turned": keys["turned"].astype(int).tolist(),
        "ranksSynonyms": ranks_synonyms(frame),
    }


def entries_of(
    decisions: pd.DataFrame, language: str | None, known: dict[tuple[str, str], dict[str, Any]] | None = None
) -> list[dict[str, Any]]:
    """Decisions with their keys, in the order of their file. Folding is slow, so `known` keeps the keys of pairs."""
    known = {} if known is None else known
    decisions = decisions[decisions["relation"] != "unused"]
    rows = list(zip(*(decisions[name].tolist() for name in DECISION_COLUMNS), strict=True))
    if new := list({row[:2] for row in rows} - known.keys()):
        keys = decision_keys(pd.DataFrame(new, columns=["term", "synonym"]), language).astype({"turned": int})
        known.update(zip(new, keys[["pair", "spelling", "turned"]].to_dict("records"), strict=True))
    return [dict(zip(DECISION_COLUMNS, row, strict=True)) | known[row[:2]] for row in rows]


def file_snapshot(path: Path, language: str | None) -> dict[str, Any]:
    """Every decision in a file, whether or not its row is shown. By `saved`, a page tells which version is newer."""
    return {
        "entries": entries_of(read_decisions(path), language),
        "id": hashlib.sha256(bytes(path.expanduser().resolve())).hexdigest()[:16],
        "name": path.name,
        "saved": path.expanduser().stat().st_mtime_ns / 1e6,
    }


def corpus_identity(corpus: Corpus) -> str:
    """Keeps apart the decisions that a browser stores for different corpora. Shards and order do not matter."""
    digests = sorted(one for shard in corpus.shards for one in shard.table("documents", ["digest"])[0].to_pylist())
    return hashlib.sha256(b"".join(digests)).hexdigest()[:32]

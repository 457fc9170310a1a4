"""What the page needs for a review. Pairs get their keys here, so that the page matches them as later runs will."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.review.decisions import as_pairs, pair_keys, read_decisions

_SUBJECT = ["term", "synonym", "pos", "relation"]


def subjects_of(frame: pd.DataFrame) -> list[list[str] | None]:
    """For each row, what a decision is about: key, term, synonym, pos and relation. None if nothing is proposed."""
    if "candidate" not in frame:  # only in an enrichment is the relation part of what is accepted
        return [*_keyed(as_pairs(frame.drop(columns="relation", errors="ignore")), _SUBJECT)]
    rows = zip(frame["candidate"].fillna(""), _keyed(as_pairs(frame), _SUBJECT), strict=True)
    return [subject if candidate else None for candidate, subject in rows]


def earlier_decisions(paths: Iterable[Path]) -> list[list[str]]:
    """Every decision in these files, whether or not its row is shown: a subject, then the decision."""
    return [row for path in dict.fromkeys(paths) for row in _keyed(read_decisions(path), [*_SUBJECT, "decision"])]


def _keyed(pairs: pd.DataFrame, columns: list[str]) -> list[list[str]]:
    table = pairs.reindex(columns=columns).astype("str").fillna("")
    table.insert(0, "key", pair_keys(table["term"], table["synonym"]))
    return list(table.to_numpy().tolist())


def corpus_identity(corpus: Corpus) -> str:
    """Keeps apart the decisions that a browser stores for different corpora. Shards and order do not matter."""
    digests = sorted(one for shard in corpus.shards for one in shard.table("documents", ["digest"])[0].to_pylist())
    return hashlib.sha256(b"".join(digests)).hexdigest()[:32]

"""The types of a whole corpus, numbered the same way however it is cut into shards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.alternatives import decided
from textmine.corpus.arrays import encode_sorted, is_among, mask_of, offsets_of


@dataclass(frozen=True)
class Vocabulary:
    """One row per type, a spelling with one reading, sorted by spelling."""

    form: pa.Array
    lemma: pa.Array
    pos: np.ndarray  # positions in TAGS
    stop: np.ndarray
    concept: np.ndarray  # a joined phrase, or a concept of a lexicon
    rows: np.ndarray  # the row of each shard's own types, shard after shard
    sizes: np.ndarray  # how many types each shard has

    @cached_property
    def shard_types(self) -> list[np.ndarray]:
        return np.split(self.rows, offsets_of(self.sizes)[1:-1])

    def __len__(self) -> int:
        return len(self.pos)

    @cached_property
    def lower(self) -> pa.Array:
        return pc.utf8_lower(self.form)

    @cached_property
    def alphabetical(self) -> np.ndarray:
        """Each row's place in an order that ignores case; and one more, before all, for the row -1."""
        return np.append(encode_sorted(self.lower)[0], -1)

    def total_in_any_case(self, by_type: np.ndarray) -> np.ndarray:
        """For each row, the sum over all the rows that have its letters, whatever their case and reading."""
        return np.bincount(self._lower_numbers, by_type)[self._lower_numbers]

    @cached_property
    def _lower_numbers(self) -> np.ndarray:
        return self.lower.dictionary_encode().indices.to_numpy()

    def types_of(self, words: Iterable[str], *, lemmas: bool = False) -> dict[str, np.ndarray]:
        """The rows that have each lower-case word as their spelling, or with `lemmas` as either."""
        found: dict[str, set[int]] = {word: set() for word in words}
        for column in (self.lower, pc.utf8_lower(self.lemma)) if lemmas else (self.lower,):
            rows = np.flatnonzero(is_among(column, found))
            for word, row in zip(column.take(rows).to_pylist(), rows.tolist(), strict=True):
                found[word].add(row)
        return {word: np.array(sorted(rows), np.int32) for word, rows in found.items()}


def merge_types(tables: Sequence[pa.Table]) -> dict[str, Any]:
    """Unite the type tables of some shards into the fields of a vocabulary."""
    types = decided(pa.concat_tables(tables, promote_options="default"))
    form_ids, forms = encode_sorted(types["form"])
    lemma_ids, lemmas = encode_sorted(types["lemma"])
    pos = types["pos"].to_numpy()
    concept = mask_of(types["concept"]) if "concept" in types.column_names else np.zeros(len(types), bool)
    keys = ((form_ids.astype(np.int64) * len(lemmas) + lemma_ids) * 32 + pos) * 4 + 2 * mask_of(types["stop"]) + concept
    distinct, rows = np.unique(keys, return_inverse=True)
    sample = np.empty(len(distinct), np.int64)
    sample[rows] = np.arange(len(rows))
    return {
        "form": forms.take(form_ids[sample]),
        "lemma": lemmas.take(lemma_ids[sample]),
        "pos": pos[sample],
        "stop": mask_of(types["stop"])[sample],
        "concept": concept[sample],
        "rows": rows.astype(np.int32),
        "sizes": np.array([len(table) for table in tables]),
    }

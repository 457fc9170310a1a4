"""Patterns grow a step at a time, many at once and depth first, as in PrefixSpan."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import expand_ranges, offsets_of, run_starts
from textmine.corpus.transactions import Rows
from textmine.sequences.database import Database, Sequences
from textmine.sequences.kernels import SEQUENCE, always_between, count_steps, find_occurrences

PARENT, STEP, COUNT, OCCURRENCES = range(4)  # the columns that `count_steps` gives
ENTRIES_AT_ONCE = 1_000_000  # about as many as one call of a kernel scans


@dataclass(frozen=True)
class Trail:
    """Entries at which patterns end. Each extends the entry of the earlier trail that `origins` names."""

    entries: np.ndarray
    origins: np.ndarray
    earlier: "Trail | None"


@dataclass(frozen=True)
class Batch:
    """Patterns of one length, each with its run of occurrences in the trail."""

    database: Database
    offsets: np.ndarray
    trail: Trail

    @classmethod
    def of_empty_pattern(cls, database: Database) -> "Batch":
        return cls(database, np.array([0, len(database.headers)]), Trail(database.headers, database.headers[:0], None))

    def _for_kernel(self) -> tuple[object, ...]:
        data = self.database
        return data.items, data.links, data.n_steps, self.offsets, self.trail.entries, data.first_only

    @property
    def work(self) -> int:
        """About how many entries it takes to extend these patterns."""
        return int(self.offsets[-1] - self.offsets[0]) * self.database.mean_reach

    def extensions(self, min_count: int) -> np.ndarray:
        return count_steps(*self._for_kernel(), min_count)

    def extended(self, chosen: np.ndarray) -> "Batch":
        """The batch of some rows of `extensions`, which must stay in order."""
        offsets = offsets_of(chosen[:, OCCURRENCES])
        entries, origins = find_occurrences(*self._for_kernel(), chosen, offsets)
        return Batch(self.database, offsets, Trail(entries, origins, self.trail))

    def grown(self, chosen: np.ndarray, prunes: bool) -> tuple["Batch", np.ndarray | slice]:
        """The same, pruned if so asked of what cannot lead to a closed pattern; and the rows that are left."""
        longer = self.extended(chosen)
        if not prunes:
            return longer, slice(None)
        kept = np.flatnonzero(~longer.absorbed(np.diff(self.offsets)[chosen[:, PARENT]]))
        return longer.take(kept), kept

    def take(self, patterns: np.ndarray) -> "Batch":
        sizes = np.diff(self.offsets)[patterns]
        kept, trail = expand_ranges(self.offsets[patterns], sizes), self.trail
        return Batch(self.database, offsets_of(sizes), Trail(trail.entries[kept], trail.origins[kept], trail.earlier))

    def pieces(self) -> Iterator[tuple[slice, "Batch"]]:
        """Runs of patterns that are a bounded piece of work each."""
        firsts = run_starts(self.offsets[:-1] * self.database.mean_reach // ENTRIES_AT_ONCE).tolist()
        for first, end in zip(firsts, [*firsts[1:], len(self.offsets) - 1], strict=False):
            yield slice(first, end), Batch(self.database, self.offsets[first : end + 1], self.trail)

    def count_groups(self, groups: np.ndarray) -> np.ndarray:
        """For each pattern, the distinct numbers that `groups` gives its sequences."""
        held = groups[self.database.links[SEQUENCE, self.trail.entries]]
        changes = offsets_of(held[1:] != held[:-1])
        return 1 + changes[self.offsets[1:] - 1] - changes[self.offsets[:-1]]

    def absorbed(self, parent_sizes: np.ndarray) -> np.ndarray:
        """Which patterns have an item that could be put into every one of their occurrences, at the same place.

        Neither they nor anything that grows from them is closed. A pattern's parent had no such item, so the places
        before the last need a look only if it extends fewer than all `parent_sizes` occurrences of the parent.
        """
        data, trail = self.database, self.trail
        changes = offsets_of(trail.origins[1:] != trail.origins[:-1])
        narrowed = 1 + changes[self.offsets[1:] - 1] - changes[self.offsets[:-1]] < parent_sizes
        absorbed = np.zeros(len(narrowed), bool)
        patterns, offsets, rights, origins = np.arange(len(absorbed)), self.offsets, trail.entries, trail.origins
        while trail.earlier is not None and len(patterns):
            trail = trail.earlier
            lefts = trail.entries.take(origins)
            absorbed[patterns] = always_between(data.items, data.links, data.n_steps, offsets, lefts, rights)
            if trail.earlier is not None:
                undecided, sizes = narrowed[patterns] & ~absorbed[patterns], np.diff(offsets)
                stays = np.repeat(undecided, sizes)
                patterns, offsets = patterns[undecided], offsets_of(sizes[undecided])
                rights, origins = lefts[stays], trail.origins.take(origins[stays])
        return absorbed


def count_patterns(
    sequences: Sequences, patterns: Rows, max_gap: int | None, known_least: int = 0, groups: np.ndarray | None = None
) -> np.ndarray:
    """How many sequences hold each pattern, given that each is in `known_least` or more. No pattern is empty.

    With `groups`, which has a rising number for each sequence, those that share a number count once.
    """
    counts = np.full(len(patterns), known_least, np.int64)
    database = Database(sequences, np.bincount(patterns.items >> 1, minlength=sequences.n_items) > 0, max_gap)
    steps, lengths = database.local_steps(patterns.items), patterns.lengths
    # Each task is a batch of prefixes, with the patterns that begin so and the place of each one's prefix.
    tasks = [(Batch.of_empty_pattern(database), 0, np.arange(len(patterns)), np.zeros(len(patterns), np.int64))]
    while tasks:
        batch, depth, numbers, prefixes = tasks.pop()
        extensions = batch.extensions(known_least + 1)
        keys = pa.array(extensions[:, PARENT].astype(np.int64) * database.n_steps + extensions[:, STEP])
        wanted = prefixes * database.n_steps + steps[patterns.offsets[numbers] + depth]
        rows = pc.index_in(wanted, keys).fill_null(-1).to_numpy()
        numbers, rows = numbers[rows >= 0], rows[rows >= 0]
        whole = lengths[numbers] == depth + 1
        if groups is None:
            counts[numbers[whole]] = extensions[rows[whole], COUNT]
        else:
            ending, places = np.unique(rows[whole], return_inverse=True)
            counts[numbers[whole]] = batch.extended(extensions[ending]).count_groups(groups)[places]
        order = np.flatnonzero(~whole)[np.argsort(rows[~whole])]
        numbers, firsts = numbers[order], run_starts(rows[order])
        bounds = np.append(firsts, len(order))
        for run, piece in batch.extended(extensions[rows[order[firsts]]]).pieces():
            sizes = np.diff(bounds[run.start : run.stop + 1])
            members = numbers[bounds[run.start] : bounds[run.stop]]
            tasks.append((piece, depth + 1, members, np.repeat(np.arange(len(sizes)), sizes)))
    return counts

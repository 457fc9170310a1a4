"""The search for all, closed or maximal sequential patterns, on threads and within a budget."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from textmine.corpus.transactions import Rows
from textmine.errors import BudgetError, option
from textmine.patterns.search import Kind, Patterns
from textmine.runtime.executors import map_threads
from textmine.runtime.progress import track
from textmine.sequences.budget import Budget
from textmine.sequences.database import Database, Sequences, from_patterns, holding_one_of_each
from textmine.sequences.growth import COUNT, PARENT, STEP, Batch, count_patterns

_SHORT = 4  # up to this length, listing every pattern costs less than following the closed ones to their ends


@dataclass(frozen=True)
class SequencePatterns(Patterns):
    prefix_counts: np.ndarray  # of each pattern without its last element


class SequenceSearch:
    """Sequences with constraints. Only those that hold an item of every `required` group take part."""

    def __init__(
        self,
        sequences: Sequences,
        max_gap: int | None,
        required: Sequence[np.ndarray],
        excluded: np.ndarray,
        workers: int | None,
    ) -> None:
        if required:
            sequences = sequences.take(np.flatnonzero(holding_one_of_each(sequences.rows, required)))
        self.sequences, self.max_gap, self.required, self.workers = sequences, max_gap, required, workers
        self.item_counts = sequences.item_counts.copy()
        self.item_counts[excluded] = 0
        if not all(self.item_counts[group].any() for group in required):
            self.item_counts[:] = 0

    def mine(self, kind: Kind, max_length: int | None, min_count: int, budget: int) -> SequencePatterns:
        """A pattern is closed or maximal among those of any length. `max_length` only leaves the longer ones out."""
        if kind == "all":
            return _Walk(self, kind, min_count, budget, max_length).run()
        walks = [_Walk(self, kind, min_count, budget, None, prunes=True)]
        if max_length is not None and self.max_gap is None:
            # With no gap limit, what a longer pattern can show, a pattern with one more item shows too.
            walks.insert(max_length > _SHORT, _Walk(self, kind, min_count, budget, max_length + 1))
        candidates = None
        if len(walks) > 1:
            with suppress(BudgetError):
                candidates = walks[0].run()
        candidates = candidates or walks[-1].run()
        short = np.ones(len(candidates.counts), bool) if max_length is None else candidates.rows.lengths <= max_length
        return candidates.where(_in_no_other(candidates, short, kind, self.sequences))


def _in_no_other(candidates: SequencePatterns, asked: np.ndarray, kind: Kind, sequences: Sequences) -> np.ndarray:
    """Which of the patterns asked about are part of no other candidate; if closed, of none with the same count."""
    rows = candidates.rows
    if kind == "closed":  # a first element that stands for the count keeps different counts apart
        marks = 2 * (sequences.n_items + np.unique(candidates.counts, return_inverse=True)[1]) + 1
        rows = Rows(rows.offsets + np.arange(len(rows) + 1), np.insert(rows.items, rows.offsets[:-1], marks))
    alone = asked.copy()
    within = from_patterns(rows, sequences.of_sets)
    alone[asked] = count_patterns(within, rows.take(np.flatnonzero(asked)), None, known_least=1) == 1
    return alone


@dataclass(frozen=True)
class _Nodes:
    """Patterns of one length on the way."""

    steps: np.ndarray  # a row each
    counts: np.ndarray
    prefix_counts: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "_Nodes":
        return _Nodes(self.steps[rows], self.counts[rows], self.prefix_counts[rows])

    def extended(self, extensions: np.ndarray) -> "_Nodes":
        parents, steps = extensions[:, PARENT], extensions[:, STEP]
        prefix_counts = np.where(steps & 1, self.counts.take(parents), self.prefix_counts.take(parents))
        return _Nodes(np.column_stack([self.steps.take(parents, 0), steps]), extensions[:, COUNT].copy(), prefix_counts)


class _Walk:
    """One search at one threshold. For closed and maximal patterns it gives candidates, among which they all are."""

    def __init__(
        self, search: SequenceSearch, kind: Kind, min_count: int, budget: int, depth: int | None, prunes: bool = False
    ) -> None:
        self.search, self.kind, self.min_count, self.depth, self.prunes = search, kind, min_count, depth, prunes
        self._max_patterns, self._ended = budget, False

    def run(self) -> SequencePatterns:
        search = self.search
        frequent = search.item_counts >= self.min_count
        if not frequent.any():
            return SequencePatterns.concatenate([])
        root = Batch.of_empty_pattern(Database(search.sequences, frequent, search.max_gap))
        self._budget = Budget(self._max_patterns, root.database, self.min_count, self.depth, self.prunes)
        everywhere = np.array([len(search.sequences)], np.int32)
        found: list[SequencePatterns] = []
        tasks = self._grow(_Nodes(np.zeros((1, 0), np.int32), everywhere, everywhere), root, found)
        try:
            for part in track(map_threads(self._descend, tasks, search.workers), "Mining sequences", len(tasks)):
                found += part
        finally:
            self._ended = True  # after an error or Ctrl-C, the other threads stop too
        return SequencePatterns.concatenate(found)

    def _descend(self, task: tuple[_Nodes, Batch]) -> list[SequencePatterns]:
        found: list[SequencePatterns] = []
        stack = [task]
        while stack and not self._ended:
            stack += self._grow(*stack.pop(), found)
        return found

    def _grow(self, nodes: _Nodes, batch: Batch, found: list[SequencePatterns]) -> list[tuple[_Nodes, Batch]]:
        """Report some patterns, and return those that are one step longer, in pieces."""
        extensions, length = batch.extensions(self.min_count), nodes.steps.shape[1]
        if length:
            found.append(self._wanted(self._unbeaten(nodes, extensions), batch.database))
        if length + 1 == self.depth:
            self._spend(len(extensions), length + 1, batch)
            found.append(self._wanted(nodes.extended(extensions), batch.database))
            return []
        longer, kept = batch.grown(extensions, self.prunes)
        children = nodes.extended(extensions[kept])
        self._spend(len(children.counts), length + 1, batch)
        return [(children.take(run), piece) for run, piece in longer.pieces()]

    def _unbeaten(self, nodes: _Nodes, extensions: np.ndarray) -> _Nodes:
        """The patterns that their own extensions do not rule out."""
        if self.kind == "all":
            return nodes
        beaten = extensions[:, PARENT]
        if self.kind == "closed":
            beaten = beaten[extensions[:, COUNT] == nodes.counts.take(beaten)]
        return nodes.take(np.bincount(beaten, minlength=len(nodes.counts)) == 0)

    def _wanted(self, nodes: _Nodes, database: Database) -> SequencePatterns:
        steps = database.original_steps(nodes.steps)
        holds = np.ones(len(steps), bool)
        for group in self.search.required:
            holds &= np.isin(steps >> 1, group).any(axis=1)
        rows = Rows(np.arange(len(steps) + 1) * steps.shape[1], steps.ravel())
        return SequencePatterns(rows, nodes.counts, nodes.prefix_counts).where(holds)

    def _spend(self, patterns: int, length: int, batch: Batch) -> None:
        if not self._budget.allows(patterns, length, batch.work):
            self._ended = True
            raise self._refusal()

    def _refusal(self) -> BudgetError:
        """Only remedies that are still open are offered."""
        remedies = {
            f"raise {option('min_count')}": self.min_count < len(self.search.sequences),
            f"set {option('max_gap')}"
            if self.search.max_gap is None
            else f"lower {option('max_gap')}": self.search.max_gap != 0,
            f"set a lower {option('max_length')}": self.kind == "all" or self.search.max_gap is None,
            "ask for closed or maximal patterns": self.kind == "all",
        }
        advice = ", or ".join(remedy for remedy, helps in remedies.items() if helps) or "use a smaller unit"
        return BudgetError(
            f"At a count of {self.min_count}, the search would pass the budget of {self._max_patterns:,} patterns, "
            f"in number or in work. Narrow it: {advice}. If time and memory allow, raise {option('max_patterns')}.",
            self.min_count,
        )

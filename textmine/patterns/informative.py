"""Informative patterns: those that pass the tests of chance, have independent witnesses, and say something new."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations, pairwise, permutations
from typing import Any

import numpy as np

from textmine.corpus.expressions import NEGATED
from textmine.corpus.grouping import Groups
from textmine.corpus.stream import Stream
from textmine.corpus.transactions import Rows, Transactions
from textmine.errors import BudgetError, OptionError, option
from textmine.options.patterns import USUAL_LENGTH, USUAL_ROWS, PatternOptions
from textmine.patterns import stock, witnesses
from textmine.patterns.levels import Lattice, find_subsets, split_by_size
from textmine.patterns.search import Kind, Patterns, Search
from textmine.patterns.significance import LOG_ALPHA, TestedSets, productive_sets
from textmine.patterns.tabulating import call_each, order_rows
from textmine.patterns.thresholds import given_count, mine_at_threshold
from textmine.patterns.units import GatheredUnits
from textmine.runtime.progress import log

Miner = Callable[[Kind, int | None, int, int], Patterns]  # of kind, max_length, min_count and budget

NOTHING = f"Nothing stands out from chance. Set {option('keep')} to all for every frequent pattern."
_FEWEST_UNITS = 30  # among fewer, no pattern can pass the tests
_LONG_UNIT = 300  # tokens
_LEAST_COUNT = 3
_SEARCHED_PAIRS, _SEARCHED_SETS = 300_000, 100_000  # what an automatic threshold aims at
_EXAMINED = 10  # times the rows that are wanted: the strongest sets whose units are looked at
_SETS_AT_ONCE = 2000
_PART_OF_LONGER = 0.7  # of a set's units: if so many hold one more item, the longer set is the finding
_MOST_COPIES = 0.4  # of a set's units
_FIXED = 0.7  # of a set's units: if so many word it alike, it may be one name or phrase
_CLOSE = 3  # positions between a set's items, in all
_OVERLAP, _OVERLAP_FOR_TARGET = 0.5, 0.75  # of a set's units, beyond chance: a listed set that has so many says it all


@dataclass(frozen=True)
class Findings(TestedSets):
    documents: np.ndarray

    @property
    def columns(self) -> dict[str, np.ndarray]:
        return {"p_value": np.exp(self.log_p), "documents": self.documents}


def prepared(
    transactions: Transactions, options: PatternOptions, is_text: bool, target: Groups | None = None
) -> tuple[Transactions, bool]:
    """The units to mine, and whether only informative patterns are wanted. `is_text` is false for ready-made ones."""
    informative = _keeps_informative(transactions, options) if is_text else options.keep == "informative"
    if options.measure in ("p_value", "documents") and not informative:
        raise OptionError(
            f"Only informative patterns have the column {options.measure}. Set {option('keep')} to informative."
        )
    return GatheredUnits(transactions, informative, target) if informative or target else transactions, informative


def _keeps_informative(transactions: Transactions, options: PatternOptions) -> bool:
    """Also gives advice if sentences are far too long."""
    selection = transactions.selection
    if selection is None or selection.corpus.annotation.verbatim:
        return options.keep == "informative"
    corpus = selection.corpus
    if selection.options.unit == "sentence" and corpus.n_tokens > _LONG_UNIT * max(1, corpus.n_sentences):
        log.warning(
            f"A sentence has {corpus.n_tokens // corpus.n_sentences:,} tokens here, on average, so most words occur "
            f"together. If the text lacks punctuation, set {option('unit')} to window."
        )
    if options.keep is not None or options.asks_for_all:
        return options.keep == "informative"
    if (n_units := sum(selection.map(_count_units))) < _FEWEST_UNITS:
        log.info("%d units are too few to tell a pattern from chance, so every frequent one is listed.", n_units)
    return n_units >= _FEWEST_UNITS


def _count_units(stream: Stream) -> int:
    return len(stream.units)


class InformativeSearch:
    """The two stages of the search: `productive` tests the frequent sets, and `findings` chooses among them."""

    def __init__(self, units: GatheredUnits, search: Search, options: PatternOptions) -> None:
        self._units, self._search, self._options = units, search, options
        self._has_target = len(units.values) > 0
        self.facts: dict[str, Any] = {}

    def productive(self, mine: Miner, max_length: int | None) -> tuple[TestedSets, dict[int, float]]:
        """Also returns the logarithm of the number of tests, by which the p-values of each length were corrected."""
        units, options, longest = self._units, self._options, max_length or max(USUAL_LENGTH, self._options.min_length)
        if min_count := given_count(options, len(units)):
            frequent = mine("all", longest, min_count, options.max_patterns)
        else:  # pairs are few beside longer sets, so that they can be searched down to a lower count
            frequent, min_count = self._affordable(partial(mine, "all", 2), _SEARCHED_PAIRS)
            if longest > 2:
                longer, self.facts["min_count_beyond_pairs"] = self._affordable(
                    partial(mine, "all", longest), _SEARCHED_SETS
                )
                frequent = Patterns.concatenate([frequent, longer.where(longer.rows.lengths > 2)])
        self.facts |= {"min_count": min_count, "max_length": longest}
        # Every set that could have been frequent is a test, and each length has an equal part of the error.
        n_words = int(np.count_nonzero(units.item_counts[: units.first_value] >= min_count))
        lengths = range(max(2, options.min_length), longest + 1)
        n_required = np.count_nonzero(self._search.required < units.first_value) + self._has_target
        n_sets = {n: max(1, len(units.values)) * math.comb(n_words, max(0, n - int(n_required))) for n in lengths}
        log_sizes = {n: math.log(len(lengths) * max(1, n_sets[n])) for n in lengths}
        self._log_sizes = log_sizes
        return productive_sets(Lattice(frequent, units), units, log_sizes), log_sizes

    def _affordable(self, mine: Callable[[int, int], Patterns], wanted: int) -> tuple[Patterns, int]:
        options = self._options.model_copy(update={"max_patterns": min(self._options.max_patterns, 10 * wanted)})
        try:
            found, least = mine_at_threshold(mine, options, 0, self._search.item_counts, None, wanted, _LEAST_COUNT)
        except BudgetError as error:  # so many sets share the highest count that the units are copies of each other
            return Patterns.concatenate([]), error.min_count + 1
        return found.where(found.counts >= least), least

    def findings(self, sets: TestedSets) -> Findings:
        """Strongest first."""
        units, options = self._units, self._options
        wanted = len(sets.counts) if given_count(options, len(units)) else max(USUAL_ROWS, options.top or 0)
        is_whole = np.ones(len(sets.counts), bool) if self._has_target else ~_is_part_of_longer(sets)
        order = order_rows(sets.rows, sets.counts)
        order = order[np.argsort(sets.log_p[order].round(6), kind="stable")]
        order = order[is_whole[order]]
        examined = sets.take(order[: _EXAMINED * wanted])
        seen = self._witnesses(examined)
        log_sizes = np.array([self._log_sizes.get(n, 0) for n in range(max(self._log_sizes) + 1)])[
            examined.rows.lengths
        ]
        log_p = log_sizes + (examined.log_p - log_sizes) * _spread(
            examined.counts, seen.documents, units.document_sizes
        )
        sound = np.flatnonzero(self._is_sound(examined, seen) & (log_p <= LOG_ALPHA))
        sound = sound[np.argsort(log_p[sound].round(6), kind="stable")]
        found = Findings(examined.rows, examined.counts, log_p, seen.documents.astype(np.int64)).take(sound)
        found = found.where(self._is_new(found, seen.sample[sound]))
        if units.is_text and not self._has_target:
            found = found.where(_is_worded_anew(found.rows, units))
        if len(order) > len(examined.counts) or len(found.counts) > wanted:
            self.facts["strongest_only"] = True
        return found.take(np.arange(min(wanted, len(found.counts))))

    def _witnesses(self, sets: Patterns) -> witnesses.Witnesses:
        units, size = self._units, len(sets.counts)
        sample, *shapes = np.zeros((3, size, witnesses.SAMPLE), np.int32)
        seen = witnesses.Witnesses(sample, *np.zeros((4, size), np.int32), *shapes)
        owners = np.repeat(np.arange(size), sets.rows.lengths)
        items = sets.rows.items[np.lexsort((units.item_counts[sets.rows.items], owners))]
        by_item, words, shares = (
            units.by_item,
            units.words if units.is_text else None,
            units.item_counts / max(1, len(units)),
        )

        def examine(start: int, end: int) -> None:
            batch = sets.rows.offsets[start : end + 1], items, sets.counts[start:end]
            found = witnesses.Witnesses(*(column[start:end] for column in seen))
            witnesses.find_witnesses(*batch, by_item.offsets, by_item.items, units.documents, found)
            if words is not None:
                witnesses.read_witnesses(*batch, words, shares, found)

        call_each(examine, list(pairwise([*range(0, size, _SETS_AT_ONCE), size])), units.workers)
        return seen

    def _is_sound(self, sets: Patterns, seen: witnesses.Witnesses) -> np.ndarray:
        """Not from one document, nor from copies of one passage; no name, and no stock phrasing."""
        units, sampled = self._units, np.minimum(sets.counts, witnesses.SAMPLE)
        # Were its units spread evenly, so many would lie outside its main document.
        elsewhere = sets.counts * (1 - units.document_sizes[seen.top_document] / max(1, len(units)))
        is_sound = ((elsewhere < 1.5) | (sets.counts - seen.top_units >= elsewhere / 3)) & (
            seen.copies <= _MOST_COPIES * sampled
        )
        if units.plain is None or self._has_target or not is_sound.any():
            return is_sound
        gaps = np.where(seen.spans > 0, seen.spans - sets.rows.lengths[:, None], _CLOSE + 1)
        is_close = 2 * (gaps <= _CLOSE).sum(axis=1) > sampled
        lengths = sets.rows.lengths
        wording, is_fixed = _usual(seen.wordings, sampled)
        is_fixed &= is_close & (wording > 0)
        is_phrase = is_fixed & ((wording // lengths == lengths) | stock.may_be_one_name(sets.rows, units))
        is_ordered = _usual(1 + np.abs(seen.wordings) % lengths[:, None], sampled)[1]
        return is_sound & ~is_phrase & ~stock.is_stock(sets.rows, is_close, is_ordered, units, self._search.required)

    def _is_new(self, sets: Patterns, samples: np.ndarray) -> np.ndarray:
        units, rows, size = self._units, sets.rows, len(sets.counts)
        groups = rows.items[rows.offsets[1:] - 1].astype(np.int64) if self._has_target else np.full(size, -1)
        shares = sets.counts / np.append(units.item_counts, len(units))[groups]
        overlap = _OVERLAP_FOR_TARGET if self._has_target else _OVERLAP
        owners = np.repeat(np.arange(size), rows.lengths)
        items = rows.items[np.lexsort((units.item_counts[rows.items], owners))]
        is_new, listed = np.zeros(size, bool), np.full(len(units.items) + size, -1)
        for start in range(0, size, _SETS_AT_ONCE):
            witnesses.choose_new(
                rows.offsets,
                items,
                sets.counts,
                shares + overlap * (1 - shares),
                samples,
                units.sets.offsets,
                units.sets.items,
                not self._has_target,
                start,
                min(size, start + _SETS_AT_ONCE),
                listed[: len(units.items)],
                listed[len(units.items) :],
                is_new,
            )
        return is_new


def _usual(values: np.ndarray, sampled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median of the first `sampled` values in each row, and whether most of them have it."""
    is_sampled = np.arange(values.shape[1]) < sampled[:, None]
    medians = np.sort(np.where(is_sampled, values, np.iinfo(np.int32).max), axis=1)[
        np.arange(len(values)), sampled // 2
    ]
    return medians, (is_sampled & (values == medians[:, None])).sum(axis=1) >= _FIXED * sampled


def _spread(counts: np.ndarray, documents: np.ndarray, document_sizes: np.ndarray) -> np.ndarray:
    """What the evidence for each set is worth, up to 1, given that the units of one document are not independent.

    It is the root of the set's documents over those that so many units would lie in by chance: halfway, on a
    logarithmic scale, between counting every unit and counting a document once.
    """
    sizes, repeats = np.unique(document_sizes, return_counts=True)
    distinct, places = np.unique(counts, return_inverse=True)
    expected = (1 - (1 - sizes / max(1, document_sizes.sum())) ** distinct[:, None]) @ repeats
    return np.sqrt(np.minimum(1, documents / expected[places]))


def _is_part_of_longer(sets: TestedSets) -> np.ndarray:
    levels, lengths = split_by_size(sets), sets.rows.lengths
    is_part = np.zeros(len(lengths), bool)
    for size in range(3, len(levels) + 1):
        subsets, smaller = find_subsets(levels[size].sets, levels[size - 1].sets), levels[size - 1].counts
        covers = (subsets >= 0) & (levels[size].counts[:, None] >= _PART_OF_LONGER * np.append(smaller, 0)[subsets])
        is_part[np.flatnonzero(lengths == size - 1)[subsets[covers]]] = True
    return is_part


def _is_worded_anew(sets: Rows, units: GatheredUnits) -> np.ndarray:
    """False for a set that is a stronger one with longer or shorter names: pax6_gene + aniridia after pax6 + aniridia."""
    names = units.items.take(sets.items).to_pylist()
    wordings = [frozenset(NEGATED * name.startswith(NEGATED) + word for word in stock.words_of(name)) for name in names]
    by_words: defaultdict[tuple[str, ...], list[list[frozenset[str]]]] = defaultdict(list)
    is_new = np.ones(len(sets), bool)
    for row, (start, end) in enumerate(pairwise(sets.offsets.tolist())):
        own = wordings[start:end]
        pairs = list(combinations(sorted(frozenset().union(*own)), 2))
        is_new[row] = not any(
            all(one <= other or other <= one for one, other in zip(own, arranged, strict=True))
            for pair in pairs
            for rival in by_words.get(pair, ())
            if len(rival) == len(own)
            for arranged in permutations(rival)
        )
        for pair in pairs if is_new[row] else ():
            by_words[pair].append(own)
    return is_new

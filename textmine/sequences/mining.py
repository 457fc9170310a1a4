"""Sequential patterns, and the rules that lead from a pattern's prefix to its last element."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.corpus.arrays import offsets_of
from textmine.corpus.selection import Selection
from textmine.corpus.transactions import Rows, Transactions
from textmine.errors import InputError, OptionError, option, the_option
from textmine.measures.rules import confidence, lift
from textmine.options.base import takes
from textmine.options.sequences import SequenceOptions
from textmine.patterns.baskets import as_transactions, tell_text
from textmine.patterns.informative import NOTHING, Findings, prepared
from textmine.patterns.search import Kind, UnknownItemError, concept_items, named_items, search_facts
from textmine.patterns.tabulating import list_column, order_rows
from textmine.patterns.thresholds import first_rows, given_count, mine_kind
from textmine.patterns.units import GatheredUnits
from textmine.runtime.progress import summarize
from textmine.sequences.database import Sequences, cut, from_lists, from_selection
from textmine.sequences.growth import count_patterns
from textmine.sequences.informative import informative_sequences
from textmine.sequences.search import SequencePatterns, SequenceSearch


@takes(SequenceOptions)
def mine_sequences(source: Any, options: SequenceOptions) -> pd.DataFrame:
    """Words, or word sets, that follow one another, with count, support, confidence and lift.

    For text, the default is the informative sequences, strongest first. With a threshold, or with lists, it is all
    frequent ones, commonest first.

    The source is a corpus, lists of words, or lists of word sets. Confidence and lift are those of the rule
    from a pattern's prefix to its last element, and are missing where there is only one element.

    >>> mine_sequences([["a", "b", "c"], ["a", "c"], ["c", "a"]], min_count=2)["pattern"].tolist()
    [['a'], ['c'], ['a', 'c']]
    """
    sequences, transactions, gathered = _read(source, options)
    informative = gathered is not None
    hint = NOTHING if informative and len(sequences) > 1 else _hint(sequences, options)
    found = SequencePatterns.concatenate([])
    facts: dict[str, Any] = {"min_count": given_count(options, len(sequences)) or 1}
    further = Findings.concatenate([]).columns if informative else {}
    try:
        if gathered is not None:
            found, further, facts = informative_sequences(sequences, gathered, options)
        else:
            found, facts["min_count"] = _mine(sequences, _constrained_search(sequences, transactions, options), options)
    except UnknownItemError as error:
        hint = error.message
    further = _rule_measures(sequences, found) | further
    if informative:
        order = np.flatnonzero(_meets_thresholds(sequences, found, options))
    else:
        order = order_rows(found.rows, found.counts)
    order = first_rows(order, options, further | {"count": found.counts, "support": found.counts})
    counts = found.counts[order]
    columns = {
        "pattern": _pattern_column(found.rows, order, transactions, sequences.of_sets),
        "count": counts,
        "support": counts / max(1, len(sequences)),
        **{name: values[order] for name, values in further.items()},
    }
    facts = search_facts(transactions, options, informative, {"max_length": options.longest} | facts) | {
        **options.model_dump(include={"max_gap", "min_confidence", "min_lift"}),
        "transactions": None,
        "sequences": len(sequences),
    }
    step = "sentence" if sequences.of_sets else "word"
    return summarize(
        pd.DataFrame(columns, copy=False), hint=hint, kind=None if informative else options.kind, step=step, **facts
    )


def _read(source: Any, options: SequenceOptions) -> tuple[Sequences, Transactions, GatheredUnits | None]:
    """The sequences; then what `prepared` gives, through which words are looked up."""
    source, textual = tell_text(source)
    if textual:
        from textmine.ingest.loading import as_corpus

        if options.step == "sentence" and options.unit == "sentence":
            options = options.model_copy(update={"unit": "document"})
        transactions, gathered = prepared(
            Transactions.of(Selection(as_corpus(source, options), options)), options, True
        )
        assert transactions.selection is not None
        return from_selection(transactions.selection, options.step == "sentence"), transactions, gathered
    if isinstance(source, Transactions | pd.DataFrame):
        raise InputError("Transactions do not keep the order of their items. Give the corpus, or lists of words.")
    sequences, names = from_lists(source)
    if "step" in options.model_fields_set and len(names) and sequences.of_sets != (options.step == "sentence"):
        held = "word sets" if sequences.of_sets else "single words"
        raise OptionError(
            f"{the_option('step')} cannot be {options.step!r}: these sequences are lists of {held}. Drop it."
        )
    transactions = as_transactions(Transactions(names, [sequences.item_sets], options.workers), options)
    return sequences, *prepared(transactions, options, False)


def _constrained_search(sequences: Sequences, transactions: Transactions, options: SequenceOptions) -> SequenceSearch:
    containing, excluded = named_items(transactions, options.containing, options.excluding)
    required = list(containing[:, None])
    if (concepts := concept_items(transactions, options)) is not None:
        required.append(concepts)
    return SequenceSearch(sequences, options.max_gap, required, excluded, transactions.workers)


def _hint(sequences: Sequences, options: SequenceOptions) -> str:
    """What to try if nothing is found."""
    if len(sequences) == 1:
        return "There is only one sequence, and a sequence counts once. Choose a smaller unit, such as paragraph."
    if options.min_length == 1 and options.min_confidence is None and options.min_lift is None:
        return f"Lower {option('min_count')} or {option('min_support')}."
    return f"Lower the thresholds, or {option('min_length')}."


def _mine(sequences: Sequences, search: SequenceSearch, options: SequenceOptions) -> tuple[SequencePatterns, int]:
    def mine(kind: Kind, max_length: int | None, min_count: int, budget: int) -> SequencePatterns:
        found = search.mine(kind, max_length, min_count, budget)
        if options.min_length > 1:
            found = found.where(found.rows.lengths >= options.min_length)
        if search.required:  # a prefix need not hold the required words, so the search has not seen all of its count
            starts, lasts = found.rows.offsets[:-1], _last_elements(found.rows)
            rules = np.flatnonzero(lasts > starts)
            prefixes = cut(found.rows, starts[rules], lasts[rules])
            found.prefix_counts[rules] = count_patterns(sequences, prefixes, options.max_gap)
        return found.where(_meets_thresholds(sequences, found, options))

    return mine_kind(mine, options.kind, options.longest, options, len(sequences), search.item_counts)


def _meets_thresholds(sequences: Sequences, found: SequencePatterns, options: SequenceOptions) -> np.ndarray:
    meets = np.ones(len(found.counts), bool)
    for name, least in (("confidence", options.min_confidence), ("lift", options.min_lift)):
        if least is not None:
            meets &= _rule_measures(sequences, found)[name] >= least
    return meets


def _last_elements(patterns: Rows) -> np.ndarray:
    """Where the last element of each pattern begins."""
    lasts = patterns.offsets[1:] - 1
    inside = np.flatnonzero(patterns.items[lasts] & 1 == 0)
    while len(inside):
        lasts[inside] -= 1
        inside = inside[patterns.items[lasts[inside]] & 1 == 0]
    return lasts


def _rule_measures(sequences: Sequences, found: SequencePatterns) -> dict[str, np.ndarray]:
    lasts, ends = _last_elements(found.rows), found.rows.offsets[1:]
    counts = np.where(lasts > found.rows.offsets[:-1], found.counts, np.nan)
    last_counts = sequences.item_counts[found.rows.items[lasts] >> 1]
    if len(sets := np.flatnonzero((ends - lasts > 1) & ~np.isnan(counts))):
        last_counts[sets] = count_patterns(sequences, cut(found.rows, lasts[sets], ends[sets]), 0)
    table = counts, found.prefix_counts.astype(float), last_counts, len(sequences)
    return {"confidence": confidence(*table), "lift": lift(*table)}


def _pattern_column(
    patterns: Rows, order: np.ndarray, transactions: Transactions, of_sets: bool
) -> pd.api.extensions.ExtensionArray:
    if not of_sets:
        return list_column(Rows(patterns.offsets, patterns.items >> 1), transactions.items, order, transactions.workers)
    patterns = patterns.take(order)
    begins = patterns.items & 1
    elements = Rows(np.append(np.flatnonzero(begins), len(begins)), patterns.items >> 1)
    words = list_column(elements, transactions.items, workers=transactions.workers).__arrow_array__().combine_chunks()
    offsets = offsets_of(begins)[patterns.offsets].astype(np.int32)
    return pd.arrays.ArrowExtensionArray(pa.ListArray.from_arrays(offsets, words))

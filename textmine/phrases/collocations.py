"""Collocations: n-grams that occur more often than chance would have them."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import text_column, text_lists
from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.corpus.word_filter import has_tag
from textmine.errors import OptionError, option
from textmine.ingest.loading import as_corpus
from textmine.measures.contingency import MEASURES
from textmine.options.base import takes
from textmine.options.corpus import SelectionOptions
from textmine.options.patterns import FLOOD, USUAL_ROWS
from textmine.options.phrases import CollocationOptions
from textmine.phrases.counting import contingency_tables, count_frequent
from textmine.phrases.ngrams import NgramSearch
from textmine.phrases.pos_patterns import parse_pattern
from textmine.phrases.spellings import phrase_text
from textmine.phrases.tallies import Tally, group_rows
from textmine.runtime.progress import log, summarize


@takes(CollocationOptions)
def find_collocations(source: Any, options: CollocationOptions) -> pd.DataFrame:
    """List n-grams with their counts and every association measure, the best by `measure` first.

    >>> from textmine import Document
    >>> text = "After heavy rain the river level is likely to show rapid growth."
    >>> sorted(find_collocations([Document(text)], min_count=1)["phrase"])
    ['heavy rain', 'rapid growth', 'river level']
    """
    _check(options)
    selection = _select(as_corpus(source, options), options)
    nodes = _find_nodes(selection, options) if options.for_ else np.zeros(0, np.int32)
    pattern = _pattern_in_force(selection, options, nodes)
    required = [nodes] if options.for_ else []
    if options.with_concept:
        required.append(selection.concepts())
    search = NgramSearch(
        options.length, options.skip, None if pattern == "none" else parse_pattern(pattern), nodes, required
    )

    frequent = count_frequent(selection, search, options.min_count, options.max_patterns)
    batches: dict[str, list[np.ndarray]] = {name: [np.zeros(0)] for name in MEASURES}
    for table in contingency_tables(selection, search, frequent):
        for name, measure in MEASURES.items():
            batches[name].append(measure(table))
    scores = {"count": frequent.phrases.counts} | {name: np.concatenate(batches.pop(name)) for name in MEASURES}
    # In a larger table, one strong pair gives a high log-likelihood to every phrase that holds it.
    ranked_by = options.measure or ("log_likelihood" if options.length == 2 else "local_mi")
    order = _best_first(scores[ranked_by], scores["count"])
    order = (order[scores["pmi"][order] > 0] if options.above_chance else order)[: options.top]
    if options.min_count is None and options.top is None and len(order) > FLOOD:
        log.warning(
            f"Of {len(order):,} phrases, the best {USUAL_ROWS:,} are listed. Set {option('min_count')} to get them all."
        )
        order = order[:USUAL_ROWS]
    return summarize(
        _table(
            selection, search, frequent.phrases.take(order), {name: scores[name][order] for name in scores}, options
        ),
        hint=f"Lower {option('min_count')}, or set {option('pos_pattern')} to none.",
        length=options.length,
        skip=options.skip or None,
        min_count=frequent.min_count,
        measure=ranked_by,
        pos_pattern=pattern,
        **{
            name.rstrip("_"): getattr(options, name) or None for name in ("for_", "with_concept", "above_chance", "top")
        },
        ngrams=frequent.total,
        **selection.facts(),
    )


def _check(options: CollocationOptions) -> None:
    if options.pos_pattern is not None:
        pattern = parse_pattern(options.pos_pattern)
        if not pattern.allows_length(options.length):
            fitting = next((length for length in range(2, 6) if pattern.allows_length(length)), None)
            remedy = f"Set length to {fitting}" if fitting else "Write a pattern for 2 to 5 words"
            raise OptionError(f"No phrase of {options.length} words matches {options.pos_pattern!r}. {remedy}.")


def _select(corpus: Corpus, options: CollocationOptions) -> Selection:
    """Whoever gives a pattern, or turns it off, decides on function words and numbers through it."""
    pattern = (options.pos_pattern or "").strip().lower()
    pattern_decides = pattern and (corpus.annotation.tagged or pattern == "none") and options.stopwords != "auto"
    pos = options.pos or (("ALL",) if pattern_decides else None)
    selection = Selection(corpus, SelectionOptions.taken_from(options, pos=pos))
    if unjoined := [typed for typed in options.for_ if " " in typed and not len(selection.find([typed])[typed])]:
        corpus = selection.corpus.join_phrases({typed: typed for typed in unjoined})
        return Selection(corpus, SelectionOptions.taken_from(options, pos=pos, lexicon=None, phrases=None))
    return selection


def _find_nodes(selection: Selection, options: CollocationOptions) -> np.ndarray:
    """The words whose collocates are asked for."""
    found = selection.find(options.for_)
    selection.warn_of_rare_readings(options.for_)
    if missing := [typed for typed, words in found.items() if not len(words)]:
        log.warning("Not in the corpus: %s.", ", ".join(missing))
    return np.concatenate(list(found.values()))


def _pattern_in_force(selection: Selection, options: CollocationOptions, nodes: np.ndarray) -> str:
    given = None if options.pos_pattern is None else " ".join(options.pos_pattern.upper().split())
    if given == "NONE":
        return "none"
    if not selection.corpus.annotation.tagged:
        if given:
            log.warning(
                f"This corpus has no part-of-speech tags, so {option('pos_pattern')} does not apply. "
                "A model gives tags."
            )
        return "none"
    if given:
        return given
    if len(nodes):  # the default pattern has no place for the collocates of a verb or an adverb
        nominal = np.where(has_tag(selection.vocabulary, "ADJ", "NOUN", "PROPN"), 1, -1)
        if (np.bincount(selection.word_of_type, selection.type_counts * nominal)[nodes] < 0).any():
            return "none"
    return selection.corpus.annotation.traits.collocation_pattern(options.length)


def _best_first(scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Missing scores come last. Ties go by count, and then keep their order, which is that of the words."""
    ranks = np.unique(-scores, return_inverse=True)[1]
    return group_rows([ranks, counts.max(initial=0) - counts])[0]


def _table(
    selection: Selection,
    search: NgramSearch,
    phrases: Tally,
    scores: dict[str, np.ndarray],
    options: CollocationOptions,
) -> pd.DataFrame:
    words = np.column_stack(phrases.columns[: search.length])
    text = phrase_text(selection, phrases.columns[search.length :], adjacent=not search.skip)
    columns: dict[str, Any] = {"phrase": text_column(text), **scores}
    if options.for_:
        others = np.ones(words.shape, bool)
        others[np.arange(len(words)), np.isin(words, search.nodes).argmax(axis=1)] = False
        slots = [selection.words.text.take(slot) for slot in words[others].reshape(len(words), search.length - 1).T]
        columns["collocate"] = text_column(pc.binary_join_element_wise(*slots, pa.scalar(" ", slots[0].type)))
    columns["words"] = text_lists(selection.words.text.take(words.ravel()), np.full(len(words), search.length))
    return pd.DataFrame(columns, copy=False)

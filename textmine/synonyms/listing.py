"""The ranked method: candidates, their pairs with features, the model's verdicts, and the list of the best."""

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.corpus.arrays import expand_ranges, offsets_of, text_column
from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.encoder.model import load_encoder
from textmine.errors import BudgetError
from textmine.options.corpus import TAGS
from textmine.options.patterns import ThresholdOptions
from textmine.options.synonyms import RELATIONS, SynonymOptions
from textmine.runtime.progress import log, summarize
from textmine.synonyms.choosing import Choice, choose_candidates
from textmine.synonyms.entries import explain_absence, name_some
from textmine.synonyms.evidence import gather_evidence
from textmine.synonyms.groups import synonym_groups
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.relations import RELATION, Verdicts, judge_pairs, names_among
from textmine.synonyms.repeats import distinct_sentences
from textmine.synonyms.table import DEPTH, PairTable
from textmine.synonyms.termsets import TermsetContexts

ENOUGH_TOKENS = 50_000
_TERMSETS = 100_000


def rank_synonyms(corpus: Corpus, options: SynonymOptions, *, advise: bool = True) -> pd.DataFrame:
    selection = distinct_sentences(corpus, options)
    choice = choose_candidates(selection, options)
    encoder = load_encoder(options.encoder, corpus.annotation.language, selection.compute.workers)
    compared = _compared(choice, options)
    table = PairTable(selection, choice.candidates, encoder, [compared], max(DEPTH, 2 * options.per_word))
    absent = _advise(selection, choice, table, has_encoder=encoder is not None) if advise else []

    verdicts = judge_pairs(table, choice)
    groups = synonym_groups(verdicts, len(choice.candidates))
    terms, listed = _listed(verdicts, table, choice, options)
    termsets = _termsets(Selection(corpus, options, by_pos=True), options)
    frame = _table(selection, table, terms, listed, groups, termsets)
    frame.attrs["absent"] = absent
    return summarize(
        frame,
        words=int(np.count_nonzero(choice.candidates.ranked & (choice.candidates.words >= 0))),
        phrases=int(np.count_nonzero(choice.candidates.ranked & (choice.candidates.words < 0))),
        min_count=choice.min_count,
        termset_count=termsets.min_count,
        per_word=options.per_word,
        encoder=encoder.name if encoder else "none",
        **selection.facts(),
    )


def _compared(choice: Choice, options: SynonymOptions) -> tuple[np.ndarray, np.ndarray]:
    """Each word of `for_` with each of `among`: in the readings that agree in part of speech, or else the commonest."""
    pos, pairs = choice.candidates.pos, []
    for term in options.for_:
        for other in options.among:
            readings = [(x, y) for x in choice.asked[term] for y in choice.asked[other] if x != y]
            pairs += ([(x, y) for x, y in readings if pos[x] == pos[y]] or readings)[:1]
    x, y = np.array(pairs, np.int64).reshape(-1, 2).T
    return x, y


def _advise(selection: Selection, choice: Choice, table: PairTable, has_encoder: bool) -> list[str]:
    """Say where the evidence is too thin. Returns the entries that were asked for and do not occur."""
    if (tokens := int(selection.type_counts.sum())) < ENOUGH_TOKENS:
        log.warning(
            "This corpus is too small to judge synonyms by their use: it has %s tokens, and that takes %s or more. %s",
            f"{tokens:,}",
            f"{ENOUGH_TOKENS:,}",
            "The scores rest mostly on the encoder." if has_encoder else "Take the scores as guesses.",
        )
    counts = {typed: int(table.contexts.counts[rows].sum()) for typed, rows in choice.asked.items()}
    absent = [typed for typed, count in counts.items() if not count]
    if absent:
        log.warning("%s", explain_absence(absent, selection))
    if rare := [typed for typed, count in counts.items() if 0 < count < choice.min_count]:
        log.warning(
            "Too rare for a reliable list, with fewer than %d occurrences: %s.", choice.min_count, name_some(rare)
        )
    return absent


def _listed(verdicts: Verdicts, table: PairTable, choice: Choice, options: SynonymOptions) -> tuple[pa.Array, Verdicts]:
    """The pairs to show, and the term of each. A word that was asked for is the term, as it was typed."""
    size, is_name = len(table.candidates), names_among(table)
    verdicts = verdicts.turned((verdicts.relation == RELATION["broader"]) & is_name[verdicts.x], is_name)
    if not options.for_:
        verdicts = verdicts.take(np.flatnonzero(_is_shown(verdicts, options)))
        ranks = Pairs(verdicts.x, verdicts.y, size).ranks(_merit(verdicts, options))
        verdicts = verdicts.take(np.flatnonzero(ranks.reshape(2, -1).min(axis=0) < options.per_word))
        return pa.array(table.candidates.text, pa.string()).take(verdicts.x), verdicts

    both = verdicts + verdicts.turned(np.ones(len(verdicts.x), bool), is_name)
    if options.among:
        x, y = _compared(choice, options)
        both = both.take(np.flatnonzero(np.isin(both.x.astype(np.int64) * size + both.y, x * size + y)))
    if options.relations or not options.among:
        both = both.take(np.flatnonzero(_is_shown(both, options)))
    both = both.take(np.lexsort((both.y, -_merit(both, options), both.x)))
    bounds = offsets_of(np.bincount(both.x, minlength=size))
    typed = [(term, row) for term in dict.fromkeys(options.for_) for row in choice.asked[term].tolist()]
    rows = np.array([row for _, row in typed], np.int64)
    lengths = np.minimum(np.diff(bounds)[rows], len(options.among) or options.per_word)
    terms = pa.array([term for term, _ in typed], pa.string()).take(np.repeat(np.arange(len(rows)), lengths))
    return terms, both.take(expand_ranges(bounds[rows], lengths))


def _is_shown(verdicts: Verdicts, options: SynonymOptions) -> np.ndarray:
    return np.isin(verdicts.relation, [RELATION[name] for name in options.shown_relations])


def _merit(verdicts: Verdicts, options: SynonymOptions) -> np.ndarray:
    """What earns a place on a word's list. Someone who asks for a relation wants its surest cases."""
    if not options.relations:
        return verdicts.score
    return np.where(verdicts.relation == RELATION["related"], verdicts.score, verdicts.confidence)


def _termsets(selection: Selection, options: SynonymOptions) -> TermsetContexts:
    try:
        return TermsetContexts(selection, options, _TERMSETS)
    except BudgetError:
        log.warning("There are too many termsets at this threshold, so SM1-SM3 use a higher one.")
        automatic = ThresholdOptions(max_length=options.max_length)
        return TermsetContexts(selection, automatic, _TERMSETS)


def _table(
    selection: Selection,
    table: PairTable,
    terms: pa.Array,
    listed: Verdicts,
    groups: np.ndarray,
    termsets: TermsetContexts,
) -> pd.DataFrame:
    candidates, counts = table.candidates, table.contexts.counts
    # Rounded, so that the last digits of a sum, which depend on the processor, do not show or set the order.
    score, confidence = (values.astype(float).round(4) for values in (listed.score, listed.confidence))
    order = np.lexsort((listed.y, listed.x, -score))
    x, y = listed.x[order], listed.y[order]
    texts = pa.array(candidates.text, pa.string())
    measures = np.full((3, len(x)), np.nan)
    are_words = (candidates.words[x] >= 0) & (candidates.words[y] >= 0)
    measures[:, are_words] = termsets.measure(candidates.words[x[are_words]], candidates.words[y[are_words]])
    present = np.flatnonzero(counts)
    members = present[np.lexsort((-counts[present], groups[present]))]
    bounds = offsets_of(np.bincount(groups[present], minlength=len(groups) + 1)).astype(np.int32)
    group = pa.ListArray.from_arrays(bounds, texts.take(members)).take(
        np.where(groups[x] == groups[y], groups[x], len(groups))
    )
    evidence = gather_evidence(selection, table, x, y)
    return pd.DataFrame(
        {
            "term": text_column(terms.take(order)),
            "synonym": text_column(texts.take(y)),
            "pos": text_column(pa.array(TAGS).take(candidates.pos[np.where(candidates.words[x] >= 0, x, y)])),
            "score": score[order],
            "relation": text_column(pa.array(RELATIONS).take(listed.relation[order])),
            "sm1": pd.array(measures[0], dtype="Int64"),
            "sm2": measures[1],
            "sm3": measures[2],
            "confidence": confidence[order],
            "term_count": counts[x].astype(np.int64),
            "synonym_count": counts[y].astype(np.int64),
            "group": pd.arrays.ArrowExtensionArray(group),
            "contexts": pd.arrays.ArrowExtensionArray(evidence["contexts"]),
            "term_example": text_column(evidence["term_example"]),
            "synonym_example": text_column(evidence["synonym_example"]),
        }
    )

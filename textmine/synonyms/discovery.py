"""Synonym discovery: the entry point of its three methods."""

from typing import Any

import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection, suggest_word
from textmine.errors import first_few, option
from textmine.ingest.loading import as_corpus
from textmine.options.base import takes
from textmine.options.synonyms import SynonymOptions
from textmine.review.decisions import read_decisions, with_decisions
from textmine.runtime.progress import log, summarize
from textmine.synonyms.listing import SynonymList

DEFAULT_MIN_SM1 = 3
ENOUGH_TOKENS = 50_000
_MOST_NAMED = 5

Outcome = tuple[pd.DataFrame, dict[str, Any], list[str]]  # the rows, the summary, and the queries that do not occur


@takes(SynonymOptions)
def find_synonyms(source: Any, options: SynonymOptions) -> pd.DataFrame:
    """Pairs of words and phrases that may mean the same, best first.

    The first columns are term, synonym, pos, score, relation, sm1, sm2 and sm3. The ranked method adds the evidence:
    a reason, counts, shared contexts and an example of each side. `attrs["absent"]` lists the words asked for that do
    not occur.
    """
    decisions = read_decisions(options.decisions) if options.decisions else None
    corpus = as_corpus(source, options)
    if options.method == "ranked":
        frame, facts, absent = _by_ranker(corpus, options, decisions)
    else:
        frame, facts, absent = (_by_termsets if options.method == "termsets" else _by_pmi_ir)(corpus, options)
        frame = frame[frame["score"] >= options.min_score] if options.min_score else frame
    if absent:
        selection = Selection(corpus, options, by_pos=True)
        advice = suggest_word(absent[0], selection.words.text, selection.item_counts) if len(absent) == 1 else ""
        check = f" Check the spelling, {option('pos')}, {option('stopwords')} and {option('where')}."
        log.warning(
            "The words counted in this corpus do not include %s.%s",
            first_few(map("'{}'".format, absent), _MOST_NAMED),
            advice or check,
        )
    if options.min_sm1:
        frame = frame[frame["sm1"].fillna(0).astype(int) >= options.min_sm1]
    if decisions is not None:
        frame = with_decisions(frame, decisions, corpus.annotation.language)
        frame = frame[frame["decision"] != "reject"]
    frame = frame.reset_index(drop=True)
    frame.attrs["absent"] = absent
    hint = f"Lower {option('min_score')}." if facts.get("rows_left_out") else "Lower the thresholds, or give more text."
    facts = {"method": options.method, "min_sm1": options.min_sm1, "min_score": options.min_score} | facts
    return summarize(frame, hint="" if absent else hint, **facts)


def _by_ranker(corpus: Corpus, options: SynonymOptions, decisions: pd.DataFrame | None) -> Outcome:
    listed = SynonymList(corpus, options)
    frame, left_out = listed.frame(decisions)
    facts = listed.facts() | {"rows_left_out": left_out or None}
    if listed.tokens < ENOUGH_TOKENS:
        log.warning(
            "This corpus is too small to judge synonyms by their use: it has %s tokens, and that takes %s or more. %s",
            f"{listed.tokens:,}",
            f"{ENOUGH_TOKENS:,}",
            f"The scores rest mostly on spelling{'' if facts['encoder'] == 'none' else ' and the encoder'}.",
        )
    counts = {typed: listed.names["count"].to_numpy()[rows].sum() for typed, rows in listed.asked.items()}
    if rare := [typed for typed, count in counts.items() if 0 < count < facts["min_count"]]:
        log.warning(
            "Too rare for a reliable list, with fewer than %d occurrences: %s.",
            facts["min_count"],
            first_few(map("'{}'".format, rare), _MOST_NAMED),
        )
    return frame, facts, [typed for typed, count in counts.items() if not count]


def _by_pmi_ir(corpus: Corpus, options: SynonymOptions) -> Outcome:
    from textmine.synonyms.pmi_ir import score_choices

    return score_choices(corpus, options)


def _by_termsets(corpus: Corpus, options: SynonymOptions) -> Outcome:
    from textmine.synonyms.termsets import TermsetContexts

    selection = Selection(corpus, options, by_pos=True)
    termsets = TermsetContexts(selection, options)
    min_sm1 = DEFAULT_MIN_SM1 if options.min_sm1 is None else options.min_sm1
    frame = termsets.table(max(1, min_sm1))
    readings = {
        typed: selection.words.text.take(words[selection.item_counts[words] > 0]).to_pylist()
        for typed, words in selection.find([*options.for_, *options.among]).items()
    }
    if options.for_:
        terms, choices = (
            [word for typed in side for word in readings[typed]] for side in (options.for_, options.among)
        )
        as_listed, turned = (
            frame[one].isin(terms) & (frame[other].isin(choices) | (not options.among))
            for one, other in (("term", "synonym"), ("synonym", "term"))
        )
        sides = {
            "term": frame["term"].where(as_listed, frame["synonym"]),
            "synonym": frame["synonym"].where(as_listed, frame["term"]),
        }
        frame = frame.assign(**sides)[as_listed | turned]
    facts = {
        "transactions": termsets.n_transactions,
        "min_count": termsets.min_count,
        "max_length": termsets.max_length,
    }
    return frame, facts | {"min_sm1": min_sm1} | selection.facts(), [typed for typed in readings if not readings[typed]]

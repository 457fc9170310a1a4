"""Synonym discovery: the entry point of its three methods."""

from typing import Any

import numpy as np
import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.ingest.loading import as_corpus
from textmine.options.base import takes
from textmine.options.synonyms import SynonymOptions
from textmine.review.decisions import decisions_for, read_decisions
from textmine.runtime.progress import log, summarize
from textmine.synonyms.entries import explain_absence
from textmine.synonyms.listing import rank_synonyms
from textmine.synonyms.pmi_ir import score_choices
from textmine.synonyms.termsets import TermsetContexts

DEFAULT_MIN_SM1 = 3


@takes(SynonymOptions)
def find_synonyms(source: Any, options: SynonymOptions) -> pd.DataFrame:
    """Pairs of words and phrases that may mean the same, best first.

    The first columns are term, synonym, pos, score, relation, sm1, sm2 and sm3. The ranked method adds the evidence:
    counts, shared contexts and an example of each side. `attrs["absent"]` lists the words asked for that do not occur.
    """
    decisions = read_decisions(options.decisions) if options.decisions else None
    method = {"ranked": rank_synonyms, "termsets": _by_termsets, "pmi-ir": score_choices}[options.method]
    frame = method(as_corpus(source, options), options)
    kept = np.ones(len(frame), bool)
    if options.min_score:
        kept &= frame["score"] >= options.min_score
    if options.min_sm1:
        kept &= frame["sm1"].fillna(0).astype(int) >= options.min_sm1
    if decisions is not None:
        frame["decision"] = decisions_for(frame, decisions)
        kept &= frame["decision"] != "reject"
    facts = {"method": options.method, "min_sm1": options.min_sm1, "min_score": options.min_score}
    return summarize(
        frame[kept].reset_index(drop=True),
        hint="" if frame.attrs["absent"] else "Lower the thresholds, or give more text.",
        **facts | frame.attrs["summary"],
    )


def _by_termsets(corpus: Corpus, options: SynonymOptions) -> pd.DataFrame:
    selection = Selection(corpus, options, by_pos=True)
    termsets = TermsetContexts(selection, options)
    min_sm1 = DEFAULT_MIN_SM1 if options.min_sm1 is None else options.min_sm1
    frame = termsets.table(max(1, min_sm1))
    readings = {
        typed: selection.words.text.take(words[selection.item_counts[words] > 0]).to_pylist()
        for typed, words in selection.find([*options.for_, *options.among]).items()
    }
    absent = [typed for typed, words in readings.items() if not words]
    if absent:
        log.warning("%s", explain_absence(absent, selection))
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
        frame = frame.assign(**sides)[as_listed | turned].reset_index(drop=True)
    frame.attrs["absent"] = absent
    return summarize(
        frame,
        transactions=termsets.n_transactions,
        min_count=termsets.min_count,
        max_length=termsets.max_length,
        min_sm1=min_sm1,
        **selection.facts(),
    )

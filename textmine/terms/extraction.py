"""Extract the terms of a domain, or each document's keywords."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.corpus.arrays import text_column
from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.encoder.model import Encoder, load_encoder
from textmine.errors import option
from textmine.ingest.loading import as_corpus
from textmine.options.base import takes
from textmine.options.corpus import TAGS
from textmine.options.terms import TermOptions
from textmine.review.decisions import read_decisions
from textmine.review.learning import ACCEPTED, REJECTED, Evidence
from textmine.review.ranking import Ranking, best_first
from textmine.runtime.progress import log, summarize
from textmine.search.examples import example_texts
from textmine.terms.guessed_tags import can_guess_tags
from textmine.terms.keywords import document_keywords
from textmine.terms.ranking import TermScores, score_terms
from textmine.terms.specificity import reference_selection
from textmine.terms.table import TermTable

_KEYWORDS = 10
_KEYWORD_POWER = 3  # ranked scores crowd near 1, so that counts alone would choose a long document's keywords


@takes(TermOptions)
def extract_terms(source: Any, options: TermOptions) -> pd.DataFrame:
    """The terms of a corpus, best first, each with its other spellings and an example.

    >>> from textmine import Document
    >>> text = "Heart failure (HF) is common. Drugs help in heart failure. We treat heart failure."
    >>> extract_terms([Document(text)], encoder="none").loc[0, ["term", "count", "variants"]].to_dict()
    {'term': 'heart failure', 'count': 4, 'variants': ['Heart failure', 'HF']}
    """
    decisions = read_decisions(options.decisions) if options.decisions else None
    found = FoundTerms.of(as_corpus(source, options), options)
    table, frame, worth = found.table, found.ranking.rows, found.ranking.evidence.prior
    shown = np.ones(len(frame), bool)
    if decisions is not None:
        verdicts = found.ranking.verdicts(decisions)
        marks = {"decision": "accept", "accepted_as": "new"}
        frame = frame.assign(
            **{name: pd.array(np.where(verdicts == ACCEPTED, mark, ""), "str") for name, mark in marks.items()}
        )
        worth, shown = found.ranking.worth(verdicts) if options.method == "ranked" else worth, verdicts != REJECTED
    rows = best_first(worth)
    rows = rows[shown[rows]]
    if options.per_document:
        weights = worth[rows] ** (_KEYWORD_POWER if options.method == "ranked" else 1)
        frame = _keyword_rows(frame.take(rows), table, found.terms[rows], weights, options.top or _KEYWORDS)
    else:
        frame = frame.take(rows[: options.top]).assign(example=found.examples(rows[: options.top]))
    return summarize(
        frame.reset_index(drop=True),
        hint=f"Lower {option('min_count')}, loosen {option('pos_pattern')}, or give more text.",
        method=options.method,
        min_count=table.min_count,
        max_length=options.max_length,
        pos_pattern=options.pos_pattern,
        top=options.top or (_KEYWORDS if options.per_document else None),
        with_concept=options.with_concept or None,
        encoder=found.encoder.name if found.encoder else "none",
        **table.selection.facts(),
    )


def rank_terms(corpus: Corpus, options: TermOptions) -> Ranking:
    """All terms, kept for review."""
    found = FoundTerms.of(corpus, options)
    return replace(found.ranking, rows=found.ranking.rows.assign(example=found.examples(slice(None))))


@dataclass(frozen=True)
class FoundTerms:
    table: TermTable
    terms: np.ndarray  # the place in the table of each row of the ranking
    ranking: Ranking  # without examples, which take long to fetch
    encoder: Encoder | None

    @classmethod
    def of(cls, corpus: Corpus, options: TermOptions) -> "FoundTerms":
        selection, annotation, is_ranked = Selection(corpus, options), corpus.annotation, options.method == "ranked"
        concepts = selection.concepts() if options.with_concept else None
        if not annotation.tagged and options.pos_pattern not in (None, "none"):
            log.warning(
                f"The text has no part-of-speech tags, so {option('pos_pattern')} does not apply. A model gives tags."
            )
        elif not annotation.tagged and not can_guess_tags(annotation):
            log.warning(
                "This corpus has no part-of-speech tags, so %s is a candidate term. A spaCy model gives better terms.",
                "every run of words" if annotation.verbatim else "every run of words between function words",
            )
        encoder = load_encoder(options.encoder, annotation.language, selection.compute.workers) if is_ranked else None
        reference = reference_selection(selection, options.reference)
        table = TermTable(
            selection, min_count=options.min_count, max_length=options.max_length, pos_pattern=options.pos_pattern
        )
        scores = score_terms(table, reference, encoder) if is_ranked else TermScores(table.c_value, {})
        terms = table.best_first(scores.score)
        if concepts is not None:
            terms = terms[np.append(np.isin(selection.word_of_type, concepts), False)[table.types[terms]].any(axis=1)]
        rows = _columns(table, scores.score).take(terms).reset_index(drop=True)
        return cls(table, terms, Ranking(rows, _evidence(table, scores, terms), annotation.language), encoder)

    def examples(self, rows: np.ndarray | slice) -> pd.api.extensions.ExtensionArray:
        return text_column(example_texts(self.table.selection, self.table.example_ranks()[self.terms[rows]]))


def _columns(table: TermTable, scores: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "term": text_column(table.text),
            "score": scores,
            "count": table.count,
            "c_value": table.c_value,
            "variants": pd.arrays.ArrowExtensionArray(table.variants()),
            "pos": text_column(pa.array(TAGS).take(table.parts_of_speech())),
            "documents": table.total(table.spellings.documents),
        }
    )


def _evidence(table: TermTable, scores: TermScores, terms: np.ndarray) -> Evidence:
    """Terms with the same head are a family: who wants one kind of cell may want the others."""
    features = np.array([table.lengths, *scores.features.values()], np.float32).T[terms]
    sides = np.column_stack([pd.Index(scores.encoded).get_indexer(terms), np.full(len(terms), -1)])
    places = 0 if table.selection.corpus.annotation.traits.head_first else table.lengths[terms] - 1
    heads, _ = pd.factorize(table.finder.keys.value[table.types[terms, places]])
    return Evidence(scores.score[terms], features, sides, scores.vectors, heads)


def _keyword_rows(
    frame: pd.DataFrame, table: TermTable, terms: np.ndarray, weights: np.ndarray, top: int
) -> pd.DataFrame:
    found = document_keywords(table, terms, weights, top)
    example = text_column(example_texts(table.selection, found["example"]))
    rows = frame.take(found["term"]).assign(score=found["score"], count=found["count"], example=example)
    rows.insert(0, "document", text_column(table.selection.corpus.document_names().take(found["document"])))
    return rows

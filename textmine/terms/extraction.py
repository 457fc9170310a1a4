"""Extract the terms of a domain, or each document's keywords."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.corpus.arrays import text_column
from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.encoder.model import Encoder, load_encoder
from textmine.errors import OptionError, option
from textmine.ingest.loading import as_corpus, load_corpus
from textmine.options.base import takes
from textmine.options.corpus import TAGS
from textmine.options.terms import TermOptions
from textmine.review.decisions import decisions_for, read_decisions
from textmine.runtime.progress import log, summarize
from textmine.search.examples import example_texts
from textmine.terms.keywords import document_keywords
from textmine.terms.ranking import term_scores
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
    selection = Selection(as_corpus(source, options), options)
    concepts = selection.concepts() if options.with_concept else None
    annotation = selection.corpus.annotation
    is_ranked = options.method == "ranked"
    encoder = load_encoder(options.encoder, annotation.language, selection.compute.workers) if is_ranked else None
    table, frame = scored_terms(selection, options, encoder)
    allowed = np.ones(len(table), bool)
    if concepts is not None:
        allowed &= np.append(np.isin(selection.word_of_type, concepts), False)[table.types].any(axis=1)
    if decisions is not None:
        frame["decision"] = _decisions(frame, decisions)
        allowed &= (frame["decision"] != "reject").to_numpy()
    if options.per_document and is_ranked:
        frame["score"] **= _KEYWORD_POWER
    rows = _keyword_rows if options.per_document else _term_rows
    return summarize(
        rows(frame, table, allowed, options.top),
        hint=f"Lower {option('min_count')}, loosen {option('pos_pattern')}, or give more text.",
        method=options.method,
        min_count=table.min_count,
        max_length=options.max_length,
        pos_pattern=options.pos_pattern,
        top=options.top or (_KEYWORDS if options.per_document else None),
        with_concept=options.with_concept or None,
        encoder=encoder.name if encoder else "none",
        **selection.facts(),
    )


def scored_terms(selection: Selection, options: TermOptions, encoder: Encoder | None) -> tuple[TermTable, pd.DataFrame]:
    """The candidates, and a row for each in the same order."""
    annotation = selection.corpus.annotation
    if not annotation.tagged:
        log.warning(
            "This corpus has no part-of-speech tags, so %s is a candidate term. A spaCy model gives better terms.",
            "every run of words" if annotation.verbatim else "every run of words between function words",
        )
    reference = _reference(selection, options)
    table = TermTable(
        selection, min_count=options.min_count, max_length=options.max_length, pos_pattern=options.pos_pattern
    )
    scores = term_scores(table, reference, encoder) if options.method == "ranked" else table.c_value
    return table, pd.DataFrame(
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


def _term_rows(frame: pd.DataFrame, table: TermTable, allowed: np.ndarray, top: int | None) -> pd.DataFrame:
    terms = table.best_first(frame["score"].to_numpy())
    terms = terms[allowed[terms]][:top]
    example = text_column(example_texts(table.selection, table.example_ranks()[terms]))
    return frame.take(terms).assign(example=example).reset_index(drop=True)


def _keyword_rows(frame: pd.DataFrame, table: TermTable, allowed: np.ndarray, top: int | None) -> pd.DataFrame:
    found = document_keywords(table, frame["score"].to_numpy(), allowed, top or _KEYWORDS)
    example = text_column(example_texts(table.selection, found["example"]))
    rows = frame.take(found["term"]).assign(score=found["score"], count=found["count"], example=example)
    rows.insert(0, "document", text_column(table.selection.corpus.document_names().take(found["document"])))
    return rows.reset_index(drop=True)


def _decisions(frame: pd.DataFrame, decisions: pd.DataFrame) -> pd.Series:
    """A decision on a variant holds for its term, since another spelling may be the commonest in the next run."""
    variants = frame["variants"].list.flatten()
    by_variant = decisions_for(frame.loc[variants.index, ["pos"]].assign(term=variants.array), decisions)
    by_variant = by_variant[by_variant != ""]
    own = decisions_for(frame, decisions)
    return own.where(own != "", by_variant[~by_variant.index.duplicated()].reindex(frame.index, fill_value=""))


def _reference(selection: Selection, options: TermOptions) -> Selection | None:
    if options.reference is None:
        return None
    ours = selection.corpus.annotation
    reference: Corpus = load_corpus(
        options.reference,
        language=ours.language,
        format="tokens" if ours.verbatim else None,
        workers=selection.compute.workers,
        scheduler=selection.compute.scheduler,
    )
    theirs = reference.annotation
    if theirs.verbatim != ours.verbatim or len({ours.language, theirs.language} - {None}) > 1:
        raise OptionError(
            f"The corpus is annotated by {ours} and the reference by {theirs}, so their words would not match. "
            "Index the reference in the same language and format."
        )
    return Selection(reference, TermOptions.taken_from(options, where=()))

"""Propose additions to a terminology from a corpus."""

from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.errors import InputError, option
from textmine.formats.overwriting import files_behind, files_named_in, refuse_to_overwrite
from textmine.formats.terminologies.concepts import Concept
from textmine.formats.terminologies.files import Terminology, output_format, read_terminology
from textmine.ingest.loading import as_corpus, as_paths
from textmine.options.base import takes
from textmine.options.corpus import SelectionOptions
from textmine.options.terminology import EnrichOptions
from textmine.options.terms import TermOptions
from textmine.review.decisions import read_decisions
from textmine.review.ranking import Ranking
from textmine.runtime.progress import log, summarize
from textmine.synonyms.discovery import ENOUGH_TOKENS
from textmine.terminology.export import write_back
from textmine.terminology.labels import Labels
from textmine.terminology.listing import Listing
from textmine.terminology.proposals import propose
from textmine.terms.extraction import FoundTerms


@takes(EnrichOptions)
def enrich_terminology(source: Any, terminology: Path, options: EnrichOptions) -> pd.DataFrame:
    """What a corpus can add to a terminology, in order of worth.

    The rows are new labels for its concepts (synonyms, variants and abbreviations), narrower and related terms, and
    terms that fit no concept (relation "new"). Last come the entries that the corpus never uses ("unused").
    The column `decision` is there for a reviewer to fill in; `export_synonyms` reads it.
    """
    corpus = as_corpus(source, options)
    language = corpus.annotation.traits.code
    original = read_terminology(terminology, language)
    decisions = read_decisions(options.decisions) if options.decisions else None
    if options.write_back:
        refuse_to_overwrite(options.write_back, chain(files_behind(as_paths(source) or []), files_named_in(options)))
        output_format(options.write_back, original)
    listing, facts = _listing(corpus, original, decisions, options)
    frame = listing.frame(decisions)
    return summarize(
        frame,
        hint=f"Lower {option('min_count')} or {option('min_score')}, or give more text.",
        relations=frame["relation"].value_counts(sort=False).to_dict() or None,
        **facts,
        **options.model_dump(include={"min_count", "min_score", "per_concept", "new_terms"}),
        written_back=write_back(original, frame, decisions, language, options),
    )


def rank_proposals(corpus: Corpus, options: EnrichOptions) -> Ranking:
    """The proposals, kept for review, with those that decisions may bring forward."""
    original = read_terminology(options.terminology, corpus.annotation.traits.code)
    return _listing(corpus, original, None, options)[0].ranking


def _listing(
    corpus: Corpus, original: Terminology, decisions: pd.DataFrame | None, options: EnrichOptions
) -> tuple[Listing, dict[str, Any]]:
    """Also gives the facts for the summary."""
    concepts = _concepts_in(original, corpus.annotation.traits.code)
    selection = Selection(corpus, SelectionOptions.taken_from(options, form=None))  # a label has every inflection
    if selection.type_counts.sum() < ENOUGH_TOKENS:
        log.warning("With under %s tokens, proposals that are 'used like' a label are guesses.", f"{ENOUGH_TOKENS:,}")
    labels = Labels(selection, concepts)
    found = FoundTerms.of(corpus, TermOptions.taken_from(options, min_count=options.min_count))
    proposals = propose(labels, found, decisions, options)
    listing = Listing.of(labels, proposals, decisions, options)
    return listing, {
        "concepts": len(concepts),
        "concepts_in_use": len(concepts) - int((proposals.rows["relation"] == "unused").sum()),
        "hyphen_variants_left_out": listing.trivial_left_out or None,
        "encoder": found.encoder.name if found.encoder else "none",
        **selection.facts(),
    }


def _concepts_in(terminology: Terminology, language: str) -> list[Concept]:
    concepts = [concept for concept in terminology.concepts if concept.labels_in(language) and not concept.is_obsolete]
    if not concepts:
        others = sorted({label.language for concept in terminology.concepts for label in concept.labels})
        raise InputError(
            f"{terminology.path} has no terms in the corpus's language, {language}; it has {', '.join(others)}. "
            "Name the corpus's language or model."
            if others
            else f"{terminology.path} has no entries. To start a terminology, use the terms command."
        )
    return concepts

"""Propose additions to a terminology from a corpus."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from textmine.corpus.selection import Selection
from textmine.errors import InputError, option
from textmine.formats.overwriting import files_behind, files_named_in, refuse_to_overwrite
from textmine.formats.terminologies.concepts import Concept
from textmine.formats.terminologies.files import Terminology, output_format, read_terminology
from textmine.ingest.loading import as_corpus, as_paths
from textmine.options.base import takes
from textmine.options.corpus import SelectionOptions, WordOptions
from textmine.options.export import EQUIVALENTS
from textmine.options.synonyms import SynonymOptions
from textmine.options.terminology import EnrichOptions
from textmine.options.terms import TermOptions
from textmine.review.decisions import read_decisions
from textmine.runtime.progress import log, summarize
from textmine.synonyms.listing import ENOUGH_TOKENS, rank_synonyms
from textmine.terminology import by_usage, by_wording
from textmine.terminology.export import write_back
from textmine.terminology.listing import listing
from textmine.terminology.matching import Matching, Proposal
from textmine.terms.abbreviations import find_abbreviations
from textmine.terms.extraction import FoundTerms

_PAIRS_PER_LABEL = 20


@takes(EnrichOptions)
def enrich_terminology(source: Any, terminology: Path, options: EnrichOptions) -> pd.DataFrame:
    """For each concept: new synonyms, variants and abbreviations, then narrower and related terms, best first.

    Then come the terms that fit no concept (relation "new") and the entries that the corpus never uses ("unused").
    The column `decision` is there for a reviewer to fill in; `export_synonyms` reads it.
    """
    corpus = as_corpus(source, options)
    language = corpus.annotation.traits.code
    original = read_terminology(terminology, language)
    decisions = read_decisions(options.decisions) if options.decisions else None
    if options.write_back:
        refuse_to_overwrite(options.write_back, chain(files_behind(as_paths(source) or []), files_named_in(options)))
        output_format(options.write_back, original)
    concepts = _concepts_in(original, language)
    selection = Selection(corpus, SelectionOptions.taken_from(options, form=None))  # a label has every inflection

    found = FoundTerms.of(corpus, TermOptions.taken_from(options, min_count=options.min_count))
    terms, encoder = found.ranking.rows, found.encoder
    matching = Matching(selection, concepts, language, terms, find_abbreviations(selection))
    proposals = _proposals(matching, options, options.encoder if encoder else "none")
    frame = listing(matching, proposals, decisions, options)
    return summarize(
        frame,
        hint=f"Lower {option('min_count')} or {option('min_score')}, or give more text.",
        relations=frame["relation"].value_counts(sort=False).to_dict() or None,
        concepts=len(concepts),
        concepts_in_use=len(matching.used),
        **options.model_dump(include={"min_count", "min_score", "per_concept", "new_terms"}),
        encoder=encoder.name if encoder else "none",
        written_back=write_back(original, frame, decisions, language, options),
        **selection.facts(),
    )


def _given(options: EnrichOptions, shared: type[WordOptions]) -> dict[str, Any]:
    return {name: getattr(options, name) for name in options.model_fields_set & shared.model_fields.keys()}


def _concepts_in(terminology: Terminology, language: str) -> list[Concept]:
    concepts = [concept for concept in terminology.concepts if concept.labels_in(language)]
    if not concepts:
        others = sorted({label.language for concept in terminology.concepts for label in concept.labels})
        raise InputError(
            f"{terminology.path} has no terms in the corpus's language, {language}; it has {', '.join(others)}. "
            "Name the corpus's language or model."
            if others
            else f"{terminology.path} has no entries. To start a terminology, use the terms command."
        )
    return concepts


def _proposals(matching: Matching, options: EnrichOptions, encoder: str) -> Iterator[Proposal]:
    yield from by_wording.spellings(matching)
    yield from by_wording.abbreviations(matching)
    yield from by_wording.initialisms(matching)
    yield from by_wording.reorderings(matching)
    yield from by_wording.narrower_terms(matching)
    alike: dict[str, dict[str, float]] = {}
    if (entries := matching.entries_to_compare()) and not {*EQUIVALENTS, "narrower", "new"}.isdisjoint(
        options.relations
    ):
        pairs = _synonym_pairs(matching, entries, options, encoder)
        alike = by_usage.alike_words(pairs, matching)
        yield from by_usage.from_synonym_pairs(pairs, matching)
    yield from by_wording.substitutions(matching, alike)
    if matching.concepts_of and "related" in options.relations:
        yield from by_usage.related_terms(matching, options.min_count, options.per_concept)


def _synonym_pairs(matching: Matching, entries: list[str], options: EnrichOptions, encoder: str) -> pd.DataFrame:
    if matching.selection.type_counts.sum() < ENOUGH_TOKENS:
        log.warning("With under %s tokens, proposals that are 'used like' a label are guesses.", f"{ENOUGH_TOKENS:,}")
    shared = _given(options, SelectionOptions) | {"lexicon": None, "phrases": None}  # they are joined already
    per_word = max(_PAIRS_PER_LABEL, options.per_concept)
    asked = SynonymOptions(for_=tuple(entries), per_word=per_word, encoder=encoder, **shared)
    return rank_synonyms(matching.selection.corpus, asked, advise=False)  # most labels are rare or absent

"""Write reviewed or trusted results as Solr synonyms, SKOS or TBX."""

from collections import Counter
from itertools import chain
from pathlib import Path

import pandas as pd

from textmine.errors import InputError, OptionError, option
from textmine.formats.overwriting import files_named_in, refuse_to_overwrite
from textmine.formats.source import Source
from textmine.formats.tables.results import read_table
from textmine.formats.terminologies.concepts import merged
from textmine.formats.terminologies.files import Terminology, output_format, read_terminology, write_terminology
from textmine.options.base import takes
from textmine.options.export import EQUIVALENTS, ExportOptions
from textmine.options.terminology import EnrichOptions
from textmine.review.decisions import RESULT_COLUMNS, as_decisions, decisions_for, read_decisions
from textmine.runtime.progress import log, summarize
from textmine.terminology.additions import additions_to, concepts_named_in, synonym_groups
from textmine.terminology.choosing import above_score, accepted_links, as_links


@takes(ExportOptions)
def export_synonyms(pairs: pd.DataFrame | str | Path, output: Path, options: ExportOptions) -> pd.DataFrame:
    """Write the accepted rows of a result, or else those that reach `min_score`, and return the rows written.

    `pairs` is a result of synonyms, enrich or terms, as a DataFrame or a file, or a decisions file alone.
    """
    path = None if isinstance(pairs, pd.DataFrame) else Path(pairs)
    refuse_to_overwrite(output, chain([path] if path else [], files_named_in(options)))
    original = read_terminology(options.terminology, options.language) if options.terminology else Terminology([])
    format = options.to or output_format(output, original)
    frame = pairs if isinstance(pairs, pd.DataFrame) else read_table(pairs, expected=RESULT_COLUMNS)
    links = _chosen(frame, Source.of(path or "the DataFrame"), options)
    _check_language(links, original, options.language)
    if format == "solr":
        links = links[links["relation"].isin(EQUIVALENTS)]
    if options.terminology:
        additions, links = additions_to(original.concepts, links, options.language)
    elif "candidate" in frame or not links["relation"].isin([*EQUIVALENTS, "new"]).all():
        named = concepts_named_in(links)
        additions, links = additions_to(named, links, options.language)
        additions = merged([*named, *additions])
    else:
        additions = synonym_groups(links)
    write_terminology(original, additions, output, format=format, language=options.language, base_uri=options.base_uri)
    return summarize(
        links.drop(columns="concept_id").reset_index(drop=True),
        hint=f"No row was accepted, or none that means the same reaches {option('min_score')}."
        + (" Rows that add nothing to the terminology do not count." if options.terminology else ""),
        to=format,
        concepts=len({concept.id for concept in (*original.concepts, *additions)}),
        new_or_changed=len(additions) if options.terminology else None,
        min_score=None if options.decisions else options.min_score,
    )


def write_back(
    original: Terminology, frame: pd.DataFrame, decisions: pd.DataFrame | None, language: str, options: EnrichOptions
) -> str | None:
    """Write the terminology with the chosen rows of an enrichment, if the options ask for that."""
    if (path := options.write_back) is None:
        return None
    if decisions is None:
        links = above_score(as_links(frame), options.min_score or 0, is_enrichment=True)
    else:
        links = accepted_links(as_links(frame), decisions, is_enrichment=True)
    additions, links = additions_to(original.concepts, links, language)
    format = output_format(path, original)
    write_terminology(original, additions, path, format=format, language=language, base_uri=options.base_uri)
    return f"{len(links):,} rows to {path}"


def _check_language(links: pd.DataFrame, original: Terminology, language: str) -> None:
    """A result does not say what language it is in, and German terms must not go into the English column."""
    named = set(links["term"])
    labels = [label for concept in original.concepts for label in concept.labels if label.text in named]
    ours = sum(label.is_in(language) for label in labels)
    for other, count in Counter(label.language for label in labels if not label.is_in(language)).most_common(1):
        if count > ours:
            raise OptionError(
                f"The rows are about the '{other}' terms of {original.path}, but would be written as '{language}'. "
                f"Give {option('language')} {other}."
            )


def _chosen(frame: pd.DataFrame, source: Source, options: ExportOptions) -> pd.DataFrame:
    is_enrichment = {"concept", "candidate"} <= set(frame)
    if not is_enrichment and "term" not in frame:
        raise InputError(
            f"Cannot export {source.label}: it is no result of synonyms, enrich or terms, and no decisions file. "
            f"Its columns are: {', '.join(map(str, frame.columns)) or 'none'}."
        )
    links = as_links(frame, source)
    own = as_decisions(frame, source) if "decision" in frame else None
    decisions = read_decisions(options.decisions) if options.decisions else None
    if decisions is None and own is not None and ("score" not in frame or (len(own) and options.min_score is None)):
        decisions = own
    if decisions is not None:
        if options.min_score is not None:
            log.warning(f"Decisions say what is written, so {option('min_score')} has no effect.")
        return accepted_links(links if "score" in frame else links[:0], decisions, is_enrichment)
    if options.min_score is None or "score" not in frame:
        raise OptionError(
            f"Unreviewed results hold mistakes, so choose what to write: give {option('decisions')} from a review, "
            f"or {option('min_score')} for a table with a score column."
        )
    trusted = above_score(links[links["relation"].isin(options.relations)], options.min_score, is_enrichment)
    return trusted if own is None else trusted[decisions_for(trusted, own) != "reject"]

"""Write the rows of a result that a reviewer accepted, or those above a score, as a terminology or into one."""

from collections import Counter
from itertools import chain
from pathlib import Path

import pandas as pd

from textmine.errors import InputError, OptionError, option
from textmine.formats.overwriting import files_named_in, refuse_to_overwrite
from textmine.formats.source import Source
from textmine.formats.tables.results import read_table
from textmine.formats.terminologies.concepts import Concept, merged
from textmine.formats.terminologies.files import Terminology, output_format, read_terminology, write_terminology
from textmine.formats.terminologies.solr import has_words
from textmine.ingest.identifying import likely_language
from textmine.languages import UNSTATED
from textmine.options.base import takes
from textmine.options.export import ENRICH_RELATIONS, EQUIVALENTS, ExportOptions, WritingOptions
from textmine.options.synonyms import RELATIONS
from textmine.options.terminology import EnrichOptions
from textmine.review.decisions import (
    RESULT_COLUMNS,
    as_decisions,
    as_pairs,
    decision_keys,
    decisions_for,
    ranks_synonyms,
    read_decisions,
    standing,
    text_columns,
    with_decisions,
)
from textmine.runtime.progress import log, summarize
from textmine.terminology.additions import HIERARCHY, additions_to, concepts_named_in, grouped_concepts

_LINK_COLUMNS = ["term", "synonym", "pos", "relation", "score", "concept_id"]
_EXAMPLES = 200  # rows by whose sentences the language is told
_LABELS = (*EQUIVALENTS, "new")
_WRITTEN = (*_LABELS, *HIERARCHY, "related")


@takes(ExportOptions)
def export_synonyms(pairs: pd.DataFrame | str | Path, output: Path, options: ExportOptions) -> pd.DataFrame:
    """Write the accepted rows of a result, or else those that reach `min_score`, and return the rows written.

    `pairs` is a result of synonyms, enrich or terms, as a DataFrame or a file, or a decisions file alone.
    """
    path = None if isinstance(pairs, pd.DataFrame) else Path(pairs)
    refuse_to_overwrite(output, chain([path] if path else [], files_named_in(options)))
    frame = pairs if isinstance(pairs, pd.DataFrame) else read_table(pairs, expected=RESULT_COLUMNS)
    language = options.language or _language_of(frame) or UNSTATED.code
    original = read_terminology(options.terminology, language) if options.terminology else Terminology([])
    format = output_format(output, original, options.to)
    chosen = _chosen(frame, Source.of(path or "the DataFrame"), options, language)
    _check_language(chosen, original, language, is_stated=bool(options.language) or format == "solr")
    additions, links = _write(original, chosen, output, format, language, options, "candidate" in frame)
    unwritable = chosen["relation"][~chosen["relation"].isin(_relations_in(format))]
    return summarize(
        links.drop(columns="concept_id").reset_index(drop=True),
        hint=f"No row was accepted, or none that means the same reaches {option('min_score')}."
        + (" Rows that add nothing to the terminology do not count." if options.terminology else ""),
        to=format,
        language=language,
        concepts=len({concept.id for concept in (*original.concepts, *additions)}),
        new_or_changed=len(additions) if options.terminology else None,
        not_in_this_format=unwritable.value_counts(sort=False).to_dict() or None,
        min_score=None if options.decisions else options.min_score,
    )


def write_back(
    original: Terminology, frame: pd.DataFrame, decisions: pd.DataFrame | None, language: str, options: EnrichOptions
) -> str | None:
    """Write the terminology with the chosen rows of an enrichment, if the options ask for that."""
    if (path := options.write_back) is None:
        return None
    if decisions is None:
        chosen = _above_score(_as_links(frame), options.min_score or 0, is_enrichment=True)
    else:
        chosen = _accepted(frame, decisions, language)
    _, links = _write(original, chosen, path, output_format(path, original), language, options, is_enrichment=True)
    return f"{len(links):,} rows to {path}"


def _relations_in(format: str) -> tuple[str, ...]:
    return EQUIVALENTS if format == "solr" else _WRITTEN


def _write(
    original: Terminology,
    links: pd.DataFrame,
    path: Path,
    format: str,
    language: str,
    options: WritingOptions,
    is_enrichment: bool,
) -> tuple[list[Concept], pd.DataFrame]:
    """Gives the concepts that are new or have grown, and the rows that were written."""
    links = links[links["relation"].isin(_relations_in(format))]
    if original.format:
        additions, written, unplaced = additions_to(original.concepts, links, language)
        if original.format == "solr":  # a list of rules has room for any pair
            additions += grouped_concepts(unplaced, language)
            written = pd.concat([written, unplaced[unplaced["relation"].isin(EQUIVALENTS)]])
            unplaced = unplaced[~unplaced["relation"].isin(EQUIVALENTS)]
        for term in unplaced["term"][:1]:
            log.warning(
                "Rows about no concept of the terminology, such as '%s', are not written: %d.", term, len(unplaced)
            )
    else:
        is_grouped = links["relation"].isin(() if is_enrichment else EQUIVALENTS)
        start = concepts_named_in(links) if is_enrichment else grouped_concepts(links, language)
        additions, written, _ = additions_to(start, links[~is_grouped], language, is_open=True)
        additions, written = merged([*start, *additions]), links[is_grouped | links.index.isin(written.index)]
    write_terminology(original, additions, path, format, language, options)
    if format == "solr":
        written = written.loc[[has_words(row.term) and has_words(row.synonym) for row in written.itertuples()]]
    return additions, written


def _language_of(frame: pd.DataFrame) -> str | None:
    """A result does not state its language, but its example sentences show it."""
    examples = text_columns(frame[:_EXAMPLES], [name for name in frame if "example" in str(name)])
    return likely_language(" ".join(examples.to_numpy().ravel()))


def _check_language(links: pd.DataFrame, original: Terminology, language: str, is_stated: bool) -> None:
    """German terms must not go into the English column. Bare terms are too little evidence to choose a language by."""
    if not is_stated and not original.format:
        likely = likely_language(" ".join([*links["term"], *links["synonym"]]), is_prose=False)
        if likely not in (None, language):
            log.warning(
                f"The terms are tagged as '%s'. If they are '%s', give {option('language')} %s.",
                language,
                likely,
                likely,
            )
    named = set(links["term"])
    labels = [label for concept in original.concepts for label in concept.labels if label.text in named]
    ours = sum(label.is_in(language) for label in labels)
    for other, count in Counter(label.language for label in labels if not label.is_in(language)).most_common(1):
        if count > ours:
            raise OptionError(
                f"The rows are about the '{other}' terms of {original.path}, but would be written as '{language}'. "
                f"Give {option('language')} {other}."
            )


def _chosen(frame: pd.DataFrame, source: Source, options: ExportOptions, language: str) -> pd.DataFrame:
    is_enrichment = {"concept", "candidate"} <= set(frame)
    if not is_enrichment and "term" not in frame:
        raise InputError(
            f"Cannot export {source.label}: it is no result of synonyms, enrich or terms, and no decisions file. "
            f"Its columns are: {', '.join(map(str, frame.columns)) or 'none'}."
        )
    own = as_decisions(frame, source) if "decision" in frame else None
    frame = frame if "score" in frame else frame[:0]  # a decisions file has no rows but its decisions
    links = _as_links(frame, source)
    decisions = read_decisions(options.decisions) if options.decisions else None
    if decisions is not None and own is not None:
        if ignored := int((decisions_for(own, decisions, language) != own["decision"]).sum()):
            log.warning(
                "Only %s counts. Decisions in %s that it lacks or changes: %d.",
                options.decisions,
                source.label,
                ignored,
            )
    elif own is not None and ("score" not in frame or (len(own) and options.min_score is None)):
        decisions = own
        _warn_of_relations(frame, own)
    if decisions is not None:
        if options.min_score is not None:
            log.warning(f"Decisions say what is written, so {option('min_score')} has no effect.")
        return _accepted(frame, decisions, language)
    if options.min_score is None or "score" not in frame:
        raise OptionError(
            f"Unreviewed results hold mistakes, so choose what to write: give {option('decisions')} from a review, "
            f"or {option('min_score')} for a table with a score column."
        )
    if own is not None:
        links = links[(decisions_for(frame, own, language) != "reject").to_numpy()]
    return _above_score(links[links["relation"].isin(options.relations)], options.min_score, is_enrichment)


def _warn_of_relations(frame: pd.DataFrame, own: pd.DataFrame) -> None:
    """In a result of synonyms, accepting a row says that its words mean the same, whatever its relation says."""
    if ranks_synonyms(frame) and frame.index.is_unique:
        rows = text_columns(frame, ["term", "synonym", "relation"]).loc[own.index[own["relation"] == ""]]
        for term, synonym, relation in (rows := rows[rows["relation"] != ""]).to_numpy()[:1]:
            log.warning(
                "Accepted rows of another relation are written as synonyms: %d. To keep a relation, type it as the "
                "decision, such as %s for '%s' and '%s'.",
                *(len(rows), relation, term, synonym),
            )


def _as_links(frame: pd.DataFrame, source: Source | None = None) -> pd.DataFrame:
    """A synonyms, terms or enrich result in one shape. A term alone is 'new'; an unlabelled pair is a 'synonym'."""
    links = text_columns(as_pairs(frame), _LINK_COLUMNS).reset_index(drop=True)
    links["relation"] = links["relation"].str.lower().str.strip(" .") if "relation" in frame else "synonym"
    links.loc[(links["synonym"] == "") & (links["relation"] != "unused"), "relation"] = "new"
    # A spreadsheet in a European locale saves 0,75.
    scores = pd.to_numeric(links["score"].str.replace(",", "."), errors="coerce").astype(float)
    if source:  # it may have been edited
        for row in links.index[scores.isna() & (links["score"] != "")][:1]:
            problem = f"the score '{links['score'][row]}' is no number. Mend it, or remove the row."
            raise source.error(problem, frame.index[row])
        for row in links.index[links["term"] == ""][:1]:
            raise source.error("the row has no term. Fill it in, or remove the row.", frame.index[row])
        for row in links.index[~links["relation"].isin(["", *RELATIONS, *ENRICH_RELATIONS])][:1]:
            problem = f"the relation '{links['relation'][row]}' is unknown. Write one of {', '.join(RELATIONS)} or new."
            raise source.error(problem, frame.index[row])
    return links.assign(score=scores)


def _above_score(links: pd.DataFrame, min_score: float, is_enrichment: bool) -> pd.DataFrame:
    """A synonyms score says how alike two words are, so it is no reason to write any other relation."""
    links = links[links["relation"].isin(_WRITTEN if is_enrichment else _LABELS)]
    if unscored := int(links["score"].isna().sum()):
        log.warning("Rows without a score are not written: there are %d.", unscored)
    return links[links["score"] >= min_score]


def _accepted(frame: pd.DataFrame, decisions: pd.DataFrame, language: str) -> pd.DataFrame:
    """The accepted rows of a result, in the reviewer's relations, and the accepted decisions that it does not hold."""
    marked = with_decisions(frame, decisions, language)
    rows = _as_links(marked.assign(relation=marked["accepted_as"])[marked["decision"] == "accept"])
    in_force = standing(decisions, language)
    others = _as_links(in_force[in_force["decision"] == "accept"])
    keys, other_keys = decision_keys(rows, language), decision_keys(others, language)
    held = {(key.spelling, pos) for key in keys.itertuples() for pos in (key.pos, "")}
    others = others.loc[[(key.spelling, key.pos) not in held for key in other_keys.itertuples()]]
    if "candidate" in frame and (decisions["relation"] == "").all():
        # Such a pair may have been accepted as merely related, and must not become a synonym by default.
        is_pair = others["synonym"] != ""
        if unplaced := int((is_pair & ~other_keys["pair"][others.index].isin(keys["pair"])).sum()):
            log.warning("%d accepted pairs are not proposed here. To write them, add a relation column.", unplaced)
        others = others[~is_pair]
    is_unnamed = others["relation"].isin(["", "new"]) & (others["synonym"] != "")
    rows = rows[~keys[["spelling", "pos"]].assign(concept=rows["concept_id"]).duplicated()]
    return pd.concat([rows, others.assign(relation=others["relation"].mask(is_unnamed, "synonym"))], ignore_index=True)

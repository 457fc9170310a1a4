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
from textmine.options.export import ENRICH_RELATIONS, EQUIVALENTS, ExportOptions
from textmine.options.synonyms import RELATIONS
from textmine.options.terminology import EnrichOptions
from textmine.review.decisions import RESULT_COLUMNS, as_decisions, as_pairs, decisions_for, pair_keys, read_decisions
from textmine.runtime.progress import log, summarize
from textmine.terminology.additions import additions_to, concepts_named_in, synonym_groups

LINK_COLUMNS = ["term", "synonym", "pos", "relation", "score", "concept_id"]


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


def as_links(frame: pd.DataFrame, source: Source | None = None) -> pd.DataFrame:
    """A synonyms, terms or enrich result in one shape. A term alone is 'new'; an unlabelled pair is a 'synonym'."""
    pairs = as_pairs(frame)
    links = pairs.reindex(columns=LINK_COLUMNS).reset_index(drop=True)
    scores = links.pop("score").replace("", None)
    links = links.astype("str").fillna("")
    if "relation" not in pairs:
        links["relation"] = "synonym"
    links["relation"] = links["relation"].str.lower().str.strip(" .")
    links.loc[(links["synonym"] == "") & (links["relation"] != "unused"), "relation"] = "new"
    # A spreadsheet in a European locale saves 0,75.
    numbers = pd.to_numeric(scores.astype("str").str.replace(",", "."), errors="coerce")
    if source:  # it may have been edited
        for row in links.index[numbers.isna() & scores.notna()][:1]:
            raise source.error(f"the score '{scores[row]}' is no number. Mend it, or remove the row.", frame.index[row])
        for row in links.index[links["term"] == ""][:1]:
            raise source.error("the row has no term. Fill it in, or remove the row.", frame.index[row])
        for row in links.index[~links["relation"].isin(["", *RELATIONS, *ENRICH_RELATIONS])][:1]:
            problem = f"the relation '{links['relation'][row]}' is unknown. Write one of {', '.join(ENRICH_RELATIONS)}."
            raise source.error(problem, frame.index[row])
    return links.assign(score=numbers.astype(float))[LINK_COLUMNS]


def above_score(links: pd.DataFrame, min_score: float, is_enrichment: bool) -> pd.DataFrame:
    """A synonyms score says how alike two words are, so it is no reason to write any other relation."""
    wanted = (*EQUIVALENTS, "new", *(("narrower", "related") if is_enrichment else ()))
    links = links[links["relation"].isin(wanted)]
    if unscored := int(links["score"].isna().sum()):
        log.warning("Rows without a score are not written: there are %d.", unscored)
    return links[links["score"] >= min_score]


def accepted_links(links: pd.DataFrame, decisions: pd.DataFrame, is_enrichment: bool) -> pd.DataFrame:
    """The accepted rows of a result, and the accepted decisions of earlier reviews that it does not hold.

    Accepting a row of `enrich` accepts its relation, as the decision states it. Accepting any other pair makes it
    a pair of synonyms.
    """
    accepted = links[(decisions_for(links, decisions) == "accept") & (links["relation"] != "unused")]
    standing = decisions[(decisions["decision"] == "accept") & (decisions_for(decisions, decisions) == "accept")]
    earlier = as_links(standing)
    if "relation" in decisions:
        # The reviewer may have corrected the relation, or seen the pair as another relation or the other way round.
        stated = set(_statements(earlier))
        is_restated = _keys(accepted).isin(_keys(earlier[earlier["relation"] != ""]))
        accepted = accepted[~is_restated | _statements(accepted).isin(stated)]
    if not is_enrichment:
        kept = accepted["relation"].isin([*EQUIVALENTS, "new"])
        accepted = accepted.assign(relation=accepted["relation"].where(kept, "synonym"))
    is_held = _keys(earlier).isin(_keys(accepted))
    earlier = earlier[~is_held & (earlier["relation"] != "unused")]
    if is_enrichment and "relation" not in decisions:
        # Such a pair may have been accepted as merely related, and must not become a synonym by default.
        if unplaced := int((earlier["synonym"] != "").sum()):
            log.warning("%d accepted pairs are not proposed here. To write them, add a relation column.", unplaced)
        earlier = earlier[earlier["synonym"] == ""]
    else:
        earlier = earlier.assign(relation=earlier["relation"].replace("", "synonym"))
    chosen = pd.concat([accepted, earlier], ignore_index=True)
    return chosen[~chosen.assign(term=_keys(chosen)).duplicated(["term", "pos", "concept_id"])]


def _statements(links: pd.DataFrame) -> pd.Series:
    return _keys(links) + "\t" + links["relation"] + "\t" + pair_keys(links["term"], links["term"])


def _keys(links: pd.DataFrame) -> pd.Series:
    return pair_keys(links["term"], links["synonym"])

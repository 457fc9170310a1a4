"""Which rows of a result go into a terminology: those that a reviewer accepted, or those above a score."""

import pandas as pd

from textmine.formats.source import Source
from textmine.options.export import ENRICH_RELATIONS, EQUIVALENTS
from textmine.options.synonyms import RELATIONS
from textmine.review.decisions import as_pairs, decisions_for, pair_keys
from textmine.runtime.progress import log

LINK_COLUMNS = ["term", "synonym", "pos", "relation", "score", "concept_id"]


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

"""From all proposals to the table that a reviewer reads: in order of worth, each candidate where it fits best."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textmine.corpus.arrays import text_column
from textmine.languages.folding import Fold
from textmine.options.export import EQUIVALENTS
from textmine.options.terminology import EnrichOptions
from textmine.review.decisions import decisions_for, pair_keys, with_decisions
from textmine.review.learning import ACCEPTED, REJECTED, Evidence
from textmine.review.ranking import Ranking, best_first
from textmine.search.examples import example_texts, find_examples
from textmine.search.queries import Query
from textmine.terminology.equivalents import SURFACE
from textmine.terminology.homonyms import fits_another
from textmine.terminology.labels import Labels
from textmine.terminology.proposals import Proposals
from textmine.terminology.style import Style

COLUMNS = ["concept", "candidate", "relation", "score", "decision", "count", "evidence", "example", "pos", "concept_id"]
# A row's worth is its score times this. A label that a search lacks is worth more than one more entry.
_WORTH = {"synonym": 1, "abbreviation": 1, "variant": 0.9, "narrower": 0.5, "new": 0.45, "related": 0.3, "unused": 1}
_VARIETY = 0.35  # the nth row of a kind other than labels keeps n ** -0.35, since there is no end to such rows
_TRIVIAL_WORTH = 0.1  # of a variant that differs only by a hyphen or a possessive
_OTHER_SENSE_WORTH = 0.3  # of a row that fits a homonym better
_LEAST_CHANCE = 0.01  # of a label that is listed by default
_FITS_A_CONCEPT = 0.3  # a term that is proposed as a label with a lower chance may be new after all
_SPARE_ROWS, _SPARE_NEW_TERMS = 10, 1000  # beyond those listed, for decisions to bring forward


@dataclass(frozen=True)
class Listing:
    ranking: Ranking
    facts: pd.DataFrame  # for each row of the ranking, the columns of the proposals
    options: EnrichOptions

    @classmethod
    def of(
        cls, labels: Labels, proposals: Proposals, decisions: pd.DataFrame | None, options: EnrichOptions
    ) -> "Listing":
        rows = _in_order(labels, proposals.rows)
        rows["is_decided"] = decisions is not None and decisions_for(rows, decisions, labels.language.code) != ""
        # Only so many rows are written out. A term with a parent is not new, even if its row is not among them.
        is_cut = (rows["relation"] == "narrower") & ~_is_spare(rows, options)
        rows = rows[~((rows["relation"] == "new") & rows["key"].isin(rows["key"][is_cut])) | rows["is_decided"]]
        rows = _as_written(labels, rows[_is_spare(rows, options)].reset_index(drop=True))
        rows = rows[(rows["count"] >= options.min_count) | (rows["relation"] == "unused") | rows["is_decided"]]
        rows = rows.reset_index(drop=True).assign(decision="")
        is_worse = fits_another(labels, rows, proposals.encoder)
        rows = rows.assign(is_worse=is_worse, worth=rows["worth"] * np.where(is_worse, _OTHER_SENSE_WORTH, 1))
        rows = rows.take(best_first(rows["worth"].to_numpy())).reset_index(drop=True)
        cut = ~_listed(rows, np.zeros(len(rows), np.int8), rows["worth"].to_numpy(), options)
        return cls(Ranking(rows[COLUMNS], _evidence(rows, proposals), labels.language.code, cut), rows, options)

    def frame(self, decisions: pd.DataFrame | None) -> pd.DataFrame:
        if decisions is None:
            return self.ranking.rows[self.ranking.shown].reset_index(drop=True)
        verdicts = self.ranking.verdicts(decisions)
        worth = self.ranking.worth(verdicts)
        order = best_first(worth)
        rows = self.ranking.rows.take(order[_listed(self.facts, verdicts, worth, self.options)[order]])
        return with_decisions(rows.reset_index(drop=True), decisions, self.ranking.language)

    @property
    def trivial_left_out(self) -> int:
        return int((self.facts["is_trivial"] & ~self.ranking.shown).sum())


def _in_order(labels: Labels, rows: pd.DataFrame) -> pd.DataFrame:
    names, ids = (pd.array([*texts, ""], dtype="str") for texts in (labels.names, (one.id for one in labels.concepts)))
    is_trivial = np.zeros(len(rows), bool)
    spelled = np.flatnonzero(rows["surface"] != "")
    sides = (labels.keys(rows[side].take(spelled), SURFACE | Fold.POSSESSIVE) for side in ("text", "label"))
    is_trivial[spelled] = [
        any(one.replace("-", gap) == other.replace("-", gap) for gap in ("", " "))
        for one, other in zip(*sides, strict=True)
    ]
    is_label, weights = rows["relation"].isin(EQUIVALENTS), rows["relation"].map(_WORTH).astype(float)
    places = rows["score"].groupby(rows["relation"]).rank(method="max", ascending=False).mask(is_label, 1)
    rows = rows.assign(
        concept=names.take(rows["place"]),
        concept_id=ids.take(rows["place"]),
        candidate=rows["text"],
        score=rows["score"].round(4),
        is_trivial=is_trivial,
        worth=(rows["score"] * weights.mask(is_trivial, _TRIVIAL_WORTH) * places**-_VARIETY).round(6),
    )
    # A link to another concept must bear its name, or writing it back would make a second one.
    is_link = rows["relation"].isin(["narrower", "related"]) & rows["key"].isin(list(labels.owners))
    rows.loc[is_link, "candidate"] = [labels.names[next(iter(labels.owners[key]))] for key in rows["key"][is_link]]
    order = ["worth", "count", "concept", "text", "place"]
    rows = rows.assign(is_link=is_link).sort_values(order, ascending=[False, False, True, True, True])
    kind = rows["relation"].mask(rows["relation"].isin(EQUIVALENTS), "same")
    return rows[~rows.assign(relation=kind).duplicated(["place", "key", "surface", "relation"])].reset_index(drop=True)


def _is_spare(rows: pd.DataFrame, options: EnrichOptions) -> pd.Series:
    most = np.where(rows["relation"] == "new", options.new_terms + _SPARE_NEW_TERMS, options.per_concept + _SPARE_ROWS)
    return rows["is_decided"] | (rows.groupby(["place", "relation", "is_decided"]).cumcount() < most)


def _as_written(labels: Labels, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with their counts and examples, and their candidates in the style of the terminology."""
    spellings = labels.spellings_of(rows["text"].tolist())
    wanted = rows["surface"].to_numpy()[spellings["query"]]  # a spelling of a label counts only as it is spelled
    spellings = spellings[(wanted == "") | (wanted == np.array(labels.keys(spellings["spelling"], SURFACE), object))]
    # MG for myasthenia gravis is not the mg of a dose.
    is_short = (rows["relation"] == "abbreviation").to_numpy()[spellings["query"]] & (not labels.is_shouted)
    has_capitals = spellings["spelling"].str.contains(".[A-Z]")
    spellings = spellings[~is_short | has_capitals | ~has_capitals.groupby(spellings["query"]).transform("any")]
    counts = np.bincount(spellings["query"], spellings["count"], len(rows)).astype(np.int64)
    rows = rows.assign(count=np.where(rows["relation"].isin(EQUIVALENTS), counts, np.maximum(counts, rows["count"])))
    written = Style(labels).written(rows, spellings)
    examples = pd.Series(text_column(example_texts(labels.selection, written["example"].to_numpy())))
    related = rows[rows["relation"] == "related"]
    queries = list(map(Query, zip(related["text"], related["label"], strict=True)))
    for row, found in zip(related.index, find_examples(labels.selection, queries, limit=1), strict=True):
        examples[row] = found[0].text if found else examples[row]
    return rows.assign(candidate=rows["candidate"].where(rows["is_link"], written["candidate"]), example=examples)


def _listed(rows: pd.DataFrame, verdicts: np.ndarray, worth: np.ndarray, options: EnrichOptions) -> np.ndarray:
    """Which rows the command gives. An accepted row is listed whatever its rank, so that it can be written back."""
    pairs = pair_keys(rows["concept"], rows["candidate"])
    rows = rows.assign(both=pairs, was_rejected=pairs.isin(pairs[verdicts == REJECTED]))
    rows = rows.assign(is_accepted=verdicts == ACCEPTED, now=worth)[verdicts != REJECTED]
    rows = rows.sort_values(["is_accepted", "now"], ascending=False, kind="stable")
    is_label, is_new = rows["relation"].isin(EQUIVALENTS), rows["relation"] == "new"
    is_asked = "relations" in options.model_fields_set
    is_doubtful = is_label & (rows["now"] < _LEAST_CHANCE) & (options.min_score is None)
    is_out = is_doubtful | (rows["is_trivial"] & (not is_asked)) | (rows["score"] < (options.min_score or 0))
    # A candidate goes to one concept as a label and to one as a narrower term, or to homonyms that fit alike.
    kind = rows["relation"].mask(is_label, "same")
    through = rows["label"].where(is_label, rows["evidence"])
    is_out |= kind.isin(["same", "narrower"]) & (
        through != through.groupby([rows["key"], rows["surface"], kind]).transform("first")
    )
    is_out |= rows["is_worse"] & ~rows["is_worse"].groupby([rows["key"], kind]).transform("all")
    is_weak = is_label & (np.maximum(rows["score"], rows["now"]) < _FITS_A_CONCEPT) & ~rows["is_accepted"]
    is_out |= rows["was_rejected"] & (is_weak | (kind == "related"))  # no second try on slight grounds
    is_placed = (kind == "narrower") | (is_label & ~is_weak)
    is_out |= is_new & rows["key"].isin(rows["key"][is_placed])
    rows = rows[rows["relation"].isin(options.relations) & (rows["is_accepted"] | ~is_out)]
    # A pair is listed once, in either order. It is a doubtful label only if it is not narrower, and related last.
    doubts = np.select([rows["is_accepted"], rows["relation"] == "related", is_weak[rows.index]], [0, 2, 1])
    rows = rows.take(np.argsort(doubts, kind="stable"))
    rows = rows[~rows["both"].duplicated() | (rows["relation"] == "unused")]
    limit = np.where(rows["relation"] == "new", options.new_terms, options.per_concept)
    is_listed = np.zeros(len(verdicts), bool)
    is_listed[rows.index] = rows["is_accepted"] | (
        rows.groupby(["place", "relation", "is_accepted"]).cumcount() < limit
    )
    return is_listed


def _evidence(rows: pd.DataFrame, proposals: Proposals) -> Evidence:
    """The names are the concepts and then the candidates. Rows of one other relation share a weight, as swaps do."""
    judged, pairs, is_label = proposals.judged, rows["pair"].to_numpy(), rows["relation"].isin(EQUIVALENTS).to_numpy()
    features = np.full((len(rows), judged.features.shape[1]), np.nan, np.float32)
    features[pairs >= 0] = judged.features[pairs[pairs >= 0]]
    own = [np.log1p(rows["count"]), rows["text"].str.count(" "), *(rows["relation"] == name for name in EQUIVALENTS)]
    kinds, distinct = pd.factorize(rows["relation"])
    swaps = np.append(judged.pairs["swap"], -1)[pairs]
    candidates, _ = pd.factorize(rows["key"] + rows["surface"])
    names = np.append(proposals.concept_names, rows["name"].groupby(candidates).first())
    return Evidence(
        rows["worth"].to_numpy(),
        np.column_stack([features, *own]),
        np.column_stack([rows["place"], len(proposals.concept_names) + candidates]),
        None if judged.vectors is None else judged.vectors[names].astype(np.float32) * (names >= 0)[:, None],
        np.where(is_label, np.where(swaps >= 0, len(distinct) + swaps, -1), kinds),
        is_label,
    )

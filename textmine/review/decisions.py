"""A reviewer's decisions, and the rows that they hold for.

A decision is about a pair and a relation, or about a term alone. The relation says what `synonym` is to `term`.
A decision that names none is about the pair in every relation.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.formats.source import Source
from textmine.formats.tables.results import read_table
from textmine.formats.terminologies.concepts import TAG_OF_NAME
from textmine.languages import language_of
from textmine.languages.folding import Fold, Folding
from textmine.options.corpus import TAGS
from textmine.options.export import EQUIVALENTS
from textmine.options.synonyms import RELATIONS


class Decision(NamedTuple):
    term: str
    synonym: str = ""  # empty for a term alone
    pos: str = ""  # empty for every word class
    decision: str = ""  # accept or reject
    relation: str = ""


DECISION_COLUMNS = list(Decision._fields)
RESULT_COLUMNS = ["decision", "term", "synonym", "pos", "relation", "concept", "candidate", "score", "concept_id"]
RESULT_COLUMNS += ["accepted_as"]
_VERDICTS = {
    **dict.fromkeys(["accept", "accepted", "approve", "approved", "yes", "y", "true", *RELATIONS], "accept"),
    **dict.fromkeys(["reject", "rejected", "no", "n", "false"], "reject"),
}
# For each column of keywords: what may be typed with what it means, and what to advise.
_KEYWORDS = {
    "decision": (_VERDICTS, "accept or reject"),
    "pos": (TAG_OF_NAME | {tag.lower(): tag for tag in TAGS}, "NOUN, VERB, ADJ or ADV"),
    "relation": ({name: name for name in (*RELATIONS, "new", "unused")}, f"{', '.join(RELATIONS)} or new"),
}
# Relations of one kind share a decision. Those that are not listed here are of the kind "same".
_KINDS = {"narrower": "below", "instance": "below", "broader": "above"} | {
    name: name for name in ("related", "sibling", "opposite", "unused")
}
_TURNED = {"below": "above", "above": "below"}


def read_decisions(path: str | Path) -> pd.DataFrame:
    """The rows that hold a decision, in the order of the file. A reviewed table of results will do as well."""
    table = read_table(path, expected=RESULT_COLUMNS, required=["decision"])
    return as_decisions(table, Source.of(path)).reset_index(drop=True)


def as_decisions(table: pd.DataFrame, source: Source) -> pd.DataFrame:
    """The decided rows of a table, under its own row numbers. A relation typed as the decision is accepted."""
    if "term" not in table and not {"concept", "candidate"} <= set(table):
        raise source.error(f"it has no column 'term'. It needs a header row with {', '.join(DECISION_COLUMNS)}.")
    rows = text_columns(as_pairs(table), [*DECISION_COLUMNS, "accepted_as"])
    rows = rows if rows.index.is_unique else rows.reset_index(drop=True)
    rows = rows[rows["decision"] != ""]
    for row in rows.index[rows["term"] == ""][:1]:
        raise source.error("the decision has no term. Fill it in, or remove the row.", row)
    typed = {column: rows[column].str.normalize("NFKC").str.lower().str.strip(" .") for column in _KEYWORDS}
    relation = typed["relation"]
    if ranks_synonyms(table):  # there the relation is a guess, and the question is whether the two mean the same
        is_stated = relation.isin(EQUIVALENTS) | (rows["accepted_as"] != "")
        relation = relation.where(is_stated, "").mask(typed["decision"].map(_VERDICTS) == "reject", "synonym")
    typed["relation"] = relation.mask(typed["decision"].isin(RELATIONS), typed["decision"])
    for column, (meanings, choices) in _KEYWORDS.items():
        meant = typed[column].map({"": ""} | meanings)
        for row in rows.index[meant.isna()][:1]:
            problem = f"the {column} '{rows[column][row]}' is unknown. Write {choices}, or leave it empty."
            raise source.error(problem, row)
        rows = rows.assign(**{column: meant.astype("str")})
    return rows.loc[rows["decision"] != "", DECISION_COLUMNS]


def text_columns(frame: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """These columns as strings, empty where a value or the whole column is missing."""
    return frame.reindex(columns=columns).astype("str").fillna("")


def ranks_synonyms(frame: pd.DataFrame) -> bool:
    """Whether a table is a result of synonyms, and not one of enrich or a decisions file."""
    return "score" in frame and "synonym" in frame and "candidate" not in frame


def as_pairs(frame: pd.DataFrame) -> pd.DataFrame:
    """A synonyms, enrich or terms result with term and synonym columns. A term alone has an empty synonym."""
    if "candidate" not in frame:
        return frame if "synonym" in frame else frame.assign(synonym="")
    concept, candidate = (frame[side].astype("str").fillna("") for side in ("concept", "candidate"))
    return frame.assign(term=concept.where(concept != "", candidate), synonym=candidate.where(concept != "", ""))


def decision_keys(frame: pd.DataFrame, language: str | None = None) -> pd.DataFrame:
    """What each row of a result or of a decisions table is about. Folding is slow, so keep these to use again.

    `pair` is the same in either order and for every spelling of the two terms, and `spelling` ignores only order and
    case. `kind` is that of the relation, and is empty if none is given. `turned` says that the row has the two terms
    in the other order than `pair`.
    """
    rows = text_columns(as_pairs(frame), ["term", "synonym", "pos", "relation"])
    places, texts = pd.factorize(pd.concat([rows["term"], rows["synonym"]]))
    folding = Folding(language_of(language))

    def sides(levels: Fold) -> list[pd.Series]:
        folded = pd.array(folding.column(pa.array(texts, pa.string()), levels), dtype="str")
        return [pd.Series(folded.take(side), index=rows.index) for side in places.reshape(2, len(rows))]

    def joined(one: pd.Series, other: pd.Series) -> pd.Series:
        return (one + "\t" + other).where(one <= other, other + "\t" + one)

    spelled, folded = sides(Fold.CASE), sides(Fold.TERM)
    # Two spellings of one term keep their own, or a decision on e-mail and email would hold for any other two.
    term, synonym = (key.where(folded[0] != folded[1], own) for key, own in zip(folded, spelled, strict=True))
    kind = rows["relation"].map(_KINDS | {"": ""}).fillna("same")
    kind = kind.mask(term > synonym, kind.replace(_TURNED)).where((synonym != "") | (kind == "unused"), "same")
    keys = {"pair": joined(term, synonym), "spelling": joined(*spelled), "kind": kind.astype("str")}
    return pd.DataFrame(keys | {"pos": rows["pos"].str.upper().replace("PROPN", "NOUN"), "turned": term > synonym})


def pair_keys(terms: pd.Series, partners: pd.Series, language: str | None = None) -> pd.Series:
    return decision_keys(pd.DataFrame({"term": terms, "synonym": partners}), language)["pair"]


class KeyedDecision(NamedTuple):
    """A decision's keys, with its verdict and its place in the table."""

    pair: str
    spelling: str
    kind: str
    pos: str
    turned: bool
    decision: str
    relation: str
    place: int

    def fits(self, pos: str) -> bool:
        return not pos or not self.pos or pos == self.pos

    def is_about(self, kind: str) -> bool:
        return self.kind in ("", kind or "same")


def keyed(decisions: pd.DataFrame, language: str | None) -> list[KeyedDecision]:
    table = decision_keys(decisions, language).assign(**text_columns(decisions, ["decision", "relation"]))
    columns = (table[name].tolist() for name in table)
    return list(map(KeyedDecision._make, zip(*columns, range(len(table)), strict=True)))


def _grouped(entries: Iterable[KeyedDecision], key: str) -> dict[str, list[KeyedDecision]]:
    groups = defaultdict(list)
    for entry in entries:
        if entry.kind != "unused":  # such a row proposes nothing
            groups[getattr(entry, key)].append(entry)
    return groups


def _accepted(entries: Iterable[KeyedDecision]) -> KeyedDecision | None:
    """A pair stands in one relation: the last that was accepted, unless it was rejected since."""
    accepted = None
    for entry in entries:
        if entry.decision == "accept":
            accepted = entry
        elif accepted and entry.is_about(accepted.kind):
            accepted = None
    return accepted


def deciding(entries: list[KeyedDecision], kind: str, as_synonyms: bool = False) -> KeyedDecision | None:
    """Of a pair's decisions, the one that holds for a row of this kind."""

    def rejection(kind: str) -> KeyedDecision | None:
        last = next((entry for entry in reversed(entries) if entry.is_about(kind)), None)
        return last if last and last.decision == "reject" else None

    return rejection(kind) or _accepted(entries) or (rejection("same") if as_synonyms else None)


def _deciding_rows(
    frame: pd.DataFrame, decisions: pd.DataFrame, language: str | None, keys: pd.DataFrame | None
) -> list[tuple[int, Any, KeyedDecision]]:
    """The place and keys of each decided row, with its decision. One on the very spelling comes before the others."""
    keys = decision_keys(frame, language) if keys is None else keys
    entries, as_synonyms = keyed(decisions, language), ranks_synonyms(frame)
    by_spelling, by_pair = _grouped(entries, "spelling"), _grouped(entries, "pair")
    is_known = keys["pair"].isin(list(by_pair)) | keys["spelling"].isin(list(by_spelling))
    places = np.flatnonzero(is_known & (keys["kind"] != "unused"))
    found = []
    for place, row in zip(places.tolist(), keys.iloc[places].itertuples(), strict=True):
        for group in (by_spelling[row.spelling], by_pair[row.pair]):
            if entry := deciding([entry for entry in group if entry.fits(row.pos)], row.kind, as_synonyms):
                found.append((place, row, entry))
                break
    return found


def decisions_for(
    frame: pd.DataFrame, decisions: pd.DataFrame, language: str | None = None, keys: pd.DataFrame | None = None
) -> pd.Series:
    """Each row's decision, or an empty string. `keys` are the frame's `decision_keys`, if they are at hand."""
    codes = np.zeros(len(frame), np.int8)
    for place, _, entry in _deciding_rows(frame, decisions, language, keys):
        codes[place] = 1 if entry.decision == "accept" else 2
    return pd.Series(pd.array(["", "accept", "reject"], dtype="str").take(codes), index=frame.index)


def with_decisions(
    frame: pd.DataFrame, decisions: pd.DataFrame, language: str | None = None, keys: pd.DataFrame | None = None
) -> pd.DataFrame:
    """A result with each row's `decision`, and with the reviewer's relation in the accepted rows.

    `accepted_as` repeats that relation. In a saved result, it tells these rows from those that are decided there later.
    """
    proposed = text_columns(frame, ["relation"])["relation"]
    verdicts, accepted_as = np.full((2, len(frame)), "", object)
    for place, row, entry in _deciding_rows(frame, decisions, language, keys):
        verdicts[place] = entry.decision
        if entry.decision == "accept":
            accepted_as[place] = _relation(entry, row, proposed.iat[place], is_proposal="candidate" in frame)
    marked = frame.assign(decision=pd.array(verdicts, dtype="str"), accepted_as=pd.array(accepted_as, dtype="str"))
    return marked.assign(relation=proposed.mask(accepted_as != "", accepted_as)) if "relation" in frame else marked


def _relation(accepted: KeyedDecision, row: Any, proposed: str, is_proposal: bool) -> str:
    if row.pair.startswith("\t"):
        return "new"
    if accepted.relation in ("", "new"):
        return proposed if proposed and (is_proposal or proposed in EQUIVALENTS) else "synonym"
    if accepted.kind in _TURNED and accepted.turned != row.turned:
        return "narrower" if accepted.relation == "broader" else "broader"
    return accepted.relation


def standing(decisions: pd.DataFrame, language: str | None = None) -> pd.DataFrame:
    """The decisions that no later one has replaced."""
    places = []
    for entries in _grouped(keyed(decisions, language), "spelling").values():
        for number, entry in enumerate(entries):
            later = [other for other in entries[number + 1 :] if other.fits(entry.pos)]
            if entry.decision == "accept":
                stands = _accepted([entry, *later]) is entry
            else:
                stands = not any(other.pos in ("", entry.pos) and other.is_about(entry.kind) for other in later)
            if stands:
                places.append(entry.place)
    return decisions.iloc[sorted(places)]

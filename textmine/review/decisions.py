"""A reviewer's decisions: a table with the columns term, synonym (empty for a term), pos and decision."""

from pathlib import Path

import numpy as np
import pandas as pd

from textmine.formats.source import Source
from textmine.formats.tables.results import read_table
from textmine.formats.terminologies.concepts import TAG_OF_NAME
from textmine.languages import language_of
from textmine.languages.folding import Fold, Folding
from textmine.options.corpus import TAGS
from textmine.options.export import ENRICH_RELATIONS

DECISION_COLUMNS = ["term", "synonym", "pos", "decision"]
RESULT_COLUMNS = [*DECISION_COLUMNS, "concept", "candidate", "relation", "score", "concept_id"]
_SPELLINGS = {
    **dict.fromkeys(["accept", "accepted", "approve", "approved", "yes", "y"], "accept"),
    **dict.fromkeys(["reject", "rejected", "no", "n"], "reject"),
}
# For each column of keywords: what may be typed with what it means, and what to advise.
_KEYWORDS = {
    "decision": (_SPELLINGS, "accept or reject"),
    "pos": (TAG_OF_NAME | {tag.lower(): tag for tag in TAGS}, "NOUN, VERB, ADJ or ADV"),
    "relation": ({name: name for name in ENRICH_RELATIONS}, "synonym, variant, abbreviation, narrower, related or new"),
}


def read_decisions(path: str | Path) -> pd.DataFrame:
    """The rows that hold a decision, in the order of the file. A reviewed table of results will do as well."""
    table = read_table(path, expected=RESULT_COLUMNS, required=["decision"])
    return as_decisions(table, Source.of(path))


def as_decisions(table: pd.DataFrame, source: Source) -> pd.DataFrame:
    """Only for a table from `enrich` is the relation kept: there it is part of what was accepted."""
    if "term" not in table and not {"concept", "candidate"} <= set(table):
        raise source.error(f"it has no column 'term'. It needs a header row with {', '.join(DECISION_COLUMNS)}.")
    columns = DECISION_COLUMNS
    if "relation" in table and ("candidate" in table or "score" not in table):
        columns = [*columns, "relation"]
    table = as_pairs(table).reindex(columns=columns).astype("str").fillna("")
    table = table if table.index.is_unique else table.reset_index(drop=True)
    table = table[table["decision"] != ""]
    for row in table.index[table["term"] == ""][:1]:
        raise source.error("the decision has no term. Fill it in, or remove the row.", row)
    for column in [name for name in _KEYWORDS if name in table]:
        meanings, choices = _KEYWORDS[column]
        meant = table[column].str.lower().str.strip(" .").map({"": ""} | meanings)
        for row in table.index[meant.isna()][:1]:
            problem = f"the {column} '{table[column][row]}' is unknown. Write {choices}, or leave it empty."
            raise source.error(problem, row)
        table = table.assign(**{column: meant.astype("str")})
    return table[table["decision"] != ""].reset_index(drop=True)


def pair_keys(terms: pd.Series, partners: pd.Series, language: str | None = None) -> pd.Series:
    """What a decision is about, whatever the order and spelling. Two spellings of one term keep their own."""
    folding = Folding(language_of(language))
    sides = [folding.texts(side.fillna(""), Fold.CASE) for side in (terms, partners)]
    rows = zip(*sides, *map(folding.texts, sides), strict=True)
    keys = ["\t".join(sorted(row[:2] if row[2] == row[3] else row[2:])) for row in rows]
    return pd.Series(keys, index=terms.index, dtype="str")


def as_pairs(frame: pd.DataFrame) -> pd.DataFrame:
    """A synonyms, enrich or terms result with term and synonym columns. A term alone has an empty synonym."""
    if "candidate" not in frame:
        return frame if "synonym" in frame else frame.assign(synonym="")
    concept, candidate = (frame[side].astype("str").fillna("") for side in ("concept", "candidate"))
    return frame.assign(term=concept.where(concept != "", candidate), synonym=candidate.where(concept != "", ""))


def decisions_for(frame: pd.DataFrame, decisions: pd.DataFrame) -> pd.Series:
    """Each row's decision, or an empty string. The last one counts, and one without a pos holds for any."""
    pairs = as_pairs(frame)
    keys, decided = pair_keys(pairs["term"], pairs["synonym"]), pair_keys(decisions["term"], decisions["synonym"])
    tags = frame.get("pos", pd.Series("", index=frame.index)).astype("str").fillna("").str.upper()

    def last_place(wanted: pd.Series, known: pd.Series) -> pd.Series:
        return wanted.map({key: place for place, key in enumerate(known)}).astype(float)

    tagged = decided + "\t" + decisions["pos"]
    places = [last_place(keys + "\t" + tags, tagged), last_place(keys + "\t", tagged)]
    places.append(last_place(keys, decided).where(tags == ""))
    last = pd.concat(places, axis=1).max(axis=1).fillna(-1).astype(int)
    return pd.Series(np.array([*decisions["decision"], ""])[last], index=frame.index, dtype="str")

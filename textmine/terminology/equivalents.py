"""New labels for a concept: the partners that the synonym model finds for its labels, and their other spellings."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations, islice

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.encoder.model import Encoder
from textmine.languages.folding import Fold
from textmine.options.export import EQUIVALENTS
from textmine.options.patterns import ThresholdOptions
from textmine.options.terminology import EnrichOptions
from textmine.review.decisions import standing
from textmine.review.learning import ACCEPTED, REJECTED, Evidence, Spread, learned_worth
from textmine.synonyms.judging import judge_pairs
from textmine.synonyms.repeats import distinct_sentences
from textmine.synonyms.verdicts import JudgedPairs
from textmine.terminology.labels import Labels
from textmine.terms.abbreviations import Definition
from textmine.terms.keys import written

SURFACE = Fold.CASE | Fold.INFLECTION  # texts that agree here are one label
_DEPTH = 15
_TAUGHT_PAIRS, _SIBLINGS = 5000, 4
# Labels are not drawn by chance from the corpus's names, so mostly how two names differ is learned from them.
_TEACHING = Spread(intercept=0.2, features=0.5, names=0, linked=0)
_UNSEEN = 0.3  # the chance that is expected of two labels, where the corpus does not have both
_NOUN_WEIGHT = 5
_SURE = 0.7  # a partner with this chance passes on its own partners
_LEAST_CHANCE = 0.002
# The synonym model also counts terrorist with terrorism, and mellitus with diabetes mellitus. Neither is a label.
_DERIVED, _UNLIKELY = 0.12, 0.5
_DEFINED = 0.9  # the least chance of the meaning that most definitions in brackets give an abbreviation
_TURNED = 0.7  # and of a rate of interest being the interest rate
_SPELLING, _CHANCE_SPELLING = 0.95, 0.3  # hr is not H.R.
_RELATION_OF_REASON = dict.fromkeys(["short for", "short for, by definition"], "abbreviation") | dict.fromkeys(
    ["another spelling", "another ending", "hyphen or space", "same words"], "variant"
)


def queries_of(labels: Labels, usable: pd.DataFrame, decisions: pd.DataFrame | None) -> pd.DataFrame:
    """The labels to find partners for, with those that a reviewer has added."""
    added = []
    if decisions is not None:
        rows = standing(decisions, labels.language.code)
        rows = rows[(rows["decision"] == "accept") & rows["relation"].isin(EQUIVALENTS) & (rows["synonym"] != "")]
        by_name = {name: [place] for place, name in enumerate(labels.names)}
        added = [
            {"place": place, "text": text, "pos": "", "is_preferred": False, "count": 1}
            for one, other in (("term", "synonym"), ("synonym", "term"))
            for name, key, text in zip(rows[one], labels.keys(rows[one]), rows[other], strict=True)
            for place in by_name.get(name) or list(labels.owners.get(key, {}))
        ]
    queries = pd.concat([usable, pd.DataFrame(added)], ignore_index=True) if added else usable
    # The synonym model ignores case, and would take Apogee for APOGEE, or AIDS for aids.
    acronyms, capitals = list(labels.acronyms), queries["text"].str.upper()
    is_other_word = capitals.isin(acronyms) & (queries["text"].isin(acronyms) != capitals.isin(labels.usual_acronyms))
    return queries[~is_other_word]


def judge_labels(
    labels: Labels, queries: pd.DataFrame, terms: list[str], encoder: Encoder | None, options: EnrichOptions
) -> JudgedPairs:
    """The terms are candidates however rare they are. The names gain their `key`, and acronyms their capitals."""
    joined = labels.selection.options.model_copy(update={"lexicon": None, "phrases": None})  # in its corpus already
    selection = distinct_sentences(labels.selection.corpus, joined)
    also = _own_pairs(labels, queries)
    asked = [*queries["text"], *terms]
    judged = judge_pairs(selection, ThresholdOptions(), encoder, asked, also, _DEPTH, options.ranker)
    texts = judged.names["text"].mask(
        lambda text: text.str.upper().isin(labels.usual_acronyms), lambda text: text.str.upper()
    )
    return replace(judged, names=judged.names.assign(text=texts, key=labels.keys(texts)))


def _own_pairs(labels: Labels, queries: pd.DataFrame) -> list[tuple[str, str]]:
    """The terminology's synonyms, and the labels that differ in one word. Those that the corpus uses come first."""
    queries = queries.sort_values("count", ascending=False, kind="stable")
    own = queries[queries["is_preferred"]].merge(queries[~queries["is_preferred"]], on="place")
    frames = defaultdict(list)
    for text, words in zip(queries["text"], labels.words(queries["text"]), strict=True):
        for gap in range(len(words) if len(words) > 1 else 0):
            frames[words[:gap], words[gap + 1 :]].append(text)
    siblings = (pair for texts in frames.values() for pair in combinations(texts[:_SIBLINGS], 2))
    return [*islice(zip(own["text_x"], own["text_y"], strict=True), _TAUGHT_PAIRS), *islice(siblings, _TAUGHT_PAIRS)]


def label_pairs(queries: pd.DataFrame, judged: JudgedPairs) -> pd.DataFrame:
    """The judged pairs from each concept, as `place` and `label`, to another name."""
    tags, counts = judged.names["pos"].to_numpy(), judged.names["count"].to_numpy()
    weights = counts * np.where(tags == "NOUN", _NOUN_WEIGHT, 1)

    def reading(text: str, pos: str) -> int:
        """A label with no stated part of speech is a noun, unless the corpus mostly has it as something else."""
        return int(max(judged.asked[text], key=lambda name: (tags[name] == pos, weights[name])))

    def pairs_of(owners: pd.DataFrame) -> pd.DataFrame:
        return judged.turned_to(owners["x"].to_numpy()).rename_axis("pair").reset_index().merge(owners, on="x")

    names = np.array(list(map(reading, queries["text"], queries["pos"])), np.int64)
    owners = queries[["place"]].assign(x=names, label=queries["text"], trust=1.0).drop_duplicates(["x", "place"])
    pairs = pairs_of(owners)
    chances = _taught(pairs, owners, judged)
    # Through PKU's long form, hyperphenylalaninemia is a partner of PKU.
    sure = pairs[(chances[pairs["pair"]] >= _SURE) & ~pairs["y"].isin(names) & ~pairs["is_form"]]
    further = sure[["place"]].assign(
        x=sure["y"], label=judged.names["text"].array.take(sure["y"]), trust=chances[sure["pair"]]
    )
    pairs = pd.concat([pairs, pairs_of(further)], ignore_index=True)
    pairs["score"] = chances[pairs["pair"]] * pairs["trust"]
    return pairs.join(judged.names[["text", "key", "count", "pos"]], on="y").assign(
        label_count=counts[pairs["x"]], label_pos=tags[pairs["x"]]
    )


def _taught(pairs: pd.DataFrame, owners: pd.DataFrame, judged: JudgedPairs) -> np.ndarray:
    """Each judged pair's chance, if two labels of one concept are an accepted pair and of two a rejected one."""
    known = pairs[["pair", "y", "place"]].merge(owners, left_on="y", right_on="x", suffixes=("", "_y"))
    shares_concept = (known["place"] == known["place_y"]).groupby(known["pair"]).any()
    verdicts, chances = np.zeros(len(judged.pairs), np.int8), judged.pairs["score"].to_numpy().copy()
    verdicts[shares_concept.index] = np.where(shares_concept, ACCEPTED, REJECTED)
    rows = np.unique(pairs["pair"])
    sides = judged.pairs[["x", "y"]].to_numpy()[rows]
    both_occur = (judged.names["count"].to_numpy()[sides] > 0).all(axis=1)
    features = np.where(both_occur[:, None], judged.features[rows], np.nan)
    prior = np.where(both_occur | (verdicts[rows] == 0), chances[rows], _UNSEEN)
    swaps, _ = pd.factorize(judged.pairs["swap"].to_numpy()[rows])
    chances[rows] = learned_worth(Evidence(prior, features, sides, None, swaps, spread=_TEACHING), verdicts[rows])
    return chances


def new_labels(labels: Labels, pairs: pd.DataFrame, definitions: list[Definition]) -> pd.DataFrame:
    pairs = pairs[
        (pairs["relation"] != "opposite") & ~pairs["key"].isin(list(labels.owners)) & (pairs["text"].str.len() > 1)
    ]
    reason, label = pairs["reason"].astype("str"), pairs["label"].astype("str")
    # "Temps de trot" has the letters of trot, and is no long form of it.
    holds_label = [
        {*one} < {*other} or {*other} < {*one}
        for one, other in zip(*map(labels.words, (label, pairs["text"])), strict=True)
    ]
    reason = reason.mask((reason == "short for") & np.array(holds_label, bool), "a word more or less")
    initials = label.str.lower().str.replace(r"(\S)\S*\s*", r"\1", regex=True)
    reason = reason.mask((reason == "a word more or less") & (pairs["text"].str.lower() == initials), "short for")
    pairs = pairs.assign(reason=reason)
    relation = reason.map(_RELATION_OF_REASON).fillna("synonym")
    is_longer = pairs["text"].str.len() > label.str.len()
    score = pairs["score"] * _fitness(labels, pairs, relation)
    shorts = labels.keys(one.short for one in definitions)
    longs = labels.keys(
        written(labels.selection, pa.array([one.long for one in definitions], pa.list_(pa.int32()))).to_pylist()
    )
    usual = {*zip(shorts, longs, strict=True), *zip(longs, shorts, strict=True)}
    is_defined = np.array([pair in usual for pair in zip(labels.keys(label), pairs["key"], strict=True)], bool)
    genitive = f" {labels.language.genitive} "
    is_turned = (reason == "same words") & (label.str.contains(genitive) != pairs["text"].str.contains(genitive))
    score = score.clip(lower=np.select([is_defined, is_turned], [_DEFINED, _TURNED]) * pairs["trust"])

    label, defined = "'" + label + "'", reason.str.removeprefix("short for")
    evidence = ("beside " + label + ": " + reason).mask(reason == "used alike", "used like " + label)
    evidence = evidence.mask(
        relation == "abbreviation", ("short for " + label).mask(is_longer, label + " is short for it") + defined
    )
    relation = relation.mask((relation == "abbreviation") & is_longer, "synonym")
    return pairs.assign(relation=relation, score=score, evidence=evidence)[score >= _LEAST_CHANCE]


def _fitness(labels: Labels, pairs: pd.DataFrame, relation: pd.Series) -> np.ndarray:
    """The share of a pair's chance that holds for its second name as a label."""
    language, reason = labels.language, pairs["reason"]
    is_other_class = pairs["pos"] != pairs["label_pos"]
    is_derived = (reason == "another ending") | ((relation == "variant") & is_other_class)
    is_unlikely = ((relation == "synonym") & is_other_class) | ((reason == "short for") & (pairs["label_count"] == 0))
    fitness = np.select([is_derived, is_unlikely], [_DERIVED, _UNLIKELY], 1)
    nested = np.flatnonzero(reason == "a word more or less")
    rows, head = pairs.take(nested), 0 if language.head_first else -1
    idle = {*language.not_a_kind, *language.generic_words.get("ADJ", ())}
    # A part of a label is a name only as far as it stands without the rest.
    alone = (1 - rows["label_count"] / rows["count"].clip(lower=1)).clip(lower=0.1)
    fitness[nested] *= [
        _UNLIKELY
        * (
            share
            if len(words) < len(label)
            else (words[0] not in idle) * (1 if words[head] == label[head] else _DERIVED)
        )
        for words, label, share in zip(labels.words(rows["text"]), labels.words(rows["label"]), alone, strict=True)
    ]
    return fitness


def other_spellings(labels: Labels, of_terms: pd.DataFrame) -> pd.DataFrame:
    """The ways in which the corpus spells the labels, and the terminology does not."""
    texts = pd.concat(
        [labels.spellings["spelling"], of_terms["text"][of_terms["key"].isin(list(labels.owners))]]
    ).unique()
    known = set(labels.keys(labels.table["text"], SURFACE))
    rows = [
        (
            place,
            text,
            key,
            label,
            surface,
            f"a spelling of '{label}'",
            len(label) <= 3 and text.isupper() != label.isupper(),
        )
        for text, key, surface in zip(texts, labels.keys(texts), labels.keys(texts, SURFACE), strict=True)
        for place, label in labels.owners.get(key, {}).items()
        if surface not in known
    ]
    frame = pd.DataFrame(rows, columns=["place", "text", "key", "label", "surface", "evidence", "is_chance"])
    return frame.assign(relation="variant", score=np.where(frame["is_chance"], _CHANCE_SPELLING, _SPELLING))

"""What each pair of a run should be taken for: by people's concepts, by WordNet, or by what was planted."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from ranker_examples import Run
from wordnet_labels import WORD_CLASSES, Labeller

from textmine.languages import language_of
from textmine.languages.folding import Fold, Folding
from textmine.synonyms.ranker import OTHER_RELATIONS, Labelled

# Each label's target, and its weight. WordNet lacks many true synonyms, so its synonyms count for more than the rest.
LABELS = {
    "concept": (1, 6),  # people linked both names to one concept
    "other concept": (0, 2),
    "no concept": (0, 1),  # they linked only one of the two
    "yes": (1, 3),  # from the model-labelled pairs in ranker_labels.tsv
    "maybe": (0.45, 3),
    "no": (0, 3),
    "planted": (1, 1.5),
    "defined": (0.95, 1),
    "stated": (0.8, 2),
    "synonym": (1, 2.5),
    "remote": (0.8, 2.5),  # a synonym in a rare sense
    "derived": (0.6, 2),  # renal, kidney
    "family": (0.3, 1),  # implant, implantation
    "swap": (0.7, 1),  # phrases that differ in two synonyms
    "near": (0.2, 1),
    "related": (0, 1),
    "sibling": (0, 1),
    "opposite": (0, 2),
    "broader": (0, 1),
    "narrower": (0, 1),
    "identifier": (0, 1),
    "lookalike": (0, 1.5),  # histidine, histidase
    "unknown": (0, 0.4),  # WordNet lacks a word
    "nested": (0, 0.1),  # one name holds the other, and no one has said whether it means more
    "unused": (0, 0),
}
LABEL = {name: number for number, name in enumerate(LABELS)}
_SAME = ("synonym", "remote")


def keys_of(texts: list[str]) -> list[str]:
    folded = Folding(language_of("en")).texts([text.lower() for text in texts], Fold.LABEL)
    return [re.sub(r"[\W_]", "", key) for key in folded]


def read_concepts(path: Path) -> dict[str, str]:
    """A line has a concept, a name and the number of its mentions."""
    concepts, names, _ = zip(*(line.split("\t") for line in path.read_text("utf-8").splitlines()), strict=True)
    return dict(zip(keys_of(list(names)), concepts, strict=True))


def label_pairs(run: Run, labeller: Labeller, concepts: Mapping[str, str]) -> np.ndarray:
    """The place of each pair's label in LABELS."""
    table, meanings, tags = run.table, run.meanings, run.tags
    x, y, features = table.pairs.x, table.pairs.y, table.features
    known = [
        tag in WORD_CLASSES and bool(labeller.senses(word, tag).every) for word, tag in zip(meanings, tags, strict=True)
    ]
    labels = np.full(len(x), LABEL["unknown"], np.int8)
    rows = np.flatnonzero(np.array(known)[x] & np.array(known)[y])
    labels[rows] = [
        LABEL[labeller.relation_across(meanings[one], tags[one], meanings[other], tags[other])]
        for one, other in zip(x[rows].tolist(), y[rows].tolist(), strict=True)
    ]

    def relabel(where: np.ndarray, label: str) -> None:
        labels[where] = LABEL[label]

    is_open = labels == LABEL["unknown"]
    shares, is_nested = features["shared_parts"] > 0, features["own_parts"] == 0
    of_swap = np.where(table.swapped >= 0, labels[table.swapped], -1)
    relabel(is_open & shares & is_nested, "nested")
    relabel(is_open & shares & np.isin(of_swap, [LABEL[name] for name in (*_SAME, "derived")]), "swap")
    for name in ("sibling", "opposite"):
        relabel(is_open & shares & (of_swap == LABEL[name]), name)
    # Unlabelled text has its own slips, forms and orders of words, which are no counterexamples.
    is_slip = (features["edits"] - (features["foreign"] == 0) * features["lost"] / 2 <= 1) & (
        features["count_ratio"] > 1.5
    )
    is_shortened = (
        (features["lost"] == 0) & (features["start"] > 0) & (features["known_parts_x"] + features["known_parts_y"] < 2)
    )
    is_rewording = (features["stem"] > 0) | (features["own_parts_x"] + features["own_parts_y"] == 0)
    relabel(is_open & ~shares & (features["kept_share"] > 0.5) & ~is_shortened, "lookalike")
    relabel(is_open & (is_rewording | (is_slip & (features["shorter"] >= 6) & ~shares)), "unused")
    relabel(
        (features["is_identifier_x"] + features["is_identifier_y"] > 0) | (features["own_numbers"] == 2), "identifier"
    )
    is_same = np.isin(labels, [LABEL[name] for name in (*_SAME, "swap", "derived", "family", "unused")])
    relabel(features["stated"] > 0, "stated")
    relabel(features["defined"] > 0, "defined")

    keys = np.unique(keys_of(meanings), return_inverse=True)[1]
    relabel(keys[x] == keys[y], "planted")
    if concepts:
        linked = np.unique(["", *(concepts.get(key, "") for key in keys_of(run.texts))], return_inverse=True)[1][1:]
        is_same |= features["defined"] + features["stated"] > 0
        relabel(((linked[x] > 0) != (linked[y] > 0)) & ~is_same, "no concept")
        relabel((linked[x] > 0) & (linked[y] > 0) & ~is_same, "other concept")
        relabel((linked[x] > 0) & (linked[x] == linked[y]), "concept")
    spellings = np.unique(keys_of(run.texts), return_inverse=True)[1]
    relabel(spellings[x] == spellings[y], "unused")  # a rule finds these
    return labels


def with_listed_labels(run: Run, labels: np.ndarray) -> np.ndarray:
    """WordNet knows no jargon, so a language model labelled the likeliest unlabelled pairs of two technical corpora."""
    rows: dict[str, list[int]] = {}
    for row, text in enumerate(run.texts):
        rows.setdefault(text, []).append(row)
    lines = (line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines())
    listed = [
        (x, y, LABEL[label])
        for corpus, one, other, label in lines
        if corpus == run.name
        for x in rows.get(one, ())
        for y in rows.get(other, ())
        if run.tags[x] == run.tags[y] or len(rows[one]) * len(rows[other]) == 1
    ]
    x, y, given = np.array(listed, np.int64).reshape(-1, 3).T
    found = run.table.pairs.spread(x, y, given, -1)
    return np.where(found >= 0, found, labels).astype(np.int8)


def as_labelled(run: Run, labels: np.ndarray, is_scored: np.ndarray) -> Labelled:
    """The scored pairs are left out, unless they were planted."""
    labels = with_listed_labels(run, labels)
    is_held_out = is_scored & (labels != LABEL["planted"])
    targets, weights = np.array(list(LABELS.values()), np.float32)[labels].T
    relations = {name: number for number, name in enumerate((*OTHER_RELATIONS, "related"))}
    return Labelled(
        run.table, targets, weights * ~is_held_out, np.array([relations.get(name, -1) for name in LABELS])[labels]
    )

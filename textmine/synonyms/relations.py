"""A relation and a reason for each pair: the model's verdict, then the few rules that override it."""

import numpy as np
import pyarrow.compute as pc

from textmine.corpus.arrays import mask_of, run_starts
from textmine.corpus.selection import Selection
from textmine.languages.folding import Fold
from textmine.synonyms import contrasts
from textmine.synonyms.features import Features
from textmine.synonyms.ranker import OTHER_RELATIONS, Prediction
from textmine.synonyms.table import Description, PairTable
from textmine.synonyms.verdicts import REASONS, RELATION, SYNONYM_SCORE

_RELATION_CHANCE = 0.4  # below it, the likeliest other relation is a guess, and the pair is only related
_COMMON_WORD = 4.3  # on the Zipf scale
# The confidence of each rule. A rule that equates raises the score to it; one that sets apart caps it at the rest.
SPELLING, STATEMENT, DEFINITION = 0.95, 0.7, 0.6
LISTED, NUMBERED, FORM_FIELDS = 0.95, 0.9, 0.7
NESTED = 0.6  # only names the relation of a pair that the model takes for no synonyms


class Verdicts:
    """`score` is the chance that x and y mean the same; `confidence`, that y is this `relation` to x."""

    def __init__(self, prediction: Prediction) -> None:
        self.score = prediction.chance.copy()
        others = np.column_stack(
            [np.full(len(self.score), _RELATION_CHANCE), prediction.others * (1 - self.score[:, None])]
        )
        self.relation = np.array([RELATION[name] for name in ("related", *OTHER_RELATIONS)], np.int8)[
            others.argmax(axis=1)
        ]
        self.confidence = np.where(others.argmax(axis=1) > 0, others.max(axis=1), 1 - self.score).astype(np.float32)
        self.reason = np.full(len(self.score), REASONS.index("used alike"), np.int8)
        self.name(self.score >= SYNONYM_SCORE, "synonym", None, self.score)

    def name(
        self, where: np.ndarray, relation: str | None, reason: str | None, confidence: np.ndarray | float | None = None
    ) -> None:
        if relation:
            self.relation[where] = RELATION[relation]
        if reason:
            self.reason[where] = REASONS.index(reason)
        if confidence is not None:
            self.confidence = np.where(where, confidence, self.confidence).astype(np.float32)

    def equate(self, where: np.ndarray, relation: str, reason: str, confidence: float) -> None:
        self.score[where] = self.score[where].clip(confidence)
        self.name(where, relation, reason, self.score)

    def set_apart(self, where: np.ndarray, relation: str, reason: str, confidence: float) -> None:
        self.score[where] = self.score[where].clip(max=1 - confidence)
        self.name(where, relation, reason, confidence)


def judge(selection: Selection, known: Description, table: PairTable, prediction: Prediction) -> Verdicts:
    """The verdicts on the shortlist."""
    verdicts, features = Verdicts(prediction), prediction.features
    x, y = table.pairs.x[prediction.rows], table.pairs.y[prediction.rows]
    _describe(verdicts, features)

    # Rules that set apart
    lists = contrasts.Contrasts(known.candidates.text, selection.corpus.annotation.traits, known.opposites)
    long_forms, (rest_x, rest_y) = (
        _long_forms(verdicts, features, x, y, len(known.candidates)),
        table.rests[:, prediction.rows],
    )
    contrast = lists.between(x, y)
    for one, other in ((rest_x, rest_y), (long_forms[x], long_forms[y]), (long_forms[rest_x], long_forms[rest_y])):
        rows = np.flatnonzero((contrast == contrasts.NEITHER) & (one >= 0) & (other >= 0) & (features["defined"] == 0))
        contrast[rows] = lists.between(one[rows], other[rows])
    are_numbered = (features["own_parts_x"] + features["own_parts_y"] == 2) | (
        features["shorter"] == features["longer"]
    )
    are_numbered &= features["own_numbers"] == 2
    verdicts.set_apart(are_numbered, "sibling", "different numbers", NUMBERED)
    verdicts.set_apart(_are_form_fields(features), "sibling", "fields of one form", FORM_FIELDS)
    verdicts.set_apart(contrast == contrasts.SIBLINGS, "sibling", "in one series", LISTED)
    verdicts.set_apart(contrast == contrasts.OPPOSITES, "opposite", "known opposites", LISTED)

    # Rules that equate
    # "A table (called a shadow table)" names a kind of table.
    is_stated = (features["stated"] > 0) & (contrast == contrasts.NEITHER) & (features["own_parts"] > 0)
    verdicts.equate(is_stated, "synonym", "stated in the text", STATEMENT)
    verdicts.name(is_stated & _is_shortened(features), "abbreviation", None)
    verdicts.equate(features["defined"] > 0, "abbreviation", "short for, by definition", DEFINITION)
    if not selection.corpus.annotation.verbatim:
        is_alike = (features["same_class"] > 0) | (features["is_phrase_x"] + features["is_phrase_y"] > 0)
        is_alike &= features["capitals_x"] == features["capitals_y"]  # US is no plural of U, nor A-T the word at
        is_respelled = (known.spellings[x] == known.spellings[y]) & (is_alike | (features["shorter"] > 4))
        verdicts.equate(is_respelled | (contrast == contrasts.ONE_PLACE), "variant", "another spelling", SPELLING)
        for levels, reason in (
            (Fold.LABEL & ~Fold.REGIONAL, "another ending"),
            (Fold.CASE | Fold.HYPHENS, "hyphen or space"),
        ):
            rows = np.flatnonzero(is_respelled)
            keys = (selection.folding.column(known.candidates.column.take(side[rows]), levels) for side in (x, y))
            verdicts.reason[rows[mask_of(pc.equal(*keys))]] = REASONS.index(reason)
    return verdicts


def _describe(verdicts: Verdicts, features: Features) -> None:
    """Say what kind of pair each is, and what speaks for it. No score changes."""
    is_same, shares = verdicts.score >= SYNONYM_SCORE, features["shared_parts"] > 0
    own_x, own_y = features["own_parts_x"] > 0, features["own_parts_y"] > 0
    if "encoder" in features:
        in_use, in_general = (
            features[f"{name}_rank_x"] + features[f"{name}_rank_y"] for name in ("context", "encoder")
        )
        verdicts.name(in_general < in_use - 10, None, "close in meaning")
    verdicts.name((features["gloss"] > 0.7) & ~shares, None, "same in plain words")
    verdicts.name(
        (features["gloss"] > 0.7) & (features["is_defined_x"] + features["is_defined_y"] > 0),
        None,
        "same when spelled out",
    )
    verdicts.name(shares & own_x & own_y, None, "one part swapped")
    verdicts.name(shares & (own_x != own_y), None, "a word more or less")
    verdicts.name(features["hinted"] + features["cue_alias"] > 0, None, "glossed in the text")

    # The letters of two phrases are compared without the words that they share.
    letters = {
        name: np.where(shares & own_x & own_y, features[f"rest_{name}"], features[name]) for name in _LETTER_MEASURES
    }
    is_nested = shares & (own_x != own_y)
    is_word = np.minimum(features["known_parts_x"], features["known_parts_y"]) == 1
    is_shortened = _is_shortened(letters) & ~(is_word & (letters["shorter"] > 5))
    is_shortened = ~is_nested & (is_shortened | (_is_shortened(features) & (features["shorter"] <= 5) & ~is_word))
    has_one_stem = (features["stem"] > 0) & (is_word | shares | (features["stem"] > 4))
    # A common word that begins a coined one, as in path and pathspec, is not short for it.
    is_compound = (features["start"] == features["shorter"]) & ~shares & ~is_word
    is_compound &= np.maximum(features["general_x"], features["general_y"]) > _COMMON_WORD
    is_slip = (
        (letters["edits"] <= 1 + (letters["shorter"] >= 7))
        & (letters["shorter"] >= 4)
        & ~is_nested
        & (letters["start"] < letters["shorter"])
    )
    for where, relation, reason in (
        (is_shortened, "abbreviation", "short for"),
        (is_compound, "synonym", "a word more or less"),
        (has_one_stem, "variant", "another ending"),
        (is_slip & ~is_word, "variant", "another spelling"),
        (shares & ~own_x & ~own_y, "variant", "same words"),
    ):
        verdicts.name(where, None, reason)
        verdicts.name(where & is_same, relation, None)

    has_one_head = ~is_same & (features["same_last"] > 0) & (features["is_phrase_x"] + features["is_phrase_y"] > 0)
    verdicts.name(~is_same & is_nested, "related", None, 1 - verdicts.score)
    verdicts.name(has_one_head & own_y & ~own_x, "narrower", None, NESTED)
    verdicts.name(has_one_head & own_x & ~own_y, "broader", None, NESTED)
    lead = features["y_is_kind"] - features["x_is_kind"]
    for relation, times in (("narrower", lead), ("broader", -lead)):
        verdicts.name(~is_same & (times >= 2), relation, "given as an example", 1 - 1 / times.clip(2))


_LETTER_MEASURES = ("shorter", "longer", "start", "lost", "edits")


def _is_shortened(letters: Features) -> np.ndarray:
    return np.asarray(
        (letters["lost"] == 0)
        & (letters["start"] > 0)
        & (letters["longer"] - letters["shorter"] > (letters["shorter"] > 4))
    )


def _long_forms(verdicts: Verdicts, features: Features, x: np.ndarray, y: np.ndarray, size: int) -> np.ndarray:
    """For each candidate, the likeliest name that it is short for, or else itself. A last entry is -1."""
    rows = np.flatnonzero((verdicts.relation == RELATION["abbreviation"]) & (features["shared_parts"] == 0))
    is_turned = features["letters_x"][rows] < features["letters_y"][rows]
    short, long = np.where(is_turned, x[rows], y[rows]), np.where(is_turned, y[rows], x[rows])
    order = np.lexsort((-verdicts.score[rows], short))
    best, found = order[run_starts(short[order])], np.append(np.arange(size), -1)
    found[short[best]] = long[best]
    return found


def _are_form_fields(features: Features) -> np.ndarray:
    """The fields of a form have the same contexts. They stand in the same documents, once or so, on different lines."""
    in_one_form = (
        (features["documents_shared_y"] > 0.6) & (features["documents_lift"] > 0.5) & (features["spread_y"] > -0.5)
    )
    return np.asarray(in_one_form & (features["sentences_lift"] < -1.5))

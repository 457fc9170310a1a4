"""A score and a relation for each pair: the model's verdict, then the rules that override it."""

from dataclasses import dataclass, fields

import numpy as np

from textmine.options.synonyms import RELATIONS
from textmine.synonyms.choosing import Choice
from textmine.synonyms.contexts import FORMS
from textmine.synonyms.features import cue_counts
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.ranker import OTHER_RELATIONS, Ranker
from textmine.synonyms.series import CONVERSES, places_in_series
from textmine.synonyms.spelling import sound_alike
from textmine.synonyms.table import PairTable

RELATION = {name: number for number, name in enumerate(RELATIONS)}
SYNONYM_SCORE = 0.35
_RELATION_CHANCE = 0.4  # below it, the likeliest relation is a guess, and the pair is only related
_SAME_STEM_SHARE = 0.4  # of its score, for a pair like test and testing: no one needs to be told of it
_SPELLING_SCORE = 0.6
_ALIKE_IN_USE = 0.15  # the discounted similarity of contexts at which two phrases get all that their words deserve
_SLIP_ZIPF, _SLIP_GAP = 3, 1.3  # a misspelling is rare in general English, and this much rarer than its word
_BY_LIST, _BY_WORDS, _BY_LAYOUT, _BY_HEAD = 0.95, 0.8, 0.7, 0.6  # the confidence of each rule's label
_SWAP_SHARE = 0.9  # of the score of the words that differ, for two phrases
_FIELD_DOCUMENTS, _FIELD_SPREAD, _FIELD_LIFTS = 0.75, -0.5, (-1.5, 0.5)  # the last by sentences and by documents
_CONVERSE = np.array(
    [
        RELATION[{"broader": "narrower", "narrower": "broader", "instance": "broader"}.get(name, name)]
        for name in RELATIONS
    ]
)


@dataclass
class Verdicts:
    """`score` is the belief that x and y mean the same; `confidence`, that y is this `relation` to x."""

    x: np.ndarray
    y: np.ndarray
    score: np.ndarray
    relation: np.ndarray
    confidence: np.ndarray

    def take(self, rows: np.ndarray) -> "Verdicts":
        return Verdicts(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, other: "Verdicts") -> "Verdicts":
        return Verdicts(*(np.append(getattr(self, one.name), getattr(other, one.name)) for one in fields(self)))

    def turned(self, which: np.ndarray, is_name: np.ndarray) -> "Verdicts":
        """With the sides of some pairs exchanged. A narrower term that is a name is an instance."""
        x, y = np.where(which, self.y, self.x), np.where(which, self.x, self.y)
        relation = np.where(which, _CONVERSE[self.relation], self.relation)
        relation[(relation == RELATION["narrower"]) & is_name[y] & ~is_name[x]] = RELATION["instance"]
        return Verdicts(x, y, self.score, relation, self.confidence)

    def label(self, rows: np.ndarray, relation: str, confidence: float | np.ndarray) -> None:
        self.relation[rows], self.confidence[rows] = RELATION[relation], confidence
        self.score[rows] = np.minimum(self.score[rows], 1 - self.confidence[rows])

    def equate(self, rows: np.ndarray) -> None:
        self.relation[rows] = RELATION["variant"]
        self.score[rows] = self.confidence[rows] = _SPELLING_SCORE


def names_among(table: PairTable) -> np.ndarray:
    return 2 * table.contexts.tables["forms"].toarray()[:, FORMS.index("name")] > table.contexts.counts


def judge_pairs(table: PairTable, choice: Choice) -> Verdicts:
    score, others = Ranker.load(table.groups).predict(table.features)
    verdicts = _by_ranker(table, score, others)
    _by_cues(verdicts, table)
    _by_layout(verdicts, table)
    if "english" in table.groups:
        _by_series(verdicts, table)
        _by_spelling(verdicts, table, score)
    _by_wording(verdicts, table)
    stated = _stated(choice, table.contexts.counts)
    replaced = np.isin(np.arange(len(table.pairs)), table.pairs.find(stated.x, stated.y))
    verdicts = verdicts.take(np.flatnonzero(~replaced)) + stated
    present = table.contexts.counts > 0
    return verdicts.take(np.flatnonzero(present[verdicts.x] & present[verdicts.y]))


def _by_ranker(table: PairTable, score: np.ndarray, others: np.ndarray) -> Verdicts:
    others = others * (1 - score[:, None])
    score = np.where(table.spelling.one_family, _SAME_STEM_SHARE * score, score)
    likeliest = others.argmax(axis=1)
    likeliest[others.max(axis=1) < _RELATION_CHANCE] = OTHER_RELATIONS.index("related")
    relation = np.array([RELATION[name] for name in OTHER_RELATIONS])[likeliest]
    confidence = others[np.arange(len(score)), likeliest]
    is_synonym = score >= SYNONYM_SCORE
    relation[is_synonym], confidence[is_synonym] = RELATION["synonym"], score[is_synonym]
    return Verdicts(table.pairs.x, table.pairs.y, score, relation, confidence)


def _by_cues(verdicts: Verdicts, table: PairTable) -> None:
    x, y = verdicts.x, verdicts.y
    down, up = cue_counts(table.contexts, "kinds", x, y), cue_counts(table.contexts, "kinds", y, x)
    for relation, lead in (("narrower", down - up), ("broader", up - down)):
        rows = np.flatnonzero((lead >= 2) & (verdicts.score < 0.5))
        verdicts.label(rows, relation, 1 - 1 / lead[rows])
    opposites = table.pairs.find(*table.opposites)
    verdicts.label(opposites[opposites >= 0], "opposite", _BY_LIST)


def _by_layout(verdicts: Verdicts, table: PairTable) -> None:
    """The fields of a form have the same contexts. They stand in the same documents, once or so, on different lines."""
    corpus = table.groups["corpus"]
    are_fields = (corpus["documents_shared"] > _FIELD_DOCUMENTS) & (corpus["spread_y"] > _FIELD_SPREAD)
    are_fields &= (corpus["sentences_lift"] < _FIELD_LIFTS[0]) & (corpus["documents_lift"] > _FIELD_LIFTS[1])
    verdicts.label(np.flatnonzero(are_fields), "sibling", _BY_LAYOUT)


def _by_series(verdicts: Verdicts, table: PairTable) -> None:
    series, places = places_in_series(table.candidates.text)
    x, y = verdicts.x, verdicts.y
    in_series = (series[x] >= 0) & (series[x] == series[y])
    apart = in_series & (places[x] != places[y])
    verdicts.label(np.flatnonzero(apart), "sibling", _BY_LIST)
    verdicts.label(np.flatnonzero(apart & (series[x] >= CONVERSES)), "opposite", _BY_LIST)
    verdicts.equate(np.flatnonzero((series[x] == 0) & in_series & (places[x] == places[y])))


def _by_spelling(verdicts: Verdicts, table: PairTable, score: np.ndarray) -> None:
    """Words that are used alike and one letter apart are variants, if they sound alike or one is no English word."""
    spelling, english = table.spelling, table.groups["english"]
    x, y = verdicts.x, verdicts.y
    wavering = sound_alike(table.candidates.text, x, y) & (score >= SYNONYM_SCORE) & (spelling.shorter >= 4)
    rare = english["general_y"] < np.minimum(_SLIP_ZIPF, english["general_x"] - _SLIP_GAP)
    slip = rare & (english["in_dictionary_x"] > english["in_dictionary_y"]) & (spelling.shorter >= 5)
    is_name = names_among(table)
    verdicts.equate(np.flatnonzero(spelling.one_letter_apart & (wavering | slip) & ~is_name[x] & ~is_name[y]))


def _by_wording(verdicts: Verdicts, table: PairTable) -> None:
    """Phrases that share words are alike for that reason alone, so the words that differ decide."""
    candidates, pairs = table.candidates, table.pairs
    words = [text.split() for text in candidates.text]
    rows_of: dict[str, list[int]] = {}
    for row, text in enumerate(candidates.text):
        rows_of.setdefault(text, []).append(row)
    nested: dict[str, list[int]] = {"narrower": [], "broader": [], "related": []}
    swaps, sharing, is_name = [], [], names_among(table)
    worded = np.flatnonzero(table.spelling.share_a_word)
    for row, x, y in zip(worded.tolist(), pairs.x[worded].tolist(), pairs.y[worded].tolist(), strict=True):
        one, other = words[x], words[y]
        only_x, only_y = [word for word in one if word not in other], [word for word in other if word not in one]
        if only_x and only_y:
            sharing.append(row)
            swaps += [(row, a, b) for a in rows_of.get(" ".join(only_x), ()) for b in rows_of.get(" ".join(only_y), ())]
        elif only_x or only_y:
            same_head = _head(one) == _head(other) and not is_name[x if only_y else y]  # Bear Stearns is no Stearns
            nested[("narrower" if only_y else "broader") if same_head else "related"].append(row)
        else:
            nested["related"].append(row)
    for relation, listed in nested.items():
        verdicts.label(np.array(listed, np.int64), relation, _BY_WORDS)

    pair, a, b = np.array(swaps, np.int64).reshape(-1, 3).T
    parts = pairs.find(a, b)
    pair, parts = pair[parts >= 0], parts[parts >= 0]
    of_parts = np.zeros(len(pairs), np.float32)
    np.maximum.at(of_parts, pair, verdicts.score[parts])
    opposed = pair[verdicts.relation[parts] == RELATION["opposite"]]
    shared = np.array(sharing, np.int64)
    in_use = table.groups["corpus"]["context"][shared].astype(np.float32) / _ALIKE_IN_USE
    verdicts.score[shared] = _SWAP_SHARE * of_parts[shared].clip(0.01) * in_use.clip(0, 1)
    alike = verdicts.score[shared] >= SYNONYM_SCORE
    verdicts.relation[shared] = np.where(alike, RELATION["synonym"], RELATION["related"])
    verdicts.confidence[shared] = np.where(alike, verdicts.score[shared], 0.5)
    heads = np.array([_head(phrase) for phrase in words], object)
    verdicts.label(
        shared[(heads[pairs.x[shared]] == heads[pairs.y[shared]]) & (of_parts[shared] < 0.1) & ~alike],
        "sibling",
        _BY_HEAD,
    )
    verdicts.label(opposed, "opposite", _BY_WORDS)


def _head(words: list[str]) -> str:
    return words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1]


def _stated(choice: Choice, counts: np.ndarray) -> Verdicts:
    """Spellings and defined abbreviations. The better attested they are, the higher they score."""
    variants = Pairs.among([(choice.variants[:, 0], choice.variants[:, 1])], counts)
    long, short, definitions = choice.abbreviations.T
    x, y = np.append(long, variants.x), np.append(short, variants.y)
    relation = np.repeat([RELATION["abbreviation"], RELATION["variant"]], [len(long), len(variants)])
    evidence = np.minimum(counts[x], counts[y]) + np.append(definitions, np.zeros(len(variants)))
    score = (
        _SPELLING_SCORE + np.where(relation == RELATION["variant"], 0.1, 0.25) * evidence / (evidence + 50)
    ).astype(np.float32)
    firsts = np.unique(np.minimum(x, y) * len(counts) + np.maximum(x, y), return_index=True)[1]
    return Verdicts(x, y, score, relation, score).take(firsts[x[firsts] != y[firsts]])

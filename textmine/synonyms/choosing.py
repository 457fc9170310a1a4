"""Which words and phrases a run pairs: the frequent ones, those asked for, and their spellings and abbreviations."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, matches
from textmine.corpus.joining import split_phrases
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.transactions import Transactions
from textmine.languages.folding import Fold, Folding
from textmine.options.synonyms import SynonymOptions
from textmine.patterns.thresholds import given_count
from textmine.synonyms.candidates import Candidates, Entry, base_words, frequent_words, gather_candidates, usual_count
from textmine.terms.abbreviations import find_abbreviations
from textmine.terms.frequent import frequent_phrases

_WORDS_PER_PHRASE = 5
_LEAST_PHRASES = 200
_VARIANT_SHARE = 0.2  # of the threshold: a rarer spelling is more likely a slip


@dataclass(frozen=True)
class Choice:
    """Numbers are rows of the candidates."""

    candidates: Candidates
    min_count: int
    asked: dict[str, np.ndarray]  # the readings of each entry of `for_` and `among`
    variants: np.ndarray  # in two columns
    abbreviations: np.ndarray  # in three: the long form, the short one, and the number of definitions


def choose_candidates(selection: Selection, options: SynonymOptions) -> Choice:
    lookup = _Lookup(selection)
    counts, given = lookup.counts, None
    if options.min_count or options.min_support:
        units = Transactions.of(selection)
        counts, given = lookup.merged(units.item_counts), given_count(options, len(units))
    min_count = given or usual_count(counts)
    words = frequent_words(selection, counts, min_count)
    phrases, respelled = _phrases(lookup, min_count, max(_LEAST_PHRASES, len(words) // _WORDS_PER_PHRASE))
    asked = {
        typed: [entry for entry in entries if entry == entries[0] or counts[int(entry)] >= min_count]
        for typed, entries in lookup.readings([*options.for_, *options.among]).items()
    }
    ranked: set[Entry] = {*words.tolist(), *phrases, *(entry for entries in asked.values() for entry in entries)}

    variants, definitions = [], []
    if not selection.corpus.annotation.verbatim:
        spellings = frequent_words(selection, counts, max(1, round(_VARIANT_SHARE * min_count)))
        variants = _variants(lookup, ranked, {*spellings.tolist(), *respelled})
        definitions = [
            (long, short, count)
            for long, short, count in _definitions(lookup)
            if not given or long in ranked or short in ranked
        ]
    others = {entry for pair in (*variants, *definitions) for entry in pair[:2]}
    candidates = gather_candidates(selection, lookup.bases, ranked, others)
    return Choice(
        candidates,
        min_count,
        {typed: candidates.rows_of(entries) for typed, entries in asked.items()},
        candidates.rows_of(entry for pair in variants for entry in pair).reshape(-1, 2),
        np.array([(*candidates.rows_of(pair[:2]), pair[2]) for pair in definitions], np.int64).reshape(-1, 3),
    )


class _Lookup:
    """Turns text into entries."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.bases = base_words(selection)
        self.counts = self.merged(selection.item_counts)

    def merged(self, by_word: np.ndarray) -> np.ndarray:
        return np.bincount(self.bases, by_word, len(self.bases)).astype(np.int64)

    def readings(self, typed: list[str]) -> dict[str, list[Entry]]:
        """The words that each string may mean, commonest first; or else the phrase that it is."""
        found: dict[str, list[Entry]] = {}
        for text, words in self.selection.find(typed).items():
            rows = np.unique(self.bases[words])
            found[text] = rows[np.argsort(-self.counts[rows], kind="stable")][
                : np.count_nonzero(self.counts[rows])
            ].tolist()
        return found | {text: [phrase] for text, phrase in self.phrases([t for t in found if not found[t]]).items()}

    def phrases(self, texts: list[str]) -> dict[str, str]:
        """Those of several tokens, as they are listed: in lower case, and with English lemmas in the singular."""
        selection, vocabulary = self.selection, self.selection.vocabulary
        split = {text: tokens for text, tokens in split_phrases(texts, vocabulary).items() if len(tokens) > 1}
        singular = {}
        if selection.options.form == "lemma" and selection.corpus.annotation.traits.dictionary:
            types = np.flatnonzero(is_among(vocabulary.lower, {tokens[-1] for tokens in split.values()}))
            types = types[np.argsort(selection.type_counts[types], kind="stable")]  # the commonest reading wins
            spelled, lemmas = (column.take(types).to_pylist() for column in (vocabulary.lower, vocabulary.lemma))
            singular = dict(zip(spelled, np.where(vocabulary.pos[types] == TAG["NOUN"], lemmas, spelled), strict=True))
        return {
            text: " ".join(
                [*tokens[:-1], singular.get(tokens[-1], tokens[-1]) if _is_plain(text) else tokens[-1]]
            ).replace(" 's", "'s")
            for text, tokens in split.items()
        }


def _is_plain(phrase: str) -> bool:
    """A name keeps its plural: "United Nations"."""
    return phrase.split()[-1].islower() or phrase.isupper()


def _phrases(lookup: _Lookup, min_count: int, most: int) -> tuple[list[str], list[str]]:
    """The best terms that often stand alone, and their other spellings. Words that are counted as given make none."""
    if lookup.selection.corpus.annotation.verbatim:
        return [], []
    terms = frequent_phrases(lookup.selection, min_count)
    terms = terms[2 * terms["alone"] >= min_count].head(most)
    shown, others = terms["term"].tolist(), terms["variants"].list.flatten().tolist()
    listed = lookup.phrases(shown + others)
    return [listed[text] for text in shown if text in listed], [listed[text] for text in others if text in listed]


def _variants(lookup: _Lookup, ranked: set[Entry], spellings: set[Entry]) -> list[tuple[Entry, Entry]]:
    """Pairs that differ only in hyphens, spaces and full stops; in English also in accents and British spelling."""
    words = lookup.selection.words
    rows = np.array(sorted(entry for entry in ranked | spellings if isinstance(entry, int)), np.int64)
    texts = words.text.take(rows)
    hyphenated = texts.filter(
        matches(texts, r"^\pL{2,}(-\pL{2,})+$") & np.array([row in ranked for row in rows.tolist()], bool)
    )
    opened = lookup.phrases(pc.replace_substring(hyphenated, "-", " ").to_pylist())
    phrases = sorted({entry for entry in ranked | spellings if isinstance(entry, str)} | {*opened.values()})
    spelled = pa.concat_arrays([texts, pa.array(phrases, texts.type)])
    keys = Folding(lookup.selection.corpus.annotation.traits).column(spelled, Fold.REGIONAL | Fold.HYPHENS)
    alike: dict[str, list[Entry]] = {}
    for entry, key in zip([*rows.tolist(), *phrases], keys.to_pylist(), strict=True):
        alike.setdefault(key, []).append(entry)
    return [
        (one, other)
        for entries in alike.values()
        for place, one in enumerate(entries)
        for other in entries[place + 1 :]
        if one in ranked or other in ranked
        if isinstance(other, str) or words.pos[int(one)] == words.pos[other]
    ]


def _definitions(lookup: _Lookup) -> list[tuple[Entry, Entry, int]]:
    defined = find_abbreviations(lookup.selection)
    readings = lookup.readings([*defined["short"], *defined["long"]])
    return [
        (readings[long][0], readings[short][0], count)
        for short, long, count in defined[["short", "long", "count"]].itertuples(index=False)
        if readings[long] and readings[short]
    ]

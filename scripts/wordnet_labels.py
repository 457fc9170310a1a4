"""How WordNet relates two words: the labels that the synonym ranker is fitted to."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import nltk
from nltk.corpus.reader import Synset, WordNetCorpusReader

import textmine as tm
from textmine.corpus.selection import Selection
from textmine.options.corpus import TAGS, SelectionOptions

WORD_CLASSES = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
COMMON_SENSES = 3
ASKED_COUNT, LISTED_COUNT = 30, 10  # occurrences of a word that a gold asks about, and of one that it lists

Gold = dict[tuple[str, str], set[str]]  # the synonyms of a word with its tag


def read_gold(path: Path) -> Gold:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    return {(word, tag): set(synonyms.split()) for word, tag, synonyms in rows}


def word_counts(corpus: tm.Corpus) -> Counter[tuple[str, str]]:
    """How often each content word occurs with each tag."""
    selection = Selection(corpus, SelectionOptions(), by_pos=True)
    words = zip(selection.words.text.to_pylist(), (TAGS[tag] for tag in selection.words.pos), strict=True)
    return Counter(dict(zip(words, selection.item_counts.tolist(), strict=True)))


class EnglishWordNet(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would look for a second WordNet here, which only translations need."""


@dataclass(frozen=True)
class Senses:
    """All of a word's senses; the rest describes its common ones."""

    every: frozenset[Synset]
    common: frozenset[Synset]
    near: frozenset[Synset]
    parents: frozenset[Synset]
    ancestors: frozenset[Synset]
    opposed: frozenset[Synset]
    antonyms: frozenset[str]
    pertains_to: frozenset[str]
    derives: frozenset[str]


class Labeller:
    def __init__(self, nltk_data: Path) -> None:
        nltk.data.path.insert(0, str(nltk_data))
        self.wordnet = EnglishWordNet(nltk.data.find("corpora/wordnet"), None)
        self.senses = cache(self._senses)

    def _senses(self, word: str, pos: str) -> Senses:
        lemmas = self.wordnet.lemmas(word.replace(" ", "_"), WORD_CLASSES[pos])
        common = [lemma.synset() for lemma in lemmas[:COMMON_SENSES]]
        parents = {parent for sense in common for parent in sense.hypernyms() + sense.instance_hypernyms()}
        ancestors = set(parents)
        for _ in range(2 if pos == "NOUN" else 0):
            ancestors |= {above for sense in ancestors for above in sense.hypernyms() if above.min_depth() > 3}
        heads = common + [head for sense in common[:2] if sense.pos() == "s" for head in sense.similar_tos()]
        opposed = {other.synset() for sense in heads for lemma in sense.lemmas() for other in lemma.antonyms()}
        return Senses(
            frozenset(lemma.synset() for lemma in lemmas),
            frozenset(common),
            frozenset(other for sense in common for other in sense.similar_tos() + sense.verb_groups()),
            frozenset(parents),
            frozenset(ancestors),
            frozenset(opposed),
            frozenset(other.name().lower() for lemma in lemmas for other in lemma.antonyms()),
            frozenset(other.name().lower() for lemma in lemmas[:1] for other in lemma.pertainyms()),
            frozenset(other.name().lower() for lemma in lemmas[:2] for other in lemma.derivationally_related_forms()),
        )

    def relation(self, first: str, second: str, pos: str) -> str:
        """What the second word is to the first. A "remote" synonym is one only in a rare sense of either word."""
        one, other = self.senses(first, pos), self.senses(second, pos)
        if one.common & other.common:
            return "synonym"
        if second in one.antonyms or first in other.antonyms:
            return "opposite"
        if one.every & other.every:
            return "remote"
        if one.opposed & other.common or other.opposed & one.common:
            return "opposite"
        if one.near & other.common:
            return "near"
        if one.common & other.ancestors:
            return "narrower"
        if one.ancestors & other.common:
            return "broader"
        return "sibling" if one.parents & other.parents else "related"

    def relation_across(self, first: str, pos: str, second: str, other_pos: str) -> str:
        """The same for any two parts of speech. An adjective is "derived" from the noun that it pertains to."""
        one, other = self.senses(first, pos), self.senses(second, other_pos)
        if pos == other_pos:
            return self.relation(first, second, pos)
        if (second in one.pertains_to or first in other.pertains_to) and {pos, other_pos} == {"NOUN", "ADJ"}:
            return "derived"
        return (
            "family"
            if second in one.derives | one.pertains_to or first in other.derives | other.pertains_to
            else "related"
        )

    def antonym_pairs(self) -> list[tuple[str, str]]:
        """The pairs of single words that WordNet lists as direct antonyms."""
        lemmas = (lemma for sense in self.wordnet.all_synsets() for lemma in sense.lemmas())
        pairs = {(lemma.name().lower(), other.name().lower()) for lemma in lemmas for other in lemma.antonyms()}
        return sorted({(min(pair), max(pair)) for pair in pairs if "_" not in "".join(pair) and pair[0] != pair[1]})

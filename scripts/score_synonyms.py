"""Score synonym lists against WordNet and on planted jargon, beside the peers; and check the relation labels.

CORPUS is JSON Lines with the key text. A line of the gold holds a word, its tag and its synonyms, with tabs between
the three. Without one, the gold is WordNet's synonyms among the frequent words of the corpus.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from benchmarks.synonyms_cases import tagged_sentences, train_word2vec
from wordnet_labels import ASKED_COUNT, LISTED_COUNT, WORD_CLASSES, Gold, Labeller, read_gold, word_counts

import textmine as tm
from textmine.encoder.model import load_encoder
from textmine.synonyms.similarity import unit_vectors

DEPTH, BEST_PAIRS, PLANTED = 10, 200, 100
# For each of our labels, the verdicts of WordNet that bear it out.
CONFIRMING = {
    "synonym": {"synonym", "remote", "near"},
    **{name: {name} for name in ("broader", "narrower", "sibling", "opposite")},
}


def is_trivial(one: str, other: str) -> bool:
    """The gold has no phrases, and the letters alone give away a pair with one stem."""
    return " " in one + other or one.startswith(other[:5]) or other.startswith(one[:5])


def measures(pairs: pd.DataFrame, gold: Gold) -> list[float]:
    """P@1 and hit@10 over the words of the gold, and the precision of the best pairs that hold such a word."""
    pairs = pairs.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    pairs = pairs.assign(term=pairs["term"].str.lower(), synonym=pairs["synonym"].str.lower())[
        ["term", "synonym", "pos"]
    ]
    pairs = pairs[[not is_trivial(*pair) for pair in zip(pairs["term"], pairs["synonym"], strict=True)]]
    lists = pd.concat([pairs, pairs.rename(columns={"term": "synonym", "synonym": "term"})])
    lists = lists.sort_index(kind="stable").drop_duplicates()
    lists = lists[[word in gold for word in zip(lists["term"], lists["pos"], strict=True)]]
    right = pd.Series([row.synonym in gold[row.term, row.pos] for row in lists.itertuples()], lists.index, bool)
    lists["place"] = lists.groupby(["term", "pos"]).cumcount().to_numpy()
    firsts = lists[right.to_numpy()].groupby(["term", "pos"])["place"].min()
    best = right.groupby(level=0).any().head(BEST_PAIRS)
    return [(firsts == 0).sum() / len(gold), (firsts < DEPTH).sum() / len(gold), best.sum() / BEST_PAIRS]


def wordnet_gold(corpus: tm.Corpus, labeller: Labeller) -> Gold:
    counts = word_counts(corpus)
    gold = {
        (word, pos): {
            other
            for sense in labeller.senses(word, pos).every
            for other in sense.lemma_names()
            if counts[other, pos] >= LISTED_COUNT and not is_trivial(word, other)
        }
        for (word, pos), count in counts.items()
        if count >= ASKED_COUNT and pos in WORD_CLASSES
    }
    return {word: synonyms for word, synonyms in gold.items() if synonyms}


def with_jargon(texts: list[str], gold: Gold, seed: int) -> tuple[list[str], Gold]:
    """Some nouns of middling frequency get a made-up name in half the documents. The new gold asks for the noun."""
    rng = random.Random(seed)
    counts = Counter(word for text in texts for word in re.findall(r"\b[a-z]+\b", text))
    classes = Counter(word for word, _ in gold)
    nouns = [w for w, pos in gold if pos == "NOUN" and classes[w] == 1 and 60 <= counts[w] + counts[w + "s"] <= 600]
    syllables = [onset + vowel for onset in "bdfgklmnprstv" for vowel in "aeiou"]
    names = {noun: "".join(rng.sample(syllables, 3)) + "dor" for noun in rng.sample(nouns, min(PLANTED, len(nouns)))}
    pattern = re.compile(rf"\b({'|'.join(names)})(?=s?\b)")

    def rewrite(text: str) -> str:
        chosen = {noun: rng.choice([noun, name]) for noun, name in names.items()}
        return pattern.sub(lambda found: chosen[found[0]], text)

    return [*map(rewrite, texts)], {(name, "NOUN"): {noun} for noun, name in names.items()}


def by_vectors(vectors_of: Callable[..., np.ndarray], corpus: tm.Corpus) -> pd.DataFrame:
    """A peer's list: each frequent word with its nearest of the same part of speech, by cosine."""
    counts, tables = word_counts(corpus), []
    words = [word for word, count in counts.items() if count >= LISTED_COUNT and word[1] in WORD_CLASSES]
    texts, tags = np.array(words).T
    vectors = unit_vectors(vectors_of(corpus, words))
    for pos in WORD_CLASSES:
        cosines, listed = vectors[tags == pos] @ vectors[tags == pos].T, texts[tags == pos]
        nearest = np.argsort(-cosines, axis=1)[:, : 3 * DEPTH]
        x, y = np.indices(nearest.shape)[0].ravel(), nearest.ravel()
        tables.append(pd.DataFrame({"term": listed[x], "synonym": listed[y], "pos": pos, "score": cosines[x, y]}))
    return pd.concat(tables)


def word2vec_vectors(corpus: tm.Corpus, words: list[tuple[str, str]]) -> np.ndarray:
    return train_word2vec(tagged_sentences(corpus))[["/".join(word) for word in words]]


def encoder_vectors(_: tm.Corpus, words: list[tuple[str, str]]) -> np.ndarray:
    return load_encoder("auto", "en").encode([text for text, _ in words])


SYSTEMS = {
    "textmine": partial(tm.find_synonyms, focus="general", min_score=0),
    "textmine, `--encoder none`": partial(tm.find_synonyms, focus="general", min_score=0, encoder="none"),
    "SM2 × SM3, count 5": partial(tm.find_synonyms, method="termsets", min_count=5),
    "MiniLM vectors of the bare words": partial(by_vectors, encoder_vectors),
    "word2vec, tuned": partial(by_vectors, word2vec_vectors),
}


def print_labels(corpus: tm.Corpus, labeller: Labeller) -> None:
    """Only pairs of words that WordNet has can be checked."""
    print("\n| Label | Pairs checked | Borne out by WordNet | Of the 100 surest |\n|---|---|---|---|")
    pairs = tm.find_synonyms(corpus, relations="all").sort_values("confidence", ascending=False, kind="stable")
    for label, confirming in CONFIRMING.items():
        agrees = [
            labeller.relation(row.term, row.synonym, row.pos) in confirming
            for row in pairs[(pairs["relation"] == label) & pairs["pos"].isin(WORD_CLASSES)].itertuples()
            if all(labeller.senses(word, row.pos).every for word in (row.term, row.synonym))
        ]
        if agrees:
            print(f"| {label} | {len(agrees):,} | {np.mean(agrees):.2f} | {np.mean(agrees[:100]):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("nltk_data", type=Path, help="a folder with corpora/wordnet")
    parser.add_argument("--gold", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="of the planting")
    parser.add_argument("--only", default="", help="score the systems whose names hold this text")
    parser.add_argument("--ranker", type=Path, help="in place of the shipped one")
    given = parser.parse_args()
    if load_encoder("auto", "en") is None:
        sys.exit("The default encoder could not be loaded, so these would not be the default's scores.")
    with given.corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    labeller, corpus = Labeller(given.nltk_data), tm.load_corpus([*map(tm.Document, texts)])
    gold = read_gold(given.gold) if given.gold else wordnet_gold(corpus, labeller)
    texts, jargon = with_jargon(texts, gold, given.seed)
    planted = tm.load_corpus([*map(tm.Document, texts)])
    print("| System | P@1 | hit@10 | Top 200 | Planted |\n|---|---|---|---|---|")
    for name, system in SYSTEMS.items():
        if given.only in name:
            system = partial(system, ranker=given.ranker) if name.startswith("textmine") else system
            figures = [*measures(system(corpus), gold), measures(system(planted), jargon)[0]]
            print(f"| {name} |", " | ".join(f"{figure:.3f}" for figure in figures), "|", flush=True)
    print_labels(corpus, labeller)


if __name__ == "__main__":
    main()

"""Score synonym lists against names that people linked to concepts, beside two peers; and show the calibration.

    python scripts/score_concepts.py CONCEPTS/craft.jsonl --ranker CACHE/without-craft.npz

A query is a name with three mentions whose concept has another such name. hit@5 is the share of the queries with a name
of their concept among their first five partners; unlike@5 does not count abbreviations. yield500 is the number of
right pairs in the first 500 rows. The peers order the same candidates by cosine.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from benchmarks.synonyms_cases import train_word2vec
from concept_names import LEAST_MENTIONS, ConceptNames, are_one_word, plain

import textmine as tm
from textmine.encoder.model import load_encoder
from textmine.synonyms.similarity import unit_vectors

DEPTH, READ_ROWS = 5, 500
BANDS = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]


def is_short_for(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    rest = iter(long)
    return len(short) <= min(6, len(long) / 2) and all(letter in rest for letter in short)


def measures(pairs: pd.DataFrame, gold: ConceptNames) -> list[str]:
    listed = list(zip(pairs["term"].tolist(), pairs["synonym"].tolist(), strict=True))
    partners: dict[str, dict[str, bool]] = defaultdict(dict)
    for one, other in listed:
        if not are_one_word(x := plain(one), y := plain(other)):
            partners[x][y] = partners[y][x] = gold.agree(one, other)
    concepts = gold.table[gold.table["mentions"] >= LEAST_MENTIONS].groupby("concept")["plain"].agg(set)
    rates = []
    for counts in (lambda x, y: True, lambda x, y: not is_short_for(x, y)):
        asked = {x for names in concepts for x in names for y in names if not are_one_word(x, y) and counts(x, y)}
        rates.append(
            np.mean([any(right and counts(x, y) for y, right in [*partners[x].items()][:DEPTH]) for x in asked])
        )
    return [*(f"{rate:.2f}" for rate in rates), str(len(gold.finds(listed[:READ_ROWS])))]


def by_cosine(names: np.ndarray, vectors: np.ndarray) -> pd.DataFrame:
    vectors, tables = unit_vectors(vectors), []
    for rows in np.array_split(np.arange(len(names)), len(names) // 1000 + 1):
        cosines = vectors[rows] @ vectors.T
        nearest = np.argpartition(-cosines, 3 * DEPTH, axis=1)[:, : 3 * DEPTH]
        scores = np.take_along_axis(cosines, nearest, axis=1).ravel()
        tables.append(pd.DataFrame({"x": rows.repeat(3 * DEPTH), "y": nearest.ravel(), "score": scores}))
    table = pd.concat(tables).query("x != y").sort_values("score", ascending=False)
    sides = pd.DataFrame(np.sort(table[["x", "y"]].to_numpy(), axis=1)).drop_duplicates().to_numpy()
    return pd.DataFrame({"term": names[sides[:, 0]], "synonym": names[sides[:, 1]]})


def word2vec_vectors(corpus: tm.Corpus, names: np.ndarray) -> np.ndarray:
    """A phrase is the sum of its words."""
    frame = corpus.to_frame()
    words = train_word2vec(frame["lemma"].astype(object).groupby(frame["sentence"]).agg(list).tolist(), min_count=3)
    nothing = np.zeros(words.vector_size, np.float32)
    return np.array([sum((words[word] for word in name.split() if word in words), nothing) for name in names])


def print_calibration(pairs: pd.DataFrame, gold: ConceptNames) -> None:
    """Only a pair with both names in the gold can be checked."""
    known = set(gold.table["plain"])
    pairs = pairs[pairs["term"].map(plain).isin(known) & pairs["synonym"].map(plain).isin(known)]
    pairs = pairs.assign(right=[*map(gold.agree, pairs["term"], pairs["synonym"])])
    print("\n| Score | Pairs | Mean score | Right |\n|---|---|---|---|")
    for band, rows in pairs.groupby(pd.cut(pairs["score"], BANDS, include_lowest=True), observed=True):
        print(f"| up to {band.right} | {len(rows):,} | {rows['score'].mean():.2f} | {rows['right'].mean():.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="NAME.jsonl, with NAME.tsv beside it")
    parser.add_argument("--ranker", type=Path, required=True, help="from fit_ranker.py --without NAME")
    parser.add_argument("--encoder", default="auto")
    parser.add_argument("--peers", action="store_true")
    given = parser.parse_args()
    corpus, gold = tm.load_corpus(given.corpus), ConceptNames(given.corpus)
    lists = {"textmine": (ours := tm.find_synonyms(corpus, ranker=given.ranker, encoder=given.encoder, min_score=0))}
    if given.peers:
        names = np.array(sorted({*ours["term"], *ours["synonym"]}), object)
        lists["MiniLM"] = by_cosine(names, load_encoder("auto", "en").encode(names))
        lists["word2vec"] = by_cosine(names, word2vec_vectors(corpus, names))
    print("| System | hit@5 | unlike@5 | yield500 |\n|---|---|---|---|")
    for name, pairs in lists.items():
        print(f"| {name} |", " | ".join(measures(pairs, gold)), "|")
    print_calibration(ours, gold)


if __name__ == "__main__":
    main()

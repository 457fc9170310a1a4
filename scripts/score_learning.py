"""Simulate a reviewer of synonyms, and count the right pairs found with and without learning from the decisions.

    python scripts/score_learning.py craft.jsonl --ranker without-craft.npz

The reviewer reads 500 rows, 25 at a time, accepts the pairs that the gold beside the corpus has, and rejects the rest.
"""

import argparse
from pathlib import Path

import numpy as np
from concept_names import ConceptNames

import textmine as tm
from textmine.options.synonyms import SynonymOptions
from textmine.review.learning import ACCEPTED, REJECTED
from textmine.review.ranking import Ranking, best_first
from textmine.synonyms.listing import SynonymList

ROWS, BATCH = 500, 25


def review(
    ranking: Ranking, is_right: np.ndarray, *, learns: bool, rejects: bool = True, told: int = ROWS
) -> list[int]:
    """The rows that are read. Only the first `told` of them get a decision."""
    verdicts, read = np.zeros(len(is_right), np.int8), list[int]()
    while len(read) < min(ROWS, len(is_right)):
        order = best_first(ranking.worth(verdicts if learns else 0 * verdicts))
        read += order[~np.isin(order, read)][:BATCH].tolist()
        verdicts[read[:told]] = np.where(is_right[read[:told]], ACCEPTED, REJECTED * rejects)
    return read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--ranker", type=Path, help="A synonym model that was fitted without this set.")
    given = parser.parse_args()
    gold, ranking = (
        ConceptNames(given.corpus),
        SynonymList(tm.load_corpus(given.corpus), SynonymOptions(ranker=given.ranker)).ranking,
    )
    pairs = list(zip(ranking.rows["term"], ranking.rows["synonym"], strict=True))
    is_right = np.array([gold.agree(*pair) for pair in pairs])
    ways = {
        "without learning": review(ranking, is_right, learns=False),
        "with learning": review(ranking, is_right, learns=True),
        "from accepts only": review(ranking, is_right, learns=True, rejects=False),
        "from three decisions": review(ranking, is_right, learns=True, told=3),
    }
    for name, read in ways.items():
        print(f"{name}: {len(gold.finds([pairs[row] for row in read]))} right pairs")


if __name__ == "__main__":
    main()

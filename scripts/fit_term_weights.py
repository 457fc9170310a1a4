"""Fit the weights of the term ranking on some sets, and score them on others beside the shipped weights.

    python scripts/fit_term_weights.py --fit genia craft.jsonl ncbi-disease.jsonl --score acter/corp acter/equi

A set is a folder as for score_terms.py, or a corpus NAME.jsonl beside NAME.tsv, whose second column has its names.
Nothing is written: the shipped weights stay until a fit does as well on the sets that it has not seen.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from score_terms import MEASURES, documents_of, precisions

import textmine as tm
from textmine.corpus.selection import Selection
from textmine.encoder.model import load_encoder
from textmine.options.terms import TermOptions
from textmine.terms.ranking import WEIGHTS, log_odds, score_terms
from textmine.terms.table import TermTable

# The penalty on a weight's distance from its start, and whether that start is the shipped weight or 0.
FITS = {"fitted freely": (1e-4, False), "held loosely to the shipped": (1e-3, True), "held firmly": (1e-2, True)}


class Annotated(NamedTuple):
    table: TermTable
    features: dict[str, np.ndarray]
    gold: set[str]


def read_set(path: Path) -> Annotated:
    if path.is_dir():
        corpus = tm.load_corpus([tm.Document(text) for text in documents_of(path)])
        gold = set((path / "terms.txt").read_text("utf-8").splitlines())
    else:
        corpus = tm.load_corpus(path)
        gold = {line.split("\t")[1].lower() for line in path.with_suffix(".tsv").read_text("utf-8").splitlines()}
    table = TermTable(Selection(corpus, TermOptions()), min_count=None, max_length=5)
    return Annotated(table, score_terms(table, encoder=load_encoder("auto", "en")).features, gold)


def fit(sets: list[Annotated], penalty: float, from_shipped: bool) -> dict[str, float]:
    """Logistic regression. Each set weighs the same and has its own intercept, since some annotate far more."""
    names = [name for name in WEIGHTS if name in sets[0].features]
    owners = np.repeat(np.arange(len(sets)), [len(one.table) for one in sets])
    features = np.column_stack([np.concatenate([one.features[name] for one in sets]) for name in names])
    design, shares = np.hstack([features, np.eye(len(sets))[owners]]), 1 / np.bincount(owners)[owners] / len(sets)
    is_term = np.array(
        [
            not one.gold.isdisjoint(map(str.lower, [text, *variants]))
            for one in sets
            for text, variants in zip(one.table.text.to_pylist(), one.table.variants().to_pylist(), strict=True)
        ]
    )
    start = np.array([WEIGHTS[name] * from_shipped for name in names] + [0] * len(sets))
    penalties = penalty * (np.arange(len(start)) < len(names))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, away = design @ weights, weights - start
        value = shares @ (np.logaddexp(0, odds) - is_term * odds) + penalties @ away**2 / 2
        return value, (shares * (expit(odds) - is_term)) @ design + penalties * away

    return dict(zip(names, minimize(loss, start, jac=True, method="L-BFGS-B").x, strict=False))


def score(one: Annotated, weights: dict[str, float]) -> list[float]:
    ranked = one.table.text.take(one.table.best_first(log_odds(one.features, weights)))
    return precisions(([text] for text in ranked.to_pylist()), one.gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fit", nargs="+", type=Path, required=True)
    parser.add_argument("--score", nargs="+", type=Path, required=True)
    given = parser.parse_args()
    seen, unseen = list(map(read_set, given.fit)), list(map(read_set, given.score))
    systems = {"shipped": WEIGHTS}
    for label, sets in ((given.fit[0].stem, seen[:1]), ("all sets", seen)):
        systems |= {f"{label}, {name}": fit(sets, *settings) for name, settings in FITS.items()}
    rows = {name: np.mean([score(one, weights) for one in unseen], axis=0) for name, weights in systems.items()}
    print(pd.DataFrame.from_dict(rows, orient="index", columns=MEASURES).round(3).to_string())


if __name__ == "__main__":
    main()

"""Fit the synonym ranker, and write textmine/synonyms/ranker.json and opposites.txt.

    python scripts/fit_ranker.py NLTK_DATA GENIA_TEXTS SCORED_CORPUS SCORED_GOLD CACHE

No pair that SCORED_GOLD holds, or could hold for SCORED_CORPUS, is fitted to. CACHE keeps indexes and features: empty
it when a feature changes.
"""

import argparse
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ranker_corpora import read_corpora
from ranker_examples import LABEL, LABELS, Examples, examples_of, indexes_of
from wordnet_labels import ASKED_COUNT, LISTED_COUNT, Labeller, read_gold, word_counts

import textmine as tm
from textmine.encoder.model import load_encoder
from textmine.synonyms.ranker import OTHER_RELATIONS, Ranker

PACKAGE = Path(__file__).parents[1] / "textmine" / "synonyms"
# A network for each set of features, and its kind of run: no encoder, the encoder's table of pieces, or its output.
RUNS = {
    ("corpus",): "plain",
    ("corpus", "english"): "plain",
    ("corpus", "english", "encoder"): "table",
    ("corpus", "encoder"): "output",
}


@dataclass(frozen=True)
class Settings:
    relation_weight: float = 0.3
    twin_weight: float = 2.5
    synonym_weight: float = 3.0  # WordNet lacks many true synonyms, which count against the ranker here
    remote_target: float = 0.8
    near_target: float = 0.2
    unknown_weight: float = 0.5
    far_share: float = 0.25
    seed: int = 0


def scored_words(corpus: Path, gold_file: Path) -> tuple[list[str], list[str]]:
    """The words that may be asked about, and those that may be their answers."""
    counts, gold = word_counts(tm.load_corpus(corpus)), read_gold(gold_file)
    asked, answers = (
        {word for word, count in counts.items() if count >= least} for least in (ASKED_COUNT, LISTED_COUNT)
    )
    answers |= {(synonym, tag) for (_, tag), synonyms in gold.items() for synonym in synonyms}
    return [*map("/".join, asked | gold.keys())], [*map("/".join, answers)]


def sample(
    examples: Examples, scored: tuple[list[str], list[str]], settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """The rows to fit to, and how many pairs each stands for. Of the many distant non-synonyms, a share is enough.

    All pairs among the scored words are left out. Were it only their synonyms, or only the words that have synonyms,
    frequent words would seem to have none.
    """
    asked, answers = (np.isin(examples.words, words) for words in scored)
    x, y, labels = examples.x, examples.y, examples.labels
    is_scored = (asked[x] & answers[y]) | (asked[y] & answers[x])
    ranks = [values for name, values in examples.features.items() if re.search(r"(context|together)_rank", name)]
    is_near = (np.min(ranks, axis=0) < 1) | (labels <= LABEL["remote"]) | (labels == LABEL["opposite"])
    shares = np.where(is_near, 1, settings.far_share)
    drawn = np.random.default_rng(settings.seed).random(len(x)) < shares
    rows = np.flatnonzero(drawn & ~is_scored & (labels != LABEL["unused"]))
    return rows, 1 / shares[rows]


def fit(
    runs: Iterable[Examples], groups: Sequence[str], scored: tuple[list[str], list[str]], settings: Settings
) -> Ranker:
    pieces = []
    for examples in runs:
        rows, weights = sample(examples, scored, settings)
        names = [name for name in examples.features if name.partition(".")[0] in groups]
        pieces.append((np.array([examples.features[name][rows] for name in names]).T, examples.labels[rows], weights))
    values, labels, weights = map(np.concatenate, zip(*pieces, strict=True))

    def by_label(default: float, **values: float) -> np.ndarray:
        return np.array([values.get(name, default) for name in LABELS], np.float32)[labels]

    weights = (weights / weights.mean()).astype(np.float32)
    targets = np.column_stack(
        [by_label(0, twin=1, synonym=1, remote=settings.remote_target, near=settings.near_target)]
        + [by_label(0, **{name: 1}) for name in OTHER_RELATIONS]
    )
    as_synonym = weights * by_label(
        1,
        twin=settings.twin_weight,
        synonym=settings.synonym_weight,
        remote=settings.synonym_weight,
        unknown=settings.unknown_weight,
    )
    as_relation = weights * targets[:, 1:].sum(axis=1) * settings.relation_weight
    features = {name.partition(".")[2]: column for name, column in zip(names, values.T, strict=True)}
    return Ranker.fit(features, targets, np.column_stack([as_synonym, *[as_relation] * len(OTHER_RELATIONS)]))


def write_opposites(labeller: Labeller, licence: Path) -> None:
    notice = ["The direct antonyms of single words in WordNet 3.0. Written by scripts/fit_ranker.py.", ""]
    lines = [f"# {line}".rstrip() for line in notice + licence.read_text("utf-8").strip().splitlines()]
    table = PACKAGE.parent / "languages" / "data" / "english_opposites.txt"
    table.write_text("\n".join([*lines, *map(" ".join, labeller.antonym_pairs()), ""]), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("nltk_data", "genia_texts", "scored_corpus", "scored_gold", "cache"):
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()
    paths.cache.mkdir(parents=True, exist_ok=True)
    labeller = Labeller(paths.nltk_data)
    write_opposites(labeller, paths.nltk_data / "corpora" / "wordnet" / "LICENSE")
    indexes = list(indexes_of(read_corpora(paths.nltk_data / "corpora", paths.genia_texts), paths.cache))
    encoder = load_encoder("auto", "en")
    if encoder is None:
        parser.error("the default encoder is needed")
    scored = scored_words(paths.scored_corpus, paths.scored_gold)
    for groups, run in RUNS.items():
        files = [index.with_suffix(f".{run}.npz") for index in indexes]
        for index, file in zip(indexes, files, strict=True):
            if not file.exists():
                examples_of(index, None if run == "plain" else encoder, labeller, english=run != "output").save(file)
        fit(map(Examples.load, files), groups, scored, Settings()).save(groups)
        print("Fitted", "+".join(groups), flush=True)


if __name__ == "__main__":
    main()

"""Fit the synonym ranker.

    python scripts/fit_ranker.py NLTK_DATA GENIA_TEXTS CONCEPTS MANUAL CACHE

CONCEPTS is a folder of concept sets: NAME.jsonl, and NAME.tsv with a concept, a name and its mentions on each line.
MANUAL is a software manual, whose identifiers are counterexamples. CACHE keeps indexes and features: empty
it when a feature changes.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from ranker_corpora import read_corpora
from ranker_examples import plain_index, planted_index, run_of, without_language
from ranker_labels import as_labelled, label_pairs, read_concepts
from wordnet_labels import ASKED_COUNT, LISTED_COUNT, Labeller, read_gold, word_counts

import textmine as tm
from textmine.encoder.model import Encoder, load_encoder
from textmine.synonyms.ranker import SHIPPED, Labelled, Ranker

# The corpora that stand for other languages: with an encoder, and without.
BARE = ("products",), ("products", "novels", "masc", "notes0", "ncbi-disease")


def scored_words(corpus: Path, gold_file: Path) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """The words that may be asked about, and those that may be their answers.

    All pairs among them are left out. Were it only their synonyms, frequent words would seem to have none.
    """
    counts, gold = word_counts(tm.load_corpus(corpus)), read_gold(gold_file)
    asked, answers = ({word for word, count in counts.items() if count >= n} for n in (ASKED_COUNT, LISTED_COUNT))
    return asked | gold.keys(), answers | {(other, tag) for (_, tag), others in gold.items() for other in others}


def labelled_runs(
    given: argparse.Namespace, labeller: Labeller, encoder: Encoder | None
) -> Iterator[tuple[str, Labelled]]:
    corpora = read_corpora(given.nltk_data / "corpora", given.genia_texts)
    indexes = [planted_index(name, read, given.cache) for name, read in corpora]
    indexes += [plain_index(path.stem, path, given.cache) for path in sorted(given.concepts.glob("*.jsonl"))]
    scored = scored_words(*given.unseen) if given.unseen else (set(), set())
    for index in [*indexes, plain_index("manual", given.manual, given.cache)]:
        run, names = run_of(index, encoder), given.concepts / f"{index.stem}.tsv"
        if not (kept := index.with_suffix(".labels.npy" if encoder else ".plain-labels.npy")).exists():
            np.save(kept, label_pairs(run, labeller, read_concepts(names) if names.exists() else {}))
        asked, answers = (
            np.array([word in words for word in zip(run.meanings, run.tags, strict=True)]) for words in scored
        )
        run = without_language(run) if index.stem in BARE[encoder is None] else run
        x, y = run.table.pairs.x, run.table.pairs.y
        yield index.stem, as_labelled(run, np.load(kept), (asked[x] & answers[y]) | (asked[y] & answers[x]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("nltk_data", "genia_texts", "concepts", "manual", "cache"):
        parser.add_argument(name, type=str if name == "manual" else Path)
    parser.add_argument("--kinds", nargs="+", choices=["encoder", "plain"], default=["encoder", "plain"])
    parser.add_argument(
        "--without", nargs="+", default=[], help="fit CACHE/without-NAME.npz for each of these sets instead"
    )
    parser.add_argument(
        "--unseen",
        nargs=2,
        type=Path,
        metavar=("CORPUS", "GOLD"),
        help="fit CACHE/unseen.npz, to no pair that this gold could hold",
    )
    parser.add_argument("--wordnet", type=Path, help="a folder with corpora/wordnet, if NLTK_DATA lacks it")
    given = parser.parse_args()
    given.cache.mkdir(parents=True, exist_ok=True)
    labeller = Labeller(given.wordnet or given.nltk_data)
    for kind in given.kinds:
        encoder = load_encoder("auto", "en") if kind == "encoder" else None
        if kind == "encoder" and encoder is None:
            parser.error("the default encoder is needed")
        runs = dict(labelled_runs(given, labeller, encoder))
        for left_out in given.without or [None]:
            path = (
                given.cache / f"without-{left_out}.npz"
                if left_out
                else given.cache / "unseen.npz"
                if given.unseen
                else SHIPPED
            )
            Ranker.fit([run for name, run in runs.items() if name != left_out]).save(path, kind)
            print("Fitted", kind, path, flush=True)


if __name__ == "__main__":
    main()

"""Score the built-in tagger beside a spaCy pipeline, on a treebank's own tokens and sentences.

Usage: score_tagger.py TREEBANK.conllu SPACY_MODEL
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import spacy

import textmine as tm
from textmine.corpus.alternatives import decided
from textmine.corpus.shard import TAG
from textmine.ingest.annotators import BuiltInAnnotator, passages
from textmine.ingest.preannotated import parse_conllu
from textmine.ingest.segments import Readings, Segments


def by_token(readings: Readings, column: str) -> np.ndarray:
    return readings.types[column].to_numpy()[readings.tokens]


def built_in() -> Callable[[Segments], Readings]:
    def annotate(segments: Segments) -> Readings:
        readings = BuiltInAnnotator()(segments)[1]
        return Readings(decided(readings.types), readings.tokens)

    return annotate


def spacy_alone(model: str, exclude: list[str]) -> Callable[[Segments], Readings]:
    """The pipeline's own output, without textmine's corrections."""
    pipeline = spacy.load(model, exclude=["ner", *exclude])

    def annotate(segments: Segments) -> Readings:
        tokens = [token for doc in pipeline.pipe(passages(segments, pipeline.vocab), batch_size=256) for token in doc]
        types = pa.table({"lemma": [t.lemma_.lower() for t in tokens], "pos": [TAG.get(t.pos_, 0) for t in tokens]})
        return Readings(types, np.arange(len(tokens)))

    return annotate


def main(treebank: str, model: str) -> None:
    segments, gold = parse_conllu([tm.Document(Path(treebank).read_text("utf-8"), kind="conllu")])
    systems = {
        "built-in": built_in,
        "spaCy, tagger alone": partial(spacy_alone, model, ["parser"]),
        "spaCy, with parser": partial(spacy_alone, model, []),
    }
    print(f"{len(gold.tokens):,} tokens\n\n| Annotator | Tags | Lemmas |\n|---|---|---|")
    for name, load in systems.items():
        found = load()(segments)
        tags, lemmas = (np.mean(by_token(found, column) == by_token(gold, column)) for column in ("pos", "lemma"))
        print(f"| {name} | {tags:.1%} | {lemmas:.1%} |")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])

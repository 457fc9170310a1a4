"""Labelled pairs for the synonym ranker: the features of a run, with labels from WordNet and from planting."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ranker_corpora import plant
from wordnet_labels import WORD_CLASSES, Labeller, word_counts

import textmine as tm
from textmine.encoder.model import Encoder
from textmine.languages.english_words import inflections
from textmine.options.corpus import TAGS
from textmine.options.synonyms import SynonymOptions
from textmine.synonyms.choosing import choose_candidates
from textmine.synonyms.repeats import distinct_sentences
from textmine.synonyms.table import PairTable

# "unknown": WordNet lacks a word. "unused": the ranker's verdict on such a pair is overruled or not asked for.
LABELS = (
    "twin",
    "synonym",
    "remote",
    "near",
    "related",
    "sibling",
    "opposite",
    "broader",
    "narrower",
    "unknown",
    "unused",
)
LABEL = {name: number for number, name in enumerate(LABELS)}


@dataclass(frozen=True)
class Examples:
    """The pairs of one run. `words` has each candidate's text, or the word that it stands for, and its tag."""

    name: str
    words: np.ndarray
    counts: np.ndarray
    x: np.ndarray
    y: np.ndarray
    labels: np.ndarray
    features: dict[str, np.ndarray]  # named group.feature

    def save(self, path: Path) -> None:
        np.savez(path, words=self.words, counts=self.counts, x=self.x, y=self.y, labels=self.labels, **self.features)

    @classmethod
    def load(cls, path: Path) -> "Examples":
        arrays = dict(np.load(path))
        return cls(path.stem, *(arrays.pop(name) for name in ("words", "counts", "x", "y", "labels")), arrays)


def indexes_of(corpora: Iterable[tuple[str, list[str]]], cache: Path) -> Iterator[Path]:
    """Each corpus as an index, then again with planted synonyms. Beside that one is a file of their meanings."""
    for seed, (name, texts) in enumerate(corpora):
        plain, planted = cache / f"{name}.index", cache / f"{name}-planted.index"
        if not planted.with_suffix(".json").exists():
            corpus = tm.load_corpus(list(map(tm.Document, texts)), language="en")
            corpus.save(plain)
            texts, meanings = plant(texts, word_counts(corpus), seed)
            tm.load_corpus(list(map(tm.Document, texts)), language="en").save(planted)
            planted.with_suffix(".json").write_text(json.dumps(meanings), "utf-8")
        yield from (plain, planted)


def examples_of(index: Path, encoder: Encoder | None, labeller: Labeller, english: bool = True) -> Examples:
    options = SynonymOptions()
    selection = distinct_sentences(tm.load_corpus(index), options)
    table = PairTable(selection, choose_candidates(selection, options).candidates, encoder, use_english=english)
    planted = json.loads(path.read_text("utf-8")) if (path := index.with_suffix(".json")).exists() else {}
    meaning_of = {form: word for name, word in planted.items() for form in inflections(name, "VERB")}
    texts, tags = table.candidates.text, np.array(TAGS)[table.candidates.pos].tolist()
    meanings = [meaning_of.get(text) or " ".join(meaning_of.get(word, word) for word in text.split()) for text in texts]
    known = [
        tag in WORD_CLASSES and bool(labeller.senses(word, tag).every) for word, tag in zip(meanings, tags, strict=True)
    ]
    parts = [set(text.split()) for text in texts]

    def label(x: int, y: int) -> str:
        if parts[x] & parts[y] or (meanings[x] == meanings[y] and texts[x][:3] == texts[y][:3]):
            return "unused"
        if meanings[x] == meanings[y]:
            return "twin"
        return labeller.relation(meanings[x], meanings[y], tags[x]) if known[x] and known[y] else "unknown"

    x, y = table.pairs.x, table.pairs.y
    return Examples(
        index.stem,
        np.array([f"{word}/{tag}" for word, tag in zip(meanings, tags, strict=True)]),
        table.contexts.counts,
        x,
        y,
        np.array([LABEL[label(*pair)] for pair in zip(x.tolist(), y.tolist(), strict=True)], np.int8),
        {f"{group}.{name}": values for group, features in table.groups.items() for name, values in features.items()},
    )

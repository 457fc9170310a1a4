"""Labelled pairs for the synonym ranker: the features of a run, with labels from concepts, WordNet and planting."""

import json
import pickle
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from ranker_corpora import plant
from threadpoolctl import threadpool_limits
from wordnet_labels import word_counts

import textmine as tm
from textmine.encoder.model import Encoder
from textmine.languages.english_words import inflections
from textmine.options.corpus import TAGS
from textmine.options.synonyms import SynonymOptions
from textmine.synonyms.candidates import choose_candidates
from textmine.synonyms.repeats import distinct_sentences
from textmine.synonyms.table import Description, PairTable, tabulate_pairs


@dataclass(frozen=True)
class Run:
    """The pairs of one corpus. `meanings` has each candidate's text, or what a planted name stands for."""

    name: str
    texts: list[str]
    meanings: list[str]
    tags: list[str]
    table: PairTable


def planted_index(name: str, read: Callable[[], list[str]], cache: Path) -> Path:
    """A corpus with planted synonyms, as an index. Beside it is a file of their meanings."""
    index, texts_file = cache / f"{name}.index", cache / f"{name}.texts"
    if not texts_file.exists():
        texts = read()
        counts = word_counts(tm.load_corpus([*map(tm.Document, texts)], language="en"))
        rates = (0.05, 0.25) if name.startswith("notes") else (0.2, 0.03)
        texts, meanings = plant(texts, counts, sum(name.encode()), *rates)
        index.with_suffix(".json").write_text(json.dumps(meanings), "utf-8")
        texts_file.write_text(json.dumps(texts), "utf-8")
    if not index.exists():
        tm.load_corpus([*map(tm.Document, json.loads(texts_file.read_bytes()))], language="en").save(index)
    return index


def plain_index(name: str, source: Path | str, cache: Path) -> Path:
    if not (index := cache / f"{name}.index").exists():
        tm.load_corpus(source, language="en").save(index)
    return index


def run_of(index: Path, encoder: Encoder | None) -> Run:
    """The run is kept beside the index."""
    kept = index.with_suffix(".encoder.pickle" if encoder else ".plain.pickle")
    if not kept.exists():
        options = SynonymOptions()
        with threadpool_limits(1):
            selection = distinct_sentences(tm.load_corpus(index), options)
            candidates = choose_candidates(selection, options)
            table = tabulate_pairs(selection, Description.of(selection, candidates, encoder))
        planted = json.loads(path.read_bytes()) if (path := index.with_suffix(".json")).exists() else {}
        meaning_of = {form: word for name, word in planted.items() for form in inflections(name, "VERB")} | planted
        meanings = [" ".join(meaning_of.get(word, word) for word in text.split()) for text in candidates.text]
        table = replace(table, features={name: values.astype(np.float16) for name, values in table.features.items()})
        tags = np.array(TAGS)[candidates.pos].tolist()
        kept.write_bytes(pickle.dumps(Run(index.stem, candidates.text, meanings, tags, table)))
    return pickle.loads(kept.read_bytes())


def without_language(run: Run) -> Run:
    """The run as if its language had no tagger and no dictionary, so that the ranker learns to do without them."""
    values = {
        "class|known_parts|context_of_opposite_x|encoder_of_opposite|encoder_opposites_alike": -1,
        "same_class": 1,
    }
    values |= {"grammar|modified|modifying|determined|name|compounds|classes|[xy]_is_kind|cue_contrast": 0}
    values |= {"has_opposite|same_opposite|opposites_alike|listed_opposite|context_of_opposite_y": 0}
    unknown = {
        name: np.full_like(column, value)
        for name, column in run.table.features.items()
        for names, value in values.items()
        if re.fullmatch(f"({names})(_[xy])?", name)
    }
    return replace(run, table=replace(run.table, features=run.table.features | unknown))

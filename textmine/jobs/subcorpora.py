"""Splitting runs by a metadata key. Its values are known only once the corpus is read."""

from dataclasses import replace
from typing import Any

from textmine.corpus.corpus import Corpus
from textmine.corpus.grouping import PERIODS, chosen_documents, document_values, narrowed_to
from textmine.jobs.runs import Run, refuse_too_many
from textmine.jobs.settings import blaming
from textmine.runtime.progress import log


def split_runs(runs: list[Run], corpus: Corpus) -> list[Run]:
    split: list[Run] = []
    for run in runs:
        split += _split(run, run.split_by, corpus) if run.split_by else [run]
        refuse_too_many(len(split), run.place)
    return split


def _split(run: Run, key: str, corpus: Corpus) -> list[Run]:
    options: Any = run.options
    name, _, period = key.rpartition(":")
    key, every = (name, period) if period in PERIODS else (key, None)
    with blaming(run.place):
        groups = document_values(corpus, key, options, every=every, least=1)
    if without := int((groups.codes[chosen_documents(corpus, options)] < 0).sum()):
        log.warning("%d documents have no %s, and are in none of its subcorpora.", without, groups.key)
    refuse_too_many(len(groups.labels), run.place)
    return [
        replace(run, options=narrowed_to(options, f"{groups.key}={value}"), labels=(*run.labels, (groups.key, value)))
        for value in groups.labels
    ]

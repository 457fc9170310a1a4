"""Splitting runs by a metadata key. Its values are known only once the corpus is read."""

from dataclasses import replace
from typing import Any

import pandas as pd

from textmine.corpus.corpus import Corpus
from textmine.corpus.scope import metadata_by_key, wanted_values
from textmine.errors import OptionError, option, suggest
from textmine.jobs.runs import Run, refuse_too_many
from textmine.runtime.progress import log


def split_runs(runs: list[Run], corpus: Corpus) -> list[Run]:
    if not any(run.split_by for run in runs):
        return runs
    documents = metadata_by_key(corpus)
    split: list[Run] = []
    for run in runs:
        split += _split(run, run.split_by.lower(), documents) if run.split_by else [run]
        refuse_too_many(len(split), run.place)
    for key in dict.fromkeys(run.split_by.lower() for run in runs if run.split_by):
        if without := int((documents[key].fillna("") == "").sum()):
            log.warning("%d documents have no %s, and are in none of its subcorpora.", without, key)
    return split


def _split(run: Run, key: str, documents: pd.DataFrame) -> list[Run]:
    options: Any = run.options
    wanted = wanted_values(options.where)
    for name in (key, *wanted):
        if name not in documents:
            advice = suggest(name, documents) or f" The keys are: {', '.join(documents.columns[:30])}."
            raise OptionError(f"{run.place}: No document has the metadata key '{name}'.{advice}")
    for name, allowed in wanted.items():
        documents = documents[documents[name].isin(allowed)]
    values = sorted(set(documents[key].dropna()) - {""})
    if not values:
        raise OptionError(
            f"{run.place}: No document meets {option('where')} and has a value for '{key}'. Loosen {option('where')}."
        )
    refuse_too_many(len(values), run.place)
    # Conditions on one key are alternatives, so those on this key must give way to the one value.
    others = [f"{name}={value}" for name, allowed in wanted.items() if name != key for value in sorted(allowed)]
    return [
        replace(
            run,
            options=options.model_copy(update={"where": (*others, f"{key}={value}")}),
            labels=(*run.labels, (key, value)),
        )
        for value in values
    ]

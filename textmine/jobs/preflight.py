"""Find what is wrong with the files and models that options name now, not after hours of annotation."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from textmine.corpus.corpus import Corpus
from textmine.corpus.grouping import chosen_documents
from textmine.errors import OptionError
from textmine.formats.tables.results import TABLE_SUFFIXES
from textmine.formats.tables.wordlists import read_lexicon, read_word_list
from textmine.formats.terminologies.files import Terminology, output_format, read_terminology
from textmine.jobs.fingerprints import Inputs
from textmine.jobs.runs import EXPORT, Run
from textmine.jobs.settings import blaming
from textmine.options.corpus import ScopeOptions
from textmine.review.decisions import read_decisions

_READERS: dict[str, Callable[[Path], Any]] = {
    "decisions": read_decisions,
    "lexicon": read_lexicon,
    "phrases": read_word_list,
    "stopwords": read_word_list,
    "terminology": read_terminology,
}


def try_out(runs: list[Run], inputs: Inputs) -> None:
    read, try_encoder = cache(lambda name, path: _READERS[name](path)), cache(_try_encoder)
    exported = {run.source for run in runs}
    for run in runs:
        options = dict(run.options)
        with blaming(run.place):
            inputs.options(run.options)
            contents = {name: read(name, options[name]) for name in _READERS if isinstance(options.get(name), Path)}
            try_encoder(options.get("encoder", "none"))
            written = run.outputs.get("output" if run.command == EXPORT and not options["to"] else "write_back")
            if written:
                output_format(Path(written), contents.get("terminology", Terminology([])))
            if run.table in exported and Path(run.outputs["output"]).suffix.lower() not in TABLE_SUFFIXES:
                raise OptionError(f"An export reads this result. End its output in {', '.join(TABLE_SUFFIXES)}.")


def try_conditions(runs: list[Run], corpus: Corpus) -> None:
    """Metadata is known only after annotation, but that is still before the first analysis."""
    for run in runs:
        if isinstance(run.options, ScopeOptions) and run.options.where:
            with blaming(run.place):
                chosen_documents(corpus, run.options)


def _try_encoder(choice: str) -> None:
    if choice not in ("auto", "none"):
        from textmine.encoder.model import encoder_in_use, load_encoder

        if encoder_in_use(choice, None) == "none":
            load_encoder(choice, None)  # raises, with the cause

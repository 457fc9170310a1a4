"""What one server works on: a corpus, the analyses that have been run on it, and a review."""

import hashlib
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textmine.corpus.corpus import Corpus
from textmine.errors import InputError, OptionError
from textmine.ingest.loading import load_corpus
from textmine.ingest.reading import as_paths
from textmine.options.base import keywords
from textmine.options.catalog import ANALYSES
from textmine.options.corpus import LoadOptions
from textmine.options.export import FORMATS
from textmine.options.flags import flag_name
from textmine.options.workbench import ServeOptions
from textmine.report.page import corpus_facts
from textmine.report.tables import facts_of
from textmine.workbench.controls import chosen_options, command_line, controls_of
from textmine.workbench.results import Result
from textmine.workbench.review import Review, export_name
from textmine.workbench.tasks import Task
from textmine.workbench.words import WordLookup

_AT_ONCE = 3  # analyses; more would only share the same cores, and each needs memory
_KEPT_RUNS = 6  # with options of their own; those with the usual options are always kept


@dataclass(frozen=True)
class Loaded:
    corpus: Corpus
    words: WordLookup
    review: Review


@dataclass(frozen=True)
class AnalysisRun:
    id: str
    command: str  # as it would be typed
    is_usual: bool
    task: Task[Result]

    def status(self) -> dict[str, Any]:
        status = self.task.status()
        learns = status["state"] == "done" and self.task.result.learns
        return status | {"id": self.id, "command": self.command, "learns": learns}


class Session:
    def __init__(self, source: Any, options: ServeOptions) -> None:
        self._options, self._paths = options, as_paths(source) or []
        self._given = keywords(options)
        self._reading = {name: value for name, value in self._given.items() if name in LoadOptions.model_fields}
        self._runs: dict[str, AnalysisRun] = {}
        self._lock, self._turns = threading.Lock(), threading.Semaphore(_AT_ONCE)
        self.analyses = {
            name: analysis
            for name, analysis in ANALYSES.items()
            if options.terminology or "terminology" not in analysis.options.model_fields
        }
        self.loading = Task(lambda: self._load(source))

    def _load(self, source: Any) -> Loaded:
        corpus = load_corpus(source, **self._reading)
        review = Review(self._options.decisions, corpus.annotation.language, self._options.terminology)
        review.listing()
        return Loaded(corpus, WordLookup(corpus), review)

    def setup(self) -> dict[str, Any]:
        """What the page needs before the corpus is read."""
        analyses = [
            {
                "name": name,
                "heading": analysis.layout.heading,
                "explanation": analysis.layout.explanation,
                "reviewed": analysis.layout.reviewed,
                "controls": controls_of(analysis),
                "word_flag": analysis.layout.word_option and flag_name(analysis.layout.word_option),
            }
            for name, analysis in self.analyses.items()
        ]
        terminology = self._options.terminology
        return {
            "title": ", ".join(Path(path).resolve().name for path in self._paths[:3]) or "Workbench",
            "analyses": analyses,
            "decisions": self._options.decisions.name,
            "terminology": terminology and terminology.name,
        }

    def corpus_status(self) -> dict[str, Any]:
        status = self.loading.status()
        if status["state"] != "done":
            return status
        loaded = self.loading.result
        return status | {
            "facts": facts_of(corpus_facts(loaded.corpus)),
            "keys": loaded.corpus.metadata.usable_keys(),
            "words": loaded.words.commonest,
            "formats": list(map(self._format, FORMATS)),
        }

    def _format(self, to: str) -> dict[str, str]:
        language = self.loading.result.corpus.annotation.language
        options = {"to": to, "terminology": self._options.terminology, "language": language, "output": export_name(to)}
        given = {name: value for name, value in options.items() if value}
        command = command_line(["export", self._options.decisions], given)
        return {"name": to, "label": FORMATS[to][0], "file": export_name(to), "command": command}

    def start(self, command: str, typed: dict[str, str]) -> AnalysisRun:
        """The run of an analysis with these options. One that is under way or done is not started again."""
        if command not in self.analyses:
            raise OptionError(f"There is no analysis '{command}' here. Choose among {', '.join(self.analyses)}.")
        analysis, corpus = self.analyses[command], self.loading.result.corpus
        fields, chosen = analysis.options.model_fields, chosen_options(analysis, typed)
        shared = {name: value for name, value in self._given.items() if name in fields and name != "decisions"}
        options = analysis.options.parse(chosen | shared)
        flags = {name: getattr(options, name) for name in fields if name in options.model_fields_set}
        if "decisions" in fields and self._options.decisions.exists():
            flags["decisions"] = self._options.decisions
        line = command_line([command, *(self._paths or [Path("INPUT")])], flags | self._reading)
        key = hashlib.sha256(ascii((command, chosen)).encode()).hexdigest()[:12]
        with self._lock:
            old = self._runs.pop(key, None)
            is_usable = old is not None and old.task.state in ("running", "done")
            task = old.task if old and is_usable else Task(lambda: Result(command, options, corpus), self._turns)
            self._runs[key] = run = AnalysisRun(key, line, not chosen, task)
            for stale in [one for one in self._runs.values() if not one.is_usual][:-_KEPT_RUNS]:
                self._runs.pop(stale.id).task.cancel()
        return run

    def run(self, key: str) -> AnalysisRun:
        if (run := self._runs.get(key)) is None:
            raise InputError("The server no longer has this result. Reload the page to run it again.")
        return run

    def close(self) -> None:
        self.loading.cancel()
        for run in list(self._runs.values()):
            run.task.cancel()

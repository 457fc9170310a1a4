"""The outcome of each run of a job: computed, or taken from an earlier job if nothing has changed."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.cells import cell_len, set_cell_size

from textmine.corpus.corpus import Corpus
from textmine.formats.terminologies.files import NoEntriesError
from textmine.jobs.fingerprints import Inputs, fingerprint, settings_of
from textmine.jobs.folder import OutputFolder
from textmine.jobs.output import write_result
from textmine.jobs.runs import Run
from textmine.jobs.settings import blaming
from textmine.options.base import keywords
from textmine.options.catalog import ANALYSES
from textmine.report.sections import Section, has_rows_for, prepare
from textmine.runtime.progress import log
from textmine.terminology.export import export_synonyms

_PREVIEW_ROWS = 10


@dataclass(frozen=True)
class Outcome:
    run: Run
    names: dict[str, str]  # of its outputs, by option
    record: dict[str, Any]  # what is stored under its fingerprint
    reused: bool

    @property
    def files(self) -> dict[str, str]:
        """The hash of each file, by its name in the output folder. An output that is a folder has several."""
        return {self.names[option] + inside: digest for option, inside, digest in self.record["files"]}

    def manifest_entry(self) -> dict[str, Any]:
        return {
            "name": self.run.title,
            "command": self.run.command,
            "files": list(self.files),
            "settings": settings_of(self.run.options),
            **{key: self.record[key] for key in ("encoder", "rows", "summary", "seconds") if key in self.record},
            "reused": self.reused,
        }


@dataclass(frozen=True)
class Runner:
    corpus: Corpus
    corpus_fingerprint: str
    inputs: Inputs
    folder: OutputFolder
    report_rows: int

    def outcome_of(self, run: Run, names: dict[str, str], source: Outcome | None) -> Outcome:
        suffixes = {option: Path(name).suffix.lower() for option, name in run.outputs.items()}
        with blaming(f"{run.place}{f' ({run.title})' if run.labels else ''}"):
            models = self._models(run)
            given = source.record["files"] if source else None
            settings = self.inputs.options(run.options)
            key = fingerprint(self.corpus_fingerprint, run.command, settings, models, suffixes, given)
            record = self.folder.recall(key)
            reused = bool(record) and self._is_usable(record) and not self.folder.is_edited(names["output"])
            if not reused:
                record = self._compute(run, names, source) | models
                self.folder.remember(key, record)
        took = "unchanged" if reused else f"{record['seconds']:.1f} s"
        log.info("%s: %s rows (%s)", names["output"], f"{record['rows']:,}", took)
        return Outcome(run, names, record, reused)

    def _is_usable(self, record: dict[str, Any]) -> bool:
        is_whole = all(self.folder.find(digest) for *_, digest in record["files"])
        return is_whole and ("section" not in record or has_rows_for(record["section"], self.report_rows))

    def _models(self, run: Run) -> dict[str, str]:
        """What `auto` comes to depends on the machine, and may change from one run to the next."""
        if not hasattr(run.options, "encoder"):
            return {}
        from textmine.encoder.model import encoder_in_use

        return {"encoder": encoder_in_use(run.options.encoder, self.corpus.annotation.language)}

    def _compute(self, run: Run, names: dict[str, str], source: Outcome | None) -> dict[str, Any]:
        started = time.perf_counter()
        with self.folder.scratch() as scratch:
            paths = {option: scratch / name for option, name in names.items()}
            record = self._export(run, source, paths["output"]) if source else self._analyze(run, paths, names)
            record["files"] = [
                (option, file.as_posix().removeprefix(path.as_posix()), self.folder.hold(file))
                for option, path in paths.items()
                for file in (sorted(path.iterdir()) if path.is_dir() else [path])
                if file.exists()
            ]
        return record | {"seconds": round(time.perf_counter() - started, 3)}

    def _analyze(self, run: Run, paths: dict[str, Path], names: dict[str, str]) -> dict[str, Any]:
        options = keywords(run.options) | {option: path for option, path in paths.items() if option != "output"}
        result = ANALYSES[run.command].function(self.corpus, **options)
        write_result(run.command, result, paths["output"], self.corpus, options, self.folder.path / names["output"])
        section = prepare(Section(run.title, run.command, result, run.options), self.corpus, self.report_rows)
        summary = {name: fact for name, fact in result.attrs.get("summary", {}).items() if name != "written_back"}
        return {"rows": section["tables"][0]["total"], "summary": summary, "section": section}

    def _export(self, run: Run, source: Outcome, path: Path) -> dict[str, Any]:
        name = source.names["output"]
        self.folder.copy(source.files[name], pairs := path.with_name(name))
        options: dict[str, Any] = (
            {"language": self.corpus.annotation.language} | keywords(run.options) | {"output": path}
        )
        try:
            written = export_synonyms(pairs, **options)
        except NoEntriesError:  # as before the first review, which needs the job's other results
            log.warning("%s is not written, since it has no entry yet.", path.name)
            return {"rows": 0, "summary": {}}
        return {"rows": len(written), "summary": written.attrs.get("summary", {})}


def preview(outcomes: list[Outcome]) -> str:
    """The best rows of the first result that is to be reviewed, as lines for a terminal."""
    reviewed = {name for name, analysis in ANALYSES.items() if analysis.preview}
    outcome = next((one for one in outcomes if one.run.command in reviewed and one.record["rows"]), None)
    if outcome is None:
        return ""
    wanted = ANALYSES[outcome.run.command].preview
    columns = [column for column in outcome.record["section"]["tables"][0]["columns"] if column["name"] in wanted]
    cells = [[column["name"], *map(_cell, column["values"][:_PREVIEW_ROWS])] for column in columns]
    widths = [max(map(cell_len, column)) for column in cells]
    lines = ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in zip(*cells, strict=True)]
    more = outcome.record["rows"] - _PREVIEW_ROWS
    return "\n".join([*lines, *([f"... and {more:,} more in {outcome.names['output']}"] if more > 0 else []), "", ""])


def _cell(value: object) -> str:
    text = f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
    return "".join(character if character.isprintable() else " " for character in text)

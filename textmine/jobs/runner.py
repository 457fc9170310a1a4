"""Run a job: check its config, annotate once, do what has changed, and publish all the results together."""

import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from textmine.jobs.config import Overrides, read_config
from textmine.jobs.fingerprints import Inputs, settings_of, versions
from textmine.jobs.folder import MANIFEST, OutputFolder, write_record
from textmine.jobs.indexing import INDEX, corpus_of, survey
from textmine.jobs.outcomes import Outcome, Runner, preview
from textmine.jobs.plan import Plan, make_plan
from textmine.jobs.preflight import try_conditions, try_out
from textmine.jobs.runs import EXPORT, Run, file_names
from textmine.jobs.settings import blaming
from textmine.jobs.subcorpora import split_runs
from textmine.report.page import write_page
from textmine.report.sections import rows_per_section, shortened
from textmine.runtime.progress import track

REPORT = "report.html"
_RESERVED = (REPORT, MANIFEST, INDEX)


@dataclass(frozen=True)
class JobResult:
    """What a job made. Printed, it shows the best rows to review, if any, and then the report's path."""

    folder: Path
    report: Path
    results: dict[str, Path]  # by title, such as "rules, min_count=10"
    manifest: dict[str, Any]
    preview: str

    def __str__(self) -> str:
        return f"{self.preview}Report: {self.report}"


def run_job(config: str | Path, overrides: Overrides = ()) -> JobResult:
    """Run the analyses of a TOML job. A rerun does only what has changed, and an interrupted job resumes.

    `overrides` replace keys of the config: `["rules.min_count=10"]`, or `{"rules.min_count": 10}`.
    """
    started = time.perf_counter()
    plan = make_plan(read_config(Path(config), overrides))
    inputs = Inputs()
    try_out(plan.runs, inputs)
    with blaming(str(config)):
        sources = survey(plan, inputs)
    inputs.hash(Path(config).expanduser().resolve())
    folder = OutputFolder(plan.job.output, inputs.hashes)
    _named(_with_exports([run for run in plan.runs if not run.split_by]), folder)

    with folder:
        corpus, about_corpus = corpus_of(plan, sources, folder)
        try_conditions(plan.runs, corpus)
        runs = split_runs(plan.runs, corpus)
        report_rows = rows_per_section(sum(run.command != EXPORT for run in runs))
        runner = Runner(corpus, sources.fingerprint, inputs, folder, report_rows)
        outcomes = _run_all(_with_exports(runs), runner)
        files = {name: digest for outcome in outcomes for name, digest in outcome.files.items()}
        files[REPORT] = _hold_report(plan.job.title, outcomes, runner)
        manifest = _manifest(plan, inputs, about_corpus, outcomes, files, time.perf_counter() - started)
        with folder.scratch() as scratch:
            write_record(scratch / MANIFEST, manifest, indent=2)
            files[MANIFEST] = folder.hold(scratch / MANIFEST)
        folder.publish(files)
        results = {outcome.run.title: folder.path / outcome.names["output"] for outcome in outcomes}
        return JobResult(folder.path, folder.path / REPORT, results, folder.manifest(), preview(outcomes))


def _with_exports(runs: list[Run]) -> list[tuple[Run, int | None]]:
    """Each run with the number of the run that it reads. An export is repeated for every run of its source."""
    analyses = [run for run in runs if run.command != EXPORT]
    return [(run, None) for run in analyses] + [
        (replace(export, labels=source.labels + export.labels), number)
        for export in runs
        for number, source in enumerate(analyses)
        if source.table == export.source
    ]


def _named(runs: list[tuple[Run, int | None]], folder: OutputFolder) -> list[dict[str, str]]:
    names = file_names([run for run, _ in runs], _RESERVED)
    folder.check_free([REPORT, MANIFEST, *(name for own in names for name in own.values())])
    return names


def _run_all(runs: list[tuple[Run, int | None]], runner: Runner) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for (run, source), names in track(zip(runs, _named(runs, runner.folder), strict=True), "Analyses", len(runs)):
        outcomes.append(runner.outcome_of(run, names, None if source is None else outcomes[source]))
    return outcomes


def _hold_report(title: str | None, outcomes: list[Outcome], runner: Runner) -> str:
    sections = [
        shortened(one.record["section"], runner.report_rows)
        | {"title": one.run.table, "labels": one.run.labels_in_words, "file": one.names["output"]}
        for one in outcomes
        if "section" in one.record
    ]
    with runner.folder.scratch() as scratch:
        write_page(sections, [one.run.options for one in outcomes], runner.corpus, scratch / REPORT, title)
        return runner.folder.hold(scratch / REPORT)


def _manifest(
    plan: Plan, inputs: Inputs, corpus: dict[str, Any], outcomes: list[Outcome], files: dict[str, str], seconds: float
) -> dict[str, Any]:
    encoders = {outcome.record.get("encoder", "none") for outcome in outcomes} - {"none"}
    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(seconds, 3),
        "versions": versions(),
        "models": {"annotator": corpus["counts"]["annotator"], "encoders": sorted(encoders)},
        "corpus": {"settings": {"inputs": plan.job.inputs, **settings_of(plan.loading)}, **corpus},
        "results": [outcome.manifest_entry() for outcome in outcomes],
        "files": dict(files),
        "inputs": inputs.listing(),
    }

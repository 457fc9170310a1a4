"""From a config to the runs that it asks for: one for each table, swept value and subcorpus."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from textmine.errors import OptionError, option, suggest, the_option
from textmine.jobs.config import Config, Setting, Table
from textmine.jobs.output import check_format
from textmine.jobs.runs import EXPORT, Run, refuse_too_many, safe_name
from textmine.jobs.settings import blaming, check, keys_of, refuse_unknown, takes_list
from textmine.options.base import ComputeOptions, Options
from textmine.options.catalog import ANALYSES
from textmine.options.corpus import LoadOptions
from textmine.options.export import FORMATS, ExportOptions
from textmine.options.jobs import (
    PLAIN_NAME,
    AnalysisStepOptions,
    ExportStepOptions,
    JobOptions,
    StepOptions,
    is_plain_name,
)


@dataclass(frozen=True)
class Plan:
    job: JobOptions
    loading: LoadOptions
    runs: list[Run]  # exports come last


def make_plan(config: Config) -> Plan:
    """Check the whole config. Nothing is read but the names of files."""
    commands = {name: _command_of(name, table) for name, table in config.tables.items()}
    shared = {key for command in commands.values() for key in keys_of(*_declared(command))} - {*keys_of(StepOptions)}
    _check_keys(config, commands, shared)
    job = check(JobOptions, config.top.settings, config.top.place)
    loading = check(LoadOptions, config.top.settings, config.top.place)
    if not commands:
        raise OptionError(f"{config.path}: The job has nothing to do. Add a table, such as [synonyms] or [rules].")
    defaults = {key: setting for key, setting in config.top.settings.items() if key in shared}
    runs = [
        run
        for name, table in config.tables.items()
        for run in _runs_of(name, Table(table.place, _taken(defaults, commands[name]) | table.settings), commands)
    ]
    refuse_too_many(len(runs), str(config.path))
    return Plan(job, loading, sorted(runs, key=lambda run: run.command == EXPORT))


def _taken(defaults: dict[str, Setting], command: str) -> dict[str, Setting]:
    """The keys above the first table apply to every command that has them."""
    return {key: setting for key, setting in defaults.items() if key in keys_of(*_declared(command))}


def _command_of(name: str, table: Table) -> str:
    given = table.settings.get("command")
    command, known = given.value if given and given.value else name, [*ANALYSES, EXPORT]
    if command not in known:
        advice = suggest(str(command).lower(), known) or (
            f" Name the table after one of {', '.join(known)}, or give it one as its `command`. "
            "Settings for the whole job go above the first table."
        )
        raise OptionError(f"{given.place if given else table.place}: Unknown command '{command}'.{advice}")
    return command


def _declared(command: str) -> tuple[type[StepOptions], type[Options]]:
    if command == EXPORT:
        return ExportStepOptions, ExportOptions
    return AnalysisStepOptions, ANALYSES[command].options


def _check_keys(config: Config, commands: dict[str, str], shared: set[str]) -> None:
    for_whole_job = keys_of(JobOptions, LoadOptions)
    for name, table in config.tables.items():
        known = keys_of(*_declared(commands[name]))
        for key, setting in table.settings.items():
            if key in for_whole_job and key not in known:
                raise OptionError(f"{setting.place}: '{key}' is for the whole job. Move it above the first table.")
        refuse_unknown(table.settings, known)
    refuse_unknown(config.top.settings, [*for_whole_job, *shared])
    for key, setting in config.top.settings.items():
        if key in for_whole_job and key != "inputs" and isinstance(setting.value, list):
            raise OptionError(f"{setting.place}: '{key}' takes one value, since the corpus is annotated only once.")


def _runs_of(name: str, table: Table, commands: dict[str, str]) -> Iterator[Run]:
    command = commands[name]
    own, declared = _declared(command)
    step = check(own, table.settings, table.place)
    swept = {
        key: _choices(key, setting) for key, setting in table.settings.items() if _is_sweep(declared, key, setting)
    }
    refuse_too_many(math.prod(map(len, swept.values())), table.place)
    for choices in product(*swept.values()):
        chosen = dict(zip(swept, choices, strict=True))
        settings = table.settings | chosen
        labels = tuple((key, _label(setting.value)) for key, setting in chosen.items())
        if isinstance(step, AnalysisStepOptions):
            output = step.output or safe_name(name) + ("" if "" in ANALYSES[command].saves else f".{step.table_format}")
            with blaming(table.place):
                check_format(command, Path(output))
            options = check(declared, settings, table.place)
            outputs = {"output": output} | _other_outputs(settings)
            yield Run(name, command, options, outputs, table.place, labels, step.split_by or None)
        elif isinstance(step, ExportStepOptions):
            # The real output is a path that the runner chooses.
            export = check(ExportOptions, settings | {"output": Setting(".", table.place, Path())}, table.place)
            if export.decisions is None and export.min_score is None:
                raise OptionError(f"{table.place}: Say which pairs to trust: give decisions or {option('min_score')}.")
            _, usual = FORMATS[export.to or "solr"]
            suffix = export.terminology.suffix if export.terminology and not export.to else usual
            outputs = {"output": step.output or safe_name(name) + suffix}
            yield Run(name, command, export, outputs, table.place, labels, source=_source(step, table, commands))


def _other_outputs(settings: dict[str, Setting]) -> dict[str, str]:
    setting = settings.get("write_back")
    if setting is None or setting.value is None:
        return {}
    if not is_plain_name(str(setting.value)):
        raise OptionError(f"{setting.place}: {the_option('write_back')} cannot be {setting.value!r}: {PLAIN_NAME}.")
    return {"write_back": setting.value}


def _is_sweep(declared: type[Options], key: str, setting: Setting) -> bool:
    """A list sweeps an option that takes one value. An option that takes a list needs a list of lists."""
    if key not in keys_of(declared) or key in keys_of(ComputeOptions) or not isinstance(setting.value, list | tuple):
        return False
    return not takes_list(declared, key) or any(isinstance(one, list | tuple | dict) for one in setting.value)


def _choices(key: str, setting: Setting) -> list[Setting]:
    if not setting.value:
        raise OptionError(f"{setting.place}: The list for '{key}' is empty. Give it values, or remove the key.")
    return [replace(setting, value=value) for value in {repr(value): value for value in setting.value}.values()]


def _label(value: Any) -> str:
    if isinstance(value, dict):
        return "+".join(f"{key}={_label(one)}" for key, one in value.items())
    if isinstance(value, list | tuple):
        return "+".join(map(_label, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _source(step: ExportStepOptions, table: Table, commands: dict[str, str]) -> str:
    sources = [name for name, command in commands.items() if command in ANALYSES and ANALYSES[command].preview]
    likely = [name for name in sources if ANALYSES[commands[name]].has_pairs] or sources
    if not sources:
        raise OptionError(f"{table.place}: There is nothing to export. Add a [synonyms] table.")
    if step.from_ in sources or (step.from_ is None and len(likely) == 1):
        return step.from_ or likely[0]
    choices = " or ".join(f'from = "{name}"' for name in sources)
    raise OptionError(f"{table.settings.get('from', table).place}: Say what to export: {choices}.")

"""The commands. Each checks its options, calls one public function, and shows or writes what comes back."""

from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import click

import textmine
from textmine.cli.flags import flag_name, flags_for, given
from textmine.cli.terminal import STANDARD_OUTPUT, print_summary, reporting, show_table
from textmine.errors import OptionError, Spelling
from textmine.jobs.output import as_frame, check_format, write_result
from textmine.options.base import public_name
from textmine.options.catalog import ANALYSES, COMMANDS, EXPORT, SERVE
from textmine.options.corpus import IndexOptions, LoadOptions
from textmine.runtime.files import writing_to
from textmine.runtime.progress import log

PURPOSES = {name: command.purpose for name, command in COMMANDS.items()} | {"run": "Run the analyses of a TOML job."}


@cache
def build_command(name: str) -> click.Command:
    inputs = click.Argument(["inputs"], nargs=-1, required=True, metavar="INPUT...")
    quiet = click.Option(["-q", "--quiet"], is_flag=True, help="Print no progress and no summary.")
    action: Any
    if name == "index":
        action, parameters = _index, [inputs, *flags_for(IndexOptions)]
    elif name == "export":
        action, parameters = _export, [click.Argument(["pairs"]), *flags_for(EXPORT.options)]
    elif name == "serve":
        action, parameters = _serve, [inputs, *flags_for(SERVE.options)]
    elif name == "run":
        overrides = click.Option(["overrides", "--set"], multiple=True, metavar="KEY=VALUE", help="Override a key.")
        action, parameters = _run, [click.Argument(["config"]), overrides]
    else:
        output = click.Option(
            ["-o", "--output"],
            type=Path,
            metavar="FILE",
            help="Write every row here: csv, tsv, jsonl, parquet, xlsx, or html for a report.",
        )
        action, parameters = partial(_analyze, name), [inputs, output, *flags_for(ANALYSES[name].options, LoadOptions)]

    def callback(quiet: bool, **values: Any) -> None:
        with reporting(quiet, spelling_for(name)):
            action(**values)

    return click.Command(name, callback=callback, params=[*parameters, quiet], help=PURPOSES[name])


def spelling_for(name: str) -> Spelling:
    """How this command's user writes each option: as a flag, if the command has it."""
    return {public_name(str(flag.name)): flag_name(str(flag.name)) for flag in build_command(name).params}.get


def _analyze(name: str, inputs: tuple[str, ...], output: Path | None, **values: Any) -> None:
    analysis = ANALYSES[name]
    options, loading = given(values, analysis.options), given(values, LoadOptions)
    if output:
        check_format(name, output)
    _check_outputs([path for path in (output, options.get("write_back")) if path], inputs, loading, options)
    corpus = textmine.load_corpus(inputs, **loading)
    result = analysis.function(corpus, **options)
    if output:
        write_result(name, result, output, corpus, options)
    else:
        show_table(as_frame(result))
    outcome = _rows(result) if hasattr(result, "columns") else "Results"
    print_summary(f"{outcome} in {output}" if output else outcome, result, corpus)


def _rows(frame: Any) -> str:
    return f"{len(frame):,} row{'s' * (len(frame) != 1)}"


def _check_outputs(
    outputs: list[Path], inputs: tuple[str, ...], loading: dict[str, Any], options: dict[str, Any]
) -> None:
    from textmine.formats.overwriting import files_behind, files_named_in, refuse_to_overwrite, would_be_read

    if len({output.resolve() for output in outputs}) < len(outputs):
        raise OptionError(f"-o and --write-back both name {outputs[0]}. Give each a file of its own.")
    reading = LoadOptions.parse(loading)
    for output in outputs:
        read = chain(files_behind(inputs, reading), files_named_in(options.items()))
        refuse_to_overwrite(output, read)
        if output == options.get("write_back") and would_be_read(output, inputs, reading):
            log.warning("%s lies in an input folder, so later runs will read it as documents. Move it out.", output)


def _index(inputs: tuple[str, ...], **values: Any) -> None:
    options = given(values, IndexOptions)
    print_summary(f"Index in {options['output']}", textmine.index_corpus(inputs, **options))


def _export(pairs: str, **values: Any) -> None:
    options = given(values, EXPORT.options)
    written = textmine.export_synonyms(pairs, **options)
    print_summary(f"{_rows(written)} in {options['output']}", written)


def _serve(inputs: tuple[str, ...], **values: Any) -> None:
    SERVE.function(inputs, **given(values, SERVE.options))


def _run(config: str, overrides: tuple[str, ...]) -> None:
    job = textmine.run_job(config, overrides=overrides)
    with writing_to(STANDARD_OUTPUT):
        click.echo(job)

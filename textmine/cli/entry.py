"""Starts a command, and turns each way in which it can end into a message and an exit status."""

import sys
from collections.abc import Sequence

import click

import textmine
from textmine.cli.commands import PURPOSES, build_command, spelling_for
from textmine.cli.process import INTERRUPTED
from textmine.errors import ResourceError, TextmineError, spell


class _Commands(click.Group):
    """Builds only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(PURPOSES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return build_command(cmd_name) if cmd_name in PURPOSES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(PURPOSES.items()))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(textmine.__version__, prog_name="textmine")
def program() -> None:
    """Mine documents for synonyms, terms, collocations, rules, sequences and word networks.

    Each command takes raw files, folders or a saved index: textmine COMMAND INPUT... [-o FILE]
    """


def run(arguments: Sequence[str]) -> int:
    """Run a command and return its exit status."""
    try:
        with program.make_context("textmine", list(arguments)) as context:
            program.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.NoSuchOption as error:
        return _fail(_explain_unknown(error), 2)
    except click.ClickException as error:
        error.show()
        return 2
    except TextmineError as error:
        return _fail(spell(error.message, spelling_for(arguments[0])), 1 if isinstance(error, ResourceError) else 2)
    except MemoryError:
        return _fail("Out of memory. Raise the thresholds, or use fewer workers.", 1)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        return 0
    except (KeyboardInterrupt, SystemError) as error:
        if not _is_interruption(error):
            raise
        return _fail(INTERRUPTED, 130)
    return 0


def _is_interruption(error: BaseException | None) -> bool:
    """When Ctrl-C arrives during a kernel, numba wraps it in SystemErrors."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_interruption(error.__cause__))


def _explain_unknown(error: click.NoSuchOption) -> str:
    owners = [name for name in PURPOSES if any(error.option_name in flag.opts for flag in build_command(name).params)]
    if not owners:
        return f"{error.format_message()} See --help."
    return f"{error.option_name} does not apply here. It belongs after one of these commands: {', '.join(owners)}."


def _fail(message: str, status: int) -> int:
    click.echo(f"textmine: {message}", err=True)
    return status

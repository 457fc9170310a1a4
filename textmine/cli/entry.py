"""Starts a command, and turns each way in which it can end into a message and an exit status."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

import textmine
from textmine.cli.commands import PURPOSES, build_command, spelling_for
from textmine.errors import ResourceError, TextmineError, spell
from textmine.runtime.executors import collect_garbage_seldom

_SECONDS_TO_EXIT = 1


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
        return _fail("Interrupted. Files from earlier runs are unchanged.", 130)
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


def _prepare_streams() -> None:
    """Neither a stream that the caller closed nor a word that its encoding lacks is a reason to fail."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or Path(os.devnull).open("w")  # noqa: SIM115
        stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)


def main() -> NoReturn:
    _prepare_streams()
    collect_garbage_seldom()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package's metadata
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = run(sys.argv[1:])
    sys.stderr.flush()
    if status:  # a kernel may still be running on another thread, and the exit would wait for it
        deadline = threading.Timer(_SECONDS_TO_EXIT, os._exit, [status])
        deadline.daemon = True
        deadline.start()
    gc.freeze()  # spares the exit a last collection of every library's objects
    sys.exit(status)

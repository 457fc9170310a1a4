"""The command line."""

from textmine.cli.process import main

__all__ = ["main"]

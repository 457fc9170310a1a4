"""Write one analysis's result where the user asked.

A result is a DataFrame, or an object with `to_frame()` and `attrs`. Such an object may also have `save(path)`,
for the outputs that are not a table: a folder, or a format of its own.
"""

from pathlib import Path
from typing import Any

from textmine.errors import OptionError
from textmine.jobs.catalog import ANALYSES

# What the `save` method of an analysis's result can write. No suffix means a folder.
OWN_FORMATS = {"vectors": (".txt", ".vec"), "network": ("", ".graphml", ".png", ".svg", ".pdf")}


def as_frame(result: Any) -> Any:
    import pandas as pd

    return result if isinstance(result, pd.DataFrame) else result.to_frame()


def check_format(command: str, output: Path) -> None:
    """Refuse an output that cannot be written, before any work is done."""
    from textmine.formats.tables.results import TABLE_SUFFIXES

    suffixes = (*TABLE_SUFFIXES, ".html", *OWN_FORMATS.get(command, ()))
    if output.suffix.lower() not in suffixes:
        raise OptionError(
            f"Cannot tell a format from the name {output}. End it in {', '.join(filter(None, suffixes))}."
        )
    if output.suffix and output.is_dir():
        raise OptionError(f"{output} is a folder. Name a file.")


def write_result(command: str, result: Any, output: Path, corpus: Any, options: dict[str, Any]) -> None:
    suffix = output.suffix.lower()
    if suffix == ".html":
        from textmine.report.page import Section, write_report

        write_report([Section(command, command, result, ANALYSES[command].options.parse(options))], corpus, output)
    elif command == "network" and suffix in OWN_FORMATS[command]:
        from textmine.plots.pictures import save_network

        save_network(result, output)
    elif suffix in OWN_FORMATS.get(command, ()):
        result.save(output)
    else:
        from textmine.formats.tables.results import write_table

        write_table(as_frame(result), output)

"""Write one analysis's result where the user asked.

A result is a DataFrame, or an object with `to_frame()` and `attrs`. Such an object may also have `save(path)`,
for a format of its own.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from textmine.errors import OptionError
from textmine.options.catalog import ANALYSES

# Columns of a network's tables. In a list that is reviewed, they are the reviewer's.
_ALSO_TYPED = ("note", "meaning", "source", "target", "topic", "value", "context", "kind")


def as_frame(result: Any) -> Any:
    import pandas as pd

    return result if isinstance(result, pd.DataFrame) else result.to_frame()


def check_format(command: str, output: Path) -> None:
    """Refuse an output that cannot be written, before any work is done."""
    from textmine.formats.tables.results import TABLE_SUFFIXES

    suffixes = (*TABLE_SUFFIXES, ".html", *ANALYSES[command].saves)
    if output.suffix.lower() not in suffixes:
        raise OptionError(
            f"Cannot tell a format from the name {output}. End it in {', '.join(filter(None, suffixes))}."
        )
    if output.suffix and output.is_dir():
        raise OptionError(f"{output} is a folder. Name a file.")


def write_result(
    command: str, result: Any, output: Path, corpus: Any, options: dict[str, Any], earlier: Path | None = None
) -> None:
    """`earlier` is the file that the output will replace, if that lies elsewhere."""
    analysis, suffix = ANALYSES[command], output.suffix.lower()
    if suffix == ".html":
        from textmine.report.page import Section, write_report

        write_report([Section(command, command, result, analysis.options.parse(options))], corpus, output)
    elif suffix in analysis.saves and analysis.saver:
        resolve_name(f"textmine.plots.{analysis.saver}")(result, output)
    elif suffix in analysis.saves:
        result.save(output)
    elif analysis.preview:
        from textmine.report.meanings import meaning_of
        from textmine.review.typed_decisions import write_keeping_decisions

        def is_computed(column: str) -> bool:
            return column not in _ALSO_TYPED and bool(
                column in ("decision", "accepted_as") or meaning_of(column, analysis.layout)
            )

        write_keeping_decisions(result, output, earlier or output, corpus.annotation.language, is_computed)
    else:
        from textmine.formats.tables.results import write_table

        write_table(as_frame(result), output)

"""The few best rows of a job, as lines for a terminal."""

from rich.cells import cell_len, set_cell_size

from textmine.jobs.performing import Outcome
from textmine.options.catalog import ANALYSES

_ROWS = 10


def preview(outcomes: list[Outcome]) -> str:
    """Of the first result that is to be reviewed, if there is one. An enrichment's relations take turns."""
    reviewed = {name for name, analysis in ANALYSES.items() if analysis.preview}
    outcome = next((one for one in outcomes if one.run.command in reviewed and one.record["rows"]), None)
    if outcome is None:
        return ""
    wanted = ANALYSES[outcome.run.command].preview
    columns = [column for column in outcome.record["section"]["tables"][0]["columns"] if column["name"] in wanted]
    cells = [[column["name"], *map(_cell, column["values"][:_ROWS])] for column in columns]
    widths = [max(map(cell_len, column)) for column in cells]
    lines = ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in zip(*cells, strict=True)]
    more = outcome.record["rows"] - _ROWS
    return "\n".join([*lines, *([f"... and {more:,} more in {outcome.names['output']}"] if more > 0 else []), "", ""])


def _cell(value: object) -> str:
    text = f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
    return "".join(character if character.isprintable() else " " for character in text)

"""Write docs/reference.md from the declarations of the options. A test checks that the page is current."""

from collections.abc import Iterator
from pathlib import Path

from pydantic.fields import FieldInfo

from textmine.cli.commands import PURPOSES
from textmine.cli.flags import flag_name, own_fields_first, placeholder, shown_default
from textmine.options.base import public_name
from textmine.options.catalog import ANALYSES, COMMANDS
from textmine.options.corpus import LoadOptions, SelectionOptions
from textmine.options.jobs import AnalysisStepOptions, ExportStepOptions, JobOptions

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"

INTRODUCTION = """\
# Command and config reference

<!-- Written by scripts/write_reference.py. Edit the declarations in textmine/options/ instead. -->

```text
textmine COMMAND INPUT... [-o FILE] [OPTIONS]
```

An input is a file, a folder, a glob or a saved index. The extension of `-o` picks the
[format](formats.md#result-tables), and the file gets every row; `.html` gives a [report](report.md). Without `-o`, a
terminal shows the best rows and a pipe gets all of them as CSV. Progress and a summary with every threshold in force
go to standard error; `-q` turns them off.

Each flag is also a keyword in Python and a key in a [job](jobs.md): `--min-count` is `min_count`. In Python, `--for` is
`for_`.

| Exit status | Meaning |
|---|---|
| 0 | Success, also if the result is empty |
| 1 | The machine or the cluster failed: a full disk, a killed worker, a folder that another run holds |
| 2 | Bad usage or input |
| 130 | Interrupted |
"""

Fields = dict[str, FieldInfo]


def table(fields: Fields, *, as_keys: bool = False) -> str:
    rows = [f"| {'Key' if as_keys else 'Option'} | Default | Meaning |", "|---|---|---|"]
    for name, field in fields.items():
        usage = public_name(name) if as_keys else f"{flag_name(name)} {placeholder(name, field)}".strip()
        default = "required" if field.is_required() else shown_default(field)
        cells = (f"`{usage}`", default, str(field.description))
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(rows) + "\n"


def without(fields: Fields, shared: Fields) -> Fields:
    """The fields that are not just the shared ones of the same name."""
    return {
        name: field
        for name, field in fields.items()
        if name not in shared or field.description != shared[name].description
    }


def sections() -> Iterator[str]:
    reading = own_fields_first(LoadOptions)
    selecting = without(own_fields_first(SelectionOptions), reading)
    yield INTRODUCTION
    yield f"## Reading\n\nFor `index` and every analysis. In Python, `load_corpus` takes them.\n\n{table(reading)}"
    yield f"## What counts\n\nFor every analysis. See [the corpus](corpus.md).\n\n{table(selecting)}"
    for name, command in COMMANDS.items():
        fields = own_fields_first(command.options)
        lacking = [f"`{flag_name(key)}`" for key in selecting if key not in fields and name in ANALYSES]
        remark = f" It has no {' or '.join(lacking)}." if lacking else ""
        yield f"## {name}\n\n{PURPOSES[name]} In Python: `{command.function_name}`.{remark}\n"
        yield table(without(fields, reading | selecting))
    yield f"## run\n\n{PURPOSES['run']} In Python: `run_job`. `--set KEY=VALUE` overrides a key.\n"
    for place, declared in (
        ("above the first table", JobOptions),
        ("in the table of an analysis", AnalysisStepOptions),
        ("in the table of an export", ExportStepOptions),
    ):
        yield f"Besides the options above, these keys stand {place}:\n"
        yield table(own_fields_first(declared), as_keys=True)


def reference() -> str:
    return "\n".join(sections())


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")

"""The keys that only a job's config has. All others are the options of the commands."""

from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from textmine.options.base import Options

PLAIN_NAME = "give a plain file name, since results go into the job's output folder"


def is_plain_name(name: str) -> bool:
    return bool(name) and not name.startswith(".") and PureWindowsPath(name).name == name


def _as_list(value: Any) -> Any:
    return (value,) if isinstance(value, str | Path) else value


class JobOptions(Options):
    """Keys above the first table."""

    inputs: Annotated[tuple[Path, ...], BeforeValidator(_as_list)] = Field(
        min_length=1, description="Files, folders, globs or saved indexes."
    )
    output: Path = Field(description="The folder for the results, the report and the manifest.")
    title: str | None = Field(None, description="The heading of the report. Default: the input's name.")


class StepOptions(Options):
    """Keys of each table."""

    command: str | None = Field(None, description="The analysis, or export. Default: the name of the table.")
    output: str | None = Field(
        None, description="A file name in the output folder; its extension picks the format. Default: the table's name."
    )

    @field_validator("output")
    @classmethod
    def _is_plain_name(cls, name: str | None) -> str | None:
        if name is not None and not is_plain_name(name):
            raise ValueError(PLAIN_NAME)
        return name


class AnalysisStepOptions(StepOptions):
    table_format: Literal["csv", "tsv", "jsonl", "parquet", "xlsx"] = Field(
        "csv", description="The format of result tables that have no output of their own."
    )
    split_by: str | None = Field(
        None,
        description="Run once for each value of this metadata key; or for each period of its dates, as in date:month.",
    )


class ExportStepOptions(StepOptions):
    from_: str | None = Field(None, description="The table whose result is exported. Default: the only one with pairs.")

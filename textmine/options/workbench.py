"""Options of the workbench."""

from pathlib import Path

from pydantic import Field

from textmine.options.corpus import LoadOptions
from textmine.options.encoder import EncoderOptions


class ServeOptions(EncoderOptions, LoadOptions):
    decisions: Path = Field(
        Path("decisions.csv"), description="The file that every decision is saved in at once: csv, tsv or xlsx."
    )
    terminology: Path | None = Field(None, description="A terminology to review additions to, as enrich takes it.")
    port: int = Field(0, ge=0, le=65535, description="The port on this computer. 0 takes a free one.")
    no_browser: bool = Field(False, description="Only print the address, and open no browser.")

"""The option that chooses a pretrained encoder, and the one that replaces the synonym model."""

from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from textmine.options.base import Options


class EncoderOptions(Options):
    encoder: str = Field(
        "auto",
        min_length=1,
        description="Pretrained ONNX phrase encoder: auto (for English), none, a Hugging Face name or a folder.",
    )

    @field_validator("encoder", mode="before")
    @classmethod
    def _accept_path(cls, encoder: Any) -> Any:
        return str(encoder.absolute()) if isinstance(encoder, Path) else encoder


class RankerOptions(EncoderOptions):
    ranker: Path | None = Field(
        None, description="A synonym model from scripts/fit_ranker.py, in place of the shipped one."
    )

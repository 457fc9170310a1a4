"""The decisions file of a workbench, and what is made from it."""

import hashlib
import tempfile
import threading
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from textmine.errors import InputError, OptionError
from textmine.options.export import FORMATS
from textmine.report.review import entries_of
from textmine.report.template import as_json
from textmine.review.decision_file import DecisionFile
from textmine.review.decisions import Decision, standing
from textmine.review.groups import accepted_groups
from textmine.terminology.export import export_synonyms


class Review:
    def __init__(self, path: Path, language: str | None, terminology: Path | None) -> None:
        self._file, self._language, self._terminology = DecisionFile(path, language), language, terminology
        self._lock = threading.RLock()
        self._keys: dict[tuple[str, str], dict[str, Any]] = {}
        self._listed: tuple[pd.DataFrame, dict[str, Any]] | None = None

    def decisions(self) -> pd.DataFrame:
        with self._lock:
            return self._file.read()

    def listing(self, known: str = "") -> dict[str, Any]:
        """The decisions as the file has them now, unless they are still the `known` version."""
        with self._lock:
            decisions = self._file.read()
            if self._listed is None or self._listed[0] is not decisions:
                entries = entries_of(decisions, self._language, self._keys)
                version = hashlib.sha256(as_json(entries).encode(errors="replace")).hexdigest()[:16]
                self._listed = decisions, {"version": version, "entries": entries}
            listing = self._listed[1]
        return {"version": known} if listing["version"] == known else listing

    def change(self, changes: Sequence[Decision]) -> dict[str, Any]:
        """Record decisions in their order. One that is empty is withdrawn."""
        with self._lock:
            for is_decided, run in groupby(changes, lambda change: bool(change.decision)):
                (self._file.record if is_decided else self._file.withdraw)(list(run))
            return self.listing()

    def groups(self) -> list[dict[str, Any]]:
        return [group._asdict() for group in accepted_groups(self.decisions(), self._language)]

    def split(self, words: Sequence[str], leaving: Sequence[str], pos: str) -> dict[str, Any]:
        """Part some words from the rest of their group, by rejecting every pair across the cut."""
        staying = [word for word in words if word not in leaving]
        if not (staying and leaving):
            raise InputError("Tick some of the words, but not all.")
        return self.change([Decision(one, other, pos, "reject", "synonym") for one in staying for other in leaving])

    def export(self, to: str) -> bytes:
        if to not in FORMATS:
            raise OptionError(f"There is no format '{to}'. Choose among {', '.join(FORMATS)}.")
        if not (standing(self.decisions(), self._language)["decision"] == "accept").any():
            raise InputError("Nothing has been accepted yet, so there is nothing to export.")
        with tempfile.TemporaryDirectory() as folder, self._lock:
            output = Path(folder, export_name(to))
            export_synonyms(self._file.path, output, to=to, terminology=self._terminology, language=self._language)
            return output.read_bytes()


def export_name(to: str) -> str:
    return f"synonyms{FORMATS[to][1]}"

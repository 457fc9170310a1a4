"""The report: one HTML file that needs nothing else and sends nothing anywhere."""

import base64
import hashlib
import json
from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.corpus import Corpus
from textmine.options.base import Options
from textmine.options.catalog import ANALYSES
from textmine.report.review import corpus_identity, earlier_decisions
from textmine.report.sections import Section, facts_of, prepare, rows_per_section
from textmine.runtime.files import atomic_file

__all__ = ["Section", "write_page", "write_report"]

_SCRIPTS = ("dom", "wording", "decisions", "cells", "table", "details", "plot", "view", "main")


def write_report(sections: Sequence[Section], corpus: Corpus, path: str | Path, title: str | None = None) -> None:
    rows = rows_per_section(len(sections))
    prepared = [prepare(section, corpus, rows) for section in sections]
    write_page(prepared, [section.options for section in sections], corpus, Path(path), title)


def write_page(
    prepared: Sequence[dict[str, Any]], options: Iterable[Options], corpus: Corpus, path: Path, title: str | None
) -> None:
    """Write prepared sections. The decisions files that the options name are carried along whole."""
    decisions = [file for one in options if (file := getattr(one, "decisions", None))]
    sizes = {"documents": corpus.n_documents, "sentences": corpus.n_sentences, "tokens": corpus.n_tokens}
    source = _source_of(corpus)
    summary = {"source": source} | sizes | {"annotator": str(corpus.annotation)} | corpus.attrs.get("summary", {})
    script, style = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS), _asset("style.css")
    template = jinja2.Template(_asset("page.html"), autoescape=True, undefined=jinja2.StrictUndefined)
    page = template.generate(
        title=title or source or "Results",
        version=import_module("textmine").__version__,
        corpus=facts_of(summary),
        sections=[section | {"title": _heading(section["title"])} for section in prepared],
        review={"corpus": corpus_identity(corpus), "earlier": earlier_decisions(decisions)},
        script=script,
        style=style,
        as_data=_as_data,
        allowed=_allowed,
    )
    with atomic_file(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(page)


def _source_of(corpus: Corpus) -> str | None:
    """The name of the one file, or else the one folder, that all the documents come from."""
    held = pa.concat_tables(shard.table("documents", ["metadata"]) for shard in corpus.shards)["metadata"]
    for key in ("file", "folder"):
        names = pc.unique(pc.map_lookup(held, key, "last"))
        if len(names) == 1 and (name := names[0].as_py()):
            return Path(name).name
    return None


def _heading(title: str) -> str:
    words = ANALYSES[title].layout.heading if title in ANALYSES else title.replace("_", " ")
    return words[:1].upper() + words[1:]


def _asset(name: str) -> str:
    return (files("textmine.report") / "assets" / name).read_text("utf-8")


def _as_data(value: Any) -> str:
    """JSON for a script element. Without `<`, no text can close the element or open a comment."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def _allowed(source: str) -> str:
    """How the Content-Security-Policy names the one script, and the one style sheet, that may run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"

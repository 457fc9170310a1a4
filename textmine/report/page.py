"""The report: one HTML file that needs nothing else and sends nothing anywhere."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.corpus import Corpus
from textmine.options.base import Options
from textmine.options.catalog import ANALYSES
from textmine.report.review import corpus_identity, file_snapshot
from textmine.report.sections import Section, prepare, rows_per_section
from textmine.report.tables import facts_of
from textmine.report.template import ASSETS, render_page
from textmine.runtime.files import atomic_file

__all__ = ["Section", "write_page", "write_report"]


def write_report(sections: Sequence[Section], corpus: Corpus, path: str | Path, title: str | None = None) -> None:
    rows = rows_per_section(len(sections))
    prepared = [prepare(section, corpus, rows) for section in sections]
    write_page(prepared, [section.options for section in sections], corpus, Path(path), title)


def write_page(
    prepared: Sequence[dict[str, Any]], options: Iterable[Options], corpus: Corpus, path: Path, title: str | None
) -> None:
    """Write prepared sections. The decisions files that the options name are carried along whole."""
    files = dict.fromkeys(file for one in options if (file := getattr(one, "decisions", None)))
    snapshots = [file_snapshot(file, corpus.annotation.language) for file in files]
    source = source_of(corpus)
    page = render_page(
        ASSETS / "report.html",
        title=title or source or "Results",
        corpus=facts_of({"source": source} | corpus_facts(corpus)),
        sections=list(map(_for_page, prepared)),
        is_reviewed=any(section["tables"][0]["keys"] for section in prepared),
        review={"corpus": corpus_identity(corpus), "files": snapshots},
    )
    with atomic_file(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(page)


def corpus_facts(corpus: Corpus) -> dict[str, Any]:
    sizes = {"documents": corpus.n_documents, "sentences": corpus.n_sentences, "tokens": corpus.n_tokens}
    return sizes | {"annotator": str(corpus.annotation)} | corpus.attrs.get("summary", {})


def source_of(corpus: Corpus) -> str | None:
    """The name of the one file, or else the one folder, that all the documents come from."""
    held = pa.concat_tables(shard.table("documents", ["metadata"]) for shard in corpus.shards)["metadata"]
    for key in ("file", "folder"):
        names = pc.unique(pc.map_lookup(held, key, "last"))
        if len(names) == 1 and (name := names[0].as_py()):
            return Path(name).name
    return None


def _for_page(section: dict[str, Any]) -> dict[str, Any]:
    title = section["title"]
    words = ANALYSES[title].layout.heading if title in ANALYSES else title.replace("_", " ")
    tables = [table | {"cut": _about_cut(section, table), "needs": None} for table in section["tables"]]
    return section | {"title": words[:1].upper() + words[1:], "tables": tables}


def _about_cut(section: dict[str, Any], table: dict[str, Any]) -> str:
    """Which rows of a long table the page has, and where the rest are to be had."""
    limit, file, title = section["row_limit"], section.get("file"), table["title"]
    if table["shown"] == table["total"]:
        return ""
    kept = f"the {'best' if table['ranked'] else 'first'} {limit:,} of {table['total']:,} rows"
    if table["shown"] > limit:
        kept += f", and the best few of {'each word' if table['covered_at'] < limit else 'many more words'}"
    if file and not Path(file).suffix:
        rest = f"All are in {file}/{title}.csv."
    elif table is not section["tables"][0]:
        rest = f"An output without an extension is a folder, whose {title}.csv has them all."
    else:
        rest = f"All are in {file}." if file else "A CSV or xlsx output has them all."
    return f"This page has {kept}. {rest}"

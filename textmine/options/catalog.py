"""The commands and their traits, for the command line, jobs, the report and the reference. It imports little."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from textmine.options import layouts
from textmine.options.base import Options

PICTURES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Command:
    function_name: str  # in the textmine package
    declared_in: str  # the options class, as module:Class under textmine.options
    purpose: str

    @property
    def function(self) -> Callable[..., Any]:
        """Takes its input, and the options as keywords."""
        return resolve_name(f"textmine:{self.function_name}")

    @property
    def options(self) -> type[Options]:
        return resolve_name(f"textmine.options.{self.declared_in}")


@dataclass(frozen=True)
class Analysis(Command):
    """A command that takes a corpus and gives a table."""

    layout: layouts.Layout
    saves: tuple[str, ...] = ()  # the suffixes of its outputs that are no tables; an empty one means a folder
    saver: str = ""  # the function, as module:name under textmine.plots, that writes them; else the result's `save`
    preview: tuple[str, ...] = ()  # for a result that is to be reviewed: the columns that a job prints
    has_pairs: bool = False  # whether its rows pair two names, so that an export reads it unless told otherwise


ANALYSES = {
    "synonyms": Analysis(
        "find_synonyms",
        "synonyms:SynonymOptions",
        "Find words and phrases that mean the same.",
        layouts.SYNONYMS,
        preview=("term", "synonym", "pos", "score", "relation"),
        has_pairs=True,
    ),
    "terms": Analysis(
        "extract_terms",
        "terms:TermOptions",
        "Extract the terms of a domain.",
        layouts.TERMS,
        preview=("term", "score", "count"),
    ),
    "collocations": Analysis(
        "find_collocations",
        "phrases:CollocationOptions",
        "Find phrases that are more than chance.",
        layouts.COLLOCATIONS,
    ),
    "itemsets": Analysis(
        "mine_itemsets", "patterns:ItemsetOptions", "Mine sets of words that often occur together.", layouts.ITEMSETS
    ),
    "rules": Analysis(
        "mine_rules",
        "patterns:RuleOptions",
        "Mine association rules between words.",
        layouts.RULES,
        saves=(".graphml", *PICTURES),
        saver="rules:save_rules",
    ),
    "sequences": Analysis(
        "mine_sequences", "sequences:SequenceOptions", "Mine words that often follow one another.", layouts.SEQUENCES
    ),
    "compare": Analysis(
        "compare_groups",
        "comparison:CompareOptions",
        "Find the words, phrases and word sets that set groups of documents apart.",
        layouts.COMPARISON,
        saves=PICTURES,
        saver="comparison:save_comparison",
    ),
    "trends": Analysis(
        "find_trends",
        "comparison:TrendOptions",
        "Find the words and phrases that rise or fall over time.",
        layouts.TRENDS,
        saves=PICTURES,
        saver="comparison:save_trends",
    ),
    "cooccur": Analysis(
        "count_cooccurrences",
        "cooccurrence:CooccurrenceOptions",
        "Count which words occur near which.",
        layouts.COOCCURRENCES,
    ),
    "vectors": Analysis(
        "embed_words",
        "cooccurrence:VectorOptions",
        "Make word vectors from co-occurrences.",
        layouts.VECTORS,
        saves=(".txt", ".vec"),
    ),
    "network": Analysis(
        "analyze_network",
        "network:NetworkOptions",
        "Analyse the word network: clusters, centrality.",
        layouts.NETWORK,
        saves=("", ".graphml", *PICTURES),
        saver="pictures:save_network",
    ),
    "enrich": Analysis(
        "enrich_terminology",
        "terminology:EnrichOptions",
        "Propose additions to a terminology.",
        layouts.ENRICHMENT,
        preview=("concept", "candidate", "relation", "score"),
        has_pairs=True,
    ),
    "kwic": Analysis(
        "concordance",
        "concordance:ConcordanceOptions",
        "Show the sentences behind a word or word set.",
        layouts.CONCORDANCE,
    ),
}
INDEX = Command(
    "index_corpus", "corpus:IndexOptions", "Annotate documents once and save them, for any command to read."
)
EXPORT = Command(
    "export_synonyms", "export:ExportOptions", "Write synonyms for Solr, Elasticsearch or a terminology tool."
)
SERVE = Command("serve", "workbench:ServeOptions", "Review and explore a corpus in the browser.")
COMMANDS: dict[str, Command] = {"index": INDEX, **ANALYSES, "export": EXPORT, "serve": SERVE}

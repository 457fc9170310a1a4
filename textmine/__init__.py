"""Association-rule text mining. Public names are imported on first use, which keeps start-up short.

Editors and type checkers read __init__.pyi instead.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_HOMES = {
    "Corpus": "corpus.corpus",
    "Document": "formats.documents.document",
    "TextmineError": "errors",
    "Transactions": "corpus.transactions",
    "analyze_network": "network.analysis",
    "as_text": "formats.tables.results",
    "compare_groups": "comparison.groups",
    "concordance": "search.concordance",
    "count_cooccurrences": "cooccurrence.matrix",
    "document_term_matrix": "cooccurrence.document_terms",
    "embed_words": "cooccurrence.vectors",
    "enrich_terminology": "terminology.enrichment",
    "export_synonyms": "terminology.export",
    "extract_terms": "terms.extraction",
    "find_collocations": "phrases.collocations",
    "find_synonyms": "synonyms.discovery",
    "find_trends": "comparison.trends",
    "index_corpus": "ingest.loading",
    "load_corpus": "ingest.loading",
    "make_transactions": "patterns.baskets",
    "mine_itemsets": "patterns.itemsets",
    "mine_rules": "patterns.rules",
    "mine_sequences": "sequences.mining",
    "plot_comparison": "plots.comparison",
    "plot_dendrogram": "plots.pictures",
    "plot_map": "plots.pictures",
    "plot_neighbourhood": "plots.pictures",
    "plot_network": "plots.pictures",
    "plot_rules": "plots.rules",
    "plot_trends": "plots.comparison",
    "rule_graph": "network.rule_graph",
    "run_job": "jobs.runner",
    "serve": "workbench.server",
    "to_mlxtend": "patterns.baskets",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'textmine' has no attribute '{name}'")
    return getattr(import_module(f"textmine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

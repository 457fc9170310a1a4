"""Association-rule text mining. Public names are imported on first use, which keeps start-up short."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

_HOMES = {
    "Corpus": "corpus.corpus",
    "Document": "formats.documents.document",
    "TextmineError": "errors",
    "Transactions": "corpus.transactions",
    "analyze_network": "network.analysis",
    "concordance": "search.concordance",
    "count_cooccurrences": "cooccurrence.matrix",
    "embed_words": "cooccurrence.vectors",
    "enrich_terminology": "terminology.enrichment",
    "export_synonyms": "terminology.export",
    "extract_terms": "terms.extraction",
    "find_collocations": "phrases.collocations",
    "find_synonyms": "synonyms.discovery",
    "index_corpus": "ingest.loading",
    "load_corpus": "ingest.loading",
    "make_transactions": "patterns.baskets",
    "mine_itemsets": "patterns.itemsets",
    "mine_rules": "patterns.rules",
    "mine_sequences": "sequences.mining",
    "plot_dendrogram": "plots.pictures",
    "plot_map": "plots.pictures",
    "plot_neighbourhood": "plots.pictures",
    "plot_network": "plots.pictures",
    "run_job": "jobs.runner",
    "to_mlxtend": "patterns.baskets",
}

__all__ = list(_HOMES)

if TYPE_CHECKING:  # editors and type checkers cannot follow the lazy imports
    from textmine.cooccurrence.matrix import count_cooccurrences as count_cooccurrences
    from textmine.cooccurrence.vectors import embed_words as embed_words
    from textmine.corpus.corpus import Corpus as Corpus
    from textmine.corpus.transactions import Transactions as Transactions
    from textmine.errors import TextmineError as TextmineError
    from textmine.formats.documents.document import Document as Document
    from textmine.ingest.loading import index_corpus as index_corpus
    from textmine.ingest.loading import load_corpus as load_corpus
    from textmine.jobs.runner import run_job as run_job
    from textmine.network.analysis import analyze_network as analyze_network
    from textmine.patterns.baskets import make_transactions as make_transactions
    from textmine.patterns.baskets import to_mlxtend as to_mlxtend
    from textmine.patterns.itemsets import mine_itemsets as mine_itemsets
    from textmine.patterns.rules import mine_rules as mine_rules
    from textmine.phrases.collocations import find_collocations as find_collocations
    from textmine.plots.pictures import plot_dendrogram as plot_dendrogram
    from textmine.plots.pictures import plot_map as plot_map
    from textmine.plots.pictures import plot_neighbourhood as plot_neighbourhood
    from textmine.plots.pictures import plot_network as plot_network
    from textmine.search.concordance import concordance as concordance
    from textmine.sequences.mining import mine_sequences as mine_sequences
    from textmine.synonyms.discovery import find_synonyms as find_synonyms
    from textmine.terminology.enrichment import enrich_terminology as enrich_terminology
    from textmine.terminology.export import export_synonyms as export_synonyms
    from textmine.terms.extraction import extract_terms as extract_terms
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'textmine' has no attribute '{name}'")
        return getattr(import_module(f"textmine.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__

# Written by scripts/write_stub.py. Edit the declarations in textmine/options/ instead.
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

import pandas as pd

from textmine.cooccurrence.matrix import Cooccurrences
from textmine.cooccurrence.vectors import WordVectors
from textmine.corpus.corpus import Corpus as Corpus
from textmine.corpus.transactions import Transactions as Transactions
from textmine.errors import TextmineError as TextmineError
from textmine.formats.documents.document import Document as Document
from textmine.jobs.runner import run_job as run_job
from textmine.network.analysis import Network
from textmine.patterns.baskets import to_mlxtend as to_mlxtend
from textmine.plots.pictures import plot_dendrogram as plot_dendrogram
from textmine.plots.pictures import plot_map as plot_map
from textmine.plots.pictures import plot_neighbourhood as plot_neighbourhood
from textmine.plots.pictures import plot_network as plot_network

__version__: str
_Path = str | PathLike[str]
_List = str | float | Iterable[Any]

def analyze_network(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    directed: bool | None = ...,
    weighting: Literal['flat', 'ramp', 'harmonic'] | None = ...,
    cap: int | None = ...,
    min_count: int | None = ...,
    min_frequency: int | None = ...,
    max_words: int | None = ...,
    only: _List | None = ...,
    links: int | None = ...,
    measure: Literal['count', 'cosine', 'dice', 'jaccard', 'equivalence', 'inclusion', 'ppmi'] | None = ...,
    method: Literal['louvain', 'ward', 'kmeans'] | None = ...,
    clusters: int | None = ...,
    resolution: float | None = ...,
    topics: int | None = ...,
    paths: Literal['weighted', 'steps'] | None = ...,
    sources: int | None = ...,
    seed: int | None = ...,
    picture: Literal['network', 'neighbourhood', 'map', 'dendrogram'] | None = ...,
    for_: str | None = ...,
    labels: int | None = ...,
) -> Network:
    """Analyse the network of a co-occurrence matrix, or of a corpus's commonest words."""

def concordance(
    source: Any,
    for_: _List,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    every_match: bool | None = ...,
) -> pd.DataFrame:
    """The sentences behind a word, a phrase or a set of them, in the order of the corpus."""

def count_cooccurrences(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    directed: bool | None = ...,
    weighting: Literal['flat', 'ramp', 'harmonic'] | None = ...,
    cap: int | None = ...,
    min_count: int | None = ...,
    min_frequency: int | None = ...,
    max_words: int | None = ...,
    measure: Literal['count', 'cosine', 'dice', 'jaccard', 'equivalence', 'inclusion', 'pmi', 'ppmi'] | None = ...,
    smoothing: float | None = ...,
    for_: _List | None = ...,
    examples: int | None = ...,
) -> Cooccurrences:
    """Count which words occur near which."""

def embed_words(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    directed: bool | None = ...,
    weighting: Literal['flat', 'ramp', 'harmonic'] | None = ...,
    cap: int | None = ...,
    min_count: int | None = ...,
    min_frequency: int | None = ...,
    max_words: int | None = ...,
    dimensions: int | None = ...,
    smoothing: float | None = ...,
    power: float | None = ...,
    neighbours: int | None = ...,
    for_: _List | None = ...,
) -> WordVectors:
    """Make a vector for each word of a co-occurrence matrix, or of a corpus."""

def enrich_terminology(
    source: Any,
    terminology: _Path,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    encoder: str | None = ...,
    decisions: _Path | None = ...,
    min_score: float | None = ...,
    base_uri: str | None = ...,
    relations: _List | None = ...,
    min_count: int | None = ...,
    per_concept: int | None = ...,
    new_terms: int | None = ...,
    write_back: _Path | None = ...,
) -> pd.DataFrame:
    """For each concept: new synonyms, variants and abbreviations, then narrower and related terms, best first."""

def export_synonyms(
    pairs: Any,
    output: _Path,
    *,
    decisions: _Path | None = ...,
    min_score: float | None = ...,
    base_uri: str | None = ...,
    relations: _List | None = ...,
    to: Literal['solr', 'skos', 'tbx'] | None = ...,
    terminology: _Path | None = ...,
    language: str | None = ...,
) -> pd.DataFrame:
    """Write the accepted rows of a result, or else those that reach `min_score`, and return the rows written."""

def extract_terms(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    encoder: str | None = ...,
    method: Literal['ranked', 'c-value'] | None = ...,
    min_count: int | None = ...,
    max_length: int | None = ...,
    top: int | None = ...,
    per_document: bool | None = ...,
    pos_pattern: str | None = ...,
    reference: _Path | Any | None = ...,
    with_concept: bool | None = ...,
    decisions: _Path | None = ...,
) -> pd.DataFrame:
    """The terms of a corpus, best first, each with its other spellings and an example."""

def find_collocations(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    length: int | None = ...,
    skip: int | None = ...,
    min_count: int | None = ...,
    measure: Literal['log_likelihood', 'pmi', 'npmi', 't', 'chi_square', 'log_dice', 'local_mi', 'count'] | None = ...,
    pos_pattern: str | None = ...,
    for_: _List | None = ...,
    with_concept: bool | None = ...,
    above_chance: bool | None = ...,
    top: int | None = ...,
    max_patterns: int | None = ...,
) -> pd.DataFrame:
    """List n-grams with their counts and every association measure, the best by `measure` first."""

def find_synonyms(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    min_count: int | None = ...,
    min_support: float | None = ...,
    max_length: int | None = ...,
    max_patterns: int | None = ...,
    encoder: str | None = ...,
    method: Literal['ranked', 'termsets', 'pmi-ir'] | None = ...,
    for_: _List | None = ...,
    among: _List | None = ...,
    min_sm1: int | None = ...,
    min_score: float | None = ...,
    per_word: int | None = ...,
    relations: _List | None = ...,
    decisions: _Path | None = ...,
) -> pd.DataFrame:
    """Pairs of words and phrases that may mean the same, best first."""

def index_corpus(
    source: Any,
    output: _Path,
    *,
    format: Literal['txt', 'md', 'html', 'pdf', 'docx', 'csv', 'tsv', 'xlsx', 'parquet', 'json', 'jsonl', 'lines', 'conllu', 'tokens'] | None = ...,
    text_column: str | None = ...,
    encoding: str | None = ...,
    skip_broken: bool | None = ...,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    language: str | None = ...,
    model: str | None | _Path = ...,
    shard_size: int | None = ...,
    scratch: _Path | None = ...,
    append: bool | None = ...,
) -> Corpus:
    """Annotate documents into a saved index, shard by shard, without holding them in memory."""

def load_corpus(
    source: Any,
    *,
    format: Literal['txt', 'md', 'html', 'pdf', 'docx', 'csv', 'tsv', 'xlsx', 'parquet', 'json', 'jsonl', 'lines', 'conllu', 'tokens'] | None = ...,
    text_column: str | None = ...,
    encoding: str | None = ...,
    skip_broken: bool | None = ...,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    language: str | None = ...,
    model: str | None | _Path = ...,
    shard_size: int | None = ...,
    scratch: _Path | None = ...,
) -> Corpus:
    """Read and annotate paths, globs, a DataFrame or Documents, or open saved indexes."""

def make_transactions(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
) -> Transactions:
    """The set of items in each unit of a corpus. Lists of items and one-hot DataFrames are taken as given."""

def mine_itemsets(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    min_count: int | None = ...,
    min_support: float | None = ...,
    max_length: int | None = ...,
    max_patterns: int | None = ...,
    top: int | None = ...,
    containing: _List | None = ...,
    excluding: _List | None = ...,
    with_concept: bool | None = ...,
    algorithm: Literal['eclat', 'apriori'] | None = ...,
    kind: Literal['closed', 'all', 'maximal'] | None = ...,
) -> pd.DataFrame:
    """Sets of items that occur together, commonest first: items, count, support."""

def mine_rules(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    min_count: int | None = ...,
    min_support: float | None = ...,
    max_length: int | None = ...,
    max_patterns: int | None = ...,
    top: int | None = ...,
    containing: _List | None = ...,
    excluding: _List | None = ...,
    with_concept: bool | None = ...,
    algorithm: Literal['eclat', 'apriori'] | None = ...,
    min_confidence: float | None = ...,
    min_lift: float | None = ...,
    max_consequent: int | None = ...,
    antecedent: _List | None = ...,
    consequent: _List | None = ...,
    drop_redundant: bool | None = ...,
    fisher: bool | None = ...,
) -> pd.DataFrame:
    """Association rules with their measures, by falling count, then falling confidence."""

def mine_sequences(
    source: Any,
    *,
    workers: int | None = ...,
    scheduler: Any | None = ...,
    where: _List | None = ...,
    boilerplate: Literal['once', 'keep'] | None = ...,
    lexicon: _Path | Mapping[Any, Any] | None = ...,
    phrases: _Path | _List | None = ...,
    form: Literal['lemma', 'lower', 'text'] | None = ...,
    pos: _List | None = ...,
    stopwords: Literal['auto', 'none'] | _Path | _List | None = ...,
    unit: Literal['sentence', 'paragraph', 'document', 'window'] | None = ...,
    window: int | None = ...,
    min_count: int | None = ...,
    min_support: float | None = ...,
    max_length: int | None = ...,
    max_patterns: int | None = ...,
    top: int | None = ...,
    containing: _List | None = ...,
    excluding: _List | None = ...,
    with_concept: bool | None = ...,
    step: Literal['word', 'sentence'] | None = ...,
    max_gap: int | None = ...,
    kind: Literal['all', 'closed', 'maximal'] | None = ...,
    min_length: int | None = ...,
    min_confidence: float | None = ...,
    min_lift: float | None = ...,
) -> pd.DataFrame:
    """Words, or word sets, that follow one another, commonest first: pattern, count, support, confidence, lift."""

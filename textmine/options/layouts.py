"""How a page shows each analysis. The catalog gives every analysis one of these."""

from dataclasses import dataclass
from typing import Literal

# How the sentences behind a row are found, from the words in its subject columns.
Evidence = Literal["apart", "proposal", "term", "phrase", "together", "sequence", "near"]


@dataclass(frozen=True)
class Layout:
    heading: str
    explanation: str  # for a reader who has not seen the manual
    subject: tuple[str, ...]  # the columns that name a row
    joint: str = " · "  # between those columns
    main: tuple[str, ...] = ()  # further columns that are shown at first; by default, all
    left_out: str = ""  # a pattern for the names of columns that no page shows
    evidence: Evidence | None = None
    reviewed: bool = False  # whether rows can be accepted and rejected
    ranked: bool = True  # whether the first rows are the best
    shared_by: str = ""  # a column whose values take turns, so that a cut loses none of them whole
    plot: tuple[str, ...] = ()  # the columns of a scatter plot: across, up and colour
    pictures: str = ""  # the function, as module.name under textmine.plots, that gives SVG documents by title


SYNONYMS = Layout(
    "Synonyms",
    "Pairs of words and phrases that may mean the same. Accept the pairs that should count as synonyms.",
    ("term", "synonym"),
    main=("pos", "score", "relation", "term_count", "synonym_count"),
    left_out=r"\w+_example",
    evidence="apart",
    reviewed=True,
)
TERMS = Layout(
    "Terms",
    "Words and phrases that are specific to the subject of this corpus.",
    ("term",),
    main=("document", "score", "count", "c_value", "variants"),
    evidence="term",
    reviewed=True,
)
ENRICHMENT = Layout(
    "Terminology",
    "What the corpus offers for each concept. Accepting a row accepts its relation.",
    ("concept", "candidate"),
    main=("relation", "score", "count", "evidence"),
    evidence="proposal",
    reviewed=True,
    shared_by="relation",
)
COLLOCATIONS = Layout(
    "Collocations",
    "Words that stand together more often than chance would have it.",
    ("phrase",),
    main=("count", "pmi", "t", "chi_square", "log_likelihood"),
    evidence="phrase",
)
ITEMSETS = Layout("Word sets", "Sets of words that often occur together.", ("items",), evidence="together")
RULES = Layout(
    "Rules",
    "Where the antecedent occurs, the consequent tends to occur too.",
    ("antecedent", "consequent"),
    " → ",
    main=("count", "support", "confidence", "lift", "conviction"),
    evidence="together",
    plot=("support", "confidence", "lift"),
)
SEQUENCES = Layout("Sequences", "Words that often follow one another.", ("pattern",), evidence="sequence")
COOCCURRENCES = Layout("Co-occurrences", "How often words occur near each other.", ("word", "context"), evidence="near")
VECTORS = Layout(
    "Word vectors",
    "A vector for each word, made from the words that occur near it.",
    ("word", "neighbour"),
    left_out=r"d\d+",
    evidence="apart",
    ranked=False,
)
NETWORK = Layout(
    "Word network",
    "Words, linked by how often they occur near each other.",
    ("word",),
    main=("frequency", "cluster", "degree", "strength", "betweenness", "closeness", "pagerank"),
    evidence="apart",
    ranked=False,
    pictures="pictures.pictures_of",
)
CONCORDANCE = Layout("Concordance", "Matches in their context.", ("match",), ranked=False)

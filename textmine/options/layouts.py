"""How a page shows each analysis. The catalog gives every analysis one of these."""

from dataclasses import dataclass, field
from typing import Literal

# How the sentences behind a row are found, from the words in its subject columns.
Evidence = Literal["apart", "proposal", "term", "phrase", "together", "sequence", "near", "around", "grouped"]


@dataclass(frozen=True)
class Layout:
    heading: str
    explanation: str  # for a reader who has not seen the manual
    subject: tuple[str, ...]  # the columns that name a row
    joint: str = " · "  # between those columns
    main: tuple[str, ...] = ()  # further columns that are shown at first; by default, all
    leading: tuple[str, ...] = ()  # those of them that stand before the subject
    left_out: str = ""  # a pattern for the names of columns that no page shows
    evidence: Evidence | None = None
    reviewed: bool = False  # whether rows can be accepted and rejected
    ranked: bool = True  # whether the first rows are the best
    shared_by: str = ""  # a column whose values take turns, so that a cut loses none of them whole
    plot: tuple[str, ...] = ()  # the columns of a scatter plot: across, up and colour
    pictures: str = ""  # the function, as module:name under textmine.plots, that gives SVG documents by title
    graph: tuple[str, ...] = ()  # the titles of a table of words and one of their edges, to draw as a network
    tables: dict[str, "Layout"] = field(default_factory=dict)  # of a result's further tables, by title
    meanings: dict[str, str] = field(default_factory=dict)  # of the columns that mean something else elsewhere
    controls: tuple[str, ...] = ()  # the options that the workbench offers; none may name a file
    ranks: str = ""  # the function, as module:name, that gives a Ranking of its rows, or a list that has one
    series: str = ""  # a pattern for the names of columns that are shown together, as one small line chart
    word_option: str = ""  # the option that narrows it to one word, if its rows belong on a word's page


_UNITS = {"count": "How many units of text (sentences, by default) hold all of it."}

SYNONYMS = Layout(
    "Synonyms",
    "Accept the pairs that mean the same. For any other relation, click a row's relation.",
    ("term", "synonym"),
    main=("relation", "score", "reason", "pos", "term_count", "synonym_count"),
    left_out=r"\w+_example",
    evidence="apart",
    reviewed=True,
    meanings={
        "score": "How likely the two are to mean the same.",
        "relation": "What the second seems to be to the first. Accepting makes the two synonyms all the same.",
        "confidence": "How sure the relation is.",
        "group": "The group of synonyms that holds both, if any does.",
    },
    controls=("for", "focus", "relations", "min_score", "min_count", "pos", "where"),
    ranks="synonyms.listing:SynonymList",
    word_option="for",
)
TERMS = Layout(
    "Terms",
    "Words and phrases that are specific to the subject of this corpus.",
    ("term",),
    main=("score", "count", "documents", "variants", "c_value"),
    leading=("document",),
    evidence="term",
    reviewed=True,
    controls=("min_count", "max_length", "pos_pattern", "where"),
    ranks="terms.extraction:rank_terms",
)
ENRICHMENT = Layout(
    "Terminology",
    "What the corpus offers for each concept. Accepting a row accepts its relation.",
    ("concept", "candidate"),
    main=("relation", "score", "count", "evidence"),
    evidence="proposal",
    reviewed=True,
    shared_by="relation",
    ranks="terminology.enrichment:rank_proposals",
    meanings={"count": "How often the candidate occurs; for a related term, together with the concept."},
    controls=("relations", "min_score", "min_count", "per_concept", "new_terms", "where"),
)
COLLOCATIONS = Layout(
    "Collocations",
    "Words that stand together more often than chance would have it.",
    ("phrase",),
    main=("count", "log_likelihood", "pmi", "log_dice", "t", "chi_square"),
    evidence="phrase",
    controls=("for", "length", "skip", "min_count", "measure", "pos_pattern", "where"),
)
ITEMSETS = Layout(
    "Word sets",
    "Sets of words that often occur together.",
    ("items",),
    evidence="together",
    meanings=_UNITS,
    controls=("containing", "keep", "measure", "min_count", "min_length", "unit", "where"),
)
RULES = Layout(
    "Rules",
    "Where the antecedent occurs, the consequent tends to occur too.",
    ("antecedent", "consequent"),
    " → ",
    main=("count", "confidence", "lift", "coverage", "p_value", "documents", "support", "conviction"),
    evidence="together",
    plot=("support", "confidence", "lift"),
    pictures="rules:pictures_of",
    meanings=_UNITS,
    controls=("containing", "consequent", "target", "keep", "measure", "min_count", "unit", "where"),
    word_option="containing",
)
SEQUENCES = Layout(
    "Sequences",
    "Words that often follow one another.",
    ("pattern",),
    evidence="sequence",
    meanings={
        "count": "How many sequences hold it.",
        "confidence": "Of the sequences that hold all but its last word, the share that go on with it.",
    },
    controls=("containing", "keep", "min_count", "max_gap", "min_length", "step", "where"),
)
COOCCURRENCES = Layout(
    "Co-occurrences",
    "How often words occur near each other.",
    ("word", "context"),
    evidence="near",
    main=("count", "cosine", "dice", "pmi"),
    meanings={"count": "How often the two occur near each other."},
    controls=("for", "window", "measure", "min_count", "directed", "where"),
)
VECTORS = Layout(
    "Word vectors",
    "A vector for each word, made from the words that occur near it.",
    ("word", "neighbour"),
    left_out=r"d\d+",
    evidence="apart",
    ranked=False,
    controls=("for", "neighbours", "window", "max_words", "where"),
)
NETWORK = Layout(
    "Word network",
    "Words, linked by how often they occur near each other.",
    ("word",),
    main=("frequency", "cluster", "degree", "strength", "betweenness", "closeness", "pagerank"),
    evidence="apart",
    ranked=False,
    pictures="pictures:pictures_of",
    graph=("words", "edges"),
    tables={
        "edges": Layout(
            "",
            "",
            ("source", "target"),
            evidence="near",
            meanings={
                "count": "How often the two words occur near each other.",
                "length": "Its length in paths: 1 / weight, or 1.",
            },
        ),
        "clusters": Layout(
            "",
            "",
            ("cluster",),
            ranked=False,
            meanings={"words": "The leading words of the cluster.", "frequency": "How often its words occur."},
        ),
        "topics": Layout("", "", ("topic",), ranked=False, meanings={"words": "The likeliest words of the topic."}),
        "summary": Layout("", "", ("measure",), ranked=False, meanings={"words": "The number of words."}),
        "partitions": Layout("", "", ("method", "clusters"), ranked=False),
    },
    controls=("max_words", "links", "window", "measure", "resolution", "pos", "where"),
)
CONCORDANCE = Layout(
    "Concordance",
    "Matches in their context.",
    ("match",),
    main=("right", "document"),
    leading=("left",),
    evidence="around",
    ranked=False,
    controls=("for", "every_match", "unit", "where"),
)
COMPARISON = Layout(
    "Comparison",
    "What each group of documents uses more than the others do.",
    ("item",),
    main=("count", "other_count", "log_ratio", "log_likelihood", "documents", "kind"),
    leading=("group",),
    evidence="grouped",
    pictures="comparison:comparison_pictures",
    meanings={
        "group": "The documents that have this value of the key.",
        "count": "How often it occurs in the group.",
        "other_count": "How often it occurs in all other groups.",
        "log_ratio": "Log₂ of how many times commoner it is in the group than in the others: 1 is twice as common.",
        "documents": "How many of the group's documents hold it.",
    },
    controls=("by", "every", "kinds", "where"),
)
TRENDS = Layout(
    "Trends",
    "What is used more and more, or less and less, as time goes on.",
    ("item",),
    main=("series", "change", "p_value", "count", "documents", "trend"),
    evidence="grouped",
    pictures="comparison:trend_pictures",
    series=r"-?\d.*",
    controls=("by", "every", "where"),
)

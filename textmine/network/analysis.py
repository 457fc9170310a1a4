"""The analysis of a word network: clusters, centrality, topics and structure."""

from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from textmine.errors import OptionError, the_option
from textmine.formats.tables.results import write_table
from textmine.network import tables
from textmine.network.comparison import compare_words
from textmine.network.folder import Writers, write_folder
from textmine.network.graphml import write_graphml
from textmine.network.measures import Measures, count_of, measures_of
from textmine.options.base import takes
from textmine.options.network import NetworkOptions
from textmine.runtime.files import atomic_file
from textmine.runtime.progress import log, summarize


@takes(NetworkOptions)
def analyze_network(source: Any, options: NetworkOptions) -> "Network":
    """Analyse the network of a co-occurrence matrix, or of a corpus's commonest words.

    >>> from textmine import Document
    >>> network = analyze_network([Document("a b\\nb c", kind="tokens")], only="betweenness")
    >>> network.words[["word", "betweenness"]].to_numpy().tolist()
    [['b', 1.0], ['a', 0.0], ['c', 0.0]]
    """
    measures = measures_of(source, options)
    if options.for_ is not None:
        measures.pairs.including([options.for_]).row_of(options.for_)  # an unknown word is refused before the work
    with threadpool_limits(1, "blas"):  # the last digits would depend on the number of threads
        network = Network(measures)
    estimates = tables.estimates(measures)
    for name, how in estimates.items():
        log.info("%s: %s", name, how)
    clustered = tables.has_clusters(measures)
    return summarize(
        network,
        **measures.pairs.facts(),
        edges=tables.edge_count(measures),
        links=options.links or "all",
        measure=options.measure,
        method=options.main_method if clustered else None,
        clusters=count_of(measures.labels) if clustered else None,
        paths=options.paths if options.parts & {"paths", "betweenness", "closeness"} else None,
        estimated=list(estimates) or None,
        seed=options.seed,
    )


class Network:
    """The tables of an analysis: `words`, commonest first; `clusters`, largest first; `summary`; and `edges`.

    `partitions` compares the methods and cuts, and `topics` describes the topics, if those were asked for.
    """

    def __init__(self, measures: Measures) -> None:
        self.measures, self.options = measures, measures.options
        self.attrs: dict[str, Any] = {}
        words = tables.word_table(measures)
        self.words = words.sort_values("frequency", ascending=False, kind="stable", ignore_index=True)
        self.clusters = tables.cluster_table(measures, words)
        self.summary = tables.summary_table(measures, words)
        self.partitions = tables.partition_table(measures) if "quality" in self.options.parts else None
        self.topics = tables.topic_table(measures) if "topics" in self.options.parts else None

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Network of {len(self):,} words and {tables.edge_count(self.measures):,} edges>"

    @cached_property
    def edges(self) -> pd.DataFrame:
        return tables.edge_table(self.measures)

    def cut(self, clusters: int) -> pd.Series:
        """Each word's cluster at any cut of Ward's tree, indexed by word."""
        if clusters < 1:
            raise OptionError(f"{the_option('clusters')} cannot be {clusters}: it should be 1 or more.")
        labels = pd.Series(self.measures.tree.cut(clusters) + 1, self.measures.pairs.words, name="cluster")
        return labels.loc[self.words["word"]].rename_axis("word")

    def compare(self, other: "Network", names: tuple[str, str] = ("a", "b")) -> pd.DataFrame:
        """A row per word of either network, with its frequency and its neighbours in each. `names` end the columns."""
        if not isinstance(other, Network) or len(names) != 2 or names[0] == names[1]:
            raise OptionError("Give another result of analyze_network to compare with, and two different names.")
        return compare_words(self.measures, other.measures, names)

    def to_frame(self) -> pd.DataFrame:
        """The table of words."""
        frame = self.words.copy(deep=False)
        frame.attrs = dict(self.attrs)
        return frame

    def tables(self) -> dict[str, pd.DataFrame]:
        """All tables, by name."""
        named = {
            name: getattr(self, name) for name in ("words", "clusters", "summary", "partitions", "topics", "edges")
        }
        return {name: table for name, table in named.items() if table is not None}

    def writers(self) -> Writers:
        """What a folder of results holds: for each file's name, a function that writes it to a path."""
        writers: dict[str, Any] = {f"{name}.csv": partial(write_table, table) for name, table in self.tables().items()}
        return writers | {"network.graphml": partial(write_graphml, self.words, self.edges, self.measures.directed)}

    def save(self, path: str | Path) -> None:
        """Write the graph to a .graphml file, or all tables and the graph into a folder."""
        path = Path(path)
        if path.suffix.lower() == ".graphml":
            with atomic_file(path) as draft:
                self.writers()["network.graphml"](draft)
        elif path.suffix and not path.is_dir():
            raise OptionError(f"Cannot save a network as {path}. Name a folder, or a file that ends in .graphml.")
        else:
            write_folder(path, self.writers())

"""Co-occurrence matrices beside quanteda's fcm, and the whole network analysis beside igraph's betweenness.

quanteda is run through the Rscript that is on the PATH. conda-forge has both, as r-quanteda.
"""

import math
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from benchmarks.harness import Case, Data, Side, Timed, afresh

NETWORK_WORDS = 5_000
EVERY_TOKEN = {"pos": "all,PUNCT", "boilerplate": "keep"}


def our_matrix(options: dict[str, Any], data: Data) -> Callable[[], Any]:
    import textmine as tm

    corpus = data.corpus()
    return lambda: tm.count_cooccurrences(afresh(corpus), **options)


def our_cells(pairs: Any) -> list[int]:
    """What quanteda_fcm.R prints. The two count the diagonal differently, so it is left out."""
    from scipy import sparse

    cells = sparse.triu(pairs.matrix, 1)
    checksum = cells.data @ ((cells.row + np.int64(1)) * (cells.col + 1) % 10007)
    return [int(cells.nnz), int(cells.sum()), int(checksum)]


def write_sentences(options: dict[str, Any], data: Data, path: Path) -> None:
    """The same tokens for quanteda, each as the number of its row, from 1."""
    import pandas as pd

    import textmine as tm

    corpus = data.corpus()
    words, tokens = tm.count_cooccurrences(corpus, **options).words, corpus.to_frame()
    spellings = tokens["form" if options.get("form") == "text" else "lemma"]
    numbers = pd.Series(pd.Index(words).get_indexer(spellings) + 1).astype(str)
    path.write_text("\n".join(numbers.groupby(tokens["sentence"]).agg(" ".join)) + "\n")


def quanteda_matrix(options: dict[str, Any], data: Data) -> Callable[[], Any]:
    path = data.scratch / "numbered_sentences.txt"
    apart(write_sentences, options, data, path)

    def count() -> Timed:
        arguments = ["Rscript", str(Path(__file__).with_name("quanteda_fcm.R")), str(path), str(options["window"])]
        seconds, *cells = subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout.split()
        return Timed(float(seconds), list(map(int, cells)))

    return count


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Prepare a peer's input in another process, whose memory is freed before the peer starts."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def matrix_case(name: str, **options: Any) -> Case:
    ours = Side("textmine", partial(our_matrix, options), our_cells)
    return Case(name, ours, [Side("quanteda", partial(quanteda_matrix, options), list, repeats=1)])


def our_network(data: Data) -> Callable[[], Any]:
    import textmine as tm

    corpus = data.corpus()
    return lambda: tm.analyze_network(afresh(corpus), max_words=NETWORK_WORDS)


def our_betweenness(network: Any) -> dict[str, float]:
    return dict(zip(network.words["word"], network.words["betweenness"].tolist(), strict=True))


def both_graphs(data: Data) -> tuple[list[list[int]], list[list[Any]]]:
    """All pairs of the words that share a sentence, and the edges that the analysis keeps, with their lengths."""
    from scipy import sparse

    import textmine as tm

    corpus = data.corpus()
    raw = sparse.triu(tm.count_cooccurrences(corpus, window=0, max_words=NETWORK_WORDS).matrix, 1)
    kept = tm.analyze_network(corpus, max_words=NETWORK_WORDS, only="density").edges
    return np.column_stack([raw.row, raw.col]).tolist(), kept[["source", "target", "length"]].to_numpy().tolist()


def igraph_betweenness(data: Data) -> Callable[[], Any]:
    import igraph

    raw, kept = apart(both_graphs, data)
    graph = igraph.Graph(NETWORK_WORDS, raw)

    def measure() -> Any:
        graph.betweenness(directed=False)  # without weights, which is igraph's faster way
        return kept

    return measure


def igraph_on_our_edges(kept: list[list[Any]]) -> dict[str, float]:
    """The timed jobs differ, so the check is that igraph finds our betweenness in our filtered graph."""
    import igraph

    graph = igraph.Graph.TupleList(kept, weights=True)
    scores = np.array(graph.betweenness(directed=False, weights="weight"))
    return dict(zip(graph.vs["name"], (scores / scores.max()).tolist(), strict=True))


def same_scores(ours: dict[str, float], theirs: dict[str, float]) -> bool:
    return all(math.isclose(ours.get(word, -1), theirs.get(word, 0), abs_tol=1e-9) for word in ours | theirs)


CASES = [
    matrix_case("Window-5 matrix: Reuters, all words", window=5, **EVERY_TOKEN),
    matrix_case("Sentence matrix: Reuters, 50,000 spellings", window=0, form="text", max_words=50_000, **EVERY_TOKEN),
    Case(
        f"Whole network analysis: Reuters, {NETWORK_WORDS:,} words",
        Side("textmine", our_network, our_betweenness, repeats=2),
        [Side("igraph, betweenness of the raw sentence graph", igraph_betweenness, igraph_on_our_edges, repeats=1)],
        same_scores,
    ),
]

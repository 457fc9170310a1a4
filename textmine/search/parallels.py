"""Sentences that show two words in the same context, such as "cut taxes" beside "reduce taxes".

They show a reviewer the sense that a pair shares, which the first sentences of the corpus seldom do.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from textmine.corpus.matcher import PhraseMatcher
from textmine.corpus.selection import Selection
from textmine.search.examples import Passage, cut_passages, example_ranks
from textmine.search.queries import Query, resolve_queries

_SAMPLE = 200  # occurrences of each word that are compared
_REACH = 2  # tokens between a word and its neighbour, plus one: "cut in taxes"


def find_parallels(
    selection: Selection, pairs: Sequence[tuple[Query, Query]], limit: int = 2
) -> list[list[tuple[Passage, Passage]]]:
    """For each pair of queries of one entry: a sentence of the one and of the other, for each shared neighbour."""
    found: list[list[tuple[Passage, Passage]]] = [[] for _ in pairs]
    matcher, numbers = resolve_queries(selection, [query for pair in pairs for query in pair])
    if not (samples := list(_uses(selection, matcher))):
        return found
    phrases = np.array(numbers).reshape(-1, 2)
    uses = pd.concat(samples, ignore_index=True).sort_values("rank")
    shape = (matcher.n_phrases, 2 * len(selection.words))
    keys = uses["phrase"].to_numpy() * shape[1] + uses["context"].to_numpy()
    keys, best, counts = np.unique(keys, return_index=True, return_counts=True)
    shared = _shared_contexts(sparse.csr_array((counts, np.divmod(keys, shape[1])), shape), phrases, limit)
    wanted = phrases[shared["pair"]] * shape[1] + shared["context"].to_numpy()[:, None]
    chosen = uses.iloc[best[np.searchsorted(keys, wanted.ravel())]].reset_index(drop=True)
    passages: dict[int, Passage] = {}
    for number, stream in enumerate(selection.streams()):
        rows = chosen[chosen["stream"] == number]
        spans = np.sort(np.column_stack([rows["start"], rows["end"], rows["neighbour"], rows["neighbour"] + 1]))
        passages.update(zip(rows.index, cut_passages(stream, spans.reshape(-1, 2, 2).tolist()), strict=True))
    for place, pair in enumerate(shared["pair"]):
        both = passages[2 * place], passages[2 * place + 1]
        if len({one.text for two in (*found[pair], both) for one in two}) == 2 * len(found[pair]) + 2:
            found[pair].append(both)
    return found


def _uses(selection: Selection, matcher: PhraseMatcher) -> Iterator[pd.DataFrame]:
    """A row for each sampled use of a phrase and each side on which it has a content word. Both make its context."""
    lacking = np.full(matcher.n_phrases, _SAMPLE)
    for number, stream in enumerate(selection.streams()):
        if not lacking.any():
            break
        matches = matcher.find(stream)
        earlier = np.arange(len(matches)) - np.searchsorted(matches.phrases, matches.phrases)
        matches = matches.take(earlier < lacking[matches.phrases])
        lacking -= np.bincount(matches.phrases, minlength=len(lacking))
        sentences = stream.sentences_at(matches.starts)
        first, end = stream.sentence_bounds[sentences], stream.sentence_bounds[sentences + 1]
        for side, (edge, step) in enumerate([(matches.starts, -1), (matches.ends - 1, 1)]):
            neighbour = np.full(len(edge), -1)
            for distance in range(_REACH, 0, -1):
                at = edge + step * distance
                is_content = (first <= at) & (at < end) & (stream.items.take(at, mode="clip") >= 0)
                neighbour = np.where(is_content, at, neighbour)
            columns = {
                "phrase": matches.phrases,
                "context": 2 * stream.items[neighbour].astype(np.int64) + side,
                "rank": example_ranks(stream, matches.starts, np.abs(neighbour - edge) > 1),
                "stream": number,
                "start": matches.starts,
                "end": matches.ends,
                "neighbour": neighbour,
            }
            yield pd.DataFrame(columns)[neighbour >= 0]


def _shared_contexts(counts: sparse.csr_array, pairs: np.ndarray, limit: int) -> pd.DataFrame:
    """The best few of each pair: those that both words have often, and other words seldom."""
    shared = counts[pairs[:, 0]].minimum(counts[pairs[:, 1]]).tocoo()
    rarity = np.log1p(counts.shape[0] / np.bincount(counts.indices, minlength=counts.shape[1])[shared.col])
    table = pd.DataFrame({"pair": shared.row, "context": shared.col, "weight": np.log1p(shared.data) * rarity})
    table = table.sort_values(["pair", "weight", "context"], ascending=[True, False, True])
    return table.groupby("pair").head(limit)

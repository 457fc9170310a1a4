"""Sentences in which two words keep the same company, such as "cut taxes" beside "reduce taxes".

They show a reviewer the sense that a pair shares, which the first sentences of the corpus seldom do.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from textmine.corpus.selection import Selection
from textmine.corpus.shard import ShardText
from textmine.corpus.stream import Stream
from textmine.search.matching import Finder, Matches, Phrase

Passage = tuple[str, str, list[list[int]]]  # document, sentence, and the start and end of each mark in bytes

CONTEXTS = 2  # for each pair
_SAMPLE = 200  # sentences of each word that are compared
_REACH = 2  # tokens between a word and its neighbour, plus one: "cut in taxes"
_BEST_LENGTH = 14  # tokens


def find_parallels(selection: Selection, phrases: Sequence[Phrase], pairs: np.ndarray) -> list[list[Passage]]:
    """For each pair of phrases, by number: a sentence of the one, then of the other, for each shared neighbour."""
    found: list[list[Passage]] = [[] for _ in pairs]
    samples = list(_uses(selection, phrases))
    if not samples:
        return found
    uses = pd.concat(samples, ignore_index=True).sort_values("awkwardness", kind="stable")
    keys = uses["phrase"].to_numpy() * 2 * len(selection.words) + uses["context"].to_numpy()
    keys, best, counts = np.unique(keys, return_index=True, return_counts=True)
    shape = (len(phrases), 2 * len(selection.words))
    shared = _shared_contexts(sparse.csr_array((counts, np.divmod(keys, shape[1])), shape), pairs)
    wanted = pairs[shared["pair"]] * shape[1] + shared["context"].to_numpy()[:, None]
    chosen = uses.iloc[best[np.searchsorted(keys, wanted.ravel())]].reset_index(drop=True)
    passages = dict(_passages(selection, chosen))
    for place, pair in enumerate(shared["pair"]):
        both = [passages[2 * place], passages[2 * place + 1]]
        if len({text for _, text, _ in (*found[pair], *both)}) == len(found[pair]) + 2:
            found[pair] += both
    return found


def _uses(selection: Selection, phrases: Sequence[Phrase]) -> Iterator[pd.DataFrame]:
    """A row for each sampled use of a phrase and each side on which it has a content word. Both make its context."""
    lacking = np.full(len(phrases), _SAMPLE)
    for number, part in enumerate(selection.parts):
        wanted = np.flatnonzero(lacking)
        if not (len(wanted) and part.in_scope.any()):
            continue
        finder = Finder(stream := Stream(part), len(selection.words))
        each = [finder.find([phrases[phrase]], int(lacking[phrase])) for phrase in wanted.tolist()]
        matches, owners = Matches.concatenate(each), np.repeat(wanted, [len(one.starts) for one in each])
        sentences = stream.sentences_at(matches.starts)
        distinct = np.unique(sentences * len(phrases) + owners)
        lacking -= np.bincount(distinct % len(phrases), minlength=len(phrases))
        first, end = stream.sentence_bounds[sentences], stream.sentence_bounds[sentences + 1]
        for side, (edge, step) in enumerate([(matches.starts, -1), (matches.ends - 1, 1)]):
            neighbour = np.full(len(edge), -1)
            for distance in range(_REACH, 0, -1):
                at = edge + step * distance
                is_content = (first <= at) & (at < end) & (stream.items.take(at, mode="clip") >= 0)
                neighbour = np.where(is_content, at, neighbour)
            columns = {
                "phrase": owners,
                "context": 2 * stream.items[neighbour].astype(np.int64) + side,
                "awkwardness": np.abs(end - first - _BEST_LENGTH) + _BEST_LENGTH * np.abs(neighbour - edge),
                "part": number,
                "sentence": sentences,
                "first": matches.starts,
                "last": matches.ends - 1,
                "neighbour": neighbour,
            }
            yield pd.DataFrame(columns)[neighbour >= 0]


def _shared_contexts(counts: sparse.csr_array, pairs: np.ndarray) -> pd.DataFrame:
    """The best few of each pair: those that both words have often, and other words seldom."""
    shared = counts[pairs[:, 0]].minimum(counts[pairs[:, 1]]).tocoo()
    rarity = np.log1p(counts.shape[0] / np.bincount(counts.indices, minlength=counts.shape[1])[shared.col])
    table = pd.DataFrame({"pair": shared.row, "context": shared.col, "weight": np.log1p(shared.data) * rarity})
    table = table.sort_values(["pair", "weight", "context"], ascending=[True, False, True])
    return table.groupby("pair").head(CONTEXTS)


def _passages(selection: Selection, uses: pd.DataFrame) -> Iterator[tuple[int, Passage]]:
    for number, rows in uses.groupby("part"):
        text, sentences = ShardText(selection.parts[number].shard), rows["sentence"].to_numpy()
        ends = [text.starts(rows["first"].to_numpy()), text.ends(rows["last"].to_numpy())]
        ends += [text.starts(rows["neighbour"].to_numpy()), text.ends(rows["neighbour"].to_numpy())]
        marks = np.sort(np.column_stack(ends)) - text.starts(text.sentence_bounds[sentences])[:, None]
        names = text.names.take(text.sentence_documents[sentences]).to_pylist()
        passages = zip(names, text.sentences(sentences).to_pylist(), marks.reshape(-1, 2, 2).tolist(), strict=True)
        yield from zip(rows.index, passages, strict=True)

"""A view of shards in which chosen phrases are single tokens."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import expand_ranges, is_among
from textmine.corpus.shard import TAG, Shard
from textmine.corpus.vocabulary import Vocabulary
from textmine.corpus.word_filter import CONTENT_TAGS, has_tag
from textmine.languages.typography import plain_spelling


def joined_name(phrase: str) -> str:
    return "_".join(plain_spelling(phrase).lower().split())


def split_phrases(phrases: Iterable[str], vocabulary: Vocabulary) -> dict[str, tuple[str, ...]]:
    """Cut typed phrases into lower-case tokens, as the corpus has them: "Crohn's disease" has three."""
    pieces = {phrase: plain_spelling(phrase).lower().split() for phrase in phrases}
    typed = {piece for words in pieces.values() for piece in words}
    whole = set(vocabulary.lower.filter(is_among(vocabulary.lower, typed)).to_pylist())
    tokens = {piece: [piece] if piece in whole else _TOKEN.findall(piece) for piece in typed}
    return {phrase: tuple(token for piece in words for token in tokens[piece]) for phrase, words in pieces.items()}


_TOKEN = re.compile(r"'s\b|\w+(?:(?:[-.&]|'(?!s\b))\w+)*|\S")


@dataclass(frozen=True)
class PhraseTrie:
    """Phrases as paths over numbered words. An edge is node × words + word, and leads to the node in `targets`."""

    words: pa.Array
    edges: np.ndarray  # sorted
    targets: np.ndarray
    node_labels: np.ndarray  # the label of the phrase that ends at each node, or -1
    labels: pa.Array


def join_phrases(
    shards: Sequence[Shard], vocabulary: Vocabulary, phrases: Iterable[str] | Mapping[str, str]
) -> list[Shard]:
    if not isinstance(phrases, Mapping):
        phrases = {phrase: joined_name(phrase) for phrase in ([phrases] if isinstance(phrases, str) else phrases)}
    trie = _build_trie(_spellings(phrases, vocabulary))
    return [JoinedShard(shard, trie) for shard in shards]


def _spellings(labels: Mapping[str, str], vocabulary: Vocabulary) -> dict[tuple[str, ...], str]:
    """Each phrase as typed; then, where no entry claims them, with and without hyphens and in the singular."""
    typed = {words: labels[phrase] for phrase, words in split_phrases(labels, vocabulary).items() if words}
    heads = {words[-1].rpartition("-")[2] for words in typed if len(words) > 1 or "-" in words[0]}
    nouns = has_tag(vocabulary, "NOUN") & is_among(vocabulary.lower, heads)
    singular = dict(
        zip(*(column.filter(nouns).to_pylist() for column in (vocabulary.lower, vocabulary.lemma)), strict=True)
    )

    def variants(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        parts = tuple(part for word in words for part in word.split("-") if part)
        if len(parts) > 1:
            last = singular.get(parts[-1], parts[-1])
            yield from (parts, ("-".join(parts),), (*parts[:-1], last), ("-".join((*parts[:-1], last)),))
        if len(words) > 1:
            yield (*words[:-1], singular.get(words[-1], words[-1]))

    return {variant: label for words, label in typed.items() for variant in variants(words)} | typed


def _build_trie(spellings: Mapping[tuple[str, ...], str]) -> PhraseTrie:
    words = {word: number for number, word in enumerate(sorted({word for path in spellings for word in path}))}
    labels = {label: number for number, label in enumerate(sorted(set(spellings.values())))}
    edges: dict[int, int] = {}
    ends = {}
    for path, label in spellings.items():
        node = 0
        for word in path:
            node = edges.setdefault(node * len(words) + words[word], len(edges) + 1)
        ends[node] = labels[label]
    node_labels = np.full(len(edges) + 1, -1)
    node_labels[list(ends)] = list(ends.values())
    keys = np.array(list(edges), np.int64)
    order = np.argsort(keys)  # nodes were numbered in the order of their edges
    return PhraseTrie(pa.array(words, pa.string()), keys[order], order + 1, node_labels, pa.array(labels, pa.string()))


class JoinedShard(Shard):
    """Finds the phrases again whenever it is read, so the view costs no memory."""

    def __init__(self, base: Shard, trie: PhraseTrie) -> None:
        self._base, self._trie = base, trie
        self.sizes = base.sizes  # `tokens` stays the size of the text

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        if name == "documents" or (name == "sentences" and columns is not None and "tokens" not in columns):
            return self._base.table(name, columns)
        table = self._join(name)
        return table if columns is None else table.select(columns)

    def _join(self, name: str) -> pa.Table:
        types = self._base.table("types")
        tokens = self._base.column("tokens", "type")
        bounds = self._base.sentence_bounds()
        starts, lengths, labels = _longest_matches(self._trie, types, tokens, bounds)
        if name == "sentences":
            sentences = self._base.table("sentences")
            lost = np.bincount(np.searchsorted(bounds, starts, "right") - 1, lengths - 1, len(sentences))
            return sentences.set_column(0, "tokens", pa.array((np.diff(bounds) - lost).astype(np.int32)))

        pos = types["pos"].to_numpy()[tokens[starts + lengths - 1]]
        pos = np.where(np.isin(pos, [TAG[tag] for tag in CONTENT_TAGS]) | (pos == TAG["X"]), pos, TAG["NOUN"])
        concepts, rows = np.unique(labels * 32 + pos, return_inverse=True)
        if name == "types":
            if "concept" not in types.column_names:
                types = types.append_column("concept", pa.repeat(False, len(types)))
            names, flags = self._trie.labels.take(concepts // 32), np.ones(len(concepts), bool)
            added = pa.table([names, names, (concepts % 32).astype(np.uint8), ~flags, flags], schema=types.schema)
            return pa.concat_tables([types, added])

        first_bytes, sizes = self._base.column("tokens", "start"), self._base.column("tokens", "length").copy()
        sizes[starts] = first_bytes[starts + lengths - 1] + sizes[starts + lengths - 1] - first_bytes[starts]
        tokens = tokens.copy()
        tokens[starts] = len(types) + rows
        stays = np.ones(len(tokens), bool)
        stays[expand_ranges(starts + 1, lengths - 1)] = False
        return pa.table({"type": tokens[stays], "start": first_bytes[stays], "length": sizes[stays]})


def _longest_matches(
    trie: PhraseTrie, types: pa.Table, tokens: np.ndarray, sentence_bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, length and label of each match, from left to right without overlap."""
    spelled, lemma = (
        pc.index_in(pc.utf8_lower(types[column]), trie.words).fill_null(-1).to_numpy() for column in ("form", "lemma")
    )
    readings = (np.where(lemma == spelled, -1, lemma), spelled)  # the spelling comes last, so that it wins
    ends_sentence = np.zeros(len(tokens), bool)
    ends_sentence[sentence_bounds[1:] - 1] = True
    lengths, labels = np.zeros(len(tokens), np.int32), np.zeros(len(tokens), np.int64)

    starts = np.flatnonzero(((spelled >= 0) | (lemma >= 0))[tokens])
    nodes = np.zeros(len(starts), np.int64)
    depth = 0
    while len(starts):  # all partial matches take their next step together
        words = np.concatenate([reading[tokens[starts + depth]] for reading in readings])
        known = words >= 0
        starts, edges = np.tile(starts, 2)[known], (np.tile(nodes, 2) * len(trie.words) + words)[known]
        places = np.minimum(np.searchsorted(trie.edges, edges), len(trie.edges) - 1)
        exists = trie.edges[places] == edges
        starts, nodes = starts[exists], trie.targets[places[exists]]
        whole = trie.node_labels[nodes] >= 0
        lengths[starts[whole]], labels[starts[whole]] = depth + 1, trie.node_labels[nodes[whole]]
        goes_on = ~ends_sentence[starts + depth]
        starts, nodes, depth = starts[goes_on], nodes[goes_on], depth + 1

    starts = np.flatnonzero(lengths)
    starts = starts[_without_overlap(starts, starts + lengths[starts])]
    return starts, lengths[starts], labels[starts]


def _without_overlap(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Which matches a reader from the left would take."""
    taken = np.zeros(len(starts) + 1, bool)
    taken[-1] = True
    successors = np.searchsorted(starts, ends)
    # A match that no earlier one reaches is taken; so is the first match after each one taken.
    frontier = np.flatnonzero(starts >= np.maximum.accumulate(np.append(0, ends))[:-1])
    while len(frontier):
        taken[frontier] = True
        frontier = successors[frontier]
        frontier = frontier[~taken[frontier]]
    return taken[:-1]

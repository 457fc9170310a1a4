"""A view of shards in which chosen phrases are single tokens."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from textmine.corpus.arrays import expand_ranges, is_among
from textmine.corpus.matcher import Matches, PhraseMatcher, phrases_of, split_phrases
from textmine.corpus.shard import TAG, Shard
from textmine.corpus.vocabulary import Vocabulary
from textmine.corpus.word_filter import CONTENT_TAGS, has_tag
from textmine.languages.typography import plain_spelling


def joined_name(phrase: str) -> str:
    return "_".join(plain_spelling(phrase).lower().split())


def join_phrases(
    shards: Sequence[Shard], vocabulary: Vocabulary, phrases: Iterable[str] | Mapping[str, str]
) -> list[Shard]:
    if not isinstance(phrases, Mapping):
        phrases = {phrase: joined_name(phrase) for phrase in ([phrases] if isinstance(phrases, str) else phrases)}
    spellings = _spellings(phrases, vocabulary)
    # A phrase that is there as spelled wins over one that is there as a lemma.
    both = [*phrases_of(vocabulary, list(spellings), lemmas=False), *phrases_of(vocabulary, list(spellings))]
    labels = pa.array(2 * list(spellings.values()), pa.string()).dictionary_encode()
    matcher = PhraseMatcher(both)
    return [JoinedShard(*pair, matcher, labels) for pair in zip(shards, vocabulary.shard_types, strict=True)]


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


class JoinedShard(Shard):
    """Keeps only the places of its phrases, and makes its tables whenever they are read."""

    def __init__(self, base: Shard, type_ids: np.ndarray, matcher: PhraseMatcher, labels: pa.DictionaryArray) -> None:
        self._base, self._type_ids, self._matcher, self._labels = base, type_ids, matcher, labels
        self.sizes = base.sizes  # `tokens` stays the size of the text

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        if name == "documents" or (name == "sentences" and columns is not None and "tokens" not in columns):
            return self._base.table(name, columns)
        table = self._join(name)
        return table if columns is None else table.select(columns)

    @cached_property
    def _matches(self) -> Matches:
        tokens = self._base.column("tokens", "type")
        starts = np.flatnonzero(self._matcher.first_types(self._type_ids)[tokens])
        return self._matcher.find_at(starts, tokens, self._type_ids, self._base.sentence_bounds()).longest()

    def _join(self, name: str) -> pa.Table:
        types = self._base.table("types")
        tokens = self._base.column("tokens", "type")
        bounds = self._base.sentence_bounds()
        starts, lengths = self._matches.starts, self._matches.ends - self._matches.starts
        labels = self._labels.indices.to_numpy().astype(np.int64)[self._matches.phrases]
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
            names, flags = self._labels.dictionary.take(concepts // 32), np.ones(len(concepts), bool)
            added = pa.table([names, names, (concepts % 32).astype(np.uint8), ~flags, flags], schema=types.schema)
            return pa.concat_tables([types, added])

        first_bytes, sizes = self._base.column("tokens", "start"), self._base.column("tokens", "length").copy()
        sizes[starts] = first_bytes[starts + lengths - 1] + sizes[starts + lengths - 1] - first_bytes[starts]
        tokens = tokens.copy()
        tokens[starts] = len(types) + rows
        stays = np.ones(len(tokens), bool)
        stays[expand_ranges(starts + 1, lengths - 1)] = False
        return pa.table({"type": tokens[stays], "start": first_bytes[stays], "length": sizes[stays]})

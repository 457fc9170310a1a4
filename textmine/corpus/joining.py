"""A view of shards in which chosen phrases are single tokens."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from textmine.corpus.arrays import expand_ranges
from textmine.corpus.matcher import Matches, PhraseMatcher, phrases_of, split_phrases
from textmine.corpus.shard import TAG, Shard, is_tag
from textmine.corpus.spellings import Variants
from textmine.corpus.word_filter import CONTENT_TAGS
from textmine.languages.folding import Fold
from textmine.languages.typography import plain_spelling


def joined_name(phrase: str) -> str:
    return "_".join(plain_spelling(phrase).lower().split())


def join_phrases(
    shards: Sequence[Shard], variants: Variants, phrases: Iterable[str] | Mapping[str, str]
) -> list[Shard]:
    if not isinstance(phrases, Mapping):
        phrases = {phrase: joined_name(phrase) for phrase in ([phrases] if isinstance(phrases, str) else phrases)}
    vocabulary, folding = variants.vocabulary, variants.folding
    texts = list(phrases)[::-1]  # of two equal entries the later holds
    tokens = list(split_phrases(texts, vocabulary).values())
    # A single word that is listed in the plural is meant so: arms are not an arm.
    keys = zip(texts, folding.texts(texts), folding.texts(texts, Fold.TERM & ~Fold.INFLECTION), strict=True)
    folded = variants.phrases(text for text, key, inflected in keys if key == inflected or not text.isalpha())
    # An entry that is there as spelled wins over one that is there as a lemma, and that over a variant.
    spelled = [*phrases_of(vocabulary, tokens, lemmas=False), *phrases_of(vocabulary, tokens)]
    matcher = PhraseMatcher([*spelled, *(folded.get(text, []) for text in texts)])
    labels = pa.array(3 * [phrases[text] for text in texts], pa.string()).dictionary_encode()
    return [JoinedShard(*pair, matcher, labels) for pair in zip(shards, vocabulary.shard_types, strict=True)]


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
        pos = np.where(is_tag(pos, "X", *CONTENT_TAGS), pos, TAG["NOUN"])
        concepts, rows = np.unique(labels * 32 + pos, return_inverse=True)
        if name == "types":
            if "concept" not in types.column_names:
                types = types.append_column("concept", pa.repeat(False, len(types)))
            names, flags = self._labels.dictionary.take(concepts // 32), np.ones(len(concepts), bool)
            tags = (concepts % 32).astype(np.uint8)
            added = pa.table({"form": names, "lemma": names, "pos": tags, "stop": ~flags, "concept": flags})
            return pa.concat_tables([types, added], promote_options="default")

        first_bytes, sizes = self._base.column("tokens", "start"), self._base.column("tokens", "length").copy()
        sizes[starts] = first_bytes[starts + lengths - 1] + sizes[starts + lengths - 1] - first_bytes[starts]
        tokens = tokens.copy()
        tokens[starts] = len(types) + rows
        stays = np.ones(len(tokens), bool)
        stays[expand_ranges(starts + 1, lengths - 1)] = False
        return pa.table({"type": tokens[stays], "start": first_bytes[stays], "length": sizes[stays]})

"""The annotated corpus."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from operator import methodcaller
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import offsets_of, text_column
from textmine.corpus.cache import Arrays, cached_in_index
from textmine.corpus.joining import join_phrases
from textmine.corpus.metadata import Metadata
from textmine.corpus.shard import Shard, ShardText
from textmine.corpus.spellings import Variants, corpus_folding, folded_types
from textmine.corpus.storage import IndexWriter, read_index
from textmine.corpus.vocabulary import Vocabulary, merge_types
from textmine.languages.folding import Folding
from textmine.options.base import ComputeOptions
from textmine.options.corpus import TAGS, as_phrases
from textmine.runtime.executors import map_shards

Value = TypeVar("Value")
KEPT_TOKENS = 20_000_000  # up to this size, texts and streams stay in memory: 14 and up to 21 bytes a token
_REMEMBERED = 4  # of each kind: selections, scopes, views with joined phrases


class _Texts:
    """Each shard's text, read once for all selections."""

    def __init__(self, shards: Sequence[Shard], keeps: bool) -> None:
        self._shards, self._keeps = shards, keeps
        self._kept: dict[int, ShardText] = {}

    def __getitem__(self, number: int) -> ShardText:
        text = self._kept.get(number) or ShardText(self._shards[number])
        return self._kept.setdefault(number, text) if self._keeps else text


class Corpus:
    """Annotated documents, as columns of integers in shards. Make one with `load_corpus`.

    Documents and sentences are numbered from 0 through the whole corpus.
    """

    def __init__(self, shards: Sequence[Shard], annotation: Annotation, compute: ComputeOptions | None = None) -> None:
        self.shards = tuple(shards)
        self.annotation = annotation
        self.compute = compute or ComputeOptions()  # analyses run here unless they are told otherwise
        self.first_documents = offsets_of(np.array([shard.sizes.documents for shard in shards]))
        self.first_sentences = offsets_of(np.array([shard.sizes.sentences for shard in shards]))
        self.n_documents = int(self.first_documents[-1])
        self.n_sentences = int(self.first_sentences[-1])
        self.n_tokens = sum(shard.sizes.tokens for shard in shards)
        self.attrs: dict[str, Any] = {}
        self.is_kept = self.n_tokens <= KEPT_TOKENS
        self._unjoined: Corpus | None = None
        self._memory: dict[Hashable, Any] = {}
        self.texts = _Texts(self.shards, self.is_kept)

    def remembered(self, key: tuple[Hashable, ...], make: Callable[[], Value]) -> Value:
        """What `make` gave for this key, if that was lately. A key starts with the kind of value."""
        known = self._memory.get(key[0], {})
        value: Value = known[key] if key in known else make()
        others = [pair for pair in known.items() if pair[0] != key]
        self._memory[key[0]] = dict([*others, (key, value)][-_REMEMBERED:])  # a new one, as threads may be reading
        return value

    @classmethod
    def open(cls, folder: str | Path, compute: ComputeOptions | None = None) -> "Corpus":
        """Open a saved index. Its shards stay on disk until they are needed."""
        return cls(*read_index(Path(folder)), compute)

    def save(self, folder: str | Path) -> None:
        """Write an index. One that is there already is replaced, but only once the new one is whole."""
        with IndexWriter(Path(folder)) as writer:
            writer.commit([writer.store(shard) for shard in self.shards], self.annotation)

    def __len__(self) -> int:
        return self.n_documents

    def __repr__(self) -> str:
        return f"<Corpus of {self.n_documents:,} documents, {self.n_sentences:,} sentences, {self.n_tokens:,} tokens>"

    @cached_property
    def vocabulary(self) -> Vocabulary:
        read = partial(map_shards, methodcaller("table", "types"), self.shards, self.compute)
        return Vocabulary(**cached_in_index(self, "vocabulary", lambda: merge_types(list(read()))))

    @cached_property
    def _folded(self) -> Arrays:
        def fold() -> Arrays:
            counts = np.zeros(len(self.vocabulary), np.int64)
            found = map_shards(_count_types, self.shards, self.compute)
            for rows, some in zip(self.vocabulary.shard_types, found, strict=True):
                np.add.at(counts, rows[: len(some)], some)
            folding = corpus_folding(self.vocabulary, counts, self.annotation)
            return {"bases": folding.bases, "keys": folded_types(self.vocabulary, folding, "lemma")}

        return cached_in_index(self, "folding", fold)

    @property
    def folding(self) -> Folding:
        """Folds spellings, with the base forms that the words have in this text."""
        return Folding(self.annotation.traits, self.vocabulary.form, self._folded["bases"])

    @property
    def folded_types(self) -> pa.Array:
        return self._folded["keys"]

    @cached_property
    def variants(self) -> Variants:
        return Variants(self.vocabulary, self.folding, self.folded_types)

    def join_phrases(self, phrases: Iterable[str] | Mapping[str, str]) -> "Corpus":
        """A view in which each phrase is one token: "social media" becomes social_media.

        A mapping gives the item that each phrase, or single word, becomes. The longest match wins.
        """
        shards = join_phrases(self.shards, self.variants, as_phrases(phrases))
        view = Corpus(shards, self.annotation, self.compute)
        view._unjoined = self.unjoined
        return view

    @property
    def unjoined(self) -> "Corpus":
        return self._unjoined or self

    def document_names(self) -> pa.Array:
        return pa.concat_tables(shard.table("documents", ["name"]) for shard in self.shards)["name"].combine_chunks()

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(pa.concat_tables(shard.table("documents", ["name", "metadata"]) for shard in self.shards))

    def documents(self) -> pd.DataFrame:
        """A row per document: its name, then its metadata. Keys that differ only in case are one column."""
        metadata = pa.concat_tables(shard.table("documents", ["metadata"]) for shard in self.shards)["metadata"]
        first: dict[str, str] = {}
        rows = [{first.setdefault(key.lower(), key): value for key, value in pairs} for pairs in metadata.to_pylist()]
        frame = pd.DataFrame(rows, index=pd.RangeIndex(len(self)), dtype="str")
        frame.insert(0, "document", text_column(self.document_names()), allow_duplicates=True)
        return frame

    @cached_property
    def document_bounds(self) -> np.ndarray:
        """The first sentence of each document, then the number of sentences."""
        return offsets_of(np.concatenate([np.bincount(shard.column("sentences", "document")) for shard in self.shards]))

    @cached_property
    def paragraphs(self) -> np.ndarray:
        """A number for each sentence, which changes where a paragraph starts."""
        return np.concatenate([shard.column("sentences", "paragraph") for shard in self.shards])

    def documents_of(self, sentences: np.ndarray) -> np.ndarray:
        if len(sentences) and not 0 <= sentences.min() <= sentences.max() < self.n_sentences:
            raise IndexError(f"Sentences are numbered from 0 to {self.n_sentences - 1}.")
        return np.searchsorted(self.document_bounds, sentences, "right") - 1

    def sentences(self, numbers: Iterable[int] | np.ndarray) -> pd.DataFrame:
        """The document and text of the sentences with these numbers, in the order asked for."""
        wanted = np.asarray(numbers if isinstance(numbers, np.ndarray) else list(numbers), np.int64)
        if len(wanted) and not 0 <= wanted.min() <= wanted.max() < self.n_sentences:
            raise IndexError(f"Sentences are numbered from 0 to {self.n_sentences - 1}.")
        distinct, places = np.unique(wanted, return_inverse=True)
        cuts = np.searchsorted(distinct, self.first_sentences)
        names, texts = [], []
        for number in np.flatnonzero(np.diff(cuts)).tolist():
            local = distinct[cuts[number] : cuts[number + 1]] - self.first_sentences[number]
            text = self.texts[number]
            names.append(text.names.take(text.sentence_documents[local]))
            texts.append(text.sentences(local))
        return pd.DataFrame(
            {
                "document": text_column(pa.chunked_array(names, pa.string()).take(places)),
                "sentence": wanted,
                "text": text_column(pa.chunked_array(texts, pa.large_string()).take(places)),
            }
        )

    def to_frame(self) -> pd.DataFrame:
        """A row per token: document, sentence, form, lemma, pos."""
        vocabulary = self.vocabulary
        pairs = zip(self.shards, vocabulary.shard_types, strict=True)
        types = np.concatenate([rows[shard.column("tokens", "type")] for shard, rows in pairs])
        lengths = np.concatenate([shard.column("sentences", "tokens") for shard in self.shards])
        firsts = zip(self.shards, self.first_documents, strict=False)
        documents = np.concatenate([shard.column("sentences", "document") + first for shard, first in firsts])
        return pd.DataFrame(
            {
                "document": text_column(self.document_names().take(np.repeat(documents, lengths))),
                "sentence": np.repeat(np.arange(self.n_sentences), lengths),
                "form": text_column(vocabulary.form.take(types)),
                "lemma": text_column(vocabulary.lemma.take(types)),
                "pos": text_column(pa.array(TAGS).take(vocabulary.pos[types])),
            }
        )


def _count_types(shard: Shard) -> np.ndarray:
    return np.bincount(shard.column("tokens", "type"))

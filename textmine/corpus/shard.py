"""A shard: some whole documents, annotated, as four tables that refer to nothing outside them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import bytes_of, offsets_of
from textmine.options.corpus import TAGS

TAG = {name: number for number, name in enumerate(TAGS)}

SCHEMAS = {
    # A type is a spelling with one reading. `stop` is the annotator's verdict where tags cannot decide.
    # alternatives.py explains `alternative`, which the first release did not write.
    "types": pa.schema(
        {"form": pa.string(), "lemma": pa.string(), "pos": pa.uint8(), "stop": pa.bool_(), "alternative": pa.string()}
    ),
    # `start` and `length` are in bytes of the document's UTF-8 text.
    "tokens": pa.schema({"type": pa.int32(), "start": pa.int32(), "length": pa.int32()}),
    # `tokens` and `words` are sizes; equal sentences have equal fingerprints.
    "sentences": pa.schema(
        {
            "tokens": pa.int32(),
            "words": pa.int32(),
            "paragraph": pa.int32(),
            "document": pa.int32(),
            "fingerprint": pa.uint64(),
        }
    ),
    "documents": pa.schema(
        {
            "name": pa.string(),
            "metadata": pa.map_(pa.string(), pa.string()),
            "digest": pa.binary(16),  # of the text as it was read
            "origin": pa.struct({"path": pa.string(), "part": pa.string(), "row": pa.int64(), "id": pa.string()}),
            "text": pa.large_string(),
        }
    ),
}


def is_tag(pos: np.ndarray, *tags: str) -> np.ndarray:
    """Which positions in TAGS are those of these tags."""
    return np.isin(pos, [TAG[tag] for tag in tags])


@dataclass(frozen=True)
class Sizes:
    documents: int
    sentences: int
    tokens: int


class Shard(ABC):
    """A handle that reads columns on demand, so that it is cheap to hold and to send to a worker."""

    sizes: Sizes

    @abstractmethod
    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        """Read one of the four tables, or some of its columns."""

    def column(self, table: str, name: str) -> np.ndarray:
        """Read one numeric column."""
        return self.table(table, [name]).column(0).to_numpy()

    def sentence_bounds(self) -> np.ndarray:
        """The first token of each sentence, then the number of tokens."""
        return offsets_of(self.column("sentences", "tokens"))


class MemoryShard(Shard):
    def __init__(self, tables: dict[str, pa.Table]) -> None:
        self._tables = tables
        self.sizes = Sizes(len(tables["documents"]), len(tables["sentences"]), len(tables["tokens"]))

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self._tables[name] if columns is None else self._tables[name].select(columns)


class ShardText:
    """Cuts passages out of a shard's source text."""

    def __init__(self, shard: Shard) -> None:
        documents = shard.table("documents", ["name", "text"])
        self.names = documents["name"].combine_chunks()
        text = documents["text"]
        self.data, document_starts = bytes_of(text.chunk(0) if text.num_chunks == 1 else text.combine_chunks())
        self.sentence_bounds = shard.sentence_bounds()
        self.sentence_documents = shard.column("sentences", "document")
        self._origins = document_starts[self.sentence_documents]
        self._starts, self._lengths = shard.column("tokens", "start"), shard.column("tokens", "length")

    def starts(self, tokens: np.ndarray) -> np.ndarray:
        """Where tokens start in `data`, the bytes of all the documents together."""
        return self._origins[np.searchsorted(self.sentence_bounds, tokens, "right") - 1] + self._starts[tokens]

    def ends(self, tokens: np.ndarray) -> np.ndarray:
        return self.starts(tokens) + self._lengths[tokens]

    def between(self, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
        """The text between pairs of byte positions."""
        pieces = pa.LargeListViewArray.from_arrays(starts, ends - starts, pa.array(self.data)).flatten()
        data = pa.py_buffer(pieces.to_numpy())
        return pa.LargeStringArray.from_buffers(len(starts), pa.py_buffer(offsets_of(ends - starts)), data)

    def tokens(self, first: np.ndarray, last: np.ndarray) -> pa.Array:
        """The text from each first token to each last one, both included."""
        return self.between(self.starts(first), self.ends(last))

    def lines(self, first: np.ndarray, last: np.ndarray) -> pa.Array:
        """The same with single spaces, and no line breaks."""
        return pc.binary_join(pc.utf8_split_whitespace(self.tokens(first, last)), pa.scalar(" ", pa.large_string()))

    def sentences(self, numbers: np.ndarray) -> pa.Array:
        """The text of sentences, by their numbers in the shard."""
        return self.tokens(self.sentence_bounds[numbers], self.sentence_bounds[numbers + 1] - 1)

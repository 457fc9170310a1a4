"""Text cut into tokens, and how those become a shard."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from hashlib import blake2b
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import bytes_of, expand_ranges, matches, offsets_of
from textmine.corpus.shard import SCHEMAS, MemoryShard
from textmine.formats.documents.document import Document, Origin

HAS_LETTER = r"\pL"
HAS_LETTER_OR_DIGIT = r"[\pL\pN]"
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"  # scripts without spaces
IS_UNSPACED = f"[{UNSPACED}]"


class Gap(IntEnum):
    """What lies before a token. Each kind includes the ones above it."""

    NONE = 0
    SPACE = 1
    SENTENCE = 2
    PARAGRAPH = 3
    DOCUMENT = 4


@dataclass(frozen=True)
class Segments:
    """The tokens of some texts, none of which is empty."""

    texts: pa.Array
    forms: pa.Array  # the distinct spellings
    tokens: np.ndarray  # rows of `forms`
    starts: np.ndarray  # byte positions in the texts together
    gaps: np.ndarray
    lengths: np.ndarray | None = None  # of each token in the text, in bytes, if not those of the forms


@dataclass(frozen=True)
class Readings:
    """What an annotator makes of segments: a table of types, and each token's row in it."""

    types: pa.Table
    tokens: np.ndarray

    @classmethod
    def of(
        cls,
        tokens: np.ndarray,
        *,
        form: pa.Array,
        lemma: pa.Array,
        pos: np.ndarray,
        stop: np.ndarray,
        alternative: pa.Array | None = None,
    ) -> "Readings":
        alternative = pa.nulls(len(form), pa.string()) if alternative is None else alternative
        columns = [form, lemma, pos, stop, alternative]
        return cls(pa.table(columns, names=SCHEMAS["types"].names).cast(SCHEMAS["types"]), tokens)


def split_at_spaces(texts: Sequence[str], line_break: Gap) -> Segments:
    """Cut texts at white space and control characters. A line break gives the gap `line_break`."""
    strings = pa.array([text + "\n" for text in texts], pa.large_string())
    data, text_starts = bytes_of(strings)
    edges = np.flatnonzero(np.diff(data > 32, prepend=False))
    starts, ends = edges[::2], edges[1::2]
    offsets = pa.py_buffer(np.append(0, np.cumsum(ends - starts)))
    chunks = pa.LargeStringArray.from_buffers(len(starts), offsets, pa.py_buffer(data[data > 32])).dictionary_encode()

    gaps = np.full(len(starts) + 1, Gap.SPACE, np.uint8)
    gaps[np.searchsorted(starts, np.flatnonzero(data == ord("\n")))] = line_break
    gaps[np.searchsorted(starts, text_starts)] = Gap.DOCUMENT
    return Segments(strings, chunks.dictionary.cast(pa.string()), chunks.indices.to_numpy(), starts, gaps[:-1])


def recut(segments: Segments, pieces: Sequence[Sequence[str]]) -> tuple[Segments, np.ndarray]:
    """Cut each form into its pieces, which together must spell it. Also returns each token's place among all pieces."""
    firsts = offsets_of(np.fromiter(map(len, pieces), np.int64, len(pieces)))
    strings = pa.array(list(chain.from_iterable(pieces)), pa.string())
    piece_starts = offsets_of(pc.binary_length(strings).to_numpy())
    counts = np.diff(firsts)[segments.tokens]
    rows = expand_ranges(firsts[segments.tokens], counts)
    gaps = np.full(len(rows), Gap.NONE, np.uint8)
    gaps[offsets_of(counts)[:-1]] = segments.gaps
    starts = np.repeat(segments.starts - piece_starts[firsts][segments.tokens], counts) + piece_starts[rows]
    encoded = strings.dictionary_encode()
    return Segments(segments.texts, encoded.dictionary, encoded.indices.to_numpy()[rows], starts, gaps), rows


def digest_of(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=16).digest()


def heading_of(document: Document) -> tuple[str, list[tuple[str, str]], bytes, Origin | None]:
    """What an index stores about a document beside its text."""
    metadata = [(str(key), str(value)) for key, value in document.metadata.items()]
    return document.name, metadata, digest_of(document.text), document.origin


def assemble_shard(documents: Sequence[Document], segments: Segments, readings: Readings) -> MemoryShard:
    forms = readings.types["form"].combine_chunks()
    firsts = np.flatnonzero(segments.gaps >= Gap.SENTENCE)
    sizes = np.diff(firsts, append=len(segments.tokens))
    document = np.cumsum(segments.gaps[firsts] == Gap.DOCUMENT) - 1
    columns = {
        "tokens": [
            readings.tokens,
            segments.starts - np.repeat(bytes_of(segments.texts)[1][document], sizes),
            pc.binary_length(forms).to_numpy()[readings.tokens] if segments.lengths is None else segments.lengths,
        ],
        "sentences": [
            sizes,
            np.add.reduceat(matches(forms, HAS_LETTER_OR_DIGIT)[readings.tokens], firsts, dtype=np.int32),
            np.cumsum(segments.gaps[firsts] >= Gap.PARAGRAPH) - 1,
            document,
            _fingerprints(forms, readings.tokens, firsts, sizes),
        ],
        "documents": [*zip(*map(heading_of, documents), strict=True), segments.texts],
    }
    tables = {name: pa.table(arrays, schema=SCHEMAS[name]) for name, arrays in columns.items()}
    return MemoryShard({"types": readings.types, **tables})


def _fingerprints(forms: pa.Array, tokens: np.ndarray, firsts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each sentence's spellings in order. Indexes store it, so it must never change."""
    mixed = np.array([zlib.crc32(form) for form in forms.cast(pa.binary()).to_pylist()], np.uint64)[tokens]
    mixed |= expand_ranges(np.ones_like(sizes), sizes).astype(np.uint64) << np.uint64(32)
    for odd in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
        mixed *= np.uint64(odd)
        mixed ^= mixed >> np.uint64(29)
    return np.add.reduceat(mixed, firsts)

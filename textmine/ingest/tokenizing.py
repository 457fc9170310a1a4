"""spaCy's tokenizer, run once for each distinct stretch of text between spaces."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import expand_ranges, offsets_of
from textmine.errors import InputError
from textmine.ingest.segments import Gap, Segments, split_at_spaces
from textmine.ingest.sentences import mark_sentences
from textmine.languages import language_of

# spaCy's rules take quadratic time on a stretch without spaces, so longer ones are cut.
_LONGEST_STRETCH = 400
# It also remembers every word that it has seen, so it is replaced now and then.
_MOST_REMEMBERED = 300_000
# It parts words at a dash only between letters, and would keep "Wait!--no" and "but--" whole.
_LOOSE_DASHES = (r"""(^|[,;:.!?"')\]])(--+|—)()""", r"""()(--+|—)(["'(\[]|$)""")


class Tokenizer:
    """Cuts paragraphs into sentences and tokens. A hyphenated word stays whole, in any language."""

    def __init__(self, pipeline: Any) -> None:
        self._pipeline = pipeline
        self._split = _adapted(pipeline)

    def __call__(self, texts: Sequence[str]) -> Segments:
        chunks = split_at_spaces(texts, Gap.PARAGRAPH)
        pieces, first_pieces, piece_offsets = self._split_chunks(chunks.forms)
        counts = np.diff(first_pieces)[chunks.tokens]
        rows = expand_ranges(first_pieces[chunks.tokens], counts)
        gaps = np.full(len(rows), Gap.NONE, np.uint8)
        gaps[offsets_of(counts)[:-1]] = chunks.gaps
        starts = np.repeat(chunks.starts, counts) + piece_offsets[rows]
        segments = Segments(chunks.texts, pieces.dictionary, pieces.indices.to_numpy()[rows], starts, gaps)
        mark_sentences(segments, language_of(self._pipeline.lang))
        return segments

    def _split_chunks(self, chunks: pa.Array) -> tuple[pa.DictionaryArray, np.ndarray, np.ndarray]:
        """All the chunks' tokens, each chunk's first one, and each token's byte position in its chunk."""
        # A line break is a token to spaCy, so none of its rules can reach from one chunk into the next.
        cut = pc.replace_substring_regex(chunks, f"(.{{{_LONGEST_STRETCH}}})", "\\1\n")
        for dash in _LOOSE_DASHES:
            cut = pc.replace_substring_regex(cut, dash, "\\1\n\\2\n\\3")
        doc = self._split("\n".join(cut.to_pylist()))
        if len(doc.vocab) > _MOST_REMEMBERED:
            self._split = _adapted(self._pipeline)
        spellings, rows = np.unique(doc.to_array("ORTH"), return_inverse=True)
        forms = pa.array([doc.vocab.strings[key] for key in spellings.tolist()], pa.string())
        rows = rows[~np.array(pc.utf8_is_space(forms), bool)[rows]]
        pieces = forms.take(rows).dictionary_encode()

        piece_starts = offsets_of(pc.binary_length(forms).to_numpy()[rows])
        chunk_starts = offsets_of(pc.binary_length(chunks).to_numpy())
        firsts = np.searchsorted(piece_starts, chunk_starts)
        if piece_starts[-1] != chunk_starts[-1] or (piece_starts[firsts] != chunk_starts).any():
            raise InputError("This pipeline's tokenizer changes the text. Annotate with it first, and give CoNLL-U.")
        return pieces, firsts, piece_starts[:-1] - np.repeat(chunk_starts[:-1], np.diff(firsts))


def _adapted(pipeline: Any) -> Any:
    from spacy.tokenizer import Tokenizer as SpacyTokenizer
    from spacy.vocab import Vocab

    original = pipeline.tokenizer
    if not isinstance(original, SpacyTokenizer):
        return original
    rules = dict(original.rules or {})
    rules |= {short: [{"ORTH": short}] for short in language_of(pipeline.lang).abbreviations}

    def infixes(text: str) -> Iterator[re.Match[str]]:
        if original.infix_finditer and not text.isalpha():
            for found in original.infix_finditer(text):
                around = text[found.start() - 1 : found.start()] + text[found.end() : found.end() + 1]
                if not (found[0] == "-" and around.isalnum()):
                    yield found

    def unless_letters(search: Callable[[str], Any] | None) -> Callable[[str], Any] | None:
        return search and (lambda text: None if text.isalpha() else search(text))

    # An empty Vocab computes no lexical attributes, which would take most of the time.
    return SpacyTokenizer(
        Vocab(),
        rules,
        prefix_search=unless_letters(original.prefix_search),
        suffix_search=unless_letters(original.suffix_search),
        infix_finditer=infixes,
        token_match=original.token_match,
        url_match=unless_letters(original.url_match),
    )

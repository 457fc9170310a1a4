"""A copied sentence is no new evidence of how a word is used."""

import numpy as np

from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.options.corpus import SelectionOptions

LEAST_WORDS = 6  # shorter sentences recur by chance


def distinct_sentences(corpus: Corpus, options: SelectionOptions) -> Selection:
    """The selection of these options, with parts of speech kept apart, less the later copies of any sentence."""
    selection = Selection(corpus, options, by_pos=True)
    parts = [part for part in selection.parts if part.in_scope.any()]
    if options.boilerplate == "keep" or corpus.annotation.verbatim or not parts:
        return selection
    sentences, fingerprints = zip(*selection.map(_long_sentences), strict=True)
    is_first = np.zeros(sum(map(len, sentences)), bool)
    is_first[np.unique(np.concatenate(fingerprints), return_index=True)[1]] = True
    masks = []
    for part, long, kept in zip(parts, sentences, np.split(is_first, np.cumsum([*map(len, sentences)])), strict=False):
        in_scope = part.in_scope.copy()
        in_scope[long] = kept
        masks.append(in_scope)
    return selection.narrowed(masks)


def _long_sentences(stream: Stream) -> tuple[np.ndarray, np.ndarray]:
    long = np.flatnonzero(stream.part.in_scope & (stream.shard.column("sentences", "words") >= LEAST_WORDS))
    return long, stream.shard.column("sentences", "fingerprint")[long]

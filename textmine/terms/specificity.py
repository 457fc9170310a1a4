"""How much commoner a term's words are in the corpus than in general language, or in the user's reference corpus."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import matches, places_in
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.corpus.word_filter import has_tag
from textmine.errors import OptionError
from textmine.ingest.loading import load_corpus
from textmine.languages.frequencies import frequency_list, general_shares
from textmine.options.corpus import SelectionOptions
from textmine.runtime.progress import log
from textmine.terms.candidates import CandidateFinder
from textmine.terms.counting import known_occurrences
from textmine.terms.table import TermTable

# Added to every general frequency, so that words which the lists lack count as very rare rather than impossible.
_RARE = 1e-7


@dataclass(frozen=True)
class WordParts:
    """The words of a vocabulary, cut at hyphens, since frequency lists know "hind" and "leg" but not "hind-leg"."""

    text: pa.Array  # distinct
    share: np.ndarray  # of the corpus's words, by row of `text`
    rows: np.ndarray  # each type's parts in turn
    owners: np.ndarray  # and the types that they belong to

    @classmethod
    def of(cls, selection: Selection) -> "WordParts":
        split = pc.split_pattern_regex(pc.utf8_rtrim(selection.vocabulary.lower, "."), "[-–_/ ]")
        owners, parts = pc.list_parent_indices(split).to_numpy(), split.flatten()
        is_word = matches(parts, r"\pL")
        encoded = parts.filter(is_word).dictionary_encode()
        rows, owners = encoded.indices.to_numpy(), owners[is_word]
        counts = np.bincount(rows, selection.type_counts[owners], len(encoded.dictionary))
        return cls(encoded.dictionary, counts / word_count(selection), rows, owners)


def reference_selection(selection: Selection, source: Any) -> Selection | None:
    """What the option `reference` names, read like the corpus and under the same word filter."""
    if source is None:
        return None
    ours = selection.corpus.annotation
    reference = load_corpus(
        source,
        language=ours.language,
        format="tokens" if ours.verbatim else None,
        workers=selection.compute.workers,
        scheduler=selection.compute.scheduler,
    )
    theirs = reference.annotation
    if theirs.verbatim != ours.verbatim or len({ours.language, theirs.language} - {None}) > 1:
        raise OptionError(
            f"The corpus is annotated by {ours} and the reference by {theirs}, so their words would not match. "
            "Index the reference in the same language and format."
        )
    return Selection(reference, SelectionOptions.taken_from(selection.options, where=()))


def word_count(selection: Selection) -> int:
    return max(1, int(selection.type_counts[~has_tag(selection.vocabulary, "PUNCT")].sum()))


def word_specificity(selection: Selection, reference: Selection | None, word_counts: np.ndarray) -> np.ndarray:
    """For each type, log10(share here / share elsewhere), averaged over its parts.

    A rare compound of specific parts gets no more than an unknown word with its count, which `word_counts` gives.
    """
    parts, rare = WordParts.of(selection), _RARE if reference is None else 0.5 / word_count(reference)
    if reference is None:
        language = selection.corpus.annotation.traits
        if not len(frequency_list(language.code)[0]):
            log.warning("No general word frequencies for '%s'. Terms rank better with a reference.", language.code)
        elsewhere = general_shares(parts.text, language)
    else:
        known = WordParts.of(reference)
        elsewhere = np.append(known.share, 0)[places_in(parts.text, known.text)]
    ratios = np.log10(parts.share / (elsewhere + rare), where=parts.share > 0, out=np.zeros(len(elsewhere)))
    size = len(selection.vocabulary)
    means = np.bincount(parts.owners, ratios[parts.rows], size) / np.bincount(parts.owners, minlength=size).clip(1)
    return np.minimum(means, np.log10(word_counts.clip(1) / word_count(selection) / rare))


def counts_in(reference: Selection, table: TermTable) -> np.ndarray:
    """How often the terms stand in another corpus, with any tags. A spelling that both have is folded alike."""
    shared = pc.index_in(reference.vocabulary.form, table.selection.vocabulary.form)
    folded = pc.coalesce(table.folded.take(shared), reference.folded_types)
    finder = CandidateFinder.of(reference, folded, "none", table.finder.max_length)
    return sum(reference.map(_count_known, finder, table.keys), np.zeros(len(table), np.int64))


def _count_known(stream: Stream, finder: CandidateFinder, keys: np.ndarray) -> np.ndarray:
    *_, rows = known_occurrences(stream, finder, finder.tags_of(stream), keys)
    return np.bincount(rows, minlength=len(keys))

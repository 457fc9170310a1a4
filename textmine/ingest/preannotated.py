"""Input that is cut into tokens already: the tokens format and CoNLL-U. Both are taken as given."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import bytes_of, mask_of, matches, offsets_of, run_starts
from textmine.corpus.shard import TAG
from textmine.errors import InputError
from textmine.formats.documents.document import SPACE_IN_TOKEN, Document
from textmine.ingest.segments import Gap, Readings, Segments, split_at_spaces
from textmine.options.corpus import TAGS

CONLLU_WORD = r"^\d+\t"


def parse_tokens(documents: Sequence[Document]) -> tuple[Segments, Readings]:
    segments = split_at_spaces([document.text for document in documents], Gap.SENTENCE)
    if any(SPACE_IN_TOKEN in document.text for document in documents):
        texts, forms = (pc.replace_substring(one, SPACE_IN_TOKEN, " ") for one in (segments.texts, segments.forms))
        segments = replace(segments, texts=texts, forms=forms)
    forms, nothing = segments.forms, np.zeros(len(segments.forms), np.uint8)
    return segments, Readings.of(segments.tokens, form=forms, lemma=forms, pos=nothing, stop=nothing > 0)


def parse_conllu(documents: Sequence[Document]) -> tuple[Segments, Readings]:
    """Read the word lines. A multiword token's line gives only its spelling in the text; empty nodes give nothing."""
    by_document = pc.split_pattern_regex(pa.array([document.text for document in documents]), r"\r?\n")
    lines = by_document.flatten()
    is_word = matches(lines, CONLLU_WORD)
    owners = pc.list_parent_indices(by_document).to_numpy()[is_word]
    broken = ~matches(lines, r"^\d+\t[^\t]+(\t[^\t]*){8}$")[is_word]
    if broken.any():
        line = lines.filter(is_word)[int(broken.argmax())].as_py()
        name = documents[owners[broken.argmax()]].name
        raise InputError(f"{name}: a CoNLL-U word line needs ten columns between tabs. Mend this one: {line[:80]!r}")
    fields = pc.split_pattern(lines.filter(is_word), "\t")
    number, form, lemma, tag, misc = (pc.list_element(fields, column) for column in (0, 1, 2, 3, 9))

    spelled = _spellings(lines, is_word, form, ~matches(misc, "SpaceAfter=No"))
    gaps = np.append(0, spelled.space_after)[:-1].astype(np.uint8)
    gaps[mask_of(pc.equal(number, "1"))] = Gap.SENTENCE
    gaps[run_starts(np.cumsum(matches(lines, r"^#\s*newpar"))[is_word])] = Gap.PARAGRAPH
    gaps[run_starts(owners)] = Gap.DOCUMENT
    separators = pa.array(["", " ", " ", "\n", "\n"]).take(np.append(gaps[1:], Gap.DOCUMENT))
    data, starts = bytes_of(pc.binary_join_element_wise(spelled.texts, separators, ""))
    bounds = starts[offsets_of(np.bincount(owners))]
    texts = pa.LargeStringArray.from_buffers(len(documents), pa.py_buffer(bounds), pa.py_buffer(data))

    lemma = pc.utf8_lower(pc.if_else(matches(lemma, "^_?$"), form, lemma))
    tag = pc.if_else(matches(tag, "^_?$"), "X", pc.replace_substring_regex(tag, "^CONJ$", "CCONJ"))
    if unknown := set(pc.unique(tag).to_pylist()) - set(TAGS):
        name = documents[owners[pc.index(tag, min(unknown)).as_py()]].name
        raise InputError(
            f"{name}: '{min(unknown)}' is not a universal tag. Column 4 takes one of {', '.join(TAGS)}, or _."
        )
    types = pc.binary_join_element_wise(form, lemma, tag, "\t").dictionary_encode()
    form, lemma, tag = (pc.list_element(pc.split_pattern(types.dictionary, "\t"), column) for column in range(3))
    pos = pc.index_in(tag, pa.array(TAGS)).to_numpy()
    pos = np.where((pos == TAG["X"]) & matches(form, r"^\pP+$"), TAG["PUNCT"], pos)
    tokens = types.indices.to_numpy()
    readings = Readings.of(tokens, form=form, lemma=lemma, pos=pos, stop=np.zeros(len(form), bool))
    lengths = pc.binary_length(spelled.texts).to_numpy()[spelled.carriers]
    return Segments(texts, form, tokens, starts[spelled.carriers], gaps, lengths=lengths), readings


class _Spellings(NamedTuple):
    texts: pa.Array  # what each word adds to the text
    space_after: np.ndarray
    carriers: np.ndarray  # for each word, the word whose text it stands for


def _spellings(lines: pa.Array, is_word: np.ndarray, forms: pa.Array, space_after: np.ndarray) -> _Spellings:
    """The words of "can't" share out its letters. Those of "zum" (zu, dem) cannot, so both stand for all of it."""
    is_multiword = matches(lines, r"^\d+-\d+\t[^\t]+\t")
    carriers = np.arange(len(forms))
    if not is_multiword.any():
        return _Spellings(forms, space_after, carriers)
    texts, space_after = forms.to_pylist(), space_after.copy()
    for first, line in zip(np.cumsum(is_word)[is_multiword], lines.filter(is_multiword).to_pylist(), strict=True):
        span, written, *_, misc = line.split("\t")
        low, high = map(int, span.split("-"))
        if not first < (end := first + high - low + 1) <= len(texts):
            raise InputError(
                f"A CoNLL-U multiword token needs a line for each of its words. Mend this one: {line[:80]!r}"
            )
        space_after[first:end] = False
        space_after[end - 1] = "SpaceAfter=No" not in misc
        if "".join(texts[first:end]) != written:
            texts[first:end] = [written] + [""] * (high - low)
            carriers[first:end] = first
    return _Spellings(pa.array(texts, forms.type), space_after, carriers)

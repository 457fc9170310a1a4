"""The annotators. Each gives readings to tokens that are already cut and grouped into sentences."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import is_among, matches
from textmine.corpus.shard import TAG
from textmine.errors import InputError, OptionError
from textmine.ingest.segments import HAS_LETTER, HAS_LETTER_OR_DIGIT, Gap, Readings, Segments
from textmine.ingest.tagger import CLASSES, Tagger
from textmine.languages import language_of
from textmine.languages.english_words import lemmatize

_LONGEST_PASSAGE = 1000  # tokens; a pipeline's memory grows with them


class Annotator(Protocol):
    annotation: Annotation
    pipeline: Any  # spaCy's, for its tokenizer

    def __call__(self, segments: Segments) -> Readings: ...

    def __hash__(self) -> int: ...


# A Dask worker may have several threads, and spaCy's pipelines are not safe to share.
annotating = threading.Lock()


@cache
def load_annotator(language: str | None, model: str | None) -> Annotator:
    if model is not None:
        annotator = PipelineAnnotator(model)
        if language not in (None, annotator.pipeline.lang):
            raise OptionError(
                f"The model {model} is for '{annotator.pipeline.lang}', not '{language}'. Drop one option."
            )
        return annotator
    return BuiltInAnnotator() if language_of(language).has_tagger else UntaggedAnnotator(_blank_pipeline(language))


def _blank_pipeline(language: str | None) -> Any:
    import spacy

    try:
        return spacy.blank(language or "en")
    except ImportError as error:
        if "E048" not in str(error):  # the language is known, but its tokenizer needs another package
            raise OptionError(f"The language '{language}' needs another package. {error}") from error
        raise OptionError(f"Unknown language '{language}'. Give a code such as de or fr, or xx for any.") from error


def _agreeing_with_spelling(forms: pa.Array, pos: np.ndarray) -> np.ndarray:
    """Correct the tags that a spelling rules out, so that "--" and "1.5" are never content words."""
    has_letter, is_word = matches(forms, HAS_LETTER), matches(forms, HAS_LETTER_OR_DIGIT)
    is_sign = matches(forms, r"^[\pS%&/@+#§]+$") & (pos != TAG["PUNCT"])
    sign = np.where(is_among(forms, ["&"]) & (pos == TAG["CCONJ"]), TAG["CCONJ"], TAG["SYM"])
    word = np.where(pos == TAG["PUNCT"], TAG["X"], pos)
    conditions = [has_letter, is_word, is_sign, is_among(forms, ["'"]) & (pos == TAG["PART"])]
    return np.select(conditions, [word, TAG["NUM"], sign, TAG["PART"]], TAG["PUNCT"]).astype(np.uint8)


class BuiltInAnnotator:
    """English, from weights that ship in the package."""

    annotation = Annotation("built-in", "en", tagged=True)

    def __init__(self) -> None:
        self.pipeline = _blank_pipeline("en")
        self._tagger = Tagger()

    def __call__(self, segments: Segments) -> Readings:
        classes = self._tagger(segments.forms, segments.tokens, segments.gaps >= Gap.SENTENCE)
        keys = segments.tokens * np.int64(len(CLASSES)) + classes
        is_type = np.bincount(keys) > 0
        form_rows, class_rows = np.divmod(np.flatnonzero(is_type), len(CLASSES))
        forms = segments.forms.take(form_rows)
        words = zip(pc.utf8_lower(forms).to_pylist(), class_rows.tolist(), strict=True)
        return Readings.of(
            (np.cumsum(is_type) - 1)[keys],
            form=forms,
            lemma=pa.array([lemmatize(word, *CLASSES[row]) for word, row in words]),
            pos=_agreeing_with_spelling(forms, np.array([TAG[tag] for tag, _ in CLASSES])[class_rows]),
            stop=np.zeros(len(forms), bool),
        )


class UntaggedAnnotator:
    """Any language that spaCy can tokenize: lower-cased words and its stop list, without tags."""

    def __init__(self, pipeline: Any) -> None:
        self.pipeline = pipeline
        self.annotation = Annotation("tokenizer", pipeline.lang, tagged=False)

    def __call__(self, segments: Segments) -> Readings:
        return _untagged(segments.tokens, segments.forms, pc.utf8_lower(segments.forms), self.pipeline)


def _untagged(tokens: np.ndarray, forms: pa.Array, lemmas: pa.Array, pipeline: Any) -> Readings:
    pos = np.where(matches(forms, HAS_LETTER_OR_DIGIT), TAG["X"], TAG["PUNCT"]).astype(np.uint8)
    stop = is_among(pc.utf8_lower(forms), pipeline.Defaults.stop_words) | ~matches(forms, HAS_LETTER)
    return Readings.of(tokens, form=forms, lemma=lemmas, pos=pos, stop=stop)


class PipelineAnnotator:
    """A trained spaCy pipeline."""

    def __init__(self, model: str) -> None:
        self.pipeline = pipeline = _load_pipeline(model)
        factories = {pipeline.get_pipe_meta(name).factory for name in pipeline.pipe_names}
        name = f"{pipeline.lang}_{pipeline.meta['name']} {pipeline.meta['version']}"
        self.annotation = Annotation(name, pipeline.lang, tagged=bool(factories & {"tagger", "morphologizer"}))

    def __call__(self, segments: Segments) -> Readings:
        from spacy.parts_of_speech import NAMES

        annotated = self.pipeline.pipe(passages(segments, self.pipeline.vocab), batch_size=64)
        rows = np.concatenate([doc.to_array(["LEMMA", "POS"]) for doc in annotated])
        if len(rows) != len(segments.tokens):
            raise InputError("This pipeline merges or splits tokens. Remove that component, or give CoNLL-U.")
        distinct, tokens = np.unique(
            np.column_stack([segments.tokens.astype(np.uint64), rows]), axis=0, return_inverse=True
        )
        forms = segments.forms.take(distinct[:, 0])
        lemmas = pa.array([self.pipeline.vocab.strings[key] for key in distinct[:, 1].tolist()])
        lemmas = pc.utf8_lower(pc.if_else(matches(lemmas, HAS_LETTER), lemmas, forms))
        if not self.annotation.tagged:
            return _untagged(tokens.ravel(), forms, lemmas, self.pipeline)
        pos = np.array([TAG.get(NAMES.get(key, "X"), TAG["X"]) for key in distinct[:, 2].tolist()])
        # Where the language has no list of its own, spaCy's list decides, but only where tags cannot.
        is_open = np.isin(pos, [TAG["ADV"], TAG["VERB"]]) & (not self.annotation.traits.function_lemmas)
        stop = is_open & is_among(lemmas, self.pipeline.Defaults.stop_words)
        return Readings.of(tokens.ravel(), form=forms, lemma=lemmas, pos=_agreeing_with_spelling(forms, pos), stop=stop)


def passages(segments: Segments, vocab: Any) -> Iterator[Any]:
    """Each sentence as a spaCy Doc."""
    from spacy.tokens import Doc

    words = np.array(segments.forms.to_pylist(), object)[segments.tokens]
    spaces = np.append(segments.gaps[1:] > Gap.NONE, False)
    firsts = np.flatnonzero(segments.gaps >= Gap.SENTENCE).tolist()
    for first, end in pairwise([*firsts, len(words)]):
        for start in range(first, end, _LONGEST_PASSAGE):
            passage = slice(start, min(end, start + _LONGEST_PASSAGE))
            yield Doc(vocab, words[passage].tolist(), spaces[passage].tolist())


def _load_pipeline(model: str) -> Any:
    import spacy

    try:
        return spacy.load(model, exclude=["ner", "senter"])
    except (OSError, ImportError, ValueError) as error:
        if re.fullmatch(r"\w+", model) and not Path(model).exists() and not spacy.util.is_package(model):
            raise OptionError(
                f"The spaCy pipeline '{model}' is not installed. Install it: python -m spacy download {model}"
            ) from error
        raise OptionError(
            f"Cannot load a spaCy pipeline from {model}. Name a package, or the folder that holds config.cfg. {error}"
        ) from error

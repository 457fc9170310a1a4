"""The annotators. Each gives readings to tokens that are already cut and grouped into sentences."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import is_among, matches
from textmine.corpus.shard import TAG
from textmine.errors import InputError, OptionError
from textmine.ingest.corrections import corrected
from textmine.ingest.segments import HAS_LETTER, IS_UNSPACED, Gap, Readings, Segments, recut
from textmine.ingest.tagger import CLASSES, Tagger
from textmine.ingest.unspaced import Segmenter, load_segmenter, pipeline_segmenter
from textmine.languages import UNSTATED, language_of
from textmine.languages.english_words import lemmas_of
from textmine.languages.language import Language
from textmine.languages.word_lists import lemmas_for

# Raised whenever the same text gets other tokens, lemmas or tags, so that an index is not extended with them.
ANNOTATOR_VERSION = 2
_LONGEST_PASSAGE = 1000  # tokens; a pipeline's memory grows with them

# A Dask worker may have several threads, and spaCy's pipelines are not safe to share.
annotating = threading.Lock()


class Annotator(ABC):
    annotation: Annotation

    def __call__(self, segments: Segments) -> tuple[Segments, Readings]:
        """The readings, and the segments that they are of: text without spaces is cut further."""
        segments, readings = self.read(segments)
        return segments, corrected(segments, readings, self.annotation)

    @abstractmethod
    def read(self, segments: Segments) -> tuple[Segments, Readings]: ...


@cache
def load_annotator(language: str | None, model: str | None) -> Annotator:
    traits = language_of(language)
    if model is not None:
        annotator = PipelineAnnotator(model)
        if language is not None and traits.code != annotator.pipeline.lang:
            raise OptionError(
                f"The model {model} is for '{annotator.pipeline.lang}', not '{language}'. Drop one option."
            )
        return annotator
    if traits.unspaced:
        return SegmentingAnnotator(traits)
    return BuiltInAnnotator() if traits.has_tagger else DictionaryAnnotator(traits)


class BuiltInAnnotator(Annotator):
    """English, from weights that ship in the package."""

    annotation = Annotation("built-in", "en", tagged=True)

    def __init__(self) -> None:
        self._tagger = Tagger()

    def read(self, segments: Segments) -> tuple[Segments, Readings]:
        classes = self._tagger(segments.forms, segments.tokens, segments.gaps >= Gap.SENTENCE)
        keys = segments.tokens * np.int64(len(CLASSES)) + classes
        is_type = np.bincount(keys) > 0
        form_rows, class_rows = np.divmod(np.flatnonzero(is_type), len(CLASSES))
        forms = segments.forms.take(form_rows)
        words = zip(pc.utf8_lower(forms).to_pylist(), class_rows.tolist(), strict=True)
        lemmas, alternatives = zip(*(lemmas_of(word, *CLASSES[row]) for word, row in words), strict=True)
        return segments, Readings.of(
            (np.cumsum(is_type) - 1)[keys],
            form=forms,
            lemma=pa.array(lemmas),
            pos=np.array([TAG[tag] for tag, _ in CLASSES])[class_rows],
            stop=np.zeros(len(forms), bool),
            alternative=pa.array(alternatives, pa.string()),
        )


class DictionaryAnnotator(Annotator):
    """Any language with spaces: a stop list and lemmas, as far as there are any for it, without tags."""

    def __init__(self, language: Language) -> None:
        self._language, self._lemmas = language, lemmas_for(language.code)
        self.annotation = Annotation("dictionary" if self._lemmas else "tokenizer", language.code, tagged=False)
        # Texts in any language quote English, and "the" would be among their commonest words.
        quoted = UNSTATED.stop_words if self._lemmas else ()
        self._quoted = [word for word in quoted if word in UNSTATED.surely_quoted or not language.knows(word)]

    def read(self, segments: Segments) -> tuple[Segments, Readings]:
        forms, lower = segments.forms, pc.utf8_lower(segments.forms)
        lemmas, alternatives = lower, None
        if self._lemmas:
            found = [self._lemmas.of(form, self._language.plural_endings) for form in forms.to_pylist()]
            lemmas, alternatives = (pa.array(column, pa.string()) for column in zip(*found, strict=True))
        stop = is_among(lower, self._language.stop_words) | is_among(lemmas, self._language.auxiliaries)
        stop |= is_among(lower, self._quoted)
        pos = np.full(len(forms), TAG["X"])
        return segments, Readings.of(
            segments.tokens.copy(), form=forms, lemma=lemmas, pos=pos, stop=stop, alternative=alternatives
        )


class SegmentingAnnotator(Annotator):
    """A language without spaces."""

    def __init__(self, language: Language) -> None:
        name, self._segmenter = load_segmenter(language)
        self.annotation = Annotation(name, language.code, tagged=name != "tokenizer")

    def read(self, segments: Segments) -> tuple[Segments, Readings]:
        segments, types, tokens = _cut_into_words(segments, self._segmenter)
        pos = pc.index_in(types["tag"], pa.array(TAG)).to_numpy()
        stop = _stop_words(types["lemma"], pos, self.annotation.traits)
        stop |= is_among(types["lemma"], UNSTATED.stop_words)
        return segments, Readings.of(tokens, form=types["form"], lemma=types["lemma"], pos=pos, stop=stop)


def _stop_words(lemmas: pa.Array, pos: np.ndarray, language: Language) -> np.ndarray:
    """The stop list decides only where tags cannot, and where the language has no list for the tag."""
    tags = [TAG[tag] for tag in ("X", "ADV", "VERB") if tag not in language.function_lemmas]
    return np.isin(pos, tags) & is_among(lemmas, language.stop_words)


def _cut_into_words(segments: Segments, segmenter: Segmenter) -> tuple[Segments, pa.Table, np.ndarray]:
    """The finer segments, a table of the distinct words, and each token's row in it. Other scripts give names."""
    forms = zip(segments.forms.to_pylist(), matches(segments.forms, "^" + IS_UNSPACED), strict=True)
    words = [segmenter(form) if is_unspaced else [(form, form, "PROPN")] for form, is_unspaced in forms]
    pieces = [[word[0] for word in some] for some in words]
    if list(map("".join, pieces)) != segments.forms.to_pylist():
        raise InputError("This pipeline's tokenizer changes the text. Annotate with it first, and give CoNLL-U.")
    segments, places = recut(segments, pieces)
    rows: dict[tuple[str, str, str], int] = {}
    tokens = np.array([rows.setdefault(word, len(rows)) for word in chain.from_iterable(words)])[places]
    form, lemma, tag = map(pa.array, zip(*rows, strict=True))
    return segments, pa.table({"form": form, "lemma": pc.utf8_lower(lemma), "tag": tag}), tokens


class PipelineAnnotator(Annotator):
    """A trained spaCy pipeline."""

    def __init__(self, model: str) -> None:
        self.pipeline = pipeline = _load_pipeline(model)
        factories = {pipeline.get_pipe_meta(name).factory for name in pipeline.pipe_names}
        name = f"{pipeline.lang}_{pipeline.meta['name']} {pipeline.meta['version']}"
        self.annotation = Annotation(name, pipeline.lang, tagged=bool(factories & {"tagger", "morphologizer"}))

    def read(self, segments: Segments) -> tuple[Segments, Readings]:
        from spacy.parts_of_speech import NAMES

        language = self.annotation.traits
        words, word_rows = pa.table({"form": segments.forms, "lemma": segments.forms}), segments.tokens
        if language.unspaced:  # here it is the tokenizer that knows the lemmas
            segments, words, word_rows = _cut_into_words(segments, pipeline_segmenter(self.pipeline))
        annotated = self.pipeline.pipe(passages(segments, self.pipeline.vocab), batch_size=64)
        rows = np.concatenate([doc.to_array(["LEMMA", "POS"]) for doc in annotated])
        if len(rows) != len(segments.tokens):
            raise InputError("This pipeline merges or splits tokens. Remove that component, or give CoNLL-U.")
        distinct, tokens = np.unique(np.column_stack([word_rows.astype(np.uint64), rows]), axis=0, return_inverse=True)
        forms, plain_lemmas = (words[name].combine_chunks().take(distinct[:, 0]) for name in ("form", "lemma"))
        lemmas = pa.array([self.pipeline.vocab.strings[key] for key in distinct[:, 1].tolist()])
        lemmas = pc.utf8_lower(pc.if_else(matches(lemmas, HAS_LETTER), lemmas, plain_lemmas))
        pos = np.array([TAG.get(NAMES.get(key, "X"), TAG["X"]) for key in distinct[:, 2].tolist()])
        if not self.annotation.tagged:
            stop = is_among(pc.utf8_lower(forms), language.stop_words)
        else:
            stop = _stop_words(lemmas, pos, language) & (pos != TAG["X"])
        return segments, Readings.of(tokens.ravel(), form=forms, lemma=lemmas, pos=pos, stop=stop)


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

"""Turn one batch of documents into a shard. This is the work that goes to other processes and machines."""

import re
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from textmine.corpus.annotation import Annotation
from textmine.corpus.shard import TAG, Shard
from textmine.formats.documents.document import Document
from textmine.ingest.annotators import Annotator, annotating, load_annotator
from textmine.ingest.language import find_foreign
from textmine.ingest.layout import mark_paragraphs
from textmine.ingest.preannotated import CONLLU_WORD, parse_conllu, parse_tokens
from textmine.ingest.segments import Readings, Segments, assemble_shard
from textmine.ingest.tokenizing import Tokenizer
from textmine.languages.typography import plain_spelling


@dataclass
class Annotated:
    shard: Shard
    annotation: Annotation
    foreign_documents: list[str] = field(default_factory=list)
    foreign_tokens: int = 0
    foreign_language: str | None = None


_VISIBLE = re.compile(r"[^\s\0- \xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_WORD_LINE = re.compile(CONLLU_WORD, re.MULTILINE)


def has_tokens(document: Document) -> bool:
    return bool((_WORD_LINE if document.kind == "conllu" else _VISIBLE).search(document.text))


def annotate(documents: list[Document], language: str | None, model: str | None) -> Annotated:
    """Annotate documents of one kind."""
    kind = documents[0].kind
    if kind == "text":
        with annotating:
            annotator = load_annotator(language, model)
            segments, readings = _annotate_text(documents, annotator)
        annotation = annotator.annotation
    else:
        segments, readings = (parse_tokens if kind == "tokens" else parse_conllu)(documents)
        tagged = not np.isin(readings.types["pos"].to_numpy(), [TAG["X"], TAG["PUNCT"]]).all()
        annotation = Annotation(kind, language, tagged)
    result = Annotated(assemble_shard(documents, segments, readings), annotation)
    if kind == "text" and language is None and model is None:
        foreign = find_foreign(segments)
        result.foreign_documents = [documents[number].name for number in np.flatnonzero(foreign.documents)]
        result.foreign_tokens, result.foreign_language = foreign.tokens, foreign.language
    return result


def _annotate_text(documents: list[Document], annotator: Annotator) -> tuple[Segments, Readings]:
    language = annotator.annotation.traits
    segments = _tokenizer(annotator)([mark_paragraphs(plain_spelling(one.text), language) for one in documents])
    return segments, annotator(segments)


@cache
def _tokenizer(annotator: Annotator) -> Tokenizer:
    return Tokenizer(annotator.pipeline)

"""Turn one batch of documents into a shard. This is the work that goes to other processes and machines."""

import re
from dataclasses import dataclass

from textmine.corpus.annotation import Annotation
from textmine.corpus.shard import Shard, is_tag
from textmine.formats.documents.document import Document
from textmine.ingest.annotators import annotating, load_annotator
from textmine.ingest.notation import plain_text
from textmine.ingest.preannotated import CONLLU_WORD, parse_conllu, parse_tokens
from textmine.ingest.segments import assemble_shard
from textmine.ingest.tokenizing import tokenize
from textmine.languages.typography import plain_spelling


@dataclass
class Annotated:
    shard: Shard
    annotation: Annotation


_VISIBLE = re.compile(r"[^\s\0- ]")
_WORD_LINE = re.compile(CONLLU_WORD, re.MULTILINE)


def has_tokens(document: Document) -> bool:
    first = (_WORD_LINE if document.kind == "conllu" else _VISIBLE).search(document.text)
    if first and document.kind != "conllu" and not first[0].isalnum():  # it may be all &nbsp; or invisible marks
        first = _VISIBLE.search((plain_text if document.kind == "text" else plain_spelling)(document.text))
    return bool(first)


def annotate(documents: list[Document], language: str | None, model: str | None) -> Annotated:
    """Annotate documents of one kind."""
    kind = documents[0].kind
    if kind == "text":
        with annotating:
            annotator = load_annotator(language, model)
            annotation = annotator.annotation
            segments, readings = annotator(tokenize([document.text for document in documents], annotation.traits))
    else:
        segments, readings = (parse_tokens if kind == "tokens" else parse_conllu)(documents)
        tagged = not is_tag(readings.types["pos"].to_numpy(), "X", "PUNCT").all()
        annotation = Annotation(kind, language, tagged)
    return Annotated(assemble_shard(documents, segments, readings), annotation)

"""Load a corpus, or build an index, from files, a DataFrame or documents."""

import atexit
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from textmine.corpus.annotation import Annotation
from textmine.corpus.corpus import Corpus
from textmine.corpus.shard import Shard
from textmine.corpus.storage import MANIFEST, IndexWriter, is_index
from textmine.errors import InputError, OptionError, the_option
from textmine.formats.documents.document import Document
from textmine.ingest.annotating import annotate, has_tokens
from textmine.ingest.identifying import LanguageSorter
from textmine.ingest.reading import as_paths, in_batches, look_ahead, read_source
from textmine.ingest.resuming import annotate_into
from textmine.ingest.segments import digest_of
from textmine.options.base import ComputeOptions, takes
from textmine.options.corpus import IndexOptions, LoadOptions, SelectionOptions
from textmine.runtime.executors import map_shards
from textmine.runtime.files import writing_to
from textmine.runtime.progress import log, summarize, track

SHARD_SIZE, MODEL_SHARD_SIZE = 10_000_000, 250_000


@takes(LoadOptions)
def load_corpus(source: Any, options: LoadOptions) -> Corpus:
    """Read and annotate paths, globs, a DataFrame or Documents, or open saved indexes.

    >>> load_corpus([Document("Oil prices rose. Traders cheered.")])
    <Corpus of 1 documents, 2 sentences, 7 tokens>
    """
    if isinstance(source, Corpus):
        return source
    paths = as_paths(source) or []
    if any(map(is_index, paths)):
        return _open_indexes(paths, options)
    scratch = None
    if options.scheduler is not None:  # the shards must not gather on this machine
        with writing_to(parent := options.scratch or Path.cwd()):
            scratch = Path(tempfile.mkdtemp(prefix=".textmine-", dir=parent)).resolve()
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return _build(source, options, scratch, earlier=None)


def as_corpus(source: Any, options: ComputeOptions) -> Corpus:
    """What an analysis was given, as a corpus."""
    if isinstance(options, SelectionOptions) and options.ignores_window:
        log.warning(f"{the_option('window')} has no effect while the unit is the %s. Set unit to window.", options.unit)
    return load_corpus(source, workers=options.workers, scheduler=options.scheduler)


@takes(IndexOptions)
def index_corpus(source: Any, output: Path, options: IndexOptions) -> Corpus:
    """Annotate documents into a saved index, shard by shard, without holding them in memory."""
    with IndexWriter(output) as writer:
        earlier = Corpus.open(output) if options.append and (output / MANIFEST).exists() else None
        if isinstance(source, Corpus) or any(map(is_index, as_paths(source) or [])):
            if earlier:
                raise OptionError("Only documents can be appended. To merge indexes, name them all as inputs.")
            corpus = load_corpus(source)
        else:
            corpus = _build(source, _continuing(earlier, options), output.resolve(), earlier)
        writer.commit([writer.store(shard) for shard in corpus.shards], corpus.annotation)
    saved = Corpus.open(output, ComputeOptions.taken_from(options))
    saved.attrs = corpus.attrs
    return saved


def _continuing(earlier: Corpus | None, options: IndexOptions) -> IndexOptions:
    """Appended text is in the index's language, unless the options say otherwise."""
    if earlier and options.language is None:
        return options.model_copy(update={"language": earlier.annotation.language})
    return options


def _open_indexes(paths: list[Path], options: LoadOptions) -> Corpus:
    if raw := [path for path in paths if not is_index(path)]:
        raise InputError(f"An index cannot be mixed with {raw[0]}. Add that to it with `textmine index --append`.")
    corpora = [Corpus.open(path) for path in dict.fromkeys(path.resolve() for path in paths)]
    annotation = _common_annotation([corpus.annotation for corpus in corpora])
    if options.model or options.language not in (None, annotation.language):
        log.warning("An index keeps its annotation, here %s. To change that, index the documents again.", annotation)
    corpus = Corpus([shard for one in corpora for shard in one.shards], annotation, ComputeOptions.taken_from(options))
    return _summarized(corpus)


def _build(source: Any, options: LoadOptions, index: Path | None, earlier: Corpus | None) -> Corpus:
    passed_over: Counter[str] = Counter()
    documents: Iterable[Document] = filter(has_tokens, read_source(source, options, passed_over))
    if earlier:
        documents = _not_yet_in(earlier, documents, passed_over)
    sorter = LanguageSorter(options.language, options.model)
    documents = sorter.keep(documents, is_settled=earlier is not None)
    usual_size = MODEL_SHARD_SIZE if options.model else SHARD_SIZE
    compute = ComputeOptions.taken_from(options)
    if options.workers is None:  # on a small input, processes take longer to start than they save
        documents, is_small = look_ahead(documents, 1.5 * usual_size)
        compute = ComputeOptions.taken_from(options, workers=1 if is_small else None)
    batches = in_batches(documents, options.shard_size or usual_size)
    work = partial(partial(annotate_into, index) if index else annotate, language=sorter.language, model=options.model)

    shards: list[Shard] = list(earlier.shards) if earlier else []
    annotation = earlier.annotation if earlier else None
    for result in track(map_shards(work, batches, compute, processes=True), "Annotating shards"):
        shards.append(result.shard)
        annotation = _common_annotation([annotation or result.annotation, result.annotation])
    if annotation is None:
        raise InputError("There is no text in the input. Check the paths, and for a table its text column.")
    passed_over.update({f"in language {code}": count for code, count in sorter.set_aside.items()})
    return _summarized(Corpus(shards, annotation, ComputeOptions.taken_from(options)), passed_over)


def _not_yet_in(corpus: Corpus, documents: Iterable[Document], passed_over: Counter[str]) -> Iterator[Document]:
    held: Counter[bytes] = Counter()
    for shard in corpus.shards:
        held.update(shard.table("documents", ["digest"])["digest"].to_pylist())
    names = set(corpus.document_names().to_pylist())
    namesakes = []
    for document in documents:
        if held[digest := digest_of(document)]:
            held[digest] -= 1
            passed_over["already indexed"] += 1
            continue
        if document.name in names:
            namesakes.append(document.name)
        yield document
    if namesakes:
        log.warning(
            "%d new documents, such as %s, share a name with indexed ones but differ in text. Both count. "
            "If they are edits, index again without append.",
            *(len(namesakes), namesakes[0]),
        )


def _common_annotation(annotations: list[Annotation]) -> Annotation:
    first = annotations[0]
    for other in annotations:
        if other.annotator == first.annotator == "conllu":  # a short file may happen to have no tags
            first = replace(first, tagged=first.tagged or other.tagged)
        elif other != first:
            raise InputError(
                f"Part of the input is annotated by {first} and part by {other}, and their words would not match. "
                "Give one kind of input, with the same language and model."
            )
    return first


def _summarized(corpus: Corpus, passed_over: Counter[str] | None = None) -> Corpus:
    return summarize(
        corpus,
        documents=corpus.n_documents,
        sentences=corpus.n_sentences,
        tokens=corpus.n_tokens,
        annotator=str(corpus.annotation),
        passed_over=dict(sorted((passed_over or {}).items())) or None,
    )

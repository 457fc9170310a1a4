"""Load a corpus, or build an index, from files, a DataFrame or documents."""

import atexit
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from textmine.corpus.annotation import Annotation
from textmine.corpus.corpus import Corpus
from textmine.corpus.repeats import sentence_classes
from textmine.corpus.shard import Shard
from textmine.corpus.storage import MANIFEST, IndexWriter
from textmine.errors import InputError, OptionError, option, the_option
from textmine.formats.documents.document import Document
from textmine.formats.documents.input_files import is_index
from textmine.ingest.reading import as_paths, in_batches, look_ahead, read_source
from textmine.options.base import ComputeOptions, takes
from textmine.options.corpus import IndexOptions, LoadOptions, SelectionOptions
from textmine.runtime.executors import map_shards
from textmine.runtime.files import writing_to
from textmine.runtime.progress import log, summarize, track

# What annotates and merges is imported on use: a query of an index should not wait for it.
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
    return _build(source, options, scratch)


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
            corpus = _append(source, options, writer, earlier) if earlier else _build(source, options, output.resolve())
        writer.commit([writer.store(shard) for shard in corpus.shards], corpus.annotation)
    saved = Corpus.open(output, ComputeOptions.taken_from(options))
    saved.attrs = corpus.attrs
    if not saved.annotation.verbatim:  # these go into the cache, so that the first query is as quick as the second
        _ = sentence_classes(saved, saved.compute), saved.folded_types
    return saved


def _open_indexes(paths: list[Path], options: LoadOptions) -> Corpus:
    if raw := [path for path in paths if not is_index(path)]:
        raise InputError(f"An index cannot be mixed with {raw[0]}. Add that to it with `textmine index --append`.")
    compute = ComputeOptions.taken_from(options)
    corpus, *others = (Corpus.open(path, compute) for path in dict.fromkeys(path.resolve() for path in paths))
    shared = 0
    if others:
        from textmine.ingest.merging import united

        oldest = min(one.annotation.version for one in (corpus, *others))
        annotation = _common_annotation([replace(one.annotation, version=oldest) for one in (corpus, *others)])
        if any(one.annotation.version > oldest for one in (corpus, *others)):
            log.warning(
                "Different releases of textmine made these indexes, so some words differ. Index the older again."
            )
        for other in others:
            shards, count = united(corpus, other)
            corpus, shared = Corpus(shards, annotation, compute), shared + count
    if options.model or options.language not in (None, corpus.annotation.language):
        log.warning(
            "An index keeps its annotation, here %s. To change that, index the documents again.", corpus.annotation
        )
    return _summarized(corpus, Counter({"in several indexes": shared} if shared else {}))


def _build(source: Any, options: LoadOptions, index: Path | None) -> Corpus:
    passed_over: Counter[str] = Counter()
    documents, options = _read(source, options, passed_over)
    shards, annotations = _annotate(documents, options, index)
    if not shards:
        raise InputError("There is no text in the input. Check the paths, and for a table its text column.")
    return _summarized(Corpus(shards, _common_annotation(annotations), ComputeOptions.taken_from(options)), passed_over)


def _append(source: Any, options: LoadOptions, writer: IndexWriter, earlier: Corpus) -> Corpus:
    from textmine.ingest.annotators import ANNOTATOR_VERSION
    from textmine.ingest.merging import Spool, appended

    before, passed_over = earlier.annotation, Counter[str]()
    is_outdated = before.version != ANNOTATOR_VERSION and not before.is_given
    is_chosen = options.language is not None or options.model is not None
    if is_outdated and (options.language not in (None, before.language) or before.is_by_model != bool(options.model)):
        raise InputError(
            f"The index is annotated by {before}, and the words of the new text would not match. "
            f"Give the same {option('language')} and {option('model')} as before."
        )
    documents, options = _read(source, options, passed_over, earlier)
    if is_outdated:
        log.info("An earlier textmine made this index, so its text is annotated again.")
    elif not is_chosen and not before.is_given and options.language != before.language:
        log.info("The new documents show the language of the index, so its text is annotated again.")
        is_outdated = True
    annotations = [] if is_outdated else [before]

    def annotate(documents: Iterable[Document]) -> list[Shard]:
        shards, found = _annotate(documents, options, writer.folder.resolve(), annotations[:1])
        annotations.extend(found)
        return shards

    with writing_to(writer.folder), tempfile.TemporaryFile(dir=writer.folder) as file:
        shards, changes = appended(earlier, Spool(documents, file), annotate, is_outdated)
    corpus = Corpus([writer.store(shard) for shard in shards], _common_annotation(annotations))
    return _summarized(corpus, passed_over, **changes)


def _read(
    source: Any, options: LoadOptions, passed_over: Counter[str], index: Corpus | None = None
) -> tuple[Iterator[Document], LoadOptions]:
    """The documents in the main language, and options that name that language."""
    from textmine.ingest.annotating import has_tokens
    from textmine.ingest.identifying import LanguageSorter

    sorter = LanguageSorter(options.language, options.model, index)
    kept = sorter.keep(filter(has_tokens, read_source(source, options, passed_over)))

    def documents() -> Iterator[Document]:
        yield from kept
        passed_over.update({f"in language {code}": count for code, count in sorter.set_aside.items()})

    return documents(), options.model_copy(update={"language": sorter.language})


def _annotate(
    documents: Iterable[Document], options: LoadOptions, index: Path | None, expected: Sequence[Annotation] = ()
) -> tuple[list[Shard], list[Annotation]]:
    from textmine.ingest.annotating import annotate
    from textmine.ingest.annotators import ANNOTATOR_VERSION
    from textmine.ingest.resuming import annotate_into

    usual_size = MODEL_SHARD_SIZE if options.model else SHARD_SIZE
    compute = ComputeOptions.taken_from(options)
    if options.workers is None:  # on a small input, processes take longer to start than they save
        documents, is_small = look_ahead(documents, 1.5 * usual_size)
        compute = ComputeOptions.taken_from(options, workers=1 if is_small else None)
    batches = in_batches(documents, options.shard_size or usual_size)
    work = partial(partial(annotate_into, index) if index else annotate, language=options.language, model=options.model)
    shards, annotations = [], []
    for result in track(map_shards(work, batches, compute, processes=True), "Annotating shards"):
        shards.append(result.shard)
        annotations.append(replace(result.annotation, version=1 if result.annotation.is_given else ANNOTATOR_VERSION))
        _common_annotation([*expected, annotations[0], annotations[-1]])  # refuses before the rest is annotated
    return shards, annotations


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


def _summarized(corpus: Corpus, passed_over: Counter[str], **changes: Any) -> Corpus:
    return summarize(
        corpus,
        documents=corpus.n_documents,
        sentences=corpus.n_sentences,
        tokens=corpus.n_tokens,
        annotator=str(corpus.annotation),
        passed_over=dict(sorted(passed_over.items())) or None,
        **changes,
    )

"""Key words in context, and the text around them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import expand_ranges, offsets_of, run_starts, text_column
from textmine.corpus.corpus import Corpus
from textmine.corpus.expressions import with_expressions
from textmine.corpus.grouping import narrowed_to
from textmine.corpus.matcher import Matches, PhraseMatcher
from textmine.corpus.selection import Selection, suggest_word
from textmine.corpus.stream import Stream
from textmine.errors import option
from textmine.ingest.loading import as_corpus
from textmine.options.base import takes
from textmine.options.concordance import ConcordanceOptions
from textmine.runtime.progress import summarize
from textmine.search.queries import count_matches, resolve

_COLUMNS = pa.schema(
    dict.fromkeys(("document", "left", "match", "right"), pa.large_string()) | {"sentence": pa.int64()}
)
_CONTEXT_TOKENS = 150  # on each side; more than any real sentence has, but text without full stops has no bound
_SORTED_TOKENS = 3


@takes(ConcordanceOptions)
def concordance(source: Any, for_: tuple[str, ...], options: ConcordanceOptions) -> pd.DataFrame:
    """The sentences behind a word, a phrase or a set of them, in the order of the corpus.

    The columns are document, left, match, right and sentence, then those that `context` and `metadata` ask for.
    A word is found as it is spelled, as a lemma and in its variants; * stands for any letters.
    With `pos` or `stopwords`, only the items that the miners would count are found.
    The items of informative rules are found too: blood_pressure, not_work and rating=1.

    >>> from textmine import Document
    >>> concordance([Document("Oil prices rose. Gold fell.")], ["rise"]).iloc[0, 1:4].tolist()
    ['Oil prices', 'rose', '.']
    """
    selection, for_, joined = _meant(as_corpus(source, options), for_, options)
    corpus, items_only = selection.source, joined or bool({"pos", "stopwords"} & options.model_fields_set)
    wants_all = "all" in options.metadata and "all" not in corpus.metadata.keys
    keys = [corpus.metadata[key] for key in (corpus.metadata.keys if wants_all else options.metadata)]
    _, frame = find_lines(selection, for_, every_match=options.every_match, items_only=items_only, sort=options.sort)
    sentences = frame["sentence"].to_numpy()
    if options.context:
        frame["before"], frame["after"] = neighbouring_text(corpus, sentences, options.context)
    documents = corpus.documents_of(sentences) if keys else sentences
    for column in keys:
        name = f"metadata_{column.key}" if column.key in frame else column.key
        frame[name] = column.values.array.take(column.codes[documents], allow_fill=True)
    hint = _explain_nothing(selection, for_, items_only) if frame.empty else ""
    return summarize(frame, hint=hint, words=for_, unit=options.unit, **selection.facts())


def _meant(
    corpus: Corpus, entries: tuple[str, ...], options: ConcordanceOptions
) -> tuple[Selection, tuple[str, ...], bool]:
    """The selection, the words to look for, and whether expressions are joined. KEY=VALUE is a condition."""
    conditions = [
        entry for entry in entries if "=" in entry and entry.partition("=")[0].lower() in corpus.metadata.keys
    ]
    if conditions and (words := tuple(entry for entry in entries if entry not in conditions)):
        entries, options = words, narrowed_to(options, *conditions)
    selection = Selection(corpus, options)
    unknown = [entry for entry, found in selection.find(one for one in entries if "_" in one).items() if not len(found)]
    joined = with_expressions(selection) if options.joined or unknown else selection
    if options.joined or any(map(len, joined.find(unknown).values())):
        return joined, entries, True
    return selection, entries, False


def _explain_nothing(selection: Selection, entries: Sequence[str], items_only: bool) -> str:
    phrases = resolve(selection, entries, items_only=items_only, wildcards=True)
    for entry, count in zip(phrases, count_matches(selection, list(phrases.values())), strict=True):
        if count:
            continue
        for name, value in (("boilerplate", "keep"), ("where", ())):
            wider = Selection(selection.source, selection.options.model_copy(update={name: value}))
            if count_matches(wider, [*resolve(wider, [entry], items_only=items_only, wildcards=True).values()]).any():
                place = "copies of other passages. Set {} to keep" if value else "documents that {} leaves out"
                return f"'{entry}' occurs only in {place.format(option(name))}."
        return f"'{entry}' does not occur.{suggest_word(entry, selection.words.text, selection.item_counts)}"
    return f"No {selection.options.unit} holds all of that. Try fewer words, or a larger unit."


def find_lines(
    selection: Selection,
    entries: Sequence[str],
    *,
    every_match: bool = False,
    items_only: bool = False,
    sort: str = "corpus",
    offset: int = 0,
    limit: int | None = None,
) -> tuple[int, pd.DataFrame]:
    """How many lines a concordance has, and a page of them. Only that page's text is read."""
    matcher = PhraseMatcher(list(resolve(selection, entries, items_only=items_only, wildcards=True).values()))
    found = list(selection.map(_find, matcher, every_match, sort))
    total = sum(len(matches) for matches, _ in found)
    order = np.arange(total)
    if sort != "corpus" and total:
        order = np.lexsort(selection.vocabulary.alphabetical[np.hstack([beside for _, beside in found])][::-1])
    rows, places = np.unique(order[offset:][:limit], return_inverse=True)
    tables, first = [_COLUMNS.empty_table()], 0
    for stream, (matches, _) in zip(selection.streams(), found, strict=True):
        start, end = np.searchsorted(rows, [first, first + len(matches)])
        if start < end:
            tables.append(_lines(stream, matches.take(rows[start:end] - first)))
        first += len(matches)
    table = pa.concat_tables(tables).take(places)
    texts = {name: text_column(table[name]) for name in _COLUMNS.names[:-1]}
    return total, pd.DataFrame(texts | {"sentence": table["sentence"].to_numpy()})


def _find(stream: Stream, matcher: PhraseMatcher, every_match: bool, sort: str) -> tuple[Matches, np.ndarray]:
    """The matches in units that hold every entry, and the types beside each, from the nearest on; -1 for none."""
    matches = matcher.find(stream)
    if matcher.n_phrases > 1 or stream.part.unit == "window":
        matches = matches.take(stream.units_at(matches.starts) == stream.units_at(matches.ends - 1))
        units = stream.units_at(matches.starts)
        entries_held = np.bincount(units[run_starts(matches.phrases << 32 | units)])
        rows = np.flatnonzero(entries_held[units] == matcher.n_phrases)
        matches = matches.take(rows[np.argsort(matches.starts[rows], kind="stable")])
    sentences = stream.sentences_at(matches.starts)
    if not every_match:  # each sentence is centred on the word that the query names first
        order = np.argsort(sentences * matcher.n_phrases + matches.phrases, kind="stable")
        firsts = order[run_starts(sentences[order])]
        matches, sentences = matches.take(firsts), sentences[firsts]
    steps = np.arange(_SORTED_TOKENS * (sort != "corpus"))[:, None]
    at = matches.starts - 1 - steps if sort == "left" else matches.ends + steps
    inside = (stream.sentence_bounds[sentences] <= at) & (at < stream.sentence_bounds[sentences + 1])
    return matches, np.where(inside, stream.part.type_ids[stream.local_types.take(at, mode="clip")], -1)


def _lines(stream: Stream, matches: Matches) -> pa.Table:
    text, bounds, sentences = stream.text, stream.sentence_bounds, stream.sentences_at(matches.starts)
    edges = [
        text.starts(np.maximum(bounds[sentences], matches.starts - _CONTEXT_TOKENS)),
        text.starts(matches.starts),
        text.ends(matches.ends - 1),
        text.ends(np.minimum(bounds[sentences + 1], matches.ends + _CONTEXT_TOKENS) - 1),
    ]
    passages = [pc.utf8_trim_whitespace(text.between(edges[part], edges[part + 1])) for part in range(3)]
    names = text.names.take(text.sentence_documents[sentences])
    return pa.table([names, *passages, sentences + stream.part.first_sentence], schema=_COLUMNS)


class Excerpt(NamedTuple):
    document: str
    metadata: dict[str, str]
    first: int  # the document's first and last sentence
    last: int
    sentences: list[tuple[int, int, str]]  # each one's number, paragraph and text


def text_around(corpus: Corpus, sentences: Sequence[int], before: int, after: int) -> list[Excerpt]:
    """For each sentence, itself and so many of its neighbours as its document has."""
    centres = np.array(sentences, np.int64)
    documents = corpus.documents_of(centres)
    firsts, ends = corpus.document_bounds[documents], corpus.document_bounds[documents + 1]
    starts = np.maximum(firsts, centres - before)
    sizes = np.minimum(ends, centres + after + 1) - starts
    numbers = expand_ranges(starts, sizes)
    texts = corpus.sentences(numbers)["text"].tolist()
    rows = list(zip(numbers.tolist(), corpus.paragraphs[numbers].tolist(), texts, strict=True))
    facts = zip(*corpus.metadata.of(documents), firsts.tolist(), (ends - 1).tolist(), strict=True)
    pieces = (rows[end - size : end] for end, size in zip(np.cumsum(sizes).tolist(), sizes.tolist(), strict=True))
    return [Excerpt(*fact, piece) for fact, piece in zip(facts, pieces, strict=True)]


def neighbouring_text(corpus: Corpus, sentences: np.ndarray, reach: int) -> list[Any]:
    """The text of the sentences before each, and of those after it, within its document."""
    documents, sides = corpus.documents_of(sentences), []
    first = np.maximum(corpus.document_bounds[documents], sentences - reach)
    end = np.minimum(corpus.document_bounds[documents + 1], sentences + reach + 1)
    for starts, sizes in ((first, sentences - first), (sentences + 1, end - sentences - 1)):
        texts = pa.chunked_array(corpus.sentences(expand_ranges(starts, sizes))["text"]).combine_chunks()
        lists = pa.LargeListArray.from_arrays(offsets_of(sizes), texts)
        sides.append(text_column(pc.binary_join(lists, pa.scalar(" ", texts.type))))
    return sides

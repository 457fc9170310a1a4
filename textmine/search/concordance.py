"""Key words in context."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import run_starts
from textmine.corpus.matcher import PhraseMatcher
from textmine.corpus.selection import Selection, suggest_word
from textmine.corpus.stream import Stream
from textmine.ingest.loading import as_corpus
from textmine.options.base import takes
from textmine.options.concordance import ConcordanceOptions
from textmine.runtime.progress import summarize
from textmine.search.queries import count_matches, resolve

_COLUMNS = pa.schema(
    dict.fromkeys(("document", "left", "match", "right"), pa.large_string()) | {"sentence": pa.int64()}
)
_CONTEXT_TOKENS = 150  # on each side; more than any real sentence has, but text without full stops has no bound


@takes(ConcordanceOptions)
def concordance(source: Any, for_: tuple[str, ...], options: ConcordanceOptions) -> pd.DataFrame:
    """The sentences behind a word, a phrase or a set of them, in the order of the corpus.

    The columns are document, left, match, right and sentence. A word is found as it is spelled and as a lemma.
    With `pos` or `stopwords`, only the items that the miners would count are found.

    >>> from textmine import Document
    >>> concordance([Document("Oil prices rose. Gold fell.")], ["rise"]).iloc[0, 1:4].tolist()
    ['Oil prices', 'rose', '.']
    """
    selection = Selection(as_corpus(source, options), options)
    phrases = resolve(selection, for_, items_only=bool({"pos", "stopwords"} & options.model_fields_set))
    tables = selection.map(_lines, PhraseMatcher(list(phrases.values())), options.every_match)
    frame = pa.concat_tables([_COLUMNS.empty_table(), *tables]).to_pandas()
    hint = f"No {options.unit} holds all of that. Try fewer words, or a larger unit."
    counts = count_matches(selection, list(phrases.values())) if frame.empty else [1] * len(phrases)
    if absent := [entry for entry, count in zip(phrases, counts, strict=True) if not count]:
        hint = f"'{absent[0]}' does not occur.{suggest_word(absent[0], selection.words.text, selection.item_counts)}"
    return summarize(frame, hint=hint, words=for_, unit=options.unit, **selection.facts())


def _lines(stream: Stream, matcher: PhraseMatcher, every_match: bool) -> pa.Table:
    matches = matcher.find(stream)
    units = stream.units_at(matches.starts)
    entries_held = np.bincount(units[run_starts(matches.phrases << 32 | units)])
    rows = np.flatnonzero((entries_held[units] == matcher.n_phrases) & (units == stream.units_at(matches.ends - 1)))
    matches = matches.take(rows[np.argsort(matches.starts[rows], kind="stable")])
    if not len(matches):
        return _COLUMNS.empty_table()
    sentences = stream.sentences_at(matches.starts)
    if not every_match:  # each sentence is centred on the word that the query names first
        order = np.lexsort((matches.phrases, sentences))
        firsts = order[run_starts(sentences[order])]
        matches, sentences = matches.take(firsts), sentences[firsts]
    text, bounds = stream.text, stream.sentence_bounds
    edges = [
        text.starts(np.maximum(bounds[sentences], matches.starts - _CONTEXT_TOKENS)),
        text.starts(matches.starts),
        text.ends(matches.ends - 1),
        text.ends(np.minimum(bounds[sentences + 1], matches.ends + _CONTEXT_TOKENS) - 1),
    ]
    passages = [pc.utf8_trim_whitespace(text.between(edges[part], edges[part + 1])) for part in range(3)]
    names = text.names.take(text.sentence_documents[sentences])
    return pa.table([names, *passages, sentences + stream.part.first_sentence], schema=_COLUMNS)

"""A corpus with the common options applied. Every analysis starts here."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import encode_sorted, expand_ranges, is_among, offsets_of
from textmine.corpus.corpus import Corpus
from textmine.corpus.grouping import chosen_documents
from textmine.corpus.joining import joined_name
from textmine.corpus.repeats import find_copies
from textmine.corpus.shard import TAG
from textmine.corpus.spellings import folded_types
from textmine.corpus.stream import ShardPart, Stream
from textmine.corpus.vocabulary import Vocabulary
from textmine.corpus.word_filter import kept_types, word_list
from textmine.errors import OptionError, suggest, the_option
from textmine.languages.folding import Folding
from textmine.languages.typography import plain_spelling
from textmine.options.base import ComputeOptions
from textmine.options.corpus import ScopeOptions, SelectionOptions
from textmine.runtime.executors import map_shards, map_threads
from textmine.runtime.progress import log

Result = TypeVar("Result")
_SHOWN = 60  # characters of the most copied sentence
NO_CONCEPTS = f"{the_option('with_concept')} needs concepts. Give a lexicon, or phrases to join."


@dataclass(frozen=True)
class Words:
    """The distinct words in the chosen form, sorted. A word's row is its number in every stream."""

    text: pa.Array
    pos: np.ndarray  # positions in TAGS where parts of speech are kept apart, X otherwise
    concept: np.ndarray
    of_type: np.ndarray  # the word of each row of the vocabulary

    def __len__(self) -> int:
        return len(self.pos)

    @cached_property
    def types(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each word's types begin, and all the types by word."""
        return offsets_of(np.bincount(self.of_type, minlength=len(self))), np.argsort(self.of_type, kind="stable")


def _number_words(vocabulary: Vocabulary, form: str, by_pos: bool) -> Words:
    of_type, text = encode_sorted(getattr(vocabulary, "form" if form == "text" else form))
    pos = np.zeros(len(text), np.uint8)
    if by_pos:
        tags = np.where(vocabulary.pos == TAG["PROPN"], TAG["NOUN"], vocabulary.pos)
        keys, rows = np.unique(of_type.astype(np.int64) * 32 + tags, return_inverse=True)
        of_type, text, pos = rows.astype(np.int32), text.take(keys // 32), (keys % 32).astype(np.uint8)
    return Words(text, pos, np.bincount(of_type[vocabulary.concept], minlength=len(text)) > 0, of_type)


class _Scope(NamedTuple):
    masks: list[np.ndarray]  # of each shard's sentences
    copies: int = 0
    most_copied: str | None = None


def _scope(corpus: Corpus, options: ScopeOptions, compute: ComputeOptions) -> _Scope:
    """The sentences of the chosen documents, less the later copies of any passage."""
    is_chosen = np.repeat(chosen_documents(corpus, options), np.diff(corpus.document_bounds))
    cuts = corpus.first_sentences[1:-1]
    if options.boilerplate == "keep" or corpus.annotation.verbatim:
        return _Scope(np.split(is_chosen, cuts))
    is_copy, commonest, times = find_copies(corpus, is_chosen, compute)
    if not times:
        return _Scope(np.split(is_chosen, cuts))
    if compute.scheduler is None:
        text = _sentence(commonest, corpus)
    else:  # tokens and text stay with the workers
        [text] = map_shards(partial(_sentence, commonest), [Corpus(corpus.shards, corpus.annotation)], compute)
    example = f"'{text[:_SHOWN]}{'...' * (len(text) > _SHOWN)}' ({times:,} times)"
    return _Scope(np.split(is_chosen & ~is_copy, cuts), int(is_copy.sum()), example)


def _sentence(number: int, corpus: Corpus) -> str:
    return " ".join(corpus.sentences([number])["text"][0].split())


class _Kept:
    """What equal selections share."""

    def __init__(self, streams: list[Stream]) -> None:
        self.streams = [stream for stream in streams if stream.part.in_scope.any()]
        self.values: dict[str, Any] = {}


def _kept_property(compute: Callable[["Selection"], Result]) -> Result:
    """A property that is computed once for all equal selections."""

    def get(selection: "Selection") -> Any:
        values = selection._kept.values
        if compute.__name__ not in values:
            values[compute.__name__] = compute(selection)
        return values[compute.__name__]

    return cast(Result, property(get, doc=compute.__doc__))


class Selection:
    """The sentences, words and units that some options choose.

    `map` runs a function on the `Stream` of each shard: on threads, or where the shards are on a cluster.
    With `by_pos`, words are kept apart by part of speech, and a proper noun is a noun.
    A selection never changes. Making the same one again is cheap: the corpus remembers its arrays and streams.
    """

    def __init__(self, corpus: Corpus, options: ScopeOptions, *, by_pos: bool = False) -> None:
        self.options = options if isinstance(options, SelectionOptions) else SelectionOptions.taken_from(options)
        options = self.options
        self.compute = ComputeOptions(
            workers=options.workers or corpus.compute.workers,
            scheduler=corpus.compute.scheduler if options.scheduler is None else options.scheduler,
        )
        self._labels = labels = _phrase_labels(options, corpus.annotation.language)
        self.source = corpus  # without joined phrases
        if labels:
            corpus = corpus.remembered(("joined", *labels.items()), partial(corpus.join_phrases, labels))
        self.corpus, self.vocabulary = corpus, corpus.vocabulary
        stop_list = options.stopwords if isinstance(options.stopwords, str) else tuple(word_list(options.stopwords))
        filter_key = ("filter", options.pos, stop_list)
        words_key = ("words", options.form, by_pos)
        scope_key = ("scope", options.where, options.date_order, options.boilerplate)
        self.kept_types = corpus.remembered(
            filter_key, partial(kept_types, self.vocabulary, corpus.annotation, options)
        )
        self.words = corpus.remembered(words_key, partial(_number_words, self.vocabulary, options.form, by_pos))
        self.word_of_type = self.words.of_type
        scope = corpus.remembered(scope_key, partial(_scope, corpus.unjoined, options, self.compute))
        self._scope_key, self._scope, self._by_pos = scope_key, scope, by_pos
        key = ("streams", filter_key, words_key, scope_key, options.unit, options.window)
        self.key: tuple[object, ...] = (labels, *key)  # equal for equal selections of one text
        self._kept = corpus.remembered(key, lambda: _Kept(list(self._streams(scope.masks))))

    @property
    def parts(self) -> list[ShardPart]:
        """One for each shard that has a sentence in scope."""
        return [stream.part for stream in self._kept.streams]

    def narrowed(self, masks: Iterable[np.ndarray]) -> "Selection":
        """A selection of fewer sentences, from a mask for each of `parts`."""
        narrow, pairs = copy(self), zip(self.parts, masks, strict=True)
        narrow._kept = _Kept([Stream(replace(part, in_scope=part.in_scope & mask)) for part, mask in pairs])
        narrow.key += tuple(blake2b(part.in_scope.tobytes()).hexdigest() for part in narrow.parts)
        return narrow

    def over(self, view: Corpus, name: object) -> "Selection":
        """The same sentences and options in a view of this corpus that joins other tokens. `name` tells views apart."""
        view.remembered(self._scope_key, lambda: self._scope)
        other = Selection(view, self.options.model_copy(update={"lexicon": None, "phrases": None}), by_pos=self._by_pos)
        other.options, other._labels, other.source = self.options, self._labels, self.source
        other.key = (*self.key, name)
        return other

    def _streams(self, masks: list[np.ndarray]) -> Iterator[Stream]:
        corpus, unit = self.corpus, (self.options.unit, self.options.window)
        for number, (shard, types) in enumerate(zip(corpus.shards, self.vocabulary.shard_types, strict=True)):
            firsts = int(corpus.first_documents[number]), int(corpus.first_sentences[number])
            by_type = self.word_of_type[types], self.kept_types[types], self.vocabulary.pos[types]
            part = ShardPart(shard, *firsts, masks[number], types, *by_type, *unit)
            yield Stream(part, partial(corpus.texts.__getitem__, number))

    def streams(self) -> Iterator[Stream]:
        """The stream of each shard that has a sentence in scope, on this machine."""
        keeps = self.corpus.is_kept
        return (stream if keeps else Stream(stream.part) for stream in self._kept.streams)

    def map(self, function: Callable[..., Result], *arguments: Any) -> Iterator[Result]:
        """Yield `function(stream, *arguments)` for each shard in order. Return counts from it, not tokens."""
        if self.compute.scheduler is None:
            workers = self.compute.workers if len(self.parts) > 1 else 1  # counting the cores needs an import
            return map_threads(lambda stream: function(stream, *arguments), self.streams(), workers)
        return map_shards(partial(_on_stream, function, arguments), self.parts, self.compute)

    def types_of(self, words: np.ndarray) -> np.ndarray:
        """The rows of the vocabulary that count as these words."""
        offsets, types = self.words.types
        return types[expand_ranges(offsets[words], offsets[words + 1] - offsets[words])]

    @_kept_property
    def type_counts(self) -> np.ndarray:
        """Occurrences in scope of each row of the vocabulary."""
        totals = np.zeros(len(self.vocabulary), np.int64)
        for types, counts in self.map(_count_types):
            np.add.at(totals, types, counts)
        return totals

    @_kept_property
    def item_counts(self) -> np.ndarray:
        """Occurrences of each word that are in scope and pass the word filter."""
        return np.bincount(self.word_of_type, self.type_counts * self.kept_types, len(self.words)).astype(np.int64)

    @property
    def folding(self) -> Folding:
        return self.corpus.folding

    @property
    def folds(self) -> bool:
        """Whether the variants of a term count as one."""
        return self.options.form == "lemma" and not self.corpus.annotation.verbatim

    @property
    def folded_types(self) -> pa.Array:
        """What is compared of each type. Phrases whose keys give the same string in a row are one term."""
        if self.folds:
            return self.corpus.folded_types
        return folded_types(self.vocabulary, self.folding, "lower" if self.options.form == "lower" else "text")

    def facts(self) -> dict[str, Any]:
        """What a result's summary says about the selection."""
        return {"boilerplate_copies_set_aside": self._scope.copies or None, "most_copied": self._scope.most_copied}

    def find(self, typed: Iterable[str], *, any_reading: bool = False) -> dict[str, np.ndarray]:
        """The words that a user means by each string: itself, or else the words with that spelling in any case.

        So "Prices" finds price, and "social media" a joined social_media. With `any_reading`, "rose" finds
        the verb rise even if there is also a noun rose. A variant in the lexicon finds its concept, and an unknown
        string finds nothing.
        """
        keys = {text: (plain_spelling(text).lower(), joined_name(text)) for text in typed}
        meant = {text: self._concept_names.get(joined, text) for text, (_, joined) in keys.items()}
        exact = _rows_by_text(self.words.text, np.arange(len(self.words)), meant.values())
        folded = {key for pair in keys.values() for key in pair}
        by_word = _rows_by_text(pc.utf8_lower(self.words.text), np.arange(len(self.words)), folded)
        by_spelling = _rows_by_text(self.vocabulary.lower, self.word_of_type, folded)
        found = {}
        for text, pair in keys.items():
            as_word = [row for key in pair for row in by_word.get(key, ())]
            as_spelling = [row for key in pair for row in by_spelling.get(key, ())]
            itself = exact.get(meant[text], [])
            rows = itself + as_word + as_spelling if any_reading else itself or as_word or as_spelling
            found[text] = np.array(sorted(set(rows)), np.int32)
        return found

    @cached_property
    def _concept_names(self) -> dict[str, str]:
        """The concept of each variant that is not itself a concept's name."""
        names = set(map(joined_name, self._labels.values()))
        return {key: label for phrase, label in self._labels.items() if (key := joined_name(phrase)) not in names}

    def other_readings(self, typed: Iterable[str]) -> Iterator[tuple[str, int, np.ndarray]]:
        """Each string that is a lemma but also a form of others, such as "left": its word, and the others' types."""
        if not self.folds:
            return
        found = self.find(typed)
        spellings = self.vocabulary.types_of(plain_spelling(text).lower() for text in found)
        for text, words in found.items():
            spelled = spellings[plain_spelling(text).lower()]
            if len(words) and len(others := spelled[(self.word_of_type[spelled, None] != words).all(axis=1)]):
                yield text, int(words[0]), others

    def warn_of_rare_readings(self, typed: Iterable[str]) -> None:
        """Whoever types "rose" about a market report means the verb, though one Mr Rose makes it an item."""
        for text, word, others in self.other_readings(typed):
            counts = self.type_counts[others] * self.kept_types[others]
            if counts.sum() > self.item_counts[word]:
                usual = self.words.text[int(self.word_of_type[others[counts.argmax()]])].as_py()
                log.warning("'%s' is taken as it stands, but it is more often a form of '%s'.", text, usual)

    def concepts(self) -> np.ndarray:
        """The words of which a pattern must hold one under `with_concept`."""
        if not (self.words.concept.any() or self.options.lexicon or self.options.phrases):
            raise OptionError(NO_CONCEPTS)
        return np.flatnonzero(self.words.concept)


def suggest_word(typed: str, words: pa.Array, counts: np.ndarray) -> str:
    """A sentence that offers the nearest of the commoner words, or nothing."""
    common = np.argsort(-counts, kind="stable")[: min(20_000, np.count_nonzero(counts))]
    return suggest(typed.lower(), map(str, words.take(common).to_pylist()))


def _rows_by_text(strings: pa.Array, rows: np.ndarray, wanted: Iterable[str]) -> dict[str, list[int]]:
    hits = np.flatnonzero(is_among(strings, wanted))
    found: dict[str, list[int]] = {}
    for text, row in zip(strings.take(hits).to_pylist(), rows[hits].tolist(), strict=True):
        found.setdefault(text, []).append(row)
    return found


def _phrase_labels(options: ScopeOptions, language: str | None) -> dict[str, str]:
    labels = {phrase: joined_name(phrase) for phrase in word_list(options.phrases or ())}
    if isinstance(options.lexicon, Path):
        from textmine.formats.tables.wordlists import read_lexicon

        return labels | read_lexicon(options.lexicon, language=language or "")
    return labels | (options.lexicon or {})


def _on_stream(function: Callable[..., Result], arguments: tuple[Any, ...], part: ShardPart) -> Result:
    return function(Stream(part), *arguments)


def _count_types(stream: Stream) -> tuple[np.ndarray, np.ndarray]:
    types = stream.part.type_ids
    return types, np.bincount(stream.local_types + 1, minlength=len(types) + 1)[1:]

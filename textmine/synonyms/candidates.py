"""The first stage: the words and phrases that may be paired, and the pairs that the text itself declares."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import encode_sorted, is_among, mask_of, matches, offsets_of, run_starts
from textmine.corpus.matcher import PhraseMatcher, split_phrases
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream
from textmine.corpus.transactions import Transactions
from textmine.languages.folding import Fold
from textmine.options.patterns import ThresholdOptions
from textmine.patterns.thresholds import given_count
from textmine.search.examples import NO_EXAMPLE
from textmine.synonyms.phrases import Roles, recurring_phrases
from textmine.synonyms.statements import find_statements
from textmine.terms.abbreviations import find_abbreviations
from textmine.terms.keys import written

LOWEST_COUNT = 3
MOST_WORDS = 25_000
MOST_PHRASES = 10_000, 25_000  # from the first to the second, one for every thousand tokens
_MOST_DECLARED = 10_000  # definitions, and statements: the commonest
_OWN_READING = 0.1  # a part of speech with less than this share of a spelling is taken for the tagger's slip
_VARIANT_SHARE = 0.2  # of the threshold: a rarer spelling is more likely a slip
_WORD_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")

# A row of the selection's words; the bases of a phrase's tokens; or text that the corpus cannot hold.
Entry = int | tuple[int, ...] | str


@dataclass(frozen=True)
class Mentions:
    """Occurrences in one shard: the candidate, its first and last token, and its sentence. Phrases may overlap."""

    rows: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    sentences: np.ndarray

    def take(self, kept: np.ndarray) -> "Mentions":
        return Mentions(self.rows[kept], self.firsts[kept], self.lasts[kept], self.sentences[kept])


@dataclass(frozen=True)
class CandidateMatcher:
    row_of_type: np.ndarray
    phrases: PhraseMatcher
    n_words: int
    size: int

    def mentions(self, stream: Stream) -> Mentions:
        """Words come first, then ever longer phrases."""
        by_token = stream.by_token(self.row_of_type[stream.part.type_ids])
        places, found = np.flatnonzero(by_token >= 0), self.phrases.find(stream)
        columns = (by_token[places], found.phrases + self.n_words), (places, found.starts), (places, found.ends - 1)
        rows, firsts, lasts = (np.concatenate(parts, dtype=np.int32) for parts in columns)
        lengths = np.diff(stream.sentence_bounds)
        return Mentions(rows, firsts, lasts, np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[firsts])


@dataclass(frozen=True)
class Declared:
    """Pairs of candidates, with how often the text declares each, and the rank of a sentence that does."""

    x: np.ndarray
    y: np.ndarray
    times: np.ndarray
    examples: np.ndarray


@dataclass(frozen=True)
class Candidates:
    """Words, then phrases."""

    text: list[str]
    pos: np.ndarray
    words: np.ndarray  # rows of the selection's words; -1 for a phrase
    estimates: np.ndarray  # of the counts; 0 for a phrase that was not found to recur
    matcher: CandidateMatcher
    min_count: int
    asked: dict[str, np.ndarray]  # the readings of each query, commonest first
    declared: dict[str, Declared]  # "defined", from long form to abbreviation; "stated"; and "hinted"

    def __len__(self) -> int:
        return len(self.text)

    @cached_property
    def column(self) -> pa.Array:
        return pa.array(self.text, pa.string())


class Lexicon:
    """Turns text and types into entries."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.word_of_type = _settled_words(selection)
        self.counts = self.total(selection.type_counts)
        self.bases = (
            encode_sorted(selection.folding.bases)[0]
            if selection.folds
            else encode_sorted(selection.words.text)[0][selection.word_of_type]
        )
        self.spellings: dict[tuple[int, ...], tuple[int, ...]] = {}  # the types in which each phrase is shown
        self.estimates: dict[Entry | None, int] = {}  # of the counts of the recurring phrases

    def total(self, by_type: np.ndarray) -> np.ndarray:
        return np.bincount(self.word_of_type + 1, by_type, len(self.selection.words) + 1)[1:].astype(np.int64)

    def of_types(self, types: Sequence[int]) -> Entry | None:
        if len(types) == 1:
            return word if (word := int(self.word_of_type[types[0]])) >= 0 else None
        entry = tuple(self.bases[list(types)].tolist())
        self.spellings.setdefault(entry, tuple(types))
        return entry

    def readings(self, typed: Sequence[str]) -> dict[str, list[Entry]]:
        """The words that each string may mean, commonest first; or else the phrase that it is."""
        selection, found = self.selection, dict[str, list[Entry]]()
        for text, words in selection.find(typed).items():
            rows = [row for row in np.unique(self.word_of_type[selection.types_of(words)]).tolist() if row >= 0]
            found[text] = sorted((row for row in rows if self.counts[row]), key=lambda row: -self.counts[row])
        split = split_phrases([text for text in found if not found[text]], selection.vocabulary)
        types = selection.vocabulary.types_of({token for tokens in split.values() for token in tokens}, lemmas=True)
        spelled = selection.vocabulary.types_of(types)
        for text, tokens in split.items():
            choices = [spelled[token] if len(spelled[token]) else types[token] for token in tokens]
            is_possible = len(tokens) > 1 and all(map(len, choices))
            usual = [int(rows[selection.type_counts[rows].argmax()]) for rows in choices if is_possible]
            found[text] = [(is_possible and self.of_types(usual)) or text.lower()]
        return found


def choose_candidates(selection: Selection, options: ThresholdOptions, queries: Sequence[str] = ()) -> Candidates:
    """The frequent words and phrases, their other spellings, the names that the text equates, and the queries."""
    lexicon, roles = Lexicon(selection), Roles.of(selection)
    counts, given = lexicon.counts, None
    if options.min_count or options.min_support:
        units = Transactions.of(selection)
        spread = units.item_counts / selection.item_counts.clip(1)
        counts = lexicon.total(np.round(selection.type_counts * spread[selection.word_of_type], 6) + 1e-6)
        given = given_count(options, len(units))
    min_count = given or max(LOWEST_COUNT, int(np.append(-np.sort(-counts), 0)[: MOST_WORDS + 1][-1]) + 1)
    entries: set[Entry] = set(_frequent_words(selection, counts, min_count).tolist())
    declared: dict[str, list[tuple[Entry, Entry, int, int]]] = {"defined": [], "stated": [], "hinted": []}
    if not selection.corpus.annotation.verbatim:
        entries.update(_other_spellings(selection, counts, min_count))
        most = int(np.clip(selection.corpus.n_tokens // 1000, *MOST_PHRASES))
        phrases = recurring_phrases(selection, roles, lexicon.bases, min_count, most)
        lexicon.estimates = {lexicon.of_types(types): count for types, count in phrases.items()}
        entries.update(filter(None, lexicon.estimates))
        declared = _declared(lexicon, roles, entries)
        if given:
            declared = {kind: [p for p in pairs if entries.intersection(p[:2])] for kind, pairs in declared.items()}
    asked = {
        typed: [entry for entry in found if entry == found[0] or entry in entries]
        for typed, found in lexicon.readings(queries).items()
    }
    entries.update(entry for found in asked.values() for entry in found)
    entries.update(entry for pairs in declared.values() for pair in pairs for entry in pair[:2])
    return _gather(lexicon, entries, min_count, asked, declared)


def _settled_words(selection: Selection) -> np.ndarray:
    """The word that each type counts as, or -1. Where the tagger is unsure of a spelling, its usual reading wins."""
    vocabulary, words, annotation = selection.vocabulary, selection.words, selection.corpus.annotation
    of_type = np.where(selection.kept_types, selection.word_of_type, -1)
    if not annotation.tagged or selection.options.form == "text":
        return of_type
    kept = np.flatnonzero(selection.kept_types & ~vocabulary.concept)
    spellings = encode_sorted(vocabulary.lower)[0][kept].astype(np.int64)
    readings, of_kept = np.unique(spellings * len(words) + of_type[kept], return_inverse=True)
    spelling, word = np.divmod(readings, len(words))
    counts = np.bincount(of_kept, selection.type_counts[kept])
    is_sure = counts >= _OWN_READING * np.bincount(spelling, counts)[spelling]
    if dictionary := annotation.traits.dictionary:
        is_known = np.zeros(len(words), bool)
        for name in _WORD_CLASSES:
            is_known |= (words.pos == TAG[name]) & is_among(words.text, dictionary.known_words(name.lower()))
        is_sure &= is_known[word]
    is_acronym = matches(vocabulary.form, r"^\p{Lu}+$") & mask_of(pc.equal(vocabulary.lower, selection.folding.bases))
    is_acronym = (
        np.bincount(of_kept, (is_acronym * selection.type_counts)[kept]) > np.bincount(spelling, counts)[spelling] / 2
    )
    order = np.lexsort((-counts, ~(is_sure | is_acronym), spelling))  # LHS is no plural of lh, which the dictionary has
    firsts = order[run_starts(spelling[order])]
    usual = word[firsts][np.searchsorted(spelling[firsts], spelling)]
    of_type[kept] = np.where(is_sure, word, usual)[of_kept]
    return of_type


def _frequent_words(selection: Selection, counts: np.ndarray, min_count: int) -> np.ndarray:
    """Stray letters and marks have no synonyms worth listing, except where words are counted as given."""
    frequent = np.flatnonzero(counts >= min_count)
    if selection.corpus.annotation.verbatim:
        return frequent
    text = selection.words.text.take(frequent)
    return frequent[matches(text, r"\pL.*[\pL\pN+]|\pN.*\pL|\p{Lo}") & ~matches(text, "^-|-$|//|.{50}")]


def _other_spellings(selection: Selection, counts: np.ndarray, min_count: int) -> list[int]:
    words = _frequent_words(selection, counts, max(1, round(_VARIANT_SHARE * min_count)))
    keys = encode_sorted(selection.folding.column(selection.words.text.take(words), Fold.REGIONAL | Fold.HYPHENS))[0]
    texts, is_frequent = encode_sorted(selection.words.text.take(words))[0], counts[words] >= min_count
    return list(words[np.isin(keys, keys[is_frequent]) & ~np.isin(texts, texts[is_frequent])].tolist())


def _declared(lexicon: Lexicon, roles: Roles, frequent: set[Entry]) -> dict[str, list[tuple[Entry, Entry, int, int]]]:
    defined = find_abbreviations(lexicon.selection).head(_MOST_DECLARED)
    readings = lexicon.readings([*defined["short"], *defined["long"]])
    found: dict[str, list[tuple[Entry, Entry, int, int]]] = {"defined": [], "stated": [], "hinted": []}
    for short, long, count in defined[["short", "long", "count"]].itertuples(index=False):
        if not isinstance(readings[long][0], str) and not isinstance(readings[short][0], str):
            found["defined"].append((readings[long][0], readings[short][0], count, NO_EXAMPLE))
    times: Counter[tuple[str, Entry, Entry]] = Counter()
    examples: dict[tuple[str, Entry, Entry], int] = {}
    for first, second, is_sure, example in find_statements(lexicon.selection, roles):
        # Of "a small sprocket", the name is what recurs, or else what is left without adjectives.
        while len(first) > len(second) and lexicon.of_types(first) not in frequent and not roles.head[first[0]]:
            first = first[1:]
        x, y = lexicon.of_types(first), lexicon.of_types(second)
        if x is not None and y is not None and x != y and (is_sure or {x, y} <= frequent):
            times[key := ("stated" if is_sure else "hinted", x, y)] += 1
            examples[key] = min(example, examples.get(key, example))
    for (kind, x, y), count in times.most_common(_MOST_DECLARED):
        found[kind].append((x, y, count, examples[kind, x, y]))
    return found


def _gather(
    lexicon: Lexicon,
    entries: set[Entry],
    min_count: int,
    asked: dict[str, list[Entry]],
    declared: dict[str, list[tuple[Entry, Entry, int, int]]],
) -> Candidates:
    selection = lexicon.selection
    words = np.array(sorted(entry for entry in entries if isinstance(entry, int)), np.int64)
    phrases = sorted((entry for entry in entries if isinstance(entry, tuple)), key=lambda entry: (len(entry), entry))
    absent = sorted(entry for entry in entries if isinstance(entry, str))
    row_of: dict[Entry, int] = {entry: row for row, entry in enumerate([*words.tolist(), *phrases, *absent])}
    row_of_word = np.full(len(selection.words) + 1, -1, np.int32)
    row_of_word[words] = np.arange(len(words))

    order, bounds = np.argsort(lexicon.bases, kind="stable").astype(np.int32), offsets_of(np.bincount(lexicon.bases))
    types_of = {base: order[bounds[base] : bounds[base + 1]] for base in {base for one in phrases for base in one}}
    matcher = PhraseMatcher([[tuple(map(types_of.__getitem__, phrase))] for phrase in phrases])
    shown = written(selection, pa.array([lexicon.spellings[phrase] for phrase in phrases], pa.list_(pa.int32())))
    others = len(phrases) + len(absent)

    def as_rows(pairs: list[tuple[Entry, Entry, int, int]]) -> Declared:
        return Declared(*np.array([(row_of[x], row_of[y], *rest) for x, y, *rest in pairs], np.int64).reshape(-1, 4).T)

    return Candidates(
        _word_texts(lexicon, words)
        + (shown if selection.options.form == "text" else pc.utf8_lower(shown)).to_pylist()
        + absent,
        np.append(
            selection.words.pos[words],
            np.full(others, TAG["NOUN" if selection.corpus.annotation.tagged else "X"], np.uint8),
        ),
        np.append(words, np.full(others, -1)),
        np.append(lexicon.counts[words], [lexicon.estimates.get(entry, 0) for entry in phrases] + [0] * len(absent)),
        CandidateMatcher(row_of_word[lexicon.word_of_type], matcher, len(words), len(entries)),
        min_count,
        {typed: np.array([row_of[entry] for entry in found], np.int64) for typed, found in asked.items()},
        {kind: as_rows(pairs) for kind, pairs in declared.items()},
    )


def _word_texts(lexicon: Lexicon, words: np.ndarray) -> list[str]:
    """A verb that the corpus has in just one inflected form, such as "seized", is shown in that form."""
    selection = lexicon.selection
    texts: list[str] = selection.words.text.take(words).to_pylist()
    if selection.options.form == "lemma":
        unseen = ~mask_of(pc.is_in(selection.words.text.take(words), selection.vocabulary.lower))
        for row in np.flatnonzero(unseen & (selection.words.pos[words] == TAG["VERB"])).tolist():
            forms = set(selection.vocabulary.lower.take(selection.types_of(words[row : row + 1])).to_pylist())
            texts[row] = forms.pop() if len(forms) == 1 else texts[row]
    return texts

"""One pass over the corpus, which counts the contexts of each candidate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from textmine.cooccurrence.counting import count_windows
from textmine.corpus.arrays import mask_of, matches
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.corpus.stream import Stream, Units
from textmine.options.corpus import TAGS
from textmine.runtime.progress import track
from textmine.synonyms.candidates import CandidateMatcher, Candidates, Mentions
from textmine.synonyms.cues import Connectors, connectors_of, find_cues

NEARBY = 5
_MOST_CONTEXT_WORDS, _MOST_NEARBY_WORDS = 30_000, 10_000
_FRAMES = 1 << 17  # a frame is the two adjacent words together, hashed
_GRAMMAR_REACH = 5
BORDER = len(TAGS)  # the columns below it stand for numbers and rare words, by their tags
FORMS = ("plain", "-s", "-ing", "other", "name")


@dataclass(frozen=True)
class Columns:
    """What each type of the vocabulary is as a context, and as a form of a candidate."""

    of_type: np.ndarray
    nearby_of_type: np.ndarray  # content words only
    form_of_type: np.ndarray
    words: np.ndarray  # the word of each column, or -1

    @classmethod
    def of(cls, selection: Selection) -> "Columns":
        vocabulary = selection.vocabulary
        counts = selection.type_counts * (vocabulary.pos != TAG["NUM"])
        totals = np.bincount(selection.word_of_type, counts, len(selection.words))
        ranked = np.argsort(-totals, kind="stable")[: min(_MOST_CONTEXT_WORDS, np.count_nonzero(totals > 1))]
        of_word = np.full(len(totals), -1, np.int32)
        of_word[ranked] = np.arange(len(ranked)) + BORDER + 1
        own = of_word[selection.word_of_type]
        inflected = mask_of(pc.not_equal(vocabulary.lower, pc.utf8_lower(vocabulary.lemma)))
        forms = [
            vocabulary.pos == TAG["PROPN"],
            ~inflected,
            *(matches(vocabulary.lower, end) for end in ("s$", "ing$")),
        ]
        return cls(
            np.where(own >= 0, own, vocabulary.pos).astype(np.int32),
            np.where(selection.kept_types & (own <= _MOST_NEARBY_WORDS), own, -1).astype(np.int32),
            np.select(forms, [4, 0, 1, 2], 3).astype(np.int32),
            np.append(np.full(BORDER + 1, -1), ranked),
        )


@dataclass(frozen=True)
class ContextCounts:
    """Counts with a row for each candidate."""

    tables: dict[str, sparse.csr_array]
    columns: Columns

    @cached_property
    def counts(self) -> np.ndarray:
        return self.tables["forms"].sum(axis=1)


def count_contexts(selection: Selection, candidates: Candidates) -> ContextCounts:
    columns = Columns.of(selection)
    tables: dict[str, sparse.csr_array] = {}
    counted = selection.map(_count_shard, candidates.finder, columns, connectors_of(selection.vocabulary))
    for shard in track(counted, "Counting contexts", len(selection.parts)):
        for name, table in shard.items():
            tables[name] = tables[name] + table if name in tables else table
    for table in tables.values():
        table.sort_indices()  # so that sums round alike however the corpus is cut into shards
    return ContextCounts(tables, columns)


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each row meets each column in two aligned arrays, where -1 is neither."""
    return count_windows(rows, columns, Units(np.array([0]), np.array([len(rows)])), {0: 1}, shape).astype(np.int32)


def _count_shard(
    stream: Stream, finder: CandidateMatcher, columns: Columns, connectors: Connectors
) -> dict[str, sparse.csr_array]:
    mentions = finder.mentions(stream)
    beside = Surroundings(stream, mentions)
    words, content, forms = (
        stream.by_token(by_type[stream.part.type_ids])
        for by_type in (columns.of_type, columns.nearby_of_type, columns.form_of_type)
    )
    width, n_tags = len(columns.words), len(TAGS) + 1

    def count(size: int, *found: np.ndarray) -> sparse.csr_array:
        return tally(np.tile(mentions.rows, len(found)), np.concatenate(found), (finder.size, size))

    left, right = beside.at(words, -1, BORDER), beside.at(words, 1, BORDER)
    before, after = (beside.at(stream.pos, offset, BORDER).astype(np.int32) for offset in (-1, 1))
    verbs, heads = stream.pos == TAG["VERB"], _noun_heads(stream)
    governing = [beside.nearest(words, marked, side) for marked in (verbs, heads) for side in (-1, 1)]
    return {
        "left": count(width, left),
        "right": count(width, right),
        "second": count(2 * width, beside.at(words, -2, BORDER), beside.at(words, 2, BORDER) + width),
        "frame": count(_FRAMES, (left.astype(np.int64) * 40_503 + right) % _FRAMES),
        "grammar": count(
            4 * width, *(np.where(ids >= 0, ids + slot * width, -1) for slot, ids in enumerate(governing))
        ),
        "nearby": count(width, *(beside.at(content, offset, -1) for offset in range(-NEARBY, NEARBY + 1) if offset)),
        "tags": count(n_tags**2, before * n_tags + after),
        "forms": count(len(FORMS), forms[mentions.lasts]),
        **{
            name: tally(*pairs, (finder.size, finder.size))
            for name, pairs in find_cues(stream, mentions, connectors).items()
        },
    }


def _noun_heads(stream: Stream) -> np.ndarray:
    nouns = (stream.pos == TAG["NOUN"]) | (stream.pos == TAG["PROPN"])
    goes_on = np.append(nouns[1:], False)
    goes_on[stream.sentence_bounds[1:] - 1] = False
    return nouns & ~goes_on


class Surroundings:
    """Looks outwards from each mention, as far as the borders of its sentence."""

    def __init__(self, stream: Stream, mentions: Mentions) -> None:
        self._edges = {-1: mentions.firsts, 1: mentions.lasts}
        bounds = stream.sentence_bounds
        self._room = {
            -1: mentions.firsts - bounds[mentions.sentences],
            1: bounds[mentions.sentences + 1] - 1 - mentions.lasts,
        }

    def at(self, values: np.ndarray, offset: int, outside: int) -> np.ndarray:
        side = 1 if offset > 0 else -1
        return np.where(self._room[side] >= abs(offset), values.take(self._edges[side] + offset, mode="clip"), outside)

    def nearest(self, values: np.ndarray, marked: np.ndarray, side: int) -> np.ndarray:
        """The value of the nearest marked token on one side, or -1 if none is within reach."""
        found = np.full(len(self._edges[side]), -1, np.int32)
        shown = np.where(marked, values, -1)
        for distance in range(1, _GRAMMAR_REACH + 1):
            found = np.where(found < 0, self.at(shown, side * distance, -1), found)
        return found

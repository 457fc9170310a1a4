"""One pass over the corpus, which counts the contexts of each candidate."""

from dataclasses import dataclass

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
from textmine.search.examples import example_ranks
from textmine.synonyms.candidates import CandidateMatcher, Candidates, Mentions
from textmine.synonyms.cues import Cues

NEARBY = 5
BORDER = len(TAGS)  # the columns below it stand for numbers and rare words, by their tags
FORMS = ("plain", "-s", "-ing", "other", "name", "capitals")
_MOST_CONTEXT_WORDS, _MOST_NEARBY_WORDS = 30_000, 10_000
_FRAMES = 1 << 17  # a frame is the two adjacent words together, hashed
_GRAMMAR_REACH = 5
# Of a commoner candidate, about so many mentions are drawn: the first number that keeps their total within bounds.
_ENOUGH_MENTIONS, _MOST_MENTIONS = (1500, 1000, 700, 500, 350, 250), 8_000_000
_NOMINAL = np.isin(np.arange(BORDER + 1), [TAG["NOUN"], TAG["PROPN"]])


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
        forms = {
            "capitals": matches(vocabulary.form, r".\p{Lu}"),
            "name": vocabulary.pos == TAG["PROPN"],
            "plain": mask_of(pc.equal(vocabulary.lower, pc.utf8_lower(vocabulary.lemma))),
            "-s": matches(vocabulary.lower, "s$"),
            "-ing": matches(vocabulary.lower, "ing$"),
        }
        return cls(
            np.where(own >= 0, own, vocabulary.pos).astype(np.int32),
            np.where(selection.kept_types & (own <= _MOST_NEARBY_WORDS), own, -1).astype(np.int32),
            np.select([*forms.values()], [*map(FORMS.index, forms)], FORMS.index("other")).astype(np.int32),
            np.append(np.full(BORDER + 1, -1), ranked),
        )


@dataclass(frozen=True)
class Contexts:
    """Tables have a row for each candidate. They count the mentions that were drawn, and `counts` all."""

    tables: dict[str, sparse.csr_array]
    cues: dict[str, sparse.csr_array]  # a column for each candidate too
    units: dict[str, sparse.csr_array]  # 1 for each of the sentences, and of the documents, that hold it
    shares: dict[str, np.ndarray]  # the share of those that were drawn
    counts: np.ndarray
    columns: Columns
    mentions: dict[str, np.ndarray]  # the row, the "left" and the "right" column, and the rank as an example

    def share_of(self, form: str) -> np.ndarray:
        forms = self.tables["forms"].toarray()
        return np.asarray(forms[:, FORMS.index(form)] / forms.sum(axis=1).clip(1))


def count_contexts(selection: Selection, candidates: Candidates) -> Contexts:
    columns, size, corpus = Columns.of(selection), len(candidates), selection.corpus
    fitting = (most for most in _ENOUGH_MENTIONS if np.minimum(candidates.estimates, most).sum() <= _MOST_MENTIONS)
    enough = next(fitting, _ENOUGH_MENTIONS[-1])
    share = np.minimum(1, enough / candidates.estimates.clip(1))
    shares = {"sentences": share, "documents": np.minimum(1, np.maximum(share, enough / corpus.n_documents))}
    tables: dict[str, sparse.csr_array] = {}
    counts, listed = np.zeros(size, np.int64), dict[str, list[np.ndarray]]()
    counted = selection.map(_count_shard, candidates.matcher, columns, Cues(selection), shares)
    for shard_counts, shard_tables, shard_lists in track(counted, "Counting contexts", len(selection.parts)):
        counts += shard_counts
        for name, table in shard_tables.items():
            tables[name] = tables[name] + table if name in tables else table
        for name, values in shard_lists.items():
            listed.setdefault(name, []).append(values)
    for table in tables.values():
        table.sort_indices()  # so that sums round alike however the corpus is cut into shards
    mentions = {name: np.concatenate(listed.pop(name)) for name in list(listed)}
    units = {
        "sentences": _incidence(mentions["row"], mentions.pop("sentence"), size),
        "documents": _incidence(mentions.pop("document_row"), mentions.pop("document"), size),
    }
    cues = {name.removeprefix("cue "): tables.pop(name) for name in list(tables) if name.startswith("cue ")}
    return Contexts(tables, cues, units, shares, counts, columns, mentions)


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each row meets each column in two aligned arrays, where -1 is neither."""
    return count_windows(rows, columns, Units(np.array([0]), np.array([len(rows)])), {0: 1}, shape).astype(np.int32)


def _incidence(rows: np.ndarray, units: np.ndarray, size: int) -> sparse.csr_array:
    table = tally(rows, units, (size, int(units.max(initial=0)) + 1))
    return sparse.csr_array((np.ones(table.nnz, np.float32), table.indices, table.indptr), table.shape)


def _lot(numbers: np.ndarray) -> np.ndarray:
    """A fixed number between 0 and 1 for each. A unit whose lot is under a candidate's share is drawn for it."""
    return numbers * 0.6180339887498949 % 1


def _count_shard(
    stream: Stream, matcher: CandidateMatcher, columns: Columns, cues: Cues, shares: dict[str, np.ndarray]
) -> tuple[np.ndarray, dict[str, sparse.csr_array], dict[str, np.ndarray]]:
    every = matcher.mentions(stream)
    numbers = np.arange(len(stream.sentence_documents), dtype=np.int32) + stream.part.first_sentence
    mentions = every.take(np.flatnonzero(_lot(numbers)[every.sentences] < shares["sentences"][every.rows]))
    by_document = np.flatnonzero(_lot(stream.sentence_documents)[every.sentences] < shares["documents"][every.rows])
    in_documents = np.unique(stream.sentence_documents[every.sentences[by_document]] << 32 | every.rows[by_document])
    beside = _Surroundings(stream, mentions)
    words, content, forms = (
        stream.by_token(by_type[stream.part.type_ids])
        for by_type in (columns.of_type, columns.nearby_of_type, columns.form_of_type)
    )
    width, n_tags = len(columns.words), BORDER + 1

    def count(size: int, *found: np.ndarray) -> sparse.csr_array:
        return tally(np.tile(mentions.rows, len(found)), np.concatenate(found), (matcher.size, size))

    left, right = beside.at(words, -1, BORDER), beside.at(words, 1, BORDER)
    before, after = (beside.at(stream.pos, offset, BORDER).astype(np.int32) for offset in (-1, 1))
    verbs, heads = stream.pos == TAG["VERB"], _noun_heads(stream)
    governing = [beside.nearest(words, marked, side) for marked in (verbs, heads) for side in (-1, 1)]
    tables = {
        "left": count(width, left),
        "right": count(width, right),
        "second": count(2 * width, beside.at(words, -2, BORDER), beside.at(words, 2, BORDER) + width),
        "frame": count(_FRAMES, (left.astype(np.int64) * 40_503 + right) % _FRAMES),
        "grammar": count(4 * width, *(np.where(ids >= 0, ids + n * width, -1) for n, ids in enumerate(governing))),
        "nearby": count(width, *(beside.at(content, offset, -1) for offset in range(-NEARBY, NEARBY + 1) if offset)),
        "tags": count(n_tags**2, before * n_tags + after),
        "forms": count(len(FORMS), forms[mentions.lasts]),
        **{f"cue {name}": tally(*pairs, (matcher.size,) * 2) for name, pairs in cues.find(stream, every).items()},
    }
    lists = {
        "row": mentions.rows,
        "left": left,
        "right": right,
        "example": example_ranks(stream, mentions.firsts.astype(np.int64)),
        "sentence": numbers[mentions.sentences],
        "document": (in_documents >> 32).astype(np.int32),
        "document_row": in_documents.astype(np.int32),
    }
    return np.bincount(every.rows, minlength=matcher.size), tables, lists


def _noun_heads(stream: Stream) -> np.ndarray:
    nouns = _NOMINAL[stream.pos]
    goes_on = np.append(nouns[1:], False)
    goes_on[stream.sentence_bounds[1:] - 1] = False
    return nouns & ~goes_on


class _Surroundings:
    """Looks outwards from each mention, as far as the borders of its sentence."""

    def __init__(self, stream: Stream, mentions: Mentions) -> None:
        self._edges = {-1: mentions.firsts.astype(np.intp), 1: mentions.lasts.astype(np.intp)}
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
        places = np.concatenate([[-_GRAMMAR_REACH - 1], np.flatnonzero(marked), [len(marked) + _GRAMMAR_REACH]])
        edges = self._edges[side]
        found = places[np.cumsum(marked)[edges] + (1 if side > 0 else -marked[edges].astype(int))]
        is_near = side * (found - edges) <= np.minimum(self._room[side], _GRAMMAR_REACH)
        return np.where(is_near, values.take(found, mode="clip"), np.int32(-1))

"""Show a phrase as people write it."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, mask_of, places_in, run_starts
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG
from textmine.phrases.tallies import Tally, group_rows


def usual_spellings(selection: Selection, spellings: Tally, phrases: np.ndarray) -> list[np.ndarray]:
    """For each phrase, the vocabulary rows that spell it most often. In a tie, lower case wins.

    `spellings` is as `count_spellings` gives it, and `phrases` numbers the phrase of each row from 0.
    """
    *types, opens = spellings.columns
    if not len(spellings):
        return types
    forms = selection.vocabulary.form
    # The vocabulary is sorted by spelling, so the first row that has a spelling can stand for it.
    is_new = np.append(True, mask_of(pc.not_equal(forms[1:], forms[:-1])))
    first_row = np.maximum.accumulate(np.where(is_new, np.arange(len(forms), dtype=np.int32), 0))
    columns = [first_row[column] for column in types]
    titled = mask_of(pc.utf8_is_title(forms))
    opening = np.flatnonzero(opens)
    opening = opening[titled[types[0][opening]] & ~titled[types[1][opening]]]  # "Federal Reserve" keeps its capital
    openers, places = np.unique(types[0][opening], return_inverse=True)
    columns[0][opening] = _without_capital(selection, openers, first_row)[places]

    order, starts = group_rows([phrases, *columns])
    votes, rows = np.add.reduceat(spellings.counts[order], starts), order[starts]
    # Spellings are in order within a phrase, and lower case sorts last.
    ballots = votes * len(rows) + np.arange(len(rows))
    winners = rows[np.maximum.reduceat(ballots, run_starts(phrases[rows])) % len(rows)]
    return [column[winners] for column in columns]


def _without_capital(selection: Selection, types: np.ndarray, first_row: np.ndarray) -> np.ndarray:
    """The spellings of some types, in lower case where that is attested for the same word and tag, and no name."""
    vocabulary = selection.vocabulary
    lower = vocabulary.lower.take(types)
    twins = np.flatnonzero(mask_of(pc.is_in(vocabulary.form, lower)))

    def readings(rows: np.ndarray, spellings: pa.Array) -> pa.Array:
        numbers = pc.index_in(spellings, lower).to_numpy().astype(np.int64)
        return pa.array((numbers * len(vocabulary) + selection.word_of_type[rows]) * 32 + vocabulary.pos[rows])

    found = places_in(readings(types, lower), readings(twins, vocabulary.form.take(twins)))
    capitalized = selection.corpus.annotation.traits.capitalized_words
    changes = (
        (found >= 0) & (vocabulary.pos[types] != TAG["PROPN"]) & ~is_among(vocabulary.form.take(types), capitalized)
    )
    spellings = first_row[types]
    spellings[changes] = first_row[twins[found[changes]]]
    return spellings


def phrase_text(selection: Selection, types: Sequence[np.ndarray], adjacent: bool) -> pa.Array:
    """Join spellings with spaces. Between adjacent words there is none before a clitic, as in "company's"."""
    vocabulary = selection.vocabulary
    forms = vocabulary.lower if selection.options.form == "lower" else vocabulary.form
    annotation = selection.corpus.annotation
    glued = is_among(
        vocabulary.lower, ("%", *annotation.traits.clitics) if adjacent and not annotation.verbatim else ()
    )
    separators = pa.array([" ", ""], forms.type)
    text = forms.take(types[0])
    for column in types[1:]:
        text = pc.binary_join_element_wise(text, forms.take(column), separators.take(glued[column].view(np.int8)))
    return text

"""How much a pair is worth to a reviewer: its chance, how particular it is to the corpus, and whether it is news."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from textmine.corpus.selection import Selection
from textmine.search.queries import count_matches, resolve
from textmine.synonyms.ranks import ranks_within
from textmine.synonyms.verdicts import SYNONYM_SCORE

_RAREST = 2  # on the Zipf scale: a name that general language lacks counts as this rare
_UNSEEN = 0.2  # added to each count in a reference
_PARTICULAR, _STEEPNESS = 0.9, 2.5  # `domain` is a half for names that are 10 ** 0.9 times commoner here
# The share of its worth that a pair keeps:
_GENERAL = 0.25  # if it is not particular at all
FORM = 0.4  # if it differs only by a hyphen, a space, an ending or the order of its words
_REPEATED_SWAP = 0.45  # if it only repeats the swap of another pair
_NESTED = 0.7  # if one name holds the other, so that a search for the shorter finds both already
_SECOND_MEANING = 0.7  # if it guesses at an abbreviation that has a likelier long form
_RESPELLED = 0.2  # if a better row is the same pair in another spelling or word class
_HALF_WORTH_COUNT = 0.3  # a pair whose rarer name had this count would keep half
_VARIETY = 0.06  # the nth row of one relation keeps n ** -0.06, so that no relation fills the first screen


def shares_elsewhere(names: pd.DataFrame, selection: Selection, reference: Any) -> np.ndarray:
    """Each name's share of the reference's tokens, or of general language."""
    if reference is None:
        return np.asarray(10 ** (names["general"].to_numpy().clip(_RAREST) - 9))
    from textmine.terms.specificity import reference_selection

    other = reference_selection(selection, reference)
    assert other is not None
    found = resolve(other, names["text"].unique())
    counts = count_matches(other, [found[text] for text in names["text"]])
    return np.asarray((counts + _UNSEEN) / max(1, other.type_counts.sum()))


def domain_of(pairs: pd.DataFrame, here: np.ndarray, elsewhere: np.ndarray) -> np.ndarray:
    """From 0 to 1, given each name's share of the corpus and of other text."""
    keyness = np.log10(here.clip(1e-12) / elsewhere)
    return np.asarray(expit(_STEEPNESS * ((keyness[pairs["x"]] + keyness[pairs["y"]]) / 2 - _PARTICULAR)).round(4))


def worth_of(pairs: pd.DataFrame, names: pd.DataFrame) -> np.ndarray:
    """From 0 to 1. The pairs have the column `domain`."""
    x, y, counts, spellings = (
        pairs["x"].to_numpy(),
        pairs["y"].to_numpy(),
        names["count"].to_numpy(),
        names["spelling"].to_numpy(),
    )
    score, rarer = pairs["score"].to_numpy(), np.minimum(counts[x], counts[y]).clip(1)
    is_stated = (pairs["reason"] == "stated in the text").to_numpy()
    worth = score * (_GENERAL + (1 - _GENERAL) * np.maximum(pairs["domain"].to_numpy(), 0.8 * is_stated))
    worth *= np.where(is_stated, 1, rarer / (rarer + _HALF_WORTH_COUNT)) * np.where(pairs["is_form"], FORM, 1)

    worth *= np.where(pairs["reason"] == "a word more or less", _NESTED, 1)
    is_abbreviation, lengths = (pairs["relation"] == "abbreviation").to_numpy(), names["text"].str.len().to_numpy()
    is_second = _places(np.where(is_abbreviation, np.where(lengths[x] < lengths[y], x, y), -1), score) > 0
    worth *= np.where(is_abbreviation & is_second & (pairs["reason"] == "short for"), _SECOND_MEANING, 1)

    is_swap_itself = ~pairs["shares_parts"].to_numpy()
    repeats = _places(pairs["swap"].to_numpy(), worth + (is_swap_itself & (score >= SYNONYM_SCORE))) > 0
    both = np.minimum(spellings[x], spellings[y]).astype(np.int64) * len(names) + np.maximum(spellings[x], spellings[y])
    worth *= np.where(
        _places(both, worth) > 0, _RESPELLED, np.where(repeats & ~is_swap_itself & ~is_stated, _REPEATED_SWAP, 1)
    )
    kinds = np.where(score >= SYNONYM_SCORE, pairs["relation"].cat.codes, 0)
    return np.asarray((worth * (1.0 + _places(kinds, worth)) ** -_VARIETY).round(6))


def _places(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each value's place in its group, from 0 for the highest."""
    return ranks_within(pd.factorize(groups)[0], values)

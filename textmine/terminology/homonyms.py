"""Which of several concepts with one label a candidate fits: bank (finance) or bank (river)."""

import re

import numpy as np
import pandas as pd

from textmine.encoder.model import Encoder
from textmine.formats.terminologies.concepts import Concept
from textmine.terminology.labels import Labels

_SHARED_WORD = 0.1  # counts as much as this in the encoder's similarity
_ENCODED, _LETTERS = 200, 200  # sentences take long to encode, so only the best candidates get that
_MARGIN = 0.03  # homonyms that fit about equally well all keep the row


def fits_another(labels: Labels, rows: pd.DataFrame, encoder: Encoder | None) -> np.ndarray:
    """The rows whose candidate, with its example, is more like what the terminology says of a homonym.

    The rows are in order of worth.
    """
    groups = rows.groupby(["key", "surface", "relation", "label", "evidence"], sort=False).ngroup()
    is_shared = groups.duplicated(keep=False) & (rows["key"] != "")
    places, concepts = pd.factorize(rows["place"][is_shared])
    descriptions = [_description(labels, labels.concepts[place]) for place in concepts]
    uses = (rows["text"] + ": " + rows["example"])[is_shared].tolist()
    described, used = (_content_words(labels, texts) for texts in (descriptions, uses))
    fit = _SHARED_WORD * np.array([len(words & described[place]) for words, place in zip(used, places, strict=True)])
    encoded = np.flatnonzero(pd.factorize(groups[is_shared])[0] < _ENCODED)
    if encoder is not None and len(encoded):
        distinct, inverse = np.unique([(uses[row], descriptions[places[row]]) for row in encoded], return_inverse=True)
        vectors = encoder.encode([text[:_LETTERS] for text in distinct.tolist()])[inverse.reshape(-1, 2)]
        fit[encoded] += vectors.prod(axis=1).sum(axis=1).round(3)
    is_worse = np.zeros(len(rows), bool)
    is_worse[is_shared] = fit < pd.Series(fit).groupby(groups[is_shared].to_numpy()).transform("max") - _MARGIN
    return is_worse


def _description(labels: Labels, concept: Concept) -> str:
    """Its labels with their qualifiers, its parents, and fields such as its definition."""
    code = labels.language.code
    parents = [labels.by_id[parent].name(code) for parent in concept.broader if parent in labels.by_id]
    return "; ".join([*(one.text for one in concept.labels_in(code)), *parents, *(one.text for one in concept.fields)])


def _content_words(labels: Labels, texts: list[str]) -> list[set[str]]:
    words = labels.words(re.sub(r"\W+", " ", text) for text in texts)
    return [set(keys).difference(labels.language.stop_words) for keys in words]

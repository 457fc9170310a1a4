"""What the names themselves say of a pair: their letters, their parts, and what is known of them outside the corpus."""

from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np
import pyarrow as pa
from scipy import sparse

from textmine.corpus.arrays import matches
from textmine.languages.language import Dictionary
from textmine.synonyms.candidates import Candidates
from textmine.synonyms.features import Features, Profiles
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.parts import Differences, Parts
from textmine.synonyms.similarity import (
    membership,
    pair_products,
    unit_rows,
    unit_vectors,
    vector_products,
    with_values,
)
from textmine.synonyms.spelling import Letters, compare_letters
from textmine.synonyms.vectors import Encoded

_WORD_CLASSES = ("noun", "verb", "adj", "adv")
IDENTIFIER = r"_|\pL[.:]+\pL\pL|[()=<>\[\]{}*%$#@\\]"


def letter_features(measures: Features, prefix: str = "") -> Features:
    shorter, longer = measures["shorter"].clip(1).astype(np.float32), measures["longer"].clip(1)
    derived = {
        "edits": longer - shorter + measures["lost"],
        "kept_share": (shorter - measures["lost"]) / longer,
        "start_share": measures["start"] / shorter,
        "end_share": measures["end"] / shorter,
        "initial_share": measures["initials"] / shorter,
    }
    return {prefix + name: values for name, values in (measures | derived).items()}


def part_features(
    candidates: Candidates, parts: Parts, differences: Differences, pairs: Pairs, usage: np.ndarray, start: np.ndarray
) -> Features:
    """The parts that the two share, and how alike the rest is.

    `usage` has a latent vector for each candidate, and `start` the first letters that the two have in common.
    """
    x, y, table, remainders = pairs.x, pairs.y, parts.table(), differences.remainders
    lengths, left = (table >= 0).sum(axis=1), (remainders >= 0).sum(axis=1)
    is_number = np.append(matches(pa.array(parts.text, pa.string()), r"^\d"), False)
    numbers, zipf = is_number[remainders].any(axis=1), np.append(parts.zipf, 9)[remainders].min(axis=1)
    spread = np.append(np.bincount(table[table >= 0], minlength=len(parts.text)), 1 << 30)[remainders].min(axis=1)
    heads, (rest_x, rest_y) = table[np.arange(len(table)), lengths - 1], (differences.x, differences.y)
    overlaps = np.flatnonzero(differences.shared)
    spelled = [" ".join([parts.text[part] for part in row if part >= 0]) for row in remainders[len(table) :].tolist()]
    measures = compare_letters(Letters.of(parts.spelled + spelled), rest_x[overlaps], rest_y[overlaps])
    of_rest = letter_features(measures, "rest_")
    named_x, named_y = differences.names[rest_x[overlaps]], differences.names[rest_y[overlaps]]
    of_rest["rest_usage"] = np.where(
        (named_x >= 0) & (named_y >= 0), vector_products(usage, usage, named_x, named_y), -1
    )
    is_single, only = (left[rest_x] == 1) & (left[rest_y] == 1), remainders.max(axis=1)
    starts = start.copy()
    starts[overlaps] = measures["start"]
    repeats = np.bincount(differences.swaps, differences.shared > 0)[differences.swaps]
    stems = parts.gloss_stems()
    weights, held = with_values(stems, np.square(stems.data)), with_values(stems, np.ones(stems.nnz))
    return {
        **pairs.sides("parts", lengths),
        **pairs.sides("is_phrase", candidates.words < 0),
        **pairs.sides("is_identifier", matches(pa.array(candidates.text, pa.string()), IDENTIFIER)),
        **pairs.sides("letters", np.array([*map(len, parts.spelled)])),
        **{name: _scattered(overlaps, values, len(pairs)) for name, values in of_rest.items()},
        "stem": is_single * parts.stem_lengths(only[rest_x], only[rest_y], starts),
        "shared_parts": differences.shared,
        "own_parts_x": left[rest_x],
        "own_parts_y": left[rest_y],
        "own_parts": np.minimum(left[rest_x], left[rest_y]),
        "own_numbers": numbers[rest_x].astype(np.int8) + numbers[rest_y],
        "rest_general_x": zipf[rest_x],
        "rest_general_y": zipf[rest_y],
        "rest_spread": np.minimum(spread[rest_x], spread[rest_y]).clip(0, 1000),
        "shared_general": _scattered(overlaps, _rarest_shared(table, parts.zipf, x[overlaps], y[overlaps]), len(pairs)),
        "same_last": heads[x] == heads[y],
        "same_first": table[x, 0] == table[y, 0],
        "swap_repeats": repeats,
        "gloss_within_x": pair_products(held, weights, x, y),
        "gloss_within_y": pair_products(weights, held, x, y),
        **pairs.standing("gloss", pair_products(stems, stems, x, y)),
    }


def _rarest_shared(table: np.ndarray, zipf: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    one, other, rarest = table[x], table[y], np.full(len(x), 9, np.float32)
    for column in one.T[:4]:
        is_shared = (other == column[:, None]).any(axis=1) & (column >= 0)
        rarest = np.where(is_shared, np.minimum(rarest, zipf[column]), rarest)
    return rarest


def _scattered(rows: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """The values at these rows, and -1 where the feature does not apply."""
    column = np.full(size, -1, np.float32)
    column[rows] = values
    return column


def general_zipf(parts: Parts) -> np.ndarray:
    """Each candidate's frequency in general language. A compound counts as a rarer word than its rarest part."""
    table = parts.table()
    return np.asarray((np.append(parts.zipf, 9)[table].min(axis=1) - (table >= 0).sum(axis=1) + 1).clip(1))


def dictionary_features(candidates: Candidates, parts: Parts, pairs: Pairs, dictionary: Dictionary | None) -> Features:
    """How usual and how versatile each word is in general language."""
    known = [dictionary.known_words(name) for name in _WORD_CLASSES] if dictionary else []
    senses = _compounds(*known)
    is_word = np.array([any(part in words for words in known) for part in parts.text])
    members = membership(parts.of_name, len(parts.text))
    return {
        **pairs.sides("general", general_zipf(parts)),
        **pairs.sides(
            "known_parts",
            members @ is_word.astype(np.float32) / np.diff(members.indptr) if known else np.full(len(candidates), -1),
        ),
        **pairs.sides("compounds", np.array([senses[text] for text in candidates.text])),
        **pairs.sides("classes", np.array([sum(text in words for words in known) for text in candidates.text])),
    }


@cache
def _compounds(*classes: frozenset[str]) -> Counter[str]:
    """In how many entries of the dictionary each word stands. One that is in many has many senses."""
    entries = (entry for words in classes for entry in words)
    return Counter(" ".join(entries).replace("_", " ").replace("-", " ").split())


def listed_opposites(candidates: Candidates, dictionary: Dictionary | None) -> sparse.csr_array:
    """The pairs of candidates of one part of speech that the language's table of opposites holds, both ways round."""
    rows: dict[str, list[int]] = {}
    for row, text in enumerate(candidates.text):
        rows.setdefault(text.lower(), []).append(row)
    found = [
        (x, y)
        for one, other in (dictionary.opposites() if dictionary else ())
        for x in rows.get(one, ())
        for y in rows.get(other, ())
        if candidates.pos[x] == candidates.pos[y]
    ]
    table = sparse.csr_array(
        (np.ones(len(found), np.float32), np.array(found, np.int32).reshape(-1, 2).T), (len(candidates),) * 2
    )
    return (table + table.T).tocsr()


def opposite_features(opposites: sparse.csr_array, pairs: Pairs, profiles: Profiles) -> Features:
    """How close each word is to the listed opposites of the other: "decline" is nearer to "fall" than to "rise"."""
    opposed = unit_rows(opposites @ profiles.whole)
    return {
        **pairs.sides("has_opposite", np.diff(opposites.indptr) > 0),
        "same_opposite": pair_products(opposites, opposites, pairs.x, pairs.y) > 0,
        "opposites_alike": pair_products(opposed, opposed, pairs.x, pairs.y),
        "listed_opposite": pairs.spread(*opposites.nonzero()),
        "context_of_opposite_x": _where_any(
            opposites, pairs.x, lambda at: pair_products(opposed, profiles.whole, pairs.x[at], pairs.y[at])
        ),
        "context_of_opposite_y": pair_products(profiles.whole, opposed, pairs.x, pairs.y),
    }


def _where_any(table: sparse.csr_array, rows: np.ndarray, compute: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """A feature of only those pairs whose side has a cell in the table."""
    at = np.flatnonzero(np.diff(table.indptr)[rows])
    return _scattered(at, compute(at), len(rows))


def encoder_features(
    encoded: Encoded,
    pairs: Pairs,
    differences: Differences,
    discount: np.ndarray,
    usage: Features,
    opposites: sparse.csr_array,
) -> Features:
    """The encoder's similarity, and how far to trust it.

    A word's corpus neighbours give it a second vector. Where the two disagree, the corpus uses the word in its own way.
    """
    x, y, brief = pairs.x, pairs.y, encoded.brief
    similarity = vector_products(encoded.vectors, encoded.vectors, x, y)
    context = usage["context_crowd_x"] + usage["context_crowd_y"]
    features = pairs.standing("encoder", similarity * discount)
    together = features["encoder_crowd_x"] + features["encoder_crowd_y"] + 3 * context
    inferred = unit_vectors(pairs.neighbours(context, 10) @ brief)
    neighbours = unit_rows(pairs.neighbours(together, 10))
    opposed = unit_vectors(opposites @ brief)
    rows, places = np.nonzero(differences.remainders >= 0)
    shape = len(differences.remainders), len(encoded.parts)
    rests = unit_vectors(
        sparse.csr_array((np.ones(len(rows), np.float32), (rows, differences.remainders[rows, places])), shape)
        @ encoded.parts
    )
    overlaps = np.flatnonzero(differences.shared)
    return features | {
        **pairs.standing("together", together),
        **pairs.standing("encoder_gloss", vector_products(encoded.glosses, encoded.glosses, x, y)),
        "encoder_rest": _scattered(
            overlaps, vector_products(rests, rests, differences.x[overlaps], differences.y[overlaps]), len(pairs)
        ),
        "encoder_opposites_alike": _where_any(opposites, y, lambda at: vector_products(opposed, opposed, x[at], y[at])),
        "encoder_of_opposite_x": _where_any(opposites, x, lambda at: vector_products(opposed, brief, x[at], y[at])),
        "encoder_of_opposite_y": _where_any(opposites, y, lambda at: vector_products(brief, opposed, x[at], y[at])),
        **pairs.sides("pieces", encoded.pieces),
        **pairs.sides("agreement", np.einsum("ij,ij->i", brief, inferred)),
        "inferred_x": vector_products(inferred, brief, x, y),
        "inferred_y": vector_products(brief, inferred, x, y),
        "inferred": vector_products(inferred, inferred, x, y),
        "shared_partners": pair_products(neighbours, neighbours, x, y),
    }

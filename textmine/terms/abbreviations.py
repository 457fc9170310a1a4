"""Abbreviations that a text defines, as in "heart failure (HF)" or "HF (heart failure)"."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, matches
from textmine.corpus.selection import Selection
from textmine.corpus.spellings import STRAY_SHARE, share_in_capitals
from textmine.corpus.stream import Stream
from textmine.corpus.word_filter import has_tag
from textmine.terms.capitals import telling_forms
from textmine.terms.keys import joined, written

_MOST_WORDS = 10
_WRITTEN_X = re.compile("^(trans|cross|ex)")  # as in XID, XSS and XML, which texts in any language use
_WORD, _SHORT, _OPEN, _CLOSE, _QUOTE, _OTHER = range(6)
_FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")


@dataclass(frozen=True)
class Definition:
    short: str  # in the singular
    long: tuple[int, ...]  # rows of the vocabulary, for the commonest spelling
    count: int
    decisive: bool  # most definitions of `short` give this meaning


def find_abbreviations(selection: Selection) -> pd.DataFrame:
    """A row for each meaning of each abbreviation: short, long, and the count of definitions. Commonest first."""
    found = find_definitions(selection, selection.folded_types)
    long = written(selection, pa.array([one.long for one in found], pa.list_(pa.int32())))
    columns = {"short": [one.short for one in found], "long": long.to_pylist(), "count": [one.count for one in found]}
    return pd.DataFrame(columns).astype({"short": "str", "long": "str", "count": "int64"})


def find_definitions(selection: Selection, folded: pa.Array) -> list[Definition]:
    vocabulary = selection.vocabulary
    contexts: Counter[tuple[int, ...]] = Counter()
    for found in selection.map(_bracketed, _roles(telling_forms(selection))):
        contexts.update(found)
    used = sorted({row for context in contexts for row in context[1:]})
    forms, keys = (
        dict(zip(used, column.take(pa.array(used, pa.int32())).to_pylist(), strict=True))
        for column in (vocabulary.form, folded)
    )
    is_function = has_tag(vocabulary, *_FUNCTION_TAGS) | vocabulary.stop

    meanings: dict[tuple[str, str], Counter[tuple[int, ...]]] = defaultdict(Counter)
    totals: Counter[str] = Counter()
    for (enclosed, short_row, *rows), count in sorted(contexts.items()):
        short = re.sub(r"(?<=[A-Z\d])s$", "", forms[short_row])
        size = long_form_size(short, [forms[row] for row in rows], is_function[rows].tolist())
        if size and (not enclosed or size == len(rows)):
            meanings[short, "".join(keys[row] for row in rows[-size:])][tuple(rows[-size:])] += count
            totals[short] += count
    definitions = [
        Definition(short, spellings.most_common(1)[0][0], spellings.total(), 2 * spellings.total() > totals[short])
        for (short, _), spellings in meanings.items()
    ]
    return sorted(definitions, key=lambda one: (-one.count, one.short, one.long))


def spelled_out(selection: Selection, folded: pa.Array, definitions: Sequence[Definition]) -> pa.Array:
    """Folded types in which each abbreviation, also in the plural, has become its long form."""
    decisive = [one for one in definitions if one.decisive]
    longs = pa.array([one.long for one in decisive] * 2, pa.list_(pa.int32()))
    forms = selection.vocabulary.form
    shorts = pa.array([one.short + end for end in ("", "s") for one in decisive], pa.string())
    is_stray = share_in_capitals(selection.vocabulary, selection.type_counts) >= 1 - STRAY_SHARE
    is_stray = pa.array(is_stray & ~matches(forms, r"^\p{Ll}\p{Lu}"))  # mW is no slip for MW
    in_any_case = pc.if_else(is_stray, pc.index_in(selection.vocabulary.lower, pc.utf8_lower(shorts)), None)
    meaning = pc.coalesce(pc.index_in(forms, shorts), in_any_case)
    folded = _with_prefixes_spelled_out(forms, folded, [one.short for one in decisive], longs)
    for _ in range(2):  # a long form may hold an abbreviation: "IL-2 receptor (IL-2R)"
        folded = pc.coalesce(joined(folded, longs, "").take(meaning), folded)
    return folded


def _with_prefixes_spelled_out(forms: pa.Array, folded: pa.Array, shorts: list[str], longs: pa.ListArray) -> pa.Array:
    """Once NF or NF-kappaB is defined, NF-kappa B must still be a variant of NF kappa B and of NF-kappaB."""
    meanings: dict[str, str] = {}
    for short, long in zip(shorts, joined(folded, longs, "").to_pylist(), strict=False):
        prefix, _, rest = short.partition("-")
        if len(prefix) > 1 and prefix.isalpha() and long.endswith(rest.lower()):
            meanings.setdefault(prefix, long.removesuffix(rest.lower()))
    prefixes = pc.struct_field(pc.extract_regex(forms, r"^(?P<prefix>\pL+)-"), 0)
    rows = is_among(prefixes, meanings)
    pairs = zip(prefixes.filter(rows).to_pylist(), folded.filter(rows).to_pylist(), strict=True)
    changed = [meanings[prefix] + word.removeprefix(prefix.lower()) for prefix, word in pairs]
    return pc.coalesce(pa.array(changed, pa.string()).take(pc.index_in(folded, folded.filter(rows))), folded)


def long_form_size(short: str, words: Sequence[str], is_function: Sequence[bool]) -> int:
    """How many of the last words the abbreviation stands for, or 0.

    Initials are tried first. Then, after Schwartz and Hearst (2003), the letters may lie anywhere in the words,
    in order, as long as the first begins a word. Last come initials in another order, as in UTC.

    >>> long_form_size("HF", ["with", "chronic", "heart", "failure"], [True, False, False, False])
    2
    >>> long_form_size("IL-2", ["of", "interleukin-2"], [True, False])
    1
    """
    letters = "".join(filter(str.isalnum, short.lower()))
    lower = [word.lower() for word in words]
    size = _spelling_size(letters, lower, is_function)
    if not size and "x" in letters:
        size = _spelling_size(letters, [_WRITTEN_X.sub("x", word) for word in lower], is_function)
    is_longer = len("".join(words[-size:])) > len(short) + 2
    return size if size and is_longer and not is_function[-1] and short not in words[-size:] else 0


def _spelling_size(letters: str, words: list[str], is_function: Sequence[bool]) -> int:
    initials = ["".join(part[:1] for part in word.split("-")) for word in words]
    most = min(len(words), len(letters) + 5, 2 * len(letters))
    content = {
        size: [at for at in range(-size, 0) if not is_function[at]]
        for size in range(1, most + 1)
        if not is_function[-size]
    }
    spelled = {size: "".join(initials[at] for at in places) for size, places in content.items()}

    def fits(size: int) -> bool:
        # With as many words as letters, inner letters would match by chance: "ECB by Regulation (EU)".
        pieces = initials if len(content[size]) >= len(letters) else words
        rest = iter("".join(pieces[-size:])[1:])
        ends_well = letters[-1] in pieces[-1] or initials[-1][:1] in letters[1:]
        return words[-size][0] == letters[0] and ends_well and all(letter in rest for letter in letters[1:])

    size = next((size for size in content if spelled[size] == letters), 0) or next(filter(fits, content), 0)
    if size == 1 and len(letters) == 3 and not words[-1].startswith(letters[:2]):
        # One word of a longer name may have three letters by chance: "norme de hiérarchie des fichiers (FHS)".
        return int(not (len(spelled.get(3, "")) == 2 and spelled[3][0] in letters[1:]))
    is_shuffled = len(letters) > 2 and letters.isalpha() and sorted(spelled.get(len(letters), "")) == sorted(letters)
    return size or is_shuffled * len(letters)


def _roles(forms: pa.Array) -> np.ndarray:
    roles = np.where(matches(forms, r"[\pL\d&]"), _WORD, _OTHER).astype(np.int8)
    roles[matches(forms, r"^\pL[\pL\d&./-]{1,9}$") & matches(forms, r"\p{Lu}.*[\p{Lu}\d]")] = _SHORT
    for role, marks in ((_OPEN, "(["), (_CLOSE, ")];"), (_QUOTE, "\"'")):
        roles[is_among(forms, marks)] = role
    return roles


def _bracketed(stream: Stream, roles: np.ndarray) -> Counter[tuple[int, ...]]:
    """Count what may be definitions: whether the brackets hold the words, the short form's type, the words' types."""
    by_token = stream.by_token(roles[stream.part.type_ids], _OTHER)
    positions = np.flatnonzero(by_token != _QUOTE)
    role = np.append(by_token[positions], np.full(3, _OTHER, np.int8))
    opens = np.flatnonzero(role == _OPEN)
    if not len(opens):
        return Counter()
    types = stream.types[positions]
    breaks = np.append(-1, np.flatnonzero(role >= _OPEN))
    place = np.searchsorted(breaks, opens)
    sentence_starts = np.searchsorted(positions, stream.sentence_bounds[stream.sentences_at(positions[opens])])
    firsts = np.maximum(np.maximum(breaks[place - 1] + 1, sentence_starts), opens - _MOST_WORDS)
    closes = breaks[place + 1]
    closed = (role[closes] == _CLOSE) & (firsts < opens)
    short_inside = closed & (closes == opens + 2) & (role[opens + 1] == _SHORT)
    short_before = closed & (closes > opens + 1) & (closes <= opens + 1 + _MOST_WORDS) & (role[opens - 1] == _SHORT)
    spans = np.concatenate(
        [
            np.column_stack([np.zeros_like(opens), opens + 1, firsts, opens])[short_inside],
            np.column_stack([np.ones_like(opens), opens - 1, opens + 1, closes])[short_before],
        ]
    )
    return Counter((kind, int(types[short]), *types[start:end].tolist()) for kind, short, start, end in spans.tolist())

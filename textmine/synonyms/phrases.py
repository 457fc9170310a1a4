"""The runs of words that recur and often stand as a noun phrase by themselves.

This is more lenient than the patterns of `terms`: a tag counts if the spelling often has it, since taggers go wrong on
just the names that matter here, and a phrase that is no term only costs time.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, mask_of, matches, row_keys, run_starts
from textmine.corpus.selection import Selection
from textmine.corpus.stream import Stream
from textmine.corpus.word_filter import has_tag

MOST_TOKENS = 6
_SAMPLED_TOKENS = 6_000_000  # a larger corpus has more frequent phrases in a sample than can be candidates
_NOUN_SHARE = 0.25  # of a spelling's occurrences, for the others to count as a noun too
_ALONE_IN = 8  # a phrase that stands alone less often than once in so many times must do so thrice
_COHESION = 0.15  # "keratin 14" and "breast and ovarian" must be this share of the occurrences of what they extend


@dataclass(frozen=True)
class Roles:
    """What each type of the vocabulary can be in a noun phrase. A last entry stands for the end of a sentence."""

    head: np.ndarray
    modifier: np.ndarray  # heads too
    participle: np.ndarray  # a modifier, unless it is the verb before the phrase
    link: np.ndarray  # of, 's
    loose: np.ndarray  # numbers, letters and "and": they belong only to phrases that hold together
    index: np.ndarray  # those of them that can end a phrase
    generic: np.ndarray  # modifiers such as "new", after which a phrase is still whole
    opener: np.ndarray  # what stands before a noun phrase, and not before a verb

    @classmethod
    def of(cls, selection: Selection) -> "Roles":
        vocabulary, language = selection.vocabulary, selection.corpus.annotation.traits
        context, lower = language.term_context, vocabulary.lower
        is_word = selection.kept_types & matches(lower, r"\pL.|.\pL|\p{Lo}") & ~matches(lower, r"^-|-$|[/:=<>@]{2}")
        total, counts = vocabulary.total_in_any_case, selection.type_counts
        is_noun = has_tag(vocabulary, "NOUN", "PROPN", "X")
        often_noun = total(counts * is_noun) > _NOUN_SHARE * total(counts)
        head = is_word & (is_noun | often_noun)
        adjective = is_word & has_tag(vocabulary, "ADJ")
        participle = is_word & ~head & has_tag(vocabulary, "VERB")
        participle &= matches(lower, f"{context.past_participle}|{context.gerund}") if context else False
        links = [*language.prepositions[:4]] if language.head_first else [language.genitive or ""]
        link = is_among(lower, links) | (
            matches(lower, f"^(?:{language.possessive})") if language.possessive else False
        )
        index = matches(vocabulary.form, r"^(\d{1,3}|\p{Greek}|\p{Lu})$")
        index |= matches(lower, r"^\pL$") & has_tag(vocabulary, "NOUN", "PROPN", "SYM")
        roles = (
            head | adjective if language.head_first else head,
            head | adjective | participle,
            participle,
            link,
            index | is_among(lower, [*language.conjunctions[:1], "/"]),
            index,
            is_among(lower, language.generic_words.get("ADJ", ())),
            has_tag(vocabulary, "DET", "ADJ", "ADP", "NUM"),
        )
        return cls(*(np.append(role, False) for role in roles))


def recurring_phrases(
    selection: Selection, roles: Roles, bases: np.ndarray, min_count: int, most: int
) -> dict[tuple[int, ...], int]:
    """The commonest phrases, as the types of their usual spelling, each with about its count.

    `bases` numbers the types without their inflection.
    """
    step = -(-selection.corpus.n_tokens // _SAMPLED_TOKENS)
    tokens = np.concatenate([*selection.map(_sampled_types, step), np.full(MOST_TOKENS + 1, -1, np.int32)])
    min_count = max(min(min_count, 3), min_count // max(1, step))
    symbols, n_symbols = np.append(bases, -1).astype(np.int64)[tokens], bases.max(initial=0) + 1
    is_inflected = ~mask_of(pc.equal(selection.vocabulary.lower, selection.folding.bases))
    inside = (roles.modifier | roles.link | roles.loose)[tokens]
    # Shorthand such as p/brake comes apart at its slash.
    is_slash, is_letter = (
        np.append(matches(selection.vocabulary.lower, one), False)[tokens] for one in ("^/$", r"^\pL$")
    )
    is_shorthand = is_letter & np.roll(is_slash, -1) & ~np.roll(is_slash, 1)
    inside |= np.roll(is_shorthand, 2) & np.append(matches(selection.vocabulary.lower, r"^\pL+$"), False)[tokens]
    starts = np.flatnonzero(roles.modifier[tokens] | is_shorthand | (roles.index & ~_opens_nothing(selection))[tokens])
    before = tokens[starts - 1]
    is_free = ~(roles.modifier & ~roles.participle & ~roles.generic)[before]
    is_free &= ~roles.participle[tokens[starts]] | roles.opener[before]
    firm_counts = np.bincount(symbols[starts])[symbols[starts]]  # of each run as far as its first loose token
    runs, is_loose = symbols[starts], np.zeros(len(starts), bool)
    found: list[tuple[int, tuple[int, ...], int]] = []
    for length in range(2, MOST_TOKENS + 1):
        kept = np.flatnonzero(inside[starts + length - 1])
        runs = pd.factorize(runs[kept] * n_symbols + symbols[starts[kept] + length - 1])[0]
        counts = np.bincount(runs)[runs]
        kept, runs, counts = (column[counts >= min_count] for column in (kept, runs, counts))
        starts, is_free, is_loose, firm_counts = (column[kept] for column in (starts, is_free, is_loose, firm_counts))
        inner, last, after = (tokens[starts + length + offset] for offset in (-2, -1, 0))
        is_loose |= roles.loose[last]
        firm_counts = np.where(is_loose, firm_counts, counts)
        is_whole = is_free & (roles.head[last] | roles.index[last] & roles.head[inner]) & ~roles.head[after]
        is_whole &= ~is_loose | (counts >= _COHESION * firm_counts)
        whole = np.flatnonzero(is_whole | (is_shorthand[starts] & (length == 3)))
        times = np.bincount(runs[whole])[runs[whole]]
        is_doubtful = roles.generic[tokens[starts[whole]]] | (counts[whole] > _ALONE_IN * times)
        whole, times = (column[times > 2 * is_doubtful] for column in (whole, times))
        types = tokens[starts[whole, None] + np.arange(length)]
        spellings = pd.factorize(row_keys(types))[0]
        order = np.lexsort((-np.bincount(spellings)[spellings], is_inflected[types[:, -1]], runs[whole]))
        usual = order[run_starts(runs[whole][order])]
        found += zip(
            (-times[usual]).tolist(), map(tuple, types[usual].tolist()), counts[whole[usual]].tolist(), strict=True
        )
    return {types: count * step for _, types, count in sorted(found)[:most]}


def _opens_nothing(selection: Selection) -> np.ndarray:
    return np.append(matches(selection.vocabulary.lower, r"^(\d|a$|i$)"), False)


def _sampled_types(stream: Stream, step: int) -> np.ndarray:
    """The types of one sentence in `step`, with -1 after each. The choice goes by wording, and so not by shard."""
    bounds, types = stream.sentence_bounds, stream.types
    if step > 1:
        is_drawn = (stream.fingerprints >> np.uint64(20)) % np.uint64(step) == 0
        types, bounds = types[np.repeat(is_drawn, np.diff(bounds))], np.append(0, np.diff(bounds)[is_drawn].cumsum())
    return np.insert(types, bounds[1:], -1)

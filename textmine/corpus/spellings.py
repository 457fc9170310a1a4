"""What a corpus adds to the folding of spellings: the base form of each of its words, and their variants."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import mask_of, matches, offsets_of
from textmine.corpus.matcher import Phrase, Wording, split_phrases
from textmine.corpus.vocabulary import Vocabulary
from textmine.corpus.word_filter import has_tag
from textmine.languages.folding import Folding
from textmine.languages.typography import plain_spelling

STRAY_SHARE = 0.1  # a word in capitals, or an acronym in lower case, this seldom is no word of its own
_HYPHEN = re.compile(r"(?<=\w)[-_](?=\w)")
_MOST_WORDINGS = 64  # of one phrase; only a long run of single letters has more


def corpus_folding(vocabulary: Vocabulary, counts: np.ndarray, annotation: Annotation) -> Folding:
    """`counts` has the frequency of each type. The folding's `bases` go by the rows of the vocabulary."""
    language = annotation.traits
    if language.dictionary:
        return Folding(language, vocabulary.form, _singulars(vocabulary, counts))
    return Folding(language, vocabulary.form, _agreed_lemmas(vocabulary, counts, language.compound_endings))


def folded_types(vocabulary: Vocabulary, folding: Folding, form: str) -> pa.Array:
    """What is compared of each type, under the option `form`. Types that are not folded end in a space.

    That keeps a word apart from the next when the keys of a phrase are joined. Without it, T cell is T-cell.
    """
    exact = pc.binary_join_element_wise(vocabulary.lower if form == "lower" else vocabulary.form, "", " ")
    if form != "lemma":
        return exact
    is_unit = matches(vocabulary.form, r"^\p{Ll}\p{Lu}\pL?$")  # mW is not MW
    is_unit[is_unit] = mask_of(pc.is_in(pc.utf8_upper(vocabulary.form.filter(is_unit)), vocabulary.form))
    return pc.if_else(pa.array(vocabulary.concept | is_unit), exact, folding.column(vocabulary.form))


class Variants:
    """Finds the runs of tokens that fold like a typed phrase: "labour market" as "labor markets" or "Labour-Market"."""

    def __init__(self, vocabulary: Vocabulary, folding: Folding, keys: pa.Array) -> None:
        self.vocabulary, self.folding = vocabulary, folding
        # A function word is no variant of anything: "us" is not "U.S.", and "a head" is not "ahead".
        rows = np.flatnonzero(has_tag(vocabulary, "NOUN", "PROPN", "ADJ", "VERB", "NUM", "X") & ~vocabulary.stop)
        encoded = keys.take(rows).dictionary_encode()
        numbers = encoded.indices.to_numpy()
        self._numbers = dict(zip(encoded.dictionary.to_pylist(), range(len(encoded.dictionary)), strict=True))
        self._offsets, self._types = offsets_of(np.bincount(numbers)), rows[np.argsort(numbers, kind="stable")]

    def phrases(self, texts: Iterable[str]) -> dict[str, Phrase]:
        typed = {text: {text, _HYPHEN.sub(" ", plain_spelling(text))} for text in texts}
        split = split_phrases({one for both in typed.values() for one in both}, self.vocabulary, lower=False)
        tokens = sorted({token for each in split.values() for token in each})
        key_of = dict(zip(tokens, self.folding.texts(tokens), strict=True))
        spelled = self.vocabulary.types_of(map(str.lower, tokens))
        alone = {token: np.union1d(spelled[token.lower()], self._types_of(key_of[token])) for token in tokens}
        found = {
            text: self._wordings([key_of[token] for token in each], [alone[token] for token in each])
            for text, each in split.items()
        }
        return {text: [wording for one in sorted(both) for wording in found[one]] for text, both in typed.items()}

    def _types_of(self, key: str) -> np.ndarray:
        number = self._numbers.get(key)
        return self._types[:0] if number is None else self._types[self._offsets[number] : self._offsets[number + 1]]

    def _wordings(self, keys: list[str], alone: list[np.ndarray]) -> Phrase:
        """Any typed words may be written as one, and one of them as two."""
        # For each number of typed words, the ways to spell so many, each with whether it has cut a word.
        ways: list[list[tuple[Wording, bool]]] = [[((), False)]]
        for end in range(1, len(keys) + 1):
            longer = [((*way, alone[end - 1]), cut) for way, cut in ways[-1] if len(alone[end - 1])]
            key = keys[end - 1]
            longer += [((*way, *two), True) for two in self._halves(key) for way, cut in ways[-1] if not cut]
            for start in range(end - 2, -1, -1):
                key = keys[start] + " " * (keys[start][-1:] + key[:1]).isdecimal() + key
                if key in self._numbers:
                    longer += [((*way, self._types_of(key)), cut) for way, cut in ways[start]]
            ways.append(longer[:_MOST_WORDINGS])
        return [way for way, _ in ways[-1] if way]

    def _halves(self, key: str) -> Iterator[Wording]:
        for cut in range(1, len(key)):
            if key[:cut] in self._numbers and key[cut:] in self._numbers and not key[cut - 1 : cut + 1].isdecimal():
                yield self._types_of(key[:cut]), self._types_of(key[cut:])


def share_in_capitals(vocabulary: Vocabulary, counts: np.ndarray) -> np.ndarray:
    """For each type, the share of the occurrences of its letters that have capitals after the first."""
    in_capitals = vocabulary.total_in_any_case(counts * matches(vocabulary.form, r".\p{Lu}"))
    return in_capitals / vocabulary.total_in_any_case(counts).clip(1)


def _singulars(vocabulary: Vocabulary, counts: np.ndarray) -> pa.Array:
    """Only nouns lose their inflection: "lower back" is not low."""
    # A plural that was read as a noun anywhere is one everywhere ("Member States"), but AIDS is no plural.
    inflected = has_tag(vocabulary, "NOUN") & mask_of(pc.not_equal(vocabulary.lower, vocabulary.lemma))
    plural = pc.index_in(vocabulary.lower, vocabulary.lower.filter(inflected))
    singular = pc.coalesce(vocabulary.lemma.filter(inflected).take(plural), vocabulary.lower)
    is_acronym = has_tag(vocabulary, "PROPN") & mask_of(pc.utf8_is_upper(vocabulary.form))
    is_acronym &= share_in_capitals(vocabulary, counts) > STRAY_SHARE
    is_acronym = mask_of(pc.is_in(vocabulary.form, vocabulary.form.filter(is_acronym)))
    plural_acronym = pa.array(matches(vocabulary.form, r"\p{Lu}\p{Lu}\d*s$"))
    singular = pc.if_else(plural_acronym, pc.utf8_slice_codeunits(vocabulary.lower, 0, -1), singular)
    return pc.if_else(pa.array(is_acronym), vocabulary.lower, singular)


def _agreed_lemmas(vocabulary: Vocabulary, counts: np.ndarray, compound_endings: tuple[str, ...]) -> pa.Array:
    """One lemma for each spelling, its commonest. Pipelines waver, and would list the same spelling twice."""
    order = np.argsort(-counts, kind="stable")
    spellings, lemmas = vocabulary.lower.take(order), vocabulary.lemma.take(order)

    def lemmas_of(words: pa.Array) -> pa.Array:
        return lemmas.take(pc.index_in(words, spellings))

    agreed = lemmas_of(vocabulary.lower)
    for ending in compound_endings:
        stems = pc.struct_field(pc.extract_regex(agreed, rf"^(?P<stem>.{{9,}}){ending}$"), 0)
        agreed = pc.coalesce(lemmas_of(stems), agreed)
    return pc.coalesce(lemmas_of(agreed), agreed)

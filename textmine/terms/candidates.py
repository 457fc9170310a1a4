"""Where in a shard the candidate terms are."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, mask_of, matches
from textmine.corpus.selection import Selection
from textmine.corpus.shard import TAG, is_tag
from textmine.corpus.stream import Stream
from textmine.corpus.word_filter import CONTENT_TAGS, has_tag
from textmine.languages.language import TermContext
from textmine.phrases.pos_patterns import PosPattern, parse_pattern
from textmine.terms.guessed_tags import guessed_tags
from textmine.terms.keys import Keys

_CODE_NAME = r"^\pL[\pL-]*\d+\pL?$|^\pL.*\p{Ll}-?\p{Lu}$"  # IL-2, NF-kappaB: taggers take them for anything
_NO_WORD = (
    r"//|^www\.|\.(com|org|gov|edu)$|\p{Ll}{3}\.\p{Ll}{2,3}$|[@<>=|\\{}\"—!?]|--|.{60}"  # addresses and markup
    r"|^['/-]|[/-]$|\([^)]*$|\[[^\]]*$|^[^(]*\)|^[^\[]*\]"  # halves, as in "dose- and" or "person(s"
    r"|^(\p{Ll}|\pL\p{Ll}{1,5})\.$|\d[/:]\d|\p{Ll}/\d|/\d{4}|\d-0\d{3}"  # citations: pp., ECB/2014/17, A5-0069
    r"|^\d+s$"  # decades
)

# Marks on types that the default pattern reads in context.
_PAST_PARTICIPLE, _GERUND, _PREPOSITION, _DETERMINER, _LATIN, _NOUN_OR_ADVERB, _NAME_OR_PRONOUN = range(1, 8)
_SINGULAR, _NOUN_OR_VERB, _NAME_PREFIX = range(8, 11)
_LEAST_NOUN_SHARE = 0.1  # of a verb's spelling in the corpus, for context to make it a noun


@dataclass(frozen=True)
class CandidateFinder:
    """Finds candidates. Its arrays go by the rows of the vocabulary."""

    pattern: PosPattern
    max_length: int
    tags: np.ndarray  # as the pattern sees them: -1 for a word that no term may hold
    marks: np.ndarray
    keys: Keys
    is_selective: bool  # a default pattern, which admits less than one candidate for each token

    @classmethod
    def of(cls, selection: Selection, folded: pa.Array, pos_pattern: str | None, max_length: int) -> "CandidateFinder":
        annotation = selection.corpus.annotation
        guessed = None if annotation.tagged or pos_pattern is not None else guessed_tags(selection)
        tags, marks = _usable_tags(selection, repair=pos_pattern is None), np.zeros(len(folded), np.int8)
        is_selective = (annotation.tagged or guessed is not None) and pos_pattern is None
        pattern = parse_pattern(annotation.traits.term_pattern if pos_pattern is None else pos_pattern)
        if guessed is not None:
            usable = ((tags >= 0) | (guessed == TAG["ADP"])) & ~selection.vocabulary.concept
            tags, pattern = np.where(usable, guessed, tags), parse_pattern("VERB, " + annotation.traits.term_pattern)
        elif not annotation.tagged:
            pattern = parse_pattern("none")
        if is_selective and (context := annotation.traits.term_context):
            marks = _marks(selection, tags, context)
            tags = _marked_tags(selection, tags, marks, context)
        return cls(pattern, max_length, tags, marks, Keys.of(folded), is_selective)

    def tags_of(self, stream: Stream) -> np.ndarray:
        """Tags by token, as context corrects them: "the *collected* trot", "*in* vitro", "lower *back*", "type *I*"."""
        tags = stream.by_token(self.tags[stream.part.type_ids])
        marks = stream.by_token(self.marks[stream.part.type_ids], 0)
        at = np.flatnonzero((marks[1:-1] == _PAST_PARTICIPLE) | (marks[1:-1] == _GERUND)) + 1
        opens = (marks[at - 1] == _DETERMINER) | (tags[at - 1] == TAG["ADJ"])
        opens |= (marks[at - 1] == _PREPOSITION) & (marks[at] == _PAST_PARTICIPLE)
        tags[at[opens & is_nominal(tags[at + 1])]] = TAG["ADJ"]
        tags[:-1][(marks[:-1] == _PREPOSITION) & (marks[1:] == _LATIN)] = TAG["ADJ"]
        at = np.flatnonzero(marks == _NOUN_OR_ADVERB)
        is_modified = (at > 0) & ((tags[at - 1] == TAG["ADJ"]) | (marks[at - 1] == _DETERMINER))
        tags[at[~is_modified]] = -1
        at = np.flatnonzero(marks == _NAME_OR_PRONOUN)
        before, after = stream.pos.take([at - 1, at + 1], mode="clip")
        is_subject = is_tag(after, "VERB", "AUX", "ADV")
        tags[at[is_subject | ~(is_nominal(before) | is_nominal(after))]] = -1
        tags[(marks == _NAME_PREFIX) & np.append(tags[1:] != TAG["PROPN"], True)] = -1  # al Qaeda, not et al
        # In "the rate *cut*." a verb would lack both its -s and its object.
        at = np.flatnonzero((marks[1:] == _NOUN_OR_VERB) & (marks[:-1] == _SINGULAR)) + 1
        tags[at[is_tag(stream.pos.take(at + 1, mode="clip"), "PUNCT", "AUX")]] = TAG["NOUN"]
        return tags

    def find(self, stream: Stream, tags: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The starts and keys of the candidates of each length in turn."""
        keys = self.keys.take(stream.part.type_ids)
        for length, starts in self.pattern.find(tags, stream.sentence_bounds, self.max_length):
            yield starts, keys.of_spans(stream.local_types, starts, length)


def is_nominal(tags: np.ndarray) -> np.ndarray:
    """Which tags are those of a noun phrase's own words. Untagged words count too."""
    return (tags == TAG["NOUN"]) | (tags == TAG["PROPN"]) | (tags == TAG["ADJ"]) | (tags == TAG["X"])


def joined_to_previous(stream: Stream, tags: np.ndarray) -> np.ndarray:
    """Which tokens, and the place after the last, are in one noun phrase with the token before."""
    nominal = is_nominal(tags) | (tags == TAG["SYM"])
    joined = np.concatenate([[False], nominal[:-1] & nominal[1:], [False]])
    joined[stream.sentence_bounds] = False
    return joined


def _usable_tags(selection: Selection, repair: bool) -> np.ndarray:
    vocabulary, annotation = selection.vocabulary, selection.corpus.annotation
    tags = vocabulary.pos.astype(np.int8)
    is_content = has_tag(vocabulary, "X", *CONTENT_TAGS)
    barred = ~selection.kept_types & (is_content | (not annotation.tagged))
    if not annotation.verbatim:
        is_word = matches(vocabulary.form, r"\pL") & ~matches(vocabulary.form, _NO_WORD)
        barred |= is_content & ~is_word & ~vocabulary.concept
    if annotation.tagged and repair:
        tags[has_tag(vocabulary, "X")] = TAG["NOUN"]
        tags[has_tag(vocabulary, "NUM", "SYM", "ADJ", "VERB") & matches(vocabulary.form, _CODE_NAME)] = TAG["PROPN"]
    tags[vocabulary.concept] = TAG["NOUN"]
    tags[barred] = -1
    return tags


def _marks(selection: Selection, tags: np.ndarray, context: TermContext) -> np.ndarray:
    vocabulary = selection.vocabulary
    marks = np.zeros(len(tags), np.int8)
    is_bare = mask_of(pc.equal(vocabulary.lower, vocabulary.lemma))
    as_noun, as_verb = (
        vocabulary.total_in_any_case(selection.type_counts * (tags == TAG[tag])) for tag in ("NOUN", "VERB")
    )
    marks[(tags == TAG["NOUN"]) & is_bare & ~is_among(vocabulary.lower, context.unmarked_plurals)] = _SINGULAR
    marks[(tags == TAG["VERB"]) & is_bare & (as_noun > _LEAST_NOUN_SHARE * (as_noun + as_verb))] = _NOUN_OR_VERB
    marks[(tags == TAG["VERB"]) & matches(vocabulary.lower, context.past_participle)] = _PAST_PARTICIPLE
    marks[(tags == TAG["VERB"]) & matches(vocabulary.lower, context.gerund)] = _GERUND
    marks[has_tag(vocabulary, "ADP")] = _PREPOSITION
    marks[is_among(vocabulary.lower, context.determiners)] = _DETERMINER
    is_latin = is_among(vocabulary.lower, context.latin)
    marks[is_latin & (tags >= 0)] = _LATIN
    if selection.options.pos is None and isinstance(selection.options.stopwords, str):  # no filter of the user's own
        marks[is_latin] = _LATIN
        marks[is_among(vocabulary.form, context.name_prefixes)] = _NAME_PREFIX
        marks[has_tag(vocabulary, "PRON") & is_among(vocabulary.form, context.names_or_pronouns)] = _NAME_OR_PRONOUN
    marks[(tags == TAG["ADV"]) & is_among(vocabulary.lower, context.nouns_or_adverbs)] = _NOUN_OR_ADVERB
    return marks


def _marked_tags(selection: Selection, tags: np.ndarray, marks: np.ndarray, context: TermContext) -> np.ndarray:
    vocabulary, tags = selection.vocabulary, tags.copy()
    tags[(marks == _LATIN) | (marks == _NOUN_OR_ADVERB)] = TAG["NOUN"]
    tags[(tags == TAG["ADJ"]) & is_among(vocabulary.lower, context.nouns_or_adjectives)] = TAG["NOUN"]
    tags[marks == _NAME_OR_PRONOUN] = TAG["PROPN"]
    tags[is_among(vocabulary.form, "/")] = TAG["SYM"]
    may_link = is_tag(tags, "ADP", "PART", "NUM", "SYM", "CCONJ")
    barred = (may_link & ~matches(vocabulary.lower, context.links)) | is_among(vocabulary.form, context.never)
    tags[barred & ~vocabulary.concept] = -1
    tags[marks == _NAME_PREFIX] = TAG["PROPN"]
    return tags

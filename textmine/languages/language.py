"""What can be known about a language. Every field has a default that is safe for a language we know nothing about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from textmine.languages.aliases import Aliases
from textmine.languages.word_lists import lemmas_for, spacy_lists

Words = tuple[str, ...]


def words(listed: str) -> Words:
    return tuple(listed.split())


class Dictionary(Protocol):
    """A language's words and their forms. All are in lower case, and tags are universal ones such as NOUN."""

    def known_words(self, word_class: str) -> frozenset[str]: ...

    def all_words(self) -> list[str]: ...
    def knows(self, word: str) -> bool: ...

    def lemmatize(self, word: str, tag: str, inflected: bool) -> str: ...

    def singular(self, word: str) -> str: ...

    def inflections(self, word: str, tag: str) -> list[str]: ...

    def word_family(self, word: str, tag: str) -> list[str]: ...

    def opposites(self) -> list[list[str]]: ...


@dataclass(frozen=True)
class TermContext:
    """Words whose part in a term depends on their neighbours. Single strings are regular expressions."""

    links: str  # the function words that often link the parts of a term: burden of proof, type 2 diabetes, C/EBP
    never: Words  # as spelled: words of time and of citation, which taggers take for nouns
    determiners: Words
    past_participle: str  # the collected trot
    gerund: str
    unmarked_plurals: Words
    latin: Words  # in vitro
    name_prefixes: Words  # al Qaeda, but not et al
    names_or_pronouns: Words  # type I
    nouns_or_adverbs: Words  # the lower back, but not go back
    nouns_or_adjectives: Words  # back pain


@dataclass(frozen=True)
class WordClasses:
    """How to tell a word's part of speech without a tagger. Single strings are regular expressions."""

    determiners: Words
    before_verbs: Words  # pronouns and particles that a verb tends to follow
    links: Words  # the prepositions that may stand inside a term
    verb_forms: dict[str, str]  # replacements that make of a lemma a form that only verbs have
    adjective_forms: dict[str, str]
    adjective: str  # the endings of lemmas
    adverb: str
    participle: str  # the endings of forms that may serve as adjectives
    capitalized_nouns: bool = False


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    has_tagger: bool = False  # the built-in one, whose tags the shipped rankers were fitted on
    encoder: str | None = None  # the pretrained phrase encoder that suits, by its Hugging Face name
    pipeline: str | None = None  # the spaCy pipeline that suits
    unspaced: bool = False  # written without spaces between words

    # Function words and sentences
    more_stop_words: Words = ()  # function words that spaCy's stop list lacks
    not_stop_words: Words = ()  # words with a meaning of their own that spaCy's stop list holds
    function_lemmas: Mapping[str, Words] = field(default_factory=dict)  # by the content tag that they bear
    surely_quoted: Words = ()  # function words that other languages' dictionaries have picked up from quotations
    auxiliaries: Words = ()  # lemmas whose every form is a stop word
    negators: Words = ()  # tokens that negate the next verb or adjective
    negators_after: Words = ()  # and those that negate the verb just before them
    not_negated: Words = ()  # after a negator, these show that nothing is denied: "not only"
    articles: Words = ()
    conjunctions: Words = ()  # "and", then "or"
    prepositions: Words = ()
    sentence_openers: Words = ()  # as spelled: after an abbreviation's full stop, these show a new sentence
    abbreviations: Words = ()  # as spelled, beyond those that spaCy knows
    titles: Words = ("dr.", "prof.", "st.", "vs.", "cf.")  # they lead up to a word, and so never end a sentence
    clipped_words: Words = ("etc", "no", "ca", "min", "max")  # words that may or may not be abbreviations
    list_endings: Words = ("etc", "usw", "enz", "ecc")  # abbreviations that any capital after them shows to be last
    labels: Words = ()  # nouns that take a letter as a name: vitamin D
    dotted_ordinals: bool = False  # am 3. Mai
    clitic_borders: str = "(?!)"  # a pattern for the `regex` package: where to cut a word with ' or - into tokens
    fused_words: Words = ()  # other words of several tokens, with | between those

    # Spelling and inflection
    plural_endings: Words = ()  # tried on words that the dictionary lacks
    dictionary: Dictionary | None = None  # with one, only nouns lose their inflection in a term
    rough_stems: Mapping[str, str] = field(default_factory=dict)  # replacements, each of which may undo an inflection
    compound_endings: Words = ()  # inflections that lemmatizers leave on long compounds
    regional_spellings: Mapping[str, str] = field(default_factory=dict)  # regular expressions, with replacements
    clitics: Words = ("'", "'s")  # tokens that are written with no space before them
    capitalized_words: Words = ()  # as spelled: no names, yet never in lower case
    optional_accents: bool = False  # café is cafe
    possessive: str | None = None  # a regular expression, whose group is what follows the ending
    wavering_spellings: Mapping[str, str] = field(default_factory=dict)  # replacements that make gray and grey equal

    # Terms
    head_first: bool = False  # énergie solaire, as against solar energy
    closed_compounds: bool = False  # Sonnenenergie
    noun_phrase: str | None = None  # a pattern of tags, where word order alone does not give it
    word_classes: WordClasses | None = None
    term_context: TermContext | None = None
    generic_words: Mapping[str, Words] = field(default_factory=dict)  # by tag: used on any subject, seldom in terms
    ordinal: str | None = None  # a regular expression
    forms_of_address: Words = ()  # as spelled: the first word of "Herr Präsident"
    genitive: str | None = None  # the preposition by which the oil price is the price of oil
    comparative_endings: Words = ()
    not_a_kind: Words = ()  # after these, a phrase names no kind of its head

    # Synonyms
    # By kind. X is the first word of a pair and Y the second; "..." lets a list go on. Under "kinds", Y is a kind of X.
    cues: Mapping[str, Sequence[str]] = field(default_factory=dict)
    aliases: Aliases | None = None
    word_roots: Mapping[str, str] = field(default_factory=dict)  # hepat: liver
    other_writings: Mapping[str, str] = field(default_factory=dict)  # of numbers and Greek letters
    series: Words = ()  # each lists the places of one series, the ordinals first; a slash joins the names of a place
    converses: Words = ()  # the same for two sides of one affair, such as buyer and seller
    ordinal_endings: Words = ()  # after digits
    deriving_endings: Words = ()  # those that turn a word into one of another class

    def collocation_pattern(self, length: int) -> str:
        """The tags of a collocation (Justeson and Katz, 1995)."""
        if length > 2:
            return "ADJ|NOUN|PROPN ANY+ ADJ|NOUN|PROPN"
        return "ADJ|NOUN|PROPN NOUN|PROPN" + ", NOUN|PROPN ADJ" * self.head_first

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Function words by their spelling alone, for where there are no tags."""
        listed = spacy_lists().get(self.code, {}).get("stop_words", ())
        own = (*self.more_stop_words, *self.articles, *self.conjunctions, *self.prepositions)
        return frozenset((*listed, *own)) - {*self.not_stop_words}

    @cached_property
    def openers(self) -> Words:
        return self.sentence_openers or tuple(map(str.capitalize, self.stop_words))

    @cached_property
    def all_abbreviations(self) -> Words:
        """Ours and spaCy's. Its lists also have ordinary words, such as the Dutch "hand."."""
        listed = spacy_lists().get(self.code, {}).get("abbreviations", ())
        doubtful = {short for short in listed if short.islower() and {*short} & {*"aeiou"} and self.knows(short[:-1])}
        return (*self.abbreviations, *(short + "." for short in self.list_endings), *set(listed) - doubtful)

    def tokens_of(self, word: str) -> list[str]:
        """A word without its clitics, and those: ca and n't, l' and état."""
        return self.fused.get(word) or [token for token in self._clitic_borders.split(word) if token]

    @cached_property
    def fused(self) -> dict[str, list[str]]:
        cased = [spelling for word in self.fused_words for spelling in (word, word.capitalize())]
        return {word.replace("|", ""): word.split("|") for word in cased}

    @cached_property
    def _clitic_borders(self) -> Any:
        import regex

        return regex.compile(self.clitic_borders, regex.VERBOSE | regex.V1)

    def knows(self, word: str) -> bool:
        """Whether this is a word of the language, in any inflection."""
        if word in self.stop_words:
            return True
        words = self.dictionary or lemmas_for(self.code)
        return words.knows(word) if words else len(word) > 3

    @property
    def term_pattern(self) -> str:
        """The tags of a term."""
        by_order = "ADJ, ADJ? NOUN|PROPN+ ADJ* (ADP NOUN|PROPN ADJ*)?" if self.head_first else "ADJ, ADJ* NOUN|PROPN+"
        return self.noun_phrase or by_order

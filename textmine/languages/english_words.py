"""English words and their inflection, from WordNet's word lists and its rules of detachment."""

import gzip
import json
import re
from collections import Counter
from functools import cache
from importlib.resources import files
from typing import Any

_CLOSED_CLASSES = {
    "PRON": {"me": "i", "us": "we", "'s": "we", "him": "he", "them": "they", "'em": "they"},
    "DET": {"an": "a"},
    "PART": {"n't": "not", "nt": "not", "na": "to", "ta": "to"},
    "AUX": {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "ll": "will", "'d": "would"},
}
_CONTRACTED = {"'s": "be", "s": "be", "'m": "be", "m": "be", "'re": "be", "ai": "be", "'ve": "have", "ve": "have"}
_INFLECTED_AUXILIARIES = {"am", "is", "are", "was", "were", "been", "being", "has", "had", "having", "does", "did"}
# Nobody looks these up under datum and medium.
_OWN_LEMMAS = {"data", "media", "metadata", "graffiti", "people"}
_PLAIN_PLURAL = re.compile(r"[a-z]{2}[bdfghklmnprtvw]s$")
_ENDINGS = {
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}
RULES = {word_class: [rule.split(":") for rule in rules.split()] for word_class, rules in _ENDINGS.items()}
_DATA = files("textmine.languages") / "data"


@cache
def _tables() -> Any:
    return json.loads(gzip.decompress((_DATA / "english_words.json.gz").read_bytes()))


@cache
def opposites() -> list[list[str]]:
    lines = (_DATA / "english_opposites.txt").read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


@cache
def known_words(word_class: str) -> frozenset[str]:
    """The dictionary forms of a class: noun, verb, adj or adv."""
    return frozenset(_tables()["words"][word_class])


def all_words() -> list[str]:
    return [word for word_class in RULES for word in known_words(word_class)]


def knows(word: str) -> bool:
    """Whether a lower-case word is a form of one in the dictionary."""
    return any(word in known_words(name) or stems_of(word, name)[0] in known_words(name) for name in RULES)


def lemmatize(word: str, tag: str, inflected: bool) -> str:
    """The lemma of a lower-case word.

    >>> [lemmatize(word, "VERB", True) for word in ("rose", "transfected", "up-regulated")]
    ['rise', 'transfect', 'up-regulate']
    """
    return lemmas_of(word, tag, inflected)[0]


def lemmas_of(word: str, tag: str, inflected: bool) -> tuple[str, str | None]:
    """The likeliest lemma, and the next if there is one.

    >>> lemmas_of("bases", "NOUN", True), lemmas_of("dlrs", "NOUN", False)
    (('base', 'basis'), ('dlr', 'dlrs'))
    """
    if word in _CLOSED_CLASSES.get(tag, ()):
        return _CLOSED_CLASSES[tag][word], None
    if tag in ("AUX", "VERB"):
        if word in _CONTRACTED:
            return _CONTRACTED[word], None
        if word in _INFLECTED_AUXILIARIES or (tag == "AUX" and word in ("got", "gets", "getting")):
            tag, inflected = "VERB", True
    if tag == "NOUN" and not inflected and word not in known_words("noun"):  # the tagger misses rare plurals
        inflected = word in _tables()["irregular"]["noun"] or bool(_PLAIN_PLURAL.search(word))
    if not inflected or word in _OWN_LEMMAS:
        return word, None
    start, hyphen, end = word.rpartition("-")
    first, *others = stems_of(end, tag.lower())
    return start + hyphen + first, start + hyphen + others[0] if others else None


def singular(word: str) -> str:
    """A lower-case word of unknown class, without what looks like the ending of a plural.

    >>> [singular(word) for word in ("taxes", "children", "pass", "its")]
    ['tax', 'child', 'pass', 'its']
    """
    is_plural = word.endswith("s") or (word in _tables()["irregular"]["noun"] and word not in known_words("noun"))
    return lemmatize(word, "NOUN", True) if is_plural and len(word) > 3 and not word.endswith(("ss", "'s")) else word


def inflections(word: str, tag: str) -> list[str]:
    """A word and its regular forms.

    >>> inflections("vary", "VERB"), inflections("box", "NOUN")
    (['vary', 'varies', 'varied', 'varying'], ['box', 'boxes'])
    """
    stem = re.sub(r"(?<=[^aeiou])y$", "i", word)
    plural = stem + ("es" if stem != word or word.endswith(("s", "x", "ch", "sh")) else "s")
    if tag == "VERB":
        return [word, plural, stem.removesuffix("e") + "ed", word.removesuffix("e") + "ing"]
    return [word, plural] if tag == "NOUN" else [word]


def word_family(word: str, tag: str) -> list[str]:
    """The forms that show which part of speech is meant: "book" is a verb in "booked"."""
    if tag == "VERB":
        return [*inflections(word, tag), word + word[-1] + "ed", word + word[-1] + "ing"]
    if tag == "ADJ":
        return [word, word + "ly", word + "ness", word.removesuffix("e") + "est"]
    return inflections(word, tag)


def stems_of(word: str, word_class: str) -> list[str]:
    """What an inflected word may be a form of, likeliest first."""
    known = known_words(word_class)
    rules = RULES[word_class]
    stems = [word.removesuffix(old) + new for old, new in rules if word.endswith(old) and len(word) > len(old)]
    stems = list(dict.fromkeys(stems))
    if listed := _tables()["ambiguous"][word_class].get(word):
        return list(listed)
    if irregular := _tables()["irregular"][word_class].get(word):
        return sorted(irregular, key=lambda stem: stem not in stems)
    if found := [stem for stem in stems if stem in known]:
        return found
    if word in known or word_class not in ("noun", "verb") or len(word) <= 2 or word.endswith("ss"):
        return [word]
    # A new word inflects like the known words that end as it does. A noun may also be a name: kubernetes.
    stems.sort(key=lambda stem: -_endings(word_class)[stem[-4:]])
    return [*stems, word] if word_class == "noun" or not stems else stems


@cache
def _endings(word_class: str) -> Counter[str]:
    return Counter(word[-4:] for word in known_words(word_class))

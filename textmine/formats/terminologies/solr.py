"""The synonyms file of Solr and Elasticsearch: `a, b` for equivalents, `a => b` for a replacement.

Lucene puts each term of the file through the field's analyzer. The standard one drops case and symbols, so a rule for
`OR` fires on every "or", one for `C#` on every "c", and one for `%` makes the whole file fail.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from textmine.errors import first_few
from textmine.formats.source import Source
from textmine.formats.terminologies.concepts import RELATED_SYNONYM, Concept, Label, make_id, merged
from textmine.formats.text import read_text
from textmine.languages import language_of
from textmine.runtime.progress import log

_PIECE = re.compile(r"\\.?|=>|.")
_BOOST = re.compile(r"\|\s*\d*\.?\d+\s*$")  # as in panther|0.9
# On the Zipf scale. No abbreviation is as frequent as "car", and a word rarer than "ram" is seldom met.
_ALWAYS_A_WORD, _COMMON = 5.4, 4.0
_PLURAL_GAP = 0.6  # "cats" is nearly as frequent as "cat"; "CEOs" is far rarer than "CEO"


class _Rule(NamedTuple):
    place: int
    concept_id: str
    terms: list[str]  # of a replacement, those on the right
    replaced: list[str]


def looks_like_solr(text: str) -> bool:
    """A word list has the same extension, and now and then a comma."""
    rules = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    return 2 * sum(bool(re.search(r"=>|(?<!\d),|,(?!\d)", rule)) for rule in rules) >= len(rules)


def read_solr(source: Source, text: str) -> list[Concept]:
    """What a rule maps to is the preferred term."""
    terms: defaultdict[str, list[str]] = defaultdict(list)
    for rule in _rules(source, text.split("\n")):
        terms[rule.concept_id] += rule.terms + rule.replaced
    return merged(
        Concept(concept_id, [Label(first, kind="preferred"), *(Label(term) for term in rest if term != first)])
        for concept_id, (first, *rest) in terms.items()
    )


def _rules(source: Source, lines: list[str]) -> Iterator[_Rule]:
    """Two rules are about one concept if they have the same terms, or if they start alike and one has the other's."""
    by_terms: dict[frozenset[str], str] = {}
    earlier: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
    for place, line in enumerate(lines):
        *left, right = _sides("" if line.startswith("#") else line)
        if len(left) > 1:
            raise source.error(r"a rule can hold only one '=>'. Write it as \=> inside a term.", place + 1)
        replaced = left[0] if left else []
        if terms := list(dict.fromkeys(right + replaced)):
            own, known = set(terms), earlier[terms[0]]
            concept_id = next((key for key, other in known.items() if own <= other or own >= other), make_id(*terms))
            concept_id = by_terms.setdefault(frozenset(own), concept_id)
            known[concept_id] = own | known.get(concept_id, set())
            yield _Rule(place, concept_id, right, replaced)


def _sides(line: str) -> list[list[str]]:
    sides = [[""]]
    for piece in _PIECE.findall(line):
        if piece == "=>":
            sides.append([""])
        elif piece == ",":
            sides[-1].append("")
        else:
            sides[-1][-1] += piece[-1]
    return [[text for term in side if (text := " ".join(_BOOST.sub("", term).split()))] for side in sides]


def solr_text(original: Path | None, additions: list[Concept], by_id: dict[str, Concept], language: str) -> str:
    """The original's lines, whose rules also find their new terms, and then the new rules."""
    lines = read_text(original).rstrip("\n").split("\n") if original else []
    rules = defaultdict(list)
    for rule in _rules(Source.of(original or ""), lines):
        rules[rule.concept_id].append(rule)
    new_lines, left_out, one_way = [], [], []
    for concept in additions:
        labels = [label for label in concept.labels_in(language) if RELATED_SYNONYM not in label.notes]
        known = [label.text for label in by_id[concept.id].labels_in(language)]
        if len(set(known)) < 2:
            continue
        left_out += [label.text for label in labels if not has_words(label.text)]
        terms = [label.text for label in labels if has_words(label.text)]
        found = [label.text for label in labels if label.text in terms and _is_ambiguous(label, known, language)]
        one_way += found
        if own := rules[concept.id]:
            new_lines += _extended(lines, own, terms, found)
        else:
            new_lines += _new_rule([term for term in terms if term not in found], terms)
    _warn("Solr's analyzer finds no word in these terms and would refuse the file, so they are left out", left_out)
    _warn("Solr would take these terms for common words, so a search for one is not expanded", one_way)
    return "".join(f"{line}\n" for line in [*(lines if any(lines) else []), *dict.fromkeys(new_lines)])


def _new_rule(queries: list[str], terms: list[str]) -> list[str]:
    """A line by which each of the `queries` finds all the `terms`. A query is among them, so it finds itself."""
    if not queries or len(set(terms)) < 2:
        return []
    return [_listed(terms) if set(queries) == set(terms) else f"{_listed(queries)} => {_listed([*queries, *terms])}"]


def _extended(lines: list[str], rules: list[_Rule], new: list[str], one_way: list[str]) -> list[str]:
    """Adds terms to a concept's lines, and gives the further lines that they need.

    A term on the left of => is replaced, and would stop finding itself. So new terms only ever go on the right.
    """
    queries = [term for term in new if term not in one_way]
    for rule in rules:
        if added := new if rule.replaced else queries:
            lines[rule.place] = f"{lines[rule.place].rstrip(', ')}, {_listed(added)}"
    if equivalents := [term for rule in rules if not rule.replaced for term in rule.terms]:
        return _new_rule(equivalents + queries, equivalents + new) if one_way else []
    targets = [term for rule in rules for term in rule.terms]
    replaced = {term for rule in rules for term in rule.replaced}
    if not replaced.isdisjoint(targets):  # a one-way rule, whose right side must stay unexpanded
        return _new_rule(queries, targets + new)
    return _new_rule(targets + queries, targets + new) if new else []


def has_words(term: str) -> bool:
    """Whether Lucene's standard tokenizer leaves anything of a term."""
    return any(unicodedata.category(character) in ("Lu", "Ll", "Lt", "Lo", "Nd") for character in term)


def _is_ambiguous(label: Label, synonyms: list[str], language: str) -> bool:
    """Whether a term, without its case and symbols, is an ordinary word that means something else."""
    words = re.findall(r"[^\W_]+", label.text.lower())
    if re.search(r"[#%*@]|^\.", label.text) or any(unicodedata.category(each) in ("Sc", "Sm") for each in label.text):
        return all(len(word) == 1 or word.isdigit() or _is_common(word, language) for word in words)
    if words != [word := label.text.lower().removesuffix(".")]:
        return False
    others = [other.lower() for other in synonyms if other.lower() != word]
    initials = ["".join(re.findall(r"\b\w", other)) for other in others]
    if label.kind != "abbreviation" and not label.text.isupper() and (len(word) == 1 or word not in initials):
        return False
    is_clipping = len(word) > 2 and any(other.startswith(word) for other in others)  # "app" is common as just that
    return not is_clipping and (len(word) == 1 or _is_common(word, language))


def _is_common(word: str, language: str) -> bool:
    """A word list has frequent abbreviations too, such as TV, but as nouns that seldom stand in the plural."""
    from wordfreq import zipf_frequency

    traits = language_of(language)
    with suppress(LookupError, ImportError):  # a language that wordfreq has no list or tokenizer for
        frequency = zipf_frequency(word, traits.code)
        if frequency >= _ALWAYS_A_WORD or frequency < _COMMON or not traits.dictionary:
            return bool(frequency >= _ALWAYS_A_WORD)
        base = traits.dictionary.singular(word)
        is_word = any(base in traits.dictionary.known_words(word_class) for word_class in ("verb", "adj", "adv"))
        plural = zipf_frequency(traits.dictionary.inflections(base, "NOUN")[-1], traits.code)
        return bool(re.search("[aeiouy]", word)) and (is_word or plural >= frequency - _PLURAL_GAP)
    return word in (*traits.articles, *traits.conjunctions, *traits.prepositions)


def _warn(message: str, terms: list[str]) -> None:
    if terms:
        log.warning("%s: %s.", message, first_few(f"'{term}'" for term in dict.fromkeys(terms)))


def _listed(terms: Iterable[str]) -> str:
    r"""Terms with commas between them.

    >>> print(_listed(["#1", "a,b", "x=>y\\"]))
    \#1, a\,b, x\=>y\\
    """
    return ", ".join(re.sub(r"\\|,|=>|^#", r"\\\g<0>", " ".join(term.split())) for term in dict.fromkeys(terms))

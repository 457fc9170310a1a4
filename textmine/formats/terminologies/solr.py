"""The synonyms file of Solr and Elasticsearch: `a, b` for equivalents, `a => b` for a replacement."""

import re
from collections.abc import Iterable
from pathlib import Path

from textmine.formats.source import Source
from textmine.formats.terminologies.concepts import Concept, Label, make_id, merged
from textmine.formats.text import read_text

_PIECE = re.compile(r"\\.?|=>|.")


def looks_like_solr(text: str) -> bool:
    """A word list has the same extension, and now and then a comma."""
    rules = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    with_several = sum(bool(re.search(r"=>|(?<!\d),|,(?!\d)", rule)) for rule in rules)
    return 2 * with_several >= len(rules) > 0


def read_solr(source: Source, text: str) -> list[Concept]:
    concepts = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.startswith("#"):
            sides = _sides(line)
            if len(sides) > 2:
                raise source.error(r"a rule can hold only one '=>'. Write it as \=> inside a term.", number)
            # What a rule maps to is the preferred term.
            if terms := list(dict.fromkeys(term for side in reversed(sides) for term in side)):
                labels = [Label(terms[0], kind="preferred"), *map(Label, terms[1:])]
                concepts.append(Concept(make_id(*terms), labels))
    return merged(concepts)


def _sides(line: str) -> list[list[str]]:
    sides = [[""]]
    for piece in _PIECE.findall(line):
        if piece == "=>":
            sides.append([""])
        elif piece == ",":
            sides[-1].append("")
        else:
            sides[-1][-1] += piece[-1]
    return [[" ".join(term.split()) for term in side if term.strip()] for side in sides]


def solr_text(original: Path | None, additions: list[Concept], language: str) -> str:
    """The original's rules with their new terms, which in a replacement join the left side, then the new rules."""
    new_terms = {concept.id: [label.text for label in concept.labels_in(language)] for concept in additions}
    lines = read_text(original).rstrip("\n").split("\n") if original else []
    for place, line in enumerate(lines):
        for concept in read_solr(Source.of(original or ""), line):
            if terms := new_terms.pop(concept.id, None):
                left, *right = _sides(line)
                lines[place] = " => ".join(map(_listed, [left + terms, *right]))
    lines += dict.fromkeys(_listed(terms) for terms in new_terms.values() if len(set(terms)) > 1)
    return "".join(f"{line}\n" for line in lines)


def _listed(terms: Iterable[str]) -> str:
    r"""Terms with commas between them.

    >>> print(_listed(["#1", "a,b", "x=>y\\"]))
    \#1, a\,b, x\=>y\\
    """
    return ", ".join(re.sub(r"\\|,|=>|^#", r"\\\g<0>", " ".join(term.split())) for term in dict.fromkeys(terms))

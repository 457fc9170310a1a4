"""The synonyms file of Solr and Elasticsearch: `a, b` for equivalents, `a => b` for a replacement."""

import re
from collections.abc import Iterable

from textmine.formats.source import Source
from textmine.formats.terminologies.concepts import Concept, Label, make_id, merged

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


def solr_text(concepts: list[Concept], language: str) -> str:
    """A line of equivalents for each concept that has several labels in this language."""
    groups = ([label.text for label in concept.labels_in(language)] for concept in concepts)
    return "".join(dict.fromkeys(f"{_listed(group)}\n" for group in groups if len(set(group)) > 1))


def extended_solr(source: Source, text: str, additions: list[Concept]) -> str:
    """The same file, with new terms in their rules. In a replacement they join the side that is replaced."""
    new_terms = {concept.id: [label.text for label in concept.labels] for concept in additions}
    lines = text.rstrip("\n").split("\n")
    for place, line in enumerate(lines):
        for concept in read_solr(source, line):
            if terms := new_terms.pop(concept.id, None):
                left, *right = _sides(line)
                lines[place] = " => ".join(map(_listed, [left + terms, *right]))
    lines += [_listed(terms) for terms in new_terms.values() if len(terms) > 1]
    return "\n".join(lines) + "\n"


def _listed(terms: Iterable[str]) -> str:
    r"""Terms with commas between them.

    >>> print(_listed(["#1", "a,b", "x=>y\\"]))
    \#1, a\,b, x\=>y\\
    """
    return ", ".join(re.sub(r"\\|,|=>|^#", r"\\\g<0>", " ".join(term.split())) for term in dict.fromkeys(terms))

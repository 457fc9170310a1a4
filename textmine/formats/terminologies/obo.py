"""Ontologies in the OBO flat file format: a stanza for each term, with a tag and a value on each line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from textmine.formats.source import Source
from textmine.formats.terminologies.concepts import RELATED_SYNONYM, Concept, Field, Label, merged
from textmine.formats.text import text_lines

_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"(.*)')
_BEFORE_COMMENT = re.compile(r"(?:\\.|[^!\\])*")
_MODIFIERS = re.compile(r"\s\{[^{}]*=[^{}]*\}\s*$")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_IN_QUOTES, _IN_VALUE = r'[\\"]', r"[\\!{]"  # what must be escaped; strict parsers allow no more
_RELATED = "skos:related"


def read_obo(path: Path) -> list[Concept]:
    source = Source.of(path)
    return merged(concept for concept, _ in _terms(source, list(text_lines(source))))


def _terms(source: Source, lines: list[str]) -> Iterator[tuple[Concept, int]]:
    """Each term, with the place of its last line."""
    starts = [place for place, line in enumerate(lines) if line.lstrip().startswith("[")]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        if lines[start].split("!")[0].strip() != "[Term]":
            continue
        filled = [place for place in range(start + 1, end) if lines[place].strip()[:1] not in ("", "!")]
        concept, is_obsolete = Concept(""), False
        for place in filled:
            tag, colon, value = map(str.strip, lines[place].partition(":"))
            if not colon or (tag.endswith("synonym") and not _QUOTED.match(value)):
                raise source.error(
                    'a line of a term must have a tag and a value, as in synonym: "BH" EXACT [].', place + 1
                )
            _add(concept, tag, value)
            is_obsolete |= tag == "is_obsolete" and value.startswith("true")
        if not concept.id:
            raise source.error("the term has no id. Add one, or remove the term.", start + 1)
        if is_obsolete:
            concept.labels = [replace(label, kind="hidden") for label in concept.labels]
        yield concept, filled[-1]


def _add(concept: Concept, tag: str, value: str) -> None:
    quoted = _QUOTED.match(value) if tag == "def" or tag.endswith("synonym") else None
    text = _unescaped(quoted[1]) if quoted else _plain(value)
    details = _plain(quoted[2]) if quoted else ""
    if tag == "id":
        concept.id = text
    elif tag == "name" and text:
        concept.labels.append(Label(" ".join(text.split()), kind="preferred"))
    elif tag.endswith("synonym") and text.strip():
        words = f"{tag} {details.partition('[')[0]}".lower()  # before version 1.2, the scope was part of the tag
        scope = next(iter(re.findall("exact|broad|narrow|related", words)), "exact")
        add_synonym(
            concept,
            Label(" ".join(text.split()), kind="abbreviation" if re.search("abbrev|acronym", words) else "synonym"),
            scope,
        )
    elif tag == "is_a":
        concept.broader.append(text)
    elif tag == "property_value" and text.startswith(f"{_RELATED} "):
        concept.related.append(text.split()[1])
    elif text:
        concept.fields.append(Field({"def": "definition", "comment": "note"}.get(tag, tag), text))
        if references := details.strip("[] "):
            concept.fields.append(Field("source", references))


def add_synonym(concept: Concept, label: Label, scope: str) -> None:
    """An ontology's broad and narrow synonyms name something else, so they are no labels."""
    if scope in ("broad", "narrow"):
        concept.fields.append(Field(f"{scope} synonym", label.text, label.language))
    else:
        concept.labels.append(replace(label, notes=(RELATED_SYNONYM,) * (scope == "related")))


def _plain(value: str) -> str:
    """A value without the comment and the modifiers that may follow it."""
    return _unescaped(_MODIFIERS.sub("", _BEFORE_COMMENT.findall(value)[0])).strip()


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)


def obo_text(original: Path, additions: list[Concept], by_id: dict[str, Concept], language: str) -> str:
    """The original, with new lines at the end of their stanzas, and new stanzas at its own end."""
    source = Source.of(original)
    lines = [line.removesuffix("\n") for line in text_lines(source)]
    ends = {concept.id: end for concept, end in _terms(source, lines)}
    for concept in additions:
        new = [
            f"name: {_escaped(label.text, _IN_VALUE)}"
            if label.kind == "preferred"
            else f'synonym: "{_escaped(label.text, _IN_QUOTES)}" EXACT []'
            for label in concept.labels
        ]
        new += [f"is_a: {parent} ! {by_id[parent].name(language)}" for parent in concept.broader]
        new += [f"property_value: {_RELATED} {other}" for other in concept.related]
        if concept.id in ends:
            lines[ends[concept.id]] = "\n".join([lines[ends[concept.id]], *new])
        else:
            lines += ["", "[Term]", f"id: {concept.id}", *new]
    return "".join(f"{line}\n" for line in lines)


def _escaped(text: str, special: str) -> str:
    return re.sub(special, r"\\\g<0>", " ".join(text.split()))

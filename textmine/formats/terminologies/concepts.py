"""A terminology, whatever its format: concepts with labels, fields and links."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

LabelKind = Literal["preferred", "synonym", "variant", "abbreviation", "hidden"]
_NAMES_OF_TAG = {"NOUN": "noun n propn", "VERB": "verb v", "ADJ": "adjective adj", "ADV": "adverb adv"}
TAG_OF_NAME = {name: tag for tag, names in _NAMES_OF_TAG.items() for name in names.split()}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Label:
    text: str
    language: str = ""  # empty where the file does not say
    kind: LabelKind = "synonym"
    pos: str = ""  # a universal tag
    note: str = ""

    def is_in(self, language: str) -> bool:
        return not self.language or primary_language(self.language) == primary_language(language)


@dataclass(frozen=True)
class Field:
    """Anything else that is said of a concept, such as its definition."""

    name: str
    text: str
    language: str = ""


@dataclass
class Concept:
    """Also stands for what is added to a concept: then it has that concept's id, and only the new labels and links."""

    id: str
    labels: list[Label] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    broader: list[str] = field(default_factory=list)  # ids
    related: list[str] = field(default_factory=list)

    def labels_in(self, language: str) -> list[Label]:
        """The preferred one first, and the hidden ones last."""
        labels = [label for label in self.labels if label.is_in(language)]
        return sorted(labels, key=lambda label: (label.kind != "preferred", label.kind == "hidden"))

    def name(self, language: str) -> str:
        labels = self.labels_in(language) or self.labels
        return labels[0].text if labels else self.id

    def by_language(self, default: str) -> dict[str, list[Label]]:
        """Each language's distinct labels, of which only the first can be the preferred one."""
        groups: dict[str, dict[str, Label]] = {}
        for label in sorted(self.labels, key=lambda label: label.kind != "preferred"):
            group = groups.setdefault(label.language or default, {})
            group.setdefault(
                label.text, replace(label, kind="synonym") if group and label.kind == "preferred" else label
            )
        return {language: list(group.values()) for language, group in groups.items()}


def distinct_names(concepts: list[Concept], language: str) -> list[str]:
    """Each concept's name. Homonyms get their ids in brackets, since a decision knows its concept by name."""
    names = [concept.name(language) for concept in concepts]
    uses = Counter(map(str.casefold, names))
    pairs = zip(names, concepts, strict=True)
    return [name if uses[name.casefold()] == 1 else f"{name} ({concept.id})" for name, concept in pairs]


def primary_language(tag: str) -> str:
    return re.split("[-_]", tag.lower())[0]


def universal_tag(name: str) -> str:
    """The tag for a glossary's part of speech, or an empty string.

    >>> universal_tag("Adj."), universal_tag("particle")
    ('ADJ', '')
    """
    return TAG_OF_NAME.get(name.strip(" .").lower(), "")


def make_id(*words: str) -> str:
    """An identifier that XML and URIs allow, and that the same words get in every run."""
    text = unicodedata.normalize("NFKD", "\n".join(words))
    slug = "-".join(re.findall("[a-z0-9]+", text.partition("\n")[0].encode("ascii", "ignore").decode().lower()))[:40]
    digest = hashlib.sha256(text.encode()).hexdigest()[:8]
    return f"c-{slug}-{digest}" if slug else f"c-{digest}"


def xml_safe(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def merged(concepts: Iterable[Concept]) -> list[Concept]:
    """One concept for each id, with all that was said of it."""
    by_id: dict[str, Concept] = {}
    for concept in concepts:
        whole = by_id.setdefault(concept.id, Concept(concept.id))
        for part in ("labels", "fields", "broader", "related"):
            setattr(whole, part, list(dict.fromkeys([*getattr(whole, part), *getattr(concept, part)])))
    return list(by_id.values())


def ancestors(concept_id: str, by_id: dict[str, Concept]) -> set[str]:
    found: set[str] = set()
    waiting = [concept_id]
    while waiting:
        concept = by_id.get(waiting.pop())
        parents = set(concept.broader if concept else ()) - found
        found |= parents
        waiting += parents
    return found


def in_one_hierarchy(one: str, other: str, by_id: dict[str, Concept]) -> bool:
    return one == other or one in ancestors(other, by_id) or other in ancestors(one, by_id)

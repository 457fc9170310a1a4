"""A terminology, whatever its format: concepts with labels, fields and links."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from textmine.formats.terminologies.language_tags import primary_language

# A hidden label is one that is known and must not be used: forbidden, obsolete or misspelt.
LabelKind = Literal["preferred", "synonym", "variant", "abbreviation", "hidden"]
_NAMES_OF_TAG = {"NOUN": "noun n propn", "VERB": "verb v", "ADJ": "adjective adj", "ADV": "adverb adv"}
TAG_OF_NAME = {name: tag for tag, names in _NAMES_OF_TAG.items() for name in names.split()}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# How termbases and people word a status, in lower case and without spaces. The first kind that matches counts.
_STATUSES: dict[LabelKind, str] = {
    "hidden": "(?<!not)(?<!non)(deprecat|supersed|forbid|obsol[eè]t|prohibi)|banned|blocked|blacklisted|avoid|rejected"
    "|retired|withdrawn|outdated|disallowed|discouraged|(un|non|dis)approved"
    "|(not|dont|never)(tobe)?(use|recommend|allow|permit|approv)"
    "|verboten|veraltet|abgelehnt|nichtverwenden|interdit|déconseill|àéviter|vietato",
    "synonym": "admitted|(non|not)preferred|^(synonym|alt|variant|allowed|permitted|zulässig|erlaubt|admis)",
    "preferred": "preferred|bevorzugt|vorzug|privilégi",
}
STATUS_NAMES = "((term|usage|approval|administrative|concept|entry) ?)?status|statut|normativeauthorization"
_TRUE, _FALSE = {"true", "yes", "y", "x", "1", "ja", "oui"}, {"false", "no", "n", "0", "nein", "non"}
FLAG_VALUES = _TRUE | _FALSE


@dataclass(frozen=True)
class Field:
    """Anything else that is said of a concept or a label, such as a definition."""

    name: str
    text: str
    language: str = ""

    def __str__(self) -> str:
        return self.text if self.name.lower() in ("note", "notes") else f"{self.name}: {self.text}"


RELATED_SYNONYM = Field("scope", "related")  # the note on an ontology's synonym that means not quite the same


@dataclass(frozen=True)
class Label:
    text: str
    language: str = ""  # empty where the file does not say
    kind: LabelKind = "synonym"
    pos: str = ""  # a universal tag
    notes: tuple[Field, ...] = ()

    def is_in(self, language: str) -> bool:
        return not self.language or primary_language(self.language) == primary_language(language)

    @property
    def rank(self) -> tuple[bool, bool]:
        """Sorts the preferred label first, and the hidden ones last."""
        return self.kind != "preferred", self.kind == "hidden"


@dataclass
class Concept:
    """Also stands for what is added to a concept: then it has that concept's id, and only the new labels and links."""

    id: str
    labels: list[Label] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    broader: list[str] = field(default_factory=list)  # ids
    related: list[str] = field(default_factory=list)

    def labels_in(self, language: str) -> list[Label]:
        return sorted((label for label in self.labels if label.is_in(language)), key=lambda label: label.rank)

    def name(self, language: str) -> str:
        labels = self.labels_in(language) or sorted(self.labels, key=lambda label: label.rank)
        return labels[0].text if labels else self.id

    def by_language(self, default: str) -> dict[str, list[Label]]:
        """Each language's distinct labels, those of `default` first. Only the first can be the preferred one."""
        groups: dict[str, dict[str, Label]] = {}
        for label in sorted(self.labels, key=lambda label: (not label.is_in(default), label.rank)):
            group = groups.setdefault(label.language or default, {})
            if first := group.get(label.text):
                group[label.text] = replace(first, notes=tuple(dict.fromkeys(first.notes + label.notes)))
            else:
                group[label.text] = replace(label, kind="synonym") if group and label.kind == "preferred" else label
        return {language: list(group.values()) for language, group in groups.items()}

    @property
    def is_obsolete(self) -> bool:
        return all(label.kind == "hidden" for label in self.labels)


def kind_of_status(name: str, value: str) -> LabelKind | None:
    """What a statement about a term makes of it, if it is a status or a flag.

    >>> kind_of_status("Status", "Do not use"), kind_of_status("forbidden", "true"), kind_of_status("note", "avoid")
    ('hidden', 'hidden', None)
    >>> kind_of_status("Status", "Unapproved")
    'hidden'
    """
    name, value = (re.sub(r"[\W_]", "", text.lower()) for text in (name, value))
    if value in _TRUE:
        value = name
    elif not re.fullmatch(STATUS_NAMES, name):
        return None
    return next((kind for kind, pattern in _STATUSES.items() if re.search(pattern, value)), None)


def kind_of_statuses(statements: Iterable[Field]) -> LabelKind | None:
    """A term that one statement forbids is hidden, whatever the others say."""
    kinds = {kind_of_status(statement.name, statement.text) for statement in statements}
    return next((kind for kind in _STATUSES if kind in kinds), None)


def distinct_names(concepts: list[Concept], language: str) -> list[str]:
    """Each concept's name. Homonyms get their ids in brackets, since a decision knows its concept by name."""
    names = [concept.name(language) for concept in concepts]
    uses = Counter(map(str.casefold, names))
    pairs = zip(names, concepts, strict=True)
    return [name if uses[name.casefold()] == 1 else f"{name} ({concept.id})" for name, concept in pairs]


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
    """One concept for each id, with all that was said of it. A label that is hidden once is hidden throughout."""
    by_id: dict[str, Concept] = {}
    for concept in concepts:
        whole = by_id.setdefault(concept.id, Concept(concept.id))
        for part in ("labels", "fields", "broader", "related"):
            getattr(whole, part).extend(getattr(concept, part))
    for whole in by_id.values():
        if hidden := {(label.text, label.language) for label in whole.labels if label.kind == "hidden"}:
            whole.labels = [
                replace(label, kind="hidden") if (label.text, label.language) in hidden else label
                for label in whole.labels
            ]
        for part in ("labels", "fields", "broader", "related"):
            setattr(whole, part, list(dict.fromkeys(getattr(whole, part))))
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

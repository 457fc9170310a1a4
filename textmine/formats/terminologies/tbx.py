"""TermBase eXchange. Versions 2 and 3 are read and extended; new files are TBX-Basic."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lxml import etree

from textmine.formats.safe_xml import XML_LANG, local_name, parse_xml, xml_bytes
from textmine.formats.source import Source
from textmine.formats.tables.headers import column_key
from textmine.formats.terminologies.concepts import (
    Concept,
    Field,
    Label,
    LabelKind,
    kind_of_statuses,
    make_id,
    merged,
    universal_tag,
    xml_safe,
)
from textmine.formats.terminologies.language_tags import well_formed

_SOURCE = "<fileDesc><sourceDesc><p>Written by textmine</p></sourceDesc></fileDesc>"
_EMPTY = {
    2: f'<martif type="TBX-Basic"><martifHeader>{_SOURCE}<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p>'
    "</encodingDesc></martifHeader><text><body/></text></martif>",
    3: f'<tbx xmlns="urn:iso:std:iso:30042:ed-2" type="TBX-Basic" style="dca"><tbxHeader>{_SOURCE}</tbxHeader>'
    "<text><body/></text></tbx>",
}
# The modules of data categories that the small dialects allow. Any other dialect has both.
_MODULES = {"TBX-Core": (), "TBX-Min": ("min",)}
_PARTS_OF_SPEECH = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
_STATUS = {
    "preferred": "preferredTerm-admn-sts",
    "synonym": "admittedTerm-admn-sts",
    "hidden": "deprecatedTerm-admn-sts",
}
_KIND_OF_TYPE: dict[str, LabelKind] = {"acronym": "abbreviation", "abbreviation": "abbreviation", "variant": "variant"}
_FIELD_ELEMENTS = {
    "definition": ("descrip", "definition"),
    "source": ("admin", "source"),
    **dict.fromkeys(["subjectfield", "subject field", "subject", "domain"], ("descrip", "subjectField")),
}
# TBX-Basic cannot say that one concept is broader than another, so links are notes of this form.
_LINK_NOTE = re.compile(r"(Broader|Related) concept: .* \((\S+)\)")
_LANGUAGE_SECTIONS = ("langSec", "langSet")
_TERM_SECTIONS = ("termSec", "tig", "ntig")


def read_tbx(path: Path) -> list[Concept]:
    return merged(_concept(concept_id, entry) for concept_id, entry in _entries(_parse(path)).items())


def tbx_version(path: Path) -> int:
    return 2 if local_name(_parse(path)) == "martif" else 3


def _parse(path: Path) -> Any:
    root = parse_xml(Source.of(path))
    if local_name(root) not in ("tbx", "martif") or root.find(".//{*}body") is None:
        raise Source.of(path).error(f"it is XML, but its root <{local_name(root)}> holds no TBX. Export it as TBX.")
    return root


def _entries(root: Any) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for number, entry in enumerate(root.iter("{*}conceptEntry", "{*}termEntry"), 1):
        given = entry.get("id")
        entries[given if given and given not in entries else f"entry-{number}"] = entry
    return entries


def _concept(concept_id: str, entry: Any) -> Concept:
    concept = Concept(concept_id)
    for name, text, element in _statements(entry):
        if link := _LINK_NOTE.fullmatch(text):
            (concept.broader if link[1] == "Broader" else concept.related).append(link[2])
        elif element.get("target") and re.match("broader|superordinate", name):
            concept.broader.append(element.get("target"))
        elif element.get("target") and name in ("relatedConcept", "crossReference"):
            concept.related.append(element.get("target"))
        else:
            concept.fields.append(Field(name, text))
    of_entry = list(concept.fields)
    for section in _children(entry, _LANGUAGE_SECTIONS):
        language = section.get(XML_LANG, "")
        said = [Field(name, text, language) for name, text, _ in _statements(section)]
        concept.fields += said
        # A status of the whole entry or language can retire its terms, but not choose among them.
        is_retired = kind_of_statuses([*of_entry, *said]) == "hidden"
        terms = (_label(term, language, is_retired) for term in _children(section, _TERM_SECTIONS))
        labels = [label for label in terms if label.text]
        kinds = [label.kind for label in labels]
        if "preferred" not in kinds and "synonym" in kinds:
            first = kinds.index("synonym")
            labels[first] = replace(labels[first], kind="preferred")
        concept.labels += labels
    return concept


def _children(element: Any, names: tuple[str, ...]) -> list[Any]:
    return [child for child in element if local_name(child) in names]


def _statements(element: Any) -> Iterator[tuple[str, str, Any]]:
    """The category, text and element of all that is said at this level, in either of TBX's two styles."""
    for child in element:
        name = local_name(child)
        if name.endswith("Grp"):
            yield from _statements(child)
        elif name and name not in (*_LANGUAGE_SECTIONS, *_TERM_SECTIONS):
            text = "".join(child.itertext()).strip() or child.get("target", "")
            if text:
                yield name if name == "term" else child.get("type", name), text, child


def _label(section: Any, language: str, is_retired: bool) -> Label:
    said = [Field(name, text) for name, text, _ in _statements(section)]
    first = {each.name: each.text for each in reversed(said)}
    kind = "hidden" if is_retired else kind_of_statuses(said)
    if kind in (None, "synonym"):
        kind = _KIND_OF_TYPE.get(first.get("termType", ""), "synonym")
    notes = tuple(each for each in said if each.name != "term" and each.text not in _STATUS.values())
    pos = universal_tag(first.get("partOfSpeech", ""))
    return Label(" ".join(first.get("term", "").split()), language, kind or "synonym", pos, notes)


def tbx_bytes(
    original: Path | None, additions: list[Concept], by_id: dict[str, Concept], language: str, version: int = 3
) -> bytes:
    """The original document, in its own version and style, or else an empty one, with new elements in it."""
    root = _parse(original) if original else etree.fromstring(_EMPTY[version])
    _Writer(root, by_id, language).extend(additions)
    if not original:
        root.set(XML_LANG, language)
        etree.indent(root)
    return xml_bytes(root)


@dataclass
class _Writer:
    root: Any
    by_id: dict[str, Concept]
    language: str

    def extend(self, additions: list[Concept]) -> None:
        entries = _entries(self.root)
        for concept in additions:
            entry = entries[concept.id] if concept.id in entries else self._new_entry(concept.id)
            for name, targets in (("Broader", concept.broader), ("Related", concept.related)):
                for target in targets:
                    title = self.by_id[target].name(self.language) if target in self.by_id else target
                    shown = target if target in entries else _xml_id(target)
                    _add(entry, "note", f"{name} concept: {title} ({shown})", before=_LANGUAGE_SECTIONS)
            sections = {section.get(XML_LANG): section for section in _children(entry, _LANGUAGE_SECTIONS)}
            for language, labels in concept.by_language(self.language).items():
                if language not in sections:
                    sections[language] = _add(entry, self._name("langSec", "langSet"))
                    sections[language].set(XML_LANG, well_formed(language))
                for label in labels:
                    self._add_term(sections[language], label)
            for field in concept.fields:
                self._add_field(entry, sections.get(field.language), field)

    def _name(self, in_version_3: str, in_version_2: str) -> str:
        return in_version_2 if local_name(self.root) == "martif" else in_version_3

    def _new_entry(self, concept_id: str) -> Any:
        entry = _add(self.root.find(".//{*}body"), self._name("conceptEntry", "termEntry"))
        entry.set("id", _xml_id(concept_id))
        if _xml_id(concept_id) != concept_id:
            _add(entry, "note", f"Identifier: {concept_id}")
        return entry

    def _add_term(self, section: Any, label: Label) -> None:
        term = _add(section, self._name("termSec", "tig"))
        _add(term, "term", label.text)
        categories = [
            ("min", "partOfSpeech", _PARTS_OF_SPEECH.get(label.pos, label.pos and "other")),
            ("basic", "termType", label.kind if label.kind in _KIND_OF_TYPE else ""),
            ("min", "administrativeStatus", _STATUS.get(label.kind, _STATUS["synonym"])),
        ]
        stated = {Field(category, value) for _, category, value in categories}
        notes = [note for note in label.notes if note not in stated]
        for module, category, value in (each for each in categories if each[2]):
            if module not in _MODULES.get(self.root.get("type"), (module,)):
                notes.append(Field(category, value))
            elif self.root.get("style") == "dct":  # each category is an element, in its module's namespace
                etree.SubElement(term, f"{{http://www.tbxinfo.net/ns/{module}}}{category}").text = value
            else:
                _add(term, "termNote", value).set("type", category)
        for note in notes:
            if note.name == "context":
                _add(term, "descrip", note.text).set("type", "context")
            else:
                _add(term, "note", str(note))

    def _add_field(self, entry: Any, section: Any, field: Field) -> None:
        parent, before = (entry, _LANGUAGE_SECTIONS) if section is None else (section, _TERM_SECTIONS)
        name, category = _FIELD_ELEMENTS.get(column_key(field.name), ("note", ""))
        if category == "subjectField":
            parent, before = entry, _LANGUAGE_SECTIONS
        element = _add(parent, name, field.text if category else str(field), before)
        if category:
            element.set("type", category)
        if field.language and parent is entry:
            element.set(XML_LANG, well_formed(field.language))


def _xml_id(concept_id: str) -> str:
    if re.fullmatch(r"[A-Za-z_][\w.-]*", concept_id, re.ASCII):
        return concept_id
    return f"_{concept_id}" if re.fullmatch(r"[\w.-]+", concept_id, re.ASCII) else make_id(concept_id)


def _add(parent: Any, name: str, text: str = "", before: tuple[str, ...] = ()) -> Any:
    """A new child in the parent's namespace: the last one, or ahead of those named in `before`."""
    element = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name))
    element.text = xml_safe(text) or None
    if before and (later := _children(parent, before)):
        later[0].addprevious(element)
    return element

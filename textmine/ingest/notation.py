"""Notation that people leave in plain text: entities, inline mathematics and the marks of notes."""

import html
import re
from html.entities import html5

from textmine.languages.typography import plain_spelling

BOUND_SPACE = "\xa0"  # a space inside a token; any that the text had are plain spaces by then
NOTE_MARK = (
    r"\[(?:\^\w{1,20}|\d{1,3}(?:[,;–-]\s?\d{1,3})*|[a-z]|(?:note|nb|Note|Anm\.)\s\d{1,3}|\w+\sneeded|edit)\](?::\d+)?"
)
ROUND_MARK = r"\(\d{1,3}(?:[,–-]\d{1,3})*\)"  # of a note, if it touches the punctuation before it: tests.(2)
OPTIONAL_PLURAL = r"\((?:e?s|E?S)\)"  # valve(s)
WEB_DOMAINS = "com|org|net|edu|gov|io|co|ly|be|eu|uk|de|fr|nl"  # before a slash, these show an address

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,31};)")
_NOTE_MARK = re.compile(NOTE_MARK)
# As in Pandoc, no space follows the opening dollar sign, and neither does a space precede nor a digit follow the other.
_FORMULA = re.compile(r"\$\$?(?=[^\s({])([^$\n]{1,300})(?<=\S)\$\$?(?!\d)|\\\(([^\n]{1,300}?)\\\)")
_GREEK_NAMES = """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega
"""
_GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστφχψω", strict=True))
_MACRO = re.compile(r"\\([A-Za-z]+)")
_SCRIPT = re.compile(r"([_^])(?:(\d)|\{(\d+)\})")
_DIGITS = {"_": {}, "^": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")}


def plain_text(text: str) -> str:
    """Text in plain spelling, with entities decoded and simple formulas written out.

    >>> plain_text(r"Ni&ntilde;o &amp; the $N$-body, $\\alpha$ or CO$_2$ for $5")
    'Niño & the N-body, α or CO2 for $5'
    """
    text = _TERMINAL_COLOUR.sub(" ", text) if "\x1b" in text else text
    text = plain_spelling(_ENTITY.sub(_decoded, text) if "&" in text else text)
    return _FORMULA.sub(_written_out, text) if "$" in text or "\\(" in text else text


def bind_notation(text: str) -> str:
    """Bind the spaces inside each formula and mark, so that it is one token."""
    if "[" in text:
        text = _NOTE_MARK.sub(lambda mark: mark[0].replace(" ", BOUND_SPACE), text)
    if "$" in text or "\\(" in text:
        text = _FORMULA.sub(lambda one: one[0].replace(" ", BOUND_SPACE) if _is_formula(one) else one[0], text)
    return text


def _decoded(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]}") if entity[1][0] == "#" else html5.get(entity[1], f"&{entity[1]}")


def _is_formula(found: re.Match[str]) -> bool:
    return bool(found[2] or re.search(r"[\\^=<>{]|^[A-Za-z]\s?[-+_(,]", found[1]))


def _written_out(formula: re.Match[str]) -> str:
    text = _MACRO.sub(_greek_letter, (formula[1] or formula[2]).strip())
    text = _SCRIPT.sub(lambda script: (script[2] or script[3]).translate(_DIGITS[script[1]]), text)
    return text if text.isalnum() and len(text) <= 4 else formula[0]


def _greek_letter(macro: re.Match[str]) -> str:
    letter = _GREEK.get(macro[1].lower())
    return macro[0] if letter is None else letter if macro[1].islower() else letter.upper()

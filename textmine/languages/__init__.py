"""What is known about each language, and which spellings are one word."""

import re
from functools import cache

from textmine.languages.english import ENGLISH
from textmine.languages.language import Language
from textmine.languages.others import NAMES, OTHERS

_KNOWN = {language.code: language for language in (ENGLISH, *OTHERS)}
_KNOWN["no"] = _KNOWN["nb"]
UNSTATED = ENGLISH  # of text that neither states nor shows its language


@cache
def language_of(tag: str | None) -> Language:
    """The language of a tag such as de or en-GB. Text that does not state its language is taken for English.

    >>> language_of("pt-BR").head_first, language_of("xx").head_first
    (True, False)
    """
    code = re.split("[-_]", tag or UNSTATED.code)[0].lower()
    return _KNOWN.get(code) or Language(code, NAMES.get(code, code))

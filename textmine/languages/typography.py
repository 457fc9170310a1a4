"""One spelling for characters that differ only in typography."""

import re
import string
import unicodedata

# Full compatibility folding is avoided on purpose: it would turn "Acme™" into "AcmeTM" and "m²" into "m2".
_PLAIN = {
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\xad\u200b\u2060\ufeff", ""),
    **dict.fromkeys("\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),  # of direction
    **dict.fromkeys("\xa0\u1680\u202f\u205f\u3000", " "),
    **dict.fromkeys(map(chr, range(0x2000, 0x200B)), " "),
    **dict.fromkeys("\x85\u2028", "\n"),
    "\u2029": "\n\n",
    "…": "...",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲ"},
    **{chr(ord(plain) + 0xFEE0): plain for plain in string.ascii_letters + string.digits},  # ｆｕｌｌ width
}
# For tokens with spaces between them: none comes before 's, after l', around a slash or in Chinese and Japanese.
CLOSED_UP = {r"(?i) ('s?(?: |$))|\b((?:[dl]|\w*ll)') | (/) | ([\p{Han}\p{Hiragana}\p{Katakana}])": r"\1\2\3\4"}
_TYPOGRAPHIC = re.compile(f"\xad\\r?\\n|[{''.join(_PLAIN)}\ud800-\udfff]")


def plain_spelling(text: str) -> str:
    """Straighten quotes, undo ligatures, drop soft hyphens, and compose accents.

    >>> plain_spelling("the ﬁrm’s co\\xadop")
    "the firm's coop"
    """
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _TYPOGRAPHIC.sub(lambda found: _PLAIN.get(found[0], ""), text))

"""What the readers of every format do alike to text: superscripts, blocks of code, stray tags and white space."""

import re

# A reader puts these around raised text, for `without_note_marks` to judge in its context.
RAISE, LOWER = "\x0e", "\x0f"
_RAISED = re.compile(f"{RAISE}([^{RAISE}{LOWER}]*){LOWER}")
_NOTE_MARK = re.compile(
    r"\[.*\](\s*:.*)?|\(?\d{1,3}[a-z]?([\s,;–−-]+\d{1,3}[a-z]?)*[),]?|[a-d](,\s?[a-h])*|[*∗†‡§¶#,–]+|:\s?\d.*"
)
_POWER = re.compile(r"[-−–+]?\d{1,3}|\d?[-−–+]")
# What takes any exponent, and what is only squared or cubed. A raised number after any other word or number is a note.
_BASE = re.compile(r"(?<![\w'’.,-])(10|2|[a-zα-ω])$")
_SQUARED = re.compile(
    r"(?<![^\W\d]|['’])([kcdmnµμ]m|mc|ft|yd|mi|in|sec|sin|cos|tan|chi|[^\W\d])$|(?<![\w.,-])\d\d?$|[+−=]\s?\w+\)$"
)
_ELEMENT = re.compile(r"(?!A |I |In |An |As |At |Be |He |It |No |On |To |We )[A-Z][a-z]?(?![a-z])")
_SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_PLAIN_WORD = re.compile(r"""[("'“‘«¿¡]*[^\W\d_]+([-'’，。、][^\W\d_]+)*[.,;:!?)"'”’»。]*""")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")
_FENCED_CODE = re.compile(r"^ *```[\w+ -]*\n(?:(?! *```).*\n)*+ *``` *$", re.MULTILINE)
_BLOCK_TAGS = "p|pre|div|li|ul|ol|h[1-6]|blockquote|table|tbody|tr|td|th"
_INLINE_TAGS = "a|b|i|u|code|em|strong|span|font|sub|sup|img"
_LOOKS_LIKE_HTML = re.compile(rf"<br ?/?>|</({_BLOCK_TAGS}|{_INLINE_TAGS})>", re.IGNORECASE)
_FORMATTING = re.compile(rf"</?(?:(br)|({_BLOCK_TAGS})|{_INLINE_TAGS})(?:\s[^<>=]*=[^<>]*)?\s?/?>", re.IGNORECASE)
_CODE_BLOCK = re.compile(r"<pre\b[^<>]*>((?:(?!</?pre).)*+)</pre>", re.IGNORECASE | re.DOTALL)
_SUP = re.compile(r"<sup\b[^<>]*>((?:(?!</?sup).)*+)</sup>", re.IGNORECASE)


def without_note_marks(text: str) -> str:
    """Drop raised citation and footnote marks, which would fuse with words and hide the ends of sentences.

    >>> written = "Statins^5$ work.^[6]$ The 2^nd$ dose is 3 mg/m^2$ for 10^6$ cells in Ca^2+$ with ^14$C.^1,2$"
    >>> without_note_marks(written.replace("^", RAISE).replace("$", LOWER))
    'Statins work. The 2nd dose is 3 mg/m² for 10⁶ cells in Ca²⁺ with ¹⁴C.'
    """
    if RAISE not in text:
        return text
    return _RAISED.sub(_as_written, text.replace(LOWER + RAISE, "")).replace(RAISE, "").replace(LOWER, "")


def _as_written(raised: re.Match[str]) -> str:
    mark, space = raised[1].strip(), " " * raised[1][-1:].isspace()
    before = raised.string[max(raised.start() - 12, 0) : raised.start()]
    after = raised.string[raised.end() : raised.end() + 3]
    if _POWER.fullmatch(mark) and (
        not mark.isdigit()
        or _BASE.search(before)
        or (mark in ("2", "3") and _SQUARED.search(before))
        or (not before[-1:].strip("( \n") and not space and _ELEMENT.match(after))
    ):
        return mark.translate(_SUPERSCRIPTS) + space
    if _NOTE_MARK.fullmatch(mark) and not (mark.isalpha() and before[-1:].isdigit()):  # "2d" is an ordinal
        return " " if space or (before[-1:].strip() and after[:1].isalnum()) else ""
    return "™" + space if mark == "TM" else raised[1]


def is_prose(preformatted: str) -> bool:
    """Whether a preformatted block holds sentences, as an archived message does, and not code or a program's output.

    >>> is_prose("The pump was checked.\\nIt needs a new seal."), is_prose("SELECT name FROM pumps WHERE worn")
    (True, False)
    """
    words = preformatted.split()
    plain = [word for word in words if _PLAIN_WORD.fullmatch(word)]
    sentence_ends = sum(word.endswith((".", "?", "!", "。")) for word in plain)
    return (
        len(plain) >= 0.7 * len(words)
        and 80 * sentence_ends >= len(words) > 0
        and preformatted.count("{") <= sentence_ends
    )


def without_code(text: str) -> str:
    """Tickets and notes quote code between lines of three backticks, and pasted logs keep a terminal's colour codes."""
    text = _COLOUR_CODE.sub("", text) if "\x1b" in text else text
    return _FENCED_CODE.sub("", text) if "```" in text else text


def without_markup(text: str) -> str:
    """The prose of a cell, line or segment."""
    if "<" in text and _LOOKS_LIKE_HTML.search(text):
        text = _without_formatting(text)
    return without_code(text)


def _without_formatting(text: str) -> str:
    """Exported reviews and tickets keep their HTML. A parser would also swallow <name@host> and <TICKER>."""
    text = _CODE_BLOCK.sub(lambda block: block[0] if is_prose(block[1]) else "\n\n", text)
    text = _SUP.sub(rf"{RAISE}\1{LOWER}", text)
    return without_note_marks(_FORMATTING.sub(lambda tag: "\n" if tag[1] else "\n\n" if tag[2] else "", text)).strip()


def tidied(text: str) -> str:
    """Text with single spaces, one empty line between paragraphs, and no note marks."""
    lines = (" ".join(line.split()) for line in without_note_marks(text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()

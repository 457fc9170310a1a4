"""Tell the line breaks that end a paragraph from those that only wrap a line."""

import re
from functools import cache, cached_property
from itertools import pairwise
from statistics import median

from textmine.languages.language import Language

_EMPTY_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_LIST_ITEM = re.compile(r"(?:[-*+•·▪◦‣–]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|\d{1,2}(?:\.\d{1,2})*\.)\s")
_TABLE_ROW = re.compile(r"\S *\t+ *\S|\|.*\|")
_ENDS_SENTENCE = re.compile(r"""[.!?。！？]["')\]]*$""")
_CUT_WORD = re.compile(r"([^\W\d_]+)-$")
_LETTERS = re.compile(r"[^\W\d_]+")
_WORD = re.compile(r"\w+(?:-\w+)*")
_UNSPACED_PROSE = re.compile("[，、。]")

_LONGEST_HEADING = 25  # in Chinese or Japanese characters
_WIDEST_WRAP = 200  # longer lines were not wrapped by an editor or a typesetter
_FULL_LINE = 0.8  # proportional type makes full lines differ in length


def mark_paragraphs(text: str, language: Language) -> str:
    """Rewrite text so that each paragraph is one line.

    >>> from textmine.languages.english import ENGLISH
    >>> mark_paragraphs("Oil up\\nPrices rose in the\\nNorth Sea.\\n- Brent\\n\\nEnd", ENGLISH).splitlines()
    ['Oil up', 'Prices rose in the North Sea.', '- Brent', 'End']
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    blocks = _EMPTY_LINE.split(text.strip())
    if not any("\n" in block for block in blocks):
        return "\n".join(blocks)
    lines = [[line.strip() for line in block.split("\n")] for block in blocks]
    return "\n".join(map(_Layout(text, lines, language).unwrap, lines))


class _Layout:
    def __init__(self, text: str, blocks: list[list[str]], language: Language) -> None:
        self._text, self._language = text, language
        self._in_capitals = text.isupper()
        self._left_open, self._opener = _patterns(language, self._in_capitals)
        breaks = [pair for lines in blocks for pair in pairwise(lines)]
        # A line that a sentence plainly runs over shows the width at which the document was wrapped.
        widths = [len(line) for line, following in breaks if self._runs_on(line, following)]
        wrapped = widths and len(widths) >= len(breaks) / 10 and median(widths) <= _WIDEST_WRAP
        self._full = _FULL_LINE * median(widths) if wrapped else float("inf")

    def unwrap(self, lines: list[str]) -> str:
        pieces = []
        for line, following in pairwise(lines):
            cut = _CUT_WORD.search(line[-40:]) if line.endswith("-") else None
            if cut and (rest := _LETTERS.match(following)):
                pieces.append(self._mend(line, cut[1], rest[0]))
            else:
                space = "" if self._language.unspaced and not (line[-1:] + following[:1]).isascii() else " "
                pieces.append(line + (space if self._is_wrap(line, following) else "\n"))
        return "".join(pieces) + lines[-1]

    def _is_wrap(self, line: str, following: str) -> bool:
        left_open = self._left_open.search(line[-10:]) is not None
        if _LIST_ITEM.match(following) and not (left_open and following[0].isdigit()):
            return False
        if ("\t" in line or "|" in line) and _TABLE_ROW.search(line) and _TABLE_ROW.search(following):
            return False
        if left_open or self._runs_on(line, following):
            return True
        if self._opener.match(following) and not _ENDS_SENTENCE.search(line[-4:]) and _is_title(line):
            return False
        return len(line) + 1 + len(following[:40].partition(" ")[0]) >= self._full

    def _runs_on(self, line: str, following: str) -> bool:
        if _ENDS_SENTENCE.search(line[-4:]) or _LIST_ITEM.match(following):
            return False
        if self._in_capitals:
            return self._left_open.search(line[-10:]) is not None
        return following[:1].islower() or (len(line) > _LONGEST_HEADING and _UNSPACED_PROSE.search(line) is not None)

    def _mend(self, line: str, first: str, rest: str) -> str:
        """End a line whose last word goes on in the next: exam-ple loses its hyphen, well-known keeps it."""
        closed, hyphenated = (first + rest).lower(), f"{first}-{rest}".lower()
        if rest in self._language.conjunctions and not self._is_known(closed):
            return line + " "
        if closed in self._words or hyphenated in self._words:
            return line if hyphenated in self._words else line[:-1]
        if rest[0].isupper() and not first.isupper():
            return line
        is_compound = not self._is_known(closed) and all(self._is_known(part, zipf=3.5) for part in (first, rest))
        return line if is_compound else line[:-1]

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(self._text.lower()))

    def _is_known(self, word: str, zipf: float = 2.3) -> bool:
        import wordfreq

        code = self._language.code
        return _has_frequencies(code) and bool(wordfreq.zipf_frequency(word, code) >= zipf)


@cache
def _has_frequencies(code: str) -> bool:
    import wordfreq

    return code in wordfreq.available_languages() and code not in ("ja", "ko", "zh")  # it reads a folder each time


@cache
def _patterns(language: Language, in_capitals: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The end of a line that must go on, and the start of a line that opens a sentence."""
    leading = (*language.articles, *language.conjunctions, *language.prepositions, *map(str.title, language.titles))
    openers = (*language.openers, *map(str.title, language.articles))
    ends, starts = ("|".join(map(re.escape, listed)) or "(?!)" for listed in (leading, openers))
    ends = ends.upper() if in_capitals else ends
    return re.compile(rf"(?:[,(]|\b(?:{ends}))$"), re.compile(rf"(?:{starts}) [^\W\d]")


def _is_title(line: str) -> bool:
    return not any(word.islower() for word in line.split() if len(word) > 3)

"""From lines on pages to paragraphs, without running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median_low

from textmine.formats.documents.prose import LOWER, RAISE, is_prose

_MARGIN_LINES = 4  # a header or footer is no deeper than this
_PAGE_NUMBER = re.compile(
    r"\W*((page|p\.|seite)\s*)?(\d{1,4}|(?=[ivx])x{0,3}(ix|iv|v?i{0,3}))(\s*(of|von|/)\s*\d+)?\W*", re.I
)
_CONTENTS_ENTRY = re.compile(r"(\. ?){4}\s*\d+$")
_OUTER_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_BULLET = re.compile(r"[•◦▪■●‣·\uf0a7\uf0b7\x7f]\s*")
_FINAL_MARK = re.compile(f"{RAISE}[^{RAISE}]*{LOWER}$")
_ITEM_NUMBER = re.compile(r"(\(?(\d{1,2}|[a-z])[.)]|[-–*])\s")


@dataclass(frozen=True, eq=False)
class Line:
    text: str  # with tabs between the cells of a table's row
    left: float
    right: float
    bottom: float  # upwards from the foot of the page
    height: float
    is_monospaced: bool = False
    is_turned: bool = False  # as an archive's stamp in the margin is
    resumes: bool = False  # it goes on with a sentence that a table cut

    @property
    def width(self) -> float:
        return self.right - self.left


def running_text(pages: list[list[Line]]) -> str:
    """Paragraphs with an empty line between them. Footnotes come last, and so does a table that cuts a sentence."""
    if not any(pages):
        return ""
    steps = [
        (upper.bottom - lower.bottom) / upper.height
        for page in pages
        for upper, lower in pairwise(page)
        if upper.height
    ]
    # The usual step from line to line, in line heights. Paragraphs of one line must not pass for it.
    steps = sorted(step for step in steps if 0.7 < step < 2.6)
    leading = steps[len(steps) // 4] if steps else 1.2
    height = median_low(line.height for page in pages for line in page)
    margins = _headers_and_footers(pages, leading)
    pages = [[line for line in page if line not in margins and not _CONTENTS_ENTRY.search(line.text)] for page in pages]
    body: list[Line] = []
    notes = [line for page in pages for line in page if line.is_turned]
    pages = [[line for line in page if not line.is_turned] for page in pages]
    for column in (column for page in _without_code(pages) for column in _columns(page)):
        end = len(column)
        while end and column[end - 1].height < 0.9 * height:
            end -= 1
        text, place = _without_false_cells(column[: end or None]), 0
        while place < len(text):
            is_break = not place or _are_apart(text[place - 1], text[place], leading)
            skipped = _end_of_float(body, text[place:], leading, height) if is_break else 0
            notes += text[place : place + skipped]
            body.append(replace(text[place + skipped], resumes=True) if skipped else text[place])
            place += skipped + 1
        notes += column[len(text) :]
    return "\n\n".join(filter(None, (_paragraphs(body, leading), _paragraphs(notes, leading))))


def _without_code(pages: list[list[Line]]) -> list[list[Line]]:
    """Lines in a typewriter's font are a listing, unless they hold sentences or the file is typed throughout."""
    if 3 * sum(line.is_monospaced for page in pages for line in page) > 2 * sum(map(len, pages)):
        return pages

    def kept(page: list[Line]) -> Iterator[Line]:
        for is_monospaced, run in groupby(page, lambda line: line.is_monospaced):
            lines = list(run)
            if not is_monospaced or len(lines) == 1 or is_prose(" ".join(line.text for line in lines)):
                yield from lines

    return [list(kept(page)) for page in pages]


def _columns(page: list[Line]) -> Iterator[list[Line]]:
    tops = [
        place for place, (above, line) in enumerate(pairwise(page), 1) if line.bottom > above.bottom + 3 * line.height
    ]
    return (page[start:end] for start, end in pairwise([0, *tops, len(page)]) if end)


def _without_false_cells(lines: list[Line]) -> list[Line]:
    """One wide gap in a long line, between lines of the same margins that have none, is not a table's."""
    for place, (above, line, below) in enumerate(zip(lines, lines[1:], lines[2:], strict=False), 1):
        is_lone = line.text.count("\t") == 1 and "\t" not in above.text + below.text
        if (
            is_lone
            and line.text.count(" ") >= 6
            and abs(above.right - line.right) + abs(below.left - line.left) < line.height
        ):
            lines[place] = replace(line, text=line.text.replace("\t", " "))
    return lines


def _end_of_float(body: list[Line], column: list[Line], leading: float, height: float) -> int:
    """Where an unfinished sentence goes on, below the table or caption that `column` starts with."""
    if not body or not re.search(r"[^\W\d][,-]?$", body[-1].text) or column[0].text[0].islower():
        return 0
    measure = max(line.width for line in body[-4:])
    if body[-1].width < 0.9 * measure or body[-1].text.count(" ") < 4 or "\t" in body[-1].text:
        return 0
    for place, (above, line) in enumerate(pairwise(column), 1):
        is_body = abs(line.height - height) < 0.05 * height and abs(line.width - measure) < 0.1 * measure
        if is_body and "\t" not in line.text and _are_apart(above, line, leading):
            return place if line.text[0].islower() or re.match(r"\d+ [a-z]", line.text) else 0
    return 0


def _headers_and_footers(pages: list[list[Line]], leading: float) -> set[Line]:
    found: set[Line] = set()
    for from_top in (True, False):
        edges = [sorted(page, key=lambda line: line.bottom, reverse=from_top)[: _MARGIN_LINES + 1] for page in pages]
        found |= _recurring([edge for edge in edges if edge], leading) | _numbered(edges, leading)
    if 2 * sum(len(line.text) for line in found) < sum(len(line.text) for page in pages for line in page):
        return found
    # Most of the text recurs, as in a form letter, so recurring proves nothing. Sentences stay.
    return {line for line in found if len(line.text.split()) <= 8 and not line.text.endswith(".")}


def _numbered(edges: list[list[Line]], leading: float) -> set[Line]:
    """Outermost lines whose number keeps step with the pages. Their words may change with every section."""
    lines_at: defaultdict[tuple[int, int], list[Line]] = defaultdict(list)  # by offset from the page, and height
    clear_cases: Counter[tuple[int, int]] = Counter()
    for page, edge in enumerate(edges):
        row = [line for line in edge if abs(line.bottom - edge[0].bottom) < line.height / 2]
        inner = edge[len(row) :]
        for number in {number for line in row for number in _OUTER_NUMBER.findall(line.text)}:
            key = int(number) - page, round(row[0].bottom)
            lines_at[key] += row
            # Headings such as "2 Methods" can keep step too, but they are set larger than the line after them.
            is_small = bool(inner) and (row[0].height <= 1.1 * inner[0].height or row[0].width > 1.5 * inner[0].width)
            if is_small and _are_apart(row[-1], inner[0], leading):
                clear_cases[key] += 1
    return {
        line for key, count in clear_cases.items() if count >= min(4, max(len(edges) - 1, 3)) for line in lines_at[key]
    }


def _recurring(edges: list[list[Line]], leading: float) -> set[Line]:
    """The lines that recur at one edge of the pages, but for their numbers. Each edge runs from the outside in."""
    pages_with = Counter(pattern for edge in edges for pattern in set(map(_pattern, edge)))
    enough = 2 if len(edges) <= 5 else 3  # left and right pages may have different headers
    found: set[Line] = set()
    for edge in edges:
        run = 0
        while run < len(edge) and (pages_with[_pattern(edge[run])] >= enough or _PAGE_NUMBER.fullmatch(edge[run].text)):
            run += 1
        # White space parts a header from the body. Without a gap, it must be on most pages.
        gaps = [depth for depth, pair in enumerate(pairwise(edge[: run + 1]), 1) if _are_apart(*pair, leading)]
        if gaps:
            found.update(line for line in edge[: gaps[-1]] if not _is_inner_sentence(line, edge))
        elif run <= 2:
            found.update(line for line in edge[:run] if 2 * pages_with[_pattern(line)] > len(edges))
    return found


def _pattern(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _is_inner_sentence(line: Line, edge: list[Line]) -> bool:
    """A sentence that recurs further in than the outermost row belongs to the body, as on the pages of a form."""
    is_inner = abs(line.bottom - edge[0].bottom) > 2 * line.height
    return is_inner and line.text.endswith(".") and not _PAGE_NUMBER.fullmatch(line.text)


def _are_apart(one: Line, other: Line, leading: float) -> bool:
    return abs(one.bottom - other.bottom) > 1.25 * leading * min(one.height, other.height)


def _paragraphs(lines: list[Line], leading: float) -> str:
    pieces = []
    for place, line in enumerate(lines):
        if place:
            measure = max(near.width for near in lines[max(place - 3, 0) : place + 3])
            pieces.append("\n\n" if _starts_paragraph(lines[place - 1], line, leading, measure) else "\n")
        bullet = _BULLET.match(line.text)
        pieces.append(re.sub("\t+", "\n\n", line.text[bullet.end() if bullet else 0 :]))
    return "".join(pieces).strip()


def _starts_paragraph(previous: Line, line: Line, leading: float, measure: float) -> bool:
    """`measure` is the width of a full line hereabouts."""
    if line.resumes:
        return False
    if _BULLET.match(line.text) or "\t" in line.text or "\t" in previous.text:
        return True
    step = previous.bottom - line.bottom  # negative at the top of a new column or page
    ending = _FINAL_MARK.sub("", previous.text)
    is_short = previous.width < (0.8 if ending.endswith((".", "?", "!", ":")) else 0.6) * measure
    is_apart = step > 0 and _are_apart(previous, line, leading)
    if _ITEM_NUMBER.match(line.text) and (is_short or is_apart or ending.endswith((".", ":", ";"))):
        return True
    if line.text[0].islower() or (ending.endswith(",") and not is_short):
        return is_short and is_apart and not ending.endswith("-")
    is_resized = abs(previous.height - line.height) > 0.15 * line.height
    is_indented = step > 0 and line.left > previous.left + line.height / 2 and ending.endswith((".", "?", "!"))
    return is_short or is_apart or is_resized or is_indented

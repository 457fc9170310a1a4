"""Score how well the article is taken from web pages: textmine beside trafilatura, Resiliparse and readability-lxml.

    python scripts/score_pages.py --news FOLDER --python FOLDER --git FOLDER --sqlite FOLDER --handbook FOLDER

The news folder holds NAME.html beside NAME.expected, its article, as in the tests of Mozilla's Readability. The others
hold the HTML of Debian's python3-doc, git-doc, sqlite3-doc and debian-handbook (en-US), where a site's own markup says
what the article is. Code blocks count neither way. Libraries that are not installed are passed over.
"""

import argparse
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

from lxml import html

from textmine.formats.documents.document import Part
from textmine.formats.documents.html import read_html
from textmine.formats.source import Source
from textmine.options.reading import FileOptions

# For each site: its pages, its article, and what inside that is not the article's.
SITES = {
    "python": ("**/library/*.html", "//div[@role='main']", "//svg"),
    "git": ("git-*.html", "//*[@id='header' or @id='content']", "//svg"),
    "sqlite": ("*.html", "//body", "//svg|//div[@class='nosearch']"),
    "handbook": (
        "*.html",
        "//body",
        "//ul[contains(@class,'docnav')]|//*[@id='banner' or @id='title' or @class='toc']",
    ),
}
Page = tuple[Path, Counter[str], Counter[str]]  # with the words of its article and of its code


def words(text: str | None) -> Counter[str]:
    return Counter(re.findall(r"[^\W\d_]{2,}", (text or "").lower()))


def manual_page(path: Path, article: str, furniture: str) -> Page:
    root = html.parse(path, html.HTMLParser(encoding="utf-8")).getroot()
    code = words(" ".join(block.text_content() for block in root.iter("pre")))
    for element in root.xpath(f"//script|//style|//pre|{furniture}"):
        element.drop_tree()
    for element in root.iter("p", "td", "th", "li", "dt", "dd", "br", "div", "h1", "h2", "h3"):
        element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    return path, words(" ".join(element.text_content() for element in root.xpath(article))), code


def page_sets(arguments: argparse.Namespace) -> Iterator[tuple[str, list[Page]]]:
    for expected in sorted(arguments.news.glob("*.expected")) if arguments.news else ():
        article = words(html.fromstring(expected.read_text("utf-8").replace("<", " <")).text_content())
        yield expected.stem, [(expected.with_suffix(".html"), article, Counter())]
    for site, (pattern, article_path, furniture) in SITES.items():
        if folder := getattr(arguments, site):
            paths = sorted(folder.glob(pattern))
            chosen = random.Random(arguments.seed).sample(paths, min(arguments.pages, len(paths)))
            yield site, [manual_page(path, article_path, furniture) for path in chosen]


def extractors() -> Iterator[tuple[str, Callable[[Path], str | None]]]:
    def ours(path: Path) -> str:
        return next(one.text for one in read_html(Source.of(path), FileOptions()) if isinstance(one, Part))

    yield "textmine", ours
    if find_spec("trafilatura"):
        from trafilatura import extract

        yield (
            "trafilatura",
            lambda path: extract(path.read_bytes(), include_comments=False, favor_recall=True, fast=True),
        )
    if find_spec("resiliparse"):
        from resiliparse.extract.html2text import extract_plain_text

        yield (
            "resiliparse",
            lambda path: extract_plain_text(path.read_text("utf-8", "replace"), main_content=True, alt_texts=False),
        )
    if find_spec("readability"):
        from readability import Document

        yield (
            "readability",
            lambda path: " ".join(html.fromstring(Document(path.read_text("utf-8", "replace")).summary()).itertext()),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("news", *SITES):
        parser.add_argument(f"--{name}", type=Path)
    parser.add_argument("--pages", type=int, default=40, help="pages drawn from each manual")
    parser.add_argument("--seed", type=int, default=7)
    sets = dict(page_sets(parser.parse_args()))
    print("Share of the article's words kept / share of the output that is not the article's")
    print("| |", " | ".join(sets), "| CPU s |")
    for name, extractor in extractors():
        cells, start = [], time.process_time()
        for pages in sets.values():
            found = [(words(extractor(path)), article, code) for path, article, code in pages]
            kept = sum((output & article).total() for output, article, _ in found)
            extra = sum((output - article - code).total() for output, article, code in found)
            cells.append(f"{kept / sum(page[1].total() for page in pages):.3f} / {extra / max(kept + extra, 1):.3f}")
        print(f"| {name} |", " | ".join(cells), f"| {time.process_time() - start:.1f} |")


if __name__ == "__main__":
    main()

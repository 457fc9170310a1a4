"""The corpora that the synonym ranker is fitted on, and the planting of made-up synonyms in them."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from wordfreq import zipf_frequency

from textmine.languages.english_words import inflections, known_words

WORD = re.compile(r"(?<![\w-])[A-Za-z]+(?![\w-])")
LOOSE_SPACE = re.compile(r" (?=[,.;:!?%)]|n't|'(?:s|m|d|re|ve|ll)\b)|(?<=[($]) ")
ENDINGS = {
    "NOUN": ["", "", "", "on", "er", "or", "um", "ion", "ance", "ism", "ite", "ol", "age", "ard"],
    "VERB": ["ize", "ate", "ise", "en", "ect"],
    "ADJ": ["ic", "al", "ous", "ive", "able", "ary"],
}


def read_corpora(nltk_corpora: Path, genia: Path) -> Iterator[tuple[str, list[str]]]:
    """Each corpus's name and documents. They differ in size, subject and the length of a document."""

    def files(pattern: str) -> list[str]:
        return [path.read_text("latin-1") for path in sorted(nltk_corpora.glob(pattern))]

    def closed_up(texts: list[str], markup: str) -> list[str]:
        return [LOOSE_SPACE.sub("", re.sub(markup, "", text)) for text in texts]

    def in_parts(texts: list[str], border: str, size: int) -> list[str]:
        split = [re.split(border, text) for text in texts]
        return ["\n\n".join(parts[at : at + size]) for parts in split for at in range(0, len(parts), size)]

    yield "movies", [" ".join(text.split()) for text in files("movie_reviews/*/*.txt")]
    yield "genia", genia.read_text("utf-8").splitlines()
    yield "addresses", [text.replace("\n", "\n\n") for text in files("state_union/[12]*.txt")]
    yield "brown", closed_up(files("brown/c[a-r][0-9][0-9]"), r"/[^\s/]+(?=\s|$)|\t")
    yield "europarl", in_parts(closed_up(files("europarl_raw/english/*.en"), r"\r"), "\n", 12)
    yield "novels", in_parts(files("gutenberg/austen*") + files("gutenberg/chesterton*"), r"\n\s*\n", 40)
    news = re.findall(r"(?s)<context>(.*?)</context>", "".join(files("senseval/[ils]*.pos")))
    news += re.split(r"\n\n", re.sub(r"(?m) \S+ \S+\n", " ", "".join(files("conll2000/t*.txt"))).replace("\n", "\n\n"))
    yield "news", in_parts(["\n".join(" ".join(text.split()) for text in closed_up(news, "<[^>]*>"))], "\n", 4)
    reviews = re.split(r"\[t\]", "".join(files("product_reviews_?/[!R]*.txt")))
    yield "products", closed_up([" ".join(re.findall(r"##(.+)", review)) for review in reviews], r"\r")
    yield "masc", closed_up(files("masc_tagged/*/*.txt"), r"_[^\s_]+(?=\s|$)")
    tales = [
        text for author in ("melville", "edgeworth", "bryant", "carroll") for text in files(f"gutenberg/{author}*")
    ]
    yield "tales", in_parts(tales, r"\n\s*\n", 40)
    yield "inaugurals", files("inaugural/1[78]*.txt")


def name_maker(rng: random.Random, taken: Counter[str]) -> Callable[[str], str]:
    """Makes names that the corpus lacks: syllables, letters, compounds, and real words of any frequency."""
    real = {
        pos: [w for w in sorted(known_words(pos.lower())) if w.isalpha() and zipf_frequency(w, "en") > 2.3]
        for pos in ENDINGS
    }

    def propose(pos: str) -> str:
        style = rng.random()
        if style < 0.35:
            return rng.choice(real[pos])
        if style < 0.45 and pos == "NOUN":
            return "".join(rng.choices(string.ascii_lowercase.replace("s", ""), k=rng.randint(3, 4)))
        if style < 0.55:
            return rng.choice(real["NOUN"])[:4] + rng.choice(real[pos])
        onsets, vowels = [*"bcdfghjlmnprstvw", "br", "cl", "st", "tr", "qu", "sp"], [*"aeiou", "oo", "ea", "ai"]
        syllables = "".join(rng.choice(onsets) + rng.choice(vowels) for _ in range(rng.randint(1, 3)))
        return syllables + rng.choice("bdglmnprt") + rng.choice(ENDINGS[pos])

    def make(pos: str) -> str:
        name = propose(pos)
        while any(taken[form] for form in inflections(name, pos)):
            name = propose(pos)
        taken[name] += 1
        return name

    return make


def plant(texts: list[str], counts: dict[tuple[str, str], int], seed: int) -> tuple[list[str], dict[str, str]]:
    """Give some frequent words other names. Returns the new texts, and the word that each new name stands for.

    A word changes its name in a share of the documents or sentences, or everywhere, so that an odd spelling is no sign
    of a twin; some lose their own name to two new ones.
    """
    rng = random.Random(seed)
    taken = Counter(word.lower() for text in texts for word in WORD.findall(text))
    make_name = name_maker(rng, taken)
    frequent = [
        (word, pos)
        for (word, pos), count in sorted(counts.items())
        if pos in ENDINGS and count >= 24 and word in known_words(pos.lower())
        if 0.8 * count <= sum(taken[form] for form in inflections(word, pos)) <= 1.25 * count
    ]
    meanings, plans = {}, {}
    for word, pos in rng.sample(frequent, len(frequent) // 3):
        kind = rng.choices(["twin", "renamed", "two names"], [0.55, 0.35, 0.1])[0]
        second = make_name(pos)
        first = {"twin": word, "renamed": second}.get(kind) or make_name(pos)
        meanings |= {name: word for name in (first, second) if name != word}
        share, by_document = rng.uniform(0.15, 0.75), rng.random() < 0.6
        for form, *choices in zip(*(inflections(name, pos) for name in (word, first, second)), strict=True):
            plans[form] = (word, choices, share, by_document)

    def rewrite(text: str) -> str:
        draws: dict[tuple[str, int], float] = {}

        def swap(found: re.Match[str]) -> str:
            if found[0].lower() not in plans:
                return found[0]
            word, choices, share, by_document = plans[found[0].lower()]
            place = 0 if by_document else text.rfind(".", 0, found.start())
            name = choices[draws.setdefault((word, place), rng.random()) < share]
            return name.capitalize() if found[0][0].isupper() else name

        return WORD.sub(swap, text)

    return [rewrite(text) for text in texts], meanings

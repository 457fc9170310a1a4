"""The corpora that the synonym ranker is fitted on, and the planting of made-up synonyms in them."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from wordfreq import zipf_frequency

from textmine.languages.english_words import inflections, known_words

WORD = re.compile(r"(?<![\w/-])[A-Za-z]+(?![\w/-])")
LOOSE_SPACE = re.compile(r" (?=[,.;:!?%)]|n't|'(?:s|m|d|re|ve|ll)\b)|(?<=[($]) ")
ENDINGS = {
    "NOUN": ["", "", "", "on", "er", "or", "um", "ion", "ance", "ism", "ite", "ol", "age", "ard", "ment"],
    "VERB": ["ize", "ate", "ise", "en", "ect"],
    "ADJ": ["ic", "al", "ous", "ive", "able", "ary"],
}


def read_corpora(nltk_corpora: Path, genia: Path) -> Iterator[tuple[str, Callable[[], list[str]]]]:
    """Each corpus's name, and a function for its documents. They differ in size, subject and length of document."""

    def files(pattern: str, encoding: str = "latin-1") -> list[str]:
        return [path.read_text(encoding, "replace") for path in sorted(nltk_corpora.glob(pattern))]

    def closed_up(texts: list[str], markup: str) -> list[str]:
        return [LOOSE_SPACE.sub("", re.sub(markup, "", text)) for text in texts]

    def in_parts(texts: list[str], border: str, size: int) -> list[str]:
        split = [re.split(border, text) for text in texts]
        return ["\n\n".join(parts[at : at + size]) for parts in split for at in range(0, len(parts), size)]

    def products() -> list[str]:
        reviews = re.split(r"\[t\]", "".join(files("product_reviews_?/[!R]*.txt")))
        return closed_up([" ".join(re.findall(r"##(.+)", review)) for review in reviews], r"\r")

    def notes(part: int) -> list[str]:
        """Lists of a product's pros and cons: a few words each, some in capitals, like the notes in a log."""
        lines = re.findall(r"s>(.+)</", "".join(files("pros_cons/Integrated*.txt", "utf-8")))[part::5]
        return [line.upper() if number % 3 < part else line for number, line in enumerate(lines)]

    yield "movies", lambda: [" ".join(text.split()) for text in files("movie_reviews/*/*.txt")]
    yield "genia", lambda: genia.read_text("utf-8").splitlines()
    yield "addresses", lambda: [text.replace("\n", "\n\n") for text in files("state_union/[12]*.txt")]
    yield "novels", lambda: in_parts(files("gutenberg/austen*") + files("gutenberg/chesterton*"), r"\n\s*\n", 40)
    yield "masc", lambda: closed_up(files("masc_tagged/*/*.txt"), r"_[^\s_]+(?=\s|$)")
    yield "products", products
    for part in range(3):
        yield f"notes{part}", lambda part=part: notes(part)


def name_maker(rng: random.Random, taken: Counter[str]) -> Callable[[str], str]:
    """Makes names that the corpus lacks: syllables, letters, compounds, and real words of any frequency."""
    real = {
        pos: [w for w in sorted(known_words(pos.lower())) if w.isalpha() and zipf_frequency(w, "en") > 2.3]
        for pos in ENDINGS
    }

    def propose(pos: str) -> str:
        style = rng.random()
        if style < 0.3:
            return rng.choice(real[pos])
        if style < 0.35 and pos == "NOUN":
            return "".join(rng.choices(string.ascii_lowercase.replace("s", ""), k=rng.randint(3, 4)))
        if style < 0.45:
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


def shorthand(word: str, rng: random.Random) -> str:
    """A word as someone in a hurry writes it: clipped, without vowels, contracted or mistyped."""
    style, at = rng.random(), rng.randrange(1, len(word) - 1)
    consonants = word[0] + re.sub(r"(.)\1", r"\1", re.sub("[aeiou]", "", word[1:]))
    if style < 0.35:
        return word[: rng.choice([2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6])]
    if style < 0.5:
        return consonants[: rng.choice([3, 4, 9, 9])]
    if style < 0.65:
        inner = sorted(rng.sample(range(1, len(consonants)), min(len(consonants) - 1, rng.randint(0, 2))))
        return re.sub(
            r"(.)\1$", r"\1", word[: rng.choice([1, 1, 1, 3])] + "".join(consonants[n] for n in inner) + word[-1]
        )
    slips = ["", word[at] * 2, rng.choice("aeiou" if word[at] in "aeiou" else string.ascii_lowercase)]
    return word[:at] + rng.choice([word[at + 1] + word[at], *(slip + word[at + 1] for slip in slips)]) + word[at + 2 :]


def contraction(phrase: str, rng: random.Random) -> str:
    """Initials, or the words run together."""
    words = phrase.split()
    initials = "".join(word[0] for word in words)
    if len(words) > 2 or rng.random() < 0.4:
        return initials.upper()
    first, last = words
    return rng.choice(
        [f"{first[0]}/{last}", "/".join(initials), first[0] + last, first[:3] + last[:3], first + last[:3]]
    )


def plant(
    texts: list[str], counts: dict[tuple[str, str], int], seed: int, jargon: float, hurry: float
) -> tuple[list[str], dict[str, str]]:
    """Give some words and phrases other names. Returns the new texts, and what each new name stands for.

    A share `jargon` of the frequent words get an unrelated name in some documents or sentences, or everywhere, so that
    an odd spelling is no evidence of a twin. A share `hurry` get one or more shorthand forms.
    """
    rng = random.Random(seed)
    taken = Counter(word.lower() for text in texts for word in WORD.findall(text))
    make_name = name_maker(rng, taken)
    frequent = [
        (word, pos, count)
        for (word, pos), count in sorted(counts.items())
        if pos in ENDINGS and count >= 8 and word in known_words(pos.lower()) and word.isalpha()
        if 0.6 * count <= sum(taken[form] for form in inflections(word, pos)) <= 1.5 * count
    ]
    meanings: dict[str, str] = {}
    plans: dict[str, tuple[str, list[str], list[float], bool]] = {}  # the word, its names, their shares, by document?
    for word, pos, count in frequent:
        draw = rng.random()
        if draw < jargon and count >= 24:
            second = make_name(pos)
            first = rng.choices([word, second, make_name(pos)], [0.55, 0.35, 0.1])[0]
            meanings |= {name: word for name in (first, second) if name != word}
            share, by_document = rng.uniform(0.15, 0.75), rng.random() < 0.6
            for form, *names in zip(*(inflections(name, pos) for name in (word, first, second)), strict=True):
                plans[form] = (word, names, [1 - share, share], by_document)
        elif 1 - draw < hurry * min(2, (count / 30) ** 0.5) and len(word) >= 4:
            forms = sorted({shorthand(word, rng) for _ in range(rng.choice([1, 1, 2, 3]))})
            forms = [form for form in forms if not taken[form] and form not in meanings and len(form) > 1]
            meanings |= dict.fromkeys(forms, word)
            shares = [
                rng.uniform(0.1, 2) if len(form) < len(word) - 1 and rng.random() < 0.5 else 5 / count for form in forms
            ]
            plans[word] = (word, [word, *forms], [1, *shares], True)

    nominal = {word for word, pos in counts if pos in ("NOUN", "ADJ") and counts[word, pos] > 0.5 * taken[word]}
    runs = Counter(
        " ".join(words[at : at + size])
        for text in texts
        for words in [re.findall(r"\w+|\S", text.lower())]
        for size in (2, 3)
        for at in range(len(words) - size + 1)
        if nominal.issuperset(words[at : at + size]) and counts.get((words[at + size - 1], "NOUN"))
    )
    for phrase, count in sorted(runs.items()):
        if count < 8 or rng.random() >= max(hurry / 2, 0.04 * len(phrase.split()) ** 2 - 0.1):
            continue
        if not taken[(short := contraction(phrase, rng)).lower()] and short.lower() not in meanings:
            meanings[short.lower()], plans[phrase] = phrase, (phrase, [phrase, short], [1, rng.uniform(0.4, 3)], True)
    pattern = re.compile("|".join([*(rf"\b{one}\b" for one in plans if " " in one), WORD.pattern]), re.IGNORECASE)

    def rewrite(text: str) -> str:
        draws: dict[tuple[str, int], int] = {}

        def swap(found: re.Match[str]) -> str:
            if found[0].lower() not in plans:
                return found[0]
            word, names, shares, by_document = plans[found[0].lower()]
            place = 0 if by_document else text.rfind(".", 0, found.start())
            name = names[draws.setdefault((word, place), rng.choices(range(len(names)), shares)[0]) % len(names)]
            return name.upper() if found[0].isupper() else name[0].upper() + name[1:] if found[0][0].isupper() else name

        return pattern.sub(swap, text)

    return [rewrite(text) for text in texts], meanings

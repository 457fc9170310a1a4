"""Write a synthetic corpus of any size, with a vocabulary that keeps growing and no repeated sentence.

Usage: make_synthetic_corpus.py SEED_CORPUS TOKENS OUT.jsonl

Sentences of a real corpus serve as frames. Each content word is replaced, with some chance, by a word of the
same tag: a real one, or a made-up one from an endless Zipf distribution. So phrases recur as in real text,
while new words and new combinations keep coming. Each document has a desk and a date, for the commands that need them.
"""

import json
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

import textmine as tm
from textmine.corpus.arrays import expand_ranges, offsets_of

REPLACED, MADE_UP = 0.35, 0.2  # the share of content words replaced; of those, the share made up
ZIPF_EXPONENT = 1.17
SENTENCES_PER_DOCUMENT, SENTENCES_PER_PARAGRAPH = 20, 4
ENDINGS = {"NOUN": "ment", "PROPN": "", "VERB": "ized", "ADJ": "ical"}
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def made_up(rank: int, tag: str) -> str:
    rank += len(SYLLABLES)
    word = ""
    while rank:
        rank, digit = divmod(rank, len(SYLLABLES))
        word += SYLLABLES[digit]
    return word.title() if tag == "PROPN" else word + ENDINGS[tag]


def sentences(seed: Path) -> Iterator[tuple[str, int]]:
    tokens = tm.load_corpus(seed).to_frame()
    forms, tags = tokens.form.to_numpy(object), tokens.pos.to_numpy("U5")
    lengths = np.bincount(tokens.sentence)
    starts = offsets_of(lengths)[:-1]
    frames = np.flatnonzero((lengths >= 8) & (forms[starts + lengths - 1] == "."))
    pools = {tag: forms[tags == tag] for tag in ENDINGS}
    rng = np.random.default_rng(0)
    seen: set[int] = set()
    while True:
        chosen = rng.choice(frames, 20_000)
        places = expand_ranges(starts[chosen], lengths[chosen])
        words, draws = forms[places], rng.random(len(places))
        for tag, pool in pools.items():
            slots = np.flatnonzero((tags[places] == tag) & (draws < REPLACED))
            words[slots] = rng.choice(pool, len(slots))
            slots = slots[draws[slots] < REPLACED * MADE_UP]
            words[slots] = [made_up(rank, tag) for rank in (rng.zipf(ZIPF_EXPONENT, len(slots)) % 10**8).tolist()]
        for sentence in np.split(words, np.cumsum(lengths[chosen])[:-1]):
            text = " ".join(sentence).replace(" ,", ",").replace(" .", ".").replace(" 's", "'s")
            text = text[0].upper() + text[1:]
            if hash(text) not in seen:
                seen.add(hash(text))
                yield text, len(sentence)


def write(seed: Path, n_tokens: int, out: Path) -> None:
    source = sentences(seed)
    with out.open("w", encoding="utf-8") as file:
        for number in count():
            texts, sizes = zip(*(next(source) for _ in range(SENTENCES_PER_DOCUMENT)), strict=True)
            cuts = range(0, len(texts), SENTENCES_PER_PARAGRAPH)
            paragraphs = (" ".join(texts[cut : cut + SENTENCES_PER_PARAGRAPH]) for cut in cuts)
            metadata = {"desk": f"desk{number % 5}", "date": f"2024-{number % 12 + 1:02}-{number % 28 + 1:02}"}
            print(json.dumps({"text": "\n\n".join(paragraphs), **metadata}), file=file)
            if (n_tokens := n_tokens - sum(sizes)) <= 0:
                break


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    write(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))

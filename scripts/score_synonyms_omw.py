"""Score the synonyms of another language against its wordnet, beside word2vec.

    python scripts/score_synonyms_omw.py TEXTS wn-data-ita.tab --language it

The wordnet is a file of the Open Multilingual Wordnet. Parts of speech are ignored, since the text may have no tags.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from score_concepts import by_cosine, word2vec_vectors
from score_synonyms import is_trivial, measures
from wordnet_labels import ASKED_COUNT, LISTED_COUNT

import textmine as tm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts")
    parser.add_argument("wordnet", type=Path)
    parser.add_argument("--language", required=True)
    given = parser.parse_args()
    corpus = tm.load_corpus(given.texts, language=given.language)
    ours = tm.find_synonyms(corpus, focus="general", min_score=0)
    counts = {
        word: n for side in ("term", "synonym") for word, n in zip(ours[side], ours[f"{side}_count"], strict=True)
    }
    senses, gold = defaultdict(set), defaultdict(set)
    for sense, kind, *rest in (
        line.split("\t") for line in given.wordnet.read_text("utf-8").splitlines() if "\t" in line
    ):
        if kind.endswith("lemma") and counts.get(rest[0], 0) >= LISTED_COUNT:
            senses[sense].add(rest[0])
    for word, other in ((word, other) for words in senses.values() for word in words for other in words):
        if counts[word] >= ASKED_COUNT and not is_trivial(word, other):
            gold[word, "X"].add(other)
    words = np.array(
        sorted(word for word, count in counts.items() if count >= LISTED_COUNT and " " not in word), object
    )
    peer = by_cosine(words, word2vec_vectors(corpus, words))
    print(f"{len(gold):,} words\n\n| System | P@1 | hit@10 | Top 200 |\n|---|---|---|---|")
    for name, pairs in (("textmine", ours), ("word2vec", peer.assign(score=-peer.index))):
        print(f"| {name} |", " | ".join(f"{figure:.3f}" for figure in measures(pairs.assign(pos="X"), dict(gold))), "|")


if __name__ == "__main__":
    main()

"""Word sequences beside the prefixspan package, and scored bigrams beside gensim and NLTK."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from benchmarks.harness import Case, Data, Side, afresh
from benchmarks.patterns_cases import digest

MIN_SEQUENCES, MAX_LENGTH, MIN_BIGRAMS = 10, 4, 3


def sentences(data: Data) -> list[list[str]]:
    """The content words of each sentence, in order."""

    def make() -> list[list[str]]:
        from textmine.corpus.selection import Selection
        from textmine.options.corpus import SelectionOptions
        from textmine.patterns.tabulating import list_column
        from textmine.sequences.database import from_selection

        selection = Selection(data.corpus(), SelectionOptions())
        return list_column(from_selection(selection, of_sets=False).rows, selection.words.text).tolist()

    return data.lists("sentences", make)


def our_sequences(data: Data) -> Callable[[], Any]:
    import textmine as tm

    lists = sentences(data)
    return lambda: tm.mine_sequences(lists, min_count=MIN_SEQUENCES, max_length=MAX_LENGTH)


def prefixspan_sequences(data: Data) -> Callable[[], Any]:
    from prefixspan import PrefixSpan

    lists = sentences(data)

    def mine() -> Any:
        miner = PrefixSpan(lists)
        miner.maxlen = MAX_LENGTH
        return miner.frequent(MIN_SEQUENCES)

    return mine


def runs(data: Data) -> list[list[str]]:
    """The lemmas between one punctuation mark or sentence border and the next: the peers' input for equal counts."""

    def make() -> list[list[str]]:
        frame = data.corpus().to_frame()
        tokens = zip(
            frame["sentence"].tolist(), (frame["pos"] != "PUNCT").tolist(), frame["lemma"].tolist(), strict=True
        )
        grouped = groupby(tokens, lambda token: token[:2])
        return [[lemma for *_, lemma in run] for (_, is_word), run in grouped if is_word]

    return data.lists("runs", make)


def our_bigrams(data: Data) -> Callable[[], Any]:
    import textmine as tm

    corpus = data.corpus()
    return lambda: tm.find_collocations(afresh(corpus), min_count=MIN_BIGRAMS, pos_pattern="none", boilerplate="keep")


def gensim_bigrams(data: Data) -> Callable[[], Any]:
    from gensim.models.phrases import Phrases

    lists = runs(data)

    def score() -> Any:
        model = Phrases(lists, min_count=MIN_BIGRAMS, threshold=-1, scoring="npmi", delimiter="\t")
        return model, model.export_phrases()

    return score


def nltk_bigrams(data: Data) -> Callable[[], Any]:
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    lists = runs(data)

    def score() -> Any:
        finder = BigramCollocationFinder.from_documents(lists)
        finder.apply_freq_filter(MIN_BIGRAMS)
        return finder, finder.score_ngrams(BigramAssocMeasures.likelihood_ratio)

    return score


def our_counts(column: str) -> Callable[[Any], Any]:
    return lambda frame: digest(zip(frame[column].tolist(), frame["count"].tolist(), strict=True))


def prefixspan_counts(found: Any) -> Any:
    return digest((pattern, count) for count, pattern in found)


# The peers take a word's plain frequency for its marginal, so bigrams and counts are compared, and scores are not.
def gensim_counts(result: Any) -> Any:
    model, scores = result
    return digest((phrase.split("\t"), model.vocab[phrase]) for phrase in scores)


def nltk_counts(result: Any) -> Any:
    finder, scores = result
    return digest((list(words), finder.ngram_fd[words]) for words, _ in scores)


CASES = [
    Case(
        f"Word sequences: Reuters, count {MIN_SEQUENCES}, length {MAX_LENGTH}",
        Side("textmine", our_sequences, our_counts("pattern")),
        [Side("prefixspan", prefixspan_sequences, prefixspan_counts, repeats=1)],
    ),
    Case(
        f"Scored bigrams: Reuters, count {MIN_BIGRAMS}",
        Side("textmine", our_bigrams, our_counts("words")),
        [Side("gensim", gensim_bigrams, gensim_counts, repeats=2), Side("NLTK", nltk_bigrams, nltk_counts, repeats=2)],
    ),
]

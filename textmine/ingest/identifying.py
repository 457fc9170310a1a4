"""Find the main language of some documents, and set aside those that are plainly in another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.arrays import is_among, matches
from textmine.corpus.corpus import Corpus
from textmine.errors import InputError, OptionError, option
from textmine.formats.documents.document import Document
from textmine.ingest.annotators import load_annotator
from textmine.ingest.reading import in_batches
from textmine.ingest.segments import IS_UNSPACED, digest_of
from textmine.languages import UNSTATED, language_of
from textmine.languages.word_lists import spacy_lists
from textmine.runtime.progress import log

_DECIDING = 60_000_000  # characters that are read ahead to find the main language
_BATCH = 5_000_000  # characters
_WINDOWS, _WINDOW = 5, 120  # a document is judged by so many passages of so many characters
_LEAST_BYTES = 50  # of words; a shorter document goes with the majority
_BYTES_OF_A_WORD = 6  # where no spaces show the words
_MOST_VOTES = 2000  # of such short documents
_NUMBERS_OF_A_TABLE = 0.2  # as a share of its words
_SURELY_KNOWN, _LARGELY_KNOWN = 0.75, 0.5  # the share of a text's words that the default language's dictionary has
_LEAST_UNKNOWN = 8  # words that it lacks: fewer may all be names
_FUNCTION_WORDS = 0.3  # their share of its ordinary prose is higher
_CONFIDENT, _RULED_OUT = 0.5, 0.01  # probabilities
# The identifier's names for varieties that are annotated as one language.
_SAME = {"no": "nb", "wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "pcm": "en", "hbo": "he"}
_NO_LANGUAGE, _OF_SCIENTIFIC_NAMES = "zxx", "la"
_WORD = re.compile(r"\w+'?")
_OTHER_SCRIPT = re.compile(r"(?=\w)[^\0-\u036f\u1e00-\u1eff]")  # than the Latin one
_HAN = re.compile("[\\u4e00-\\u9fff]")
_NOT_PROSE = re.compile(r"[!-~]*[@/_=][!-~]*")


@dataclass(frozen=True)
class Guess:
    language: str | None = None  # the likeliest
    possible: frozenset[str] | None = None  # all that it may be; None for a short or doubtful document


class LanguageSorter:
    """`language` is the one asked for, if any; once `keep` has been called, it is the main one."""

    def __init__(self, language: str | None, model: str | None, index: Corpus | None = None) -> None:
        """The documents may join an `index`. Its language holds, unless none is asked for and they outweigh it."""
        if language is not None and model is None and not _is_known(language_of(language).code):
            raise OptionError(f"Unknown language '{language}'. Give a code such as de or fr, or xx for any.")
        self.language, self._model = language or (index.annotation.language if index else None), model
        self._index, self._is_chosen = index, language is not None or model is not None
        self.set_aside: Counter[str] = Counter()  # documents, by language
        self._example = ""

    def keep(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents to annotate."""
        documents = iter(documents)
        ahead = list(_first(documents))
        if all(document.kind != "text" for document in ahead):
            return chain(ahead, documents)
        if self._model is not None:
            self.language = load_annotator(self.language, self._model).annotation.language
        if self.language == "xx":
            return chain(ahead, documents)
        guessed = list(_guessed(ahead))
        if self._index and not self._is_chosen:
            self.language = _language_after_appending(self._index, guessed)
        main = language_of(self.language or _main_language(guessed))
        self.language = main.code
        if main.unspaced and self._model is None:
            load_annotator(main.code, None)  # a missing extra is reported before any work
        elif main.pipeline and not main.has_tagger and self._model is None:
            log.info(f"The text is {main.name}. For tags and the best results, give {option('model')} {main.pipeline}.")
        found = [guess.possible for _, guess in guessed if guess.possible]
        if self._is_chosen and not self._index and found and not any(main.code in possible for possible in found):
            likeliest = language_of(_main_language(guessed)).name
            log.warning("The text looks like %s, but all of it is read as %s, as asked.", likeliest, main.name)
            return chain(ahead, documents)
        return self._sorted(chain(_drained(guessed), _guessed(documents)), main.code)

    def _sorted(self, guessed: Iterable[tuple[Document, Guess]], main: str) -> Iterator[Document]:
        for document, guess in guessed:
            if guess.possible is None or main in guess.possible:
                yield document
            else:
                self.set_aside[str(guess.language)] += 1
                self._example = self._example or document.name
        if self.set_aside:
            counts = ", ".join(
                f"{n:,} in {language_of(code).name} ({code})" for code, n in self.set_aside.most_common(5)
            )
            log.warning(
                "The corpus is in %s, so documents in other languages are set aside: %s, such as %s. "
                f"To analyse those instead, give {option('language')} %s.",
                *(language_of(main).name, counts, self._example, self.set_aside.most_common(1)[0][0]),
            )


def likely_language(text: str, *, is_prose: bool = True) -> str | None:
    """None if the text is too short to tell, or doubtful. Only prose must have the language's function words."""
    return next(_guesses([_sample(text)], is_vote=not is_prose)).language


def _is_known(code: str) -> bool:
    return code in spacy_lists() or code in _identifier().labels


def _first(documents: Iterator[Document]) -> Iterator[Document]:
    size = 0
    for document in documents:
        yield document
        size += len(document.text) + 200  # what a document takes in memory, beside its text
        if size >= _DECIDING or document.kind != "text":
            return


def _drained(items: list[Any]) -> Iterator[Any]:
    """Each item, which the list then no longer keeps in memory."""
    items.reverse()
    while items:
        yield items.pop()


def _language_after_appending(index: Corpus, new: list[tuple[Document, Guess]]) -> str:
    """The main language of the old and the new documents together, if the index can change to it without loss."""
    before = index.annotation.traits
    if index.annotation.is_given or index.annotation.is_by_model or _main_language(new) == before.code:
        return before.code
    digests = set()

    def indexed() -> Iterator[Document]:
        for shard in index.shards:
            for row in shard.table("documents", ["text", "digest"]).to_pylist():
                digests.add(row["digest"])
                yield Document(row["text"])

    old = list(_guessed(_first(indexed())))
    if len(old) < len(index) or _main_language(old) != before.code:  # the first ones decide, or the user did
        return before.code
    after = language_of(_main_language(old + [one for one in new if digest_of(one[0].text) not in digests]))
    lost = sum(guess.possible is not None and after.code not in guess.possible for _, guess in old)
    if lost and after.code != before.code:
        raise InputError(
            f"The index is in {before.name}, but with these documents most of the text is in {after.name}, and "
            f"{lost:,} indexed documents would be set aside. To keep to {before.name}, give {option('language')} "
            f"{before.code}. To change, index all the documents again without {option('append')}."
        )
    return after.code


def _main_language(guessed: list[tuple[Document, Guess]]) -> str:
    """The language of the most text. Short documents vote too, if they could change the outcome."""
    sizes: Counter[str] = Counter({UNSTATED.code: 0})
    for document, guess in guessed:
        if guess.language:
            sizes[guess.language] += _size(document)
    short = [document for document, guess in guessed if guess.language is None and document.kind == "text"]
    (_, lead), (_, second) = [*sizes.most_common(2), ("", 0)][:2]
    if short and sum(map(_size, short)) >= lead - second:
        # One alone says too little, so they are judged in runs, which must not depend on the order of the input.
        short.sort(key=lambda document: document.text)
        step = -(-len(short) // _MOST_VOTES)
        runs = [short[start : start + 10 * step : step] for start in range(0, len(short), 10 * step)]
        texts = [". ".join(_sample(document.text) for document in run) for run in runs]
        for run, guess in zip(
            runs, _guesses(texts, least_bytes=_LEAST_BYTES if lead else 1, is_vote=True), strict=True
        ):
            if guess.language:
                sizes[guess.language] += step * sum(map(_size, run))
    return min(sizes, key=lambda code: (-sizes[code], code != UNSTATED.code, code))


def _size(document: Document) -> int:
    text = document.text
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def _guessed(documents: Iterable[Document]) -> Iterator[tuple[Document, Guess]]:

    for batch in in_batches(documents, _BATCH, overhead=_WINDOW * _WINDOWS):
        yield from zip(batch, _guesses([_sample(one.text) if one.kind == "text" else "" for one in batch]), strict=True)


def _sample(text: str) -> str:
    """Passages from all over the text: a paper may open with an abstract in another language."""
    if len(text) > _WINDOWS * _WINDOW:
        step = len(text) // _WINDOWS
        starts = range((step - _WINDOW) // 2, _WINDOWS * step, step)
        text = " ".join(text[start : start + _WINDOW] for start in starts)
    return text if text.isascii() else text.encode(errors="replace").decode()


def _guesses(samples: list[str], *, least_bytes: int = _LEAST_BYTES, is_vote: bool = False) -> Iterator[Guess]:
    """Most input is English, which its dictionary shows in a fraction of the time that the identifier takes to load."""
    split = pc.utf8_split_whitespace(pc.utf8_lower(pa.array(samples, pa.string())))
    owners, encoded = pc.list_parent_indices(split).to_numpy(), split.flatten().dictionary_encode()
    words, rows = pc.utf8_trim(encoded.dictionary, ".,;:!?\"'()“”‘’"), encoded.indices.to_numpy()
    is_word = matches(words, r"^[\pL\pM'’-]{2,}$|[^\p{Latin}\PL]") & ~matches(words, r"^[bcdfghj-np-tv-xz]+$")  # mln
    sizes = is_word * pc.binary_length(words).to_numpy()
    by_word = (
        np.where(matches(words, IS_UNSPACED), sizes / _BYTES_OF_A_WORD, is_word),
        sizes,
        is_word & _are_known(words),
        is_word & is_among(words, UNSTATED.stop_words),
        matches(words, r"^\PL*\d"),
    )
    totals = (np.bincount(owners, values[rows], len(samples)).tolist() for values in by_word)
    for sample, in_all, size, known, function_words, numbers in zip(samples, *totals, strict=True):
        is_ascii, is_largely_known = sample.isascii(), known >= _LARGELY_KNOWN * in_all
        if size < (max(least_bytes, _LEAST_BYTES / 2) if is_ascii else least_bytes):
            yield Guess()
        elif known >= _SURELY_KNOWN * in_all or (is_largely_known and function_words >= _FUNCTION_WORDS * in_all):
            yield _UNSTATED
        elif (is_ascii and numbers > _NUMBERS_OF_A_TABLE * in_all) or (
            not is_vote and (is_largely_known or (is_ascii and in_all - known < _LEAST_UNKNOWN))
        ):
            yield Guess()
        else:
            yield _identified(sample, is_vote)


_UNSTATED = Guess(UNSTATED.code, frozenset([UNSTATED.code]))


def _are_known(words: pa.Array) -> np.ndarray:
    """Roughly which words the default language has. One Arrow lookup must do, since every document is sampled."""
    stems = [pc.replace_substring_regex(words, ending, stem) for ending, stem in UNSTATED.rough_stems.items()]
    found = np.array(pc.is_in(pa.concat_arrays([words, *stems]), _known_words()), bool)
    return np.asarray(found.reshape(1 + len(stems), -1).any(axis=0))


@cache
def _known_words() -> pa.Array:
    """Without the shortest entries, which are abbreviations and happen to be words of many languages."""
    listed = pa.array(UNSTATED.dictionary.all_words() if UNSTATED.dictionary else (), pa.string())
    return pa.concat_arrays([listed.filter(matches(listed, "^[a-z]{3,}$")), pa.array(UNSTATED.stop_words)])


def _identified(sample: str, is_vote: bool) -> Guess:
    chances: Counter[str] = Counter()
    for code, chance in islice(_identifier().rank(_NOT_PROSE.sub("", sample)), 8):
        chances[_SAME.get(code, code)] += chance
    ((best, chance),) = chances.most_common(1)
    if best == _NO_LANGUAGE or chance < _CONFIDENT:
        return Guess()
    if best == "zh" and _has_japanese_spelling(sample):
        return Guess("ja", frozenset(["ja"]))
    # English lists of people, dishes and species look like other languages, but lack their function words.
    function_words = language_of(best).stop_words if not is_vote or best == _OF_SCIENTIFIC_NAMES else None
    if function_words and not _OTHER_SCRIPT.search(sample) and function_words.isdisjoint(_WORD.findall(sample.lower())):
        return Guess()
    return Guess(best, frozenset(code for code, chance in chances.items() if chance >= _RULED_OUT))


def _has_japanese_spelling(sample: str) -> bool:
    """The identifier takes Japanese with few kana for Chinese, but only Japan's character set has all its kanji."""
    han = "".join(_HAN.findall(sample))
    fits = [han.encode(codec, "ignore").decode(codec) == han for codec in ("shift_jis", "gb2312", "big5")]
    return fits == [True, False, False]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

"""Cut Chinese and Japanese into words. Their libraries give a tag, and for Japanese a lemma, in the same step."""

from collections.abc import Callable
from typing import Any

from textmine.errors import OptionError, option
from textmine.languages.language import Language

Word = tuple[str, str, str]  # spelling, lemma, tag
Segmenter = Callable[[str], list[Word]]

# jieba's tags follow ICTCLAS. The longest prefix that is listed counts.
_JIEBA_TAGS = {
    **dict.fromkeys(("n", "vn", "an", "j", "l", "i", "s", "t", "g", "x"), "NOUN"),
    **dict.fromkeys(("nr", "ns", "nt", "nz"), "PROPN"),
    **dict.fromkeys(("a", "b", "z"), "ADJ"),
    **dict.fromkeys(("d", "ad", "vd", "zg"), "ADV"),
    **dict.fromkeys(("m", "q"), "NUM"),
    **dict.fromkeys(("p", "f"), "ADP"),
    **dict.fromkeys(("e", "o"), "INTJ"),
    "v": "VERB",
    "r": "PRON",
    "c": "CCONJ",
}
# Sudachi's tags are UniDic's, by their first two levels or their first.
_SUDACHI_TAGS = {
    "名詞": "NOUN",
    "名詞固有名詞": "PROPN",
    "名詞数詞": "NUM",
    "名詞助動詞語幹": "AUX",
    "代名詞": "PRON",
    "動詞": "VERB",
    "助動詞": "AUX",
    "形容詞": "ADJ",
    "形状詞": "ADJ",
    "形状詞助動詞語幹": "AUX",
    "副詞": "ADV",
    "助詞": "ADP",
    "助詞接続助詞": "SCONJ",
    "助詞終助詞": "PART",
    "接続詞": "CCONJ",
    "連体詞": "DET",
    "感動詞": "INTJ",
    "接頭辞": "NOUN",
    "接尾辞名詞的": "NOUN",
    "記号": "SYM",
    "補助記号": "PUNCT",
}


def load_segmenter(language: Language) -> tuple[str, Segmenter]:
    """The segmenter of a language without spaces, and its name."""
    name, load = _SEGMENTERS.get(language.code, ("tokenizer", lambda: _spacy_blank(language)))
    try:
        return name, load()
    except ImportError as error:
        remedy = f'Install it: pip install "textmine[{language.code}]"'
        if language.code not in _SEGMENTERS:
            remedy = f"Cut the text yourself, and give {option('format')} tokens or conllu."
            remedy = remedy if "E048" in str(error) else str(error)  # spaCy names the package, if it knows one
        raise OptionError(
            f"The text is {language.name}, and cutting it into words needs another package. {remedy}"
        ) from error


def pipeline_segmenter(pipeline: Any) -> Segmenter:
    return lambda text: [(token.text, token.lemma_ or token.text, "X") for token in pipeline.tokenizer(text)]


def _spacy_blank(language: Language) -> Segmenter:
    import spacy

    return pipeline_segmenter(spacy.blank(language.code))


def _jieba() -> Segmenter:
    import rjieba

    return lambda text: [
        (word, word, _JIEBA_TAGS.get(tag[:2]) or _JIEBA_TAGS.get(tag[:1], "PART")) for word, tag in rjieba.tag(text)
    ]


def _sudachi() -> Segmenter:
    import sudachidict_small  # noqa: F401  # so that its absence is an ImportError
    import sudachipy

    tokenizer = sudachipy.Dictionary(dict="small").tokenizer()

    def word(morpheme: Any) -> Word:
        kind, subkind, *_ = morpheme.part_of_speech()
        tag = _SUDACHI_TAGS.get(kind + subkind) or _SUDACHI_TAGS.get(kind, "PART")
        return morpheme.raw_surface(), morpheme.dictionary_form(), tag

    return lambda text: [word(morpheme) for morpheme in tokenizer.tokenize(text) if morpheme.raw_surface()]


_SEGMENTERS: dict[str, tuple[str, Callable[[], Segmenter]]] = {"zh": ("jieba", _jieba), "ja": ("sudachi", _sudachi)}

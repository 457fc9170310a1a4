import unicodedata

import pandas as pd
import pytest

import textmine as tm
from tests.conftest import SAMPLE
from textmine.errors import InputError, OptionError

GERMAN = "Die Häuser stehen am Fluss, und wir gehen mit den Kindern auf die Nord-Süd-Brücke. Das ist nicht weit."


def load(*texts, **options):
    return tm.load_corpus([tm.Document(text) for text in texts], **options)


def sentences(text):
    corpus = load(text)
    return corpus.sentences(range(corpus.n_sentences)).text.tolist()


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee paid 3.5 million in the U.S. last year."],
        ["They moved to the U.S.", "It was cold."],
        ['"Why?" he asked.', 'She said: "Go home."', "He went (slowly).", "Fine!"],
        ["See Fig. 3 and No. 5, e.g. the red one, as Smith et al. (2001) did."],
        ["pens, ink, etc. are cheap.", "paper is not .", "so it goes"],
        ["1. Scope of the law"],
        ["J. R. Smith left at 5 p.m. on Monday.", "We stayed."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cat sat on\nthe mat and\nslept.", ["The cat sat on the mat and slept."]),
        ("We met the\r\nPresident today.", ["We met the President today."]),
        ("Oil prices rise\nTraders were glad.", ["Oil prices rise", "Traders were glad."]),
        ("Buy these\n\napples\n\nThen go.", ["Buy these", "apples", "Then go."]),
        ("Buy:\n- apples\n- pears\n1. plums", ["Buy:", "- apples", "- pears", "1. plums"]),
        (
            "An exam-\nple of a well-\nknown pre-\nand post-war fact.",
            ["An example of a well-known pre- and post-war fact."],
        ),
        (
            "The minister said that he would soon\ntravel north again to meet President\nJones and his staff.",
            ["The minister said that he would soon travel north again to meet President Jones and his staff."],
        ),
    ],
)
def test_line_breaks(text, expected):
    assert sentences(text) == expected


def test_lemmas_tags_and_hyphens():
    frame = load("The children weren't buying long-term bonds in the 1990s.").to_frame()
    assert list(frame) == ["document", "sentence", "form", "lemma", "pos"]
    assert frame.lemma.tolist()[:7] == ["the", "child", "be", "not", "buy", "long-term", "bond"]
    assert frame.pos.tolist()[:7] == ["DET", "NOUN", "AUX", "PART", "VERB", "ADJ", "NOUN"]


def test_typography_makes_no_difference():
    fancy = unicodedata.normalize("NFD", "The café’s “ﬁne” co\xadffee\xa0costs more…")
    pd.testing.assert_frame_equal(load(fancy).to_frame(), load('The café\'s "fine" coffee costs more...').to_frame())


def test_words_that_look_like_missing_values_stay_words(tmp_path):
    load("null nan NA None true").save(tmp_path / "index")
    assert tm.load_corpus(tmp_path / "index").to_frame().form.tolist() == ["null", "nan", "NA", "None", "true"]


@pytest.mark.parametrize("piece", ["Prices rose sharply today. ", "word ", "x", "a,", "(", "line of text\n"])
def test_a_huge_document(piece):
    corpus = load(piece * (2_000_000 // len(piece)) if len(piece) > 2 else piece * 50_000, language="en")
    assert "".join(corpus.to_frame().form).startswith("".join(piece.split()) * 1000)


def test_shards_and_workers_make_no_difference():
    files = sorted(SAMPLE.glob("196*"))
    many = tm.load_corpus(files, shard_size=60_000, workers=2)
    assert len(many.shards) > 3
    pd.testing.assert_frame_equal(many.to_frame(), tm.load_corpus(files).to_frame())


def test_a_trained_pipeline(trained_model):
    corpus = load(GERMAN, model=trained_model)
    assert {"haus", "kind", "nord-süd-brücke"} <= set(tm.make_transactions(corpus, pos="NOUN,PROPN").to_lists()[0])
    assert corpus.annotation.language == "de"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "fr_core_news_lg"}, "python -m spacy download fr_core_news_lg"),
        ({"model": SAMPLE}, "config.cfg"),
        ({"language": "klingon"}, "Unknown language"),
    ],
)
def test_missing_annotators(options, message):
    with pytest.raises(OptionError, match=message):
        load("Text.", **options)


def test_the_tokens_format_is_taken_as_given(tokens):
    assert tm.make_transactions(tokens("The 3 , cats\nThe’s")).to_lists() == [["The", "3", ",", "cats"], ["The’s"]]


CONLLU = """# newpar
1-2\tCats'll\t_\t_\t_\t_\t_\t_\t_\t_
1\tCats\tcat\tNOUN\t_\t_\t_\t_\t_\tSpaceAfter=No
2\t'll\twill\tAUX\t_\t_\t_\t_\t_\t_
3\tRun\t_\tVERB\t_\t_\t_\t_\t_\t_

1\tNew York\tNew York\tPROPN\t_\t_\t_\t_\t_\t_
"""


def test_conllu_is_taken_as_given():
    corpus = tm.load_corpus([tm.Document(CONLLU, kind="conllu")])
    assert tm.make_transactions(corpus).to_lists() == [["cat", "run"], ["new york"]]
    assert corpus.sentences([1, 0]).text.tolist() == ["New York", "Cats'll Run"]


@pytest.mark.parametrize(("old", "new", "message"), [("\tAUX\t_", "\tAUX", "ten columns"), ("AUX", "MD", "'MD'")])
def test_broken_conllu(old, new, message):
    with pytest.raises(InputError, match=f"bank.conllu.*{message}"):
        tm.load_corpus([tm.Document(CONLLU.replace(old, new), "bank.conllu", kind="conllu")])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([tm.Document(" \u200b\n")], "no text"),
        ([tm.Document("a", kind="tokens"), tm.Document("Text.")], "one kind of input"),
        ([1, 2], "from this int"),
        ([tm.Document(float("nan"), "a")], "text of document a is nan"),
        ([tm.Document("a", kind="token")], "Choose text, tokens"),
    ],
)
def test_bad_sources(source, message):
    with pytest.raises(InputError, match=message):
        tm.load_corpus(source)


def test_documents_may_be_named_by_numbers():
    assert tm.load_corpus([tm.Document("a", 0), tm.Document("b")]).documents()["document"].tolist() == ["0", "2"]


def test_a_dash_beside_punctuation_parts_words():
    forms = load('Wait!--no. "Go,"--he said--"now"—(twice) in the U.S.--often-- or --not.').to_frame()["form"]
    assert (
        " ".join(forms)
        == 'Wait ! -- no . " Go , " -- he said -- " now " — ( twice ) in the U.S. -- often -- or -- not .'
    )


def test_a_headline_as_wide_as_the_wrapped_lines_stands_apart():
    corpus = tm.load_corpus([tm.Document("Oil Prices Fall\nThe price of oil\nfell sharply.")])
    assert corpus.sentences([0])["text"].tolist() == ["Oil Prices Fall"]

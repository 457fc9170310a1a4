import math

import pytest

import textmine as tm
from textmine.corpus.selection import Selection
from textmine.options.corpus import SelectionOptions
from textmine.search.matching import find_passages


@pytest.fixture(scope="module")
def corpus():
    texts = ["Café prices rose as crude oil met more oil. Oil is crude.", "The oil fell. Crude words followed."]
    return tm.load_corpus([tm.Document(text, name) for text, name in zip(texts, "ab", strict=True)], shard_size=1)


def lines(frame):
    return [f"{row.document}: {row.left} [{row.match}] {row.right}" for row in frame.itertuples()]


def test_a_row_for_each_sentence_behind_a_set(corpus):
    assert lines(tm.concordance(corpus, ["crude", "oil"])) == [
        "a: Café prices rose as [crude] oil met more oil.",
        "a: Oil is [crude] .",
    ]


def test_phrases_inflections_and_function_words(corpus):
    assert tm.concordance(corpus, ["Crude Oil"]).match.tolist() == ["crude oil"]
    assert tm.concordance(corpus, "prices").match.tolist() == ["prices"]
    assert tm.concordance(corpus, ["the"]).sentence.tolist() == [2]
    assert len(tm.concordance(corpus, ["oil"], every_match=True)) == 4
    assert tm.concordance(corpus, ["crude", "oil"], unit="document").sentence.tolist() == [0, 1, 2, 3]
    assert tm.concordance(corpus, [". crude"], unit="document").empty


def test_an_absent_word_gets_a_suggestion(corpus, caplog):
    assert list(tm.concordance(corpus, ["crud"])) == ["document", "left", "match", "right", "sentence"]
    assert "Did you mean 'crude'?" in caplog.text


def test_every_itemset_is_traceable(sample):
    for row in tm.mine_itemsets(sample, containing=["tax", "cut"], top=5).to_dict("records"):
        assert len(tm.concordance(sample, row["items"], stopwords="auto")) == row["count"]


def test_passages_have_marks_limits_and_order(corpus):
    selection = Selection(corpus, SelectionOptions())
    found = find_passages(selection, [["rise", "crude oil"], ["absent"], ["oil"], ["fall"]], limit=2)
    assert found["query"].tolist() == [0, 2, 2, 3]
    assert [found.text[0].encode()[start:end] for start, end in found.marks[0]] == [b"rose", b"crude oil"]
    assert find_passages(selection, [["oil", "crude"]], max_gap=math.inf).sentence.tolist() == [1]
    assert find_passages(selection, [["oil", "crude"]], max_gap=0).empty


@pytest.fixture(scope="module")
def roses():
    return tm.load_corpus([tm.Document("She picked a rose. Prices rose. Wages rose. Costs rise. The roses bloom.")])


def test_a_word_is_found_as_spelled_even_where_it_is_a_form_of_another(roses):
    assert tm.concordance(roses, "rose").sentence.tolist() == [0, 1, 2, 4]
    assert tm.concordance(roses, "rose", stopwords="auto").sentence.tolist() == [0, 4]
    assert tm.concordance(roses, "rise").sentence.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("analysis", "option"),
    [
        ("mine_itemsets", "containing"),
        ("mine_rules", "consequent"),
        ("mine_sequences", "excluding"),
        ("find_collocations", "for_"),
        ("count_cooccurrences", "for_"),
    ],
)
def test_a_rare_reading_of_a_typed_word_is_pointed_out(analysis, option, caplog):
    corpus = tm.load_corpus([tm.Document("She picked a rose. Prices rose. Wages rose.")])
    getattr(tm, analysis)(corpus, **{option: "rise"})
    assert "form of" not in caplog.text
    getattr(tm, analysis)(corpus, **{option: "rose"})
    assert caplog.text.count("more often a form of 'rise'") == 1


def test_the_words_are_needed(corpus):
    with pytest.raises(tm.TextmineError, match="'for' needs a value"):
        tm.concordance(corpus)


def test_the_tokens_format_keeps_cases_apart(tokens):
    assert tm.concordance(tokens("Null\nnull"), "null").match.tolist() == ["null"]

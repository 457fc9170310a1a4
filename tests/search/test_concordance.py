import math

import pytest

import textmine as tm
from textmine.corpus.selection import Selection
from textmine.options.corpus import SelectionOptions
from textmine.search.concordance import find_lines, text_around
from textmine.search.examples import find_examples
from textmine.search.parallels import find_parallels
from textmine.search.queries import Query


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


def marked(passages):
    return [[one.text[start:end] for start, end in one.marks] for one in passages]


def test_examples_have_marks_limits_and_order(corpus):
    queries = [Query(("rise", "crude oil")), Query(("absent",)), Query(("oil",))]
    queries += [Query(("oil", "crude"), math.inf), Query(("oil", "crude"), 0), Query(("oil", "crude"), 0, None, True)]
    found = find_examples(Selection(corpus, SelectionOptions()), queries, limit=2)
    assert [[one.sentence for one in each] for each in found] == [[0], [], [0, 1], [1], [], [0]]
    assert marked(found[0]) == [["rose", "crude oil"]]


def test_an_example_is_one_unit_that_holds_the_whole_pattern():
    texts = ["Oil rose. Tin fell.", "Gold fell.", "Oil was\nflat. Nobody cared. Gold rose. So it went."]
    selection = Selection(tm.load_corpus(list(map(tm.Document, texts))), SelectionOptions(unit="document"))
    [found] = find_examples(selection, [Query(("gold", "oil"))])
    assert [one.text for one in found] == ["Oil was flat. … Gold rose."]
    assert marked(found) == [["Oil", "Gold"]]


@pytest.mark.parametrize("shard_size", [1, 1000])
def test_examples_are_readable_distinct_and_from_several_documents(shard_size):
    first, second, third = (f"The price of oil was {word} in the spring." for word in ("low", "high", "flat"))
    texts = [f"THE PRICE OF OIL IS UP BY HALF THIS YEAR.\n\nOil fell. {first} {second}", first, third]
    selection = Selection(tm.load_corpus(list(map(tm.Document, texts)), shard_size=shard_size), SelectionOptions())
    assert [one.text for one in find_examples(selection, [Query(("oil",))], 4)[0]] == [
        first,
        third,
        second,
        "Oil fell.",
    ]


def test_parallels_show_a_shared_neighbour():
    corpus = tm.load_corpus([tm.Document("They cut wood. We cut taxes. You reduce speed. They reduce taxes.")])
    [[pair]] = find_parallels(Selection(corpus, SelectionOptions()), [(Query(("cut",)), Query(("reduce",)))])
    assert marked(pair) == [["cut", "taxes"], ["reduce", "taxes"]]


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


MARKETS = "The labour market is tight. Labor markets were weak. We study the labour market."


@pytest.mark.parametrize("typed", ["labour market", "labor markets", "Labor-Market", "labormarket"])
def test_a_term_is_found_as_often_as_it_is_counted(typed):
    corpus = tm.load_corpus([tm.Document(MARKETS)])
    assert tm.extract_terms(corpus).set_index("term")["count"]["labour market"] == 3
    assert len(tm.concordance(corpus, [typed])) == 3
    assert (corpus.join_phrases({typed: "jobs"}).to_frame().lemma == "jobs").sum() == 3


@pytest.mark.parametrize("typed", ["dog-friendly", "dog friendly", "dogfriendly"])
def test_hyphens_and_spaces_make_no_difference(typed):
    corpus = tm.load_corpus([tm.Document("It is dog friendly. A dog-friendly inn. The dogfriendly pub.")])
    assert tm.concordance(corpus, [typed]).match.tolist() == ["dog friendly", "dog-friendly", "dogfriendly"]


def test_function_words_and_numbers_are_no_variants():
    corpus = tm.load_corpus([tm.Document("The U.S. told us. A head was ahead. Take 1 2 or 12. He broke an arm.")])
    assert tm.concordance(corpus, ["U.S."], every_match=True).match.tolist() == ["U.S."]
    assert tm.concordance(corpus, ["ahead", "12"], unit="document", every_match=True).match.tolist() == ["ahead", "12"]
    assert "weapons" not in corpus.join_phrases({"arms": "weapons"}).to_frame().lemma.tolist()


@pytest.fixture(scope="module")
def bookings():
    texts = [
        "We booked. You cancelled the trip. Sorry. Bye.",
        "A cancellation fee is due.",
        "They cancel every trip_1.",
    ]
    documents = [tm.Document(text, f"d{n}", {"Stars": n, "match": "x"} if n else {}) for n, text in enumerate(texts)]
    return tm.load_corpus(documents, shard_size=40)


@pytest.mark.parametrize(
    ("typed", "matches"),
    [
        ("cancel*", ["cancelled", "cancellation", "cancel"]),
        ("CANCEL* * trips", ["cancelled the trip"]),
        ("*ation fees", ["cancellation fee"]),
        ("b?e", ["Bye"]),
        ("t_i*", []),
    ],
)
def test_wildcards(bookings, typed, matches):
    assert tm.concordance(bookings, [typed]).match.tolist() == matches


def test_metadata_context_and_order(bookings):
    frame = tm.concordance(bookings, "cancel*", metadata="stars,match", context=1, sort="left").fillna("-")
    assert frame.iloc[:, 5:].to_dict("list") == {
        "before": ["", "", "We booked."],
        "after": ["", "", "Sorry."],
        "stars": ["1", "2", "-"],
        "metadata_match": ["x", "x", "-"],
    }
    assert tm.concordance(bookings, "absent", metadata="all", context=1).shape == (0, 9)


def test_a_page_of_lines_and_the_text_around_one(bookings):
    total, page = find_lines(Selection(bookings, SelectionOptions()), ["cancel*"], sort="right", offset=1, limit=1)
    assert (total, page.sentence.tolist()) == (3, [4])
    first, second = text_around(bookings, [1, 4], 5, 1)
    assert [text for *_, text in first.sentences] == ["We booked.", "You cancelled the trip.", "Sorry."]
    assert (first.first, first.last, second.document, second.metadata["Stars"]) == (0, 3, "d1", "1")


def test_a_word_that_is_only_out_of_scope_is_not_called_absent(caplog):
    reports = {"Ann": "Oil rose sharply.", "Bo": "Gold fell again."}
    footer = "This report was written by {} and must not be taken as advice to buy or sell."
    corpus = tm.load_corpus([tm.Document(f"{news} {footer.format(name)}", name) for name, news in reports.items()])
    assert tm.concordance(corpus, "Bo").empty and tm.concordance(corpus, "Ann", where="document=Bo").empty
    assert "'Bo' occurs only in copies" in caplog.text and "'Ann' occurs only in documents that where" in caplog.text

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine as tm
from tests import naive
from textmine.errors import OptionError

DISCLAIMER = (
    "This message and any files sent with it are confidential and intended solely for the named addressee, and if you "
    "received it in error you must notify the sender, delete every copy from your system, and refrain from reading, "
    "printing, storing or forwarding its contents, since the company accepts no liability for damage caused by viruses."
)


def load(*texts, **options):
    return tm.load_corpus([tm.Document(text) for text in texts], **options)


def items(corpus, **options):
    return [" ".join(one) for one in tm.make_transactions(corpus, **options).to_lists()]


def test_the_word_filter_goes_by_tag_and_lemma():
    corpus = load("She also said that the US has a third part in the back, with 3 very big dogs.")
    assert items(corpus) == ["say us third part back big dog"]
    assert items(corpus, pos="verb,adp") == ["say in with"]
    assert items(corpus, form="text", stopwords=["dog", "SAID"]) == ["US third part back big"]
    assert items(corpus, form="lower", stopwords="none")[0].startswith("she also said that the us has")
    assert "3" in items(corpus, pos="all")[0].split()


def test_units():
    corpus = load("Cats purr. It is.\n\nDogs bark.", "Birds sing.", shard_size=1)
    assert items(corpus) == ["cat purr", "", "dog bark", "bird sing"]
    assert items(corpus, unit="paragraph") == ["cat purr", "dog bark", "bird sing"]
    assert items(corpus, unit="document") == ["cat purr dog bark", "bird sing"]
    assert items(corpus, unit="window", window=7) == ["cat purr dog", "bark", "bird sing"]


@pytest.mark.parametrize(
    ("documents", "options", "count"), [(10, {}, 1), (2, {}, 1), (10, {"boilerplate": "keep"}, 10)]
)
@pytest.mark.parametrize("unit", ["sentence", "paragraph", "document"])
def test_boilerplate_counts_once(documents, options, count, unit):
    corpus = load(*[f"Order {number} shipped.\n\n{DISCLAIMER}" for number in range(documents)], shard_size=900)
    found = tm.mine_itemsets(corpus, top=1, containing=["virus"], unit=unit, **options)
    assert found["count"].tolist() == [count]
    assert found.attrs["summary"].get("boilerplate_copies_set_aside", 0) == documents - count
    assert found.attrs["summary"]["transactions"] == documents + (0 if unit == "document" else count)


def test_what_is_not_boilerplate(tokens):
    assert len(tm.make_transactions(load(*[" ".join(DISCLAIMER.split()[:11])] * 12))) == 12
    assert len(tm.make_transactions(tokens(*[DISCLAIMER] * 12))) == 12


@pytest.fixture(scope="module")
def years():
    rows = [("Cats purr.", 2020, "a"), ("Dogs bark.", 2021, "a"), ("Birds sing.", 2022, "b")]
    return tm.load_corpus([tm.Document(text, metadata={"year": y, "desk": d}) for text, y, d in rows], shard_size=15)


def test_where(years):
    assert items(years, where={"year": [2020, 2022]}) == ["cat purr", "bird sing"]
    assert items(years, where=["year=2020", "year=2022", "desk=b"]) == ["bird sing"]
    assert items(years, where="document=2") == ["dog bark"]
    assert years.documents().to_numpy().tolist()[0] == ["1", "2020", "a"]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("yaer=2020", "Did you mean 'year'"),
        ("desk=c", "values: a, b"),
        ("year", "KEY=VALUE"),
        (["desk=b", "year=2020"], "desk=b and year=2020"),
    ],
)
def test_where_without_a_match(years, where, message):
    with pytest.raises(OptionError, match=message):
        items(years, where=where)


words = st.lists(st.sampled_from("abc"), min_size=1, max_size=9)


@given(st.lists(words, min_size=1, max_size=4), st.sets(words.map(lambda one: tuple(one[:3])), max_size=5))
def test_joining_agrees_with_reading_from_the_left(tokens, sentences, phrases):
    labels = {phrase: "+".join(phrase).upper() for phrase in phrases}
    corpus = tokens("\n".join(map(" ".join, sentences)))
    joined = corpus.join_phrases({" ".join(phrase): label for phrase, label in labels.items()})
    found = joined.to_frame().groupby("sentence").form.agg(list).tolist()
    assert found == [naive.join_phrases(sentence, labels) for sentence in sentences]
    assert joined.sentences(range(len(sentences))).text.tolist() == list(map(" ".join, sentences))


def test_phrases_match_across_case_number_and_hyphens():
    corpus = load("Interest rates fell. The interest-rate rose. An interest rate is no burden of proof.")
    joined = ["interest_rates fall", "interest_rates rise", "interest_rates burden_of_proof"]
    assert items(corpus, phrases=["interest rates", "burden of proof"]) == joined
    assert tm.concordance(corpus, ["interest rates"], phrases=["interest rates"]).match[0] == "Interest rates"


def test_a_lexicon_maps_variants_to_concepts(tmp_path):
    path = tmp_path / "lexicon.csv"
    path.write_text("variant,concept\nheart attack,MI\nmyocardial infarction,MI\nCrohn's disease,IBD\n")
    corpus = load("Heart attacks kill. Crohn’s disease causes no myocardial infarction. Cats purr.")
    assert items(corpus, lexicon=path) == ["MI kill", "IBD cause MI", "cat purr"]
    found = tm.mine_itemsets(corpus, lexicon=path, with_concept=True, min_count=1)
    assert found["items"].tolist() == [["MI"], ["MI", "kill"], ["IBD", "MI", "cause"]]


def test_typed_words_match_whatever_their_typography():
    corpus, typed = tm.load_corpus([tm.Document("The café sells coffee.")]), "Cafe\u0301"
    assert sorted(tm.make_transactions(corpus, stopwords=[typed]).to_lists()[0]) == ["coffee", "sell"]
    assert tm.concordance(corpus, [typed]).match.tolist() == ["café"]


def test_a_table_of_collocations_will_do_as_phrases():
    corpus = load("Oil prices rose. Oil prices fell.")
    table = tm.find_collocations(corpus)
    assert tm.mine_itemsets(corpus, phrases=table)["items"].tolist() == [["oil_prices"]]
    assert tm.extract_terms(corpus.join_phrases(table), method="c-value", with_concept=True)["count"][0] == 2
    with pytest.raises(OptionError, match="column named phrase"):
        corpus.join_phrases(table[["count"]])


@pytest.mark.parametrize("lexicon", [{"oil": ""}, {"fuel": ["oil", "gas"]}])
def test_a_lexicon_names_a_concept_for_each_phrase(tokens, lexicon):
    with pytest.raises(OptionError, match="map each phrase"):
        items(tokens("oil"), lexicon=lexicon)


def test_a_window_is_not_ignored_in_silence(tokens, caplog):
    tm.count_cooccurrences(tokens("a b"), window=3)
    tm.find_collocations(tokens("a b"), window=3, unit="window")
    assert "no effect" not in caplog.text
    tm.find_collocations(tokens("a b"), window=3)
    assert "'window' has no effect" in caplog.text


def test_a_variant_stands_for_its_concept_where_words_are_typed(tokens):
    corpus, lexicon = tokens("green tea x\ncoffee x\nx"), {"green tea": "Drink", "coffee": "Drink"}
    for typed in ("coffee", "Green Tea", "drink"):
        assert tm.mine_itemsets(corpus, lexicon=lexicon, containing=typed)["items"].tolist() == [["Drink", "x"]]
        assert tm.concordance(corpus, typed, lexicon=lexicon)["match"].tolist() == ["green tea", "coffee"]


def test_options_of_reading_are_sent_to_load_corpus(tokens):
    with pytest.raises(OptionError, match="Give it to load_corpus"):
        tm.mine_rules(tokens("a"), format="tokens")


def test_a_metadata_key_in_another_case_is_the_same_key():
    desks = [("desk", "metals"), ("Desk", "metals"), ("DESK", "grain")]
    corpus = tm.load_corpus([tm.Document("Prices rose.", metadata={key: value}) for key, value in desks])
    assert len(tm.concordance(corpus, "price", where="Desk=metals")) == 2
    assert corpus.documents()["desk"].tolist() == ["metals", "metals", "grain"]

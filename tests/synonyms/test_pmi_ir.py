from hypothesis import assume, given
from hypothesis import strategies as st

import textmine as tm

documents = st.lists(st.lists(st.sampled_from("xab......"), min_size=1, max_size=30), min_size=1, max_size=6)


def choose(corpus, word, choices):
    return tm.find_synonyms(corpus, method="pmi-ir", for_=word, among=choices)


@given(documents)
def test_counts_agree_with_brute_force(tokens, texts):
    assume(any("x" in text for text in texts))
    corpus = tokens(*(" ".join(text).replace(".", "o") for text in texts))
    for row in choose(corpus, "x", "a,b").itertuples():
        holding = [text for text in texts if row.synonym in text]
        near = sum(
            any("x" in text[max(0, place - 10) : place + 11] for place, word in enumerate(text) if word == row.synonym)
            for text in holding
        )
        assert (row.near_documents, row.synonym_documents) == (near, len(holding))
        assert not holding or row.score == near / len(holding)


def test_the_best_choice_is_first_and_an_absent_one_last(tokens, caplog):
    found = choose(tokens("levy tax", "levy tax", "levy duty", "duty calls"), "levy", "toll,duty,tax")
    assert found["synonym"].tolist() == ["tax", "duty", "toll"]
    assert found["score"].fillna(-1).tolist() == [1, 0.5, -1]
    assert found.attrs["absent"] == ["toll"]
    assert "'toll'" in caplog.text


def test_a_choice_may_be_a_phrase(tokens):
    found = choose(tokens("levy import duty", "import ban", "import duty"), "levy", ["import duty"])
    assert found["score"].tolist() == [0.5]


def test_the_unit_that_is_asked_for_counts():
    paragraphs = ["The car is an auto.", "The auto is red.", "A car passed the farm.", *["The farm is old."] * 3]
    corpus = tm.load_corpus([tm.Document("\n\n".join(paragraphs))], language="en")
    asked = {"method": "pmi-ir", "for_": "car", "among": "auto,farm"}
    assert tm.find_synonyms(corpus, **asked)["score"].tolist() == [1, 1]
    assert tm.find_synonyms(corpus, unit="paragraph", **asked)["score"].tolist() == [1 / 2, 1 / 4]

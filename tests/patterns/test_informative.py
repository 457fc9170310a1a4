import random
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import comb, exp, floor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine as tm
from tests import naive
from textmine.corpus.expressions import with_expressions
from textmine.corpus.selection import Selection
from textmine.errors import OptionError
from textmine.measures.rules import log_fisher_p
from textmine.options.corpus import SelectionOptions

NOUNS = [f"{a}{b}{c}et" for a in ("bl", "cr", "dr", "gr", "sp", "tr") for b in "aeiou" for c in "bdgkmnp"]


def sentence(rng, *planted, size=6):
    """Made-up nouns with function words between them, and the planted words at random places."""
    words = [*rng.sample(NOUNS, size - len(planted)), *planted]
    rng.shuffle(words)
    return (
        "The "
        + "".join(f"{word} {rng.choice(['near the', 'with the', 'under a'])} " for word in words[:-1])
        + f"{words[-1]}."
    )


def corpus_with(*plants, seed=0):
    """Each plant makes a sentence; it is put into every n-th of 300 documents."""
    rng = random.Random(seed)
    documents = []
    for number in range(300):
        lines = [sentence(rng), sentence(rng), *(make(rng) for every, make in plants if number % every == every - 1)]
        documents.append(tm.Document(" ".join(lines)))
    return tm.load_corpus(documents)


def sets_of(frame):
    sides = [frame[name].tolist() for name in ("items", "pattern", "antecedent", "consequent") if name in frame]
    return [frozenset(item for side in row for item in side) for row in zip(*sides, strict=True)]


def spelled(frame):
    return [" ".join(sorted(items)) for items in sets_of(frame)]


@pytest.fixture(scope="module")
def planted():
    return corpus_with(
        (5, lambda rng: sentence(rng, "gasket", "coolant")),
        (7, lambda rng: sentence(rng, "blood pressure", "warfarin")),
        (9, lambda rng: sentence(rng, "flange", "washer", "bolt")),
        (
            11,
            lambda rng: (
                f"{sentence(rng, 'scanner')[:-1]} {rng.choice(['does not', 'did not really', 'will never'])} work."
            ),
        ),
        (4, lambda rng: sentence(rng, "gasket")),
        (6, lambda rng: f"{sentence(rng)[:-1]} works."),
    )


PLANTED = ["coolant gasket", "blood_pressure warfarin", "bolt flange washer", "not_work scanner"]


@pytest.mark.parametrize("mine", [tm.mine_itemsets, tm.mine_rules])
def test_planted_associations_are_found_once_each_with_phrases_and_negation(planted, mine):
    found = mine(planted)
    assert sorted(spelled(found)) == sorted(PLANTED)
    assert found["p_value"].is_monotonic_increasing
    assert found["p_value"].max() < 1e-6
    assert (found["documents"] == found["count"]).all()
    assert found.attrs["summary"]["keep"] == "informative"


def test_a_rule_goes_in_its_more_confident_direction_unless_a_side_is_named(planted):
    assert tm.mine_rules(planted, containing="gasket").iloc[0, :2].tolist() == [["coolant"], ["gasket"]]
    assert tm.mine_rules(planted, antecedent="gasket").iloc[:, :2].to_numpy().tolist() == [[["gasket"], ["coolant"]]]
    assert tm.mine_rules(planted, antecedent="gasket", min_confidence=0.9).empty
    assert spelled(tm.mine_itemsets(planted, min_length=3)) == ["bolt flange washer"]


def test_kwic_finds_the_sentences_behind_each_row(planted):
    found = tm.mine_itemsets(planted)
    for items, count in zip(found["items"].tolist(), found["count"], strict=True):
        assert len(tm.concordance(planted, items)) == count
    negated = len(tm.concordance(planted, "not_work"))
    assert len(tm.concordance(planted, "work", joined=True)) == len(tm.concordance(planted, "work")) - negated > 0


@pytest.mark.parametrize("threshold", [{"min_count": 20}, {"min_support": 0.02}, {"top": 30}])
def test_a_threshold_asks_for_the_complete_list(planted, threshold):
    found = tm.mine_itemsets(planted, **threshold)
    assert (found.attrs["summary"]["keep"], list(found)) == ("all", ["items", "count", "support"])
    assert "gasket" in spelled(found)
    assert set(spelled(tm.mine_itemsets(planted, keep="informative", **threshold))) == set(PLANTED)


def test_workers_shards_and_algorithm_change_nothing(planted):
    texts = planted.sentences(range(planted.n_sentences)).groupby("document", sort=False)["text"].agg(" ".join)
    in_shards = tm.load_corpus(map(tm.Document, texts), shard_size=20_000, workers=1)
    assert len(in_shards.shards) > 2
    pd.testing.assert_frame_equal(tm.mine_rules(in_shards, workers=3, algorithm="apriori"), tm.mine_rules(planted))


def test_one_document_copies_and_stock_phrasing_are_no_findings():
    corpus = corpus_with(
        (300, lambda rng: " ".join(sentence(rng, "turbine", "impeller") for _ in range(40))),
        (10, lambda rng: f"Storm closes harbour as ferry crews await orders from {rng.choice(NOUNS)}."),
        (6, lambda rng: f"{sentence(rng, size=3)[:-1]} has a piston near the {rng.choice(NOUNS)} with a crankshaft."),
    )
    assert spelled(tm.mine_itemsets(corpus)) == ["crankshaft piston"]
    assert "impeller turbine" in spelled(tm.mine_itemsets(corpus, min_count=30, kind="all"))


def test_short_statements_count_but_a_closing_line_of_long_documents_does_not():
    wordings = ["The battery is swollen.", "My battery is very swollen.", "A swollen battery."]
    corpus = corpus_with(
        (5, lambda rng: rng.choice(wordings)),
        (3, lambda rng: " ".join([*(sentence(rng, size=3) for _ in range(6)), "Reprints are with the archivist."])),
    )
    assert spelled(tm.mine_itemsets(corpus)) == ["battery swollen"]


@pytest.mark.parametrize(
    ("language", "text", "items"),
    [
        ("en", "The pump does not really start, and it is not very quiet.", {"not_start", "not_quiet"}),
        ("en", "It is not only quiet. The pump starts, but the fan does not.", set()),
        ("de", "Die Pumpe funktioniert nicht.", {"not_funktionieren"}),
        ("fr", "Elle ne trouve pas la porte.", {"not_trouver"}),
    ],
)
def test_negation(language, text, items):
    selection = with_expressions(Selection(tm.load_corpus([tm.Document(text)], language=language), SelectionOptions()))
    assert {word for word in selection.words.text.to_pylist() if "_" in word} == items


def test_real_text_opens_with_its_own_subjects(sample):
    first = spelled(tm.mine_rules(sample).head(100))
    assert len(first) > 50
    words = {word for row in first for word in row.split()}
    assert words.isdisjoint({"get", "say", "make", "take", "united"})
    assert not {"play role", "man woman", "last year"} & set(first)
    assert any("medicare" in row for row in first)


def shuffled(rng, sentences):
    words = [word for one in sentences for word in one]
    rng.shuffle(words)
    return [[words.pop() for _ in one] for one in sentences]


def test_shuffled_words_give_nothing_though_units_differ_widely_in_length():
    rng = random.Random(0)
    weights = [1 / rank for rank in range(3, 403)]
    sentences = [rng.choices(range(400), weights, k=rng.choice([2, 3, 4, 5, 40])) for _ in range(2000)]
    runs = [
        tm.mine_itemsets(shuffled(rng, sentences), keep="informative", min_count=20, max_length=3) for _ in range(10)
    ]
    assert sum(map(len, runs)) == 0


@pytest.mark.parametrize("seed", range(3))
def test_p_values_agree_with_brute_force(seed):
    rng = random.Random(seed)
    groups = ["ab", "cde", "fg"]
    rows = [set(rng.choice(groups)) if rng.random() < 0.5 else set() for _ in range(500)]
    for row in rows:  # units of one length, so that length explains nothing
        while len(row) < 4:
            row.add(rng.choice("abcdefghijklmnopqrstuvwxyz"))

    def p_value(items):
        tails = []
        for left in naive.subsets(items, range(1, len(items))):
            both, x, y = (naive.count(rows, part) for part in (items, left, items - left))
            tails.append(naive.fisher_p(both, x, y, x + y - both + floor((len(rows) - x - y + both) / 1.5)))
        return float(max(tails) * 2 * comb(26, len(items)))

    found = tm.mine_itemsets(rows, keep="informative", max_length=3)
    assert sorted(spelled(found)) == ["a b", "c d e", "f g"]
    assert found["p_value"].tolist() == pytest.approx([p_value(items) for items in sets_of(found)], rel=1e-6, abs=0)
    assert all(p_value(frozenset(pair)) > 0.05 for pair in combinations("acfxy", 2))


@given(st.lists(st.integers(0, 60), min_size=4, max_size=4).filter(any))
def test_fishers_test(cells):
    both, x, y, n = cells[0], cells[0] + cells[1], cells[0] + cells[2], sum(cells)
    found = exp(log_fisher_p(*np.array([[both], [x], [y], [n]]))[0])
    assert found == pytest.approx(float(naive.fisher_p(both, x, y, n)), rel=1e-9, abs=0)


def test_a_sequence_needs_its_order():
    rng = random.Random(0)
    rows = []
    for number in range(1500):
        row = rng.sample(NOUNS, 6)
        if number % 15 < 2:
            places = rng.sample(range(6), 2)
            pair, places = (("second", "first"), sorted(places)[::-1]) if number % 15 else (("either", "way"), places)
            row[places[0]], row[places[1]] = pair
        rows.append(row)
    found = tm.mine_sequences(rows, keep="informative")
    assert found["pattern"].tolist() == [["first", "second"]]
    assert found[["count", "confidence", "documents"]].to_numpy().tolist() == [[100, 1, 100]]
    # Only the two planted pairs are common enough for an order to pass, and each has two orders.
    assert found["p_value"][0] == pytest.approx(4 / 2**100, rel=1e-6, abs=0)
    assert sorted(spelled(tm.mine_itemsets(rows, keep="informative"))) == ["either way", "first second"]


@pytest.mark.parametrize("step", ["word", "sentence"])
def test_sequences_of_text(step):
    def story(rng):
        first, second = sentence(rng, "corrosion", size=3), sentence(rng, "shutdown", size=3)
        return f"{first} {second}" if step == "sentence" else f"{first[:-1]} before t{second[1:]}"

    found = tm.mine_sequences(corpus_with((4, story)), step=step, boilerplate="keep")
    assert np.ravel(found["pattern"].tolist()).tolist() == ["corrosion", "shutdown"]
    assert found[["count", "documents"]].to_numpy().tolist() == [[75, 75]]


@pytest.fixture(scope="module")
def reviews():
    """A crack, which always comes with a carton, is bad; so is a lid with a hinge. A box tells nothing."""
    rng = random.Random(0)
    rows = []
    for number in range(900):
        words = {word for word in ("lid", "hinge", "box") if rng.random() < 0.35}
        words |= {"crack", "carton"} if number % 10 == 0 else set()
        is_bad = "crack" in words or {"lid", "hinge"} <= words or rng.random() < 0.1
        text = " ".join(sentence(rng, word, size=2) for word in [*sorted(words), rng.choice(NOUNS)])
        rows.append({"text": text, "rating": 1 if is_bad else rng.choice([4, 5]), "shop": "one"})
    return tm.load_corpus(pd.DataFrame([*rows, {"text": "The crack.", "rating": None, "shop": "one"}]))


def test_a_target_is_predicted_by_sets_that_beat_their_parts(reviews):
    found = tm.mine_rules(reviews, target="rating", consequent="rating=1")
    rules = {" ".join(words): row for words, row in zip(found["antecedent"].tolist(), found.itertuples(), strict=True)}
    assert {"hinge lid", "carton"} <= rules.keys() <= {"hinge lid", "carton", "hinge", "lid"}
    assert (rules["carton"].confidence, rules["carton"].coverage) == (1, 0.1)
    assert (found.attrs["summary"]["unit"], found.attrs["summary"]["documents_without_value"]) == ("document", 1)
    lines = tm.concordance(reviews, ["hinge", "lid", "rating=1"], unit="document")
    assert lines["document"].nunique() == rules["hinge lid"].count


def test_all_rules_about_a_binned_target_agree_with_brute_force(reviews):
    found = tm.mine_rules(reviews, target="rating", bins="3,", min_count=60, max_length=3)
    labels = reviews.documents()["rating"][:-1].astype(float).map(lambda n: "rating=1" if n < 3 else "rating=4..5")
    rows = [
        {*row, label}
        for row, label in zip(tm.make_transactions(reviews, unit="document").to_lists(), labels, strict=False)
    ]
    words = {"lid", "hinge", "box", "crack", "carton"}
    expected = naive.rules([row & (words | set(labels)) for row in rows], 60, Fraction(1, 2), 3, 1)
    about_labels = {left | right: n for (left, right), n in expected.items() if right.isdisjoint(words)}
    assert dict(zip(sets_of(found), found["count"], strict=True)) == about_labels


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "ratng"}, "Did you mean 'rating'"),
        ({"target": "shop"}, "only the value 'one'.*rating"),
        ({"bins": 3}, "give target"),
        ({"measure": "p_value", "min_count": 9}, "Only informative"),
    ],
)
def test_options_that_cannot_work(reviews, options, message):
    with pytest.raises(OptionError, match=message):
        tm.mine_rules(reviews, **options)


@pytest.mark.parametrize("mine", [tm.mine_rules, partial(tm.mine_itemsets, kind="all"), tm.mine_sequences])
def test_long_transcripts_without_punctuation_give_a_short_table_and_advice(mine, caplog):
    rng = random.Random(0)
    corpus = tm.load_corpus([tm.Document(" the ".join(rng.choices(NOUNS, k=2500))) for _ in range(10)])
    assert 100 < len(mine(corpus)) <= 21_000
    assert "unit to window" in caplog.text


def test_the_automatic_count_rises_where_a_common_word_would_take_too_much_memory(monkeypatch):
    lists = [["hub", f"rare{number % 40}", f"common{number % 4}"] for number in range(200)]
    search = {"keep": "informative", "containing": "hub"}
    assert tm.mine_itemsets(lists, **search).attrs["summary"]["min_count"] == 3
    monkeypatch.setattr("textmine.patterns.search._MOST_BITS", 200 * 10)  # room for ten items
    assert tm.mine_itemsets(lists, **search).attrs["summary"]["min_count"] == 6

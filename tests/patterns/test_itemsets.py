import random
import tracemalloc
from math import comb
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import textmine as tm
from tests import naive
from textmine.corpus.transactions import Rows
from textmine.errors import BudgetError, InputError, OptionError
from textmine.patterns import eclat
from textmine.patterns import lists as list_reading
from textmine.patterns.tabulating import list_column, order_rows

ALGORITHMS = pytest.mark.parametrize("algorithm", ["eclat", "apriori"])
KINDS = pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
baskets = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=8), max_size=14)
lengths = st.none() | st.integers(1, 4)


def counts(frame):
    assert len(set(map(tuple, frame["items"].tolist()))) == len(frame)
    return dict(zip(map(frozenset, frame["items"].tolist()), frame["count"], strict=True))


def spelled(frame):
    return dict(zip(map("".join, frame["items"].tolist()), frame["count"], strict=True))


def lists(*words):
    return [list(word) for word in words]


@ALGORITHMS
@KINDS
@given(baskets, st.integers(1, 4), lengths)
def test_agrees_with_brute_force(algorithm, kind, transactions, min_count, max_length):
    found = tm.mine_itemsets(transactions, kind=kind, algorithm=algorithm, min_count=min_count, max_length=max_length)
    assert counts(found) == naive.itemsets(transactions, min_count, kind, max_length)
    keys = [(-n, len(items), items) for items, n in zip(found["items"].tolist(), found["count"], strict=True)]
    assert keys == sorted(keys)


@ALGORITHMS
@KINDS
@given(baskets, st.sets(st.sampled_from("abcd"), max_size=3), st.sets(st.sampled_from("dg")), lengths)
def test_item_constraints(algorithm, kind, transactions, containing, excluding, max_length):
    options = {"containing": sorted(containing), "excluding": sorted(excluding), "max_length": max_length}
    found = tm.mine_itemsets(transactions, kind=kind, algorithm=algorithm, min_count=1, **options)
    expected = naive.itemsets([set(one) - excluding for one in transactions], 1, kind, max_length)
    assert counts(found) == {items: n for items, n in expected.items() if containing <= items}


@ALGORITHMS
@KINDS
@settings(max_examples=15)
@given(baskets.filter(any), st.sets(st.sampled_from("bdf"), min_size=1), st.sets(st.sampled_from("ab")))
def test_patterns_that_hold_a_concept(tokens, algorithm, kind, transactions, concepts, containing):
    corpus = tokens("\n".join(map(" ".join, transactions)))
    options = {"lexicon": {word: word for word in concepts}, "with_concept": True, "containing": sorted(containing)}
    found = tm.mine_itemsets(corpus, kind=kind, algorithm=algorithm, min_count=1, **options)
    expected = naive.itemsets(transactions, 1, kind)
    assert counts(found) == {items: n for items, n in expected.items() if items & concepts and containing <= items}


@ALGORITHMS
@pytest.mark.parametrize("kind", ["all", "closed"])
@given(baskets, st.integers(1, 20))
def test_top_is_the_head_of_the_whole_table(algorithm, kind, transactions, top):
    whole = tm.mine_itemsets(transactions, kind=kind, min_count=1)
    pd.testing.assert_frame_equal(tm.mine_itemsets(transactions, kind=kind, top=top, algorithm=algorithm), whole[:top])


@KINDS
def test_bitmaps_of_many_words_and_buffers_that_grow(kind, monkeypatch):
    monkeypatch.setattr(eclat, "_FIRST_CAPACITY", 4)
    rng = random.Random(1)
    transactions = [[item for item in range(9) if rng.random() < 0.1 * (item + 1)] for _ in range(700)]
    assert counts(tm.mine_itemsets(transactions, kind=kind, min_count=9)) == naive.itemsets(transactions, 9, kind)


@pytest.mark.parametrize("kind", ["closed", "maximal"])
@pytest.mark.parametrize("containing", [(), ("199",)])
def test_more_items_than_a_signature_has_bits_or_the_cache_has_room_for(kind, containing, monkeypatch):
    monkeypatch.setattr(eclat, "_CACHED_WORDS", 0)
    monkeypatch.setattr(eclat, "_TRIAL_ITEMS", 2)
    rng = random.Random(2)
    topics = [[*rng.sample(range(199), 6), 199] for _ in range(70)]
    transactions = [[str(item) for item in rng.choice(topics) if rng.random() < 0.9] for _ in range(900)]
    options = {"kind": kind, "min_count": 4, "containing": containing}
    found = tm.mine_itemsets(transactions, **options)
    assert len(found) > 50
    pd.testing.assert_frame_equal(found, tm.mine_itemsets(transactions, algorithm="apriori", **options))


@KINDS
def test_a_root_with_more_items_below_it_than_are_kept(kind):
    held = pd.DataFrame(np.random.default_rng(3).random((60_000, 9)) < np.linspace(0.6, 0.95, 9))
    options = {"kind": kind, "min_support": 0.3}
    pd.testing.assert_frame_equal(
        tm.mine_itemsets(held, **options), tm.mine_itemsets(held, algorithm="apriori", **options)
    )


def test_closed_sets_of_whole_documents_explode(sample):
    with pytest.raises(BudgetError):
        tm.mine_itemsets(sample, unit="document", min_count=5, max_patterns=100_000)


@given(
    st.lists(st.tuples(st.integers(1, 3), st.lists(st.sampled_from([0, 1, 2**30]), max_size=9).map(tuple)), unique=True)
)
def test_order_of_rows_that_do_not_fit_in_one_key(rows):
    offsets = np.cumsum([0] + [len(items) for _, items in rows])
    flat = np.array([item for _, items in rows for item in items], np.int32)
    order = order_rows(Rows(offsets, flat), np.array([n for n, _ in rows]))
    assert [rows[place] for place in order] == sorted(rows, key=lambda row: (-row[0], len(row[1]), row[1]))


@KINDS
def test_same_table_on_real_text_from_either_algorithm_and_any_workers(sample, kind):
    transactions = tm.make_transactions(sample)
    first = tm.mine_itemsets(transactions, kind=kind, workers=1)
    assert 1000 < len(first) < 10_000
    pd.testing.assert_frame_equal(first, tm.mine_itemsets(sample, kind=kind, workers=3))
    pd.testing.assert_frame_equal(first, tm.mine_itemsets(transactions, kind=kind, algorithm="apriori"))
    least = first.attrs["summary"]["min_count"]
    pd.testing.assert_frame_equal(first, tm.mine_itemsets(transactions, kind=kind, min_count=least))


@ALGORITHMS
def test_support_is_exact(algorithm):
    found = tm.mine_itemsets(lists("ab") * 7 + lists("c") * 18, min_support=0.28, kind="all", algorithm=algorithm)
    assert spelled(found) == {"c": 18, "a": 7, "b": 7, "ab": 7}


def test_small_cases():
    assert spelled(tm.mine_itemsets(lists("aab", "a"), min_count=1, kind="all")) == {"a": 2, "b": 1, "ab": 1}
    assert spelled(tm.mine_itemsets(lists("ab", "ac", "c"), min_count=1, kind="maximal")) == {"ab": 1, "ac": 1}
    assert tm.mine_itemsets([["a"], [], [], []], min_count=1)["support"].tolist() == [0.25]


def test_measures_and_least_length():
    transactions = lists("abc", "abc", "abc", "ab", "bc", "d")
    found = tm.mine_itemsets(transactions, min_count=3, min_length=2, measure="lift")
    assert spelled(found) == {"abc": 3, "ab": 4, "bc": 4}
    assert found["lift"].tolist() == pytest.approx([1.35, 1.2, 1.2])
    found = tm.mine_itemsets(transactions, min_count=3, measure="all_confidence")
    assert found["all_confidence"].tolist() == pytest.approx([1, 0.8, 0.8, 0.6])


@given(st.lists(st.lists(st.text("ab\0é", max_size=20) | st.just("a" * 16), max_size=4), max_size=9))
def test_strings_are_numbered_in_pieces_and_spelled_again(transactions):
    with patch.multiple(list_reading, _ITEMS_PER_PIECE=5, _FIRST_SLOT_BITS=2):
        rows, names = list_reading.encode_lists(transactions)
    assert names.to_pylist() == sorted({item for row in transactions for item in row})
    assert list_column(rows, names).tolist() == transactions


def test_large_results_are_ordered_in_parts(monkeypatch):
    monkeypatch.setattr(eclat, "_ITEMS_PER_PIECE", 500)
    rng = random.Random(4)
    transactions = [rng.sample(range(18), 14) for _ in range(300)]
    found = tm.mine_itemsets(transactions, kind="all", min_count=30, workers=3)
    keys = [(-n, len(items), items) for items, n in zip(found["items"].tolist(), found["count"], strict=True)]
    assert len(keys) > 40_000
    assert keys == sorted(keys)
    assert all(naive.count(transactions, items) == -n for n, _, items in keys[::2000])


def test_an_empty_result_has_its_columns_and_a_hint(caplog):
    found = tm.mine_itemsets(lists("a", "b"), min_support=0.9)
    assert (list(found), len(found)) == (["items", "count", "support"], 0)
    assert "Lower min_count" in caplog.text
    assert tm.mine_itemsets([["price"]], containing=["prize"]).empty
    assert "Did you mean 'price'?" in caplog.text


@ALGORITHMS
def test_memory_follows_the_tokens(algorithm):
    transactions = [[f"w{number}"] for number in range(100_000)]
    tm.mine_itemsets(transactions[:9], min_count=1, algorithm=algorithm)
    tracemalloc.start()
    assert len(tm.mine_itemsets(transactions, min_count=1, algorithm=algorithm, workers=2)) == 100_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500e6  # one bit for each item and transaction would be 1,250 MB


TWINS = [[f"w{number:02}" for number in range(40)]] * 2


@pytest.mark.parametrize("kind", ["closed", "maximal"])
def test_two_equal_sentences_give_one_set(kind):
    assert tm.mine_itemsets(TWINS, min_count=2, kind=kind)["items"].tolist() == TWINS[:1]


@ALGORITHMS
def test_an_explosion_is_refused_with_advice(algorithm):
    with pytest.raises(BudgetError, match=r"10,000,000 patterns.*max_length"):
        tm.mine_itemsets(TWINS, kind="all", algorithm=algorithm, min_count=2)


def test_an_automatic_threshold_shortens_the_sets_when_no_count_is_high_enough(caplog):
    assert len(tm.mine_itemsets(TWINS, kind="all")) == 40 + comb(40, 2) + comb(40, 3)
    assert "none has more than 3 items" in caplog.text


@ALGORITHMS
def test_the_budget_is_exact(algorithm):
    assert len(tm.mine_itemsets(lists("abcd"), min_count=1, kind="all", algorithm=algorithm, max_patterns=15)) == 15
    with pytest.raises(BudgetError):
        tm.mine_itemsets(lists("abcd"), min_count=1, kind="all", algorithm=algorithm, max_patterns=14)


def test_top_among_countless_ties():
    assert tm.mine_itemsets(TWINS, kind="all", top=41)["items"].tolist()[-2:] == [["w39"], ["w00", "w01"]]


def test_any_iterables_and_awkward_strings():
    expected = {frozenset(["a\0b"]): 2, frozenset(["a\0b", ""]): 1}
    assert counts(tm.mine_itemsets(iter([{"a\0b", ""}, np.array(["a\0b"], object)]), min_count=1)) == expected
    assert tm.mine_itemsets([(10, 2), (2,)], min_count=1, containing=[10])["items"].tolist() == [[2, 10]]


@pytest.mark.parametrize("source", [[["a", 1]], [["a", None]], [["a"], "bc"], [[["a"]]], 7, pd.DataFrame({"a": [2]})])
def test_bad_transactions(source):
    with pytest.raises(InputError):
        tm.mine_itemsets(source)


def test_options_for_text_are_not_ignored_on_transactions():
    with pytest.raises(OptionError, match="applies to a corpus"):
        tm.mine_itemsets(lists("ab"), unit="document")


@pytest.mark.parametrize("mine", [tm.mine_itemsets, tm.mine_sequences])
def test_the_miners_take_text_in_every_shape_that_load_corpus_does(mine):
    texts = pd.Series(["Oil rose.", None, "Oil rose."], dtype=object)
    documents = [tm.Document(text) for text in texts.dropna()]
    for source in (texts, texts.to_frame("text"), iter(documents)):
        pd.testing.assert_frame_equal(mine(source), mine(documents))


@pytest.mark.parametrize("shape", [np.array, csr_array])
def test_the_cells_of_a_one_hot_matrix_are_not_taken_for_items(shape):
    with pytest.raises(InputError, match="Give a DataFrame"):
        tm.mine_itemsets(shape([[True, False], [True, True]]))


@pytest.mark.parametrize(("item", "named"), [(1, 1), (1, np.array([1])), (1.0, [1.0])])
def test_constraints_name_numbers(item, named):
    assert tm.mine_itemsets([[item, 2], [2]], min_count=1, containing=named)["items"].tolist() == [[1, 2]]


def test_a_phrase_as_a_constraint_gets_advice(tokens, caplog):
    assert tm.mine_itemsets(tokens("a b"), containing="a b").empty
    assert "one item with phrases" in caplog.text

import random
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine as tm
from tests import naive
from textmine.errors import InputError

baskets = st.lists(st.lists(st.sampled_from("abcdef"), max_size=7), max_size=12)
shares = st.sampled_from(["0", "0.3", "0.5", "0.6", "0.8", "1"])
few = st.sets(st.sampled_from("abc"), max_size=2)


def keyed(frame):
    sides = zip(*(map(frozenset, frame[side].tolist()) for side in ("antecedent", "consequent")), strict=True)
    rules = dict(zip(sides, frame.to_dict("records"), strict=True))
    assert len(rules) == len(frame)
    return rules


def spelled(*transactions, **options):
    found = tm.mine_rules([list(one) for one in transactions], **{"min_count": 1} | options)
    return {f"{''.join(sorted(left))}>{''.join(sorted(right))}": row for (left, right), row in keyed(found).items()}


@pytest.mark.parametrize("algorithm", ["eclat", "apriori"])
@given(baskets, st.integers(1, 3), shares, st.integers(2, 5), st.integers(1, 4))
def test_rules_and_measures_agree_with_brute_force(algorithm, transactions, least, share, length, width):
    settings = {"min_count": least, "min_confidence": float(share), "max_length": length, "max_consequent": width}
    frame = tm.mine_rules(transactions, algorithm=algorithm, fisher=True, **settings)
    found = keyed(frame)
    assert {rule: row["count"] for rule, row in found.items()} == naive.rules(
        transactions, least, Fraction(share), length, width
    )
    for rule, row in found.items():
        expected = {name: float(value) for name, value in naive.rule_measures(transactions, *rule).items()}
        assert {name: row[name] for name in expected} == pytest.approx(expected, nan_ok=True)
    order = list(zip(-frame["count"], -frame["confidence"], strict=True))
    assert order == sorted(order)


@given(baskets, few, few, st.booleans(), st.sampled_from(["0", "1", "1.2"]), st.integers(2, 3))
def test_constraints_and_redundancy(transactions, left, right, drop, lift, width):
    settings = {
        "antecedent": sorted(left),
        "consequent": sorted(right),
        "drop_redundant": drop,
        "max_consequent": width,
    }
    found = tm.mine_rules(transactions, min_count=1, max_length=5, min_confidence=0.4, min_lift=float(lift), **settings)
    assert set(keyed(found)) == {
        rule
        for rule in naive.rules(transactions, 1, Fraction("0.4"), 5, width)
        if left <= rule[0] and right <= rule[1]
        if naive.rule_measures(transactions, *rule)["lift"] >= Fraction(lift)
        if not (drop and naive.is_redundant(transactions, *rule))
    }


@given(baskets, st.integers(1, 30))
def test_top_is_the_head_of_the_whole_table(transactions, top):
    pd.testing.assert_frame_equal(tm.mine_rules(transactions, top=top), tm.mine_rules(transactions, min_count=1)[:top])


@given(baskets, st.sampled_from(["lift", "conviction", "fisher_p"]), st.integers(1, 9))
def test_top_takes_the_best_by_the_measure(transactions, measure, top):
    whole = tm.mine_rules(transactions, min_count=1, fisher=True)
    expected = whole.sort_values(measure, ascending=measure == "fisher_p", kind="stable", ignore_index=True)[:top]
    pd.testing.assert_frame_equal(
        tm.mine_rules(transactions, min_count=1, fisher=True, measure=measure, top=top), expected
    )


def test_a_table_of_orders():
    orders = pd.DataFrame({"order": [1, 2, 1, 2, 3], "item": ["whole milk", "tea", "tea", "whole milk", "tea"]})
    found = tm.mine_rules(orders, basket_column="order", item_column="item", min_confidence=1)
    assert list(keyed(found)) == [({"whole milk"}, {"tea"})]


def test_small_cases():
    assert "a>b" in spelled(*["ab"] * 4, "a", "c", min_confidence=0.8)
    assert max(row["confidence"] for row in spelled("aab", "a").values()) == 1
    assert spelled("ab", "ab", "b", "c")["a>b"]["conviction"] == float("inf")
    assert spelled("ab", "a", "a", "c", min_confidence=0)["a>b"]["support"] == 0.25
    exactly = spelled("abc", "abc", "abc", "ab", "bc", min_support=0.4, min_confidence=0.8)
    assert set(exactly) == {"a>b", "b>a", "b>c", "c>b", "ac>b"}
    concise = spelled("abc", "abc", "b", drop_redundant=True)
    assert "a>c" in concise
    assert "ab>c" not in concise


@pytest.mark.parametrize("sparse", [False, True])
def test_agrees_with_mlxtend_both_ways(sparse):
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    rng = random.Random(0)
    one_hot = pd.DataFrame({item: [rng.random() < 0.55 for _ in range(200)] for item in "zyxwvu"})
    given_frame = one_hot.astype(pd.SparseDtype(bool, False)) if sparse else one_hot
    theirs = fpgrowth(one_hot, min_support=0.0499, use_colnames=True)
    ours = tm.to_mlxtend(tm.mine_itemsets(given_frame, min_support=0.0499, kind="all"))
    assert dict(zip(ours.itemsets, ours.support, strict=True)) == dict(
        zip(theirs.itemsets, theirs.support, strict=True)
    )

    expected = association_rules(ours, len(one_hot), min_threshold=0.4321)
    found = keyed(tm.mine_rules(given_frame, min_support=0.0499, min_confidence=0.4321, max_length=6, max_consequent=5))
    assert len(found) == len(expected) > 100
    names = [
        "support",
        "confidence",
        "lift",
        "conviction",
        "leverage",
        "jaccard",
        "certainty",
        "kulczynski",
        "zhangs_metric",
    ]
    for row in expected.to_dict("records"):
        own = found[row["antecedents"], row["consequents"]]
        assert [own[name] for name in names] == pytest.approx([row[name] for name in names])


def test_closed_sets_are_not_handed_to_mlxtend():
    with pytest.raises(InputError, match='kind="all"'):
        tm.to_mlxtend(tm.mine_itemsets([["a", "b"]], min_count=1))


def test_transcripts_without_punctuation_give_some_thousands_of_rules_and_advice(tokens, caplog):
    corpus = tokens(*(" ".join(f"w{n}" for n in range(300) if n % 50 != own) for own in range(10)))
    assert 0 < len(tm.mine_rules(corpus)) < 100_000
    assert "unit" in caplog.text and "window" in caplog.text

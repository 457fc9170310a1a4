import json
import math
import random
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine as tm
from tests.sequences import naive_sequences as naive
from textmine.errors import BudgetError, InputError, OptionError
from textmine.sequences import growth as sequence_growth

COLUMNS = ["pattern", "count", "support", "confidence", "lift"]


def as_pattern(listed):
    return tuple(tuple(element) if isinstance(element, list) else (element,) for element in listed)


def counts(frame):
    found = dict(zip(map(as_pattern, frame["pattern"].tolist()), frame["count"].tolist(), strict=True))
    assert len(found) == len(frame)
    return found


def letters(*sequences, **options):
    frame = tm.mine_sequences([list(sequence) for sequence in sequences], **{"min_count": 1} | options)
    return dict(zip(map("".join, frame["pattern"].tolist()), frame["count"].tolist(), strict=True))


def random_sequences(rng, of_sets):
    """Some are near copies, since closed patterns differ from the rest only where sequences overlap."""

    def element():
        return set(rng.sample("abcd", rng.randint(0, 2))) if of_sets else {rng.choice("abcd")}

    sequences = [[element() for _ in range(rng.randint(1, 4 if of_sets else 7))] for _ in range(rng.randint(1, 4))]
    copied = rng.choices(sequences, k=rng.randint(0, 3))
    return sequences + [[kept if rng.random() < 0.8 else element() for kept in sequence] for sequence in copied]


def as_input(sequences, of_sets):
    return sequences if of_sets else [[min(element) for element in sequence] for sequence in sequences]


@pytest.mark.parametrize("of_sets", [False, True])
@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
@pytest.mark.parametrize("max_gap", [None, 0, 1, 2])
def test_agrees_with_enumeration(of_sets, kind, max_gap, monkeypatch):
    rng = random.Random(f"{of_sets}{kind}{max_gap}")
    for _ in range(30):
        monkeypatch.setattr(sequence_growth, "ENTRIES_AT_ONCE", rng.choice([20, 10**6]))
        sequences = random_sequences(rng, of_sets)
        options = {"min_count": rng.randint(1, 3), "max_gap": max_gap, "kind": kind}
        options["max_length"] = rng.choice([1, 2, 3, 5, 9 if kind == "all" else None])
        found = tm.mine_sequences(as_input(sequences, of_sets), **options)
        assert counts(found) == naive.mine(sequences, **options), (sequences, options)


@given(
    rng=st.randoms(use_true_random=True),
    of_sets=st.booleans(),
    kind=st.sampled_from(["all", "closed", "maximal"]),
    max_gap=st.sampled_from([None, 0, 1]),
    containing=st.sets(st.sampled_from("ab")),
    excluding=st.sets(st.sampled_from("bc"), max_size=1),
    min_confidence=st.sampled_from([None, 0, 0.5, 1]),
)
def test_constraints_and_rules(rng, of_sets, kind, max_gap, containing, excluding, min_confidence):
    sequences = random_sequences(rng, of_sets)
    options = {"min_count": 1, "max_gap": max_gap, "kind": kind, "max_length": 4}
    found = tm.mine_sequences(
        as_input(sequences, of_sets),
        containing=containing,
        excluding=excluding,
        min_confidence=min_confidence,
        **options,
    )
    sequences = [[element - excluding for element in sequence] for sequence in sequences]
    everything = naive.count_all(sequences, max_gap)
    assert counts(found) == {
        pattern: count
        for pattern, count in naive.mine(sequences, **options).items()
        if containing <= set().union(*pattern)
        if min_confidence is None or (len(pattern) > 1 and Fraction(count, everything[pattern[:-1]]) >= min_confidence)
    }
    for listed, count, support, confidence, lift in zip(*(found[name].tolist() for name in COLUMNS), strict=True):
        pattern = as_pattern(listed)
        assert support == count / len(sequences)
        if len(pattern) == 1:
            assert math.isnan(confidence)
            assert math.isnan(lift)
        else:
            assert confidence == count / everything[pattern[:-1]]
            assert lift == pytest.approx(confidence * len(sequences) / everything[pattern[-1:]])


def test_the_first_match_of_a_prefix_is_not_enough():
    assert letters("aaab", max_gap=0)["ab"] == 1


def test_a_gap_limit_can_rule_out_part_of_a_frequent_pattern():
    assert set(letters("abc", max_gap=0)) == {"a", "b", "c", "ab", "bc", "abc"}


def test_closed_patterns():
    found = letters("caabc", "abcb", "cabc", "abbca", kind="closed", min_count=2)
    assert found == {"aa": 2, "ca": 3, "cb": 3, "abb": 2, "abc": 4, "cabc": 2}


def test_thresholds_are_inclusive():
    assert "ab" in letters(*["ab"] * 7, *["c"] * 18, min_support=0.28)
    assert letters(*["ab"] * 4, "a", "c", min_confidence=0.8) == {"ab": 4}
    assert letters(*["ab"] * 4, "a", "c", min_lift=1.2) == {"ab": 4}
    assert letters(*["ab"] * 4, "a", "c", min_lift=1.21) == {}


def test_lengths():
    assert max(map(len, letters("abcdefg"))) == 4
    assert set(map(len, letters("abcdefg", min_length=6))) == {6}
    assert set(map(len, letters("abcdefg", min_length=2, max_length=3))) == {2, 3}


def test_order_and_top():
    everything = letters("bca", "bac", "ba", "c")
    assert list(everything) == ["a", "b", "c", "ba", "bc", "ac", "ca", "bac", "bca"]
    for top in (1, 4, 6, 50):
        assert list(letters("bca", "bac", "ba", "c", min_count=None, top=top)) == list(everything)[:top]


@pytest.mark.parametrize("max_gap", [None, 0, 3])
@pytest.mark.parametrize("kind", ["closed", "maximal"])
def test_two_equal_long_sentences_are_one_pattern(kind, max_gap):
    words = [f"w{number % 31}" for number in range(40)]
    for max_length in (None, 40):
        found = tm.mine_sequences([words, words], min_count=2, kind=kind, max_gap=max_gap, max_length=max_length)
        assert found["pattern"].tolist() == [words]


def test_an_explosion_is_refused_with_advice():
    words = [f"w{number}" for number in range(40)]
    with pytest.raises(BudgetError, match="closed or maximal"):
        tm.mine_sequences([words, words], min_count=2, max_length=40, max_patterns=100_000)
    assert len(tm.mine_sequences([words, words], top=50, max_length=40, max_patterns=100_000)) == 50


@pytest.mark.parametrize("source", [[], [[]], [[set()]], [["a"], ["b"]]])
@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
def test_an_empty_result_has_all_its_columns(source, kind):
    found = tm.mine_sequences(source, min_count=2, kind=kind)
    assert (len(found), list(found)) == (0, COLUMNS)


def test_a_lone_sequence_gives_a_hint(caplog):
    assert tm.mine_sequences([["a", "b", "a", "b"]], min_count=2).empty
    assert "only one sequence" in caplog.text


def test_an_unknown_word_gives_a_hint(caplog):
    assert tm.mine_sequences([["crude", "oil"]], containing="crud").empty
    assert "Did you mean 'crude'" in caplog.text


@pytest.mark.parametrize(
    ("source", "options", "error"),
    [
        ([{"a", "b"}], {}, InputError),
        ([["a", {"b"}]], {}, InputError),
        ([[{"a"}, "b"]], {}, InputError),
        ([["a", None]], {}, InputError),
        ([1, 2], {}, InputError),
        (pd.DataFrame({"a": [True]}), {}, InputError),
        ([["a"]], {"step": "sentence"}, OptionError),
        ([["a"]], {"pos": "NOUN"}, OptionError),
        ([["a"]], {"with_concept": True}, OptionError),
        ([["a"]], {"min_length": 3, "max_length": 2}, OptionError),
    ],
)
def test_bad_input(source, options, error):
    with pytest.raises(error):
        tm.mine_sequences(source, **options)


def test_numbers_stay_numbers():
    assert tm.mine_sequences([[10, 2], [10, 2]], min_count=2)["pattern"].tolist() == [[2], [10], [10, 2]]


def test_a_word_that_is_left_out_keeps_its_position():
    corpus = tm.load_corpus([tm.Document("The price of oil rose. Traders cheered.")])
    assert (("price",), ("oil",)) not in counts(tm.mine_sequences(corpus, min_count=1, max_gap=0))
    assert (("price",), ("oil",)) in counts(tm.mine_sequences(corpus, min_count=1, max_gap=1))
    assert (("oil",), ("trader",)) not in counts(tm.mine_sequences(corpus, min_count=1))
    assert (("oil",), ("trader",)) in counts(tm.mine_sequences(corpus, min_count=1, unit="document"))


@pytest.mark.parametrize("max_gap", [None, 0])
def test_steps_of_a_sentence(tokens, max_gap):
    rng = random.Random(1)
    documents = [[rng.choices("abcde", k=rng.randint(1, 3)) for _ in range(rng.randint(1, 4))] for _ in range(12)]
    corpus = tokens(*("\n".join(map(" ".join, document)) for document in documents), shard_size=30)
    found = tm.mine_sequences(corpus, step="sentence", min_count=2, max_gap=max_gap)
    assert len(corpus.shards) > 2
    assert counts(found) == naive.mine([list(map(set, document)) for document in documents], 2, max_gap, max_length=4)


def test_concepts_of_a_lexicon():
    corpus = tm.load_corpus([tm.Document("Crude oil prices rose. Petroleum prices rose. Gold prices rose.")])
    lexicon = {"crude oil": "OIL", "petroleum": "OIL"}
    found = tm.mine_sequences(corpus, lexicon=lexicon, with_concept=True, min_count=2, max_gap=0)
    assert found["pattern"].tolist() == [["OIL"], ["OIL", "price"], ["OIL", "price", "rise"]]


def test_defaults_do_not_depend_on_workers(sample):
    found = tm.mine_sequences(sample, keep="all", workers=1)
    assert 1000 < len(found) < 30_000
    assert found["count"].min() == found.attrs["summary"]["min_count"]
    pd.testing.assert_frame_equal(found, tm.mine_sequences(sample, keep="all", workers=3))


def test_a_disclaimer_does_not_fill_the_results():
    disclaimer = " ".join(f"Clause{number}" for number in range(60)) + "."
    documents = [tm.Document(f"Oil prices rose on day {day}.\n\n{disclaimer}") for day in range(12)]
    assert "clause" not in str(tm.mine_sequences(documents)["pattern"].tolist())


def test_command(cli, tmp_path):
    path = tmp_path / "in.txt"
    path.write_text("a b\nc\n\nb a\nc\n")
    rows = cli("sequences", path, "--format", "tokens", "--step", "sentence", "--kind", "closed").rows
    assert [(row["pattern"], row["count"]) for row in rows] == [("a | b || c", "2")]
    assert cli("sequences", path, "--format", "tokens", "-o", tmp_path / "out.jsonl").status == 0
    first = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert first == {"pattern": ["a"], "count": 2, "support": 0.5, "confidence": None, "lift": None}

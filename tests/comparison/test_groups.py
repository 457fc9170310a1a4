import numpy as np
import pandas as pd
import pytest
from scipy import stats

import textmine as tm
from textmine.comparison.statistics import corrected_p


def desks(number, random):
    desk = ("news", "sport", "trade")[number % 3]
    lines = [{"news": "vote", "sport": "goal", "trade": "tariff"}[desk]] * (random.random() < 0.6)
    # Every desk has both words, and only one has them in the same sentence.
    lines += ["red card"] if desk == "sport" else ["red", "card"]
    lines += ["zebra " * 200] * (number == 0) + ["zebra"] * (number in (3, 6, 9, 12, 15))
    return lines, {"desk": desk, "paper": "Post", "score": str(number)}


@pytest.fixture(scope="module")
def corpus(plant):
    return plant(desks)


def test_planted_items_lead_their_groups_and_one_document_carries_nothing(corpus):
    table = tm.compare_groups(corpus, by="desk")
    assert list(table.columns[:6]) == ["group", "item", "count", "other_count", "log_likelihood", "log_ratio"]
    assert set(zip(table["group"], table["item"], table["kind"], strict=True)) == {
        ("news", "vote", "word"),
        ("sport", "goal", "word"),
        ("sport", "card + red", "set"),
        ("trade", "tariff", "word"),
    }
    assert table["group"].tolist()[:3] == ["news", "sport", "trade"]
    assert table.set_index("item").loc["card + red", ["count", "other_count", "documents"]].tolist() == [80, 0, 80]


def test_the_measures_agree_with_scipy(corpus):
    tokens = corpus.to_frame().merge(corpus.documents(), on="document")
    counts = pd.crosstab(tokens["lemma"], tokens["desk"])
    table = tm.compare_groups(corpus, by="desk", kinds="word", max_p=1)
    assert len(table) > 150
    for row in table[::5].itertuples():
        own, others = counts[row.group], counts.drop(columns=row.group).sum(axis=1)
        cells = [[side[row.item], side.sum() - side[row.item]] for side in (own, others)]
        assert (row.count, row.other_count) == (cells[0][0], cells[1][0])
        assert row.log_likelihood == pytest.approx(stats.chi2_contingency(cells, False, "log-likelihood").statistic)
        ratio = row.count / own.sum() / ((row.other_count or 0.5) / others.sum())
        assert row.log_ratio == pytest.approx(np.log2(ratio))


def test_the_correction_agrees_with_scipy():
    chi_square = np.random.default_rng(0).chisquare(2, 200)
    expected = stats.false_discovery_control(stats.chi2.sf(chi_square / 1.5, 1))
    assert corrected_p(chi_square, np.full(200, 1.5), 200) == pytest.approx(expected)


def test_random_groups_of_real_speeches_have_next_to_no_key_items(sample):
    texts = sample.sentences(range(sample.n_sentences)).groupby("document")["text"].agg(" ".join)
    halves = pd.DataFrame({"text": texts.tolist()[::2]}).assign(half=lambda rows: np.arange(len(rows)) % 2)
    assert len(tm.compare_groups(halves, by="half", kinds="word,phrase")) == 0


def test_two_documents_can_be_compared_and_a_phrase_stands_for_its_words():
    texts = ["We flew to Los Angeles. It does not work. ", "We flew home. It works well. "]
    varied = [" ".join(f"{text} The item{number} came." for number in range(30)) for text in texts]
    table = tm.compare_groups(pd.DataFrame({"text": varied, "book": ["a", "b"]}), by="book", boilerplate="keep")
    first = set(table.query("group == 'a'")["item"])
    assert {"los_angeles", "not_work"} <= first and not {"los", "angeles"} & first


def test_numbers_are_binned_and_top_is_for_each_group(corpus):
    table = tm.compare_groups(corpus, by="score", bins=2, max_p=1, top=3, kinds="word")
    assert table["group"].tolist() == ["0..119", "120..239"] * 3


@pytest.mark.parametrize(("key", "cause"), [("dusk", "Did you mean 'desk'"), ("paper", "only the value 'Post'")])
def test_an_unusable_key_lists_the_usable_ones(corpus, key, cause):
    with pytest.raises(tm.TextmineError, match=f"{cause}.*desk, score"):
        tm.compare_groups(corpus, by=key)


def test_shards_and_workers_do_not_show(plant, corpus):
    sharded = plant(desks, shard_size=3000, workers=1)
    expected = tm.compare_groups(corpus, by="desk", max_p=1)
    pd.testing.assert_frame_equal(tm.compare_groups(sharded, by="desk", max_p=1, workers=3), expected)


def test_the_command_draws_a_picture(cli, corpus, tmp_path):
    corpus.save(tmp_path / "index")
    assert cli("compare", tmp_path / "index", "--by", "desk", "-o", tmp_path / "key.svg").status == 0
    assert all(f">{text}<" in (tmp_path / "key.svg").read_text("utf-8") for text in ("sport", "goal", "card + red"))

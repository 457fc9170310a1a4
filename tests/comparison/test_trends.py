import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import textmine as tm
from textmine.comparison.statistics import trend_tests
from textmine.options.layouts import TRENDS

MONTHS = [month for month in range(1, 13) if month != 5]


def tickets(number, random):
    month = MONTHS[number % len(MONTHS)]
    lines = ["login"] * random.poisson(month / 6) + ["fax"] * random.poisson((13 - month) / 8)
    lines += ["zebra " * 300] * (number == 10)
    day = 1 + number % 28
    return lines, {"opened": f"{day}/{month}/2024", "unclear": f"{1 + number % 12}/{month}/2024", "step": f"{month}"}


@pytest.fixture(scope="module")
def corpus(plant):
    return plant(tickets, documents=440)


def test_what_rises_and_falls_is_found_with_its_series(corpus):
    table = tm.find_trends(corpus, by="opened", every="month").set_index("item")
    assert np.sign(table["trend"]).to_dict() == {"login": 1, "fax": -1}
    tokens = corpus.to_frame().merge(corpus.documents(), on="document")
    shares = (tokens["lemma"] == "login").groupby(tokens["step"].astype(int)).mean()
    assert table.loc["login", [f"2024-{month:02}" for month in MONTHS]].tolist() == pytest.approx(shares.tolist())
    assert table.loc["login", "trend"] == pytest.approx(stats.theilslopes(shares, MONTHS).slope)


def test_plain_numbers_serve_as_time(corpus):
    by_number, by_date = tm.find_trends(corpus, by="step", top=1), tm.find_trends(corpus, by="opened", every="month")
    assert by_number.iloc[0].tolist() == by_date.iloc[0].tolist()


def test_slope_and_test_agree_with_scipy():
    series, times = np.random.default_rng(0).integers(0, 6, (50, 14)).astype(float), np.arange(14) ** 1.2
    for row, slope, p in zip(series, *trend_tests(series, times), strict=True):
        assert slope == pytest.approx(stats.theilslopes(row, times).slope)
        # scipy has no continuity correction, so undo it to compare.
        s = abs(sum(np.sign(row[later:] - row[later - 1]).sum() for later in range(1, 14)))
        z = stats.norm.isf(stats.kendalltau(times, row, method="asymptotic").pvalue / 2)
        assert p == pytest.approx(2 * stats.norm.sf(z * (s - 1) / s) if s else 1)


def test_dates_dealt_at_random_give_nothing(plant):
    shuffled = plant(lambda number, random: (tickets(number, random)[0], {"day": f"2024-{random.integers(1, 13):02}"}))
    assert tm.find_trends(shuffled, by="day").empty


def test_few_periods_still_give_rows_and_say_so(corpus, caplog):
    assert set(tm.find_trends(corpus, by="opened", every="quarter")["item"]) == {"login", "fax"}
    assert "4 periods are too few" in caplog.text


def test_unclear_dates_and_too_few_periods_get_a_message(corpus):
    with pytest.raises(tm.TextmineError, match="day or the month first"):
        tm.find_trends(corpus, by="unclear")
    assert len(tm.find_trends(corpus, by="unclear", date_order="day-first")) == 2
    with pytest.raises(tm.TextmineError, match="shorter period"):
        tm.find_trends(corpus, by="opened", every="year")


def test_shards_and_workers_do_not_show(plant, corpus):
    sharded = plant(tickets, documents=440, shard_size=5000, workers=1)
    expected = tm.find_trends(corpus, by="opened", max_p=1)
    pd.testing.assert_frame_equal(tm.find_trends(sharded, by="opened", max_p=1, workers=3), expected)


def test_a_job_writes_the_table_and_the_picture_and_splits_by_period(corpus, tmp_path):
    corpus.save(tmp_path / "index")
    steps = '[trends]\n[picture]\ncommand = "trends"\noutput = "trends.svg"\n[itemsets]\nsplit_by = "opened:quarter"'
    (tmp_path / "job.toml").write_text(f'inputs = "index"\noutput = "out"\nby = "opened"\n{steps}')
    job = tm.run_job(tmp_path / "job.toml")
    assert pd.read_csv(job.results["trends"])["item"].tolist() == ["login", "fax"]
    assert ">login<" in job.results["picture"].read_text("utf-8")
    assert [title for title in job.results if "itemsets" in title] == [
        f"itemsets, opened=2024Q{n}" for n in (1, 2, 3, 4)
    ]


@pytest.mark.parametrize(("months", "every"), [(6, "month"), (12, "month"), (12, "week")])
def test_what_is_new_or_gone_is_listed_and_drawn_but_not_a_passing_peak(plant, months, every):
    def events(number, random):
        month = 1 + number % months
        words = {"outage": month > months * 2 / 3, "recall": month == months, "fax": month <= 2, "storm": month == 4}
        lines = [word for word, is_on in words.items() if is_on and random.random() < 0.7]
        return lines, {"day": f"2024-{month:02}-{random.integers(1, 29):02}"}

    table = tm.find_trends(plant(events, documents=400), by="day", every=every)
    directions = np.sign(table.set_index("item")["change"]).to_dict()
    assert directions.items() >= {"outage": 1, "recall": 1, "fax": -1}.items()
    assert every == "week" or "storm" not in directions
    assert b">recall<" in tm.plot_trends(table).render("svg")


def test_change_follows_the_least_squares_line(corpus):
    tokens = corpus.to_frame().merge(corpus.documents(), on="document")
    is_login = (tokens["lemma"] == "login").astype(float)
    slope = stats.linregress(tokens["step"].astype(int), is_login).slope
    change = tm.find_trends(corpus, by="step").set_index("item").loc["login", "change"]
    assert change == pytest.approx(slope * 11 / is_login.mean())


def test_a_report_shows_numbered_periods_as_one_series(corpus):
    periods = tm.find_trends(corpus, by="step").columns
    assert [name for name in periods if re.fullmatch(TRENDS.series, name)] == list(map(str, MONTHS))

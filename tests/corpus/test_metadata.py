import pytest

import textmine as tm
from textmine.corpus.grouping import chosen_documents, document_values
from textmine.options.corpus import ScopeOptions


def corpus_of(**columns):
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return tm.load_corpus([tm.Document("a", metadata=row, kind="tokens") for row in rows])


def chosen(corpus, *where, **options):
    return chosen_documents(corpus, ScopeOptions(where=where, **options)).nonzero()[0].tolist()


@pytest.fixture(scope="module")
def reviews():
    dates = ["2023-12-31", "2024-01-01 09:00", "2024-01-31T23:30:00-05:00", "2024-04-02", ""]
    return corpus_of(Stars=["1", "2.0", "10", "N/A", "2"], date=dates, shop=["a", "b", "a", "<5", ""], same="xxxxx")


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (["stars>2"], [2]),
        (["stars >= 2", "stars<10"], [1, 4]),
        (["stars<=2"], [0, 1, 4]),
        (["stars=1..2"], [0, 1, 4]),
        (["stars=1.0"], [0]),
        (["shop!=a"], [1, 3, 4]),
        (["shop=<5", "shop=b"], [1, 3]),
        (["shop="], [4]),
        (["date<=2024-01"], [0, 1, 2]),
        (["date>2024-01-01"], [2, 3]),
        (["date<2024"], [0]),
        (["date=2024Q1", "shop!=b"], [2]),
        (["date=2024-01-01"], [1]),
        (["date>=March 2024"], [3]),
        (["date>=31/01/2024"], [2, 3]),
    ],
)
def test_conditions(reviews, where, expected):
    assert chosen(reviews, *where) == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [("shop>3", "cannot compare"), ("date>01/02/2024", "like 2024-03"), ("stars>10", "Loosen"), ("star=1", "'stars'")],
)
def test_bad_conditions(reviews, where, message):
    with pytest.raises(tm.TextmineError, match=message):
        chosen(reviews, where)


@pytest.mark.parametrize(
    ("key", "settings", "labels"),
    [
        ("date", {"every": "day"}, ["2023-12-31", "2024-01-01", "2024-01-31", "2024-04-02"]),
        ("date", {"every": "auto"}, ["2023-W52", "2024-W01", "2024-W05", "2024-W14"]),
        ("date", {"every": "month"}, ["2023-12", "2024-01", "2024-04"]),
        ("date", {"every": "quarter"}, ["2023Q4", "2024Q1", "2024Q2"]),
        ("date", {"every": "year"}, ["2023", "2024"]),
        ("stars", {"bins": [3]}, ["1..2", "10"]),
        ("stars", {"bins": 2}, ["1", "2..10"]),
        ("STARS", {"bins": "auto"}, ["1", "2", "10", "N/A"]),
        ("shop", {}, ["<5", "a", "b"]),
    ],
)
def test_each_label_selects_its_group(reviews, key, settings, labels):
    groups = document_values(reviews, key, ScopeOptions(), **settings)
    assert groups.labels == labels
    for code, label in enumerate(labels):
        assert chosen(reviews, f"{key}={label}") == (groups.codes == code).nonzero()[0].tolist()


@pytest.mark.parametrize("key", ["same", "absent"])
def test_a_useless_key_gets_the_usable_ones(reviews, key):
    with pytest.raises(tm.TextmineError, match=r"several values: stars, date, shop\.$"):
        document_values(reviews, key, ScopeOptions())


@pytest.mark.parametrize(
    "dates",
    [
        ["02/03/2024", "13/04/2024"],
        ["3/2/24 9:05 PM", "4/13/24 1:00 AM"],
        ["02.03.2024", "01.04.2024"],
        ["Sat Mar 02 23:59:00 -0800 2024", "Sat, 13 Apr 2024 10:00:00 +0200 (CEST)"],
        ["2-Mar-24", "April 13th, 2024"],
        ["20240302", "2024/04/01"],
        ["1709380000", "1713000000000"],
    ],
)
def test_dates_in_their_usual_spellings(dates):
    corpus = corpus_of(date=dates)
    assert document_values(corpus, "date", ScopeOptions(), every="month").labels == ["2024-03", "2024-04"]
    assert chosen(corpus, "date=2024-03-02") == [0]


def test_an_unclear_day_and_month_gets_a_message():
    corpus = corpus_of(date=["01/02/2024", "03/01/2024"])
    for where in ("date>=2024-02", "date=2024-02"):
        with pytest.raises(tm.TextmineError, match=r"01/02/2024 has the day or the month first.*date_order"):
            chosen(corpus, where)
    assert chosen(corpus, "date>=2024-02", date_order="day-first") == [0]
    assert chosen(corpus, "date>=2024-02", date_order="month-first") == [1]
    assert chosen(corpus, "date=01/02/2024") == [0]


def test_a_value_that_is_no_number_is_reported(caplog):
    assert chosen(corpus_of(price=["1,5", "12", "free"]), "price<2") == [0]
    assert "1 documents whose price is not a number, such as 'free'" in caplog.text


def column_of(*values):
    return tm.load_corpus([tm.Document("a", str(n), {"key": v}, kind="tokens") for n, v in enumerate(values)]).metadata[
        "key"
    ]


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["1 star", "4 stars", "5"], [1, 4, 5]),
        (["1/5", "4 / 5"], [1, 4]),
        (["1.0 out of 5 stars", "4.5 out of 5 stars"], [1, 4.5]),
        (["4", "4.0", "5.0"], [4, 5]),
        (["2 days", "3 weeks"], None),
        (["1/2024", "2/2024"], None),
    ],
)
def test_ratings_are_numbers_however_they_are_written(values, numbers):
    read = column_of(*values).numbers
    assert (None if read is None else read.tolist()) == numbers


def test_dates_as_trackers_spreadsheets_and_other_languages_write_them():
    spellings = ["01/Apr/24 9:30 AM", "Apr-24", "Q2 2024", "2024 Q2", "2024-W14", "2024年4月1日", "1er avril 2024"]
    spellings += ["lundi 1 avr. 2024 09:30", "1. April 2024", "1 de abril de 2024", "aprile 2024"]
    assert set(column_of(*spellings).dates(None).strftime("%F")) == {"2024-04-01"}
    assert column_of("8 mars 2024", "9 août 2024").dates(None).strftime("%F").tolist() == ["2024-03-08", "2024-08-09"]
    assert column_of("Marketing 2024", "ticket-24", "31 avril 2024").dates(None) is None


def test_many_dates_are_grouped_by_periods_unasked():
    days = [f"{year}-{month:02}-{day}" for year in (2023, 2024) for month in range(1, 13) for day in (11, 22)]
    corpus = tm.load_corpus(
        [tm.Document("a", day, {"day": day, "version": f"1.2.{n + 10}"}, kind="tokens") for n, day in enumerate(days)]
    )
    groups = document_values(corpus, "day", ScopeOptions(), bins="auto")
    assert (groups.every, len(groups.labels)) == ("month", 24)
    assert len(document_values(corpus, "version", ScopeOptions(), bins="auto").labels) == 48

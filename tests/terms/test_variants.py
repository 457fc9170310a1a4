import pytest

import textmine as tm
from textmine.corpus.selection import Selection
from textmine.options.terms import TermOptions
from textmine.terms.abbreviations import find_abbreviations


def selection_of(text):
    return Selection(tm.load_corpus([tm.Document(text)]), TermOptions())


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("interest rates", "interest rate"),
        ("central bank", "Central Bank"),
        ("T cell", "T-cell"),
        ("hind leg", "hindleg"),
        ("labour organisation", "labor organization"),
        ("café owner", "cafe owner"),
        ("NGO", "NGOs"),
    ],
)
def test_variants_go_under_the_commonest_spelling(terms_of, usual, other):
    found = terms_of(f"We saw the {other}. We saw the {usual}. They know the {usual}.")
    assert found.loc[usual, ["count", "variants"]].tolist() == [3, [other]]
    assert other not in found.index


@pytest.mark.parametrize(("one", "other"), [("AIDS", "aid"), ("lower rate", "low rate"), ("rate cut", "cut rate")])
def test_different_terms_stay_apart(terms_of, one, other):
    found = terms_of(f"We study the {one}. We study the {other}.")
    assert found.loc[[one, other], "count"].tolist() == [1, 1]


def test_a_capital_at_the_start_of_a_sentence_is_not_the_spelling(terms_of):
    assert "heart failure" in terms_of("Heart failure is bad. Heart failure is common. We treat heart failure.").index


@pytest.mark.parametrize(("form", "counts"), [("lemma", [3]), ("lower", [1, 2]), ("text", [1, 1, 1])])
def test_the_form_says_what_is_grouped(terms_of, form, counts):
    assert sorted(terms_of("It is a horse. They are horses. Horses!", form=form)["count"]) == counts


def test_an_abbreviation_joins_its_long_form_inside_longer_terms_too(terms_of):
    found = terms_of(
        "We treat heart failure (HF). He has chronic HF. She has chronic heart failure. It is chronic heart failure."
    )
    assert found.loc["heart failure", ["count", "variants"]].tolist() == [5, ["HF"]]
    assert found.loc["chronic heart failure", ["count", "variants"]].tolist() == [3, ["chronic HF"]]


def test_an_abbreviation_keeps_its_hyphen_variants(terms_of):
    found = terms_of("We study tumor necrosis factor (TNF). It is TNF alpha. So is TNF-alpha. We like TNF alpha.")
    assert found.loc["TNF alpha", "variants"] == ["TNF-alpha"]


def test_an_abbreviation_with_two_meanings_joins_neither(terms_of):
    found = terms_of("We treat heart failure (HF). We send at high frequency (HF).")
    assert found.loc[["HF", "heart failure", "high frequency"], "count"].tolist() == [2, 1, 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We treat chronic heart failure (HF).", [["HF", "heart failure", 1]]),
        ("We treat HF (heart failure).", [["HF", "heart failure", 1]]),
        ('Ask the Bank of England ("BoE").', [["BoE", "Bank of England", 1]]),
        ("We fund wind turbines (WTs) and a wind turbine (WT).", [["WT", "wind turbine", 2]]),
        ("It rose in Paris (AFP) and in 1990 (see below).", []),
        ("It was hard. Failure (HF) followed.", []),
    ],
)
def test_definitions(text, expected):
    assert find_abbreviations(selection_of(text)).to_numpy().tolist() == expected


LEXICON = {"heart failure": "heart failure", "cardiac failure": "heart failure", "beta blocker": "DRUG"}
CLINIC = "He has chronic cardiac failure. She has chronic heart failure. We give beta blockers. The nurse is here."


def test_a_lexicon_groups_terms_by_concept_and_keeps_their_wording(terms_of):
    found = terms_of(CLINIC, lexicon=LEXICON)
    assert found.loc["heart failure", ["count", "variants"]].tolist() == [2, ["cardiac failure"]]
    assert found.loc["DRUG", ["variants", "example"]].tolist() == [["beta blockers"], "We give beta blockers."]
    assert found.loc["chronic heart failure", "count"] == 2
    assert "nurse" in found.index and "failure" not in found.index


def test_terms_can_be_limited_to_those_with_a_concept(terms_of):
    found = terms_of(CLINIC, lexicon=LEXICON, with_concept=True)
    assert set(found.index) == {"heart failure", "chronic heart failure", "DRUG"}


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Each row has a transaction ID (XID).", "en", {"XID": "transaction ID"}),
        ("Clocks follow Coordinated Universal Time (UTC).", "en", {"UTC": "Coordinated Universal Time"}),
        ("We screen for phenylketonuria (PKU).", "en", {"PKU": "phenylketonuria"}),
        ("Debian suit la norme de hiérarchie des fichiers (FHS).", "fr", {}),
    ],
)
def test_a_long_form_is_whole_or_absent(text, language, expected):
    found = find_abbreviations(Selection(tm.load_corpus([tm.Document(text)], language=language), TermOptions()))
    assert dict(zip(found["short"], found["long"], strict=True)) == expected


def test_a_unit_is_no_slip_for_an_abbreviation(terms_of):
    found = terms_of("We map the Milky Way (MW). The MW is a galaxy. The laser has 5 mW of power.")
    assert found.loc["MW", ["count", "variants"]].tolist() == [3, ["Milky Way"]] and found.loc["mW", "count"] == 1

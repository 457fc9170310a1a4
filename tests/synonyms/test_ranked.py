import random
import re

import numpy as np
import pandas as pd
import pytest

import textmine as tm
from tests.conftest import SAMPLE
from textmine.encoder.model import load_encoder
from textmine.errors import OptionError
from textmine.synonyms import listing

JARGON = {"weapon": "zorblat", "school": "quindle", "budget": "varnock", "worker": "plimmet", "farmer": "drossel"}
MANUAL = SAMPLE.with_name("sqlite")


def find(corpus, **options):
    return tm.find_synonyms(corpus, **{"encoder": "none"} | options)


def of_texts(texts, language="en"):
    return tm.load_corpus([*map(tm.Document, texts)], language=language)


def by_pair(frame):
    """Each pair's best row."""
    return {frozenset((row.term, row.synonym)): row for row in frame[::-1].itertuples()}


@pytest.fixture(scope="module")
def speeches(tmp_path_factory):
    """An index, so that the pairs are judged once. Each speech keeps a word of JARGON, or uses its made-up name."""
    rng, texts = random.Random(0), []
    for path in sorted(SAMPLE.glob("*.txt")):
        texts.append(path.read_text("utf-8"))
        for word, name in JARGON.items():
            texts[-1] = re.sub(rf"\b{word}(?=s?\b)", rng.choice([word, name]), texts[-1])
    of_texts(texts).save(folder := tmp_path_factory.mktemp("speeches") / "index")
    return tm.load_corpus(folder)


@pytest.fixture(scope="module")
def pairs(speeches):
    return find(speeches, min_score=0)


@pytest.fixture
def encoder(needs):
    needs(load_encoder("auto", "en"), "The default encoder")
    return "auto"


def test_each_pair_is_listed_once(pairs):
    assert list(pairs.columns[:8]) == ["term", "synonym", "pos", "score", "relation", "sm1", "sm2", "sm3"]
    assert not pairs.duplicated(["term", "synonym", "pos", "term_count", "synonym_count"]).any()
    assert (pairs["term"] != pairs["synonym"]).all()
    assert not pairs["relation"].isin(["sibling", "opposite"]).any()


def test_the_default_list_stops_where_the_chance_is_low_and_says_how_many_rows_that_leaves_out(speeches, pairs):
    found = find(speeches)
    pd.testing.assert_frame_equal(found, pairs[pairs["score"] >= 0.3].reset_index(drop=True))
    assert found.attrs["summary"]["rows_left_out"] == len(pairs) - len(found) > len(found) > 0
    assert "related" not in set(found["relation"])


def test_the_focus_changes_only_the_order(speeches):
    general, domain = find(speeches, focus="general"), find(speeches)
    assert general["score"].is_monotonic_decreasing
    assert by_pair(general).keys() == by_pair(domain).keys()
    assert domain["domain"].head(40).mean() > general["domain"].head(40).mean()


def test_against_itself_as_the_reference_nothing_is_particular(speeches):
    jargon = frozenset(("school", "quindle"))
    assert by_pair(find(speeches))[jargon].domain > 0.5 > by_pair(find(speeches, reference=speeches))[jargon].domain


def test_a_manuals_own_words_lead_its_list(encoder):
    found = tm.find_synonyms(MANUAL, encoder=encoder)
    first = found.head(25)
    assert {"abbreviation", "synonym"} <= set(first["relation"])
    assert not first["reason"].isin(["hyphen or space", "another ending"]).any()
    places = {
        frozenset(pair): row for row, pair in reversed([*enumerate(zip(found["term"], found["synonym"], strict=True))])
    }
    assert places[frozenset(("wal", "write-ahead log"))] < 25 < places[frozenset(("choose", "select"))]


def test_made_up_jargon_is_matched_with_its_word(speeches):
    found = find(speeches, for_=list(JARGON.values())).query("pos == 'NOUN'")
    assert dict(found.drop_duplicates("term")[["synonym", "term"]].to_numpy()) == JARGON


def test_phrases_that_repeat_a_swap_come_after_it(pairs):
    rows = pairs[(pairs["term"] + pairs["synonym"]).str.contains("quindle.*school|school.*quindle")]
    assert len(rows) > 2
    assert {rows["term"].iloc[0], rows["synonym"].iloc[0]} == {"school", "quindle"}
    assert rows.index[1] > rows.index[0] + 20


def test_an_index_keeps_the_judged_pairs(speeches, pairs, monkeypatch, tmp_path):
    monkeypatch.setattr(listing, "_judge_with_evidence", pytest.fail)
    assert len(find(speeches, for_="Nations,health care")) > 2
    pairs.head(2).assign(decision=["reject", "accept"]).to_csv(tmp_path / "decisions.csv")
    found = by_pair(find(speeches, decisions=tmp_path / "decisions.csv"))
    rejected, accepted = (frozenset(pairs.loc[row, ["term", "synonym"]]) for row in (0, 1))
    assert rejected not in found and found[accepted].decision == "accept"


def test_two_accepted_pairs_propose_the_link_between_them(speeches, pairs, tmp_path):
    accepted = pairs[(pairs["term"] == "begin") & (pairs["pos"] == "VERB") & (pairs["score"] > 0.02)]
    accepted.assign(decision="accept", relation="synonym").to_csv(tmp_path / "decisions.csv")
    found = find(speeches, decisions=tmp_path / "decisions.csv")
    links = found[found["reason"] == "joins accepted pairs"]
    assert len(links) and {*links["term"], *links["synonym"]} <= set(accepted["synonym"])
    assert all(links["term_example"])
    assert not by_pair(links).keys() & by_pair(found.drop(links.index)).keys()


def test_workers_and_shards_change_nothing():
    files = sorted(SAMPLE.glob("199*.txt"))
    cut = tm.load_corpus(files, shard_size=100_000)
    assert len(cut.shards) > 2
    pd.testing.assert_frame_equal(
        find(cut, min_score=0, workers=3), find(tm.load_corpus(files), min_score=0, workers=1)
    )


def test_per_word_keeps_the_best_of_each_word(speeches, pairs):
    few = find(speeches, per_word=1, min_score=0)
    assert len(few) < len(pairs) / 4
    assert by_pair(few).keys() <= by_pair(pairs).keys()
    best = pairs[(pairs["term"] == "nation") | (pairs["synonym"] == "nation")].nlargest(1, "score").iloc[0]
    assert frozenset((best.term, best.synonym)) in by_pair(few)


def test_rows_carry_the_measures_of_the_termset_method(speeches, pairs):
    termsets = tm.find_synonyms(speeches, method="termsets", min_count=pairs.attrs["summary"]["termset_count"])
    turned = termsets.rename(columns={"term": "synonym", "synonym": "term"})
    both = pairs[pairs["sm1"] > 0].merge(pd.concat([termsets, turned]), on=["term", "synonym", "pos"])
    both = both.drop_duplicates(["term", "synonym", "pos"], keep=False)
    assert len(both) > 100
    agree = [np.isclose(both[f"{name}_x"].astype(float), both[f"{name}_y"]) for name in ("sm1", "sm2", "sm3")]
    assert np.all(agree, axis=0).mean() > 0.99  # a synonym of another part of speech may have the same spelling
    assert set(termsets["relation"]) == {"related"}


def test_all_relations_add_to_what_the_default_shows(speeches):
    for asked in ({"for_": "increase,nation"}, {"min_score": 0}):
        assert by_pair(find(speeches, **asked)).keys() < by_pair(find(speeches, relations="all", **asked)).keys()
    assert set(find(speeches, relations="opposite")["relation"]) == {"opposite"}


def test_contrasts_hold_for_phrases_too(speeches):
    found = by_pair(find(speeches, for_="last year,rate", among="next year,interest rate", min_count=40))
    assert found[frozenset(("last year", "next year"))].relation == "opposite"
    assert found[frozenset(("rate", "interest rate"))].relation == "narrower"


def test_groups_hold_their_pair(pairs):
    grouped = [row for row in pairs.itertuples() if len(row.group)]
    assert grouped
    assert all({row.term, row.synonym} <= set(row.group) for row in grouped)


def test_evidence_comes_from_the_text(pairs):
    nouns = pairs.query("pos == 'NOUN' and reason == 'used alike' and synonym_count >= 20").head(30)
    assert len(nouns) == 30
    assert sum(row.synonym[:-1] in row.synonym_example.lower() for row in nouns.itertuples()) >= 28
    firsts = [contexts[0] for contexts in nouns["contexts"] if len(contexts)]
    assert all(re.fullmatch(r"_ \S+|\S+ _", context) for context in firsts)
    assert sum(context.strip("_ ") in ("the", "a", "of", "and", "in", "to", "our") for context in firsts) <= 5


def test_for_lists_a_word_as_it_was_typed(speeches):
    found = find(speeches, for_="Nations,health care", per_word=4)
    assert found["term"].value_counts().to_dict() == {"Nations": 4, "health care": 4}
    assert "country" in found.query("term == 'Nations'")["synonym"].tolist()


def test_among_compares_just_those_choices(speeches):
    found = find(speeches, for_="nation", among="tax,country,child", min_count=40)
    assert found["synonym"].tolist()[0] == "country"
    assert sorted(found["synonym"]) == ["child", "country", "tax"]


def test_an_absent_word_gets_a_suggestion_and_a_rare_one_a_warning(speeches, caplog):
    found = find(speeches, for_="goverment1,nation", min_count=5000)
    assert found.attrs["absent"] == ["goverment1"]
    assert "'government'" in caplog.text
    assert "Too rare for a reliable list, with fewer than 5000 occurrences: 'nation'" in caplog.text


@pytest.mark.parametrize("choice", ["none", "auto"])
@pytest.mark.parametrize("text", ["Hello.", "the of and", "Cats chase mice. Dogs chase cats. Cats like dogs. " * 3])
def test_a_corpus_that_is_too_small_says_so(text, choice, caplog, request):
    if choice == "auto":
        request.getfixturevalue("encoder")
    assert "synonym_example" in find(of_texts([text]), encoder=choice)
    assert "too small" in caplog.text


def test_a_copied_sentence_counts_once():
    texts = [f"The {size} {thing} stood near the old bridge." for size in ("big", "large") for thing in ("car", "van")]
    counts = [find(of_texts(texts * 5), for_="big", among="large", boilerplate=way) for way in ("once", "keep")]
    assert [found["term_count"][0] for found in counts] == [2, 10]


@pytest.mark.parametrize(
    "sentence",
    [
        "Turn the Sprocket (also known as Cogwheel) by hand.",
        "A sprocket, also called a cogwheel, drives the chain.",
        "We oil each sprocket, a.k.a. cogwheel, in spring.",
        'A sprocket is sometimes referred to as a "cogwheel".',
        "They sell Sprocket (formerly Cogwheel) in shops.",
    ],
)
def test_a_name_that_the_text_states_once_comes_first_with_its_sentence(sentence):
    best = find(
        of_texts([sentence, *(f"The chain drives the {one} wheel." for one in ("big", "large", "small"))])
    ).iloc[0]
    assert {best.term, best.synonym} == {"sprocket", "cogwheel"}
    assert (best.reason, best.term_example) == ("stated in the text", sentence)


def test_definitions_spellings_and_kinds_are_found():
    texts = [
        "Heart failure (HF) is common. We treat HF early. Heart failure kills.",
        *(
            f"They sell crops such as {crop} in {town}."
            for crop in ("wheat", "rice")
            for town in ("towns", "ports", "May")
        ),
        *(f"The {word} of the {thing} is fine." for word in ("colour", "color") for thing in ("sky", "sea", "car")),
    ]
    found = by_pair(find(of_texts(texts), relations="all"))
    assert found[frozenset(("heart failure", "hf"))].relation == "abbreviation"
    assert found[frozenset(("colour", "color"))].relation == "variant"
    kind = found[frozenset(("crop", "wheat"))]
    assert (kind.term, kind.relation) == ("crop", "narrower")


def test_in_work_orders_shorthand_is_matched_and_sides_and_machines_are_not():
    rng = random.Random(0)
    parts = {"hydraulic hyd": "hose leak oil", "valve vlv": "stuck seat spool", "bearing brg": "noisy grease race"}
    parts |= {"tyre": "flat worn tread", "lamp": "blown dim globe", "seat": "torn belt cushion"}
    orders = [
        f"{rng.choice(['PH639', 'AN426'])} {rng.choice(['repair', 'check', 'replace'])} "
        f"{rng.choice(['rht', 'lft', 'upr', 'lwr'])} {rng.choice(names.split())} {rng.choice(faults.split())}"
        for names, faults in rng.choices(list(parts.items()), k=600)
    ]
    found = by_pair(find(of_texts(orders), relations="all", boilerplate="keep"))
    for pair in ("hydraulic hyd", "valve vlv", "bearing brg"):
        assert found[frozenset(pair.split())].relation == "abbreviation"
    found = by_pair(find(of_texts(orders), for_="rht,upr,ph639", among="lft,lwr,an426", boilerplate="keep"))
    relations = {pair: found[frozenset(pair.split())].relation for pair in ("rht lft", "upr lwr", "ph639 an426")}
    assert relations == {"rht lft": "opposite", "upr lwr": "opposite", "ph639 an426": "sibling"}


def test_french_opposites_are_no_synonyms():
    texts = [
        f"C'est un {word} {thing}." for word in ("bon", "mauvais") for thing in ("film", "livre", "choix", "repas")
    ]
    assert find(of_texts(texts, "fr"), for_="bon", among="mauvais")["relation"].item() == "opposite"


def test_the_fields_of_a_form_are_no_synonyms():
    rng = random.Random(0)
    forms = [
        f"The turnover was {rng.random():.5f} dollars.\n\nThe margin was {rng.random():.5f} dollars." for _ in range(80)
    ]
    corpus = of_texts(forms + [f"We met {number} people at the station." for number in range(200)])
    assert find(corpus, for_="turnover", among="margin", boilerplate="keep")["relation"].item() == "sibling"


def test_words_of_any_language_are_paired_by_their_contexts(tokens):
    rng = random.Random(0)
    words = [["".join(rng.choices("bdgklmnprstaeiou", k=7)) for _ in range(14)] for _ in range(20)]
    lines = [
        f"{rng.choice(own[2:8])} {rng.choice(own[:2])} {rng.choice(own[8:])}" for own in rng.choices(words, k=3000)
    ]
    found = find(tokens("\n".join(lines)), for_=[own[0] for own in words], per_word=1)
    assert dict(found[["term", "synonym"]].to_numpy()) == {own[0]: own[1] for own in words}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"among": "a,b"}, "give that word as for"),
        ({"relations": "oposite"}, "opposite"),
        ({"method": "termsets", "relations": "all"}, "does not tell relations apart"),
        ({"method": "termsets", "reference": "other"}, "uses no reference"),
        ({"method": "pmi-ir", "for_": "a"}, "the choices as among"),
    ],
)
def test_options_that_do_not_fit_are_explained(tokens, options, message):
    with pytest.raises(OptionError, match=message):
        tm.find_synonyms(tokens("a b"), **options)

import random
import re

import numpy as np
import pandas as pd
import pytest

import textmine as tm
from tests.conftest import SAMPLE
from textmine.corpus.selection import Selection
from textmine.encoder.model import load_encoder
from textmine.errors import OptionError
from textmine.options.synonyms import SynonymOptions
from textmine.synonyms.choosing import choose_candidates
from textmine.synonyms.ranker import Ranker
from textmine.synonyms.table import PairTable

JARGON = {"weapon": "zorblat", "school": "quindle", "budget": "varnock", "worker": "plimmet", "farmer": "drossel"}


def find(corpus, **options):
    return tm.find_synonyms(corpus, **{"encoder": "none"} | options)


def by_pair(frame):
    """Each pair's best row."""
    return {frozenset((row.term, row.synonym)): row for row in frame[::-1].itertuples()}


@pytest.fixture(scope="module")
def pairs(sample):
    return find(sample, workers=1)


@pytest.fixture(scope="module")
def every(sample):
    return by_pair(find(sample, relations="all"))


@pytest.fixture
def encoder(needs):
    needs(load_encoder("auto", "en"), "The default encoder")
    return "auto"


@pytest.fixture(scope="module")
def planted():
    """Each speech keeps a word of JARGON, or calls it by its made-up name throughout."""
    rng, documents = random.Random(0), []
    for path in sorted(SAMPLE.glob("*.txt")):
        text = path.read_text("utf-8")
        for word, name in JARGON.items():
            text = re.sub(rf"\b{word}(?=s?\b)", rng.choice([word, name]), text)
        documents.append(tm.Document(text))
    return tm.load_corpus(documents)


def test_each_pair_is_listed_once_and_the_best_first(pairs):
    assert list(pairs.columns[:8]) == ["term", "synonym", "pos", "score", "relation", "sm1", "sm2", "sm3"]
    assert pairs["score"].is_monotonic_decreasing
    assert pairs["score"].between(0, 1).all()
    keys = [(frozenset((row.term, row.synonym)), row.pos) for row in pairs.itertuples()]
    assert len(set(keys)) == len(keys)
    assert not pairs["relation"].isin(["sibling", "opposite"]).any()


def test_plain_synonyms_lead_the_default_list(sample, encoder):
    best = by_pair(find(sample, encoder=encoder).head(150))
    known = ["begin start", "achieve accomplish", "abroad overseas", "try attempt", "especially particularly"]
    assert sum(frozenset(pair.split()) in best for pair in known) >= 4
    assert not [row for row in best.values() if row.relation == "synonym" and row.synonym.startswith(row.term)]


@pytest.mark.parametrize("choice", ["none", "auto"])
def test_made_up_jargon_is_matched_with_its_word(planted, choice, request):
    if choice == "auto":
        request.getfixturevalue("encoder")
    found = find(planted, for_=list(JARGON.values()), encoder=choice).query("pos == 'NOUN'")
    assert dict(found.drop_duplicates("term")[["synonym", "term"]].to_numpy()) == JARGON


def test_workers_change_nothing(sample, pairs):
    pd.testing.assert_frame_equal(find(sample, workers=3), pairs)


def test_shards_change_nothing(pairs):
    corpus = tm.load_corpus(SAMPLE, shard_size=400_000)
    assert len(corpus.shards) > 3
    pd.testing.assert_frame_equal(find(corpus), pairs)


def test_per_word_keeps_the_best_of_each_word(sample, pairs):
    few = find(sample, per_word=1)
    assert len(few) < len(pairs) / 4
    assert by_pair(few).keys() <= by_pair(pairs).keys()
    best = pairs[((pairs["term"] == "nation") | (pairs["synonym"] == "nation")) & (pairs["pos"] == "NOUN")].iloc[0]
    assert frozenset((best.term, best.synonym)) in by_pair(few)


def test_min_score_only_filters(sample, pairs):
    kept = find(sample, min_score=0.4)
    assert 0 < len(kept) < len(pairs)
    pd.testing.assert_frame_equal(kept, pairs[pairs["score"] >= 0.4])


def test_rows_carry_the_measures_of_the_termset_method(sample, pairs):
    termsets = tm.find_synonyms(sample, method="termsets", min_count=pairs.attrs["summary"]["termset_count"])
    turned = termsets.rename(columns={"term": "synonym", "synonym": "term"})
    both = pairs.merge(pd.concat([termsets, turned]), on=["term", "synonym", "pos"])
    assert len(both) > 100
    for name in ("sm1", "sm2", "sm3"):
        np.testing.assert_allclose(both[f"{name}_x"].astype(float), both[f"{name}_y"])


@pytest.mark.parametrize(
    ("pair", "relation"),
    [
        (("rate", "interest rate"), "narrower"),
        (("worldwide", "world-wide"), "variant"),
    ],
)
def test_relations(every, pair, relation):
    assert every[frozenset(pair)].relation == relation


def test_a_contrast_that_no_table_lists_scores_low():
    rng = random.Random(0)
    texts = [
        f"Either {one} or {other} will do for number {n}. They {rng.choice(['use', 'like', 'sell'])} {one} today."
        for n in range(60)
        for one, other in [rng.sample(["tea", "coffee"], 2)]
    ]
    found = find(tm.load_corpus([*map(tm.Document, texts)], language="en"), for_="tea", among="coffee")
    assert found["score"].item() < 0.35


@pytest.mark.parametrize("english", [False, True])
def test_the_features_fit_the_shipped_weights(sample, english):
    selection = Selection(sample, SynonymOptions(), by_pos=True)
    candidates = choose_candidates(selection, SynonymOptions(min_count=60)).candidates
    table = PairTable(selection, candidates, None, use_english=english)
    ranker = Ranker.load(table.groups)
    assert set(ranker.names) == set(table.features)
    for name, (low, high) in zip(ranker.names, ranker.ranges, strict=True):
        assert low - 0.01 <= np.median(table.features[name]) <= high + 0.01, name


def test_a_phrase_is_narrower_than_its_head(every):
    nested = [row for row in every.values() if row.synonym.endswith(" " + row.term) and " of " not in row.synonym]
    assert len(nested) > 20
    assert not {row.relation for row in nested} - {"narrower", "instance", "related"}
    assert every[frozenset(("rate", "interest rate"))].relation == "narrower"


def test_one_relation_can_be_asked_for(sample):
    assert set(find(sample, relations="opposite")["relation"]) == {"opposite"}


def test_groups_hold_their_pair_and_do_not_overlap(pairs):
    grouped = [row for row in pairs.itertuples() if len(row.group)]
    assert grouped
    assert all({row.term, row.synonym} <= set(row.group) for row in grouped)
    groups = {}
    for row in grouped:
        assert groups.setdefault((row.term, row.term_count, row.pos), list(row.group)) == list(row.group)


def test_evidence_comes_from_the_text(pairs):
    text = " ".join(" ".join(path.read_text("utf-8") for path in sorted(SAMPLE.glob("*.txt"))).split())
    nouns = pairs.query("pos == 'NOUN' and relation != 'variant' and synonym_count >= 20").head(30)
    assert len(nouns) == 30
    assert sum(row.term_example in text and row.synonym_example in text for row in nouns.itertuples()) >= 28
    assert sum(row.synonym[:-1] in row.synonym_example.lower() for row in nouns.itertuples()) >= 28
    firsts = [contexts[0] for contexts in nouns["contexts"] if len(contexts)]
    assert all(re.fullmatch(r"_ \S+|\S+ _", context) for context in firsts)
    assert sum(context.strip("_ ") in ("the", "a", "of", "and", "in", "to", "our") for context in firsts) <= 5


def test_for_lists_a_word_as_it_was_typed(sample):
    found = find(sample, for_="Nations,health care", per_word=4)
    assert found["term"].value_counts().to_dict() == {"Nations": 4, "health care": 4}
    assert "country" in found.query("term == 'Nations'")["synonym"].tolist()


def test_among_compares_just_those_choices(sample):
    found = find(sample, for_="nation", among="tax,country,child")
    assert found["synonym"].tolist()[0] == "country"
    assert sorted(found["synonym"]) == ["child", "country", "tax"]


def test_an_absent_word_gets_a_suggestion_and_a_rare_one_a_warning(sample, caplog):
    found = find(sample, for_="goverment1,nation", min_count=5000)
    assert found.attrs["absent"] == ["goverment1"]
    assert "'government'" in caplog.text
    assert "Too rare for a reliable list, with fewer than 5000 occurrences: 'nation'" in caplog.text


def test_the_command_lists_one_word(cli):
    outcome = cli("synonyms", SAMPLE, "--for", "nation", "--encoder", "none", "--per-word", 3)
    assert outcome.status == 0
    assert [row["term"] for row in outcome.rows] == ["nation"] * 3


@pytest.mark.parametrize("choice", ["none", "auto"])
@pytest.mark.parametrize("text", ["Hello.", "the of and", "Cats chase mice. Dogs chase cats. Cats like dogs. " * 3])
def test_a_corpus_that_is_too_small_says_so(text, choice, caplog, request):
    if choice == "auto":
        request.getfixturevalue("encoder")
    found = find(tm.load_corpus([tm.Document(text)], language="en"), encoder=choice)
    assert "too small" in caplog.text
    assert "synonym_example" in found


def test_a_copied_sentence_counts_once():
    texts = [f"The {size} {thing} stood near the old bridge." for size in ("big", "large") for thing in ("car", "van")]
    corpus = tm.load_corpus([*map(tm.Document, texts * 5)], language="en")
    counts = [find(corpus, for_="big", among="large", boilerplate=way)["term_count"][0] for way in ("once", "keep")]
    assert counts == [2, 10]


def test_what_the_text_states_is_found():
    added = [
        "Heart failure (HF) is common. We treat HF early. Heart failure kills.",
        *(
            f"They sell crops such as {crop} in {town}."
            for crop in ("wheat", "rice")
            for town in ("towns", "ports", "May")
        ),
        *(f"The {word} of the {thing} is fine." for word in ("colour", "color") for thing in ("sky", "sea", "car")),
        *(f"We got a long {word} with the {thing}." for word in ("warranty", "warrenty") for thing in "abc"),
        "The warranty ran out last week.",
    ]
    found = by_pair(find(tm.load_corpus([*map(tm.Document, added)], language="en"), relations="all"))
    assert found[frozenset(("heart failure", "hf"))].relation == "abbreviation"
    assert found[frozenset(("colour", "color"))].relation == "variant"
    assert found[frozenset(("warranty", "warrenty"))].relation == "variant"
    kind = found[frozenset(("crop", "wheat"))]
    assert (kind.term, kind.relation) == ("crop", "narrower")


def test_the_fields_of_a_form_are_no_synonyms():
    rng = random.Random(0)
    forms = [
        f"The turnover was {rng.random():.5f} dollars.\n\nThe margin was {rng.random():.5f} dollars." for _ in range(80)
    ]
    others = [f"We met {number} people at the station." for number in range(200)]
    corpus = tm.load_corpus([*map(tm.Document, forms + others)], language="en")
    assert find(corpus, for_="turnover", among="margin", boilerplate="keep")["relation"].item() == "sibling"


def test_words_of_any_language_are_paired_by_their_contexts(tokens):
    rng = random.Random(0)
    lines = [
        f"l{topic}x{rng.randrange(6)} w{topic}{rng.choice('ab')} r{topic}x{rng.randrange(6)}"
        for topic in rng.choices(range(20), k=3000)
    ]
    found = find(tokens("\n".join(lines)), for_=[f"w{topic}a" for topic in range(20)], per_word=1)
    assert (found["synonym"] == found["term"].str.replace("a", "b")).sum() == 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"among": "a,b"}, "give that word as for"),
        ({"relations": "oposite"}, "opposite"),
        ({"method": "termsets", "relations": "all"}, "does not tell relations apart"),
        ({"method": "pmi-ir", "for_": "a"}, "the choices as among"),
    ],
)
def test_options_that_do_not_fit_are_explained(tokens, options, message):
    with pytest.raises(OptionError, match=message):
        tm.find_synonyms(tokens("a b"), **options)

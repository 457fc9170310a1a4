import math

import pytest

import textmine as tm
from textmine.corpus.selection import Selection
from textmine.options.corpus import SelectionOptions
from textmine.search import word_profile
from textmine.search.word_profile import WordProfiles

TEXTS = {
    "a": ["They cut the high tax.", "We cut taxes and spending.", "The tax on fuel will rise."],
    "b": ["Taxes fell. Wages rose.", "Nobody came to the party."],
}


def profiles(**options):
    documents = [tm.Document(text, metadata={"side": side}) for side, texts in TEXTS.items() for text in texts]
    return WordProfiles(Selection(tm.load_corpus(documents, language="en", **options), SelectionOptions.parse({})))


@pytest.mark.parametrize("shard_size", [1, None])
def test_a_profile_counts_variants_collocates_neighbours_and_groups(shard_size):
    profile = profiles(shard_size=shard_size).of("Taxes")
    assert profile[:3] == ("tax", 4, 4)
    assert dict(profile.variants) == {"tax": 2, "taxes": 2}
    found = {(row.pattern, row.word): row.count for row in profile.collocates.itertuples()}
    assert found == {
        ("verbs before it", "cut"): 2,
        ("adjectives before it", "high"): 1,
        ("verbs after it", "fall"): 1,
        ("it + preposition + noun", "fuel"): 1,
        ("joined by and / or", "spending"): 1,
    }
    assert profile.neighbours.iloc[0].tolist() == ["cut", 2, pytest.approx(14 + math.log2(2 * 2 / (4 + 2)))]
    assert "wage" not in set(profile.neighbours["word"])
    assert profile.spread.to_numpy().tolist() == [["side", "a", 3, 3e6 / 19], ["side", "b", 1, 1e6 / 12]]


def test_phrases_untagged_text_absent_words_and_samples(tokens, monkeypatch):
    assert profiles().of("high taxes").collocates["word"].tolist() == ["cut"]
    assert profiles().of("zebra").occurrences == 0
    monkeypatch.setattr(word_profile, "_SAMPLE", 10)
    profile = WordProfiles(Selection(tokens("p x q\n" * 40), SelectionOptions.parse({}))).of("x")
    assert profile.is_sampled
    assert profile.collocates[["pattern", "word", "count"]].to_numpy().tolist() == [
        ["words before it", "p", 40],
        ["words after it", "q", 40],
    ]

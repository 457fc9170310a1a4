import logging
import sys

import pandas as pd
import pytest

import textmine as tm
from textmine.errors import InputError, OptionError
from textmine.ingest.annotators import load_annotator

ENGLISH = "The government has decided that prices will not be raised in this region before the winter."
FRENCH = "Le gouvernement a décidé que les prix des chevaux ne seront pas augmentés dans ces régions."
IRISH = "Saolaítear na daoine uile saor agus comhionann ina ndínit agus ina gcearta, agus tá bua an réasúin acu."


def documents(*texts):
    return [tm.Document(text, f"text {len(text)}") for text in texts]


def load(*texts, **options):
    return tm.load_corpus(documents(*texts), **options)


def items(corpus, **options):
    return tm.make_transactions(corpus, **options).to_lists()


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (IRISH, "ga"),
        (FRENCH, "fr"),
        ("今天的天气很好。", "zh"),
        ("油圧装置点検報告書、部品交換完了、試運転結果良好", "ja"),
        ("我們使用這個系統安裝了三個套件然後重新啟動", "zh"),
        ("alpha beta gamma delta", "en"),
        ("Shr 12 cts vs 9 cts", "en"),
    ],
)
def test_the_language_is_found(text, code):
    assert load(text).annotation.language == code


def test_french_gets_lemmas_and_the_name_of_its_pipeline(caplog):
    caplog.set_level(logging.INFO, "textmine")
    corpus = load(FRENCH)
    assert items(corpus, pos="NOUN") == [["gouvernement", "décider", "prix", "cheval", "augmenter", "région"]]
    assert "fr_core_news_sm" in caplog.text
    assert "no part-of-speech tags" in caplog.text


def test_documents_in_other_languages_are_set_aside_and_short_ones_stay(caplog):
    corpus = load(ENGLISH, FRENCH, "Thank you!", FRENCH + " Merci.")
    assert (corpus.annotation.language, corpus.n_documents) == ("fr", 3)
    assert corpus.attrs["summary"]["passed_over"] == {"in language en": 1}
    assert "1 in English (en)" in caplog.text


def test_the_option_chooses():
    corpus = load(ENGLISH, FRENCH, FRENCH + " Merci.", language="en-GB")
    assert (corpus.annotation.language, corpus.n_documents) == ("en", 1)
    assert load(ENGLISH, FRENCH, language="xx").n_documents == 2


def test_the_option_overrules_when_no_document_agrees(caplog):
    assert load(FRENCH, language="en").annotation.tagged
    assert "looks like French" in caplog.text


def test_short_documents_vote_together():
    rows = ["Très bon produit", "Livraison trop lente", "Je suis déçu", "Great phone", "Le prix est élevé"]
    corpus = load(*rows)
    assert (corpus.annotation.language, corpus.n_documents) == ("fr", 5)


def test_appending_keeps_the_language_and_equals_indexing_at_once(tmp_path):
    first, later = [FRENCH, FRENCH + " Merci."], [ENGLISH, "Les chevaux."]
    tm.index_corpus(documents(*first), output=tmp_path / "index")
    appended = tm.index_corpus(documents(*later), output=tmp_path / "index", append=True)
    pd.testing.assert_frame_equal(appended.to_frame(), load(*first, *later).to_frame())


def test_an_index_of_doubtful_documents_takes_the_language_of_what_is_appended(tmp_path):
    first, later = ["Super"], [FRENCH, "Les chevaux."]
    assert tm.index_corpus(documents(*first), output=tmp_path / "index").annotation.language == "en"
    appended = tm.index_corpus(documents(*later), output=tmp_path / "index", append=True)
    pd.testing.assert_frame_equal(appended.to_frame(), load(*first, *later).to_frame())


def test_an_append_that_would_set_indexed_documents_aside_is_refused(tmp_path):
    later, output = documents(FRENCH, FRENCH + " Merci."), tmp_path / "index"
    tm.index_corpus(documents(ENGLISH), output=output)
    with pytest.raises(InputError, match="most of the text is in French"):
        tm.index_corpus(later, output=output, append=True)
    assert len(tm.index_corpus(later, output=output, append=True, language="en")) == 1


def test_a_chosen_language_holds_when_appending(tmp_path):
    tm.index_corpus(documents("Super"), output=tmp_path / "index", language="de")
    assert tm.index_corpus(documents(FRENCH), output=tmp_path / "index", append=True).annotation.language == "de"


def test_lists_of_names_are_in_no_other_language():
    people = "Giuseppe Rossi, Francesca Bianchi, Alessandro Romano, Giovanni Colombo, Lorenzo Ricci"
    species = "Escherichia coli, Staphylococcus aureus, Pseudomonas aeruginosa, Klebsiella pneumoniae, Quercus robur"
    assert len(load(ENGLISH, ENGLISH + " Yes.", ENGLISH + " No.", people, species)) == 5
    assert load(species).annotation.language == "en"


def test_chinese_is_cut_into_words():
    assert items(load("我们使用Debian软件包。今天的天气很冷。")) == [
        ["使用", "debian", "软件包"],
        ["今天", "天气", "冷"],
    ]


def test_japanese_has_lemmas_and_tags_at_any_length():
    corpus = load("東京で本を読みました。", "山が美しかった" * 3000)
    assert items(corpus)[0] == ["東京", "本", "読む"]
    assert "美しい" in set(corpus.to_frame().query("pos == 'ADJ'")["lemma"])


@pytest.mark.parametrize(
    ("module", "text", "extra"), [("rjieba", "今天的天气很好。", "zh"), ("sudachipy", "本を読みました。", "ja")]
)
def test_a_missing_extra_is_named(monkeypatch, module, text, extra):
    load_annotator.cache_clear()
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(OptionError, match=rf'pip install "textmine\[{extra}\]"'):
        load(text)


def test_french_terms_are_noun_phrases_without_a_model():
    text = "Le cavalier demande un changement de pied. Les énergies solaires progressent rapidement."
    terms = set(tm.extract_terms(load(text))["term"])
    assert {"changement de pied", "énergies solaires", "cavalier"} <= terms
    assert not any("progressent" in term or "rapidement" in term for term in terms)


def test_an_untranslated_sentence_gives_no_items():
    english = "It is installed with the tools."
    found = [item for unit in items(load(f"{FRENCH} {english} {FRENCH}")) for item in unit]
    assert "cheval" in found
    assert not {"installed", "tools", "tool"} & {*found}
    assert "installed" in items(load(english, language="de"))[0]


def test_a_new_compound_inflects_like_its_last_word():
    corpus = load("Die Debian-Richtlinien sind neu.", "Die Debian-Richtlinie ist alt.", language="de")
    assert [found[0] for found in items(corpus)] == ["debian-richtlinie"] * 2


def test_a_phrase_without_spaces_is_narrower_than_its_last_word(tmp_path):
    (glossary := tmp_path / "glossary.txt").write_text("パッケージ\n", "utf-8")
    corpus = load(
        "ソースパッケージを作る。", "新しいソースパッケージがある。", "ソースパッケージは古い。", "パッケージを消す。"
    )
    found = tm.enrich_terminology(corpus, terminology=glossary, min_count=2).set_index("candidate")
    assert found.loc["ソースパッケージ", "relation"] == "narrower"


def test_quoted_english_brings_no_function_words():
    assert "the" not in items(load(FRENCH[:-1] + ", selon the Times."))[0]


@pytest.mark.parametrize(
    ("text", "typed"), [(FRENCH + " Le chef de l'état parle.", "chef de l'état"), ("We can't go.", "can't")]
)
def test_a_typed_word_with_a_clitic_is_found(text, typed):
    assert len(tm.concordance(load(text), for_=[typed])) == 1

import numpy as np
import pytest

import textmine as tm
from textmine.errors import OptionError
from textmine.terms import extraction


def test_the_speeches_yield_their_subjects(speeches):
    found = tm.extract_terms(speeches, encoder="none")
    assert found["score"].between(0, 1).all() and found["score"].is_monotonic_decreasing and found["term"].is_unique
    best = set(found["term"][:100].str.lower())
    assert {"health care", "welfare reform", "social security", "balanced budget"} <= best
    assert best.isdisjoint({"year", "years", "last year", "time", "way", "things", "new"})
    assert (found["pos"][:300] == "PROPN").sum() <= 110


def test_a_fragment_ranks_below_its_term(terms_of):
    found = terms_of("We measured the ventricular ejection fraction. " * 3 + "The ejection fraction was low.")["score"]
    assert found["ventricular ejection"] < min(found["ventricular ejection fraction"], found["ejection fraction"]) - 0.2


def test_a_specific_word_ranks_above_a_commoner_general_one(terms_of):
    found = terms_of("It is a piaffe. " * 2 + "It is a house. " * 3)
    assert found.index.tolist() == ["piaffe", "house"]


def test_a_word_that_is_always_in_brackets_is_an_aside(terms_of):
    def applause(text):
        return terms_of(f"We need welfare reform {text} " * 12).loc["applause", "score"]

    assert applause("(applause).") < applause("and applause.") - 0.05


def test_a_form_of_address_ranks_below_a_rarer_term(terms_of):
    found = terms_of("I thank Madam Speaker. " * 20 + "We need welfare reform. " * 3)["score"]
    assert found["Madam Speaker"] < found["welfare reform"]


def test_in_one_speech_recurring_phrases_are_not_buried_by_rare_words(speeches):
    best = tm.extract_terms(next(path for path in speeches if "1995" in path.name), encoder="none", top=20)
    assert {"health care", "tax cut", "welfare reform"} <= set(best["term"])


def test_a_keyword_is_weighed_by_the_cube_of_its_ranked_score(terms_of):
    text = "It is a thing. " * 7 + "It is a piaffe. " * 3
    scores, keywords = terms_of(text)["score"], terms_of(text, per_document=True)["score"]
    assert keywords[["thing", "piaffe"]].tolist() == pytest.approx(scores[["thing", "piaffe"]] ** 3 * [3, 2])


def test_british_spelling_is_not_taken_for_a_rare_word(terms_of):
    assert terms_of("It is an organisation.")["score"].item() == terms_of("It is an organization.")["score"].item()


def test_a_reference_lowers_what_it_shares(terms_of):
    text = "We teach the canter pirouette. We teach the leg yield."
    for shared, own in [("canter pirouette", "leg yield"), ("leg yield", "canter pirouette")]:
        reference = tm.load_corpus([tm.Document(f"They like {shared}s. " * 3 + "It is a fine day.")])
        found = terms_of(text, reference=reference)["score"]
        assert found[own] > 2 * found[shared]


def test_a_reference_in_another_language_is_refused(terms_of):
    with pytest.raises(OptionError, match="same language"):
        terms_of("It is a horse.", reference=tm.load_corpus([tm.Document("Das ist ein Pferd.")], language="de"))


def test_the_encoder_lowers_what_is_off_the_topic(monkeypatch):
    class ByTopic:
        name = "by topic"

        def encode(self, texts):
            return np.array([[text in topic, text not in topic] for text in texts], np.float32)

    topic = {"piaffe", "canter", "saddle", "bridle"}
    text = "It is a piaffe. " * 4 + "It is a canter. It is a saddle. It is a bridle. It is a ukulele."
    corpus = tm.load_corpus([tm.Document(text)])
    assert tm.extract_terms(corpus, encoder="none")["term"].iloc[-1] != "ukulele"
    monkeypatch.setattr(extraction, "load_encoder", lambda *_: ByTopic())
    found = tm.extract_terms(corpus)
    assert found["term"].iloc[-1] == "ukulele" and found.attrs["summary"]["encoder"] == "by topic"


def test_the_example_shows_the_term_standing_alone(terms_of):
    alone = "In the spring the bank said that the interest rate would not rise."
    found = terms_of(f"In the winter the bank said that the interest rate policy was sound. {alone}")
    assert found.loc["interest rate", "example"] == alone


def test_the_example_from_an_endless_sentence_is_cut(terms_of):
    example = terms_of("and so on " * 500 + "the piaffe " + "and so on " * 500).loc["piaffe", "example"]
    assert "piaffe" in example and len(example.split()) <= 100


def test_a_disclaimer_does_not_fill_the_results(speeches):
    disclaimer = (
        "This confidential message and its privileged attachments are meant for the named addressee only, and any "
        "unauthorised disclosure, onward transmission or commercial reproduction is a breach of applicable copyright "
        "law, for which the sender accepts no legal liability, so please notify the system administrator of any "
        "transmission error and delete every electronic copy from your computer system without undue delay."
    )
    paragraphs = speeches[3].read_text("utf-8").split("\n")
    documents = [tm.Document("\n".join(paragraphs[at::20]) + f"\n\n{disclaimer}") for at in range(20)]

    def from_disclaimer(**options):
        return (tm.extract_terms(documents, encoder="none", top=30, **options)["example"] == disclaimer).sum()

    assert from_disclaimer() <= 5 < 15 <= from_disclaimer(boilerplate="keep")


def test_decisions_raise_the_terms_that_are_like_the_accepted(speeches, tmp_path):
    corpus = tm.load_corpus(speeches[:3])
    first = tm.extract_terms(corpus, encoder="none")
    read = first.head(40)
    read.assign(decision=np.where(read["pos"] == "PROPN", "accept", "reject")).to_csv(tmp_path / "a.csv", index=False)
    second = tm.extract_terms(corpus, encoder="none", decisions=tmp_path / "a.csv")
    before, after = ((rows["pos"][:40] == "PROPN").sum() for rows in (first[40:], second[second["decision"] == ""]))
    assert before <= 15 and after >= 30

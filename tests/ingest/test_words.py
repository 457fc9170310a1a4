"""Tokens, sentences and lemmas of text as people write it."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textmine as tm
from tests.conftest import SAMPLE
from textmine.ingest.segments import Gap
from textmine.ingest.tokenizing import tokenize
from textmine.languages import language_of


def load(*texts, **options):
    return tm.load_corpus([tm.Document(text) for text in texts], **options)


def cut(text, language="en"):
    """Tokens between spaces, and sentences between bars."""
    segments = tokenize([text], language_of(language))
    forms = segments.forms.take(segments.tokens).to_pylist()
    return "".join(
        (" | " if gap >= Gap.SENTENCE else " ") + form for form, gap in zip(forms, segments.gaps, strict=True)
    )[3:]


def items(*texts):
    return tm.make_transactions(load(*texts)).to_lists()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It needs tests.[2] So does that.[3, 4][a]", "It needs tests . [2] | So does that . [3,\xa04] [a]"),
        ("It needs tests.12,13 Heparin too.² Yes", "It needs tests . 12,13 | Heparin too . ² | Yes"),
        ("low cholesterol⁵ in m², CO₂, Ca²⁺, ¹⁴C, 10⁻¹²", "low cholesterol ⁵ in m² , CO₂ , Ca²⁺ , ¹⁴C , 10⁻¹²"),
        ("Fusarium sp. in spring", "Fusarium sp. in spring"),
        ("The mean conc. was small.", "The mean conc . was small ."),
        ("It grew (Suppl. Fig. 2; Supp. Table 1).", "It grew ( Suppl. Fig. 2 ; Supp. Table 1 ) ."),
        ("He lacked vitamin D. Treatment began.", "He lacked vitamin D . | Treatment began ."),
        ("They knew language C. Programs ran.", "They knew language C . | Programs ran ."),
        ("The analyst J. Smith saw E. coli.", "The analyst J. Smith saw E. coli ."),
        ("Buy pens etc. Paper is dear.", "Buy pens etc. | Paper is dear ."),
        ("5G and 4K cost $5M for 10mg", "5G and 4K cost $ 5 M for 10 mg"),
        ("@united, #fail, C++, C#, pg_user, --force", "@united , #fail , C++ , C# , pg_user , --force"),
        ("See .gitignore or https://a.org/x?y=1.", "See .gitignore or https://a.org/x?y=1 ."),
        (r"$N$-body, $\alpha$-helix, $x^2 + y$", "N-body , α-helix , $x^2\xa0+\xa0y$"),
        ("It needs tests.(2,3) Fit valve(s) now", "It needs tests . (2,3) | Fit valve (s) now"),
        (
            "The A/C, disk I/O and 5g, but C/C++ and/or x/y/z",
            "The A/C , disk I/O and 5g , but C / C++ and / or x / y / z",
        ),
        ("Give '--tags' or \"-v\"", "Give ' --tags ' or \" -v \""),
        ("See example.com/a?b=1, \x1b[31mnow\x1b[0m", "See example.com/a?b=1 , now"),
        ("from $5 to US$ 6", "from $ 5 to US $ 6"),
        ("Fish &amp;amp; chips don&#39;t, Ni&ntilde;o, R&D;", "Fish & chips do n't , Niño , R&D ;"),
        ("phone👍🏽thanks🇫🇷", "phone 👍🏽 thanks 🇫🇷"),
        ("The U.S.'s firm 's cannot, dont", "The U.S. 's firm 's can not , do nt"),
    ],
)
def test_english_is_cut(text, expected):
    assert cut(text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Birnen usw. Die Preise stiegen.", "Birnen usw. | Die Preise stiegen ."),
        ("de", "Am 3. Mai, z. B. in Köln bzw. Bonn.", "Am 3 . Mai , z. B. in Köln bzw. Bonn ."),
        ("fr", "L'état a-t-il rendez-vous aujourd'hui ?", "L' état a -t-il rendez-vous aujourd'hui ?"),
        ("fr", "« Oui ! » dit-il. « Fini. » Il part.", "« Oui ! » dit -il . | « Fini . » | Il part ."),
        ("de", "Er ging. »Halt!« Sie blieb.", "Er ging . | » Halt ! « | Sie blieb ."),
        ("he", 'זה \u202bצה"ל\u202c', 'זה צה"ל'),
        ("ur", "یہ ہے۔ وہ ہے۔", "یہ ہے ۔ | وہ ہے ۔"),
        ("nl", "Geef een hand. Paarden lopen.", "Geef een hand . | Paarden lopen ."),
        ("hi", "भारत एक देश है। यह बड़ा है।", "भारत एक देश है । | यह बड़ा है ।"),
    ],
)
def test_other_languages_are_cut(language, text, expected):
    assert cut(text, language) == expected


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("aAbI1 \n.,'-_$[]()²&;#@/\\=é👍中", min_size=1, max_size=40))
def test_the_tokens_spell_the_text_and_stand_where_they_say(text):
    segments = tokenize(["x " + text], language_of("en"))
    stored, forms = segments.texts[0].as_py(), segments.forms.take(segments.tokens).to_pylist()
    assert "".join(forms) == stored.replace(" ", "").replace("\n", "")
    assert all(
        stored.encode()[start:].startswith(form.encode()) for form, start in zip(forms, segments.starts, strict=True)
    )


def test_lemmas():
    text = "The lenses of two species cost 5 dlrs. She was singing. The GPUs gave clear spectra."
    lemmas = load(text).to_frame().set_index("form")["lemma"]
    assert (
        " ".join(lemmas[["lenses", "singing", "species", "GPUs", "spectra", "dlrs"]])
        == "lens sing species gpu spectrum dlr"
    )


@pytest.mark.parametrize(("other", "lemma"), [("One basis is enough.", "basis"), ("One base is enough.", "base")])
def test_a_lemma_that_occurs_beats_one_that_does_not(other, lemma):
    assert lemma in items("The bases were chosen.", other)[0]


def test_identifiers_and_handles_count_as_they_are():
    (found,) = items("@united and @AmericanAir dropped pg_user_mapping after open() in getValues.")
    assert found == ["@united", "@americanair", "drop", "pg_user_mapping", "open()", "getvalues"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Pump(s) leaking oil; valve(s) stuck;", "valve"),
        ("Open Settings -> Network -> Proxy", "proxy"),
        ("Priority = High; Owner = Bob", "priority"),
        ("The two LHS and all RHS are equal.", "rhs"),
        ("We have two DOGS here.", "dog"),
    ],
)
def test_notes_with_signs_and_capitals_keep_their_words(text, word):
    assert word in items(text)[0]


def test_code_and_marks_are_no_words():
    text = "Cats sleep.[citation needed] See :func:`/usr/bin/env` or www.a.org.\n\nif (dog == null) { return bone; }"
    assert [found for found in items(text) if found] == [["cat", "sleep"], ["see"]]


@pytest.mark.parametrize(
    ("long", "short"),
    [("odds ratio", "OR"), ("ankylosing spondylitis", "AS"), ("nitric oxide", "NO"), ("information technology", "IT")],
)
def test_a_defined_acronym_is_a_noun_in_every_document(long, short):
    texts = [f"We saw {short} fall.", f"The {long} ({short}) was low.", f"CATS {short} DOGS"]
    assert [short.lower() in found for found in items(*texts)] == [True, True, False]
    pd.testing.assert_frame_equal(load(*texts, shard_size=1, workers=1).to_frame(), load(*texts).to_frame())


def test_capitals_for_emphasis_make_no_noun():
    assert items("Take cats OR dogs, NOT both.") == [["take", "cat", "dog"]]


def test_a_defined_acronym_is_one_term_with_its_long_form():
    terms = tm.extract_terms(load("The odds ratio (OR) was two. The OR fell."), encoder="none")
    assert terms.loc[0, "count"] == 3


def test_networks_of_two_generations_are_two_terms():
    terms = tm.extract_terms(
        load("We use the 5G network. They use the 4G network. It has a 4K screen."), encoder="none"
    )
    assert {"5G network", "4G network", "4K screen"} <= set(terms["term"])


def test_a_stop_list_may_hold_a_word_of_several_tokens():
    corpus = load("We can't go, but you can swim.")
    found = tm.make_transactions(corpus, pos="ALL", form="lower", stopwords=["can't"]).to_lists()
    assert found == [["we", "go", "but", "you", "can", "swim"]]


def test_a_document_of_blank_entities_is_empty():
    assert load("&nbsp;&nbsp;", "&amp; more").n_documents == 1


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_a_corpus_in_one_case_has_much_the_same_terms(case):
    texts = [path.read_text("utf-8") for path in sorted(SAMPLE.glob("196*"))[:3]]
    usual, found = (
        set(tm.extract_terms(load(*some), encoder="none", top=40)["term"].str.lower())
        for some in (texts, map(case, texts))
    )
    assert len(usual & found) >= 26
    assert sum(" " in term for term in found) >= 0.7 * sum(" " in term for term in usual)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "en",
            "THE PUMP WAS SENT TO THE\nSHOP WHERE WE CHANGED\nSEALS.",
            "THE PUMP WAS SENT TO THE SHOP WHERE WE CHANGED SEALS .",
        ),
        ("zh", "软件，" * 9 + "天\n气很好。", "软件 ， " * 9 + "天气很好 。"),
        ("ja", "ｆｕｅｌ２", "fuel2"),
    ],
)
def test_text_without_lower_case(language, text, expected):
    assert cut(text, language) == expected


def test_a_document_is_read_the_same_whatever_stands_beside_it():
    texts = ["We need the odds", "(OR) or MR.", "Table D.", "Treatment of (Supp.", "Table OR", "(other) 2", ". Cats"]
    pd.testing.assert_frame_equal(load(*texts, shard_size=1, workers=1).to_frame(), load(*texts).to_frame())


def test_a_long_line_of_chinese_is_parted_at_its_punctuation():
    assert set(cut("今天天气很好，" * 200, "zh").split()) == {"今天天气很好", "，"}

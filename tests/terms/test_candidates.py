import pytest

import textmine as tm


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("The contract binds a third party.", "third party"),
        ("Pain in the lower back is common.", "lower back"),
        ("He has lower back pain.", "lower back"),
        ("The burden of proof is heavy.", "burden of proof"),
        ("Crohn’s disease is chronic.", "Crohn's disease"),
        ("She has type 2 diabetes.", "type 2 diabetes"),
        ("We use an anti-corruption policy.", "anti-corruption policy"),
        ("Ride the collected trot first.", "collected trot"),
        ("The cells grew in vitro.", "in vitro"),
        ("It is a serine/threonine kinase.", "serine/threonine kinase"),
        ("They told the Securities and Exchange Commission.", "Securities and Exchange Commission"),
        ("We measured troponin I in the blood.", "troponin I"),
        ("The null hypothesis holds.", "null hypothesis"),
        ("They fought al Qaeda.", "al Qaeda"),
        ("We study the rate cut. It is a deep cut.", "rate cut"),
    ],
)
def test_can_be_a_term(terms_of, text, term):
    assert term in terms_of(text).index


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("These are the horses I like.", "I"),
        ("Prices came back.", "back"),
        ("The bank cut the rate. We welcome the cut.", "bank cut"),
        ("Let the horse eat.", "horse eat"),
        ("Smith et al found the cure.", "al"),
        ("Here the people rule. That is the rule.", "people rule"),
        ("We read the report A5-0069 on music.", "A5"),
        ("Visit the site www.example.org or the shop example.nl for music.", "example"),
        ("The music of the 1990s was loud.", "1990s"),
        ("The money market today was calm.", "today"),
        ("We sell oil, gas and coal.", "oil gas"),
        ("We sell oil\n\nPrices are high", "oil Prices"),
    ],
)
def test_is_in_no_term(terms_of, text, part):
    found = terms_of(text).index
    assert len(found) and not found.str.contains(part).any()


def test_nested_candidates_are_listed_and_hyphenated_words_stay_whole(terms_of):
    found = terms_of("It is a long-term interest rate.")
    assert set(found.index) == {
        *("long-term", "interest", "rate"),
        *("long-term interest", "interest rate", "long-term interest rate"),
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"max_length": 1}, {"raised", "high", "interest", "rate", "Paris"}),
        ({"pos": "NOUN"}, {"interest", "rate", "interest rate"}),
        ({"pos_pattern": "ADJ NOUN+"}, {"high interest", "high interest rate"}),
        ({"stopwords": ["Interest", "raise"]}, {"high", "rate", "Paris"}),
    ],
)
def test_options_narrow_the_candidates(terms_of, options, expected):
    assert set(terms_of("They raised the high interest rate in Paris.", **options).index) == expected


def test_without_tags_candidates_lie_between_function_words(caplog):
    corpus = tm.load_corpus([tm.Document("Der soziale Zusammenhalt und die Regionalpolitik.")], language="de")
    found = tm.extract_terms(corpus)
    assert set(found["term"]) == {"soziale", "Zusammenhalt", "soziale Zusammenhalt", "Regionalpolitik"}
    assert found.attrs["summary"]["encoder"] == "none" and "no part-of-speech tags" not in caplog.text  # guessed
    tm.extract_terms(tm.load_corpus([tm.Document("Den sociala sammanhållningen och politiken.")], language="sv"))
    assert "no part-of-speech tags" in caplog.text


def test_a_pattern_that_cannot_apply_is_named(caplog):
    tm.extract_terms(tm.load_corpus([tm.Document("Le pétrole brut est cher.")], language="fr"), pos_pattern="NOUN ADJ")
    assert "pos_pattern does not apply" in caplog.text


def test_german_with_a_model(trained_model):
    text = "Der ländliche Raum braucht Geld. Wir helfen dem ländlichen Raum. Wir fördern den ländlichen Raum."
    found = tm.extract_terms(tm.load_corpus([tm.Document(text)], model=trained_model))
    assert found.loc[0, ["term", "count", "variants"]].tolist() == ["ländlichen Raum", 3, ["ländliche Raum"]]


def conllu(language, *sentences):
    """A corpus from words written form/lemma/tag."""
    blocks = [
        "".join(
            "\t".join([str(number), *word.split("/"), *"______"]) + "\n" for number, word in enumerate(line.split(), 1)
        )
        for line in sentences
    ]
    return tm.load_corpus([tm.Document("\n".join(blocks), kind="conllu")], language=language)


def test_french_adjectives_follow_their_noun():
    found = tm.extract_terms(conllu("fr", "le/le/DET taux/taux/NOUN d'/de/ADP intérêt/intérêt/NOUN réel/réel/ADJ"))
    assert {"taux d'intérêt", "taux d'intérêt réel", "intérêt réel"} <= set(found["term"])


def test_a_spelling_with_wavering_lemmas_is_one_term():
    words = ["Fonds/Fond/NOUN", "Fonds/Fonds/NOUN", "Fonds/Fonds/NOUN"]
    compounds = ["Wasserstraßen/Wasserstraßen/NOUN", "Wasserstraße/Wasserstraße/NOUN"]
    found = tm.extract_terms(conllu("de", *words, *compounds))
    assert sorted(found["count"]) == [2, 3]


def test_chinese_terms_have_no_spaces():
    assert "风力发电" in set(tm.extract_terms(conllu("zh", "风力/风力/NOUN 发电/发电/NOUN"))["term"])

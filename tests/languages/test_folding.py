import pyarrow as pa
import pytest

from textmine.languages import language_of
from textmine.languages.folding import Fold, Folding

ENGLISH = Folding(language_of("en"))


@pytest.mark.parametrize(
    ("level", "one", "other"),
    [
        (Fold.CASE, "Crohn’s  Disease", "crohn's_disease"),
        (Fold.INFLECTION, "sales taxes", "sale tax"),
        (Fold.INFLECTION, "GPUs", "GPU"),
        (Fold.INFLECTION, "T-cells", "T-cell"),
        (Fold.HYPHENS, "data-base", "data base"),
        (Fold.HYPHENS, "U.S. army", "US army"),
        (Fold.REGIONAL, "labour café", "labor cafe"),
        (Fold.POSSESSIVE, "Crohn's disease", "Crohn disease"),
    ],
)
def test_a_level_ignores_its_own_difference_and_no_other_level_does(level, one, other):
    assert ENGLISH.text(one, level) == ENGLISH.text(other, level)
    assert ENGLISH.text(one, Fold.LABEL) == ENGLISH.text(other, Fold.LABEL)
    others = Fold.HYPHENS if level == Fold.CASE else Fold.LABEL & ~level
    assert ENGLISH.text(one, others) != ENGLISH.text(other, others)


@pytest.mark.parametrize(
    ("one", "other"), [("1-2-3", "123"), ("1.5", "15"), ("AIDS", "aid"), ("C++", "C"), ("m²", "m2")]
)
def test_different_terms_stay_apart(one, other):
    assert ENGLISH.text(one, Fold.LABEL) != ENGLISH.text(other, Fold.LABEL)


def test_the_key_of_a_phrase_is_the_keys_of_its_tokens():
    assert "".join(ENGLISH.texts(["U.S.", "Labour", "'s", "T-cells"])) == ENGLISH.text("U.S. Labour's T-cells")


def test_a_corpus_supplies_the_base_forms_of_any_language():
    folding = Folding(language_of("fr"), pa.array(["chevaux", "l'", "Été"]), pa.array(["cheval", "le", "été"]))
    assert folding.texts(["Chevaux", "l'été", "colour"]) == ["cheval", "leété", "colour"]


def test_a_column_may_be_empty_chunked_or_hold_nulls():
    assert ENGLISH.texts([]) == []
    assert ENGLISH.column(pa.chunked_array([["Cats"], [None, ""]], pa.large_string())).to_pylist() == ["cat", "", ""]

import numpy as np
import pytest

import textmine as tm
from tests.terminology.test_enrichment import corpus_of, enrich, rows_of
from textmine.corpus.selection import Selection
from textmine.formats.terminologies.concepts import Concept, Label
from textmine.options.corpus import SelectionOptions
from textmine.terminology.hierarchy import Hierarchy
from textmine.terminology.labels import Labels

SKY = ["Stars form in molecular clouds.", "We map the dark clouds.", "They saw giant molecular clouds."]


def narrower(tmp_path, sentences, *rows):
    (tmp_path / "a.csv").write_text("\n".join(["id,term,synonyms,broader", *rows]))
    return {row[:2] for row in rows_of(enrich(corpus_of(sentences), tmp_path / "a.csv", relations="narrower"))}


def test_nothing_is_proposed_against_the_thesaurus(tmp_path):
    rows = "1,Earth's clouds,Clouds,", "2,Interstellar medium,,", "3,Molecular clouds,,2"
    assert narrower(tmp_path, SKY, *rows) == {("Molecular clouds", "Giant molecular clouds")}


def test_a_head_whose_kinds_are_all_placed_elsewhere_gets_no_more(tmp_path):
    rows = "1,clouds,,", "2,interstellar medium,,"
    assert ("clouds", "dark clouds") in narrower(tmp_path, SKY, *rows, "3,molecular clouds,,1")
    assert ("clouds", "dark clouds") not in narrower(tmp_path, SKY, *rows, "3,molecular clouds,,2")


@pytest.mark.parametrize(("place", "expected"), [("galaxy", set()), ("Earth", {("Earth's clouds", "Dark clouds")})])
def test_a_shortened_label_counts_only_beside_the_words_that_it_drops(tmp_path, place, expected):
    assert narrower(tmp_path, [f"We map the dark clouds over the {place}."], "1,Earth's clouds,Clouds,") == expected


def test_a_term_without_a_known_head_goes_under_the_parent_of_its_neighbours():
    names = {"blood cell": [], "erythrocyte": ["blood cell"], "leukocyte": ["blood cell"], "neuron": []}
    concepts = [Concept(name, [Label(name, kind="preferred")], broader=parents) for name, parents in names.items()]
    labels = Labels(Selection(tm.load_corpus([tm.Document("It is a platelet.")]), SelectionOptions()), concepts)
    terms = np.array([[0, 0.7, 0.7, 0.1], [0, 0.3, 0.3, 0.1], [0, 0.7, 0.7, 0.1]])
    [parent], unlike, about = Hierarchy(labels).place(
        ["platelet", "fever", "erythrocyte leukocyte ratio"],
        np.vstack([terms, np.eye(4)]),
        np.arange(3),
        np.arange(3, 7),
    )
    assert concepts[parent.place].id == "blood cell" and "like 'erythrocyte'" in parent.evidence
    assert unlike == about == []


def test_a_reviewer_can_make_a_proposal_broader(tmp_path):
    (tmp_path / "a.csv").write_text("id,term\nA,drought\n")
    (tmp_path / "decisions.csv").write_text("term,synonym,pos,decision,relation\ndrought,disaster,,accept,broader\n")
    corpus = corpus_of(["The drought is a disaster.", *(f"It is number {n}." for n in range(20))])
    found = enrich(corpus, tmp_path / "a.csv", decisions=tmp_path / "decisions.csv", write_back=tmp_path / "b.ttl")
    assert ("drought", "disaster", "broader") in rows_of(found)
    assert "broader" in (tmp_path / "b.ttl").read_text()

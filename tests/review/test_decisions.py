import pandas as pd
import pytest

import textmine as tm
from textmine.errors import InputError
from textmine.formats.terminologies.files import read_terminology
from textmine.review.decisions import decisions_for, read_decisions, standing, with_decisions
from textmine.review.groups import accepted_groups

HEADER = "term,synonym,pos,decision,relation"


@pytest.fixture
def decided(tmp_path):
    def read(*rows, header=HEADER):
        (tmp_path / "decisions.csv").write_text("\n".join([header, *rows]), "utf-8")
        return read_decisions(tmp_path / "decisions.csv")

    return read


def synonyms(*rows):
    return pd.DataFrame([row.split(",") for row in rows], columns=["term", "synonym", "relation"]).assign(
        pos="NOUN", score=0.5
    )


def proposals(*rows):
    return synonyms(*rows).rename(columns={"term": "concept", "synonym": "candidate"})


@pytest.mark.parametrize("order", [1, -1])
def test_rejecting_a_synonym_does_not_undo_a_narrower_term(decided, order):
    rows = ["weapon,nuclear weapon,NOUN,accept,narrower", "nuclear weapon,weapon,NOUN,reject,synonym"]
    decisions = decided(*rows[::order])
    assert list(decisions_for(proposals("weapon,nuclear weapon,narrower"), decisions)) == ["accept"]
    assert list(decisions_for(synonyms("weapon,nuclear weapon,variant"), decisions)) == ["reject"]
    assert len(standing(decisions)) == 2


def test_a_rejection_holds_for_its_own_relation_and_direction(decided):
    decisions = decided("grain,wheat,,reject,narrower", "car,auto,,reject,synonym")
    rows = ["wheat,grain,broader", "wheat,grain,narrower", "grain,wheat,related", "car,auto,related"]
    assert list(decisions_for(proposals(*rows), decisions)) == ["reject", "", "", ""]
    # Whatever relation a list of synonyms guesses, the reviewer has seen that pair.
    assert list(decisions_for(synonyms(*rows), decisions)) == ["reject", "", "", "reject"]


def test_a_row_shows_the_relation_that_was_accepted_last(decided):
    decisions = decided("grain,wheat,,accept,synonym", "wheat,grain,,accept,broader")
    marked = with_decisions(synonyms("grain,wheat,related", "wheat,grain,synonym", "car,auto,synonym"), decisions)
    assert marked[["relation", "decision", "accepted_as"]].values.tolist() == [
        ["narrower", "accept", "narrower"],
        ["broader", "accept", "broader"],
        ["synonym", "", ""],
    ]
    assert standing(decisions)["relation"].tolist() == ["broader"]


def test_a_marked_result_is_exported_in_the_reviewers_relation(decided, tmp_path):
    marked = with_decisions(synonyms("grain,wheat,synonym"), decided("grain,wheat,,accept,narrower"))
    assert tm.export_synonyms(marked, tmp_path / "a.ttl")["relation"].tolist() == ["narrower"]


def test_accepting_a_row_of_synonyms_says_that_they_mean_the_same(tmp_path, caplog):
    typed = synonyms("grain,wheat,narrower", "fuel,oil,synonym").assign(decision=["accept", "Narrower"])
    assert tm.export_synonyms(typed, tmp_path / "a.ttl")["relation"].tolist() == ["synonym", "narrower"]
    assert "such as narrower for 'grain' and 'wheat'" in caplog.text


def test_a_decision_holds_for_other_spellings_that_have_none(decided):
    decisions = decided("labour,work,,reject,", "e-mail,email,,reject,", "arms,weapon,,accept,", "arm,weapon,,reject,")
    rows = ["Work,labor,synonym", "e mail,email,variant", "weapon,arms,synonym", "weapon,arm,synonym"]
    assert list(decisions_for(synonyms(*rows), decisions)) == ["reject", "", "accept", "reject"]


def test_two_inflections_of_a_term_are_one_concept(decided, tmp_path):
    decided("free nations,,NOUN,accept,", "free nation,,NOUN,accept,new", "nation,free nation,NOUN,accept,narrower")
    tm.export_synonyms(tmp_path / "decisions.csv", tmp_path / "a.tbx")
    free, nation = read_terminology(tmp_path / "a.tbx").concepts
    assert ([label.text for label in free.labels], free.broader) == (["free nations"], [nation.id])


def test_a_download_of_the_first_release_keeps_its_meaning(decided, tmp_path):
    rows = ["nation,country,NOUN,accept", "rise,fall,VERB,reject", "health care,,,accept", "weapon,gun,NOUN,reject"]
    decisions = decided(*rows, "oil,heavy oil,NOUN,accept", header="term,synonym,pos,decision")
    assert list(decisions_for(proposals("weapon,gun,narrower", "gun,weapon,related"), decisions)) == ["reject"] * 2
    tm.export_synonyms(tmp_path / "decisions.csv", tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "nation, country\noil, heavy oil\n"
    options = {"decisions": tmp_path / "decisions.csv"}
    written = tm.export_synonyms(proposals("oil,heavy oil,narrower"), tmp_path / "a.ttl", **options)
    assert written[["term", "relation"]].values.tolist() == [["oil", "narrower"], ["health care", "new"]]


def test_the_first_releases_file_with_relations_keeps_its_meaning(decided, tmp_path):
    rows = ["freedom,liberty,NOUN,accept,synonym", "weapon,nuclear weapon,,accept,narrower"]
    rows += ["worker,person,,reject,synonym", "foreign policy,,,accept,new", "nation,country,NOUN,accept,"]
    decisions = decided(*rows, "treaty,pact,,accept,related", "pact,treaty,,no,")
    assert list(decisions_for(synonyms("person,worker,narrower"), decisions)) == ["reject"]
    written = tm.export_synonyms(tmp_path / "decisions.csv", tmp_path / "a.ttl")
    assert written["relation"].tolist() == ["synonym", "narrower", "new", "synonym"]


def test_groups_take_in_spellings_and_pairs_without_a_word_class(decided):
    rows = ["e-mail,email,NOUN", "email,message,NOUN", "pic,photo,", "photo,picture,NOUN", "picture,pic,NOUN"]
    decisions = decided(*(f"{row},accept," for row in [*rows, "arms,weapon,NOUN", "arm,limb,NOUN"]))
    assert [group.words for group in accepted_groups(decisions)] == [
        ("e-mail", "email", "message"),
        ("photo", "picture", "pic"),
        ("arms", "weapon"),
        ("arm", "limb"),
    ]


def test_an_unknown_relation_is_named(decided):
    with pytest.raises(InputError, match=r"line 2: the relation 'wider' is unknown.*broader"):
        decided("a,b,,accept,wider")

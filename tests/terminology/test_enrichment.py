import logging

import pandas as pd
import pytest

import textmine as tm
from textmine.errors import InputError, OptionError
from textmine.formats.terminologies.files import read_terminology

SENTENCES = [
    "The crude oil arrived by sea.",
    "Refiners bought heavy crude oils in the spring.",
    "They sold heavy crude oils at a loss.",
    "We use a new colour printer.",
    "Her color printer broke.",
    "The International Monetary Fund (IMF) lent the money.",
    "Ministers met the IMF again.",
    "The gross national product rose.",
    "Economists expect that the GNP will fall.",
    "Banks raised the interest rate.",
    "The rate of interest stayed high.",
    "The virus enters the T cell.",
    "A drug protects the T lymphocyte.",
    "The drought ruined the harvest.",
    "After a drought, the harvest is small.",
    "The wind turbine stands on a hill.",
    "Engineers repaired the wind turbine.",
    "A man who smokes may need hearing aids.",
    "The council passed the budget.",
    "COUNCIL REJECTS THE BUDGET",
    "THE BUDGET IS DELAYED",
]
GLOSSARY = {
    "crude oil": "",
    "color printer": "",
    "International Monetary Fund": "",
    "gross national product": "",
    "interest rate": "",
    "B cell": "B lymphocyte",
    "T cell": "",
    "drought": "",
    "budget": "",
    "WHO": "",
    "AIDS": "",
    "blockchain": "distributed ledger",
}


def corpus_of(sentences, times=3, **options):
    return tm.load_corpus([tm.Document(text) for text in sentences * times], **options)


def write_glossary(path, entries=GLOSSARY):
    rows = [(f"C{number}", *entry) for number, entry in enumerate(entries.items())]
    pd.DataFrame(rows, columns=["id", "term", "synonyms"]).to_csv(path, index=False)
    return path


def enrich(corpus, terminology, **options):
    return tm.enrich_terminology(corpus, terminology, encoder="none", **options)


def rows_of(frame):
    return set(zip(frame["concept"], frame["candidate"], frame["relation"], strict=True))


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(SENTENCES)


@pytest.fixture(scope="module")
def glossary(tmp_path_factory):
    return write_glossary(tmp_path_factory.mktemp("glossary") / "glossary.csv")


@pytest.fixture(scope="module")
def found(corpus, glossary):
    return enrich(corpus, glossary)


@pytest.mark.parametrize(
    ("concept", "candidate", "relation", "count", "evidence"),
    [
        ("color printer", "colour printer", "variant", 3, "a spelling of"),
        ("interest rate", "rate of interest", "variant", 3, "in another order"),
        ("International Monetary Fund", "IMF", "abbreviation", 6, "short for"),
        ("gross national product", "GNP", "abbreviation", 3, "the initials of"),
        ("T cell", "T lymphocyte", "synonym", 3, "'lymphocyte' for 'cell'"),
        ("crude oil", "heavy crude oil", "narrower", 6, "its head is"),
        # Both stand in the same 6 of 63 sentences.
        ("drought", "harvest", "related", 6, "together in 6 sentences; confidence 1.00, lift 10.5"),
        ("", "wind turbine", "new", 6, "fits no concept"),
    ],
)
def test_each_kind_of_proposal_has_its_evidence(found, concept, candidate, relation, count, evidence):
    (row,) = found[(found["concept"] == concept) & (found["candidate"] == candidate)].to_dict("records")
    assert (row["relation"], row["count"]) == (relation, count)
    assert evidence in row["evidence"] and 0 < row["score"] <= 1
    assert candidate in row["example"] and row["example"] in SENTENCES


def test_rows_come_by_kind_and_then_by_score(found):
    assert list(found)[:4] == ["concept", "candidate", "relation", "score"]
    kinds = found["relation"].replace(["variant", "abbreviation"], "synonym")
    assert list(kinds[kinds != kinds.shift()]) == ["synonym", "narrower", "related", "new", "unused"]
    assert all(scores.dropna().is_monotonic_decreasing for _, scores in found["score"].groupby(kinds))


def test_an_acronym_is_not_used_because_the_ordinary_word_is(found):
    assert set(found["concept"][found["relation"] == "unused"]) == {"B cell", "WHO", "AIDS", "blockchain"}


def test_labels_are_no_news_in_any_case_and_headlines_lose_their_capitals(found):
    proposed = found["candidate"][found["relation"] != "related"]
    assert set(proposed.str.lower()).isdisjoint({"budget", "crude oil", "crude oils", "t cell", "drought"})
    assert {text for text in found["candidate"] if text.isupper()} == {"IMF", "GNP"}
    assert set(found["candidate"][found["relation"] == "new"]).isdisjoint({"IMF", "rate of interest"})


def test_an_acronym_that_looks_like_a_verb_is_counted_as_spelled(tmp_path):
    corpus = corpus_of(["The alveolar macrophage (AM) is a cell.", "Dust is what the AM is there for."])
    found = enrich(corpus, write_glossary(tmp_path / "a.csv", {"alveolar macrophage": ""})).set_index("candidate")
    assert found.loc["AM", ["relation", "count"]].tolist() == ["abbreviation", 6]


def test_an_acronym_gets_its_long_form(corpus, tmp_path):
    found = enrich(corpus, write_glossary(tmp_path / "a.csv", {"IMF": ""}))
    assert ("IMF", "International Monetary Fund", "synonym") in rows_of(found)


def test_phrases_that_name_no_kind_and_chance_initials_are_left_out(tmp_path):
    texts = ["The total debt grew.", "The public debt grew.", "The money supply fell.", "Doctors treat MS with drugs."]
    found = enrich(corpus_of(texts), write_glossary(tmp_path / "a.csv", {"debt": "", "money supply": ""}))
    assert rows_of(found.query("relation not in ('new', 'related')")) == {("debt", "public debt", "narrower")}


def test_initials_count_for_more_where_a_document_has_both(tmp_path):
    texts = ["The United Nations met. Troops of the UN left.", "They flew to South Korea.", "We sold our SK shares."]
    entries = dict.fromkeys(["United Nations", "South Korea", "Upper Nile"], "")
    found = enrich(corpus_of(texts), write_glossary(tmp_path / "a.csv", entries), relations="abbreviation")
    assert rows_of(found) == {("United Nations", "UN", "abbreviation")}


def test_a_link_between_entries_is_proposed_once_and_makes_no_new_entry(corpus, tmp_path):
    entries = {"crude oil": "", "Heavy Crude-Oil": "", "drought": "", "crop": "harvest"}
    options = {"relations": "narrower,related", "min_score": 0}
    found = enrich(corpus, write_glossary(tmp_path / "a.csv", entries), write_back=tmp_path / "b.csv", **options)
    links = {row for row in rows_of(found) if row[1] in entries}
    assert links == {("crude oil", "Heavy Crude-Oil", "narrower"), ("crop", "drought", "related")}
    assert read_terminology(tmp_path / "b.csv").concepts[1].broader == ["C0"]
    assert links.isdisjoint(rows_of(enrich(corpus, tmp_path / "b.csv", **options)))


def test_homonyms_are_told_apart(corpus, tmp_path):
    (tmp_path / "a.csv").write_text("id,term\nA,crude oil\nB,crude oil\n")
    found = enrich(corpus, tmp_path / "a.csv", relations="narrower")
    assert found[["concept", "concept_id"]].to_numpy().tolist() == [["crude oil (A)", "A"], ["crude oil (B)", "B"]]


def test_real_text_gives_synonyms_by_use_and_no_warnings(sample, tmp_path, caplog):
    entries = {"freedom": "", "deficit": "", "treaty": "pact", "unemployment": "joblessness", "blockchain": ""}
    with caplog.at_level(logging.WARNING, "textmine"):
        found = enrich(sample, write_glossary(tmp_path / "a.csv", entries))
    assert not caplog.messages
    assert ("freedom", "liberty", "synonym") in rows_of(found)
    assert ("deficit", "deficit reduction", "synonym") not in rows_of(found)
    assert (found["example"] != "").eq(found["relation"] != "unused").all()
    assert found[found["concept"] != ""].groupby(["concept", "relation"]).size().max() == 5


@pytest.mark.parametrize("suffix", [".xlsx", ".tsv", ".ttl", ".rdf", ".tbx", ".txt", ".list"])
def test_every_format_gets_the_same_proposals_and_takes_them_in(corpus, tmp_path, suffix):
    entries = {"color printer": "inkjet", "International Monetary Fund": "the Fund"}
    original, enriched = tmp_path / f"original{suffix}", tmp_path / f"enriched{suffix}"
    if suffix == ".list":
        original.write_text("\n".join(entries))
    else:
        pairs = pd.DataFrame(entries.items(), columns=["term", "synonym"]).assign(score=1.0)
        tm.export_synonyms(pairs, original, min_score=0)
    options = {"relations": "variant,abbreviation", "min_score": 0.8}
    assert rows_of(enrich(corpus, original, write_back=enriched, **options)) == {
        ("color printer", "colour printer", "variant"),
        ("International Monetary Fund", "IMF", "abbreviation"),
    }
    assert enrich(corpus, enriched, **options).empty


def test_decisions_hide_rejected_rows_and_write_only_accepted_ones(corpus, glossary, tmp_path):
    rows = ["T cell,T lymphocyte,,accept", "wind turbine,,,accept", "IMF,international monetary fund,,reject"]
    (tmp_path / "decisions.csv").write_text("\n".join(["term,synonym,pos,decision", *rows]))
    found = enrich(corpus, glossary, decisions=tmp_path / "decisions.csv", write_back=tmp_path / "a.csv", new_terms=0)
    assert found["candidate"][found["decision"] == "accept"].tolist() == ["T lymphocyte", "wind turbine"]
    assert ("International Monetary Fund", "IMF", "abbreviation") not in rows_of(found)
    written = pd.read_csv(tmp_path / "a.csv", keep_default_na=False)
    expected = GLOSSARY | {"T cell": "T lymphocyte", "wind turbine": ""}
    assert dict(zip(written["term"], written["synonyms"], strict=True)) == expected


def test_a_rejected_synonym_may_be_a_new_term(corpus, glossary, tmp_path):
    (tmp_path / "decisions.csv").write_text("term,synonym,pos,decision\nT cell,T lymphocyte,,reject\n")
    found = enrich(corpus, glossary, decisions=tmp_path / "decisions.csv")
    assert found["relation"][found["candidate"] == "T lymphocyte"].tolist() == ["new"]


def test_a_result_is_reviewed_in_excel_and_exported(corpus, glossary, found, tmp_path, cli):
    corpus.save(tmp_path / "a.index")
    command = ["enrich", tmp_path / "a.index", "--terminology", glossary, "--encoder", "none", "--workers", 2]
    assert cli(*command, "-o", tmp_path / "review.xlsx").status == 0
    review = pd.read_excel(tmp_path / "review.xlsx", keep_default_na=False, engine="openpyxl")
    assert review["candidate"].tolist() == found["candidate"].tolist()
    review.loc[(review["candidate"] == "GNP") & (review["relation"] == "abbreviation"), "decision"] = "yes"
    review.to_excel(tmp_path / "review.xlsx", index=False)
    assert cli("export", tmp_path / "review.xlsx", "--terminology", glossary, "-o", tmp_path / "a.txt").status == 0
    assert "gross national product, GNP" in (tmp_path / "a.txt").read_text().splitlines()


def test_a_threshold_can_be_kept_to_some_relations(glossary, found, tmp_path):
    options = {"terminology": glossary, "min_score": 0.85, "relations": "variant,abbreviation"}
    assert set(tm.export_synonyms(found, tmp_path / "a.csv", **options)["synonym"]) == {"colour printer", "IMF"}


def test_where_limits_the_evidence(glossary):
    frame = pd.DataFrame(
        {"text": SENTENCES * 3, "desk": ["oil" if "oil" in text else "rest" for text in SENTENCES] * 3}
    )
    found = enrich(frame, glossary, where="desk=oil")
    assert set(GLOSSARY) - set(found["concept"][found["relation"] == "unused"]) == {"crude oil"}
    assert all("oil" in example for example in found["example"] if example)


def test_a_corpus_that_uses_no_entry_lists_them_all(glossary):
    assert enrich(corpus_of(["It is so."], times=1), glossary)["relation"].tolist() == ["unused"] * len(GLOSSARY)


def test_german_compounds_are_narrower_than_their_heads(tmp_path, trained_model):
    corpus = corpus_of(["Die Steuer steigt.", "Wir zahlen die Einkommensteuer."], model=trained_model)
    (tmp_path / "a.csv").write_text("English,German\ntax,Steuer\n")
    assert ("Steuer", "Einkommensteuer", "narrower") in rows_of(enrich(corpus, tmp_path / "a.csv"))


def test_mistakes_are_refused_with_a_remedy(corpus, glossary, tmp_path):
    (tmp_path / "german.csv").write_text("id,German\n1,Steuer\n")
    with pytest.raises(InputError, match="no terms in the corpus's language, en; it has de"):
        enrich(corpus, tmp_path / "german.csv")
    (tmp_path / "empty.csv").write_text("term,synonyms\n")
    with pytest.raises(InputError, match="has no entries"):
        enrich(corpus, tmp_path / "empty.csv")
    with pytest.raises(OptionError, match="give decisions or min_score"):
        enrich(corpus, glossary, write_back=tmp_path / "a.csv")
    with pytest.raises(OptionError, match="would be overwritten"):
        enrich(corpus, glossary, write_back=glossary, min_score=0.5)


def test_a_word_processors_typography_changes_nothing(tmp_path):
    corpus = corpus_of(["The café sells crude oil.", "They defend women's rights.", "We like the corner café."])
    entries = dict.fromkeys(["cafe\u0301", "crude\xa0oil", "women’s rights"], "")
    found = enrich(corpus, write_glossary(tmp_path / "a.csv", entries), relations="unused,variant,narrower")
    assert rows_of(found) == {("cafe\u0301", "corner café", "narrower")}

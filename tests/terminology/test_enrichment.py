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
        ("interest rate", "rate of interest", "variant", 3, "same words"),
        ("International Monetary Fund", "IMF", "abbreviation", 6, "short for"),
        ("gross national product", "GNP", "abbreviation", 3, "short for"),
        ("T cell", "T lymphocyte", "synonym", 3, "one part swapped"),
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


def test_likely_labels_come_first_and_unused_entries_last(found):
    assert list(found)[:4] == ["concept", "candidate", "relation", "score"]
    assert set(found["candidate"][:4]) >= {"IMF", "colour printer"} and found["relation"].iloc[-1] == "unused"
    assert all(scores.dropna().is_monotonic_decreasing for _, scores in found["score"].groupby(found["relation"]))


def test_mere_hyphens_and_possessives_are_listed_only_if_asked_for(tmp_path):
    corpus = corpus_of(["We study dark-matter.", "They weigh the galaxy's mass.", "It is a data base."])
    glossary = write_glossary(tmp_path / "a.csv", dict.fromkeys(["dark matter", "galaxy mass", "database"], ""))
    found = enrich(corpus, glossary)
    assert set(found["candidate"][found["relation"] == "variant"]) == {"data base"}
    assert found.attrs["summary"]["hyphen_variants_left_out"] == 2 and "unused" not in set(found["relation"])
    assert enrich(corpus, glossary, relations="variant")["candidate"].tolist() == [
        "data base",
        "dark-matter",
        "galaxy's mass",
    ]


@pytest.mark.parametrize(("label", "is_meant"), [("Apogee", False), ("apogee", False), ("APOGEE", True)])
def test_a_word_is_not_the_acronym_with_its_letters(tmp_path, label, is_meant):
    survey = "Apache Point Observatory Galactic Evolution Experiment"
    corpus = corpus_of([f"We use the {survey} (APOGEE).", "The stars were seen by APOGEE in the winter."])
    found = enrich(corpus, write_glossary(tmp_path / "a.csv", {label: ""}))
    about = {row[1:] for row in rows_of(found) if row[0]}
    assert (survey, "synonym") in about if is_meant else about == {("", "unused")}


def test_a_lower_case_list_still_means_the_acronyms_of_the_corpus(corpus, tmp_path):
    found = enrich(corpus, write_glossary(tmp_path / "a.csv", {"imf": ""}))
    assert ("imf", "International Monetary Fund", "synonym") in rows_of(found)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["galaxy", "dark matter"], {"spiral galaxy", "radio telescope"}),
        (["Galaxies", "Dark matter", "Stars"], {"Spiral galaxies", "Radio telescopes"}),
        (["Galaxy", "Dark Matter"], {"Spiral Galaxy", "Radio Telescope"}),
        (["GALAXIES", "DARK MATTER"], {"SPIRAL GALAXIES", "RADIO TELESCOPES"}),
    ],
)
def test_new_labels_follow_the_capitals_and_number_of_the_terminology(tmp_path, labels, expected):
    corpus = corpus_of(["We saw a spiral galaxy.", "They built radio telescopes.", "It is a radio telescope."])
    found = enrich(corpus, write_glossary(tmp_path / "a.csv", dict.fromkeys(labels, "")), relations="narrower,new")
    assert {text for text in found["candidate"] if " " in text} == expected


def test_no_row_is_rarer_than_the_least_count(tmp_path):
    corpus = corpus_of(SENTENCES)
    found = enrich(corpus, write_glossary(tmp_path / "a.csv", {"drought": "", "crop yield": "harvest"}), min_count=4)
    assert (found["count"] >= 4).all() and "related" in set(found["relation"])


def test_the_terminology_teaches_which_swaps_keep_a_concept(tmp_path):
    corpus = corpus_of(["We fix the fuel pump.", "We fix the fuel unit."])

    def chance(entries):
        found = enrich(corpus, write_glossary(tmp_path / "a.csv", entries | {"fuel pump": ""}), min_score=0)
        return found["score"][(found["concept"] == "fuel pump") & (found["candidate"] == "fuel unit")].sum()

    kinds = ["water", "oil", "air"]
    as_synonyms = chance({f"{kind} pump": f"{kind} unit" for kind in kinds})
    as_siblings = chance({f"{kind} {head}": "" for kind in kinds for head in ("pump", "unit")})
    assert as_synonyms > 2 * max(chance({}), as_siblings)


def test_a_candidate_goes_to_one_concept_and_after_a_rejection_to_the_next(tmp_path):
    corpus = corpus_of(["The heart rate (HR) rose.", "The heart rate (HR) fell.", "It is a hazard ratio (HR)."])
    glossary = write_glossary(tmp_path / "a.csv", {"heart rate": "", "hazard ratio": ""})
    [first] = enrich(corpus, glossary, relations="abbreviation")["concept"]
    (tmp_path / "decisions.csv").write_text(f"term,synonym,decision\n{first},HR,reject\n")
    [second] = enrich(corpus, glossary, relations="abbreviation", decisions=tmp_path / "decisions.csv")["concept"]
    assert {first, second} == {"heart rate", "hazard ratio"}


def test_decisions_bring_forward_the_kind_of_row_that_the_reviewer_accepts(sample, tmp_path):
    glossary = write_glossary(tmp_path / "a.csv", dict.fromkeys(["budget", "weapon", "worker", "tax", "crime"], ""))
    first = enrich(sample, glossary)
    read = pd.concat([first[first["relation"] == kind].head(10) for kind in ("narrower", "new")])
    read.assign(decision=read["relation"].map({"narrower": "reject", "new": "accept"})).to_csv(tmp_path / "b.csv")
    second = enrich(sample, glossary, decisions=tmp_path / "b.csv")
    before, after = (
        rows["relation"].head(20).eq("new").sum() for rows in (first.drop(read.index), second[second["decision"] == ""])
    )
    assert after >= before + 5 or after == 20 > before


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


def test_phrases_that_name_no_kind_are_left_out(tmp_path):
    texts = ["The total debt grew.", "The public debt grew.", "The money supply fell."]
    found = enrich(corpus_of(texts), write_glossary(tmp_path / "a.csv", {"debt": "", "money supply": ""}))
    assert rows_of(found.query("relation not in ('new', 'related') and score > 0.3")) == {
        ("debt", "public debt", "narrower")
    }
    assert "total debt" not in set(found["candidate"][found["relation"] != "new"])


def test_initials_go_to_a_label_that_the_corpus_uses(tmp_path):
    texts = ["The United Nations met. Troops of the UN left.", "They flew to South Korea.", "We sold our SK shares."]
    entries = dict.fromkeys(["United Nations", "South Korea", "Upper Nile"], "")
    found = enrich(corpus_of(texts), write_glossary(tmp_path / "a.csv", entries), relations="abbreviation")
    assert found["concept"][found["candidate"] == "UN"].tolist() == ["United Nations"]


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


def test_a_candidate_goes_to_the_homonym_that_it_fits(tmp_path):
    (tmp_path / "a.csv").write_text(
        "id,term,definition\nA,bank (finance),It lends money.\nB,bank (river),Land by water.\n"
    )
    corpus = corpus_of(["The central bank prints money.", "The steep bank keeps the river in."])
    found = enrich(corpus, tmp_path / "a.csv", relations="narrower")
    assert dict(zip(found["candidate"], found["concept_id"], strict=True)) == {"central bank": "A", "steep bank": "B"}
    assert len(found) == 2


def test_real_text_gives_synonyms_by_use_and_no_warnings(sample, tmp_path, caplog):
    entries = {"freedom": "", "deficit": "", "treaty": "pact", "unemployment": "joblessness", "blockchain": ""}
    with caplog.at_level(logging.WARNING, "textmine"):
        found = enrich(sample, write_glossary(tmp_path / "a.csv", entries))
    assert not caplog.messages
    assert ("freedom", "liberty", "synonym") in rows_of(found)
    assert "deficit reduction" not in set(found.query("relation == 'synonym' and score > 0.05")["candidate"])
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
    assert ("", "T lymphocyte", "new") in rows_of(found) and ("T cell", "T lymphocyte", "synonym") not in rows_of(found)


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

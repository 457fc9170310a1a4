import json

import pandas as pd
import pytest

import textmine as tm
from textmine.options.catalog import ANALYSES
from textmine.report import sections
from textmine.report.page import Section, write_report
from textmine.report.review import corpus_identity
from textmine.report.sections import has_rows_for, prepare, shortened

TEXT = "größe b x x a\na x x x b\na b\nc a x b\nb c\na b größe"


def section_of(command, corpus, **options):
    analysis = ANALYSES[command]
    return Section(command, command, analysis.function(corpus, **options), analysis.options.parse(options))


def examples(prepared):
    """The sentences under each heading, with their marked words in brackets."""
    found = {}
    for heading, hits in prepared["tables"][0]["examples"]["groups"]:
        for number, marks in hits:
            data = prepared["tables"][0]["examples"]["sentences"][number][1]
            for start, end in reversed(list(zip(marks[::2], marks[1::2], strict=True))):
                data = f"{data[:start]}[{data[start:end]}]{data[end:]}"
            found.setdefault(heading, []).append(data)
    return found


@pytest.mark.parametrize(
    ("command", "options", "heading", "expected"),
    [
        ("itemsets", {"kind": "all"}, "a + größe", ["[größe] b x x [a]", "[a] b [größe]"]),
        ("rules", {}, "größe + b", ["[größe] [b] x x a", "a [b] [größe]"]),
        ("sequences", {"max_gap": 1}, "a … b", ["[a] [b]", "c [a] x [b]", "[a] [b] größe"]),
        ("collocations", {}, "a b", ["[a] [b]", "[a] [b] größe"]),
        ("cooccur", {"window": 1, "directed": True}, "a + b", ["[a] [b]", "[a] [b] größe"]),
    ],
)
def test_examples_are_sentences_that_the_row_counted(tokens, command, options, heading, expected):
    corpus = tokens(TEXT)
    assert examples(prepare(section_of(command, corpus, min_count=2, **options), corpus))[heading] == expected


def test_examples_keep_to_the_subcorpus_and_the_part_of_speech():
    texts = {"old": "There was a rise in wages.", "new": "Prices will rise sharply. The rise in prices was sharp."}
    corpus = tm.load_corpus([tm.Document(text, name) for name, text in texts.items()])
    frame = pd.DataFrame({"term": ["rise"], "synonym": ["price"], "pos": ["NOUN"]})
    section = Section("", "synonyms", frame, ANALYSES["synonyms"].options.parse({"where": "document=new"}))
    assert examples(prepare(section, corpus))["rise"] == ["The [rise] in prices was sharp."]


def test_a_very_long_sentence_is_cut_around_its_first_mark(tokens):
    corpus = tokens(f"{'ää ' * 999}needle {'öö ' * 999}needle")
    [text] = examples(prepare(section_of("itemsets", corpus, min_count=1, kind="all"), corpus))["needle"]
    assert (len(text) < 500, text.count("[")) == (True, 1)
    assert "ää [needle] öö" in text


def test_a_stored_section_shortens_to_what_fewer_rows_would_give(tokens):
    section = section_of("rules", corpus := tokens(TEXT), min_count=1)
    stored = json.loads(json.dumps(prepare(section, corpus)))
    assert json.dumps(shortened(stored, 3)["tables"]) == json.dumps(prepare(section, corpus, 3)["tables"])
    assert (has_rows_for(stored, 3), has_rows_for({"row_limit": 5000, "tables": []}, 3)) == (True, False)


def test_a_rule_that_was_mined_by_paragraph_shows_one_paragraph_with_all_its_words():
    texts = ["Oil is cheap.", "Ships are slow.", "Oil fell today. Nobody cared. Ships waited in port."]
    corpus = tm.load_corpus([tm.Document(text) for text in texts])
    frame = pd.DataFrame({"antecedent": [["oil"]], "consequent": [["ship"]]})
    section = Section("", "rules", frame, ANALYSES["rules"].options.parse({"unit": "paragraph"}))
    assert examples(prepare(section, corpus))["oil + ship"] == ["[Oil] fell today. … [Ships] waited in port."]


def test_a_cut_enrichment_keeps_every_relation_and_its_order(tokens):
    frame = pd.DataFrame({"concept": "a", "candidate": "b", "relation": ["synonym"] * 9 + ["new", "unused"]})
    section = Section("", "enrich", frame, ANALYSES["enrich"].options.parse({"terminology": "glossary.csv"}))
    [table] = prepare(section, tokens("a b"), 4)["tables"]
    assert table["columns"][2]["values"] == ["synonym"] * 3 + ["new", "unused"]


def test_a_cut_table_of_edges_names_the_output_that_has_them_all(tokens, tmp_path, monkeypatch):
    monkeypatch.setattr(sections, "MAX_ROWS", 1)
    write_report([section_of("network", corpus := tokens(TEXT), only="pagerank")], corpus, tmp_path / "report.html")
    assert "is a folder, whose edges.csv has them all" in (tmp_path / "report.html").read_text("utf-8")


def test_a_corpus_is_known_by_its_documents_alone(tokens):
    assert corpus_identity(tokens("a", "b")) == corpus_identity(tokens("a", "b", shard_size=1))
    assert corpus_identity(tokens("a", "b")) != corpus_identity(tokens("a", "c"))


def test_a_report_names_the_files_of_options_but_not_their_folders(tokens, tmp_path):
    (stop := tmp_path / "stop.txt").write_text("x")
    write_report([section_of("rules", corpus := tokens(TEXT), stopwords=stop)], corpus, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert ("stop.txt" in page, tmp_path.name in page) == (True, False)


@pytest.mark.parametrize("shard_size", [1, None])
def test_a_pair_is_shown_in_the_contexts_that_it_shares(shard_size):
    texts = [
        "They cut the cake.",
        "Taxes cut deep.",
        "We reduce the noise.",
        "Müller will cut the taxes.",
        "Nobody wants to reduce taxes.",
        "He raised the price. Cake was served.",
    ]
    corpus = tm.load_corpus([tm.Document(text) for text in texts], shard_size=shard_size)
    frame = pd.DataFrame({"term": ["cut", "cut", "cut"], "synonym": ["reduce", "price", "absent"]})
    prepared = prepare(Section("", "synonyms", frame, ANALYSES["synonyms"].options.parse({})), corpus)
    assert examples(prepared)[None] == ["Müller will [cut] the [taxes].", "Nobody wants to [reduce] [taxes]."]
    assert [len(groups) for groups in prepared["tables"][0]["examples"]["rows"]] == [3, 2, 2]


def test_the_sentence_that_states_a_pair_comes_first(tokens):
    stated = "The Write-Ahead Log (WAL) is new."
    frame = pd.DataFrame(
        [["wal", "write-ahead log", stated, stated]], columns=["term", "synonym", "term_example", "synonym_example"]
    )
    prepared = prepare(Section("", "synonyms", frame, ANALYSES["synonyms"].options.parse({})), tokens("wal"))
    assert next(iter(examples(prepared).values())) == ["The [Write-Ahead Log] ([WAL]) is new."]

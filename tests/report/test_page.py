import pandas as pd
import pytest

import textmine as tm
from tests.report.browsing import browser, read  # noqa: F401
from textmine.options.catalog import ANALYSES
from textmine.report import sections
from textmine.report.page import Section, write_report
from textmine.review.decisions import decisions_for, read_decisions

# ruff: noqa: F811  fixtures are imported by name

HEADER = ["term", "synonym", "pos", "decision"]
PAIRS = pd.DataFrame(
    {
        "term": ["oil", "price", "rise", "rise"],
        "synonym": ["crude", "cost", "gain", "gain"],
        "pos": ["NOUN", "NOUN", "NOUN", "VERB"],
        "score": [0.9, 0.8, None, 0.6],
        "relation": "synonym",
    }
)
HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img/src=x/onerror=alert(2)>",
    "<!--<script>",
    "=1+1",
    'a,b=>"c";',
    "{{title}}&amp;",
    "__proto__",
    "null",
    "😀ü\u202eשלום",
]


@pytest.fixture
def report(tmp_path, tokens):
    def write(frame=PAIRS, command="synonyms", text="crude oil price rise\ncost gain", name="report.html", **options):
        section = Section(command, command, frame, ANALYSES[command].options.parse(options))
        write_report([section], tokens(text), tmp_path / name)
        return tmp_path / name

    return write


def test_tables_are_searched_and_sorted_and_show_their_sentences(report, read):
    reader = read(report(PAIRS.assign(extra=[9, 1000, 10, 2])))
    assert reader.page.inner_text("#corpus dl").split()[:6] == ["documents", "1", "sentences", "2", "tokens", "6"]
    assert reader.page.locator(".details mark").all_text_contents() == ["oil", "crude"]
    reader.click("extra")
    assert reader.column("extra") == ["1,000", "10", "9", "2"]
    reader.click("score")
    reader.click("score")
    assert reader.column("score") == ["0.600", "0.800", "0.900", ""]
    reader.press("/", *"GAIN ve", "Enter")
    assert (reader.column("term"), reader.page.inner_text(".count")) == (["rise"], "1 of 4 rows")
    assert reader.page.locator(".details blockquote p").all_text_contents() == ["crude oil price rise", "cost gain"]


def test_decisions_by_key_and_mouse_survive_a_reload_and_feed_export(report, read, tmp_path):
    reader = read(report())
    reader.press("a", "a", "u", "r", "/", "a", "r", "Backspace", "Backspace")  # typing a search decides nothing
    reader.click("Accept", 3)
    reader.page.reload()
    assert reader.states() == ["accept", "reject", "", "accept"]
    assert reader.page.inner_text("#unsaved") == "3 changes not yet downloaded"
    reader.click("Undecided")
    assert reader.column("term") == ["rise"]
    assert reader.download(file := tmp_path / "decisions.csv") == [
        HEADER,
        ["oil", "crude", "NOUN", "accept"],
        ["price", "cost", "NOUN", "reject"],
        ["rise", "gain", "VERB", "accept"],
    ]
    assert reader.page.inner_text("#unsaved") == ""
    assert set(tm.export_synonyms(PAIRS, tmp_path / "solr.txt", decisions=file)["term"]) == {"oil", "rise"}


def test_earlier_decisions_are_shown_and_all_come_back_in_the_download(report, read, tmp_path):
    file = tmp_path / "decisions.csv"
    file.write_text(
        "Term;Synonym;POS;Decision\nCrude;Oil;;yes\ngone;lost;NOUN;reject\nlone term;;;accept\ngain;rise;;accept\n"
    )
    reader = read(report(decisions=file))
    assert reader.states() == ["accept", "", "accept", "accept"]
    reader.click("Reject", 3)
    rows = reader.download(file)
    assert ["gone", "lost", "NOUN", "reject"] in rows
    assert ["lone term", "", "", "accept"] in rows
    assert decisions_for(PAIRS, read_decisions(file)).tolist() == reader.states() == ["accept", "", "accept", "reject"]


def test_an_edited_file_overrules_the_browser_except_for_what_was_never_downloaded(report, read, tmp_path):
    reader = read(report())
    reader.press("a", "a")
    reader.download(file := tmp_path / "decisions.csv")
    reader.click("Reject", 1)
    file.write_text(file.read_text().replace("crude,NOUN,accept", "crude,NOUN,reject"))
    assert read(report(decisions=file)).states() == ["reject", "reject", "", ""]


def test_two_tabs_lose_no_decision_and_two_corpora_share_none(report, read, tmp_path):
    first, second = read(report()), read(report(name="same.html"))
    first.press("a")
    second.page.wait_for_selector("tr[data-decision=accept]")
    second.press("j", "r")
    first.page.wait_for_selector("tr[data-decision=reject]")
    assert len(first.download(tmp_path / "both.csv")) == 3
    other = read(report(text="oil price", name="other.html"))
    assert (other.states(), other.download(tmp_path / "none.csv")) == ([""] * 4, [HEADER])


def test_decisions_that_were_never_downloaded_outlive_a_change_of_documents(report, read, tmp_path):
    read(report()).press("a")
    reader = read(report(text="oil price"))
    assert reader.states() == [""] * 4
    assert reader.download(tmp_path / "old.csv", "Download those") == [HEADER, ["oil", "crude", "NOUN", "accept"]]


def test_a_browser_that_stores_nothing_says_so_and_still_downloads(report, read, tmp_path):
    reader = read(report(), before="Storage.prototype.setItem = () => { throw new Error('full') }")
    reader.press("a", "r")
    assert "does not keep your decisions" in reader.page.inner_text("#notices")
    assert len(reader.download(tmp_path / "decisions.csv")) == 3


def test_an_enrichment_is_judged_with_its_relations(report, read, tmp_path):
    frame = pd.DataFrame(
        {"concept": ["oil", "tin", ""], "candidate": ["crude", "", "price"], "relation": ["narrower", "unused", "new"]}
    )
    reader = read(report(frame, "enrich", terminology="glossary.csv"))
    reader.press("a", "a", "r")
    assert reader.download(tmp_path / "decisions.csv") == [
        [*HEADER, "relation"],
        ["oil", "crude", "", "accept", "narrower"],
        ["price", "", "", "reject", "new"],
    ]


def test_a_review_resumes_at_the_first_undecided_row_and_passes_over_decided_ones(report, read):
    reader = read(report())
    reader.click("Accept", 0)
    reader.click("Accept", 2)
    reader.page.reload()
    reader.press("r", "r")
    assert reader.states() == ["accept", "reject", "accept", "reject"]


def test_rows_are_filtered_by_word_class_and_further_columns_are_shown_on_request(report, read):
    reader = read(report(PAIRS.assign(sm1=[4, 3, 2, 1], sm2=0.5)))
    assert reader.page.locator("th").all_text_contents() == ["decision", *PAIRS]
    reader.page.get_by_label("pos").select_option("VERB")
    reader.page.get_by_label("All columns").check()
    assert (reader.column("term"), reader.column("sm1")) == (["rise"], ["1"])


def test_a_cut_enrichment_keeps_every_relation_and_its_order(report, read, monkeypatch):
    monkeypatch.setattr(sections, "MAX_ROWS", 4)
    relations = ["synonym"] * 5 + ["new", "unused"]
    frame = pd.DataFrame({"concept": [*"abcde", "", "g"], "candidate": [*"uvwxyz", ""], "relation": relations})
    reader = read(report(frame, "enrich", terminology="glossary.csv"))
    assert reader.column("candidate") == ["u", "v", "z", ""]


def test_an_example_that_the_result_brings_is_marked_too(report, read):
    frame = pd.DataFrame({"document": ["a"], "term": ["c++ (iso)"], "example": ["We use C++ (ISO) here."]})
    assert read(report(frame, "terms", per_document=1)).page.inner_text(".details mark") == "C++ (ISO)"


@pytest.mark.parametrize("command", ANALYSES)
def test_every_command_writes_a_report_with_marked_sentences(cli, read, tmp_path, command):
    uses = ("The crude {} price rose sharply.", "Traders sold crude {} to the refinery.", "The {} market was calm.")
    (tmp_path / "news.txt").write_text(" ".join(use.format(word) for word in ("oil", "petroleum") for use in uses * 3))
    (tmp_path / "glossary.csv").write_text("term\noil\n")
    needed = {"kwic": ["--for", "oil"], "enrich": ["--terminology", tmp_path / "glossary.csv"]}.get(command, [])
    offline = ["--encoder", "none"] if "encoder" in ANALYSES[command].options.model_fields else []
    assert cli(command, tmp_path / "news.txt", *needed, *offline, "-o", tmp_path / "report.html").status == 0
    reader = read(tmp_path / "report.html")
    if command == "network":
        reader.click("Words")
    assert reader.page.inner_text("h1") == "news.txt"
    assert reader.page.inner_text(".details mark") in (tmp_path / "news.txt").read_text()


def test_hostile_text_stays_text_on_the_page_and_in_the_download(read, tmp_path):
    corpus = tm.load_corpus([tm.Document(text := " ".join(HOSTILE), HOSTILE[1], kind="tokens")])
    frame = pd.DataFrame({"term": HOSTILE, "synonym": "null", "pos": "X", HOSTILE[0]: [[HOSTILE[1]]] * len(HOSTILE)})
    frame.attrs["summary"] = {HOSTILE[2]: HOSTILE[0]}
    section = Section(HOSTILE[0], "synonyms", frame, ANALYSES["synonyms"].options.parse({}))
    write_report([section], corpus, tmp_path / "report.html", title=f"</title>{HOSTILE[1]}")
    reader = read(tmp_path / "report.html")
    assert reader.page.text_content("h1") == f"</title>{HOSTILE[1]}"
    assert reader.column("term") == HOSTILE
    for word in HOSTILE:
        shown = [reader.page.text_content(f".details {part}") for part in ("mark", "blockquote p", "cite")]
        assert shown == [word, text, HOSTILE[1]]
        reader.press("a")
    assert reader.page.locator("img").count() == 0
    assert ["'=1+1", "null", "X", "accept"] in reader.download(file := tmp_path / "decisions.csv")
    assert read_decisions(file)["term"].tolist() == HOSTILE


def test_the_policy_stops_any_other_script(report, read):
    path = report()
    path.write_text(path.read_text("utf-8").replace("</h1>", "</h1><script>document.title = 'ran'</script>"), "utf-8")
    reader = read(path)
    assert reader.page.title() != "ran"
    assert "Content Security Policy" in reader.incidents.pop()


def test_a_long_table_says_that_it_is_cut_and_grows_as_it_is_scrolled(report, read, monkeypatch):
    monkeypatch.setattr(sections, "MAX_ROWS", 150)
    reader = read(report(pd.DataFrame({"items": [[f"w{number}"] for number in range(1200)]}), "itemsets"))
    assert "Only the best 150 of 1,200 rows" in reader.page.inner_text(".cut")
    reader.page.locator("tbody tr").last.scroll_into_view_if_needed()
    reader.page.wait_for_selector("tbody tr:nth-child(150)")
    assert reader.column("items") == [f"w{number}" for number in range(150)]


def test_the_plot_names_a_rule_under_the_pointer_and_selects_it_on_a_click(cli, read, tmp_path):
    (tmp_path / "text.dat").write_text("a b\n" * 6 + "b\n" * 4 + "c d\nc d\nc\nd\nd\ne\n")
    assert cli("rules", tmp_path / "text.dat", "--min-count", 2, "-o", tmp_path / "rules.html").status == 0
    page = read(tmp_path / "rules.html").page
    assert "∞" in page.inner_text("tbody")
    page.get_by_role("cell", name="0.667", exact=True).first.click()
    ring = page.locator(".ring").bounding_box()
    page.locator("tbody tr").first.click()
    top = page.locator(".ring").bounding_box()
    assert (top["x"] > ring["x"], top["y"] < ring["y"], page.inner_text(".details h3")) == (True, True, "a → b")
    page.mouse.click(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    assert page.inner_text(".tip b") == page.inner_text(".details h3") == "c → d"


def test_a_job_has_a_section_for_every_run_even_an_empty_one(read, tmp_path):
    (tmp_path / "text.dat").write_text("a b c\na b d\nb c d\na c e\n" * 3)
    config = 'inputs = "text.dat"\noutput = "out"\n[rules]\nmin_count = [2, 99]\n[kwic]\nfor = "e"\n[network]'
    (tmp_path / "job.toml").write_text(config)
    page = read(tm.run_job(tmp_path / "job.toml").report).page
    page.get_by_role("link", name="Rules min count: 99").click()
    page.get_by_text("Nothing was found").wait_for()
    page.get_by_role("link", name="Concordance").click()
    page.locator(".details mark", has_text="e").wait_for()
    page.get_by_role("link", name="network").click()
    page.locator(".pictures img").first.wait_for()
    widths = page.locator(".pictures img").evaluate_all(
        "all => Promise.all(all.map(one => one.decode().then(() => one.width)))"
    )
    assert min(widths) > 200

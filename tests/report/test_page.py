import pandas as pd
import pytest

import textmine as tm
from tests.browsing import PHONE
from textmine.options.catalog import ANALYSES
from textmine.report import sections
from textmine.report.page import Section, write_report
from textmine.review.decisions import read_decisions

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


def test_tables_are_searched_and_sorted_and_a_reload_keeps_the_view(report, read, pairs):
    reader = read(report(pairs.assign(term_count=[9, 1000, 10, 2], sm1=[4, 3, 2, 1])))
    assert reader.page.inner_text("#corpus dl").split()[:6] == ["documents", "1", "sentences", "2", "tokens", "6"]
    assert reader.texts(".details mark") == ["oil", "crude"]
    reader.click("score")
    reader.click("score")
    assert reader.column("score") == ["0.600", "0.800", "0.900", ""]
    reader.click("term count")
    assert (reader.column("term count"), "sm1" in reader.texts("th")) == (["1,000", "10", "9", "2"], False)
    reader.page.get_by_label("All columns").check()
    reader.click("Explain")
    assert "frequent contexts" in reader.page.inner_text("dialog")
    reader.press("Escape", "/", *"GAIN", "Enter", "j")
    reader.page.reload()
    assert (reader.column("sm1"), reader.page.inner_text(".count")) == (["2", "1"], "2 of 4 rows")
    assert reader.texts("tr[aria-current] [data-pos]") == ["VERB"]
    assert reader.texts(".details blockquote p") == ["crude oil price rise", "cost gain"]


def test_search_finds_whole_words_in_any_form_and_by_column(report, read):
    corpus = tm.load_corpus([tm.Document("The taxes rose. A tax on labour fell.")])
    sides = {
        "antecedent": [["related", "tax"], ["forward"], ["late", "war"]],
        "consequent": [["labor"], ["tax"], ["x"]],
    }
    reader = read(report(pd.DataFrame(sides | {"count": [1, 2, 3]}), "rules", corpus))
    for query, expected in {
        "late": "3",
        "war": "3",
        "taxes": "12",
        "Labour tax": "1",
        "*war*": "23",
        "lat": "",
    }.items():
        reader.search(query)
        assert reader.column("count") == list(expected)
    reader.click("Search for lat* (1 row)")
    reader.search("tax")
    reader.page.get_by_label("Which column").select_option("consequent")
    assert reader.column("count") == ["2"]


def test_every_filtered_row_is_printed_copied_and_downloaded(report, read, tmp_path):
    frame = pd.DataFrame({"items": [[f"w{number}", "xy"[number % 2]] for number in range(1000)], "count": 3})
    reader = read(report(frame, "itemsets"))
    reader.search("x")
    assert len(reader.column("items")) < 200
    rows = reader.download(tmp_path / "rows.csv", "CSV")
    assert (len(rows), rows[0], rows[-1]) == (501, ["items", "count"], ["w998, x", "3"])
    reader.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    reader.press("Control+a", "Control+c")
    assert len(reader.page.evaluate("navigator.clipboard.readText()").splitlines()) == 501
    reader.page.emulate_media(media="print")
    reader.page.wait_for_selector("tbody tr:nth-child(500)")


def test_columns_stay_still_and_a_phone_shows_the_words_the_relation_and_the_buttons(report, read):
    words = [f"word{number}" + " and a very long tail" * 3 * (number > 500) for number in range(600)]
    reader = read(report(pd.DataFrame({"term": words, "synonym": words[::-1], "score": 0.5, "relation": "synonym"})))
    edges = "cells => cells.map(cell => cell.getBoundingClientRect()).map(box => [box.left, box.right])"
    before = reader.page.locator("th").evaluate_all(edges)
    reader.press("End")
    assert (reader.column("term")[-1], reader.page.locator("th").evaluate_all(edges)) == (words[-1], before)
    reader.page.set_viewport_size(PHONE)
    reader.page.reload()
    parts = reader.page.locator("tr[aria-current] :is(.subject, button)").evaluate_all(edges)
    assert len(parts) == 5
    assert all(0 <= left < right - 30 and right <= PHONE["width"] for left, right in parts)


def test_a_cut_table_keeps_each_word_and_says_where_the_rest_is(report, read, monkeypatch):
    monkeypatch.setattr(sections, "MAX_ROWS", 20)
    common = [(one, other) for one in "abcdefghij" for other in "klmnopqrst"]
    reader = read(report(pd.DataFrame([*common, ("a", "rare")], columns=["term", "synonym"]).assign(score=0.5)))
    expected = (
        "This page has the best 20 of 101 rows, and the best few of each word. A CSV or xlsx output has them all."
    )
    assert reader.page.inner_text(".cut") == expected
    reader.search("rare")
    assert reader.column("term") == ["a"]


def test_a_concordance_sorts_by_the_word_beside_the_match_and_shows_the_text_around(report, read):
    corpus = tm.load_corpus([tm.Document("It began. A zinc tax came. It ended."), tm.Document("We want an ale tax.")])
    reader = read(report(tm.concordance(corpus, ["tax"]), "kwic", corpus, for_="tax"))
    assert reader.texts(".details blockquote p") == ["It began. A zinc tax came. It ended."]
    reader.click("left")
    assert reader.column("left") == ["We want an ale", "A zinc"]
    assert reader.texts(".details blockquote p") == ["We want an ale tax."]


def test_an_example_that_the_result_brings_is_marked_too(report, read):
    frame = pd.DataFrame({"document": ["a"], "term": ["c++ (iso)"], "example": ["We use C++ (ISO) here."]})
    assert read(report(frame, "terms", per_document=1)).page.inner_text(".details mark") == "C++ (ISO)"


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
    assert ["'=1+1", "null", "X", "accept", "synonym"] in reader.download(file := tmp_path / "decisions.csv")
    assert read_decisions(file)["term"].tolist() == HOSTILE


def test_the_policy_stops_any_other_script(report, read):
    path = report()
    path.write_text(path.read_text("utf-8").replace("</h1>", "</h1><script>document.title = 'ran'</script>"), "utf-8")
    reader = read(path)
    assert reader.page.title() != "ran"
    assert "Content Security Policy" in reader.incidents.pop()


def test_the_plot_names_a_rule_under_the_pointer_and_selects_it_on_a_click(cli, read, tmp_path):
    (tmp_path / "text.dat").write_text("a b\n" * 6 + "b\n" * 4 + "c d\nc d\nc\nd\nd\ne\n")
    assert cli("rules", tmp_path / "text.dat", "--min-count", 2, "-o", tmp_path / "rules.html").status == 0
    reader = read(tmp_path / "rules.html")
    page = reader.page
    assert "∞" in page.inner_text("tbody")
    page.get_by_role("cell", name="0.667", exact=True).first.click()
    ring = page.locator(".ring").bounding_box()
    page.locator("tbody tr").first.click()
    top = page.locator(".ring").bounding_box()
    assert (top["x"] > ring["x"], top["y"] < ring["y"], reader.selected) == (True, True, "a → b")
    page.mouse.click(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    assert page.inner_text(".tip b") == reader.selected == "c → d"
    assert reader.save(tmp_path / "plot.png", "Save plot").read_bytes().startswith(b"\x89PNG")


@pytest.fixture(scope="module")
def job_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    (folder / "text.dat").write_text("a b c\na b d\nb c d\na c e\n" * 3)
    (folder / "job.toml").write_text('inputs = "text.dat"\noutput = "out"\n[rules]\nmin_count = [2, 99]\n[network]')
    return tm.run_job(folder / "job.toml").report


def test_a_job_has_a_section_for_every_run_and_going_back_restores_the_view(job_report, read):
    reader = read(job_report)
    reader.search("d")
    reader.follow("Rules min count: 99")
    assert "Nothing was found" in reader.page.inner_text(".rows")
    reader.follow("network")
    reader.follow("Summary")
    reader.follow("Pictures")
    widths = reader.page.locator(".pictures img").evaluate_all(
        "all => Promise.all(all.map(one => one.decode().then(() => one.width)))"
    )
    assert min(widths) > 200
    reader.page.go_back()
    reader.page.get_by_role("row", name="icc_rho").get_by_text("variance that lies between").wait_for()
    reader.page.go_back()
    reader.page.go_back()
    reader.page.go_back()
    reader.page.wait_for_selector(".plot")
    assert reader.page.get_by_label("Search", exact=True).input_value() == "d"


def test_a_word_or_an_edge_of_the_network_leads_to_its_sentences(job_report, read):
    reader = read(job_report)
    reader.follow("network")
    reader.page.get_by_label("Find a word").fill("e")
    assert (reader.selected, reader.texts(".details .chip")) == ("e", ["a", "c"])
    reader.click("c")
    assert (reader.selected, reader.texts(".details blockquote p")) == ("c · e", ["a c e"])
    reader.page.reload()  # the edge is then in the middle of the picture
    reader.click("Zoom out")
    canvas = reader.page.locator("canvas")
    canvas.click(position={"x": 3, "y": 3})
    assert reader.selected == "Clusters"
    canvas.click()
    assert reader.selected == "c · e"

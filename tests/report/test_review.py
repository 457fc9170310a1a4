"""No decision that is made in a report is lost, reverted or made unseen."""

import json
import random

import pandas as pd

import textmine as tm
from textmine.report.review import corpus_identity
from textmine.review.decisions import DECISION_COLUMNS, decisions_for, read_decisions, with_decisions

HEADER = ["term", "synonym", "pos", "decision", "relation"]


def many_pairs(count):
    return pd.DataFrame({"term": [f"t{n}" for n in range(count)], "synonym": "x", "score": 0.5, "relation": "synonym"})


def test_decisions_by_key_and_mouse_survive_a_reload_and_feed_export(report, read, pairs, tmp_path):
    reader = read(report())
    reader.press("a", "a", "u", "r")
    reader.click("Accept", 3)
    reader.page.reload()
    assert reader.states() == ["accept", "reject", "", "accept"]
    assert reader.page.inner_text("#unsaved") == "3 changes not yet downloaded"
    reader.click("Undecided")
    assert reader.column("term") == ["rise"]
    assert reader.download(file := tmp_path / "decisions.csv") == [
        HEADER,
        ["oil", "crude", "NOUN", "accept", "synonym"],
        ["price", "cost", "NOUN", "reject", "synonym"],
        ["rise", "gain", "VERB", "accept", "synonym"],
    ]
    assert file.read_bytes().startswith(b"\xef\xbb\xbfterm,synonym,pos,decision,relation\r\n")  # as Excel needs it
    assert reader.page.inner_text("#unsaved") == ""
    assert set(tm.export_synonyms(pairs, tmp_path / "solr.txt", decisions=file)["term"]) == {"oil", "rise"}


def test_earlier_decisions_are_shown_and_all_come_back_in_the_download(report, read, pairs, tmp_path):
    file = tmp_path / "decisions.csv"
    file.write_text(
        "Term;Synonym;POS;Decision\nCrude;Oil;;yes\ngone;lost;NOUN;reject\nlone term;;;accept\ngain;rise;;accept\n"
    )
    reader = read(report(decisions=file))
    assert reader.states() == ["accept", "", "accept", "accept"]
    reader.click("Reject", 3)
    rows = reader.download(file)
    assert ["gone", "lost", "NOUN", "reject", ""] in rows
    assert decisions_for(pairs, read_decisions(file)).tolist() == reader.states() == ["accept", "", "accept", "reject"]
    reader.follow("Decisions")
    reader.search("lone")
    reader.click("Undo lone term")
    assert len(reader.download(tmp_path / "fewer.csv")) == len(rows) - 1


def test_the_page_reads_any_history_of_decisions_as_the_commands_do(report, read, tmp_path):
    chance, relations, rows, history = (
        random.Random(1),
        ["synonym", "variant", "narrower", "broader", "related"],
        [],
        [],
    )
    for number in range(120):
        names = [(f"a{number} tax", "labour"), ("labor", f"a{number} taxes"), ("Labour", f"a{number} tax")]
        rows.append([*chance.choice(names), chance.choice(["NOUN", "VERB"]), 0.5, chance.choice(relations)])
        for _ in range(chance.randint(1, 4)):
            verdict = chance.choice(["", "NOUN"]), chance.choice(["accept", "reject"]), chance.choice(["", *relations])
            history.append([*chance.choice(names), *verdict])
    frame = pd.DataFrame(rows, columns=["term", "synonym", "pos", "score", "relation"])
    pd.DataFrame(history, columns=DECISION_COLUMNS).to_csv(file := tmp_path / "decisions.csv", index=False)
    reader = read(report(frame, decisions=file))
    expected = with_decisions(frame, read_decisions(file))
    assert (reader.states(), reader.column("relation")) == (
        expected["decision"].tolist(),
        expected["relation"].tolist(),
    )
    reader.press("Home", *(chance.choice("aruj") for _ in range(50)))
    reader.download(file)
    expected = with_decisions(frame, read_decisions(file))
    assert (reader.states(), reader.column("relation")) == (
        expected["decision"].tolist(),
        expected["relation"].tolist(),
    )


def test_a_relation_can_be_changed_to_any_other_and_stays(report, read, tmp_path):
    reader = read(report())
    reader.press("r", "k")
    reader.accept_as("broader")
    reader.download(file := tmp_path / "decisions.csv")
    reader.press("j", "a")
    assert reader.download(file)[1:] == [
        ["oil", "crude", "NOUN", "accept", "broader"],
        ["price", "cost", "NOUN", "accept", "synonym"],
    ]
    assert read(report(decisions=file)).column("relation")[:2] == ["broader", "synonym"]


def test_a_list_of_synonyms_asks_about_synonymy_whatever_relation_it_guesses(report, read, pairs, tmp_path):
    reader = read(report(pairs.assign(relation=["related", "narrower", "variant", "related"])))
    reader.press("a", "r", "a")
    assert reader.column("relation") == ["synonym", "narrower", "variant", "related"]
    decided = [row[3:] for row in reader.download(tmp_path / "decisions.csv")[1:]]
    assert decided == [["accept", "synonym"], ["reject", "synonym"], ["accept", "variant"]]


def test_a_narrower_term_and_its_rejection_as_a_synonym_are_two_decisions(report, read, tmp_path):
    proposals = pd.DataFrame(
        {
            "concept": ["oil", "tin", ""],
            "candidate": ["crude", "", "free nation"],
            "relation": ["narrower", "unused", "new"],
        }
    )
    enrichment = read(report(proposals, "enrich", name="enrich.html"))
    enrichment.press("a")
    synonyms = read(report())
    synonyms.click("Reject", 0)
    assert synonyms.texts(".verdict") == ["Accepted as narrowerUndo", "Rejected as synonymUndo"]
    read(report(pd.DataFrame({"term": ["free nations"], "pos": "NOUN"}), "terms", name="terms.html")).press("a")
    enrichment.page.wait_for_selector("tr:nth-child(3)[data-decision=accept]")
    assert enrichment.states() == ["accept", "none", "accept"]
    enrichment.download(file := tmp_path / "decisions.csv")
    assert read_decisions(file)[["decision", "relation"]].to_numpy().tolist() == [
        ["accept", "narrower"],
        ["reject", "synonym"],
        ["accept", ""],
    ]


def test_an_old_page_downloads_what_a_newer_one_has_decided(report, read, tmp_path):
    old = read(report(name="old.html"))
    old.press("a", "a")
    old.download(file := tmp_path / "decisions.csv")
    new = read(report(decisions=file))
    new.click("Reject", 0)
    new.click("Accept", 3)
    new.download(file)
    old.page.wait_for_selector("tr:nth-child(4)[data-decision=accept]")
    assert old.download(tmp_path / "old.csv") == new.download(tmp_path / "new.csv")
    assert old.states() == ["reject", "accept", "", "accept"]


def test_a_line_that_is_deleted_from_the_file_stays_deleted(report, read, tmp_path):
    reader = read(report())
    reader.press("a", "a", "a")
    reader.download(file := tmp_path / "decisions.csv")
    reader.click("Reject", 3)  # never downloaded, so the file cannot know of it
    header, first, _, third = file.read_text("utf-8").splitlines()
    file.write_text("\n".join([header, first.replace("accept", "reject"), third]), "utf-8")
    rerun = read(report(decisions=file))
    assert rerun.states() == ["reject", "", "accept", "reject"]
    assert "lacks 1 decision" in rerun.page.inner_text("#notices")
    rerun.click("Bring back")
    assert rerun.states() == ["reject", "accept", "accept", "reject"]


def test_a_rerun_with_a_file_from_before_the_download_loses_nothing(report, read, tmp_path):
    (file := tmp_path / "decisions.csv").write_text("term,synonym,decision\noil,crude,accept\n")
    reader = read(report(decisions=file))
    reader.press("r")
    reader.download(tmp_path / "downloads.csv")
    assert read(report(decisions=file)).states() == ["accept", "reject", "", ""]


def test_two_corpora_share_no_decision_but_a_change_of_documents_loses_none(report, read, tmp_path):
    read(report()).press("a")
    assert read(report(text="oil price", name="other.html")).texts("#notices p") == []
    reader = read(report(text="oil price"))
    assert reader.states() == [""] * 4
    assert reader.download(tmp_path / "old.csv", "Download those")[1:] == [
        ["oil", "crude", "NOUN", "accept", "synonym"]
    ]


def test_what_a_report_of_the_first_release_left_in_the_browser_is_offered(report, read, tokens, tmp_path):
    entry = {"term": "oil", "synonym": "crude", "pos": "NOUN", "relation": "", "decision": "accept"}
    stored = json.dumps(
        {"version": 1, "page": "/old.html", "edits": [["crude\toil", {"entries": [entry], "downloaded": False}]]}
    )
    key = f"textmine-decisions/1/{corpus_identity(corpus := tokens('oil'))}"
    reader = read(report(text=corpus), before=f"localStorage.setItem({key!r}, {json.dumps(stored)})")
    assert reader.download(tmp_path / "old.csv", "Download those")[1:] == [["oil", "crude", "NOUN", "accept", ""]]


def test_a_browser_that_stores_nothing_says_so_and_still_downloads(report, read, tmp_path):
    reader = read(report(), before="Storage.prototype.setItem = () => { throw new Error('full') }")
    reader.press("a", "r")
    assert "does not keep your decisions" in reader.page.inner_text("#notices")
    assert len(reader.download(tmp_path / "decisions.csv")) == 3


def test_typing_and_stray_clicks_decide_nothing(report, read):
    reader = read(report())
    reader.page.get_by_label("pos", exact=True).focus()
    reader.press("a", "r")
    reader.page.get_by_label("pos", exact=True).select_option("")
    reader.page.locator(".rows").focus()
    reader.press("/", "a", "r", "Backspace", "Backspace", "Enter")
    assert reader.states() == [""] * 4
    reader.button("Accept", 0).dblclick()
    reader.press("j", "Space", "Enter")
    assert reader.states() == ["accept", "", "", ""]
    reader.press("r")
    reader.page.locator("tbody tr").nth(3).click()
    reader.press("u")
    assert reader.states() == ["accept", "reject", "", ""]


def test_a_key_acts_only_on_the_row_in_view_and_a_search_keeps_the_place(report, read, tmp_path):
    reader = read(report(many_pairs(400)))
    reader.press(*["PageDown"] * 6)
    reader.search("t3")
    reader.search("")
    reader.press("Enter", "r")
    reader.page.locator(".rows").evaluate("rows => { rows.scrollTop = 9000 }")
    reader.press("a")  # it only brings the row back
    assert reader.selected == "t91 · x"
    assert reader.download(tmp_path / "decisions.csv")[1:] == [["t90", "x", "", "reject", "synonym"]]


def test_a_review_starts_at_the_first_undecided_row_and_passes_over_decided_ones(report, read):
    first = read(report())
    first.click("Accept", 0)
    first.click("Accept", 2)
    reader = read(report())
    reader.press("r", "r")
    assert reader.states() == ["accept", "reject", "accept", "reject"]

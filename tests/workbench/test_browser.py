"""The workbench in Chromium."""

from textmine.review.decisions import read_decisions
from textmine.workbench.results import Result


def saved(reader, file):
    reader.page.get_by_text(f"aved in {file.name}").wait_for()
    return read_decisions(file)[["term", "synonym", "decision", "relation"]].to_numpy().tolist()


def test_a_review_from_raw_files_outlives_a_kill(server_process, news, read, tmp_path):
    file = tmp_path / "decisions.csv"
    with server_process(news.with_name("news.csv"), "--language", "en", "--decisions", file) as (process, client):
        reader, other = (
            read(f"{client.address}#synonyms?--relations=all&--min-score=0"),
            read(f"{client.address}#decisions"),
        )
        reader.page.wait_for_selector(".details mark")
        pairs = list(map(list, zip(reader.column("term"), reader.column("synonym"), strict=True)))
        reader.press("a", "r")
        reader.accept_as("broader")
        expected = [
            [*pairs[0], "accept", "synonym"],
            [*pairs[1], "reject", "synonym"],
            [*pairs[2], "accept", "broader"],
        ]
        assert saved(reader, file) == expected
        other.click(f"Undo {' '.join(pairs[1])}")
        reader.page.wait_for_selector("tr:nth-child(2)[data-decision='']")
        process.kill()
        process.wait()
        reader.press("j", "a")
        reader.page.get_by_text("1 change could not be saved").wait_for()
        assert len(reader.download(tmp_path / "rescued.csv", "Download all decisions")) == 4
    assert read_decisions(file)["relation"].tolist() == ["synonym", "broader"]


def test_a_failed_save_is_told_at_once_and_made_up_for(serve, read, tmp_path):
    reader, file = read(f"{serve().address}#terms"), tmp_path / "decisions.csv"
    reader.page.wait_for_selector("tbody tr")
    file.mkdir()
    reader.press("a")
    reader.page.get_by_text("1 change could not be saved").wait_for()
    file.rmdir()
    assert saved(reader, file) == [[reader.column("term")[0], "", "accept", ""]]
    assert reader.texts("#notices p") == []


def test_rows_ahead_are_ranked_again_but_those_in_view_stay(serve, read, monkeypatch):
    monkeypatch.setattr(
        Result, "order", lambda _, decisions: {"decided": [], "best": [*range(8, -1, -1)] * len(decisions)}
    )
    reader = read(f"{serve().address}#terms")
    reader.page.set_viewport_size({"width": 1400, "height": 360})
    reader.page.wait_for_selector("tbody tr")
    before = reader.column("term")
    reader.press("a")
    reader.page.get_by_role("row").nth(9).get_by_text(before[8], exact=True).wait_for(state="detached")
    after = reader.column("term")
    assert (after[:4], sorted(after), reader.selected) == (before[:4], sorted(before), before[1])


def test_a_word_leads_to_its_page_and_its_lines_into_the_document(serve, read, tmp_path):
    reader = read(serve().address)
    reader.page.get_by_label("Look up a word").fill("Oils")
    reader.press("Enter")
    reader.page.wait_for_selector(".lines a")
    assert (
        "crude"
        in reader.page.locator(".columns > div", has_text="before it").filter(has_text="crude").first.inner_text()
    )
    reader.click("By the word after")
    reader.page.locator(".lines a:first-child", has_text="and wheat").click()
    assert reader.page.inner_text(".reading .chosen") == "Ships carry oil and wheat to the port."
    assert ("<q>Hm</q>" in reader.page.inner_text(".reading"), reader.page.locator(".reading q").count()) == (True, 0)
    reader.page.locator(".chosen .word", has_text="wheat").click()
    reader.click("Add a pair")
    reader.page.get_by_label("Second term").fill("corn")
    reader.press("Enter")
    reader.page.locator("dialog").wait_for(state="detached")
    assert saved(reader, tmp_path / "decisions.csv") == [["wheat", "corn", "accept", "synonym"]]
    reader.follow("Export")
    assert (
        "corn"
        in reader.save(
            tmp_path / "solr.txt", reader.page.locator(".exports button").first.get_attribute("aria-label")
        ).read_text()
    )
    reader.follow("Groups")
    reader.click("Split wheat, corn")
    reader.page.get_by_role("checkbox", name="corn").check()
    reader.click("Split")
    reader.page.get_by_text("0 groups").wait_for()


def test_controls_run_the_analysis_and_every_control_has_a_label(serve, read):
    reader = read(f"{serve().address}#kwic")
    reader.page.get_by_label("for", exact=True).fill("wheat")
    reader.page.get_by_label("where").fill("desk=b")
    reader.press("Enter")
    reader.page.wait_for_selector(".details mark")
    assert reader.column("match") == ["wheat"] * 4
    assert reader.page.inner_text(".command code").endswith("--where desk=b --for wheat")
    is_unnamed = "one => !(one.ariaLabel || one.labels?.length || (one.tagName === 'BUTTON' && one.textContent))"
    assert reader.page.locator("input, select, button").evaluate_all(f"all => all.filter({is_unnamed}).length") == 0

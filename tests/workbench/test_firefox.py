"""The report and the workbench in Firefox, driven through its Marionette protocol."""

import json
import subprocess
import time

import pytest

from tests.browsing import installed
from textmine.review.decisions import read_decisions

# No name is resolved, and nothing is fetched in the background.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.region.update.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


def until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise TimeoutError


@pytest.fixture(scope="module")
def firefox(needs, tmp_path_factory):
    program, profile = needs(installed("firefox-esr", "firefox"), "Firefox"), tmp_path_factory.mktemp("firefox")
    from marionette_driver.marionette import Marionette

    preferences = PREFERENCES | {"marionette.port": 0, "browser.download.dir": str(profile / "downloads")}
    (profile / "downloads").mkdir()
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    )
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            driver = Marionette(port=int(until(lambda: port_file.exists() and port_file.read_text())))
            driver.start_session()
            driver.timeout.implicit, driver.downloads = 60, profile / "downloads"
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def test_a_report_is_reviewed_reloaded_and_downloaded(firefox, news, cli, tmp_path):
    assert cli("terms", news, "--encoder", "none", "-o", tmp_path / "terms.html").status == 0
    firefox.navigate((tmp_path / "terms.html").as_uri())
    first = find(firefox, ".details h3").text
    find(firefox, ".rows").send_keys("ar")
    firefox.refresh()
    find(firefox, "tr:nth-child(2)[data-decision=reject] + [aria-current]")
    find(firefox, "#download").click()
    until(lambda: (file := firefox.downloads / "decisions.csv").exists() and file.stat().st_size)
    decisions = read_decisions(firefox.downloads / "decisions.csv")
    assert (decisions["term"][0], decisions["decision"].tolist()) == (first, ["accept", "reject"])


def test_the_workbench_saves_a_decision_and_opens_a_word(firefox, serve, tmp_path):
    firefox.navigate(f"{serve().address}#terms")
    first = find(firefox, ".details h3").text
    find(firefox, ".rows").send_keys("akw")
    assert find(firefox, ".word-page h2").text == first
    find(firefox, ".lines a").click()
    assert first.lower() in find(firefox, ".reading .chosen").text.lower()
    until(lambda: find(firefox, "#unsaved").text.startswith("Saved") or (tmp_path / "decisions.csv").exists())
    assert until(lambda: read_decisions(tmp_path / "decisions.csv")["term"].tolist()) == [first]

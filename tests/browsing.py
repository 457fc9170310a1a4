"""Fixtures that open pages in headless Chromium, which can resolve no name and fetches nothing unasked."""

import csv
import shutil

import pytest

CHROMIUM_ARGUMENTS = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
DESKTOP, PHONE = {"width": 1400, "height": 900}, {"width": 390, "height": 780}


class Reader:
    """A page in a tab. Every request that leaves it, dialog and error ends up in `incidents`."""

    def __init__(self, context, address):
        self.page, self.incidents = context.new_page(), []
        own = ("data:", "blob:", address.split("?")[0].split("#")[0])
        self.page.on("request", lambda request: request.url.startswith(own) or self.incidents.append(request))
        self.page.on("console", self._note_error)
        self.page.on("pageerror", lambda error: self.incidents.append(error))
        self.page.on("dialog", lambda dialog: (self.incidents.append(dialog.message), dialog.dismiss()))
        self.page.goto(address)
        assert not any(isinstance(incident, Exception) for incident in self.incidents), self.incidents
        self.page.wait_for_selector("article")

    def _note_error(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.incidents.append(message.text)

    def texts(self, selector):
        return [text.strip() for text in self.page.locator(selector).all_text_contents()]

    def column(self, name):
        return self.texts(f"tbody td:nth-child({self.texts('th').index(name) + 1})")

    def states(self):
        return self.page.locator("tbody tr").evaluate_all("rows => rows.map(row => row.dataset.decision)")

    @property
    def selected(self):
        return self.page.text_content(".details h3")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name, number=0):
        return self.page.get_by_role("button", name=name, exact=True).nth(number)

    def click(self, name, number=0):
        self.button(name, number).click()

    def follow(self, name):
        """Click a link, and wait until its view is shown."""
        shown = self.page.query_selector("article")
        self.page.get_by_role("link", name=name).first.click()
        shown.wait_for_element_state("hidden")

    def search(self, text):
        self.page.get_by_label("Search", exact=True).fill(text)

    def accept_as(self, relation):
        self.press("c")
        self.page.locator(f"dialog [data-relation={relation}]").click()

    def save(self, target, button):
        with self.page.expect_download() as started:
            self.click(button)
        started.value.save_as(target)
        return target

    def download(self, target, button="Download decisions"):
        with self.save(target, button).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="module")
def browser(needs):
    """One Chromium for a whole module."""
    path = needs(installed("chromium", "chromium-browser", "google-chrome"), "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_ARGUMENTS)


@pytest.fixture
def read(browser):
    """Open files or addresses in one fresh browser profile."""
    context = browser.new_context(viewport=DESKTOP)
    context.set_default_timeout(20_000)
    readers = []

    def open_page(place, before=None):
        if before:
            context.add_init_script(before)
        readers.append(Reader(context, place if isinstance(place, str) else place.as_uri()))
        return readers[-1]

    yield open_page
    context.close()
    assert [incident for reader in readers for incident in reader.incidents] == []

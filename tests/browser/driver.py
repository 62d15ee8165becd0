"""Drives the dashboard in Chromium, as a person would."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect, sync_playwright

from tests.servers import PATIENCE_SECONDS

FAULT = "a fault of its own"

_NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # an emulated one is slow

_BUSY = """(() => {
    if (!document.querySelector('[data-testid="stMain"] h1')) return 'no heading';
    const app = document.querySelector('[data-testid="stApp"]').dataset;
    if (app.testScriptState !== 'notRunning') return JSON.stringify({...app});
    return document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')?.outerHTML;
})()"""
_SETTLED = f"""() => {{
    window.quietSince = {_BUSY} ? null : window.quietSince ?? performance.now();
    return window.quietSince !== null && performance.now() - window.quietSince > 150;
}}"""


class NoChromiumError(Exception):
    pass


@contextmanager
def chromium():
    """The system's Chromium or Chrome, or else the one from `playwright install chromium`."""
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(path).exists():
            raise NoChromiumError("Install Chromium, or run `playwright install chromium`.")
        with playwright.chromium.launch(executable_path=path, args=_NO_GPU) as browser:
            yield browser


class Tab:
    """One person's browser, with its own cookies. `page` is Playwright's."""

    def __init__(self, browser, url, *, dark=False):
        self.url = url
        self.outside = []  # every request that tried to leave the server's origin
        self.context = browser.new_context(
            viewport={"width": 1366, "height": 768},
            color_scheme="dark" if dark else "light",
            reduced_motion="reduce",
        )
        self.context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page = self.context.new_page()
        self.page.on("request", lambda request: self._note(request.url))
        self.page.on("websocket", lambda socket: self._note(socket.url.replace("ws", "http", 1)))
        self.page.on("console", self._note_blocked)

    @property
    def main(self):
        return self.page.get_by_test_id("stMain")

    def sign_in(self, link):
        assert self.context.request.get(link).ok
        return self

    def open(self, path=""):
        """Load an address afresh, such as "results?run=1"."""
        self.page.goto(f"{self.url}/{path}")
        self.settle()

    def menu(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
        expect(self.page).to_have_title(f"{title} · RadRisk")
        self.settle()

    def click(self, button):
        self.page.get_by_role("button", name=button).first.click()
        self.settle()

    def follow(self, link):
        left = self.page.title()
        self.main.get_by_role("link", name=link).first.click()
        expect(self.page).not_to_have_title(left)
        self.settle()

    def open_tab(self, name):
        self.main.get_by_role("tab", name=name).first.click()
        self.settle()

    def select(self, label, option):
        self.main.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def upload(self, *paths, nth=0):
        self.main.locator("input[type=file]").nth(nth).set_input_files(list(paths))
        expect(self.main.get_by_text(Path(paths[0]).name).first).to_be_visible()
        self.settle()

    def download(self, button):
        with self.page.expect_download() as started:
            downloads = self.page.get_by_test_id("stDownloadButton")
            downloads.get_by_role("button", name=button).first.click()
        return started.value.path().read_bytes()

    def sees(self, text):
        """Escaped text has invisible word joiners in it, which are allowed for."""
        if isinstance(text, str):
            text = re.compile("\u2060?".join(map(re.escape, text)), re.IGNORECASE)
        expect(self.main.get_by_text(text).locator("visible=true").first).to_be_visible()

    def settle(self):
        """Wait for the page's script to finish, and fail if it met a fault."""
        self.page.evaluate("window.quietSince = null")
        try:
            self.page.wait_for_function(_SETTLED, polling=50)
        except PlaywrightTimeoutError as error:
            raise AssertionError(f"The page stayed busy: {self.page.evaluate(_BUSY)}") from error
        assert FAULT not in self.main.inner_text(), "The page failed: see the server's log."

    def close(self):
        self.context.close()

    def _note(self, url):
        if not url.startswith((f"{self.url}/", f"blob:{self.url}/", "data:")):
            self.outside.append(url)

    def _note_blocked(self, message):
        if "Content Security Policy" in message.text:
            self.outside.append(message.text)

"""Reads live pages in real Chromium."""

import os
import shutil
from contextlib import contextmanager

import pytest

from bayesgui.canvas.outline_for_page import drawing_of, scene_for_page
from bayesgui.handover.live import prepare
from bayesgui.handover.page import page
from bayesgui.model.edits.arrangement import fully_placed

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"width": 360, "height": 640}
LAPTOP = {"width": 1280, "height": 720}


@contextmanager
def chromium():
    """Skips the test if there is no browser, except in CI, which has installed one."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        reason = "live pages are tested in Chromium, which is not installed"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


def page_of(network):
    network = fully_placed(network)
    return page(
        network, network.title, prepare(network), drawing_of(scene_for_page(network)), "<h1>Report</h1>"
    )


class Reader:
    """Someone who opens pages from disk. `mishaps` has every error, dialog and request to a network."""

    def __init__(self, tab, folder):
        self.tab, self.folder, self.mishaps = tab, folder, []
        tab.set_default_timeout(20_000)
        tab.on("pageerror", self._note)
        tab.on("console", self._note)
        tab.on("dialog", self._note)
        tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or self._note(request))

    def _note(self, mishap):
        self.mishaps.append(str(mishap))

    def open(self, network, size=LAPTOP):
        self.open_text(page_of(network), size)

    def open_text(self, text, size=LAPTOP):
        path = self.folder / "page.html"
        path.write_text(text, "utf-8")
        if self.tab.viewport_size != size:
            self.tab.set_viewport_size(size)
        self.tab.goto(path.as_uri())

    def state(self, node, state):
        return self.tab.locator(f'button[data-node="{node}"][data-state="{state}"]')

    def click(self, node, state, *modifiers):
        self.state(node, state).click(modifiers=list(modifiers))

    def choose(self, scenario):
        self.tab.get_by_label("Scenario").select_option(label=scenario)

    def beliefs(self):
        found = {}
        for data in self._data("[data-p]"):
            found.setdefault(data["node"], {})[data["state"]] = float(data["p"])
        return found

    def quantities(self):
        found = self._data("[data-quantity][data-mean]")
        return {data["quantity"]: (float(data["mean"]), float(data["sd"])) for data in found}

    def utilities(self):
        return {data["utility"]: float(data["mean"]) for data in self._data("[data-utility]")}

    def worth(self):
        return float(self._data("[data-worth]")[0]["worth"])

    def text(self, selector):
        return " ".join(self.tab.locator(selector).inner_text().split())

    def _data(self, selector):
        return self.tab.eval_on_selector_all(selector, "found => found.map(each => ({...each.dataset}))")

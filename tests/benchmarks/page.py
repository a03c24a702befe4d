"""Clicks in live pages, in Chromium: python -m tests.benchmarks.page"""

import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

import bayesgui
from tests.support.browser import Reader, chromium, page_of
from tests.support.networks import CORPUS

# This waits for the next frame, so that the time covers the answer, the styles, the layout and the painting.
CLICK = """place => new Promise((done) => {
    const buttons = document.querySelectorAll("button[data-p]");
    buttons[place % buttons.length].click();
    requestAnimationFrame(() => setTimeout(done));
})"""
CLICKS = 40


def main_thread_seconds(tools):
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def time_clicks(reader, name):
    text = page_of(bayesgui.load(CORPUS / "bnlearn" / f"{name}.bif.gz"))
    reader.open_text(text)
    tools = reader.tab.context.new_cdp_session(reader.tab)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    times = []
    for place in np.random.default_rng(0).integers(10_000, size=CLICKS // 2).repeat(2).tolist():
        start = main_thread_seconds(tools)
        reader.tab.evaluate(CLICK, place)
        times.append(1000 * (main_thread_seconds(tools) - start))
    median, slow = np.percentile(times, [50, 95])
    print(
        f"{name}: {len(text) // 1000} kB without a report; a click {median:.1f} ms, 95% within {slow:.1f} ms"
    )


if __name__ == "__main__":
    application = QApplication(["bayesgui", "-platform", "offscreen"])
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        someone = Reader(browser.new_page(), Path(folder))
        for model in ("alarm", "hepar2", "win95pts", "pathfinder", "munin"):
            time_clicks(someone, model)

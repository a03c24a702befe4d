"""Redraws the pictures in docs/images from the real window: .venv/bin/python docs/screenshots.py"""

import os
import tempfile
from pathlib import Path

os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bayesgui
from bayesgui.analysis.highlights import Mode
from bayesgui.app.application import prepare
from bayesgui.app.settings import Settings
from bayesgui.app.window import Window
from bayesgui.app.workspace import Workspace
from bayesgui.document import commands
from bayesgui.resources import resource

IMAGES = Path(__file__).parent / "images"


def stage(window: Window, example: str, selected: list[str], observed: list[str]) -> None:
    network = bayesgui.load(next(resource("examples").glob(f"*-{example}.bayesgui")))
    window.edit(network, network.title)
    for name in observed:
        commands.toggle_state(window.document, network.nodes.named(name).id, 0)
    window.document.select(network.nodes.named(name).id for name in selected)


def shoot(window: Window, name: str) -> None:
    QTest.qWait(1500)
    window.grab().save(str(IMAGES / f"{name}.png"))


def main(folder: Path) -> None:
    prepare(application := QApplication([]))
    workspace = Workspace(Settings(folder / "settings.json"), folder / "drafts")
    window = workspace.start()
    window.resize(1400, 860)
    stage(window, "computer-failure", ["Malfunction"], ["Computer", "Light"])
    shoot(window, "editor")
    window.document.set_mode(Mode.PATHS)
    stage(window, "factorisation", ["B", "C"], [])
    shoot(window, "paths")
    window.document.set_mode(Mode.OFF)
    stage(window, "outdoor-concert", ["Venue"], [])
    shoot(window, "decision")
    stage(window, "computer-failure", ["Malfunction"], ["Computer"])
    window.panel.show_page("Sensitivity")
    shoot(window, "sensitivity")
    window.panel.show_page("")
    window.document.set_mode(Mode.BLANKET)
    workspace.set_appearance("Dark")
    stage(window, "markov-blanket", ["X"], ["G"])
    shoot(window, "blanket")
    window.close()
    application.quit()


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))

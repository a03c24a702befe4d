import os
import signal
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

import bayesgui
from bayesgui.document.recovery import orphans
from bayesgui.panels.table.section import TableSection
from tests.support.networks import rows
from tests.support.user import User

COIN = "variable Coin { type discrete[2] { heads, tails }; } probability (Coin) { table 0.6 0.4; }"


@pytest.fixture
def picks(monkeypatch):
    """Stands in for the system's file dialogs: append the paths to choose."""
    paths = []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(paths.pop(0)), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(paths.pop(0))], ""))
    return paths


def test_an_example_opens_from_the_start_page_and_cannot_be_saved_over(user):
    user.click(user.cell(user.window.start_page.examples, 0))
    assert user.reads("Computer")[0] == "19.0%" and user.document.path is None


def test_save_takes_the_cell_in_edit_and_the_evidence_and_reopens_from_recent(computer, picks, tmp_path):
    computer.observe("Light", "fails")
    computer.select("Malfunction")
    computer.click(computer.cell(computer.section(TableSection).view, 0))
    computer.type("0.35")
    picks.append(tmp_path / "mine.bayesgui")
    computer.press("Ctrl+S")
    assert not computer.window.isWindowModified()
    first = computer.window
    computer.turn_to(computer.workspace.start())
    first.close()
    computer.click(computer.cell(computer.window.start_page.recent, 0))
    assert rows(computer.network, "Malfunction") == [[0.35, 0.65]] and computer.reads("Light")[0] == "100%"


def test_save_asks_before_it_overwrites_the_imported_file(user, picks, tmp_path):
    (tmp_path / "coin.bif").write_text(COIN)
    picks += [tmp_path / "coin.bif"] * 2
    user.push("Open a file…")
    said = user.will_answer(QMessageBox.Cancel)
    user.press("Ctrl+S")
    assert "coin.bif is the original" in said[0]
    assert [path.read_text() for path in tmp_path.glob("coin*")] == [COIN]


def test_a_failed_save_says_why_and_the_work_stays_unsaved(computer, picks, tmp_path):
    computer.press("N", "Return")
    picks.append(tmp_path / "absent" / "a.bayesgui")
    said = computer.will_answer(QMessageBox.Ok)
    computer.press("Ctrl+S")
    assert "No such file or directory" in said[0] and computer.window.isWindowModified()


def test_save_asks_before_overwriting_what_another_program_wrote(computer, picks, tmp_path):
    picks.append(path := tmp_path / "shared.bayesgui")
    computer.press("Ctrl+S", "N", "Return", "Ctrl+S")
    path.write_text("newer work")
    said = computer.will_answer(QMessageBox.Cancel)
    computer.press("Ctrl+S")
    assert "changed since" in said[0] and path.read_text() == "newer work"


def test_a_broken_file_leaves_the_open_document_alone(computer, picks, tmp_path):
    (tmp_path / "bad.bif").write_text(COIN.replace("0.4", ""))
    picks.append(tmp_path / "bad.bif")
    before, said = computer.network, computer.will_answer(QMessageBox.Ok)
    computer.press("Ctrl+O")
    assert "Line 1: “Coin” needs 2 numbers" in said[0]
    assert computer.network is before and len(computer.workspace.windows) == 1


def test_closing_asks_about_edits(computer, picks, tmp_path):
    computer.press("N")
    computer.type("Half typed")
    said = computer.will_answer(QMessageBox.Cancel)
    assert not computer.window.close() and "Save the changes" in said[0]
    picks.append(tmp_path / "kept")
    computer.will_answer(QMessageBox.Save)
    assert computer.window.close() and "Half typed" in bayesgui.load(tmp_path / "kept.bayesgui").names


def test_closing_does_not_ask_about_exploring(computer):
    computer.observe("Light", "fails")
    said = computer.will_answer(QMessageBox.Cancel)
    assert computer.window.close() and not said


def test_a_dropped_file_opens_in_a_new_window(computer, tmp_path):
    (tmp_path / "coin.bif").write_text(COIN)
    computer.drop(tmp_path / "coin.bif")
    assert [window.document.name for window in computer.workspace.windows] == ["Untitled", "coin"]


VICTIM = """
import sys, pathlib
from PySide6.QtWidgets import QApplication
from bayesgui.app.settings import Settings
from bayesgui.app.workspace import Workspace
from bayesgui.document.editing import commands
application, folder = QApplication([]), pathlib.Path(sys.argv[1])
workspace = Workspace(Settings(folder / "settings.json"), folder / "drafts")
workspace.new(window := workspace.start())
commands.add_node(window.document, (0.0, 0.0))
application.exec()
"""


def test_unsaved_work_survives_a_kill(user, qtbot, tmp_path):
    drafts = tmp_path / "drafts"
    with subprocess.Popen([sys.executable, "-c", VICTIM, tmp_path], stderr=subprocess.DEVNULL) as victim:
        try:
            qtbot.waitUntil(lambda: any(drafts.glob("*.bayesgui")), timeout=30_000)
            assert orphans(drafts) == []
        finally:
            os.kill(victim.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
    later = User(qtbot, tmp_path)
    later.push("Recover")
    assert (
        later.network.names == ["Node"] and later.window.isWindowModified() and any(drafts.glob("*.bayesgui"))
    )
    later.will_answer(QMessageBox.Discard)
    assert later.window.close() and list(drafts.iterdir()) == []
    later.leave()

import csv
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import bayesgui
from bayesgui.app.exports import VIEWS, export_view
from bayesgui.cli import main
from bayesgui.document.jobs import at_once
from bayesgui.model.edits import structure
from bayesgui.panels.selection.remarks import RemarksSection
from bayesgui.progress import unwatched
from bayesgui.resources import resource
from bayesgui.widgets.theme import DARK, painting_in, theme
from tests.support.networks import ids

COMPUTER = resource("examples", "01-computer-failure.bayesgui")


@pytest.fixture
def export(computer, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    computer.document.apply("Rename", lambda n: structure.describe(n, ids(n, "Light"), name="=<script>"))
    computer.observe("Computer", "fails")
    computer.select("Malfunction")

    def run(command):
        computer.turn_to(computer.window)
        computer.command(f"export {command}")
        return next(tmp_path.glob("out.*"), None)

    return run


def test_an_export_first_says_what_it_would_change(computer, export):
    said = computer.will_answer(QMessageBox.Cancel)
    assert export("genie") is None and "save them as a scenario: Computer." in said[0]
    computer.will_answer(QMessageBox.Ok)
    assert bayesgui.load(export("genie")).nodes.named("eq_lt_script_gt").title == "=<script>"
    assert computer.document.path is None and computer.document.modified


def test_an_import_lists_what_it_changed(user, tmp_path):
    (tmp_path / "a.txt").write_text("dag { a <-> b }")
    user.workspace.open(user.window, tmp_path / "a.txt")
    user.settle()
    assert (
        "hidden common cause" in user.text_in(user.section(RemarksSection))
        and "The import changed" in user.notice
    )


@pytest.fixture
def offered(monkeypatch):
    """The names that save dialogs offer. Each dialog is cancelled."""
    names = []

    def note(parent, title, suggestion, kinds):
        names.append(Path(suggestion))
        return "", ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", note)
    return names


def test_an_export_repeats_what_the_import_lost_and_offers_a_new_name(user, tmp_path, offered):
    text = 'node A { states = ("x" "y"); label = "a"; label = "b"; } potential (A) { data = (1 0); }'
    (source := tmp_path / "pump.oobn").write_text(text)
    user.workspace.open(user.window, source)
    user.settle()
    for _ in range(2):
        said = user.will_answer(QMessageBox.Ok)
        user.turn_to(user.window)
        user.command("export hugin")
        assert "given twice, the first is left out: b." in said[0]
        assert offered[-1].name == "pump (2).oobn"
        source.unlink(missing_ok=True)  # Nor is its name offered where there is no such file.


@pytest.mark.parametrize("command", ["export beliefs", "export svg", "export bif", "save as"])
def test_no_dialog_offers_a_file_that_exists(computer, tmp_path, offered, command):
    computer.document.name, computer.document.folder = "cases", tmp_path
    computer.will_answer(QMessageBox.Ok)
    computer.command(command)
    assert offered[0].name != "cases.csv"
    offered[0].write_text("precious")
    computer.will_answer(QMessageBox.Ok)
    computer.turn_to(computer.window)
    computer.command(command)
    assert not offered[1].exists() and offered[1].suffix == offered[0].suffix


def test_an_svg_has_bars_and_highlights_as_text(computer, export):
    computer.push("Markov blanket")
    root = ElementTree.parse(export("svg")).getroot()
    texts = {"".join(each.itertext()).strip() for each in root.iterfind(".//{*}text")}
    assert {"57.9%", "co-parent", "explains away", "=<script>"} <= texts and root.find(".//{*}image") is None


def test_a_picture_shows_the_moment_when_it_was_asked_for(computer):
    computer.observe("Computer", "fails")
    computer.select("Malfunction")
    expected = VIEWS["svg"].contents(computer.document)
    steps = VIEWS["svg"].steps(computer.document)
    next(steps)
    computer.press("Del")
    computer.command("clear evidence")
    with painting_in(DARK):
        assert at_once(steps)(unwatched) == expected
    assert b"57.9%" in expected and b"57.9%" not in VIEWS["svg"].contents(computer.document)


def test_closing_the_window_finishes_a_picture_first(computer, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "late.svg"), ""))
    export_view(computer.window, computer.document, VIEWS["svg"])
    computer.window.close()
    assert "19.0%" in (tmp_path / "late.svg").read_text("utf-8")


def test_png_and_clipboard(computer, export):
    image = QImage(str(export("png")))
    colours = {
        image.pixelColor(x, y).name() for x in range(0, image.width(), 7) for y in range(0, image.height(), 7)
    }
    assert {theme().accent, theme().orange} <= colours
    computer.press("Ctrl+Shift+C")
    assert QApplication.clipboard().image().size() == image.size()


def test_pdf_and_print(computer, export, tmp_path, monkeypatch):
    monkeypatch.setattr(
        QPrintDialog,
        "exec",
        lambda dialog: dialog.printer().setOutputFileName(str(tmp_path / "paper.pdf")) or 1,
    )
    computer.press("Ctrl+P")
    for path in (export("pdf"), tmp_path / "paper.pdf"):
        assert path.read_bytes().startswith(b"%PDF") and b"/FontFile" in path.read_bytes()


def test_csv_holds_no_formula(export):
    rows = list(csv.reader(export("csv").read_text("utf-8-sig").splitlines()))
    assert rows[5][0] == "'=<script>" and float(rows[3][2]) == pytest.approx(0.578947, abs=1e-6)


def test_pictures_from_the_command_line_need_no_display(tmp_path):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    subprocess.run(
        [sys.executable, "-m", "bayesgui", "convert", COMPUTER, tmp_path / "a.svg"], env=bare, check=True
    )
    assert "19.0%" in (tmp_path / "a.svg").read_text("utf-8")


def test_convert_never_overwrites_its_input(tmp_path):
    assert main(["convert", str(COMPUTER), str(path := tmp_path / "a.bif")]) == 0
    assert main(["convert", str(path), str(path)]) == 1


def save_under(user, monkeypatch, path, answer):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    said = user.will_answer(answer)
    user.turn_to(user.window)
    user.press("Ctrl+S")
    return said[0]


def test_another_formats_extension_in_save_exports_and_leaves_the_changes_unsaved(
    computer, tmp_path, monkeypatch
):
    computer.document.apply("Rename", lambda n: structure.describe(n, ids(n, "Light"), name="Lamp"))
    computer.observe("Computer", "fails")
    path = tmp_path / "farm.XDSL"
    assert "Findings are left out" in save_under(computer, monkeypatch, path, QMessageBox.Cancel)
    assert not list(tmp_path.glob("farm*"))
    save_under(computer, monkeypatch, path, QMessageBox.Ok)
    assert (
        list(tmp_path.glob("farm*")) == [path] and "<smile" in path.read_text() and "Lamp" in path.read_text()
    )
    assert "GeNIe file" in computer.notice and "still count as unsaved" in computer.notice
    assert computer.document.modified and computer.document.path is None


@pytest.mark.parametrize("name", ["farm.pgmx", "farm.pdf"])
def test_save_refuses_a_kind_of_file_that_it_cannot_write(computer, tmp_path, monkeypatch, name):
    said = save_under(computer, monkeypatch, tmp_path / name, QMessageBox.Ok)
    assert "was not saved" in said and ".xdsl" in said and not list(tmp_path.glob("farm*"))

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidget

import bayesgui
from bayesgui.app.actions import MENU_BAR
from bayesgui.app.help import manual
from bayesgui.app.menus import walk
from bayesgui.cli import main
from bayesgui.formats import save
from bayesgui.model.edits import numbers
from bayesgui.resources import resource
from tests.support.networks import example, ids

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture
def examples(tmp_path, monkeypatch):
    shutil.copy(resource("examples", "01-computer-failure.bayesgui"), tmp_path / "computer.bayesgui")
    shutil.copy(resource("examples", "10-outdoor-concert.bayesgui"), tmp_path / "concert.bayesgui")
    shutil.copy(resource("examples", "14-simpson.bayesgui"), tmp_path / "simpson.bayesgui")
    shutil.copy(resource("examples", "18-project-risk.bayesgui"), tmp_path / "bridge.bayesgui")
    shutil.copy(resource("examples", "20-umbrella.bayesgui"), tmp_path / "umbrella.bayesgui")
    computer = example("computer-failure")
    changed = numbers.set_rows(computer, ids(computer, "Malfunction"), [0], [[0.4, 0.6]])
    save(changed, tmp_path / "colleague.bayesgui")
    monkeypatch.chdir(tmp_path)
    return DOCS / "scripts.md"


def test_the_python_examples_run(examples):
    failed, tried = doctest.testfile(str(examples), module_relative=False, encoding="utf-8")
    assert failed == 0 and tried > 10


def test_the_commands_print_what_the_page_shows(examples, capsys):
    shown = re.findall(r"^\$ bayesgui (.*)\n([^$`]*)", examples.read_text("utf-8"), re.MULTILINE)
    assert len(shown) >= 5
    for command, output in shown:
        assert main(shlex.split(command)) == 0
        assert capsys.readouterr() == (output, "")


def test_the_examples_of_handing_over_run(examples, qapp):
    page = DOCS / "handover.md"
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8") == (0, 4)
    for command in re.findall(r"^\$ bayesgui (.*)", page.read_text("utf-8"), re.MULTILINE):
        assert main(shlex.split(command)) == 0 and Path(command.split()[2]).exists()


def test_every_shortcut_is_listed(application):
    words = set(re.split(r"[ ,;|]+|\.\s", (DOCS / "shortcuts.md").read_text("utf-8")))
    for _, action in walk(MENU_BAR):
        keys = {QKeySequence(key).toString() for key in getattr(action, "keys", ())}
        assert not keys or keys & words, action.text


def test_every_link_and_picture_leads_somewhere():
    for page in (DOCS.with_name("README.md"), *DOCS.glob("*.md")):
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).is_file(), (page.name, target)


def test_every_link_to_a_heading_finds_it():
    for page in (*DOCS.parent.glob("*.md"), *DOCS.glob("*.md")):
        for name, anchor in re.findall(r"\]\(([^)#]*)#([^)]+)", page.read_text("utf-8")):
            text = (page.parent / name if name else page).read_text("utf-8")
            headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
            assert anchor in map(manual.anchor_of, headings), (page.name, name, anchor)


def test_a_link_in_the_manual_brings_its_heading_to_the_top(computer):
    computer.press("F1")
    reader = computer.window.findChild(manual.Reader)
    for link, heading in (("format-rules.md#agenarisk", "AgenaRisk"), ("#hugins-classes", "Hugin's classes")):
        reader.anchorClicked.emit(QUrl(link))
        assert reader.cursorForPosition(QPoint(20, 5)).block().text() == heading


def test_the_example_of_our_own_file_opens(tmp_path):
    text = re.search(r"```json\n([^`]*)", (DOCS / "native-format.md").read_text("utf-8"))[1]
    (tmp_path / "rain.bayesgui").write_text(text)
    beliefs = bayesgui.Engine(bayesgui.load(tmp_path / "rain.bayesgui")).posteriors()
    assert beliefs["Wet"]["yes"] == pytest.approx(0.22)


def test_the_manual_opens_every_chapter_by_its_link(computer):
    computer.press("F1")
    reader = computer.window.findChild(manual.Reader)
    assert "Your first network" in reader.toPlainText()
    for name in manual.CHAPTERS:
        reader.anchorClicked.emit(QUrl(name))
        text = (DOCS / name).read_text("utf-8")
        assert reader.toPlainText().startswith(text.split("\n")[0][2:])
        assert reader.parent().findChild(QListWidget).currentItem().text() == manual.CHAPTERS[name]
        assert set(re.findall(r"\]\(([^)]+\.md)", text)) <= manual.CHAPTERS.keys()


@pytest.mark.parametrize("width", [560, 1200])
def test_a_picture_in_the_manual_is_as_wide_as_the_page(computer, width):
    computer.press("F1")
    reader = computer.window.findChild(manual.Reader)
    reader.window().resize(width, 700)
    computer.settle()
    picture = reader.document().find("\N{OBJECT REPLACEMENT CHARACTER}").block().layout().lineAt(0)
    assert picture.naturalTextWidth() == pytest.approx(reader.viewport().width(), abs=40)
    assert reader.horizontalScrollBar().maximum() == 0


def test_every_page_for_users_is_in_the_manual():
    for_developers = {"architecture.md", "performance.md"}
    assert {page.name for page in DOCS.glob("*.md")} - for_developers == manual.CHAPTERS.keys()

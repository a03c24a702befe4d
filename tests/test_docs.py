import doctest
import re
import shutil
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QKeySequence, QTextDocument

from bayesgui.app import manual
from bayesgui.app.actions import MENU_BAR
from bayesgui.app.menus import walk
from bayesgui.resources import resource

DOCS = Path(__file__).parents[1] / "docs"


def test_the_python_examples_run(tmp_path, monkeypatch):
    shutil.copy(resource("examples", "01-computer-failure.bayesgui"), tmp_path / "computer.bayesgui")
    shutil.copy(resource("examples", "10-outdoor-concert.bayesgui"), tmp_path / "concert.bayesgui")
    monkeypatch.chdir(tmp_path)
    page = DOCS / "scripts.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert failed == 0 and tried > 10


def test_every_shortcut_is_listed(application):
    words = set(re.split(r"[ ,;|]+|\.\s", (DOCS / "shortcuts.md").read_text("utf-8")))
    for _, action in walk(MENU_BAR):
        keys = {QKeySequence(key).toString() for key in getattr(action, "keys", ())}
        assert not keys or keys & words, action.text


def test_every_link_and_picture_leads_somewhere():
    for page in (DOCS.with_name("README.md"), *DOCS.glob("*.md")):
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).is_file(), (page.name, target)


def test_the_manual_opens_with_its_pictures_and_links(computer):
    computer.press("F1")
    reader = computer.window.findChild(manual.Reader)
    assert "Your first network" in reader.toPlainText()
    assert reader.loadResource(QTextDocument.ImageResource.value, QUrl("images/editor.png")).width() == 660
    for name in manual.CHAPTERS:
        reader.anchorClicked.emit(QUrl(name))
        assert reader.toPlainText().startswith((DOCS / name).read_text("utf-8").split("\n")[0][2:])

"""Holds the pages for users to the window: their menu paths, their labels, and their worked examples."""

import re

import pytest
from PySide6.QtGui import QPainter

from bayesgui.app.action import Menu
from bayesgui.app.actions import MENU_BAR
from bayesgui.app.help.manual import CHAPTERS
from tests.support.worked_examples import DOCS, PAGES

FIGURE = re.compile(r"\d+(?:[.,]\d+)*%?")
# The program puts these together from parts, or takes them from Qt.
COMPOSED_LABELS = ("OK", "Mark all rows as reviewed", "Make it an arc from the previous step")


def bold_texts(pages):
    for page in pages:
        for text in re.findall(r"\*\*(.+?)\*\*", " ".join(page.read_text("utf-8").split())):
            yield page.name, text


def page_of(example):
    return DOCS / f"{example.__name__.replace('_', '-')}.md"


def menu_paths(entries, above=()):
    """Yield the path of every entry. The path of whatever a listing holds ends in a star."""
    for entry in filter(None, entries):
        path = (*above, entry.text.replace("&", "").removesuffix("…"))
        yield path
        if isinstance(entry, Menu):
            yield from [(*path, "*")] if entry.listing else menu_paths(entry.entries, path)


def test_every_menu_path_is_in_the_menus():
    paths = set(menu_paths(MENU_BAR))
    pages = [DOCS / name for name in CHAPTERS if name != "install.md"]  # That has the systems' own menus.
    cited = [(name, text.removesuffix("…").split(" → ")) for name, text in bold_texts(pages) if " → " in text]
    assert len(cited) > 40
    assert [(name, path) for name, path in cited if not {tuple(path), (*path[:-1], "*")} & paths] == []


def test_every_bold_label_is_a_text_of_the_program():
    source = "".join(path.read_text("utf-8") for path in DOCS.with_name("bayesgui").rglob("*.py"))
    code = re.sub(r'""".*?"""', "", source, flags=re.DOTALL)
    texts = "\n".join([*re.findall(r'"(.*?)"', code), *COMPOSED_LABELS]).lower()
    labels = [(name, text) for name, text in bold_texts(map(page_of, PAGES)) if " → " not in text]
    assert len(labels) > 40
    assert [each for each in labels if not re.search(rf"\b{re.escape(each[1].lower())}(?!\w)", texts)] == []


def test_every_picture_is_shown():
    text = "".join(page.read_text("utf-8") for page in (*DOCS.glob("*.md"), DOCS.with_name("README.md")))
    assert [each.name for each in (DOCS / "images").iterdir() if f"images/{each.name})" not in text] == []


@pytest.mark.parametrize("example", PAGES)
def test_the_window_shows_each_figure_of_a_worked_example(user, monkeypatch, example):
    """A step may quote what the window showed in that step or in the one before."""
    section = re.search(r"^## Example.*\n\n((?:.+\n)+)", page_of(example).read_text("utf-8"), re.MULTILINE)[1]
    steps = re.split(r"^\d+\. ", section, flags=re.MULTILINE)[1:]
    painted, draw_text = [], QPainter.drawText

    def note_text(painter, *arguments):
        painted.extend(each for each in arguments if isinstance(each, str))
        return draw_text(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", note_text)
    before = set()
    for step, _ in zip(steps, example(user), strict=True):
        user.window.grab()
        shown = set(FIGURE.findall(" ".join([*painted, user.text_in(user.window)])))
        untyped = re.sub("`.*?`", "", step)
        assert set(FIGURE.findall(untyped)) - shown - before == set(), step
        before = shown
        painted.clear()

"""What the menus offer, which depends on what the model has."""

import pytest
from PySide6.QtWidgets import QApplication

from bayesgui.app.action import Action
from bayesgui.app.actions import MENU_BAR
from bayesgui.app.menus import walk
from bayesgui.document.view_state import Page
from tests.support.networks import example
from tests.support.user import RIGHT

OCCASIONAL = {
    "Choose": "oil-wildcatter",
    "Decisions": "oil-wildcatter",
    "Observe a value…": "project-risk",
    "Switch to scenario": "project-risk",
    "Remove time": "umbrella",
    "Add a total": "umbrella",
    "Steps": "umbrella",
}


def offered(menu):
    texts = set()
    for entry in menu.actions():
        if entry.isVisible():
            texts |= {entry.text(), *(offered(entry.menu()) if entry.menu() else ())}
    return texts


def in_menu_bar(user):
    return set().union(*map(offered, user.window.menus.bar.values()))


def in_context_menu(user, name):
    user.click(user.title(name), button=RIGHT)
    menu = QApplication.activePopupWidget()
    texts = offered(menu)
    menu.close()
    return texts


def test_a_plain_network_is_offered_nothing_that_it_lacks(computer):
    lacking = {
        *OCCASIONAL,
        "Groups",
        "Add numbers",
        "Edit formula",
        "Reveal",
        "Learn again",
        "Straighten arcs",
    }
    assert not lacking & in_menu_bar(computer)
    assert not {*lacking, "Time", "Mark as", "Group"} & in_context_menu(computer, "Light")


@pytest.mark.parametrize("name", sorted(set(OCCASIONAL.values())))
def test_an_entry_comes_with_what_it_controls(user, name):
    user.open(example(name))
    assert {text for text, model in OCCASIONAL.items() if model == name} <= in_menu_bar(user)


def test_a_role_is_taken_off_as_it_was_given(computer):
    computer.select("Malfunction")
    computer.command("Mark as: Fault")
    assert computer.network.nodes.faults
    computer.click(computer.title("Malfunction"), button=RIGHT)
    computer.choose("Mark as", "Fault")
    assert not computer.network.nodes.faults


def test_every_page_has_an_entry():
    texts = {entry.text for _, entry in walk(MENU_BAR) if isinstance(entry, Action)}
    worded_otherwise = {Page.SELECTION, Page.WHY, Page.RESULTS, Page.VERSIONS, Page.HANDOVER}
    assert {page.label for page in Page if page not in worded_otherwise} <= texts

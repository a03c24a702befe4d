"""The Explain, Analyse and Data menus, which open the side panel's pages."""

from dataclasses import replace

from bayesgui.app import listings
from bayesgui.app.action import (
    Action,
    ActionWindow,
    Menu,
    always,
)
from bayesgui.document import guessing
from bayesgui.document.view_state import Aid, Page
from bayesgui.panels import pages
from bayesgui.panels.explain.doing import DoingSection, can_compare


def _open_page(page: Page) -> Action:
    action = Action(page.label, lambda w: w.panel.take_focus(page))
    if page is Page.ADVICE:
        return replace(
            action, enabled=_has_decisions, shown=_has_decisions, keywords="threshold flip two-way"
        )
    if page is Page.CHECKS:
        return replace(action, keywords="diagnose diagnosis diagnostics troubleshooting faults")
    return action


def _has_decisions(window: ActionWindow) -> bool:
    return bool(window.document.network.nodes.decisions)


def _toggle_aid(aid: Aid) -> Action:
    return Action(aid.label, lambda w: w.display.toggle_aid(aid), checked=lambda w: aid in w.display.aids)


HIDE = Action(
    "Hide and guess",
    lambda w: guessing.hide_selected(w.document),
    keys=("H",),
    enabled=lambda w: guessing.hideable(w.document),
    on_canvas=True,
)
REVEAL = Action(
    "Reveal",
    lambda w: guessing.reveal_selected(w.document),
    keys=("R",),
    enabled=lambda w: w.document.view_state.hidden,
    on_canvas=True,
)
SEEING_VERSUS_DOING = Action(
    DoingSection.title,
    lambda w: w.panel.reveal(DoingSection).picker.nodes.setFocus(),
    enabled=lambda w: can_compare(w.document),
)
LESSONS = Menu("Lessons", listing=lambda w: listings.lessons(w.requests))
EXPLAIN = Menu(
    "E&xplain",
    (
        SEEING_VERSUS_DOING,
        *map(_open_page, pages.EXPLAIN),
        None,
        HIDE,
        REVEAL,
        LESSONS,
        None,
        *map(_toggle_aid, Aid),
    ),
)
ANALYSE = Menu("&Analyse", tuple(map(_open_page, pages.ANALYSE)))
DATA = Menu(
    "&Data",
    (
        Action("Read cases…", lambda w: w.case_files.choose(), keys=("Ctrl+Shift+O",), enabled=always),
        Action(
            "Learn again",
            lambda w: w.case_files.open_source(learning=True),
            enabled=lambda w: w.document.network.provenance.source is not None,
        ),
        None,
        *map(_open_page, pages.DATA),
    ),
)

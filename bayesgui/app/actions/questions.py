"""The Explain, Analyse and Data menus, which open the side panel's pages."""

from bayesgui.app import listings
from bayesgui.app.action import (
    Action,
    Condition,
    Menu,
    always,
    editing,
    has_decisions,
    has_nodes,
    with_numbers,
)
from bayesgui.document.editing import guessing
from bayesgui.document.view_state import Aid, Page
from bayesgui.panels.analyse.diagnosis import FaultsSection
from bayesgui.panels.explain.doing import DoingSection, can_compare


def _open(
    page: Page, enabled: Condition = has_nodes, shown: Condition | None = None, keywords: str = ""
) -> Action:
    return Action(
        page.label, lambda w: w.panel.take_focus(page), enabled=enabled, shown=shown, keywords=keywords
    )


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
    on_canvas=True,
    shown=lambda w: w.document.view_state.hidden,
)
SEEING_VERSUS_DOING = Action(
    DoingSection.title,
    lambda w: w.panel.reveal(DoingSection).picker.nodes.setFocus(),
    enabled=lambda w: can_compare(w.document),
    keywords="confounding confounder intervention",
)
LESSONS = Menu("Lessons", listing=lambda w: listings.lessons(w.requests))
EXPLAIN = Menu(
    "E&xplain",
    (
        SEEING_VERSUS_DOING,
        _open(Page.STRUCTURE),
        _open(Page.BAYES_RULE),
        _open(Page.ESTIMATE, editing),
        None,
        HIDE,
        REVEAL,
        LESSONS,
        None,
        *map(_toggle_aid, Aid),
    ),
)
ANALYSE = Menu(
    "&Analyse",
    (
        Action(
            "Diagnose",
            lambda w: w.panel.reveal(FaultsSection),
            shown=with_numbers(lambda w: w.document.network.nodes.faults),
            keywords="diagnosis diagnostics troubleshooting likeliest faults",
        ),
        _open(Page.DECISIONS, shown=lambda w: w.document.network.nodes.is_diagram),
        _open(Page.ADVICE, shown=has_decisions, keywords="threshold flip two-way"),
        None,
        _open(Page.SCENARIOS),
        _open(Page.LIKELIEST),
        _open(Page.CHECKS, keywords="diagnose diagnosis diagnostics troubleshooting faults"),
        None,
        _open(Page.SENSITIVITY),
        _open(Page.STRENGTH),
        _open(Page.CONFLICT),
    ),
)
DATA = Menu(
    "&Data",
    (
        Action("Read cases…", lambda w: w.case_files.choose(), keys=("Ctrl+Shift+O",), enabled=always),
        Action(
            "Learn again",
            lambda w: w.case_files.open_source(learning=True),
            shown=lambda w: w.document.network.provenance.source is not None,
        ),
        None,
        _open(Page.LEARN_STRUCTURE, editing),
        _open(Page.LEARN_TABLES, editing),
        None,
        _open(Page.TEST),
        _open(Page.PREDICT),
        _open(Page.SIMULATE),
    ),
)

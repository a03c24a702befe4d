"""The Evidence menu."""

from functools import partial

from bayesgui.app import listings
from bayesgui.app.action import (
    Action,
    ActionWindow,
    Listing,
    Menu,
    has_decisions,
    has_nodes,
    nodes_selected,
    with_numbers,
)
from bayesgui.document.editing import commands, watch_commands
from bayesgui.document.view_state import Page
from bayesgui.model import FindingKind, Kind
from bayesgui.panels.results.watching import WatchingSection
from bayesgui.panels.selection.evidence import EvidenceSection, WayOfKnowing
from bayesgui.panels.selection.value import ValueSection
from bayesgui.widgets.lists import ListEntry


def _choose_way(window: ActionWindow, way: WayOfKnowing) -> None:
    window.panel.reveal(EvidenceSection).choose(way, at_numbers=True)


def _enter_evidence(text: str, way: WayOfKnowing) -> Action:
    return Action(
        text, partial(_choose_way, way=way), enabled=with_numbers(_chance_node_with_states_selected)
    )


def _chance_node_with_states_selected(window: ActionWindow) -> bool:
    node = window.document.node
    return node is not None and node.kind is Kind.CHANCE and not node.is_quantity


def _states(finding_kind: FindingKind, *node_kinds: Kind) -> Listing:
    return lambda window: listings.states(window.document, finding_kind, node_kinds)


def _interventions(window: ActionWindow) -> list[ListEntry]:
    """Return what the selected node can be forced to: a value, or else each state and a distribution."""
    document = window.document
    node = document.node
    if node is None or node.kind is not Kind.CHANCE or document.network.is_graph:
        return []
    if node.is_quantity:
        return [ListEntry("A value…", partial(_type_value, window, FindingKind.INTERVENTION))]
    return [
        *listings.states(document, FindingKind.INTERVENTION, [Kind.CHANCE]),
        ListEntry("With a distribution…", partial(_choose_way, window, WayOfKnowing.INTERVENE)),
    ]


def _type_value(window: ActionWindow, kind: FindingKind) -> None:
    window.panel.reveal(ValueSection).choose(kind)


def _numeric_node_selected(window: ActionWindow) -> bool:
    node = window.document.node
    return node is not None and bool(node.spans)


def _has_numeric_nodes(window: ActionWindow) -> bool:
    return bool(window.document.network.nodes.numeric)


def _selected_nodes_are_given(window: ActionWindow) -> bool:
    selected = window.document.selected_copies
    return bool(selected) and selected <= window.document.network.given


def _list_findings(window: ActionWindow) -> None:
    window.presentation.end()
    window.evidence_strip.list_findings()


WATCH = Action(
    "Watch",
    lambda w: watch_commands.toggle_selected(w.document),
    keys=("W",),
    enabled=with_numbers(nodes_selected),
    checked=lambda w: watch_commands.selection_is_watched(w.document),
    on_canvas=True,
)
LIKELIHOOD = _enter_evidence("Enter a likelihood…", WayOfKnowing.LIKELIHOOD)
SET_BELIEF = _enter_evidence("Set the belief to…", WayOfKnowing.BELIEF)
RETRACT = Action(
    "Retract",
    lambda w: commands.retract(w.document, w.document.selected_copies),
    keys=("0",),
    enabled=lambda w: any(key in w.document.network.evidence for key in w.document.selected_copies),
    on_canvas=True,
)
CLEAR_EVIDENCE = Action(
    "Clear evidence",
    lambda w: commands.clear_evidence(w.document),
    keys=("Ctrl+R",),
    enabled=lambda w: w.document.network.evidence or w.document.network.given,
)
FINDINGS = (
    Menu("Observe", listing=_states(FindingKind.OBSERVED, Kind.CHANCE)),
    Action(
        "Observe a value…",
        lambda w: _type_value(w, FindingKind.OBSERVED),
        keys=("V",),
        enabled=with_numbers(_numeric_node_selected),
        on_canvas=True,
        keywords="range",
        shown=_has_numeric_nodes,
    ),
    Menu("Choose", listing=_states(FindingKind.OBSERVED, Kind.DECISION), shown=has_decisions),
    Menu("Rule out", listing=_states(FindingKind.RULED_OUT, Kind.CHANCE, Kind.DECISION)),
    Menu("Intervene", listing=_interventions),
    LIKELIHOOD,
    SET_BELIEF,
    RETRACT,
    Action(
        "Mark as given",
        lambda w: commands.toggle_given(w.document),
        keys=("G",),
        enabled=nodes_selected,
        checked=_selected_nodes_are_given,
        on_canvas=True,
    ),
)
EVIDENCE = Menu(
    "Ev&idence",
    (
        Action("Add findings…", _list_findings, keys=("Ctrl+I",), enabled=has_nodes),
        CLEAR_EVIDENCE,
        None,
        *FINDINGS,
        None,
        WATCH,
        Action(
            "Watch a node or state…",
            lambda w: w.panel.reveal(WatchingSection).pick(),
            enabled=with_numbers(has_nodes),
        ),
        None,
        Action(
            "Save as scenario…",
            lambda w: w.panel.take_focus(Page.SCENARIOS),
            enabled=with_numbers(has_nodes),
        ),
        Menu(
            "Switch to scenario",
            listing=lambda w: listings.scenarios(w.document),
            shown=lambda w: w.document.network.scenarios,
        ),
    ),
)

"""The submenu that gives nodes a role: in a diagnosis, or in a causal question."""

from bayesgui.app.action import Action, ActionWindow, Menu, is_graph, nodes_selected
from bayesgui.document.editing import diagnosis_commands, graph_commands
from bayesgui.model import CausalRole
from bayesgui.model.node import DiagnosisRole
from bayesgui.panels.explain.paths import PathsSection
from bayesgui.panels.selection.diagnosis import DiagnosisSection


def has_roles(window: ActionWindow) -> bool:
    """Return whether some node has a role, or the network is a graph, whose work begins with roles."""
    nodes = window.document.network.nodes
    return bool(nodes.is_graph or nodes.faults or nodes.checks or any(map(nodes.with_role, CausalRole)))


def _toggle_diagnosis_role(window: ActionWindow, role: DiagnosisRole) -> None:
    """Take the role off the selection, or give it and show where the faulty states or the cost are set."""
    if diagnosis_commands.shared_role(window.document) is role:
        diagnosis_commands.set_role(window.document, DiagnosisRole.NEITHER)
    else:
        diagnosis_commands.set_role(window.document, role)
        window.panel.reveal(DiagnosisSection)


def _diagnosis_role(role: DiagnosisRole) -> Action:
    return Action(
        role.label,
        lambda w: _toggle_diagnosis_role(w, role),
        enabled=lambda w: diagnosis_commands.selected_chances(w.document),
        checked=lambda w: diagnosis_commands.shared_role(w.document) is role,
        keywords="diagnose diagnosis diagnostics",
        shown=lambda w: not is_graph(w),
    )


def _causal_role(role: CausalRole) -> Action:
    return Action(
        role.label,
        lambda w: graph_commands.toggle_role(w.document, role),
        enabled=nodes_selected,
        checked=lambda w: graph_commands.has_role(w.document, role),
    )


def _show_effect(window: ActionWindow) -> None:
    graph_commands.show_effect(window.document)
    window.panel.reveal(PathsSection)


MARK_AS = Menu(
    "Mark as",
    (
        _diagnosis_role(DiagnosisRole.FAULT),
        _diagnosis_role(DiagnosisRole.CHECK),
        None,
        *map(_causal_role, CausalRole),
    ),
)
SHOW_EFFECT = Action(
    "Paths from exposure to outcome", _show_effect, shown=lambda w: graph_commands.can_show_effect(w.document)
)

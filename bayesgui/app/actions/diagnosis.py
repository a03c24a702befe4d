"""The submenu that marks nodes as faults or checks."""

from bayesgui.app.action import Action, ActionWindow, Menu, with_numbers
from bayesgui.document import diagnosis_commands
from bayesgui.model.node import DiagnosisRole
from bayesgui.panels.selection.diagnosis import DiagnosisSection


def _set_role(window: ActionWindow, role: DiagnosisRole) -> None:
    """Give the selection a role, and show where its faulty states or its cost are set."""
    diagnosis_commands.set_role(window.document, role)
    if role is not DiagnosisRole.NEITHER:
        window.panel.reveal(DiagnosisSection)


def _role_action(role: DiagnosisRole) -> Action:
    return Action(
        role.label,
        lambda w: _set_role(w, role),
        enabled=with_numbers(lambda w: diagnosis_commands.selected_chances(w.document)),
        checked=lambda w: diagnosis_commands.shared_role(w.document) is role,
        keywords="diagnose diagnostics",
    )


DIAGNOSIS = Menu(
    "Diagnosis", tuple(map(_role_action, (DiagnosisRole.FAULT, DiagnosisRole.CHECK, DiagnosisRole.NEITHER)))
)

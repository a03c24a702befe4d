"""The section that makes the selected nodes faults or checks."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from bayesgui.document import Document
from bayesgui.document.editing import diagnosis_commands
from bayesgui.formats.typed import parse_real
from bayesgui.model import Id, Network, Node
from bayesgui.model.edits import diagnosis
from bayesgui.model.node import DiagnosisRole
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import Field, column, holding, label, literal, row, tooltip
from bayesgui.widgets.choice import Choice
from bayesgui.wording import exact

_ROLES: dict[DiagnosisRole | None, str] = {
    DiagnosisRole.NEITHER: "Neither a fault nor a check",
    DiagnosisRole.FAULT: "A fault: what may be wrong",
    DiagnosisRole.CHECK: "A check: what can be observed",
}
_COST_TIP = "In any unit, the same for all checks. 0 is free, and a negative cost means “do this first”."
_LONGEST_STATE = 32


class DiagnosisSection(Section):
    """Sets the role, a fault's faulty states and a check's cost. It shows once any node has a role."""

    id = "diagnosis"
    title = "Diagnosis"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.role = Choice[DiagnosisRole | None]("Role in diagnosis")
        self.role.activated.connect(self._set_role)
        self.cost = Field()
        self.cost.setAccessibleName("Cost")
        self.cost.setToolTip(tooltip(_COST_TIP))
        self.cost.editingFinished.connect(self._set_cost)
        self.boxes: list[QCheckBox] = []
        self._checks: list[Id] = []  # The cost is for these nodes, even if the selection has just moved on.
        self._cost_row = holding(row(label("Cost", "muted", wrap=False), self.cost))
        self._box_column = column(label("Faulty states", "muted"), spacing=4)
        self._states = holding(self._box_column)
        self.add(self.role, self._cost_row, self._states)

    def applies(self) -> bool:
        nodes = self.document.network.nodes
        return bool((nodes.faults or nodes.checks) and diagnosis_commands.selected_chances(self.document))

    def refresh(self) -> None:
        role = diagnosis_commands.shared_role(self.document)
        self.role.offer(_ROLES if role else {None: "Several roles", **_ROLES}, role)
        node = self.document.node
        self._states.setVisible(node is not None and role is DiagnosisRole.FAULT)
        self._cost_row.setVisible(role is DiagnosisRole.CHECK)
        if node is not None and role is DiagnosisRole.FAULT:
            self._show_states(node)
        elif role is DiagnosisRole.CHECK:
            self._show_cost()

    def _show_states(self, node: Node) -> None:
        while len(self.boxes) < len(node.states):
            box = QCheckBox()
            box.clicked.connect(partial(self._toggle_faulty, len(self.boxes)))
            self._box_column.addWidget(box)
            self.setTabOrder(self.boxes[-1] if self.boxes else self.cost, box)
            self.boxes.append(box)
        for state, box in enumerate(self.boxes):
            box.setVisible(state < len(node.states))
        for state, (name, box) in enumerate(zip(node.states, self.boxes, strict=False)):
            box.setText(literal(name if len(name) <= _LONGEST_STATE else f"{name[:_LONGEST_STATE]}…"))
            box.setToolTip(tooltip(name))
            box.setChecked(state in node.faulty)

    def _show_cost(self) -> None:
        self._checks = diagnosis_commands.selected_chances(self.document)
        costs = {self.document.network.nodes[key].cost or 0.0 for key in self._checks}
        self.cost.setPlaceholderText("Free" if len(costs) == 1 else "Several costs")
        self.cost.setText(exact(*costs) if len(costs) == 1 and any(costs) else "")

    def _set_role(self) -> None:
        if self.role.key is not None:
            diagnosis_commands.set_role(self.document, self.role.key)

    def _toggle_faulty(self, state: int, _checked: bool = False) -> None:
        node = self.node
        faulty = node.faulty ^ {state}
        if not faulty and len(node.states) == 2:
            faulty = frozenset([1 - state])
        if not self.apply("Set faulty states", partial(diagnosis.set_faulty, key=node.id, states=faulty)):
            self.boxes[state].setChecked(True)

    def _set_cost(self) -> None:
        """Enter the typed cost. A blank field makes the checks free."""
        text = self.cost.text().strip()

        def edit(network: Network) -> Network:
            checks = set(self._checks).intersection(network.nodes.checks)
            return diagnosis.set_cost(network, checks, parse_real(text) if text else 0.0)

        if self.cost.isModified():
            self.cost.setModified(False)
            self.apply_typed("Set cost", edit)

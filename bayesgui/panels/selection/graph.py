"""The sections that a graph without numbers has in place of states and tables."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout

from bayesgui.document import Document
from bayesgui.document.editing import commands, graph_commands
from bayesgui.document.view_state import Page
from bayesgui.model import CausalRole
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, button, label, link, row, tooltip

_MEANINGS = {
    CausalRole.EXPOSURE: "The cause whose effect is in question",
    CausalRole.OUTCOME: "What the exposure may affect",
    CausalRole.LATENT: "It cannot be measured, so no adjustment set holds it",
    CausalRole.SELECTED: "It decided which cases entered the study, so it is given",
}
_COLUMNS = 3


class GraphSection(Section):
    """Leads from a graph to its causal question, and to numbers."""

    id = "graph"
    title = "Graph without numbers"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._advice = label(
            "Select two nodes, with Ctrl+click, to see their paths and what to adjust for.", "muted"
        )
        self._effect = button("Paths from exposure to outcome", partial(graph_commands.show_effect, document))
        add = link("Add numbers", partial(graph_commands.add_numbers, document))
        learn = link("Learn numbers from cases", lambda: self.page_wanted.emit(Page.LEARN_TABLES))
        # These hide when they are clicked, and would pass the focus on to the toolbar.
        for control in (self._effect, add, learn):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.add(row(self._effect, STRETCH), self._advice, row(add, learn, STRETCH))

    def applies(self) -> bool:
        return self.document.network.is_graph and not self.document.selection

    def refresh(self) -> None:
        self._effect.setVisible(graph_commands.can_show_effect(self.document))
        self._advice.setVisible(len(self.document.network.nodes) > 1)


class RolesSection(Section):
    """Marks the selected node as exposure, outcome, latent or adjusted for.

    A network with numbers shows it only for a node that has a role.
    """

    id = "roles"
    title = "Role"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._boxes = {role: QCheckBox(role.label) for role in CausalRole}
        for role, box in self._boxes.items():
            box.setToolTip(tooltip(_MEANINGS[role]))
            box.clicked.connect(lambda _, role=role: graph_commands.toggle_role(document, role))
        self._given = QCheckBox("Given (adjusted)")
        self._given.setToolTip(tooltip("Paths are judged as if it were known"))
        self._given.clicked.connect(lambda: commands.toggle_given(document))
        grid = QGridLayout()
        for place, box in enumerate([*self._boxes.values(), self._given]):
            grid.addWidget(box, *divmod(place, _COLUMNS))
        self.add(grid)

    def applies(self) -> bool:
        return super().applies() and (self.document.network.is_graph or bool(self.node.roles))

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.network.given, self.document.selected_copy

    def refresh(self) -> None:
        for role, box in self._boxes.items():
            box.setChecked(role in self.node.roles)
        self._given.setChecked(self.document.selected_copies <= self.document.network.given)

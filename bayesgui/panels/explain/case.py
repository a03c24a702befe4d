"""The section that works out the joint probability of one state for each node."""

from collections.abc import Mapping
from functools import partial
from itertools import islice

from PySide6.QtCore import QModelIndex

from bayesgui.analysis import factorisation
from bayesgui.document import Document
from bayesgui.model import Id, Kind, Node, Nodes
from bayesgui.model.compile.excerpt import is_long
from bayesgui.panels.explain.network_section import NetworkSection
from bayesgui.widgets.basics import label, literal, transient_menu
from bayesgui.widgets.grids.grid import GridView
from bayesgui.widgets.grids.grid_model import Cell, StaticGrid
from bayesgui.wording import counted, figure, from_logarithm, whole

_MOST_MULTIPLIED = 8


class CaseSection(NetworkSection):
    """Multiplies out the probability of one case, in which the user chooses each node's state."""

    id = "case"
    title = "Probability of a case"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        # Both hold states by name, so that a choice survives a reordering of the states.
        self._chosen: dict[Id, str] = {}
        self._shown: dict[Id, str] = {}
        self._grid = StaticGrid()
        self.view = GridView(self._grid, "Case", most_rows=8)
        self.product = label()
        self.view.chosen.connect(self._offer_states)
        self.add(self.view, self.product)

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.answer

    def take_facts(self, facts: Mapping[str, str | float]) -> None:
        if "case" in facts:
            self._chosen = dict(zip(self._shown, str(facts["case"]).split(", "), strict=False))
            self.refresh()

    def refresh(self) -> None:
        nodes = self.document.flattened.nodes
        self.view.setVisible(not nodes.is_hybrid and not is_long(nodes))
        if is_long(nodes):
            self.product.setText(
                f"A case has {whole(len(nodes))} states over all the steps: too many to list."
            )
            return
        if nodes.is_hybrid:
            self.product.setText("A quantity has endless values, so one case has no probability of its own.")
            return
        case = self._completed_case()
        factors = factorisation.case_factors(nodes, case)
        self._shown = {key: nodes[key].states[state] for key, state in case.items()}
        self._grid.fill(
            [Cell("Node", left=True), Cell("State", left=True), Cell("Its factor")],
            [_factor_line(nodes, nodes[key], case, factors[key]) for key in case],
        )
        self.view.fit()
        total = from_logarithm(factorisation.log_product(factors), 6)
        if 1 < len(case) <= _MOST_MULTIPLIED:
            product = " × ".join(map(figure, factors.values()))
        else:
            product = f"The product of {counted(len(case), 'factor')}"
        self.product.setText(f"{product} = {total}")
        states = ", ".join(islice(self._shown.values(), 50))
        self.document.view_state.publish(case=states, case_probability=total)

    def _completed_case(self) -> Mapping[Id, int]:
        """Return a state for each node, keeping those that the user chose if they still exist."""
        network = self.document.flattened
        nodes = network.nodes
        chosen = {
            key: nodes[key].states.index(state)
            for key, state in self._chosen.items()
            if key in nodes and state in nodes[key].states
        }
        posteriors = None
        if network.evidence and not self.document.stale:
            posteriors = self.document.answer.posteriors
        return factorisation.completed_case(nodes, chosen, posteriors)

    def _offer_states(self, index: QModelIndex) -> None:
        key = list(self._shown)[index.row()]
        menu = transient_menu(self)
        for state in self.document.flattened.nodes[key].states:
            menu.addAction(literal(state), partial(self._choose, key, state))
        state_cell = self.view.visualRect(index.siblingAtColumn(1))
        menu.popup(self.view.viewport().mapToGlobal(state_cell.bottomLeft()))

    def _choose(self, key: Id, state: str) -> None:
        self._chosen = {**self._shown, key: state}
        self.refresh()


def _factor_line(nodes: Nodes, node: Node, case: Mapping[Id, int], factor: float) -> list[Cell]:
    state = case[node.id]
    if node.kind is Kind.DECISION:
        tip = "A choice is certain once it is made"
    elif node.parents:
        given = ", ".join(nodes[parent].statement(case[parent]) for parent in node.parents)
        tip = f"P({node.statement(state)} | {given})"
    else:
        tip = f"P({node.statement(state)})"
    return [
        Cell(node.label, left=True),
        Cell(f"{node.states[state]} ▾", tone="accent", left=True, tip="Click to choose the state"),
        Cell(figure(factor, 4), factor, tip=tip),
    ]

"""The section that shows the value of information before a decision."""

from functools import partial

from PySide6.QtCore import QModelIndex

from bayesgui.analysis.questions.decisions.net_information import Information, Observation, rank_information
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import Marks
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.inference.decisions.order import open_decisions
from bayesgui.model import Id, Network, Node, Nodes
from bayesgui.model.edits import diagnosis
from bayesgui.model.node import DiagnosisRole
from bayesgui.model.timeline import drawn_id
from bayesgui.model.utility_words import total_unit, worth_text
from bayesgui.panels.picker import NodePicker
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import label, show_text
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.wording import amount, exact

_MOST_TAGGED = 3
_COST_COLUMN = 2


class InformationSection(Question[Information]):
    """Ranks nodes by what seeing them before a decision is worth, less their cost, which can be typed."""

    id = "information"
    title = "Value of observing first"
    activity = "Valuing observations"
    is_unhurried = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker = NodePicker(document, "Before")
        self.caveat = label(kind="warning")
        self.view = ResultView("Gains")
        self._note = label(kind="muted")
        self._listed: list[Id] = []
        self.add_controls(self.picker)
        self.add_results(self.caveat, self.view, self._note)
        self.picker.chosen.connect(self.follow)
        self.view.chosen.connect(self._clicked)
        self.view.grid.edited.connect(self._set_cost)

    def applies(self) -> bool:
        return self.document.network.nodes.has_best_options

    def pose(self) -> Posed[Information]:
        network = self.document.flattened
        pending = open_decisions(network.nodes, network.evidence)
        self.picker.setVisible(len(pending) > 1)
        if not pending:
            return None, "Every decision has been made."
        decision = self.picker.pick_decision(pending).id

        def work(ask: WhatIf) -> Information:
            return rank_information(ask.engine, network.evidence, decision, ask.progress)

        return decision, work

    def present(self, network: Network, answer: Information) -> Marks:
        nodes = network.nodes
        observations = answer.observations
        self._listed = [observation.key for observation in observations]
        self.sentence.setText(answer.sentence)
        show_text(self.caveat, " ".join(answer.caveats))
        unit = total_unit(nodes) or "the units of the utilities"
        about_costs = Hinted("Each is valued by itself.", f"Click a cost to type it, in {unit}.")
        show_hinted(self._note, about_costs if observations else Hinted())
        paying = [observation for observation in observations if observation.net > 0]
        best_net = paying[0].net if paying else 0.0
        self.view.fill(
            [Cell("Node", left=True), Cell("Worth"), Cell("Cost"), Cell("Net")],
            [_line(nodes[observation.key], observation, best_net) for observation in observations],
        )
        greatest_worth = max((observation.worth for observation in observations), default=0.0)
        self.document.view_state.publish(gain=amount(greatest_worth))
        tags = {observation.key: (_tag(nodes, observation), "green") for observation in paying[:_MOST_TAGGED]}
        return Marks(nodes, tags=tags)

    def rows(self, network: Network, answer: Information) -> Rows:
        yield "node", f"gain before {network.nodes[answer.decision].label}", "cost", "net gain"
        for observation in answer.observations:
            yield network.nodes[observation.key].label, observation.worth, observation.cost, observation.net

    def _clicked(self, index: QModelIndex) -> None:
        if (
            index.column() == _COST_COLUMN
            and self.view.grid.cell(index.row(), _COST_COLUMN).editable is not None
        ):
            if self.view.indexWidget(index) is None:  # A double click has opened the field already.
                self.view.edit(index)
        else:
            self.visit(self._listed[index.row()])

    def _set_cost(self, row: int, _column: int, text: str) -> None:
        if text != self.view.grid.cell(row, _COST_COLUMN).editable:
            self.apply_typed("Set cost", partial(_with_cost, key=drawn_id(self._listed[row]), text=text))


def _with_cost(network: Network, key: Id, text: str) -> Network:
    """Make a drawn node a check with the typed cost. Raises BayesError for a text that is no cost."""
    if key not in network.nodes.chances or network.nodes[key].faulty:
        raise BayesError("Only a chance node that is not a fault can have a cost.")
    cost = parse_real(text) if text.strip() else 0.0
    if cost < 0:
        raise BayesError("A cost cannot be below 0.")
    # A free check matters only to a diagnosis.
    if not cost and (not network.nodes.faults or network.nodes[key].cost is None):
        return diagnosis.set_role(network, [key], DiagnosisRole.NEITHER)
    return diagnosis.set_cost(network, [key], cost)


def _line(node: Node, observation: Observation, best_net: float) -> list[Cell]:
    if node.faulty:
        cost = Cell("–", tone="muted", tip="A fault has no cost. Add a check that observes it.")
    elif observation.cost:
        cost = Cell(amount(observation.cost), tone="accent", editable=exact(observation.cost))
    else:
        cost = Cell("free", tone="accent", editable="", tip="Click to type a cost")
    bar = observation.net / best_net if observation.net > 0 else 0
    return [
        Cell(node.label, left=True),
        Cell(amount(observation.worth)),
        cost,
        Cell(amount(observation.net), bar),
    ]


def _tag(nodes: Nodes, observation: Observation) -> str:
    if observation.cost:
        return f"worth {worth_text(nodes, observation.net)} net"
    return f"worth {worth_text(nodes, observation.worth)}"

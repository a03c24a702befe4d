"""The section that finds the most probable states of several nodes together."""

from collections.abc import Container
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex

from bayesgui.analysis.questions.at_step import at_step_in_words, check_fits_grids, keys_at
from bayesgui.analysis.questions.on_grids import best_beliefs, is_settled
from bayesgui.analysis.questions.peaks import curves_given, peak_of
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.inference import Beliefs
from bayesgui.inference.joint import most_probable
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.wording import rounded_value, summary
from bayesgui.model import Id, Kind, Network, Node
from bayesgui.model.evidence import known_states
from bayesgui.panels.over_time.history import probability_text
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import Segmented, label
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import (
    counted,
    percent_of,
)

_ALL, _SELECTED = range(2)


@dataclass(frozen=True)
class _LikeliestCase:
    states: dict[Id, int]
    log_probability: float
    posteriors: Beliefs
    curves: dict[Id, Curve]  # Those of the quantities that are not known, given the states.


class LikeliestSection(Question[_LikeliestCase]):
    id = "likeliest"
    title = "Most probable explanation"
    activity = "Finding the most probable explanation"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.scope = Segmented(["Of all nodes", "Of the selected nodes"])
        self.view = ResultView("States")
        self._note = label(kind="muted")
        self.add_controls(self.scope)
        self.add_results(self.view, self._note)
        self.scope.chosen.connect(self.follow)
        self.view.chosen.connect(self._clicked)
        self._node_of_line: list[Id] = []

    @property
    def _of_all_nodes(self) -> bool:
        return self.scope.index == _ALL

    def pose(self) -> Posed[_LikeliestCase]:
        network = self.document.flattened
        step = self.document.in_view.step
        wanted = network.nodes if self._of_all_nodes else self.document.selected_copies
        keys = without_utilities(network, wanted, step)
        if not keys:
            return None, "Select some nodes, with Ctrl+click or by dragging over them."

        def work(ask: WhatIf) -> _LikeliestCase:
            evidence = network.evidence
            check_fits_grids(network.nodes)
            posteriors = best_beliefs(ask, evidence)
            with_states = [key for key in keys if not network.nodes[key].is_quantity]
            states, log_probability = most_probable(ask.engine, evidence, with_states, ask.progress)
            uncertain = [key for key in keys if key not in states and not is_settled(posteriors, key)]
            curves = curves_given(ask, evidence, states, uncertain)
            return _LikeliestCase(states, log_probability, posteriors, curves)

        subject = step if self._of_all_nodes else tuple(keys)
        return subject, work

    def present(self, network: Network, case: _LikeliestCase) -> Marks:
        nodes = network.nodes
        known = known_states({key: network.evidence[key] for key in case.states if key in network.evidence})
        states = {key: state for key, state in case.states.items() if key not in known}
        posteriors = {key: case.posteriors.of(key) for key in states}
        # In these nodes, the state is not the one that is likeliest by itself.
        surprising = {
            key for key, state in states.items() if posteriors[key][state] < posteriors[key].max() - 1e-12
        }
        probability = probability_text(case.log_probability)
        self._show_sentence(network, probability)
        in_order = sorted(states, key=lambda key: key not in surprising)
        self._node_of_line = [*in_order, *case.curves]
        lines = [
            [
                Cell(nodes[key].label, left=True),
                Cell(nodes[key].states[states[key]], left=True, bold=key in surprising),
                Cell(percent_of(posteriors[key], states[key]), posteriors[key][states[key]]),
            ]
            for key in in_order
        ]
        lines += [_quantity_line(nodes[key], curve, case.posteriors) for key, curve in case.curves.items()]
        self.view.fill([Cell("Node", left=True), Cell("State", left=True), Cell("By itself")], lines)
        self._show_notes(network, len(surprising), bool(states and case.curves))
        if case.curves and not states:
            self.sentence.setText("Each quantity's most probable value is where its own curve is highest.")
            return NO_MARKS
        return Marks(nodes, states=states, legend=[(f"★ Most probable together: {probability}", "green")])

    def rows(self, network: Network, case: _LikeliestCase) -> Rows:
        yield "node", "state", "probability by itself", "ln probability of all together"
        for key, state in case.states.items():
            node = network.nodes[key]
            yield node.label, node.states[state], float(case.posteriors.of(key)[state]), case.log_probability
        for key, curve in case.curves.items():
            yield network.nodes[key].label, peak_of(curve), "", ""

    def _show_sentence(self, network: Network, probability: str) -> None:
        when = at_step_in_words(network.nodes, self.document.in_view.step)
        which = "all the nodes" if self._of_all_nodes else "the selected nodes"
        text = f"For {which}{when} together, the likeliest states are these."
        if network.evidence:
            text += f" That combination has probability {probability} given the evidence."
        else:
            text += f" That combination has probability {probability}."
        self.sentence.setText(text)

    def _show_notes(self, network: Network, bold_count: int, has_quantities: bool) -> None:
        notes = []
        if has_quantities:
            notes.append(
                "The quantities are summed out. "
                "Each is then shown where its curve is highest, given those states."
            )
        if bold_count:
            notes.append(
                f"In {counted(bold_count, 'node')}, shown in bold, "
                "it is not the state that is likeliest by itself."
            )
        if self.document.network.nodes.has_time:
            notes.append("The other steps are summed out, so this can differ from the history above.")
        if not self._of_all_nodes:
            notes.append(
                "The other nodes are summed out, so this can differ from the explanation of all nodes."
            )
        if network.nodes.decisions:
            notes.append("Open decisions follow their best policy.")
        self._note.setText(" ".join(notes))

    def _clicked(self, index: QModelIndex) -> None:
        if self._of_all_nodes:  # Otherwise, selecting a node would change the question.
            self.visit(self._node_of_line[index.row()])


def _quantity_line(node: Node, curve: Curve, posteriors: Beliefs) -> list[Cell]:
    by_itself = posteriors.curve(node.id)
    assert by_itself is not None
    return [
        Cell(node.label, left=True),
        Cell(node.with_unit(rounded_value(curve, peak_of(curve))), left=True),
        Cell(summary(by_itself, with_error=False), tip=summary(by_itself, node.unit)),
    ]


def without_utilities(network: Network, keys: Container[Id], step: int) -> list[Id]:
    """Return those of the keys that are at this step and are not utilities, in the network's order."""
    nodes = network.nodes
    return [key for key in keys_at(nodes, step) if key in keys and nodes[key].kind is not Kind.UTILITY]

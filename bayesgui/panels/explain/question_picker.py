"""Choosing the hypothesis and the finding for Bayes' rule."""

from dataclasses import dataclass
from itertools import chain

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from bayesgui.document import Document
from bayesgui.model import Evidence, Finding, FindingKind, Id, Node
from bayesgui.model.evidence import newest_first
from bayesgui.widgets.basics import label
from bayesgui.widgets.choice import Choice

_AS_ENTERED = -1  # In place of a state, this stands for a finding that names no single state.


@dataclass(frozen=True)
class BayesQuestion:
    """How probable is `state` of the node `hypothesis`, given `finding` on the node `witness`?"""

    hypothesis: Id
    state: int
    witness: Id
    finding: Finding


class QuestionPicker(QWidget):
    """Four lists that choose a BayesQuestion.

    They follow the canvas: the selected node is the hypothesis, and the latest finding is the evidence.
    """

    chosen = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.hypothesis = Choice[Id]("Hypothesis")
        self.state = Choice[int]("State of the hypothesis")
        self.witness = Choice[Id]("Finding")
        self.result = Choice[int]("State of the finding")
        self._picked: dict[Choice[int], int] = {}  # A list that is not in here shows its default.
        self._last_selected: Id | None = None
        self._last_evidence: Evidence | None = None
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        self._add_line(grid, 0, "Hypothesis H", self.hypothesis, self.state)
        self._add_line(grid, 1, "Finding E", self.witness, self.result)
        grid.setColumnStretch(1, 3)
        grid.setColumnStretch(3, 2)

    def question(self, keys: list[Id]) -> BayesQuestion:
        """Offer these flat nodes, and return the chosen question.

        There must be two or more, and one that has states. A quantity among them must have been observed.
        """
        self._follow_canvas()
        hypothesis = self._offer_hypotheses(keys)
        state = self._offer(self.state, dict(enumerate(hypothesis.states)), 0)
        witness = self._offer_witnesses(keys, hypothesis)
        return BayesQuestion(hypothesis.id, state, witness.id, self._offer_findings(witness))

    def _add_line(
        self, grid: QGridLayout, line: int, name: str, nodes: Choice[Id], states: Choice[int]
    ) -> None:
        widgets = label(name, "muted", wrap=False), nodes, label("=", wrap=False), states
        for place, widget in enumerate(widgets):
            grid.addWidget(widget, line, place)
        nodes.activated.connect(lambda _: self._pick(nodes, dependent=states))
        states.activated.connect(lambda _: self._pick(states))

    def _follow_canvas(self) -> None:
        """Let a newly selected node, or new evidence, override what was picked in the lists."""
        selected = self._document.selected_copy
        if selected and selected.id != self._last_selected:
            self._picked[self.hypothesis] = selected.id
            self._picked.pop(self.state, None)
        self._last_selected = selected.id if selected else None

        evidence = self._document.network.evidence
        if evidence is not self._last_evidence:
            self._picked.pop(self.witness, None)
            self._picked.pop(self.result, None)
        self._last_evidence = evidence

    def foreseen_hypothesis(self, keys: list[Id]) -> Node:
        """Return the hypothesis that `question` would have, and change nothing."""
        labels = self._hypotheses(keys)
        selected = self._document.selected_copy
        is_new = selected is not None and selected.id != self._last_selected
        picked = selected.id if selected and is_new else self._picked.get(self.hypothesis)
        key = picked if picked is not None and picked in labels else self._usual_hypothesis(labels)
        return self._document.flattened.nodes[key]

    def _hypotheses(self, keys: list[Id]) -> dict[Id, str]:
        nodes = self._document.flattened.nodes
        return {key: nodes[key].label for key in keys if not nodes[key].is_quantity}

    def _usual_hypothesis(self, labels: dict[Id, str]) -> Id:
        """Return the first node that has no finding. The watched nodes come first."""
        network = self._document.network
        drawn = chain((watch.node for watch in network.watched), network.nodes.dag.order)
        in_order = chain(map(self._document.in_view.copy, drawn), labels)
        unobserved = (key for key in in_order if key in labels and key not in network.evidence)
        return next(chain(unobserved, labels))

    def _offer_hypotheses(self, keys: list[Id]) -> Node:
        """Return the chosen hypothesis."""
        labels = self._hypotheses(keys)
        key = self._offer(self.hypothesis, labels, self._usual_hypothesis(labels))
        return self._document.flattened.nodes[key]

    def _offer_witnesses(self, keys: list[Id], hypothesis: Node) -> Node:
        """Return the chosen witness. The default has the latest finding, or is a child of the hypothesis."""
        network = self._document.flattened
        nodes = network.nodes
        labels = {key: nodes[key].label for key in keys if key != hypothesis.id}
        evidence = network.evidence
        observed = (
            key for key in newest_first(evidence) if evidence[key].kind is not FindingKind.INTERVENTION
        )
        children = [key for key in labels if hypothesis.id in nodes[key].parents]
        by_preference = chain(observed, children, labels)
        default = next(key for key in by_preference if key in labels)
        return nodes[self._offer(self.witness, labels, default)]

    def _offer_findings(self, witness: Node) -> Finding:
        """Return the chosen finding. The default is the one that is entered, or else the first state."""
        entered = self._document.flattened.evidence.get(witness.id)
        if witness.is_quantity:
            assert entered is not None
            self._offer(self.result, {_AS_ENTERED: "as entered"}, _AS_ENTERED)
            return entered
        options = dict(enumerate(witness.states))
        if entered and entered.sets_distribution:
            entered = None  # It is no likelihood, so there is nothing in it to update on.
        default = entered.state if entered else 0
        if default is None:
            options[_AS_ENTERED] = "as entered"
            default = _AS_ENTERED
        state = self._offer(self.result, options, default)
        if entered and state == _AS_ENTERED:
            return entered
        return Finding.of_state(witness, state)

    def _offer(self, choice: Choice[int], options: dict[int, str], default: int) -> int:
        """Fill a list, and return its key: the one that was picked if it is on offer, or else `default`."""
        picked = self._picked.get(choice, default)
        choice.offer(options, picked if picked in options else default)
        return choice.key

    def _pick(self, choice: Choice[int], dependent: Choice[int] | None = None) -> None:
        """Remember the user's choice, and send the list that depends on it back to its default."""
        self._picked[choice] = choice.key
        if dependent is not None:
            self._picked.pop(dependent, None)
        self.chosen.emit()

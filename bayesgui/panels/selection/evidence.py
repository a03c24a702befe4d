"""The section that enters every kind of finding on the selected node."""

from collections.abc import Hashable
from enum import Enum

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QApplication

from bayesgui.analysis.target_belief import likelihood_for
from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_probability
from bayesgui.model import Finding, FindingKind, Floats, Id, Kind, Node
from bayesgui.model.edits import findings, numbers
from bayesgui.panels.section import Section
from bayesgui.progress import Progress
from bayesgui.widgets.basics import STRETCH, Segmented, button, label, row
from bayesgui.widgets.grids.grid import GridView
from bayesgui.widgets.grids.grid_model import Cell, GridModel
from bayesgui.wording import figure, percentages

_STATE_COLUMN, _BELIEF_COLUMN, _FINDING_COLUMN = range(3)


class WayOfKnowing(Enum):
    """A way to enter a finding, with its label and the words that explain it."""

    OBSERVE = "Observe", "Click a state to observe it, or Shift+click to rule it out."
    LIKELIHOOD = (
        "Likelihood",
        "For each state, how likely is what you saw? A likelihood is not the resulting belief: "
        "it is weighed against everything else that is known.",
    )
    BELIEF = (
        "Set belief",
        "Set the belief to these numbers. This enters the likelihood that gives them now; "
        "later findings can still move the belief.",
    )
    INTERVENE = (
        "Intervene",
        "Click a state to force it, or type a probability for each and apply them, as in a randomised trial. "
        "The arcs into this node are cut, so only its effects change.",
    )

    def __init__(self, label: str, meaning: str) -> None:
        self.label = label
        self.meaning = meaning

    @property
    def takes_numbers(self) -> bool:
        return self is not WayOfKnowing.OBSERVE

    @property
    def takes_clicks(self) -> bool:
        return self in (WayOfKnowing.OBSERVE, WayOfKnowing.INTERVENE)


_NUMBER_HEADINGS = {
    WayOfKnowing.LIKELIHOOD: "Likelihood",
    WayOfKnowing.BELIEF: "Set to",
    WayOfKnowing.INTERVENE: "Force to",
}


class _StatesGrid(GridModel):
    """A row for each state, with its name, its belief, and either the finding or a number to type."""

    def __init__(self, section: "EvidenceSection") -> None:
        super().__init__()
        self._section = section
        self._names: tuple[str, ...] = ()
        self._beliefs: list[float] = []
        self._belief_texts: list[str] = []
        self._finding: Finding | None = None
        self.draft = np.empty(0)  # These are the numbers that Apply would enter.
        self._typed_states: set[int] = set()
        # Numbers that are typed but not yet applied wait here while something else is shown.
        self._waiting: dict[Hashable, tuple[Floats, set[int]]] = {}
        self._subject: Hashable = None

    def load(self) -> None:
        """Bring the rows up to date with the section's node and way of knowing."""
        node = self._section.copy_in_view
        self._names = node.states
        self._finding = self._section.document.network.evidence.get(node.id)
        self._load_beliefs(node)
        self._load_draft(node)
        self.announce((len(node.states), 3))

    def heading(self, section: int, horizontal: bool) -> Cell:
        texts = "State", "Belief", _NUMBER_HEADINGS.get(self._section.way, "Finding")
        return Cell(texts[section] if horizontal else "", tone="muted", left=section == _STATE_COLUMN)

    def cell(self, row: int, column: int) -> Cell:
        if column == _STATE_COLUMN:
            return Cell(self._names[row], left=True)
        if column == _BELIEF_COLUMN:
            tone = "muted" if self._section.document.stale else "text"
            return Cell(self._belief_texts[row], self._beliefs[row], tone)
        if self._section.way.takes_numbers:
            return Cell(figure(self.draft[row], 4), editable=figure(self.draft[row], 15), tone="accent")
        return Cell(self._finding_text(row), tone="muted")

    def accepts(self, text: str) -> bool:
        try:
            parse_probability(text)
        except BayesError as error:
            self._section.refuse_typed(error)
            return False
        self._section.refusal.hide()
        return True

    def enter(self, row: int, column: int, text: str) -> None:
        self.draft[row] = parse_probability(text)
        self._typed_states.add(row)
        if self._section.way is not WayOfKnowing.LIKELIHOOD:
            self.draft = numbers.with_remainder(self.draft, self._typed_states)
        self._waiting[self._subject] = self.draft, self._typed_states
        self.announce(self.shape)

    def _load_beliefs(self, node: Node) -> None:
        answer = self._section.document.answer
        posterior = answer.posterior(node)
        if self._section.node.id in self._section.document.view_state.hidden:
            self._beliefs = [0.0] * len(node.states)
            self._belief_texts = ["hidden"] * len(node.states)
        elif posterior is None:
            self._beliefs = [0.0] * len(node.states)
            self._belief_texts = ["–"] * len(node.states)
        else:
            is_sampled = answer.margins(answer.posteriors, node) is not None
            self._beliefs = posterior.tolist()
            self._belief_texts = percentages(self._beliefs, is_sampled)

    def _load_draft(self, node: Node) -> None:
        """Take up the numbers that were typed for this subject, or else start from the present ones."""
        way = self._section.way
        self._subject = node.id, node.states, self._finding, way
        if self._subject in self._waiting:
            self.draft, self._typed_states = self._waiting[self._subject]
            return
        self._typed_states = set()
        is_forced = self._finding is not None and self._finding.kind is FindingKind.INTERVENTION
        if way is WayOfKnowing.BELIEF:
            self.draft = np.array(self._beliefs)
        elif way is WayOfKnowing.INTERVENE and not is_forced:
            self.draft = np.full(len(node.states), 1 / len(node.states))
        elif self._finding and (way is WayOfKnowing.INTERVENE or not self._finding.sets_distribution):
            self.draft = np.array(self._finding.weights)
        else:
            self.draft = np.ones(len(node.states))

    def _finding_text(self, state: int) -> str:
        match self._finding:
            case Finding(FindingKind.LIKELIHOOD, weights):
                return f"× {figure(weights[state], 4)}"
            case Finding(FindingKind.RULED_OUT, weights) if not weights[state]:
                return "ruled out"
            case Finding(FindingKind.OBSERVED, weights) if weights[state]:
                return "observed"
            case Finding(FindingKind.INTERVENTION, weights) if self._finding.sets_distribution:
                return f"forced to {figure(weights[state], 4)}"
            case Finding(FindingKind.INTERVENTION, weights) if weights[state]:
                return "forced"
        return ""


class EvidenceSection(Section):
    id = "evidence"
    title = "Evidence"
    starts_open = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._retract = self.add_link("Retract", lambda: commands.retract(document, [self.copy_in_view.id]))
        self._ways = Segmented(way.label for way in WayOfKnowing)
        self._ways.chosen.connect(lambda index: self.choose(list(WayOfKnowing)[index]))
        self._states = _StatesGrid(self)
        self.view = GridView(self._states, "Evidence", most_rows=8)
        self.view.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self.view.chosen.connect(self._clicked)
        self.meaning = label(kind="muted")
        self._apply_button = button("Apply", self._apply_draft, "primary")
        self.add(self._ways, self.view, row(STRETCH, self._apply_button), self.meaning)

    @property
    def way(self) -> WayOfKnowing:
        return list(WayOfKnowing)[self._ways.index]

    def choose(self, way: WayOfKnowing, at_numbers: bool = False) -> None:
        """Switch to a way of knowing, and put the focus on its first state, or on its first number."""
        self._ways.set_index(list(WayOfKnowing).index(way))
        self.refusal.hide()
        self.refresh()
        column = _STATE_COLUMN if way.takes_clicks and not at_numbers else _FINDING_COLUMN
        self.view.setCurrentIndex(self._states.index(0, column))
        self.view.setFocus()

    def applies(self) -> bool:
        return super().applies() and self.node.has_states

    def inputs(self) -> tuple[object, ...]:
        document = self.document
        return (
            *super().inputs(),
            self.copy_in_view,
            document.answer,
            document.network.evidence,
            document.view_state.hidden,
        )

    def refresh(self) -> None:
        is_chance = self.node.kind is Kind.CHANCE
        self._ways.setVisible(is_chance)
        if not is_chance:
            self._ways.set_index(list(WayOfKnowing).index(WayOfKnowing.OBSERVE))
        self._states.load()
        self.view.fit()
        self.meaning.setText(self.at_step_in_view(self.way.meaning))
        self._apply_button.setVisible(self.way.takes_numbers)
        self._retract.setEnabled(self.copy_in_view.id in self.document.network.evidence)

    def _clicked(self, index: QModelIndex) -> None:
        is_on_number = self.way.takes_numbers and index.column() == _FINDING_COLUMN
        if is_on_number or not self.way.takes_clicks:
            self.view.setCurrentIndex(index.siblingAtColumn(_FINDING_COLUMN))
        elif index.isValid():
            commands.toggle_state(self.document, self.copy_in_view.id, index.row(), self._kind_of_click())

    def _kind_of_click(self) -> FindingKind:
        if self.way is WayOfKnowing.INTERVENE:
            return FindingKind.INTERVENTION
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            return FindingKind.RULED_OUT
        return FindingKind.OBSERVED

    def _apply_draft(self) -> None:
        draft = self._states.draft.tolist()
        if self.way is WayOfKnowing.LIKELIHOOD:
            self._enter_likelihood(self.copy_in_view, draft)
        elif self.way is WayOfKnowing.INTERVENE:
            self._force(self.copy_in_view, draft)
        else:
            self._set_belief(self.copy_in_view.id, draft)

    def _enter_likelihood(self, node: Node, weights: list[float]) -> None:
        self.apply(
            "Enter likelihood",
            lambda network: findings.set_finding(network, node.id, Finding.likelihood(node, weights)),
        )

    def _force(self, node: Node, probabilities: list[float]) -> None:
        self.apply(
            "Intervene",
            lambda network: findings.set_finding(network, node.id, Finding.forcing(node, probabilities)),
        )

    def _set_belief(self, key: Id, belief: list[float]) -> None:
        """Have a worker find the likelihood that gives this belief, and then enter it."""
        document = self.document
        engine = document.exact_engine
        if engine is None:
            self.refuse(BayesError("This needs exact beliefs, and there are none just now."))
            return
        asked_of = document.network

        def work(progress: Progress) -> Finding:
            return likelihood_for(engine, asked_of.flattened.evidence, key, belief, progress)

        def done(finding: Finding) -> None:
            if document.network.nodes is not asked_of.nodes:
                return  # The nodes were edited meanwhile, so the likelihood no longer holds.
            if self.apply("Set belief", lambda network: findings.set_finding(network, key, finding)):
                document.tell(
                    f"That belief was entered as the {finding.describe(document.flattened.nodes[key])}."
                )

        document.jobs.submit("target belief", work, done, self.refuse)

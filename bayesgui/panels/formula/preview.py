"""What a formula gives, shown while it is still being typed."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.document.derived import Derived
from bayesgui.document.stage_draws import first_steps, sampled_steps
from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.undefined import Undefined
from bayesgui.inference.quantities.wording import middle_range, summary
from bayesgui.model import Finding, Id, Kind, Network, Node, Nodes, Timing
from bayesgui.model.blanks import as_even_root
from bayesgui.model.timeline import at_step, drawn_id
from bayesgui.progress import Progress
from bayesgui.widgets.basics import STRETCH, column, label
from bayesgui.widgets.charts.curve_view import CurveView
from bayesgui.wording import percentages

_MOST_STATES = 6
# A node after more steps than this gets no preview, which would take as long as the answer.
_MOST_STEPS = 100


class Outcome(NamedTuple):
    """A formula's curve if it has one, and a line that sums it up."""

    curve: Curve | None
    text: str


def outcome_of(nodes: Nodes, key: Id, given: dict[Id, int], progress: Progress) -> Outcome:
    """Return a node's belief from its ancestors alone, given just these states. This is for a worker."""
    ancestors = nodes.dag.ancestors([key])
    above = [node for node in nodes.values() if node.id in ancestors]
    is_undecided = any(node.kind is Kind.DECISION and node.id not in given for node in above)
    for place, node in enumerate(above):
        if node.kind is Kind.DECISION:
            above[place] = as_even_root(node)
    evidence = {parent: Finding.of_state(nodes[parent], state) for parent, state in given.items()}
    beliefs = Engine(Network(Nodes(above))).infer(evidence, progress)
    node = nodes[key]
    curve = beliefs.curve(key) if node.is_quantity else None
    if curve is None:
        chances = percentages(beliefs.of(key).tolist(), approximate=not beliefs.is_precise)
        parts = [f"{state} {chance}" for state, chance in zip(node.states, chances, strict=True)]
        parts = parts if len(parts) <= _MOST_STATES else [*parts[:_MOST_STATES], "…"]
    else:
        parts = [summary(curve, node.unit)]
        if curve.spread > 0:
            parts.append(middle_range(curve, node.unit))
    if is_undecided:
        parts.append("with each option taken equally often")
    return Outcome(curve, " · ".join(parts))


def can_preview(nodes: Nodes, stage: Node) -> bool:
    return stage.timing is not Timing.END or nodes.timeline.steps <= _MOST_STEPS


def outcome_at(nodes: Nodes, key: Id, step: int, given: dict[Id, int], progress: Progress) -> Outcome:
    """Return `outcome_of` for a drawn node's copy at a step. `given` goes by the parents of its stage."""
    if nodes[key].timing is Timing.OUTSIDE:
        return outcome_of(nodes, key, given, progress)
    last = step if nodes[key].is_in_time else nodes.timeline.steps - 1
    copies = {
        at_step(parent, last) if nodes[parent].is_in_time else parent: given[parent] for parent in given
    }
    return outcome_of(first_steps(nodes, last + 1), at_step(key, step), copies, progress)


class Preview(QWidget):
    """Shows the curve or the chances that a formula gives before any evidence. A worker finds them."""

    arrived = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._outcome = Derived[Outcome](document.jobs, f"formula preview {id(self)}", self._show)
        self._unit = ""
        self._opening = ""
        self._key: Id | None = None  # This is the copy that is previewed.
        self._step = 0
        self.curve = CurveView(84)
        self.text = label(kind="muted")
        self.setLayout(column(self.curve, self.text, STRETCH, spacing=0))

    @property
    def undefined(self) -> BayesError | None:
        """The error that says why this very formula has no value, if it has none."""
        error = self._outcome.error
        is_own = isinstance(error, Undefined) and error.node == self._key
        return error if is_own and self._outcome.fresh else None

    def show_node(self, nodes: Nodes, key: Id, given: dict[Id, int], step: int = 0) -> None:
        """Start on a stage of these nodes, given the states of the parents that choose its formula.

        Of the steps at which the stage is sampled, it takes the nearest to `step`.
        """
        steps = sampled_steps(nodes, key)
        step = min(max(step, steps[0]), steps[-1])
        drawn = drawn_id(key)
        self._key = at_step(drawn, step)
        self._unit = nodes[key].unit
        self._opening = "This row gives" if given else "Before any evidence:"
        if nodes[key].is_in_time:
            self._opening = f"At {nodes.timeline.step_in_words(step)}, {self._opening.lower()}"
        self._step = step
        self.curve.setVisible(nodes[key].is_quantity)
        work = partial(outcome_at, nodes, drawn, step, given)
        self._outcome.ask((drawn, step, given), (nodes,), work, unhurried=True)
        self._paint()

    def grey(self, key: Id, given: dict[Id, int]) -> None:
        """Grey the last preview of this row, since its text has a fault now."""
        self._outcome.ask((drawn_id(key), self._step, given), (), None)
        self._paint()

    def _show(self) -> None:
        self._paint()
        self.arrived.emit()

    def _paint(self) -> None:
        outcome = self._outcome.value
        self.curve.show_curve(outcome.curve if outcome else None, None, self._unit, not self._outcome.fresh)
        self.text.setEnabled(self._outcome.fresh)
        if outcome:
            self.text.setText(f"{self._opening} {outcome.text}")
        elif self._outcome.error and not self.undefined:
            self.text.setText(f"There is no preview. {self._outcome.error}")
        else:
            self.text.setText(" ")

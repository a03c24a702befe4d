"""The section that shows the most probable history, as a strip of states for each node."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from bayesgui.analysis.questions.history import History, Run, most_probable_history, runs_in_words
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.model import Floats, Network, Node, Nodes
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.panels.over_time.base import LINE_HEIGHT, StepsWidget
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import label, show_text
from bayesgui.widgets.charts import steps_plot
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.wording import from_logarithm, listed, share

_STRIP_HEIGHT = 18
_ROW_HEIGHT = LINE_HEIGHT + _STRIP_HEIGHT + 6
_MOST_STRIPS = 12
_MOST_IN_WORDS = 3
# A probability with a lower logarithm than this is too small for a float.
_LEAST_LOGARITHM = -700


class Strips(StepsWidget):
    """A strip for each node, coloured by its state, under its name and its state at the step being read."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Most probable history")
        self._history: History | None = None
        self._rows: list[tuple[Node, Floats, list[Run]]] = []

    def plot(self, nodes: list[Node], history: History) -> None:
        if history is self._history and nodes == [node for node, _, _ in self._rows]:
            return
        self._history = history
        self._rows = []
        for node in nodes:
            shares = np.equal.outer(history.states[node.id], range(len(node.states))).astype(float)
            self._rows.append((node, shares, history.runs(node.id)))
        self.setFixedHeight(len(nodes) * _ROW_HEIGHT + LINE_HEIGHT)

    def box(self) -> QRectF:
        left = min(self.fontMetrics().horizontalAdvance(self.timeline.step_name) + 8, 90)
        return QRectF(
            left, LINE_HEIGHT, self.width() - left - 2, len(self._rows) * _ROW_HEIGHT - LINE_HEIGHT - 6
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.box()
        with QPainter(self) as painter:
            painter.setOpacity(1.0 if self.isEnabled() else 0.4)
            for place, (node, shares, runs) in enumerate(self._rows):
                strip = QRectF(box.left(), box.top() + place * _ROW_HEIGHT, box.width(), _STRIP_HEIGHT)
                steps_plot.paint_bands(painter, strip, shares)
                self._name_runs(painter, strip, node, runs)
                state = node.states[int(shares[self.read_step].argmax())]
                text = f"{node.label} ({self.timeline.step_in_words(self.read_step)}) = {state}"
                above = QRectF(0, strip.top() - LINE_HEIGHT, self.width(), LINE_HEIGHT)
                self.write(painter, above, text, Qt.AlignmentFlag.AlignLeft, is_strong=True)
                # The marks go below the strip, where they cross no state's name.
                self.paint_marks(painter, QRectF(strip.left(), strip.bottom(), strip.width(), 4))
            self.paint_axis(painter, box.bottom() + 2)

    def _name_runs(self, painter: QPainter, strip: QRectF, node: Node, runs: list[Run]) -> None:
        """Write its state on each run that has the room."""
        step_width = strip.width() / self.timeline.steps
        widths = [self.fontMetrics().horizontalAdvance(state) + 4 for state in node.states]
        for state, first, last in runs:
            width = (last - first + 1) * step_width
            if width >= widths[state]:
                place = QRectF(strip.left() + first * step_width, strip.top(), width, strip.height())
                self.write(painter, place, node.states[state], Qt.AlignmentFlag.AlignHCenter, is_strong=True)


class LikeliestHistorySection(Question[History]):
    id = "likeliest-history"
    title = "Most probable history"
    activity = "Finding the most probable history"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.strips = Strips()
        self.strips.step_picked.connect(document.show_step)
        self.words = label()
        self._note = label(kind="muted")
        self.add_results(self.strips, self.words, self._note)

    def applies(self) -> bool:
        return self.document.network.nodes.has_time

    def pose(self) -> Posed[History]:
        evidence = self.document.network.evidence

        def work(ask: WhatIf) -> History:
            return most_probable_history(ask, evidence)

        return self.id, work

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.selection, self.document.in_view.step

    def present(self, network: Network, history: History) -> Marks:
        nodes = _drawn(network)
        selected = self.document.selection.nodes
        in_time = [nodes[key] for key in history.states if nodes[key].is_in_time]
        # The selected nodes are sure of a place.
        first = sorted(in_time, key=lambda node: node.id not in selected)
        shown = [node for node in in_time if node in first[:_MOST_STRIPS]]
        self.strips.timeline = nodes.timeline
        self.strips.step = self.document.in_view.step
        self.strips.plot(shown, history)
        self.strips.setVisible(bool(shown))
        self.strips.update()
        probability = probability_text(history.log_probability)
        given = " given the evidence" if network.evidence else ""
        self.sentence.setText(
            f"This is the likeliest way for all the steps to go, with probability {probability}{given}."
        )
        lines = [
            f"{node.label}: {runs_in_words(node, history.runs(node.id), nodes.timeline)}."
            for node in first[:_MOST_IN_WORDS]
        ]
        once = [
            nodes[key].statement(states[0])
            for key, states in history.states.items()
            if not nodes[key].is_in_time
        ]
        if once:
            lines.append(f"Not at every step: {listed(once, 12)}.")
        show_text(self.words, "\n".join(lines))
        show_hinted(self._note, _notes(nodes, len(in_time)))
        return NO_MARKS

    def rows(self, network: Network, history: History) -> Rows:
        nodes = _drawn(network)
        name = nodes.timeline.step_name
        yield "node", "state", f"first {name}", f"last {name}", "ln probability of the whole history"
        for key in history.states:
            node = nodes[key]
            for state, first, last in history.runs(key):
                steps: tuple[str | int, ...] = (first, last) if node.is_in_time else ("", "")
                yield node.label, node.states[state], *steps, history.log_probability


def probability_text(log_probability: float) -> str:
    if log_probability > _LEAST_LOGARITHM:
        return share(math.exp(log_probability))
    return from_logarithm(log_probability, 3)


def _drawn(flattened: Network) -> Nodes:
    assert isinstance(flattened.nodes, Unrolled)
    return flattened.nodes.drawn


def _notes(nodes: Nodes, strip_count: int) -> Hinted:
    notes = ["A state here may not be the likeliest at its own step, since the steps must fit together."]
    if nodes.quantities:
        notes.append("Quantities are summed out. The plot over time shows their courses.")
    if nodes.decisions:
        notes.append("Open decisions follow their best policy.")
    if strip_count <= _MOST_STRIPS:
        return Hinted(" ".join(notes))
    notes.append(f"{_MOST_STRIPS} of {strip_count} nodes are shown.")
    return Hinted(" ".join(notes), "Select another to see it.")

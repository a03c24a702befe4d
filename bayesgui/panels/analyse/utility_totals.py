"""The section that shows what each utility of a time model is worth, at the step in view and in all."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex

from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.inference import Beliefs
from bayesgui.model import Id, Network, Nodes, Timeline
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.utility_words import utility_text, worth_name, worth_text
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import label
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import amount, figure, whole


class _Line(NamedTuple):
    """A drawn utility's expected values. One that is not at every step has none `at_step`."""

    key: Id
    name: str
    at_step: float | None
    total: float


class UtilityTotalsSection(Question[Beliefs]):
    """Lists each utility's expected value at the step in view, and its sum over the steps."""

    id = "utility totals"
    title = "Expected utility over time"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.view = ResultView("Utilities")
        self._note = label(kind="muted")
        self.add_results(self.view, self._note)
        self.view.chosen.connect(self._clicked)

    def applies(self) -> bool:
        nodes = self.document.network.nodes
        return nodes.has_time and bool(nodes.utilities)

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.in_view

    def pose(self) -> Posed[Beliefs]:
        posteriors = self.document.answer.posteriors

        def work(_: WhatIf) -> Beliefs:
            assert posteriors is not None
            return posteriors

        return None, work

    def present(self, network: Network, beliefs: Beliefs) -> Marks:
        assert beliefs.strategy is not None
        timeline = self._drawn(beliefs).timeline
        nodes = beliefs.nodes
        worth = worth_text(nodes, beliefs.strategy.expected_utility)
        self.sentence.setText(f"The {worth_name(nodes)} of all the steps is {worth}.")
        step = timeline.step_in_words(self._step(beliefs))
        headings = [Cell("Utility", left=True), Cell(step[0].upper() + step[1:]), Cell("Total")]
        cells = [
            [
                Cell(line.name, left=True),
                Cell("–" if line.at_step is None else amount(line.at_step)),
                Cell(utility_text(nodes, line.key, line.total)),
            ]
            for line in self._lines(beliefs)
        ]
        self.view.fill(headings, cells)
        notes = [_about_discount(timeline)]
        if nodes.risk_tolerance is not None:
            notes.append("The table has plain means.")
        if beliefs.strategy.is_rough:
            notes.append(beliefs.strategy.error_in_words(nodes))
        self._note.setText(" ".join(notes))
        return NO_MARKS

    def rows(self, network: Network, beliefs: Beliefs) -> Rows:
        yield "utility", self._drawn(beliefs).timeline.step_in_words(self._step(beliefs)), "total"
        for line in self._lines(beliefs):
            yield line.name, "" if line.at_step is None else line.at_step, line.total

    def _drawn(self, beliefs: Beliefs) -> Nodes:
        """Return the drawn nodes that the beliefs are about, which may be a moment behind the document's."""
        assert isinstance(beliefs.nodes, Unrolled)
        return beliefs.nodes.drawn

    def _step(self, beliefs: Beliefs) -> int:
        return min(self.document.in_view.step, self._drawn(beliefs).timeline.steps - 1)

    def _lines(self, beliefs: Beliefs) -> list[_Line]:
        drawn = self._drawn(beliefs)
        lines = []
        for node in map(drawn.__getitem__, drawn.utilities):
            values = beliefs.utility_over_steps(node.id)
            at_step = float(values[self._step(beliefs)]) if node.is_in_time else None
            lines.append(_Line(node.id, node.label, at_step, beliefs.utility_total(node.id)))
        return lines

    def _clicked(self, index: QModelIndex) -> None:
        if self.answer:
            key = self._lines(self.answer[1])[index.row()].key
            self.visit(self.document.in_view.copy(key))


def _about_discount(timeline: Timeline) -> str:
    steps = whole(timeline.steps)
    if not timeline.discount:
        return f"A total is the sum of all {steps} steps, with no discount."
    rate = figure(100 * timeline.discount, 6)
    unit = timeline.step_name
    return f"A total is the sum of all {steps} steps, discounted by {rate}% for each {unit} after the first."

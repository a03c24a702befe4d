"""The section that ranks the arcs by how far each parent can shift its child."""

from PySide6.QtCore import QModelIndex

from bayesgui.analysis.questions.at_step import at_step_in_words
from bayesgui.analysis.questions.chance import Chance, told_apart
from bayesgui.analysis.questions.strength import Strength, arc_strengths, priors_for
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import Marks
from bayesgui.model import Arc, Network, Nodes
from bayesgui.panels.analyse.target import values_told_apart
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import label
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.hints import Hinted, hinted_label
from bayesgui.wording import figure, localised

Strengths = dict[Arc, Strength]  # The strongest arc comes first.


class StrengthSection(Question[Strengths]):
    id = "strength"
    title = "Strongest first"
    caption = "Arc strength"
    activity = "Measuring arc strength"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.view = ResultView("Arcs", most_rows=12)
        note = Hinted(
            "The shift is the most that a parent can move one of its child's probabilities, with the "
            "child's other parents as they are now believed.",
            "On the canvas it is the arc's width.",
        )
        about_quantities = (
            "In a formula, a quantity goes over the middle 90% of its prior, and a constant over its "
            "slider's range. A quantity's probabilities are those of being above any one value."
        )
        self._about_quantities = label(about_quantities, "muted")
        self.add_results(self.view, hinted_label(note), self._about_quantities)
        self.view.chosen.connect(self._clicked)

    def pose(self) -> Posed[Strengths]:
        evidence = self.document.flattened.evidence
        known_posteriors = self.document.answer.posteriors
        step = self.document.in_view.step

        def work(ask: WhatIf) -> Strengths:
            posteriors = ask(evidence) if known_posteriors is None else known_posteriors
            return arc_strengths(posteriors, evidence, ask.progress, priors_for(ask, evidence), step)

        return step, work

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.selection

    def present(self, network: Network, strengths: Strengths) -> Marks:
        nodes = network.nodes
        self.sentence.setText(self._summary(nodes, strengths))
        self._about_quantities.setVisible(bool(nodes.quantities))
        self.view.fill(
            [Cell("Arc", left=True), Cell("Shift")],
            [
                [
                    Cell(nodes.path_text(arc), left=True),
                    Cell(_shift_text(nodes, arc, strength.size), strength.size),
                ]
                for arc, strength in strengths.items()
            ],
        )
        return Marks(nodes, widths={arc: strength.size for arc, strength in strengths.items()})

    def rows(self, network: Network, strengths: Strengths) -> Rows:
        nodes = network.nodes
        yield "parent", "child", "strength", "meaning"
        for arc, strength in strengths.items():
            parent, child = arc
            yield nodes[parent].label, nodes[child].label, strength.size, _describe(nodes, arc, strength)

    def _summary(self, nodes: Nodes, strengths: Strengths) -> str:
        """Describe the selected arc, or else the strongest."""
        when = at_step_in_words(nodes, self.document.in_view.step)
        if not strengths:
            return f"No arc leads into a chance node{when}."
        if self.document.selection.arc:
            selected = self.document.in_view.arc(self.document.selection.arc)
            if selected in strengths:
                return _describe(nodes, selected, strengths[selected])
        strongest = next(iter(strengths))
        return f"The strongest arc{when}: {_describe(nodes, strongest, strengths[strongest])}"

    def _clicked(self, index: QModelIndex) -> None:
        if self.answer:
            _, strengths = self.answer
            parent, child = list(strengths)[index.row()]
            self.visit(child)
            self.document.select([self.document.in_view.origin_arc((parent, child))])


def _shift_text(nodes: Nodes, arc: Arc, size: float) -> str:
    if not size and nodes[arc[0]].is_constant:
        return "constant"
    if nodes.is_hybrid:
        return figure(size, 1) if 0 < size < 0.01 else localised(f"{size:.2f}")
    return figure(size, 2) if 0 < size < 0.001 else localised(f"{size:.3f}")


def _describe(nodes: Nodes, arc: Arc, strength: Strength) -> str:
    parent, child = (nodes[key] for key in arc)
    if not strength.size and parent.is_constant and strength.values and len(set(strength.values)) == 1:
        return f"{parent.label} is a constant, and does not move {child.label} unless its slider has a range."
    if not strength.size:
        return f"{parent.label} makes no difference to {child.label} here."
    if strength.values:
        start, end = map(parent.with_unit, values_told_apart(*strength.values))
    else:
        start, end = parent.states[strength.from_state], parent.states[strength.to_state]
    cause = f"{parent.label} goes from {start} to {end}"
    if strength.centres is None:
        low, high = told_apart(Chance(strength.low), Chance(strength.high))
        return f"{child.statement(strength.state)} goes from {low} to {high} as {cause}."
    if not strength.moves_centre:
        return f"The shape of {child.label} changes more than its middle as {cause}."
    low, high = map(child.with_unit, values_told_apart(*strength.centres))
    return f"{child.label} typically goes from {low} to {high} as {cause}."

"""The section that says why a fault is as likely as it is, from the whole case."""

from functools import partial

from bayesgui.analysis.movement import Statement
from bayesgui.analysis.questions.conflict import observed_nodes
from bayesgui.analysis.questions.grounds import Grounds, grounds_of
from bayesgui.analysis.shift import Shift
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.model import Evidence, Id, Network
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import label, styled
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import whole


class GroundsSection(Question[Grounds]):
    """Weighs every finding for the selected fault. The sections below it tell only of the last one."""

    id = "grounds"
    title = "For and against"
    activity = "Weighing the findings"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        styled(self.sentence, "headline")
        self.findings = ResultView("Findings for and against", most_rows=8)
        self._remark = label(kind="muted")
        self.add_results(self.findings, self._remark)

    def applies(self) -> bool:
        node = self.document.selected_copy
        if node is None or not node.faulty:
            return False
        network = self.document.flattened
        return node.id not in network.evidence and len(observed_nodes(network.nodes, network.evidence)) > 1

    def pose(self) -> Posed[Grounds]:
        document = self.document
        node = self.copy_in_view
        followed = document.view_state.followed
        states = sorted(node.faulty)
        if followed and followed.node == self.node.id and followed.state < len(node.states):
            states = [followed.state]
        work = partial(_of_likeliest, node.id, states, document.flattened.evidence, document.in_view.step)
        return (node.id, *states), work

    def present(self, network: Network, grounds: Grounds) -> Marks:
        self.sentence.setText(_headline(grounds))
        lines = [_line(_finding(network, key), shift) for key, shift in grounds.each.items()]
        self.findings.fill([Cell("Finding", left=True), Cell("Adds")], lines)
        remark = "Each is measured with all the others known, so the parts need not add up."
        if len(lines) < grounds.finding_count:
            remark = f"These are the {whole(len(lines))} nearest in time. {remark}"
        self._remark.setText(remark)
        return NO_MARKS

    def rows(self, network: Network, grounds: Grounds) -> Rows:
        yield "finding", f"P({grounds.together.name()}) without it", "with it"
        for key, shift in grounds.each.items():
            yield _finding(network, key), shift.before, shift.after


def _of_likeliest(key: Id, states: list[int], evidence: Evidence, step: int, ask: WhatIf) -> Grounds:
    """Return the grounds for the likeliest of these states of a node."""
    belief = ask(evidence).of(key)
    return grounds_of(ask, evidence, Statement(key, max(states, key=lambda state: belief[state])), step)


def _headline(grounds: Grounds) -> str:
    shift = grounds.together
    findings = f"Together the {whole(grounds.finding_count)} findings"
    if not shift.direction or shift.reads_the_same:
        return f"{findings} leave {shift.name()} at {shift.end}."
    return f"{findings} {'raise' if shift.direction > 0 else 'lower'} {shift.name()} {shift.from_to}."


def _finding(network: Network, key: Id) -> str:
    return network.evidence[key].describe(network.nodes[key])


def _line(finding: str, shift: Shift) -> list[Cell]:
    tip = f"Without {finding}, it would be {shift.figures[0]}."
    if not shift.direction:
        return [Cell(finding, tone="muted", left=True, tip=tip), Cell("nothing", tone="muted", tip=tip)]
    return [Cell(finding, left=True, tip=tip), Cell(shift.signed(shift.change), tip=tip)]

"""The sections of the Results tab that rank a model's faults, and the checks to make next."""

from functools import partial

from bayesgui.analysis.movement import Statement
from bayesgui.analysis.questions.at_step import at_step_in_words, only_at
from bayesgui.analysis.questions.diagnosis import (
    RankedCheck,
    RankedFault,
    rank_by_value,
    rank_faults,
    remark_on_decisions,
)
from bayesgui.document import Document
from bayesgui.document.editing import diagnosis_commands, guessing
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.document.view_state import Page
from bayesgui.inference import Beliefs
from bayesgui.model import Id, Network, Nodes
from bayesgui.model.timeline import drawn_id
from bayesgui.panels.analyse.value_entry import ValueEntry
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import label, show_text, styled
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.widgets.lists import ListEntry
from bayesgui.widgets.ranking import Ranked, RankedList
from bayesgui.wording import amount, figure, margin_in_words, percentages

_MOST_LISTED = 100


class FaultsSection(Section):
    """Lists the faulty states, the likeliest first."""

    id = "faults"
    title = "Likeliest faults"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.remark = label(kind="muted")
        self.list = RankedList("Likeliest faults", most_rows=5)
        self._faults: list[RankedFault] = []
        self._why = self.add_link("Why?", self._explain, "Explain the selected fault, or else the likeliest")
        self.add(self.list, self.remark)

    def applies(self) -> bool:
        return bool(self.document.network.nodes.faults)

    def inputs(self) -> tuple[object, ...]:
        return self.document.answer, self.document.view_state.hidden, self.document.in_view.step

    def stale(self) -> bool:
        return self.document.stale

    def refresh(self) -> None:
        answer = self.document.answer
        beliefs = answer.posteriors
        self._faults = []
        if self.document.view_state.hidden:
            self._explain_absence(guessing.reason_to_wait(self.document))
        elif beliefs is None:
            self._explain_absence(str(answer.error or "Working…"))
        else:
            faults = rank_faults(beliefs, self.document.in_view.step)
            self.list.set_entries(self._entry(fault, beliefs) for fault in faults[:_MOST_LISTED])
            show_text(self.remark, _remark_on_sampling(beliefs, faults))
            evidence = answer.network.flattened.evidence
            self._faults = [fault for fault in faults if evidence and fault.node not in evidence]
        self._why.setVisible(bool(self._faults))

    def _explain(self) -> None:
        selected = (fault for fault in self._faults if fault.node in self.document.selected_copies)
        fault = next(selected, self._faults[0])
        self.document.view_state.set_followed(Statement(drawn_id(fault.node), fault.state))
        self.page_wanted.emit(Page.WHY)
        self.visit(fault.node)

    def _explain_absence(self, reason: str) -> None:
        self.list.set_entries([])
        show_text(self.remark, reason)

    def _entry(self, fault: RankedFault, beliefs: Beliefs) -> Ranked:
        figures = percentages(beliefs.of(fault.node).tolist(), beliefs.is_sampled(fault.node))
        statement = beliefs.nodes[fault.node].statement(fault.state)
        return Ranked(statement, partial(self.visit, fault.node), fault.probability, figures[fault.state])


class NextChecksSection(Question[list[RankedCheck]]):
    """Lists the checks that tell most for their cost, each with a button for each of its results."""

    id = "next_checks"
    title = "Worth checking next"
    activity = "Ranking the checks"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.list = RankedList("Worth checking next", most_rows=3, has_buttons=True)
        styled(self.sentence, "muted")
        self.add_results(self.list)

    def applies(self) -> bool:
        nodes = self.document.network.nodes
        return bool(nodes.faults or nodes.checks)

    def pose(self) -> Posed[list[RankedCheck]]:
        network = self.document.flattened
        if not network.nodes.faults:
            return (
                None,
                "Checks are ranked once there is a fault. Right-click a node, and choose Mark as → Fault.",
            )
        if not network.nodes.checks:
            return (
                None,
                "No node is a check yet. Right-click one that can be observed, and choose Mark as → Check.",
            )
        step = self.document.in_view.step
        return (self.id, step), partial(rank_by_value, evidence=network.evidence, step=step)

    def present(self, network: Network, checks: list[RankedCheck]) -> Marks:
        telling = [check for check in checks if check.bits][:_MOST_LISTED]
        best_value = max((check.value for check in telling), default=0.0)
        has_costs = any(node.cost for node in self.document.network.nodes.values())
        self.list.set_entries(self._entry(network.nodes, check, best_value, has_costs) for check in telling)
        show_hinted(self.sentence, _advice(network, self.document.in_view.step, has_telling=bool(telling)))
        return NO_MARKS

    def rows(self, network: Network, checks: list[RankedCheck]) -> Rows:
        yield "check", "value", "cost", "bits about the faults"
        for check in checks:
            yield network.nodes[check.node].label, check.value, check.cost, check.bits

    def _entry(self, nodes: Nodes, check: RankedCheck, best_value: float, has_costs: bool) -> Ranked:
        assert check.about is not None
        node = nodes[check.node]
        in_view = self.document.in_view
        choices = []
        if node.id in self.document.flattened.nodes and in_view.shows(node.id):
            enter = partial(diagnosis_commands.enter_result, self.document, node.id)
            choices = [ListEntry(state, partial(enter, state)) for state in node.states]
            if node.is_quantity:
                choices = [ListEntry("Enter a value…", partial(self._ask_value, node.id))]
        tip = (
            f"It tells {figure(check.bits, 3)} bits about the faults, most about {nodes[check.about].label}."
        )
        bar = check.value / best_value if best_value else 0.0
        cost = _cost_text(check.cost) if has_costs else ""
        return Ranked(node.label, partial(self.visit, node.id), bar, cost, tip, choices)

    def _ask_value(self, key: Id) -> None:
        if key in self.document.network.flat.nodes:
            viewport = self.list.viewport()
            row = self.list.visualRect(self.list.currentIndex())
            ValueEntry(self, self.document, key).open_at(viewport.mapToGlobal(row.bottomLeft()))


def _remark_on_sampling(beliefs: Beliefs, faults: list[RankedFault]) -> str:
    margins = [beliefs.margins(fault.node) for fault in faults]
    widest = max((float(margin.max()) for margin in margins if margin is not None), default=0.0)
    if not widest:
        return ""
    return f"These are approximate, to {margin_in_words(widest)}, so close ones may be in the wrong order."


def _advice(network: Network, step: int, has_telling: bool) -> Hinted:
    """Return the sentence above the checks, which says what to do, or why there is nothing to do."""
    if remark := remark_on_decisions(network.nodes, network.evidence):
        return Hinted(remark)
    when = at_step_in_words(network.nodes, step)
    if has_telling:
        return Hinted(f"The best{when} is first.", "Click a result to enter it.")
    checks = only_at(network.nodes, network.nodes.checks, step)
    if all(key in network.evidence and network.evidence[key].state is not None for key in checks):
        return Hinted(f"Every check{when} has been made.")
    return Hinted(f"No check that is left{when} would tell anything about the faults.")


def _cost_text(cost: float) -> str:
    if cost < 0:
        return "do first"
    return f"cost {amount(cost)}" if cost else "free"

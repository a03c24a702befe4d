"""The sections that show a decision's best policy."""

import math
from itertools import islice
from typing import NamedTuple

from bayesgui.analysis.questions.decisions.policy_totals import with_total_utilities
from bayesgui.analysis.questions.decisions.situations import Situation, advice_in_words, situations
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.inference.decisions.strategy import LOCALLY_BEST, ROUGH_OPTIONS, Policy, Strategy
from bayesgui.model import Id, Kind, Network, Node, Nodes
from bayesgui.model.utility_words import (
    total_unit,
    why_total_has_no_unit,
    worth_name,
    worth_names,
    worth_text,
)
from bayesgui.panels.analyse.memory import what_is_known
from bayesgui.panels.picker import NodePicker
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import label, show_text
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.wording import amounts, listed, whole

_MOST_ROWS = 2000


class _PolicyAnswer(NamedTuple):
    decision: Id
    strategy: Strategy
    policy: Policy | None  # It counts every utility, and is None if the user has already chosen an option.


class PolicySection(Question[_PolicyAnswer]):
    """Shows the expected utility of each option of a decision, for each combination of what it knows."""

    id = "policy"
    title = "Best policy"
    activity = "Finding the best policy"
    on_its_own_page = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker = NodePicker(document, "Decision")
        self.caveat = label(kind="warning")
        self.view = ResultView("Policy")
        self._note = label(kind="muted")
        self.add_controls(self.picker)
        self.add_results(self.caveat, self.view, self._note)
        self.picker.chosen.connect(self.follow)

    def pose(self) -> Posed[_PolicyAnswer]:
        nodes = self.document.flattened.nodes
        posteriors = self.document.answer.posteriors
        self.picker.setVisible(len(nodes.decisions) > 1 and self.on_its_own_page)
        if not nodes.has_best_options:
            return None, what_deciding_lacks(nodes)
        decision = self.picker.pick_decision(nodes.decision_order).id

        evidence = self.document.flattened.evidence

        def work(ask: WhatIf) -> _PolicyAnswer:
            assert posteriors is not None and posteriors.strategy
            strategy = posteriors.strategy
            if decision not in strategy.policies:
                return _PolicyAnswer(decision, strategy, None)
            policy = with_total_utilities(ask.engine, evidence, strategy, decision, ask.progress)
            return _PolicyAnswer(decision, strategy, policy)

        return decision, work

    def present(self, network: Network, answer: _PolicyAnswer) -> Marks:
        nodes = network.nodes
        policy = answer.policy
        given = [nodes[key] for key in policy.given] if policy else []
        policy_rows = list(islice(situations(nodes, policy), _MOST_ROWS)) if policy else []
        show_hinted(self.sentence, _summary(network, answer))
        caveats = [LOCALLY_BEST] if answer.strategy.locally_best else []
        if answer.strategy.is_rough:
            caveats.append(answer.strategy.error_in_words(nodes))
        show_text(self.caveat, " ".join(caveats))
        headings = [Cell(node.label, left=True) for node in given]
        headings += map(Cell, nodes[answer.decision].states)
        # A policy that sees nothing has the very figures of the card, which are rounded already.
        error = answer.strategy.error if given else 0.0
        self.view.fill(headings, [_policy_line(row, error) for row in policy_rows])
        self._show_notes(nodes, answer, len(policy_rows))
        return NO_MARKS

    def rows(self, network: Network, answer: _PolicyAnswer) -> Rows:
        decision = network.nodes[answer.decision]
        policy = answer.policy
        given = [network.nodes[key] for key in policy.given] if policy else []
        measure = "utility" if network.nodes.risk_tolerance is None else "certainty equivalent"
        if unit := total_unit(network.nodes):
            measure = f"{measure} ({unit})"
        yield (
            *(node.label for node in given),
            f"best {decision.label}",
            *(f"{measure} of {option}" for option in decision.states),
        )
        if policy is None:
            return
        for policy_row in situations(network.nodes, policy):
            best = " or ".join(decision.states[option] for option in policy_row.best)
            utilities = ("" if math.isnan(utility) else utility for utility in policy_row.utilities)
            yield *policy_row.seen, best, *utilities

    def _show_notes(self, nodes: Nodes, answer: _PolicyAnswer, row_count: int) -> None:
        notes = []
        if answer.policy and row_count:
            notes += _reading_notes(nodes, nodes[answer.decision], answer.policy)
        if answer.strategy.rough_options:
            notes.append(ROUGH_OPTIONS)
        if row_count == _MOST_ROWS:
            notes.append(f"The first {whole(_MOST_ROWS)} rows are shown.")
        if len(nodes.decisions) > 1 and not self.on_its_own_page:
            notes.append(what_is_known(nodes))
        self._note.setText(" ".join(notes))


class SelectedPolicySection(PolicySection):
    """Shows the selected decision's policy, in the place where a chance node has its table."""

    on_its_own_page = False

    def applies(self) -> bool:
        return self.document.node is not None and self.document.node.kind is Kind.DECISION


def _summary(network: Network, answer: _PolicyAnswer) -> Hinted:
    """Say what to choose, or what was chosen, and what the expected utility then is."""
    nodes = network.nodes
    decision = nodes[answer.decision]
    utility = worth_text(nodes, answer.strategy.expected_utility)
    if answer.policy is None:
        choice = network.evidence[decision.id].describe(decision)
        return Hinted(
            f"You chose {choice}, and the {worth_name(nodes)} is {utility}.",
            "Click that option on the canvas to reopen it.",
        )
    how = "by the best strategy found" if answer.strategy.locally_best else "as well as it can be"
    if nodes.limited_memory and len(nodes.decisions) > 1:
        how += " under limited memory"
    advice = advice_in_words(nodes, decision, answer.policy)
    return Hinted(f"{advice} With every decision made {how}, the {worth_name(nodes)} is {utility}.")


def _reading_notes(nodes: Nodes, decision: Node, policy: Policy) -> list[str]:
    """Return sentences that say what the stars and the numbers in a policy's table mean."""
    if not policy.at_stake:
        about_numbers = f"The options are all worth the same, since {decision.label} affects no utility."
    elif unit := total_unit(nodes):
        about_numbers = f"The numbers are {worth_names(nodes)}, in {unit}."
    else:
        about_numbers = f"The numbers are {worth_names(nodes)}. {why_total_has_no_unit(nodes)}".rstrip()
    if policy.given:
        about_numbers += " Those on the card are for choosing now, before the row is known."
    if len(policy.cuts) > 1:
        about_numbers += (
            " The choice turns on several quantities together, so its boundary is given in steps."
        )
    if not policy.partners:
        return ["★ marks the best option.", about_numbers]
    partners = listed(nodes[key].label for key in policy.partners)
    return [
        "★ marks the option to choose.",
        about_numbers,
        f"This policy has to fit what is chosen for {partners}, so only one option is marked where two tie.",
    ]


def _policy_line(row: Situation, error: float) -> list[Cell]:
    """Return a situation's cells. With quantities, its utilities come from the fine grids alone."""
    cells = [Cell(name, left=True) for name in row.seen]
    utilities = [_trusted(utility, error) for utility in row.utilities]
    for option, (utility, text) in enumerate(zip(utilities, amounts(utilities), strict=True)):
        cells.append(_option_cell(utility, text, option in row.best))
    return cells


def _trusted(utility: float, error: float) -> float:
    """Return a utility without the digits that an error leaves in doubt."""
    shown = float(f"{utility:.3g}") if error and not utility.is_integer() else utility
    return 0.0 if abs(shown) < error else shown


def _option_cell(utility: float, text: str, is_best: bool) -> Cell:
    if math.isnan(utility):
        return Cell(text, 0, "muted")
    tip = f"{utility:.12g}"
    if is_best:
        return Cell(f"★ {text}", bar=1, bold=True, tip=tip)
    return Cell(text, bar=0, tip=tip)


def what_deciding_lacks(nodes: Nodes) -> str:
    """Say what to add to a model that lacks a decision, a utility or both."""
    if nodes.decisions:
        return "To compare the options, add a utility: what an outcome is worth. Press U on the canvas."
    if nodes.utilities:
        return "This needs a decision. Add one from the Network menu, or press D on the canvas."
    return (
        "This needs a decision and a utility. Add them from the Network menu, or press D and U on the canvas."
    )

import math
from collections.abc import Callable, Hashable
from itertools import islice

from PySide6.QtCore import QModelIndex

from bayesgui.analysis.questions.information import observable_before, values_of_observing
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.inference.decisions.order import open_decisions
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.model import Id, Kind, Network
from bayesgui.model.problems import unordered_decisions
from bayesgui.panels.picker import NodePicker
from bayesgui.panels.question import Question, Rows
from bayesgui.widgets.basics import label, show_text
from bayesgui.widgets.grid import ResultView
from bayesgui.widgets.grid_model import Cell
from bayesgui.wording import amount, listed

_MOST_ROWS = 2000
_NOTHING_TO_DECIDE = (
    "This needs a decision and a utility. Add them from the Network menu, or with the keys D and U."
)

Best = tuple[Id, Strategy]
Gains = tuple[Id, dict[Id, float]]


class PolicySection(Question[Best]):
    title = "Best policy"
    activity = "Finding the best policy"
    on_its_own_page = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker, self.view = NodePicker(document, "Decision"), ResultView("Policy")
        self._note, self.order = label(kind="muted"), label(kind="warning")
        self.add_controls(self.picker)
        self.add_results(self.view, self._note, self.order)
        self.picker.chosen.connect(self.follow)

    def pose(self) -> tuple[Hashable, Callable[[WhatIf], Best] | str]:
        nodes, beliefs = self.document.network.nodes, self.document.answer.posteriors
        self.picker.setVisible(len(nodes.decisions) > 1 and self.on_its_own_page)
        if not (nodes.decisions and nodes.utilities):
            return None, _NOTHING_TO_DECIDE
        key = self.picker.pick_among(nodes.decision_order).id

        def work(_: WhatIf) -> Best:
            assert beliefs is not None and beliefs.strategy
            return key, beliefs.strategy

        return key, work

    def present(self, network: Network, value: Best) -> Marks:
        (key, strategy), nodes = value, network.nodes
        node, policy = nodes[key], strategy.policies.get(key)
        total = f"the expected utility is {amount(strategy.expected_utility)}"
        rows = list(islice(policy.possible_rows(), _MOST_ROWS)) if policy else []
        given = [nodes[each] for each in policy.given] if policy else []
        if policy is None:
            self.sentence.setText(
                f"You chose {network.evidence[key].describe(node)}, and {total}. "
                "Click that option on the canvas to reopen it."
            )
        elif len(choices := {tuple(row.best) for row in rows}) == 1:
            best = " or ".join(node.states[i] for i in choices.pop())
            self.sentence.setText(
                f"Choose {node.label} = {best}. With every decision made as well as it can be, {total}."
            )
        else:
            self.sentence.setText(
                f"The best choice for {node.label} turns on {listed(each.label for each in given)}. "
                f"With every decision made as well as it can be, {total}."
            )
        self.view.fill(
            [*(Cell(each.label, left=True) for each in given), *map(Cell, node.states)],
            [
                [
                    *(Cell(each.states[i], left=True) for each, i in zip(given, row.states, strict=True)),
                    *(_option(worth, i in row.best) for i, worth in enumerate(row.utilities)),
                ]
                for row in rows
            ],
        )
        counted = listed(nodes[each].label for each in policy.at_stake) if policy else ""
        partly = policy is not None and len(policy.at_stake) < len(nodes.utility_weights())
        what = (
            f"the expected {counted} alone, since {node.label} affects no other utility"
            if partly and counted
            else "expected utilities"
        )
        notes = [f"★ marks the best option. The numbers are {what}."] * bool(rows)
        notes += [f"The first {_MOST_ROWS:,} rows are shown."] * (len(rows) == _MOST_ROWS)
        if len(order := nodes.decision_order) > 1:
            notes.append(
                f"The order is {', then '.join(nodes[each].label for each in order)}, "
                "and each remembers what came before."
            )
        self._note.setText(" ".join(notes))
        show_text(self.order, " ".join(f"{each.text}." for each in islice(unordered_decisions(nodes), 3)))
        return NO_MARKS

    def rows(self, network: Network, value: Best) -> Rows:
        node, policy = network.nodes[value[0]], value[1].policies.get(value[0])
        given = [network.nodes[each] for each in policy.given] if policy else []
        yield (
            *(each.label for each in given),
            f"best {node.label}",
            *(f"utility of {state}" for state in node.states),
        )
        for row in policy.possible_rows() if policy else ():
            states = (each.states[i] for each, i in zip(given, row.states, strict=True))
            yield (
                *states,
                " or ".join(node.states[i] for i in row.best),
                *("" if math.isnan(u) else u for u in row.utilities),
            )


class SelectedPolicySection(PolicySection):
    """Where a chance node has its table."""

    on_its_own_page = False

    def applies(self) -> bool:
        return self.document.node is not None and self.document.node.kind is Kind.DECISION


def _option(worth: float, best: bool) -> Cell:
    if math.isnan(worth):
        return Cell("–", 0, "muted")
    return Cell("★ " * best + amount(worth), bar=best, bold=best, tip=f"{worth:.12g}")


class InformationSection(Question[Gains]):
    title = "Value of observing first"
    activity = "Valuing observations"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker, self.view = NodePicker(document, "Before"), ResultView("Gains")
        self.add_controls(self.picker)
        self.add_results(self.view)
        self.picker.chosen.connect(self.follow)
        self.view.chosen.connect(self._clicked)

    def applies(self) -> bool:
        nodes = self.document.network.nodes
        return bool(nodes.decisions and nodes.utilities)

    def pose(self) -> tuple[Hashable, Callable[[WhatIf], Gains] | str]:
        nodes, evidence = self.document.network.nodes, self.document.network.evidence
        pending = open_decisions(nodes, evidence)
        self.picker.setVisible(len(pending) > 1)
        if not pending:
            return None, "Every decision has been made."
        key = self.picker.pick_among(pending).id
        return key, lambda ask: (
            key,
            values_of_observing(
                ask.engine, evidence, key, observable_before(nodes, evidence, key), ask.progress
            ),
        )

    def present(self, network: Network, value: Gains) -> Marks:
        (key, gains), nodes = value, network.nodes
        best = next((each for each, gain in gains.items() if gain), None)
        self.sentence.setText(
            f"Seeing {nodes[best].label} before deciding {nodes[key].label} "
            f"would add {amount(gains[best])} to the "
            "expected utility. So it is worth paying up to that much."
            if best
            else f"Nothing more that could be seen before {nodes[key].label} would improve any choice."
        )
        self.view.fill(
            [Cell("Node", left=True), Cell("Gain")],
            [
                [Cell(nodes[each].label, left=True), Cell(amount(gain), gain / gains[best] if best else 0)]
                for each, gain in gains.items()
            ],
        )
        self.document.insights.publish(gain=amount(gains[best]) if best else "0")
        return Marks(
            nodes,
            tags={
                each: (f"worth {amount(gain)}", "green") for each, gain in islice(gains.items(), 3) if gain
            },
        )

    def rows(self, network: Network, value: Gains) -> Rows:
        yield "node", f"gain before {network.nodes[value[0]].label}"
        yield from ((network.nodes[key].label, gain) for key, gain in value[1].items())

    def _clicked(self, index: QModelIndex) -> None:
        if self.answer:
            self.visit(list(self.answer[1][1])[index.row()])

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QLineEdit

from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document, commands
from bayesgui.document.marks import COMPARED_TONES, Marks
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs, ImpossibleEvidence
from bayesgui.model import Evidence, Floats, Id, Kind, Network
from bayesgui.model.edits import scenarios
from bayesgui.panels.question import Question, Rows
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import button, label, row, transient_menu
from bayesgui.widgets.grid import Cell, ResultView
from bayesgui.wording import amount, listed, percent_of, percentages, unused_name

_PRESENT = "Present findings"
_MOST_NODES = 300

Compared = list[tuple[str, Beliefs]]


class ScenariosSection(Section):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name, self.view = QLineEdit(), ResultView("Scenarios", most_rows=6)
        self.name.setAccessibleName("Name of the scenario")
        self._hint = label(kind="muted")
        self.add(row(self.name, button("Keep findings", self._keep, "primary")), self.view, self._hint)
        self.name.returnPressed.connect(self._keep)
        self.view.chosen.connect(self._clicked)
        self.view.grid.edited.connect(self._rename)

    def applies(self) -> bool:
        return True

    def inputs(self) -> tuple[object, ...]:
        network = self.document.network
        return network.scenarios, network.evidence, network.nodes, self.document.insights.uncompared

    def refresh(self) -> None:
        network, compared = self.document.network, _compared(self.document)
        self.name.setPlaceholderText(unused_name("Scenario 1", network.scenarios))
        self._hint.setText(
            f"Click a scenario to switch to it. Up to {len(COMPARED_TONES)} can be compared."
            if network.scenarios
            else "Enter some findings, name them here, and keep them. They are saved with the network."
        )

        def line(name: str, evidence: Evidence) -> list[Cell]:
            findings = (
                listed((each.describe(network.nodes[key]) for key, each in evidence.items()), 30)
                or "no findings"
            )
            tone = COMPARED_TONES[compared.index(name)] if name in compared else "muted"
            return [
                Cell(
                    "■" if name in compared else "□", tone=tone, left=True, tip="Compare it, or leave it out"
                ),
                Cell(name, left=True, bold=evidence == network.evidence, editable=name, tip=findings),
                Cell(
                    findings if len(findings) < 22 else f"{findings[:20]}…",
                    tone="muted",
                    left=True,
                    tip=findings,
                ),
                Cell("⋯", tone="accent", tip="Rename, update or remove"),
            ]

        self.view.fill([], [line(*each) for each in network.scenarios.items()])

    def _keep(self) -> None:
        name = self.name.text().strip() or self.name.placeholderText()
        if self.apply("Add scenario", lambda network: scenarios.add(network, name, network.evidence)):
            self.name.clear()

    def _rename(self, line: int, _: int, text: str) -> None:
        old = list(self.document.network.scenarios)[line]
        self.apply("Rename scenario", lambda network: scenarios.rename(network, old, text.strip()))

    def _clicked(self, index: QModelIndex) -> None:
        name, compared = list(self.document.network.scenarios)[index.row()], _compared(self.document)
        if index.column() == 0:
            kept = (
                [each for each in compared if each != name]
                if name in compared
                else [*compared[1 - len(COMPARED_TONES) :], name]
            )
            self.document.insights.set_uncompared(self.document.network.scenarios.keys() - kept)
        elif index.column() < 3:
            commands.enter_scenario(self.document, name)
        else:
            menu = transient_menu(self)
            menu.addAction("Rename", partial(self.view.edit, index.siblingAtColumn(1)))
            menu.addAction(
                "Give it the present findings",
                lambda: self.apply("Update scenario", lambda n: scenarios.keep(n, name, n.evidence)),
            )
            menu.addAction(
                "Remove", lambda: self.apply("Remove scenario", lambda n: scenarios.remove(n, name))
            )
            menu.popup(self.view.below(index))


def _compared(document: Document) -> list[str]:
    wanted = [name for name in document.network.scenarios if name not in document.insights.uncompared]
    return wanted[: len(COMPARED_TONES)]


class ComparisonSection(Question[Compared]):
    title = "Side by side"
    caption = "Scenarios side by side"
    activity = "Comparing scenarios"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.view = ResultView("Comparison", most_rows=14)
        self.add_results(self.view)
        self.view.chosen.connect(self._clicked)
        self._shown: list[Id] = []

    def applies(self) -> bool:
        return bool(self.document.network.scenarios)

    def pose(self) -> tuple[Hashable, Callable[[WhatIf], Compared] | str]:
        network = self.document.network
        cases = [(name, network.scenarios[name]) for name in _compared(self.document)]
        if all(evidence != network.evidence for _, evidence in cases):
            cases.append((unused_name(_PRESENT, network.scenarios), network.evidence))
        if len(cases) < 2:
            return None, "Change the findings, or mark another scenario, to have something to compare."

        def beliefs(ask: WhatIf, name: str, evidence: Evidence) -> Beliefs:
            try:
                return ask.engine.infer(evidence, ask.progress)
            except ImpossibleEvidence as error:
                raise BayesError(f"In “{name}”: {error}") from None

        return tuple(name for name, _ in cases), lambda ask: [
            (name, beliefs(ask, name, each)) for name, each in cases
        ]

    def present(self, network: Network, value: Compared) -> Marks:
        nodes, all_beliefs = network.nodes, [beliefs for _, beliefs in value]
        entered = {key for name, _ in value for key in network.scenarios.get(name, network.evidence)}
        gaps = {
            key: np.ptp([each.of(key) for each in all_beliefs], axis=0)
            for key, node in nodes.items()
            if node.kind is not Kind.UTILITY
        }
        order = sorted(gaps, key=lambda key: (key in entered, -round(gaps[key].max(), 12)))
        self.sentence.setText(_widest_gap(network, value, order[0], gaps[order[0]]) if order else "")
        lines, self._shown = [], []
        if nodes.utilities:
            lines.append(
                [
                    Cell("Expected utility", left=True),
                    *(Cell(amount(each.expected_utility or 0)) for each in all_beliefs),
                ]
            )
            self._shown.append(nodes.utilities[0])
        for key in order[:_MOST_NODES]:
            columns = [(p := each.of(key).tolist(), percentages(p, not each.exact)) for each in all_beliefs]
            for state in range(1 if len(nodes[key].states) == 2 else len(nodes[key].states)):
                figures = (Cell(texts[state], chances[state]) for chances, texts in columns)
                lines.append([Cell(nodes[key].statement(state), left=True), *figures])
                self._shown.append(key)
        self.view.fill([Cell("", left=True), *(Cell(name) for name, _ in value)], lines)
        tones = [
            tone if name in network.scenarios else "text"
            for (name, _), tone in zip(value, (*COMPARED_TONES, "text"), strict=False)
        ]
        legend = [
            (f"{i}. {name}", tone) for i, ((name, _), tone) in enumerate(zip(value, tones, strict=True), 1)
        ]
        return Marks(nodes, compared=list(zip(all_beliefs, tones, strict=True)), legend=legend)

    def rows(self, network: Network, value: Compared) -> Rows:
        yield "node", "state", *(name for name, _ in value)
        if network.nodes.utilities:
            yield "", "expected utility", *(beliefs.expected_utility or 0 for _, beliefs in value)
        for node in map(network.nodes.named, value[0][1]):
            for i, state in enumerate(node.states):
                yield node.label, state, *(float(beliefs.of(node.id)[i]) for _, beliefs in value)

    def _clicked(self, index: QModelIndex) -> None:
        self.visit(self._shown[index.row()])


def _widest_gap(network: Network, value: Compared, key: Id, gaps: Floats) -> str:
    state = int(gaps.round(12).argmax())
    if gaps[state] < 1e-12:
        return "Apart from their own findings, these scenarios agree on every node."
    least, *_, most = sorted(value, key=lambda each: each[1].of(key)[state])
    ends = (f"{percent_of(beliefs.of(key), state)} in “{name}”" for name, beliefs in (least, most))
    return f"They differ most on {network.nodes[key].statement(state)}: {' against '.join(ends)}."

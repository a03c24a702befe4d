"""The section that sets the posteriors of several scenarios side by side."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence

from bayesgui.analysis.movement import Movement
from bayesgui.analysis.questions.at_step import at_step_in_words, keys_at
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import COMPARED_TONES, Marks
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs, ImpossibleEvidence, SamplingFailed
from bayesgui.inference.quantities.wording import summary
from bayesgui.model import Evidence, Floats, Id, Kind, Network, Node, Watch
from bayesgui.model.timeline import drawn_id
from bayesgui.panels.analyse import compared_rows
from bayesgui.panels.analyse.compared_rows import ComparedRow
from bayesgui.panels.analyse.scenarios import compared_names
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.panels.selection.numeric_offer import NumericOffer
from bayesgui.widgets.basics import Segmented, show_text
from bayesgui.widgets.grids.copying import copy_table
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import figure, percent_of, unused_name

_PRESENT = "Present findings"
_MOST_NODES = 300
_ALL_NODES = 1
_SCENARIOS_THAT_FIT = 3
_MOST_BORROWED = 320

Compared = dict[str, Beliefs]  # This holds the posteriors under each scenario's name.


class ComparisonSection(Question[Compared]):
    id = "comparison"
    title = "Side by side"
    caption = "Scenarios side by side"
    rests_on_evidence = False
    activity = "Comparing scenarios"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._copy = self.add_link("Copy", self.copy, "Copy the table, for a spreadsheet")
        self.scope = Segmented(["Watched", "All nodes"])
        self.scope.chosen.connect(lambda _: self.refresh())
        self.offer = NumericOffer(document)
        self.add_controls(self.scope, self.offer)
        self.view = _CopiedView("Comparison", most_rows=14)
        self.view.copy_wanted.connect(self.copy)
        self.add_results(self.view)
        self.view.chosen.connect(self._clicked)
        self._shown: list[ComparedRow] = []
        self._scenario_names: list[str] = []
        self._usual_width: int | None = None  # This is set while the panel is widened for the table.
        # What the table lacks is known only once the page is laid out.
        self._room_timer = QTimer(self, singleShot=True, interval=0)
        self._room_timer.timeout.connect(self._borrow_room)

    def applies(self) -> bool:
        return bool(self.document.network.scenarios)

    def pose(self) -> Posed[Compared]:
        network = self.document.flattened
        scenarios = {name: network.scenarios[name] for name in compared_names(self.document)}
        if network.evidence not in scenarios.values():
            scenarios[unused_name(_PRESENT, network.scenarios)] = network.evidence
        if len(scenarios) < 2:
            return None, "Change the findings, or mark another scenario, to have something to compare."
        return tuple(scenarios), partial(_infer_each, scenarios)

    def inputs(self) -> tuple[object, ...]:
        network = self.document.network
        thresholds = network.looks if network.nodes.is_hybrid else None
        return *super().inputs(), network.watched, self.document.names, thresholds, self.document.in_view.step

    def refresh(self) -> None:
        network = self.document.network
        self.scope.setVisible(bool(network.watched))
        self.offer.show_for([network.nodes[key] for key, state in network.watched if state is None])
        super().refresh()
        self._copy.setEnabled(self.export.isEnabled())
        self._room_timer.start()

    def leave(self) -> None:
        super().leave()
        if self._usual_width is not None:
            self.room_wanted.emit(min(self._usual_width - self.width(), 0))
            self._usual_width = None

    def present(self, network: Network, compared: Compared) -> Marks:
        watched = self._watched(network)
        in_view = keys_at(network.nodes, self.document.in_view.step)
        gaps = _gaps([network.nodes[key] for key in in_view], compared, network.nodes.is_hybrid)
        if watched:
            gaps = _among_watched(gaps, watched)
        # The widest gaps come first, but nodes with findings come last, since theirs are no news.
        findings = [network.scenarios.get(name, network.evidence) for name in compared]
        with_findings = {key for key in gaps if any(key in evidence for evidence in findings)}
        order = sorted(gaps, key=lambda key: (key in with_findings, -round(gaps[key].max(), 12)))
        sentence = ""
        if order:
            widest = self.document.names.titled(network.nodes[order[0]])
            sentence = _describe_gap(widest, gaps[widest.id], compared, bool(watched))
        when = at_step_in_words(network.nodes, self.document.in_view.step)
        if when:
            sentence = f"This compares them{when}, the step in view. {sentence}".strip()
        show_text(self.sentence, sentence)
        outputs = watched or [
            Watch(key) for key in (*order[:_MOST_NODES], *_parts_of_utility(network, in_view))
        ]
        self._shown = list(self._compared_rows(network, compared, outputs, brief=not watched))
        self._scenario_names = list(compared)
        lines = [[Cell(row.text, left=True), *row.cells] for row in self._shown]
        self.view.fill([Cell("", left=True), *map(Cell, compared)], lines)
        return _marks(network, compared)

    def rows(self, network: Network, compared: Compared) -> Rows:
        yield "node", "state", *compared
        outputs = self._watched(network) or list(
            map(Watch, keys_at(network.nodes, self.document.in_view.step))
        )
        for row in self._compared_rows(network, compared, outputs, brief=False):
            yield row.name, row.part, *row.numbers

    def copy(self) -> None:
        """Put the table on the clipboard as it is shown, but with every digit."""
        if self._copy.isEnabled() and not self.stale():
            table: list[list[str | float]] = [["", *self._scenario_names]]
            for row in self._shown:
                table.append([row.text, *row.numbers])
            copy_table(table)
            self.document.tell("Copied the table. Paste it into a spreadsheet.")

    def _borrow_room(self) -> None:
        """Widen the panel while many scenarios are compared, since their columns would squeeze the names."""
        usual_width = self._usual_width or self.width()
        wanted = min(self.view.shortfall, usual_width + _MOST_BORROWED - self.width())
        if self.view.isVisible() and len(self._scenario_names) > _SCENARIOS_THAT_FIT and wanted > 0:
            self.room_wanted.emit(wanted)
            self._usual_width = usual_width

    def _watched(self, network: Network) -> list[Watch]:
        """Return the watched outputs that this flat network has, or none if all nodes are wanted."""
        if self.scope.index == _ALL_NODES:
            return []
        nodes = self.document.flattened.nodes
        watched = [
            Watch(self.document.in_view.copy(key), state) for key, state in self.document.network.watched
        ]
        return [
            watch
            for watch in watched
            if watch.node in network.nodes and network.nodes[watch.node].states == nodes[watch.node].states
        ]

    def _compared_rows(
        self, network: Network, compared: Compared, outputs: list[Watch], brief: bool
    ) -> Iterator[ComparedRow]:
        scenarios = list(compared.values())
        if network.nodes.utilities:
            total = compared_rows.total_utility(scenarios)
            if self.document.network.nodes.has_time:
                total = total._replace(text=f"{total.text}, all steps")
            yield total
        for key, state in outputs:
            node = network.nodes[key]
            name = self.document.names.of(node)
            if node.is_quantity and (state is None or len(node.states) == 1):
                threshold = self.document.network.look(drawn_id(key)).threshold
                yield from compared_rows.of_quantity(node, name, scenarios, threshold, brief)
            elif state is None:
                yield from compared_rows.of_node(node, name, scenarios, brief)
            else:
                yield from compared_rows.of_states(node, name, [state], scenarios)

    def _clicked(self, index: QModelIndex) -> None:
        self.visit(self._shown[index.row()].node)


class _CopiedView(ResultView):
    """A table that takes the Copy key for itself, which otherwise copies the selected nodes."""

    copy_wanted = Signal()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            if event.type() == QEvent.Type.KeyPress:
                self.copy_wanted.emit()
            event.accept()
            return True
        return super().event(event)


def _parts_of_utility(network: Network, in_view: list[Id]) -> list[Id]:
    """Return the utility nodes in view, unless the network has just one, which the total repeats."""
    if len(network.nodes.utilities) < 2:
        return []
    return [key for key in in_view if network.nodes[key].kind is Kind.UTILITY]


def _among_watched(gaps: dict[Id, Floats], watched: list[Watch]) -> dict[Id, Floats]:
    """Return the gaps of the watched nodes, with 0 for their states that are not watched."""
    kept: dict[Id, Floats] = {}
    for key, state in watched:
        if key in gaps:
            states = slice(None) if state is None else state
            kept.setdefault(key, np.zeros_like(gaps[key]))[states] = gaps[key][states]
    return kept


def _infer_each(scenarios: dict[str, Evidence], ask: WhatIf) -> Compared:
    """Return the posteriors in each scenario. An error names the scenario that caused it."""
    compared = {}
    for name, evidence in scenarios.items():
        try:
            beliefs = ask.engine.infer(evidence, ask.progress)
            # A first answer about quantities may be rough, and nothing would refine it later.
            while beliefs.approximation and beliefs.approximation.has_better:
                beliefs = beliefs.approximation.refine(ask.progress)
            compared[name] = beliefs
        except (ImpossibleEvidence, SamplingFailed) as error:
            raise BayesError(f"In “{name}”: {error}") from None
    return compared


def _gaps(nodes: list[Node], compared: Compared, is_hybrid: bool) -> dict[Id, Floats]:
    """Return each state's highest posterior in any scenario, less its lowest.

    With quantities, only what is beyond the errors counts, and a quantity's gap is between its curves.
    """
    if is_hybrid:
        movements = [Movement(first, second) for first, second in combinations(compared.values(), 2)]
        return {
            node.id: _gap_beyond_errors(node, movements) for node in nodes if node.kind is not Kind.UTILITY
        }
    return {
        node.id: np.ptp([beliefs.of(node.id) for beliefs in compared.values()], axis=0)
        for node in nodes
        if node.kind is not Kind.UTILITY
    }


def _gap_beyond_errors(node: Node, movements: list[Movement]) -> Floats:
    if node.is_quantity:
        return np.full(len(node.states), max(movement.size(node.id) for movement in movements))
    return np.asarray(np.max([abs(movement.of_states(node.id)) for movement in movements], axis=0))


def _marks(network: Network, compared: Compared) -> Marks:
    """Give the first saved scenarios their colours on the canvas, and the present findings that of text."""
    bars = []
    legend = []
    for place, (name, beliefs) in enumerate(compared.items()):
        if name not in network.scenarios:
            tone = "text"
        elif place < len(COMPARED_TONES):
            tone = COMPARED_TONES[place]
        else:
            continue
        bars.append((beliefs, tone))
        legend.append((f"{len(bars)}. {name}", tone))
    return Marks(network.nodes, compared=bars, legend=legend)


def _describe_gap(node: Node, gaps: Floats, compared: Compared, only_watched: bool) -> str:
    """Say on which of this node's states the scenarios differ most, unless the figures are only sampled."""
    sampling_error = max(beliefs.error for beliefs in compared.values())
    if sampling_error and any(beliefs.hybrid for beliefs in compared.values()):
        margin = figure(100 * sampling_error, 2)
        return f"These figures are approximate. A probability may be off by up to {margin} percentage points."
    if sampling_error:
        margin = figure(100 * sampling_error, 2)
        return f"These figures are sampled. Each may be off by up to {margin} percentage points."
    state = int(gaps.round(12).argmax())
    if gaps[state] < 1e-12 and only_watched:
        return ""
    if gaps[state] < 1e-12:
        return "Apart from their own findings, these scenarios agree on every probability."
    opening = "Of what is watched, they differ" if only_watched else "They differ"
    if node.is_quantity:
        return f"{opening} most on {node.label}: {_extreme_curves(node, compared)}."
    posteriors = {name: beliefs.of(node.id) for name, beliefs in compared.items()}
    lowest, *_, highest = sorted(posteriors, key=lambda name: posteriors[name][state])
    return (
        f"{opening} most on {node.statement(state)}: {percent_of(posteriors[lowest], state)} in “{lowest}” "
        f"against {percent_of(posteriors[highest], state)} in “{highest}”."
    )


def _extreme_curves(node: Node, compared: Compared) -> str:
    """Write a quantity's belief in the two scenarios that differ most on it."""
    first, second = max(
        combinations(compared, 2),
        key=lambda pair: Movement(compared[pair[0]], compared[pair[1]]).size(node.id),
    )
    texts = []
    for name in (first, second):
        curve = compared[name].curve(node.id)
        assert curve is not None
        texts.append(f"{summary(curve, node.unit)} in “{name}”")
    return " against ".join(texts)

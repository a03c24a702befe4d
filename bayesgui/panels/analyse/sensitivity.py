"""The section that shows which table entries, constants and uncertain nodes move a target."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from bayesgui.analysis.questions.advice.inputs import Input, InputKind
from bayesgui.analysis.questions.advice.swings import UtilitySwings, utility_swings
from bayesgui.analysis.questions.chance import Chance
from bayesgui.analysis.questions.entries import Entry, Swing
from bayesgui.analysis.questions.influences import ConstantSwing, Influences, influences
from bayesgui.analysis.questions.on_grids import possible_targets
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.errors import BayesError
from bayesgui.inference.quantities.wording import known_value
from bayesgui.model import Id, Network, Nodes
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.model.utility_words import worth_name
from bayesgui.panels.analyse.prepared import MOST_BARS, MOST_CHANGES, View, prepared
from bayesgui.panels.analyse.target import MeanTarget, ProbabilityTarget, target_of
from bayesgui.panels.analyse.utility_tornado import utility_bars, utility_note, utility_rows, utility_sentence
from bayesgui.panels.picker import NodePicker
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import STRETCH, Segmented, column, holding, label, link, row, show_text
from bayesgui.widgets.grid import ResultView
from bayesgui.widgets.grid_model import Cell
from bayesgui.widgets.tornado import Tornado, TornadoBar
from bayesgui.wording import share

if TYPE_CHECKING:
    from bayesgui.widgets.plot import Plot

_WHAT_MOVES_IT, _BRING_TO_VALUE = range(2)
_SPREADS = (0.1, 0.25, 0.5, 0.9)
_MOST_EXPORTED = 1000
_ABOUT_DRIVERS = "Knowing any one of these would remove this share of its variance."


class SensitivitySection(Question[Influences | UtilitySwings]):
    """Shows a tornado chart, the curve of one opened entry, or the changes that reach a wanted value."""

    id = "sensitivity"
    title = "What it rests on"
    caption = "Sensitivity"
    activity = "Measuring sensitivity"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker = NodePicker(document, "Target", with_state=True)
        self.mode = Segmented(["What moves it", "Bring it to a value"])
        self.spread = Segmented(f"{spread:.0%}" for spread in _SPREADS)
        self.spread.set_index(1)
        self.spread.setToolTip("Of an entry's distance to 0 or 1, whichever is nearer")
        self.wanted = QLineEdit()
        self._spread_label = label("Vary each entry by", "muted", wrap=False)
        self._spread_row = holding(row(self._spread_label, self.spread, STRETCH))
        self._wanted_row = holding(row(label("Wanted", "muted", wrap=False), self.wanted))
        self._back = link("← All entries", partial(self._open, None))
        self.drivers = ResultView("Drivers", most_rows=5)
        self._driver_of_line: list[Id] = []
        self._after_drivers = label()
        self.chart = Tornado()
        self.plot: Plot | None = None
        self._plot_place = column()
        self._note = label(kind="muted")
        self._target: tuple[Id, int | None] | None = None  # This is a node, and a state if it has any.
        self.opened: tuple[Id, int, int] | None = None  # This is the node, row and state of an entry.
        self._is_about_utility = False
        self._has_targets = True
        self.add_controls(
            self.picker, self.mode, self._spread_row, self._wanted_row, row(self._back, STRETCH)
        )
        self.add_results(self.drivers, self._after_drivers, self.chart, self._plot_place, self._note)
        self.picker.chosen.connect(self.follow)
        self.mode.chosen.connect(self._change_mode)
        self.spread.chosen.connect(self._follow_and_refresh)
        self.drivers.chosen.connect(lambda index: self._visit_input(self._driver_of_line[index.row()]))
        self.wanted.textEdited.connect(self._follow_and_refresh)

    def pose(self) -> Posed[Influences | UtilitySwings]:
        network = self.document.flattened
        targets = possible_targets(network.nodes)
        drawn = self.document.network.nodes
        overall = worth_name(drawn).capitalize() if drawn.utilities else ""
        self._has_targets = bool(targets)
        if not targets:
            return self._pose_utility() if overall else (None, "This needs a chance node.")
        node = self.picker.pick_among(targets, network.evidence, overall)
        if self.picker.is_overall:
            return self._pose_utility()
        self._is_about_utility = False
        # Opening an entry may bring another step into view, and the target must not go with it.
        if self.opened and self._target and drawn_id(node.id) == drawn_id(self._target[0]):
            node = network.nodes.get(self._target[0], node)
        state = None if node.is_quantity else self.picker.state
        if (node.id, state) != self._target:
            self._target = node.id, state
            self.opened = None
        has_constants = any(network.nodes[key].is_constant for key in network.nodes.quantities)
        self._spread_label.setText("Vary each by" if has_constants else "Vary each entry by")
        self.wanted.setPlaceholderText(MeanTarget.hint if node.is_quantity else ProbabilityTarget.hint)
        self.wanted.setAccessibleName("Wanted mean" if node.is_quantity else "Wanted probability")
        # Only the constants have to be tried anew for another spread.
        subject = self._target, self._spread if has_constants else None
        work = partial(
            influences, evidence=network.evidence, target=node.id, state=state, spread=self._spread
        )
        if not self._has_time:
            return subject, work
        view = View(
            self._spread, self.wanted.text() if self.mode.index == _BRING_TO_VALUE else None, self.opened
        )
        return (subject, view), partial(prepared, work, view)

    def _pose_utility(self) -> Posed[UtilitySwings]:
        self._is_about_utility = True
        self._target = None
        self.opened = None
        self.mode.set_index(_WHAT_MOVES_IT)
        self._spread_label.setText("Vary each by")
        evidence = self.document.flattened.evidence
        return ("utility", self._spread), partial(utility_swings, evidence=evidence, spread=self._spread)

    @property
    def _has_time(self) -> bool:
        return self.document.network.nodes.has_time

    def _follow_and_refresh(self) -> None:
        self.follow()
        self.refresh()

    @property
    def _spread(self) -> float:
        return _SPREADS[self.spread.index]

    def refresh(self) -> None:
        self._spread_row.setVisible(self.mode.index == _WHAT_MOVES_IT and not self.opened)
        self._wanted_row.setVisible(self.mode.index == _BRING_TO_VALUE)
        self._back.setVisible(self.opened is not None)
        # The picker would name the step in view, which may not be the target's. The table needs the room.
        has_room = not (self.opened and self._has_time)
        self.picker.setVisible(has_room and self._has_targets)
        self.mode.setVisible(has_room and not self._is_about_utility)
        if self.opened is None:
            self.cell_wanted.emit(None, 0, 0)
        super().refresh()

    def present(self, network: Network, found: Influences | UtilitySwings) -> Marks:
        if isinstance(found, UtilitySwings):
            return self._present_utility(network.nodes, found)
        target = target_of(network.nodes[found.node], found)
        entry = None
        bars: list[TornadoBar] = []
        drivers: dict[Id, float] = {}
        if self.opened:
            entry = found.entries.find(self.opened)
            explanation = _describe_entry(network, target, entry)
            note = "Edit or slide the cell below, and the dot follows."
        elif self.mode.index == _WHAT_MOVES_IT:
            swings = found.swings(self._spread, MOST_BARS)
            bars = [self._swing_bar(network, target, swing) for swing in swings]
            explanation = _introduction(network.nodes, swings, self._spread)
            drivers = found.drivers
            note = "The rest of an entry's row keeps its proportions. Click a bar to open its cell."
            if not any(isinstance(swing, Swing) for swing in swings):
                note = "Click a bar to go to its constant."
        else:
            bars, explanation = self._change_bars(network, target)
            note = "Click a change to make it. Undo takes it back."
        if self._has_time:
            note = f"An entry changes in all the steps that share it. {note}"
        self._show_drivers(network.nodes, drivers)
        if drivers:
            self.sentence.setText(f"{target.opening()} {_ABOUT_DRIVERS}")
        else:
            self.sentence.setText(f"{target.opening()} {explanation}")
        if held := found.about_policy(network.nodes, network.evidence):
            self.sentence.setText(f"{self.sentence.text()} {held}")
        show_text(self._after_drivers, explanation if drivers else "")
        self.chart.set_bars(0.0, bars)
        show_text(self._note, note if bars or self.opened else "")
        self._show_curve(target, entry)
        return Marks(network.nodes, tags={found.node: ("target", "accent")})

    def _present_utility(self, nodes: Nodes, found: UtilitySwings) -> Marks:
        self._show_drivers(nodes, {})
        self._after_drivers.hide()
        if self.plot:
            self.plot.hide()
        self.sentence.setText(utility_sentence(nodes, found))
        self.chart.set_bars(0.0, utility_bars(nodes, found, self._visit_number))
        show_text(self._note, utility_note(nodes, found))
        return NO_MARKS

    def _visit_number(self, number: Input) -> None:
        """Go to the row that holds one of the expected utility's inputs."""
        drawn = self.document.network.nodes
        if number.node not in drawn:
            return
        self.picker.ignore(number.node)
        key = drawn_id(number.node)
        if drawn.stage_at(key, self.document.in_view.step).id != number.node:
            self.document.show_step(step_of(number.node))
        self.go_to.emit(key, -1 if number.kind in (InputKind.CONSTANT, InputKind.LITERAL) else number.row)

    def rows(self, network: Network, found: Influences | UtilitySwings) -> Rows:
        if isinstance(found, UtilitySwings):
            return utility_rows(network.nodes, found)
        if self.mode.index == _BRING_TO_VALUE:
            return self._change_rows(network, target_of(network.nodes[found.node], found))
        return self._swing_rows(network, found)

    def leave(self) -> None:
        self.opened = None
        super().leave()

    def _swing_rows(self, network: Network, found: Influences) -> Rows:
        yield "entry", "value", "derivative", "low", "high", "target at low", "target at high"
        for bar in found.bars(network.nodes, self._spread, _MOST_EXPORTED):
            yield bar.entry, bar.value, bar.derivative, *bar.values, *bar.targets
        for key, part in found.drivers.items():
            yield f"share of the variance from {network.nodes[key].label}", part, "", "", "", "", ""

    def _change_rows(self, network: Network, target: ProbabilityTarget) -> Rows:
        yield "entry", "value", "new value"
        with suppress(BayesError):  # The page already says what is wrong with the wanted value.
            wanted = target.found.value_at(target.parse(self.wanted.text()))
            for entry, new in target.found.changes(
                wanted, MOST_CHANGES if self._has_time else _MOST_EXPORTED
            ):
                yield entry.formula(network.nodes), float(entry.value), float(new)

    def _show_drivers(self, nodes: Nodes, drivers: dict[Id, float]) -> None:
        self._driver_of_line = list(drivers)
        lines = [
            [Cell(nodes[key].label, left=True), Cell(share(part), part)] for key, part in drivers.items()
        ]
        self.drivers.fill([Cell("Uncertain node", left=True), Cell("Share of variance")], lines)
        self.drivers.setVisible(bool(drivers))

    def _swing_bar(
        self, network: Network, target: ProbabilityTarget, swing: Swing | ConstantSwing
    ) -> TornadoBar:
        if isinstance(swing, ConstantSwing):
            constant = network.nodes[swing.node]
            title = f"{swing.label(network.nodes)} = {constant.with_unit(known_value(swing.value))}"
            start, end = (constant.with_unit(known_value(value)) for value in swing.values)
            low, high = target.pair(*map(target.chance_at, swing.targets))
            run = partial(self._visit_input, swing.node)
        else:
            entry = swing.entry
            title = entry.formula(network.nodes)
            start, end = swing.low.as_number(), swing.high.as_number()
            low, high = target.pair(entry.target_at(swing.low), entry.target_at(swing.high))
            run = partial(self._open, entry)
        sentence = f"At {start} the target is {low}, and at {end} it is {high}."
        return TornadoBar(title, sentence, *target.found.shifts(swing), run)

    def _change_bars(self, network: Network, target: ProbabilityTarget) -> tuple[list[TornadoBar], str]:
        """Return a bar for each change that gives the wanted value, and the words that introduce them."""
        found = target.found
        if not self.wanted.text().strip():
            return [], "Type what it should be."
        try:
            wanted = target.parse(self.wanted.text())
        except BayesError as error:
            return [], str(error)
        if found.entries.is_at(wanted):
            return [], "That is what you want."
        bars = [
            TornadoBar(
                entry.formula(network.nodes),
                f"Change it from {entry.value.as_number()} to {new.as_number()}.",
                None,
                None,
                partial(self._change_entry, entry, new),
            )
            for entry, new in found.changes(found.value_at(wanted), MOST_CHANGES)
        ]
        if bars:
            return (
                bars,
                f"Any one of these changes brings it to {target.text(wanted)}. The smallest is first.",
            )
        return [], f"No change of a single entry brings it to {target.text(wanted)}."

    def _visit_input(self, key: Id) -> None:
        self.picker.ignore(key)
        # The step in view is the target's, so it stays.
        if drawn_id(key) in self.document.network.nodes:
            self.go_to.emit(drawn_id(key), -1)

    def _change_entry(self, entry: Entry, new: Chance) -> None:
        if self.answer and self.apply("Change an entry", partial(entry.set_to, value=new)):
            self._visit_input(entry.node)
            self.document.tell(f"{entry.formula(self.document.flattened.nodes)} is now {new.as_number()}.")

    def _change_mode(self) -> None:
        self._open(None)
        if self.mode.index == _BRING_TO_VALUE:
            self.wanted.setFocus()

    def _open(self, entry: Entry | None) -> None:
        """Show an entry's curve and its table, or go back to all entries if `entry` is None."""
        if self.opened and self._target and self._target[0] in self.document.flattened.nodes:
            self.document.show_step_of(self._target[0])
        self.opened = (entry.node, entry.row, entry.state) if entry and self.answer else None
        self._follow_and_refresh()
        if self.opened:
            key, table_row, state = self.opened
            if self.document.network.nodes.stage_at(drawn_id(key), self.document.in_view.step).id != key:
                self.document.show_step(step_of(key))
            self.picker.ignore(key)
            self.cell_wanted.emit(self.document.in_view.origin(key), table_row, state)

    def _show_curve(self, target: ProbabilityTarget, entry: Entry | None) -> None:
        from bayesgui.widgets.plot import Plot

        if entry is None:
            if self.plot:
                self.plot.hide()
            return
        if self.plot is None:
            self.plot = Plot("The target against the entry")
            self._plot_place.addWidget(self.plot)
        self.plot.show()
        target.draw(self.plot, entry)


def _describe_entry(network: Network, target: ProbabilityTarget, entry: Entry | None) -> str:
    if entry is None:
        return "This entry no longer moves it."
    at_zero, at_one = target.pair(entry.limit_at(0), entry.limit_at(1))
    return f"As {entry.formula(network.nodes)} goes from 0 to 1, it goes from {at_zero} to {at_one}."


def _introduction(nodes: Nodes, swings: list[Swing | ConstantSwing], spread: float) -> str:
    """Return the words that say how far the inputs of these bars were moved."""
    constant_count = sum(isinstance(swing, ConstantSwing) for swing in swings)
    if not swings:
        return (
            "No constant or table entry moves it."
            if nodes.is_hybrid
            else "No entry between 0 and 1 moves it."
        )
    if not constant_count:
        return (
            f"These entries move it most, each by itself and by {spread:.0%} of its way to 0 or 1. "
            "The middle line is now, and the solid side is where a higher entry leads."
        )
    text = "These move it most, each by itself."
    text += f" A constant goes over its slider's range, or else by {spread:.0%}."
    if constant_count < len(swings):
        text += f" An entry goes by {spread:.0%} of its way to 0 or 1."
    return f"{text} The middle line is now, and the solid side is where a higher number leads."

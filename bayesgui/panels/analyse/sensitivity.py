"""The section that shows which table entries, constants and uncertain nodes move a target."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from bayesgui.analysis.questions.advice.inputs import Input, InputKind
from bayesgui.analysis.questions.advice.swings import UtilitySwings, utility_swings
from bayesgui.analysis.questions.chance import Chance
from bayesgui.analysis.questions.on_grids import possible_targets
from bayesgui.analysis.questions.sensitivity.entries import Entry, Swing
from bayesgui.analysis.questions.sensitivity.influences import Influences, influences
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.model import Id, Network, Nodes
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.model.utility_words import worth_name
from bayesgui.panels.analyse.prepared import MOST_BARS, MOST_CHANGES, View, prepared
from bayesgui.panels.analyse.target import MeanTarget, ProbabilityTarget, target_of
from bayesgui.panels.analyse.target_tornado import (
    MOST_EXPORTED,
    change_bars,
    change_rows,
    entry_sentence,
    swing_bar,
    swing_rows,
    swings_sentence,
)
from bayesgui.panels.analyse.utility_tornado import utility_bars, utility_note, utility_rows, utility_sentence
from bayesgui.panels.picker import NodePicker
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import STRETCH, Segmented, column, holding, label, link, row, show_text
from bayesgui.widgets.charts.tornado import Tornado, TornadoBar
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.wording import share

if TYPE_CHECKING:
    from bayesgui.widgets.charts.plot import Plot

_WHAT_MOVES_IT, _BRING_TO_VALUE = range(2)
_SPREADS = (0.1, 0.25, 0.5, 0.9)
_ABOUT_DRIVERS = "Knowing any one of these would remove this share of its variance."


class SensitivitySection(Question[Influences | UtilitySwings]):
    """Shows a tornado chart, the curve of one opened entry, or the changes that reach a wanted value."""

    id = "sensitivity"
    title = "What it rests on"
    caption = "Sensitivity"
    activity = "Measuring sensitivity"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker = NodePicker(document, "Target", with_state=True, follows_watch_list=True)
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
        overall = self._overall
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

    @property
    def _overall(self) -> str:
        """The name of the expected utility as a target, or nothing if there is none."""
        drawn = self.document.network.nodes
        return worth_name(drawn).capitalize() if drawn.utilities else ""

    def subject(self) -> str:
        network = self.document.flattened
        targets = possible_targets(network.nodes)
        return self.picker.foreseen(targets, network.evidence, self._overall) if targets else self._overall

    def target_utility(self) -> None:
        """Make the expected utility the target, whichever node was picked."""
        self.picker.pick_overall()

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
            explanation = entry_sentence(network.nodes, target, entry)
            note = Hinted(hint="Edit or slide the cell below, and the dot follows.")
        elif self.mode.index == _WHAT_MOVES_IT:
            swings = found.swings(self._spread, MOST_BARS)
            bars = [
                swing_bar(network.nodes, target, swing, self._open, self._visit_input) for swing in swings
            ]
            explanation = swings_sentence(network.nodes, swings, self._spread)
            drivers = found.drivers
            note = Hinted(
                "The rest of an entry's row keeps its proportions.", "Click a bar to open its cell."
            )
            if not any(isinstance(swing, Swing) for swing in swings):
                note = Hinted(hint="Click a bar to go to its constant.")
        else:
            bars, explanation = change_bars(network.nodes, target, self.wanted.text(), self._change_entry)
            note = Hinted(hint="Click a change to make it. Undo takes it back.")
        if self._has_time:
            note = Hinted(f"An entry changes in all the steps that share it. {note.text}".rstrip(), note.hint)
        self._show_drivers(network.nodes, drivers)
        if drivers:
            self.sentence.setText(f"{target.opening()} {_ABOUT_DRIVERS}")
        else:
            self.sentence.setText(f"{target.opening()} {explanation}")
        if held := found.about_policy(network.nodes, network.evidence):
            self.sentence.setText(f"{self.sentence.text()} {held}")
        show_text(self._after_drivers, explanation if drivers else "")
        self.chart.set_bars(0.0, bars)
        show_hinted(self._note, note if bars or self.opened else Hinted())
        self._show_curve(target, entry)
        return Marks(network.nodes, tags={found.node: ("target", "accent")})

    def _present_utility(self, nodes: Nodes, found: UtilitySwings) -> Marks:
        self._show_drivers(nodes, {})
        self._after_drivers.hide()
        if self.plot:
            self.plot.hide()
        self.sentence.setText(utility_sentence(nodes, found))
        self.chart.set_bars(0.0, utility_bars(nodes, found, self._visit_number))
        show_hinted(self._note, utility_note(nodes, found))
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
            target = target_of(network.nodes[found.node], found)
            most = MOST_CHANGES if self._has_time else MOST_EXPORTED
            return change_rows(network.nodes, target, self.wanted.text(), most)
        return swing_rows(network.nodes, found, self._spread)

    def leave(self) -> None:
        self.opened = None
        super().leave()

    def _show_drivers(self, nodes: Nodes, drivers: dict[Id, float]) -> None:
        self._driver_of_line = list(drivers)
        lines = [
            [Cell(nodes[key].label, left=True), Cell(share(part), part)] for key, part in drivers.items()
        ]
        self.drivers.fill([Cell("Uncertain node", left=True), Cell("Share of variance")], lines)
        self.drivers.setVisible(bool(drivers))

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
        from bayesgui.widgets.charts.plot import Plot

        if entry is None:
            if self.plot:
                self.plot.hide()
            return
        if self.plot is None:
            self.plot = Plot("The target against the entry")
            self._plot_place.addWidget(self.plot)
        self.plot.show()
        target.draw(self.plot, entry)

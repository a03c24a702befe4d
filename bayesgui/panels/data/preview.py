"""A file of cases as it was understood, shown in place of the canvas until the user goes on."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from bayesgui.cases.ambiguity import AmbiguousCases
from bayesgui.cases.matching import Matching, match
from bayesgui.cases.options import Options
from bayesgui.cases.records import read_records
from bayesgui.cases.states import MISSING
from bayesgui.cases.steps import Steps
from bayesgui.cases.timing import is_constant
from bayesgui.cases.uses import Use
from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.labelled import Labelled
from bayesgui.model import Nodes
from bayesgui.model.provenance import ColumnReading, ColumnReadings, FileReading
from bayesgui.panels.data.column import ROLE_LABELS, ColumnEditor
from bayesgui.panels.data.form import FormBar
from bayesgui.panels.data.question_card import QuestionCard
from bayesgui.progress import Progress
from bayesgui.widgets.basics import (
    STRETCH,
    button,
    column,
    holding,
    label,
    link,
    literal,
    row,
    show_text,
    styled,
)
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import counted, whole

_LANE = "cases"
_SHOWN_ROWS = 50
_SHOWN_COLUMNS = 100
_LEAST_WIDTH = 400


class Outcome(Labelled):
    """A way to leave the preview."""

    CANCELLED = "cancelled", "Cancel"
    KEPT = "kept", "Use these cases"
    LEARN = "learn", "Learn"
    ELSEWHERE = "elsewhere", "Make a new network from this file instead"
    OTHER_FILE = "other-file", "Choose another file…"


class Preview(QWidget):
    """Reads a file of cases, asks about what is ambiguous, and lets the user correct each column."""

    closed = Signal(Outcome)
    was_read = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.path = Path()
        self.main_outcome = Outcome.LEARN  # The user most likely wants this outcome.
        self.learns_again = False
        self.matching: Matching | None = None
        self._reading = FileReading()
        self._column_readings: ColumnReadings = {}
        self._chosen_column = 0

        self._title = label(kind="title")
        self.summary = label(kind="muted")
        self.form = FormBar()
        self.failure = label(kind="refusal")  # This says why the file cannot be read.
        self.card = QuestionCard()
        self.columns = ResultView("Columns", most_rows=11)
        self.remarks = label(kind="warning")
        self._keep = link("Keep the rows that are left out", self._keep_all_rows)
        self._as_series = button("", self._read_as_series)
        self.editor = ColumnEditor(self._set_column_reading)
        self.rows = ResultView("First rows", most_rows=5)
        self.problem = label(kind="refusal")  # This says why the cases cannot be used as they were read.
        self._forget = link("Forget my answers, and ask again", self._forget_answers)
        self._elsewhere = link(Outcome.ELSEWHERE.label, partial(self.closed.emit, Outcome.ELSEWHERE))
        self._buttons = {
            outcome: button(outcome.label, partial(self.closed.emit, outcome))
            for outcome in (Outcome.CANCELLED, Outcome.OTHER_FILE, Outcome.KEPT, Outcome.LEARN)
        }
        self._lay_out()
        self.columns.selectionModel().currentRowChanged.connect(self._choose_column)
        self.form.chosen.connect(self._answer)
        self.card.answered.connect(self._answer)

    def _lay_out(self) -> None:
        left = column(
            row(self._as_series, STRETCH), self.columns, self.remarks, row(self._keep, STRETCH), STRETCH
        )
        middle = row(holding(left), self.editor, spacing=24)
        middle.setStretch(0, 1)
        middle.setStretch(1, 1)
        self._body = holding(column(self.card, middle, self.rows, STRETCH, spacing=12))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(holding(column(self._body, STRETCH)))
        top = row(column(self._title, self.summary, spacing=0), self.form)
        top.setStretch(0, 1)
        foot = row(
            holding(column(self.problem)), self._forget, self._elsewhere, *self._buttons.values(), spacing=10
        )
        foot.setStretch(0, 1)
        self.setLayout(column(top, self.failure, scroller, foot, spacing=12, margins=(20, 14)))
        # Out of sight, it must not keep the window wide enough for its buttons and the side panel too.
        self.setMinimumWidth(_LEAST_WIDTH)

    def read(self, path: Path) -> None:
        """Start to read a file, with the answers that the network remembers for it."""
        provenance = self._document.network.provenance
        self.path = path
        self._reading = provenance.reading_of(path)
        self._column_readings = provenance.columns
        earlier = self._document.data.matching
        if earlier and earlier.records.path == path:
            self._reading = earlier.records.reading
        self._start_reading()

    def show_matching(self, matching: Matching) -> None:
        """Show a file that has been read already, starting at its first column that is a node."""
        self.path = matching.records.path
        self._reading = matching.records.reading
        node_columns = [place for place, use in enumerate(matching.uses) if use.node]
        self._chosen_column = min(node_columns, default=0)
        self._fill_rows(matching)
        self._show_next_step(matching)

    def forget(self) -> None:
        """Stop any reading that is under way, and let go of the cases."""
        self._document.jobs.forget(_LANE)
        self.matching = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit(Outcome.CANCELLED)
        else:
            super().keyPressEvent(event)

    @property
    def _nodes(self) -> Nodes:
        return self._document.network.nodes

    def _start_reading(self) -> None:
        # The worker must not see later changes to these.
        path = self.path
        reading = self._reading
        column_readings = self._column_readings
        nodes = self._nodes

        def work(progress: Progress) -> Matching:
            return match(read_records(path, reading, nodes, progress), nodes, column_readings, Options())

        def done(matching: Matching) -> None:
            self.show_matching(matching)
            self.was_read.emit()

        self._show(None)
        self._document.jobs.submit(_LANE, work, done, partial(self._show, None), f"Reading {path.name}")

    def _answer(self, options: Options) -> None:
        """Take an answer. One about a column acts at once, and one about the whole file reads it again."""
        reading = options.file_reading(self._reading)
        if reading != self._reading:
            self._reading = reading
            self._start_reading()
        elif self.matching:
            try:
                self._show_next_step(self.matching.answered(self._nodes, options))
            except BayesError as error:
                show_text(self.problem, str(error))

    def _set_column_reading(self, reading: ColumnReading) -> None:
        assert self.matching
        name = self.matching.uses[self._chosen_column].column.name
        self._show(self.matching.with_reading(self._nodes, name, reading))

    def _keep_all_rows(self) -> None:
        assert self.matching
        self._answer(Options(keep_rows=[kind.value for kind in self.matching.records.left_out]))

    def _read_as_series(self) -> None:
        assert self.matching
        self._answer(_offer_of_series(self.matching)[1])

    def _forget_answers(self) -> None:
        """Read the file afresh, but keep each column with its node, which may since have been renamed."""
        self._reading = FileReading()
        self._column_readings = {
            name: ColumnReading(node=reading.node) for name, reading in self._column_readings.items()
        }
        self._start_reading()

    def _choose_column(self, index: QModelIndex) -> None:
        if self.matching and index.isValid() and index.row() != self._chosen_column:
            self._chosen_column = index.row()
            self._show(self.matching)

    def _show_next_step(self, matching: Matching) -> None:
        """Bring forward the first open question and its column, or else focus the main button."""
        if matching.ambiguities and matching.ambiguities[0].columns:
            names = [use.column.name for use in matching.uses]
            self._chosen_column = names.index(matching.ambiguities[0].columns[0])
        self._show(matching)
        self.columns.setCurrentIndex(self.columns.grid.index(self._chosen_column, 0))
        if self._buttons[self.main_outcome].isEnabled():
            self._buttons[self.main_outcome].setFocus()
        elif self.card.isHidden():
            self.columns.setFocus()
        else:
            self.card.buttons[0].setFocus()

    def _show(self, matching: Matching | None, failure: BayesError | None = None) -> None:
        """Show the cases, or why they could not be read. With neither, say that they are being read."""
        self.matching = matching
        self._title.setText(self.path.name)
        self.summary.setText("" if failure else "Reading…")
        self.form.show_form(self._reading, matching)
        self._body.setVisible(matching is not None)
        show_text(self.failure, str(failure or "")[:400])
        self._buttons[Outcome.OTHER_FILE].setVisible(failure is not None)
        self.problem.hide()
        if matching:
            self._column_readings = {**self._column_readings, **matching.readings}
            self._show_problem(matching)
            self._show_columns(matching)
        self._show_outcomes(matching)

    def _show_problem(self, matching: Matching) -> None:
        problem = matching.problem()
        if isinstance(problem, AmbiguousCases):
            self.card.ask(matching.ambiguities, matching.records)
        else:
            self.card.hide()
            show_text(self.problem, str(problem or "")[:400])

    def _show_columns(self, matching: Matching) -> None:
        records = matching.records
        sizes = (
            counted(len(records), "row"),
            counted(len(matching.uses), "column"),
            matching.series_in_words(),
        )
        self.summary.setText(" · ".join(filter(None, sizes)))
        offer, _ = _offer_of_series(matching)
        self._as_series.setText(literal(offer))
        self._as_series.setVisible(bool(offer))
        steps = matching.layout.steps if matching.layout else None
        asked = {name for ambiguity in matching.ambiguities for name in ambiguity.columns}
        self.columns.fill(
            [Cell("Column", left=True), Cell("Used as", left=True), Cell("States"), Cell("Blank")],
            [
                _column_line(
                    use,
                    self._document.named.nodes,
                    steps,
                    place == self._chosen_column,
                    use.column.name in asked,
                )
                for place, use in enumerate(matching.uses)
            ],
        )
        self.editor.show_use(matching.uses[self._chosen_column], self._document.named.nodes)
        show_text(self.remarks, "\n".join(matching.remarks[:12]))
        self._keep.setVisible(bool(records.left_out))

    def _show_outcomes(self, matching: Matching | None) -> None:
        """Name and enable the buttons and links at the foot."""
        learn = self._buttons[Outcome.LEARN]
        learn.setText(self._learn_text())
        learn.setEnabled(matching is not None and not matching.problem())

        keep = self._buttons[Outcome.KEPT]
        adds_nodes = matching is not None and any(node.id not in self._nodes for node in matching.new_nodes)
        keep.setText("Only add the nodes" if adds_nodes else "Use these cases")
        # A stray value need not stop the other rows from being predicted.
        is_usable = matching is not None and not matching.for_predicting(None).problem()
        lacks_steps = matching is not None and matching.layout is not None and matching.layout.steps is None
        keep.setEnabled(is_usable and not lacks_steps)

        for outcome in (Outcome.KEPT, Outcome.LEARN):
            styled(self._buttons[outcome], "primary" if outcome is self.main_outcome else "")
        has_answers = any(reading.has_answers for reading in self._column_readings.values())
        self._forget.setVisible(has_answers or self._reading != FileReading())
        self._elsewhere.setVisible(bool(self._nodes) and self._buttons[Outcome.OTHER_FILE].isHidden())

    def _learn_text(self) -> str:
        if self.learns_again:
            return "Learn again"
        has_arcs = any(node.all_parents for node in self._nodes.values())
        return "Learn the tables…" if has_arcs else "Learn a network"

    def _fill_rows(self, matching: Matching) -> None:
        columns = matching.records.columns[:_SHOWN_COLUMNS]
        lines = []
        for place, line_number in enumerate(matching.records.lines[:_SHOWN_ROWS].tolist()):
            texts = [file_column.values[file_column.codes[place]] for file_column in columns]
            lines.append(
                [Cell(str(line_number), tone="muted"), *(Cell(text[:60], left=True) for text in texts)]
            )
        names = [Cell(file_column.name, left=True) for file_column in columns]
        self.rows.fill([Cell("Line"), *names], lines)


def _offer_of_series(matching: Matching) -> tuple[str, Options]:
    """Return the words of the button that reads the cases as series, or "", and the answer that it gives."""
    if matching.wide_step:
        return f"Make a time model, from the columns for each {matching.wide_step}", Options(wide=True)
    if time := matching.likely_time:
        return f"Make a time model, with {time[:30]} as the time", Options(time=time)
    return "", Options()


def _column_line(use: Use, nodes: Nodes, steps: Steps | None, is_chosen: bool, is_asked: bool) -> list[Cell]:
    name = Cell(use.column.name, left=True, bold=is_chosen, tone="accent" if is_chosen else "text")
    if is_asked:
        used_as = Cell("? waits for your answer", tone="orange", left=True)
    elif use.node and use.node.id in nodes:
        used_as = Cell(f"the node {nodes[use.node.id].label}", left=True)
    else:
        used_as = Cell(ROLE_LABELS[use.role], tone="text" if use.node else "muted", left=True)
    if use.node is None:
        return [name, used_as, Cell(""), Cell("")]
    state_count = len(use.node.states)
    states = counted(state_count, "interval") if use.node.spans else whole(state_count)
    if use.node.is_quantity:
        states = "a quantity"
    is_blank = use.states == MISSING
    blanks = int(use.column.counts[is_blank].sum())
    if steps and use.node.id not in nodes and not is_asked and is_constant(use, steps):
        used_as = Cell("a new node, outside time", left=True)
        # One of a subject's rows is enough to give it.
        blanks = len(steps.lengths) - len(np.unique(steps.subjects[~is_blank[use.column.codes]]))
    return [name, used_as, Cell(states), Cell(whole(blanks) if blanks else "", tone="muted")]

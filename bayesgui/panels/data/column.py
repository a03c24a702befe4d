"""The part of the preview that shows what one column is for, and what its values stand for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QLineEdit, QWidget

from bayesgui.cases.column import MOST_NUMERIC_STATES
from bayesgui.cases.intervals import even_cuts
from bayesgui.cases.states import MISSING, UNCERTAIN, UNMATCHED
from bayesgui.cases.uses import Use
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_reals
from bayesgui.model import Floats, Id, Kind, Nodes
from bayesgui.model.provenance import ColumnReading, ColumnRole
from bayesgui.widgets.basics import (
    STRETCH,
    Segmented,
    column,
    holding,
    label,
    link,
    literal,
    row,
    show_text,
    transient_menu,
)
from bayesgui.widgets.charts.histogram import Histogram
from bayesgui.widgets.choice import Choice
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import exact, figure, whole

_MOST_VALUES = 300
ROLE_LABELS = {
    ColumnRole.NEW: "a new node",
    ColumnRole.WEIGHT: "the number of cases in each row",
    ColumnRole.TIME: "the time of each row",
    ColumnRole.SUBJECT: "the subject of each row",
    ColumnRole.ASIDE: "nothing: set aside",
}
# A value that stands for no single state has one of these texts and tones.
_NO_STATE = {
    MISSING: ("nothing: it is blank", "muted"),
    UNMATCHED: ("no state yet", "danger"),
    UNCERTAIN: ("one of several states", "accent"),
}
_INTERVALS, _STATE_PER_VALUE = range(2)


class ColumnEditor(QWidget):
    """Edits how a column is read. `set_reading` takes each new reading, or refuses with BayesError."""

    _use: Use

    def __init__(self, set_reading: Callable[[ColumnReading], object]) -> None:
        super().__init__()
        self._set_reading = set_reading
        self._nodes = Nodes()
        self._listed: list[int] = []  # For each line of the table, this is a place among the column's values.
        self._name = label(kind="title")
        self.role = Choice[ColumnRole | Id]("Use the column as")
        self.kind = Segmented(["Intervals", "A state for each value"])
        self._remarks = label(kind="muted")
        self.refusal = label(kind="refusal")
        self.histogram = Histogram()
        self.cuts = QLineEdit()
        self.cuts.setAccessibleName("Cuts")
        hint = label("Drag the cuts, double-click to add or remove one, or type them:", "muted", wrap=False)
        self._cut_editor = holding(column(self.histogram, row(hint, self.cuts)))
        self.values = ResultView("Values", most_rows=7)
        self._blank_all = link(
            "Take all that match no state as blank", lambda: self._assign(self._use.unmatched, "")
        )
        choices = row(label("Use it as", "muted", wrap=False), self.role, self.kind)
        choices.setStretch(1, 1)
        self.setLayout(
            column(
                self._name,
                choices,
                self._remarks,
                self.refusal,
                self._cut_editor,
                self.values,
                row(self._blank_all, STRETCH),
                STRETCH,
            )
        )
        self.role.activated.connect(lambda: self._try_reading(self._with_chosen_role))
        self.kind.chosen.connect(lambda kind: self._try_reading(partial(self._with_kind, kind)))
        self.histogram.cut.connect(lambda cuts: self._try_reading(partial(self._with_cuts, cuts)))
        self.cuts.editingFinished.connect(self._take_typed_cuts)
        self.values.chosen.connect(self._offer_states)

    def show_use(self, use: Use, nodes: Nodes) -> None:
        """Show how a column is used, and offer these nodes as other uses for it."""
        self._use = use
        self._nodes = nodes
        self._name.setText(use.column.name[:80])
        self._offer_roles()
        self._show_cuts()
        remarks = list(use.remarks)
        if use.node and use.node.is_quantity:
            remarks.append("It is a quantity, so its numbers are used as they are")
        elif use.node and use.node.spans and not use.cuts:
            remarks.append("To change the numbers of its states, select the node and open Numeric states")
        show_text(self._remarks, " ".join(f"{remark}." for remark in remarks))
        self.refusal.hide()
        self._blank_all.setVisible(bool(use.unmatched))
        self._list_values()

    def _offer_roles(self) -> None:
        use = self._use
        options: dict[ColumnRole | Id, str] = dict(ROLE_LABELS.items())
        for node in self._nodes.values():
            if node.kind is not Kind.UTILITY:
                options[node.id] = f"the node {node.label}"
        if use.node and use.node.id in self._nodes:
            self.role.offer(options, use.node.id)
        else:
            self.role.offer(options, use.role)

    def _show_cuts(self) -> None:
        use = self._use
        cuts = use.cuts
        number_count = int(np.isfinite(use.numbers).sum())
        self.kind.setVisible(use.role is ColumnRole.NEW and number_count > 2)
        self.kind.set_index(_INTERVALS if cuts else _STATE_PER_VALUE)
        can_be_cut = bool(cuts) and number_count > 0
        self._cut_editor.setVisible(can_be_cut)
        if can_be_cut:
            self.histogram.show_values(use.numbers, use.column.counts.astype(float), cuts)
            self.cuts.setText("; ".join(map(exact, cuts)))

    def _list_values(self) -> None:
        """List the values, the unmatched and then the commonest first. Many numbers are counted by state."""
        use = self._use
        counts = use.column.counts
        is_matched = use.states != UNMATCHED if use.node else np.zeros(len(counts))
        order = np.lexsort((-counts, is_matched))
        is_grouped = _grouped_values(use)
        self._listed = order[~is_grouped[order]][:_MOST_VALUES].tolist()
        total = counts.sum()
        lines = [_value_line(use, value, total) for value in self._listed]
        if is_grouped.any():
            lines += _group_lines(use, is_grouped, total)
        headings = [Cell("Value", left=True), Cell("Rows")]
        if use.node:
            headings.append(Cell("Stands for", left=True))
        self.values.fill(headings, lines)

    def _offer_states(self, index: QModelIndex) -> None:
        use = self._use
        if use.node is None or index.row() >= len(self._listed):
            return
        value = self._listed[index.row()]
        menu = transient_menu(self)
        menu.setStyleSheet("menu-scrollable: 1")
        states = () if use.node.is_quantity else use.node.states
        for state, name in [*enumerate(states), (MISSING, "Nothing: it is blank")]:
            menu.addAction(literal(name), partial(self._assign, [value], use.meaning_of(state)))
        own_name = use.column.values[value] or "blank"
        if use.role is ColumnRole.NEW and own_name not in use.node.states:
            menu.addAction("A value in its own right", partial(self._assign, [value], own_name))
        menu.popup(self.values.below(index.siblingAtColumn(2)))

    def _assign(self, values: list[int], meaning: str) -> None:
        """Make the values at these places stand for `meaning`, or for a blank if that is empty."""
        meanings = {self._use.column.values[value]: meaning for value in values}
        self._try_reading(lambda: self._use.reading.with_values(meanings))

    def _with_chosen_role(self) -> ColumnReading:
        chosen = self.role.key
        reading = replace(self._use.reading.as_drawn(), never_weight=True)
        if self._use.role is ColumnRole.TIME:
            reading = replace(reading, never_time=chosen is not ColumnRole.TIME)
        if isinstance(chosen, ColumnRole):
            return replace(reading, role=chosen, node=None)
        return replace(reading, role=ColumnRole.NODE, node=chosen)

    def _with_kind(self, kind: int) -> ColumnReading:
        use = self._use
        if kind == _STATE_PER_VALUE:
            return replace(use.reading, cuts=())
        return self._with_cuts(even_cuts(use.numbers, use.column.counts.astype(float), 3))

    def _with_cuts(self, cuts: list[float]) -> ColumnReading:
        if not cuts:
            raise BayesError("Give at least one cut.")
        return replace(self._use.reading, cuts=tuple(cuts))

    def _take_typed_cuts(self) -> None:
        if self.cuts.isModified() and self._use.cuts:
            self.cuts.setModified(False)
            typed = self.cuts.text()
            self._try_reading(lambda: self._with_cuts(list(parse_reals(typed))))
            if self.refusal.isVisible():
                self.cuts.setText(typed)  # The user can then correct it.

    def _try_reading(self, make_reading: Callable[[], ColumnReading]) -> None:
        """Pass a new reading on. If it is refused, put the widgets back as they were and say why."""
        try:
            self._set_reading(make_reading())
        except BayesError as error:
            self.show_use(self._use, self._nodes)
            show_text(self.refusal, str(error))


def _grouped_values(use: Use) -> NDArray[np.bool_]:
    """Return, for each value, whether it is a number that is counted under its state and not listed."""
    value_count = len(use.column.counts)
    if use.node and (use.node.spans or use.cuts) and value_count > MOST_NUMERIC_STATES:
        return (use.states >= 0) & ~np.isnan(use.column.numbers)
    return np.zeros(value_count, bool)


def _value_line(use: Use, value: int, total: int) -> list[Cell]:
    count = use.column.counts[value]
    cells = [Cell(use.column.values[value] or "(blank)", left=True), Cell(whole(count), count / total)]
    if use.node:
        state = int(use.states[value])
        text, tone = _NO_STATE[state] if state in _NO_STATE else (use.node.states[state], "accent")
        if use.node.is_quantity and state >= 0 and not np.isnan(use.numbers[value]):
            text = f"the number {figure(use.numbers[value], 12)}"
        elif use.node.is_quantity and state == UNMATCHED:
            text = "no number"
        cells.append(Cell(f"{text} ▾", tone=tone, left=True, tip="Click to choose"))
    return cells


def _group_lines(use: Use, is_grouped: NDArray[np.bool_], total: int) -> list[list[Cell]]:
    """Return a line for the numbers in each state, but none for a state that has only listed values."""
    assert use.node
    if use.node.is_quantity:
        count = int(use.column.counts[is_grouped].sum())
        extent = Cell(_extent(use.numbers[is_grouped]), left=True)
        return [[extent, Cell(whole(count), count / total), Cell("those numbers", left=True)]]
    lines = []
    for state, name in enumerate(use.node.states):
        inside = is_grouped & (use.states == state)
        count = int(use.column.counts[inside].sum())
        if count or state not in use.states:
            extent = Cell(_extent(use.numbers[inside]), left=True)
            lines.append([extent, Cell(whole(count), count / total), Cell(name, left=True)])
    return lines


def _extent(numbers: Floats) -> str:
    known = numbers[~np.isnan(numbers)]
    return f"{figure(known.min())} … {figure(known.max())}" if len(known) else "no numbers"

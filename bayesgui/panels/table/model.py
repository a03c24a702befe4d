"""A node's typed numbers as the cells of a grid."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal

from bayesgui.errors import BayesError
from bayesgui.formats.per_cent import exact_per_cent, per_cent_figure
from bayesgui.formats.typed import is_bare, parse_probability, parse_signed
from bayesgui.model import Id, Interpolated, Kind, Node, Nodes
from bayesgui.model.cells import cell_formula, column_headings, row_headings, row_labels
from bayesgui.model.definitions.base import NO_ROWS, RowNumbers
from bayesgui.model.monotonicity import Reversal, reversals
from bayesgui.panels.table.editors import editor_of
from bayesgui.panels.table.experience import cases_text
from bayesgui.panels.table.row_filter import RowFilter, RowLabels
from bayesgui.panels.table.row_status import status_cell
from bayesgui.widgets.grids.grid_model import AnyIndex, Cell, GridModel
from bayesgui.wording import exact, figure, probability_figure

# A formula begins with an equals sign, or has an operator or a bracket after a name or a number.
_LIKE_A_FORMULA = re.compile(r"^\s*=|[\w\])]\s*[-+*/^(]")


@dataclass(frozen=True)
class TableCell:
    """One number of a node's table, with its meaning in words."""

    node: Id
    row: int
    state: int
    formula: str


class TableModel(GridModel):
    """Shows each table row as a line of fields: its labels, its numbers, their sum, and any count of cases.

    Only the rows that pass `filter` have a line. The lines are the view's rows, or its columns if the
    model is `transposed`.
    """

    # This carries the table rows, the state and the number.
    typed = Signal(object, int, float)
    # A number was refused that would do in per cent. This carries its text.
    per_cent_offered = Signal(str)
    # The user has answered that offer by entering the same text again.
    per_cent_taken = Signal()
    # A number was entered in per cent that would do as a fraction. This carries what `typed` would have.
    fraction_offered = Signal(object, int, float)

    def __init__(self, refuse: Callable[[BayesError], None]) -> None:
        super().__init__()
        self._refuse = refuse
        self.node = Node("None")
        self.nodes = Nodes()
        self.row_headings: list[str] = []
        self.state_headings = column_headings(self.node)
        self.filter = RowFilter(RowLabels.of(self.node, self.nodes))
        self.reversals: list[Reversal] = []
        self.offers_filter = False  # The parents' headings say what the filter keeps.
        self.typing_rows = NO_ROWS  # These were selected when the last field opened.
        self.picks_one_state = False
        self.transposed = False
        self.per_cent = False
        self.leaving: AnyIndex | None = None  # The field of this cell is handing in its text.
        self._offered_text = ""  # The open field holds this text, which was offered as per cent.
        # While cells of a row are typed one after another, these are the last cell and the first's state.
        self._last_typed: tuple[Id, int, int] | None = None
        self._first_state = 0

    def load(self, node: Node, nodes: Nodes, per_cent: bool = False) -> None:
        """Show this node, whose definition must not be computed. Only probabilities are ever in per cent.

        `nodes` give the labels. If the rows now stand for others, the filter, the selection and any open
        field are dropped.
        """
        labels = RowLabels.of(node, nodes)
        has_other_rows = labels != self.filter.labels
        if has_other_rows:
            self.beginResetModel()
        self.filter = self.filter.following(labels)
        if node is not self.node or nodes is not self.nodes:
            self.reversals = reversals(nodes, node)
        self.node = node
        self.state_headings = column_headings(node)
        self.nodes = nodes
        self.row_headings = row_headings(nodes, node)
        self.picks_one_state = editor_of(node).picks_one_state
        self.per_cent = per_cent and self.has_typed_probabilities
        if has_other_rows:
            self._end_reset()
        else:
            self.announce(self._present_shape())

    def set_filter(self, row_filter: RowFilter) -> None:
        """Show other rows. This drops the selection and any open field, whose lines now mean other rows."""
        self.beginResetModel()
        self.filter = row_filter
        self._end_reset()

    def set_transposed(self, transposed: bool) -> None:
        if transposed != self.transposed:
            self.beginResetModel()
            self.transposed = transposed
            self._end_reset()

    def _end_reset(self) -> None:
        self.shape = self._present_shape()
        self.typing_rows = NO_ROWS
        self._last_typed = None
        self.endResetModel()

    def _present_shape(self) -> tuple[int, int]:
        fields = len(self.row_headings) + len(self.node.states)
        if self.node.kind is Kind.CHANCE:
            fields += 1  # This is for the sum.
        if self.node.definition.has_counts:
            fields += 1
        return self.oriented(len(self.filter.rows), fields)

    @property
    def has_filter(self) -> bool:
        return self.offers_filter and self.filter.labels.row_count > 1

    @property
    def has_typed_probabilities(self) -> bool:
        return self.node.kind is Kind.CHANCE and not self.picks_one_state

    def oriented(self, first: int, second: int) -> tuple[int, int]:
        """Turn a (line, field) into the view's (row, column), or the other way round."""
        return (second, first) if self.transposed else (first, second)

    def position(self, table_row: int, state: int) -> tuple[int, int]:
        """Return the view's row and column for one number of the table, or -1 for a line that is hidden."""
        line = self.filter.line_of(table_row)
        return self.oriented(-1 if line is None else line, len(self.row_headings) + state)

    def locate(self, row: int, column: int) -> tuple[int, int]:
        """Return the table row of one of the view's cells, and the state that is nearest to it."""
        line, field = self.oriented(row, column)
        return int(self.filter.rows[max(line, 0)]), self.nearest_state(field)

    def nearest_state(self, field: int) -> int:
        return min(max(field - len(self.row_headings), 0), len(self.node.states) - 1)

    def is_count_of_cases(self, row: int, column: int) -> bool:
        """Return True if this cell of the view is the one after the sum, which only learned tables have."""
        _, field = self.oriented(row, column)
        return field > len(self.row_headings) + len(self.node.states)

    def formula(self, table_row: int, state: int) -> str:
        return cell_formula(self.nodes, self.nodes[self.node.id], table_row, state)

    def heading(self, section: int, horizontal: bool) -> Cell:
        state = section - len(self.row_headings)
        if horizontal == self.transposed:
            return Cell("")
        if state < 0:
            return self._parent_heading(section)
        if state < len(self.node.states):
            return Cell(self.state_headings[state], bold=True, left=self.transposed)
        return Cell("sum" if state == len(self.node.states) else "cases", tone="muted", left=self.transposed)

    def _parent_heading(self, column: int) -> Cell:
        name = self.row_headings[column]
        if not self.has_filter:
            return Cell(name, tone="muted", left=True)
        is_filtered = column in self.filter.chosen
        text = f"{name} {self.filter.summary(column)} ▾" if is_filtered else f"{name} ▾"
        tip = f"Click to show only some rows, by {name}."
        return Cell(text, tone="accent" if is_filtered else "muted", left=True, bold=is_filtered, tip=tip)

    def cell(self, row: int, column: int) -> Cell:
        line, field = self.oriented(row, column)
        table_row = int(self.filter.rows[line])
        state = field - len(self.row_headings)
        if state < 0:
            return Cell(row_labels(self.nodes, self.node, table_row)[field], left=not self.transposed)
        if state < len(self.node.states):
            return self.number_cell(table_row, state)
        if state == len(self.node.states):
            return status_cell(self.node.table, table_row, self.reversals, self.per_cent)
        cases = cases_text(self.node.table.cases[table_row])
        return Cell(cases, tone="muted", tip="The cases behind this row. Click for its curve.")

    def number_cell(self, table_row: int, state: int) -> Cell:
        table = self.node.table
        value = float(table.rows[table_row, state])
        if self.picks_one_state:
            mark, tone = ("●", "accent") if value else ("○", "rim")
            return Cell(mark, bar=value, tone=tone, tip=self.node.states[state])
        if self.node.kind is Kind.UTILITY:
            tone = "orange" if table.review.flat[table_row] else "text"
            return Cell(figure(value, 12), tone=tone, editable=exact(value))
        follows = isinstance(table, Interpolated) and not table.typed.flat[table_row]
        tone = "muted" if follows else "text"
        if self.per_cent:
            return Cell(per_cent_figure(value, 4), bar=value, tone=tone, editable=exact_per_cent(value))
        return Cell(probability_figure(value, 4), bar=value, tone=tone, editable=exact(value))

    def accepts(self, text: str) -> bool:
        try:
            self._parse(text)
        except BayesError as error:
            suits_per_cent = self._probability(text, per_cent=True) is not None
            if suits_per_cent and text == self._offered_text:
                self.per_cent_taken.emit()
            else:
                self._refuse(error)
                self._offered_text = text
                if suits_per_cent:
                    self.per_cent_offered.emit(text)
            return False
        return True

    def setData(self, index: AnyIndex, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        """Enter a field's text. This also comes when the user leaves the field, which takes no offer."""
        was_offered = value == self._offered_text and self._probability(value, per_cent=True) is not None
        self.forget_offer()
        if was_offered:
            return False  # The offer stands, and the user may be about to click it.
        self.leaving = index
        try:
            return super().setData(index, value, role)
        finally:
            self.leaving = None

    def forget_offer(self) -> None:
        """Make the next entry of the same text a new one, and no answer to the offer of per cent."""
        self._offered_text = ""

    def rows_typed_at(self, row: int, column: int) -> RowNumbers:
        """Return the table rows that the field in this cell of the view is for."""
        table_row, _ = self.locate(row, column)
        return self.typing_rows if table_row in self.typing_rows else np.array([table_row])

    def enter(self, row: int, column: int, text: str) -> None:
        self.enter_in_rows(self.rows_typed_at(row, column), self.locate(row, column)[1], text)

    def enter_in_rows(self, rows: RowNumbers, state: int, text: str) -> None:
        """Pass typed text on as the number of one state in these table rows."""
        table_row = int(rows[0])
        if self._last_typed != (self.node.id, table_row, state - 1):
            self._first_state = state
        self._last_typed = self.node.id, table_row, state
        self.typed.emit(rows, state, self._parse(text))
        if self.per_cent and is_bare(text):
            fraction = self._probability(text, per_cent=False)
            if fraction:
                self.fraction_offered.emit(rows, state, fraction)

    def _probability(self, text: str, per_cent: bool) -> float | None:
        """Return the probability that the text gives in this notation, or None if it gives none here."""
        if not self.has_typed_probabilities:
            return None
        try:
            return parse_probability(text, per_cent)
        except BayesError:
            return None

    def _parse(self, text: str) -> float:
        return (
            parse_probability(text, self.per_cent) if self.node.kind is Kind.CHANCE else self._utility(text)
        )

    def _utility(self, text: str) -> float:
        """Parse a utility. What looks like a formula is refused with the way to give one."""
        try:
            return parse_signed(text)
        except BayesError:
            if not _LIKE_A_FORMULA.search(text):
                raise
            menu = f"“{editor_of(self.node).label(self.node)} ▾”"
            raise BayesError(
                f"A cell takes only a number. For a formula, choose Formula under {menu}, above the table."
            ) from None

    def following(self, row: int, column: int, by_tab: bool) -> tuple[int, int]:
        """Return where to go after typing: the next one, or after Enter in a settled row, the next row."""
        line, field = self.oriented(row, column)
        state = self.nearest_state(field)
        states = len(self.node.states)
        # The one state that was not typed has the remainder.
        settled = state - self._first_state + 1 >= states - 1 or state == states - 1
        if settled and not by_tab and line + 1 < len(self.filter.rows):
            line, state = line + 1, self._first_state
        else:
            line, state = divmod(line * states + state + 1, states)
        return self.oriented(line, len(self.row_headings) + state)

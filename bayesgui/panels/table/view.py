"""The grid in which a node's numbers are typed."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QWidget

from bayesgui.model.definitions.base import RowNumbers
from bayesgui.panels.table.clipboard import copy_cells
from bayesgui.panels.table.model import TableModel
from bayesgui.panels.table.pinned import PinnedLabels
from bayesgui.panels.table.sizing import widest_cells
from bayesgui.widgets.grids.grid import GridView
from bayesgui.widgets.grids.grid_cells import CellDelegate
from bayesgui.widgets.grids.grid_model import AnyIndex, Cell

_Select = QItemSelectionModel.SelectionFlag
_Hint = QAbstractItemView.ScrollHint
_EXTEND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier

# No screen shows more, and Qt limits the size of a widget.
_MOST_ROWS_ASKED_FOR = 200


class TableView(GridView):
    """A grid whose selection is read as table rows and states. It never shortens a name."""

    shortens_names = False
    pinned: PinnedLabels | None = None

    selection_changed = Signal()

    def __init__(self, table: TableModel, paste: Callable[[], None]) -> None:
        super().__init__(table, "Probability table")
        self.table = table
        self.paste = paste
        self.is_extending = False  # The click that is being handled only adds to the selection.
        self._has_several_rows = False
        self._has_taken_press = False
        self._follows_current = False  # The user has not scrolled since the last `go_to`.
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.selectionModel().selectionChanged.connect(self._note_selection)
        self.selectionModel().currentChanged.connect(self._note_selection)
        table.modelReset.connect(self._note_selection)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.actionTriggered.connect(self._stop_following)

    def pin_labels(self) -> PinnedLabels:
        """From now on, keep the labels in view while the numbers scroll sideways."""
        self.pinned = PinnedLabels(self, self.table)
        self.pinned.setItemDelegate(CellDelegate(self))
        self.fitted.connect(self.pinned.place)
        return self.pinned

    def sizeHint(self) -> QSize:
        """Ask for the height of all the rows, filtered or not, so that filtering moves nothing."""
        lines = self.table.shape[0] if self.table.transposed else self.table.filter.labels.row_count
        return QSize(super().sizeHint().width(), self.height_for(min(lines, _MOST_ROWS_ASKED_FOR)))

    def current(self) -> tuple[int, int]:
        """Return the table row and the state of the current cell."""
        return self.table.locate(self.currentIndex().row(), self.currentIndex().column())

    def go_to(self, table_row: int, state: int) -> None:
        """Select just this cell, whose row the filter must not hide."""
        index = self.table.index(*self.table.position(table_row, state))
        self.setCurrentIndex(index)  # Shift extends the selection from here.
        self.selectionModel().select(index, _Select.ClearAndSelect)  # Ctrl or Shift may be down.
        self._follows_current = True
        self._scroll_to_current()

    def select_whole_state(self, state: int) -> None:
        """Select one state's numbers in all the rows that are shown."""
        self.selectAll()
        self._select_state(state)

    def selected_rows(self) -> RowNumbers:
        """Return the table rows that have a selected cell, in order.

        If the current cell is in none of them, return its row alone: that is where the user is looking.
        """
        spans = self._selected_lines()
        if not spans:
            return np.array([self.current()[0]])
        is_selected = np.zeros(len(self.table.filter.rows), dtype=bool)
        for span in spans:
            is_selected[span.start : span.stop] = True
        return self.table.filter.rows[is_selected]

    def selected_states(self) -> range:
        """Return the states from the first selected to the last. Labels alone stand for their whole rows."""
        fields = []
        for span in self._selection():
            fields.append(self.table.oriented(span.top(), span.left())[1])
            fields.append(self.table.oriented(span.bottom(), span.right())[1])
        if not fields:
            return range(self.current()[1], self.current()[1] + 1)
        if max(fields) < len(self.table.row_headings):
            return range(len(self.table.node.states))
        return range(self.table.nearest_state(min(fields)), self.table.nearest_state(max(fields)) + 1)

    def copy(self) -> None:
        numbers = self.table.node.table.rows[self.selected_rows()][:, self.selected_states()]
        copy_cells((numbers.T if self.table.transposed else numbers).tolist(), self.table)

    def shows_selection(self) -> bool:
        # The slider and an open field act on several rows while they have the focus.
        return self.hasFocus() or self._has_several_rows

    def field_opened(self) -> None:
        # A key or click that closes the field may change the selection before the text is entered.
        self.table.typing_rows = self.selected_rows()

    def following(self, index: QModelIndex, by_tab: bool) -> QModelIndex:
        """Stay with several selected rows, and move to their next state."""
        if not self._has_several_rows:
            return super().following(index, by_tab)
        self._select_state((self.current()[1] + 1) % len(self.table.node.states))
        return QModelIndex()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        self.table.forget_offer()
        super().closeEditor(editor, hint)

    def drop_field(self) -> None:
        """Close the field that is open in a cell, if there is one, without entering its text."""
        field = self.indexWidget(self.currentIndex())
        if field is not None:
            self.closeEditor(field, QAbstractItemDelegate.EndEditHint.NoHint)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.is_extending = False
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() == Qt.Key.Key_Escape and self._has_several_rows:
            self.go_to(*self.current())
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._is_on_number():
            self.table.typed.emit(self.selected_rows(), self.current()[1], 0.0)
        else:
            if _begins_number(event) and not self.table.picks_one_state:
                self._prepare_to_type()
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.is_extending = bool(event.modifiers() & _EXTEND)
        index = self.indexAt(event.position().toPoint())
        is_plain = event.button() == Qt.MouseButton.LeftButton and not self.is_extending
        self._has_taken_press = is_plain and self._picks_for_several_rows(index)
        if self._has_taken_press:
            self.selectionModel().setCurrentIndex(index, _Select.NoUpdate)
            self._select_state(self.current()[1])
            self.chosen.emit(index)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._has_taken_press:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._has_taken_press:
            super().mouseReleaseEvent(event)
            self._return_to_selection()
        self._has_taken_press = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.pinned is not None:
            self.pinned.place()
        if self._follows_current:
            self._scroll_to_current()  # A cell may be gone to before the view has its size.

    def scrollTo(self, index: AnyIndex, hint: _Hint = _Hint.EnsureVisible) -> None:
        """Scroll to a cell, and further if the pinned labels would cover it."""
        bar = self.horizontalScrollBar()
        before = bar.value()
        super().scrollTo(index, hint)
        covered = 0 if self.pinned is None else self.pinned.covered_width
        if not (covered and index.isValid()):
            return
        if index.column() < len(self.table.row_headings):
            bar.setValue(before)
        else:
            bar.setValue(bar.value() - max(covered - self.columnViewportPosition(index.column()), 0))

    def _scroll_to_current(self) -> None:
        self.horizontalScrollBar().setValue(0)
        self.scrollTo(self.currentIndex())

    def _stop_following(self) -> None:
        self._follows_current = False

    def _return_to_selection(self) -> None:
        """Move the current cell back into the selection, after Ctrl+click has taken its row out."""
        selection = self.selectionModel().selection()
        if selection.count() and not self._selection():
            span = selection.last()
            index = self.table.index(span.bottom(), span.left())
            self.selectionModel().setCurrentIndex(index, _Select.NoUpdate)

    def _samples(self) -> list[list[Cell]]:
        return widest_cells(self.table, super()._samples())

    def _row_heading_samples(self) -> list[Cell]:
        return [self.table.heading(row, False) for row in range(self.table.shape[0])]

    def _selection(self) -> list[QItemSelectionRange]:
        """Return the selection as rectangles, since it may have millions of cells.

        It counts as empty while the current cell's row is outside it.
        """
        selection = self.selectionModel().selection()
        spans = [selection.at(place) for place in range(selection.count())]
        line, _ = self.table.oriented(self.currentIndex().row(), self.currentIndex().column())
        return spans if any(line in self._lines_of(span) for span in spans) else []

    def _selected_lines(self) -> list[range]:
        return [self._lines_of(span) for span in self._selection()]

    def _lines_of(self, span: QItemSelectionRange) -> range:
        if self.table.transposed:
            return range(span.left(), span.right() + 1)
        return range(span.top(), span.bottom() + 1)

    def _select_state(self, state: int) -> None:
        """Move the selection and the current cell to this state, in the same rows."""
        table = self.table
        field = len(table.row_headings) + state
        selection = QItemSelection()
        for lines in self._selected_lines():
            selection.select(
                table.index(*table.oriented(lines[0], field)), table.index(*table.oriented(lines[-1], field))
            )
        index = table.index(*table.position(self.current()[0], state))
        if selection.isEmpty():
            selection.select(index, index)
        self.selectionModel().setCurrentIndex(index, _Select.NoUpdate)
        self.selectionModel().select(selection, _Select.ClearAndSelect)

    def _prepare_to_type(self) -> None:
        """Select just the cells that a typed number will go to, also if rows were picked by their labels."""
        if self.state() != QAbstractItemView.State.EditingState and self.table.shape[0]:
            self._select_state(self.current()[1])

    def _is_on_number(self) -> bool:
        return bool(self.table.flags(self.currentIndex()) & Qt.ItemFlag.ItemIsEditable)

    def _picks_for_several_rows(self, index: QModelIndex) -> bool:
        """Return True if a click here chooses a deterministic result for all the selected rows."""
        if not (self.table.picks_one_state and self._has_several_rows and index.isValid()):
            return False
        table_row, state = self.table.locate(index.row(), index.column())
        is_state = self.table.position(table_row, state) == (index.row(), index.column())
        return is_state and table_row in self.selected_rows()

    def _note_selection(self) -> None:
        ends = {line for lines in self._selected_lines() for line in (lines[0], lines[-1])}
        self._has_several_rows = len(ends) > 1
        self.selection_changed.emit()


def _begins_number(event: QKeyEvent) -> bool:
    is_shortcut = event.modifiers() & Qt.KeyboardModifier.ControlModifier
    return not is_shortcut and (event.text().isdigit() or event.text() in (".", ",", "-"))

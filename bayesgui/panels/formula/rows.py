"""The table of a node's formulas, with a row for each combination of the states that choose."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView

from bayesgui.model import Node
from bayesgui.widgets.grids.grid import GridView
from bayesgui.widgets.grids.grid_model import AnyIndex, Cell, GridModel

MOST_ROWS_IN_PANEL = 8


def states_in_row(node: Node, row: int) -> list[int]:
    """Return the state that each choosing parent has in a row."""
    sizes = node.formula.selector_sizes
    return [int(state) for state in np.unravel_index(row, sizes)] if sizes else []


class _Rows(GridModel):
    def __init__(self) -> None:
        super().__init__()
        self.selectors: list[Node] = []
        self.texts: list[str] = []
        self.unfinished: Mapping[int, str] = {}

    def cell(self, row: int, column: int) -> Cell:
        if column < len(self.selectors):
            states = np.unravel_index(row, [len(parent.states) for parent in self.selectors])
            return Cell(self.selectors[column].states[states[column]], tone="muted", left=True)
        # An empty bar makes this the column that takes the spare width.
        if row in self.unfinished:
            return Cell(self.unfinished[row], bar=0.0, tone="orange", left=True, tip="Not entered yet")
        return Cell(self.texts[row], bar=0.0, left=True)

    def heading(self, section: int, horizontal: bool) -> Cell:
        text = self.selectors[section].label if section < len(self.selectors) else "Formula"
        return Cell(text if horizontal else "", tone="muted", left=True)


class FormulaRows(GridView):
    """Shows the formulas and picks among them. They are typed in the editor's one field."""

    grid: _Rows

    row_picked = Signal(int)
    typing_begun = Signal(str)
    lines_pasted = Signal(list)

    _widest_column = 600

    def __init__(self) -> None:
        super().__init__(_Rows(), "Formulas", MOST_ROWS_IN_PANEL)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self._is_filling = False

    def fill(self, selectors: list[Node], texts: list[str], unfinished: Mapping[int, str], row: int) -> None:
        """Show these formulas, and make `row` the current one."""
        self._is_filling = True
        self.grid.selectors = selectors
        self.grid.texts = texts
        self.grid.unfinished = unfinished
        self.grid.announce((len(texts), len(selectors) + 1))
        self.fit()
        if self.currentIndex().row() != row:
            self.setCurrentIndex(self.grid.index(row, len(selectors)))
        self._is_filling = False

    def selected_rows(self) -> list[int]:
        return sorted({index.row() for index in self.selectedIndexes()})

    def shows_selection(self) -> bool:
        return True

    def currentChanged(self, current: AnyIndex, previous: AnyIndex) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._is_filling:
            self.row_picked.emit(current.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.text().strip() and event.text().isprintable():
            self.typing_begun.emit(event.text())
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(self.grid.texts[row] for row in self.selected_rows()))

    def paste(self) -> None:
        self.lines_pasted.emit(
            [line for line in QGuiApplication.clipboard().text().splitlines() if line.strip()]
        )

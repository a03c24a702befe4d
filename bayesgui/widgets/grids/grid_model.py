"""The cells of a grid, as Qt asks for them."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics

from bayesgui.widgets.basics import tooltip
from bayesgui.widgets.theme import theme

AnyIndex = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ANY_WIDTH = 100_000
_LONGEST_UNBROKEN = 6
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Cell(NamedTuple):
    """What one cell or heading shows."""

    text: str
    bar: float | None = None  # The bar behind the text has this length, from 0 to 1.
    tone: str = "text"  # The colour is this field of Theme.
    left: bool = False  # Names are aligned to the left, and numbers to the right.
    bold: bool = False
    editable: str | None = None  # This is the text to edit, which may be more exact than the one shown.
    tip: str = ""


class GridModel(QAbstractTableModel):
    """A table of Cells. Subclasses give `cell` and `heading`, and `enter` if they can be edited."""

    shape = (0, 0)
    # The view sets these: whether the columns' headings take two lines, and the widths that they must fit.
    folded = False
    widths: Sequence[int] = ()

    def cell(self, row: int, column: int) -> Cell:
        """Return a cell. The view calls this whenever it paints or measures one, so it must be quick."""
        raise NotImplementedError

    def heading(self, section: int, horizontal: bool) -> Cell:
        """Return the heading of a column if `horizontal`, or else of a row."""
        raise NotImplementedError

    def names_in(self, column: int) -> Collection[str]:
        """Return the texts that a shortened name in this column must differ from, by default none."""
        return ()

    def shown_heading(self, section: int, horizontal: bool) -> Cell:
        """Return a heading as it is drawn: if the headings are folded, broken and cut to fit its column."""
        cell = self.heading(section, horizontal)
        if not (horizontal and self.folded):
            return cell
        room = self.widths[section] - 16 if section < len(self.widths) else _ANY_WIDTH
        if self.widths and text_width(cell.text, cell.bold) <= room:
            lines = [cell.text]
        else:
            lines = _in_two_lines(cell.text).split("\n")
        text = "\n".join(lines)
        if text_width(text, cell.bold) > room:
            metrics = QFontMetrics(font_of(cell))
            text = "\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines)
        return cell._replace(text=text, tip=cell.tip or cell.text)

    def accepts(self, text: str) -> bool:
        """Return True if typed text may be passed to `enter`. By default, any text may."""
        return True

    def enter(self, row: int, column: int, text: str) -> None:
        """Take the text that the user has typed into a cell, once `accepts` has allowed it."""
        raise NotImplementedError

    def following(self, row: int, column: int, by_tab: bool) -> tuple[int, int]:
        """Return the cell that Enter or Tab leads to after typing. By default, it is the one below."""
        return row + 1, column

    def announce(self, shape: tuple[int, int]) -> None:
        """Tell the view that the cells have changed, and now have this shape."""
        if shape != self.shape:
            self.beginResetModel()
            self.shape = shape
            self.endResetModel()
        elif all(shape):
            self.dataChanged.emit(self.index(0, 0), self.index(shape[0] - 1, shape[1] - 1))

    def rowCount(self, parent: AnyIndex = _ROOT) -> int:
        return 0 if parent.isValid() else self.shape[0]

    def columnCount(self, parent: AnyIndex = _ROOT) -> int:
        return 0 if parent.isValid() else self.shape[1]

    def flags(self, index: AnyIndex) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        editable = index.isValid() and self.cell(index.row(), index.column()).editable is not None
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return _ROLES[role](self.cell(index.row(), index.column())) if role in _ROLES else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        horizontal = orientation == Qt.Orientation.Horizontal
        section_count = self.shape[1] if horizontal else self.shape[0]
        if role in _ROLES and 0 <= section < section_count:
            return _ROLES[role](self.shown_heading(section, horizontal))
        return None

    def setData(self, index: AnyIndex, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if not self.accepts(value):
            return False
        self.enter(index.row(), index.column(), value)
        return True


class StaticGrid(GridModel):
    """A grid of a few cells that are all made beforehand. `edited` gives the row, column and typed text."""

    edited = Signal(int, int, str)

    def __init__(self) -> None:
        super().__init__()
        self._headings: list[Cell] = []
        self.lines: list[list[Cell]] = []

    def fill(self, headings: list[Cell], lines: list[list[Cell]]) -> None:
        self._headings = [heading._replace(tone="muted") for heading in headings]
        self.lines = lines
        self.announce((len(lines), len(lines[0] if lines else headings)))

    def enter(self, row: int, column: int, text: str) -> None:
        self.edited.emit(row, column, text)

    def cell(self, row: int, column: int) -> Cell:
        return self.lines[row][column]

    def names_in(self, column: int) -> Collection[str]:
        return {line[column].text for line in self.lines}

    def heading(self, section: int, horizontal: bool) -> Cell:
        return self._headings[section] if horizontal and self._headings else Cell("")


def _in_two_lines(text: str) -> str:
    """Break text between the words nearest to its middle. A single word stays whole."""
    if len(text) <= _LONGEST_UNBROKEN:
        return text
    breaks = [found.end() for found in re.finditer(r"[ _/-](?=[^▾])|[a-z](?=[A-Z])", text)]
    if breaks:
        at = min(breaks, key=lambda place: abs(2 * place - len(text)))
        return f"{text[:at].rstrip()}\n{text[at:]}"
    return text


def font_of(cell: Cell) -> QFont:
    font = QFont()
    font.setWeight(QFont.Weight.DemiBold if cell.bold else QFont.Weight.Normal)
    return font


@lru_cache(maxsize=10_000)
def text_width(text: str, bold: bool) -> int:
    """Return the width in pixels of the text's longest line."""
    metrics = QFontMetrics(font_of(Cell("", bold=bold)))
    return max(map(metrics.horizontalAdvance, text.split("\n")))


_ROLES: dict[int, Callable[[Cell], object]] = {
    Qt.ItemDataRole.DisplayRole: lambda cell: cell.text,
    Qt.ItemDataRole.EditRole: lambda cell: cell.editable,
    Qt.ItemDataRole.ToolTipRole: lambda cell: tooltip(cell.tip or cell.editable or cell.text),
    Qt.ItemDataRole.TextAlignmentRole: lambda cell: LEFT if cell.left else RIGHT,
    Qt.ItemDataRole.ForegroundRole: lambda cell: QColor(getattr(theme(), cell.tone)),
    Qt.ItemDataRole.FontRole: font_of,
}

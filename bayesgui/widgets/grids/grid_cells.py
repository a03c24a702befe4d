"""Paints and edits the cells of a grid."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QWidget

from bayesgui.widgets.grids.grid_model import LEFT, RIGHT, AnyIndex, font_of, text_width
from bayesgui.widgets.lists import EnterDelegate
from bayesgui.widgets.names import fitted, wrapped
from bayesgui.widgets.theme import mix, theme

if TYPE_CHECKING:
    from bayesgui.widgets.grids.grid import GridView

PADDING = 8
_TALLEST_BAR = 20


class CellDelegate(EnterDelegate):
    """Paints a cell with its bar, and lets the grid's model check typed text and choose the next cell."""

    def __init__(self, view: "GridView") -> None:
        super().__init__(view)
        self._view = view

    def accepts(self, text: str) -> bool:
        return self._view.grid.accepts(text)

    def following(self, index: QModelIndex, by_tab: bool) -> QModelIndex:
        return self._view.following(index, by_tab)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: AnyIndex) -> QWidget:
        self._view.field_opened()
        return super().createEditor(parent, option, index)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        cell = self._view.grid.cell(index.row(), index.column())
        colours = theme()
        box = QRectF(option.rect).adjusted(0, self._view.caption_height, 0, 0)
        painter.save()
        painter.setOpacity(1.0 if self._view.isEnabled() else 0.4)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected and self._view.shows_selection():
            painter.fillRect(box, mix(colours.accent, colours.surface, 0.18))
        if cell.bar:
            margin = max((box.height() - _TALLEST_BAR) / 2, 4)
            bar = box.adjusted(3, margin, -3, -margin)
            full_width = min(bar.width(), self._view.bar_room - 6)
            bar.setWidth(max(full_width * min(cell.bar, 1), 1))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.wash))
            painter.drawRoundedRect(bar, 3, 3)
        if index == self._view.currentIndex() and (cell.editable is not None or self._view.hasFocus()):
            painter.setPen(QPen(QColor(colours.accent if self._view.hasFocus() else colours.rim), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 4, 4)
        painter.setFont(font_of(cell))
        painter.setPen(QColor(getattr(colours, cell.tone)))
        box.adjust(PADDING, 0, -PADDING, 0)
        text = self.shown_text(index, box)
        painter.drawText(box, LEFT if cell.left else RIGHT, text)
        painter.restore()

    def shown_text(self, index: AnyIndex, box: QRectF) -> str:
        """Return a cell's text as it fits the box. A name takes two lines if the box has the height."""
        grid = self._view.grid
        cell = grid.cell(index.row(), index.column())
        room = int(box.width())
        width = partial(text_width, bold=cell.bold)
        if width(cell.text) <= room:
            return cell.text
        metrics = QFontMetrics(font_of(cell))
        if not cell.left:
            # The end of a number may be its exponent.
            return metrics.elidedText(cell.text, Qt.TextElideMode.ElideMiddle, room)
        others = grid.names_in(index.column())
        if box.height() < 2 * metrics.height():
            return fitted(cell.text, others, room, width)
        return "\n".join(wrapped(cell.text, others, room, width))

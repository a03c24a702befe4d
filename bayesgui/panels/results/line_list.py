"""A list of results, in which each line leads to its node."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from bayesgui.model import Id
from bayesgui.panels.results.line_painter import LinePainter
from bayesgui.panels.results.lines import Line
from bayesgui.widgets.basics import tooltip
from bayesgui.widgets.grids.grid_model import RIGHT, AnyIndex, text_width
from bayesgui.widgets.lists import ENTER_KEYS, ClickableList
from bayesgui.widgets.theme import theme

_LINE_HEIGHT = 24
_CURVE_ROW_HEIGHT = 116
_LINK_GAP = 12


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "LineList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        lines = self._view.lines
        if index.row() < len(lines) and lines[index.row()].curves:
            return QSize(0, _CURVE_ROW_HEIGHT)
        return QSize(0, max(_LINE_HEIGHT, option.fontMetrics.height() + 6))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        view = self._view
        if view.lines[index.row()].curves:  # Its owner puts a widget there.
            return
        view.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, view)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(1.0 if view.isEnabled() else 0.4)
        view.line_painter.paint(painter, index.row(), option.rect)
        is_pointed_at = option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_Selected)
        if view.has_link(index.row()) and (
            is_pointed_at or view.lines[index.row()].subject.node == view.marked
        ):
            painter.setPen(QColor(theme().accent))
            painter.drawText(option.rect.adjusted(0, 0, -4, 0), RIGHT, view.link)
        painter.restore()


class LineList(ClickableList):
    """Lines in aligned columns. The one under the pointer has a link, and so has that of the `marked` node.

    It only reports what the user wants, by the line. Its owner acts, and sets the lines again.
    """

    chosen = Signal(object)
    link_chosen = Signal(object)
    why_wanted = Signal(object)
    watch_toggled = Signal(object)
    removed = Signal(object)
    moved = Signal(object, int)  # It gives the line, and how many places down its watch should go.
    menu_wanted = Signal(object, QPoint)

    def __init__(self, name: str, most_rows: int) -> None:
        super().__init__(name, most_rows)
        self.setUniformItemSizes(False)
        self.setItemDelegate(_Delegate(self))
        self.lines: Sequence[Line] = ()
        self.link = ""
        self.marked: Id | None = None
        self.line_painter = LinePainter((), 0, 0)
        self._pressed: tuple[Line, QPoint] | None = None

    def set_lines(self, lines: Sequence[Line], link: str = "") -> None:
        self.lines = lines
        self.link = link
        self.set_texts([line.text for line in lines])
        for place, line in enumerate(lines):
            figures = _figures_in_words(line)
            self.item(place).setData(Qt.ItemDataRole.AccessibleDescriptionRole, figures)
            self.item(place).setToolTip(tooltip(f"{line.text}\n{figures}".strip()))
        if any(line.curves for line in lines):
            # The wheel should scroll the panel, and not a list of a few tall rows within it.
            self.setFixedHeight(sum(map(self.sizeHintForRow, range(len(lines)))) + 2 * self.frameWidth())
        self.scheduleDelayedItemsLayout()
        self.setVisible(bool(lines))
        self._lay_out()

    def mark(self, key: Id | None) -> None:
        self.marked = key
        self.viewport().update()

    def has_link(self, place: int) -> bool:
        return bool(self.link and self.lines[place].name)

    def link_rect(self, place: int) -> QRect:
        box = self.visualItemRect(self.item(place))
        box.setLeft(self.line_painter.columns.link)
        return box

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        point = event.position().toPoint()
        place = self.indexAt(point).row()
        self._pressed = None
        if place >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = self.lines[place], point

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore a second click, which could remove the line that has just moved up under the pointer."""
        self._pressed = None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Choose the line or its link, or move the line to where it was dragged."""
        super().mouseReleaseEvent(event)
        if self._pressed is None or not self.lines:
            return
        line, start = self._pressed
        self._pressed = None
        point = event.position().toPoint()
        place = self._place_nearest(point)
        if (point - start).manhattanLength() >= QApplication.startDragDistance():
            if line.place != self.lines[place].place:
                self.moved.emit(line, self.lines[place].place - line.place)
        elif self.has_link(place) and self.link_rect(place).contains(point):
            self.link_chosen.emit(self.lines[place])
        else:
            self.chosen.emit(self.lines[place])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.currentRow() < 0:
            super().keyPressEvent(event)
            return
        line = self.lines[self.currentRow()]
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if steps and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.moved.emit(line, steps)
        elif event.key() in ENTER_KEYS:
            self.chosen.emit(line)
        elif event.text() == "?":
            self.why_wanted.emit(line)
        elif event.key() == Qt.Key.Key_W:
            self.watch_toggled.emit(line)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.removed.emit(line)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        place = self.currentRow()
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            place = self.indexAt(event.pos()).row()
        if place >= 0:
            self.menu_wanted.emit(self.lines[place], event.globalPos())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self.lines and event.reason() != Qt.FocusReason.MouseFocusReason:
            self.setCurrentRow(max(self.currentRow(), 0))
            self.currentItem().setSelected(True)

    def _place_nearest(self, point: QPoint) -> int:
        tops = [self.visualItemRect(self.item(place)).top() for place in range(len(self.lines))]
        return max(bisect_right(tops, point.y()) - 1, 0)

    def _lay_out(self) -> None:
        link_width = text_width(self.link, False) + _LINK_GAP if self.link else 0
        self.line_painter = LinePainter(self.lines, self.viewport().width(), link_width)
        self.viewport().update()


def _figures_in_words(line: Line) -> str:
    """Return a line's figures for its tooltip and for screen readers."""
    if line.before:
        return f"from {line.before} to {line.figure}"
    if line.change:
        return f"{line.figure}, {line.change.replace('▲', 'up').replace('▼', 'down')}"
    return line.figure

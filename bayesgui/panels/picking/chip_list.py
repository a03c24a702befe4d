"""A list in which each row is a name, followed by chips that can be clicked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from bayesgui.widgets.basics import styled
from bayesgui.widgets.grids.grid_model import LEFT, AnyIndex, Cell, font_of, text_width
from bayesgui.widgets.theme import mix, theme

WIDTH = 580
_INSET = 8
_NAME_WIDTH = 245
_RIGHT_EDGE = WIDTH - 16  # This leaves room for the scroll bar.
_LINE_HEIGHT = 28
_CHIP_HEIGHT = 22
_CHIP_PADDING = 20
_CHIP_GAP = 4


class Chip(NamedTuple):
    """Something to choose for a node. `run` is told whether Shift was held."""

    text: str
    run: Callable[[bool], object]
    is_on: bool = False
    is_struck: bool = False
    keeps_typing: bool = False  # It begins some words in the field, and chooses nothing yet.


class Row(NamedTuple):
    name: str
    chips: Sequence[Chip]
    suggested: int = 0  # Enter chooses this chip, until the user moves to another.
    is_bold: bool = False


def _chip_boxes(row: Row) -> list[QRect]:
    """Lay a row's chips out beside its name, or below a long one, on as many lines as they need."""
    left = _NAME_WIDTH + _INSET
    x = left
    y = (_LINE_HEIGHT - _CHIP_HEIGHT) // 2
    # The bold width is taken, so that no chip moves from under the pointer when the name turns bold.
    if text_width(row.name, True) > _NAME_WIDTH - _INSET:
        y += _CHIP_HEIGHT
    boxes = []
    for chip in row.chips:
        width = min(text_width(chip.text, False) + _CHIP_PADDING, _RIGHT_EDGE - left)
        if x + width > _RIGHT_EDGE:
            x = left
            y += _CHIP_HEIGHT + _CHIP_GAP
        boxes.append(QRect(x, y, width, _CHIP_HEIGHT))
        x += width + _CHIP_GAP
    return boxes


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "ChipList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        return QSize(0, self._view.row_height(index.row()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        view = self._view
        row = view.rows[index.row()]
        colours = theme()
        is_current = index.row() == view.currentIndex().row()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_current:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(mix(colours.accent, colours.surface, 0.1))
            painter.drawRoundedRect(option.rect, 5, 5)
        painter.translate(option.rect.topLeft())
        painter.setFont(font_of(Cell("", bold=row.is_bold)))
        painter.setPen(QColor(colours.text))
        _write(painter, QRect(_INSET, 0, _RIGHT_EDGE - _INSET, _LINE_HEIGHT), row.name, LEFT)
        for place, (chip, box) in enumerate(zip(row.chips, _chip_boxes(row), strict=True)):
            is_suggested = is_current and place == view.current_chip
            _paint_chip(painter, chip, box, is_suggested, view.hovered == (index.row(), place))
        painter.restore()


def _paint_chip(painter: QPainter, chip: Chip, box: QRect, is_current: bool, is_hovered: bool) -> None:
    colours = theme()
    fill = colours.wash if is_hovered else colours.raised
    painter.setBrush(QColor(colours.text if chip.is_on else fill))
    painter.setPen(QPen(QColor(colours.accent), 2) if is_current else QPen(Qt.PenStyle.NoPen))
    painter.drawRoundedRect(QRectF(box), _CHIP_HEIGHT / 2, _CHIP_HEIGHT / 2)
    font = font_of(Cell(""))
    font.setStrikeOut(chip.is_struck)
    painter.setFont(font)
    painter.setPen(QColor(colours.surface if chip.is_on else colours.text))
    _write(painter, box.adjusted(6, 0, -6, 0), chip.text, Qt.AlignmentFlag.AlignCenter)


def _write(painter: QPainter, box: QRect, text: str, align: Qt.AlignmentFlag) -> None:
    painter.drawText(
        box, align, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
    )


class ChipList(QListView):
    """Rows of chips. It never takes the keyboard, which stays in the field that searches it."""

    chip_clicked = Signal(object, bool)  # It gives the chip, and whether Shift was held.

    def __init__(self, name: str) -> None:
        super().__init__()
        styled(self, "plain")
        self.rows: Sequence[Row] = ()
        self.current_chip = 0
        self.hovered: tuple[int, int] | None = None
        self._spoken = QStringListModel(self)  # Screen readers get each row as text.
        self.setModel(self._spoken)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self.setFixedWidth(WIDTH)

    def set_rows(self, rows: Sequence[Row]) -> None:
        """Show these rows. If there are as many as before, the list stays where it was scrolled to."""
        texts = [f"{row.name}: {', '.join(chip.text for chip in row.chips)}" for row in rows]
        self.rows = rows
        if len(texts) != self._spoken.rowCount():
            self._spoken.setStringList(texts)
        elif texts != self._spoken.stringList():
            for place, text in enumerate(texts):
                self._spoken.setData(self._spoken.index(place), text)
            self.scheduleDelayedItemsLayout()
        self.viewport().update()

    def row_height(self, place: int) -> int:
        boxes = _chip_boxes(self.rows[place])
        return boxes[-1].bottom() + 1 + (_LINE_HEIGHT - _CHIP_HEIGHT) // 2

    def chip_rect(self, place: int, chip: int) -> QRect:
        corner = self.visualRect(self._spoken.index(place)).topLeft()
        return _chip_boxes(self.rows[place])[chip].translated(corner)

    def go_to_row(self, place: int) -> None:
        """Make a row and its suggested chip current, or with -1 none."""
        self.setCurrentIndex(self._spoken.index(place))
        self.current_chip = self.rows[place].suggested if place >= 0 else 0
        self.viewport().update()

    def step_chip(self, step: int) -> None:
        place = self.currentIndex().row()
        if place >= 0:
            self.current_chip = (self.current_chip + step) % len(self.rows[place].chips)
            self.viewport().update()

    def current(self) -> Chip | None:
        place = self.currentIndex().row()
        if place < 0 or self.current_chip >= len(self.rows[place].chips):
            return None
        return self.rows[place].chips[self.current_chip]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._chip_at(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        found = self._chip_at(point)
        if found is None:
            self.go_to_row(self.indexAt(point).row())
        elif event.button() == Qt.MouseButton.LeftButton:
            place, chip = found
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.chip_clicked.emit(self.rows[place].chips[chip], shift)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second click, which would take back what the first one chose."""

    def _hover(self, hovered: tuple[int, int] | None) -> None:
        if hovered != self.hovered:
            self.hovered = hovered
            cursor = Qt.CursorShape.PointingHandCursor if hovered else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(cursor)
            self.viewport().update()

    def _chip_at(self, point: QPoint) -> tuple[int, int] | None:
        index = self.indexAt(point)
        if not index.isValid():
            return None
        within_row = point - self.visualRect(index).topLeft()
        for chip, box in enumerate(_chip_boxes(self.rows[index.row()])):
            if box.contains(within_row):
                return index.row(), chip
        return None

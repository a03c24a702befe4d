"""A list of ranked things, each with a bar and a figure, and perhaps a line of buttons below."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from bayesgui.widgets.basics import literal, tooltip, transient_menu
from bayesgui.widgets.lists import ENTER_KEYS, ClickableList, ListEntry
from bayesgui.widgets.names import fitted
from bayesgui.widgets.theme import theme

AnyIndex = QModelIndex | QPersistentModelIndex

MORE = "more ▾"
_MARGIN = 8
_GAP = 5
_BAR = QSize(64, 8)
_BUTTON_PADDING = 8
_WIDEST_BUTTON = 130
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


@dataclass(frozen=True)
class Ranked:
    """One row of a RankedList. `run` answers a click on its text, and `bar` is from 0 to 1."""

    text: str
    run: Callable[[], object]
    bar: float
    figure: str
    tip: str = ""
    choices: Sequence[ListEntry] = ()


class RankedList(ClickableList):
    """Shows Ranked rows. Left and Right pick one of a row's buttons, and Enter presses it or runs the row."""

    def __init__(self, name: str, most_rows: int, has_buttons: bool = False) -> None:
        super().__init__(name, most_rows)
        self.has_buttons = has_buttons
        self.entries: list[Ranked] = []
        self.figure_width = 0
        self.picked = -1  # This is the current row's button that Enter presses, or -1 for the row itself.
        self.pointer: QPoint | None = None
        self._pressed: tuple[str, int] | None = None
        self.setItemDelegate(_RankedDelegate(self))
        self.setMouseTracking(True)
        self.currentRowChanged.connect(lambda: self._pick(-1))

    def set_entries(self, entries: Iterable[Ranked]) -> None:
        """Show these rows. If their order is new, the list goes back to its top."""
        self.entries = list(entries)
        texts = [entry.text for entry in self.entries]
        is_new_order = texts != self.texts()
        self.set_texts(texts)
        metrics = self.fontMetrics()
        self.figure_width = max(
            (metrics.horizontalAdvance(entry.figure) for entry in self.entries), default=0
        )
        for i, entry in enumerate(self.entries):
            words = [entry.figure, entry.tip, *(choice.text for choice in entry.choices)]
            self.item(i).setData(Qt.ItemDataRole.AccessibleDescriptionRole, ", ".join(filter(None, words)))
            self.item(i).setToolTip(tooltip(f"{entry.text}\n{entry.tip}".strip()))
        if is_new_order:
            self.setCurrentRow(0 if self.hasFocus() else -1)
            self._pick(-1)
            self.scrollToTop()
        self.setVisible(bool(texts))
        self.viewport().update()

    def line_height(self) -> int:
        return self.fontMetrics().height() + 8

    def buttons(self, row: int) -> list[tuple[str, QRect]]:
        """Return the text and the box of each of a row's buttons. Those that do not fit give way to MORE."""
        choices = self.entries[row].choices
        box = self.visualItemRect(self.item(row))
        right = box.right() - _MARGIN
        top = box.top() + self.line_height()

        def button(text: str, left: int) -> tuple[str, QRect]:
            width = min(self.fontMetrics().horizontalAdvance(text) + 2 * _BUTTON_PADDING + 2, _WIDEST_BUTTON)
            return text, QRect(left, top, width, self.line_height() - 2)

        buttons = []
        left = box.left() + _MARGIN
        for choice in choices:
            text, place = button(choice.text, left)
            if place.right() > right:
                break
            buttons.append((text, place))
            left = place.right() + _GAP
        if len(buttons) == len(choices):
            return buttons
        while buttons and button(MORE, left)[1].right() > right:
            left = buttons.pop()[1].left()
        return [*buttons, button(MORE, left)]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = self._under(event.position().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Do nothing, since the first click may have put another row under the pointer."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        pressed = self._pressed
        self._pressed = None
        if pressed is not None and pressed == self._under(point):
            self._run(self.indexAt(point).row(), pressed[1])
        self.clearSelection()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointer = event.position().toPoint()
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentRow()
        step = _STEPS.get(Qt.Key(event.key()))
        if row >= 0 and step:
            self._pick(min(max(self.picked + step, -1), len(self.buttons(row)) - 1))
        elif row >= 0 and event.key() in (*ENTER_KEYS, Qt.Key.Key_Space):
            self._run(row, min(self.picked, len(self.buttons(row)) - 1))
        else:
            super().keyPressEvent(event)

    def _pick(self, button: int) -> None:
        self.picked = button
        self.viewport().update()

    def _under(self, point: QPoint) -> tuple[str, int] | None:
        """Return the text of the row at a point and the number of the button there, or -1 for none."""
        row = self.indexAt(point).row()
        if row < 0:
            return None
        for button, (_, box) in enumerate(self.buttons(row)):
            if box.contains(point):
                return self.entries[row].text, button
        return self.entries[row].text, -1

    def _run(self, row: int, button: int) -> None:
        entry = self.entries[row]
        if button < 0:
            entry.run()
            return
        text, box = self.buttons(row)[button]
        if text is not MORE:
            entry.choices[button].run()
            return
        menu = transient_menu(self)
        for choice in entry.choices[button:]:
            menu.addAction(literal(choice.text), choice.run)
        menu.popup(self.viewport().mapToGlobal(box.bottomLeft()))


class _RankedDelegate(QStyledItemDelegate):
    """Paints the rows of a RankedList."""

    def __init__(self, view: RankedList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        line = self._view.line_height()
        return QSize(0, 2 * line + 4 if self._view.has_buttons else line)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        view = self._view
        view.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, view)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not view.isEnabled():
            painter.setOpacity(0.45)
        line = option.rect.adjusted(_MARGIN, 0, -_MARGIN, 0)
        line.setHeight(view.line_height())
        entry = view.entries[index.row()]
        room = line.adjusted(0, 0, -view.figure_width - _MARGIN, 0)
        others = [other.text for other in view.entries]
        if view.has_buttons:
            _paint_text_over_bar(painter, entry, others, room)
        else:
            _paint_text_beside_bar(painter, entry, others, room)
        painter.drawText(line, _ONE_LINE | Qt.AlignmentFlag.AlignRight, entry.figure)
        is_hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        has_keyboard = view.hasFocus() and index.row() == view.currentRow()
        choices = [choice.text for choice in entry.choices]
        for button, (text, box) in enumerate(view.buttons(index.row())):
            is_pointed_at = is_hovered and view.pointer is not None and box.contains(view.pointer)
            _paint_button(
                painter, text, choices, box, is_lit=is_pointed_at or (has_keyboard and button == view.picked)
            )
        painter.restore()


def _paint_text_over_bar(painter: QPainter, entry: Ranked, others: list[str], room: QRect) -> None:
    """Paint a row's bar behind its text, which leaves the most room for a long name."""
    bar = QRectF(room).adjusted(-4, 2, 4, -3)
    _paint_bar(painter, bar, entry.bar, theme().wash)
    _paint_text(painter, entry.text, others, room.adjusted(0, 0, 4, 0))


def _paint_text_beside_bar(painter: QPainter, entry: Ranked, others: list[str], room: QRect) -> None:
    track = QRectF(room.right() - _BAR.width(), room.center().y() - 3, _BAR.width(), _BAR.height())
    _paint_bar(painter, track, 1.0, theme().line)
    _paint_bar(painter, track, entry.bar, theme().accent)
    _paint_text(painter, entry.text, others, room.adjusted(0, 0, -_BAR.width() - _MARGIN, 0))


def _paint_bar(painter: QPainter, track: QRectF, share: float, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(track.adjusted(0, 0, (share - 1) * track.width(), 0), 3, 3)


def _paint_text(painter: QPainter, text: str, others: list[str], room: QRect) -> None:
    shown = fitted(text, others, room.width(), painter.fontMetrics().horizontalAdvance)
    painter.setPen(QColor(theme().text))
    painter.drawText(room, _ONE_LINE, shown)


def _paint_button(painter: QPainter, text: str, others: list[str], box: QRect, is_lit: bool) -> None:
    painter.setPen(QPen(QColor(theme().accent if is_lit else theme().rim), 1))
    painter.setBrush(QColor(theme().accent if is_lit else theme().surface))
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
    painter.setPen(QColor(theme().surface if is_lit else theme().accent))
    room = box.width() - 2 * _BUTTON_PADDING
    shown = fitted(text, others, room, painter.fontMetrics().horizontalAdvance)
    painter.drawText(box, _ONE_LINE | Qt.AlignmentFlag.AlignHCenter, shown)

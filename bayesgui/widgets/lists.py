"""Lists that are as tall as their entries, up to a limit."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QDropEvent, QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from bayesgui.widgets.basics import styled, tooltip
from bayesgui.widgets.names import fitted
from bayesgui.widgets.theme import theme

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole


@dataclass(frozen=True)
class ListEntry:
    """A line of a LinkList, with what a click on it does."""

    text: str
    run: Callable[[], object]
    detail: str = ""
    keywords: str = ""  # These are searched, but not shown.


class EnterDelegate(QStyledItemDelegate):
    """An editor in which Enter or Tab commits the text and moves on, so a list is typed in one go."""

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        key = None
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            key = event.key()
        if key not in (*ENTER_KEYS, Qt.Key.Key_Tab) or not isinstance(editor, QLineEdit):
            return super().eventFilter(editor, event)
        view = self.parent()
        assert isinstance(view, QAbstractItemView)
        if self.accepts(editor.text()):
            editor.setModified(True)  # Enter confirms the text, also if it is as it was.
            self.commitData.emit(editor)
            self.closeEditor.emit(editor)
            following = self.following(view.currentIndex(), key == Qt.Key.Key_Tab)
            if following.isValid():
                view.setCurrentIndex(following)
        return True

    def setModelData(
        self, editor: QWidget, model: QAbstractItemModel, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        """Pass the text to the model, unless the field was only opened and left."""
        if not isinstance(editor, QLineEdit) or editor.isModified():
            super().setModelData(editor, model, index)

    def accepts(self, text: str) -> bool:
        """Return True if Enter or Tab may commit this text. By default, any text will do."""
        return True

    def following(self, index: QModelIndex, by_tab: bool) -> QModelIndex:
        """Return the item to move to after a commit. By default, it is the one below."""
        return index.siblingAtRow(index.row() + 1)


class FittedList(QListWidget):
    """A list that is as tall as its entries, up to `most_rows` of them."""

    def __init__(self, name: str, most_rows: int = 8) -> None:
        super().__init__()
        self._most_rows = most_rows
        self.subject: object = None
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def texts(self) -> list[str]:
        return [self.item(i).text() for i in range(self.count())]

    def set_texts(self, texts: Sequence[str], subject: object = None) -> None:
        """Show these texts, which are about `subject`.

        A new subject also drops the selection, and any edit in progress.
        """
        if subject != self.subject:
            self.subject = subject
            self.reset()
        # Items are kept, since one of them may be in the middle of reporting a click or an edit.
        with QSignalBlocker(self):
            while self.count() > len(texts):
                self.takeItem(self.count() - 1)
            for i, text in enumerate(texts):
                if i == self.count():
                    self.addItem(text)
                    self.item(i).setFlags(self.item(i).flags() | Qt.ItemFlag.ItemIsEditable)
                self.item(i).setText(text)
        self.ensurePolished()
        row_height = max(self.sizeHintForRow(0), 0)
        self.setFixedHeight(min(len(texts), self._most_rows) * row_height + 2 * self.frameWidth())


class ClickableList(FittedList):
    """A list without a frame, whose rows act when clicked. One shows as selected only for the keyboard."""

    def __init__(self, name: str, most_rows: int) -> None:
        super().__init__(name, most_rows)
        styled(self, "plain")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        item = self.currentItem()
        if item and event.reason() != Qt.FocusReason.MouseFocusReason:
            item.setSelected(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.clearSelection()


class _DetailDelegate(QStyledItemDelegate):
    """Writes an entry's detail after its text, in a quieter colour."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        option.widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        box = option.rect.adjusted(8, 0, -8, 0)
        metrics = option.fontMetrics
        detail = index.data(_DETAIL) or ""
        detail_width = min(metrics.horizontalAdvance(detail) + 16, box.width() // 2) if detail else 0
        text = index.data()
        room = box.width() - detail_width
        if metrics.horizontalAdvance(text) > room:
            others = [index.sibling(row, 0).data() for row in range(index.model().rowCount())]
            text = fitted(text, others, room, metrics.horizontalAdvance)
        one_line = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        painter.setPen(QColor(theme().text))
        painter.drawText(box, one_line, text)
        box.setLeft(box.left() + metrics.horizontalAdvance(text) + 14)
        painter.setPen(QColor(theme().muted))
        painter.drawText(box, one_line, metrics.elidedText(detail, Qt.TextElideMode.ElideRight, box.width()))


class LinkList(ClickableList):
    """A list in which each entry does something on a click or Enter."""

    def __init__(self, name: str, most_rows: int = 8) -> None:
        super().__init__(name, most_rows)
        self.setItemDelegate(_DetailDelegate(self))
        self._entries: list[ListEntry] = []
        self.itemClicked.connect(self.run_current)

    def set_entries(self, entries: Iterable[ListEntry]) -> None:
        self._entries = list(entries)
        self.set_texts([entry.text for entry in self._entries])
        for i, entry in enumerate(self._entries):
            self.item(i).setData(_DETAIL, entry.detail)
            self.item(i).setToolTip(tooltip(f"{entry.text}\n{entry.detail}".strip()))

    def run_current(self) -> None:
        current = self.currentRow()
        if current >= 0:
            self.clearSelection()
            self._entries[current].run()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.run_current()
        else:
            super().keyPressEvent(event)


class OrderList(FittedList):
    """A list whose entries the user can reorder, rename and remove.

    It only reports what the user wants. Its owner makes the edit, and sets the texts again.
    """

    reordered = Signal(list)  # It gives the old positions, in their new order.
    renamed = Signal(int, str)
    removed = Signal(int)

    def __init__(self, name: str, editable: bool = False) -> None:
        super().__init__(name, most_rows=5)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        if editable:
            trigger = QAbstractItemView.EditTrigger
            self.setEditTriggers(
                trigger.DoubleClicked
                | trigger.SelectedClicked
                | trigger.EditKeyPressed
                | trigger.AnyKeyPressed
            )
            self.setItemDelegate(EnterDelegate(self))
        self.setTabKeyNavigation(False)
        self.itemChanged.connect(self._edited)

    def move_current(self, steps: int) -> None:
        self._move(self.currentRow(), self.currentRow() + steps)

    def remove_current(self) -> None:
        if self.currentRow() >= 0:
            self.removed.emit(self.currentRow())

    def start_editing(self, position: int) -> None:
        self.setFocus()
        self.setCurrentRow(position)
        if position < self.count():
            self.editItem(self.item(position))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if steps and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.move_current(steps)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_current()
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        old = self.currentRow()
        top = self.visualItemRect(self.item(0)).top()
        gap = round((event.position().y() - top) / self.sizeHintForRow(0))
        # The entries below the dragged one move up when it leaves.
        new = gap - 1 if gap > old else gap
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.setState(QAbstractItemView.State.NoState)
        self._move(old, min(max(new, 0), self.count() - 1))

    def _move(self, old: int, new: int) -> None:
        if old >= 0 and 0 <= new < self.count():
            order = list(range(self.count()))
            order.insert(new, order.pop(old))
            self.reordered.emit(order)
            self.setCurrentRow(new)

    def _edited(self, item: QListWidgetItem) -> None:
        self.renamed.emit(self.row(item), item.text().strip())

"""Typing on the canvas: a node's name, or a note."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from bayesgui.canvas.painting.tools import font
from bayesgui.document import Document
from bayesgui.model import Id
from bayesgui.widgets.basics import PASSING_LOSSES_OF_FOCUS, styled
from bayesgui.widgets.formula.name_help import NameHelp
from bayesgui.widgets.lists import ENTER_KEYS

# A field is at least this large in the viewport, however far away the view is.
_NAME_FIELD = QSize(180, 28)
NOTE_FIELD = QSize(290, 96)
_TEXT_MARGIN = 30
_HELP_WIDTH = 380


class InPlaceEditor(QObject):
    """A text field over the canvas. Leaving it keeps the text.

    In a name, Enter keeps the text too and Escape drops it. In a note, Escape keeps it.
    """

    toggled = Signal()  # The field has opened or closed.

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.field: QLineEdit | QPlainTextEdit | None = None
        self.help: NameHelp | None = None
        self.takes_states = False  # It is open on a node that was just added, so states can be typed too.
        self._keep: Callable[[str], bool] = lambda text: True

    def open(
        self,
        box: QRect,
        text: str,
        keep: Callable[[str], bool],
        is_note: bool = False,
        takes_states: bool = False,
    ) -> None:
        """Show a field in this box. `keep` is given the new text, and returns whether it accepts it."""
        self.finish()
        field = self.field = self._note_field(text) if is_note else self._name_field(text)
        self._keep = keep
        self.takes_states = takes_states
        field.setGeometry(QRect(box.topLeft(), box.size().expandedTo(NOTE_FIELD if is_note else _NAME_FIELD)))
        field.installEventFilter(self)
        field.selectAll()
        field.show()
        field.setFocus()
        self.toggled.emit()

    def help_with_formula(self, document: Document, key: Id, gesture: Hashable) -> NameHelp:
        """Let the open field take "Name = formula" for this node, and return the help for that."""
        field = self.field
        assert isinstance(field, QLineEdit)
        self.help = styled(NameHelp(document, field), "message")
        self.help.setParent(self._canvas)
        self.help.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        # A click on the help would otherwise give the keyboard to the canvas, and so end the typing.
        self.help.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.help.setFocusProxy(field)
        self.help.closing.connect(self.close)
        self.help.rearranged.connect(self._make_room)
        self.help.follow(key, gesture)
        return self.help

    def _make_room(self) -> None:
        """Widen the field for its text, and put the help under it, or above it at the foot of the view."""
        if self.field is None or self.help is None:
            return
        room = self._canvas.rect().adjusted(4, 4, -4, -4)
        box = self.field.geometry()
        needed = self.field.fontMetrics().horizontalAdvance(self._text()) + _TEXT_MARGIN
        box.setWidth(min(max(box.width(), needed), room.width()))
        box.moveRight(min(box.right(), room.right()))
        self.field.setGeometry(box)
        width = min(_HELP_WIDTH, room.width())
        height = self.help.heightForWidth(width)
        top = box.bottom() + 3 if box.bottom() + height < room.bottom() else box.top() - height - 2
        self.help.setGeometry(min(box.left(), room.right() - width), top, width, height)

    def finish(self) -> None:
        """Close the field, if one is open, and keep its text."""
        if self.field is not None:
            text = self._text()
            self.close()
            self._keep(text)

    def close(self) -> None:
        """Close the field, if one is open, and drop its text."""
        field = self.field
        if field is None:
            return
        self.field = None
        self.takes_states = False
        if field.hasFocus():
            self._canvas.setFocus()
        if self.help is not None:
            self.help.follow(None)
            self.help.deleteLater()
            self.help = None
        field.hide()
        field.deleteLater()
        self.toggled.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self.field:
            return False
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self.handle_key(event.key())
        if (
            isinstance(event, QFocusEvent)
            and event.lostFocus()
            and event.reason() not in PASSING_LOSSES_OF_FOCUS
        ):
            self.finish()
        return False

    def handle_key(self, key: int) -> bool:
        """Act on a key that ends the typing, and return whether it is one. A refused text stays open."""
        is_note = isinstance(self.field, QPlainTextEdit)
        keeps = key == Qt.Key.Key_Escape if is_note else key in ENTER_KEYS
        if keeps:
            if self._keep(self._text()):
                self.close()
        elif key == Qt.Key.Key_Escape:
            self.close()
        else:
            return False
        return True

    def _name_field(self, text: str) -> QLineEdit:
        field = QLineEdit(text, self._canvas)
        field.setAccessibleName("Name")
        field.setPlaceholderText("Name")
        field.setFont(font(14, bold=True))
        return field

    def _note_field(self, text: str) -> QPlainTextEdit:
        field = QPlainTextEdit(text, self._canvas)
        field.setAccessibleName("Note")
        field.setPlaceholderText("Type a note. Escape or a click elsewhere ends it.")
        field.setFont(font(13))
        return field

    def _text(self) -> str:
        assert self.field is not None
        text = self.field.text() if isinstance(self.field, QLineEdit) else self.field.toPlainText()
        return text.strip()

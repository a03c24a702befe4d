"""Typing on the canvas: a node's name, or a note."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from bayesgui.canvas.painting.tools import font
from bayesgui.widgets.lists import ENTER_KEYS


class InPlaceEditor(QObject):
    """Leaving keeps the text. For a name, so does Enter, and Escape drops it; a note is always kept."""

    toggled = Signal()

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.field: QLineEdit | QPlainTextEdit | None = None
        self._keep: Callable[[str], bool] = bool

    def open(self, box: QRect, text: str, keep: Callable[[str], bool], lines: bool = False) -> None:
        self.finish()
        field = self.field = QPlainTextEdit(text, self._canvas) if lines else QLineEdit(text, self._canvas)
        self._keep = keep
        field.setAccessibleName("Note" if lines else "Name")
        field.setPlaceholderText("Type a note. Escape or a click elsewhere ends it." if lines else "Name")
        field.setFont(font(13) if lines else font(14, bold=True))
        field.setGeometry(box)
        field.installEventFilter(self)
        field.selectAll()
        field.show()
        field.setFocus()
        self.toggled.emit()

    def finish(self) -> None:
        if self.field is not None:
            text = self._text()
            self.close()
            self._keep(text)

    def close(self) -> None:
        if (field := self.field) is not None:
            self.field = None
            if field.hasFocus():
                self._canvas.setFocus()
            field.hide()
            field.deleteLater()
            self.toggled.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self.field:
            return False
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() not in (
                Qt.FocusReason.PopupFocusReason,
                Qt.FocusReason.ActiveWindowFocusReason,
            ):
                self.finish()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            note, escape = isinstance(watched, QPlainTextEdit), event.key() == Qt.Key.Key_Escape
            if escape or (event.key() in ENTER_KEYS and not note):
                if (escape and not note) or self._keep(self._text()):
                    self.close()
                return True
        return False

    def _text(self) -> str:
        assert self.field is not None
        return (self.field.text() if isinstance(self.field, QLineEdit) else self.field.toPlainText()).strip()

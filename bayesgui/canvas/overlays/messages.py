"""The sentences that float over the canvas: a passing notice, and a banner that stays."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QPlainTextEdit, QWidget

from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.document.jobs import Cancelled
from bayesgui.inference import ImpossibleEvidence
from bayesgui.widgets.basics import button, holding, label, link, literal, row, styled

_MOST_CHARACTERS = 600
# A notice stays long enough to be noticed, and then to be read.
_NOTICE_MS = 6000
_READING_MS_PER_CHARACTER = 50


class _Message(QFrame):
    """A floating text with one control beside it."""

    def __init__(self, parent: QWidget, control: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.text = label()
        self._control = control
        self._layout = row(self.text, control, spacing=10, margins=(14, 8))
        self._layout.setStretch(0, 1)
        self.setLayout(self._layout)
        self.hide()

    def size_within(self, room: int) -> QSize:
        """Return the size that has the text on one line, or else wraps it within `room` pixels."""
        line = self.text.fontMetrics().horizontalAdvance(self.text.text())
        width = min(line + self._control.sizeHint().width() + 48, room)
        return QSize(width, self._layout.totalHeightForWidth(width))


class Notice(_Message):
    """Says what an edit did, or why it was refused. It goes with the next change, or after a while."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        dismiss = link("×", lambda: self.hide(), "Dismiss", "")
        dismiss.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._offered: Callable[[], object] = self.hide
        self.offer = link("", self._take_offer)
        super().__init__(parent, holding(row(self.offer, dismiss, spacing=10)))
        self._document = document
        self._about = document.network
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        document.message_posted.connect(self._say)
        document.offer_made.connect(self._show_offer)
        document.reply_wanted.connect(self._await_reply)
        document.changed.connect(self._follow)

    def _show_offer(self, text: str, run: Callable[[], object]) -> None:
        self._offered = run
        self.offer.setText(literal(text))
        self.offer.show()

    def focus_offer(self) -> None:
        """Give the keyboard to the offer, if there is one, so that Enter takes it and Escape declines."""
        if self.offer.isVisible():
            self.offer.setFocus()

    def _await_reply(self) -> None:
        """Give the keyboard to the offer, unless the user is typing elsewhere."""
        if not isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit):
            self.focus_offer()

    def setVisible(self, visible: bool) -> None:
        canvas = self.parentWidget()
        if not visible and self.offer.hasFocus() and canvas is not None:
            canvas.setFocus()  # Otherwise the keyboard would go to whichever control is next.
        super().setVisible(visible)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
        else:
            super().keyPressEvent(event)

    def _take_offer(self) -> None:
        if not self.isHidden():  # Text that the click has just committed may have ended the offer.
            self.hide()
            self._offered()

    def _say(self, text: str, refusal: bool) -> None:
        self.offer.hide()
        self._about = self._document.network
        self.text.setText(text[:_MOST_CHARACTERS])
        styled(self, "alert" if refusal else "message")
        self.show()
        self._timer.start(_NOTICE_MS + _READING_MS_PER_CHARACTER * len(self.text.text()))

    def _follow(self) -> None:
        if self._about is not self._document.network:
            self.hide()


class Banner(_Message):
    """Stays for as long as there are no beliefs, and offers the way out."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        self.remedy = button("", lambda: self._mend())
        super().__init__(parent, self.remedy)
        styled(self, "alert")
        self._document = document

    def refresh(self) -> None:
        document = self._document
        error = None if document.stale or document.network.is_graph else document.answer.error
        self.setVisible(error is not None)
        self.text.setText(f"No beliefs can be shown. {error}"[:_MOST_CHARACTERS])
        self.remedy.setVisible(isinstance(error, ImpossibleEvidence | Cancelled))
        if isinstance(error, ImpossibleEvidence):
            latest = document.flattened.nodes[error.clash[-1]]
            self.remedy.setText(literal(f"Retract {latest.label[:24]}"))
        else:
            self.remedy.setText("Compute")

    def _mend(self) -> None:
        error = self._document.answer.error
        if isinstance(error, ImpossibleEvidence):
            commands.retract(self._document, [error.clash[-1]])
        else:
            self._document.recompute()

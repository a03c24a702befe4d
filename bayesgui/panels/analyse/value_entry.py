"""A small pop-up in which the result of checking a quantity is typed."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from bayesgui.document import Document
from bayesgui.document.editing import value_commands
from bayesgui.model import Id
from bayesgui.model.evidence import kind_when_seen
from bayesgui.widgets.basics import column, label, show_text

_WIDTH = 240


class ValueEntry(QFrame):
    """Enter keeps the finding, and Escape or a click elsewhere leaves it. `key` is a flat id."""

    def __init__(self, parent: QWidget, document: Document, key: Id) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFixedWidth(_WIDTH)
        self._document = document
        self._key = key
        node = document.flattened.nodes[key]
        name = f"{node.label}, in {node.unit}" if node.unit else node.label
        self.field = QLineEdit(placeholderText="A value or a range, then Enter")
        self.field.setAccessibleName(name)
        self._refusal = label(kind="warning")
        self.setLayout(column(label(name, "muted"), self.field, self._refusal, spacing=4, margins=(8, 8)))
        self._refusal.hide()
        self.field.returnPressed.connect(self._enter)

    def open_at(self, point: QPoint) -> None:
        """Show it at this point on the screen, or as near to that as there is room."""
        self.adjustSize()
        room = self.screen().availableGeometry()
        self.move(min(point.x(), room.right() - self.width()), min(point.y(), room.bottom() - self.height()))
        self.show()
        self.field.setFocus()

    def _enter(self) -> None:
        document = self._document
        text = self.field.text()
        if text.strip() and self._key in document.network.flat.nodes:
            kind = kind_when_seen(document.network.evidence, self._key)
            edit = partial(value_commands.with_typed_finding, key=self._key, text=text, kind=kind)
            if not document.apply("Change evidence", edit, report=self._refuse):
                return
        self.close()

    def _refuse(self, error: Exception) -> None:
        show_text(self._refusal, str(error))
        self.adjustSize()

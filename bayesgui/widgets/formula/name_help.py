"""The help under a node's name while it is typed as "Cost = Price * Volume"."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from html import escape

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QToolButton

from bayesgui.document import Document
from bayesgui.document.editing import naming
from bayesgui.document.editing.formula_commands import Fault, fault_in
from bayesgui.document.editing.naming import Line
from bayesgui.formulas.assistance import Completion, completions, open_call
from bayesgui.formulas.syntax import FormulaError
from bayesgui.model import Id
from bayesgui.model.formula_text import scope_for
from bayesgui.widgets.basics import STRETCH, column, label, row, show_text, styled
from bayesgui.widgets.formula.completer import Completer, cursor_in, qt_place
from bayesgui.widgets.formula.hints import fault_sentence, markup_label, offer_to_add, parameters_markup
from bayesgui.widgets.lists import ENTER_KEYS
from bayesgui.widgets.theme import theme

_AROUND_FAULT = 24
_EXAMPLES = (
    "Type a name and a formula, such as<br>Load ~ Normal(100, 15) &nbsp;or&nbsp; Cost = Price * Volume"
)


class NameHelp(QFrame):
    """Shows only while a name field holds a formula, and then takes over its Enter key.

    A fault leaves the text in the field. If some nodes do not exist, a second Enter adds them.
    """

    closing = Signal()  # The text is about to be taken, and the field's owner must not take it again.
    entered = Signal()
    rearranged = Signal()

    def __init__(self, document: Document, field: QLineEdit) -> None:
        super().__init__()
        self._document = document
        self._field = field
        self._key: Id | None = None
        self._gesture: Hashable = None
        self._fault: Fault | None = None  # This is what the last Enter found, until the text changes.
        self.parameters = markup_label()
        self.place = markup_label()
        self.fault = label(kind="refusal")
        self._add = _link(self._enter)
        self._as_name = _link(self._take_as_name)
        self._as_name.setText("It is only a name (Shift+Enter)")
        links = column(row(self._add, STRETCH), row(self._as_name, STRETCH), spacing=0)
        self.setLayout(column(self.place, self.fault, self.parameters, links, spacing=3, margins=(8, 5)))
        self.hide()
        field.installEventFilter(self)
        self.completer = Completer(field, self._completions)
        field.textEdited.connect(self._follow_typing)
        field.cursorPositionChanged.connect(self._refresh)

    def follow(self, key: Id | None, gesture: Hashable = None) -> None:
        """Help with this node's name, or with None do nothing. A node that was just added has a `gesture`."""
        self._key = key
        self._gesture = gesture
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if event.key() not in ENTER_KEYS or self._line() is None:
            return False
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._take_as_name()
        else:
            self._enter()
        return True

    def _line(self, ending: str = "") -> Line | None:
        if self._key not in self._document.network.nodes or not self._field.isModified():
            return None
        assert self._key is not None
        return naming.formula_line(self._document, self._key, self._field.text() + ending, self._gesture)

    def _completions(self, text: str, cursor: int, is_asked: bool) -> list[Completion]:
        # With an ending, a line counts from its equals sign on.
        line = self._line(ending="0")
        if line is None or cursor < len(line.formula[:-1]) - len(line.formula[:-1].lstrip()):
            return []
        scope = scope_for(self._document.network.nodes, line.key)
        scope = replace(scope, own=replace(scope.own, name=line.name, states=()))
        return completions(line.formula[:-1], cursor, scope, is_asked)

    def _follow_typing(self) -> None:
        self._fault = None
        self.completer.update()
        self._refresh()

    def _enter(self) -> None:
        line = self._line()
        if line is None:
            return
        fault = fault_in(self._document.network, line.edit)
        if fault is None or (fault.missing and self._fault is not None):
            self._close()
            naming.enter_line(self._document, line)
            self.entered.emit()
            return
        self._fault = fault
        if isinstance(fault.error, FormulaError) and not fault.missing:
            self._field.setCursorPosition(qt_place(self._field.text(), fault.error.end))
        self._refresh()

    def _take_as_name(self) -> None:
        line = self._line()
        if line is None:
            return
        text = self._field.text().strip()
        self._close()
        naming.take_plain_name(self._document, line.key, text, line.gesture)
        self.entered.emit()

    def _close(self) -> None:
        self._fault = None
        self._field.setModified(False)
        self.hide()
        self.closing.emit()

    def _refresh(self) -> None:
        line = self._line(ending="0")
        fault = self._fault if line else None
        nodes = self._document.network.nodes
        is_new_quantity = self._gesture is not None and self._key in nodes.quantities
        call = open_call(self._field.text(), cursor_in(self._field)) if line else None
        if call:
            show_text(self.parameters, parameters_markup(call))
        elif line:
            show_text(self.parameters, "" if fault else "Enter makes this the node's formula.")
        else:
            show_text(self.parameters, _EXAMPLES)
        show_text(self.fault, fault_sentence(fault) if fault else "")
        show_text(self.place, _place_markup(self._field.text(), fault) if fault else "")
        self._add.setVisible(bool(fault and fault.missing))
        self._add.setText(f"{offer_to_add(fault)} (Enter)" if fault else "")
        self._as_name.setVisible(self._line() is not None)
        self.setVisible(line is not None or is_new_quantity)
        self.rearranged.emit()


def _link(run: Callable[[], object]) -> QToolButton:
    """Return a link that leaves the keyboard in the field, and its text uncommitted."""
    widget = styled(QToolButton(), "link")
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: run())
    return widget


def _place_markup(text: str, fault: Fault) -> str:
    """Return the text around a fault, with the fault marked. It is empty for a fault that has no place."""
    error = fault.error
    if not isinstance(error, FormulaError) or error.end <= error.start:
        return ""
    before = text[: error.start]
    after = text[error.end :]
    if len(before) > _AROUND_FAULT:
        before = f"…{before[-_AROUND_FAULT:]}"
    if len(after) > _AROUND_FAULT:
        after = f"{after[:_AROUND_FAULT]}…"
    faulty = escape(text[error.start : error.end][:80])
    return f'{escape(before)}<b><u style="color: {theme().danger}">{faulty}</u></b>{escape(after)}'

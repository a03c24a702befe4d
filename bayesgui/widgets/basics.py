"""Labels, buttons and layouts. Users' text is never read as markup or as a mnemonic."""

import html
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QButtonGroup,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bayesgui.widgets.theme import theme

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
# Among the parts of a row or column, this stands for a gap that takes up the spare room.
STRETCH = None
Part = QWidget | QLayout | None
# A field's own context menu, or a look at another window, does not end the typing.
PASSING_LOSSES_OF_FOCUS = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
_SPACE_AFTER_NUMBER = re.compile(r"(?<!\w)(\d[\d.,]*(?<=\d)) (?=[^\d\s])")


def styled(widget: AnyWidget, kind: str) -> AnyWidget:
    """Give a widget one of the kinds in style.qss, and return it."""
    if widget.property("kind") != kind:
        widget.setProperty("kind", kind)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


class _WrappingLabel(QLabel):
    """A label that never ends a line between a number and what follows it, which may be its unit."""

    _text = ""

    def setText(self, text: str) -> None:
        self._text = text
        super().setText(_SPACE_AFTER_NUMBER.sub("\\1\N{NO-BREAK SPACE}", text))

    def text(self) -> str:
        """Return the text as it was given, with its plain spaces."""
        return self._text

    def clear(self) -> None:
        self.setText("")


def label(text: str = "", kind: str = "", wrap: bool = True) -> QLabel:
    """Return a label that shows its text as it is, never as markup."""
    widget = _WrappingLabel(wordWrap=True) if wrap else QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    if wrap:
        widget.setMinimumWidth(40)  # One very long name must not widen a panel.
    return styled(widget, kind)


def show_text(target: QLabel, text: str) -> None:
    """Set a label's text, and hide the label while the text is empty."""
    target.setText(text)
    target.setVisible(bool(text))


def literal(text: str) -> str:
    """Escape text for a menu or button, where & marks a mnemonic and a tab marks a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def tooltip(text: str) -> str:
    """Return the markup for a tooltip that shows the start of this text as it is."""
    return f'<p style="white-space: pre-wrap">{html.escape(text[:2000])}</p>' if text else ""


def take_typed_text() -> None:
    """Make the field that is being typed in commit its text, as it does when it loses the focus.

    Menus, links and shortcuts leave the focus where it is, so they call this before they act.
    """
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit | WrappingField) and field.isModified():
        field.clearFocus()
        # A cell's field closes, and then the keys go back to its table.
        holder: QWidget | None = field
        while holder and not (holder.isVisible() and holder.focusPolicy() != Qt.FocusPolicy.NoFocus):
            holder = holder.parentWidget()
        if holder:
            holder.setFocus()


class _EnterButton(QToolButton):
    """A tool button that Enter presses, as well as Space."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def _press(widget: QWidget, run: Callable[[], object]) -> None:
    """Commit any half-typed text and call `run`, unless that text has taken the button's purpose away."""
    was_hidden = widget.isHidden()
    take_typed_text()
    if was_hidden or not widget.isHidden():
        run()


def link(text: str, run: Callable[[], object], tip: str = "", kind: str = "link") -> QToolButton:
    """Return a flat button that commits any half-typed text and then calls `run`."""
    widget = styled(_EnterButton(), kind)
    widget.setText(literal(text))
    widget.setToolTip(tooltip(tip))
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: _press(widget, run))
    return widget


def button(text: str, run: Callable[[], object], kind: str = "") -> QPushButton:
    """Return a push button that commits any half-typed text and then calls `run`."""
    widget = styled(QPushButton(literal(text), autoDefault=True), kind)  # autoDefault lets Enter press it.
    widget.clicked.connect(lambda: _press(widget, run))
    return widget


def transient_menu(parent: QWidget) -> QMenu:
    """Return an empty menu that deletes itself when it closes."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def below(widget: QWidget) -> QPoint:
    """Return the point on the screen at which a widget's menu opens."""
    return widget.mapToGlobal(widget.rect().bottomLeft())


def swatch(colour: str | None) -> QIcon:
    """Return a round icon of this colour, or a struck-out circle for None."""
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme().muted))
        painter.setBrush(QColor(colour or "transparent"))
        painter.drawEllipse(3, 3, 58, 58)
        if colour is None:
            painter.drawLine(12, 52, 52, 12)
    return QIcon(pixmap)


def row(*parts: Part, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    """Return a layout of the parts from left to right. `margins` is (horizontal, vertical)."""
    return _fill_layout(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    """Return a layout of the parts from top to bottom. `margins` is (horizontal, vertical)."""
    return _fill_layout(QVBoxLayout(), parts, spacing, margins)


def holding(layout: QLayout, kind: str = "") -> QFrame:
    """Return a frame that holds this layout."""
    frame = styled(QFrame(), kind)
    frame.setLayout(layout)
    return frame


def empty(layout: QLayout) -> None:
    """Remove everything from a layout, and delete its widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _fill_layout(
    layout: QBoxLayout, parts: Iterable[Part], spacing: int, margins: tuple[int, int]
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


class Field(QLineEdit):
    """A field for text that is part of the network.

    While nothing is half typed, it leaves Undo and Redo to the window.
    """

    def event(self, event: QEvent) -> bool:
        if _asks_for_undo(event) and not self.isModified():
            return False
        return super().event(event)


class WrappingField(QPlainTextEdit):
    """A field for one long line that is part of the network. It treats Undo and Redo as `Field` does."""

    def isModified(self) -> bool:
        return self.document().isModified()

    def event(self, event: QEvent) -> bool:
        if _asks_for_undo(event) and not self.isModified():
            return False
        return super().event(event)


def _asks_for_undo(event: QEvent) -> bool:
    """Return True if the event asks a field whether it wants the key for Undo or Redo."""
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


class ElidedLabel(QLabel):
    """One muted line of text, which is cut short with an ellipsis when there is no room."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        styled(self, "muted")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Slider(QSlider):
    """A slider that ignores the wheel, so that scrolling a panel never changes a number."""

    def __init__(self, name: str, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(steps)
        self.setSingleStep(steps // 100)
        self.setPageStep(steps // 10)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Segmented(QFrame):
    """A row of buttons, of which one is chosen. `chosen` gives the index that the user clicked."""

    chosen = Signal(int)

    def __init__(self, texts: Iterable[str]) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        layout = row(spacing=0, margins=(2, 2))
        self.setLayout(layout)
        for index, text in enumerate(texts):
            segment = _EnterButton()
            segment.setText(literal(text))
            segment.setCheckable(True)
            segment.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            self._group.addButton(segment, index)
            layout.addWidget(segment)
        self.set_index(0)
        self._group.idClicked.connect(self.chosen)

    @property
    def index(self) -> int:
        return self._group.checkedId()

    @property
    def text(self) -> str:
        """The words on the chosen button."""
        return self._group.button(self.index).text().replace("&&", "&")

    def set_index(self, index: int) -> None:
        self._group.button(index).setChecked(True)


def takes_tab(widget: QWidget) -> bool:
    """Return True if the Tab key can stop at this widget now."""
    if not (widget.isVisible() and widget.isEnabled()):
        return False
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and not widget.focusProxy()


def holds_focus(part: QWidget) -> bool:
    """Return True if the keyboard is in this widget, or in one within it."""
    focus = QApplication.focusWidget()
    return focus is not None and part.isAncestorOf(focus)

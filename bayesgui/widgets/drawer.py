"""A drawer under a view, for any editor that needs the width."""

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSplitter, QSplitterHandle, QWidget

from bayesgui.widgets.basics import column, link, row, takes_tab
from bayesgui.widgets.theme import theme

# Until the user resizes the drawer, it takes at most this share of the height.
_FIRST_SHARE = 0.5
_TALLEST_AT_FIRST = 400
_LOWEST_VIEW = 90
_GRIP_HEIGHT = 9


class Drawer(QFrame):
    """Holds an editor, under a line with the editor's heading and a Close link. Tab goes round inside it."""

    close_wanted = Signal()
    rearranged = Signal()  # The editor may need another height.

    def __init__(self, view: QWidget) -> None:
        """The `view` gets the keyboard when the drawer shuts, or on an Escape that the editor leaves."""
        super().__init__()
        self.is_open = False
        self._view = view
        self.setAccessibleName("Drawer")
        self._held: tuple[QWidget, ...] = ()
        self._top = row(link("Close", self.close_wanted.emit, "Close the drawer"), spacing=12)
        self._layout = column(self._top, spacing=4)
        self._layout.setContentsMargins(12, 0, 12, 4)
        self.setLayout(self._layout)

    def hold(self, heading: QWidget, editor: QWidget) -> None:
        """Show this editor and its heading, in place of any others."""
        for widget in self._held:
            widget.hide()
        self._held = heading, editor
        if editor.parent() is not self:
            self._top.insertWidget(0, heading, 1)
            self._layout.addWidget(editor, 1)
        heading.show()
        editor.show()

    def open(self) -> None:
        self.is_open = True
        self.show()

    def shut(self) -> None:
        self.is_open = False
        if self.isAncestorOf(self.window().focusWidget() or self._view):
            self._view.setFocus()
        self.hide()

    def set_put_away(self, is_put_away: bool) -> None:
        """Hide the drawer for a while without shutting it, or end that."""
        self.setVisible(self.is_open and not is_put_away)

    def needed_height(self, width: int) -> int:
        """Return the height that shows all of the editor at this width."""
        # Inner layouts come first, since each one asks those within it.
        for widget in reversed(self.findChildren(QWidget)):
            layout = widget.layout()
            if layout is not None:
                layout.activate()
        if self._layout.hasHeightForWidth():
            return self._layout.totalHeightForWidth(width)
        return self._layout.totalSizeHint().height()

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:
            self.rearranged.emit()
        return is_handled

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._view.setFocus()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        stops = sorted(filter(takes_tab, self.findChildren(QWidget)), key=self._reading_order)
        current = self.focusWidget()
        if current is None or current not in stops:
            return super().focusNextPrevChild(forwards)
        step = 1 if forwards else -1
        stops[(stops.index(current) + step) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def _reading_order(self, widget: QWidget) -> tuple[int, int]:
        corner = widget.mapTo(self, QPoint())
        is_in_heading = corner.y() < self._top.geometry().bottom()
        return 0 if is_in_heading else corner.y(), corner.x()


class DrawerSplitter(QSplitter):
    """A view with a drawer under it, and a grip between them. The drawer begins hidden."""

    def __init__(self, view: QWidget, drawer: Drawer) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=_GRIP_HEIGHT)
        self._drawer = drawer
        self._chosen_share: float | None = None
        view.setMinimumHeight(_LOWEST_VIEW)
        self.addWidget(view)
        self.addWidget(drawer)
        self.setStretchFactor(0, 1)
        self.setFocusProxy(view)
        drawer.hide()
        self.splitterMoved.connect(self._note_height)

    @property
    def tallest_drawer(self) -> int:
        """The most height that the drawer takes, which is the share that the user last gave it."""
        if self._chosen_share is None:
            height = min(round(self.height() * _FIRST_SHARE), _TALLEST_AT_FIRST)
        else:
            height = round(self.height() * self._chosen_share)
        return min(height, self.height() - _GRIP_HEIGHT - _LOWEST_VIEW)

    def room_above(self, drawer_height: int) -> int:
        """Return the height that the view has above a drawer of this height."""
        return self.height() - drawer_height - _GRIP_HEIGHT

    def set_drawer_height(self, height: int) -> None:
        self.setSizes([self.room_above(height), height])

    def createHandle(self) -> QSplitterHandle:
        return _Grip(self.orientation(), self)

    def _note_height(self) -> None:
        self._chosen_share = self._drawer.height() / self.height()


class _Grip(QSplitterHandle):
    """The drawer's top edge, with a mark that shows it can be dragged."""

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.surface))
            painter.fillRect(0, 0, self.width(), 1, QColor(colours.line))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.rim))
            painter.drawRoundedRect(QRectF(self.width() / 2 - 18, 4, 36, 3), 1.5, 1.5)

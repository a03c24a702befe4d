"""A searchable list of the nodes that floats over the canvas, and stays open for several choices."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from bayesgui.document import Document
from bayesgui.document.search import Match, Query, find_nodes
from bayesgui.model import Id, Node
from bayesgui.panels.picking.chip_list import WIDTH, Chip, ChipList, Row
from bayesgui.widgets.basics import Field, column, label, link, row, styled
from bayesgui.widgets.lists import ENTER_KEYS
from bayesgui.wording import whole

_MOST_ROWS = 150
_MOST_STATES = 24
_TALLEST_LIST = 336
_MARGIN = 8
_PAGE = 8
_GAP_TO_PANEL = 42


class FloatingPicker(QFrame):
    """It closes when it loses the keyboard. Subclasses give `advice`, `chosen_nodes` and `row_for`."""

    prompt = ""

    def __init__(self, document: Document, owner: QWidget) -> None:
        """Float in the window of `owner`, and close if that goes out of sight."""
        window = owner.window()
        super().__init__(window)
        styled(self, "message")
        self.document = document
        self._window = window
        self._opener: QWidget | None = None
        self._refusal = ""
        self._matches: list[Match] = []
        self._shown = document.network
        self._shown_step = 0
        self.field = Field(placeholderText=self.prompt)
        self.field.setAccessibleName(self.prompt)
        self.list = ChipList("Nodes and their states")
        self.status = label(kind="muted")
        done = link("Done", self.finish)
        done.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._layout = column(row(self.field, done), self.list, self.status, margins=(_MARGIN, _MARGIN))
        self.setLayout(self._layout)
        self.setFocusProxy(self.field)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.hide()
        self.field.installEventFilter(self)
        window.installEventFilter(self)
        owner.installEventFilter(self)
        self.field.textEdited.connect(self._typed)
        self.list.chip_clicked.connect(self._clicked)
        document.changed.connect(self._follow)
        document.message_posted.connect(self._show_refusal)

    def advice(self) -> str:
        """Return the line below the list, which says how to use it."""
        raise NotImplementedError

    def chosen_nodes(self) -> Sequence[Id]:
        """Return the drawn nodes that something is chosen for. Until words are typed, they come first."""
        raise NotImplementedError

    def row_for(self, match: Match) -> Row:
        """Return the row of a node that is offered, with at least one chip."""
        raise NotImplementedError

    def offers(self, node: Node) -> bool:
        """Return whether a node is listed. By default, all are."""
        return True

    def open_at(self, corner: QPoint) -> None:
        """Open with the top left corner at this point of the window, and take the keyboard."""
        if self.isHidden():
            self._opener = QApplication.focusWidget()
        self.field.setText("")
        self._refusal = ""
        self.move(max(corner.x(), 0), corner.y())
        self.show()
        self.raise_()
        self._search()
        self.field.setFocus()

    def open_beside(self, section: QWidget) -> None:
        """Open to the left of a section of the side panel, so that the section stays in view."""
        corner = section.mapTo(section.window(), QPoint())
        self.open_at(corner - QPoint(WIDTH + _GAP_TO_PANEL, 4))

    def finish(self) -> None:
        """Close, and give the keyboard back."""
        opener = self._opener
        if opener is not None and opener in self._window.findChildren(QWidget) and opener.isVisible():
            opener.setFocus()
        self.hide()

    def continue_typing(self, text: str) -> None:
        """Put these words in the field, for the user to finish."""
        self.field.setText(text)
        self._typed()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if not isinstance(watched, Field):
            is_window_resized = kind == QEvent.Type.Resize and watched is self.parent()
            if self.isVisible() and (is_window_resized or kind == QEvent.Type.Hide):
                self.finish()
        elif isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            return self._handle_key(event)
        elif kind == QEvent.Type.FocusOut and self._window.focusWidget() is not self.field:
            self.hide()
        return False

    def _handle_key(self, event: QKeyEvent) -> bool:
        """Act on a key in the field, and return whether it was one of the list's."""
        key = Qt.Key(event.key())
        rows = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -_PAGE, Qt.Key.Key_PageDown: _PAGE}
        is_at_end = self.field.cursorPosition() == len(self.field.text())
        if key == Qt.Key.Key_Escape:
            self.finish()
        elif key in ENTER_KEYS:
            self._enter(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in rows:
            place = max(self.list.currentIndex().row() + rows[key], 0)
            self.list.go_to_row(min(place, len(self.list.rows) - 1))
        elif key == Qt.Key.Key_Tab or (key == Qt.Key.Key_Right and is_at_end):
            self.list.step_chip(1)
        elif key == Qt.Key.Key_Backtab or (key == Qt.Key.Key_Left and self.list.current_chip > 0):
            self.list.step_chip(-1)
        else:
            return False
        return True

    def _enter(self, shift: bool) -> None:
        """Choose the current chip. Typed words make way for the next ones."""
        chip = self.list.current()
        if chip is None:
            return
        self._clicked(chip, shift)
        if self.field.text() and not chip.keeps_typing:
            self.field.setText("")
            self._search()

    def _clicked(self, chip: Chip, shift: bool) -> None:
        """Choose a chip. The rows stay where they are, and the next words replace the last."""
        self._refusal = ""
        chip.run(shift)
        self._show_status()
        if not chip.keeps_typing:
            self.field.setModified(False)  # Undo then takes back the choice, and not the typing.
            self.field.selectAll()

    def _typed(self) -> None:
        self._refusal = ""
        self._search()

    def _search(self) -> None:
        self._matches = self.matches_for(self.field.text())
        self._fill()
        self.list.scrollToTop()
        self.list.go_to_row(0 if Query(self.field.text()).words and self._matches else -1)
        self._show_status()

    def matches_for(self, typed: str) -> list[Match]:
        """Return what is listed for the typed text, in order. By default these are drawn nodes."""
        network = self.document.network
        query = Query(typed)
        matches = [
            match for match in find_nodes(network, self.document.names, query) if self.offers(match.node)
        ]
        if not query.words:
            places = {key: place for place, key in enumerate(self.chosen_nodes())}
            names = self.document.names
            matches.sort(
                key=lambda match: (places.get(match.node.id, len(places)), names.of(match.node).casefold())
            )
        return matches

    def _fill(self) -> None:
        self._shown = self.document.network
        self._shown_step = self.document.in_view.step
        # Every chosen node is listed, so that each choice can be taken back here.
        most = _MOST_ROWS + len(self.chosen_nodes())
        self.list.set_rows([self.row_for(match) for match in self._matches[:most]])

    def _follow(self) -> None:
        network = self.document.network
        is_same_step = self.document.in_view.step == self._shown_step
        if self.isHidden() or (network is self._shown and is_same_step):
            return
        if network.nodes is self._shown.nodes and is_same_step:
            self._fill()
            self._fit()
        else:
            self._search()

    def _show_status(self) -> None:
        text = self.advice()
        if not self._matches:
            text = "Nothing matches."
        elif len(self.list.rows) < len(self._matches):
            text = f"These are {len(self.list.rows)} of {whole(len(self._matches))} nodes. {text}"
        styled(self.status, "refusal" if self._refusal else "muted").setText(self._refusal or text)
        self._fit()

    def _show_refusal(self, message: str, is_refusal: bool) -> None:
        if is_refusal and self.isVisible():
            self._refusal = message
            self._show_status()

    def _fit(self) -> None:
        """Be as tall as the rows, up to a limit, and stay within the window."""
        heights = [self.list.row_height(place) for place in range(min(len(self.list.rows), 13))]
        room = self._window.height() - self.y() - 130
        self.list.setFixedHeight(max(min(sum(heights), _TALLEST_LIST, room), 0))
        width = self.list.width() + 2 * (_MARGIN + self.frameWidth())
        self.setFixedSize(width, self._layout.totalHeightForWidth(width))


def states_shown(match: Match) -> range:
    """Return the states that get chips: all of them, or of very many those around the one that matched."""
    count = len(match.node.states)
    first = max(min((match.state or 0) - _MOST_STATES // 2, count - _MOST_STATES), 0)
    return range(first, min(first + _MOST_STATES, count))


def name_shown(name: str, match: Match) -> str:
    """Return a row's name, with a remark if some of the node's states have no chip."""
    count = len(match.node.states)
    if count > _MOST_STATES:
        return f"{name} · {whole(count)} states: type one after the name"
    return name

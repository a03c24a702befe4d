"""Find a node, a note or a command by typing."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from bayesgui.app import finder_matches
from bayesgui.canvas import Canvas
from bayesgui.document.editing import commands, time_commands
from bayesgui.document.search import Query
from bayesgui.model import Arc, Network, Node, Timing
from bayesgui.widgets.basics import column, holding, label
from bayesgui.widgets.lists import ENTER_KEYS, LinkList, ListEntry

_PROMPT = "Find a node or command"
_POPUP_WIDTH = 480


class Finder(QLineEdit):
    """A field whose matches drop down over the window. `list_commands` says what can be done now."""

    def __init__(
        self, canvas: Canvas, list_commands: Callable[[], Iterable[ListEntry]], window: QWidget
    ) -> None:
        super().__init__(placeholderText=_PROMPT)
        self.setAccessibleName(_PROMPT)
        self.setMinimumWidth(170)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._canvas = canvas
        self._document = canvas.document
        self._list_commands = list_commands
        self._window = window
        self._children: list[ListEntry] | None = None  # While these are set, nothing else is searched.
        self._searched_network: Network | None = None

        self.results = LinkList("Matches", most_rows=12)
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._nothing = label("Nothing matches.", "muted")
        self._popup = holding(column(self.results, self._nothing, margins=(6, 6)), "message")
        self._popup.setParent(window)
        self._popup.setFocusProxy(self)
        self._popup.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._popup.hide()

        self.textEdited.connect(self._search)
        self._document.changed.connect(self._close_if_outdated)

    def sizeHint(self) -> QSize:
        return QSize(200, super().sizeHint().height())

    def begin(self) -> None:
        """Take the focus, and show the first matches."""
        self.setFocus()
        self.selectAll()
        self._search()

    def pick_child(self) -> None:
        """Offer the nodes that the selected one could have an arc to, at once or from an earlier step."""
        node = self._document.node
        assert node
        network = self._document.network
        nodes = network.nodes
        barred = nodes.dag.ancestors([node.id]).union(nodes.dag.children[node.id])
        self._children = []
        for child in nodes.values():
            if child.id not in barred:
                add_arc = partial(commands.add_arc, self._document, (node.id, child.id))
                self._children.append(ListEntry(self._document.names.of(child), add_arc))
        for child in nodes.values():
            if child.id in barred and Timing.END not in (node.timing, child.timing):
                self._children += self._delayed_child(node, child)
        self.setPlaceholderText(f"Arc from {self._document.names.of(node)} to…")
        self.begin()

    def _delayed_child(self, node: Node, child: Node) -> list[ListEntry]:
        """Return any entry for a child that no ordinary arc can be added to."""
        document = self._document
        nodes = document.named.nodes
        name = document.names.of(child)
        arc = node.id, child.id
        delayed = time_commands.delayed(document.network, arc)
        origin = time_commands.origin_in_words(document.network, delayed)
        add_arc = partial(commands.add_arc, document, delayed)
        if child.id == node.id:
            return [ListEntry(name, add_arc, f"itself, {origin}")]
        if arc not in document.network:
            return [ListEntry(name, partial(self._refuse_cycle, arc), "would close a cycle")]
        return [ListEntry(name, add_arc, origin)] if nodes.has_time else []

    def _refuse_cycle(self, arc: Arc) -> None:
        nodes = self._document.named.nodes
        reason = str(nodes.cycle_error(nodes.dag.cycle_closed_by(arc)))
        time_commands.refuse_arc(self._document, reason, arc)
        self._canvas.overlays.notice.focus_offer()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.results.run_current()
        elif event.key() == Qt.Key.Key_Escape:
            self._canvas.setFocus()
        elif event.key() == Qt.Key.Key_Up:
            self._move_current_row(-1)
        elif event.key() == Qt.Key.Key_Down:
            self._move_current_row(1)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._close()

    def _move_current_row(self, step: int) -> None:
        self.results.setCurrentRow((self.results.currentRow() + step) % max(self.results.count(), 1))

    def _close_if_outdated(self) -> None:
        """Close the matches after an edit, since they may name nodes that are gone."""
        if self._popup.isVisible() and self._searched_network is not self._document.network:
            self._close()

    def _close(self) -> None:
        self._children = None
        self._popup.hide()
        self.results.set_entries([])
        self.clear()
        self.setPlaceholderText(_PROMPT)

    def _search(self) -> None:
        self._searched_network = self._document.network
        query = Query(self.text())
        if self._children is not None:
            found = list(finder_matches.among_entries(self._children, query))
        else:
            found = [
                *finder_matches.in_network(self._document, query, self._canvas.go_to),
                *finder_matches.among_entries(self._list_commands(), query),
            ]
        self._show_matches(finder_matches.best(found))

    def _show_matches(self, matches: list[ListEntry]) -> None:
        self.results.set_entries(
            ListEntry(match.text, partial(self._choose, match), match.detail) for match in matches
        )
        self.results.setCurrentRow(0)
        self.results.setVisible(bool(matches))
        self._nothing.setVisible(not matches)
        height = self.results.height() if matches else 20
        self._popup.setFixedSize(_POPUP_WIDTH, height + 14)
        self._popup.move(self.mapTo(self._window, QPoint(self.width() - _POPUP_WIDTH, self.height() + 6)))
        self._popup.show()
        self._popup.raise_()

    def _choose(self, entry: ListEntry) -> None:
        self._canvas.setFocus()
        entry.run()

"""The base class of everything in the side panel."""

from collections.abc import Callable, Hashable, Mapping
from operator import is_

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QToolButton, QWidget

from bayesgui.document import Document
from bayesgui.document.view_state import Page
from bayesgui.errors import BayesError
from bayesgui.model import Id, Network, Node
from bayesgui.widgets.basics import (
    STRETCH,
    Part,
    column,
    holding,
    holds_focus,
    label,
    link,
    literal,
    row,
    show_text,
)
from bayesgui.widgets.theme import theme


class Section(QWidget):
    """One part of the side panel. It shows when it `applies`, and refreshes when its `inputs` change.

    The panel calls `follow` after every change to the document, and that calls the methods which a
    subclass may override: `applies`, `request`, `inputs`, `stale`, `greyed`, `refresh` and `leave`.
    """

    id = ""  # Settings and lessons know a section by this. Every section with a title needs one.
    title = ""
    starts_open = True
    suits_graphs = False  # Only such sections show for a graph without numbers.

    go_to = Signal(object, int)  # Go to this drawn node, and to this row of its table unless it is -1.
    cell_wanted = Signal(object, int, int)  # Show this drawn node's row and state on the present page.
    room_wanted = Signal(int)  # Widen the panel by this many pixels.
    page_wanted = Signal(Page)
    part_wanted = Signal(QWidget)  # Scroll just far enough to show this part, once it is laid out.
    scroll_wanted = Signal(str)  # Scroll the section with this title to the top, once it is laid out.

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.is_open = self.starts_open
        self.on_page = False
        self._inputs: tuple[object, ...] | None = None  # This is None while the section is out of sight.
        self._heading = link("", lambda: self.set_open(not self.is_open), kind="heading")
        self.setObjectName(self.id)
        self._heading.setAccessibleName(self.title)
        if not self.title:
            self._heading.hide()
        self._links = row(spacing=2)
        self._tools = holding(self._links)
        self._contents = column()
        self._body = holding(self._contents)
        # Greying any sooner would flicker on every click.
        self._grey_timer = QTimer(self, singleShot=True, interval=150)
        self._grey_timer.timeout.connect(lambda: self.greyed().setEnabled(False))
        self.refusal = label(kind="refusal")
        self.refusal.hide()
        self.setLayout(column(row(self._heading, STRETCH, self._tools), self._body, self.refusal, spacing=4))

    def applies(self) -> bool:
        """Return True if the section should show on its page. By default, one node must be selected."""
        return self.document.node is not None

    def request(self) -> None:
        """Start any background work that the section needs. By default there is none.

        `follow` calls this before `inputs`, whenever the section is in sight and open.
        """

    def inputs(self) -> tuple[object, ...]:
        """Return what `refresh` shows, to be compared by identity. This only reads, and starts no job.

        By default, the inputs are the selection and the drawn nodes.
        """
        return self.document.selection, self.document.network.nodes

    def stale(self) -> bool:
        """Return True to grey what is shown until a worker brings it up to date. By default, it is False."""
        return False

    def greyed(self) -> QWidget:
        """Return the part to grey while the section is stale. By default, it is all below the heading."""
        return self._body

    def leave(self) -> None:
        """Tidy up when the section is closed or goes out of sight. By default there is nothing to do."""

    def refresh(self) -> None:
        """Fill the widgets, when the section comes into sight or an input, a name or the theme changes."""
        raise NotImplementedError

    def subject(self) -> str:
        """Name the node that the section would be about if it showed now. By default there is none."""
        return ""

    def take_facts(self, facts: Mapping[str, str | float]) -> None:
        """Set the controls as a lesson's skipped step would have left them. By default there are none."""

    def follow(self) -> None:
        """Show or hide the section, and bring it up to date if it is in sight."""
        suits_network = self.suits_graphs or not self.document.network.is_graph
        applies = self.on_page and suits_network and self.applies()
        self.setVisible(applies)
        if not (applies and self.is_open):
            if self._inputs is not None:
                self._inputs = None
                self.leave()
            return
        self.request()
        inputs = *self.inputs(), theme(), self.document.names.distinct
        self._grey_if_stale()
        if self._inputs is None or not all(map(is_, inputs, self._inputs)):
            self._inputs = inputs
            self.refusal.hide()
            self.refresh()

    def set_open(self, is_open: bool) -> None:
        """Unfold the section, or fold it up to its heading."""
        self.is_open = is_open
        arrow = "▾" if is_open else "▸"
        self._heading.setText(literal(f"{arrow} {self.title.upper()}"))
        self._body.setVisible(is_open)
        # Hidden links count too, since the next refresh may show them.
        self._tools.setVisible(is_open and self._links.count() > 0)
        self.follow()

    @property
    def contents(self) -> QBoxLayout:
        """The layout of all that is below the heading, for a report to read."""
        return self._contents

    def add(self, *parts: Part) -> None:
        """Add parts to the body, from top to bottom."""
        self._contents.addLayout(column(*parts))

    def add_link(self, text: str, run: Callable[[], object], tip: str = "") -> QToolButton:
        """Add a link beside the heading, and return it."""
        widget = link(text, run, tip)
        self._links.addWidget(widget)
        return widget

    @property
    def node(self) -> Node:
        """The selected node, for a section that applies only when there is exactly one."""
        node = self.document.node
        assert node is not None
        return node

    @property
    def copy_in_view(self) -> Node:
        """The selected node's copy in view, which its findings and its beliefs go by."""
        return self.document.in_view.node(self.node.id)

    def at_step_in_view(self, text: str) -> str:
        """Put the step in view before a sentence about the selected node, if that is at every step."""
        if not self.node.is_in_time:
            return text
        step = self.document.network.nodes.timeline.step_in_words(self.document.in_view.step)
        return f"At {step}: {text[0].lower()}{text[1:]}"

    def visit(self, flat: Id) -> None:
        """Select and show the drawn node that a result is about, at its step, unless it has gone since."""
        if flat in self.document.flattened.nodes:
            self.document.show_step_of(flat)
            self.go_to.emit(self.document.in_view.origin(flat), -1)

    def apply(self, name: str, edit: Callable[[Network], Network], gesture: Hashable = None) -> bool:
        """Edit the document, or else return False and show the refusal here, beside its cause."""
        self.refusal.hide()
        return self.document.apply(name, edit, gesture, report=self.refuse)

    def apply_typed(self, name: str, edit: Callable[[Network], Network], gesture: Hashable = None) -> bool:
        """Edit the document with a field's text, which may come as the user leaves the field.

        Return False if the edit is refused, and report that with `refuse_typed`.
        """
        self.refusal.hide()
        return self.document.apply(name, edit, gesture, report=self.refuse_typed)

    def refuse_typed(self, error: BayesError) -> None:
        """Show why typed text is refused, and on the canvas too once the user has left the section."""
        self.refuse(error)
        if not holds_focus(self):
            self.document.refuse(BayesError(f"{error} What you typed was not entered."))

    def refuse(self, error: BayesError) -> None:
        """Show an error in this section, until its next edit or change of inputs."""
        show_text(self.refusal, str(error))

    def _grey_if_stale(self) -> None:
        if not self.stale():
            self._grey_timer.stop()
            self.greyed().setEnabled(True)
        elif not self._grey_timer.isActive():
            self._grey_timer.start()

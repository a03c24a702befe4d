"""The views that are laid out afresh, and leave the saved layout alone.

The focus view has the selection and its neighbours, and the unrolled view a few steps of a time model.
"""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QTimer, Signal

from bayesgui.canvas.geometry.unrolling import positions_in, unrolled
from bayesgui.canvas.scroller import Scroller
from bayesgui.document import Document
from bayesgui.graph.geometry import Point, Size
from bayesgui.graph.neighbourhood import in_bands, neighbours_of
from bayesgui.model import Id, Network, loops
from bayesgui.model.compile.excerpt import Excerpt
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.looks import card_size
from bayesgui.model.timeline import drawn_id

# A larger selection is no longer a place to look from.
MOST_IN_FOCUS = 8
# So much of the width and the height of the viewport is left around the unrolled steps.
_MARGINS = (90, 100)


class Focus(NamedTuple):
    """The nodes in the middle, and where they and their neighbours stand."""

    centre: frozenset[Id]
    positions: Mapping[Id, Point]
    parent_count: int
    child_count: int
    excerpt: Network | None = None  # The unrolled view draws this in place of the document's network.


class FocusView(QObject):
    """Keeps the focus view on the selection, or the unrolled view on the step in view.

    `current` is None while both are off. The view state says whether the unrolled view is wanted.
    """

    changed = Signal()  # The stage must make its scene anew.
    left = Signal()
    stepped = Signal()  # Another of the unrolled steps is the one in view.

    def __init__(self, view: Scroller, document: Document) -> None:
        super().__init__(view)
        self._view = view
        self._document = document
        self.current: Focus | None = None
        self._nodes = document.network.nodes
        self._camera = view.camera
        self._was_fitted = False
        self._looks = document.network.looks
        self._selection = document.selection
        self._unrolled_for: tuple[int, Size] | None = None  # the step in view, and the room
        self._resize_timer = QTimer(self, singleShot=True, interval=0)
        self._resize_timer.timeout.connect(self._lay_out_again)
        document.changed.connect(self._follow)
        document.reshaped.connect(self.leave)
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.current:
            self._resize_timer.start()
        return False

    @property
    def positions(self) -> Mapping[Id, Point] | None:
        return self.current.positions if self.current else None

    @property
    def excerpt(self) -> Network | None:
        return self.current.excerpt if self.current else None

    @property
    def is_on_selection(self) -> bool:
        """Whether the focus view itself is on."""
        return self.current is not None and self.current.excerpt is None

    @property
    def steps(self) -> range:
        """The steps that the unrolled view shows, which are none while it is off."""
        nodes = self.excerpt.nodes if self.excerpt else None
        return nodes.shown if isinstance(nodes, Excerpt) else range(0)

    def can_begin(self) -> bool:
        return 0 < len(self._document.selection.nodes) <= MOST_IN_FOCUS

    def toggle(self) -> None:
        if self.is_on_selection:
            self.leave()
        elif self.can_begin():
            self.leave()
            self._remember_view()
            self._look_from(self._document.selection.nodes)

    def leave(self) -> None:
        """Go back to the whole drawing, as it was seen before, if either view is on."""
        if self.current is None:
            return
        self.current = None
        self.changed.emit()
        self._document.view_state.set_unrolled(False)
        if self._was_fitted:
            self._view.fit()
        else:
            self._view.look_through(self._camera)
        self.left.emit()

    def _remember_view(self) -> None:
        if self.current is None:
            self._camera = self._view.camera
            self._was_fitted = self._view.is_fitted

    def _follow(self) -> None:
        if self._document.view_state.is_unrolled:
            self._follow_step()
        elif self.excerpt:
            self.leave()
        else:
            self._follow_selection()

    def _follow_step(self) -> None:
        """Unroll the steps around the one in view, and leave for a new selection of a note or a group."""
        document = self._document
        network = document.network
        selection = document.selection
        if self.excerpt and selection is not self._selection and selection.boxes != selection.nodes:
            self.leave()
            return
        self._selection = selection
        size = self._view.viewport().size()
        room = size.width() - _MARGINS[0], size.height() - _MARGINS[1]
        step = document.in_view.step
        is_edited = network.nodes is not self._nodes or network.looks is not self._looks
        if self.excerpt and not is_edited and (step, room) == self._unrolled_for:
            return
        self._nodes = network.nodes
        self._looks = network.looks
        self._unrolled_for = step, room
        excerpt = unrolled(network, step, room, self.steps)
        centre = document.in_view.copies(key for key in network.nodes if network.nodes[key].is_in_time)
        if self.current and self.excerpt and not is_edited and excerpt.looks == self.excerpt.looks:
            self.current = self.current._replace(centre=centre)
            self.stepped.emit()
        else:
            self._remember_view()
            self.current = Focus(centre, positions_in(excerpt), 0, 0, excerpt)
            self.changed.emit()

    def _follow_selection(self) -> None:
        """Walk to a new selection. With none, stay; and leave for one that cannot be shown here."""
        if self.current is None:
            return
        selection, nodes = self._document.selection, self._document.network.nodes
        centre = selection.nodes or frozenset(key for key in self.current.centre if key in nodes)
        if not centre or len(centre) > MOST_IN_FOCUS or selection.boxes != selection.nodes:
            self.leave()
        elif centre != self.current.centre or nodes is not self._nodes:
            self._look_from(centre)

    def _lay_out_again(self) -> None:
        """Fit a view that has changed its size, as it does when the drawer opens."""
        if self.excerpt:
            self._follow_step()
        elif self.current:
            centre, self.current = self.current.centre, None
            self._look_from(centre)

    def _look_from(self, centre: frozenset[Id]) -> None:
        network = self._document.network
        self._nodes = network.nodes
        room = self._view.viewport().size()
        focus = focus_on(network, centre, (room.width(), room.height()))
        if focus != self.current:
            self.current = focus
            self.changed.emit()


def focus_on(network: Network, centre: frozenset[Id], room: Size) -> Focus:
    """Lay out these nodes for a view of this size. Each band keeps the left-to-right order of the drawing."""

    def from_left(keys: list[Id]) -> list[Id]:
        return sorted(keys, key=lambda key: position_of(network, key))

    middle = from_left(list(centre))
    arcs = [(drawn_id(tail), head) for tail, head in network.nodes.delayed_arcs]
    parents, children = neighbours_of(network.nodes.dag, middle, arcs)
    bands = [from_left(parents), middle, from_left(children)]
    keys = [key for band in bands for key in band]
    sizes = {key: card_size(network.nodes[key], network.shown_look(key)) for key in keys}
    positions = in_bands(bands, loops.with_room(network.nodes, sizes), room)
    return Focus(centre, loops.inside_room(network.nodes, positions), len(parents), len(children))

"""The part of the canvas that gestures, keys and menu actions work with."""

from collections.abc import Collection, Hashable, Iterable

from PySide6.QtCore import QPointF, QRectF, Signal

from bayesgui.canvas.camera import Camera
from bayesgui.canvas.editing.editors import InPlaceEditor
from bayesgui.canvas.focus import FocusView
from bayesgui.canvas.geometry.router import Router
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.scroller import Scroller
from bayesgui.canvas.shown import Shown
from bayesgui.canvas.versions.marks import VersionMarks
from bayesgui.document import Document
from bayesgui.document.editing import group_commands
from bayesgui.document.memo import Memo
from bayesgui.model import Id, Node

# From a smaller scale than this, going to a node zooms in on it.
READABLE_SCALE = 0.7
_LEAST_FOCUS_SCALE = 0.48


class Stage(Scroller):
    """A view of a document's scene, which it keeps in step with the network."""

    naming_begun = Signal()  # A node was just added, or its name is about to be edited.

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.scene = Scene(document.network)
        self.version_marks: VersionMarks | None = None
        self._router = Router(self.viewport(), self.scene)
        self.editor = InPlaceEditor(self.viewport())
        self.pointer: QPointF | None = None  # in the viewport
        self.click_series: Hashable = None  # shared by the two clicks of a double-click
        self.views_before_opening: dict[Id, Camera] = {}  # for each group, to return to as it closes
        self._shown = Memo[Shown]()
        self.camera_moved.connect(self.editor.finish)
        self.focus = FocusView(self, document)  # It must hear of a change before the scene is made.
        self.focus.changed.connect(self._follow_focus)
        self.focus.left.connect(self.reveal_selection)
        self.focus.stepped.connect(self._show_step_column)
        document.changed.connect(self._follow_network)
        document.selection_wanted.connect(self.reveal_selection)
        document.other_version.ghost_wanted.connect(self._reveal_ghost)
        document.reshaped.connect(self._router.route_new_drawing)

    def shown(self) -> Shown:
        """Return what the scene's cards stand for."""
        excerpt = self.scene.network if self.scene.is_unrolled else None
        return self._shown.get(Shown.inputs(self.document, excerpt), lambda: Shown(self.document, excerpt))

    def copy_on(self, key: Id) -> Node:
        """Return the flat node that a card shows, which is the one that a finding there is about."""
        return self.shown().in_view.node(key)

    def reveal_items(self, keys: Iterable[Id]) -> None:
        """Bring into view those of these drawn nodes, notes and groups that the scene has."""
        cards = [card for card in map(self.shown().card_of, keys) if card in self.scene]
        if cards:
            self.reveal(self.scene.bounds(cards))

    def reveal_selection(self) -> None:
        self.reveal_items(self.document.selection.boxes)

    def spot(self) -> QPointF:
        """Return the point of the scene where a new thing goes: under the pointer, or else in the middle."""
        return self.visible_area().center() if self.pointer is None else self.camera.to_scene(self.pointer)

    def go_to(self, keys: Iterable[Id]) -> None:
        """Select these items, and bring them into view. Any groups that hide them are opened."""
        self.document.select(keys)
        if not self.focus.current:
            self.open_way_to(self.document.selection.boxes)
            self.reveal(self.scene.bounds(self.document.selection.boxes), READABLE_SCALE)
        self.setFocus()

    def remember_view(self, groups: Iterable[Id]) -> None:
        """Note the view to go back to when these groups, which are about to open, are closed."""
        self.views_before_opening.update(dict.fromkeys(groups, self.camera))

    def movable(self) -> set[Id]:
        """Return the selected items that move by themselves. A group stands in for all of its members."""
        nesting = self.document.network.nesting
        keys = {key for key in self.document.selection.boxes if key not in self.scene.hidden}
        for group in reversed(self.scene.frames):
            if nesting.members(group) and keys.issuperset(nesting.members(group)):
                keys.add(group)
        return nesting.outermost(keys)

    def open_way_to(self, keys: Collection[Id]) -> None:
        """Open the groups that hide these items."""
        network = self.document.network
        around = {group for key in keys for group in network.nesting.around(key)}
        self.remember_view(group for group in around if network.groups[group].closed)
        group_commands.open_way_to(self.document, keys)

    def _follow_focus(self) -> None:
        """Show all of a new focus view, unless it could not be read so: then show its middle."""
        self._follow_network()
        if focus := self.focus.current:
            self.fit()
            if self.camera.scale < _LEAST_FOCUS_SCALE:
                middle = QRectF(self.viewport().rect()).center()
                self.look_through(
                    Camera.showing(self.scene.bounds(focus.centre).center(), middle, _LEAST_FOCUS_SCALE)
                )

    def _show_step_column(self) -> None:
        """Pan sideways to the unrolled step in view, if it is out of sight."""
        assert self.focus.current
        column = self.scene.bounds(self.focus.current.centre)
        visible = self.visible_area()
        if not column.intersects(visible):
            shift = (visible.center().x() - column.center().x()) * self.camera.scale
            self.look_through(self.camera.panned(QPointF(shift, 0)))

    def _reveal_ghost(self, their_key: Id) -> None:
        self.focus.leave()
        ghosts = self.version_marks.ghosts if self.version_marks else None
        if ghosts and their_key in ghosts.boxes:
            self.reveal(ghosts.rect(their_key), READABLE_SCALE)

    def _follow_network(self) -> None:
        network = self.focus.excerpt or self.document.network
        if not self.scene.draws(network) or self.scene.only is not self.focus.positions:
            before = self.scene
            self.scene = Scene(network, self.scene, self.focus.positions)
            self._router.follow(self.scene)
            self.set_content(self.scene.bounds())
            # Undo may close the group that filled the view.
            if before.hidden != self.scene.hidden and not self.scene.keys_in(self.visible_area()):
                self.fit()
            # Cards grow as time comes in, and a drawing that was all in view should stay so.
            has_gained_time = network.nodes.has_time and not before.drawn_nodes.has_time
            if has_gained_time and self.visible_area().contains(before.bounds()):
                self.reveal(self.scene.bounds())
        self._follow_other_version()
        self.viewport().update()

    def _follow_other_version(self) -> None:
        """Keep the comparison's marks up to date, with its ghosts inside what can be scrolled to."""
        before = self.version_marks
        self.version_marks = marks = VersionMarks.of(self.document, self.scene, before)
        if marks is not before:
            was_fitted = self.is_fitted
            self.set_content(marks.bounds() if marks else self.scene.bounds())
            if was_fitted:
                self.fit()

"""The part of the canvas that gestures, keys and menu actions work with."""

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import replace

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, QSizeF, Signal

from bayesgui.canvas.camera import Camera
from bayesgui.canvas.editors import InPlaceEditor
from bayesgui.canvas.focus import FocusView
from bayesgui.canvas.painting.notes import NOTE_WIDTH
from bayesgui.canvas.router import Router
from bayesgui.canvas.scene import Scene
from bayesgui.canvas.scroller import Scroller
from bayesgui.canvas.shown import Shown
from bayesgui.canvas.versions.marks import VersionMarks
from bayesgui.document import Document, clipboard, commands, drawing, group_commands, naming
from bayesgui.document.memo import Memo
from bayesgui.graph.geometry import Point, Size
from bayesgui.model import Id, Kind, Look, Network, Node, Note
from bayesgui.model.edits import appearance, arrangement, grouping, room, states, structure
from bayesgui.model.looks import CARD_HEADER, card_size

_NEW_CARD = QSizeF(*card_size(Node("Node"), Look()))
# From a smaller scale than this, going to a node zooms in on it.
READABLE_SCALE = 0.7
_LEAST_FOCUS_SCALE = 0.48
# A view that is smaller than this is arranged for as though it were not.
_LEAST_FRAME = 300.0
_GAP_BELOW_PARENTS = 90
# An editor is at least this large in the viewport, however far away the view is.
_NAME_EDITOR = QSize(180, 28)
_GROUP_HEADER = QSizeF(250, 34)
_NOTE_EDITOR = QSize(290, 96)


class Stage(Scroller):
    """A view of a document's scene, with the edits that need to know where things are on the screen."""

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
        self._naming_new = False
        self._shown = Memo[Shown]()
        self.camera_moved.connect(self.editor.finish)
        self.focus = FocusView(self, document)  # It must hear of a change before the scene is made.
        self.focus.changed.connect(self._follow_focus)
        self.focus.left.connect(self._reveal_selection)
        self.focus.stepped.connect(self._show_step_column)
        document.changed.connect(self._follow_network)
        document.selection_wanted.connect(self._reveal_selection)
        document.other_version.ghost_wanted.connect(self._reveal_ghost)
        document.reshaped.connect(self._router.route_new_drawing)

    @property
    def naming_new_node(self) -> bool:
        """Whether the editor is open on a node that was just added, so that states can be typed too."""
        return self._naming_new and self.editor.field is not None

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

    def spot(self) -> QPointF:
        """Return the point of the scene where a new thing goes: under the pointer, or else in the middle."""
        return self.visible_area().center() if self.pointer is None else self.camera.to_scene(self.pointer)

    def go_to(self, keys: Iterable[Id]) -> None:
        """Select these items, and bring them into view. Any groups that hide them are opened."""
        self.document.select(keys)
        if not self.focus.current:
            self._open_way_to(self.document.selection.boxes)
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

    def group(self) -> None:
        """Put the selection in a new group, and ask for its title."""
        self.focus.leave()
        self._open_way_to(self.document.selection.boxes)
        key = group_commands.group(self.document)
        if key in self.document.network:
            self.rename(key, gesture=key)

    def add_to_group(self, owner: Id) -> None:
        self.focus.leave()
        group_commands.add_to(self.document, owner)
        self._reveal_selection()

    def take_out_of_group(self) -> None:
        self.focus.leave()
        group_commands.take_out(self.document)
        self._reveal_selection()

    def add_node(
        self,
        centre: QPointF | None = None,
        parents: Collection[Id] = (),
        kind: Kind = Kind.CHANCE,
        is_quantity: bool = False,
    ) -> None:
        """Add a node and ask for its name. Without a `centre` it goes on a free spot, below any parents.

        It joins the group whose frame it is put in, or without a `centre` that of its parents.
        """
        if self.focus.current:  # A place in the focus view is no place in the drawing.
            self.focus.leave()
            centre = None
        box = QRectF(QPointF(), _NEW_CARD)
        box.moveCenter(self.spot() if centre is None else centre)
        group = self.scene.frame_at(box.center())
        if centre is None and parents:
            self._open_way_to(parents)
            group = self.document.network.nesting.shared_owner(parents)
            above = self.scene.bounds(parents)
            box.moveTo(above.center().x() - box.width() / 2, above.bottom() + _GAP_BELOW_PARENTS)
        corner = self.scene.free_spot(box) if centre is None else box.topLeft()
        key = commands.add_node(self.document, _rounded(corner), parents, kind, group, is_quantity)
        if key not in self.document.network:
            return
        if centre is None:  # The user has not chosen the place, which may be partly out of sight.
            self.reveal(self.scene.rect(key))
        self.rename(key, gesture=key)

    def add_note(self) -> None:
        """Open the editor on a new note, on a free spot."""
        self.focus.leave()
        corner = self.scene.free_spot(QRectF(self.spot(), QSizeF(NOTE_WIDTH, 60)))
        self._edit_note(Note("", _rounded(corner), group=self.scene.frame_at(self.spot())))

    def paste(self) -> None:
        self.focus.leave()
        before = self.document.network
        clipboard.paste(self.document, (self.spot().x(), self.spot().y()), self.scene.frame_at(self.spot()))
        if self.document.network is not before:
            self.reveal(self.scene.bounds(self.document.selection.boxes))

    def rename(self, key: Id, gesture: Hashable = None) -> None:
        """Edit the text that the canvas shows: a note, a title if there is one, or else a node's name.

        `gesture` is given for what was just added, so that adding and naming it are one undo step.
        """
        document = self.document
        document.view_state.set_unrolled(False)
        if key in self.scene.hidden:
            self._open_way_to([key])
        if key in document.network.groups:
            self._rename_group(key, gesture)
            return
        if key in document.network.notes:
            self._edit_note(document.network.notes[key])
            return
        node = document.network.nodes[key]
        self.naming_begun.emit()

        def keep(text: str) -> bool:
            if key not in document.network:
                return True
            if node.title:
                return document.apply("Rename", lambda network: structure.describe(network, key, title=text))
            return naming.take_name(document, key, text, gesture)

        self._naming_new = gesture is not None and node.kind is not Kind.UTILITY
        header = self.scene.rect(key)
        header.setHeight(32)
        self.reveal(header)
        box = self.camera.transform.mapRect(header).toRect().adjusted(4, 3, -4, 0)
        self.editor.open(_at_least(box, _NAME_EDITOR), naming.line_in_view(document, key), keep)
        if not node.title:
            self.editor.help_with_formula(document, key, gesture).entered.connect(self._reveal_new_parents)

    def rename_state(self, key: Id, state: int) -> None:
        """Edit a state's name in its row. If the states change meanwhile, the text is dropped."""
        document = self.document
        old = document.network.nodes[key].states

        def keep(text: str) -> bool:
            node = document.network.nodes.get(key)
            if node is None or node.states != old:
                return True
            return document.apply(
                "Rename state", lambda network: states.rename_state(network, key, state, text)
            )

        self._naming_new = False
        box = self.camera.transform.mapRect(self.scene.row_rect(key, state)).toRect().adjusted(4, -2, -4, 2)
        self.editor.open(_at_least(box, _NAME_EDITOR), old[state], keep)

    def ask_on_card(self, key: Id, prompt: str, text: str, keep: Callable[[str], bool]) -> None:
        """Open a field just below a node's title. `keep` gets the text, and returns whether it accepts it."""
        if not self.scene.is_unrolled:
            self._open_way_to([key])
        line = self.scene.rect(self.shown().card_of(key)).adjusted(0, CARD_HEADER, 0, 0)
        line.setHeight(CARD_HEADER)
        self.reveal(line)
        self._naming_new = False
        box = self.camera.transform.mapRect(line).toRect().adjusted(8, 0, -8, 0)
        self.editor.open(_at_least(box, _NAME_EDITOR), text, keep)
        assert self.editor.field is not None
        self.editor.field.setAccessibleName(prompt)
        self.editor.field.setPlaceholderText(prompt)

    def arrange(self) -> None:
        """Lay the network out to fill the view."""
        frame = self._frame()
        drawing.arrange(self.document, (max(frame.width(), _LEAST_FRAME), max(frame.height(), _LEAST_FRAME)))

    def align(self, axis: int, share: float) -> None:
        """Line up the selection along an axis, 0 for x or 1 for y, at this share of each box's size."""
        self._line_up("Align", lambda network, sizes: arrangement.align(network, sizes, axis, share))

    def distribute(self, axis: int) -> None:
        """Space the selection evenly along an axis, 0 for x or 1 for y."""
        self._line_up("Distribute", lambda network, sizes: arrangement.distribute(network, sizes, axis))

    def _line_up(self, label: str, arrange: Callable[[Network, dict[Id, Size]], Network]) -> None:
        """Move the selection as `arrange` would move boxes of the same sizes. A group takes its members."""
        self.focus.leave()
        nesting = self.document.network.nesting
        keys = nesting.outermost(map(self.scene.shown_as, self.document.selection.boxes))
        if len(keys) < 2:
            return
        boxes = {key: self.scene.rect(key) for key in keys}
        corners = {key: (box.x(), box.y()) for key, box in boxes.items()}
        sizes = {key: (box.width(), box.height()) for key, box in boxes.items()}

        def edit(network: Network) -> Network:
            arranged = arrange(appearance.moved_to(network, corners), sizes)
            offsets = {}
            for key, (left, top) in corners.items():
                x, y = appearance.position_of(arranged, key)
                offsets[key] = x - left, y - top
            return room.with_more_room(appearance.shift_each(network, offsets))

        self.document.apply(label, edit)

    def _open_way_to(self, keys: Collection[Id]) -> None:
        network = self.document.network
        around = {group for key in keys for group in network.nesting.around(key)}
        self.remember_view(group for group in around if network.groups[group].closed)
        group_commands.open_way_to(self.document, keys)

    def _rename_group(self, key: Id, gesture: Hashable) -> None:
        document = self.document

        def keep(text: str) -> bool:
            if key not in document.network:
                return True
            return document.apply(
                "Rename", lambda network: grouping.describe(network, key, title=text), gesture
            )

        self._naming_new = False
        header = QRectF(self.scene.rect(key).topLeft(), _GROUP_HEADER)
        self.reveal(header)
        box = self.camera.transform.mapRect(header).toRect().adjusted(4, 4, -4, 0)
        self.editor.open(_at_least(box, _NAME_EDITOR), document.network.groups[key].title, keep)

    def _edit_note(self, note: Note) -> None:
        self._naming_new = False

        def keep(text: str) -> bool:
            edited = replace(note, text=text)
            return self.document.apply(
                "Edit note", lambda network: grouping.put_note(network, edited), select=[note.id]
            )

        _, height = self.scene.sizes.get(note.id, (0, 0))
        area = QRectF(*note.position, NOTE_WIDTH, height)
        self.reveal(area.adjusted(0, 0, 0, _NOTE_EDITOR.height()))
        box = self.camera.transform.mapRect(area).toRect()
        self.editor.open(_at_least(box, _NOTE_EDITOR), note.text, keep, is_note=True)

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

    def _reveal_selection(self) -> None:
        self.reveal_items(self.document.selection.boxes)

    def _reveal_ghost(self, their_key: Id) -> None:
        self.focus.leave()
        ghosts = self.version_marks.ghosts if self.version_marks else None
        if ghosts and their_key in ghosts.boxes:
            self.reveal(ghosts.rect(their_key), READABLE_SCALE)

    def _reveal_new_parents(self) -> None:
        """Bring the selected node into view, with any placeholders that its formula names."""
        if node := self.document.node:
            nodes = self.document.network.nodes
            parents = [
                key for key in node.parents if nodes[key].is_quantity and nodes[key].formula.is_placeholder
            ]
            self.reveal(self.scene.bounds([node.id, *parents]))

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


def _rounded(point: QPointF) -> Point:
    whole = point.toPoint()
    return float(whole.x()), float(whole.y())


def _at_least(box: QRect, size: QSize) -> QRect:
    return QRect(box.topLeft(), box.size().expandedTo(size))

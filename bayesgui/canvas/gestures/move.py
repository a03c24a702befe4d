"""Clicking and dragging nodes, notes and groups."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.canvas.editing.grouping import add_to_group
from bayesgui.canvas.gestures.destination import Destinations
from bayesgui.canvas.gestures.gesture import Gesture
from bayesgui.canvas.painting.tools import pill_at
from bayesgui.canvas.stage import Stage
from bayesgui.document.editing import commands
from bayesgui.graph.geometry import Point
from bayesgui.model import FindingKind, Floats, Id, Network
from bayesgui.model.edits import appearance, grouping, room
from bayesgui.widgets.theme import theme

# A box snaps from this many pixels away, but never from so far in the scene that it would seem to jump.
_SNAP_PIXELS = 6
_LONGEST_SNAP = 16
# What is moved no farther than this keeps its way back for when a group closes.
_NUDGE = 150


class Move(Gesture):
    """A press on a node, note or group. A click selects it, or on a state's row enters a finding.

    A drag moves the selection, and can take it into a group or out of one.
    """

    cursor = Qt.CursorShape.SizeAllCursor

    def __init__(
        self, stage: Stage, start: QPointF, key: Id, state: int | None, held: Qt.KeyboardModifier
    ) -> None:
        super().__init__(stage, start)
        self._key = key
        self._state = state
        self._shift = bool(held & Qt.KeyboardModifier.ShiftModifier)
        self._control = bool(held & Qt.KeyboardModifier.ControlModifier)
        self._alt = bool(held & Qt.KeyboardModifier.AltModifier)
        self._origins: dict[Id, Point] = {}
        self._moving: set[Id] = set()
        self._destinations: Destinations | None = None
        self._card: Id | None = None  # the closed group that a drop would add to
        self._offset = QPointF()
        self._bounds = QRectF()
        self._guides: list[QLineF] = []

    def click(self) -> None:
        # A finding leaves the selection alone, so that its highlight can be watched as evidence arrives.
        if self._state is not None and not self._control:
            kind = FindingKind.RULED_OUT if self._shift else FindingKind.OBSERVED
            if self._alt:
                kind = FindingKind.INTERVENTION
            copy = self.stage.copy_on(self._key)
            commands.toggle_state(self.document, copy.id, self._state, kind, gesture=self.stage.click_series)
        else:
            self._select(self._key, extend=self._control or self._shift)

    def _select(self, key: Id, extend: bool) -> None:
        self.document.select(self.document.selection.items ^ {key} if extend else [key])

    def drag(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if not self._origins:
            self._pick_up()
        offset = QPointF((point - self.start).toPoint())
        self._guides = []
        if not modifiers & Qt.KeyboardModifier.AltModifier:
            offset += self._snap(self._bounds.translated(offset))
        self._offset = offset
        positions = {key: (x + offset.x(), y + offset.y()) for key, (x, y) in self._origins.items()}
        owners = {}
        if self._destinations and self._destinations.is_open_question:
            self._card = self._destinations.card_at(point)
            owner = self._destinations.frame_for(point, self._bounds.translated(offset))
            owners = {key: owner for key in self._moving if self.document.network.nesting.owner(key) != owner}

        def edit(network: Network) -> Network:
            moved = appearance.moved_to(network, positions)
            return grouping.with_owners(moved, owners) if owners else moved

        self.document.apply("Move", edit, gesture=self)

    def drop(self) -> None:
        if self._card is not None:
            self.document.abandon(self)
            add_to_group(self.stage, self._card)
        elif self._destinations:
            self.document.apply("Move", self._settled, gesture=self)

    def _settled(self, network: Network) -> Network:
        """Make room for the frames that the move has changed."""
        if self._offset.manhattanLength() > _NUDGE:
            network = room.beside_neighbours(network, self._moving)
        return room.with_more_room(network)

    def cancel(self) -> None:
        self.document.abandon(self)

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(theme().accent), 0, Qt.PenStyle.DashLine))
        painter.drawLines(self._guides)
        if self._card is not None:
            card = self.stage.camera.transform.mapRect(self.stage.scene.rect(self._card))
            above = QPointF(card.center().x(), card.top() - 8)
            painter.resetTransform()
            pill_at(painter, above, "Add to this group", theme().accent, 13, hollow=False)

    def _pick_up(self) -> None:
        """Select the pressed box if it is not selected, and note where the selection begins its move."""
        document = self.document
        if self._key not in document.selection.items:
            kept = document.selection.items if self._control or self._shift else frozenset()
            document.select(kept | {self._key})
        network = document.network
        self._moving = self.stage.movable()
        contents = network.nesting.with_contents(self._moving)
        self._origins = {key: appearance.position_of(network, key) for key in contents}
        self._bounds = self.stage.scene.bounds(self._moving)
        if network.groups and self._moving:
            self._destinations = Destinations(self.stage.scene, self._moving)

    def _snap(self, moved: QRectF) -> QPointF:
        """Return the nudge that lines up an edge or the centre with that of a box in view, and add guides."""
        scene = self.stage.scene
        visible = self.stage.visible_area()
        in_view = scene.places_in(visible).tolist()
        others = scene.boxes[[place for place in in_view if scene.keys[place] not in self._origins]]
        reach = min(_SNAP_PIXELS / self.stage.camera.scale, _LONGEST_SNAP)
        dx, x = _nearest_line(moved.left(), moved.right(), others[:, 0::2], reach)
        dy, y = _nearest_line(moved.top(), moved.bottom(), others[:, 1::2], reach)
        if x is not None:
            self._guides.append(QLineF(x, visible.top(), x, visible.bottom()))
        if y is not None:
            self._guides.append(QLineF(visible.left(), y, visible.right(), y))
        return QPointF(dx, dy)


def _nearest_line(low: float, high: float, others: Floats, reach: float) -> tuple[float, float | None]:
    """Return the shift along one axis to the nearest line within reach, and that line; or 0 and None.

    `others` has the low and the high edge of each other box. Centres meet centres, and edges like edges.
    """
    lines = np.stack([others.mean(axis=1), others[:, 0], others[:, 1]])
    gaps = lines - np.array([[(low + high) / 2], [low], [high]])
    if not gaps.size or abs(gaps).min() > reach:
        return 0.0, None
    nearest = abs(gaps).argmin()
    return float(gaps.flat[nearest]), float(lines.flat[nearest])

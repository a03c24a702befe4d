"""Which labels are shown, in which form, and where. No label covers another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF

from bayesgui.canvas.camera import Camera
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.overview.labels import LENGTHS, Label, Labels
from bayesgui.graph.geometry import Point
from bayesgui.model import Id

# Room is given out in squares of this many pixels.
_CELL = 2
# Labels are placed this far beyond the viewport too, so that some are there when it pans.
_BEYOND = 150
# A label that finds its place taken tries these shifts, in multiples of its own width and height.
_NUDGES = ((0.0, 0.0), (0.0, -0.5), (0.0, 0.5), (-0.3, 0.0), (0.3, 0.0), (0.0, -0.9), (0.0, 0.9))
_PROMINENT_NUDGES = (*_NUDGES, (0.0, -1.2), (0.0, 1.2), (0.0, 1.7))
# With more nodes than this in view, no name has room of its own.
_MOST_NAMED = 300
# No node has this id.
_RESERVED = -1
_LANDMARKS = 14
_LANDMARK_SPACING = 45


class Placed(NamedTuple):
    """A label that fills its card, or else lies at an `offset` in pixels from the card's middle."""

    label: Label
    offset: Point | None = None

    def box(self, card: Sequence[float]) -> tuple[float, float, float, float]:
        """Return the label's left, top, width and height, given its card's left, top, right and bottom."""
        left, top, right, bottom = card
        x, y = (left + right) / 2, (top + bottom) / 2
        width, height = self.label.width, self.label.height
        if self.offset:
            x += self.offset[0]
            y += self.offset[1]
        else:
            width = max(width, right - left)
            height = max(height, bottom - top)
        return x - width / 2, y - height / 2, width, height


class Placer:
    """Gives out the room in one view, to whichever label asks first."""

    def __init__(self, scene: Scene, camera: Camera, size: QSizeF, labels: Labels) -> None:
        self._labels = labels
        self._view_width = size.width()
        self._view_height = size.height()
        self.placed: dict[Id, Placed] = {}
        view = QRectF(QPointF(), size).adjusted(-_BEYOND, -_BEYOND, _BEYOND, _BEYOND)
        places = scene.places_in(QRectF(camera.to_scene(view.topLeft()), view.size() / camera.scale))
        boxes = scene.boxes[places] * camera.scale + np.tile([camera.x + _BEYOND, camera.y + _BEYOND], 2)
        keys = (scene.keys[place] for place in places.tolist())
        self._boxes: dict[Id, list[float]] = dict(zip(keys, boxes.tolist(), strict=True))
        self._nodes = scene.network.nodes
        shape = int(view.height()) // _CELL + 1, int(view.width()) // _CELL + 1
        # Each cell has the id of the label that has taken it, or 0.
        self._taken = np.zeros(shape, dtype=np.int64)

    @property
    def is_crowded(self) -> bool:
        return len(self._boxes) > _MOST_NAMED

    def reserve(self, boxes: Sequence[QRectF]) -> None:
        """Keep labels off these parts of the viewport."""
        for box in boxes:
            moved = box.translated(_BEYOND, _BEYOND)
            self._cells(moved.left(), moved.top(), moved.right(), moved.bottom())[:] = _RESERVED

    def place_prominent(self, keys: Sequence[Id]) -> None:
        """Place labels that may cover other cards, each with a figure."""
        for key in keys:
            if key in self._boxes and key in self._nodes and key not in self.placed:
                self._try_near(key, self._labels.label(key, LENGTHS[-1], has_figure=True), _PROMINENT_NUDGES)

    def place_others(self, first: Sequence[Id]) -> None:
        """Place the names that cover no card, beginning with these. In a crowd, name a few hubs instead."""
        keys = [
            key for key in dict.fromkeys([*first, *self._boxes]) if key in self._boxes and key in self._nodes
        ]
        prominent = set(self.placed)
        if not self.is_crowded:
            self._place_in_own_room(keys, prominent)
        if len(self.placed) - len(prominent) < len(keys) / 10:
            self._place_landmarks([key for key in keys if key not in self.placed])

    def _place_in_own_room(self, keys: list[Id], prominent: set[Id]) -> None:
        for key, box in self._boxes.items():
            cells = self._cells(*box)
            cells[cells == 0] = key
        growing = [key for key in keys if key not in prominent]
        lengths = {}
        # Names come before figures, and each round gives every name that has fitted so far more letters.
        for length, nudges in zip(LENGTHS, (_NUDGES, _NUDGES, (), ()), strict=True):
            labels = {key: self._labels.label(key, length, has_figure=False) for key in growing}
            growing = [key for key in growing if self._try_near(key, labels[key], nudges)]
            lengths.update(dict.fromkeys(growing, length))
        for key, length in lengths.items():
            self._try_near(key, self._labels.label(key, length, has_figure=True), ())
        for key, box in self._boxes.items():
            if key not in self.placed:  # A card without a label gives its room back.
                cells = self._cells(*box)
                cells[cells == key] = 0

    def _place_landmarks(self, keys: list[Id]) -> None:
        """Name the best connected nodes, well apart, so that the parts of a crowd can be told."""
        dag = self._nodes.dag
        hubs = sorted(keys, key=lambda key: -len(dag.children[key]) - len(dag.parents[key]))
        named = 0
        for key in hubs[: 10 * _LANDMARKS]:
            named += self._try(
                key, Placed(self._labels.label(key, LENGTHS[-1], has_figure=False)), _LANDMARK_SPACING
            )
            if named == _LANDMARKS:
                return

    def _try_near(self, key: Id, label: Label, nudges: Sequence[Point]) -> bool:
        """Place a label on its card, or where it is already, or by the first nudge that finds room."""
        present = self.placed.get(key)
        if present and present.offset is None and self._fits_on_card(key, label):
            self.placed[key] = Placed(label)  # It has taken its card's room already.
            return True
        offsets = [(x * label.width, y * label.height) for x, y in nudges]
        if present and present.offset:
            offsets.insert(0, present.offset)
        return any(self._try(key, Placed(label, offset)) for offset in (None, *offsets))

    def _fits_on_card(self, key: Id, label: Label) -> bool:
        left, top, right, bottom = self._boxes[key]
        return label.width <= right - left and label.height <= bottom - top

    def _try(self, key: Id, placed: Placed, spacing: float = 0.0) -> bool:
        """Take the room for a label if it is free, and so is `spacing` around it. Return whether it was."""
        placed = self._within_sides(key, placed)
        left, top, width, height = placed.box(self._boxes[key])
        right, bottom = left + width, top + height
        if placed.offset and (top < _BEYOND or bottom > _BEYOND + self._view_height):
            return False
        around = self._cells(left - spacing, top - spacing, right + spacing, bottom + spacing)
        if np.count_nonzero(around) > np.count_nonzero(around == key):
            return False
        self._cells(left, top, right, bottom)[:] = key
        self.placed[key] = placed
        return True

    def _within_sides(self, key: Id, placed: Placed) -> Placed:
        """Move a label in from the side of the viewport, if its card is wholly within."""
        card = self._boxes[key]
        card_left, _, card_right, _ = card
        least, most = _BEYOND, _BEYOND + self._view_width
        left, _, width, _ = placed.box(card)
        shift = max(least - left, 0) + min(most - left - width, 0)
        if not shift or card_left < least or card_right > most:
            return placed
        x, y = placed.offset or (0.0, 0.0)
        return Placed(placed.label, (x + shift, y))

    def _cells(self, left: float, top: float, right: float, bottom: float) -> NDArray[np.int64]:
        rows = slice(max(int(top // _CELL), 0), max(int(bottom // _CELL) + 1, 0))
        columns = slice(max(int(left // _CELL), 0), max(int(right // _CELL) + 1, 0))
        return self._taken[rows, columns]

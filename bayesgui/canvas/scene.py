"""Where everything is, worked out from a network."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from bayesgui.canvas import curves
from bayesgui.canvas.painting.notes import note_size
from bayesgui.graph.layout import Size
from bayesgui.model import Arc, Floats, Id, Network
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.looks import CARD_HEADER, CARD_ROW, card_size


class Scene:
    """`keys` and `boxes` list the notes and then the nodes, from back to front."""

    def __init__(self, network: Network, earlier: "Scene | None" = None) -> None:
        self.network = network
        self.keys = [*network.notes, *network.nodes]
        self.places = {key: place for place, key in enumerate(self.keys)}
        self.sizes: dict[Id, Size] = {key: self._size(key, earlier) for key in self.keys}
        corners = np.array([position_of(network, key) for key in self.keys], dtype=float).reshape(-1, 2)
        self.boxes: Floats = np.hstack([corners, corners + np.reshape(list(self.sizes.values()), (-1, 2))])
        self.arcs: list[Arc] = list(network.nodes.dag.arcs())
        ends = np.array([self.places[key] for arc in self.arcs for key in arc], dtype=np.intp).reshape(-1, 2)
        self.curves = curves.routed(self.boxes, ends)
        self._arc_bounds = np.hstack([self.curves.min(axis=1), self.curves.max(axis=1)])

    def draws(self, network: Network) -> bool:
        mine = self.network
        return mine.nodes is network.nodes and mine.looks is network.looks and mine.notes is network.notes

    def rect(self, key: Id) -> QRectF:
        return _rect(self.boxes[self.places[key]])

    def bounds(self, keys: Iterable[Id] | None = None) -> QRectF:
        boxes = self.boxes if keys is None else self.boxes[[self.places[key] for key in keys]]
        return (
            _rect(np.hstack([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])) if len(boxes) else QRectF()
        )

    def row_rect(self, key: Id, state: int) -> QRectF:
        card = self.rect(key)
        return QRectF(card.left(), card.top() + CARD_HEADER + state * CARD_ROW, card.width(), CARD_ROW)

    def handles(self, key: Id) -> list[QPointF]:
        """Where arcs can be pulled from: right, bottom, left, top."""
        card = self.rect(key)
        x, y = card.center().x(), card.center().y()
        return [
            QPointF(card.right() + 2, y),
            QPointF(x, card.bottom()),
            QPointF(card.left(), y),
            QPointF(x, card.top()),
        ]

    @cached_property
    def arc_places(self) -> dict[Arc, int]:
        return {arc: place for place, arc in enumerate(self.arcs)}

    def arc_ends(self, arc: Arc) -> tuple[QPointF, QPointF]:
        start, _, _, end = self.curves[self.arc_places[arc]].tolist()
        return QPointF(*start), QPointF(*end)

    def tag_place(self, key: Id, tag: QRectF) -> QRectF:
        """On the rim, at the first corner where it hides no arrowhead."""
        card = self.rect(key)
        left, right = card.left() + 10, card.right() - 10 - tag.width()
        above, below = card.top() + 2 - tag.height(), card.bottom() - 2
        corners = [(left, above), (left, below), (right - 14, below), (right, above)]
        places = (tag.translated(*corner) for corner in corners)
        tips = self._arrow_tips.get(key, [])
        clear = (place for place in places if not any(map(place.adjusted(-12, -4, 12, 4).contains, tips)))
        return next(clear, tag.translated(left, below))

    @cached_property
    def _arrow_tips(self) -> dict[Id, list[QPointF]]:
        tips = defaultdict(list)
        for (_, head), tip in zip(self.arcs, self.curves[:, 3].tolist(), strict=True):
            tips[head].append(QPointF(*tip))
        return tips

    def keys_in(self, area: QRectF) -> list[Id]:
        return [self.keys[place] for place in _touching(self.boxes, area).tolist()]

    def arcs_near(self, area: QRectF) -> NDArray[np.intp]:
        return _touching(self._arc_bounds, area)

    def key_at(self, point: QPointF, margin: float = 0.0) -> Id | None:
        found = self.keys_in(_around(point, 0)) or self.keys_in(_around(point, margin))
        return found[-1] if found else None

    def state_at(self, key: Id, point: QPointF) -> int | None:
        if key not in self.network.nodes or self.network.look(key).compact:
            return None
        state = int((point.y() - self.rect(key).top() - CARD_HEADER) // CARD_ROW)
        return state if 0 <= state < len(self.network.nodes[key].states) else None

    def arc_at(self, point: QPointF, margin: float) -> Arc | None:
        near = self.arcs_near(_around(point, margin))
        distances = curves.distances(self.curves[near], np.array([point.x(), point.y()]))
        return self.arcs[near[distances.argmin()]] if len(near) and distances.min() <= margin else None

    def free_spot(self, wish: QRectF) -> QPointF:
        """The corner nearest to the wish, rightwards, at which a box that size covers nothing."""
        spot = QRectF(wish)
        while taken := self.keys_in(spot.adjusted(-16, -16, 16, 16)):
            spot.moveLeft(self.bounds(taken).right() + 32)
        return spot.topLeft()

    def _size(self, key: Id, earlier: "Scene | None") -> Size:
        if key in self.network.notes:
            return note_size(self.network.notes[key].text)
        node, look = self.network.nodes[key], self.network.look(key)
        known = earlier and key in earlier.sizes and earlier.network.nodes[key] is node
        if earlier and known and earlier.network.look(key).compact == look.compact:
            return earlier.sizes[key]
        return card_size(node, look)


def _rect(box: Floats) -> QRectF:
    left, top, right, bottom = box.tolist()
    return QRectF(left, top, right - left, bottom - top)


def _around(point: QPointF, margin: float) -> QRectF:
    return QRectF(point.x() - margin, point.y() - margin, 2 * margin, 2 * margin)


def _touching(boxes: Floats, area: QRectF) -> NDArray[np.intp]:
    left, top, right, bottom = boxes.T
    across = (right >= area.left()) & (left <= area.right())
    return np.flatnonzero(across & (bottom >= area.top()) & (top <= area.bottom()))

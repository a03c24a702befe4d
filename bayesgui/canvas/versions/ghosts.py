"""Places on your canvas for the nodes and arcs that only the other version has."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from bayesgui.analysis.versions.difference import Change
from bayesgui.analysis.versions.differences import Differences
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.boxes import rect_of
from bayesgui.canvas.geometry.routes import PAIRS_PER_FRAME, Routes
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.model import Floats, Id, Look, Network
from bayesgui.model.looks import card_size
from bayesgui.model.timeline import drawn_id, lag_of

# More ghosts would bury the drawing, and hold up a drag. The page lists them all.
MOST_GHOSTS = 100
_COMPACT = Look(compact=True)
# A ghost has room for its tag, and keeps this far from other boxes.
_LEAST_WIDTH, _HEIGHT = 148.0, 56.0
_CLEARANCE = np.array([22.0, 30.0])
# It lies no farther than this from the neighbour that it is placed by.
_FARTHEST = 520.0
_GAP = 70.0
_BOW = 0.18


def _offsets(step: float, count: int) -> Floats:
    """Return the points of a square grid round the origin, the nearest first."""
    line = np.arange(-count, count + 1) * step
    points = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    return np.asarray(points[np.argsort(np.hypot(*points.T), kind="stable")])


_SEARCHES = (_offsets(30, 4), _offsets(60, 10))


class Ghosts:
    """`boxes` has the box of each of their own nodes, by their id, and `curves` the shapes of their own arcs.

    A ghost stands where they have it beside a neighbour that both have, or as near to there as is free.
    """

    def __init__(self, scene: Scene, differences: Differences, theirs: Network) -> None:
        self.differences = differences
        self._scene = scene
        self._theirs = theirs
        self._pairing = differences.pairing
        self.nodes = differences.pairing.theirs
        self.boxes: dict[Id, Floats] = {}
        lone = [each for each in differences.found if each.change is Change.ONLY_THEIRS]
        keys = [each.their_node for each in lone if each.aspect == "node" and each.their_node is not None]
        self.left_out = max(len(keys) - MOST_GHOSTS, 0)
        self._taken = scene.boxes
        self._place_all(keys[:MOST_GHOSTS])
        self.curves = self._shapes([each.their_arc for each in lone if each.their_arc])

    def rect(self, their_key: Id) -> QRectF:
        return rect_of(self.boxes[their_key])

    def bounds(self) -> QRectF:
        whole = QRectF()
        for key in self.boxes:
            whole |= self.rect(key)
        return whole

    def key_at(self, point: QPointF) -> Id | None:
        return next((key for key in self.boxes if self.rect(key).contains(point)), None)

    def _box_of(self, their_key: Id) -> Floats | None:
        """Return the box that stands for one of their nodes: your card, a closed group's, or a ghost."""
        key = self._pairing.your_id(their_key)
        if key is not None and key in self._scene:
            return np.asarray(self._scene.boxes_of([key])[0])
        return self.boxes.get(their_key)

    def _place_all(self, keys: list[Id]) -> None:
        """Place the ghosts, and first those that have a neighbour to go by."""
        neighbours = {key: self._neighbours(key) for key in keys}
        while neighbours:
            anchored = (key for key, near in neighbours.items() if self._placed(near))
            key = next(anchored, next(iter(neighbours)))
            width, _ = card_size(self.nodes[key], _COMPACT)
            size = np.array([max(width, _LEAST_WIDTH), _HEIGHT])
            corner = self._free_corner(self._wish(key, self._placed(neighbours.pop(key)), size), size)
            self.boxes[key] = np.concatenate([corner, corner + size])
            self._taken = np.vstack([self._taken, self.boxes[key]])

    def _neighbours(self, key: Id) -> list[Id]:
        return [*map(drawn_id, self.nodes[key].all_parents), *self.nodes.dag.children[key]]

    def _placed(self, keys: list[Id]) -> dict[Id, Floats]:
        return {key: box for key in keys if (box := self._box_of(key)) is not None}

    def _wish(self, key: Id, neighbours: Mapping[Id, Floats], size: Floats) -> Floats:
        """Return the top left corner that a ghost would have, if nothing were in the way."""
        own = self._theirs.look(key).position
        anchors = neighbours or (
            self._placed(list(self._pairing.nodes.values())[:MOST_GHOSTS]) if own else {}
        )
        offsets = {
            anchor: np.subtract(own, position)
            for anchor in anchors
            if own is not None and (position := self._theirs.look(anchor).position) is not None
        }
        if offsets:
            nearest = min(offsets, key=lambda anchor: np.hypot(*offsets[anchor]))
            offset = offsets[nearest]
            return np.asarray(anchors[nearest][:2] + offset * _FARTHEST / max(np.hypot(*offset), _FARTHEST))
        if not neighbours:
            whole = self._scene.bounds()
            return np.array([whole.right() + _GAP, whole.top()])
        boxes = np.array(list(neighbours.values()))
        middle = curves.centres(boxes).mean(axis=0) - size / 2
        parents = set(self.nodes[key].parents)
        if parents.issuperset(neighbours):
            return np.array([middle[0], boxes[:, 3].max() + _GAP])
        if parents.isdisjoint(neighbours):
            return np.array([middle[0], boxes[:, 1].min() - _GAP - size[1]])
        return np.asarray(middle)

    def _free_corner(self, wish: Floats, size: Floats) -> Floats:
        """Return the nearest corner at which a box covers no other, or else one below them all."""
        for offsets in _SEARCHES:
            low, high = wish + offsets - _CLEARANCE, wish + offsets + size + _CLEARANCE
            is_near = ((self._taken[:, 2:] > low.min(axis=0)) & (self._taken[:, :2] < high.max(axis=0))).all(
                axis=1
            )
            near = self._taken[is_near]
            covers = ((near[:, 2:] > low[:, None]) & (near[:, :2] < high[:, None])).all(axis=2).any(axis=1)
            if not covers.all():
                return np.asarray(wish + offsets[covers.argmin()])
        return np.array([wish[0], self._taken[:, 3].max() + _GAP])

    def _shapes(self, arcs: list[tuple[Id, Id]]) -> list[Floats]:
        """Return batches of shapes. An arc that would lie on one of yours bows aside, and a loop has none."""
        places = {key: len(self._scene.boxes) + place for place, key in enumerate(self.boxes)}
        for key, their_key in self._pairing.nodes.items():
            if key in self._scene:
                places[their_key] = self._scene.places[self._scene.shown_as(key)]
        ends: dict[bool, dict[tuple[int, int], None]] = {False: {}, True: {}}
        for tail, head in arcs:
            pair = places.get(drawn_id(tail)), places.get(head)
            if pair[0] is not None and pair[1] is not None and pair[0] != pair[1]:
                meets_group = min(pair[0], pair[1]) < self._scene.first_node
                ends[bool(lag_of(tail)) or meets_group][pair[0], pair[1]] = None
        batches = []
        if ends[False]:
            routes = Routes(self._taken, np.array(list(ends[False]), dtype=np.intp))
            routes.find(PAIRS_PER_FRAME)
            batches.append(routes.shapes)
        if ends[True]:
            tails, heads = self._taken[np.array(list(ends[True])).T]
            batches.append(curves.bowed(_BOW, tails, heads))
        return batches

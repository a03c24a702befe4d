"""Where everything is, worked out from a network."""

import math
from collections.abc import Container, Iterable, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QMarginsF, QPointF, QRectF

from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.boxes import around, enclosing, rect_of, touching
from bayesgui.canvas.geometry.delays import LABEL, Delays
from bayesgui.canvas.geometry.folding import arcs_between_boxes, closed_groups, frames_of
from bayesgui.canvas.geometry.routes import Routes
from bayesgui.canvas.painting.notes import note_size
from bayesgui.graph.geometry import Point, Size
from bayesgui.model import Arc, Floats, Id, Network, Nodes
from bayesgui.model.compile.excerpt import Excerpt
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.groups import GROUP_CARD, Box
from bayesgui.model.looks import CARD_HEADER, CARD_ROW, card_size

# The columns of the unrolled view, with their headings and stubs, need this much room around the cards.
_AROUND_STEPS = QMarginsF(20, 0, 20, 36)


class Scene:
    """The boxes of the notes, closed groups and nodes, the frames of open groups, and the curves of the arcs.

    `keys` and `boxes` list the boxes in that order, which is from back to front, and `arcs` and `curves` list
    the arcs. A *place* is an index in those. What has not changed since an `earlier` scene is taken from it.

    What is inside a closed group has no place: it is `shown_as` the group's card. All arcs from one card to
    another share a place, at which `arcs` has the first of them. An arc inside a closed group has no place.
    Delayed arcs have places apart for each lag, and those inside a closed group are loops on its card.

    With `only`, the scene has just those nodes, at those positions, and the arcs among them.
    """

    keys: list[Id]
    places: dict[Id, int]
    first_node: int  # the place of the first node, after the notes and the closed groups
    hidden: dict[Id, Id]  # each item that is out of sight, and the closed group that stands for it
    sizes: dict[Id, Size]
    boxes: Floats
    frames: dict[Id, Box]  # of the open groups, the outermost first
    arcs: list[Arc]
    arc_places: dict[Arc, int]
    bundles: dict[int, list[Arc]]  # the arcs at each place that begins or ends at a closed group
    routes: Routes  # the ways that all arcs but the loops would take, if none were bent or gave way
    delays: Delays
    curves: Floats
    lag_spots: Floats  # the middle of each delayed arc's label
    _ends: NDArray[np.intp]  # the places of each arc's tail and head
    _routed_ends: NDArray[np.intp]  # the same without the loops

    def __init__(
        self, network: Network, earlier: "Scene | None" = None, only: Mapping[Id, Point] | None = None
    ) -> None:
        self.network = network
        self.only = only
        self.hidden = network.nesting.hidden() if only is None else {}
        if earlier and self._has_same_items(earlier):
            self._update_from(earlier)
        else:
            self._build(earlier)
        self.frames = frames_of(network, self.places, self.hidden, self.boxes) if only is None else {}
        self._frame_boxes = np.array(list(self.frames.values())).reshape(-1, 4)

    def _has_same_items(self, earlier: "Scene") -> bool:
        """Return whether an earlier scene has the same boxes and arcs, wherever those stand."""
        before, now = earlier.network, self.network
        if before.is_graph != now.is_graph:
            return False  # Every card has another size.
        if before.nodes.dag is not now.nodes.dag or before.notes.keys() != now.notes.keys():
            return False
        if before.nodes.delayed_arcs != now.nodes.delayed_arcs:
            return False
        return (
            earlier.only == self.only
            and earlier.hidden == self.hidden
            and closed_groups(before) == closed_groups(now)
        )

    def _build(self, earlier: "Scene | None") -> None:
        network = self.network
        if self.only is None:
            behind = [key for key in (*network.notes, *closed_groups(network)) if key not in self.hidden]
            nodes = [key for key in network.nodes if key not in self.hidden]
        else:
            behind = []
            nodes = [key for key in self.only if key in network.nodes]
        self.keys = behind + nodes
        self.first_node = len(behind)
        self.places = {key: place for place, key in enumerate(self.keys)}
        self._list_arcs()
        self.sizes = {}
        self.boxes = np.empty((len(self.keys), 4))
        self._measure(self._take_boxes_from(earlier) if earlier else self.keys)
        self.routes = Routes(self.boxes, self._routed_ends, earlier.routes if earlier else None)
        self.route(math.inf if earlier is None or self.routes.fit_in_a_pause else 0)

    def _take_boxes_from(self, earlier: "Scene") -> list[Id]:
        """Copy the boxes of the nodes that are as they were, and return the items left to measure."""
        before, now = earlier.network, self.network
        if before.is_graph != now.is_graph or earlier.only != self.only:
            return self.keys
        changed = {*_changed(before.looks, now.looks), *_changed(before.nodes, now.nodes)}
        changed |= before.looks.keys() - now.looks.keys()
        kept = [key for key in self.keys[self.first_node :] if key in earlier.places and key not in changed]
        self.sizes = {key: earlier.sizes[key] for key in kept}
        self.boxes[[self.places[key] for key in kept]] = earlier.boxes[[earlier.places[key] for key in kept]]
        return [key for key in self.keys if key not in self.sizes]

    def _list_arcs(self) -> None:
        """Give a place to each pair of boxes that an arc joins."""
        between = arcs_between_boxes(self.network, self.places, self.hidden)
        self.arcs = [arcs[0] for arcs in between.values()]
        self.arc_places = {arc: place for place, arcs in enumerate(between.values()) for arc in arcs}
        self.bundles = {
            place: arcs
            for place, (ends, arcs) in enumerate(between.items())
            if min(ends[:2]) < self.first_node
        }
        self._ends = np.array([ends[:2] for ends in between], dtype=np.intp).reshape(-1, 2)
        self.delays = Delays(self._ends, [lag for _, _, lag in between])
        self._routed_ends = self._ends[: self.delays.first_loop]

    def _update_from(self, earlier: "Scene") -> None:
        """Copy a scene with the same items, and measure only those that may have changed."""
        self.keys = earlier.keys
        self.places = earlier.places
        self.first_node = earlier.first_node
        self.arcs = earlier.arcs
        self.arc_places = earlier.arc_places
        self.bundles = earlier.bundles
        self._ends = earlier._ends
        self._routed_ends = earlier._routed_ends
        self.delays = earlier.delays
        self.sizes = dict(earlier.sizes)
        self.boxes = earlier.boxes.copy()
        before, now = earlier.network, self.network
        nodes = [*_changed(before.looks, now.looks), *_changed(before.nodes, now.nodes)]
        self._measure(key for key in (*self.keys[: self.first_node], *nodes) if key in self.places)
        if np.array_equal(self.boxes, earlier.boxes):
            self.routes = earlier.routes
        else:
            self.routes = Routes(self.boxes, self._routed_ends, earlier.routes)
        # This may be one step of a drag, so a large drawing's arcs wait.
        self.route(math.inf if self.routes.fit_in_a_frame else 0)

    def route(self, most_pairs: float) -> None:
        """Route pending arcs for about this much work, and shape those that were bent by hand.

        A scene that was made from an earlier one may have arcs pending, if it is large.
        """
        self.routes.find(most_pairs)
        bends = {self.arc_places[arc]: bend for arc, bend in self.network.bends.items() if self.can_bend(arc)}
        self._bent_places = list(bends)
        self.curves, self._arc_bounds = self.routes.with_bends(bends)
        self.lag_spots = np.empty((0, 2))
        if self.delays:
            self.curves = self.delays.shaped(self.curves, self.boxes)
            self._arc_bounds = curves.bounds(self.curves)
            self._arc_bounds[self.delays.first :] += np.concatenate([-LABEL, LABEL]) / 2
            self.lag_spots = self.delays.label_spots(self.curves, self.boxes)

    def can_bend(self, arc: Arc) -> bool:
        """Return whether an ordinary arc is drawn between its own cards, where the user has put them."""
        place = self.arc_places.get(arc)
        if self.only is not None or place is None:
            return False
        return place < self.delays.first and place not in self.bundles

    def _measure(self, keys: Iterable[Id]) -> None:
        for key in keys:
            x, y = position_of(self.network, key) if self.only is None else self.only[key]
            width, height = self._size(key)
            self.sizes[key] = width, height
            self.boxes[self.places[key]] = x, y, x + width, y + height

    def draws(self, network: Network) -> bool:
        """Return whether this scene is still right for the network."""
        mine = self.network
        has_same_extras = mine.notes is network.notes and mine.groups is network.groups
        has_same_extras &= mine.bends is network.bends
        return mine.nodes is network.nodes and mine.looks is network.looks and has_same_extras

    @property
    def is_unrolled(self) -> bool:
        """Whether its nodes are the copies at a few steps, under their flat ids."""
        return isinstance(self.network.nodes, Excerpt)

    @property
    def drawn_nodes(self) -> Nodes:
        """The drawn nodes that it was made from."""
        nodes = self.network.nodes
        return nodes.drawn if isinstance(nodes, Excerpt) else nodes

    def __contains__(self, key: Id) -> bool:
        """Return whether an item has a `rect`: a box or frame of its own, or the card of a closed group."""
        return key in self.places or key in self.hidden or key in self.frames

    @property
    def shows_all(self) -> bool:
        """Whether every node has a box of its own."""
        return len(self.keys) - self.first_node == len(self.network.nodes)

    def shown_as(self, key: Id) -> Id:
        """Return the closed group whose card stands for an item, or else the item itself."""
        return self.hidden.get(key, key)

    def bundle_of(self, arc: Arc) -> list[Arc]:
        """Return all the arcs that are drawn as one curve with this one."""
        return self.bundles.get(self.arc_places[arc], [arc])

    def is_alone(self, arc: Arc) -> bool:
        """Return whether an arc is drawn, by a curve that stands for no other arc."""
        return arc in self.arc_places and len(self.bundle_of(arc)) == 1

    def rect(self, key: Id) -> QRectF:
        """Return an item's box or frame, or the card of the closed group that it is in."""
        return rect_of(self._box(key))

    def bounds(self, keys: Iterable[Id] | None = None) -> QRectF:
        """Return the rectangle around those of these items that the scene has, or around the drawing."""
        if keys is None:
            return QRectF(self._whole)
        return enclosing(self.boxes_of(key for key in keys if key in self))

    @cached_property
    def _whole(self) -> QRectF:
        bowed = [*self._bent_places, *range(self.delays.first, len(self.arcs))]
        whole = enclosing(np.vstack([self.boxes, self._frame_boxes, self._arc_bounds[bowed]]))
        return whole.marginsAdded(_AROUND_STEPS) if self.is_unrolled else whole

    def boxes_of(self, keys: Iterable[Id]) -> Floats:
        return np.array([self._box(key) for key in keys]).reshape(-1, 4)

    def _box(self, key: Id) -> Floats:
        if key in self.frames:
            return np.array(self.frames[key])
        box: Floats = self.boxes[self.places[self.hidden.get(key, key)]]
        return box

    def row_rect(self, key: Id, state: int) -> QRectF:
        card = self.rect(key)
        return QRectF(card.left(), card.top() + CARD_HEADER + state * CARD_ROW, card.width(), CARD_ROW)

    def handles(self, key: Id) -> list[QPointF]:
        """Return the points from which arcs can be pulled: on the right, bottom, left and top."""
        card = self.rect(key)
        x, y = card.center().x(), card.center().y()
        return [
            QPointF(card.right() + 2, y),
            QPointF(x, card.bottom()),
            QPointF(card.left(), y),
            QPointF(x, card.top()),
        ]

    def arc_ends(self, arc: Arc) -> tuple[QPointF, QPointF]:
        """Return the points of the arc's tail and head."""
        start, *_, end = self.curves[self.arc_places[arc]].tolist()
        return QPointF(*start), QPointF(*end)

    def end_centres(self, arc: Arc) -> list[Point]:
        """Return the centres of the cards at the arc's tail and head."""
        return [(x, y) for x, y in curves.centres(self.boxes_of(arc)).tolist()]

    def arc_middle(self, arc: Arc) -> QPointF:
        """Return the point that an arc is bent through, or else the one halfway along it."""
        if arc in self.network.bends and self.can_bend(arc):
            return QPointF(*self.network.bends[arc].point(*self.end_centres(arc)))
        return QPointF(*curves.midpoints(self.curves[self.arc_places[arc]]))

    def tag_place(self, key: Id, tag: QRectF) -> QRectF:
        """Return the tag moved onto a card's rim, at the first corner where it hides no arrowhead."""
        card = self.rect(key)
        left, right = card.left() + 10, card.right() - 10 - tag.width()
        above, below = card.top() + 2 - tag.height(), card.bottom() - 2
        is_incoming = self._ends[:, 1] == self.places[key]
        tips = [QPointF(*tip) for tip in self.curves[is_incoming, -1].tolist()]
        for corner in [(left, above), (left, below), (right - 14, below), (right, above)]:
            moved = tag.translated(*corner)
            surroundings = moved.adjusted(-12, -4, 12, 4)
            if not any(map(surroundings.contains, tips)):
                return moved
        return tag.translated(left, below)

    def places_in(self, area: QRectF) -> NDArray[np.intp]:
        """Return the places of the boxes that touch the area."""
        return touching(self.boxes, area)

    def keys_in(self, area: QRectF) -> list[Id]:
        return [self.keys[place] for place in self.places_in(area).tolist()]

    def cards_in(self, area: QRectF) -> list[Id]:
        """Return the closed groups whose cards touch the area."""
        behind = (self.keys[place] for place in touching(self.boxes[: self.first_node], area).tolist())
        return [key for key in behind if key in self.network.groups]

    def frames_in(self, area: QRectF) -> list[Id]:
        """Return the open groups whose frames touch the area, the outermost first."""
        keys = list(self.frames)
        return [keys[row] for row in touching(self._frame_boxes, area).tolist()]

    def frame_at(self, point: QPointF, left_out: Container[Id] = ()) -> Id | None:
        """Return the innermost open group whose frame holds the point."""
        found = [key for key in self.frames_in(around(point, 0)) if key not in left_out]
        return found[-1] if found else None

    def arcs_near(self, area: QRectF) -> NDArray[np.intp]:
        """Return the places of the arcs whose bounding boxes touch the area."""
        return touching(self._arc_bounds, area)

    def key_at(self, point: QPointF, margin: float = 0.0) -> Id | None:
        """Return the foremost box under the point, or else one within the margin of it."""
        found = self.keys_in(around(point, 0)) or self.keys_in(around(point, margin))
        return found[-1] if found else None

    def arc_at(self, point: QPointF, margin: float) -> Arc | None:
        """Return the arc whose lag is written at the point, or else the nearest within the margin."""
        if self.delays:
            labels = np.flatnonzero((abs(self.lag_spots - (point.x(), point.y())) < LABEL / 2).all(axis=1))
            if len(labels):
                return self.arcs[self.delays.first + int(labels[0])]
        near = self.arcs_near(around(point, margin))
        distances = curves.distances(self.curves[near], np.array([point.x(), point.y()]))
        if len(near) and distances.min() <= margin:
            return self.arcs[int(near[distances.argmin()])]
        return None

    def _size(self, key: Id) -> Size:
        if key in self.network.notes:
            return note_size(self.network.notes[key].text)
        if key in self.network.groups:
            return GROUP_CARD
        return card_size(self.network.nodes[key], self.network.shown_look(key))


def _changed(before: Mapping[Id, object], after: Mapping[Id, object]) -> list[Id]:
    return [] if before is after else [key for key in after if before.get(key) is not after[key]]

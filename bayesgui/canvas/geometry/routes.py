"""The ways that arcs take round the cards, kept up to date as the cards move."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from bayesgui.canvas.geometry import curves
from bayesgui.graph.routing import Indices, ways_round
from bayesgui.model import Floats
from bayesgui.model.bends import Bend

# Work is counted in pairs of an arc and a box. A frame has time for this many.
PAIRS_PER_FRAME = 40_000
# This many take two frames or so, which will do once, when the whole drawing is new.
_PAIRS_PER_PAUSE = 2 * PAIRS_PER_FRAME
# A drawing of up to this many is routed anew at each step of a drag.
_MOST_PAIRS_IN_A_DRAG = 12_000
# In a drawing of more than this many, which has thousands of nodes, arcs stay straight.
_MOST_PAIRS = 12_000_000
# With more boxes moved than this, every arc is looked at again, without asking which they are near.
_MOST_COMPARED = 200


class Routes:
    """A shape for each arc, and the box around it. `ends` has the rows in `boxes` of its tail and head.

    An arc keeps its shape from `earlier` routes, unless a box near it has come or gone. The others are
    `pending` until `find` gets to them, and meanwhile are straight unless their old shape still fits.
    """

    def __init__(self, boxes: Floats, ends: Indices, earlier: "Routes | None" = None) -> None:
        self._boxes = boxes
        self._ends = ends
        self.shapes: Floats = curves.straight(boxes[ends[:, 0]], boxes[ends[:, 1]])
        self.bounds = curves.bounds(self.shapes)
        self._searched = self.bounds.copy()
        self.pending = np.full(len(ends), len(ends) * len(boxes) <= _MOST_PAIRS)
        if earlier is not None and self.pending.any() and len(earlier._ends):
            self._take_from(earlier)

    @property
    def fit_in_a_frame(self) -> bool:
        """Whether all the arcs can be routed anew between two frames of a drag."""
        return len(self._ends) * len(self._boxes) <= _MOST_PAIRS_IN_A_DRAG

    @property
    def fit_in_a_pause(self) -> bool:
        """Whether the pending arcs are few enough to route at once, before a new drawing is shown."""
        return int(self.pending.sum()) * len(self._boxes) <= _PAIRS_PER_PAUSE

    def find(self, most_pairs: float) -> None:
        """Route pending arcs, until none is left or about this much work is done."""
        # Larger batches are quicker, up to a point.
        batch_pairs = int(min(most_pairs, 4 * PAIRS_PER_FRAME))
        batch = max(batch_pairs // max(len(self._boxes), 1), 1)
        while most_pairs > 0 and self.pending.any():
            self._route(np.flatnonzero(self.pending)[:batch])
            most_pairs -= batch_pairs

    def with_bends(self, bends: Mapping[int, Bend]) -> tuple[Floats, Floats]:
        """Return the shapes and their bounds, with the arcs in these rows bent by hand instead."""
        if not bends:
            return self.shapes, self.bounds
        arcs = list(bends)
        tails, heads = self._boxes[self._ends[arcs].T]
        ends = zip(
            bends.values(), curves.centres(tails).tolist(), curves.centres(heads).tolist(), strict=True
        )
        bows = curves.bowed_through(
            np.array([bend.point(tail, head) for bend, tail, head in ends]), tails, heads
        )
        shapes = curves.padded(self.shapes, bows.shape[1])
        shapes[arcs] = curves.padded(bows, shapes.shape[1])
        bounds = self.bounds.copy()
        bounds[arcs] = curves.bounds(bows)
        return shapes, bounds

    def _route(self, arcs: Indices) -> None:
        ends = self._ends[arcs]
        ways = ways_round(self._boxes, ends)
        shapes = curves.from_rim_to_rim(ways.points, self._boxes[ends[:, 0]], self._boxes[ends[:, 1]])
        if shapes.shape[1] > self.shapes.shape[1]:
            self.shapes = curves.padded(self.shapes, shapes.shape[1])
        self.shapes[arcs] = curves.padded(shapes, self.shapes.shape[1])
        self.bounds[arcs] = curves.bounds(shapes)
        self._searched[arcs] = ways.searched
        self.pending[arcs] = False

    def _take_from(self, earlier: "Routes") -> None:
        if earlier._ends is self._ends:
            arcs, shifts, changed = self._after_moves(earlier)
            sources = arcs
        else:
            arcs, sources, changed = self._after_rebuilding(earlier)
            shifts = np.zeros((len(arcs), 2))
        self.shapes = curves.padded(self.shapes, earlier.shapes.shape[1])
        self.shapes[arcs] = earlier.shapes[sources]
        is_shifted = shifts.any(axis=1)
        self.shapes[arcs[is_shifted]] += shifts[is_shifted, None]
        self.bounds[arcs] = earlier.bounds[sources] + np.tile(shifts, 2)
        self._searched[arcs] = earlier._searched[sources]
        self.pending[arcs] = earlier.pending[sources] | is_shifted | _meet(self._searched[arcs], changed)

    def _after_moves(self, earlier: "Routes") -> tuple[Indices, Floats, Floats]:
        """Return the arcs whose ends have moved alike, how far, and the old and new boxes that differ."""
        moves = self._boxes - earlier._boxes
        tail_moves, head_moves = moves[self._ends.T]
        is_rigid = (tail_moves == head_moves).all(axis=1) & (tail_moves[:, :2] == tail_moves[:, 2:]).all(
            axis=1
        )
        has_moved = moves.any(axis=1)
        changed = np.vstack([earlier._boxes[has_moved], self._boxes[has_moved]])
        return np.flatnonzero(is_rigid), tail_moves[is_rigid, :2], changed

    def _after_rebuilding(self, earlier: "Routes") -> tuple[Indices, Indices, Floats]:
        """Return the arcs between the same boxes as before, their old rows, and the boxes that differ."""
        old_rows = {joined: row for row, joined in enumerate(earlier._joined_boxes())}
        sources = np.array([old_rows.get(joined, -1) for joined in self._joined_boxes()])
        arcs = np.flatnonzero(sources >= 0)
        changed = set(map(tuple, self._boxes.tolist())) ^ set(map(tuple, earlier._boxes.tolist()))
        return arcs, sources[arcs], np.array(list(changed)).reshape(-1, 4)

    def _joined_boxes(self) -> list[tuple[float, ...]]:
        return list(map(tuple, self._boxes[self._ends].reshape(-1, 8).tolist()))


def _meet(areas: Floats, boxes: Floats) -> NDArray[np.bool_]:
    """Return whether each area may touch any of the boxes."""
    if len(boxes) > _MOST_COMPARED:
        return np.ones(len(areas), dtype=bool)
    left, top, right, bottom = areas.T
    across = (boxes[:, :1] <= right) & (boxes[:, 2:3] >= left)
    return np.asarray((across & (boxes[:, 1:2] <= bottom) & (boxes[:, 3:] >= top)).any(axis=0))

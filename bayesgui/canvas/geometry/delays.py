"""The shapes of delayed arcs, and the places of their labels.

An arc from a card to itself is a loop on its rim. One that shares its two cards with another arc gives way
to that, in a lane of its own.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bayesgui.canvas.geometry import curves
from bayesgui.graph.routing import Indices, meetings
from bayesgui.model import Floats
from bayesgui.model.loops import LOOP_LANE, LOOP_REACH

# A lag's label has about this width and height, and lanes are far enough apart for it.
LABEL = np.array([32.0, 18.0])
_LANE = 38.0
_DETOUR_LANE = 24.0
# A loop's ends are twice this far apart.
_LOOP_MOUTH = 11.0
_LOOP_HALF_WIDTH = 24.0
_LOOP_POINTS = 17
_ARROWHEAD = 12.5
# A loop goes to the first of these places on its card that is clear. Each has the corner that it is near, as
# shares of the card's width and height, and the direction in which it stands out.
_CORNERS = np.array([(0, 0), (0, 1), (1, 0), (1, 1), (0, 0), (0, 1), (1, 1), (1, 0)])
_OUTWARDS = np.array([(-1.0, 0), (-1, 0), (1, 0), (1, 0), (0, -1), (0, 1), (0, 1), (0, -1)])
# A loop's middle is this far from that corner, if it is at the top or bottom, or else at a side.
_LOOP_INSETS = np.array([44.0, 30.0])
# On an arc that is shorter than this, the label would hide all of it, and so stands beside it.
_SHORT_ARC = 64.0
# Looking for clear places takes too long for a drag with more loops times obstacles, or labels, than this.
_MOST_PAIRS = 12_000
_MOST_LABELS = 80
# A label goes to the first of these points that is clear, of 21 along its arc.
SPOTS = [10, 8, 12, 6, 14, 4, 16]


class Delays:
    """A scene's delayed arcs. `ends` has the rows of each arc's two boxes, and `lags` its lag.

    The ordinary arcs come first, with a lag of 0, and the loops last.
    """

    def __init__(self, ends: Indices, lags: Sequence[int]) -> None:
        self._ends = ends
        self.lags = lags
        self.first = sum(lag == 0 for lag in lags)
        self.first_loop = int(np.count_nonzero(ends[:, 0] != ends[:, 1]))
        self._lanes = _lanes(ends, self.first) if self else np.zeros(len(ends))

    def __bool__(self) -> bool:
        return self.first < len(self._ends)

    def shaped(self, routed: Floats, boxes: Floats) -> Floats:
        """Return a shape for every arc, given the ways that all but the loops would take by themselves."""
        shapes = curves.padded(routed, _LOOP_POINTS)
        in_lanes = np.flatnonzero(self._lanes[: self.first_loop])
        is_straight = curves.is_straight(shapes[in_lanes])
        for arcs, give_way in ((in_lanes[is_straight], _bowed), (in_lanes[~is_straight], _widened)):
            if len(arcs):
                tails, heads = boxes[self._ends[arcs].T]
                moved = give_way(shapes[arcs], tails, heads, self._lanes[arcs, None])
                shapes[arcs] = curves.padded(moved, shapes.shape[1])
        return np.concatenate([shapes, curves.padded(self._loops(shapes, boxes), shapes.shape[1])])

    def label_spots(self, shapes: Floats, boxes: Floats) -> Floats:
        """Return the middle of each delayed arc's label, clear of the cards and the others if it can be."""
        spots = _spots_on(shapes[self.first :])
        loops = shapes[self.first_loop :]
        if len(loops):
            outermost = loops[:, -1 - _LOOP_POINTS // 2]
            spots[-len(loops) :] = outermost[:, None]
        chosen = spots[:, 0].copy()
        if len(spots) > _MOST_LABELS or len(spots) * len(shapes) > _MOST_PAIRS:
            return chosen
        tips = shapes[:, -1]
        taken = np.vstack([boxes, np.hstack([tips - _ARROWHEAD / 2, tips + _ARROWHEAD / 2])])
        for arc in reversed(range(len(spots))):  # A loop's label has only one place, so it goes first.
            labels = np.hstack([spots[arc] - LABEL / 2, spots[arc] + LABEL / 2])
            best = int(overlaps(labels, taken).argmin())
            chosen[arc] = spots[arc, best]
            taken = np.vstack([taken, labels[best]])
        return chosen

    def _loops(self, others: Floats, boxes: Floats) -> Floats:
        """Return the loops. Those of one card lie inside each other, at its clearest place."""
        rows = self._ends[self.first_loop :, 0]
        lanes = self._lanes[self.first_loop :].astype(int)
        if not len(rows):
            return np.empty((0, _LOOP_POINTS, 2))
        mouths = _mouths(boxes[rows])
        places = np.zeros(len(rows), dtype=int)
        if len(rows) * (len(boxes) + len(others)) <= _MOST_PAIRS:
            reaches = LOOP_REACH + LOOP_LANE * (np.bincount(rows)[rows] - 1) + LABEL[0] / 2
            places = _clearest(mouths, reaches, boxes, others)
        loops = np.array([_loop(lane) for lane in lanes.tolist()])
        return _turned(loops, mouths[np.arange(len(rows)), places], _OUTWARDS[places])


def loop_beside(box: Floats, lane: int) -> Floats:
    """Return, as an array of one shape, the loop that a card gets where nothing is in the way."""
    return _turned(_loop(lane)[None], _mouths(box)[:, 0], _OUTWARDS[:1])


def _spots_on(shapes: Floats) -> Floats:
    """Return the places that each arc's label may take, the best first."""
    points = curves.points_along(shapes, 21)
    spots = points[:, SPOTS]
    along = points[:, -1] - points[:, 0]
    lengths = np.maximum(np.hypot(*along.T), 1e-9)
    aside = along[:, ::-1] * (1, -1) / lengths[:, None] * (LABEL / 2 + 4)
    sides = np.resize([1, -1], len(SPOTS))[:, None]
    is_short = lengths < _SHORT_ARC
    spots[is_short] = (spots[:, :1] + aside[:, None] * sides)[is_short]
    return spots


def _lanes(ends: Indices, first_delayed: int) -> Floats:
    """Return each arc's lane. It is 0 for one that goes its own way, and for a card's innermost loop."""
    pairs = [(tail, head) for tail, head in ends.tolist()]
    sharing = Counter(map(frozenset, pairs))
    so_far: Counter[tuple[int, int]] = Counter()
    lanes = np.zeros(len(pairs))
    for row, (tail, head) in enumerate(pairs[first_delayed:], first_delayed):
        if tail == head:
            lanes[row] = so_far[tail, head]
        elif sharing[frozenset((tail, head))] > 1:
            lanes[row] = so_far[tail, head] + 1
        so_far[tail, head] += 1
    return lanes


def _left_of(tails: Floats, heads: Floats) -> Floats:
    """Return the unit vector to the left of someone who goes from each tail to its head."""
    along = curves.centres(heads) - curves.centres(tails)
    left: Floats = along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    return left


def _bowed(shapes: Floats, tails: Floats, heads: Floats, lanes: Floats) -> Floats:
    """Bow straight arcs to their left, so that opposite ones part."""
    aside = _left_of(tails, heads) * lanes * _LANE
    middles = (shapes[:, 0] + shapes[:, -1]) / 2 + aside
    return curves.bowed_between(middles, tails, heads)


def _widened(shapes: Floats, tails: Floats, heads: Floats, lanes: Floats) -> Floats:
    """Move the corners of arcs that go round other cards farther out."""
    left = _left_of(tails, heads)
    bulges = ((shapes - shapes[:, :1]) * left[:, None]).sum(axis=(1, 2))
    outwards = left * np.where(bulges < 0, -1, 1)[:, None] * lanes * _DETOUR_LANE
    is_start = (shapes == shapes[:, :1]).all(axis=2)
    ways = np.where(is_start[..., None], curves.centres(tails)[:, None], shapes + outwards[:, None])
    ways[:, -1] = curves.centres(heads)
    return curves.from_rim_to_rim(ways, tails, heads)


@lru_cache(maxsize=64)
def _loop(lane: int) -> Floats:
    """Return a loop that leaves to the right of the origin. Its last segment is as long as its arrowhead."""
    mouth = _LOOP_MOUTH + 4 * min(lane, 2)
    # A cubic curve reaches three quarters of the way to its controls.
    reach = (LOOP_REACH + LOOP_LANE * lane) / 0.75
    flare = mouth + 38 + 22 * lane
    controls = np.array([(1.5, -mouth), (reach, -flare), (reach, flare), (1.5, mouth)])
    t = np.linspace(0, 1, 200)[:, None]
    dense = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ controls
    gone = np.concatenate([[0], np.hypot(*np.diff(dense, axis=0).T).cumsum()])
    # The points are spaced so that one of them is the outermost, where the label goes.
    out = np.linspace(0, gone[-1] / 2, _LOOP_POINTS // 2 + 1)
    back = np.linspace(gone[-1] / 2, gone[-1] - _ARROWHEAD, _LOOP_POINTS // 2)[1:]
    wanted = np.concatenate([out, back, gone[-1:]])
    return np.stack([np.interp(wanted, gone, dense[:, axis]) for axis in (0, 1)], axis=1)


def _turned(loops: Floats, mouths: Floats, outwards: Floats) -> Floats:
    """Return the loops moved from the origin to these points, and standing out in these directions."""
    across = abs(outwards[:, ::-1])
    turned: Floats = mouths[:, None] + loops[..., :1] * outwards[:, None] + loops[..., 1:] * across[:, None]
    return turned


def _mouths(boxes: Floats) -> Floats:
    """Return the point between a loop's two ends, for each box and each place on it."""
    sizes = (boxes[:, 2:] - boxes[:, :2])[:, None]
    along_rim = (1 - 2 * _CORNERS) * (_OUTWARDS == 0)
    mouths: Floats = boxes[:, None, :2] + _CORNERS * sizes + along_rim * np.minimum(sizes / 2, _LOOP_INSETS)
    return mouths


def _clearest(mouths: Floats, reaches: Floats, boxes: Floats, arcs: Floats) -> Indices:
    """Return the place at which each loop covers no card, and is crossed by the fewest arcs."""
    across = _LOOP_HALF_WIDTH * (_OUTWARDS == 0)
    near = mouths + 2 * _OUTWARDS - across
    far = mouths + reaches[:, None, None] * _OUTWARDS + across
    areas = np.concatenate([np.minimum(near, far), np.maximum(near, far)], axis=2).reshape(-1, 4)
    starts = arcs[:, :-1].reshape(-1, 2)
    stops = arcs[:, 1:].reshape(-1, 2)
    is_segment = (starts != stops).any(axis=1)
    _, crossed, _ = meetings(starts[is_segment], stops[is_segment], areas, 0.0)
    costs = overlaps(areas, boxes) + np.bincount(crossed, minlength=len(areas))
    return np.asarray(costs.reshape(-1, len(_CORNERS)).argmin(axis=1))


def overlaps(areas: Floats, boxes: Floats) -> Floats:
    """Return how much of each area lies on the boxes."""
    low = np.maximum(areas[:, None, :2], boxes[:, :2])
    high = np.minimum(areas[:, None, 2:], boxes[:, 2:])
    return np.asarray(np.maximum(high - low, 0).prod(axis=2).sum(axis=1))

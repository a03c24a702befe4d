"""The shape of arcs, for many at once.

Boxes are rows of left, top, right, bottom. A shape is a row of points from tail to head, whose corners are
drawn rounded. Shapes that share an array repeat their first point, to be of one length.
"""

import numpy as np
from numpy.typing import NDArray

from bayesgui.model import Floats

# A shape is measured at this many points along it, unless more are asked for.
SAMPLES = 25
# A bow has this many points, so that with its corners rounded it looks smooth.
_BOW_POINTS = 17
# The ends of a slight bow move aside by this share of what its middle does.
_ENDS_SHARE = 0.7
# Rounding cuts at most this far inside a corner, which is less than a way keeps from a box's corner.
_DEEPEST_CUT = 6.0
_POINTS_PER_CORNER = 5
# An arc ends this far outside its box.
_GAP = 1.5
# This stands in for a length of 0 in a division.
_TINY = 1e-9


def centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def straight(tails: Floats, heads: Floats) -> Floats:
    """Return the straight shapes from each of the boxes `tails` to the same one of `heads`."""
    return np.stack([_rim(tails, centres(heads)), _rim(heads, centres(tails))], axis=1)


def from_rim_to_rim(ways: Floats, tails: Floats, heads: Floats) -> Floats:
    """Return the shapes of ways that run from the centres of `tails` to those of `heads`."""
    is_start = (ways == ways[:, :1]).all(axis=2)
    second = ways[np.arange(len(ways)), is_start.argmin(axis=1)]
    shapes = np.where(is_start[..., None], _rim(tails, second)[:, None], ways)
    shapes[:, -1] = _rim(heads, ways[:, -2])
    return shapes


def bowed_through(points: Floats, tails: Floats, heads: Floats) -> Floats:
    """Return the parabolas from each tail to its head that pass through these points."""
    aim = 2 * points - (centres(tails) + centres(heads)) / 2
    start = _rim(tails, aim)
    end = _rim(heads, aim)
    control = 2 * points - (start + end) / 2
    return _parabolas(start, control, end, _BOW_POINTS)


def bowed_between(points: Floats, tails: Floats, heads: Floats) -> Floats:
    """Return parabolas through these points that bow only slightly, even between boxes that are close."""
    line = straight(tails, heads)
    aside = points - line.mean(axis=1)
    start = _rim(tails, line[:, 0] + aside * _ENDS_SHARE)
    end = _rim(heads, line[:, 1] + aside * _ENDS_SHARE)
    return _parabolas(start, 2 * points - (start + end) / 2, end, _BOW_POINTS)


def bowed(share: float, tails: Floats, heads: Floats) -> Floats:
    """Return shapes whose middles are pushed to their left by this share of their length."""
    along = centres(heads) - centres(tails)
    return bowed_through(centres(tails) + along / 2 + along[:, ::-1] * (share, -share), tails, heads)


def padded(shapes: Floats, length: int) -> Floats:
    """Return a copy of the shapes with at least this many points each."""
    missing = max(length - shapes.shape[1], 0)
    return np.concatenate([shapes[:, :1].repeat(missing, axis=1), shapes], axis=1)


def is_straight(shapes: Floats) -> NDArray[np.bool_]:
    result: NDArray[np.bool_] = (shapes[:, 0] == shapes[:, -2]).all(axis=1)
    return result


def bounds(shapes: Floats) -> Floats:
    """Return the box around each shape."""
    # NumPy reduces far faster along the first axis than along a short one in the middle.
    by_point = np.ascontiguousarray(shapes.swapaxes(0, 1))
    return np.hstack([by_point.min(axis=0), by_point.max(axis=0)])


def roundings(before: Floats, corners: Floats, after: Floats) -> tuple[Floats, Floats]:
    """Return where the rounding of each corner begins and ends, given the points before and after it."""
    back = before - corners
    ahead = after - corners
    back_length = np.maximum(np.hypot(back[..., :1], back[..., 1:]), _TINY)
    ahead_length = np.maximum(np.hypot(ahead[..., :1], ahead[..., 1:]), _TINY)
    # A parabola that reaches r along both sides cuts inside by a quarter of r times this.
    inwards = back / back_length + ahead / ahead_length
    reach = 4 * _DEEPEST_CUT / np.maximum(np.hypot(inwards[..., :1], inwards[..., 1:]), _TINY)
    begin = corners + back * np.minimum(reach / back_length, 0.5)
    end = corners + ahead * np.minimum(reach / ahead_length, 0.5)
    return begin, end


def outlines(shapes: Floats) -> Floats:
    """Return the shapes as they are drawn, with a few points along each rounded corner."""
    corners = shapes[:, 1:-1]
    begin, end = roundings(shapes[:, :-2], corners, shapes[:, 2:])
    rounded = _parabolas(begin, corners, end, _POINTS_PER_CORNER)
    in_a_row = rounded.reshape(len(shapes), corners.shape[1] * _POINTS_PER_CORNER, 2)
    return np.concatenate([shapes[:, :1], in_a_row, shapes[:, -1:]], axis=1)


def points_along(shapes: Floats, count: int = SAMPLES) -> Floats:
    """Return evenly spaced points along each shape, from its tail to its head."""
    lines = outlines(shapes)
    if not len(lines):
        return np.empty((0, count, 2))
    steps = np.linalg.norm(np.diff(lines, axis=1, prepend=lines[:, :1]), axis=2)
    gone = steps.cumsum(axis=1)
    # Each line gets its own stretch of one axis, so that one interpolation serves them all.
    starts = 2.0 * np.arange(len(lines))[:, None]
    known = (starts + gone / np.maximum(gone[:, -1:], _TINY)).ravel()
    wanted = starts + np.linspace(0, 1, count)
    return np.stack([np.interp(wanted, known, lines[..., axis].ravel()) for axis in (0, 1)], axis=2)


def midpoints(shapes: Floats) -> Floats:
    """Return the point halfway along each shape, or along a single one."""
    middles = points_along(shapes.reshape(-1, *shapes.shape[-2:]), 3)[:, 1]
    return middles.reshape(*shapes.shape[:-2], 2)


def share_along(shape: Floats, point: Floats) -> float:
    """Return how far along one shape a point is, from 0 at the tail to 1 at the head."""
    [points] = points_along(shape[None], 101)
    return int(np.linalg.norm(points - point, axis=1).argmin()) / 100


def arrowheads(shapes: Floats, length: float) -> Floats:
    """Return the three corners of each shape's arrowhead, the tip first."""
    tip = shapes[:, -1]
    back = shapes[:, -2] - tip
    back *= length / np.maximum(np.hypot(*back.T), _TINY)[:, None]
    side = back[:, ::-1] * (0.38, -0.38)
    return np.stack([tip, tip + back + side, tip + back - side], axis=1)


def shortened(shapes: Floats, length: float) -> Floats:
    """Return the shapes with this much cut from their heads, or all of a last segment that is shorter."""
    back = shapes[:, -2] - shapes[:, -1]
    share = np.minimum(length / np.maximum(np.hypot(*back.T), _TINY), 1)
    shorter = shapes.copy()
    shorter[:, -1] += back * share[:, None]
    return shorter


def distances(shapes: Floats, point: Floats) -> Floats:
    """Return the distance from the point to each shape."""
    points = outlines(shapes)
    # The point is projected onto each straight segment.
    start = points[:, :-1]
    step = np.diff(points, axis=1)
    share = ((point - start) * step).sum(axis=2) / np.maximum((step**2).sum(axis=2), _TINY)
    nearest = start + step * share.clip(0, 1)[..., None]
    result: Floats = np.linalg.norm(nearest - point, axis=2).min(axis=1)
    return result


def _parabolas(start: Floats, control: Floats, end: Floats, count: int) -> Floats:
    """Return `count` points along each quadratic Bézier curve."""
    t = np.linspace(0, 1, count)
    weights = np.stack([(1 - t) ** 2, 2 * t * (1 - t), t**2], axis=1)
    points: Floats = weights @ np.stack([start, control, end], axis=-2)
    return points


def _rim(boxes: Floats, towards: Floats) -> Floats:
    """Return where a line from each box's centre towards a point leaves the box."""
    middle = centres(boxes)
    direction = towards - middle
    reach = (boxes[:, 2:] - middle + _GAP) / np.maximum(abs(direction), _TINY)
    nearer_side = np.minimum(reach[:, :1], reach[:, 1:])
    result: Floats = middle + direction * np.minimum(nearer_side, 1e6)
    return result

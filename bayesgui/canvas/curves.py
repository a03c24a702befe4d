"""The shape of arcs, for many at once.

Boxes are rows of left, top, right, bottom. A shape is the four points of a cubic Bézier curve.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bayesgui.model import Floats

SAMPLES = 25
_T = np.linspace(0, 1, SAMPLES)
_BEZIER = np.stack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3], axis=1)
# Looking for a way round costs arcs × boxes, and in a huge drawing there seldom is one.
_MOST_PAIRS = 10_000


def centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def straight(tails: Floats, heads: Floats) -> Floats:
    start, end = _rim(tails, centres(heads)), _rim(heads, centres(tails))
    return np.stack([start, (2 * start + end) / 3, (start + 2 * end) / 3, end], axis=1)


def is_straight(shapes: Floats) -> NDArray[np.bool_]:
    result: NDArray[np.bool_] = abs(np.diff(shapes, n=2, axis=1)).max(axis=(1, 2)) < 1e-3
    return result


def bowed(first: float, second: float, tails: Floats, heads: Floats) -> Floats:
    """Pushed aside by these shares of its length, a third and two thirds of the way along."""
    start, along = centres(tails), centres(heads) - centres(tails)
    aside = along[:, ::-1] * (1, -1)
    near, far = start + along / 3 + aside * first, start + along * 2 / 3 + aside * second
    return np.stack([_rim(tails, near), near, far, _rim(heads, far)], axis=1)


def _downhill(leaving: float, arriving: float, tails: Floats, heads: Floats) -> Floats:
    """From the foot of one box to the top of the other, through the gap between their layers."""
    lean = np.sign(centres(heads) - centres(tails))[:, 0] / 4
    start = np.stack([centres(tails)[:, 0] + lean * (tails[:, 2] - tails[:, 0]), tails[:, 3] + 1.5], axis=1)
    end = np.stack([centres(heads)[:, 0] - lean * (heads[:, 2] - heads[:, 0]), heads[:, 1] - 1.5], axis=1)
    drop = np.maximum(end - start, 50) * (0, 1)
    sweep = (end - start) * (0.1, 0)
    return np.stack([start, start + sweep + drop * leaving, end - sweep - drop * arriving, end], axis=1)


# In order of preference.
_DETOURS: list[Callable[[Floats, Floats], Floats]] = [
    *(partial(bowed, bend, bend) for bend in (0.08, -0.08, 0.16, -0.16)),
    *(partial(_downhill, *pulls) for pulls in ((0.6, 0.6), (1.0, 0.3), (0.3, 1.0), (0.15, 1.3), (1.3, 0.15))),
    *(
        partial(bowed, side * first, side * second)
        for first, second in ((0.25, 0), (0, 0.25), (0.26, 0.26), (0.15, 0.4), (0.4, 0.15), (0.42, 0.42))
        for side in (1, -1)
    ),
]


def routed(boxes: Floats, ends: NDArray[np.intp]) -> Floats:
    """Straight where the way is clear. An arc that passed behind another box would seem to start there."""
    shapes = straight(boxes[ends[:, 0]], boxes[ends[:, 1]])
    if len(ends) * len(boxes) > _MOST_PAIRS:
        return shapes
    hidden = hidden_share(shapes, boxes, ends)
    for detour in _DETOURS:
        if not len(blocked := np.flatnonzero(hidden)):
            break
        tried = detour(boxes[ends[blocked, 0]], boxes[ends[blocked, 1]])
        shares = hidden_share(tried, boxes, ends[blocked])
        better = shares < hidden[blocked] / 2
        shapes[blocked[better]], hidden[blocked[better]] = tried[better], shares[better]
    return shapes


def hidden_share(shapes: Floats, boxes: Floats, ends: NDArray[np.intp]) -> Floats:
    """How much of each arc lies behind boxes, or grazes others than its own."""
    points = points_along(shapes)[:, 1:-1]
    grown = boxes + np.array([-6, -6, 6, 6])
    low, high = points.min(axis=1)[:, None], points.max(axis=1)[:, None]
    arc, box = np.nonzero(((low < grown[:, 2:]) & (high > grown[:, :2])).all(axis=2))
    limits = np.where((ends[arc] == box[:, None]).any(axis=1)[:, None], boxes[box], grown[box])[:, None]
    inside = ((points[arc] > limits[..., :2]) & (points[arc] < limits[..., 2:])).all(axis=2)
    return np.bincount(arc, inside.mean(axis=1), len(shapes)).astype(float)


def points_along(shapes: Floats) -> Floats:
    points: Floats = _BEZIER @ shapes
    return points


def arrowheads(shapes: Floats, length: float) -> Floats:
    """The three corners of each."""
    tip = shapes[:, 3]
    back = shapes[:, 2] - tip
    back *= length / np.maximum(np.hypot(*back.T), 1e-9)[:, None]
    side = back[:, ::-1] * (0.38, -0.38)
    return np.stack([tip, tip + back + side, tip + back - side], axis=1)


def distances(shapes: Floats, point: Floats) -> Floats:
    points = points_along(shapes)
    start, step = points[:, :-1], np.diff(points, axis=1)
    share = ((point - start) * step).sum(axis=2) / np.maximum((step**2).sum(axis=2), 1e-9)
    nearest = start + step * share.clip(0, 1)[..., None]
    result: Floats = np.linalg.norm(nearest - point, axis=2).min(axis=1)
    return result


def _rim(boxes: Floats, towards: Floats) -> Floats:
    middle = centres(boxes)
    direction = towards - middle
    reach = (boxes[:, 2:] - middle + 1.5) / np.maximum(abs(direction), 1e-9)
    result: Floats = middle + direction * np.minimum(reach.min(axis=1, keepdims=True), 1e6)
    return result

"""The shape of arcs, for many at once. Boxes are rows of left, top, right, bottom."""

import numpy as np

from bayesgui.model import Floats

SAMPLES = 17
_ALONG = np.linspace(0, 1, SAMPLES)[:, None]
_BENDS = (0.12, -0.12, 0.24, -0.24, 0.4, -0.4, 0.6, -0.6)
# Looking for a way round costs arcs × boxes, and in a huge drawing there seldom is one.
_MOST_PAIRS = 15_000


def centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def curves(tails: Floats, heads: Floats, bends: Floats | float = 0.0) -> Floats:
    """Quadratic curves from rim to rim: for each a start, a control point and an end."""
    start, end = centres(tails), centres(heads)
    control = (start + end) / 2 + (end - start)[:, ::-1] * (1, -1) * np.reshape(bends, (-1, 1))
    bent = np.reshape(bends, (-1, 1)) != 0
    start, end = _rim(tails, np.where(bent, control, end)), _rim(heads, np.where(bent, control, start))
    return np.stack([start, np.where(bent, control, (start + end) / 2), end], axis=1)


def points_along(shapes: Floats) -> Floats:
    start, control, end = (shapes[:, None, i] for i in range(3))
    points: Floats = (1 - _ALONG) ** 2 * start + 2 * _ALONG * (1 - _ALONG) * control + _ALONG**2 * end
    return points


def clearing_bends(boxes: Floats, ends: np.ndarray) -> Floats:
    """Bow each arc just enough to miss other boxes: one that passed behind would seem to start there."""
    bends = np.zeros(len(ends))
    if len(ends) * len(boxes) > _MOST_PAIRS:
        return bends
    blocked = np.arange(len(ends))
    for bend in (0.0, *_BENDS):
        tails, heads = ends[blocked].T
        points = points_along(curves(boxes[tails], boxes[heads], bend))
        x, y = points[..., 0, None], points[..., 1, None]
        left, top, right, bottom = (boxes + np.array([-6, -6, 6, 6])).T
        hit = ((x > left) & (x < right) & (y > top) & (y < bottom)).any(axis=1)
        hit[np.arange(len(blocked)), tails] = hit[np.arange(len(blocked)), heads] = False
        clear = ~hit.any(axis=1)
        bends[blocked[clear]] = bend
        if not len(blocked := blocked[~clear]):
            break
    return bends


def arrowheads(shapes: Floats, length: float) -> Floats:
    """The three corners of each."""
    tip = shapes[:, 2]
    back = shapes[:, 1] - tip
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

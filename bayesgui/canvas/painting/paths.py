"""Turning many shapes into QPainterPaths, without a Python call for each point."""

import struct
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QByteArray, QDataStream, Qt
from PySide6.QtGui import QPainterPath

from bayesgui.canvas.geometry import curves
from bayesgui.model import Floats

# This is how a QDataStream holds each element of a path, and these are the elements' types.
_ELEMENT = np.dtype([("type", ">i4"), ("point", ">f8", 2)])
_MOVE, _LINE, _CURVE, _CURVE_DATA = range(4)
# Qt fills a path a row of pixels at a time, so it is quickest with a few polygons that are nearly level.
_POLYGONS_PER_PATH = 30


def path_of(shapes: Floats, rounded: bool) -> QPainterPath:
    """Return a path along all of the shapes, with their corners `rounded` or else sharp."""
    return _path(_elements(shapes, rounded))


def paths_of(shapes: Floats) -> list[QPainterPath]:
    """Return a path for each shape, with its corners rounded."""
    if not len(shapes):
        return []
    elements = _elements(shapes, rounded=True)
    starts = np.flatnonzero(elements["type"] == _MOVE).tolist()
    return [_path(elements[start:stop]) for start, stop in pairwise([*starts, len(elements)])]


def filled_paths_of(polygons: Floats) -> list[QPainterPath]:
    """Return a few paths that together fill these small polygons, whose corners all go the same way round."""
    from_the_top = polygons[polygons[:, 0, 1].argsort()]
    elements = np.empty(polygons.shape[:2], _ELEMENT)
    elements["type"] = _LINE
    elements["type"][:, 0] = _MOVE
    elements["point"] = from_the_top
    paths = []
    for first in range(0, len(polygons), _POLYGONS_PER_PATH):
        path = _path(elements[first : first + _POLYGONS_PER_PATH].ravel())
        path.setFillRule(Qt.FillRule.WindingFill)  # Otherwise an overlap would be a hole.
        paths.append(path)
    return paths


def _elements(shapes: Floats, rounded: bool) -> NDArray[np.void]:
    x, y = shapes[..., 0], shapes[..., 1]
    is_kept = np.ones(x.shape, dtype=bool)
    is_kept[:, :-1] = (x[:, :-1] != x[:, 1:]) | (y[:, :-1] != y[:, 1:])
    points = shapes.reshape(-1, 2).compress(is_kept.ravel(), axis=0)
    counts = np.count_nonzero(is_kept, axis=1)
    stops = counts.cumsum()
    types = np.full(len(points), _LINE)
    types[stops - counts] = _MOVE
    if rounded:
        is_corner = types == _LINE
        is_corner[stops - 1] = False
        corners = np.flatnonzero(is_corner)
        sharp = points[corners]
        begin, end = curves.roundings(points[corners - 1], sharp, points[corners + 1])
        # Each corner becomes a line to where its rounding begins, and the three points of a cubic curve.
        copies = np.where(is_corner, 4, 1)
        places = (copies.cumsum() - copies)[corners, None] + np.arange(4)
        points = points.repeat(copies, axis=0)
        types = types.repeat(copies)
        points[places] = np.stack([begin, (begin + 2 * sharp) / 3, (end + 2 * sharp) / 3, end], axis=1)
        types[places] = (_LINE, _CURVE, _CURVE_DATA, _CURVE_DATA)
    elements = np.empty(len(points), _ELEMENT)
    elements["type"] = types
    elements["point"] = points
    return elements


def _path(elements: NDArray[np.void]) -> QPainterPath:
    # After the elements come the start of the last subpath and the fill rule, which a line does not use.
    data = QByteArray(struct.pack(">i", len(elements)) + elements.tobytes() + struct.pack(">ii", 0, 0))
    path = QPainterPath()
    QDataStream(data) >> path
    return path

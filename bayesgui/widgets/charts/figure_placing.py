"""Finds room for the figures that stand beside a plot's points. Everything is in pixels."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from bayesgui.model import Floats

# A direction is (right, down), and each part is −1, 0 or 1.
Direction = tuple[int, int]

# A figure keeps the first of these gaps from its point at which it is clear.
_GAPS = (5, 16)
_MARK_RADIUS = 4
_SAMPLES_A_SEGMENT = 64
# Covering a figure or leaving the plot is as bad as covering this many points of a line.
_CLASH = 100


def _box_beside(point: QPointF, size: QSizeF, direction: Direction, gap: int) -> QRectF:
    right, down = direction
    box = QRectF(QPointF(), size)
    box.moveCenter(point + QPointF(right * (size.width() / 2 + gap), down * (size.height() / 2 + gap)))
    return box


class FigurePlacer:
    """Places figures one by one, clear of the lines, their marks, the plot's edge and each other."""

    def __init__(self, area: QRectF, lines: Sequence[Floats]) -> None:
        self._area = area
        self._taken: list[QRectF] = []
        along = [np.linspace(line[:-1], line[1:], _SAMPLES_A_SEGMENT).reshape(-1, 2) for line in lines]
        rim = _MARK_RADIUS * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
        marks = [(line[:, None] + rim).reshape(-1, 2) for line in lines]
        self._xs, self._ys = np.vstack([*along, *marks]).T

    def place(self, point: QPointF, size: QSizeF, preferred: Direction) -> QRectF:
        """Return the clearest box beside a point. Of equally clear ones, it is the nearest to `preferred`."""
        right, down = preferred
        across = right or -1
        directions = [preferred, *((x, y) for y in (down, 0, -down) for x in (across, 0, -across) if x or y)]
        best = QRectF()
        least = np.inf
        for gap, direction in product(_GAPS, directions):
            box = _box_beside(point, size, direction, gap)
            cost = self._cost(box)
            if cost < least:
                best = box
                least = cost
            if cost == 0:
                break
        self._taken.append(best)
        return best

    def _cost(self, box: QRectF) -> int:
        in_columns = (self._xs > box.left()) & (self._xs < box.right())
        in_rows = (self._ys > box.top()) & (self._ys < box.bottom())
        clashes = sum(box.intersects(other) for other in self._taken)
        if not self._area.contains(box):
            clashes += 1
        return int(np.count_nonzero(in_columns & in_rows)) + _CLASH * clashes

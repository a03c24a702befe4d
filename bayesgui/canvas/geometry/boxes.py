"""Boxes as rows of left, top, right and bottom, and as Qt's rectangles."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from bayesgui.model import Floats


def rect_of(box: Floats) -> QRectF:
    left, top, right, bottom = box.tolist()
    return QRectF(left, top, right - left, bottom - top)


def enclosing(boxes: Floats) -> QRectF:
    if not len(boxes):
        return QRectF()
    left, top, right, bottom = boxes.T
    return QRectF(QPointF(left.min(), top.min()), QPointF(right.max(), bottom.max()))


def around(point: QPointF, margin: float) -> QRectF:
    return QRectF(point.x() - margin, point.y() - margin, 2 * margin, 2 * margin)


def touching(boxes: Floats, area: QRectF) -> NDArray[np.intp]:
    """Return the rows of the boxes that touch the area."""
    left, top, right, bottom = boxes.T
    across = (right >= area.left()) & (left <= area.right())
    return np.flatnonzero(across & (bottom >= area.top()) & (top <= area.bottom()))

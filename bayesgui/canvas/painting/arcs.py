"""Arcs, a batch at a time."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from bayesgui.canvas import curves
from bayesgui.model import Floats

# Wide antialiased lines are slow, so on screen a crowd of arcs is drawn with hairlines.
_CROWD = 60


@dataclass(frozen=True)
class Stroke:
    colour: str
    width: float = 1.6
    dashed: bool = False
    meaningful: bool = False  # whether its width must show even in a crowd


def paint_arcs(
    painter: QPainter, shapes: Floats, stroke: Stroke, scale: float, heads: bool = True, hurried: bool = False
) -> None:
    colour, head_length = QColor(stroke.colour), max(12.0, min(6 / scale, 26), stroke.width * 2.6)
    pixels = max(stroke.width * min(scale, 2), stroke.width / 1.6)
    crowded = len(shapes) > _CROWD and not stroke.meaningful
    pen = QPen(colour, 0 if hurried and (crowded or pixels < 1.2) else pixels / scale)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if stroke.dashed:
        pen.setDashPattern([4, 3])
    arrows = curves.arrowheads(shapes, head_length)
    shafts = shapes.copy()
    if heads:
        shafts[:, 3] = arrows[:, 1:].mean(axis=1)
    straight = curves.is_straight(shapes)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawLines([QLineF(*line) for line in shafts[straight][:, ::3].reshape(-1, 4).tolist()])
    for start, near, far, end in shafts[~straight].tolist():
        path = QPainterPath(QPointF(*start))
        path.cubicTo(*near, *far, *end)
        painter.drawPath(path)
    if heads:
        view = painter.transform().inverted()[0].mapRect(painter.window()).adjusted(-30, -30, 30, 30)
        in_view = (
            (arrows[:, 0] > (view.left(), view.top())) & (arrows[:, 0] < (view.right(), view.bottom()))
        ).all(axis=1)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for corners in arrows[np.flatnonzero(in_view)].tolist():
            painter.drawConvexPolygon([QPointF(*corner) for corner in corners])

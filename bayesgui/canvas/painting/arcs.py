"""Arcs, a batch at a time."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.canvas.geometry import curves
from bayesgui.canvas.painting.paths import filled_paths_of, path_of, paths_of
from bayesgui.model import Floats

# Wide antialiased lines are slow, so on screen a crowd of arcs is drawn with hairlines.
_CROWD = 60
# Rounding a corner takes this share of the time of a whole straight arc.
_CORNER_WORK = 0.3
# A bow's many corners are slight, and count for no more than this many.
_MOST_CORNERS_EACH = 4
# A line thinner than this many pixels looks like a hairline anyway.
_HAIRLINE = 1.2
# From farther away than this, nobody could see whether a corner is rounded.
_LEAST_ROUNDED_SCALE = 0.2


@dataclass(frozen=True)
class Stroke:
    """The line that an arc is drawn with."""

    colour: str
    width: float = 1.6
    dashed: bool = False
    meaningful: bool = False  # whether its width must show even in a crowd
    dotted: bool = False  # as a delayed arc is


def paint_arcs(
    painter: QPainter, shapes: Floats, stroke: Stroke, scale: float, heads: bool = True, hurried: bool = False
) -> None:
    """Paint arcs that share a stroke. If `hurried`, hairlines may stand in for it."""
    # A head grows in the scene as the view recedes, up to a limit, and is always wider than its shaft.
    head_length = max(12.0, min(6 / scale, 26), stroke.width * 2.6)
    # A shaft ends at the base of its head, or it would blunt the tip.
    shafts = curves.shortened(shapes, head_length) if heads else shapes
    painter.setPen(_pen(stroke, scale, _work(shapes), hurried))
    _paint_shafts(painter, shafts, scale)
    if heads:
        _paint_heads(painter, curves.arrowheads(shapes, head_length), stroke.colour)


def _work(shapes: Floats) -> float:
    """Return how many straight arcs would take as long to paint as these, or at least a crowd's worth."""
    if len(shapes) > _CROWD:
        return len(shapes)
    corners = int(np.count_nonzero((shapes[:, 1:-1] != shapes[:, :1]).any(axis=2)))
    return len(shapes) + _CORNER_WORK * min(corners, _MOST_CORNERS_EACH * len(shapes))


def _pen(stroke: Stroke, scale: float, arc_count: float, hurried: bool) -> QPen:
    # On the screen, a line follows the zoom only within limits.
    pixels = max(stroke.width * min(scale, 2), stroke.width / 1.6)
    is_crowded = arc_count > _CROWD and not stroke.meaningful
    is_hairline = hurried and (is_crowded or pixels < _HAIRLINE)
    pen = QPen(QColor(stroke.colour), 0 if is_hairline else pixels / scale)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if stroke.dotted and not is_hairline:
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setDashPattern([0.01, 2])
    elif stroke.dotted:
        pen.setDashPattern([1, 2])
    elif stroke.dashed:
        pen.setDashPattern([4, 3])
    return pen


def _paint_shafts(painter: QPainter, shafts: Floats, scale: float) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if painter.pen().widthF() == 0:
        painter.drawPath(path_of(shafts, rounded=scale >= _LEAST_ROUNDED_SCALE))
        return
    # With a wide pen, many small paths are far quicker than one large one.
    is_straight = curves.is_straight(shafts)
    painter.drawLines([QLineF(*line) for line in shafts[is_straight, -2:].reshape(-1, 4).tolist()])
    for path in paths_of(shafts[~is_straight]):
        painter.drawPath(path)


def _paint_heads(painter: QPainter, arrowheads: Floats, colour: str) -> None:
    """Paint the arrowheads that are in view."""
    to_scene, _ = painter.transform().inverted()
    view = to_scene.mapRect(painter.window()).adjusted(-30, -30, 30, 30)
    tips = arrowheads[:, 0]
    in_view = ((tips > (view.left(), view.top())) & (tips < (view.right(), view.bottom()))).all(axis=1)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    for path in filled_paths_of(arrowheads[in_view]):
        painter.drawPath(path)

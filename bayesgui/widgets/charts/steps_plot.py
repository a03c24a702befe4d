"""Paints beliefs over the steps, for the cards and the panels alike.

The steps share a box's width equally, and each has a column of it. What is painted is first thinned to about
one value for each unit of that width, so the number of steps hardly bears on the time that it takes.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from bayesgui.model import Floats
from bayesgui.widgets.theme import mix, theme

# A column that is at least this wide is drawn as a stair, or with a dot on a line.
_WIDE_COLUMN = 5.0
# Each round of the hues has this share of their colour.
_BAND_SHARES = (0.55, 0.85, 0.3)
_HATCH_SPACING = 7.0


def step_x(box: QRectF, steps: int, step: float) -> float:
    """Return the x of the middle of a step's column."""
    return box.left() + (step + 0.5) * box.width() / steps


def step_at(box: QRectF, steps: int, x: float) -> int:
    """Return the step whose column holds this x, or else the nearest."""
    return min(max(math.floor((x - box.left()) / box.width() * steps), 0), steps - 1)


def thinned(values: Floats, columns: float, merge: np.ufunc = np.add) -> Floats:
    """Return at most this many rows, each the mean of a run of steps. `merge` may be the least or most."""
    count = max(int(columns), 1)
    if len(values) <= count:
        return values
    starts = np.arange(count) * len(values) // count
    merged: Floats = merge.reduceat(values, starts, axis=0)
    if merge is not np.add:
        return merged
    lengths = np.diff(starts, append=len(values))
    return np.asarray((merged.T / lengths).T)


def state_colours(count: int) -> list[QColor]:
    """Return the colour of each state's band. The last of several is grey."""
    colours = theme()
    hues = (colours.accent, colours.orange, colours.green, colours.purple, colours.danger)
    bands = []
    for state in range(count):
        turn, hue = divmod(state, len(hues))
        bands.append(mix(hues[hue], colours.surface, _BAND_SHARES[turn % len(_BAND_SHARES)]))
    if count == 2:
        bands[-1] = QColor(colours.line)
    elif count > 2:
        # It is not just the lack of the first state, so it must stand out from the page.
        bands[-1] = mix(colours.muted, colours.surface, _BAND_SHARES[0])
    return bands


def paint_bands(painter: QPainter, box: QRectF, beliefs: Floats, is_stale: bool = False) -> None:
    """Paint steps × states beliefs as stacked bands, with the first state at the bottom."""
    shares = thinned(beliefs, box.width())
    tops = box.bottom() - np.nan_to_num(shares).cumsum(axis=1).clip(0, 1) * box.height()
    edges = np.linspace(box.left(), box.right(), len(shares) + 1)
    if box.width() / len(shares) >= _WIDE_COLUMN:
        xs = edges.repeat(2)[1:-1]
        tops = tops.repeat(2, axis=0)
    else:
        xs = np.concatenate([edges[:1], (edges[:-1] + edges[1:]) / 2, edges[-1:]])
        tops = np.vstack([tops[:1], tops, tops[-1:]])
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    floor = [box.bottomRight(), box.bottomLeft()]
    # Each band reaches down to the floor, behind those below it, so that no seam shows between them.
    for state, colour in reversed(list(enumerate(state_colours(shares.shape[1])))):
        painter.setBrush(mix(colour.name(), theme().raised, 0.4) if is_stale else colour)
        painter.drawPolygon(QPolygonF([*_points(xs, tops[:, state]), *floor]))
    painter.restore()


def value_axis(*series: Floats) -> tuple[float, float]:
    """Return the least and the most of the finite values, moved apart if they are the same."""
    values = np.concatenate(series)
    values = values[np.isfinite(values)]
    if not len(values):
        return 0.0, 1.0
    least, most = float(values.min()), float(values.max())
    if most - least <= 1e-12 * abs(most):
        margin = abs(most) / 2 or 1.0
        return least - margin, most + margin
    return least, most


def paint_range(
    painter: QPainter, box: QRectF, lows: Floats, highs: Floats, axis: tuple[float, float], colour: str
) -> None:
    """Paint the range at each step as a pale band. `axis` has the values at the box's bottom and top."""
    lower = _line(box, thinned(lows, box.width(), np.minimum), axis)
    upper = _line(box, thinned(highs, box.width(), np.maximum), axis)
    wash = QColor(colour)
    wash.setAlphaF(0.22)
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(wash)
    if len(lows) == 1 and lower and upper:
        painter.drawRect(QRectF(upper[0], lower[0]).adjusted(-_WIDE_COLUMN, 0, _WIDE_COLUMN, 0))
    else:
        painter.drawPolygon(QPolygonF([*upper, *reversed(lower)]))
    painter.restore()


def paint_line(
    painter: QPainter, box: QRectF, values: Floats, axis: tuple[float, float], colour: str, width: float = 1.6
) -> None:
    """Paint a line through the value at each step, with a dot on each if there is room."""
    points = _line(box, thinned(values, box.width()), axis)
    painter.save()
    pen = QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
    painter.setPen(pen)
    # With a wide pen, single segments are far quicker than one jagged line.
    painter.drawLines(list(map(QLineF, points, points[1:])))
    if box.width() / len(values) >= 2 * _WIDE_COLUMN:
        pen.setWidthF(2.4 * width)
        painter.setPen(pen)
        painter.drawPoints(points)
    painter.restore()


def paint_forecast(painter: QPainter, box: QRectF, steps: int, first: int) -> None:
    """Hatch the steps from `first` on, and rule them off from those before."""
    if first >= steps:
        return
    left = step_x(box, steps, first - 0.5)
    height = box.height()
    hatching = []
    for start in np.arange(left - height, box.right(), _HATCH_SPACING).tolist():
        low, high = max(start, left), min(start + height, box.right())
        hatching.append(QLineF(low, box.bottom() - (low - start), high, box.bottom() - (high - start)))
    ink = QColor(theme().muted)
    ink.setAlphaF(0.3)
    painter.save()
    painter.setPen(QPen(ink, 1))
    painter.drawLines(hatching)
    painter.setPen(QPen(QColor(theme().muted), 1, Qt.PenStyle.DotLine))
    painter.drawLine(QLineF(left, box.top(), left, box.bottom()))
    painter.restore()


def paint_step_mark(painter: QPainter, box: QRectF, steps: int, step: int, width: float = 1.4) -> None:
    """Paint an upright line through the step in view."""
    x = step_x(box, steps, step)
    painter.save()
    painter.setPen(QPen(QColor(theme().text), width))
    painter.drawLine(QLineF(x, box.top() - 2, x, box.bottom()))
    painter.restore()


def paint_finding_marks(painter: QPainter, lane: QRectF, steps: int, found: ArrayLike) -> None:
    """Paint a dot in a thin lane for each step that has a finding. Dots that would touch become a bar."""
    radius = lane.height() / 2
    xs = np.unique(np.round(lane.left() + (np.asarray(found) + 0.5) * lane.width() / steps))
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme().text))
    for run in np.split(xs, np.flatnonzero(np.diff(xs) > 2 * radius) + 1):
        if len(run):
            bar = QRectF(run[0] - radius, lane.top(), run[-1] - run[0] + 2 * radius, lane.height())
            painter.drawRoundedRect(bar, radius, radius)
    painter.restore()


def _line(box: QRectF, values: Floats, axis: tuple[float, float]) -> list[QPointF]:
    """Return a point in the middle of each column whose value is known."""
    least, most = axis
    xs = box.left() + (np.arange(len(values)) + 0.5) * box.width() / len(values)
    ys = box.bottom() - ((values - least) / (most - least)).clip(0, 1) * box.height()
    is_known = ~np.isnan(ys)
    return _points(xs[is_known], ys[is_known])


def _points(xs: ArrayLike, ys: ArrayLike) -> list[QPointF]:
    return list(map(QPointF, np.asarray(xs).tolist(), np.asarray(ys).tolist()))

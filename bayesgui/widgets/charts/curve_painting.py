"""Paints a `Plot`, for the cards and the panels alike."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from bayesgui.inference.quantities.wording import known_value
from bayesgui.model import Finding, FindingKind
from bayesgui.model.ranges import Range
from bayesgui.widgets.charts.curve_plot import Plot, Trace
from bayesgui.widgets.theme import mix, theme

_LABEL_GAP = 6.0
# The ends are round, so they are short unless the curve is very narrow for its size.
_AXIS_DIGITS = 14
_UNCLIPPED = int(Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip)


def paint_plot(painter: QPainter, box: QRectF, plot: Plot, is_stale: bool = False, weight: float = 1) -> None:
    """Paint the curves in a box whose bottom is their axis. `weight` thickens the lines for a far view."""
    colours = theme()
    colour = colours.muted if is_stale else colours.accent
    painter.save()
    if plot.finding and plot.finding.between:
        paint_band(painter, box, plot, plot.finding.between, colours.text)
    painter.setPen(QPen(QColor(colours.line), 1.5 * weight))
    painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()))
    if plot.compared:
        for place, (trace, tone) in enumerate(plot.compared):
            pen = QPen(QColor(getattr(colours, tone)), 1.6 * weight)
            _paint_trace(painter, box, plot, trace, pen, shift=(2 * place + 1 - len(plot.compared)) * weight)
    else:
        _fill(painter, box, plot, mix(colour, colours.surface, 0.2))
        dashes = QPen(QColor(colours.muted), weight)
        dashes.setDashPattern([3, 3])
        _paint_trace(painter, box, plot, plot.earlier, dashes, shift=-2.5 * weight)
        _paint_trace(painter, box, plot, plot.now, QPen(QColor(colour), 1.6 * weight))
    _paint_trace(painter, box, plot, plot.previewed, QPen(QColor(colours.text), weight), shift=2.5 * weight)
    if plot.threshold:
        _paint_limits(painter, box, plot, plot.threshold, QPen(QColor(colours.orange), weight))
    if plot.finding and plot.finding.value is not None:
        paint_value(
            painter, box, plot, plot.finding.value, QPen(QColor(finding_colour(plot.finding)), 2.4 * weight)
        )
    painter.restore()


def finding_colour(finding: Finding) -> str:
    return theme().purple if finding.kind is FindingKind.INTERVENTION else theme().text


def x_of(box: QRectF, plot: Plot, value: float) -> float:
    return box.left() + plot.share_at(value) * box.width()


def paint_value(painter: QPainter, box: QRectF, plot: Plot, value: float, pen: QPen) -> None:
    """Paint an upright line at a value."""
    x = x_of(box, plot, value)
    painter.setPen(pen)
    painter.drawLine(QLineF(x, box.top() + 1, x, box.bottom()))


def paint_band(painter: QPainter, box: QRectF, plot: Plot, between: Range, colour: str) -> None:
    """Paint a range as a pale band, with a line at each end that it has."""
    wash = QColor(colour)
    wash.setAlphaF(0.1)
    left, right = x_of(box, plot, between.low), x_of(box, plot, between.high)
    painter.fillRect(QRectF(left, box.top(), right - left, box.height()), wash)
    _paint_limits(painter, box, plot, between, QPen(QColor(colour), 1.2))


def paint_axis_labels(painter: QPainter, line: QRectF, plot: Plot, unit: str) -> None:
    """Write the axis's ends in the painter's font, and between them the threshold, to which they give way."""
    metrics = QFontMetricsF(painter.font())
    taken = QRectF()
    if plot.threshold:
        limit = plot.threshold.low if math.isfinite(plot.threshold.low) else plot.threshold.high
        text = known_value(limit)
        width = metrics.horizontalAdvance(text)
        left = min(max(x_of(line, plot, limit) - width / 2, line.left()), line.right() - width)
        painter.setPen(QColor(theme().orange))
        painter.drawText(QRectF(left, line.top(), width, line.height()), _UNCLIPPED, text)
        taken = QRectF(left - _LABEL_GAP, line.top(), width + 2 * _LABEL_GAP, line.height())
    low, high = known_value(plot.low, _AXIS_DIGITS), known_value(plot.high, _AXIS_DIGITS)
    if unit and metrics.horizontalAdvance(f"{low}  {high} {unit}") < line.width():
        high = f"{high} {unit}"
    painter.setPen(QColor(theme().muted))
    for text, left in ((low, line.left()), (high, line.right() - metrics.horizontalAdvance(high))):
        place = QRectF(left, line.top(), metrics.horizontalAdvance(text), line.height())
        if not place.intersects(taken):
            painter.drawText(place, _UNCLIPPED, text)


def _paint_limits(painter: QPainter, box: QRectF, plot: Plot, between: Range, pen: QPen) -> None:
    for end in (between.low, between.high):
        if plot.low <= end <= plot.high:
            paint_value(painter, box, plot, end, pen)


def _outline(box: QRectF, heights: tuple[float, ...]) -> list[QPointF]:
    """Return a point at the middle of each bin, and one at each end of the axis."""
    left, bottom, height = box.left(), box.bottom(), box.height()
    step = box.width() / len(heights)
    middles = [QPointF(left + (i + 0.5) * step, bottom - share * height) for i, share in enumerate(heights)]
    return [QPointF(left, middles[0].y()), *middles, QPointF(box.right(), middles[-1].y())]


def _fill(painter: QPainter, box: QRectF, plot: Plot, colour: QColor) -> None:
    """Fill the area under the present curve, in orange where it is beyond the threshold."""
    if not plot.now.heights:
        return
    outline = _outline(box, plot.now.heights)
    area = QPolygonF([box.bottomLeft(), *outline, box.bottomRight()])
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(area)
    if plot.threshold:
        left, right = x_of(box, plot, plot.threshold.low), x_of(box, plot, plot.threshold.high)
        beyond = [QPointF(min(max(point.x(), left), right), point.y()) for point in outline]
        painter.setBrush(mix("#f0a73c", theme().surface, 0.55))
        painter.drawPolygon(QPolygonF([QPointF(left, box.bottom()), *beyond, QPointF(right, box.bottom())]))


def _paint_trace(
    painter: QPainter, box: QRectF, plot: Plot, trace: Trace, pen: QPen, shift: float = 0
) -> None:
    """Paint a curve's line and its spikes. Those stand `shift` aside, so that others do not hide them."""
    painter.setPen(pen)
    if trace.heights:
        # Separate strokes paint several times faster than one joined line, but would break up the dashes.
        points = _outline(box, trace.heights)
        if pen.style() is Qt.PenStyle.SolidLine:
            painter.drawLines(list(map(QLineF, points, points[1:])))
        else:
            painter.drawPolyline(points)
    is_present = trace is plot.now
    spike_pen = QPen(pen)
    spike_pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if is_present:
        spike_pen.setWidthF(pen.widthF() * (2 if len(trace.spikes) <= 30 else 1.2))
    least, most = plot.threshold.limits if plot.threshold and is_present else (0, 0)
    for value, share in trace.spikes:
        spike_pen.setColor(QColor(theme().orange) if least < value <= most else pen.color())
        painter.setPen(spike_pen)
        x = x_of(box, plot, value) + shift
        painter.drawLine(QLineF(x, box.bottom(), x, box.bottom() - max(share * box.height(), 1)))

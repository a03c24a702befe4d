"""Charts of a decision's options: their utilities against one input, and the best of them over two."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from bayesgui.model import Floats
from bayesgui.widgets.charts.axes import round_step
from bayesgui.widgets.theme import mix, theme

_TONES = ("accent", "orange", "green", "purple", "danger")
# There is one more of each than of the tones, so that thirty options all look different.
_DASHES = ((), (4, 2), (1, 2), (4, 2, 1, 2), (8, 3), (4, 2, 1, 2, 1, 2))
_HATCHES = (
    Qt.BrushStyle.NoBrush,
    Qt.BrushStyle.BDiagPattern,
    Qt.BrushStyle.HorPattern,
    Qt.BrushStyle.DiagCrossPattern,
    Qt.BrushStyle.VerPattern,
    Qt.BrushStyle.FDiagPattern,
)
_LINE = 18  # This is the height of a line of text.
_FRAME_HEIGHT = 170
_CENTRED = Qt.AlignmentFlag.AlignCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

Options = tuple[int, ...]


class Axis(NamedTuple):
    """What an axis shows, its range, and how its values are written."""

    name: str
    low: float
    high: float
    text: Callable[[float], str]

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def ticks(self) -> list[float]:
        """Return from two to five round values in the range."""
        step = round_step((self.high - self.low) / 4, with_quarters=True)
        counts = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [count * step for count in counts]


class _Chart(QWidget):
    """Two named axes and a legend. A subclass paints what lies between the axes, and the legend's keys."""

    def __init__(self) -> None:
        super().__init__()
        self._across = self._up = Axis("", 0, 1, str)
        self.legend: dict[Options, str] = {}
        self._font = QFont()
        self._font.setPixelSize(11)

    def _set_axes(self, across: Axis, up: Axis, legend: dict[Options, str]) -> None:
        self._across = across
        self._up = up
        self.legend = legend
        self.setFixedHeight(_FRAME_HEIGHT + _LINE * (4 + math.ceil(len(legend) / 2)) + 6)
        self.update()

    def frame(self) -> QRectF:
        """Return the box between the axes."""
        width_of = QFontMetricsF(self._font).horizontalAdvance
        left = max(width_of(self._up.text(tick)) for tick in self._up.ticks()) + 8
        return QRectF(left, 2 * _LINE, self.width() - left - 14, _FRAME_HEIGHT)

    def point(self, x: float, y: float) -> QPointF:
        """Return where a pair of values is painted."""
        return self._point_in(self.frame(), x, y)

    def _point_in(self, frame: QRectF, x: float, y: float) -> QPointF:
        left = frame.left() + frame.width() * self._across.share(x)
        return QPointF(left, frame.bottom() - frame.height() * self._up.share(y))

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.frame()
        with QPainter(self) as painter:
            painter.setFont(self._font)
            self._paint_axes(painter, frame)
            self._paint_inside(painter, frame)
            for place, (options, name) in enumerate(self.legend.items()):
                line, side = divmod(place, 2)
                left = side * self.width() / 2
                top = frame.bottom() + (2 + line) * _LINE + 4
                self._paint_key(painter, QRectF(left + 2, top + 2, 30, _LINE - 4), options)
                self._write(painter, QRectF(left + 38, top, self.width() / 2 - 40, _LINE), _LEFT, name)

    def _paint_inside(self, painter: QPainter, frame: QRectF) -> None:
        raise NotImplementedError

    def _paint_key(self, painter: QPainter, box: QRectF, options: Options) -> None:
        raise NotImplementedError

    def _paint_axes(self, painter: QPainter, frame: QRectF) -> None:
        muted = theme().muted
        self._write(painter, QRectF(0, 0, self.width(), _LINE), _LEFT, f"↑ {self._up.name}")
        below = QRectF(0, frame.bottom() + _LINE, self.width(), _LINE)
        self._write(painter, below, _RIGHT, f"{self._across.name} →")
        for tick in self._up.ticks():
            y = self._point_in(frame, 0, tick).y()
            painter.setPen(QColor(theme().line))
            painter.drawLine(QLineF(frame.left(), y, frame.right(), y))
            painter.setPen(QColor(muted))
            painter.drawText(QRectF(0, y - 8, frame.left() - 5, 16), _RIGHT, self._up.text(tick))
        taken: list[QRectF] = []
        for tick in self._across.ticks():
            x = self._point_in(frame, tick, 0).x()
            self._write_if_free(painter, QPointF(x, frame.bottom()), self._across.text(tick), muted, taken)

    def _write(self, painter: QPainter, box: QRectF, alignment: Qt.AlignmentFlag, text: str) -> None:
        painter.setPen(QColor(theme().text))
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
        painter.drawText(box, alignment, shown)

    def _write_if_free(
        self, painter: QPainter, top: QPointF, text: str, colour: str, taken: list[QRectF]
    ) -> None:
        """Write text under a point, unless it would run into one of the boxes that are taken."""
        width = painter.fontMetrics().horizontalAdvance(text) + 4
        box = QRectF(min(max(top.x() - width / 2, 0), self.width() - width), top.y(), width, _LINE)
        if not any(box.intersects(other) for other in taken):
            taken.append(box)
            painter.setPen(QColor(colour))
            painter.drawText(box, _CENTRED, text)

    def _paint_now(self, painter: QPainter, frame: QRectF, x: float, y: float) -> None:
        """Mark the present point, if it is in view."""
        if not (0 <= self._across.share(x) <= 1 and 0 <= self._up.share(y) <= 1):
            return
        point = self._point_in(frame, x, y)
        box = QRectF(point.x() + 7, max(point.y() - 20, frame.top()), 30, 15)
        if box.right() > frame.right():
            box.moveRight(point.x() - 7)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme().surface))
        painter.drawRoundedRect(box, 3, 3)
        self._write(painter, box, _CENTRED, "now")
        painter.setPen(QPen(QColor(theme().surface), 2))
        painter.setBrush(QColor(theme().text))
        painter.drawEllipse(point, 5, 5)


class OptionCurves(_Chart):
    """A line for each option, told apart by its dashes, with an upright line at each flip."""

    def __init__(self) -> None:
        super().__init__()
        self._values = np.empty(0)
        self._utilities = np.empty((0, 0))
        self._now = math.nan, math.nan
        self.flips: dict[float, str] = {}

    def show_curves(
        self,
        axes: tuple[Axis, Axis],
        options: Sequence[str],
        curves: tuple[Floats, Floats],
        flips: dict[float, str],
        now: tuple[float, float],
    ) -> None:
        """Show `curves`, which are the input's values and a row of utilities for each, or NaN for none."""
        self._values, self._utilities = curves
        self.flips = flips
        self._now = now
        shown = np.flatnonzero(~np.isnan(self._utilities).all(axis=0)).tolist()
        self._set_axes(*axes, {(option,): options[option] for option in shown})

    def _paint_inside(self, painter: QPainter, frame: QRectF) -> None:
        taken: list[QRectF] = []
        for value, text in self.flips.items():
            x = self._point_in(frame, value, 0).x()
            painter.setPen(QPen(QColor(theme().muted), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x, frame.top(), x, frame.bottom()))
            self._write_if_free(painter, QPointF(x, frame.top() - _LINE), text, theme().text, taken)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for (option,) in self.legend:
            painter.setPen(_pen(option))
            pairs = zip(self._values.tolist(), self._utilities[:, option].tolist(), strict=True)
            for is_missing, run in groupby(pairs, lambda pair: math.isnan(pair[1])):
                if not is_missing:
                    painter.drawPolyline(QPolygonF([self._point_in(frame, x, y) for x, y in run]))
        self._paint_now(painter, frame, *self._now)

    def _paint_key(self, painter: QPainter, box: QRectF, options: Options) -> None:
        painter.setPen(_pen(options[0]))
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))


class OptionMap(_Chart):
    """A region for each best option, told apart by its hatching. Where there is no answer, it is blank."""

    def __init__(self) -> None:
        super().__init__()
        self._best: list[list[Options]] = []
        self._now = math.nan, math.nan

    def show_map(
        self,
        axes: tuple[Axis, Axis],
        options: Sequence[str],
        best: list[list[Options]],
        now: tuple[float, float],
    ) -> None:
        """Show the best options at evenly spaced points, in rows from the bottom up."""
        self._best = best
        self._now = now
        legend = {}
        for winners in sorted(
            {winners for row in best for winners in row}, key=lambda some: (not some, some)
        ):
            legend[winners] = " or ".join(options[option] for option in winners) or "not possible"
        self._set_axes(*axes, legend)

    def _paint_inside(self, painter: QPainter, frame: QRectF) -> None:
        lefts = _edges(frame.left(), frame.right(), len(self._best))
        bottoms = _edges(frame.bottom(), frame.top(), len(self._best))
        for line, row in enumerate(self._best):
            start = 0
            for winners, run in groupby(row):
                end = start + len(list(run))
                corners = QPointF(lefts[start], bottoms[line + 1]), QPointF(lefts[end], bottoms[line])
                _fill(painter, QRectF(*corners), winners)
                start = end
        painter.setPen(QColor(theme().rim))
        painter.drawRect(frame.toRect())
        self._paint_now(painter, frame, *self._now)

    def _paint_key(self, painter: QPainter, box: QRectF, options: Options) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        _fill(painter, box, options)
        painter.setPen(QColor(theme().rim))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)


def _edges(start: float, end: float, count: int) -> list[int]:
    """Return the pixels at which the cells around so many evenly spaced points begin and end."""
    points = np.linspace(start, end, count)
    return [round(edge) for edge in (start, *((points[:-1] + points[1:]) / 2).tolist(), end)]


def _colour(option: int) -> str:
    return str(getattr(theme(), _TONES[option % len(_TONES)]))


def _pen(option: int) -> QPen:
    pen = QPen(QColor(_colour(option)), 2, c=Qt.PenCapStyle.FlatCap)
    if dashes := _DASHES[option % len(_DASHES)]:
        pen.setDashPattern(list(dashes))
    return pen


def _fill(painter: QPainter, box: QRectF, options: Options) -> None:
    """Fill a box with an option's tint and hatching. A tie is dotted grey, under the hatching of each."""
    colours = theme()
    if len(options) == 1:
        painter.fillRect(box, mix(_colour(options[0]), colours.surface, 0.35))
    else:
        painter.fillRect(box, QColor(colours.surface))
    if len(options) > 1:
        painter.fillRect(box, QBrush(QColor(colours.muted), Qt.BrushStyle.Dense6Pattern))
    for option in options:
        painter.fillRect(box, QBrush(QColor(_colour(option)), _HATCHES[option % len(_HATCHES)]))

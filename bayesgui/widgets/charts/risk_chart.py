"""Risk profiles on one axis: each in a strip of its own, and then all of them cumulative."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from bayesgui.inference.decisions.profiles.profile import RiskProfile
from bayesgui.model import Floats
from bayesgui.widgets.charts.axes import round_step
from bayesgui.widgets.charts.risk_strips import MOST_SPIKES, range_of, strip_of
from bayesgui.widgets.theme import mix, theme
from bayesgui.wording import amounts, full_amount, percentages

# The first style is the best policy's. It is wide and pale, since an option's line often lies on it.
_STYLES = (
    ("muted", Qt.PenStyle.SolidLine),
    ("accent", Qt.PenStyle.SolidLine),
    ("orange", Qt.PenStyle.DashLine),
    ("green", Qt.PenStyle.DotLine),
    ("purple", Qt.PenStyle.DashDotLine),
    ("danger", Qt.PenStyle.DashDotDotLine),
)
MOST_SERIES = len(_STYLES)
_LEFT = 36
_RIGHT = 10
_NAME_HEIGHT = 17
_BARS_HEIGHT = 22
_STRIP_HEIGHT = _NAME_HEIGHT + _BARS_HEIGHT + 3
_FIGURES_HEIGHT = 30
# Exact profiles with no more totals than this have their figures under the spikes.
_MOST_FIGURES = 8
_CUMULATIVE_HEIGHT = 84
_AXIS_HEIGHT = 24
_BARS = 60
_SNAP_PIXELS = 4
_MIDDLE_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_MIDDLE_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


class Series(NamedTuple):
    name: str
    profile: RiskProfile


class RiskChart(QWidget):
    """Shows the profiles with a line at the `threshold`, which the mouse and the arrow keys move."""

    moved = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._unit = ""
        self.setAccessibleName("Risk profiles")
        self.setToolTip("Drag the line, or press ← and →. Page Up and Page Down go from total to total.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.series: list[Series] = []
        self.threshold = 0.0
        self._low = 0.0
        self._high = 1.0
        self._font = QFont()
        self._font.setPixelSize(11)

    def show_series(self, series: Sequence[Series], unit: str = "") -> None:
        """Show up to MOST_SERIES profiles, of which the first is the best policy's."""
        self.series = list(series)
        self._unit = unit
        ends = [end for _, profile in series for end in range_of(profile)]
        low = min(ends)
        high = max(ends)
        margin = (high - low) / 25 if high - low > 1e-9 * abs(high) else abs(high) / 10 or 1.0
        self._low = low - margin
        self._high = high + margin
        self.setFixedHeight(self._cumulative_top + _CUMULATIVE_HEIGHT + _AXIS_HEIGHT)
        self.update()

    def set_threshold(self, value: float) -> None:
        self.threshold = value
        self.update()

    def first_threshold(self) -> float:
        """Return 0 if it parts losses from gains, or else a round value near the first profile's mean."""
        if min(profile.totals[0] for _, profile in self.series) < 0 < self._high:
            return 0.0
        return _on_multiple(self.series[0].profile.mean, self._stride(10))

    def x_of(self, value: float) -> float:
        """Return the place of a value. One beyond the axis is at its end."""
        return float(self._places(np.array(value)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.series and event.buttons() & Qt.MouseButton.LeftButton:
            self.moved.emit(self._value_at(event.position().x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        stride = self._stride(50)
        present = min(max(self.threshold, self._low), self._high)
        stops = self._spikes()
        if not len(stops):
            stops = np.array(self._ticks())
        targets = {
            Qt.Key.Key_Left: _on_multiple(present - stride, stride),
            Qt.Key.Key_Right: _on_multiple(present + stride, stride),
            Qt.Key.Key_PageDown: max(stops[stops < self.threshold], default=self.threshold),
            Qt.Key.Key_PageUp: min(stops[stops > self.threshold], default=self.threshold),
            Qt.Key.Key_Home: _on_multiple(self._low, stride),
            Qt.Key.Key_End: _on_multiple(self._high, stride),
        }
        if event.key() in targets:
            self.moved.emit(float(targets[Qt.Key(event.key())]))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.series:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            self._paint_strips(painter)
            self._paint_axes(painter)
            for number, (_, profile) in enumerate(self.series):
                self._paint_cumulative(painter, number, profile)
            self._paint_threshold(painter)

    @property
    def _has_figures(self) -> bool:
        return all(profile.is_exact and len(profile.totals) <= _MOST_FIGURES for _, profile in self.series)

    @property
    def _strip_height(self) -> int:
        return _STRIP_HEIGHT + _FIGURES_HEIGHT if self._has_figures else _STRIP_HEIGHT

    @property
    def _cumulative_top(self) -> int:
        return len(self.series) * self._strip_height + _NAME_HEIGHT + 8

    @property
    def _length(self) -> int:
        return max(self.width() - _LEFT - _RIGHT, 1)

    def _places(self, values: Floats) -> Floats:
        return np.asarray(_LEFT + self._length * ((values - self._low) / (self._high - self._low)).clip(0, 1))

    def _stride(self, count: int) -> float:
        """Return the least round step of which the axis holds no more than so many."""
        return round_step((self._high - self._low) / count)

    def _ticks(self) -> list[float]:
        """Return round values along the axis, as many as have room for their texts."""
        ticks: list[float] = []
        for count in (8, 6, 4, 3, 2):
            stride = self._stride(count)
            numbers = range(math.ceil(self._low / stride), math.floor(self._high / stride) + 1)
            ticks = [_on_multiple(number * stride, stride) for number in numbers]
            longest = max((len(full_amount(tick)) for tick in ticks), default=0)
            if 7 * longest + 12 <= self._length * stride / (self._high - self._low):
                break
        return ticks

    def _spikes(self) -> Floats:
        """Return the totals of the profiles that are drawn as spikes."""
        totals = [profile.totals for _, profile in self.series if len(profile.totals) <= MOST_SPIKES]
        return np.concatenate([np.zeros(0), *totals])

    def _value_at(self, x: float) -> float:
        """Return a round value at this place, or the total of a spike that is near."""
        spikes = self._spikes()
        distances = abs(self._places(spikes) - x)
        if len(spikes) and distances.min() <= _SNAP_PIXELS:
            return float(spikes[distances.argmin()])
        across = min(max((x - _LEFT) / self._length, 0.0), 1.0)
        return _on_multiple(self._low + across * (self._high - self._low), self._stride(150))

    def _paint_strips(self, painter: QPainter) -> None:
        """Paint each profile under its name. All spikes are on one scale, and all bars on another."""
        edges = np.linspace(self._low, self._high, _BARS + 1)
        middles = (edges[1:] + edges[:-1]) / 2
        strips = [strip_of(profile, edges) for _, profile in self.series]
        tallest_spike = max(strip.chances.max(initial=1e-9) for strip in strips)
        tallest_bar = max(strip.bars.max(initial=1e-9) for strip in strips)
        for number, strip in enumerate(strips):
            self._paint_name(painter, number, number * self._strip_height)
            is_seen = strip.bars > 1e-5
            width = self._length / _BARS - 0.5
            self._paint_bars(painter, number, middles[is_seen], strip.bars[is_seen] / tallest_bar, width)
            self._paint_bars(painter, number, strip.spikes, strip.chances / tallest_spike, 4)
            if self._has_figures:
                self._paint_figures(painter, number)

    def _paint_figures(self, painter: QPainter, number: int) -> None:
        """Write the total and the chance under each spike. Where two would overlap, the likelier is kept."""
        profile = self.series[number].profile
        totals = amounts(profile.totals.tolist())
        chances = percentages(profile.chances.tolist())
        top = number * self._strip_height + _STRIP_HEIGHT - 1
        painter.setPen(QColor(theme().muted))
        taken: list[QRectF] = []
        for index in np.argsort(-profile.chances, kind="stable"):
            total = float(profile.totals[index])
            lines = totals[index], chances[index]
            width = max(painter.fontMetrics().horizontalAdvance(line) for line in lines) + 4
            left = min(max(self.x_of(total) - width / 2, 0), self.width() - width)
            box = QRectF(left, top, width, _FIGURES_HEIGHT)
            if not any(box.intersects(other) for other in taken):
                painter.drawText(box, Qt.AlignmentFlag.AlignHCenter, "\n".join(lines))
                taken.append(box)

    def _paint_bars(
        self, painter: QPainter, number: int, values: Floats, heights: Floats, width: float
    ) -> None:
        """Paint bars on the base of a strip. Those from the threshold up are pale."""
        colours = theme()
        colour = getattr(colours, _STYLES[number][0])
        base = number * self._strip_height + _NAME_HEIGHT + _BARS_HEIGHT
        painter.fillRect(QRectF(_LEFT, base, self._length, 1), QColor(colours.line))
        for value, x, share in zip(values, self._places(values), heights, strict=True):
            height = max(_BARS_HEIGHT * share, 1.5)
            fill = mix(colour, colours.surface, 1.0 if value < self.threshold else 0.5)
            painter.fillRect(QRectF(x - width / 2, base - height, width, height), fill)

    def _paint_name(self, painter: QPainter, number: int, top: float) -> None:
        painter.setPen(_pen(number))
        middle = top + _NAME_HEIGHT / 2
        painter.drawLine(QLineF(2, middle, _LEFT - 8, middle))
        painter.setPen(QColor(theme().text))
        name = painter.fontMetrics().elidedText(
            self.series[number].name, Qt.TextElideMode.ElideMiddle, self._length
        )
        painter.drawText(QRectF(_LEFT, top, self._length, _NAME_HEIGHT), _MIDDLE_LEFT, name)

    def _paint_axes(self, painter: QPainter) -> None:
        colours = theme()
        top = self._cumulative_top
        painter.setPen(QColor(colours.muted))
        in_unit = f" (in {self._unit})" if self._unit else ""
        caption = QRectF(_LEFT, top - _NAME_HEIGHT - 4, self._length, _NAME_HEIGHT)
        painter.drawText(caption, _MIDDLE_LEFT, f"Chance of this total{in_unit} or less")
        for chance, text in ((0.0, "0%"), (0.5, "50%"), (1.0, "100%")):
            y = top + _CUMULATIVE_HEIGHT * (1 - chance)
            painter.fillRect(QRectF(_LEFT, y - 0.5, self._length, 1), QColor(colours.line))
            painter.drawText(QRectF(0, y - 8, _LEFT - 4, 16), _MIDDLE_RIGHT, text)
        for tick in self._ticks():
            text = full_amount(tick)
            width = painter.fontMetrics().horizontalAdvance(text)
            left = min(self.x_of(tick) - width / 2, self.width() - width)
            painter.drawText(QPointF(left, top + _CUMULATIVE_HEIGHT + _AXIS_HEIGHT - 4), text)

    def _paint_cumulative(self, painter: QPainter, number: int, profile: RiskProfile) -> None:
        values, shares = profile.outline()
        xs = np.concatenate([[_LEFT], self._places(values), [_LEFT + self._length]])
        ys = self._cumulative_top + _CUMULATIVE_HEIGHT * (1 - np.concatenate([[0.0], shares, [1.0]]))
        # Points within a pixel of the one before would only slow the painting.
        is_new = np.diff(np.round(xs) + 1j * np.round(ys), prepend=0) != 0
        points = zip(xs[is_new].tolist(), ys[is_new].tolist(), strict=True)
        painter.setPen(_pen(number))
        painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in points]))

    def _paint_threshold(self, painter: QPainter) -> None:
        """Paint the line, which leaves the names clear, and its handle on the axis."""
        colours = theme()
        x = self.x_of(self.threshold)
        bottom = self._cumulative_top + _CUMULATIVE_HEIGHT
        painter.setPen(QPen(QColor(colours.text), 1))
        for number in range(len(self.series)):
            top = number * self._strip_height + _NAME_HEIGHT
            painter.drawLine(QLineF(x, top, x, top + _BARS_HEIGHT + 2))
        painter.drawLine(QLineF(x, self._cumulative_top - 3, x, bottom))
        painter.setBrush(QColor(colours.accent if self.hasFocus() else colours.surface))
        painter.drawEllipse(QPointF(x, bottom + 2), 5, 5)


def _pen(number: int) -> QPen:
    colours = theme()
    tone, dashes = _STYLES[number]
    if number == 0:
        return QPen(mix(colours.muted, colours.surface, 0.45), 5, dashes, Qt.PenCapStyle.FlatCap)
    return QPen(QColor(getattr(colours, tone)), 1.8, dashes, Qt.PenCapStyle.FlatCap)


def _on_multiple(value: float, stride: float) -> float:
    """Return the nearest multiple of a stride, without the stray digits of a product such as 3 × 0.1."""
    return float(f"{round(value / stride) * stride:.15g}") + 0.0

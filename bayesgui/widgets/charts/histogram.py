"""A histogram with cuts to drag."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from bayesgui.cases.intervals import roundest
from bayesgui.model import Floats
from bayesgui.widgets.theme import mix, theme
from bayesgui.wording import figure

_BINS = 60
# These are in pixels. A click within _REACH of a cut is on that cut.
_MARGIN = 14
_LABEL_HEIGHT = 20
_REACH = 7


def _bin_width(numbers: Floats, low: float, high: float) -> tuple[float, float]:
    """Return the width of a bin, and the step that the numbers come in.

    The width is a whole number of steps. Otherwise, whole numbers would make the bars look like a comb.
    """
    rough_width = (high - low) / _BINS
    if rough_width == 0:
        rough_width = abs(high) / 10 or 1.0
    smallest_gap = float(np.diff(np.unique(numbers)).min(initial=rough_width * 3))
    step = max(smallest_gap, rough_width / 100)
    return math.ceil(rough_width / step) * step, step


class Histogram(QWidget):
    """A histogram whose cuts can be dragged. A double-click adds a cut, or removes one.

    The signal `cut` gives all the cuts after each change.
    """

    cut = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Histogram")
        self.setFixedHeight(170)
        self.setMouseTracking(True)
        self._heights = np.zeros(_BINS)
        self._low = 0.0
        self._high = 1.0
        self._low_label = ""
        self._high_label = ""
        self.cuts: list[float] = []
        self._dragged_cut: int | None = None

    def show_values(self, numbers: Floats, counts: Floats, cuts: Sequence[float]) -> None:
        """Show numbers that occur `counts` times. Outliers go in the end bars, and squeeze nothing."""
        known = ~np.isnan(numbers)
        numbers, counts = numbers[known], counts[known]
        low, high = np.quantile(numbers, [0.005, 0.995], weights=counts, method="inverted_cdf").tolist()
        low, high = min(low, *cuts), max(high, *cuts)
        self._low_label = f"≤ {figure(low)}" if numbers.min() < low else figure(low)
        self._high_label = f"≥ {figure(high)}" if numbers.max() > high else figure(high)
        width, step = _bin_width(numbers, low, high)
        # Two empty bins at each end leave room to drag a cut beyond the numbers.
        bin_count = math.ceil((high - low) / width) + 5
        self._low = low - step / 2 - 2 * width
        self._high = self._low + bin_count * width
        bins = ((numbers.clip(low, high) - low + step / 2) // width).astype(np.intp) + 2
        self._heights = np.bincount(bins, counts, bin_count).astype(float)
        self.cuts = list(cuts)
        self.update()

    def x_of(self, value: float) -> float:
        return _MARGIN + (value - self._low) / (self._high - self._low) * (self.width() - 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        baseline = self.height() - _LABEL_HEIGHT
        with QPainter(self) as painter:
            self._paint_bars(painter, baseline)
            painter.setPen(QColor(theme().muted))
            labels = QRectF(_MARGIN, baseline, self.width() - 2 * _MARGIN, _LABEL_HEIGHT)
            painter.drawText(labels, Qt.AlignmentFlag.AlignLeft, self._low_label)
            painter.drawText(labels, Qt.AlignmentFlag.AlignRight, self._high_label)
            self._paint_cuts(painter, baseline)

    def _paint_bars(self, painter: QPainter, baseline: int) -> None:
        """Paint the bars, in a shade that alternates from one interval to the next."""
        colours = theme()
        bar_width = (self.width() - 2 * _MARGIN) / len(self._heights)
        cut_xs = [self.x_of(cut) for cut in self.cuts]
        shares = self._heights / (self._heights.max() or 1)
        for i, share in enumerate(shares.tolist()):
            left = _MARGIN + i * bar_width
            height = max(share * (baseline - _LABEL_HEIGHT - 6), 2) if share else 0
            interval = sum(x <= left + bar_width / 2 for x in cut_xs)
            colour = mix(colours.accent, colours.surface, 0.4 if interval % 2 else 0.75)
            painter.fillRect(QRectF(left, baseline - height, bar_width - 1, height), colour)

    def _paint_cuts(self, painter: QPainter, baseline: int) -> None:
        """Paint a line for each cut, with its value above it unless that would overlap the previous one."""
        painter.setPen(QPen(QColor(theme().orange), 2))
        previous_right = -99.0
        for cut in sorted(self.cuts):
            x = self.x_of(cut)
            painter.drawLine(QLineF(x, _LABEL_HEIGHT, x, baseline))
            text = figure(cut, 12)
            width = self.fontMetrics().horizontalAdvance(text) + 6
            left = min(max(x - width / 2, 0), self.width() - width)
            if left > previous_right:
                box = QRectF(left, 0, width, _LABEL_HEIGHT)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                previous_right = left + width

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_cut = self._cut_near(event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        on_cut = self._dragged_cut is not None or self._cut_near(x) is not None
        self.setCursor(Qt.CursorShape.SplitHCursor if on_cut else Qt.CursorShape.ArrowCursor)
        if self._dragged_cut is not None and self._dragged_cut < len(self.cuts):
            self.cuts[self._dragged_cut] = self._value_at(x)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged_cut is not None:
            self._dragged_cut = None
            self.cut.emit(self.cuts)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        clicked = self._cut_near(x)
        if clicked is None:
            self.cut.emit([*self.cuts, self._value_at(x)])
        else:
            self.cut.emit(self.cuts[:clicked] + self.cuts[clicked + 1 :])

    def _cut_near(self, x: float) -> int | None:
        """Return the index of the cut nearest to x, or None if none is within reach."""
        gaps = [abs(self.x_of(cut) - x) for cut in self.cuts]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= _REACH else None

    def _value_at(self, x: float) -> float:
        """Return the roundest value within two pixels of x."""
        pixel = (self._high - self._low) / (self.width() - 2 * _MARGIN)
        value = self._low + (min(max(x, _MARGIN), self.width() - _MARGIN) - _MARGIN) * pixel
        return roundest(value - 2 * pixel, value + 2 * pixel)

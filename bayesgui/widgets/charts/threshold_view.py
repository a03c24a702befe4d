"""A curve with a threshold that the user drags."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from bayesgui.model.ranges import Range
from bayesgui.widgets.charts.curve_plot import Plot
from bayesgui.widgets.charts.curve_view import CurveView
from bayesgui.widgets.theme import theme

# An arrow key moves the threshold in steps of this share of the axis, until it reaches another round value.
_KEY_STEP = 0.005


class ThresholdView(CurveView):
    """A press or a drag places the threshold, the arrow keys move it, and Delete takes it off.

    `moved` gives the new threshold or None, and a value that is the same throughout one drag.
    """

    moved = Signal(object, object)

    def __init__(self, height: int) -> None:
        super().__init__(height)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip(
            "Drag to see the chance beyond a threshold. The arrow keys move it, and Delete removes it."
        )
        self._drag: object = None

    def show_plot(self, plot: Plot | None, unit: str = "", is_stale: bool = False) -> None:
        # The axis may follow the threshold, but must not move under the hand.
        if self._drag is not None and self.plot is not None and plot is not None:
            plot = self.plot._replace(threshold=plot.threshold)
        super().show_plot(plot, unit, is_stale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is not None and self.plot is not None:
            box = self.plot_box()
            value = self.plot.round_value_at((event.position().x() - box.left()) / box.width())
            self.moved.emit(_moved_to(self.plot.threshold, value), self._drag)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if self.plot is not None and direction:
            self.moved.emit(_moved_to(self.plot.threshold, _next_value(self.plot, direction)), self)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.moved.emit(None, None)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            with QPainter(self) as painter:
                painter.setPen(QColor(theme().accent))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))


def _moved_to(threshold: Range | None, value: float) -> Range:
    """Return the threshold with its nearer end at this value. A new one is for the values above."""
    if threshold is None:
        return Range(low=value, is_strict=True)
    if abs(value - threshold.low) <= abs(value - threshold.high):
        return threshold._replace(low=value)
    return threshold._replace(high=value)


def _next_value(plot: Plot, direction: int) -> float:
    """Return the next round value to the left or right of the threshold, or the middle if there is none."""
    if plot.threshold is None:
        return plot.round_value_at(0.5)
    start = plot.threshold.low if math.isfinite(plot.threshold.low) else plot.threshold.high
    for steps in range(1, round(1 / _KEY_STEP)):
        value = plot.round_value_at(plot.share_at(start) + direction * steps * _KEY_STEP)
        if (value - start) * direction > 0:
            return value
    return start

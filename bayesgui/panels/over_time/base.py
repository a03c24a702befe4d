"""What the charts over the steps share: the axis of steps, the pointer, and picking a step."""

import math

from PySide6.QtCore import QEvent, QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from bayesgui.model import Timeline
from bayesgui.model.timeline import DEFAULT_TIMELINE
from bayesgui.widgets.charts import steps_plot
from bayesgui.widgets.charts.axes import round_step
from bayesgui.widgets.theme import theme
from bayesgui.wording import whole

LINE_HEIGHT = 18
_TICK_SPACING = 48
_SMALL_TEXT = 11


class StepsWidget(QWidget):
    """A chart whose x is the step. A click, a drag or an arrow key picks one. Subclasses give `box`."""

    step_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.timeline: Timeline = DEFAULT_TIMELINE
        self.step = 0
        self._pointed: int | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def box(self) -> QRectF:
        """Return the part whose width the steps share."""
        raise NotImplementedError

    @property
    def read_step(self) -> int:
        """The step whose figures are shown: the one under the pointer, or else the one in view."""
        return min(self.step if self._pointed is None else self._pointed, self.timeline.steps - 1)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointed = steps_plot.step_at(self.box(), self.timeline.steps, event.position().x())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.step_picked.emit(self._pointed)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        wanted: dict[int, int] = {
            Qt.Key.Key_Left: max(self.step - 1, 0),
            Qt.Key.Key_Right: self.step + 1,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: self.timeline.steps - 1,
        }
        if event.key() in wanted:
            self._pointed = None
            self.step_picked.emit(wanted[event.key()])
        else:
            super().keyPressEvent(event)

    def paint_axis(self, painter: QPainter, top: float) -> None:
        """Write round step numbers below the box, with the steps' name before them."""
        box = self.box()
        steps = self.timeline.steps
        stride = int(round_step(max(steps * _TICK_SPACING / box.width(), 1)))
        for step in range(0, steps, stride):
            x = steps_plot.step_x(box, steps, step)
            place = QRectF(x - _TICK_SPACING / 2, top, _TICK_SPACING, LINE_HEIGHT)
            if x + 3.5 * len(whole(step)) < self.width():
                self.write(painter, place, whole(step), Qt.AlignmentFlag.AlignHCenter)
        name = QRectF(0, top, box.left() - 6, LINE_HEIGHT)
        self.write(painter, name, self.timeline.step_name, Qt.AlignmentFlag.AlignRight)

    def paint_marks(self, painter: QPainter, box: QRectF) -> None:
        """Mark the step in view and the one under the pointer, and show the keyboard's focus."""
        steps = self.timeline.steps
        steps_plot.paint_step_mark(painter, box, steps, min(self.step, steps - 1))
        if self.read_step != self.step:
            x = steps_plot.step_x(box, steps, self.read_step)
            painter.setPen(QPen(QColor(theme().text), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
        if self.hasFocus():
            painter.setPen(QPen(QColor(theme().accent), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box)

    def write(
        self, painter: QPainter, place: QRectF, text: str, align: Qt.AlignmentFlag, is_strong: bool = False
    ) -> None:
        """Write one line, small and muted unless it `is_strong`. It is cut short if it lacks room."""
        font = QFont(self.font())
        if not is_strong:
            font.setPixelSize(_SMALL_TEXT)
        painter.setFont(font)
        painter.setPen(QColor(theme().text if is_strong else theme().muted))
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, math.ceil(place.width()))
        painter.drawText(place, align | Qt.AlignmentFlag.AlignVCenter, shown)

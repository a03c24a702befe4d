"""One node's beliefs over the steps, with axes, and the figures of the step under the pointer."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent

from bayesgui.model import Floats, Kind, Timeline
from bayesgui.panels.over_time.base import LINE_HEIGHT, StepsWidget
from bayesgui.panels.over_time.series import Series
from bayesgui.widgets.charts import steps_plot
from bayesgui.widgets.charts.axes import axis_between
from bayesgui.widgets.theme import mix, theme
from bayesgui.wording import figure

_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
_BOX_TOP = LINE_HEIGHT + 10
_BOX_HEIGHT = 110
_LANE_HEIGHT = 9
_LEAST_MARGIN = 44
_MOST_MARGIN = 90
_KEY_WIDTH = 16
# A node with more states has keys only for those that are likeliest at the step.
_MOST_KEYS = 8


class Chart(StepsWidget):
    """States are stacked bands or lines, and a quantity is a line within the range of its middle 90%."""

    def __init__(self) -> None:
        super().__init__()
        self.series: Series | None = None
        self._first_forecast = 0
        self._bands: Floats | None = None
        self._lines: list[Floats] = []
        self._range: tuple[Floats, Floats] | None = None
        self._axis = (0.0, 1.0)
        self._ticks: list[tuple[float, str]] = []

    def plot(self, series: Series, timeline: Timeline, first_forecast: int, as_lines: bool) -> None:
        self.series = series
        self.timeline = timeline
        self._first_forecast = first_forecast
        self._bands = None
        self._range = None
        self._lines = []
        node = series.node
        if node.kind is Kind.UTILITY:
            self._lines = [series.utilities()]
            self._fit_axis(*self._lines, np.zeros(1))
        elif node.is_quantity:
            course = series.beliefs.curves_over_steps(node.id)
            self._lines = [course.centres]
            self._range = course.lows, course.highs
            self._fit_axis(course.centres, *self._range)
        else:
            self._plot_states(series, as_lines or bool(series.states))
        self.setAccessibleName(f"{series.title}, over time")
        self._fit_height()

    def show_step(self, step: int) -> None:
        self.step = step
        if self.series is not None:
            figures = ", ".join(self.series.figures(self.read_step)[:_MOST_KEYS])
            self.setAccessibleDescription(f"At {self.timeline.step_in_words(self.read_step)}: {figures}")
        self.update()

    def box(self) -> QRectF:
        texts = [self.timeline.step_name, *(text for _, text in self._ticks)]
        widest = max(map(self.fontMetrics().horizontalAdvance, texts))
        left = min(max(widest + 6, _LEAST_MARGIN), _MOST_MARGIN)
        return QRectF(left, _BOX_TOP, max(self.width() - left - 2, 1), _BOX_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.series is None:
            return
        box = self.box()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1.0 if self.isEnabled() else 0.4)
            self._paint_title(painter, self.series)
            self._paint_ticks(painter, box)
            self._paint_beliefs(painter, box, self.series)
            steps_plot.paint_forecast(painter, box, self.series.steps, self._first_forecast)
            lane = QRectF(box.left(), box.bottom() + 3, box.width(), 5)
            painter.save()
            painter.setOpacity(0.35 * painter.opacity())
            steps_plot.paint_finding_marks(painter, lane, self.series.steps, self.series.any_found)
            painter.restore()
            steps_plot.paint_finding_marks(painter, lane, self.series.steps, self.series.found)
            self.paint_axis(painter, box.bottom() + _LANE_HEIGHT)
            self.paint_marks(painter, box)
            self._name_forecast(painter, box)
            self._paint_keys(painter, self.series)

    def _plot_states(self, series: Series, as_lines: bool) -> None:
        rows = series.beliefs.over_steps(series.node.id)
        top = 1.0
        if as_lines:
            self._lines = [rows[:, state] for state in series.shown_states]
            top = max(float(line.max()) for line in self._lines)
        else:
            self._bands = rows
        if 0 < top < 0.4:  # A rare state would lie along the floor.
            height = axis_between(0, top).height
            top /= height(top)
        else:
            top = 1.0
        self._axis = 0.0, top
        self._ticks = [(share, f"{figure(100 * share * top, 3)}%") for share in (0, 0.5, 1)]

    def _fit_axis(self, *values: Floats) -> None:
        least, most = steps_plot.value_axis(*values)
        height, self._ticks = axis_between(least, most)
        per_unit = (height(most) - height(least)) / (most - least)
        bottom = least - height(least) / per_unit
        self._axis = bottom, bottom + 1 / per_unit

    def _colours(self, series: Series) -> list[QColor]:
        """Return the colour of each of the series' figures."""
        colours = theme()
        if not series.has_states:
            return [QColor(colours.accent), mix(colours.accent, colours.surface, 0.22)]
        if self._bands is not None:
            return steps_plot.state_colours(len(series.node.states))
        hues = (colours.accent, colours.orange, colours.green, colours.purple, colours.danger, colours.muted)
        return [QColor(hues[state % len(hues)]) for state in series.shown_states]

    def _paint_title(self, painter: QPainter, series: Series) -> None:
        words = self.timeline.step_in_words(self.read_step)
        if self.read_step >= self._first_forecast:
            words += " · forecast"
        elif self.read_step in series.found:
            words += " · finding"
        taken = self.fontMetrics().horizontalAdvance(words) + 10
        self.write(painter, QRectF(0, 0, self.width() - taken, LINE_HEIGHT), series.title, _LEFT, True)
        self.write(painter, QRectF(self.width() - taken, 0, taken - 2, LINE_HEIGHT), words, _RIGHT, True)

    def _paint_ticks(self, painter: QPainter, box: QRectF) -> None:
        for height, text in self._ticks:
            y = box.bottom() - height * box.height()
            painter.setPen(QColor(theme().line))
            painter.drawLine(QLineF(box.left() - 3, y, box.right(), y))
            self.write(painter, QRectF(0, y - LINE_HEIGHT / 2, box.left() - 6, LINE_HEIGHT), text, _RIGHT)

    def _paint_beliefs(self, painter: QPainter, box: QRectF, series: Series) -> None:
        if self._bands is not None:
            steps_plot.paint_bands(painter, box, self._bands)
        if self._range is not None:
            steps_plot.paint_range(painter, box, *self._range, self._axis, theme().accent)
        for line, colour in zip(self._lines, self._colours(series), strict=False):
            if self._range is None and len(line) > box.width():
                # The line is a mean of many steps, so a brief peak needs this to be seen.
                steps_plot.paint_range(painter, box, line, line, self._axis, colour.name())
            steps_plot.paint_line(painter, box, line, self._axis, colour.name())

    def _name_forecast(self, painter: QPainter, box: QRectF) -> None:
        steps = self.timeline.steps
        if self._first_forecast >= steps:
            return
        left = steps_plot.step_x(box, steps, self._first_forecast - 0.5)
        place = QRectF(left + 2, box.top() + 2, 50, LINE_HEIGHT - 4)
        if place.right() <= box.right():
            painter.fillRect(place, QColor(theme().surface))
            self.write(painter, place, "forecast", Qt.AlignmentFlag.AlignHCenter)

    def _key_columns(self, series: Series) -> tuple[int, int]:
        """Return how many keys there are, and how many of them stand side by side."""
        if not series.has_states:
            return (2 if series.node.is_quantity else 1), 1
        widest = max(self.fontMetrics().horizontalAdvance(f"{name}: 0.0041%") for name in series.node.states)
        count = min(len(series.shown_states), _MOST_KEYS)
        return count, min(max(self.width() // (widest + _KEY_WIDTH), 1), count)

    def _paint_keys(self, painter: QPainter, series: Series) -> None:
        """Paint each colour's meaning, with its figure at the step that is being read."""
        keys = list(zip(self._colours(series), series.figures(self.read_step), strict=False))
        if len(keys) > _MOST_KEYS:
            shares = series.beliefs.over_steps(series.node.id)[self.read_step, list(series.shown_states)]
            keys = [keys[place] for place in sorted(np.argsort(-shares, kind="stable")[:_MOST_KEYS])]
        _, columns = self._key_columns(series)
        width = self.width() / columns
        top = self.box().bottom() + _LANE_HEIGHT + LINE_HEIGHT
        for place, (colour, text) in enumerate(keys):
            line, column = divmod(place, columns)
            cell = QRectF(column * width, top + line * LINE_HEIGHT, width, LINE_HEIGHT)
            painter.setPen(QColor(theme().rim))
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(cell.left() + 1, cell.center().y() - 5, 10, 10), 2, 2)
            self.write(painter, cell.adjusted(_KEY_WIDTH, 0, 0, 0), text, _LEFT, True)

    def _fit_height(self) -> None:
        if self.series is not None:
            count, columns = self._key_columns(self.series)
            lines = 1 + (count + columns - 1) // columns
            self.setFixedHeight(_BOX_TOP + _BOX_HEIGHT + _LANE_HEIGHT + lines * LINE_HEIGHT)

"""A quiet line plot. Importing pyqtgraph takes a while, so import this module only where a plot is made."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyqtgraph
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QWheelEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from bayesgui.model import Floats
from bayesgui.widgets.basics import STRETCH, ElidedLabel, column, empty, holding, label, row, tooltip
from bayesgui.widgets.charts.figure_placing import Direction, FigurePlacer
from bayesgui.widgets.theme import theme
from bayesgui.wording import figure


class _Style(NamedTuple):
    """How a series is drawn, and its keys in the legend. It has a shape or a dash as well as a colour."""

    tone: str
    symbol: str
    mark_key: str
    line: Qt.PenStyle
    line_key: str


_STYLES = (
    _Style("accent", "o", "●", Qt.PenStyle.SolidLine, "━━"),
    _Style("orange", "s", "■", Qt.PenStyle.DashLine, "╍╍"),
    _Style("green", "t1", "▲", Qt.PenStyle.DotLine, "┉┉"),
    _Style("purple", "d", "◆", Qt.PenStyle.DashDotLine, "╸·"),
    _Style("danger", "x", "✖", Qt.PenStyle.DashDotDotLine, "╸··"),
    _Style("muted", "t", "▼", Qt.PenStyle.SolidLine, "──"),
)
Ticks = Sequence[tuple[float, str]]
PERCENT_TICKS: Ticks = ((0, "0%"), (0.5, "50%"), (1, "100%"))


@dataclass
class _Figure:
    """A text beside a point, with the box in pixels that it was given."""

    item: pyqtgraph.TextItem
    size: QSizeF
    preferred: Direction
    box: QRectF = field(default_factory=QRectF)


class _Axis(pyqtgraph.AxisItem):  # type: ignore[misc]
    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        """Write the ticks' numbers as the rest of the window does."""
        return [figure(round(value / spacing) * spacing * scale, 12) for value in values]


class _StillPlot(pyqtgraph.PlotWidget):  # type: ignore[misc]
    """A plot that ignores the wheel, so that its panel scrolls."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Plot(QWidget):
    """A line plot in which y runs from 0 to 1. Call `begin`, and then `add` for each series."""

    def __init__(self, name: str, height: int = 170) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._view = view = _StillPlot(enableMenu=False, axisItems={"bottom": _Axis("bottom")})
        view.setFixedHeight(height)
        view.setMinimumWidth(100)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setFrameShape(QFrame.Shape.NoFrame)
        view.setMouseEnabled(False, False)
        view.hideButtons()
        view.setCacheMode(view.CacheModeFlag.CacheNone)  # A cached background would be exported as pixels.
        view.viewport().setAutoFillBackground(False)  # `begin` sets the background.
        view.setYRange(-0.17, 1.17, padding=0)
        self._font = QFont()
        self._font.setPixelSize(11)
        self._legend = QGridLayout()
        self._legend.setSpacing(2)
        self.series: dict[str, list[float]] = {}
        self.figures: list[_Figure] = []
        self._marked_lines: list[list[tuple[float, float]]] = []
        self._placer: FigurePlacer | None = None
        view.getViewBox().sigResized.connect(self._place_again)
        self.setLayout(column(view, self._legend, spacing=2))

    def begin(self, x_range: tuple[float, float], x_ticks: Ticks | None, y_ticks: Ticks) -> None:
        """Clear the plot and set its axes. Without `x_ticks`, the x axis chooses its own."""
        colours = theme()
        view = self._view
        view.clear()
        self.figures = []
        self._marked_lines = []
        self._placer = None
        view.setBackground(colours.surface)
        # An axis that chooses its own ticks needs room for those at its ends.
        view.setXRange(*x_range, padding=0.05 if x_ticks is None else 0)
        for side, ticks in (("bottom", x_ticks), ("left", y_ticks)):
            axis = view.getAxis(side)
            axis.setTicks(None if ticks is None else [list(ticks), []])
            axis.setStyle(
                tickFont=self._font,
                tickLength=0,
                tickTextOffset=4,
                maxTextLevel=0,
                tickAlpha=0,
                hideOverlappingLabels=False,
            )
            axis.setPen(pyqtgraph.mkPen(None))
            axis.setTextPen(colours.muted)
        has_two_lines = any("\n" in text for _, text in x_ticks or ())
        view.getAxis("bottom").setHeight(34 if has_two_lines else 20)
        tick_widths = [max(7 * len(text) + 4, 38) for _, text in y_ticks]
        view.getAxis("left").setWidth(max(tick_widths, default=10))
        for y in {0, *(y for y, _ in y_ticks)}:
            view.addItem(pyqtgraph.InfiniteLine(y, angle=0, pen=colours.line))
        if self.series:
            self.series = {}
            empty(self._legend)

    def add(self, name: str, x: ArrayLike, y: ArrayLike, marks: bool = True) -> None:
        """Add a series. It is told apart by a mark on each point, or without `marks` by its dashes."""
        ys = np.asarray(y)
        style = _STYLES[self._legend.count()]
        colour = getattr(theme(), style.tone)
        smooth = len(ys) < 2000  # Wide, smooth pens take seconds on many thousands of points.
        line_style = Qt.PenStyle.SolidLine if marks else style.line
        pen = pyqtgraph.mkPen(colour, width=2 if smooth else 1, style=line_style)
        self._view.addItem(pyqtgraph.PlotCurveItem(np.asarray(x), ys, pen=pen, antialias=smooth))
        if marks:
            dots = pyqtgraph.ScatterPlotItem(
                x, ys, symbol=style.symbol, size=8, brush=colour, pen=None, antialias=True
            )
            self._view.addItem(dots)
            self._marked_lines.append(list(zip(np.asarray(x).tolist(), ys.tolist(), strict=True)))
            self._add_to_legend(name, style.mark_key, colour, columns=2)
        else:
            self._add_to_legend(name, style.line_key, colour, columns=3)
        self.series[name] = ys.tolist()

    def add_band(self, x: ArrayLike, lows: ArrayLike, highs: ArrayLike) -> None:
        """Shade between two lines, in the colour of the series that is added next."""
        colour = QColor(getattr(theme(), _STYLES[self._legend.count()].tone))
        colour.setAlpha(45)
        edges = [pyqtgraph.PlotCurveItem(np.asarray(x), np.asarray(y)) for y in (lows, highs)]
        self._view.addItem(pyqtgraph.FillBetweenItem(*edges, brush=colour))

    def _add_to_legend(self, name: str, key: str, colour: str, columns: int) -> None:
        key_label = label(key, wrap=False)
        key_label.setStyleSheet(f"color: {colour}")
        name_label = ElidedLabel()
        name_label.setText(name)
        name_label.setToolTip(tooltip(name))
        entry = holding(row(STRETCH, key_label, name_label, STRETCH, spacing=4))
        legend_row, legend_column = divmod(self._legend.count(), columns)
        self._legend.addWidget(entry, legend_row, legend_column)

    def annotate(self, series: int, x: float, y: float, text: str, above: bool, side: int = 0) -> None:
        """Write text by a point of a series with marks, after all series have been added.

        It goes where `above` and `side` (−1 for left, 1 for right) say, unless it would cover something.
        """
        colour = QColor(getattr(theme(), _STYLES[series].tone))
        item = pyqtgraph.TextItem(text, colour)
        item.setFont(self._font)
        item.setPos(x, y)
        self._view.addItem(item)
        size = QSizeF(QFontMetricsF(self._font).horizontalAdvance(text), self._font.pixelSize())
        self.figures.append(_Figure(item, size, (side, -1 if above else 1)))
        self._place(self.figures[-1])

    def lines_in_pixels(self) -> list[Floats]:
        """Return the points of each series that has marks, as they are now drawn."""
        box = self._view.getViewBox()
        pixels = [[box.mapViewToScene(QPointF(x, y)) for x, y in line] for line in self._marked_lines]
        return [np.array([(point.x(), point.y()) for point in line]) for line in pixels]

    def _place(self, placed: _Figure) -> None:
        box = self._view.getViewBox()
        if self._placer is None:
            self._placer = FigurePlacer(box.sceneBoundingRect(), self.lines_in_pixels())
        point = box.mapViewToScene(placed.item.pos())
        placed.box = self._placer.place(point, placed.size, placed.preferred)
        # The anchor is where the point lies, in shares of the text's own box.
        offset = point - placed.box.center()
        outer = placed.item.textItem.boundingRect()
        placed.item.setAnchor((0.5 + offset.x() / outer.width(), 0.5 + offset.y() / outer.height()))

    def _place_again(self) -> None:
        self._placer = None
        for placed in self.figures:
            self._place(placed)

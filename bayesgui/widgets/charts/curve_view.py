"""A small picture of a quantity's curve."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.wording import summary
from bayesgui.widgets.charts.curve_painting import paint_axis_labels, paint_plot
from bayesgui.widgets.charts.curve_plot import Plot, plot_of

_LABEL_HEIGHT = 18
_LABEL_PIXELS = 11
_MARGIN = 3


class CurveView(QWidget):
    """Shows a curve over the ends of its axis, and perhaps an earlier curve, dashed."""

    def __init__(self, height: int = 90) -> None:
        super().__init__()
        self.setAccessibleName("Curve")
        self.setFixedHeight(height)
        self.setMinimumWidth(120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.plot: Plot | None = None
        self._unit = ""
        self._is_stale = False

    def show_curve(
        self, curve: Curve | None, earlier: Curve | None = None, unit: str = "", is_stale: bool = False
    ) -> None:
        """Show a curve, in grey if it `is_stale`. None leaves the view blank."""
        self.setAccessibleDescription("" if curve is None else summary(curve, unit))
        self.show_plot(None if curve is None else plot_of(curve, earlier), unit, is_stale)

    def show_plot(self, plot: Plot | None, unit: str = "", is_stale: bool = False) -> None:
        """Show a plot, which may also have a finding, a threshold or scenarios."""
        if (plot, unit, is_stale) != (self.plot, self._unit, self._is_stale):
            self.plot = plot
            self._unit = unit
            self._is_stale = is_stale
            self.update()

    def plot_box(self) -> QRectF:
        """Return the box that the curves fill. Its bottom is their axis."""
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_LABEL_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.plot is None:
            return
        box = self.plot_box()
        font = self.font()
        font.setPixelSize(_LABEL_PIXELS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_plot(painter, box, self.plot, self._is_stale)
            painter.setFont(font)
            line = QRectF(box.left(), box.bottom() + 2, box.width(), _LABEL_HEIGHT - 2)
            paint_axis_labels(painter, line, self.plot, self._unit)

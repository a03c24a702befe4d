"""Entering a quantity's finding on its card."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bayesgui.canvas.cards.quantity_contents import finding_figure
from bayesgui.canvas.editing.values import type_value
from bayesgui.canvas.gestures.gesture import Gesture
from bayesgui.canvas.painting.quantity import paint_pointer_label
from bayesgui.canvas.stage import Stage
from bayesgui.canvas.targets import Target
from bayesgui.document.editing import value_commands
from bayesgui.model import Finding, FindingKind, Id
from bayesgui.model.ranges import Range
from bayesgui.widgets.charts.curve_painting import paint_band, x_of
from bayesgui.widgets.charts.curve_plot import Plot
from bayesgui.widgets.theme import theme

# A drag that ends this far past an end of the axis leaves the range open there.
_PAST_THE_END = 4


class PressCurve(Gesture):
    """A press on a curve. A click enters a value or retracts the finding, and a drag enters a range.

    `box` is the plot's place in the scene. With `forces`, a click is an intervention.
    """

    cursor = Qt.CursorShape.SizeHorCursor
    scrolls_at_edges = False

    def __init__(
        self, stage: Stage, start: QPointF, target: Target, plot: Plot, box: QRectF, forces: bool
    ) -> None:
        super().__init__(stage, start)
        assert target.key is not None and target.value is not None
        self._node = stage.copy_on(target.key)
        self._value = target.value
        self._is_on_finding = target.on_finding
        self._plot = plot
        self._box = box
        self._kind = FindingKind.INTERVENTION if forces else FindingKind.OBSERVED
        self._dragged: Finding | None = None

    def click(self) -> None:
        finding = Finding.of_value(self._node, self._value, self._kind)
        present = self.document.network.evidence.get(self._node.id)
        retracts = self._is_on_finding and (self._kind is FindingKind.OBSERVED or finding == present)
        value_commands.enter_finding(
            self.document, self._node.id, None if retracts else finding, self.stage.click_series
        )

    def drag(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        start = self._value_at(self.start.x())
        if point.x() > self._box.right() + _PAST_THE_END:
            end = math.inf
        elif point.x() < self._box.left() - _PAST_THE_END:
            end = -math.inf
        else:
            end = self._value_at(point.x())
        if self._kind is FindingKind.INTERVENTION:
            self._dragged = Finding.of_value(self._node, self._value_at(point.x()), self._kind)
        else:
            self._dragged = Finding.of_range(self._node, Range(min(start, end), max(start, end)))

    def drop(self) -> None:
        value_commands.enter_finding(self.document, self._node.id, self._dragged)

    def paint(self, painter: QPainter) -> None:
        finding = self._dragged
        if finding is None:
            return
        between = finding.between or Range(finding.value or 0.0, finding.value or 0.0)
        paint_band(painter, self._box, self._plot, between, theme().accent)
        middle = (x_of(self._box, self._plot, between.low) + x_of(self._box, self._plot, between.high)) / 2
        paint_pointer_label(painter, QPointF(middle, self._box.bottom()), finding_figure(self._node, finding))

    def _value_at(self, x: float) -> float:
        return self._plot.round_value_at((x - self._box.left()) / self._box.width())


class PressGuessBox(Gesture):
    """A press where a hidden quantity's curve would be. A click asks for a guess."""

    scrolls_at_edges = False

    def __init__(self, stage: Stage, start: QPointF, key: Id) -> None:
        super().__init__(stage, start)
        self._key = key

    def click(self) -> None:
        self.document.select([self._key])
        type_value(self.stage, self._key)

"""A quantity's curve in the side panel, with its middle range and the chance beyond its threshold."""

from collections.abc import Hashable

from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.document.curves import Curves
from bayesgui.document.editing import value_commands
from bayesgui.inference.quantities import wording
from bayesgui.model import Id
from bayesgui.model.ranges import Range
from bayesgui.widgets.basics import ElidedLabel, column, label, row, show_text
from bayesgui.widgets.charts.curve_plot import plot_of
from bayesgui.widgets.charts.threshold_view import ThresholdView


class CurveBox(QWidget):
    """Dragging along its curve sets the quantity's threshold."""

    def __init__(self, document: Document, curve_height: int) -> None:
        super().__init__()
        self._document = document
        self._key: Id = 0
        self.view = ThresholdView(curve_height)
        self.view.moved.connect(self._set_threshold)
        self.middle = ElidedLabel()
        self.tail = label(kind="threshold", wrap=False)
        captions = row(self.middle, self.tail, margins=(3, 0))
        captions.setStretch(0, 1)
        self.setLayout(column(self.view, captions, spacing=0))

    def show_curves(self, key: Id, curves: Curves) -> None:
        """Show these curves of a drawn quantity's copy in view."""
        network = self._document.network
        node = network.nodes[key]
        threshold = network.look(key).threshold
        self._key = key
        finding = network.evidence.get(self._document.in_view.copy(key))
        plot = plot_of(curves.now, curves.earlier, curves.prior, finding, threshold)
        self.view.show_plot(plot, node.unit)
        self.view.setAccessibleName(f"Curve of {node.label}")
        self.view.setAccessibleDescription(wording.summary_in_words(curves.now, node.unit))
        middle = wording.middle_range(curves.now)
        self.middle.setText(
            f"Rough: {wording.error_in_words(curves.now)} · {middle}" if curves.now.is_rough else middle
        )
        show_text(self.tail, wording.tail_in_words(curves.now, threshold) if threshold else "")

    def _set_threshold(self, threshold: Range | None, gesture: Hashable) -> None:
        if self._key in self._document.network:
            value_commands.set_threshold(self._document, self._key, threshold, gesture)

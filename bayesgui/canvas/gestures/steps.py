"""Picking the step in view on the canvas."""

from PySide6.QtCore import QPointF, QRectF, Qt

from bayesgui.canvas.gestures.gesture import Gesture
from bayesgui.canvas.gestures.pan import Walk
from bayesgui.canvas.stage import Stage
from bayesgui.model import Id
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.widgets.charts.steps_plot import step_at


class PickStep(Gesture):
    """A press on a card's beliefs over the steps. The step in view follows the pointer along the `box`."""

    cursor = Qt.CursorShape.SizeHorCursor
    scrolls_at_edges = False

    def __init__(self, stage: Stage, start: QPointF, box: QRectF) -> None:
        super().__init__(stage, start)
        self._box = box
        self._step_at_press = self.document.in_view.step
        self._pick(start)

    def drag(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self._pick(point)

    def cancel(self) -> None:
        self.document.show_step(self._step_at_press)

    def _pick(self, point: QPointF) -> None:
        self.document.show_step(step_at(self._box, self.document.network.nodes.timeline.steps, point.x()))


class PressCopy(Walk):
    """A press on a card in the unrolled view. A click that selects it also brings its step into view."""

    def _select(self, key: Id, extend: bool) -> None:
        document = self.document
        node = document.network.nodes[drawn_id(key)]
        first = document.node
        if extend and first is not None and first is not node and first.is_in_time and node.is_in_time:
            # The paths in question then run between the two very cards that were clicked.
            document.view_state.set_second_side({node.id})
            document.view_state.set_second_offset(step_of(key) - document.in_view.step)
        else:
            document.show_step_of(key)
        super()._select(node.id, extend)
